//! Points a scene's `#include`s at side files.
//!
//! A changed include becomes a side file. So does each file on the way to it, because an unchanged
//! includer would lead POV-Ray to the original.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::edits::{Edits, quoted_path};
use super::fill::Fill;
use crate::dependencies::{NameResolution, SceneDependencies};
use crate::source::{FileId, Source, Span};

/// The macro that turns a computed `#include` name into the name of a side file.
const REDIRECT_MACRO: &str = "Kf_Side_File";

/// Points each `#include` that leads to one of the `copied` files at that file's side file.
pub fn redirect_includes(
    edits: &mut Edits,
    dependencies: &SceneDependencies,
    copied: &HashSet<FileId>,
) {
    let mut computed_names = BTreeMap::new();
    for reference in &dependencies.references {
        let Some(operand) = reference.site.operand else { continue };
        let mut targets =
            reference.includes.iter().filter(|(_, file)| copied.contains(file)).peekable();
        let Some(&&(_, first_target)) = targets.peek() else { continue };

        let source = dependencies.finder.sources().get(operand.file);
        if matches!(reference.resolution, NameResolution::Fixed(_)) && !has_slot_in(edits, operand)
        {
            edits.replace(&source, operand, quoted_path(Fill::SideName(first_target)));
        } else {
            computed_names.extend(targets.cloned());
            wrap_file_name(edits, &source, operand, &format!("{REDIRECT_MACRO}("));
        }
    }

    if !computed_names.is_empty() {
        edits.prepend(redirect_macro(computed_names));
    }
}

/// Passes the file name at `operand` through a macro. `call_start` is the call up to its last
/// argument. The `concat` around it makes POV-Ray leave the macro before it opens the file.
pub fn wrap_file_name(edits: &mut Edits, source: &Arc<Source>, operand: Span, call_start: &str) {
    edits.insert(source, operand.start, [Fill::Text(format!("concat(\"\",{call_start}"))]);
    // Other code may close something that ends with the name, and so holds this call.
    edits.insert_ahead(source, operand.end, Fill::text("))"));
}

fn has_slot_in(edits: &Edits, span: Span) -> bool {
    edits.slots(span.file).iter().any(|slot| (span.start..span.end).contains(&slot.span.start))
}

/// The definition of the macro that maps each of these names to its side file.
fn redirect_macro(files_by_name: BTreeMap<String, FileId>) -> Vec<Fill> {
    let heading = format!("#macro {REDIRECT_MACRO}(Kf_Name) #local Kf_Path = Kf_Name; ");
    let mut fills = vec![Fill::Text(heading)];
    for (name, file) in files_by_name {
        fills.push(Fill::Text(format!("#if (strcmp(Kf_Name, \"{name}\") = 0) #local Kf_Path = ")));
        fills.extend(quoted_path(Fill::SideName(file)));
        fills.push(Fill::text("; #end "));
    }
    fills.push(Fill::text("Kf_Path #end "));
    fills
}
