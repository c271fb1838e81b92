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
const GRADE: &str = "GRADE:exposure=clock:glow=0.3:vignette=0.2:saturation=1.1:tone=filmic\n";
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

    for (what, lines) in
        [("a title and fades", TITLE.to_owned()), ("a grade too", format!("{GRADE}{TITLE}"))]
    {
        bench.write("film.kfs", &format!("{SHOTS}{lines}"));
        compare_with_ffmpeg(&bench, what);
        compare_memory_with_a_longer_film(&bench, &lines);
    }
}

fn compare_with_ffmpeg(bench: &Bench, what: &str) {
    let mut kf = Vec::new();
    let mut ffmpeg = Vec::new();
    for _ in 0..3 {
        kf.push(bench.seconds(KF, KF_ARGUMENTS));
        ffmpeg.push(bench.seconds("ffmpeg", FFMPEG_ARGUMENTS));
    }

    let what = format!("{FRAMES} frames at 1080p, with {what}: kf / ffmpeg");
    ratio(&what, median(kf), median(ffmpeg));
}

fn compare_memory_with_a_longer_film(bench: &Bench, lines: &str) {
    let short = bench.peak_megabytes(KF_ARGUMENTS);
    bench.write("film.kfs", &format!("{}{lines}", SHOTS.repeat(4)));
    let long = bench.peak_megabytes(KF_ARGUMENTS);

    let growth = long / short;
    println!("  peak memory at four times the length: {growth:.2} ({long:.0} MB / {short:.0} MB)");
}
