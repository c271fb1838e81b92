//! Alpha, depth, EXR and gamma.

use crate::film::decoded;
use crate::render::RENDER;
use crate::support::{BALL, Folder, wall};
use crate::video::probe;

#[track_caller]
fn assert_corner(folder: &Folder, file: &str, expected: [u8; 4]) {
    let corner = decoded(folder, file)[0][0];
    assert!(
        corner.iter().zip(expected).all(|(found, wanted)| found.abs_diff(wanted) <= 2),
        "{file}: {corner:?}"
    );
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn faint_glass_keeps_its_alpha_or_is_laid_on_the_background() {
    let folder = Folder::new("FRAMES:1", wall("", "rgbt <1, 1, 1, 1 - 33 / 255>"));
    // 33/255 of white is 101 in sRGB, which is also what POV-Ray gives without alpha.
    for options in ["--alpha", "-- +UA", "--alpha --depth 16", "--alpha --image exr"] {
        for (file, expected) in [
            ("a.mov", [255, 255, 255, 33]),
            ("a.webm", [255, 255, 255, 33]),
            ("a.apng", [255, 255, 255, 33]),
            ("a.mp4", [101, 101, 101, 255]),
        ] {
            folder.kf(&format!("render Script.kfs --size 33x25 -o {file} {options}")).clean();
            assert_corner(&folder, file, expected);
        }
    }
    assert_eq!(probe(&folder, "a.mov", "stream=codec_name,profile"), "prores,4444");
    folder.kf(&format!("{RENDER} --alpha --background blue -o a.mov --sheet sheet.png")).clean();
    assert_corner(&folder, "a.mov", [101, 101, 255, 255]);
    assert_eq!(probe(&folder, "a.mov", "stream=codec_name,profile"), "prores,HQ");
    assert_eq!(decoded(&folder, "sheet.png")[0][4 * 40 + 4], [101, 101, 255, 255]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn every_kind_of_image_gives_the_same_colours_and_is_cached() {
    let folder = Folder::new("FRAMES:2", wall("", "srgb <100, 192, 64> / 255"));
    for (options, image, format) in [
        ("-- File_Gamma=1.0", "png", "rgb24"),
        ("-- File_Gamma=1.8", "png", "rgb24"),
        ("--depth 16", "png", "rgb48be"),
        ("--image exr", "exr", "gbrpf32le"),
        ("-- +FN16 +Q9", "png", "rgb48be"),
    ] {
        let (render, image) = (
            || folder.kf(&format!("{RENDER} -o a.apng {options}")).clean(),
            format!("out/scene_0002.{image}"),
        );
        render().says("1 rendered");
        assert_corner(&folder, "a.apng", [100, 192, 64, 255]);
        assert_eq!(probe(&folder, &image, "stream=pix_fmt"), format);
        render().says("0 rendered");
        let whole = folder.bytes(&image);
        folder.write(&image, &whole[..whole.len() - 1]);
        render();
        assert!(folder.bytes(&image) == whole, "{options}");
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_higher_quality_makes_a_larger_file() {
    let folder = Folder::new("FRAMES:2\nKEYS:Slide:1=0:2=1", BALL);
    for file in ["a.mp4", "a.webm", "a.mov", "a.gif"] {
        let size = |quality: u8| {
            folder
                .kf(&format!("render Script.kfs --size 160x120 -o {file} --quality {quality}"))
                .clean();
            folder.bytes(file).len()
        };
        assert!(size(1) < size(100), "{file}");
    }
}
