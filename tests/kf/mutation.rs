//! Seeded mutation of good input, which must cause no panic and no hang.
//!
//! `KF_MUTATION_SECONDS=180 cargo test mutated` runs each for that long, with fresh seeds.

use std::ops::Range;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec3;
use serde_json::json;

use crate::materials::WEBP;
use crate::meshes;
use crate::models::textured;
use crate::support::{Folder, KF, in_repository};

/// Texts to insert, between bars. The first [`NUMBER_SCRAPS`] are numbers.
const SCRAPS: &str = "0|-1|1e100|-1e100|1e-300|1e9|99999999999999999999|nan|inf|:|=|,|<|>|(|)|{|}|\"|#|//|/*|*/|\\|.|..|;|\n|\r|\t| |\
é|\u{feff}|end|2s|<0,0,0>|<1,2>|<0,0,0,0>|frame|closed|hold|.x|.world|.tail|.figure|scale |#declare |#macro |#end |:scale=0|:length=0|:chain=1";

const NUMBER_SCRAPS: usize = 7;

/// Makes one random change.
fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let scraps: Vec<&str> = SCRAPS.split('|').collect();
    let start = random.usize(..=bytes.len());
    let end = bytes.len().min(start + random.usize(..40));
    let scrap = scraps[random.usize(..scraps.len())];
    match random.u8(..8) {
        0 => bytes.truncate(end),
        1 => bytes.insert(start, random.u8(..)),
        2 => replace(bytes, start..end, b""),
        3 => {
            let earlier = &bytes[random.usize(..=start)..];
            let copy = earlier[..earlier.len().min(60)].to_vec();
            replace(bytes, start..start, &copy);
        }
        4 => replace(bytes, start..start, scrap.as_bytes()),
        // Swapping one number for another keeps the input well formed, and so reaches further.
        _ => {
            let number = next_number(bytes, start);
            replace(bytes, number, scraps[random.usize(..NUMBER_SCRAPS)].as_bytes());
        }
    }
}

fn replace(bytes: &mut Vec<u8>, range: Range<usize>, new: &[u8]) {
    bytes.splice(range, new.iter().copied());
}

/// The first number from `from` on, or an empty range at the end if there is none.
fn next_number(bytes: &[u8], from: usize) -> Range<usize> {
    let start = from + bytes[from..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
    let digits = bytes[start..].iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'.');
    start..start + digits.count()
}

/// Gives `loads` at least `min_tries` mutations of the seeds.
fn keep_trying(
    name: &str,
    seeds: &[impl AsRef<[u8]>],
    min_tries: u32,
    loads: impl Fn(&[u8]) -> bool,
) {
    let seconds =
        std::env::var("KF_MUTATION_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let seed = if seconds == 0 { 8 } else { UNIX_EPOCH.elapsed().unwrap().as_secs() };
    let mut random = fastrand::Rng::with_seed(seed);
    let deadline = Instant::now() + Duration::from_secs(seconds);

    let mut tried = 0;
    let mut loaded = 0;
    while tried < min_tries || Instant::now() < deadline {
        let mut bytes = seeds[random.usize(..seeds.len())].as_ref().to_vec();
        for _ in 0..random.usize(1..4) {
            mutate(&mut bytes, &mut random);
        }
        loaded += u32::from(loads(&bytes));
        tried += 1;
    }
    println!("{name}: {tried} tried, {loaded} loaded");
    assert!(0 < loaded && loaded < tried, "the mutations should give both good and bad input");
}

/// Loads a project again and again, with mutations of the seeds as its file `name`.
fn survive(folder: &Folder, name: &str, seeds: &[impl AsRef<[u8]>]) {
    keep_trying(name, seeds, 300, |bytes| {
        // The last FRAMES wins. A million frames of IK would be slow, but no hang.
        let ending: &[u8] = if name == "Script.kfs" { b"\nFRAMES:30" } else { b"" };
        let script = folder.write(name, [bytes, ending].concat()).path("Script.kfs");

        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(load_and_write(&script)));
        receiver
            .recv_timeout(Duration::from_secs(60))
            .unwrap_or_else(|why| panic!("{why}, with {name}:\n{}", String::from_utf8_lossy(bytes)))
    });
}

/// Writes three of a script's frames, or else its error, and returns whether it loaded.
fn load_and_write(script: &Path) -> bool {
    let animation = match kf::Animation::load(script) {
        Ok(animation) => animation,
        Err(error) => {
            assert!(!error.to_string().is_empty());
            return false;
        }
    };
    let mut frames = Vec::new();
    for frame in [1, animation.frame_count().div_ceil(2), animation.frame_count()] {
        animation.write_frame(frame, &mut frames).unwrap();
    }
    true
}

