//! Maps of where a limited chain's tip can go, which tell a search when to stop trying.

use glam::{DVec3, Vec3};

use super::chain::{self, tip};
use super::descent::Descent;
use super::link::Link;

/// The number of poses in a map.
const POSES: u64 = 1024;
/// How many of the nearest poses to descend from.
const TRIES: usize = 3;
/// The most maps that are kept.
const MOST_MAPS: usize = 16;

/// The maps of the chains that have been solved. A map depends only on its chain's shape, so
/// keeping it changes no result.
#[derive(Clone, Debug, Default)]
pub struct ReachMaps {
    maps: Vec<ReachMap>,
}

#[derive(Clone, Debug)]
struct ReachMap {
    /// The chain in the map's first pose. In one pose, two chains of the same shape are equal.
    shape: Vec<Link>,
    /// The position of the tip in each pose, in chain space.
    tips: Vec<Vec3>,
}

/// One pose of a map, and how near its tip is to a target.
#[derive(Clone, Copy)]
struct NearPose {
    pose: u64,
    distance_squared: f32,
}

/// Puts the chain in one of a map's poses. Their seeds lie beyond those of a search's restarts.
fn take_pose(links: &mut [Link], pose: u64) {
    chain::scatter(links, pose + POSES);
}

impl ReachMap {
    /// `links` must be in the first pose, and are left in the last.
    fn new(links: &mut [Link]) -> Self {
        let shape = links.to_vec();
        let mut tips = Vec::with_capacity(POSES as usize);
        for pose in 0..POSES {
            take_pose(links, pose);
            tips.push(tip(links).as_vec3());
        }
        Self { shape, tips }
    }

    /// The poses whose tips are nearest to `target`, nearest first.
    fn nearest(&self, target: Vec3) -> [NearPose; TRIES] {
        let mut nearest = [NearPose { pose: 0, distance_squared: f32::INFINITY }; TRIES];
        for (pose, tip) in (0..).zip(&self.tips) {
            let distance_squared = tip.distance_squared(target);
            if distance_squared < nearest[TRIES - 1].distance_squared {
                nearest[TRIES - 1] = NearPose { pose, distance_squared };
                nearest.sort_by(|a, b| a.distance_squared.total_cmp(&b.distance_squared));
            }
        }
        nearest
    }
}

impl ReachMaps {
    /// The least miss that a descent finds from the poses whose tips are nearest to `target`.
    /// `links` are left in an arbitrary pose.
    pub fn least_miss(
        &mut self,
        links: &mut [Link],
        target: DVec3,
        descent: &mut Descent,
        enough: f64,
    ) -> f64 {
        let mut least = f64::INFINITY;
        for near in self.map_of(links).nearest(target.as_vec3()) {
            take_pose(links, near.pose);
            least = least.min(descent.run(links, target, enough));
        }
        least
    }

    fn map_of(&mut self, links: &mut [Link]) -> &ReachMap {
        take_pose(links, 0);
        if let Some(index) = self.maps.iter().position(|map| map.shape == links) {
            return &self.maps[index];
        }
        self.maps.truncate(MOST_MAPS - 1);
        self.maps.push(ReachMap::new(links));
        &self.maps[self.maps.len() - 1]
    }
}
