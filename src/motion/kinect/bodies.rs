//! Chooses one of the people in a table, whom the SDK calls bodies.

use crate::diagnostic::{Diagnostic, Problems, Severity};

/// Refuses a `body=` that asks for any but the first, in a recording that has only one.
pub fn check_single(wanted: Option<usize>) -> Result<(), Diagnostic> {
    match wanted {
        None | Some(1) => Ok(()),
        Some(_) => {
            Err(Diagnostic::error("this recording holds only one body").help("remove `body=`"))
        }
    }
}

/// The id of the `wanted`th of several bodies, counted from 1 in order of appearance. A number
/// beyond their count may be an id itself.
pub fn choose<'a>(
    ids: &[&'a str],
    wanted: Option<usize>,
    problems: &mut Problems,
) -> Result<&'a str, Diagnostic> {
    let count = ids.len();
    let Some(wanted) = wanted else {
        let message = format!("this recording holds {count} bodies, and the first is played");
        let note = Diagnostic::new(Severity::Note, message);
        problems.push(note.help("choose one with `body=N` on the MOTION line"));
        return Ok(ids[0]);
    };

    let found = ids.get(wanted - 1).or_else(|| ids.iter().find(|id| id.parse() == Ok(wanted)));
    found.copied().ok_or_else(|| {
        Diagnostic::error(format!("there is no body {wanted}: the recording holds {count} bodies"))
    })
}
