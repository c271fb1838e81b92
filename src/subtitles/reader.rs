//! Reads SRT and WebVTT alike, since people save each under the other's name.
//!
//! A cue is a line with an arrow between two times, and the lines of words after it. All else is passed
//! over: a cue's number or name, WebVTT's header, and its notes and styles.

use super::Cue;
use super::markup::plain_text;
use super::overlaps::without_overlaps;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::MIB;
use crate::source::{Spanned, Text};

pub const LARGEST_FILE: u64 = 16 * MIB;
const MOST_CUES: usize = 100_000;
const MOST_BYTES_IN_A_CUE: usize = 2000;
const ARROW: &str = "-->";

/// The cues in order of time. Where some overlap, they are shown together as one.
pub fn read(text: Text<'_>, problems: &mut Problems) -> Result<Vec<Cue>, Diagnostic> {
    let lines = lines_of(&text);
    let is_web_vtt = text.trim_start().starts_with("WEBVTT");
    let mut cues = Vec::new();
    let mut first_empty_period = None;
    for (index, &line) in lines.iter().enumerate() {
        if !is_timing(line) {
            continue;
        }
        let span = text.span_of(line);
        let Some([start, end]) = times_in(line) else {
            let error = Diagnostic::error("cannot read these times").at(span);
            return Err(error.help("write them like `00:01:02,500 --> 00:01:04,000`"));
        };
        let words = words_of(&lines[index + 1..], is_web_vtt);
        if words.len() > MOST_BYTES_IN_A_CUE {
            return Err(Diagnostic::error(format!(
                "this subtitle is longer than {MOST_BYTES_IN_A_CUE} bytes"
            ))
            .at(span));
        }
        if cues.len() == MOST_CUES {
            return Err(
                Diagnostic::error(format!("there are more than {MOST_CUES} subtitles")).at(span)
            );
        }

        let cue = Cue { start, end, text: plain_text(&words) };
        if end <= start {
            first_empty_period.get_or_insert(span);
        } else if !cue.text.is_empty() {
            cues.push(Spanned { value: cue, span });
        }
    }

    if let Some(span) = first_empty_period {
        problems.push(
            Diagnostic::warning("this subtitle ends before it starts, so it never shows").at(span),
        );
    }
    if !lines.iter().any(|line| is_timing(line)) {
        return Err(
            Diagnostic::error("this file holds no subtitles").help("kf reads SRT and WebVTT")
        );
    }
    without_overlaps(&cues)
}

/// Some files have had their line ends converted twice, and one that was joined from two has a second
/// byte-order mark.
fn lines_of(text: &str) -> Vec<&str> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    text.split(line_end).map(|line| line.trim_matches(['\r', '\u{feff}'])).collect()
}

/// An arrow may be among the words too, but not straight after a time. One that is mistyped counts, so
/// that it gets an error.
fn is_timing(line: &str) -> bool {
    let Some((before, _)) = line.trim_start().split_once("->") else { return false };
    before.starts_with(|first: char| first.is_ascii_digit()) && before.contains(':')
}

/// Any settings after the second time are passed over.
fn times_in(line: &str) -> Option<[f64; 2]> {
    let (start, rest) = line.split_once(ARROW)?;
    Some([seconds_in(start.trim())?, seconds_in(rest.split_whitespace().next()?)?])
}

/// Reads `01:02:03,500` or `02:03.500`.
fn seconds_in(time: &str) -> Option<f64> {
    let parts: Vec<&str> = time.split(':').collect();
    let is_plain = time.bytes().all(|byte| byte.is_ascii_digit() || b":,.".contains(&byte));
    if !is_plain || !(2..=3).contains(&parts.len()) {
        return None;
    }
    let mut seconds = 0.0;
    for part in parts {
        seconds = 60.0 * seconds + part.replace(',', ".").parse::<f64>().ok()?;
    }
    seconds.is_finite().then_some(seconds)
}

/// The words at the start of `lines`, which are those after a cue's times. In WebVTT a blank line ends
/// them. SRT has nothing but a number between its cues, so there they go on past any stray blank lines.
fn words_of(lines: &[&str], is_web_vtt: bool) -> String {
    let mut words: Vec<&str> = Vec::new();
    for &line in lines {
        if is_timing(line) {
            words.pop_if(|last| last.parse::<u32>().is_ok());
            break;
        }
        // YouTube starts a cue with a line of one blank.
        if !line.trim().is_empty() {
            words.push(line.trim());
        } else if is_web_vtt && (line.is_empty() || !words.is_empty()) {
            break;
        }
    }
    words.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    fn cues(text: &str) -> Result<Vec<(f64, f64, String)>, String> {
        let cues = read(Text::new(FileId::new(0), text), &mut Problems::default())
            .map_err(|error| error.to_string())?;
        Ok(cues.into_iter().map(|cue| (cue.start, cue.end, cue.text)).collect())
    }

    #[test]
    fn both_formats_give_the_same_cues_however_they_are_saved() {
        let expected =
            vec![(1.5, 3.0, "A < B & C\n2".to_owned()), (3723.0, 3724.25, "Go --> on".to_owned())];
        let srt = "1\n00:00:01,500 --> 00:00:03,000\n{\\an8}<i>A < B</i> & C\n2\n\n2\n01:02:03,000 --> 01:02:04,250 X1:4\nGo --> on";
        let vtt = "WEBVTT - x\n\nNOTE see\nthis\n\nintro\n00:01.500 --> 00:03.000 line:0\n<v Ann>A &lt; B<00:02.000> &amp; C\n2\n\n\n1:02:03.000-->1:02:04.25\nGo --&gt; on\n";
        for text in [srt, vtt, &srt.replace("\n\n", "\n")] {
            for ending in ["\n", "\r\n", "\r", " \r\r\n"] {
                assert_eq!(cues(&text.replace('\n', ending)), Ok(expected.clone()));
            }
        }
    }

    #[test]
    fn the_quirks_of_real_files_lose_and_add_no_words() {
        let expected = Ok(vec![(1.0, 2.0, "A\nB".to_owned()), (3.0, 4.0, "C".to_owned())]);
        assert_eq!(
            cues("WEBVTT\n\n0:01 --> 0:02\n \nA<br>B\n\n0:03 --> 0:04\n<span class=\"x\">C</span>"),
            expected
        );
        assert_eq!(cues("1\n0:01 --> 0:02\nA\n\nB\n\u{feff}2\n0:03 --> 0:04\n{i}C{/i}"), expected);
        assert!(cues("0:01 --> 0:02\nA\n\n0:03 -> 0:04\nB").unwrap_err().contains("these times"));
    }

    #[test]
    fn cues_that_overlap_are_shown_together() {
        let found = cues("0:02 --> 0:05\nB\n\n0:01 --> 0:03\nA").unwrap();
        assert_eq!(
            found,
            [(1.0, 2.0, "A".into()), (2.0, 3.0, "A\nB".into()), (3.0, 5.0, "B".into())]
        );
    }

    #[test]
    fn faults_and_limits_are_named() {
        assert!(cues("0:01 --> soon\nA").unwrap_err().contains("these times"));
        assert!(cues("Just words").unwrap_err().contains("no subtitles"));
        assert!(cues(&"0:01 --> 0:02\nA\n\n".repeat(11)).unwrap_err().contains("at once"));
        assert!(
            cues(&format!("0:01 --> 0:02\n{}", "<".repeat(2001))).unwrap_err().contains("longer")
        );
    }
}
