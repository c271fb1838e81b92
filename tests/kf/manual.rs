//! The docs, the help, and getting started.

use crate::support::{Folder, in_repository};

/// Each fenced block of a page: its language, the file name after that if any, and its text.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced
        .map(|(label, text)| {
            (label.split(' ').next().unwrap(), label.split(' ').nth(1).unwrap_or(""), text)
        })
        .collect()
}

fn pages() -> Vec<(String, String)> {
    let docs = in_repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .chain([in_repository("README.md")])
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap())).collect()
}

/// A block with a file name is saved under it, for the scripts after it on its page. A script with
/// a SOURCE line must then make its frames without a warning; any other must at least compile.
#[test]
fn every_script_in_the_docs_runs() {
    let mut scripts = 0;
    for (name, page) in pages() {
        let folder = Folder::empty();
        folder
            .write("jacks.bvh", std::fs::read(in_repository("examples/mocap/jacks.bvh")).unwrap());
        folder.write("test.pov", std::fs::read(in_repository("test.pov")).unwrap());
        folder.kf("init . --example film").clean();
        for (language, file, text) in blocks(&page) {
            if !file.is_empty() {
                folder.write(file, text);
            }
            if language == "kfs" {
                println!("{name}:\n{text}");
                folder.write(
                    "block.kfs",
                    format!(
                        "{}{text}",
                        if text.contains("FRAMES") || text.contains("SHOT") {
                            ""
                        } else {
                            "FRAMES:48\n"
                        }
                    ),
                );
                folder
                    .kf(if text.contains("SOURCE") || text.contains("SHOT") {
                        "block.kfs"
                    } else {
                        "values block.kfs"
                    })
                    .clean();
                scripts += 1;
            }
        }
    }
    assert!(scripts >= 15);
}

#[test]
fn links_in_the_docs_lead_somewhere() {
    for (name, page) in pages() {
        for link in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(std::path::Path::new(&name).with_file_name(link).exists(), "{name}: {link}");
        }
    }
}

#[test]
fn the_picture_of_the_eases_is_current() {
    let folder = Folder::empty();
    folder.kf("eases -o eases.svg").clean();
    let shown = std::fs::read_to_string(in_repository("docs/images/eases.svg")).unwrap();
    assert!(folder.read("eases.svg") == shown, "run `kf eases -o docs/images/eases.svg`");
}

#[test]
fn every_help_ends_with_an_example_and_is_in_the_manual_page() {
    let folder = Folder::empty();
    let manual = folder.kf("man").clean().out;
    for command in [
        "",
        "init",
        "check",
        "preview",
        "render",
        "values",
        "plot",
        "eases",
        "inspect",
        "lsp",
        "completions",
        "man",
    ] {
        let help = folder.kf(&format!("{command} --help")).clean().out;
        assert!(help.lines().last().unwrap().starts_with(&format!("  kf {command}")), "{help}");
        assert!(manual.contains(&format!(".SH \"KF {}", command.to_uppercase())));
    }
    folder.write("complete", folder.kf("completions bash").clean().out);
    folder
        .run(
            "bash",
            "-c '. ./complete; COMP_WORDS=(kf ren); COMP_CWORD=1; _kf kf ren kf; echo $COMPREPLY'",
        )
        .says("render");
}

#[test]
fn init_writes_a_working_animation_and_overwrites_nothing() {
    let folder = Folder::empty();
    folder.kf("init 'my shot'").clean();
    folder.kf("'my shot/Script.kfs'").clean().says("96 written");
    folder
        .write("taken/walk.pov", "mine")
        .kf("init taken --example walk")
        .fails("is there already");
    assert_eq!((folder.list("taken", "").len(), folder.read("taken/walk.pov")), (1, "mine".into()));
}