const EXAMPLES: [&str; 7] =
    ["bounce", "flythrough", "caterpillar", "robot", "reach", "walk", "mocap"];

fn example_file(path: String) -> String {
    std::fs::read_to_string(in_repository("examples").join(path)).unwrap()
}

#[test]
fn mutated_scripts() {
    let folder = Folder::empty();
    folder.write("jacks.bvh", example_file("mocap/jacks.bvh".into()));
    for name in EXAMPLES {
        folder.write(&format!("{name}.pov"), example_file(format!("{name}/{name}.pov")));
    }
    survive(
        &folder,
        "Script.kfs",
        &EXAMPLES.map(|name| example_file(format!("{name}/Script.kfs"))),
    );
}

#[test]
fn mutated_expressions() {
    let script = "SOURCE:scene.pov\nFRAMES:5\nEASE:e:pow(t, 2.5)\nPATH:V:1:4:<1,2,3>:<4,5,6>:<0,1,0>:e\nLOOP:V:offset:times=3
EXPR:A:(V.x > 2 & !0 ? vrotate(V(frame - 1), <1,2,3>) : vcross(V.direction, y)) * clamp(noise(time, 3), 0, 1) / 2
EXPR:B:select(mod(frame, 2) - 1, A.y, max(1, 2, 3), vlength(A(2))) + (1 <= 2)
BONE:C:length=1:limit.x=-9..9\nBONE:D:parent=C:length=2:hinge=y:limit.y=0..90:rotate=<5,0,0>\nBONE:E:parent=D:length=1:scale=2
IK:E:chain=3:target=A + 1:pole=V * 2:weight=B / 3";
    survive(&Folder::new("", "A B E.world C.figure"), "Script.kfs", &[script]);
}

#[test]
fn mutated_physics() {
    let script = "SOURCE:scene.pov\nPHYSICS:gravity=<0,-9,1>:wind=x * time:rate=60\nFOR:i=0..2:MODEL:M[i]:cube.obj:scale=0.5
BODY:M[0]:fixed:shape=surface:at=-y\nBODY:M[1]:mass=2:bounce=0.5:spin=<1,2,3>:rotate=z:damping=1\nBODY:M[2]:from=9:at=y * 2:shape=cylinder
EXPR:M[2].translate:x * time\nJOINT:M[1]:to=M[2]:hinge=<1,1,0>:limit=-9..9:motor=20\nJOINT:M[2]:at=y * 4:spring=2:length=1:end=x
ROPE:R:from=y * 3:to=M[1]:length=4:radius=0.1\nCLOTH:C:corners=x,z,z+y,x+y:pin=1,3..4:cells=3
SPRING:S:follow=M[1].position:frequency=3:damping=1\nBONE:T:parent=M[1]:length=1\nSWAY:T:damping=0.5";
    let folder = Folder::new("", "S T.tail R.model C.model");
    survive(folder.write("cube.obj", crate::joints::CUBE), "Script.kfs", &[script]);
}

