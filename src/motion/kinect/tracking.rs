//! Deals with the joints that the sensor lost or only guessed at.

use glam::DVec3;

use super::recording::{JointSample, KinectRecording};
use super::sensor::{Posture, is_below_chest};
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::motion::gaps::bridges;

/// Marks the samples that the sensor lost as untracked. Returns, for each sample, whether the
/// sensor only inferred it.
pub fn apply_states(samples: &mut [JointSample]) -> Vec<bool> {
    let best_state = samples.iter().filter_map(|sample| sample.state).fold(0.0, f64::max);

    // A confidence never passes 1, and one of 0 does not mean that the joint is lost.
    if best_state > 1.0 {
        for sample in samples.iter_mut().filter(|sample| sample.state == Some(0.0)) {
            sample.position = DVec3::ZERO;
        }
    }

    // A column that is all zeros says nothing.
    if best_state == 0.0 {
        return vec![false; samples.len()];
    }
    let doubtful = best_state.max(1.0) / 2.0;
    samples.iter().map(|sample| sample.state.is_some_and(|state| state <= doubtful)).collect()
}

/// Gives every sample a position. Returns the posture, which is seated too if nothing below the
/// chest is ever tracked.
pub fn bridge_gaps(
    recording: &mut KinectRecording,
    asked_for: Posture,
    problems: &mut Problems,
) -> Result<Posture, Diagnostic> {
    let sensor = recording.sensor;
    let width = sensor.joint_count();
    let row_count = recording.samples.len() / width;

    // A joint that is never tracked has no count.
    let gap_counts: Vec<Option<usize>> =
        (0..width).map(|joint| bridge_joint(recording, joint)).collect();
    let order = sensor.parents_first();
    let Some(&first_tracked) = order.iter().find(|&&joint| gap_counts[joint].is_some()) else {
        return Err(Diagnostic::error("no joint in this recording is ever tracked")
            .help("a joint at 0,0,0 counts as untracked"));
    };

    // A joint that is never tracked stays with its parent.
    for &joint in order.iter().filter(|&&joint| gap_counts[joint].is_none()) {
        let stand_in = sensor.parent(joint).unwrap_or(first_tracked);
        for row in recording.samples.chunks_mut(width) {
            row[joint].position = row[stand_in].position;
        }
    }

    let has_legs = (0..width).any(|joint| is_below_chest(joint) && gap_counts[joint].is_some());
    let posture = if has_legs { asked_for } else { Posture::Seated };

    let mut filled_count = 0;
    let mut names = Vec::new();
    for (joint, gap_count) in gap_counts.into_iter().enumerate() {
        let gap_count = gap_count.unwrap_or(row_count);
        if gap_count > 0 && !posture.leaves_out(joint) {
            filled_count += gap_count;
            names.push(sensor.joint_name(joint));
        }
    }
    if filled_count > 0 {
        let filled = plural(filled_count, "untracked position");
        let warning = Diagnostic::warning(format!("{filled} filled in"));
        problems.push(warning.help(format!("the gaps are in {}", names.join(", "))));
    }
    Ok(posture)
}

/// Crosses one joint's gaps in straight lines. Returns how many rows it filled, or `None` if the
/// joint is never tracked.
fn bridge_joint(recording: &mut KinectRecording, joint: usize) -> Option<usize> {
    let width = recording.sensor.joint_count();
    let samples = &mut recording.samples;

    let bridges = bridges(samples.len() / width, |row| samples[row * width + joint].is_tracked())?;
    for bridge in &bridges {
        let before = samples[bridge.before * width + joint].position;
        let after = samples[bridge.after * width + joint].position;
        samples[bridge.row * width + joint].position = before.lerp(after, bridge.progress);
    }
    Some(bridges.len())
}
