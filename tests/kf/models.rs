//! MODEL, with POV-Ray as the judge.

use std::collections::BTreeMap;
use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::{BLUE, Folder, RED, Run, assert_near, files_in, shared};

const START: &str = "#version 3.7; global_settings { assumed_gamma 1 }\n";

/// A model at one moment of one of its clips. Clip 0 stands for the rest pose.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PosedModel {
    path: String,
    clip: String,
    seconds: String,
}

/// A ray that three.js traced at a posed model.
struct Ray {
    model_size: f64,
    /// The start and the direction, as POV-Ray vectors.
    from: String,
    along: String,
    /// How far along the ray it met the model.
    distance: f64,
}

fn read_rays() -> BTreeMap<PosedModel, Vec<Ray>> {
    let mut rays: BTreeMap<PosedModel, Vec<Ray>> = BTreeMap::new();
    for table in files_in(&shared("models/expected"), "csv") {
        let stem = shared("models").join(table.file_name().unwrap());
        let paths = ["glb", "gltf"].map(|extension| stem.with_extension(extension));
        let path = paths.iter().find(|path| path.exists()).unwrap().display().to_string();

        for row in std::fs::read_to_string(&table).unwrap().lines().skip(1) {
            let cells: Vec<&str> = row.split(',').collect();
            let posed =
                PosedModel { path: path.clone(), clip: cells[0].into(), seconds: cells[1].into() };
            rays.entry(posed).or_default().push(Ray {
                model_size: cells[2].parse().unwrap(),
                from: format!("<{}>", cells[3..6].join(", ")),
                along: format!("<{}>", cells[6..9].join(", ")),
                distance: cells[9].parse().unwrap(),
            });
        }
    }
    rays
}

/// Has POV-Ray trace the rays, and returns the worst miss as a share of the model's size.
fn worst_miss(posed: &PosedModel, rays: &[Ray]) -> f64 {
    let PosedModel { path, clip, seconds } = posed;
    let play = if clip == "0" { String::new() } else { format!("PLAY:M:{clip}:at=-{seconds}s") };
    let mut scene = format!("{START}#declare It = M.model; #declare N = <0, 0, 0>;\n");
    for Ray { from, along, .. } in rays {
        let distance = format!("vlength(trace(It, {from}, {along}, N) - {from})");
        writeln!(scene, "#debug concat(\"=\", str({distance}, 0, 9), \"\\n\")").unwrap();
    }
    let folder = Folder::new(&format!("FRAMES:1\nMODEL:M:{path}\n{play}"), scene + "It");
    folder.kf("Script.kfs").ok();

    let found = folder.povray_says("out/scene_0001.pov").concat();
    let misses =
        found.iter().zip(rays).map(|(found, ray)| (found - ray.distance).abs() / ray.model_size);
    let worst = misses.fold(0.0, f64::max);
    assert!(found.len() == rays.len() && worst < 5e-4, "{path}, clip {clip} at {seconds}: {worst}");
    worst
}

#[test]
#[ignore = "needs povray and the shared models"]
fn every_ray_meets_each_real_model_where_three_js_has_it() {
    let rays = read_rays();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(6).build().unwrap();
    let worst = pool.install(|| {
        rays.par_iter().map(|(posed, rays)| worst_miss(posed, rays)).reduce(|| 0.0, f64::max)
    });
    let count: usize = rays.values().map(Vec::len).sum();
    println!("{count} rays; the worst misses by {worst:.1e} of its model's size");
    assert!(count > 600);
}

/// A glTF file under construction.
pub struct Gltf(pub Json);

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

impl Gltf {
    /// An unlit square from -1 to 1, as a strip, with the image's top left at its own.
    pub fn square() -> Self {
        let mut file = Self(json!({
            "asset": { "version": "2.0" }, "buffers": [], "bufferViews": [], "accessors": [],
            "nodes": [{ "name": "Card", "mesh": 0 }],
            "materials": [{ "extensions": { "KHR_materials_unlit": {} } }],
        }));
        let points = file.floats("VEC3", &[-1., 1., 0., 1., 1., 0., -1., -1., 0., 1., -1., 0.]);
        let uvs = file.floats("VEC2", &[0., 0., 1., 0., 0., 1., 1., 1.]);
        let front_first = file.floats("SCALAR", &[0., 2., 1., 3.]);
        file.0["meshes"] = json!([{ "primitives": [{ "mode": 5, "material": 0, "indices": front_first, "attributes": { "POSITION": points, "TEXCOORD_1": uvs } }] }]);
        file
    }

