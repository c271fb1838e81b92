//! Biovision hierarchy files, as programs really write them.

mod hierarchy;
mod rate;
mod rows;
mod words;

use super::clip::{Clip, Format};
use super::text::{check_frame_count, expected, number};
use crate::diagnostic::{Diagnostic, Problems};
use crate::file_type::bvh_hierarchy;
use crate::skeleton::tidy_names;
use crate::source::Text;
use words::Words;

/// The rate of a file whose frame time is unusable, in rows a second.
const FALLBACK_RATE: f64 = 30.0;

/// Reads a BVH file. Flaws that it can mend go to `problems` as warnings.
pub fn read(text: Text<'_>, problems: &mut Problems) -> Result<Clip, Diagnostic> {
    let mut words = Words::new(text, bvh_hierarchy(text.whole).unwrap_or(text.whole));
    let mut joints = hierarchy::read(&mut words)?;
    tidy_names(joints.iter_mut().map(|joint| &mut joint.name).collect(), usize::MAX);

    words.expect("Frames")?;
    let declared_count = words.next();
    words.expect("Frame")?;
    words.expect("Time")?;
    let frame_time = words.next();
    let seconds =
        number(frame_time).ok_or_else(|| expected(text, frame_time, "the seconds between rows"))?;

    let mut rows = rows::read(text, words.unread(), &joints, problems)?;
    if rows.count == 0 {
        if declared_count.parse() == Ok(0) {
            rows.values = rows::rest_row(&joints);
        } else if joints.iter().any(|joint| !joint.columns.is_empty()) {
            let error = Diagnostic::error("this recording has no whole rows");
            return Err(error.at(text.span_of(declared_count)));
        }
    }
    problems.extend(check_frame_count(text, declared_count, rows.count));

    let rate = rate::from_frame_time(seconds, frame_time);
    if rate.is_none() && rows.count > 1 {
        let warning =
            Diagnostic::warning("this frame time is unusable, so 30 rows a second are assumed")
                .at(text.span_of(frame_time))
                .help("set the rate with `fps=` on the MOTION line");
        problems.push(warning);
    }

    let rate = rate.unwrap_or(FALLBACK_RATE);
    Ok(Clip::new(Format::Bvh, joints, rate, rows.values, rows.count.max(1)))
}
