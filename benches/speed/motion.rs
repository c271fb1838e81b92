//! Loading a large BVH file.

use std::fmt::Write;

use crate::measure::Bench;

const JOINTS: usize = 60;
const BYTES: usize = 50_000_000;

/// One chain of joints, with random angles.
fn recording() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows = String::new();
    let mut count = 0;
    while rows.len() < BYTES {
        for _ in 0..3 * JOINTS {
            let _ = write!(rows, "{:.4} ", random.f64() * 180.0 - 90.0);
        }
        rows.push('\n');
        count += 1;
    }

    let mut joints = String::new();
    for joint in 0..JOINTS {
        let keyword = if joint == 0 { "ROOT" } else { "JOINT" };
        joints += &format!("{keyword} J{joint}\n{{\nOFFSET 0 1 0\n");
        joints += "CHANNELS 3 Zrotation Xrotation Yrotation\n";
    }
    let braces = "}\n".repeat(JOINTS);
    format!("HIERARCHY\n{joints}{braces}MOTION\nFrames: {count}\nFrame Time: .0083333\n{rows}")
}

pub fn run() {
    let bench = Bench::new("MOTION:Actor:large.bvh\n", "object { Actor.figure }\n");
    bench.report_loading("BVH", "large.bvh", &recording());
}
