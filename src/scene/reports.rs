//! The copy of a scene that povray is given. It reports each name that kf could not foresee, and
//! keeps its scratch files to itself.
//!
//! A frame's report is the file `FRAME_NUMBER.reads`, beside the side files. After a heading, each
//! line has the number of a place in the survey, and the name that was used there.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::edits::quoted_path;
use super::{Fill, Scene};
use crate::pov::is_word_byte;
use crate::survey::{Access, Survey, Use, UseId};

const HEADING: &str = "kf reads";

fn open_report(mode: &str) -> [Fill; 3] {
    let rest = format!("\", str(frame_number, 0, 0), \".reads\") {mode} #write (Kf_Report, ");
    [Fill::text("#fopen Kf_Report concat(\""), Fill::Folder, Fill::Text(rest)]
}

impl Scene {
    /// With `saves_light`, it also gets the additions for that.
    pub fn with_reports(&self, survey: &Survey, saves_light: bool) -> Self {
        let is_changed = |(_, used): &(UseId, &Use)| {
            !matches!(used.access, Access::Fixed(_)) && survey.can_rewrite(used)
        };
        let changed: Vec<(UseId, &Use)> =
            survey.uses.iter_enumerated().filter(is_changed).collect();
        let mut edits = self.edits.clone();
        if saves_light {
            edits.allow_saved_light(survey);
        }
        let files = changed
            .iter()
            .map(|(_, used)| used.site.keyword.file)
            .chain(edits.files.keys().copied());
        let mut copied = survey.with_includers(files);
        copied.remove(&self.main().id);

        if changed.iter().any(|(_, used)| used.access == Access::Reported) {
            let mut fills = vec![Fill::text("#macro Kf_Reported(Kf_Place, Kf_Name) ")];
            fills.extend(open_report("append"));
            fills.push(Fill::text(
                "Kf_Place, \" \", Kf_Name, \"\\n\") #fclose Kf_Report Kf_Name #end ",
            ));
            fills.extend(open_report("write"));
            fills.push(Fill::Text(format!("\"{HEADING}\\n\") #fclose Kf_Report ")));
            edits.prepend(fills);
        }
        // First, so that what is reported is the name before it is redirected.
        edits.redirect(survey, &copied);
        for (id, used) in changed {
            let Some(operand) = used.site.operand else { continue };
            let source = survey.finder.sources().get(operand.file);
            match &used.access {
                Access::Private(name) => {
                    // An image's format may be told from its extension.
                    let extension =
                        name.rsplit('.').next().filter(|end| end.bytes().all(is_word_byte));
                    let private = format!(
                        "private-{:016x}.{}",
                        xxh3_64(name.as_bytes()),
                        extension.unwrap_or("tmp")
                    );
                    edits.replace(&source, operand, quoted_path(Fill::Text(private)));
                }
                _ => edits.wrap(&source, operand, &format!("Kf_Reported({},", id.index())),
            }
        }
        Self::assemble(self.edits.clone(), edits, self.precision)
    }
}

/// The places and names in the report that a frame left in `folder`, if it left one.
pub fn read_report(folder: &Path, frame_number: u32) -> Option<BTreeSet<(UseId, String)>> {
    let bytes = fs::read(folder.join(format!("{frame_number}.reads"))).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.lines();
    lines.next().filter(|first| *first == HEADING)?;
    let entry = |line: &str| {
        let (place, name) = line.split_once(' ')?;
        Some((UseId::from_raw(place.parse().ok()?), name.to_owned()))
    };
    lines
        .map(entry)
        .filter(|entry| entry.as_ref().is_none_or(|(_, name)| !name.is_empty()))
        .collect()
}
