//! Compares the two figures of a RETARGET at rest, to see how one must follow the other.

use std::collections::HashMap;

use glam::{DQuat, DVec3};

use super::Compiler;
use super::tracks::joined;
use crate::diagnostic::{Diagnostic, Span};
use crate::math::{Transform, arc, rotation_about, square_to};
use crate::rig::BonePose;
use crate::script::{Name, RetargetLine};
use crate::timeline::{Entity, Follow, Recorded, Retarget, Travel};

/// A bone at rest. A recorded one is in its carrier's frame, and any other in the world.
#[derive(Clone, Copy)]
struct Rest {
    world: Transform,
    head: DVec3,
    tail: DVec3,
    own_tail: DVec3,
    /// From its root's head to its own head, by way of every joint between.
    depth: f64,
}

impl Rest {
    fn direction(&self) -> DVec3 {
        self.tail - self.head
    }

    fn tail_depth(&self) -> f64 {
        self.depth + self.direction().length()
    }
}

/// The quarter turns about y that make the figures face the same way, as their joints show it.
fn facing(pairs: &[[Rest; 2]]) -> DQuat {
    let centre =
        |side: usize| pairs.iter().map(|pair| pair[side].head).sum::<DVec3>() / pairs.len() as f64;
    let centres = [centre(0), centre(1)];
    let (mut cos, mut sin, mut spreads) = (0.0, 0.0, [0.0; 2]);
    for pair in pairs {
        let [mine, theirs] =
            [0, 1].map(|side| square_to(pair[side].head - centres[side], DVec3::Y));
        (cos, sin) = (cos + mine.dot(theirs), sin + mine.cross(theirs).y);
        spreads = [spreads[0] + mine.length_squared(), spreads[1] + theirs.length_squared()];
    }
    // A lone spine or leg says nothing about left and right.
    let is_clear = pairs.len() > 3 && cos * cos + sin * sin > 0.36 * spreads[0] * spreads[1];
    let quarters = if is_clear { (libm::atan2(sin, cos).to_degrees() / 90.0).round() } else { 0.0 };
    rotation_about(DVec3::Y, 90.0 * quarters)
}

