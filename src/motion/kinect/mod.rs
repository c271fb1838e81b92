//! Kinect recordings: joint positions in metres, from which the bones' orientations are worked out.

mod body;
mod cells;
mod headed;
mod ntu;
mod orientation;
mod proportions;
mod smoothing;
mod stamps;
mod unheaded;

use glam::DVec3;
pub use smoothing::Smoothing;

use super::gaps::bridges;
use super::{Clip, Format, ReadOptions};
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::math::median;
use crate::source::Text;
use body::Body;
use stamps::{RATE, Stamps};

/// One joint in one row.
#[derive(Clone, Copy, Debug, Default)]
struct Point {
    position: DVec3,
    /// The SDK's tracking state (0 lost, 1 inferred, 2 tracked), or a confidence up to 1.
    state: Option<f64>,
}

impl Point {
    fn is_tracked(&self) -> bool {
        self.position != DVec3::ZERO && !self.position.is_nan()
    }
}

struct Recording {
    body: &'static Body,
    /// Row after row.
    points: Vec<Point>,
    stamps: Option<Stamps>,
}

pub fn read(
    text: Text<'_>,
    options: &ReadOptions,
    problems: &mut Problems,
) -> Result<Clip, Diagnostic> {
    let mut recording = if ntu::recognizes(&text) {
        ntu::read(text, options.body.unwrap_or(1), problems)?
    } else {
        let table = cells::Table::new(text);
        match headed::Header::find(&table)? {
            Some(header) => header.read(&table, options, problems)?,
            None => pick_body(&[""], options.body)
                .and_then(|_| unheaded::read(&table, options.time.as_deref(), problems))?,
        }
    };
    if options.time.is_some() && recording.stamps.is_none() {
        return Err(Diagnostic::error("this recording has no column of times")
            .help("remove `time=`, or use `fps=`"));
    }
    let inferred = recording.read_states();
    let seated = recording.bridge_gaps(options.seated, problems)?;
    let Recording { body, points, stamps } = recording;
    let mut positions: Vec<DVec3> = points.into_iter().map(|point| point.position).collect();
    if body.format == Format::KinectAzure {
        problems.extend(convert_azure(&mut positions));
    }
    problems.extend(proportions::flickers(&positions, body.len()).then(|| {
        Diagnostic::warning("the figure jumps back and forth from row to row")
            .help("if two people share the file, it needs a `BodyID` column that tells them apart")
    }));
    if let Some(smoothing) = options.smoothing {
        smoothing.apply(&mut positions, &inferred, body.len());
    }
    let warning = stamps
        .as_ref()
        .filter(|_| options.time.is_none())
        .and_then(|stamps| stamps.warning(options.has_rate));
    let time_column =
        stamps.as_ref().filter(|_| warning.is_some()).map(|stamps| stamps.column.clone());
    problems.extend(warning);
    let (positions, rate) = match stamps.filter(|_| options.time.is_some()) {
        Some(stamps) => stamps.resample(&positions, body.len())?,
        None => (positions, RATE),
    };
    Ok(Clip { time_column, ..orientation::clip(body, &positions, seated, rate) })
}

/// Azure has millimetres, with x and y the other way from the older sensors. Some programs save metres.
fn convert_azure(positions: &mut [DVec3]) -> Option<Diagnostic> {
    let is_in_metres = median(positions.iter().map(|position| position.length())) < 50.0;
    let factors = DVec3::new(-1.0, -1.0, 1.0) / if is_in_metres { 1.0 } else { 1000.0 };
    positions.iter_mut().for_each(|position| *position *= factors);
    positions.iter().all(|position| (0.001..0.01).contains(&position.z)).then(|| {
        Diagnostic::warning("every joint is within a centimetre of the sensor")
            .help("if `2,500` or `2.500` means 2500, save the file without thousands separators")
    })
}

/// The id of the `wanted`th body to appear. A number beyond their count may be an id itself.
fn pick_body<'a>(ids: &[&'a str], wanted: Option<usize>) -> Result<&'a str, Diagnostic> {
    let wanted = wanted.unwrap_or(1);
    let found = ids.get(wanted - 1).or_else(|| ids.iter().find(|id| id.parse() == Ok(wanted)));
    found.copied().ok_or_else(|| match ids.len() {
        ..=1 => Diagnostic::error("this recording holds only one body").help("remove `body=`"),
        count => Diagnostic::error(format!(
            "there is no body {wanted}: the recording holds {count} bodies"
        )),
    })
}

impl Recording {
    /// Drops the points that the sensor lost, and returns which it only inferred.
    fn read_states(&mut self) -> Vec<bool> {
        let best = self.points.iter().filter_map(|point| point.state).fold(0.0, f64::max);
        let are_states = best > 1.0;
        for lost in self.points.iter_mut().filter(|point| are_states && point.state == Some(0.0)) {
            lost.position = DVec3::ZERO;
        }
        let is_doubtful = |state: f64| best > 0.0 && state <= best.max(1.0) / 2.0;
        self.points.iter().map(|point| point.state.is_some_and(is_doubtful)).collect()
    }

    /// Gives every point a position, and returns whether the figure is seated.
    fn bridge_gaps(&mut self, seated: bool, problems: &mut Problems) -> Result<bool, Diagnostic> {
        let (body, points) = (self.body, &mut self.points);
        let rows = points.len() / body.len();
        let cell = |row: usize, joint: usize| row * body.len() + joint;
        let all_bridges: Vec<_> = (0..body.len())
            .map(|joint| bridges(rows, |row| points[cell(row, joint)].is_tracked()))
            .collect();
        let ever_tracked = |joint: &usize| all_bridges[*joint].is_some();
        let Some(any_tracked) = body.parents_first().find(ever_tracked) else {
            let error = Diagnostic::error("no joint in this recording is ever tracked");
            return Err(error.help("a joint at 0,0,0 counts as untracked"));
        };
        let seated = seated
            || !(0..body.len())
                .filter(|&joint| body.is_lower(joint))
                .any(|joint| ever_tracked(&joint));

        let (mut filled, mut names) = (0, Vec::new());
        for (joint, bridges) in all_bridges.iter().enumerate() {
            for bridge in bridges.iter().flatten() {
                let [before, after] =
                    [bridge.before, bridge.after].map(|row| points[cell(row, joint)].position);
                points[cell(bridge.row, joint)].position = before.lerp(after, bridge.progress);
            }
            let gaps = bridges.as_ref().map_or(rows, Vec::len);
            if gaps > 0 && !(seated && body.is_lower(joint)) {
                filled += gaps;
                names.push(body.name(joint));
            }
        }
        for joint in body.parents_first().filter(|joint| !ever_tracked(joint)) {
            let stand_in = body.parent(joint).unwrap_or(any_tracked);
            for row in 0..rows {
                points[cell(row, joint)].position = points[cell(row, stand_in)].position;
            }
        }
        if filled > 0 {
            let warning =
                Diagnostic::warning(format!("{} filled in", plural(filled, "untracked position")));
            problems.push(warning.help(format!("the gaps are in {}", names.join(", "))));
        }
        Ok(seated)
    }
}
