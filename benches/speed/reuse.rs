//! `--reuse`, against the same kf without it and against POV-Ray's own loop.

use std::fmt::Write;
use std::fs;

use crate::corpus::EXAMPLES;
use crate::images::compare_folders;
use crate::measure::{Bench, KF, RunTimes, cores, ratio, shared_file};

const FRAMES: usize = 48;
const SIZE: [usize; 2] = [640, 480];
const FULL_HD: [usize; 2] = [1920, 1080];
/// A plain render of a large image is slow, so only one frame in this many is timed.
const FULL_HD_STEP: usize = 8;

const ORBIT: &str = "CAMERA:fit:orbit=360 * (frame - 1) / frames:lights=fill";
const BALL: &str = "#declare Ball = sphere { <-6, 0.5, -6.5>, 0.5
  pigment { checker rgb 1 rgb <1, 0.1, 0.1> scale 0.5 } finish { phong 1 } }
object { Ball }";
const ROLL: &str = "MOVE:Ball:translate=x * 9 * clock:rotate=-z * degrees(18 * clock)";

const SET: &str = "#version 3.7; global_settings { assumed_gamma 1 }
#include \"woods.inc\"
#declare Stone = texture { pigment { granite } normal { bumps 0.3 scale 0.2 } }
camera { location <0, 3, -9> look_at y right x * image_width / image_height angle 55 }
light_source { <-6, 10, -8> rgb 1 }
light_source { <8, 6, -9> rgb 0.3 }
plane { y, 0 texture { T_Wood19 finish { reflection 0.1 } } }
box { <-9, 0, 5>, <9, 6, 6> texture { Stone } }
#for (K, -3, 3) cylinder { <2 * K, 0, 3>, <2 * K, 5, 3>, 0.3 texture { Stone } } #end
";
const WALK: &str = "MODEL:Hero:knight.glb:height=1.8
PATH:Route:1:end:<-4, 0, 0>:<4, 0, 0>
PLAY:Hero:Running_A:loop:along=Route";

/// A function that runs a trial, and prints its results under a name.
type Trial = fn(&str);

/// With `KF_SCENES=a,b`, only the trials whose names hold one of those words are run.
pub fn run() {
    let words = std::env::var("KF_SCENES").unwrap_or_default();
    let trials: [(&str, Trial); 8] = [
        ("mesh", |name| _ = compare(name, &mesh(), "")),
        ("pymol", |name| compare_with_one_parse(name, "pymol/peptide.pov")),
        ("vtk", |name| compare_with_one_parse(name, "vtk/isosurface.pov")),
        ("ball", |name| _ = compare(name, &woodbox(), "")),
        ("blur", |name| _ = compare(name, &woodbox(), "--blur 8")),
        ("character", |name| _ = compare(name, &character(), "")),
        ("1080p orbit", |name| compare_in_full_hd(name, &mesh())),
        ("1080p roll", |name| compare_in_full_hd(name, &woodbox())),
    ];
    for (name, trial) in trials {
        if words.split(',').any(|word| name.contains(word)) {
            trial(name);
        }
    }
}

fn bench_with(script: &str, scene: &str) -> Bench {
    Bench::new(&format!("FRAMES:{FRAMES}\n{script}\n"), scene)
}

