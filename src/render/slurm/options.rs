//! The user's options for sbatch, as far as kf has to understand them.

use anyhow::{Context, Result};

#[derive(Debug, PartialEq)]
pub struct SbatchOptions {
    /// All but `--array`, which is kf's to give.
    pub others: Vec<String>,
    /// The `%N` of the user's `--array`: how many tasks may run at once.
    pub throttle: Option<String>,
    clusters: Option<String>,
}

/// The value of the last such option, and the options without any of them.
fn take(options: &[String], short: &str, long: &str) -> (Option<String>, Vec<String>) {
    let (mut found, mut others, mut options) = (None, Vec::new(), options.iter());
    while let Some(option) = options.next() {
        let joined = option
            .strip_prefix(long)
            .and_then(|rest| rest.strip_prefix('='))
            .or(option.strip_prefix(short));
        match joined {
            _ if option == short || option == long => found = options.next().cloned(),
            Some(value) => found = Some(value.to_owned()),
            None => others.push(option.clone()),
        }
    }
    (found, others)
}

impl SbatchOptions {
    pub fn new(text: &str) -> Result<Self> {
        let options = shlex::split(text).context("`--sbatch` has an unclosed quote")?;
        let (array, others) = take(&options, "-a", "--array");
        let array = array.or(std::env::var("SBATCH_ARRAY_INX").ok());
        let throttle = array.and_then(|array| Some(array.split_once('%')?.1.to_owned()));
        Ok(Self {
            others,
            throttle,
            clusters: take(&options, "-M", "--clusters")
                .0
                .or(std::env::var("SBATCH_CLUSTERS").ok()),
        })
    }

    pub fn first_cluster(&self) -> Option<&str> {
        self.clusters.as_ref()?.split(',').next().filter(|&name| name != "all")
    }
}
