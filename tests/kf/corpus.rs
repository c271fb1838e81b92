//! Every scene in Debian's `povray-examples`, with povray itself as the judge.

use std::path::Path;

use rayon::prelude::*;
use regex::{Captures, Regex};

use crate::scenes::EXAMPLES;
use crate::support::{Folder, files_in};

/// Gives `judge` each scene's name, in a copy of its folder, and returns what it says of them.
/// povray mostly sleeps, so many run at once.
fn judge_all<T: Send>(judge: impl Fn(&Folder, &str) -> Option<T> + Sync) -> Vec<(String, T)> {
    let one = |scene: &std::path::PathBuf| {
        let verdict = judge(&Folder::copy_of(scene.parent()?, 1), scene.file_name()?.to_str()?)?;
        Some((scene.strip_prefix(EXAMPLES).ok()?.display().to_string(), verdict))
    };
    let scenes = files_in(Path::new(EXAMPLES), "pov");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    pool.install(|| scenes.par_iter().with_max_len(1).filter_map(one).collect())
}

/// The names of the files that a traced povray read for its scene.
fn files_read(trace: &str) -> Vec<&str> {
    let opened = |mode: &'static str| {
        let lines = trace.lines().filter(move |line| line.contains(mode) && !line.contains("= -1"));
        lines.filter_map(|line| line.split('"').nth(1))
    };
    let written: Vec<&str> = opened("O_WRONLY").collect();
    let is_scenes = |path: &&str| {
        (!path.starts_with('/') || path.starts_with("/usr/share/povray")) && !written.contains(path)
    };
    opened("O_RDONLY").filter(is_scenes).filter_map(|path| path.rsplit('/').next()).collect()
}

#[test]
#[ignore = "needs povray, povray-examples and strace"]
fn each_file_that_povray_opens_is_on_the_images_list() {
    let verdicts = judge_all(|folder, scene| {
        let traced = format!(
            "--cpu=4 strace -ff --seccomp-bpf -e trace=openat -o trace povray +I{scene} -D -F +W2 +H2 +Q0"
        );
        let fresh = Folder::copy_of(&folder.path(""), 1);
        (fresh.run("prlimit", &traced).code == Some(0)).then_some(())?;
        let traces = fresh.list("", "").into_iter().filter(|name| name.starts_with("trace."));
        let trace: String = traces.map(|name| fresh.read(&name)).collect();

        folder.write("Script.kfs", format!("SOURCE:{scene}\nFRAMES:1"));
        let run = folder.kf("render Script.kfs --size 2x2 --name f#.pov -- +Q0").ok();
        if let Some((_, reason)) = run.err.split_once("afresh, because ") {
            return Some(Err(reason.lines().next()?.to_owned()));
        }
        let image = String::from_utf8_lossy(&folder.bytes("out/f1.png")).into_owned();
        let names = files_read(&trace);
        for name in names.iter().filter(|name| **name != scene) {
            let is_listed = |name: &str| {
                image.contains(&format!("{name}`")) || image.contains(&format!("{name}\""))
            };
            assert!(is_listed(name) || is_listed(name.rsplit_once('.')?.0), "{scene} reads {name}");
        }
        Some(Ok(names.len()))
    });
    let uncached: Vec<_> = verdicts.iter().filter(|(_, verdict)| verdict.is_err()).collect();
    println!(
        "{} scenes, of which {} lose the cache: {uncached:#?}",
        verdicts.len(),
        uncached.len()
    );
    assert!(verdicts.iter().filter_map(|(_, verdict)| verdict.clone().ok()).sum::<usize>() > 2000);
    assert!(verdicts.len() > 350 && uncached.len() <= 8);
}

