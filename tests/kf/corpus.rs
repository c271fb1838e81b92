//! Every scene in Debian's `povray-examples`, with povray itself as the judge.

use std::path::Path;

use rayon::prelude::*;
use regex::{Captures, Regex};

use crate::scenes::EXAMPLES;
use crate::support::{Folder, files_in};

/// A judge is given a copy of a scene's folder and the scene's name. It may decline to judge.
type Judge<Verdict> = fn(&Folder, &str) -> Option<Verdict>;

/// Each scene's path, with the verdict on it. povray mostly sleeps, so many run at once.
fn judge_all<Verdict: Send>(judge: Judge<Verdict>) -> Vec<(String, Verdict)> {
    let scenes = files_in(Path::new(EXAMPLES), "pov");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    pool.install(|| {
        scenes.par_iter().with_max_len(1).filter_map(|scene| judge_one(scene, judge)).collect()
    })
}

fn judge_one<Verdict>(scene: &Path, judge: Judge<Verdict>) -> Option<(String, Verdict)> {
    let folder = Folder::copy_of(scene.parent()?, 1);
    let verdict = judge(&folder, scene.file_name()?.to_str()?)?;
    Some((scene.strip_prefix(EXAMPLES).ok()?.display().to_string(), verdict))
}

/// What strace sees povray open for a scene, unless povray fails or is slow.
fn trace_of(folder: &Folder, scene: &str) -> Option<String> {
    let arguments = format!(
        "--cpu=4 strace -ff --seccomp-bpf -e trace=openat -o trace povray +I{scene} -D -F +W2 +H2 +Q0"
    );
    let copy = Folder::copy_of(&folder.path(""), 1);
    if copy.run("prlimit", &arguments).code != Some(0) {
        return None;
    }
    let traces = copy.list("", "").into_iter().filter(|name| name.starts_with("trace."));
    Some(traces.map(|name| copy.read(&name)).collect())
}

fn paths_opened<'a>(trace: &'a str, mode: &str) -> Vec<&'a str> {
    let successes = trace.lines().filter(|line| line.contains(mode) && !line.contains("= -1"));
    successes.filter_map(|line| line.split('"').nth(1)).collect()
}

/// The names of the files that a traced povray read for its scene.
fn files_read(trace: &str) -> Vec<&str> {
    let written = paths_opened(trace, "O_WRONLY");
    let mut names = Vec::new();
    for path in paths_opened(trace, "O_RDONLY") {
        let is_system_file = path.starts_with('/') && !path.starts_with("/usr/share/povray");
        if !is_system_file && !written.contains(&path) {
            names.push(path.rsplit('/').next().unwrap());
        }
    }
    names
}

fn is_listed(image: &str, name: &str) -> bool {
    image.contains(&format!("{name}`")) || image.contains(&format!("{name}\""))
}

/// Checks that a scene's image lists every file that povray reads. The verdict is the number of
/// those files, or else the reason why the image is never cached.
fn check_listed_files(folder: &Folder, scene: &str) -> Option<Result<usize, String>> {
    let trace = trace_of(folder, scene)?;

    folder.write("Script.kfs", format!("SOURCE:{scene}\nFRAMES:1"));
    let run = folder.kf("render Script.kfs --size 2x2 --name f#.pov -- +Q0").ok();
    if let Some((_, reason)) = run.err.split_once("afresh, because ") {
        return Some(Err(reason.lines().next()?.to_owned()));
    }

    let image = String::from_utf8_lossy(&folder.bytes("out/f1.png")).into_owned();
    let names = files_read(&trace);
    for name in names.iter().filter(|name| **name != scene) {
        if !is_listed(&image, name) {
            let (stem, _) = name.rsplit_once('.')?;
            assert!(is_listed(&image, stem), "{scene} reads {name}");
        }
    }
    Some(Ok(names.len()))
}