    /// Adds an accessor of floats, and returns its index, which is also that of its view.
    pub fn floats(&mut self, shape: &str, values: &[f32]) -> usize {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let index = self.0["buffers"].as_array().unwrap().len();
        let width = shape.strip_prefix("VEC").map_or(1, |digit| digit.parse().unwrap());
        let accessor = json!({ "bufferView": index, "componentType": 5126, "type": shape, "count": values.len() / width });
        for (list, item) in [
            ("buffers", json!({ "uri": data_uri(&bytes) })),
            ("bufferViews", json!({ "buffer": index, "byteLength": bytes.len() })),
            ("accessors", accessor),
        ] {
            self.0[list].as_array_mut().unwrap().push(item);
        }
        index
    }

    pub fn primitive(&mut self) -> &mut Json {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    /// Adds an image of four pixels: red and green, above blue and a clear white.
    pub fn textured(mut self, wrap: u32, transform: Json) -> Self {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, 2, 2);
        encoder.set_color(png::ColorType::Rgba);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&[255, 0, 0, 255, 0, 128, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0])
            .unwrap();
        self.0["images"] = json!([{ "uri": data_uri(&png) }]);
        self.0["textures"] = json!([{ "source": 0, "sampler": 0 }]);
        self.0["samplers"] = json!([{ "magFilter": 9728, "wrapS": wrap, "wrapT": wrap }]);
        self.with("pbrMetallicRoughness", json!({ "baseColorTexture": { "index": 0, "texCoord": 1, "extensions": { "KHR_texture_transform": transform } } }))
    }

    pub fn with(mut self, key: &str, value: Json) -> Self {
        self.0["materials"][0][key] = value;
        self
    }

    pub fn in_scene(&self, script: &str, scene: &str) -> Folder {
        let folder =
            Folder::new(&format!("FRAMES:2\nMODEL:M:m.gltf\n{script}"), format!("{START}{scene}"));
        folder.write("m.gltf", self.0.to_string());
        folder
    }

    /// The colours of the square's quarters, in reading order, against a yellow sky.
    pub fn quarters(&self, script: &str) -> [[u8; 3]; 4] {
        let folder = self.in_scene(script, "background { rgb <1, 1, 0> } camera { orthographic location -z * 5 right x * 2 up y * 2 }");
        folder.kf("render Script.kfs --size 2x2 --draft --frames 2").clean();
        folder.pixels("out/scene_0002.png").as_chunks().0.try_into().unwrap()
    }
}

pub const GREEN: [u8; 3] = [0, 128, 0];
pub const WHITE: [u8; 3] = [255; 3];
pub const SKY: [u8; 3] = [255, 255, 0];

/// OpenGL's codes for what lies beyond an image's edge.
const REPEAT: u32 = 10497;
const MIRROR: u32 = 33648;
pub const CLAMP: u32 = 33071;

pub fn textured() -> Gltf {
    Gltf::square().textured(REPEAT, json!({}))
}

/// A square that shows what lies to the right of its image.
fn shifted(wrap: u32) -> Gltf {
    Gltf::square().textured(wrap, json!({ "offset": [1, 0] }))
}

