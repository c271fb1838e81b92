//! Skinning a 50,000-triangle figure, against POV-Ray's parsing of it.

use serde_json::{Value as Json, json};

use crate::measure::{Bench, KF, ratio};

const RINGS: usize = 251;
const AROUND: usize = 100;
const JOINTS: usize = 20;

/// The vertex data of a tube along y, each list flat.
#[derive(Default)]
struct Tube {
    positions: Vec<f32>,
    normals: Vec<f32>,
    joints: Vec<f32>,
    weights: Vec<f32>,
    indices: Vec<f32>,
    uvs: Vec<f32>,
}

/// A tube with four joints for each vertex.
fn tube() -> Tube {
    let mut tube = Tube::default();
    for vertex in 0..RINGS * AROUND {
        let up = (vertex / AROUND) as f32 / RINGS as f32;
        let turn = (vertex % AROUND) as f32 / AROUND as f32;
        let (z, x) = (turn * std::f32::consts::TAU).sin_cos();
        let first_joint = (up * (JOINTS - 4) as f32).floor();

        tube.positions.extend([x, up * 10.0, z]);
        tube.normals.extend([x, 0.0, z]);
        tube.joints.extend([0.0, 1.0, 2.0, 3.0].map(|next| first_joint + next));
        tube.weights.extend([0.1, 0.4, 0.3, 0.2]);
        tube.uvs.extend([turn, up]);
    }
    for vertex in 0..(RINGS - 1) * AROUND {
        let above = vertex + AROUND;
        let above_next = (above + 1).min(RINGS * AROUND - 1);
        let corners = [vertex, vertex + 1, above, vertex + 1, above, above_next];
        tube.indices.extend(corners.map(|corner| corner as f32));
    }
    tube
}

/// Writes `m.gltf`, a tube on a chain of joints.
pub fn write_figure(bench: &Bench) {
    let tube = tube();
    let mut bytes = Vec::new();
    let mut accessors = Vec::new();
    for (shape, width, values) in [
        ("VEC3", 3, tube.positions),
        ("VEC3", 3, tube.normals),
        ("VEC4", 4, tube.joints),
        ("VEC4", 4, tube.weights),
        ("SCALAR", 1, tube.indices),
        ("VEC2", 2, tube.uvs),
    ] {
        accessors.push(json!({
            "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126,
            "type": shape, "count": values.len() / width,
        }));
        bytes.extend(values.into_iter().flat_map(f32::to_le_bytes));
    }

    let mut nodes: Vec<Json> = Vec::new();
    for joint in 0..JOINTS {
        let children = if joint + 1 < JOINTS { vec![joint + 1] } else { Vec::new() };
        nodes.push(json!({ "name": format!("J{joint}"), "children": children }));
    }
    nodes.push(json!({ "mesh": 0, "skin": 0 }));

    let attributes =
        json!({ "POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3, "TEXCOORD_0": 5 });
    let file = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "m.bin" }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": accessors,
        "nodes": nodes,
        "skins": [{ "joints": Vec::from_iter(0..JOINTS) }],
        "meshes": [{ "primitives": [{ "indices": 4, "attributes": attributes }] }],
    });
    std::fs::write(bench.path("m.bin"), bytes).unwrap();
    std::fs::write(bench.path("m.gltf"), file.to_string()).unwrap();
}

/// What writing some frames cost kf.
struct WritingCost {
    cpu_seconds: f64,
    peak_kilobytes: f64,
}

fn write_frames(bench: &Bench, count: u32) -> WritingCost {
    bench.clear();
    let figures = bench.usage("%U %S %M", KF, &format!("Script.kfs --frames 1-{count}"));
    WritingCost { cpu_seconds: figures[0] + figures[1], peak_kilobytes: figures[2] }
}

fn cpu_to_parse(bench: &Bench, scene: &str) -> f64 {
    bench.times("povray", &format!("{scene} -D -F +W1 +H1")).cpu
}

pub fn run() {
    let bench =
        Bench::new("FRAMES:400\nMODEL:M:m.gltf\nEXPR:M.J3.angle:frame / 10\n", "#version 3.7;\n");
    write_figure(&bench);
    let few = write_frames(&bench, 40);
    let many = write_frames(&bench, 400);

    // The empty template shows what povray takes just to start.
    let mut parsing = 0.0;
    for _ in 0..10 {
        parsing += cpu_to_parse(&bench, "out/scene_0200.pov") - cpu_to_parse(&bench, "scene.pov");
    }
    ratio("kf's CPU a frame / povray's to parse it", many.cpu_seconds / 400.0, parsing / 10.0);
    println!(
        "  peak memory at 400 frames / at 40: {:.2}",
        many.peak_kilobytes / few.peak_kilobytes
    );
}
