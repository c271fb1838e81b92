//! What worked with each release, and what it stored. The expected values are its own output.

mod a0acdef;
mod e8bdb2e;

use crate::support::{Folder, in_repository};

/// A scratch copy of a folder under `fixtures/release`.
fn released(path: &str) -> Folder {
    Folder::copy_of(&in_repository("fixtures/release").join(path), 9)
}

/// A release's stored folder, with a povray that has the stored version and runs `rendering`.
#[cfg(unix)]
fn stored(release: &str, rendering: &str) -> Folder {
    let folder = released(&format!("{release}/stored"));
    let version = "[ \"$1\" = --version ] && exec echo POV-Ray 3.7.0.10.stored";
    folder.program("povray", &format!("{version}\n{rendering}"));
    folder
}

/// A line for each file under `out` but kf's own state, with its length and its checksum.
fn describe_files(folder: &Folder, out: &str, prefix: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for name in folder.list(&format!("{out}/{prefix}"), "") {
        let path = format!("{out}/{prefix}{name}");
        if folder.path(&path).is_file() {
            let bytes = folder.bytes(&path);
            lines.push(format!("{prefix}{name} {} {:08x}", bytes.len(), crc32fast::hash(&bytes)));
        } else if name != ".kf" {
            lines.extend(describe_files(folder, out, &format!("{prefix}{name}/")));
        }
    }
    lines.sort();
    lines
}

fn assert_examples_keep_their_bytes(release: &str) {
    let examples = released(&format!("{release}/examples"));
    for name in examples.list("", "") {
        examples.kf(&format!("{name}/Script.kfs")).clean();
        let written = describe_files(&examples, &format!("{name}/out"), "");
        let expected = examples.read(&format!("{name}/frames.txt"));
        for (written, expected) in written.iter().zip(expected.lines()) {
            assert_eq!(written, expected, "{name}");
        }
        assert_eq!(written.len(), expected.lines().count(), "{name}");
    }
}

fn assert_options_are_offered(release: &str) {
    let folder = Folder::empty();
    let list = in_repository(&format!("fixtures/release/{release}/flags.txt"));
    for line in std::fs::read_to_string(list).unwrap().lines() {
        let (command, option) = line.split_once('\t').unwrap();
        let help = folder.kf(&format!("{command} -h")).clean().out;
        let is_offered = help.lines().any(|line| {
            let rest = line.trim_start().strip_prefix(option);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '[']))
        });
        assert!(is_offered, "kf {command} {option}");
    }
}
