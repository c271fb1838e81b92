//! One of POV-Ray's options, with its value.

/// An option under its INI name, in lower case, however it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

impl Setting {
    pub fn new(key: &str, value: impl Into<String>) -> Self {
        Self { key: key.to_ascii_lowercase(), value: value.into() }
    }

    /// The meaning of a word by itself, which names a scene, a library folder or an INI file.
    pub(super) fn from_bare_word(word: &str) -> Self {
        if word.to_ascii_lowercase().ends_with(".pov") {
            Self::new("input_file_name", word)
        } else if word.ends_with(std::path::is_separator) {
            Self::new("library_path", word)
        } else {
            Self::new("include_ini", word)
        }
    }

    /// Whether the value is true. POV-Ray compares only as far as the shorter word goes.
    pub fn is_on(&self) -> bool {
        let value = self.value.trim().to_ascii_lowercase();
        ["on", "true", "yes", "1"]
            .iter()
            .any(|word| value.starts_with(word) || word.starts_with(&value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_true_value_may_be_cut_short_or_run_on() {
        for value in ["On", "t", "yes please", " 1 "] {
            assert!(Setting::new("antialias", value).is_on(), "{value}");
        }
        for value in ["off", "no", "0", "false"] {
            assert!(!Setting::new("antialias", value).is_on(), "{value}");
        }
    }
}
