//! Every scene in Debian's `povray-examples`, with povray itself as the judge.

use std::path::Path;

use rayon::prelude::*;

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
    assert!(verdicts.len() > 350 && uncached.len() < 36);
}
