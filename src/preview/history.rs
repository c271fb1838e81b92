//! Writes changes to a script's files, and keeps them for undo and redo.
//!
//! The file on disk is the truth: nothing is written unless it still has the expected bytes.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use crate::edit::Splice;
use crate::files::{decode, name_of, with_replaced, write_whole};
use crate::source::Source;

const MOST_UNDOS: usize = 200;

/// Why an edit was not made.
#[derive(Debug, PartialEq, Eq)]
pub enum EditError {
    /// The script has changed since the page saw it.
    Conflict,
    /// The edit cannot be made, for a reason that the user is told.
    Refused(String),
}

impl From<String> for EditError {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

/// A file's bytes before a change and after it.
pub struct FileChange {
    pub path: PathBuf,
    before: Vec<u8>,
    pub after: Vec<u8>,
}

impl FileChange {
    /// The change that `splices` make to the file that `source` was read from.
    pub fn new(source: &Source, mut splices: Vec<Splice>) -> Result<Self, EditError> {
        if let Some(file) = &source.implied_by {
            let reason = format!(
                "{} has no script to edit; `kf init DIR --from FILE` writes one",
                name_of(file)
            );
            return Err(EditError::Refused(reason));
        }
        // Only ASCII can be put into a file whatever its encoding.
        if splices.iter().any(|splice| splice.span.file != source.id || !splice.text.is_ascii()) {
            return Err(EditError::Refused("this change is one to make by hand".into()));
        }
        let before = read(&source.path)?;
        if decode(before.clone()) != source.text().whole {
            return Err(EditError::Conflict);
        }

        // Working from the end keeps the earlier spans true.
        splices.sort_by_key(|splice| Reverse(splice.span));
        let mut after = before.clone();
        for Splice { span, text } in &splices {
            after = with_replaced(&after, span.start..span.end, text);
        }
        Ok(Self { path: source.path.clone(), before, after })
    }

    /// Writes the change, and returns the one that undoes it.
    fn write(&self) -> Result<Self, EditError> {
        let Self { path, before, after } = self;
        if read(path)? != *before {
            return Err(EditError::Conflict);
        }
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(EditError::Refused(format!("{} is read-only", name_of(path))));
        }
        write_whole(path, after)
            .map_err(|cause| format!("cannot write {}: {cause}", name_of(path)))?;
        Ok(Self { path: path.clone(), before: after.clone(), after: before.clone() })
    }
}

fn read(path: &Path) -> Result<Vec<u8>, EditError> {
    fs::read(path).map_err(|_| EditError::Conflict)
}

/// The changes that would undo and redo the edits so far. The next of each is last in its list.
#[derive(Default)]
pub struct History {
    undos: Vec<FileChange>,
    redos: Vec<FileChange>,
}

impl History {
    pub fn write(&mut self, change: &FileChange) -> Result<(), EditError> {
        self.undos.push(change.write()?);
        if self.undos.len() > MOST_UNDOS {
            self.undos.remove(0);
        }
        self.redos.clear();
        Ok(())
    }

    pub fn undo(&mut self) -> Result<(), EditError> {
        let undo = self.undos.last().ok_or_else(|| nothing_to("undo"))?;
        self.redos.push(undo.write()?);
        self.undos.pop();
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), EditError> {
        let redo = self.redos.last().ok_or_else(|| nothing_to("redo"))?;
        self.undos.push(redo.write()?);
        self.redos.pop();
        Ok(())
    }
}

fn nothing_to(verb: &str) -> EditError {
    EditError::Refused(format!("there is nothing to {verb}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_undo_waits_until_the_file_is_as_the_edit_left_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.kfs");
        fs::write(&path, "old").unwrap();
        let mut history = History::default();
        let change = FileChange { path: path.clone(), before: "old".into(), after: "new".into() };
        history.write(&change).unwrap();

        fs::write(&path, "saved elsewhere").unwrap();
        assert_eq!(history.undo(), Err(EditError::Conflict));
        assert_eq!(fs::read(&path).unwrap(), b"saved elsewhere");

        fs::write(&path, "new").unwrap();
        history.undo().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        history.redo().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }
}
