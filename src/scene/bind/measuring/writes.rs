//! Sends the files that a scene writes to the scratch folder, so that the user's stays as it was.

use crate::dependencies::{FileReference, SceneDependencies};
use crate::diagnostic::{Diagnostic, Problems};
use crate::scene::edits::Edits;
use crate::scene::fill::Fill;
use crate::scene::redirect::wrap_file_name;

/// The end of the macro that gives a file's name in the scratch folder. The last 60 characters of
/// the name are kept, with `_` in place of whatever could lead to another folder.
const SCRATCH_NAME: &str = "own-\"; \
    #local Kf_At = max(1, strlen(Kf_Name) - 59); \
    #while (Kf_At <= strlen(Kf_Name)) \
    #local Kf_Code = asc(substr(Kf_Name, Kf_At, 1)); \
    #local Kf_Is_Plain = (Kf_Code > 44 & Kf_Code < 123 & Kf_Code != 47 & Kf_Code != 58 & Kf_Code != 92); \
    #local Kf_Path = concat(Kf_Path, chr((Kf_Is_Plain ? Kf_Code : 95))); \
    #local Kf_At = Kf_At + 1; #end Kf_Path #end ";

/// The macro that gives the scratch copy of a file if the scene has written one.
const READ_NAME: &str = "#macro Kf_Read_Name(Kf_Name) \
    #local Kf_Copy = concat(\"\", Kf_Written_Name(Kf_Name)); \
    #if (!file_exists(Kf_Copy)) #local Kf_Copy = Kf_Name; #end Kf_Copy #end ";

/// Redirects each name that is written, and each that may read one of those back. A file that the
/// scene writes only to read back is left alone, as every run has its own copy of that.
pub fn redirect_writes(
    dependencies: &SceneDependencies,
    edits: &mut Edits,
    problems: &mut Problems,
) {
    if !dependencies.references.iter().any(leaves_file_behind) {
        return;
    }
    edits.prepend([
        Fill::text("#macro Kf_Written_Name(Kf_Name) #local Kf_Path = \""),
        Fill::Folder,
        Fill::text(SCRATCH_NAME),
        Fill::text(READ_NAME),
    ]);

    for reference in &dependencies.references {
        let call = if leaves_file_behind(reference) {
            "Kf_Written_Name("
        } else if dependencies.may_read_written_file(reference) {
            "Kf_Read_Name("
        } else {
            continue;
        };
        match reference.site.operand {
            Some(operand) if dependencies.can_rewrite(reference) => {
                let source = dependencies.finder.sources().get(operand.file);
                wrap_file_name(edits, &source, operand, call);
            }
            _ if reference.writes() => {
                let message = "kf cannot measure this scene without letting it write to your files";
                let hint = "give this file a plain name, with `/` and not `\\` between its folders";
                problems.push(Diagnostic::error(message).at(reference.site.keyword).help(hint));
            }
            _ => {}
        }
    }
}

fn leaves_file_behind(reference: &FileReference) -> bool {
    reference.writes() && !reference.is_private()
}
