//! The examples that `kf init` can start from, which are built into kf.

pub struct Example {
    pub name: &'static str,
    pub summary: &'static str,
    pub files: &'static [ExampleFile<'static>],
}

pub struct ExampleFile<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// The named files of a folder, which is given relative to the crate's root.
macro_rules! files {
    ($folder:literal, [$($name:literal),+]) => {
        &[$(ExampleFile { name: $name, bytes: include_bytes!(concat!("../../", $folder, $name)) }),+]
    };
}

/// The first example is the default.
pub const EXAMPLES: &[Example] = &[
    Example {
        name: "bounce",
        summary: "a bouncing ball: keys, eases and a loop",
        files: files!("examples/bounce/", ["Script.kfs", "bounce.pov"]),
    },
    Example {
        name: "turntable",
        summary: "an unedited scene, turned by three lines",
        files: files!("examples/turntable/", ["Script.kfs", "still-life.pov"]),
    },
    Example {
        name: "classic",
        summary: "KF.jar's moving sphere",
        files: files!("", ["Script.kfs", "test.pov"]),
    },
    Example {
        name: "flythrough",
        summary: "a camera on a path",
        files: files!("examples/flythrough/", ["Script.kfs", "flythrough.pov"]),
    },
    Example {
        name: "caterpillar",
        summary: "a chain of bones",
        files: files!("examples/caterpillar/", ["Script.kfs", "caterpillar.pov"]),
    },
    Example {
        name: "robot",
        summary: "parts modelled in place, turning about pivots",
        files: files!("examples/robot/", ["Script.kfs", "robot.pov"]),
    },
    Example {
        name: "reach",
        summary: "an arm that follows a ball by IK",
        files: files!("examples/reach/", ["Script.kfs", "reach.pov"]),
    },
    Example {
        name: "walk",
        summary: "a dummy's looping walk, with planted feet",
        files: files!("examples/walk/", ["Script.kfs", "walk.pov"]),
    },
    Example {
        name: "mocap",
        summary: "a BVH recording driving the dummy",
        files: files!("examples/mocap/", ["Script.kfs", "mocap.pov", "jacks.bvh"]),
    },
    Example {
        name: "probe",
        summary: "a table of measurements, with a trail and a caption",
        files: files!("examples/probe/", ["Script.kfs", "probe.pov", "probe.csv"]),
    },
    Example {
        name: "cup",
        summary: "a figure that picks up a cup and sets it down",
        files: files!("examples/cup/", ["Script.kfs", "cup.pov"]),
    },
    Example {
        name: "scout",
        summary: "a character that crosses a hill, stops on a mark and watches a balloon",
        files: files!("examples/scout/", ["Script.kfs", "scout.pov", "scout.gltf"]),
    },
    Example {
        name: "crystal",
        summary: "an atom that hops through a lattice, with a label and a graph",
        files: files!("examples/crystal/", ["Script.kfs", "hop.xyz"]),
    },
    Example {
        name: "film",
        summary: "a short in three shots, with a title and sound",
        files: files!(
            "examples/film/",
            ["Script.kfs", "wide.kfs", "chase.kfs", "ball.kfs", "courtyard.pov", "tune.ogg"]
        ),
    },
    Example {
        name: "dominoes",
        summary: "dominoes that fell a tower: bodies that collide",
        files: files!("examples/dominoes/", ["Script.kfs", "dominoes.pov"]),
    },
    Example {
        name: "flag",
        summary: "a flag in the wind: cloth and rope",
        files: files!("examples/flag/", ["Script.kfs", "flag.pov"]),
    },
    Example {
        name: "speaker",
        summary: "a speaker that tosses beads to its music: sound, physics and a grade",
        files: files!("examples/speaker/", ["Script.kfs", "speaker.pov", "tune.ogg", "knock.wav"]),
    },
];
