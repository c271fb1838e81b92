//! `kf values`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::arguments::Variant;
use super::choice::FrameChoice;
use super::console::Reporting;
use crate::diagnostic::{Diagnostic, Report};
use crate::math::{PART_NAMES, Precision};
use crate::timeline::{Graph, Query, Sample};

/// Print a row of values for each frame
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kf values Script.kfs Height Cam Hand.tail --frames 1-24")]
pub struct Arguments {
    /// The script, or a folder that holds Script.kfs
    script: PathBuf,
    /// Tracks, parts or bone values, such as Cam, Cam.x or Hand.tail [default: every track]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The table's format
    #[arg(long, value_enum, default_value_t = Format::Csv)]
    format: Format,
    /// Only these frames, counted from 1, or times as in 3s..7s or grab..drop
    #[arg(long, value_name = "1-20,40")]
    frames: Option<FrameChoice>,
    /// Significant digits in each number [default: 12]
    #[arg(long, value_name = "DIGITS")]
    precision: Option<Precision>,
    #[command(flatten)]
    variant: Variant,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Csv,
    Json,
}

/// A spreadsheet would run a name such as `=X` as a formula, so it gets the apostrophe that stops
/// that.
fn csv_row(columns: &[String]) -> Result<Vec<u8>> {
    let as_text = |name: &String| {
        if name.starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name.clone() }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(columns.iter().map(as_text))?;
    Ok(writer.into_inner()?)
}

/// As [`Graph::probes`], but a name may also be that of a TEXT.
fn queries(graph: &Graph, names: &[String]) -> Result<Vec<(String, Query)>, Diagnostic> {
    if names.is_empty() {
        return Ok(graph
            .probes(names)?
            .into_iter()
            .map(|(name, probe)| (name, Query::Value(probe)))
            .collect());
    }
    let query = |name: &String| match graph.token(name) {
        Some(Ok(text @ Query::Text(_))) => Ok(text),
        _ => graph.probe(name).map(Query::Value),
    };
    names.iter().map(|name| Ok((name.clone(), query(name)?))).collect()
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (script, frames) = arguments.variant.load(
        &arguments.script,
        arguments.frames.as_ref(),
        arguments.reporting,
    )?;
    let timeline = &script.timeline;
    let named = queries(&timeline.graph, &arguments.names).map_err(Report::from)?;
    let mut columns = vec!["frame".to_owned()];
    for (name, query) in &named {
        let size =
            if let Query::Value(probe) = *query { timeline.graph.size_of(probe) } else { Ok(1) };
        match size.map_err(Report::from)? {
            1 => columns.push(name.clone()),
            size => columns.extend(PART_NAMES[..size].iter().map(|part| format!("{name}.{part}"))),
        }
    }

    // The text before each number of a row, after each row, and at the two ends of the table.
    let (leads, row_end, opening, closing): (Vec<String>, _, _, _) = match arguments.format {
        Format::Csv => (vec![",".into(); columns.len()], "", csv_row(&columns)?, "\n"),
        Format::Json => (
            columns.iter().map(|column| format!(",{}:", serde_json::json!(column))).collect(),
            "}",
            b"[\n".to_vec(),
            "\n]\n",
        ),
    };
    let (row_start, between_rows) =
        if arguments.format == Format::Csv { ("", "\n") } else { ("{\"frame\":", ",\n") };

    let steps = timeline.steps_for(named.iter().map(|(_, query)| *query));
    let (mut sample, mut row, mut out) =
        (Sample::new(timeline), opening, BufWriter::new(io::stdout().lock()));
    for (index, &frame) in frames.iter().enumerate() {
        sample.go_to_frame(frame, &steps);
        write!(row, "{}{row_start}{frame}", if index == 0 { "" } else { between_rows })?;
        let mut leads = leads[1..].iter();
        for &(_, query) in &named {
            if let Query::Value(probe) = query {
                for (&number, lead) in sample.read(probe).parts().iter().zip(&mut leads) {
                    row.extend_from_slice(lead.as_bytes());
                    arguments.precision.unwrap_or_default().write(number, &mut row);
                }
            } else if let Some((text, lead)) =
                query.track().map(|track| sample.text(track)).zip(leads.next())
            {
                row.extend_from_slice(lead.as_bytes());
                match arguments.format {
                    Format::Csv => row.extend_from_slice(csv_row(&[text])?.trim_ascii_end()),
                    Format::Json => write!(row, "{}", serde_json::json!(text))?,
                }
            }
        }
        row.extend_from_slice(row_end.as_bytes());
        out.write_all(&row)?;
        row.clear();
    }
    out.write_all(closing.as_bytes())?;
    Ok(out.flush()?)
}
