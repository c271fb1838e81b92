//! Loading an STL file of a million triangles, against one of a tenth as many.

use std::f32::consts::TAU;

use crate::measure::{Bench, KF, ratio};

/// How many triangles each ring of the torus has.
const RING_TRIANGLES: usize = 1000;
const STEPS_ROUND_TUBE: usize = RING_TRIANGLES / 2;

/// A point of a torus, by its steps round the hole and round the tube.
fn torus_point(ring: usize, step: usize, rings: usize) -> [f32; 3] {
    let round_hole = TAU * (ring % rings) as f32 / rings as f32;
    let round_tube = TAU * (step % STEPS_ROUND_TUBE) as f32 / STEPS_ROUND_TUBE as f32;
    let radius = 30.0 + 10.0 * round_tube.cos();
    [radius * round_hole.cos(), radius * round_hole.sin(), 10.0 * round_tube.sin()]
}

/// A binary STL file of a torus.
fn torus(triangles: usize) -> Vec<u8> {
    let rings = triangles / RING_TRIANGLES;
    let mut bytes = vec![0; 80];
    bytes.extend((triangles as u32).to_le_bytes());
    for ring in 0..rings {
        for step in 0..STEPS_ROUND_TUBE {
            for corners in [[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]] {
                // A record is a normal, three corners and two spare bytes.
                bytes.extend([0; 12]);
                for (along, across) in corners {
                    let point = torus_point(ring + along, step + across, rings);
                    bytes.extend(point.map(f32::to_le_bytes).as_flattened());
                }
                bytes.extend([0; 2]);
            }
        }
    }
    bytes
}

struct LoadingCost {
    seconds: f64,
    peak_megabytes: f64,
}

/// What it takes to read the file, stand it on the stage, and put it in POV-Ray's language.
fn load(triangles: usize) -> LoadingCost {
    let bench = Bench::empty();
    bench.write("Script.kfs", "FRAMES:1\nMODEL:Part:part.stl");
    std::fs::write(bench.path("part.stl"), torus(triangles)).unwrap();
    LoadingCost {
        seconds: bench.median_seconds(5, KF, "check Script.kfs"),
        peak_megabytes: bench.peak_megabytes("check Script.kfs"),
    }
}

pub fn run() {
    let small = load(100_000);
    let large = load(1_000_000);
    ratio("loading 1,000,000 triangles / 100,000", large.seconds, small.seconds);
    println!(
        "  peak memory at 1,000,000 triangles / at 100,000: {:.2}   ({:.0} MB / {:.0} MB)",
        large.peak_megabytes / small.peak_megabytes,
        large.peak_megabytes,
        small.peak_megabytes
    );
}
