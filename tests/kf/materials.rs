//! What glTF's materials and extensions look like. The glTF specification gives each expected colour.

use serde_json::{Value as Json, json};

use crate::models::{CLAMP, GREEN, Gltf, SKY, WHITE, textured};
use crate::support::{BLUE, RED};

/// An image that libwebp wrote, in base64: blue and red, above white and green.
pub const WEBP: &str = "UklGRi4AAABXRUJQVlA4TCIAAAAvAUAAAB8gEEhSn3wNAUGR/6Pt//wHm1WAbIAyVZhF9D92";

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
    let mut file = textured();
    file.0["images"] = json!([{ "uri": format!("data:image/webp;base64,{WEBP}") }]);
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
    assert_eq!(animation.parts("M.__.head", 1), [2.0, 1.0, 0.0]);
    folder.kf("inspect m.gltf").says(" __ or 左腕").says("KEYS:Hero.morph.笑い:");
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

const VIEW: &str = "camera { orthographic location -z * 5 right x * 2 up y * 2 }";

/// The pixels of one frame of a square image, row by row.
fn picture(file: &Gltf, options: &str, scene: &str, side: usize) -> Vec<[u8; 3]> {
    let folder =
        file.in_scene("", &format!("global_settings {{ ambient_light 0 }} {VIEW} {scene}"));
    folder.script(&format!("FRAMES:1\nMODEL:M:m.gltf{options}"));
    folder.kf(&format!("render Script.kfs --size {side}x{side} --draft")).clean();
    folder.pixels("out/scene_0001.png").as_chunks().0.to_vec()
}

fn lit(file: Gltf) -> Gltf {
    file.with("extensions", json!({}))
}

