//! A crowd of 200 figures, with shared poses and without.

use std::fs;

use crate::measure::{Bench, KF, shared_file};

const FRAMES: u32 = 6;

/// What the frames of one crowd cost.
struct CrowdCost {
    megabytes: f64,
    parse_seconds: f64,
}

pub fn run() {
    for (file, clip) in [("knight.glb", "Walking_A"), ("fox.glb", "Walk")] {
        let separate = cost_of(file, clip, "");
        let sharing = cost_of(file, clip, ":poses=12");
        println!(
            "  {file}, poses=12 / separate: disk {:.3} ({:.1} MB / {:.1} MB), parse {:.3} ({:.2} s / {:.2} s)",
            sharing.megabytes / separate.megabytes,
            sharing.megabytes,
            separate.megabytes,
            sharing.parse_seconds / separate.parse_seconds,
            sharing.parse_seconds,
            separate.parse_seconds,
        );
    }
}

fn cost_of(file: &str, clip: &str, option: &str) -> CrowdCost {
    let script = format!(
        "FRAMES:{FRAMES}
FOR:i=0..199:MODEL:M[i]:{file}:height=1.8{option}
FOR:i=0..199:EXPR:M[i].translate:<2 * mod(i, 20), 0, 2 * floor(i / 20)>
FOR:i=0..199:PLAY:M[i]:{clip}:loop:at=1 - i * 0.37\n"
    );
    let bench = Bench::new(&script, "#version 3.7;\n");
    fs::write(bench.path(file), shared_file(&format!("models/{file}"))).unwrap();
    bench.run(KF, "Script.kfs");

    let mut bytes = 0;
    for entry in fs::read_dir(bench.path("out")).unwrap() {
        // Each file takes whole blocks of the disk.
        bytes += entry.unwrap().metadata().unwrap().len().next_multiple_of(4096);
    }
    let parse_seconds = bench.times("povray", "out/scene_0003.pov -D -F +W1 +H1").cpu;
    CrowdCost { megabytes: bytes as f64 / 1e6, parse_seconds }
}
