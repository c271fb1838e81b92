//! Finds numbered files by a pattern such as `steps/md_*.pov`, and the pattern of a list of them.

use std::path::{Path, PathBuf};

use nom::Offset;

use super::paths::{entries, name_of};

/// A path with one `*`, which stands for the part of a file's or a folder's name that has its number.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberedPattern {
    /// The folder whose entries are matched.
    pub folder: PathBuf,
    /// What an entry's name has before the `*`, and after it.
    pub prefix: String,
    suffix: String,
    /// The path from an entry to the file, if the entry is a folder.
    pub inner_path: PathBuf,
}

/// A path that fits a pattern. There need be no file there, if the `*` is in a folder's name.
#[derive(Debug)]
pub struct PatternMatch {
    pub path: PathBuf,
    pub number: Option<f64>,
}

impl NumberedPattern {
    /// This is `None` unless the path has exactly one `*`.
    pub fn new(path: &Path) -> Option<Self> {
        if path.to_string_lossy().matches('*').count() != 1 {
            return None;
        }
        let starred = path.ancestors().find(|ancestor| name_of(ancestor).contains('*'))?;
        let (prefix, suffix) = name_of(starred).split_once('*')?;
        Some(Self {
            folder: starred.parent()?.to_owned(),
            prefix: prefix.to_owned(),
            suffix: suffix.to_owned(),
            inner_path: path.strip_prefix(starred).ok()?.to_owned(),
        })
    }

    /// Every match, in no order. As in a shell, the `*` matches no hidden name.
    pub fn matches(&self) -> Vec<PatternMatch> {
        let fitting: Vec<PathBuf> =
            entries(&self.folder).filter(|entry| self.fits(name_of(entry))).collect();
        let names: Vec<&str> = fitting.iter().map(|entry| name_of(entry)).collect();
        let numbers = self.numbers_in(&names);

        let mut found = Vec::new();
        for (name, number) in names.into_iter().zip(numbers) {
            // The path is spelled as the pattern is, with no `./` before a bare name.
            let entry = self.folder.join(name);
            if self.inner_path.as_os_str().is_empty() {
                found.push(PatternMatch { path: entry, number });
            } else if entry.is_dir() {
                found.push(PatternMatch { path: entry.join(&self.inner_path), number });
            }
        }
        found
    }

    /// Whether an entry of the folder has a name that the pattern matches.
    pub fn fits(&self, name: &str) -> bool {
        let is_hidden = name.starts_with('.') && self.prefix.is_empty();
        !is_hidden
            && name.strip_prefix(&self.prefix).is_some_and(|rest| rest.ends_with(&self.suffix))
    }

    /// A `-` before every number only parts it from a word, as in `md-3`. Anywhere else it is a sign.
    fn numbers_in(&self, names: &[&str]) -> Vec<Option<f64>> {
        let written: Vec<Option<WrittenNumber<'_>>> =
            names.iter().map(|name| self.number_in(name)).collect();
        let are_all_dashed = written.iter().flatten().all(|number| {
            number
                .before
                .strip_suffix('-')
                .is_some_and(|word| word.ends_with(char::is_alphanumeric))
        });
        let mut numbers = Vec::new();
        for number in written {
            numbers.push(number.map(|number| {
                let is_negative = number.before.ends_with('-') && !are_all_dashed;
                if is_negative { -number.size } else { number.size }
            }));
        }
        numbers
    }

    /// The last number in what the `*` stands for, with any digits that touch it, as in `md_1*`.
    fn number_in<'a>(&self, name: &'a str) -> Option<WrittenNumber<'a>> {
        let start = self.prefix.trim_end_matches(is_digit).len();
        let end = name.len() - self.suffix.trim_start_matches(is_digit).len();
        let digits = last_number(&name[start..end]);
        let size = digits.parse().ok().filter(|size: &f64| size.is_finite())?;
        Some(WrittenNumber { size, before: &name[..name.offset(digits)] })
    }
}

/// A number without its sign, and the part of a name that comes before it.
struct WrittenNumber<'a> {
    size: f64,
    before: &'a str,
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// A number such as `0.25` or `1e+03` if that is all of the text, and otherwise its last digits with
/// any decimal point among them.
fn last_number(text: &str) -> &str {
    if text.starts_with(is_digit) && text.parse::<f64>().is_ok() {
        return text;
    }
    let up_to_number = text.trim_end_matches(|character| !is_digit(character));
    &up_to_number[without_last_number(up_to_number).len()..]
}

