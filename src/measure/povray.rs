//! One run of povray on a copy of a scene.
//!
//! It runs in the scene's folder, so that it finds the scene's files, and writes only in a scratch
//! folder. It is given none of the user's options but those that can change what the scene builds.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::questions::{Answer, Questions};
use super::views::ViewLayout;
use crate::dependencies::ReferenceId;
use crate::diagnostic::{Diagnostic, line_span};
use crate::files::{MIB, entries, name_of, or_here, read_limited};
use crate::frames::Moment;
use crate::picture::{Depth, ImageFormat, Picture};
use crate::pov::FileKind;
use crate::process::{Process, TICK};
use crate::programs::{
    LOG_FILE, LogMessage, find_povray, gui_arguments, is_gui, make_scratch, unwrapped_lines,
};
use crate::scene::{Binding, END_FILE, Filler, PART_FILE, REPORT_FILE, START_FILE, read_report};
use crate::source::FileId;
use crate::timeline::Timeline;

const SCENE_FILE: &str = "scene.pov";
const IMAGE_STEM: &str = "silhouettes";
/// The scene makes this file once its report is whole.
const DONE_FILE: &str = "done.txt";
const LARGEST_FILE: u64 = 256 * MIB;

/// How often a slow run looks for an edit.
const PATIENCE: Duration = Duration::from_secs(1);

/// At quality 0, every surface is opaque and no light is worked out. One thread gives the same
/// pixels on any machine.
const FIXED_ARGUMENTS: [&str; 14] = [
    "-D",
    "-P",
    "-V",
    "-C",
    "-GR",
    "-GS",
    "-GD",
    "-A",
    "+Q0",
    "+UA",
    "+FN",
    "+WT1",
    "+SU",
    "Warning_Level=0",
];

/// All that one run needs.
pub struct Run<'a> {
    pub binding: &'a Binding,
    pub timeline: &'a Timeline,
    pub questions: &'a Questions,
    pub layout: Option<&'a ViewLayout>,
    pub arguments: Vec<String>,
    pub moment: Moment,
    pub frame_number: u32,
    /// Whether to give up once one of the scene's files has been saved again.
    pub yields_to_edits: bool,
}

pub struct Outcome {
    pub answer: Answer,
    /// The file names that the scene computed, if it computes any.
    pub names: Option<BTreeSet<(ReferenceId, String)>>,
}

/// One of the files that the copy includes.
pub struct QuestionFile {
    name: &'static str,
    pub code: String,
}

impl Run<'_> {
    /// `prefix` is the path of the scratch folder, with a slash.
    pub fn question_files(&self, prefix: &str) -> [QuestionFile; 3] {
        let Questions { at_start, for_each_part, at_end, .. } = self.questions;
        let start = format!("#declare Kf_Part_Number = 0;\n{at_start}");
        let part = format!("{for_each_part}#declare Kf_Part_Number = Kf_Part_Number + 1;\n");

        let mut end = format!("{at_end}#fclose Kf_Report\n");
        end += &format!("#fopen Kf_Done \"{prefix}{DONE_FILE}\" write\n#fclose Kf_Done\n");
        match self.layout {
            Some(layout) => end += &layout.camera_code(),
            None => end += "#error \"kf needs no image\"\n",
        }
        [(START_FILE, start), (PART_FILE, part), (END_FILE, end)]
            .map(|(name, code)| QuestionFile { name, code: in_modern_language(&code) })
    }
}

/// Makes code mean the same in a scene of any version. Version 3.7 itself would change the way that
/// POV-Ray treats the scene's gamma.
fn in_modern_language(code: &str) -> String {
    format!("#declare Kf_Version = version;\n#version 3.6;\n{code}#version Kf_Version;\n")
}

pub fn run_povray(run: &Run<'_>, given_program: Option<&Path>) -> Result<Outcome, Diagnostic> {
    let Ok(program) = find_povray(given_program) else {
        let missing = match given_program {
            Some(path) => format!("there is no program {}", path.display()),
            None => "povray is not on PATH".to_owned(),
        };
        return Err(Diagnostic::error(format!(
            "kf needs POV-Ray to measure the scene, and {missing}"
        ))
        .help("install POV-Ray, or use the output folder of a run that has measured this scene"));
    };
    try_run(run, &program).map_err(|error| match error.downcast::<Diagnostic>() {
        Ok(diagnostic) => diagnostic,
        Err(error) => Diagnostic::error(format!("cannot measure the scene: {error:#}")),
    })
}

fn try_run(run: &Run<'_>, program: &Path) -> Result<Outcome> {
    let scratch = make_scratch()?;
    let folder = scratch.path();
    let originals = write_files(run, folder)
        .with_context(|| format!("cannot write in {}", folder.display()))?;
    let process =
        Process::start(&mut command(run, program, folder)?).context("cannot start povray")?;

    let mut next_look = Instant::now() + PATIENCE;
    // povray sleeps for a while before it exits, so its files are taken as soon as they are whole.
    loop {
        let has_ended = process.exit_status().is_some();
        if let Some(answer) = read_answer(run, folder)? {
            return Ok(Outcome { answer, names: read_report(folder, run.frame_number) });
        }
        if has_ended {
            return Err(failure(run, folder, &originals).into());
        }
        // A scene with an endless loop would otherwise hold a core even after it has been mended.
        if run.yields_to_edits && Instant::now() > next_look {
            let files = run.binding.finder.sources().revisions();
            ensure!(files.changed().next().is_none(), "its files have changed");
            next_look = Instant::now() + PATIENCE;
        }
        thread::sleep(TICK);
    }
}

