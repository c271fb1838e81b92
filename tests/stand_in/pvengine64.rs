//! A stand-in for POV-Ray for Windows, which takes its command line by that program's rules.
//!
//! Where the real one would stay open or show a message box, this fails. Each image is one pixel,
//! whose red is the number after `red` in its scene.

use std::fs::{self, File};
use std::path::Path;

#[cfg(windows)]
#[allow(unsafe_code)]
fn command_line() -> String {
    unsafe extern "system" {
        fn GetCommandLineA() -> *const std::ffi::c_char;
    }
    // SAFETY: Windows returns a terminated string that lasts as long as the process.
    unsafe { std::ffi::CStr::from_ptr(GetCommandLineA()) }.to_string_lossy().into_owned()
}

#[cfg(not(windows))]
fn command_line() -> String {
    std::env::args().collect::<Vec<_>>().join(" ")
}

/// Either kind of quote hides blanks, and a backslash escapes nothing.
fn words(line: &str) -> Vec<&str> {
    let mut open = None;
    let separates = |character: char| {
        if matches!(character, '"' | '\'') && open.is_none_or(|quote| quote == character) {
            open = open.xor(Some(character));
        }
        character == ' ' && open.is_none()
    };
    line.split(separates).filter(|word| !word.is_empty()).collect()
}

fn main() {
    let line = command_line();
    let (commands, files): (Vec<&str>, Vec<&str>) =
        words(&line).into_iter().skip(1).partition(|word| word.starts_with('/'));
    assert!(
        line.len() < 780 && line.is_ascii() && !line.contains("\\\""),
        "it would misread {line}"
    );
    assert!(
        commands.contains(&"/EXIT")
            && commands.iter().all(|command| ["/EXIT", "/NORESTORE"].contains(command))
    );
    let instance = File::create(std::env::current_exe().unwrap().with_extension("lock")).unwrap();
    instance.try_lock().expect("only one instance is allowed");

    let options = fs::read_to_string(files[0].trim_matches('"')).unwrap();
    let option = |key: &str| {
        options.lines().rev().find_map(|line| line.strip_prefix(key)).unwrap().trim_matches('"')
    };
    let [first, last] = ["+SF", "+EF"].map(|key| option(key).parse::<u32>().unwrap());
    for frame in first..=last {
        let path = Path::new(option("+I")).with_file_name(format!("{frame}.pov"));
        let scene = fs::read_to_string(&path).unwrap();
        let Some(red) = scene
            .split_whitespace()
            .skip_while(|word| *word != "red")
            .nth(1)
            .and_then(|word| word.parse().ok())
        else {
            let log = format!("File: {}  Line: 1\r\nParse Error: No red.\r\n", path.display());
            fs::write(Path::new(option("+O")).with_file_name(option("All_File=")), log).unwrap();
            std::process::exit(1);
        };
        let mut encoder = png::Encoder::new(
            File::create(option("+O").replace(".png", &format!("{frame}.png"))).unwrap(),
            1,
            1,
        );
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&[red, 0, 0]).unwrap();
    }
}
