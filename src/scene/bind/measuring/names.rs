//! The names that a measuring copy of a scene shares with the code that asks about it.

use crate::scene::edits::quoted_path;
use crate::scene::fill::Fill;

pub const START_FILE: &str = "start.inc";
/// The file that is included after each part, when that has been declared as `Kf_Part`.
pub const PART_FILE: &str = "part.inc";
pub const END_FILE: &str = "end.inc";
/// The file behind the handle `Kf_Report`.
pub const REPORT_FILE: &str = "report.txt";

/// The vector that the asker may add to each MOVE's translation, and the code that adds it.
pub const NUDGE: &str = "Kf_Nudge";
pub const NUDGE_CODE: &str = "translate Kf_Nudge ";

/// The identifier of the wanted object that has this index.
pub fn kept_object(index: usize) -> String {
    format!("Kf_Object_{index}")
}

/// The directive that includes one of the files above.
pub fn include_code(file: &str) -> Vec<Fill> {
    let mut fills = vec![Fill::text("#include ")];
    fills.extend(quoted_path(Fill::text(file)));
    fills.push(Fill::text(" "));
    fills
}
