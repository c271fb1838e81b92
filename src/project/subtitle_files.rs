//! Reads the files of SUBTITLES lines.

use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems};
use crate::script::{Script, SubtitlesLine};
use crate::subtitles::{self, Cue, LARGEST_FILE};
use crate::timeline::Loaded;

pub fn read_subtitles<'a>(
    script: &'a Script,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Vec<Loaded<'a, SubtitlesLine, Vec<Cue>>> {
    script.subtitles().map(|line| Loaded { line, file: read_cues(line, files, problems) }).collect()
}

fn read_cues(
    line: &SubtitlesLine,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Option<Vec<Cue>> {
    let path = files.find(&line.file, problems)?;
    let cues = match files.read_text(&path, LARGEST_FILE) {
        Ok(source) => subtitles::read(source.text(), problems),
        Err(cause) => Err(Diagnostic::error(format!("cannot read {}: {cause}", path.display()))),
    };
    problems.note(cues.map_err(|error| error.or_at(line.file.span)))
}
