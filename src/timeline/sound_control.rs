//! What an AUDIO line takes from the animation: its volume, and the moments at which it plays.

use super::ids::{BodyId, ClipId, TrackId};
use super::pose_source::PoseSource;
use super::{Quantity, Sample, Timeline};
use crate::physics::Impact;
use crate::play::{figure_of_recording, footfalls};
use crate::script::Volume;
use crate::skeleton::Pose;

/// A box lands on several corners, and two bodies share an impact. Those within these seconds are one.
const SAME_IMPACT: f64 = 0.02;

#[derive(Debug, Default)]
pub struct SoundControl {
    /// The track of a volume that varies.
    pub volume: Option<TrackId>,
    pub trigger: Option<Trigger>,
}

#[derive(Debug)]
pub enum Trigger {
    Impacts(Vec<BodyId>),
    Footfalls(ClipId),
}

/// One of the moments at which a sound plays.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub time: f64,
    /// How hard it is, up to 1.
    pub strength: f64,
}

impl Timeline {
    /// A volume at each of some times. One that is out of range, or no number, is brought within it.
    pub fn volumes_at(&self, track: TrackId, times: impl Iterator<Item = f64>) -> Vec<f64> {
        let steps = self.steps_for([Quantity::Track(track).into()]);
        let mut sample = Sample::new(self);
        let mut volumes = Vec::new();
        for time in times {
            sample.go_to(time, &steps);
            let volume = sample.track_value(track).part(0);
            volumes.push(if volume > 0.0 { volume.min(Volume::MOST) } else { 0.0 });
        }
        volumes
    }

    /// The hits of each AUDIO line that has a trigger. An impact's strength is its share of the hardest
    /// that any of the lines plays at, so that all are on one scale.
    pub fn hits_of_sounds(&self) -> Vec<Option<Vec<Hit>>> {
        let mut hardest = f64::MIN_POSITIVE;
        for control in &self.graph.sound_controls {
            if let Some(Trigger::Impacts(bodies)) = &control.trigger {
                hardest =
                    self.impacts_of(bodies).map(|impact| impact.speed).fold(hardest, f64::max);
            }
        }

        let mut all_hits = Vec::new();
        for control in &self.graph.sound_controls {
            all_hits.push(control.trigger.as_ref().map(|trigger| match trigger {
                Trigger::Impacts(bodies) => self.impact_hits(bodies, hardest),
                Trigger::Footfalls(clip) => self.footfall_hits(*clip),
            }));
        }
        all_hits
    }

    fn impacts_of(&self, bodies: &[BodyId]) -> impl Iterator<Item = &Impact> {
        let world = self.baked.world.iter();
        world.flat_map(|world| bodies.iter().flat_map(|body| world.motion.impacts(body.index())))
    }

    fn impact_hits(&self, bodies: &[BodyId], hardest: f64) -> Vec<Hit> {
        let Some(world) = &self.baked.world else { return Vec::new() };
        let mut impacts: Vec<&Impact> = self.impacts_of(bodies).collect();
        impacts.sort_by_key(|impact| impact.step);

        let mut hits: Vec<Hit> = Vec::new();
        for impact in impacts {
            // The two met at some time during the step.
            let time = world.motion.stepping.time_of(impact.step as f64 - 0.5);
            let strength = impact.speed / hardest;
            match hits.last_mut() {
                Some(last) if time - last.time < SAME_IMPACT * self.timing.script_fps => {
                    last.strength = last.strength.max(strength);
                }
                _ => hits.push(Hit { time, strength }),
            }
        }
        hits
    }

    fn footfall_hits(&self, clip: ClipId) -> Vec<Hit> {
        let times = match &self.graph.clips[clip] {
            PoseSource::Played(player) => {
                footfalls(&player.figure, &self.timing, |time| player.pose(time))
            }
            PoseSource::Recorded(playback) => {
                footfalls(&figure_of_recording(playback), &self.timing, |time| {
                    let mut pose = Pose::default();
                    playback.sample(time, &mut pose);
                    pose
                })
            }
        };
        times.into_iter().map(|time| Hit { time, strength: 1.0 }).collect()
    }
}
