//! What a blurred frame costs, in sharp ones.

use crate::measure::{Bench, KF, cores, ratio};

pub fn run() {
    for example in ["classic", "bounce"] {
        let bench = Bench::empty();
        bench.seconds(KF, &format!("init --example {example}"));
        let render = |samples: u32| {
            bench.first_render(&format!("render Script.kfs --frames 2-25 --blur {samples}"))
        };
        let ([_, sharp], [wall, cpu]) = (render(1), render(8));
        ratio(&format!("{example}, 24 frames at 640x480: CPU of 8 samples / of 1"), cpu, sharp);
        ratio(&format!("{example}, 8 samples: wall / (CPU / cores)"), wall, cpu / cores());
    }
}