impl Compiler<'_> {
    pub(super) fn add_retargets(&mut self) {
        let groups = joined(&self.script.retargets, |line| &line.clip);
        let rests = if groups.is_empty() { Vec::new() } else { self.rest_poses() };
        for (name, lines) in groups {
            let Some(carrier) = self.find_clip(name) else { continue };
            let mut weights = lines.iter().filter_map(|line| line.weight.as_ref());
            let first = weights.next();
            let terms = |it: &'_ crate::script::Expression| {
                it.terms.iter().map(|term| term.value.clone()).collect::<Vec<_>>()
            };
            if let Some((first, other)) =
                first.and_then(|first| Some((first, weights.find(|it| terms(it) != terms(first))?)))
            {
                let error = Diagnostic::error(format!("`{}` is given two weights", name.value))
                    .at(other.span);
                self.problems.push(
                    error
                        .label(first.span, "the other one")
                        .help("one weight covers all of a clip's lines"),
                );
            }
            let weight = first.and_then(|weight| self.formula(weight));
            let pairs = self.pairs(name, &lines);
            self.link(&pairs, &rests);
            self.timeline.retargets.push(Retarget { carrier, weight });
        }
    }

    fn find_clip(&mut self, name: &Name) -> Option<usize> {
        match self.timeline.names.get(&name.value) {
            Some(&Entity::Bone(bone))
                if matches!(self.timeline.bones[bone].recorded, Some(Recorded::Carrier)) =>
            {
                Some(bone)
            }
            _ => {
                self.report(self.unknown(
                    "clip",
                    name,
                    self.script.motions.iter().map(|it| it.name.value.as_str()),
                ));
                None
            }
        }
    }

    /// Each of the script's bones with its source.
    fn pairs(&mut self, clip: &Name, lines: &[&RetargetLine]) -> Vec<[usize; 2]> {
        let mut mapped: HashMap<usize, Span> = HashMap::new();
        let mut pairs = Vec::new();
        for (mine, joint) in lines.iter().flat_map(|line| &line.pairs) {
            let prefix = format!("{}.", clip.value);
            let source =
                joint.span.holding(format!("{prefix}{}", joint.value.trim_start_matches(&prefix)));
            let (Some(bone), Some(source)) = (self.find_bone(mine), self.find_bone(&source)) else {
                continue;
            };
            let error = |message: &str| {
                Diagnostic::error(format!("`{}` {message}", mine.value)).at(mine.span)
            };
            match mapped.insert(bone, mine.span) {
                Some(earlier) => {
                    self.problems.push(error("is mapped twice").label(earlier, "first mapped here"))
                }
                None if self.timeline.bones[bone].recorded.is_some() => {
                    self.problems.push(error("is not one of the script's own bones"))
                }
                None => pairs.push([bone, source]),
            }
        }
        pairs
    }

    fn link(&mut self, pairs: &[[usize; 2]], rests: &[Rest]) {
        let facing =
            facing(&pairs.iter().map(|pair| pair.map(|bone| rests[bone])).collect::<Vec<_>>());
        for &[bone, source] in pairs {
            let (mine, theirs) = (rests[bone], rests[source]);
            let matched = arc(facing * mine.direction(), theirs.direction(), DVec3::Z) * facing;
            let alignment = theirs.world.rotation.conjugate() * matched * mine.world.rotation;
            let travel = self.travel([bone, source], pairs, rests);
            let retarget = self.timeline.retargets.len();
            self.timeline.bones[bone].follows.push(Follow { retarget, source, alignment, travel });
        }
    }

    /// Only the top mapped bone travels, and only if it or its source is a root.
    fn travel(
        &self,
        top @ [bone, source]: [usize; 2],
        pairs: &[[usize; 2]],
        rests: &[Rest],
    ) -> Option<Travel> {
        let timeline = &self.timeline;
        let is_joint =
            |it: &usize| matches!(timeline.bones[*it].recorded, Some(Recorded::Joint { .. }));
        let root = timeline.ancestors(source).take_while(is_joint).last().unwrap_or(source);
        let is_root = timeline.bones[bone].bone.parent.is_none() || root == source;
        if !is_root
            || timeline.ancestors(bone).any(|above| pairs.iter().any(|pair| pair[0] == above))
        {
            return None;
        }
        let Some(Recorded::Joint { clip, joint, .. }) = timeline.bones[root].recorded else {
            return None;
        };
        let mut first_row = Vec::new();
        timeline.clips[clip].sample(timeline.clips[clip].start, &mut first_row);

        // A figure's size is how far its bones reach, which no rest pose changes.
        let reach =
            |side: usize, bone: usize| (rests[bone].tail_depth() - rests[top[side]].depth).abs();
        let mut sizes =
            [0, 1].map(|side| pairs.iter().map(|pair| reach(side, pair[side])).sum::<f64>());
        if pairs.len() == 1 {
            sizes = [0, 1].map(|side| {
                timeline
                    .subtree(top[side])
                    .into_iter()
                    .map(|it| reach(side, it))
                    .fold(0.0, f64::max)
            });
        }
        let scale = if sizes[0] > 0.0 && sizes[1] > 0.0 { sizes[0] / sizes[1] } else { 1.0 };
        Some(Travel { root, start: first_row[joint].position, scale })
    }

    fn rest_poses(&self) -> Vec<Rest> {
        let clips: Vec<_> =
            self.timeline.clips.iter().map(|playback| playback.clip.rest_poses()).collect();
        let origin = Rest {
            world: Transform::IDENTITY,
            head: DVec3::ZERO,
            tail: DVec3::ZERO,
            own_tail: DVec3::ZERO,
            depth: 0.0,
        };
        let mut rests = vec![origin; self.timeline.bones.len()];
        for &index in &self.bone_order {
            let (bone, recorded) =
                (&self.timeline.bones[index].bone, self.timeline.bones[index].recorded);
            let parent = bone.parent.map_or(origin, |parent| rests[parent]);
            let pose = match recorded {
                Some(Recorded::Carrier) => continue,
                Some(Recorded::Joint { clip, joint, .. }) => {
                    let rest = self.timeline.clips[clip].conversion.pose(clips[clip][joint]);
                    BonePose {
                        joint: rest.position,
                        rotation: rest.rotation,
                        reach: rest.tail,
                        ..BonePose::REST
                    }
                }
                None => {
                    bone.pose(parent.own_tail, |channel| {
                        self.own_values.get(&(index, channel)).copied()
                    })
                    .0
                }
            };
            let (world, head, own_tail) = (
                parent.world.after(&bone.local(&pose)),
                parent.world.point(pose.joint),
                bone.tail(&pose),
            );
            let depth = parent.depth + head.distance(parent.head);
            rests[index] = Rest { world, head, tail: world.point(own_tail), own_tail, depth };
        }
        rests
    }
}
