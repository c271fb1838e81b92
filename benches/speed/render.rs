//! `kf render` beside POV-Ray's own loop and GNU parallel, with the same options.

use crate::measure::{Bench, KF, cores, median, ratio};

const OPTIONS: &str = "-D +W320 +H240 +A0.3 -J";
const RENDER: &str = "render Script.kfs --size 320x240";

fn animation(frames: usize, light: &str) -> Bench {
    let scene = format!(
        "#version 3.7;\nglobal_settings {{ assumed_gamma 1 }}\ncamera {{ location <0, 2, -8> \
         look_at y }}\nlight_source {{ <5, 9, -5> rgb 1 {light} }}\nplane {{ y, 0 pigment {{ rgb \
         0.8 }} }}\nsphere {{ <Slide, 1, 0>, 1 pigment {{ rgb x }} }}\n"
    );
    let bench = Bench::new(&format!("FRAMES:{frames}\nANIMATIONPOINT:Slide:1:end:-3:3\n"), &scene);
    bench.seconds(KF, "Script.kfs . --ini");
    bench
}

fn own_loop(bench: &Bench, more: &str) -> f64 {
    bench.seconds("povray", &format!("scene.ini {OPTIONS} {more}"))
}

fn gnu_parallel(bench: &Bench, frames: usize) -> f64 {
    let scenes: String = (1..=frames).map(|frame| format!(" scene_{frame:04}.pov")).collect();
    bench.seconds("parallel", &format!("--will-cite povray {OPTIONS} +I{{}} :::{scenes}"))
}

/// The median wall and CPU seconds.
fn first_run(bench: &Bench, more: &str) -> [f64; 2] {
    let runs: Vec<[f64; 2]> =
        (0..3).map(|_| bench.first_render(format!("{RENDER} -- {more}").trim())).collect();
    [0, 1].map(|figure| median(runs.iter().map(|run| run[figure]).collect()))
}

pub fn run() {
    let light = animation(96, "");
    let [plain, cpu] = first_run(&light, "-A");
    let what = format!("96 frames of {:.0} ms, -A: POV-Ray's loop / kf", cpu / 0.096);
    ratio(&what, own_loop(&light, "-A"), plain);

    let [first, cpu] = first_run(&light, "");
    let again = median((0..5).map(|_| light.seconds(KF, RENDER)).collect());
    let what = format!("96 frames of {:.0} ms, anti-aliased", cpu / 0.096);
    ratio(&format!("{what}: POV-Ray's loop / kf"), own_loop(&light, ""), first);
    ratio(&format!("{what}: GNU parallel / kf"), gnu_parallel(&light, 96), first);
    ratio("96 frames, nothing changed / the first run", again, first);

    let heavy = animation(24, "area_light x * 3, z * 3, 10, 10");
    let [wall, cpu] = first_run(&heavy, "");
    let what = format!("24 frames of {:.2} s", cpu / 24.0);
    ratio(&format!("{what}: wall / (CPU / cores)"), wall, cpu / cores());
    ratio(&format!("{what}: POV-Ray's loop / kf"), own_loop(&heavy, ""), wall);
    ratio(&format!("{what}: GNU parallel / kf"), gnu_parallel(&heavy, 24), wall);
}
