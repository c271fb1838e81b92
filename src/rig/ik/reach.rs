//! A map of where a limited chain's tip can go, which tells a search when to stop trying.

use glam::{DVec3, Vec3};

use super::descent::Descent;
use super::{Link, tip};

const POSES: u64 = 1024;
/// How many of the nearest poses to descend from.
const TRIES: usize = 3;
const MOST_CHAINS: usize = 16;

/// A map depends only on the chain's shape, so keeping it changes no result.
#[derive(Clone, Debug, Default)]
pub struct ReachMaps(Vec<(Vec<Link>, Vec<Vec3>)>);

fn scatter(links: &mut [Link], pose: u64) {
    (0..).zip(links).for_each(|(index, link)| link.scatter((pose + POSES) << 32 | index));
}

impl ReachMaps {
    fn tips(&mut self, links: &mut [Link]) -> &[Vec3] {
        // In one pose, two chains of the same shape are equal.
        scatter(links, 0);
        let known = self.0.iter().position(|(shape, _)| shape == links);
        let index = known.unwrap_or_else(|| {
            let shape = links.to_vec();
            let tip_of = |pose| {
                scatter(links, pose);
                tip(links).as_vec3()
            };
            self.0.truncate(MOST_CHAINS - 1);
            self.0.push((shape, (0..POSES).map(tip_of).collect()));
            self.0.len() - 1
        });
        &self.0[index].1
    }

    /// The least miss that is to be had from the poses whose tips are nearest. `links` are scratch.
    pub fn least_miss(
        &mut self,
        links: &mut [Link],
        target: DVec3,
        descent: &mut Descent,
        enough: f64,
    ) -> f64 {
        let mut nearest = [(f32::INFINITY, 0); TRIES];
        for (pose, tip) in (0..).zip(self.tips(links)) {
            let distance = tip.distance_squared(target.as_vec3());
            if distance < nearest[TRIES - 1].0 {
                nearest[TRIES - 1] = (distance, pose);
                nearest.sort_by(|one, other| one.0.total_cmp(&other.0));
            }
        }
        let miss_from = |(_, pose)| {
            scatter(links, pose);
            descent.run(links, target, enough)
        };
        nearest.map(miss_from).into_iter().fold(f64::INFINITY, f64::min)
    }
}
