//! POV-Ray's two notations for options, its command line and its INI files, read as it reads them.

/// An option under its INI name, in lower case, however it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

/// Each switch, the option that any text after it sets, and the one that its sign turns on or off.
/// The first that fits wins.
const SWITCHES: [(&str, &str, &str); 42] = [
    ("AG", "antialias_gamma", ""),
    ("AM", "sampling_method", ""),
    ("A", "antialias_threshold", "antialias"),
    ("D", "video_mode", "display"),
    ("EC", "end_column", ""),
    ("EF", "subset_end_frame", ""),
    ("ER", "end_row", ""),
    ("F", "output_file_type", "output_to_file"),
    ("GA", "all_file", "all_console"),
    ("GD", "debug_file", "debug_console"),
    ("HI", "include_header", ""),
    ("HR", "", "high_reproducibility"),
    ("H", "height", ""),
    ("I", "input_file_name", ""),
    ("J", "jitter_amount", "jitter"),
    ("KC", "", "cyclic_animation"),
    ("KI", "initial_clock", ""),
    ("KFF", "final_frame", ""),
    ("KFI", "initial_frame", ""),
    ("KF", "final_clock", ""),
    ("KLA", "", "clockless_animation"),
    ("K", "clock", ""),
    ("L", "library_path", ""),
    ("MV", "version", ""),
    ("O", "output_file_name", ""),
    ("Q", "quality", ""),
    ("RFI", "", "radiosity_from_file"),
    ("RFO", "", "radiosity_to_file"),
    ("RF", "radiosity_file_name", ""),
    ("RS", "render_block_step", ""),
    ("RP", "render_pattern", ""),
    ("RTR", "", "real_time_raytracing"),
    ("RVP", "", "radiosity_vain_pretrace"),
    ("R", "antialias_depth", ""),
    ("SF", "subset_start_frame", ""),
    ("STP", "frame_step", ""),
    ("TH", "dither_method", "dither"),
    ("UA", "", "output_alpha"),
    ("UF", "", "field_render"),
    ("WL", "warning_level", ""),
    ("WT", "work_threads", ""),
    ("W", "width", ""),
];

impl Setting {
    pub fn new(key: &str, value: impl Into<String>) -> Self {
        Self { key: key.to_ascii_lowercase(), value: value.into() }
    }

    /// A word by itself names a scene, a library folder or another INI file.
    fn bare(word: &str) -> Self {
        let key = match word {
            _ if word.to_ascii_lowercase().ends_with(".pov") => "input_file_name",
            _ if word.ends_with(std::path::is_separator) => "library_path",
            _ => "include_ini",
        };
        Self::new(key, word)
    }

    pub fn is_on(&self) -> bool {
        let value = self.value.trim().to_ascii_lowercase();
        ["on", "true", "yes", "1"]
            .iter()
            .any(|word| value.starts_with(word) || word.starts_with(&value))
    }
}

struct Reader<'a> {
    rest: &'a str,
    settings: Vec<Setting>,
}

fn ends_value(c: char) -> bool {
    c.is_whitespace() || ";#\"'".contains(c)
}

fn ends_key(c: char) -> bool {
    ends_value(c) || "[]=".contains(c)
}

impl<'a> Reader<'a> {
    fn until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        taken
    }

    fn eat(&mut self, among: &str) -> Option<char> {
        let first = self.rest.chars().next().filter(|&c| among.contains(c))?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    fn skip_blanks(&mut self) {
        self.until(|c| c != ' ' && c != '\t');
    }

    fn skip_line(&mut self) {
        self.until(|c| c == '\n' || c == '\r');
    }

    fn quoted(&mut self) -> Option<&'a str> {
        let quote = self.eat("\"'")?;
        let inside = self.until(|c| c == quote);
        self.eat("\"'");
        Some(inside)
    }

    fn switch(&mut self, sign: char) {
        let written = self.until(ends_key).to_owned() + self.quoted().unwrap_or_default();
        let known = SWITCHES.iter().find_map(|&(name, value_key, flag_key)| {
            let (start, value) = written.split_at_checked(name.len())?;
            let fits = if value.is_empty() { !flag_key.is_empty() } else { !value_key.is_empty() };
            (fits && start.eq_ignore_ascii_case(name)).then_some((value, value_key, flag_key))
        });
        let Some((value, value_key, flag_key)) = known else { return };
        if !value.is_empty() {
            self.settings.push(Setting::new(value_key, value));
        }
        if !flag_key.is_empty() {
            self.settings.push(Setting::new(flag_key, if sign == '+' { "on" } else { "off" }));
        }
    }

    /// The key and its `=`, if one is next.
    fn key(&mut self) -> Option<&'a str> {
        let before = self.rest;
        let key = self.until(ends_key);
        self.skip_blanks();
        if self.eat("=").is_none() {
            self.rest = before;
            return None;
        }
        self.skip_blanks();
        Some(key)
    }

    /// Without quotes a value may still hold blanks, unless a switch comes after them.
    fn ini_value(&mut self) -> &'a str {
        self.quoted().unwrap_or_else(|| {
            let start = self.rest;
            self.until(|c| ends_value(c) || c == ',');
            let next = self.rest.trim_start_matches([' ', '\t']);
            let is_over = next.len() == self.rest.len()
                || matches!(next.as_bytes(), [b',', ..] | [b'+' | b'-', b'A'..=b'Z' | b'a'..=b'z', ..]);
            if !is_over {
                self.until(|c| ";#\n\r".contains(c));
            }
            start[..start.len() - self.rest.len()].trim_end()
        })
    }

    /// Passes a character that starts nothing, which POV-Ray itself will refuse.
    fn add_bare(&mut self, word: &str) {
        if word.is_empty() {
            let mut characters = self.rest.chars();
            characters.next();
            self.rest = characters.as_str();
        } else {
            self.settings.push(Setting::bare(word));
        }
    }
}

