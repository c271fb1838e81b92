//! What the user asks of a render.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| (1..=32_768).contains(side));
        text.split_once(['x', 'X'])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or_else(|| "write WIDTHxHEIGHT, each from 1 to 32768, as in 640x480".into())
    }
}

/// Reads `4G` or `512M` as bytes.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let bare = upper.trim_end_matches('B').trim_end_matches('I');
    let parsed =
        [('K', 10), ('M', 20), ('G', 30), ('T', 40)].into_iter().find_map(|(unit, shift)| {
            let count: f64 = bare.strip_suffix(unit)?.trim().parse().ok()?;
            (count > 0.0).then_some((count * (1u64 << shift) as f64) as u64)
        });
    parsed.ok_or_else(|| "give a size with a unit, as in 4G or 512M".into())
}

/// Refuses the POV-Ray options that would undo kf's own bookkeeping.
pub fn check_option(option: &str) -> Result<String, String> {
    let upper = option.to_ascii_uppercase();
    let switch = upper.strip_prefix(['+', '-']).unwrap_or("");
    let key = upper.split_once('=').map_or("", |(key, _)| key.trim());
    let any = |switches: &[&str], keys: &[&str]| {
        switches.iter().any(|it| switch.starts_with(it)) || keys.contains(&key)
    };
    let is_png =
        upper.starts_with("+FN") || upper.replace(' ', "").starts_with("OUTPUT_FILE_TYPE=N");
    if any(&["I", "O"], &["INPUT_FILE_NAME", "OUTPUT_FILE_NAME"]) {
        Err("kf names the files; its own options, such as -o and --name, go before `--`".into())
    } else if key == "CLOCK" || switch.strip_prefix('K').is_some_and(|it| it.parse::<f64>().is_ok())
    {
        Err("the clock runs with the frames; set its range with +KI and +KF".into())
    } else if any(
        &["KFI", "KFF", "SF", "EF", "STP", "UF"],
        &[
            "INITIAL_FRAME",
            "FINAL_FRAME",
            "SUBSET_START_FRAME",
            "SUBSET_END_FRAME",
            "FRAME_STEP",
            "FIELD_RENDER",
        ],
    ) {
        Err("kf runs the animation; use FRAMES and --frames".into())
    } else if any(&["F"], &["OUTPUT_FILE_TYPE", "OUTPUT_TO_FILE"]) && !is_png {
        Err("kf renders PNG images only".into())
    } else {
        Ok(option.to_owned())
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub size: Size,
    pub draft: bool,
    /// The user's own POV-Ray options, which come last and so win.
    pub options: Vec<String>,
    /// The most povray processes to run at once.
    pub jobs: Option<usize>,
    /// The most memory that they may use together.
    pub memory: Option<u64>,
}

impl Settings {
    /// The options that decide pixels, before the user's own.
    pub(super) fn quality(&self) -> Vec<String> {
        let quality: &[&str] = if self.draft { &["+Q8", "-A"] } else { &["+A0.3", "-J"] };
        let size = [format!("+W{}", self.size.width), format!("+H{}", self.size.height)];
        size.into_iter().chain(quality.iter().map(|&option| option.to_owned())).collect()
    }
}