/// Returns the user's file behind the name of each file that stands for one.
fn write_files(run: &Run<'_>, folder: &Path) -> io::Result<HashMap<String, FileId>> {
    let prefix = format!("{}/", folder.display()).replace('\\', "/");
    for file in run.question_files(&prefix) {
        fs::write(folder.join(file.name), file.code)?;
    }

    let scene = run.binding.scene.with_reports(run.binding.dependencies(), false);
    let mut filler = Filler::new(&scene, run.timeline, &prefix);
    filler.go_to(run.moment);
    let mut main = File::create(folder.join(SCENE_FILE))?;
    filler.stream(None, |piece| main.write_all(piece))?;

    let mut originals = HashMap::from([(SCENE_FILE.to_owned(), scene.main().id)]);
    for side_file in filler.side_files().to_vec() {
        let mut file = File::create(folder.join(&side_file.name))?;
        filler.stream(Some(&side_file), |piece| file.write_all(piece))?;
        originals.insert(side_file.name, side_file.original);
    }
    Ok(originals)
}

fn command(run: &Run<'_>, program: &Path, folder: &Path) -> io::Result<Command> {
    let library = &run.binding.finder.options.library;
    let mut arguments = run.arguments.clone();
    arguments.extend(FIXED_ARGUMENTS.map(String::from));
    arguments.extend(library.paths.iter().map(|path| format!("+L\"{}\"", path.display())));
    arguments.push(format!("+I\"{}\"", folder.join(SCENE_FILE).display()));
    arguments.push(format!("+O\"{}.png\"", folder.join(IMAGE_STEM).display()));

    let mut command = Command::new(program);
    command.current_dir(or_here(&library.working_folder));
    command.stdin(Stdio::null()).stdout(Stdio::null());
    // A povray.ini may run commands and write logs. kf has read its library paths, if it found it.
    if !library.paths.is_empty() {
        let empty_ini = folder.join("empty.ini");
        fs::write(&empty_ini, "")?;
        command.env("POVINI", empty_ini);
    }
    if is_gui(program) {
        command.args(gui_arguments(arguments, folder, &library.working_folder)?);
        command.stderr(Stdio::null());
    } else {
        command.args(arguments).stderr(File::create(folder.join(LOG_FILE))?);
    }
    Ok(command)
}

/// The answer, if povray has written all of it.
fn read_answer(run: &Run<'_>, folder: &Path) -> Result<Option<Answer>> {
    if !folder.join(DONE_FILE).exists() {
        return Ok(None);
    }
    let mut silhouettes = Vec::new();
    if let Some(layout) = run.layout {
        let Some(image) = whole_image(folder) else { return Ok(None) };
        let picture = Picture::decode(&image)?;
        let is_as_asked = picture.layout.depth == Depth::Eight
            && picture.bytes.len() == 4 * layout.width * layout.height;
        ensure!(is_as_asked, "povray wrote an image of another kind than kf asked for");
        silhouettes = layout.read(&picture);
    }
    let report = read_limited(&folder.join(REPORT_FILE), LARGEST_FILE)?;
    Ok(Some(Answer { report: String::from_utf8_lossy(&report).into_owned(), silhouettes }))
}

fn whole_image(folder: &Path) -> Option<Vec<u8>> {
    // In a loop, povray adds the frame's number to the name.
    let path = entries(folder)
        .find(|path| name_of(path).starts_with(IMAGE_STEM) && name_of(path).ends_with(".png"))?;
    let image = read_limited(&path, LARGEST_FILE).ok()?;
    if ImageFormat::Png.is_whole(&image) { Some(image) } else { None }
}

/// POV-Ray's first error, at its place in the user's files.
fn failure(run: &Run<'_>, folder: &Path, originals: &HashMap<String, FileId>) -> Diagnostic {
    let log = read_limited(&folder.join(LOG_FILE), LARGEST_FILE).unwrap_or_default();
    let lines = unwrapped_lines(&String::from_utf8_lossy(&log));
    let mut messages = lines.iter().filter_map(|line| LogMessage::parse(line));
    let Some(message) = messages.find(|message| message.is_fatal) else {
        let last = lines.iter().rfind(|line| !line.trim().is_empty()).map_or("", String::as_str);
        // A carriage return parts the reports of progress on one line.
        let last = last.trim_end().rsplit('\r').next().unwrap_or_default();
        return Diagnostic::error(format!("POV-Ray stopped while kf measured the scene: {last}"));
    };

    let error =
        Diagnostic::error(format!("POV-Ray failed while kf measured the scene: {}", message.text));
    let finder = &run.binding.finder;
    let Some((name, line)) = message.place else { return error };
    let source = match Path::new(name).strip_prefix(folder) {
        Ok(own) => originals.get(name_of(own)).map(|&file| finder.sources().get(file)),
        Err(_) => finder
            .locate(FileKind::INCLUDE, name)
            .and_then(|path| finder.sources().read_bytes(&path).ok()),
    };
    match source.and_then(|source| line_span(&source, line)) {
        Some(span) => error.at(span),
        None => error,
    }
}
