//! Makes a scene report each file name that kf could not foresee, and keep its scratch files to
//! itself. Only the copy that povray is given has these edits.
//!
//! A frame's report is the file `FRAME_NUMBER.reads`, beside the side files. After a heading, each
//! line has the number of a file reference, and the name that was used there.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::edits::{Edits, quoted_path};
use super::fill::Fill;
use super::redirect::{redirect_includes, wrap_file_name};
use crate::dependencies::{NameResolution, ReferenceId, SceneDependencies};
use crate::pov::is_word_byte;

const HEADING: &str = "kf reads";

/// Adds the reports and the private names to unlinked edits, and links them.
pub fn add_reports(edits: &mut Edits, dependencies: &SceneDependencies) {
    let mut rewritten = Vec::new();
    for (id, reference) in dependencies.references.iter_enumerated() {
        let is_fixed = matches!(reference.resolution, NameResolution::Fixed(_));
        if !is_fixed && dependencies.can_rewrite(reference) {
            rewritten.push((id, reference));
        }
    }
    let rewritten_files = rewritten.iter().map(|(_, reference)| reference.site.keyword.file);
    let copied = edits.includes_to_copy(dependencies, rewritten_files);

    if rewritten.iter().any(|(_, reference)| reference.resolution == NameResolution::Reported) {
        edits.prepend(report_prelude());
    }
    // The redirection comes first so that it is the outer call, and the original name is reported.
    redirect_includes(edits, dependencies, &copied);

    for (id, reference) in rewritten {
        let Some(operand) = reference.site.operand else { continue };
        let source = dependencies.finder.sources().get(operand.file);
        if let NameResolution::Private(name) = &reference.resolution {
            edits.replace(&source, operand, quoted_path(Fill::Text(private_name(name))));
        } else {
            wrap_file_name(edits, &source, operand, &format!("Kf_Reported({},", id.index()));
        }
    }
}

/// The code that defines the reporting macro, and starts the report with its heading.
fn report_prelude() -> Vec<Fill> {
    let mut fills = vec![Fill::text("#macro Kf_Reported(Kf_Place, Kf_Name) ")];
    fills.extend(start_writing("append"));
    fills.push(Fill::text("Kf_Place, \" \", Kf_Name, \"\\n\") #fclose Kf_Reads Kf_Name #end "));
    fills.extend(start_writing("write"));
    fills.push(Fill::Text(format!("\"{HEADING}\\n\") #fclose Kf_Reads ")));
    fills
}

/// The code that opens the report, and starts a `#write` to it.
fn start_writing(mode: &str) -> [Fill; 3] {
    let rest = format!("\", str(frame_number, 0, 0), \".reads\") {mode} #write (Kf_Reads, ");
    [Fill::text("#fopen Kf_Reads concat(\""), Fill::Folder, Fill::Text(rest)]
}

/// The name of a process's own copy of a scratch file. It keeps the extension, because POV-Ray may
/// tell an image's format from that.
fn private_name(name: &str) -> String {
    let extension = match name.rsplit('.').next() {
        Some(ending) if ending.bytes().all(is_word_byte) => ending,
        _ => "tmp",
    };
    format!("private-{:016x}.{extension}", xxh3_64(name.as_bytes()))
}

/// The references and names in the report that a frame left in `folder`, if it left a sound one.
pub fn read_report(folder: &Path, frame_number: u32) -> Option<BTreeSet<(ReferenceId, String)>> {
    let bytes = fs::read(folder.join(format!("{frame_number}.reads"))).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.lines();
    if lines.next()? != HEADING {
        return None;
    }

    let mut report = BTreeSet::new();
    for line in lines {
        let (number, name) = line.split_once(' ')?;
        let reference = ReferenceId::from_raw(number.parse().ok()?);
        if !name.is_empty() {
            report.insert((reference, name.to_owned()));
        }
    }
    Some(report)
}
