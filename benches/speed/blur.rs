//! What a blurred frame costs, in sharp ones.

use crate::measure::{Bench, KF, cores, ratio};

pub fn run() {
    for example in ["classic", "bounce"] {
        let bench = Bench::empty();
        bench.seconds(KF, &format!("init --example {example}"));
        let render = |first: u32, count: u32, samples: u32| {
            let last = first + count - 1;
            bench.first_render(&format!(
                "render Script.kfs --frames {first}-{last} --blur {samples}"
            ))
        };
        // In turns of 24 renders each, so that a drift in the machine's speed touches both alike.
        let (mut sharp, mut blurred) = (0.0, 0.0);
        for first in (2..26).step_by(3) {
            sharp += render(2, 24, 1)[1] / 8.0;
            blurred += render(first, 3, 8)[1];
        }
        ratio(&format!("{example}, 24 frames at 640x480: CPU of 8 samples / of 1"), blurred, sharp);
        let [wall, cpu] = render(2, 24, 8);
        ratio(&format!("{example}, 8 samples: wall / (CPU / cores)"), wall, cpu / cores());
    }
}
