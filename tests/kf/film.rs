//! Finished films, read back through ffmpeg.

use crate::support::{Folder, wall};
use crate::video::probe;

pub const FILM: &str = "render film.kfs --size 32x24";

/// `black.kfs` and `white.kfs` are flat, and `count.kfs` has ten times its own time as its red.
pub fn flat_shots(film: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("wall.pov", wall("", "srgb Tint / 255")).write("film.kfs", film);
    for (name, tint) in
        [("black", "<0,0,0>"), ("white", "<255,255,255>"), ("count", "<10 * frame, 0, 0>")]
    {
        folder.write(
            &format!("{name}.kfs"),
            format!("SOURCE:wall.pov\nFRAMES:24\nEXPR:Tint:{tint}\n"),
        );
    }
    folder
}

/// Each frame of a video or an image, as RGBA.
pub fn decoded(folder: &Folder, file: &str) -> Vec<Vec<[u8; 4]>> {
    let codec = if file.ends_with(".webm") { "-c:v libvpx-vp9" } else { "" };
    let flags =
        "-fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba -f rawvideo";
    folder.run("ffmpeg", &format!("-v error -y {codec} -i 'file:{file}' {flags} raw")).clean();
    let size = probe(folder, file, "stream=width,height");
    let pixels = size
        .lines()
        .next()
        .unwrap()
        .split(',')
        .filter_map(|side| side.parse::<usize>().ok())
        .product();
    folder.bytes("raw").as_chunks().0.chunks(pixels).map(<[_]>::to_vec).collect()
}

