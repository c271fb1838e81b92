//! A figure's clips in order. Where each is put is found once, so a pose depends only on the time.

use std::sync::Arc;

use glam::DVec3;

use super::skeleton::{Placement, on_ground};
use super::stint::{Foothold, Stint, fade};
use super::{Skeleton, Take};
use crate::curve::Route;
use crate::diagnostic::Diagnostic;
use crate::skeleton::Pose;
use crate::source::Span;

const FOOTHOLDS: u32 = 32;
/// How many blends may be under way at once. Earlier ones than that are taken as done.
const MOST_BLENDS: usize = 8;

/// What a PLAY line asks for.
#[derive(Debug)]
pub struct Cue {
    pub span: Span,
    pub take: Take,
    pub at: Option<f64>,
    /// The part of the take to play.
    pub seconds: [f64; 2],
    pub seconds_per_frame: f64,
    /// In frames.
    pub blend: f64,
    pub loops: bool,
    pub path: Option<Arc<Route>>,
    /// For a clip that is laid over the others, which joints it moves.
    pub only: Option<Vec<bool>>,
}

#[derive(Debug)]
pub struct Player {
    pub skeleton: Skeleton,
    /// In order of their starts.
    chain: Vec<Stint>,
    layers: Vec<Stint>,
}

fn mix(pose: &mut Pose, other: &Pose, share: f64, only: Option<&Vec<bool>>) {
    match only {
        Some(mask) => pose.blend_joints(other, share, mask),
        None => pose.blend(other, share),
    }
}

impl Player {
    pub fn new(skeleton: Skeleton) -> Self {
        Self { skeleton, chain: Vec::new(), layers: Vec::new() }
    }

    /// For each PLAY, its place in the script, and the times at which it starts and gives way.
    pub fn spells(&self) -> impl Iterator<Item = (Span, [f64; 2])> {
        let ends = self
            .chain
            .iter()
            .skip(1)
            .map(|next| next.start + next.cue.blend)
            .chain([f64::INFINITY]);
        let stints = self
            .chain
            .iter()
            .zip(ends)
            .chain(self.layers.iter().map(|layer| (layer, f64::INFINITY)));
        stints.map(|(stint, end)| {
            (
                stint.cue.span,
                [
                    stint.start,
                    if stint.cue.loops && stint.cue.path.is_none() {
                        end
                    } else {
                        stint.end.min(end)
                    },
                ],
            )
        })
    }

    pub fn add(&mut self, cues: Vec<Cue>) -> Result<(), Diagnostic> {
        let mut stints = Vec::new();
        let mut free = 1.0;
        for cue in cues {
            let error =
                Diagnostic::error("this clip does not walk, so it has no pace to follow a path at")
                    .at(cue.span);
            let start = cue.at.unwrap_or(free);
            let stint = Stint::new(cue, start, &self.skeleton).ok_or(error)?;
            free = if stint.cue.only.is_none() { stint.end } else { free };
            stints.push(stint);
        }
        stints.sort_by(|a, b| a.start.total_cmp(&b.start));
        for stint in stints {
            if stint.cue.only.is_some() { self.layers.push(stint) } else { self.join(stint) }
        }
        Ok(())
    }

    /// Puts a stint where the figure is by then. A path cannot move, so before the first one it is
    /// the earlier stints that are put in place.
    fn join(&mut self, stint: Stint) {
        let (count, has_path) = (self.chain.len(), stint.cue.path.is_some());
        let is_pinned = has_path && self.chain.iter().any(|earlier| earlier.cue.path.is_some());
        self.chain.push(stint);
        if count == 0 || is_pinned {
            return;
        }
        let (figure, new) = (&self.skeleton, &self.chain[count]);
        let [(mut left_at, left_yaw), (own_at, own_yaw)] =
            [self.chained(count, new.start, 0), new.pose(figure, new.start)]
                .map(|pose| figure.footing(&pose));
        let height = |stint: &Stint, covered: f64| {
            stint.cue.path.as_ref().map_or(stint.placement.shift.y, |path| {
                path.at_distance(covered * path.length)[0].part(1)
            })
        };
        if has_path {
            let moved =
                Placement::taking(left_at, own_at.with_y(height(new, 0.0)), own_yaw - left_yaw);
            self.chain[..count].iter_mut().for_each(|earlier| {
                earlier.placement = Placement {
                    yaw: earlier.placement.yaw + moved.yaw,
                    shift: moved.point(earlier.placement.shift),
                };
                earlier
                    .footholds
                    .iter_mut()
                    .for_each(|hold| hold.shift = moved.point(hold.shift) - moved.shift);
            });
        } else {
            left_at.y = height(&self.chain[count - 1], 1.0);
            self.chain[count].placement = Placement::taking(own_at, left_at, left_yaw - own_yaw);
        }

        let (footholds, total) = self.footholds(count);
        self.chain[count].footholds = footholds;
        let (moved, shift) = if has_path { (0..count, -total) } else { (count..count + 1, total) };
        self.chain[moved].iter_mut().for_each(|stint| stint.placement.shift += shift);
    }

