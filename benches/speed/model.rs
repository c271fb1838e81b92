//! Skinning a 50,000-triangle figure, against POV-Ray's parsing of it.

use serde_json::{Value as Json, json};

use crate::measure::{Bench, KF};

const RINGS: usize = 251;
const AROUND: usize = 100;
const JOINTS: usize = 20;

/// A tube on a chain of joints, with four of them for each vertex.
pub fn write_figure(bench: &Bench) {
    let vertices = || {
        (0..RINGS * AROUND).map(|index| {
            ((index / AROUND) as f32 / RINGS as f32, (index % AROUND) as f32 / AROUND as f32)
        })
    };
    let normal = |turn: f32| {
        [(turn * std::f32::consts::TAU).cos(), 0.0, (turn * std::f32::consts::TAU).sin()]
    };
    let corner = |index: usize| {
        [
            index,
            index + 1,
            index + AROUND,
            index + 1,
            index + AROUND,
            (index + AROUND + 1).min(RINGS * AROUND - 1),
        ]
    };
    let lists: [(&str, usize, Vec<f32>); 6] = [
        (
            "VEC3",
            3,
            vertices()
                .flat_map(|(up, turn)| [normal(turn)[0], up * 10.0, normal(turn)[2]])
                .collect(),
        ),
        ("VEC3", 3, vertices().flat_map(|(_, turn)| normal(turn)).collect()),
        (
            "VEC4",
            4,
            vertices()
                .flat_map(|(up, _)| {
                    [0.0, 1.0, 2.0, 3.0].map(|next| (up * (JOINTS - 4) as f32).floor() + next)
                })
                .collect(),
        ),
        ("VEC4", 4, vertices().flat_map(|_| [0.1, 0.4, 0.3, 0.2]).collect()),
        (
            "SCALAR",
            1,
            (0..(RINGS - 1) * AROUND).flat_map(corner).map(|index| index as f32).collect(),
        ),
        ("VEC2", 2, vertices().flat_map(|(up, turn)| [turn, up]).collect()),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (shape, width, values) in lists {
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": shape, "count": values.len() / width }));
        bytes.extend(values.into_iter().flat_map(f32::to_le_bytes));
    }
    let joints = (0..JOINTS).map(|joint| json!({ "name": format!("J{joint}"), "children": Vec::from_iter((joint + 1..JOINTS).take(1)) }));
    let file = json!({
        "asset": { "version": "2.0" }, "buffers": [{ "uri": "m.bin" }], "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "nodes": joints.chain([json!({ "mesh": 0, "skin": 0 })]).collect::<Vec<Json>>(),
        "skins": [{ "joints": Vec::from_iter(0..JOINTS) }],
        "meshes": [{ "primitives": [{ "indices": 4, "attributes": { "POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3, "TEXCOORD_0": 5 } }] }],
    });
    std::fs::write(bench.path("m.bin"), bytes).unwrap();
    std::fs::write(bench.path("m.gltf"), file.to_string()).unwrap();
}

pub fn run() {
    let bench =
        Bench::new("FRAMES:400\nMODEL:M:m.gltf\nEXPR:M.J3.angle:frame / 10\n", "#version 3.7;\n");
    write_figure(&bench);
    let measure = |frames: &str| {
        bench.clear();
        bench.usage("%U %S %M", KF, &format!("Script.kfs --frames {frames}"))
    };
    let (few, many) = (measure("1-40"), measure("1-400"));
    let ours = (many[0] + many[1]) / 400.0;
    let parse = |scene: &str| bench.wall_and_cpu("povray", &format!("{scene} -D -F +W1 +H1"))[1];
    let theirs =
        (0..10).map(|_| parse("out/scene_0200.pov") - parse("scene.pov")).sum::<f64>() / 10.0;
    crate::measure::ratio("kf's CPU a frame / povray's to parse it", ours, theirs);
    println!("  peak memory at 400 frames / at 40: {:.2}", many[2] / few[2]);
}
