//! POV-Ray's two notations for options, its command line and its INI files, read as it reads them.

use super::setting::Setting;
use super::switches::settings_of_switch;

/// The settings in one command-line argument, which may hold several.
pub fn parse_argument(argument: &str) -> Vec<Setting> {
    let mut parser = OptionParser::new(argument);
    while !parser.rest.is_empty() {
        if let Some(sign) = parser.eat("+-") {
            parser.read_switch(sign);
        } else if let Some(key) = parser.key() {
            let value = parser.argument_value();
            parser.settings.push(Setting::new(key, value));
        } else {
            let word = parser.argument_value();
            parser.add_bare_word(word);
        }
        parser.skip_blanks();
    }
    parser.settings
}

/// The settings that come before an INI file's first `[section]`, and those of the chosen one.
pub fn parse_ini(text: &str, section: Option<&str>) -> Vec<Setting> {
    let mut parser = OptionParser::new(text);
    let mut section_applies = true;
    while !parser.rest.is_empty() {
        if parser.eat("[").is_some() {
            let name = parser.take_until(|c| c == ']');
            section_applies = section.is_some_and(|section| section.eq_ignore_ascii_case(name));
            parser.eat("]");
        } else if !section_applies || parser.eat(";#").is_some() {
            parser.skip_line();
        } else if let Some(sign) = parser.eat("+-") {
            parser.read_switch(sign);
        } else if let Some(key) = parser.key() {
            parser.read_ini_values(key);
            parser.skip_line();
        } else {
            let word = parser.ini_value();
            parser.add_bare_word(word);
        }
        parser.rest = parser.rest.trim_start();
    }
    parser.settings
}

/// The two parts of `name.ini[section]`.
pub fn split_section(written: &str) -> (&str, Option<&str>) {
    // A bracket before the file's ending is part of its name, or of its folder's.
    let lower_case = written.to_ascii_lowercase();
    if lower_case.ends_with(".ini") && !lower_case.contains(".ini[") {
        return (written, None);
    }
    match lower_case.find(".ini[").map(|dot| dot + ".ini".len()).or_else(|| written.find('[')) {
        Some(bracket) => (&written[..bracket], written[bracket + 1..].split(']').next()),
        None => (written, None),
    }
}

struct OptionParser<'a> {
    /// The text that has not been read yet.
    rest: &'a str,
    settings: Vec<Setting>,
}

impl<'a> OptionParser<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text.trim_start(), settings: Vec::new() }
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(is_end).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// Takes the next character if it is one of `choices`.
    fn eat(&mut self, choices: &str) -> Option<char> {
        let first = self.rest.chars().next().filter(|&c| choices.contains(c))?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
    }

    fn skip_line(&mut self) {
        self.take_until(|c| c == '\n' || c == '\r');
    }

    /// Takes a quoted string if one is next, and returns what is inside it.
    fn quoted(&mut self) -> Option<&'a str> {
        let quote = self.eat("\"'")?;
        let inside = self.take_until(|c| c == quote);
        self.eat("\"'");
        Some(inside)
    }

    /// Takes a key and its `=` if they are next, and returns the key.
    fn key(&mut self) -> Option<&'a str> {
        let before = self.rest;
        let key = self.take_until(ends_key);
        self.skip_blanks();
        if self.eat("=").is_none() {
            self.rest = before;
            return None;
        }
        self.skip_blanks();
        Some(key)
    }

    fn argument_value(&mut self) -> &'a str {
        self.quoted().unwrap_or_else(|| self.take_until(ends_value))
    }

    /// In an INI file a value may hold blanks even without quotes, unless a comma or a switch comes
    /// after its first word.
    fn ini_value(&mut self) -> &'a str {
        if let Some(value) = self.quoted() {
            return value;
        }

        let start = self.rest;
        self.take_until(|c| ends_value(c) || c == ',');
        let after_blanks = self.rest.trim_start_matches([' ', '\t']);
        let has_blanks = after_blanks.len() < self.rest.len();
        if has_blanks && !after_blanks.starts_with(',') && !starts_with_switch(after_blanks) {
            self.take_until(|c| ";#\n\r".contains(c));
        }
        start[..start.len() - self.rest.len()].trim_end()
    }

    /// Reads a list of values with commas between, each of which sets `key`.
    fn read_ini_values(&mut self, key: &str) {
        loop {
            let value = self.ini_value();
            self.settings.push(Setting::new(key, value));
            self.skip_blanks();
            if self.eat(",").is_none() {
                return;
            }
            self.skip_blanks();
        }
    }

    fn read_switch(&mut self, sign: char) {
        let mut written = self.take_until(ends_key).to_owned();
        written.push_str(self.quoted().unwrap_or_default());
        self.settings.extend(settings_of_switch(sign, &written));
    }

    /// An empty `word` means that the next character starts nothing. That character is skipped,
    /// and POV-Ray itself will refuse it.
    fn add_bare_word(&mut self, word: &str) {
        if word.is_empty() {
            let mut characters = self.rest.chars();
            characters.next();
            self.rest = characters.as_str();
        } else {
            self.settings.push(Setting::from_bare_word(word));
        }
    }
}

fn ends_value(c: char) -> bool {
    c.is_whitespace() || ";#\"'".contains(c)
}

fn ends_key(c: char) -> bool {
    ends_value(c) || "[]=".contains(c)
}

fn starts_with_switch(text: &str) -> bool {
    matches!(text.as_bytes(), [b'+' | b'-', letter, ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(settings: Vec<Setting>) -> String {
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
            assert_eq!(listed(parse_argument(argument)), expected);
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
            assert_eq!(listed(parse_ini(text, None)), expected);
        }
    }

    #[test]
    fn unfinished_ini_text_is_read_to_its_end() {
        assert_eq!(listed(parse_ini("Library_Path=\"lib", None)), "library_path=lib");
        assert_eq!(listed(parse_ini("Width=", None)), "width=");
        assert_eq!(listed(parse_ini("+W1 [fast", Some("fast"))), "width=1");
    }

    #[test]
    fn only_the_chosen_section_counts() {
        let text = "+W1\n[Fast]\n+W2\n[slow] +W3";
        assert_eq!(listed(parse_ini(text, None)), "width=1");
        assert_eq!(listed(parse_ini(text, Some("fast"))), "width=1|width=2");
        assert_eq!(listed(parse_ini(text, Some("slow"))), "width=1|width=3");
    }
}
