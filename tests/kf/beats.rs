//! DATA on a sound: its loudness and its beats.

use std::f64::consts::TAU;

use crate::film::{FILM, reds};
use crate::sound::{clicked_frames, clicks, wav};
use crate::support::{Folder, wall};

fn with_sound(sound: Vec<u8>, lines: &str) -> Folder {
    let folder = Folder::new(&format!("FPS:100\n{lines}"), "");
    folder.write("song.wav", sound);
    folder
}

fn sound_of(seconds: f64, mut level_at: impl FnMut(f64) -> f64) -> Vec<u8> {
    wav((0..(seconds * 44_100.0) as u32).map(|sample| level_at(f64::from(sample) / 44_100.0)))
}

/// A drum on each beat, a quieter hiss halfway between, and a chord throughout.
fn drums(beats: &[f64]) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    sound_of(beats[beats.len() - 1] + 0.2, |time| {
        let chord = 0.05 * ((TAU * 262.0 * time).sin() + (TAU * 392.0 * time).sin());
        let Some(last) = beats.iter().rposition(|&beat| beat <= time) else { return 0.0 };
        let since = time - beats[last];
        let drum = 0.6 * (TAU * 70.0 * since).sin() * (-since * 25.0).exp();
        let since_half = beats.get(last + 1).map_or(-1.0, |next| time - (beats[last] + next) / 2.0);
        let hiss = if since_half < 0.0 { 0.0 } else { 0.03 * (-since_half * 80.0).exp() };
        chord + drum + hiss * (random.f64() - 0.5)
    })
}

/// Fifteen seconds of beats, whose tempo goes evenly from one to another.
fn beats_from(first_bpm: f64, last_bpm: f64) -> Vec<f64> {
    let mut beats = vec![0.83];
    while let [.., last] = beats[..]
        && last < 15.0
    {
        beats.push(last + 60.0 / (first_bpm + (last_bpm - first_bpm) * last / 15.0));
    }
    beats
}

