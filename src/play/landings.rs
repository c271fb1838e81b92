//! Finds the moments at which a person's feet land.
//!
//! Only the path of each ankle counts, so this holds on stairs, and for a walk on the spot. Lengths are
//! in twice the length of a leg, which is about a person's height, and speeds in those a second.

use glam::DVec3;

use crate::frames::Timing;
use crate::skeleton::{Figure, Pose, on_ground};

const SAMPLES_IN_A_SECOND: f64 = 60.0;

/// A foot has left the ground once its ankle has risen this far, and may land once it has sunk that far.
const LEAST_RISE: f64 = 0.03;
const LEAST_DESCENT: f64 = 0.02;
/// It has landed when it sinks more slowly than this, and keeps pace with the ground to within that.
const SINKING_SPEED: f64 = 0.25;
const SWINGING_SPEED: f64 = 0.35;
/// Two feet that land within these seconds make one sound.
const SAME_LANDING: f64 = 0.06;

/// The time of each footfall in the script's frames, in order.
pub fn footfalls(figure: &Figure, timing: &Timing, pose_at: impl Fn(f64) -> Pose) -> Vec<f64> {
    let frames_in_a_sample = timing.script_fps / SAMPLES_IN_A_SECOND;
    let last_sample = (f64::from(timing.script_frames) / frames_in_a_sample) as u32;
    let rest = figure.skeleton.rest_positions();
    let mut paths = vec![Vec::new(); figure.legs().len()];
    for sample in 0..=last_sample {
        let placed = figure.skeleton.place(&pose_at(1.0 + f64::from(sample) * frames_in_a_sample));
        for (path, leg) in paths.iter_mut().zip(figure.legs()) {
            path.push(placed[leg.end].position() / (2.0 * leg.length(&rest)));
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
    let velocities: Vec<DVec3> =
        path.array_windows().map(|&[ankle, next]| (next - ankle) * SAMPLES_IN_A_SECOND).collect();
    let mut landings = Vec::new();
    let dips = dips(&path[..velocities.len()]);
    for (index, &Dip { start, lowest }) in dips.iter().enumerate() {
        // At its lowest the foot stands, so it goes as the ground does. On the spot, that is backward.
        let ground = on_ground(velocities[lowest]);
        // A runner's foot may also dip in the middle of its swing, though not as far as when it stands.
        if ground.length() > SWINGING_SPEED && is_shallow(index, &dips, path) {
            continue;
        }
        let slack = SWINGING_SPEED + ground.length() / 2.0;
        landings.extend((start..=lowest).find(|&sample| {
            let velocity = velocities[sample];
            velocity.y > -SINKING_SPEED && on_ground(velocity).distance(ground) < slack
        }));
    }
    landings
}

/// Whether a dip is clearly higher than those on each side of it.
fn is_shallow(index: usize, dips: &[Dip], path: &[DVec3]) -> bool {
    let neighbours =
        [index.wrapping_sub(1), index + 1].into_iter().filter_map(|near| dips.get(near));
    let highest = neighbours.map(|dip| path[dip.lowest].y).reduce(f64::max);
    highest.is_some_and(|highest| path[dips[index].lowest].y > highest + LEAST_RISE)
}

/// The samples at which an ankle has come down from a swing, and at which it is lowest before the next.
struct Dip {
    start: usize,
    lowest: usize,
}

fn dips(path: &[DVec3]) -> Vec<Dip> {
    let mut dips = Vec::new();
    let mut peak = f64::NEG_INFINITY;
    let mut current: Option<Dip> = None;
    for (sample, ankle) in path.iter().enumerate() {
        match &mut current {
            None if ankle.y < peak - LEAST_DESCENT => {
                current = Some(Dip { start: sample, lowest: sample })
            }
            None => peak = peak.max(ankle.y),
            Some(dip) if ankle.y < path[dip.lowest].y => dip.lowest = sample,
            Some(dip) if ankle.y > path[dip.lowest].y + LEAST_RISE => {
                dips.extend(current.take());
                peak = ankle.y;
            }
            Some(_) => {}
        }
    }
    dips.extend(current);
    dips
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    /// An ankle that swings for 24 samples and then stands for 36, in a body that goes at `speed`.
    fn walk(stride: f64, speed: f64, climb: f64) -> Vec<DVec3> {
        let mut path = Vec::new();
        for sample in 0..180 {
            let steps = f64::from(sample / 60);
            let swing = (f64::from(sample % 60) / 24.0).min(1.0);
            let done = steps + (1.0 - (PI * swing).cos()) / 2.0;
            let on_the_spot = (stride - speed) * f64::from(sample) / 60.0;
            path.push(DVec3::new(
                stride * done - on_the_spot,
                climb * done + 0.08 * (PI * swing * swing).sin(),
                0.0,
            ));
        }
        path
    }

    #[test]
    fn a_foot_lands_as_its_swing_ends_however_the_body_goes() {
        for (stride, speed, climb) in
            [(0.8, 0.8, 0.0), (0.8, 0.0, 0.0), (-0.5, 0.0, 0.0), (0.0, 0.0, 0.0), (0.4, 0.4, 0.2)]
        {
            assert_eq!(
                landings(&walk(stride, speed, climb)),
                [24, 84, 144],
                "{stride} {speed} {climb}"
            );
        }
    }

    #[test]
    fn a_dip_in_the_middle_of_a_swing_is_no_landing() {
        let mut path = walk(0.8, 0.0, 0.0);
        for (sample, height) in [(74, 0.15), (75, 0.1), (76, 0.1), (77, 0.1), (78, 0.15)] {
            path[sample].y = height;
        }
        assert_eq!(landings(&path), [24, 84, 144]);
    }
}
