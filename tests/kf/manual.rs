//! The docs, the help, and getting started.

use std::collections::BTreeSet;
use std::path::Path;

use crate::support::{Folder, in_repository};

/// A fenced block of a page.
struct CodeBlock<'a> {
    language: &'a str,
    /// The file name after the language, which is empty if there is none.
    file: &'a str,
    text: &'a str,
}

fn code_blocks(page: &str) -> Vec<CodeBlock<'_>> {
    let mut blocks = Vec::new();
    for fenced in page.split("```").skip(1).step_by(2) {
        let Some((label, text)) = fenced.split_once('\n') else { continue };
        let mut words = label.split(' ');
        let language = words.next().unwrap();
        blocks.push(CodeBlock { language, file: words.next().unwrap_or(""), text });
    }
    blocks
}

/// The path and the text of the README, and of each page of the docs.
fn pages() -> Vec<(String, String)> {
    let docs = in_repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut pages = Vec::new();
    for path in docs.chain([in_repository("README.md")]) {
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push((path.display().to_string(), std::fs::read_to_string(path).unwrap()));
        }
    }
    pages
}

/// A script with a SOURCE or a SHOT must make its frames without a warning, and any other its values.
fn run_script(folder: &Folder, text: &str) {
    let has_length = text.contains("FRAMES") || text.contains("SHOT");
    let has_scene = text.contains("SOURCE") || text.contains("SHOT");
    folder.write("block.kfs", format!("{}{text}", if has_length { "" } else { "FRAMES:48\n" }));
    folder.kf(if has_scene { "block.kfs" } else { "values block.kfs" }).clean();
}

/// A block named `values` or `out/FILE` claims lines that the script before it gives. One with any
/// other name is saved under it, for the scripts after it on its page.
#[test]
fn every_script_in_the_docs_runs_and_gives_what_they_claim() {
    let [scripts, claims] = try_pages(false);
    assert!(scripts >= 15 && claims >= 6);
}

#[test]
#[ignore = "needs povray"]
fn so_does_every_script_that_measures_its_scene() {
    let [scripts, _] = try_pages(true);
    assert!(scripts >= 2);
}

fn measures_a_scene(page: &str) -> bool {
    let mut scripts = code_blocks(page).into_iter().filter(|block| block.language == "kfs");
    let words = ["_extent(", "center(", "ground(", ":fit", ":lights=", ":follow=", "BODY:"];
    scripts.any(|script| words.iter().any(|word| script.text.contains(word)))
}

/// Runs the pages that need povray, or the others. Returns how many scripts and claims they have.
fn try_pages(with_povray: bool) -> [usize; 2] {
    let mut scripts = 0;
    let mut claims = 0;
    for (name, page) in pages() {
        if measures_a_scene(&page) != with_povray {
            continue;
        }
        let folder = Folder::empty();
        folder
            .write("jacks.bvh", std::fs::read(in_repository("examples/mocap/jacks.bvh")).unwrap());
        folder.write("test.pov", std::fs::read(in_repository("test.pov")).unwrap());
        folder.kf("init . --example film").clean();
        for CodeBlock { language, file, text } in code_blocks(&page) {
            println!("{name}:\n{text}");
            if file == "values" || file.starts_with("out/") {
                let given = if file == "values" {
                    folder.kf("values block.kfs").out
                } else {
                    folder.read(file)
                };
                assert!(
                    text.lines().all(|claim| given.lines().any(|line| line == claim)),
                    "{given}"
                );
                claims += 1;
            } else if !file.is_empty() {
                folder.write(file, text);
            }
            if language == "kfs" {
                run_script(&folder, text);
                scripts += 1;
            }
        }
    }
    [scripts, claims]
}

fn long_options<'a>(texts: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let words = texts
        .flat_map(|text| text.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '-'));
    words.filter(|word| word.starts_with("--") && word.len() > 2).map(String::from).collect()
}

/// The long options in the first column of the tables on some pages of the docs.
fn documented_options(pages: &[&str]) -> BTreeSet<String> {
    let mut text = String::new();
    for page in pages {
        text += &std::fs::read_to_string(in_repository(&format!("docs/{page}.md"))).unwrap();
    }
    let rows = text.lines().filter(|line| line.starts_with("| `-"));
    long_options(rows.filter_map(|row| row.split('|').nth(1)))
}

#[test]
fn the_tables_of_options_match_the_help() {
    for (command, pages) in
        [("", &["commands"][..]), ("render", &["commands", "rendering"]), ("preview", &["preview"])]
    {
        let help = Folder::empty().kf(&format!("{command} --help")).out;
        let listed = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let mut offered = long_options(listed.filter_map(|line| line.split("  ").next()));
        // The tables give `-o` by its letter.
        offered.retain(|option| !["--help", "--version", "--output"].contains(&option.as_str()));
        let mut documented = documented_options(pages);
        if command == "render" {
            documented.remove("--ini");
        }
        assert_eq!(documented, offered, "kf {command}");
    }
}

/// What a page's headings are called in links.
fn anchors(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
}

#[test]
fn links_in_the_docs_lead_somewhere() {
    for (name, page) in pages() {
        for link in page.split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() {
                name.clone().into()
            } else {
                Path::new(&name).with_file_name(file)
            };
            assert!(path.exists(), "{name}: {link}");
            assert!(
                section.is_empty() || anchors(&path).iter().any(|anchor| anchor == section),
                "{name}: {link}"
            );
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
    assert_eq!(folder.list("taken", "").len(), 1);
    assert_eq!(folder.read("taken/walk.pov"), "mine");
}