#[test]
#[ignore = "needs povray, povray-examples and strace"]
fn each_file_that_povray_opens_is_on_the_images_list() {
    let verdicts = judge_all(check_listed_files);
    let uncached: Vec<_> = verdicts.iter().filter(|(_, verdict)| verdict.is_err()).collect();
    println!(
        "{} scenes, of which {} lose the cache: {uncached:#?}",
        verdicts.len(),
        uncached.len()
    );

    let file_count: usize = verdicts.iter().filter_map(|(_, verdict)| verdict.as_ref().ok()).sum();
    assert!(file_count > 2000);
    assert!(verdicts.len() > 350);
    assert!(uncached.len() <= 8);
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

/// A scene with each camera turned 25 degrees by POV-Ray's own transforms. It shares no code with kf.
fn turned_by_hand(scene: &str) -> String {
    let strings_and_comments = regex(r#"(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/"#);
    let code = strings_and_comments.replace_all(scene, "$1 ");
    let cameras = regex(r"\bcamera\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}");
    cameras.replace_all(&code, turned_camera).into_owned()
}

fn turned_camera(camera: &Captures<'_>) -> String {
    let body = &camera[1];
    let is_copy = regex(r"^\s*[A-Z]\w*\s*$").is_match(body);
    if is_copy {
        return camera[0].to_owned();
    }

    let is_placed = regex(r"\b(translate|rotate|scale|matrix|transform)\b").is_match(body);
    let around = if is_placed { "0" } else { item_value(body, "look_at").unwrap_or("0") };
    let sky = item_value(body, "sky").unwrap_or("y");
    let mut rotation = String::new();
    for axis in ["x", "y", "z"] {
        for component in ["x", "y", "z"] {
            rotation += &format!("vaxis_rotate({axis}, {sky}, 25).{component}, ");
        }
    }
    format!(
        "camera {{ {body} translate -({around}) matrix <{rotation}0, 0, 0> translate ({around}) }}"
    )
}

/// The value of the last such item in a camera's body.
fn item_value<'a>(body: &'a str, item: &str) -> Option<&'a str> {
    let next_item = regex(
        r"#|\b(location|look_at|sky|direction|up|right|angle|translate|rotate|scale|matrix|transform|normal|aperture|blur_samples|focal_point|confidence|variance|perspective|orthographic|fisheye|ultra_wide_angle|omnimax|panoramic|spherical|cylinder|bokeh)\b",
    );
    let (_, rest) = body.rsplit_once(item)?;
    next_item.split(rest).next()
}

/// Turns every camera in a scene and in its includes, POV-Ray's own among them.
fn turn_all_by_hand(folder: &Folder, scene: &str) {
    for name in ["stdcam.inc", "screen.inc"] {
        if !folder.path(name).exists() {
            let standard = Path::new("/usr/share/povray-3.7/include").join(name);
            folder.write(name, std::fs::read(standard).unwrap());
        }
    }

    let mut names = folder.list("", ".inc");
    names.push(scene.to_owned());
    for name in names {
        let text = String::from_utf8_lossy(&folder.bytes(&name)).into_owned();
        if text.contains("cam") {
            folder.write(&name, turned_by_hand(&text));
        } else if name == "crater_dat.pov" {
            folder.write(&name, text + "\ncamera { rotate y * 25 }");
        }
    }
}

/// A file's pixels, unless povray fails or needs more than these seconds of CPU.
fn render(folder: &Folder, file: &str, seconds: u32) -> Option<Vec<u8>> {
    let arguments = format!("--cpu={seconds} povray +I{file} +Oimage.png -D +W24 +H18 +WT1 -A -J");
    if folder.run("prlimit", &arguments).code != Some(0) {
        return None;
    }
    Some(folder.pixels("image.png"))
}

/// Writes `out/f1.pov` with the camera turned, and returns kf's messages.
fn write_orbit(folder: &Folder, scene: &str, degrees: u32) -> String {
    folder.write("Script.kfs", format!("SOURCE:{scene}\nFRAMES:1\nCAMERA:orbit={degrees}"));
    folder.kf("Script.kfs --name f#.pov").err
}

/// Whether 98% of two images' values are within 2 of each other.
fn are_close(first: &[u8], second: &[u8]) -> bool {
    let far_apart = first.iter().zip(second).filter(|(a, b)| a.abs_diff(**b) > 2).count();
    far_apart * 50 <= first.len()
}

#[derive(Debug)]
struct OrbitVerdict {
    /// Whether an orbit of 0 degrees leaves the scene's own pixels.
    keeps_pixels: bool,
    /// Whether an orbit of 25 degrees looks like the scene when it is turned by hand.
    matches_by_hand: bool,
    messages: String,
}

fn judge_orbit(folder: &Folder, scene: &str) -> Option<OrbitVerdict> {
    let own = render(folder, scene, 2)?;
    write_orbit(folder, scene, 0);
    let keeps_pixels = render(folder, "out/f1.pov", 20) == Some(own);

    let messages = write_orbit(folder, scene, 25);
    let by_kf = render(folder, "out/f1.pov", 20);
    turn_all_by_hand(folder, scene);
    let matches_by_hand = match (by_kf, render(folder, scene, 20)) {
        (Some(by_kf), Some(by_hand)) => are_close(&by_kf, &by_hand),
        _ => false,
    };
    Some(OrbitVerdict { keeps_pixels, matches_by_hand, messages })
}

#[test]
#[ignore = "needs povray and povray-examples"]
fn an_orbit_turns_each_scenes_camera_and_changes_nothing_else() {
    let mut verdicts = judge_all(judge_orbit);
    let total = verdicts.len();
    let same = verdicts.iter().filter(|(_, verdict)| verdict.keeps_pixels).count();
    let matching = verdicts.iter().filter(|(_, verdict)| verdict.matches_by_hand).count();
    verdicts.retain(|(_, verdict)| !verdict.keeps_pixels || !verdict.matches_by_hand);
    println!(
        "of {total} scenes, {same} are the same and {matching} match. The rest: {verdicts:#?}"
    );

    assert!(verdicts.iter().all(|(_, verdict)| verdict.messages.contains("CAMERA")));
    assert!(total > 250);
    assert!(same * 100 >= total * 99);
    assert!(matching * 100 >= total * 97);
}
