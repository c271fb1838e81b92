//! The scenes of Debian's povray-examples, beside POV-Ray's own loop: three animations, and two
//! camera moves with saved light.

use std::fs;

use crate::corpus::EXAMPLES;
use crate::images::{ImageSamples, peak_signal_to_noise, read_images};
use crate::measure::{Bench, KF, cores, ratio};

const CAMERA_MOVE_FRAMES: usize = 48;

pub fn animations() {
    for name in ["camera2", "vect2", "l_o"] {
        let bench = copy_of(&format!("animations/{name}"));
        let kf = bench.first_render(&format!("render {name}.ini --size 320x240"));
        let povray = bench.times("povray", &format!("{name}.ini -D -P -J +W320 +H240"));

        ratio(&format!("{name}: POV-Ray's loop / kf"), povray.wall, kf.wall);
        ratio(&format!("{name}: wall / (the loop's CPU / cores)"), kf.wall, povray.cpu / cores());
        ratio(&format!("{name}: wall / (its own CPU / cores)"), kf.wall, kf.cpu / cores());
    }
}

pub fn light() {
    move_camera(
        "radiosity",
        "cornell",
        "location=<22 + 12 * clock, 27.3, -80 + 15 * clock>",
        [640, 480],
    );
    move_camera("advanced/grenadine", "grenadine", "orbit=30 * clock - 15", [320, 240]);
}

fn copy_of(folder: &str) -> Bench {
    let bench = Bench::empty();
    bench.run("cp", &format!("-r {EXAMPLES}/{folder}/. ."));
    bench
}

/// Renders a camera move with saved light, and again with fresh light for every frame.
fn move_camera(folder: &str, name: &str, camera: &str, [width, height]: [u32; 2]) {
    let bench = copy_of(folder);
    let script = format!("SOURCE:{name}.pov\nFRAMES:{CAMERA_MOVE_FRAMES}\nCAMERA:{camera}\n");
    bench.write("Script.kfs", &script);
    let kf =
        bench.first_render(&format!("render Script.kfs --size {width}x{height} --reuse-light"));

    bench.run(KF, "Script.kfs . --ini");
    fs::create_dir(bench.path("fresh")).unwrap();
    let options = format!("{name}.ini -D +W{width} +H{height} +A0.3 -J +Ofresh/f.png");
    let povray = bench.seconds("povray", &options);

    ratio(&format!("{name}, {CAMERA_MOVE_FRAMES} frames: POV-Ray's loop / kf"), povray, kf.wall);
    report_quality(&read_images(&bench.path("out")), &read_images(&bench.path("fresh")));
}

fn report_quality(reused: &[ImageSamples], fresh: &[ImageSamples]) {
    let mut worst = f64::INFINITY;
    for (reused, fresh) in reused.iter().zip(fresh) {
        worst = worst.min(peak_signal_to_noise(reused, fresh));
    }
    println!(
        "  the worst frame is {worst:.1} dB from a fresh one; flicker {:.3}, and fresh {:.3}",
        flicker(reused),
        flicker(fresh)
    );
}

/// The mean size of each sample's second difference over time.
fn flicker(images: &[ImageSamples]) -> f64 {
    /// Each difference is capped, so that moving edges count for little.
    const CAP: f64 = 8.0;

    let mut total = 0.0;
    let mut count = 0.0;
    for [before, current, after] in images.array_windows() {
        for ((before, current), after) in before.iter().zip(current).zip(after) {
            total += (before - 2.0 * current + after).abs().min(CAP);
            count += 1.0;
        }
    }
    total / count
}