#[test]
fn mutated_templates() {
    let folder = Folder::new(
        "FRAMES:3\nKEYS:A:1=0:3=-1\nPATH:V:1:3:<1,2,3>:<0,0,0>\nANIMATIONPOINT:$é$:1:2:1:2\nBONE:B:length=1",
        "",
    );
    let scene = "#version 3.7;\n#include \"A.inc\" /* A /* $é$ */ */ #macro M(A) #local V = A; #end
#declare A = rgb <1,\n2, 3> * 2; #debug \"A\\n\" object { B.figure scale <A, 1 - V.x, $é$> B.world.matrix } // V.direction
image_map { png \"A.png\" } #fopen F \"$é$\" read #for (I, 0, V.y) B.tail.x #end";
    survive(&folder, "scene.pov", &[scene]);
}

#[test]
fn mutated_scenes_under_handles() {
    let script = "FRAMES:3\nCAMERA:orbit=frame\nMOVE:Ball:translate=x\nMOVE:@3:visible=0\nREPLACE:\"0.5\":time";
    let scene = "#macro Aim() look_at <0, 1, 2> * 2 #end #declare View = camera { #if (1) Aim() #end sky z }
#declare Ball = sphere { 0, 0.5 } camera { View transform { rotate x } }\nunion { object { Ball } }";
    survive(&Folder::new(script, ""), "scene.pov", &[scene]);
}

#[test]
fn mutated_repeats_texts_and_props() {
    let script = "SOURCE:scene.pov\nCONST:N:3\nMARK:grab:0.5s + N\nINCLUDE:more.kfs\nBONE:L[0]:length=1\nFOR:i=1..N:BONE:L[i]:parent=L[i-1]:length=N / 2
FOR:i=0..1:FOR:j=0..i:KEYS:K[i][j]:1=0:grab=1:grab=2:end-1=<N,1>.x\nPATH:P:1:grab:x:y:z:closed:round\nPATH:P:grab:end:x:2*x
BONE:C:head=<1,2,0>\nATTACH:C:to=L[3]:from=grab:until=20:snap\nIK:L[3]:target=C.head(1)\nTEXT:T:1=\"a {{ {P.distance:.2}\":9=\"{D[1]}\"\nDATA:D:t.csv:time=1:value=<3,3>:by=2:smooth";
    let folder = Folder::new("", "T K[I][0] L[I].world C.head dimension_size(L, 1)");
    survive(
        folder.write("more.kfs", "CONST:M:N * 2").write("t.csv", "0,a,1\n0,b,2\n1,b,3"),
        "Script.kfs",
        &[script],
    );
}

#[test]
fn mutated_titles_sound_and_blur() {
    let script = "SOURCE:scene.pov\nMARK:hit:0.5s\nKEYS:A:1=0:steps(3):9=1:9=2\nBLUR:shutter=0.5:samples=4\nTEXT:T:1=\"a\":5=\"{A:.1}\"
TITLE:\"é {frame}\\n2\":from=2:until=hit:fade=3:at=top-left:size=0.1:color=<1,0,0>:opacity=A / 2\nTITLE:T:follow=<A,1,2>
GRAPH:A, max(A, 1):from=2:size=0.4:min=0:max=3:x=frame:label=\"é\"
AUDIO:a.wav:at=hit:from=1s:to=2s:volume=0.8:fade=2:fade-out=1s";
    survive(Folder::new("", "A").write("a.wav", ""), "Script.kfs", &[script]);
}

/// The library loads no films, so this one goes through the command line.
#[test]
fn mutated_films() {
    let film = "FPS:24\nSHOT:Script.kfs:to=hit:fade=2\nSHOT:Script.kfs:from=3:to=9:speed=0.5:fade=0.1s:fade-out=3:set=A=2\nTITLE:\"a\":from=2";
    let folder = Folder::new("FRAMES:12\nMARK:hit:6\nCONST:A:1", "A");
    keep_trying("film.kfs", &[film], 40, |bytes| {
        let status = folder
            .write("film.kfs", bytes)
            .command(KF, "inspect film.kfs")
            .output()
            .unwrap()
            .status;
        assert!(
            matches!(status.code(), Some(0 | 1)),
            "{status}:\n{}",
            String::from_utf8_lossy(bytes)
        );
        status.success()
    });
}

#[test]
fn mutated_tables() {
    let seeds = [
        "Title\nt;id;x\n0;a;1,5\n1;\"b\";\n0,5;a;2\n1;b;3\n",
        "# t id x\n2024-03-01T10:00:00Z 1 5\n2024-03-01T11:00:01+01:00 1 NaN\n2024-03-01T10:00:02Z 1 7\n",
    ];
    survive(
        &Folder::new("FRAMES:9\nDATA:D:t.csv:time=t:value=x:by=id:smooth\nLOOP:D:offset", "D[0]"),
        "t.csv",
        &seeds,
    );
}

#[test]
fn mutated_models() {
    let folder = Folder::new(
        "FRAMES:9\nMODEL:M:m.gltf:height=2\nPLAY:M:1:loop\nPLAY:M:m.gltf:clip=2:at=3:blend=2",
        "M.model",
    );
    survive(&folder, "m.gltf", &[example_file("scout/scout.gltf".into())]);
}

#[test]
fn mutated_extensions_of_gltf() {
    let mut file =
        textured().with("alphaMode", "MASK".into()).with("emissiveFactor", json!([1, 1, 0]));
    let places = file.floats("VEC3", &[0., 0., 0., 1., 2., 3.]);
    file.0["images"] = json!([{ "uri": "i.webp" }]);
    file.0["materials"][0]["emissiveTexture"] = json!({ "index": 0, "texCoord": 1 });
    file.0["materials"][0]["extensions"] = json!({
        "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 0, "texCoord": 1 }, "glossinessFactor": 0.5 },
        "KHR_materials_transmission": { "transmissionFactor": 1 },
        "KHR_materials_volume": { "thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0, 0] },
    });
    file.0["nodes"][0]["extensions"] = json!({
        "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } },
        "KHR_lights_punctual": { "light": 0 },
    });
    file.0["extensions"] = json!({
        "KHR_lights_punctual": { "lights": [{ "type": "spot", "spot": { "outerConeAngle": 1 } }] },
        "VRM": {
            "humanoid": { "humanBones": [{ "bone": "head", "node": 0 }] },
            "secondaryAnimation": {
                "boneGroups": [{ "bones": [0], "center": 0, "colliderGroups": [0], "dragForce": 0.4 }],
                "colliderGroups": [{ "node": 0, "colliders": [{ "offset": { "y": 1 }, "radius": 1 }] }],
            },
        },
        "VRMC_springBone": {
            "springs": [{ "joints": [{ "node": 0, "stiffness": 2 }, { "node": 0 }], "colliderGroups": [0] }],
            "colliderGroups": [{ "colliders": [0] }],
            "colliders": [{ "node": 0, "shape": { "capsule": { "tail": [0, 1, 0], "radius": 1 } } }],
        },
    });

    let webp = BASE64_STANDARD.decode(WEBP).unwrap();
    let folder = file.in_scene("", "");
    folder.script("FRAMES:2\nMODEL:M:m.gltf:lights:tint=0.5").write("i.webp", &webp);
    survive(&folder, "m.gltf", &[file.0.to_string()]);

    // A damaged image is only a warning.
    folder.write("m.gltf", file.0.to_string());
    keep_trying("i.webp", &[webp], 300, |bytes| {
        !folder.write("i.webp", bytes).load().warns("left out")
    });
}

#[test]
fn mutated_directions() {
    let script = "SOURCE:scene.pov\nMODEL:M:m.gltf:height=2\nMODEL:N:m.gltf:poses=4\nPATH:R:1:9:<0,0,0>:<1,0,1>
PLAY:M:Walk:loop:along=R:arrive=1s\nPLAY:M:Idle:blend=3:face=N.position\nPLAY:N:Walk:loop:along=R
LOOK:M:target=N.position + N.heading:weight=0.5";
    let folder = Folder::new("", "M.gaze");
    folder.write("m.gltf", example_file("scout/scout.gltf".into()));
    survive(&folder, "Script.kfs", &[script]);
}

#[test]
fn mutated_stl() {
    let text = meshes::tetrahedron(DVec3::ZERO, 1.0).into_bytes();
    survive(&meshes::showing("m.stl"), "m.stl", &[text, meshes::binary_stl()]);
}

#[test]
fn mutated_obj() {
    survive(&meshes::showing("m.obj"), "m.obj", &[meshes::OBJ]);
}

#[test]
fn mutated_mtl() {
    survive(meshes::showing("m.obj").write("m.obj", meshes::OBJ), "m.mtl", &[meshes::MTL]);
}

#[test]
fn mutated_ply() {
    survive(&meshes::showing("m.ply"), "m.ply", &[meshes::PLY.into(), meshes::binary_ply()]);
}

#[test]
fn mutated_trajectories() {
    use crate::trajectories::{DUMP, EXTENDED_XYZ, gzipped};
    let script = "FRAMES:4\nTRAJECTORY:Md:run.xyz:speed=0.4:bonds:cell:color=charge:unwrap
TRAJECTORY:Other:run.xyz:speed=0.7:wrap\nEXPR:A:Md[2] + Other[2]";
    let seeds = [EXTENDED_XYZ.into(), DUMP.into(), gzipped(DUMP)];
    survive(&Folder::new(script, "A Md.model"), "run.xyz", &seeds);
}

const PLAYER: &str = "FRAMES:9\nMOTION:M:clip:height=2:smooth\nLOOP:M:offset";

#[test]
fn mutated_bvh() {
    survive(&Folder::new(PLAYER, "M.figure"), "clip", &[crate::bvh::SWING]);
}

#[test]
fn mutated_kinect() {
    survive(&Folder::new(PLAYER, "M.figure"), "clip", &crate::kinect::samples());
}

#[test]
fn mutated_subtitles() {
    let folder = Folder::new("FRAMES:30\nSUBTITLES:a.srt\nSUBTITLES:a.srt:track", "");
    let web_vtt =
        "WEBVTT\n\nNOTE a\n\n00:01.000 --> 00:02.000 line:0\n<v A>b &amp; {\\an8}c<00:01.500>\n";
    let srt = "1\n00:00:00,250 --> 00:00:00,500\n<i>Café</i>\n\n2\n00:00:00,400 --> 00:00:09,000\n1 < 2\n";
    survive(&folder, "a.srt", &[srt, web_vtt]);
}
