//! Moves a chain downhill toward its target, by damped least squares within its limits.

use glam::{DMat3, DQuat, DVec3};

use super::chain::{self, tip};
use super::link::Link;
use crate::rig::limits::Limit;

const MOST_STEPS: usize = 300;

/// The effect of one angle on the tip.
#[derive(Clone, Copy, Debug)]
struct JacobianColumn {
    /// The tip's velocity for each radian, in chain space and in lengths of the chain. It is zero
    /// once the angle is held still.
    velocity: DVec3,
    /// The degrees that the angle has left each way.
    room: Limit,
}

impl JacobianColumn {
    /// Whether the angle is at a limit, and `pull` would take it past that.
    fn is_blocked(&self, pull: DVec3) -> bool {
        let step = self.velocity.dot(pull);
        (step > 0.0 && self.room.max <= 0.0) || (step < 0.0 && self.room.min >= 0.0)
    }
}

/// Working space, which is kept between runs only to save allocating it.
#[derive(Clone, Debug, Default)]
pub struct Descent {
    /// Three columns for each link.
    jacobian: Vec<JacobianColumn>,
    /// The pose that the present step would give.
    trial: Vec<Link>,
}

impl Descent {
    /// Moves downhill until the miss is small `enough` or stops shrinking, and returns it.
    pub fn run(&mut self, links: &mut [Link], target: DVec3, enough: f64) -> f64 {
        let length = chain::length(links);
        let mut error = target - tip(links);
        let mut damping_factor: f64 = 2.0;
        for _ in 0..MOST_STEPS {
            let miss = error.length();
            if miss <= enough || length == 0.0 || damping_factor > 1e12 {
                break;
            }
            // Damping that shrinks with the error takes short steps far off, and full ones close
            // by.
            let damping = damping_factor * ((miss / length).powi(2) + 1e-12);
            self.find_jacobian(links, target - error, length);
            let pull = self.find_pull(error / length, damping);
            self.try_step(links, pull);

            let trial_error = target - tip(&self.trial);
            let gain = miss - trial_error.length();
            if gain > 0.0 {
                links.copy_from_slice(&self.trial);
                error = trial_error;
                damping_factor = (damping_factor / 1.5).max(0.5);
            } else {
                damping_factor *= 4.0;
            }
            if gain.abs() < 1e-9 * miss {
                break;
            }
        }
        error.length()
    }

    /// Draws a solution toward the `preferred` pose while it still meets the target, so that it
    /// depends little on where the search happened to find it.
    pub fn draw_toward(
        &mut self,
        links: &mut [Link],
        preferred: &[Link],
        target: DVec3,
        enough: f64,
    ) {
        let mut candidate = links.to_vec();
        let mut share = 0.2;
        for _ in 0..40 {
            candidate.copy_from_slice(links);
            chain::move_toward(&mut candidate, preferred, share);
            if self.run(&mut candidate, target, enough) <= enough {
                links.copy_from_slice(&candidate);
            } else {
                share /= 2.0;
            }
        }
    }

    fn find_jacobian(&mut self, links: &[Link], tip: DVec3, length: f64) {
        self.jacobian.clear();
        let mut parent_to_chain = DQuat::IDENTITY;
        let mut joint = DVec3::ZERO;
        for link in links {
            let to_tip = (tip - joint) / length;
            for turn in link.turn_axes() {
                let velocity = (parent_to_chain * turn.axis).cross(to_tip);
                self.jacobian.push(JacobianColumn { velocity, room: turn.room });
            }
            parent_to_chain *= link.rotation;
            joint += parent_to_chain * link.offset;
        }
    }

    /// The vector whose dot product with each column is that angle's step, in radians. Each angle
    /// that a limit blocks is held still, and the others are solved for again.
    fn find_pull(&mut self, error: DVec3, damping: f64) -> DVec3 {
        self.hold_blocked(error);
        loop {
            let normal: DMat3 = self.jacobian.iter().map(|column| outer(column.velocity)).sum();
            let pull = (normal + DMat3::IDENTITY * damping).inverse() * error;
            if !self.hold_blocked(pull) {
                return pull;
            }
        }
    }

    /// Holds still each angle that `pull` would take past a limit. Returns whether there was any.
    fn hold_blocked(&mut self, pull: DVec3) -> bool {
        let mut found_any = false;
        for column in &mut self.jacobian {
            if column.is_blocked(pull) {
                column.velocity = DVec3::ZERO;
                found_any = true;
            }
        }
        found_any
    }

    /// Puts in `trial` the pose that `pull` gives.
    fn try_step(&mut self, links: &[Link], pull: DVec3) {
        self.trial.clear();
        self.trial.extend_from_slice(links);
        let (columns_by_link, _) = self.jacobian.as_chunks::<3>();
        for (link, columns) in self.trial.iter_mut().zip(columns_by_link) {
            let degrees = columns.map(|column| column.velocity.dot(pull).to_degrees());
            link.nudge(DVec3::from_array(degrees));
        }
    }
}

/// The outer product of a vector with itself.
fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}
