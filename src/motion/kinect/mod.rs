//! Kinect recordings: joint positions in metres, from which the bones' orientations are worked out.

mod body;
mod cells;
mod headed;
mod ntu;
mod orientation;
mod smoothing;
mod unheaded;

use glam::DVec3;
pub use smoothing::Smoothing;

use super::gaps::bridges;
use super::{Clip, ReadOptions};
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::source::Text;
use body::Body;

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
    /// Row after row, each in the SDK's joint order.
    points: Vec<Point>,
}

pub fn read(
    text: Text<'_>,
    options: &ReadOptions,
    problems: &mut Problems,
) -> Result<Clip, Diagnostic> {
    let mut recording = if ntu::recognizes(&text) {
        ntu::read(text, options.body.unwrap_or(1), problems)?
    } else if options.body.is_some_and(|body| body > 1) {
        return Err(Diagnostic::error("this recording holds only one body").help("remove `body=`"));
    } else {
        let table = cells::Table::new(text);
        match headed::Header::find(&table)? {
            Some(header) => header.read(&table, problems)?,
            None => unheaded::read(&table, problems)?,
        }
    };
    let inferred = recording.read_states();
    let seated = recording.bridge_gaps(options.seated, problems)?;
    let Recording { body, points } = recording;
    let mut positions: Vec<DVec3> = points.into_iter().map(|point| point.position).collect();
    if let Some(smoothing) = options.smoothing {
        smoothing.apply(&mut positions, &inferred, body.len());
    }
    Ok(orientation::clip(body, &positions, seated))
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
        let seated =
            seated || !(0..body.len()).filter(|&it| body.is_lower(it)).any(|it| ever_tracked(&it));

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