#[test]
#[ignore = "needs povray"]
fn pixels_show_orientation_wrapping_colour_and_alpha() {
    let mut tinted = textured();
    let mut painted = Gltf::square();
    tinted.0["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.5, 1, 0, 1]);
    painted.primitive()["attributes"]["COLOR_0"] =
        painted.floats("VEC3", &[0.5, 0., 1.].repeat(4)).into();
    let black = json!({ "baseColorFactor": [0, 0, 0, 1] });
    let veil = json!({ "baseColorFactor": [0, 0, 1, 0.5] });
    // Half of linear light is 188 in sRGB.
    let cases = [
        (textured(), [RED, GREEN, BLUE, WHITE]),
        (textured().with("alphaMode", "MASK".into()), [RED, GREEN, BLUE, SKY]),
        (shifted(REPEAT), [RED, GREEN, BLUE, WHITE]),
        (shifted(MIRROR), [GREEN, RED, WHITE, BLUE]),
        (shifted(CLAMP), [GREEN, GREEN, WHITE, WHITE]),
        (tinted, [[188, 0, 0], GREEN, [0; 3], [188, 255, 0]]),
        (painted, [[188, 0, 255]; 4]),
        (
            Gltf::square().with("pbrMetallicRoughness", veil).with("alphaMode", "BLEND".into()),
            [[188; 3]; 4],
        ),
        (
            Gltf::square()
                .with("extensions", json!({}))
                .with("pbrMetallicRoughness", black)
                .with("emissiveFactor", json!([0.5, 0, 1])),
            [[188, 0, 255]; 4],
        ),
    ];
    cases.par_iter().enumerate().for_each(|(index, (file, expected))| {
        let found = file.quarters("");
        assert!(
            found
                .as_flattened()
                .iter()
                .zip(expected.as_flattened())
                .all(|(a, b)| a.abs_diff(*b) <= 1),
            "case {index}: {found:?}"
        );
    });
}

#[test]
#[ignore = "needs povray"]
fn tracks_morphs_and_a_models_camera_move_what_is_seen() {
    let mut file = textured();
    // A sparse target, which moves the two left corners to the middle.
    let places = file.floats("SCALAR", &[0., 2.]);
    let moves = file.floats("VEC3", &[1., 0., 0., 1., 0., 0.]);
    let sparse = json!({ "count": 2, "indices": { "bufferView": places, "componentType": 5126 }, "values": { "bufferView": moves } });
    file.0["accessors"][moves] =
        json!({ "componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse });
    file.primitive()["targets"] = json!([{ "POSITION": moves }]);
    file.0["meshes"][0]["extras"] = json!({ "targetNames": ["Shrink left"] });
    file.0["nodes"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "camera": 0, "translation": [0, 0, -1], "rotation": [0, 1, 0, 0] }));
    file.0["cameras"] = json!([{ "perspective": { "yfov": 1.5 } }]);

    assert_eq!(file.quarters("KEYS:M.morph.Shrink_left:1=0:2=1.2"), [SKY, RED, SKY, BLUE]);
    assert_eq!(file.quarters("KEYS:M.Card.angle:1=0:2=90"), [GREEN, WHITE, RED, BLUE]);
    assert_eq!(file.quarters("CAMERA:model=M"), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(file.quarters("KEYS:M.translate:1=x"), [SKY, RED, SKY, BLUE]);
}

#[test]
fn nodes_are_bones_in_the_scenes_units_under_any_scale() {
    let mut file = Gltf::square();
    file.0["nodes"] = json!([
        { "name": "Top", "scale": [-2, 3, 1], "children": [1] },
        { "name": "Mid 1", "rotation": [0, 0, 0.5f64.sqrt(), 0.5f64.sqrt()], "translation": [1, 0, 4], "children": [2] },
        { "name": "Top", "mesh": 0, "translation": [1, 0, 0] },
    ]);
    let folder = file.in_scene("", "");
    assert_near(folder.load().point("M.Top_2.head", 1), [-2.0, 3.0, -4.0], 1e-9);
    assert_near(
        folder.script("FRAMES:1\nMODEL:M:m.gltf:height=3:axes=raw").load().point("M.Mid_1.tail", 1),
        [-1.0, 1.5, 2.0],
        1e-9,
    );
    folder
        .kf("inspect m.gltf")
        .clean()
        .says("4 by 6 by 0")
        .says("triangles  2")
        .says("Top_2  mesh");
}

#[test]
fn a_skin_weighs_every_joint_set_and_ignores_its_own_nodes_transform() {
    let mut file = Gltf::square();
    for (set, joint) in [(0, 0.0), (1, 1.0)] {
        let joints = file.floats("VEC4", &[joint; 16]);
        let weights = file.floats("VEC4", &[1., 0., 0., 0.].repeat(4));
        file.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        file.primitive()["attributes"][format!("WEIGHTS_{set}")] = weights.into();
    }
    file.0["nodes"] =
        json!([{ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, {}, { "scale": [1, 3, 1] }]);
    file.0["skins"] = json!([{ "joints": [1, 2] }]);
    file.in_scene("", "").kf("inspect m.gltf").clean().says("2 by 4 by 0");
}

#[test]
fn only_poses_are_written_for_each_frame() {
    let folder = textured().in_scene("FRAMES:2\nKEYS:M.angle:1=0:2=9", "");
    folder.kf("Script.kfs").clean();
    let kinds: Vec<String> = folder
        .list("out/kf-parts", "")
        .iter()
        .map(|name| name.replace(&name[name.len() - 21..name.len() - 4], ""))
        .collect();
    assert!(
        kinds.len() == 4 && kinds.iter().filter(|kind| *kind == "M_pose.inc").count() == 2,
        "{kinds:?}"
    );
}

/// Runs `kf check` on a textured square with one part of its JSON replaced.
fn check(pointer: &str, value: Json) -> Run {
    let mut file = textured().with("normalTexture", Json::Null);
    file.0["extensionsRequired"] = json!([]);
    *file.0.pointer_mut(pointer).unwrap() = value;
    file.in_scene("", "").kf("check Script.kfs")
}

#[test]
fn a_faulty_model_gets_a_message() {
    check("/extensionsRequired", json!(["EXT_unheard_of"])).fails("`EXT_unheard_of`");
    check("/accessors/0/count", json!(4_000_000_000u64)).fails("far more data");
    check("/accessors/0/count", json!(5)).fails("past the end");
    check("/buffers/0/uri", json!("scheme://elsewhere/m.bin")).fails("not a local file");
    check("/nodes/0", json!({ "children": [0] })).fails("their own ancestors");
    check("/nodes/0/mesh", json!(7)).fails("no mesh 7");
    check("/asset/version", json!("1.0")).fails("not glTF 2.0");
    check("/images/0/uri", json!("gone%20away.png")).ok().says("`gone away.png`").says("1 warning");
    check("/materials/0/normalTexture", json!({ "index": 0 }))
        .ok()
        .says("note: m.gltf is shown without its normal maps")
        .says("0 warnings");
}

#[test]
fn an_image_that_the_picture_leaves_out_is_not_overwritten() {
    let mut file = Gltf::square().with("normalTexture", json!({ "index": 0 }));
    file.0["textures"] = json!([{ "source": 0 }]);
    file.0["images"] = json!([{ "uri": "bumps.svg" }]);
    let folder = file.in_scene("KEYS:A:1=0:2=1", "");
    folder.write("bumps.svg", "the user's own");

    folder.kf("plot Script.kfs -o bumps.svg").fails("bumps.svg");
    assert_eq!(folder.read("bumps.svg"), "the user's own");
    folder.kf("plot Script.kfs -o curves.svg").ok();
}

#[test]
fn up_z_stands_a_model_upright_with_its_clips() {
    let scout = crate::support::in_repository("examples/scout/scout.gltf");
    let script =
        format!("FRAMES:9\nMODEL:A:{0}\nMODEL:B:{0}:up=z\nPLAY:A:2\nPLAY:B:2", scout.display());
    let folder = Folder::new(&script, "");
    let nodes = folder.kf(&format!("inspect '{}'", scout.display())).ok().out;
    let loaded = folder.load();

    let joints: Vec<&str> = nodes.lines().filter_map(|line| line.strip_suffix("  joint")).collect();
    assert!(joints.len() > 5);
    for joint in joints {
        let lying = loaded.point(&format!("A.{}.head", joint.trim()), 7);
        let upright = loaded.point(&format!("B.{}.head", joint.trim()), 7);
        assert_near(upright, [lying.x, -lying.z, lying.y], 1e-6);
    }
}
