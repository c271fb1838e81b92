//! Measuring a scene, against POV-Ray's own parse of it.

use std::fmt::Write;

use crate::measure::{Bench, KF, median};

/// Atoms as exporters write them, over a floor.
fn atoms(count: usize) -> String {
    let mut scene = String::from(
        "camera { location <50, 80, -200> look_at 50 } light_source { 500, 1 } plane { y, -5 }\n",
    );
    let mut random = fastrand::Rng::with_seed(22);
    for _ in 0..count {
        let [x, y, z] = [(); 3].map(|()| 100.0 * random.f64());
        let look = "texture { pigment { rgb <1, 0.5, 0.2> } finish { phong 1 } }";
        let _ = writeln!(scene, "sphere {{ <{x:.3}, {y:.3}, {z:.3}>, 0.7 {look} }}");
    }
    scene
}

/// A declared mesh of hills, with two triangles for each of `side` by `side` squares.
fn hills(side: usize) -> String {
    let mut scene =
        String::from("camera { location <0, 900, -900> look_at 0 }\n#declare Hills = mesh {\n");
    for row in 0..side {
        for column in 0..side {
            let [a, b, c, d] =
                [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[x, z]| hill_point(column + x, row + z));
            let _ = writeln!(scene, "triangle {{ {a}, {b}, {c} }} triangle {{ {a}, {c}, {d} }}");
        }
    }
    scene + "rotate 30 * y }\nobject { Hills }\n"
}

fn hill_point(x: usize, z: usize) -> String {
    format!("<{x}, {:.3}, {z}>", 20.0 * (x as f64 / 40.0).sin() * (z as f64 / 30.0).cos())
}

fn report(what: &str, expression: &str, scene: &str) {
    let bench = Bench::new(&format!("FRAMES:1\nEXPR:A:{expression}"), scene);
    let mut measurements = Vec::new();
    let mut parses = Vec::new();
    for _ in 0..3 {
        measurements.push(bench.seconds(KF, "values Script.kfs"));
        parses.push(bench.seconds("povray", "+Iscene.pov -D -F +W1 +H1"));
    }
    let measurement = median(measurements);
    let parse = median(parses);
    println!(
        "  {what} / two parses and a second: {:.2}   ({measurement:.2} s; a parse {parse:.2} s)",
        measurement / (2.0 * parse + 1.0)
    );
}

pub fn run() {
    report("the subject of 15,000 atoms", "center(subject)", &atoms(15_000));
    report("the subject of 200,000 atoms", "center(subject)", &atoms(200_000));
    let hills = hills(450);
    report("the subject of 400,000 triangles", "center(subject)", &hills);
    report("the same as a named object", "center(Hills)", &hills);
    report("its ground", "ground(Hills, <200, 0, 50>)", &hills);
}