#[test]
#[ignore = "needs povray"]
fn a_cut_out_neither_shines_nor_glows_nor_casts_a_shadow() {
    let scene =
        "light_source { -z * 99 rgb 1 } plane { z, 1 pigment { rgb z } finish { diffuse 1 } }";
    for mode in ["MASK", "BLEND"] {
        let mut file =
            lit(textured()).with("alphaMode", mode.into()).with("emissiveFactor", json!([0, 1, 0]));
        file.0["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"] = json!(0.3);
        let found = picture(&file, "", scene, 2);
        assert_colours(&found[3..], &[BLUE], 1);
        assert_eq!(found[0][1], 255, "the solid part glows");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_clamped_image_keeps_its_own_colours_at_its_edges() {
    let mut file = Gltf::square().textured(CLAMP, json!({}));
    file.0["samplers"][0]["magFilter"] = json!(9729);
    let found = picture(&file, "", "", 16);
    assert_colours(&[found[0], found[15], found[240], found[255]], &[RED, GREEN, BLUE, WHITE], 1);
}

#[test]
#[ignore = "needs povray"]
fn vertex_colours_and_a_tint_multiply_a_texture() {
    let halved = [[188, 0, 0], GREEN, [0; 3], [188, 255, 0]];
    let mut painted = textured();
    painted.primitive()["attributes"]["COLOR_0"] =
        painted.floats("VEC3", &[0.5, 1., 0.].repeat(4)).into();
    assert_colours(&picture(&painted, "", "", 2), &halved, 1);
    assert_colours(&picture(&textured(), ":tint=<frame / 2, 1, 0>", "", 2), &halved, 1);
    assert_colours(&picture(&Gltf::square(), ":tint=0.5", "", 1), &[[188; 3]], 1);
}

#[test]
#[ignore = "needs povray"]
fn an_emission_follows_its_own_coordinates() {
    let mut file = lit(textured())
        .with("emissiveFactor", json!([1, 1, 1]))
        .with("emissiveTexture", json!({ "index": 0, "texCoord": 0 }));
    file.primitive()["attributes"]["TEXCOORD_0"] =
        file.floats("VEC2", &[1., 0., 0., 0., 1., 1., 0., 1.]).into();
    assert_colours(&picture(&file, "", "", 2), &[GREEN, RED, WHITE, BLUE], 1);
}

#[test]
#[ignore = "needs povray"]
fn a_single_sided_card_is_not_seen_from_behind_but_casts_a_shadow() {
    let mut turned = Gltf::square();
    turned.0["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
    let wall = "light_source { -z * 99 rgb 1 } plane { z, 1 pigment { rgb z } finish { diffuse 1 emission 0.5 ambient 0 } }";
    assert_colours(&picture(&turned, "", wall, 1), &[[0, 0, 188]], 1);
    // With the file's own axes, the camera is on the other side of it.
    assert_colours(&picture(&turned, ":axes=raw", wall, 1), &[WHITE], 1);
    assert_colours(&picture(&turned.with("doubleSided", true.into()), "", wall, 1), &[WHITE], 1);
}

#[test]
#[ignore = "needs povray"]
fn of_two_cards_back_to_back_the_one_that_faces_the_camera_is_seen() {
    let mut file = Gltf::square();
    file.0["nodes"] = json!([{ "mesh": 0, "rotation": [0, 1, 0, 0] }, { "mesh": 0 }]);
    assert_colours(&picture(&file, "", "", 8), &[WHITE; 64], 0);
}

#[test]
#[ignore = "needs povray"]
fn thin_glass_tints_the_light_and_solid_glass_bends_it() {
    // The wall is white to the right of x = 0.3, and black to the left.
    let wall = "box { <0.3, -9, 3>, <9, 9, 4> pigment { rgb 1 } finish { emission 1 diffuse 0 ambient 0 } }";
    let glass = |thickness: f64, turn: f64| {
        let volume = json!({ "thicknessFactor": thickness });
        let extensions = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 }, "KHR_materials_volume": volume });
        let surface = json!({ "baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": 0 });
        let mut file =
            Gltf::square().with("extensions", extensions).with("pbrMetallicRoughness", surface);
        file.0["nodes"][0]["rotation"] = json!([0, (turn / 2.0).sin(), 0, (turn / 2.0).cos()]);
        picture(&file, "", wall, 1)[0]
    };
    // By Snell's law, a ray that meets the glass at 0.6 radians is bent by 0.21, and lands 0.65 aside.
    assert_eq!([glass(0.0, -0.6), glass(0.0, 0.6), glass(1.0, 0.6)], [[0; 3]; 3]);
    assert_colours(&[glass(1.0, -0.6)], &[[255, 188, 0]], 2);
}

#[test]
#[ignore = "needs povray"]
fn lights_brings_lamps_whose_brightest_lights_the_middle_fully() {
    for kind in ["point", "spot", "directional"] {
        let mut file =
            lit(Gltf::square()).with("pbrMetallicRoughness", json!({ "metallicFactor": 0 }));
        let lamp = json!({ "type": kind, "color": [1, 0, 0], "intensity": 54351 });
        file.0["extensions"] = json!({ "KHR_lights_punctual": { "lights": [lamp] } });
        file.0["extensionsRequired"] = json!(["KHR_lights_punctual"]);
        let node = json!({ "translation": [0, 0, 3], "extensions": { "KHR_lights_punctual": { "light": 0 } } });
        file.0["nodes"].as_array_mut().unwrap().push(node);

        assert_colours(&picture(&file, "", "", 1), &[[0; 3]], 0);
        // A white surface returns 0.8 of the light, which is 231 in sRGB.
        assert_colours(
            &picture(&file, ":lights:scale=10\nKEYS:M.scale:1=0.2", "", 1),
            &[[231, 0, 0]],
            2,
        );
    }
}

#[test]
fn a_node_that_the_scene_lists_is_shown_though_its_parent_is_not() {
    let mut file = Gltf::square();
    file.0["nodes"] = json!([{ "children": [1, 2] }, { "mesh": 0 }, { "mesh": 0 }]);
    file.0["scenes"] = json!([{ "nodes": [1] }]);
    file.in_scene("", "").kf("inspect m.gltf").says("triangles  2\n");
}
