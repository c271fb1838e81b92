//! Finds numbered files by a pattern such as `steps/md_*.pov`, and the pattern of a list of them.

use std::path::{Path, PathBuf};

use super::paths::{entries, name_of};

/// A path with one `*`, which stands for some text that ends a file's or a folder's number.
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
        let mut found = Vec::new();
        for entry in entries(&self.folder) {
            let name = name_of(&entry);
            if !self.fits(name) {
                continue;
            }
            let number = self.number_in(name);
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

    /// The last number in what the `*` stands for, with any digits that touch it, as in `md_1*`.
    fn number_in(&self, name: &str) -> Option<f64> {
        let start = self.prefix.trim_end_matches(is_digit).len();
        let end = name.len() - self.suffix.trim_start_matches(is_digit).len();
        last_number(&name[start..end])
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// A number such as `0.25` or `1e+03` if that is all of the text, and otherwise its last digits with
/// any decimal point among them.
fn last_number(text: &str) -> Option<f64> {
    if text.starts_with(is_digit)
        && let Ok(whole) = text.parse::<f64>()
        && whole.is_finite()
    {
        return Some(whole);
    }
    let up_to_number = text.trim_end_matches(|character| !is_digit(character));
    let before_digits = up_to_number.trim_end_matches(is_digit);
    let mut start = before_digits.len();
    if let Some(before_point) = before_digits.strip_suffix('.')
        && before_point.ends_with(is_digit)
    {
        start = before_point.trim_end_matches(is_digit).len();
    }
    up_to_number[start..].parse().ok().filter(|number: &f64| number.is_finite())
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

    let prefix = without_last_number(prefix);
    let suffix = suffix.trim_start_matches(is_digit);
    for text in texts {
        let number = text.strip_prefix(prefix)?.strip_suffix(suffix)?;
        if !number.starts_with(is_digit) || number.parse::<f64>().is_err() {
            return None;
        }
    }
    Some(format!("{prefix}*{suffix}").into())
}

/// A common start without the part of the number that all the files share, such as `00` or `0.`.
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
            ("md_*.pov", "md_final.pov", None),
            ("md_*.pov", "md_inf.pov", None),
        ] {
            let pattern = NumberedPattern::new(Path::new(pattern)).unwrap();
            assert!(pattern.fits(name));
            assert_eq!(pattern.number_in(name), number, "{name}");
        }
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
            ("a1.pov b2.pov", None),
        ] {
            let paths: Vec<PathBuf> = list.split(' ').map(PathBuf::from).collect();
            assert_eq!(pattern_of_list(&paths), pattern.map(PathBuf::from), "{list}");
        }
    }
}
