//! Biovision hierarchy files, as programs really write them.

mod hierarchy;
mod table;
mod words;

use super::clip::{Clip, Format, tidy_names};
use super::text::{expected, lines, miscount, number};
use crate::diagnostic::{Diagnostic, Problems};
use crate::source::Text;
use words::Words;

const USUAL_RATES: [f64; 9] = [12.0, 15.0, 24.0, 30.0, 48.0, 60.0, 90.0, 120.0, 240.0];

/// Where the hierarchy starts, if this is a BVH file. A title or comments may come before it.
pub fn start(text: Text<'_>) -> Option<usize> {
    let opens = |line: &&str| {
        let first = line.split_whitespace().next().unwrap_or_default();
        first.eq_ignore_ascii_case("HIERARCHY") || first == "ROOT"
    };
    lines(&text).take(50).find(opens).map(|line| text.span_of(line).start)
}

pub fn read(text: Text<'_>, start: usize, problems: &mut Problems) -> Result<Clip, Diagnostic> {
    let mut words = Words { text, rest: &text.whole[start..] };
    let mut joints = hierarchy::read(&mut words)?;
    tidy_names(joints.iter_mut().map(|joint| &mut joint.name).collect(), usize::MAX);

    words.expect("Frames")?;
    let declared = words.next();
    words.expect("Frame")?;
    words.expect("Time")?;
    let frame_time = words.next();
    let seconds =
        number(frame_time).ok_or_else(|| expected(text, frame_time, "the seconds between rows"))?;

    let (mut table, rows) = table::read(text, words.rest, &joints, problems)?;
    if rows == 0 && declared.parse() == Ok(0) {
        table = table::at_rest(&joints).collect();
    } else if rows == 0 && joints.iter().any(|joint| !joint.columns.is_empty()) {
        return Err(
            Diagnostic::error("this recording has no whole rows").at(text.span_of(declared))
        );
    }
    if let Some(warning) = miscount(text.span_of(declared), declared, rows) {
        problems.push(warning);
    }
    let usable = (1e-6..=1e6).contains(&seconds);
    if !usable && rows > 1 {
        let warning =
            Diagnostic::warning("this frame time is unusable, so 30 rows a second are assumed");
        problems.push(
            warning
                .at(text.span_of(frame_time))
                .help("set the rate with `fps=` on the MOTION line"),
        );
    }
    let rate = if usable { rate(seconds, frame_time) } else { 30.0 };

    Ok(Clip { format: Format::Bvh, joints, rate, rows: rows.max(1), table, time_column: None })
}

/// Rows a second. `.0083333` means 120, not 120.0005, which would drift off the rows.
fn rate(seconds: f64, written: &str) -> f64 {
    let whole = seconds.recip().round();
    let decimals = written.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    let last_digit = 0.1f64.powi(decimals.min(8) as i32);
    let is_rounding = (whole.recip() - seconds).abs() < last_digit.min(0.002 * seconds);
    // With only two or three digits, a rate that people use is likelier than the nearest whole one.
    let is_exact = (whole * seconds - 1.0).abs() < 1e-12;
    let usual = USUAL_RATES
        .into_iter()
        .find(|rate| !is_exact && (rate.recip() - seconds).abs() < last_digit.min(0.025 * seconds));
    usual.unwrap_or(if is_rounding { whole } else { seconds.recip() })
}
