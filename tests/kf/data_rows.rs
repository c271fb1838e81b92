//! A seeded property of DATA: no row of a table vanishes without a word.

use kf::Animation;

use crate::support::Folder;

const TABLES: u64 = 400;
const GAPS: [&str; 5] = ["", "NaN", "NA", "#N/A", "-nan(ind)"];
const FAULTS: [&str; 6] = ["#DIV/0!", "#VALUE!", "inf", "None", "-", "error"];
const LABELS: [&str; 8] = ["run", "b2", "#7", "%RH", "//x", "#REF!", "", "NA"];

/// A table as some program might save it, and what it holds.
struct Table {
    text: String,
    /// The value of each row that has one. It is ten times the row's number, from 1.
    values: Vec<Option<f64>>,
    /// The line of the header, which is 0 if there is none.
    header_line: usize,
    has_faults: bool,
    column: String,
}

fn pick<'a>(random: &mut fastrand::Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn random_table(seed: u64) -> Table {
    let random = &mut fastrand::Rng::with_seed(seed);
    let separator = pick(random, &[",", ";", "\t", "|"]);
    let has_labels = random.bool();
    let value_columns = random.usize(1..=3);
    let header_mark = random.choice([None, Some(""), Some(""), Some("# ")]).unwrap();
    // With no header to stand under, a first row of words is a header.
    let may_have_faults = header_mark.is_some() && random.u8(..4) == 0;

    let mut lines = Vec::new();
    let mut column = (1 + usize::from(has_labels)).to_string();
    if let Some(mark) = header_mark {
        if random.bool() {
            lines.push("Measured on Tuesday".to_owned());
        }
        let names = &["id", "x", "y", "z"][usize::from(!has_labels)..=value_columns];
        lines.push(format!("{mark}{}", names.join(separator)));
        column = "x".into();
    }
    let header_line = lines.len();

    let row_count = random.usize(4..10);
    let mut values = Vec::new();
    let mut has_faults = false;
    for row in 1..=row_count {
        let is_sound = row + 2 >= row_count && row != row_count || random.bool();
        let mut cell = format!("{row}0");
        if is_sound {
            values.push(Some(10.0 * row as f64));
        } else {
            let is_fault = may_have_faults && random.bool();
            has_faults |= is_fault;
            cell = pick(random, if is_fault { &FAULTS } else { &GAPS }).to_owned();
            values.push(None);
        }

        let mut cells = vec![cell.as_str(); value_columns];
        if has_labels {
            // A label like a comment's mark, with nothing after it, is a remark.
            let is_plain = cell.is_empty() || !is_sound && may_have_faults || row + 1 == row_count;
            cells.insert(0, if is_plain { "run" } else { pick(random, &LABELS) });
        }
        let line = cells.join(separator);
        lines.push(if line.is_empty() { "\"\"".into() } else { line });
    }
    let text = lines.join(pick(random, &["\n", "\r\n"])) + pick(random, &["", "\n", "\n\n"]);
    Table { text, values, header_line, has_faults, column }
}

fn load(folder: &Folder, table: &Table, options: &str) -> Result<Animation, kf::Error> {
    folder.script(&format!("DATA:D:t.csv:value={}{options}", table.column));
    Animation::load(folder.path("Script.kfs"))
}

fn plays_every_row(animation: &Animation, table: &Table) -> bool {
    let is_in_place = |(value, frame): (&Option<f64>, u32)| {
        value.is_none_or(|value| animation.sample("D", frame.into()).unwrap().parts() == [value])
    };
    animation.frame_count() as usize == table.values.len()
        && table.values.iter().zip(1..).all(is_in_place)
}

#[test]
fn every_row_is_played_on_its_frame_or_reported() {
    let folder = Folder::new("", "D");
    let mut played = 0;
    for seed in 0..TABLES {
        let table = random_table(seed);
        folder.write("t.csv", &table.text);
        let case = format!("seed {seed}:\n{}", table.text);
        match load(&folder, &table, "") {
            Ok(animation) if plays_every_row(&animation, &table) => played += 1,
            // The warning about gaps does not count, since it says nothing of a lost row.
            Ok(animation) => {
                let said = animation.warnings().concat();
                let signs = ["`header=", "`comments=", "the data stops before"];
                assert!(signs.iter().any(|sign| said.contains(sign)), "{case}\n{said}");
            }
            Err(error) => assert!(error.to_string().contains("t.csv:"), "{case}\n{error}"),
        }
    }
    // About half of the tables have a fault, or a label that could start a comment.
    assert!(played > TABLES / 3, "only {played} tables played");
}

#[test]
fn with_the_options_stated_every_sound_table_plays() {
    let folder = Folder::new("", "D");
    for seed in 0..TABLES {
        let table = random_table(seed);
        folder.write("t.csv", &table.text);
        let header =
            if table.header_line == 0 { "none".into() } else { table.header_line.to_string() };
        match load(&folder, &table, &format!(":empty=gap:comments=none:header={header}")) {
            Ok(animation) => assert!(plays_every_row(&animation, &table), "{}", table.text),
            Err(error) => assert!(table.has_faults, "{}\n{error}", table.text),
        }
    }
}
