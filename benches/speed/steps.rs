//! Numbered steps, whose cost must grow in line with their number.

use std::fmt::Write;
use std::fs;

use crate::measure::{Bench, KF, ratio};

/// A folder of steps of 4 kB, which a moving camera is to show. Returns their size too.
fn with_steps(count: usize) -> (Bench, usize) {
    let bench = Bench::empty();
    bench.write("Script.kfs", "SOURCE:md_*.pov\nCAMERA:orbit=90 * clock");
    let mut random = fastrand::Rng::with_seed(23);
    let mut bytes = 0;
    for step in 0..count {
        let mut scene = String::from(
            "#version 3.7;\n#include \"colors.inc\"\nglobal_settings { assumed_gamma 1 }\n",
        );
        scene += "camera { location -30 * z look_at 0 }\nlight_source { -50, White }\n";
        for _ in 0..64 {
            let [x, y, z] = [(); 3].map(|()| 10.0 * random.f64());
            let _ =
                writeln!(scene, "sphere {{ <{x:.4}, {y:.4}, {z:.4}>, 0.7 pigment {{ Orange }} }}");
        }
        bytes += scene.len();
        bench.write(&format!("md_{step}.pov"), &scene);
    }
    (bench, bytes)
}

fn bytes_of_files(bench: &Bench, folder: &str) -> u64 {
    let entries = fs::read_dir(bench.path(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().metadata().unwrap())
        .filter(fs::Metadata::is_file)
        .map(|file| file.len())
        .sum()
}

pub fn run() {
    let (few, _) = with_steps(300);
    let (many, bytes) = with_steps(3000);
    let write = "Script.kfs out";
    ratio("writing 3,000 steps / 300", many.first_render(write).cpu, few.first_render(write).cpu);
    let in_out = bytes_of_files(&many, "out") + bytes_of_files(&many, "out/kf-parts");
    println!("  OUT / the steps: {:.2}", in_out as f64 / bytes as f64);

    // Planning a render does all of kf's own work for each step, and none of povray's.
    let plan = "render Script.kfs out --dry-run";
    ratio(
        "planning a render of 3,000 steps / 300",
        many.median_seconds(3, KF, plan),
        few.median_seconds(3, KF, plan),
    );
    let [small, large] = [&few, &many].map(|bench| bench.peak_megabytes(plan));
    println!("  peak memory for that: {:.2}   ({large:.0} MB / {small:.0} MB)", large / small);
}
