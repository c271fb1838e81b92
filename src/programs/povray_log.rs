//! Finds the errors and the warnings in what povray prints.

/// The column at which POV-Ray breaks a line, even inside a file's name.
const WRAP_COLUMN: usize = 80;
/// A message's kind, such as `Possible Parse Error`, is shorter than this.
const LONGEST_KIND: usize = 30;

/// An error or a warning.
#[derive(Debug, PartialEq, Eq)]
pub struct LogMessage<'a> {
    /// The file as povray names it, and the line in it.
    pub place: Option<(&'a str, usize)>,
    pub text: &'a str,
    pub is_fatal: bool,
}

/// The CPU seconds that a run of povray spent on each stage of one image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PovrayTimes {
    pub parse: f64,
    pub trace: f64,
}

impl PovrayTimes {
    /// Reads the statistics in a log. Some builds give no CPU times.
    pub fn of(log: &str) -> Option<Self> {
        let parse = cpu_seconds(log, "Parse Time:")? + cpu_seconds(log, "Bounding Time:")?;
        Some(Self { parse, trace: cpu_seconds(log, "Trace Time:")? })
    }
}

/// The figure on the line after a heading, as in `using 1 thread(s) with 0.008 CPU-seconds total`.
fn cpu_seconds(log: &str, heading: &str) -> Option<f64> {
    let line = log.split_once(heading)?.1.lines().nth(1)?;
    line.split_once(" CPU-seconds")?.0.rsplit(' ').next()?.parse().ok()
}

/// The lines of a log as they were before POV-Ray wrapped them, each with its place in front.
pub fn unwrapped_lines(log: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut was_full = false;
    for line in log.lines() {
        let ends_file_name = was_full && (!line.contains(' ') || line.contains("' line "));
        let continues = (line.starts_with(' ') || ends_file_name) && !line.starts_with("File '");
        match lines.last_mut() {
            Some(last) if continues => last.push_str(line),
            _ => lines.push(line.to_owned()),
        }
        was_full = line.len() >= WRAP_COLUMN;
    }
    with_places_in_front(lines)
}

/// A log file, unlike standard error, gives a message's place on a line of its own, and then some
/// lines of the scene. This puts such a log in the other form.
fn with_places_in_front(lines: Vec<String>) -> Vec<String> {
    let mut joined = Vec::new();
    let mut place: Option<String> = None;
    for line in lines {
        let is_message = line.starts_with("Parse ") || line.starts_with("Possible Parse ");
        if let Some(rest) = line.strip_prefix("File:")
            && let Some((file, number)) = rest.rsplit_once(" Line: ")
        {
            place = Some(format!("File '{}' line {number}: ", file.trim()));
        } else if is_message || place.is_none() {
            joined.push(place.take().unwrap_or_default() + &line);
        }
    }
    joined
}

impl<'a> LogMessage<'a> {
    /// Reads a line such as `File 'a.pov' line 5: Parse Error: text`, whose place may be missing.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut place = None;
        let mut rest = line;
        if let Some(placed) = line.strip_prefix("File '")
            && let Some((file, after_file)) = placed.split_once("' line ")
            && let Some((number, after_number)) = after_file.split_once(": ")
        {
            place = number.parse().ok().map(|number| (file, number));
            rest = after_number;
        }

        let (kind, text) = rest.split_once(": ")?;
        let is_error = kind.ends_with("Error");
        if kind.len() >= LONGEST_KIND || !(is_error || kind.ends_with("Warning")) {
            return None;
        }
        Some(Self { place, text: text.trim(), is_fatal: is_error && !kind.starts_with("Possible") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_has_messages(log: &str, expected: &[LogMessage<'_>]) {
        let lines = unwrapped_lines(log);
        let messages: Vec<_> = lines.iter().filter_map(|line| LogMessage::parse(line)).collect();
        assert_eq!(messages, expected);
    }

    fn warning(text: &str) -> LogMessage<'_> {
        LogMessage { place: None, text, is_fatal: false }
    }

    #[test]
    fn a_message_is_joined_wherever_it_was_wrapped() {
        let file = format!("{}/a.inc", "d".repeat(83));
        let (start, end) = file.split_at(74);
        let log = format!(
            "File '{start}\n{end}' line 12: Parse Error: Expected 'object', undeclared\n identifier found\nRender failed"
        );
        let text = "Expected 'object', undeclared identifier found";
        assert_has_messages(&log, &[LogMessage { place: Some((&file, 12)), text, is_fatal: true }]);
    }

    #[test]
    fn a_log_file_gives_the_place_apart() {
        let log = "File: /x/a.inc  Line: 2\nFile Context (5 lines):\n// Error: no\nParse Error: odd\nParse Warning: old";
        let error = LogMessage { place: Some(("/x/a.inc", 2)), text: "odd", is_fatal: true };
        assert_has_messages(log, &[error, warning("old")]);
    }

    #[test]
    fn only_a_definite_error_is_fatal_and_other_lines_are_no_messages() {
        let log =
            "Parser Options\n  Input file: a.pov\nPossible Parse Error: odd\nParse Warning: old";
        assert_has_messages(log, &[warning("odd"), warning("old")]);
    }

    #[test]
    fn the_statistics_give_the_time_of_each_stage() {
        let log = "  Parse Time:       0 hours  0 minutes  1 seconds (1.010 seconds)
              using 1 thread(s) with 1.000 CPU-seconds total
  Bounding Time:    0 hours  0 minutes  0 seconds (0.300 seconds)
              using 1 thread(s) with 0.250 CPU-seconds total
  Trace Time:       0 hours  0 minutes  2 seconds (2.526 seconds)
              using 2 thread(s) with 4.495 CPU-seconds total";
        assert_eq!(PovrayTimes::of(log), Some(PovrayTimes { parse: 1.25, trace: 4.495 }));
        assert_eq!(PovrayTimes::of("Parse Time: 0 hours\nBounding Time: 0 hours"), None);
    }
}