/// A scene with each camera turned 25 degrees by POV-Ray's own transforms. It shares no code with kf.
fn turned_by_hand(scene: &str) -> String {
    let pattern = |text: &str| Regex::new(text).unwrap();
    let code = pattern(r#"(?s)("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/"#).replace_all(scene, "$1 ");
    let items = pattern(
        r"#|\b(location|look_at|sky|direction|up|right|angle|translate|rotate|scale|matrix|transform|normal|aperture|blur_samples|focal_point|confidence|variance|perspective|orthographic|fisheye|ultra_wide_angle|omnimax|panoramic|spherical|cylinder|bokeh)\b",
    );
    let turn = |camera: &Captures<'_>| {
        let body = &camera[1];
        let value = |item: &str| Some(items.split(body.rsplit_once(item)?.1).next()?.to_owned());
        if pattern(r"^\s*[A-Z]\w*\s*$").is_match(body) {
            return camera[0].to_owned();
        }
        let is_placed = pattern(r"\b(translate|rotate|scale|matrix|transform)\b").is_match(body);
        let around = value("look_at").filter(|_| !is_placed).unwrap_or("0".into());
        let sky = value("sky").unwrap_or("y".into());
        let axes = ["x", "y", "z"].map(|axis| {
            ["x", "y", "z"].map(|part| format!("vaxis_rotate({axis}, {sky}, 25).{part}")).join(", ")
        });
        format!(
            "camera {{ {body} translate -({around}) matrix <{}, 0, 0, 0> translate ({around}) }}",
            axes.join(", ")
        )
    };
    pattern(r"\bcamera\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
        .replace_all(&code, turn)
        .into_owned()
}

#[test]
#[ignore = "needs povray and povray-examples"]
fn an_orbit_turns_each_scenes_camera_and_changes_nothing_else() {
    let verdicts = judge_all(|folder, scene| {
        let render = |file: &str, seconds: u32| {
            let run =
                format!("--cpu={seconds} povray +I{file} +Oimage.png -D +W24 +H18 +WT1 -A -J");
            (folder.run("prlimit", &run).code == Some(0)).then(|| folder.pixels("image.png"))
        };
        let own = render(scene, 2)?;
        let orbit = |degrees: u32| {
            folder.write("Script.kfs", format!("SOURCE:{scene}\nFRAMES:1\nCAMERA:orbit={degrees}"));
            let messages = folder.kf("Script.kfs --name f#.pov").err;
            (render("out/f1.pov", 20), messages)
        };
        let ((still, _), (turned, messages)) = (orbit(0), orbit(25));

        for name in
            ["stdcam.inc", "screen.inc"].into_iter().filter(|name| !folder.path(name).exists())
        {
            folder.write(
                name,
                std::fs::read(Path::new("/usr/share/povray-3.7/include").join(name)).unwrap(),
            );
        }
        for name in [folder.list("", ".inc"), vec![scene.to_owned()]].concat() {
            let text = String::from_utf8_lossy(&folder.bytes(&name)).into_owned();
            if text.contains("cam") {
                folder.write(&name, turned_by_hand(&text));
            } else if name == "crater_dat.pov" {
                folder.write(&name, text + "\ncamera { rotate y * 25 }");
            }
        }
        let is_close = |(a, b): (Vec<u8>, Vec<u8>)| {
            a.iter().zip(&b).filter(|(a, b)| a.abs_diff(**b) > 2).count() * 50 <= a.len()
        };
        Some((still == Some(own), turned.zip(render(scene, 20)).is_some_and(is_close), messages))
    });
    let count = |wanted: fn(&(bool, bool, String)) -> bool| {
        verdicts.iter().filter(|(_, verdict)| wanted(verdict)).count()
    };
    let (same, matching) = (count(|verdict| verdict.0), count(|verdict| verdict.1));
    let rest: Vec<_> = verdicts.iter().filter(|(_, verdict)| !verdict.0 || !verdict.1).collect();
    println!(
        "of {} scenes, {same} are the same and {matching} match. The rest: {rest:#?}",
        verdicts.len()
    );
    assert!(rest.iter().all(|(_, verdict)| verdict.2.contains("CAMERA")));
    assert!(
        verdicts.len() > 250
            && same * 100 >= verdicts.len() * 99
            && matching * 100 >= verdicts.len() * 97
    );
}
