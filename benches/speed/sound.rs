//! The analysis of five minutes of sound, against ffmpeg's decoding of it.

use std::fs;

use crate::measure::{Bench, KF, median, ratio};

const SCRIPT: &str = "FRAMES:1
DATA:Beat:song.ogg:value=beat
FOR:i=0..7:DATA:Level[i]:song.ogg:value=loudness:band=50 * pow(2, i)..100 * pow(2, i)";

pub fn run() {
    let bench = Bench::new(SCRIPT, "");
    fs::write(bench.path("tune.ogg"), include_bytes!("../../examples/speaker/tune.ogg")).unwrap();
    bench.run(
        "ffmpeg",
        "-v error -stream_loop -1 -i tune.ogg -t 300 -ar 44100 -ac 2 -q:a 5 song.ogg",
    );

    let mut kf = Vec::new();
    let mut ffmpeg = Vec::new();
    for _ in 0..5 {
        // With no output folder, nothing is kept for the next run.
        kf.push(bench.seconds(KF, "values Script.kfs"));
        ffmpeg.push(bench.seconds("ffmpeg", "-v error -i song.ogg -f null -"));
    }
    ratio("the beats and eight bands of five minutes: kf / ffmpeg", median(kf), median(ffmpeg));
}
