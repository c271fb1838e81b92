//! `kf inspect` on a sound.

use std::path::Path;

use anyhow::{Result, anyhow};

use crate::audio::{Feature, analyse, failure_message};
use crate::programs::find_program;
use crate::script::quoted_if_needed;

/// A sound's length and tempo, and lines to paste.
pub fn describe_sound(path: &Path) -> Result<String> {
    let ffmpeg = find_program("ffmpeg", None)?;
    let analyses = analyse(&ffmpeg, path, &[Feature::Beat { bpm: None }]);
    let analysis = analyses.map_err(|cause| anyhow!(failure_message(path, &cause)))?.remove(0);
    let beats = analysis.beats();

    let mut text = format!("{:.2} s of sound\n", analysis.seconds);
    if let [first, .., last] = beats {
        let bpm = 60.0 * (beats.len() - 1) as f64 / (last - first);
        text +=
            &format!("{bpm:.1} beats a minute: {} beats, the first at {first:.2} s\n", beats.len());
    } else {
        text += "no clear pulse\n";
    }

    let file = quoted_if_needed(&path.display().to_string());
    text += &format!("\nAUDIO:{file}\nDATA:Loud:{file}:value=loudness\n");
    text += &format!("DATA:Bass:{file}:value=loudness:band=40..160\n");
    if !beats.is_empty() {
        text += &format!(
            "DATA:Beat:{file}:value=beat\nEXPR:Flash:(Beat > 0 ? pow(1 - mod(Beat, 1), 4) : 0)\n"
        );
    }
    Ok(text)
}
