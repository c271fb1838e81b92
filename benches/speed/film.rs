//! Encoding a film whose images are all fresh, beside ffmpeg alone on the same images.

use std::fs;

use crate::measure::{Bench, KF, median, ratio};

const FRAMES: usize = 96;
const RENDER: &str = "render film.kfs --size 1920x1080 --draft -o film.mp4";
/// The encoding that kf asks for.
const FFMPEG: &str = "-y -v error -framerate 24 -i out/Script/scene_%04d.png -vf scale=out_color_matrix=bt709:out_range=tv:\
                      flags=accurate_rnd+full_chroma_int,format=yuv420p -c:v libx264 -crf 17 -movflags +faststart plain.mp4";

pub fn run() {
    let scene = "#version 3.7;\nglobal_settings { assumed_gamma 1 }\ncamera { location <Slide, 2, -8> look_at y }\n\
                 light_source { <5, 9, -5> rgb 1 }\nplane { y, 0 pigment { checker rgb 0.8, rgb 0.3 } }\nsphere { y, 1 pigment { rgb x } }\n";
    let bench = Bench::new(&format!("FRAMES:{FRAMES}\nANIMATIONPOINT:Slide:1:end:-3:3\n"), scene);
    // Half of its frames have a title, and three in eight a fade.
    let cut = "SHOT:Script.kfs:to=55:fade=12\nSHOT:Script.kfs:from=43:fade=12:fade-out=12\n";
    let title = "TITLE:\"The Courtyard\":until=2s:fade=0.5s\n";
    fs::write(bench.path("film.kfs"), [cut, title].concat()).unwrap();
    bench.seconds(KF, RENDER);

    let rounds: Vec<[f64; 2]> =
        (0..3).map(|_| [bench.seconds(KF, RENDER), bench.seconds("ffmpeg", FFMPEG)]).collect();
    let [ours, theirs] =
        [0, 1].map(|side| median(rounds.iter().map(|round| round[side]).collect()));
    ratio(&format!("{FRAMES} frames at 1080p, with a title and fades: kf / ffmpeg"), ours, theirs);

    let short = bench.peak_megabytes(RENDER);
    fs::write(bench.path("film.kfs"), [&cut.repeat(4), title].concat()).unwrap();
    let long = bench.peak_megabytes(RENDER);
    println!(
        "  peak memory at four times the length: {:.2} ({long:.0} MB / {short:.0} MB)",
        long / short
    );
}
