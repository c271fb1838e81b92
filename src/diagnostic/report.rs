//! Diagnostics from any number of files, ready to print.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::Renderer;

use super::excerpt::Excerpt;
use super::lines::line_starts;
use super::message::Message;
use super::problems::Problems;
use super::{Diagnostic, Label, Severity};
use crate::files::real_path;
use crate::source::{FileId, Source, Sources};

/// Everything that one run has to say about its input.
///
/// Several scripts may read one file, as the shots of a film do. A mistake in it is reported once.
#[derive(Clone, Debug, Default)]
pub struct Report {
    messages: Vec<Message>,
    /// The [`canonical`] form of each message, by which a repeat is recognised.
    said: HashSet<Message>,
    /// These counts include the problems that were too many to keep.
    pub errors: usize,
    pub warnings: usize,
}

impl Report {
    /// Adds problems in the order of their files and lines, less what the report said before. Those
    /// with no place are about `file`.
    pub fn add(&mut self, sources: &Sources, file: FileId, problems: impl Into<Problems>) {
        let Problems { mut kept, errors, warnings } = problems.into();
        self.errors += errors;
        self.warnings += warnings;

        kept.sort_by_key(|diagnostic| match diagnostic.labels.first() {
            Some(main) => (main.span.file, main.span.start),
            None => (file, usize::MAX),
        });

        let mut quoter = Quoter { sources, files: HashMap::new() };
        let mut newly_said = Vec::new();
        for diagnostic in kept {
            let message = quoter.message(diagnostic, file);
            let canonical = canonical(&message);
            if self.said.contains(&canonical) {
                self.uncount(message.severity);
            } else {
                newly_said.push(canonical);
                self.messages.push(message);
            }
        }
        self.said.extend(newly_said);
    }

    /// Adds a problem that belongs to no file.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let Diagnostic { severity, message: title, help, .. } = diagnostic;
        match severity {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
            Severity::Note => {}
        }

        let message = Message { severity, title, file: None, excerpts: Vec::new(), help };
        self.said.insert(canonical(&message));
        self.messages.push(message);
    }

    /// Adds another report, less what this one says already.
    pub fn append(&mut self, other: Self) {
        self.errors += other.errors;
        self.warnings += other.warnings;
        for message in other.messages {
            let is_new = self.said.insert(canonical(&message));
            if is_new {
                self.messages.push(message);
            } else {
                self.uncount(message.severity);
            }
        }
    }

    fn uncount(&mut self, severity: Severity) {
        match severity {
            Severity::Error => self.errors -= 1,
            Severity::Warning => self.warnings -= 1,
            Severity::Note => {}
        }
    }

    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Each message as plain text.
    pub fn plain_texts(&self) -> Vec<String> {
        self.render(&Renderer::plain())
    }

    /// Each message as text that is coloured for a terminal.
    pub fn styled_texts(&self) -> Vec<String> {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> Vec<String> {
        let mut texts = Vec::new();
        let mut hidden = self.errors + self.warnings;
        for message in &self.messages {
            texts.push(message.render(renderer));
            if message.severity != Severity::Note {
                hidden -= 1;
            }
        }

        if hidden > 0 {
            texts.push(format!("... and {hidden} more"));
        }
        texts
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut report = Self::default();
        report.push(diagnostic);
        report
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.plain_texts().join("\n\n"))
    }
}

impl std::error::Error for Report {}

/// A form of a message that is the same whichever script led to it, and by whichever path.
fn canonical(message: &Message) -> Message {
    let mut canonical = message.clone();
    if canonical.excerpts.is_empty() {
        canonical.file = message.file.as_deref().map(real_name);
    } else {
        canonical.file = None;
    }
    for excerpt in &mut canonical.excerpts {
        excerpt.file = real_name(&excerpt.file);
    }
    canonical
}

fn real_name(file: &str) -> String {
    real_path(Path::new(file)).display().to_string()
}

/// Quotes the lines of diagnostics. It fetches each file, and finds its lines, only once.
struct Quoter<'a> {
    sources: &'a Sources,
    files: HashMap<FileId, QuotedFile>,
}

struct QuotedFile {
    source: Arc<Source>,
    line_starts: Vec<usize>,
}

impl Quoter<'_> {
    fn message(&mut self, diagnostic: Diagnostic, file: FileId) -> Message {
        Message {
            severity: diagnostic.severity,
            title: diagnostic.message,
            file: Some(self.sources.path(file).display().to_string()),
            excerpts: diagnostic.labels.into_iter().map(|label| self.excerpt(label)).collect(),
            help: diagnostic.help,
        }
    }

    fn excerpt(&mut self, Label { span, note }: Label) -> Excerpt {
        let file = self.files.entry(span.file).or_insert_with(|| {
            let source = self.sources.get(span.file);
            let line_starts = line_starts(source.bytes()).collect();
            QuotedFile { source, line_starts }
        });
        Excerpt::new(&file.source, &file.line_starts, span, note)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reports, on behalf of `script`, a mistake on the second line of the file `included`.
    fn add_mistake(report: &mut Report, script: &str, included: &Path) {
        let sources = Sources::default();
        let script = sources.add_bytes(Path::new(script), Vec::new());
        let included = sources.add_bytes(included, b"FRAMES:2\nKEYS:A:1=0:quad-inn:2=1".to_vec());
        let mistake = Diagnostic::error("unknown ease")
            .at(included.span(14, 32))
            .help("did you mean `quad-in`?");
        report.add(&sources, script.id, mistake);
    }

    #[test]
    fn a_mistake_in_a_shared_file_is_reported_once_by_whichever_path() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("shots")).unwrap();
        let direct = folder.path().join("common.kfs");
        let roundabout = folder.path().join("shots/../common.kfs");

        let mut shot = Report::default();
        add_mistake(&mut shot, "shots/close.kfs", &roundabout);

        let mut film = Report::default();
        add_mistake(&mut film, "wide.kfs", &direct);
        film.append(shot);
        add_mistake(&mut film, "film.kfs", &direct);
        assert_eq!(film.errors, 1);
        assert_eq!(film.plain_texts().len(), 1);

        add_mistake(&mut film, "film.kfs", &folder.path().join("other.kfs"));
        assert_eq!(film.errors, 2);
    }

    #[test]
    fn a_mistake_with_no_place_is_reported_for_each_script() {
        let sources = Sources::default();
        let mut report = Report::default();
        for name in ["wide.kfs", "close.kfs"] {
            let script = sources.add_bytes(Path::new(name), Vec::new());
            report.add(&sources, script.id, Diagnostic::error("there is no SOURCE"));
        }
        assert_eq!(report.errors, 2);
    }

    #[test]
    fn a_fix_replaces_only_the_misspelt_word() {
        let mut report = Report::default();
        add_mistake(&mut report, "wide.kfs", Path::new("common.kfs"));

        let message = &report.messages()[0];
        let (range, replacement) = message.fix().unwrap();
        assert_eq!(&message.excerpts[0].spanned[range], "quad-inn");
        assert_eq!(replacement, "quad-in");
    }
}
