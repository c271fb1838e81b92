//! What a blurred frame costs, as a multiple of a sharp one.

use crate::measure::{Bench, KF, RunTimes, cores, ratio};

const FIRST_FRAME: u32 = 2;
const FRAMES: u32 = 24;
const SAMPLES: u32 = 8;

pub fn run() {
    for example in ["classic", "bounce"] {
        let bench = Bench::empty();
        bench.run(KF, &format!("init --example {example}"));
        compare_with_sharp(&bench, example);

        let blurred = render(&bench, FIRST_FRAME, FRAMES, SAMPLES);
        let what = format!("{example}, {SAMPLES} samples: wall / (CPU / cores)");
        ratio(&what, blurred.wall, blurred.cpu / cores());
    }
}

/// Sharp and blurred frames take turns, with as many images in each turn, so that a drift in the
/// machine's speed touches both alike.
fn compare_with_sharp(bench: &Bench, example: &str) {
    const TURNS: u32 = SAMPLES;
    const BLURRED_PER_TURN: u32 = FRAMES / TURNS;

    let mut sharp_cpu = 0.0;
    let mut blurred_cpu = 0.0;
    for turn in 0..TURNS {
        sharp_cpu += render(bench, FIRST_FRAME, FRAMES, 1).cpu / f64::from(TURNS);
        let first = FIRST_FRAME + turn * BLURRED_PER_TURN;
        blurred_cpu += render(bench, first, BLURRED_PER_TURN, SAMPLES).cpu;
    }

    let what = format!("{example}, {FRAMES} frames at 640x480: CPU of {SAMPLES} samples / of 1");
    ratio(&what, blurred_cpu, sharp_cpu);
}

fn render(bench: &Bench, first: u32, count: u32, samples: u32) -> RunTimes {
    let last = first + count - 1;
    bench.first_render(&format!("render Script.kfs --frames {first}-{last} --blur {samples}"))
}
