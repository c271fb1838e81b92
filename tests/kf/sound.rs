//! AUDIO, read back from finished videos.

use crate::bodies::at;
use crate::bodies::{FLOOR, G, scene_of};
use crate::film::{FILM, flat_shots};
use crate::joints::with_cubes;
use crate::support::{Folder, in_repository};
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

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_volume_follows_its_expression_in_the_shots_own_time() {
    let folder = flat_shots("SHOT:own.kfs:speed=2");
    folder.write(
        "own.kfs",
        "INCLUDE:black.kfs\nKEYS:Duck:1=1:hold:13=0.25\nAUDIO:flat.wav:volume=Duck * time",
    );
    folder.write("flat.wav", wav((0..88_200).map(|_| 0.8)));
    folder.kf(&format!("{FILM} -o a.mov")).clean();
    let samples = samples(&folder, "a.mov");
    for (index, level) in [(6000, 0.2), (11_000, 0.367), (18_000, 0.15)] {
        assert!((samples[index] - level).abs() < 0.002, "{} at {index}", samples[index]);
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_loop_keeps_its_period_and_has_no_click() {
    let folder = flat_shots("SHOT:black.kfs\nAUDIO:rise.wav:loop:from=0.1s:to=0.35s");
    folder.write("rise.wav", wav((0..22_050).map(|sample| f64::from(sample) / 22_050.0)));
    folder.kf(&format!("{FILM} -o a.mov")).clean();
    let whole = samples(&folder, "a.mov");
    assert!((0..4).all(|repeat| (whole[12_000 * repeat + 4800] - 0.4).abs() < 0.002));
    assert!(whole.array_windows().all(|[one, next]| (next - one).abs() < 0.005));
    folder.kf(&format!("{FILM} -o a.mov --frames 16-24")).clean();
    assert!((samples(&folder, "a.mov")[0] - whole[30_000]).abs() < 0.001);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_mix_that_would_clip_is_limited_with_a_note() {
    let folder = flat_shots("SHOT:black.kfs\nAUDIO:tone.wav:volume=4");
    folder.write("tone.wav", wav((0..44_100).map(|sample| 0.5 * (f64::from(sample) / 20.0).sin())));
    folder.kf(&format!("{FILM} -o a.mov")).ok().says("limited, by up to 6.0 dB");
    // A sine's mean square is a half, and a clipped one's is more.
    let mean_square =
        samples(&folder, "a.mov").iter().map(|sample| sample * sample).sum::<f32>() / 48_000.0;
    assert!((mean_square - 0.5).abs() < 0.01, "{mean_square}");
}

/// The time in seconds and the peak of each click.
fn heard_clicks(folder: &Folder, file: &str) -> Vec<(f64, f32)> {
    let samples = samples(folder, file);
    let mut starts: Vec<usize> = (0..samples.len()).filter(|&at| samples[at] > 0.05).collect();
    starts.dedup_by(|later, first| *later - *first < 480);
    starts.iter().map(|&at| (at as f64 / 48_000.0, samples[at + 48])).collect()
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_knock_is_within_5_ms_of_its_bounce_and_as_loud_as_that_is_hard() {
    let script = "FRAMES:30\nBODY:Floor:fixed\nBODY:Ball:bounce=0.5\nAUDIO:knock.wav:on=Ball";
    for drop in [1.0, 1.1, 1.234] {
        let ball = format!("Ball = sphere {{ <0, {}, 0>, 0.2 }}", drop + 0.2);
        let folder = Folder::new(script, scene_of(&[FLOOR, &ball]));
        folder.write("knock.wav", clicks(&[0.0], 0.05));
        folder.kf("render Script.kfs --size 8x8 --fps 4 -o a.mov").ok();
        let heard = heard_clicks(&folder, "a.mov");
        let fall = (2.0 * drop / G).sqrt();
        assert!(
            (heard[0].0 - fall).abs() < 0.005 && (heard[1].0 - 2.0 * fall).abs() < 0.01,
            "{heard:?} for {fall}"
        );
        assert!((heard[0].1 - 0.8).abs() < 0.02 && (heard[1].1 - 0.4).abs() < 0.02, "{heard:?}");
    }
}

#[test]
fn a_trigger_must_have_something_to_hear() {
    for (line, message) in [
        ("on=Nobody", "unknown body or figure"),
        ("on=B", "neither a BODY nor a figure"),
        ("on=A:loop", "cannot `loop`"),
        ("on=A:at=3", "both say when"),
        ("volume=Missing", "`Missing`"),
        ("volume=x * time", "a number"),
    ] {
        let folder = with_cubes(&format!("BODY:A\nAUDIO:a.wav:{line}"));
        folder.write("a.wav", "").kf("check Script.kfs").fails(message);
    }
    with_cubes("BODY:A\nAUDIO:a.wav:on=A")
        .write("a.wav", "")
        .kf("check Script.kfs")
        .ok()
        .says("never heard");
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_footstep_sounds_each_time_a_foot_comes_to_rest() {
    let folder = Folder::empty();
    folder.write("jacks.bvh", std::fs::read(in_repository("examples/mocap/jacks.bvh")).unwrap());
    folder.write("step.wav", clicks(&[0.0], 0.05)).write("scene.pov", "");
    folder.script("FRAMES:3s\nMOTION:Hero:jacks.bvh\nLOOP:Hero:repeat\nAUDIO:step.wav:on=Hero");
    folder.kf("render Script.kfs --size 8x8 --fps 1 -o a.mov").ok();
    let heard = heard_clicks(&folder, "a.mov");
    let loaded = folder.load();
    // The jumper lands on both feet every 0.6 seconds, and then has the ankles at a height of 6.
    assert_eq!(heard.len(), 5);
    for (seconds, _) in heard {
        let [before, then] =
            [seconds - 0.04, seconds].map(|time| loaded.number("Hero.LeftFoot.head.y", at(time)));
        assert!(before > 7.0 && then < 6.5, "{before} and {then} at {seconds}");
    }
}
