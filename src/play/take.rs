//! A clip, as poses of the figure that plays it.

use std::sync::Arc;

use super::{Mapping, Skeleton};
use crate::model::Model;
use crate::motion::Playback;
use crate::skeleton::Pose;

/// A clip on its own skeleton.
#[derive(Debug)]
pub enum Footage {
    /// Some of a model's animations, played together.
    Animations(Arc<Model>, Vec<usize>),
    /// It is timed in seconds from 0.
    Recording(Playback),
}

#[derive(Debug)]
pub struct Take {
    pub footage: Footage,
    /// Its skeleton, if that is not the figure's.
    pub foreign: Option<(Skeleton, Mapping)>,
}

impl Footage {
    /// The times of its first and last keys, in seconds.
    pub fn extent(&self) -> [f64; 2] {
        match self {
            Self::Animations(model, chosen) => {
                [(0, f64::min as fn(f64, f64) -> f64), (1, f64::max)].map(|(end, pick)| {
                    chosen
                        .iter()
                        .map(|&index| model.animations[index].extent[end])
                        .reduce(pick)
                        .unwrap_or_default()
                })
            }
            Self::Recording(playback) => [0.0, playback.end()],
        }
    }

    pub fn skeleton(&self) -> Skeleton {
        match self {
            Self::Animations(model, _) => Skeleton::of_model(model, 1.0),
            Self::Recording(playback) => Skeleton::of_recording(playback),
        }
    }

    fn pose(&self, skeleton: &Skeleton, seconds: f64) -> Pose {
        match self {
            Self::Animations(model, chosen) => {
                let mut pose = model.skeleton.rest.clone();
                chosen.iter().for_each(|&index| model.animations[index].apply(seconds, &mut pose));
                pose
            }
            Self::Recording(playback) => {
                let mut pose = Pose::default();
                playback.sample(seconds, &mut pose);
                skeleton.complete(pose)
            }
        }
    }

    /// Poses that are evenly spread over it.
    pub fn survey(&self, skeleton: &Skeleton) -> Vec<Pose> {
        let [first, last] = self.extent();
        (0..=200)
            .map(|step| self.pose(skeleton, first + (last - first) * f64::from(step) / 200.0))
            .collect()
    }
}

impl Take {
    pub(super) fn pose(&self, figure: &Skeleton, seconds: f64) -> Pose {
        match &self.foreign {
            Some((source, mapping)) => {
                mapping.apply(figure, source, &self.footage.pose(source, seconds))
            }
            None => self.footage.pose(figure, seconds),
        }
    }
}