/// One argument, which may hold several options.
pub fn parse_argument(argument: &str) -> Vec<Setting> {
    let mut reader = Reader { rest: argument.trim_start(), settings: Vec::new() };
    while !reader.rest.is_empty() {
        if let Some(sign) = reader.eat("+-") {
            reader.switch(sign);
        } else {
            let key = reader.key();
            let value = reader.quoted().unwrap_or_else(|| reader.until(ends_value));
            match key {
                Some(key) => reader.settings.push(Setting::new(key, value)),
                None => reader.add_bare(value),
            }
        }
        reader.skip_blanks();
    }
    reader.settings
}

/// What comes before the first `[section]`, and then the one that is asked for.
pub fn parse_ini(text: &str, section: Option<&str>) -> Vec<Setting> {
    let mut reader = Reader { rest: text.trim_start(), settings: Vec::new() };
    let mut applies = true;
    while !reader.rest.is_empty() {
        if reader.eat("[").is_some() {
            let name = reader.until(|c| c == ']');
            applies = section.is_some_and(|section| section.eq_ignore_ascii_case(name));
            reader.eat("]");
        } else if !applies || reader.eat(";#").is_some() {
            reader.skip_line();
        } else if let Some(sign) = reader.eat("+-") {
            reader.switch(sign);
        } else if let Some(key) = reader.key() {
            loop {
                let value = reader.ini_value();
                reader.settings.push(Setting::new(key, value));
                reader.skip_blanks();
                if reader.eat(",").is_none() {
                    break;
                }
                reader.skip_blanks();
            }
            reader.skip_line();
        } else {
            let word = reader.ini_value();
            reader.add_bare(word);
        }
        reader.rest = reader.rest.trim_start();
    }
    reader.settings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(settings: Vec<Setting>) -> String {
        let pairs = settings.iter().map(|Setting { key, value }| format!("{key}={value}"));
        pairs.collect::<Vec<_>>().join("|")
    }

    #[test]
    fn an_argument_may_hold_several_options() {
        for (argument, expected) in [
            ("+A0.1 -j", "antialias_threshold=0.1|antialias=on|jitter=off"),
            ("+L\"my lib\" -l'a#b'", "library_path=my lib|library_path=a#b"),
            ("Library_Path='a b' Declare=A=1", "library_path=a b|declare=A=1"),
            ("+RFI +RFinput.rca", "radiosity_from_file=on|radiosity_file_name=input.rca"),
            ("+HIa.inc +H20 +HR", "include_header=a.inc|height=20|high_reproducibility=on"),
            (
                "lib/ a.POV b.ini[fast]",
                "library_path=lib/|input_file_name=a.POV|include_ini=b.ini[fast]",
            ),
            ("; é +Z +", "include_ini=é"),
        ] {
            assert_eq!(spelled(parse_argument(argument)), expected);
        }
    }

    #[test]
    fn ini_files_have_comments_lists_and_any_line_end() {
        for (text, expected) in [
            ("Library_Path=lib # mine\r;Width=1\r#Width=2", "library_path=lib"),
            ("Library_Path = my lib ; mine\r\n", "library_path=my lib"),
            ("Library_Path=\"a;b\", 'c' ,d", "library_path=a;b|library_path=c|library_path=d"),
            ("+W1 +L\"a b\" Height=2 +Q3\n", "width=1|library_path=a b|height=2"),
            ("other.ini\n\"a b.ini\"", "include_ini=other.ini|include_ini=a b.ini"),
        ] {
            assert_eq!(spelled(parse_ini(text, None)), expected);
        }
    }

    #[test]
    fn only_the_chosen_section_counts() {
        let text = "+W1\n[Fast]\n+W2\n[slow] +W3";
        assert_eq!(spelled(parse_ini(text, None)), "width=1");
        assert_eq!(spelled(parse_ini(text, Some("fast"))), "width=1|width=2");
        assert_eq!(spelled(parse_ini(text, Some("slow"))), "width=1|width=3");
    }
}
