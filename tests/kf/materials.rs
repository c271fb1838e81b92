//! What glTF's materials and extensions look like. The glTF specification gives each expected colour.

use serde_json::{Value as Json, json};

use crate::models::{CLAMP, GREEN, Gltf, REPEAT, SKY, WHITE, data_uri, textured};
use crate::support::{BLUE, RED};

#[track_caller]
fn assert_colours(found: &[[u8; 3]], expected: &[[u8; 3]], tolerance: u8) {
    let mut levels = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(levels.all(|(a, b)| a.abs_diff(*b) <= tolerance), "{found:?} is not {expected:?}");
}

#[test]
fn a_whole_number_may_have_a_zero_fraction() {
    let mut file = Gltf::square();
    file.0["nodes"][0] = json!({ "name": "Card", "mesh": 0.0, "translation": [2.0, 0.5, 0] });
    file.primitive()["material"] = json!(0.0);
    assert_eq!(file.in_scene("", "").load().parts("M.Card.head", 1), [2.0, 0.5, 0.0]);

    file.primitive()["material"] = json!(0.5);
    file.in_scene("", "").kf("check Script.kfs").fails("it is not glTF 2.0");
}

#[test]
#[ignore = "needs povray"]
fn a_webp_image_shows_as_a_png_does() {
    // libwebp wrote this: blue and red, above white and green.
    let webp = "UklGRi4AAABXRUJQVlA4TCIAAAAvAUAAAB8gEEhSn3wNAUGR/6Pt//wHm1WAbIAyVZhF9D92";
    let mut file = textured();
    file.0["images"] = json!([{ "uri": format!("data:image/webp;base64,{webp}") }]);
    file.0["textures"] =
        json!([{ "sampler": 0, "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    file.0["extensionsRequired"] = json!(["EXT_texture_webp"]);
    assert_colours(&file.quarters(""), &[BLUE, RED, WHITE, GREEN], 1);
}

#[test]
#[ignore = "needs povray"]
fn specular_glossiness_gives_its_diffuse_colour_and_texture() {
    let surface =
        json!({ "diffuseFactor": [0.5, 1, 0, 1], "diffuseTexture": { "index": 0, "texCoord": 1 } });
    let mut file = textured().with("pbrMetallicRoughness", Json::Null);
    file.0["materials"][0]["extensions"]["KHR_materials_pbrSpecularGlossiness"] = surface;
    file.0["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
    // Half of linear light is 188 in sRGB.
    assert_colours(&file.quarters(""), &[[188, 0, 0], GREEN, [0; 3], [188, 255, 0]], 1);
}

#[test]
#[ignore = "needs povray"]
fn a_node_vanishes_only_if_its_scale_leaves_no_area() {
    let flat_matrix = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    let shown = [RED, GREEN, BLUE, WHITE];
    for (key, value, expected) in [
        ("scale", json!([1, 1, 0]), shown),
        ("matrix", flat_matrix, shown),
        ("scale", json!([1, 0, 0]), [SKY; 4]),
    ] {
        let mut file = textured();
        file.0["nodes"][0][key] = value;
        assert_colours(&file.quarters(""), &expected, 1);
    }
}

#[test]
#[ignore = "needs povray"]
fn each_instance_is_shown_and_measured() {
    let mut file = Gltf::square();
    let places = file.floats("VEC3", &[-0.5, 0.5, 0., 0.5, -0.5, 0.]);
    let scales = file.floats("VEC3", &[0.25; 6]);
    let attributes = json!({ "TRANSLATION": places, "SCALE": scales });
    file.0["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    assert_colours(&file.quarters(""), &[WHITE, SKY, SKY, WHITE], 0);
    file.in_scene("", "").kf("inspect m.gltf").clean().says("1.5 by 1.5 by 0 ");
}

#[test]
fn nodes_and_morphs_keep_names_in_other_alphabets() {
    let mut file = Gltf::square();
    let moves = file.floats("VEC3", &[0.0; 12]);
    file.primitive()["targets"] = json!([{ "POSITION": moves }]);
    file.0["meshes"][0]["extras"] = json!({ "targetNames": ["笑い"] });
    file.0["nodes"] = json!([
        { "name": "右腕", "mesh": 0, "translation": [1, 0, 0] },
        { "name": "左腕", "translation": [2, 0, 0] },
        { "name": "Рука.L", "translation": [3, 0, 0] },
    ]);
    let script =
        "KEYS:M.左腕.translate:1=y\nKEYS:M.morph.笑い:1=0.5\nEXPR:Sum:M.右腕.head + M.Рука_L.head";
    let folder = file.in_scene(script, "");
    let animation = folder.load();
    assert_eq!(animation.parts("Sum", 1), [4.0, 0.0, 0.0]);
    assert_eq!(animation.parts("M.左腕.head", 1), [2.0, 1.0, 0.0]);
    // This is the name that scenes use, and the only one that earlier releases had.
    assert_eq!(animation.parts("M.___2.head", 1), [2.0, 1.0, 0.0]);
    folder.kf("inspect m.gltf").says("___2 or 左腕").says("KEYS:Hero.morph.笑い:");
}

#[test]
fn a_pigment_that_cannot_reach_a_models_parts_draws_a_warning() {
    let scene = "object { M.model scale 2 pigment { rgb x } }";
    let mut file = Gltf::square();
    file.in_scene("", scene).kf("check Script.kfs").clean();

    file.0["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0 }]);
    file.in_scene("", scene)
        .kf("check Script.kfs")
        .says("this `pigment` has no effect")
        .says("tint=");
    file.in_scene("", "union { object { M.model } sphere { 0, 1 } pigment { rgb x } }")
        .kf("check Script.kfs")
        .clean();
}