/// Hills of 400,000 triangles, as an exporter would write them.
fn mesh() -> Bench {
    const SIDE: usize = 448;
    let mut scene = format!(
        "#version 3.7; global_settings {{ assumed_gamma 1 }}
camera {{ location <224, 400, -400> look_at <224, 0, 224> }} light_source {{ <900, 900, -900> rgb 1 }}
mesh2 {{ vertex_vectors {{ {}",
        SIDE * SIDE
    );
    for vertex in 0..SIDE * SIDE {
        let x = vertex % SIDE;
        let z = vertex / SIDE;
        let y = 20.0 * (x as f64 / 40.0).sin() * (z as f64 / 30.0).cos();
        let _ = writeln!(scene, ",<{x},{y:.3},{z}>");
    }
    let _ = write!(scene, "}} face_indices {{ {}", 2 * (SIDE - 1) * (SIDE - 1));
    for near in (0..SIDE * (SIDE - 1)).filter(|vertex| vertex % SIDE != SIDE - 1) {
        let far = near + SIDE;
        let _ = writeln!(scene, ",<{near},{},{far}>,<{},{},{far}>", near + 1, near + 1, far + 1);
    }
    bench_with(ORBIT, &(scene + "} pigment { rgb <0.4, 0.7, 0.3> } finish { phong 0.4 } }\n"))
}

fn woodbox() -> Bench {
    let scene = fs::read_to_string(format!("{EXAMPLES}/advanced/woodbox.pov")).unwrap();
    bench_with(ROLL, &(scene + BALL))
}

fn character() -> Bench {
    let bench = bench_with(WALK, SET);
    fs::write(bench.path("knight.glb"), shared_file("models/knight.glb")).unwrap();
    bench
}

/// Prints the gain and the differences, and returns the times with `--reuse`.
fn compare(name: &str, bench: &Bench, options: &str) -> RunTimes {
    let [width, height] = SIZE;
    let options = format!("--size {width}x{height} {options}");
    let reusing = bench.times(KF, &format!("render Script.kfs reused {options} --reuse"));
    let plain = bench.times(KF, &format!("render Script.kfs plain {options}"));
    ratio(&format!("{name}: CPU, plain / with --reuse"), plain.cpu, reusing.cpu);

    // POV-Ray's loop has no motion blur.
    if !options.contains("--blur") {
        bench.run(KF, "Script.kfs . --ini");
        let options = format!("scene.ini -D +W{width} +H{height} +A0.3 -J");
        let own_loop = bench.seconds("povray", &options);
        ratio(&format!("{name}: wall, POV-Ray's loop / with --reuse"), own_loop, reusing.wall);
    }
    println!("  {name}: {}", compare_folders(&bench.path("plain"), &bench.path("reused")));
    reusing
}

/// Also compares an orbit with the least that it could cost: the tracing, and a parse for each core.
fn compare_with_one_parse(name: &str, export: &str) {
    let bench =
        bench_with(ORBIT, &String::from_utf8_lossy(&shared_file(&format!("exports/{export}"))));
    let reusing = compare(name, &bench, "");

    let [width, height] = SIZE;
    let mut parse = 0.0;
    let mut whole = 0.0;
    for frame in 1..=FRAMES {
        let options = format!("scene_{frame:04}.pov -D +A0.3 -J +WT1 +Oone.png");
        parse += bench.times("povray", &format!("{options} +W1 +H1")).cpu;
        whole += bench.times("povray", &format!("{options} +W{width} +H{height}")).cpu;
    }
    let least = whole - parse + cores() * parse / FRAMES as f64;
    ratio(&format!("{name}: CPU / (a parse for each core + tracing)"), reusing.cpu, least);
}

fn compare_in_full_hd(name: &str, bench: &Bench) {
    let [width, height] = FULL_HD;
    let options = format!("--size {width}x{height}");
    let reusing =
        bench.usage("%U %S %M", KF, &format!("render Script.kfs reused {options} --reuse"));
    let frames = (FULL_HD_STEP / 2..FRAMES).step_by(FULL_HD_STEP).map(|frame| frame.to_string());
    let sample = format!("--frames {}", Vec::from_iter(frames).join(","));
    let plain = bench.usage("%U %S %M", KF, &format!("render Script.kfs plain {options} {sample}"));

    let plain_cpu = (plain[0] + plain[1]) * FULL_HD_STEP as f64;
    ratio(&format!("{name}: CPU, plain / with --reuse"), plain_cpu, reusing[0] + reusing[1]);
    println!(
        "  {name}: the largest process takes {:.0} MB, and {:.0} MB in a plain render",
        reusing[2] * 1024.0 / 1e6,
        plain[2] * 1024.0 / 1e6
    );
    println!("  {name}: {}", compare_folders(&bench.path("plain"), &bench.path("reused")));
}
