//! Damped least squares within limits.

use glam::{DMat3, DQuat, DVec3};

use super::{Link, tip};
use crate::rig::Limit;

const MOST_STEPS: usize = 300;

/// One angle's effect on the tip.
#[derive(Clone, Copy, Debug)]
struct Lever {
    /// The tip's velocity per radian, in lengths of the chain; zero once the angle is held still.
    effect: DVec3,
    room: Limit,
}

impl Lever {
    fn is_stopped(&self, pull: DVec3) -> bool {
        let push = self.effect.dot(pull);
        (push > 0.0 && self.room.max <= 0.0) || (push < 0.0 && self.room.min >= 0.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Descent {
    levers: Vec<Lever>,
    trial: Vec<Link>,
}

impl Descent {
    /// Moves downhill until the miss is `enough` or stops shrinking, and returns it.
    pub fn run(&mut self, links: &mut [Link], target: DVec3, enough: f64) -> f64 {
        let length: f64 = links.iter().map(|link| link.offset.length()).sum();
        let mut error = target - tip(links);
        let mut caution: f64 = 2.0;
        for _ in 0..MOST_STEPS {
            let miss = error.length();
            if miss <= enough || length == 0.0 || caution > 1e12 {
                break;
            }
            self.measure(links, target - error, length);
            // Damping that shrinks with the error takes short steps far off, and full ones close
            // by.
            let damping = caution * ((miss / length).powi(2) + 1e-12);
            let pull = self.pull(error / length, damping);

            self.trial.clear();
            self.trial.extend_from_slice(links);
            for (link, levers) in self.trial.iter_mut().zip(self.levers.as_chunks::<3>().0) {
                link.nudge(DVec3::from_array(
                    levers.map(|lever| lever.effect.dot(pull).to_degrees()),
                ));
            }
            let new_error = target - tip(&self.trial);
            let gain = miss - new_error.length();
            if gain > 0.0 {
                links.copy_from_slice(&self.trial);
                error = new_error;
                caution = (caution / 1.5).max(0.5);
            } else {
                caution *= 4.0;
            }
            if gain.abs() < 1e-9 * miss {
                break;
            }
        }
        error.length()
    }

    /// Draws a solution toward the `preferred` pose while it still meets the target, so that it
    /// depends little on where the search happened to find it.
    pub fn settle(&mut self, links: &mut [Link], preferred: &[Link], target: DVec3, enough: f64) {
        let mut candidate = links.to_vec();
        let mut share = 0.2;
        for _ in 0..40 {
            candidate.copy_from_slice(links);
            for (link, preferred) in candidate.iter_mut().zip(preferred) {
                link.move_toward(preferred, share);
            }
            if self.run(&mut candidate, target, enough) <= enough {
                links.copy_from_slice(&candidate);
            } else {
                share /= 2.0;
            }
        }
    }

    fn measure(&mut self, links: &[Link], tip: DVec3, length: f64) {
        self.levers.clear();
        let (mut carrier, mut joint) = (DQuat::IDENTITY, DVec3::ZERO);
        for link in links {
            let arm = (tip - joint) / length;
            self.levers.extend(link.handles().map(|handle| Lever {
                effect: (carrier * handle.axis).cross(arm),
                room: handle.room,
            }));
            carrier *= link.rotation;
            joint += carrier * link.offset;
        }
    }

    /// The vector whose dot product with each lever is that lever's step.
    fn pull(&mut self, error: DVec3, damping: f64) -> DVec3 {
        let mut pull = error;
        for round in 0.. {
            let mut any_stopped = false;
            for lever in self.levers.iter_mut().filter(|lever| lever.is_stopped(pull)) {
                lever.effect = DVec3::ZERO;
                any_stopped = true;
            }
            if round > 0 && !any_stopped {
                break;
            }
            let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
            let normal: DMat3 = self.levers.iter().map(|lever| outer(lever.effect)).sum();
            pull = (normal + DMat3::IDENTITY * damping).inverse() * error;
        }
        pull
    }
}
