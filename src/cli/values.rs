//! `kf values`, which prints a table of a script's values.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::arguments::VariantArguments;
use super::console::Reporting;
use super::frame_choice::FrameChoice;
use crate::diagnostic::{Diagnostic, Report};
use crate::frames::Frame;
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
    #[arg(long, value_enum, default_value_t = TableFormat::Csv)]
    format: TableFormat,
    /// Only these frames, counted from 1, or times as in 3s..7s or grab..drop
    #[arg(long, value_name = "1-20,40")]
    frames: Option<FrameChoice>,
    /// Significant digits in each number [default: 12]
    #[arg(long, value_name = "DIGITS")]
    precision: Option<Precision>,
    #[command(flatten)]
    variant: VariantArguments,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TableFormat {
    Csv,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let chosen = arguments.frames.as_ref();
    let (script, frames) =
        arguments.variant.load(&arguments.script, chosen, arguments.reporting)?;
    let timeline = &script.timeline;
    let queries = named_queries(&timeline.graph, &arguments.names).map_err(Report::from)?;
    let columns = column_names(&timeline.graph, &queries).map_err(Report::from)?;

    let out = BufWriter::new(io::stdout().lock());
    let precision = arguments.precision.unwrap_or_default();
    let mut table = TableWriter::new(out, arguments.format, precision, &columns)?;
    let steps = timeline.steps_for(queries.iter().map(|(_, query)| *query));
    let mut sample = Sample::new(timeline);
    for &frame in &frames {
        sample.go_to_frame(frame, &steps);
        table.start_row(frame)?;
        for &(_, query) in &queries {
            if let Query::Value(probe) = query {
                for &number in sample.read(probe).parts() {
                    table.add_number(number);
                }
            } else if let Some(track) = query.track() {
                table.add_text(sample.text(track))?;
            }
        }
        table.end_row()?;
    }
    table.finish()
}

/// As [`Graph::probes`], but a name may also be that of a TEXT.
fn named_queries(graph: &Graph, names: &[String]) -> Result<Vec<(String, Query)>, Diagnostic> {
    if names.is_empty() {
        let probes = graph.probes(names)?.into_iter();
        return Ok(probes.map(|(name, probe)| (name, Query::Value(probe))).collect());
    }

    let mut queries = Vec::new();
    for name in names {
        let query = match graph.token(name) {
            Some(Ok(text @ Query::Text(_))) => text,
            _ => Query::Value(graph.probe(name)?),
        };
        queries.push((name.clone(), query));
    }
    Ok(queries)
}

/// The names of the columns after the frame's. A vector has a column for each of its parts.
fn column_names(graph: &Graph, queries: &[(String, Query)]) -> Result<Vec<String>, Diagnostic> {
    let mut columns = Vec::new();
    for (name, query) in queries {
        let size = if let Query::Value(probe) = *query { graph.size_of(probe)? } else { 1 };
        if size == 1 {
            columns.push(name.clone());
        } else {
            columns.extend(PART_NAMES[..size].iter().map(|part| format!("{name}.{part}")));
        }
    }
    Ok(columns)
}

/// Writes the table a row at a time, as it may have millions of rows.
struct TableWriter<W> {
    out: W,
    format: TableFormat,
    precision: Precision,
    /// What comes before the cell of each column: a comma, and in JSON the column's name too.
    cell_prefixes: Vec<String>,
    /// The text that has not been written yet.
    row: Vec<u8>,
    next_column: usize,
    has_rows: bool,
}

impl<W: Write> TableWriter<W> {
    fn new(out: W, format: TableFormat, precision: Precision, columns: &[String]) -> Result<Self> {
        let header = match format {
            TableFormat::Csv => csv_row(&[&["frame".to_owned()], columns].concat())?,
            TableFormat::Json => b"[\n".to_vec(),
        };
        let cell_prefixes = match format {
            TableFormat::Csv => vec![",".to_owned(); columns.len()],
            TableFormat::Json => columns.iter().map(|name| format!(",{}:", json!(name))).collect(),
        };
        Ok(Self {
            out,
            format,
            precision,
            cell_prefixes,
            row: header,
            next_column: 0,
            has_rows: false,
        })
    }

    fn start_row(&mut self, frame: Frame) -> io::Result<()> {
        let start = match self.format {
            TableFormat::Csv if self.has_rows => "\n",
            TableFormat::Csv => "",
            TableFormat::Json if self.has_rows => ",\n{\"frame\":",
            TableFormat::Json => "{\"frame\":",
        };
        self.has_rows = true;
        self.next_column = 0;
        write!(self.row, "{start}{frame}")
    }

    fn start_cell(&mut self) {
        self.row.extend_from_slice(self.cell_prefixes[self.next_column].as_bytes());
        self.next_column += 1;
    }

    fn add_number(&mut self, number: f64) {
        self.start_cell();
        self.precision.write(number, &mut self.row);
    }

    fn add_text(&mut self, text: String) -> Result<()> {
        self.start_cell();
        match self.format {
            TableFormat::Csv => self.row.extend_from_slice(csv_row(&[text])?.trim_ascii_end()),
            TableFormat::Json => write!(self.row, "{}", json!(text))?,
        }
        Ok(())
    }

    fn end_row(&mut self) -> io::Result<()> {
        if let TableFormat::Json = self.format {
            self.row.push(b'}');
        }
        self.out.write_all(&self.row)?;
        self.row.clear();
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        let ending = match self.format {
            TableFormat::Csv => "\n",
            TableFormat::Json => "\n]\n",
        };
        self.out.write_all(ending.as_bytes())?;
        Ok(self.out.flush()?)
    }
}

/// One line of CSV, with its line break.
fn csv_row(cells: &[String]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.iter().map(|cell| escape_formula(cell)))?;
    Ok(writer.into_inner()?)
}

/// A spreadsheet would run a cell such as `=X` as a formula, unless an apostrophe comes first.
fn escape_formula(cell: &str) -> String {
    if cell.starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell.to_owned() }
}
