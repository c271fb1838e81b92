//! The user's options for sbatch, as far as kf has to understand them.

use std::env;

use anyhow::{Context, Result};

#[derive(Debug, PartialEq)]
pub struct SbatchOptions {
    /// All the options but `--array`, which is kf's to give.
    pub others: Vec<String>,
    /// The `%N` of the user's `--array`, which is how many tasks may run at once.
    pub throttle: Option<String>,
    /// The clusters to submit to, separated by commas.
    clusters: Option<String>,
}

impl SbatchOptions {
    pub fn new(text: &str) -> Result<Self> {
        let mut others = shlex::split(text).context("`--sbatch` has an unclosed quote")?;
        // sbatch still gets this one, so it is taken from a copy.
        let clusters = remove_option(&mut others.clone(), "-M", "--clusters");
        let clusters = clusters.or(env::var("SBATCH_CLUSTERS").ok());

        let array =
            remove_option(&mut others, "-a", "--array").or(env::var("SBATCH_ARRAY_INX").ok());
        let throttle = array.and_then(|array| Some(array.split_once('%')?.1.to_owned()));
        Ok(Self { others, throttle, clusters })
    }

    pub fn first_cluster(&self) -> Option<&str> {
        self.clusters.as_ref()?.split(',').next().filter(|&name| name != "all")
    }
}

/// Removes an option however often and in whichever form it is given, and returns its last value.
fn remove_option(options: &mut Vec<String>, short: &str, long: &str) -> Option<String> {
    let long_with_value = format!("{long}=");
    let mut value = None;
    let mut given = std::mem::take(options).into_iter();
    while let Some(option) = given.next() {
        if option == short || option == long {
            value = given.next();
        } else if let Some(joined) =
            option.strip_prefix(&long_with_value).or(option.strip_prefix(short))
        {
            value = Some(joined.to_owned());
        } else {
            options.push(option);
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_throttle_is_kept_of_an_array() {
        for array in ["--array=1-9%4", "--array 1-9%4", "-a%4", "-a 0-3%2 -a %4"] {
            let options = SbatchOptions::new(&format!("-M far,near {array} --mem=1G")).unwrap();
            assert_eq!(options.others, ["-M", "far,near", "--mem=1G"]);
            assert_eq!(options.throttle.as_deref(), Some("4"));
            assert_eq!(options.first_cluster(), Some("far"));
        }
    }
}
