//! Videos and contact sheets.

use crate::render::{RENDER, sliding};
use crate::support::{BALL, Folder};

pub fn probe(folder: &Folder, file: &str, entries: &str) -> String {
    folder
        .run(
            "ffprobe",
            &format!("-v error -count_frames -show_entries {entries} -of csv=p=0 'file:{file}'"),
        )
        .clean()
        .out
        .trim()
        .to_owned()
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn each_container_holds_every_frame_in_its_true_colour() {
    let scene = format!("{BALL}background {{ srgb <32, 192, 64> / 255 }}");
    // The hold shows that identical frames are not merged.
    let folder = Folder::new("FILENUMBER:70\nFPS:12.5\nFRAMES:10\nKEYS:Slide:1=0:4=1", scene);
    for (file, stream) in [
        ("a%d:b.mp4", "34,26,yuv420p,10"),
        ("-a.webm", "34,26,yuv420p,10"),
        ("new/a.gif", "33,25,bgra,10"),
        ("a.apng", "33,25,rgb24,10"),
    ] {
        folder.kf(&format!("render Script.kfs --size 33x25 --output='{file}'")).clean();
        assert_eq!(probe(&folder, file, "stream=width,height,pix_fmt,nb_read_frames"), stream);
        assert_eq!(
            probe(&folder, file, "packet=pts_time")
                .lines()
                .filter_map(|it| it.trim_end_matches(',').parse::<f64>().ok())
                .fold(0.0, f64::max),
            0.72
        );
        folder.run("ffmpeg", &format!("-v error -y -i 'file:{file}' -frames:v 1 -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 first.png")).ok();
        let corner = folder.pixels("first.png");
        assert!(
            corner.iter().zip([32, 192, 64]).all(|(found, wanted)| found.abs_diff(wanted) <= 3),
            "{file}: {:?}",
            &corner[..3]
        );
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_short_or_failed_encoding_leaves_the_earlier_video() {
    let folder = Folder::new(&sliding(4), BALL);
    folder
        .write("a.mp4", "earlier")
        .program("lossy", "head -c 900 | ffmpeg \"$@\" 2> /dev/null; exit 0");
    folder.kf(&format!("{RENDER} -o a.mp4 --ffmpeg ./lossy")).fails("the video is discarded");
    folder.kf(&format!("{RENDER} -o a.mp4 --ffmpeg /bin/false")).fails("ffmpeg failed");
    assert_eq!(folder.read("a.mp4"), "earlier");
}

#[test]
#[ignore = "needs povray"]
fn a_sheet_shows_the_frames_in_a_grid_and_spares_the_scenes_own_images() {
    let folder = Folder::new(&sliding(4), BALL);
    folder.kf(&format!("{RENDER} --sheet sheet.png")).clean();
    let (sheet, last) = (folder.pixels("sheet.png"), folder.pixels("out/scene_0004.png"));
    let rows = sheet.chunks(3 * (4 + 2 * 36)).skip(4 + 44).map(|row| &row[3 * 40..3 * 72]);
    assert!(rows.zip(last.chunks(3 * 32)).all(|(a, b)| a == b));
    folder.write(
        "scene.pov",
        format!("{BALL}sky_sphere {{ pigment {{ image_map {{ png \"sheet.png\" }} }} }}"),
    );
    folder.kf(&format!("{RENDER} --sheet sheet.png")).fails("one of the animation's own files");
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn several_videos_of_one_run_are_as_each_would_be_alone() {
    let scene = "#version 3.7; global_settings { assumed_gamma 1 } sphere { <clock, 0, 3>, 1 pigment { rgb <1, 0.5, 0> } finish { emission 1 } }";
    let folder = Folder::new("FRAMES:3\nGRADE:glow=0.3\nAUDIO:a.wav", scene);
    folder.write("a.wav", crate::sound::clicks(&[0.0], 0.1));
    let render = "render Script.kfs --size 32x24 --alpha";
    folder.kf(&format!("{render} -o a.mp4 -o a.gif -o a.apng")).ok().says("a.mp4").says("a.apng");
    for kind in ["mp4", "gif", "apng"] {
        folder.kf(&format!("{render} -o b.{kind}")).ok();
        let [together, alone] = ["a", "b"]
            .map(|name| crate::film::decoded(&folder, &format!("{name}.{kind}")).concat().concat());
        let difference: usize =
            together.iter().zip(&alone).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(together.len() == alone.len() && difference < alone.len(), "{kind}: {difference}");
    }
    assert!(probe(&folder, "a.mp4", "stream=codec_type").contains("audio"));
    folder.kf(&format!("{render} -o a.gif -o ./a.gif")).fails("given twice");
    folder.kf(&format!("{render} -o a.gif -o none/a.mp4")).fails("none");
}