/// The pattern that a shell could have expanded to these paths, if they differ only in a number.
pub fn pattern_of_list(paths: &[PathBuf]) -> Option<PathBuf> {
    let texts: Vec<&str> = paths.iter().map(|path| path.to_str()).collect::<Option<_>>()?;
    let mut prefix = *texts.first()?;
    let mut suffix = prefix;
    for text in &texts {
        while !text.starts_with(prefix) {
            prefix = &prefix[..prefix.floor_char_boundary(prefix.len() - 1)];
        }
        while !text.ends_with(suffix) {
            suffix = &suffix[suffix.ceil_char_boundary(1)..];
        }
    }

    // In `t_0.25` the number has a fraction, but in `run3.25` the word has a digit.
    let has_long_word =
        without_last_number(prefix).chars().rev().take_while(|c| c.is_alphabetic()).count() > 1;
    let starts_at_zero = prefix[without_last_number(prefix).len()..].starts_with("0.");
    let prefix = if has_long_word && !starts_at_zero {
        prefix.trim_end_matches(is_digit)
    } else {
        without_last_number(prefix)
    };
    let suffix = suffix.trim_start_matches(is_digit);
    for text in texts {
        let number = text.strip_prefix(prefix)?.strip_suffix(suffix)?;
        if !number.trim_start_matches('-').starts_with(is_digit) || number.parse::<f64>().is_err() {
            return None;
        }
    }
    Some(format!("{prefix}*{suffix}").into())
}

/// A text without the digits that end it, and without any whole part before those, such as `0.`.
fn without_last_number(prefix: &str) -> &str {
    let before_digits = prefix.trim_end_matches(is_digit);
    match before_digits.strip_suffix('.') {
        Some(before_point) if before_point.ends_with(is_digit) => {
            before_point.trim_end_matches(is_digit)
        }
        _ => before_digits,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_the_number_that_a_person_would_read_in_it() {
        for (pattern, name, number) in [
            ("md_*.pov", "md_007.pov", Some(7.0)),
            ("md_1*.pov", "md_12.pov", Some(12.0)),
            ("md_*0.pov", "md_120.pov", Some(120.0)),
            ("*.pov", "h2o-run3.0040.pov", Some(3.004)),
            ("*.pov", "h2o.0040.pov", Some(40.0)),
            ("t*.pov", "t0.25.pov", Some(0.25)),
            ("t*.pov", "t1e+03.pov", Some(1000.0)),
            ("md*.pov", "md-3.pov", Some(3.0)),
            ("md_*.pov", "md_-3.pov", Some(-3.0)),
            ("md_*.pov", "md_final.pov", None),
            ("md_*.pov", "md_inf.pov", None),
        ] {
            let pattern = NumberedPattern::new(Path::new(pattern)).unwrap();
            assert!(pattern.fits(name));
            assert_eq!(pattern.numbers_in(&[name]), [number], "{name}");
        }
        let signed = NumberedPattern::new(Path::new("t*")).unwrap().numbers_in(&["t-1", "t1"]);
        assert_eq!(signed, [Some(-1.0), Some(1.0)]);
        assert!(!NumberedPattern::new(Path::new("ab*ba")).unwrap().fits("aba"));
        assert_eq!(NumberedPattern::new(Path::new("*/*.pov")), None);
    }

    #[test]
    fn a_list_gives_back_its_pattern() {
        for (list, pattern) in [
            ("s/md_10.pov s/md_110.pov", Some("s/md_*.pov")),
            ("f0001.ini f0002.ini", Some("f*.ini")),
            ("t0.25.pov t0.5.pov", Some("t*.pov")),
            ("é1/a.pov é2/a.pov", Some("é*/a.pov")),
            ("run3.2.pov run3.11.pov", Some("run3.*.pov")),
            ("md_-1.pov md_0.pov", Some("md_*.pov")),
            ("a1.pov b2.pov", None),
        ] {
            let paths: Vec<PathBuf> = list.split(' ').map(PathBuf::from).collect();
            assert_eq!(pattern_of_list(&paths), pattern.map(PathBuf::from), "{list}");
        }
    }
}
