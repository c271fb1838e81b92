//! A crowd of 200 figures, with shared poses and without.

use std::fs;
use std::path::Path;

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

    let bytes = disk_bytes(&bench.path("out"));
    let parse_seconds = bench.times("povray", "out/scene_0003.pov -D -F +W1 +H1").cpu;
    CrowdCost { megabytes: bytes as f64 / 1e6, parse_seconds }
}

/// The space that a folder takes, if each file fills whole blocks of the disk.
fn disk_bytes(path: &Path) -> u64 {
    const BLOCK: u64 = 4096;
    if !path.is_dir() {
        return path.metadata().unwrap().len().next_multiple_of(BLOCK);
    }
    fs::read_dir(path).unwrap().map(|entry| disk_bytes(&entry.unwrap().path())).sum()
}