pub fn reds(folder: &Folder, file: &str) -> Vec<u8> {
    decoded(folder, file).iter().map(|frame| frame[0][0]).collect()
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn cuts_fall_on_their_frames_and_a_new_cut_renders_nothing_twice() {
    let folder = flat_shots(
        "SHOT:count.kfs:to=4\nSHOT:count.kfs:from=2:to=4:speed=0.5\nSHOT:white.kfs:to=3",
    );
    let render = || folder.kf(&format!("{FILM} -o a.apng")).clean();
    render().says("6 rendered");
    assert_eq!(reds(&folder, "a.apng"), [10, 20, 30, 20, 25, 30, 35, 255, 255]);

    // 2.5 and 3.5 are only in the folder of a pace that the film no longer has.
    folder.write(
        "film.kfs",
        "SHOT:white.kfs:from=9:to=10\nSHOT:count.kfs:from=2.5:to=4\nTITLE:\"x\"",
    );
    render().says("0 rendered");
    assert_eq!(reds(&folder, "a.apng"), [255, 25, 35]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_film_takes_the_images_of_a_shot_that_was_rendered_alone() {
    let folder = flat_shots("SHOT:count.kfs:from=2:to=5");
    folder.kf("render count.kfs --size 32x24 --frames 1-3").clean();
    folder.kf(&format!("{FILM} -o a.apng")).clean().says("1 rendered");
    assert_eq!(reds(&folder, "a.apng"), [20, 30, 40]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn fades_mix_in_linear_light() {
    let folder = flat_shots(
        "SHOT:white.kfs:to=5:fade=2\nSHOT:black.kfs:to=7:fade=2\nSHOT:white.kfs:to=9:fade=4:fade-out=2",
    );
    for shard in ["1/2", "2/2"] {
        folder.kf(&format!("{FILM} --shard {shard}")).clean();
    }
    folder.kf(&format!("{FILM} -o a.apng --sheet sheet.png")).clean().says("0 rendered");
    // A quarter, a half and three quarters of white are 137, 188 and 225 in sRGB.
    assert_eq!(reds(&folder, "a.apng"), [0, 188, 255, 188, 0, 137, 188, 225, 255, 255, 188, 0]);
    assert_eq!(decoded(&folder, "sheet.png")[0][4 * (4 + 4 * 36) + 40], [188, 188, 188, 255]);
    folder.kf(&format!("{FILM} -o a.mp4 --frames 7")).clean();
    assert!(reds(&folder, "a.mp4")[0].abs_diff(188) <= 2);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn an_ini_in_slow_motion_has_a_smooth_clock_and_whole_frame_numbers() {
    let folder = Folder::empty();
    folder.write(
        "old.pov",
        wall("", "srgb <clock, frame_number * 10, final_clock + clock_delta> / 255"),
    );
    folder.write("old.ini", "Input_File_Name=old.pov\nInitial_Frame=5\nFinal_Frame=7\nInitial_Clock=20\nFinal_Clock=100\nWidth=8\nHeight=6");
    folder.write("film.kfs", "SHOT:old.ini:speed=0.5").kf("render film.kfs -o a.apng").clean();
    let corners: Vec<[u8; 4]> = decoded(&folder, "a.apng").iter().map(|frame| frame[0]).collect();
    assert_eq!(
        corners,
        [[20, 50], [40, 50], [60, 60], [80, 60], [100, 70], [100, 70]]
            .map(|[clock, number]| [clock, number, 140, 255])
    );
}

/// The least and the greatest column and row of the pixels that pass.
fn extent(frame: &[[u8; 4]], width: usize, passes: impl Fn([u8; 4]) -> bool) -> Option<[usize; 4]> {
    let found = || (0..frame.len()).filter(|&at| passes(frame[at]));
    Some([
        found().map(|at| at % width).min()?,
        found().map(|at| at % width).max()?,
        found().min()? / width,
        found().max()? / width,
    ])
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn titles_are_on_the_video_and_not_in_the_images() {
    let titles = "TITLE:\"H\":until=2:size=0.5\nTITLE:\"H\\nH\":from=2:until=3:size=0.25:at=top-left:color=#ff0000\n\
                  TEXT:Said:1=\"H\":5=\"HH\"\nTITLE:Said:from=4:until=8:fade=2:size=0.5\nTITLE:\"H\":from=9:size=0.5";
    let folder = flat_shots(&format!("SHOT:black.kfs:to=9\nSHOT:white.kfs:to=2\n{titles}"));
    folder.kf("render film.kfs --size 200x100 -o a.apng").clean();
    let frames = decoded(&folder, "a.apng");
    let lit = |frame: usize| extent(&frames[frame - 1], 200, |pixel| pixel[0] > 150);
    // DejaVu's capitals are 0.729 of its size.
    let [left, right, top, bottom] = lit(1).unwrap();
    assert!(
        (bottom + 1 - top).abs_diff(36) <= 1
            && (left + right).abs_diff(199) <= 1
            && (top + bottom).abs_diff(99) <= 3
    );
    let [left, _, top, bottom] =
        extent(&frames[1], 200, |pixel| pixel == [255, 0, 0, 255]).unwrap();
    assert!(left < 10 && top < 15 && bottom - top > 45);
    let brightest: Vec<u8> = frames[2..8]
        .iter()
        .map(|frame| frame.iter().map(|pixel| pixel[0]).max().unwrap())
        .collect();
    assert_eq!(brightest, [0, 0, 188, 255, 188, 0]);
    assert!(lit(6).is_some_and(|[left, right, ..]| right - left > 60));
    assert!(frames[8].contains(&[0, 0, 0, 255]), "white on white needs its rim");
    assert!(folder.pixels("out/black/wall_0001.png").iter().all(|&byte| byte == 0));

    folder.kf("render film.kfs --size 200x100 -o a.apng --frames 3 --stamp").clean();
    assert!(
        extent(&decoded(&folder, "a.apng")[0], 200, |pixel| pixel[0] > 60)
            .is_some_and(|[left, _, top, _]| left > 100 && top > 80)
    );
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn awkward_text_and_names_never_reach_ffmpeg_as_syntax() {
    let folder = flat_shots(
        "SHOT:\"wé ird; 100%.kfs\":to=3\nTITLE:\"it's 100%: a,b;[c] \\\\n %{{n}} \"\"é\"\" Ωж\"\nAUDIO:\"-i x:y,'z' %d.wav\"",
    );
    folder
        .write("wé ird; 100%.kfs", folder.bytes("black.kfs"))
        .write("-i x:y,'z' %d.wav", crate::sound::clicks(&[0.0], 1.0));
    folder.program(
        "spy",
        &format!("echo \"$@\" >> '{}'; exec ffmpeg \"$@\"", folder.path("calls").display()),
    );
    folder.kf("render film.kfs --size 320x240 --ffmpeg ./spy -o 'a:b %d.mp4'").clean();
    assert_eq!(probe(&folder, "a:b %d.mp4", "stream=codec_name"), "h264\naac");
    assert!(!folder.read("calls").contains("it's"));
    assert!(extent(&decoded(&folder, "a:b %d.mp4")[0], 320, |pixel| pixel[0] > 60).is_some());
}

#[test]
#[ignore = "needs povray"]
fn a_shot_that_fails_is_named() {
    let folder = flat_shots("SHOT:white.kfs:to=3\nSHOT:bad.kfs:from=2");
    folder.write("bad.kfs", "SOURCE:bad.pov\nFRAMES:2").write("bad.pov", "sphere {");
    folder.kf(&format!("{FILM} --keep-going")).fails("no fresh image of frame 2 of bad.kfs");
    assert_eq!(folder.list("out/white", ".png").len(), 2);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_rough_cut_holds_the_nearest_image_and_the_first_renders_span_the_film() {
    let folder = flat_shots("SHOT:count.kfs:to=9\nSHOT:white.kfs:to=3");
    folder.kf(&format!("{FILM} -o a.apng --partial")).fails("no image is fresh yet");
    folder.kf(&format!("{FILM} --frames 2,7")).clean();
    folder.kf(&format!("{FILM} -o a.apng --partial")).clean().says("2 fresh so far");
    assert_eq!(reds(&folder, "a.apng"), [20, 20, 20, 20, 70, 70, 70, 70, 0, 0]);

    folder.program(
        "spy",
        "for a; do case $a in +SF*) echo ${a#+SF} >> calls;; esac; done; exec povray \"$@\"",
    );
    folder.kf("render count.kfs other --size 8x6 --frames 1-8 --povray ./spy --memory 1M").clean();
    assert_eq!(folder.read("calls").replace('\n', ""), "15372648");
}