    /// Blending drags each foot from where one clip has it to where the other does. Returns what
    /// undoes that, and the whole shift, of which each foothold lacks its share.
    fn footholds(&self, index: usize) -> (Vec<Foothold>, DVec3) {
        let (figure, new, feet) = (&self.skeleton, &self.chain[index], self.skeleton.feet());
        let (rest, height) = (figure.positions(&figure.rest), figure.height());
        let share = |step: f64| fade(step, f64::from(FOOTHOLDS));
        let (mut holds, mut planted, mut total) = (vec![Foothold::default()], None, DVec3::ZERO);
        for step in (0..FOOTHOLDS).map(f64::from).take_while(|_| new.cue.blend > 0.0) {
            let frame = new.start + new.cue.blend * (step + 0.5) / f64::from(FOOTHOLDS);
            let poses = [self.chained(index, frame, 0), new.pose(figure, frame)];
            let [before, after] = [step, step + 1.0].map(|step| {
                let mut pose = poses[0].clone();
                mix(&mut pose, &poses[1], share(step), None);
                figure.positions(&pose)
            });
            // The foot that is planted stays so until another is clearly lower.
            let clearance = |foot: usize| {
                before[foot].y
                    - rest[foot].y
                    - if planted == Some(foot) { 0.004 * height } else { 0.0 }
            };
            planted = feet.iter().copied().min_by(|&a, &b| clearance(a).total_cmp(&clearance(b)));
            let drag = |foot: usize| on_ground(after[foot] - before[foot]);
            let undone = planted.map_or(DVec3::ZERO, drag);
            let lift = |ankle: usize| {
                (0.3 * f64::from(FOOTHOLDS) * drag(ankle).distance(undone) - 0.005 * height)
                    .clamp(0.0, 0.04 * height)
            };
            total -= undone;
            holds.push(Foothold {
                shift: total,
                lifts: figure
                    .human
                    .as_ref()
                    .map_or([0.0; 2], |human| human.legs.map(|leg| lift(leg[2]))),
            });
        }
        // The weight passes from foot to foot gradually.
        for step in 1..holds.len() {
            let fading = (4.0 * (1.0 - step as f64 / f64::from(FOOTHOLDS))).min(1.0);
            holds[step].lifts = [0, 1].map(|leg| {
                holds[step].lifts[leg].midpoint(holds[step - 1].lifts[leg]) * fading.sqrt()
            });
            holds[step].shift -= total * share(step as f64);
        }
        (holds, total)
    }

    /// The pose that the first `count` stints give.
    fn chained(&self, count: usize, frame: f64, depth: usize) -> Pose {
        let index =
            self.chain[..count].partition_point(|stint| stint.start <= frame).saturating_sub(1);
        let Some(stint) = self.chain.get(index) else { return self.skeleton.rest.clone() };
        let (own, share) =
            (stint.pose(&self.skeleton, frame), fade(frame - stint.start, stint.cue.blend));
        if share == 1.0 || depth == MOST_BLENDS || (index == 0 && stint.cue.blend == 0.0) {
            return own;
        }
        let mut pose = if index == 0 {
            self.skeleton.rest.clone()
        } else {
            self.chained(index, frame, depth + 1)
        };
        mix(&mut pose, &own, share, None);
        let Foothold { shift, lifts } = stint.foothold(frame);
        self.skeleton.carry(&mut pose, &Placement { yaw: 0.0, shift });
        for (&leg, rise) in self
            .skeleton
            .human
            .iter()
            .flat_map(|human| &human.legs)
            .zip(lifts)
            .filter(|(_, rise)| *rise > 0.0)
        {
            self.skeleton.move_foot(&mut pose, leg, DVec3::Y * rise);
        }
        pose
    }

    pub fn pose(&self, frame: f64) -> Pose {
        let mut pose = self.chained(self.chain.len(), frame, 0);
        for layer in &self.layers {
            let release = if layer.cue.loops || frame <= layer.end {
                0.0
            } else {
                fade(frame - layer.end, layer.cue.blend)
            };
            let share = fade(frame - layer.start, layer.cue.blend) * (1.0 - release);
            if share > 0.0 {
                mix(&mut pose, &layer.pose(&self.skeleton, frame), share, layer.cue.only.as_ref());
            }
        }
        pose
    }

    /// The frame by which every clip has played through.
    pub fn end(&self) -> Option<f64> {
        self.chain.last().into_iter().chain(&self.layers).map(|stint| stint.end).reduce(f64::max)
    }
}