#[test]
#[ignore = "needs ffmpeg"]
fn beats_are_counted_to_within_30_ms_at_any_tempo() {
    for (first_bpm, last_bpm) in
        [(60.0, 60.0), (87.0, 87.0), (133.0, 133.0), (180.0, 180.0), (100.0, 120.0)]
    {
        let beats = beats_from(first_bpm, last_bpm);
        for sound in [clicks(&beats, 16.0), drums(&beats)] {
            let loaded = with_sound(sound, "DATA:Beat:song.wav:value=beat").load();
            assert!(!loaded.warns("pulse"));
            for (count, time) in beats.iter().enumerate() {
                let [before, after] =
                    [-0.03, 0.03].map(|off| loaded.number("Beat", 1.0 + 100.0 * (time + off)));
                assert!(
                    (before..after).contains(&(count as f64)),
                    "{first_bpm}: beat {count} is not in {before}..{after}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn bpm_chooses_between_a_tempo_and_its_half() {
    let lines = "DATA:Fast:song.wav:value=beat\nDATA:Slow:song.wav:value=beat:bpm=65\nDATA:Double:song.wav:value=beat:bpm=240";
    let loaded = with_sound(clicks(&beats_from(120.0, 120.0), 16.0), lines).load();
    for (name, count) in [("Fast", 20.0), ("Slow", 10.0), ("Double", 40.0)] {
        assert!((loaded.number(name, 1300) - loaded.number(name, 300) - count).abs() < 0.05);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_sound_with_no_pulse_draws_a_warning() {
    let mut random = fastrand::Rng::with_seed(2);
    let noise = sound_of(12.0, |_| random.f64() - 0.5);
    let tone = sound_of(12.0, |time| 0.5 * (TAU * 441.0 * time).sin());
    for sound in [noise, tone, sound_of(3.0, |_| 0.0), sound_of(0.001, |_| 0.5)] {
        let loaded = with_sound(
            sound,
            "FRAMES:2\nDATA:Beat:song.wav:value=beat\nDATA:Loud:song.wav:value=loudness",
        )
        .load();
        assert!(loaded.warns("no clear pulse"));
        assert!((0.0..=1.0).contains(&loaded.number("Loud", 2)));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn loudness_follows_its_band_and_its_attack_and_release() {
    // A low note sounds in the first second, and a high one at half the level in the second.
    let sound = sound_of(3.0, |time| match time as u32 {
        0 => 0.8 * (TAU * 100.0 * time).sin(),
        1 => 0.4 * (TAU * 2000.0 * time).sin(),
        _ => 0.0,
    });
    let lines = "DATA:All:song.wav:value=loudness:release=0
DATA:Bass:song.wav:value=loudness:band=40..160:release=0.5s
DATA:High:song.wav:value=loudness:band=1000..4000:attack=0.2s:start=1s";
    let loaded = with_sound(sound, lines).load();
    let fallen = (-1.0_f64).exp();
    for (name, frame, expected) in [
        ("All", 51, 1.0),
        ("All", 151, 0.5),
        ("All", 251, 0.0),
        ("Bass", 51, 1.0),
        ("Bass", 151, fallen),
        ("High", 151, 0.0),
        ("High", 221, 1.0 - fallen),
    ] {
        let found = loaded.number(name, frame);
        assert!((found - expected).abs() < 0.025, "{name} is {found} at {frame}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn there_is_silence_before_a_sound_and_after_it() {
    let sound = sound_of(1.0, |time| 0.5 * (TAU * 440.0 * time).sin());
    let loaded =
        with_sound(sound, "FRAMES:9s\nDATA:A:song.wav:value=loudness:start=1s:release=0.5s").load();
    assert_eq!([50, 151, 900].map(|frame| loaded.number("A", frame)), [0.0, 1.0, 0.0]);
    assert!((loaded.number("A", 251) - (-1.0_f64).exp()).abs() < 0.025);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_spectrum_decodes_its_file_once_and_is_kept() {
    let lines = "FRAMES:2\nFOR:i=0..7:DATA:Band[i]:song.wav:value=loudness:band=50 * pow(2, i)..100 * pow(2, i)";
    let folder = with_sound(clicks(&[0.5], 1.0), lines);
    folder.program(
        "counted",
        &format!("echo run >> '{}'; exec ffmpeg \"$@\"", folder.path("runs").display()),
    );
    for _ in 0..2 {
        folder.kf("Script.kfs out --ffmpeg ./counted").ok();
    }
    assert_eq!(folder.read("runs"), "run\n");
    folder.write("song.wav", clicks(&[0.2], 1.0)).kf("Script.kfs out --ffmpeg ./counted").ok();
    assert_eq!(folder.read("runs"), "run\nrun\n");
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_click_tracks_flashes_fall_on_its_clicks() {
    let folder = Folder::empty();
    folder.write("click.wav", clicks(&[0.25, 0.75, 1.25, 1.75, 2.25, 2.75], 3.0));
    folder.write("wall.pov", wall("", "rgb Flash"));
    let lines =
        folder.kf("inspect click.wav").clean().says("3.00 s").says("120.0 beats a minute").out;
    folder.write("film.kfs", format!("SOURCE:wall.pov\n{}", lines.split_once("\n\n").unwrap().1));
    folder.kf(&format!("{FILM} -o a.mov")).ok();
    let reds = reds(&folder, "a.mov");
    let flashes: Vec<u32> =
        (1..).zip(reds).filter(|&(_, red)| red > 225).map(|(frame, _)| frame).collect();
    assert_eq!(flashes, [7, 19, 31, 43, 55, 67]);
    assert_eq!(flashes, clicked_frames(&folder, "a.mov", 24.0));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_sound_and_a_table_are_told_apart() {
    let folder = with_sound(clicks(&[0.5], 1.0), "");
    folder
        .write("song.rare", folder.bytes("song.wav"))
        .write("heart.log", "beat\n7\n8\n")
        .write("bad.ogg", "no");
    assert_eq!(
        folder.script("DATA:A:song.rare:value=loudness:release=0").load().number("A", 13),
        1.0
    );
    assert_eq!(folder.script("DATA:A:heart.log:value=beat").load().number("A", 2), 8.0);
    for (line, message) in [
        ("song.wav:value=volume", "only `value=loudness` and `value=beat`"),
        ("song.wav:value=beat:time=t", "no columns"),
        ("song.wav:value=beat:band=1..2", "goes with `value=loudness`"),
        ("song.wav:value=loudness:band=9..9", "a band between"),
        ("heart.log:value=beat:bpm=60", "read as a table"),
        ("bad.ogg:value=beat", "ffmpeg cannot read"),
    ] {
        folder.script(&format!("DATA:A:{line}")).kf("check Script.kfs").fails(message);
    }
}
