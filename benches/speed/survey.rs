//! What `--reuse` does for an orbit and for a moved object, in each of Debian's scenes.

use std::collections::BTreeMap;
use std::process::Stdio;

use crate::corpus::{CorpusScene, try_each};
use crate::images::{Differences, compare_folders};
use crate::measure::{Bench, KF, median};

const ORBIT_FRAMES: usize = 4;
const MOVE_FRAMES: usize = 20;
const SIZE: &str = "--size 256x192";
/// A scene is left out if one small frame takes more seconds of CPU than this.
const SLOWEST_FRAME: f64 = 0.25;

/// What came of one script.
enum Outcome {
    FellBack(String),
    /// kf could not render the script at all.
    Failed,
    Reused {
        gain: f64,
        differences: Differences,
    },
}

struct Verdict {
    label: String,
    orbit: Outcome,
    moved: Option<Outcome>,
}

pub fn run() {
    let verdicts = try_each(try_scene);
    report("an orbit", verdicts.iter().map(|it| (&it.label, &it.orbit)));
    report(
        "a moved object",
        verdicts.iter().filter_map(|it| Some((&it.label, it.moved.as_ref()?))),
    );
}

fn try_scene(scene: &CorpusScene) -> Option<Verdict> {
    let CorpusScene { bench, file, label } = scene;
    let quick_look = format!("--cpu=1 povray +I{file} -D -F +W64 +H48 +WT1");
    if !bench.command("prlimit", &quick_look).status().unwrap().success()
        || bench.times("prlimit", &quick_look.replace("=1", "=9")).cpu > SLOWEST_FRAME
    {
        return None;
    }

    let orbit = format!("SOURCE:{file}\nFRAMES:{ORBIT_FRAMES}\nCAMERA:orbit=40 * clock + 3");
    let moved = last_object(bench, file).map(|object| {
        let turn = format!("MOVE:{object}:rotate=<20, 70, 10> * clock:scale=0.4 + 0.2 * clock");
        try_script(bench, &format!("SOURCE:{file}\nFRAMES:{MOVE_FRAMES}\n{turn}"), "pixels")
    });
    Some(Verdict { label: label.clone(), orbit: try_script(bench, &orbit, "parse"), moved })
}

/// The name by which MOVE knows the last object that the scene's own file places.
fn last_object(bench: &Bench, file: &str) -> Option<String> {
    let mut command = bench.command(KF, &format!("inspect {file} --all"));
    // Without povray, nothing is measured.
    let output = command.env("PATH", "").stdout(Stdio::piped()).output().unwrap();
    let listing = String::from_utf8_lossy(&output.stdout);
    let line = listing.lines().rfind(|line| {
        line.contains("MOVE:@") && line.contains("rotate") && !line.contains(" plane ")
    })?;
    Some(line.split("MOVE:").nth(1)?.split(':').next()?.to_owned())
}

fn try_script(bench: &Bench, script: &str, way: &str) -> Outcome {
    outcome_of(bench, script, way).unwrap_or(Outcome::Failed)
}

fn outcome_of(bench: &Bench, script: &str, way: &str) -> Option<Outcome> {
    bench.write("Script.kfs", script);
    let reusing = format!("render Script.kfs {way} {SIZE} --reuse={way}");
    if let Some(reason) = reason_in(&bench.output(KF, &format!("{reusing} --dry-run"))?) {
        return Some(Outcome::FellBack(reason));
    }

    let output = bench.output("time", &format!("-o cpu -f %U+%S {KF} {reusing}"))?;
    if let Some(reason) = reason_in(&output) {
        return Some(Outcome::FellBack(reason));
    }
    let times = std::fs::read_to_string(bench.path("cpu")).unwrap();
    let cpu: f64 = times.trim().split('+').map(|part| part.parse::<f64>().unwrap()).sum();

    let plain = bench.times(KF, &format!("render Script.kfs plain-{way} {SIZE}"));
    let differences = compare_folders(&bench.path(format!("plain-{way}")), &bench.path(way));
    Some(Outcome::Reused { gain: plain.cpu / cpu, differences })
}

/// The reason for falling back, without the name of any value.
fn reason_in(output: &str) -> Option<String> {
    let line = output.lines().find(|line| line.starts_with("No "))?;
    let reason = line.split_once(", because ")?.1;
    let after_name = reason.strip_prefix("`MOVE").and_then(|rest| rest.split_once("` "));
    Some(after_name.map_or(reason.to_owned(), |(_, rest)| format!("MOVE {rest}")))
}

fn report<'a>(what: &str, outcomes: impl Iterator<Item = (&'a String, &'a Outcome)>) {
    println!("  {what}:");
    let mut gains = Vec::new();
    let mut reasons: BTreeMap<&str, usize> = BTreeMap::new();
    for (label, outcome) in outcomes {
        match outcome {
            Outcome::FellBack(reason) => *reasons.entry(reason).or_default() += 1,
            Outcome::Failed => println!("    {label}: kf failed"),
            Outcome::Reused { gain, differences } => {
                gains.push(*gain);
                if differences.samples > 0 || *gain < 1.0 / 1.05 {
                    println!("    {label}: {gain:.2} times as fast; {differences}");
                }
            }
        }
    }

    for (reason, count) in reasons {
        println!("    {count} fall back, because {reason}");
    }
    if !gains.is_empty() {
        let faster = gains.iter().filter(|&&gain| gain > 1.05).count();
        let slower = gains.iter().filter(|&&gain| gain < 1.0 / 1.05).count();
        let best = gains.iter().copied().fold(0.0, f64::max);
        println!(
            "    {} reuse, of which {faster} gain over 5%, and {slower} lose over 5%",
            gains.len()
        );
        println!("    the median is {:.2} times as fast, and the best {best:.2}", median(gains));
    }
}
