//! How many of Debian's scenes make a good turntable, with `fit` and without.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use crate::corpus::{CorpusScene, try_each};
use crate::images::read_images;
use crate::measure::KF;

const FRAMES: usize = 5;
const SIZE: &str = "--size 40x30";
/// An image is empty or black if no channel varies by this many levels.
const LEAST_CONTRAST: f64 = 12.0;

struct Verdict {
    label: String,
    plain_is_good: bool,
    /// What is wrong with the turntable that has `fit`.
    fault: Option<String>,
    stays_inside: bool,
}

pub fn run() {
    let verdicts = try_each(try_turntables);
    for verdict in &verdicts {
        if let Some(fault) = &verdict.fault {
            println!("  {}: {fault}", verdict.label);
        }
    }
    let plain = verdicts.iter().filter(|verdict| verdict.plain_is_good).count();
    let fitted = verdicts.iter().filter(|verdict| verdict.fault.is_none()).count();
    let inside = verdicts.iter().filter(|verdict| verdict.stays_inside).count();
    println!("  of {} scenes, these have no empty or black frame:", verdicts.len());
    println!("  {plain} with a plain orbit, and {fitted} with --turntable ({inside} stay inside)");
}

/// A scene counts if its own view is not blank, and takes under two seconds of CPU. With
/// `KF_SHEETS=FOLDER`, each turntable's sheet is saved there.
fn try_turntables(scene: &CorpusScene) -> Option<Verdict> {
    let CorpusScene { bench, file, label } = scene;
    let script = format!("SOURCE:{file}\nFRAMES:{FRAMES}\nCAMERA:orbit=360 * (frame - 1) / frames");
    bench.write("Script.kfs", &script);
    let arguments = format!("--cpu=2 {KF} render Script.kfs plain {SIZE} -- -A -UA");
    if !bench.command("prlimit", &arguments).status().unwrap().success() {
        return None;
    }
    let plain_blanks = blank_frames(&bench.path("plain"));
    if plain_blanks.contains(&1) {
        return None;
    }

    let options = format!("--turntable={FRAMES} {SIZE} --sheet sheet.png -- -A -UA");
    let mut command =
        bench.command("prlimit", &format!("--cpu=20 {KF} render {file} fit {options}"));
    let output = command.stderr(Stdio::piped()).output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    let mut fault = None;
    if output.status.success() {
        let blanks = blank_frames(&bench.path("fit"));
        if !blanks.is_empty() {
            fault = Some(format!("frames {blanks:?} are blank"));
        }
        if let Some(folder) = std::env::var_os("KF_SHEETS") {
            let name = label.replace('/', "-") + ".png";
            fs::copy(bench.path("sheet.png"), Path::new(&folder).join(name)).unwrap();
        }
    } else {
        let error = messages.lines().find(|line| line.starts_with("error"));
        fault = Some(error.unwrap_or("kf failed").to_owned());
    }
    Some(Verdict {
        label: label.clone(),
        plain_is_good: plain_blanks.is_empty(),
        fault,
        stays_inside: messages.contains("keeps the scene's own"),
    })
}

fn blank_frames(folder: &Path) -> Vec<usize> {
    let mut frames = Vec::new();
    for (index, image) in read_images(folder).iter().enumerate() {
        if (0..3).all(|channel| contrast(&image[channel..]) < LEAST_CONTRAST) {
            frames.push(index + 1);
        }
    }
    frames
}

/// The range of every third sample.
fn contrast(samples: &[f64]) -> f64 {
    let channel = samples.iter().copied().step_by(3);
    channel.clone().fold(0.0, f64::max) - channel.fold(255.0, f64::min)
}
