//! Compares the two figures of a RETARGET at rest, to see how one must follow the other.

use std::collections::HashMap;

use glam::{DQuat, DVec4};
use index_vec::IndexVec;

use super::Compiler;
use super::rest::{Rest, bone_overlay, overlay};
use super::tracks::joined;
use crate::diagnostic::Diagnostic;
use crate::rig::BoneId;
use crate::script::{Name, RetargetLine};
use crate::source::Span;
use crate::timeline::{Entity, Follow, Recorded, Retarget, Travel};

impl Compiler<'_> {
    pub(super) fn add_retargets(&mut self) {
        let groups =
            joined(self.script.retargets().filter(|line| !self.maps_clips(line)), |line| {
                &line.clip
            });
        let rests = self.rest_poses();
        self.graph.bones.iter_mut().zip(&rests).for_each(|(bone, rest)| bone.rest = rest.world);
        for (name, lines) in groups {
            let Some(carrier) = self.find_clip(name) else { continue };
            let mut weights = lines.iter().filter_map(|line| line.weight.as_ref());
            let first = weights.next();
            if let Some(first) = first
                && let Some(other) = weights.find(|weight| !weight.is_same_as(first))
            {
                let error = Diagnostic::error(format!("`{}` is given two weights", name.value));
                let both = error.at(other.span).label(first.span, "the other one");
                self.problems.push(both.help("one weight covers all of a clip's lines"));
            }
            let weight = first.and_then(|weight| self.formula(weight));
            let pairs = self.pairs(name, &lines);
            self.link(&pairs, &rests);
            let top = pairs.iter().map(|pair| pair[0]).find(|&bone| {
                self.graph.bones[bone].follows.last().is_some_and(|follow| follow.travel.is_some())
            });
            let stage = top.and_then(|top| self.graph.bones[top].bone.parent);
            let shares_parent = stage.is_some_and(|stage| {
                self.graph.ancestors(carrier).any(|above| {
                    self.graph.ancestors(stage).chain([stage]).any(|other| other == above)
                })
            });
            // A parent that rests tilted is there to stand the rig up, so only its heading counts.
            let tilt = |rest: DQuat| {
                rest.conjugate()
                    * DQuat::from_vec4(DVec4::new(0.0, rest.y, 0.0, rest.w).normalize_or(DVec4::W))
            };
            let stage = stage
                .filter(|_| !shares_parent)
                .map(|stage| (stage, tilt(rests[stage].world.rotation)));
            self.graph.retargets.push(Retarget { carrier, stage, shares_parent, weight });
        }
    }

    fn find_clip(&mut self, name: &Name) -> Option<BoneId> {
        match self.graph.names.get(&name.value) {
            Some(&Entity::Bone(bone))
                if matches!(self.graph.bones[bone].recorded, Some(Recorded::Carrier)) =>
            {
                Some(bone)
            }
            _ => {
                self.report(self.unknown(
                    "clip",
                    name,
                    self.script.motions().map(|line| line.name.value.as_str()),
                ));
                None
            }
        }
    }

    /// Each of the script's bones with its source, parents first.
    fn pairs(&mut self, clip: &Name, lines: &[&RetargetLine]) -> Vec<[BoneId; 2]> {
        let mut mapped: HashMap<BoneId, Span> = HashMap::new();
        let mut pairs = Vec::new();
        for (mine, joint) in lines.iter().flat_map(|line| &line.pairs) {
            let prefix = format!("{}.", clip.value);
            let source =
                joint.span.holding(format!("{prefix}{}", joint.value.trim_start_matches(&prefix)));
            if self.graph.names.contains_key(&format!("{prefix}{}", mine.value))
                && !self.graph.names.contains_key(&mine.value)
            {
                let error = Diagnostic::error(format!(
                    "`{}` is a joint of the recording, not a bone",
                    mine.value
                ));
                self.problems.push(error.at(mine.span).help("each pair is `MyBone=Joint`"));
                continue;
            }
            let (Some(bone), Some(source)) = (self.find_bone(mine), self.find_bone(&source)) else {
                continue;
            };
            let error = |message: &str| {
                Diagnostic::error(format!("`{}` {message}", mine.value)).at(mine.span)
            };
            match mapped.insert(bone, mine.span) {
                Some(earlier) => {
                    self.problems
                        .push(error("is mapped twice").label(earlier, "first mapped here"));
                }
                None if self.graph.bones[bone].recorded.is_some() => {
                    self.problems.push(error("is not one of the script's own bones"));
                }
                None => pairs.push([bone, source]),
            }
        }
        pairs.sort_by_cached_key(|&[bone, _]| self.graph.ancestors(bone).count());
        pairs
    }

    fn link(&mut self, pairs: &[[BoneId; 2]], rests: &IndexVec<BoneId, Rest>) {
        let at_rest = |pair: &[BoneId; 2]| pair.map(|bone| rests[bone]);
        let figure = overlay(&pairs.iter().map(at_rest).collect::<Vec<_>>());
        let mut done = HashMap::new();
        for pair @ &[bone, source] in pairs {
            let [mine, theirs] = at_rest(pair);
            let parent = self.graph.bones[bone].bone.parent.and_then(|parent| done.get(&parent));
            let matched = bone_overlay([mine, theirs], figure, parent.copied());
            done.insert(bone, ([mine, theirs], matched));
            let alignment = theirs.world.rotation.conjugate() * matched * mine.world.rotation;
            let travel = self.travel([bone, source], pairs, rests);
            let retarget = self.graph.retargets.next_idx();
            self.graph.bones[bone].follows.push(Follow { retarget, source, alignment, travel });
        }
    }

    /// Only the top mapped bone travels, and only if it or its source is a root.
    fn travel(
        &self,
        top @ [bone, source]: [BoneId; 2],
        pairs: &[[BoneId; 2]],
        rests: &IndexVec<BoneId, Rest>,
    ) -> Option<Travel> {
        let graph = &self.graph;
        let is_joint =
            |above: &BoneId| matches!(graph.bones[*above].recorded, Some(Recorded::Joint { .. }));
        let root = graph.ancestors(source).take_while(is_joint).last().unwrap_or(source);
        let is_root = graph.bones[bone].bone.parent.is_none() || root == source;
        if !is_root || graph.ancestors(bone).any(|above| pairs.iter().any(|pair| pair[0] == above))
        {
            return None;
        }
        let Some(Recorded::Joint { clip, joint, .. }) = graph.bones[root].recorded else {
            return None;
        };
        let first_row = graph.clips[clip].first_poses();

        // A figure's size is how far its bones reach, which no rest pose changes.
        let reach =
            |side: usize, bone: BoneId| (rests[bone].tail_depth() - rests[top[side]].depth).abs();
        let mut sizes =
            [0, 1].map(|side| pairs.iter().map(|pair| reach(side, pair[side])).sum::<f64>());
        if pairs.len() == 1 {
            sizes = [0, 1].map(|side| {
                graph
                    .subtree(top[side])
                    .into_iter()
                    .map(|bone| reach(side, bone))
                    .fold(0.0, f64::max)
            });
        }
        let scale = if sizes[0] > 0.0 && sizes[1] > 0.0 { sizes[0] / sizes[1] } else { 1.0 };
        Some(Travel { root, start: first_row[joint].translation, scale })
    }
}
