//! AUDIO, read back from finished videos.

use crate::film::{FILM, flat_shots};
use crate::support::Folder;
use crate::video::probe;

pub fn wav(samples: impl Iterator<Item = f64>) -> Vec<u8> {
    let data: Vec<u8> =
        samples.flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes()).collect();
    let (size, format) =
        (data.len() as u32, [16, 1 | 1 << 16, 44_100, 88_200, 2 | 16 << 16].map(u32::to_le_bytes));
    [
        b"RIFF",
        &(size + 36).to_le_bytes()[..],
        b"WAVEfmt ",
        format.as_flattened(),
        b"data",
        &size.to_le_bytes(),
        &data,
    ]
    .concat()
}

/// A mono file with a 2 ms pulse at each of `times`.
pub fn clicks(times: &[f64], seconds: f64) -> Vec<u8> {
    let is_on = |time: f64| times.iter().any(|start| (0.0..0.002).contains(&(time - start)));
    wav((0..(seconds * 44_100.0) as u32)
        .map(|sample| if is_on(f64::from(sample) / 44_100.0) { 0.8 } else { 0.0 }))
}

/// The left side, at 48,000 a second.
fn samples(folder: &Folder, file: &str) -> Vec<f32> {
    folder.run("ffmpeg", &format!("-v error -y -i {file} -f f32le raw")).clean();
    folder
        .bytes("raw")
        .as_chunks()
        .0
        .iter()
        .step_by(2)
        .map(|&bytes| f32::from_le_bytes(bytes))
        .collect()
}

/// The frame, counted from 1, on whose start each click falls, to within 3 ms.
pub fn clicked_frames(folder: &Folder, file: &str, fps: f64) -> Vec<u32> {
    let mut loud: Vec<usize> = samples(folder, file)
        .iter()
        .enumerate()
        .filter(|(_, sample)| **sample > 0.35)
        .map(|(at, _)| at)
        .collect();
    loud.dedup_by(|later, first| *later - *first < 480);
    let frame = |&at: &usize| {
        let frames = at as f64 / 48_000.0 * fps;
        assert!((frames - frames.round()).abs() / fps < 0.003, "a click at frame {}", frames + 1.0);
        frames.round() as u32 + 1
    };
    loud.iter().map(frame).collect()
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_click_stays_on_its_frame() {
    let folder = flat_shots(
        "SHOT:black.kfs\nSHOT:white.kfs\nAUDIO:click.wav:at=0.5s:from=0.25s\nAUDIO:click.wav:to=1s:at=-2",
    );
    folder.write("click.wav", clicks(&[0.5, 1.5], 60.0));
    for (file, options, fps, frames, expected) in [
        ("a.mp4", "", 24.0, 48.0, vec![10, 19, 43]),
        ("a.webm", "", 24.0, 48.0, vec![10, 19, 43]),
        ("a.mov", "--frames 15-20,40-48", 24.0, 15.0, vec![5, 10]),
        ("a.mov", "--fps 8", 8.0, 16.0, vec![4, 7, 15]),
    ] {
        folder.kf(&format!("{FILM} -o {file} {options}")).clean();
        assert_eq!(clicked_frames(&folder, file, fps), expected, "{file} {options}");
        assert!(
            (probe(&folder, file, "format=duration").parse::<f64>().unwrap() - frames / fps).abs()
                < 0.03
        );
    }
    folder.kf(&format!("{FILM} -o a.gif")).ok().says("holds no sound");
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_shots_own_sound_is_cut_and_slowed_with_it() {
    let folder =
        flat_shots("SHOT:own.kfs:to=10\nSHOT:black.kfs:to=7\nSHOT:own.kfs:from=16:speed=0.5");
    folder
        .write("own.kfs", "INCLUDE:white.kfs\nAUDIO:click.wav")
        .write("click.wav", clicks(&[0.25, 0.5, 0.75], 1.0));
    folder.kf(&format!("{FILM} -o a.mov")).clean();
    assert_eq!(clicked_frames(&folder, "a.mov", 24.0), [7, 22]);
    folder.kf("render own.kfs --size 32x24 -o a.mov").clean();
    assert_eq!(clicked_frames(&folder, "a.mov", 24.0), [7, 13, 19]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn sounds_add_up_and_fade_at_their_own_end_or_the_videos() {
    let lines = "AUDIO:long.wav:volume=0.5:fade=0.25s:fade-out=0.25s\nAUDIO:short.wav:at=0.3s:fade-out=0.1s";
    let folder = flat_shots(&format!("SHOT:black.kfs\n{lines}"));
    folder
        .write("long.wav", wav((0..441_000).map(|_| 0.8)))
        .write("short.wav", wav((0..13_230).map(|_| 0.2)));
    folder.kf(&format!("{FILM} -o a.mov")).clean();
    let samples = samples(&folder, "a.mov");
    assert_eq!(samples.len(), 48_000);
    for (seconds, level) in
        [(0.125, 0.2), (0.28, 0.4), (0.4, 0.6), (0.55, 0.5), (0.7, 0.4), (0.875, 0.2)]
    {
        assert!((samples[(seconds * 48_000.0) as usize] - level).abs() < 0.002, "at {seconds} s");
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_bad_file_stops_the_render_before_it_starts_and_a_sound_is_never_overwritten() {
    let folder = flat_shots("SHOT:black.kfs\nAUDIO:a.mp4");
    for bytes in
        [b"not a sound".to_vec(), Vec::new(), clicks(&[], 0.0), crate::support::flat_png([0; 3])]
    {
        folder
            .write("a.mp4", bytes)
            .kf(&format!("{FILM} -o b.mp4"))
            .fails("cannot read a.mp4")
            .says("film.kfs:2");
        assert!(folder.list("out/black", ".png").is_empty());
    }
    folder.kf(&format!("{FILM} -o a.mp4")).fails("one of the animation's own files");
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn only_the_parts_of_a_file_that_are_heard_are_decoded() {
    let folder = flat_shots(
        "SHOT:white.kfs\nSHOT:late.kfs:from=50s:to=51s\nAUDIO:long.wav:to=0.5s\nAUDIO:long.wav:from=55s",
    );
    folder.write("late.kfs", "SOURCE:wall.pov\nFRAMES:60s\nEXPR:Tint:<0,0,0>\nAUDIO:long.wav");
    folder.write("long.wav", clicks(&[0.25, 50.5, 55.75], 60.0));
    // In blocks of 512 bytes. The whole file would take eleven times as many.
    folder.program("lean", "ulimit -f 2000; exec ffmpeg \"$@\"");
    folder.kf(&format!("{FILM} -o a.mov --ffmpeg ./lean")).clean();
    assert_eq!(clicked_frames(&folder, "a.mov", 24.0), [7, 19, 37]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_videos_sound_that_starts_after_its_picture_keeps_its_time() {
    let folder = flat_shots("SHOT:black.kfs\nSHOT:black.kfs\nAUDIO:clip.mov");
    folder.write("click.wav", clicks(&[0.5], 1.0));
    let inputs = "-f lavfi -i color=size=16x16:duration=2 -itsoffset 1 -i click.wav";
    folder.run("ffmpeg", &format!("-v error {inputs} -c:a pcm_s16le clip.mov")).clean();
    folder.kf(&format!("{FILM} -o a.mov")).clean();
    assert_eq!(clicked_frames(&folder, "a.mov", 24.0), [37]);
    folder.kf(&format!("{FILM} -o a.mov --frames 31-48")).clean();
    assert_eq!(clicked_frames(&folder, "a.mov", 24.0), [7]);
}
