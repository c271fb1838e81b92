//! Encoding a film whose images are all fresh, beside ffmpeg alone on the same images.

use crate::measure::{Bench, KF, median, ratio};

const FRAMES: usize = 96;

const SCENE: &str = "\
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <Slide, 2, -8> look_at y }
light_source { <5, 9, -5> rgb 1 }
plane { y, 0 pigment { checker rgb 0.8, rgb 0.3 } }
sphere { y, 1 pigment { rgb x } }
";

/// Three in eight of the film's frames are in a fade.
const SHOTS: &str = "\
SHOT:Script.kfs:to=55:fade=12
SHOT:Script.kfs:from=43:fade=12:fade-out=12
";

/// Half of the film's frames have this title.
const TITLE: &str = "TITLE:\"The Courtyard\":until=2s:fade=0.5s\n";

const KF_ARGUMENTS: &str = "render film.kfs --size 1920x1080 --draft -o film.mp4";

/// These ask for the same encoding as kf does.
const FFMPEG_ARGUMENTS: &str = "\
-y -v error -framerate 24 -i out/Script/scene_%04d.png
-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv420p
-c:v libx264 -crf 17 -movflags +faststart plain.mp4";

pub fn run() {
    let bench = Bench::new(&format!("FRAMES:{FRAMES}\nANIMATIONPOINT:Slide:1:end:-3:3\n"), SCENE);
    bench.write("film.kfs", &format!("{SHOTS}{TITLE}"));
    // The first run renders the images, so the later ones only encode.
    bench.run(KF, KF_ARGUMENTS);

    compare_with_ffmpeg(&bench);
    compare_memory_with_a_longer_film(&bench);
}

fn compare_with_ffmpeg(bench: &Bench) {
    let mut kf = Vec::new();
    let mut ffmpeg = Vec::new();
    for _ in 0..3 {
        kf.push(bench.seconds(KF, KF_ARGUMENTS));
        ffmpeg.push(bench.seconds("ffmpeg", FFMPEG_ARGUMENTS));
    }

    let what = format!("{FRAMES} frames at 1080p, with a title and fades: kf / ffmpeg");
    ratio(&what, median(kf), median(ffmpeg));
}

fn compare_memory_with_a_longer_film(bench: &Bench) {
    let short = bench.peak_megabytes(KF_ARGUMENTS);
    bench.write("film.kfs", &format!("{}{TITLE}", SHOTS.repeat(4)));
    let long = bench.peak_megabytes(KF_ARGUMENTS);

    let growth = long / short;
    println!("  peak memory at four times the length: {growth:.2} ({long:.0} MB / {short:.0} MB)");
}
