//! `kf render` beside POV-Ray's own loop and GNU parallel, with the same options.

use crate::measure::{Bench, KF, RunTimes, cores, median, ratio};

const KF_ARGUMENTS: &str = "render Script.kfs --size 320x240";
/// These are the options that kf gives to povray.
const POVRAY_OPTIONS: &str = "-D +W320 +H240 +A0.3 -J";

pub fn run() {
    quick_frames();
    slow_frames();
}

/// Frames that take less time to trace than povray takes to start and stop.
fn quick_frames() {
    const FRAMES: usize = 96;

    let bench = animation(FRAMES, "");

    let aliased = first_render(&bench, "-A");
    let milliseconds = 1000.0 * aliased.cpu / FRAMES as f64;
    let what = format!("{FRAMES} frames of {milliseconds:.0} ms, -A");
    ratio(&format!("{what}: POV-Ray's loop / kf"), povray_loop(&bench, "-A"), aliased.wall);

    let first = first_render(&bench, "");
    let again = bench.median_seconds(5, KF, KF_ARGUMENTS);
    let milliseconds = 1000.0 * first.cpu / FRAMES as f64;
    let what = format!("{FRAMES} frames of {milliseconds:.0} ms, anti-aliased");
    ratio(&format!("{what}: POV-Ray's loop / kf"), povray_loop(&bench, ""), first.wall);
    ratio(&format!("{what}: GNU parallel / kf"), gnu_parallel(&bench, FRAMES), first.wall);
    ratio(&format!("{FRAMES} frames, nothing changed / the first run"), again, first.wall);
}

/// Frames with soft shadows, whose tracing takes most of the time.
fn slow_frames() {
    const FRAMES: usize = 24;

    let bench = animation(FRAMES, "area_light x * 3, z * 3, 10, 10");
    let RunTimes { wall, cpu } = first_render(&bench, "");

    let what = format!("{FRAMES} frames of {:.2} s", cpu / FRAMES as f64);
    ratio(&format!("{what}: wall / (CPU / cores)"), wall, cpu / cores());
    ratio(&format!("{what}: POV-Ray's loop / kf"), povray_loop(&bench, ""), wall);
    ratio(&format!("{what}: GNU parallel / kf"), gnu_parallel(&bench, FRAMES), wall);
}

/// A sliding ball, with its frames and the INI file for POV-Ray's loop already written.
fn animation(frames: usize, light_options: &str) -> Bench {
    let scene = format!(
        "\
#version 3.7;
global_settings {{ assumed_gamma 1 }}
camera {{ location <0, 2, -8> look_at y }}
light_source {{ <5, 9, -5> rgb 1 {light_options} }}
plane {{ y, 0 pigment {{ rgb 0.8 }} }}
sphere {{ <Slide, 1, 0>, 1 pigment {{ rgb x }} }}
"
    );
    let bench = Bench::new(&format!("FRAMES:{frames}\nANIMATIONPOINT:Slide:1:end:-3:3\n"), &scene);
    bench.run(KF, "Script.kfs . --ini");
    bench
}

/// The median times of three renders by kf, each into an empty folder.
fn first_render(bench: &Bench, more_options: &str) -> RunTimes {
    let mut wall = Vec::new();
    let mut cpu = Vec::new();
    for _ in 0..3 {
        let times = bench.first_render(&format!("{KF_ARGUMENTS} -- {more_options}"));
        wall.push(times.wall);
        cpu.push(times.cpu);
    }
    RunTimes { wall: median(wall), cpu: median(cpu) }
}

fn povray_loop(bench: &Bench, more_options: &str) -> f64 {
    bench.seconds("povray", &format!("scene.ini {POVRAY_OPTIONS} {more_options}"))
}

fn gnu_parallel(bench: &Bench, frames: usize) -> f64 {
    let scenes: Vec<String> = (1..=frames).map(|frame| format!("scene_{frame:04}.pov")).collect();
    let arguments = format!("--will-cite povray {POVRAY_OPTIONS} +I{{}} ::: {}", scenes.join(" "));
    bench.seconds("parallel", &arguments)
}
