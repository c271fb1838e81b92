//! Finds the moments at which a person's feet land.
//!
//! Only the path of each ankle counts, so this holds on stairs, and for a walk on the spot. Lengths are
//! in figure heights, and speeds in those a second.

use glam::DVec3;

use crate::frames::Timing;
use crate::skeleton::{Figure, Pose, on_ground};

const SAMPLES_IN_A_SECOND: f64 = 60.0;

/// A foot has left the ground once its ankle has risen this far, and may land once it has sunk that far.
const LEAST_RISE: f64 = 0.03;
const LEAST_DESCENT: f64 = 0.02;
/// It has landed when it sinks more slowly than this, and swings onward more slowly than that.
const SINKING_SPEED: f64 = 0.25;
const SWINGING_SPEED: f64 = 0.35;
/// Two feet that land within these seconds make one sound.
const SAME_LANDING: f64 = 0.06;

enum FootState {
    Planted { lowest: f64 },
    Swinging { peak: DVec3 },
}

/// The time of each footfall in the script's frames, in order.
pub fn footfalls(figure: &Figure, timing: &Timing, pose_at: impl Fn(f64) -> Pose) -> Vec<f64> {
    let frames_in_a_sample = timing.script_fps / SAMPLES_IN_A_SECOND;
    let last_sample = (f64::from(timing.script_frames) / frames_in_a_sample) as u32;
    let height = figure.height();
    let mut paths = vec![Vec::new(); figure.legs().len()];
    for sample in 0..=last_sample {
        let placed = figure.skeleton.place(&pose_at(1.0 + f64::from(sample) * frames_in_a_sample));
        for (path, leg) in paths.iter_mut().zip(figure.legs()) {
            path.push(placed[leg.end].position() / height);
        }
    }

    let mut samples: Vec<usize> = paths.iter().flat_map(|path| landings(path)).collect();
    samples.sort_unstable();
    samples.dedup_by(|later, earlier| {
        ((*later - *earlier) as f64) < SAME_LANDING * SAMPLES_IN_A_SECOND
    });
    samples.into_iter().map(|sample| 1.0 + sample as f64 * frames_in_a_sample).collect()
}

/// The samples at which one ankle lands.
fn landings(path: &[DVec3]) -> Vec<usize> {
    let mut landings = Vec::new();
    let mut state = FootState::Planted { lowest: f64::INFINITY };
    for (sample, &[ankle, next]) in path.array_windows().enumerate() {
        let velocity = (next - ankle) * SAMPLES_IN_A_SECOND;
        state = match state {
            FootState::Planted { lowest } if ankle.y > lowest + LEAST_RISE => {
                FootState::Swinging { peak: ankle }
            }
            FootState::Planted { lowest } => FootState::Planted { lowest: lowest.min(ankle.y) },
            FootState::Swinging { peak } if ankle.y > peak.y => FootState::Swinging { peak: ankle },
            FootState::Swinging { peak } if has_landed(ankle - peak, velocity) => {
                landings.push(sample);
                FootState::Planted { lowest: ankle.y }
            }
            swinging @ FootState::Swinging { .. } => swinging,
        };
    }
    landings
}

fn has_landed(from_peak: DVec3, velocity: DVec3) -> bool {
    let onward = on_ground(from_peak).normalize_or_zero();
    from_peak.y < -LEAST_DESCENT
        && velocity.y > -SINKING_SPEED
        && velocity.dot(onward) < SWINGING_SPEED
}
