//! Loading a large table, and trailing beads behind it.

use std::fmt::Write;

use crate::measure::{Bench, KF, median};

/// Random points, a hundredth of a second apart.
fn table(rows: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::from("t,x,y,z\n");
    for row in 0..rows {
        let [x, y, z] = [(); 3].map(|()| random.f64() * 200.0 - 100.0);
        let _ = writeln!(text, "{:.2},{x:.4},{y:.4},{z:.4}", row as f64 / 100.0);
    }
    text
}

/// The seconds to write all the frames of `count` beads that trail behind a table's point.
fn beads(count: usize) -> f64 {
    let script = format!(
        "FRAMES:10000\nDATA:P:t.csv:time=t:value=<x,y,z>\nFOR:i=1..{count}:EXPR:Bead[i-1]:P(frame - i * 0.7)\n"
    );
    let bench = Bench::new(
        &script,
        "#for (K, 0, dimension_size(Bead, 1) - 1) sphere { Bead[K], 1 } #end\n",
    );
    std::fs::write(bench.path("t.csv"), table(50_000)).unwrap();

    let mut seconds = Vec::new();
    for _ in 0..3 {
        bench.clear();
        seconds.push(bench.seconds(KF, "Script.kfs"));
    }
    median(seconds)
}

pub fn run() {
    let bench = Bench::new("DATA:P:t.csv:time=t:value=<x,y,z>\n", "P\n");
    bench.report_loading("table of a million rows", "t.csv", &table(1_000_000));
    let many = beads(1000);
    let few = beads(100);
    println!(
        "  10,000 frames of 1,000 beads / of 100: {:.2} ({many:.2} s / {few:.2} s)",
        many / few
    );
}
