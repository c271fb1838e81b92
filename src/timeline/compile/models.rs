//! Makes a skeleton of each MODEL line.

use std::sync::Arc;

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::play::{Player, Skeleton};
use crate::rig::BoneId;
use crate::script::{ModelLine, Name};
use crate::timeline::performance::Performance;
use crate::timeline::{Costume, ModelId, TrackId};

impl Compiler<'_> {
    pub(super) fn add_models(&mut self, models: Vec<Option<Arc<Model>>>) {
        for (line, model) in self.script.models().zip(models) {
            if model.and_then(|model| self.add_model(line, model)).is_none() {
                self.broken.0.insert(line.name.value.clone());
            }
        }
    }

    fn add_model(&mut self, line: &ModelLine, model: Arc<Model>) -> Option<ModelId> {
        let hidden = self.hidden_nodes(line, &model);
        let size = model.size(&hidden);
        let unit = line.height.map_or(line.scale.unwrap_or(1.0), |height| height.value / size.y);
        if !(size * unit).is_finite() {
            self.problems.push(
                Diagnostic::error("this model has no height to scale")
                    .at(line.file.span)
                    .help("use `scale`"),
            );
            return None;
        }
        let performance = Performance::Played(Player::new(Skeleton::of_model(&model, unit)));
        let joints = model
            .skeleton
            .joints
            .iter()
            .zip(performance.rest_poses())
            .map(|(node, rest)| (node.name.clone(), node.parent, rest.tail.length()))
            .collect();
        let clip = self.graph.clips.next_idx();
        let carrier = self.add_skeleton(&line.name, joints, performance)?;
        let morphs = vec![None; model.morphs.len()];
        Some(self.graph.models.push(Costume {
            span: line.name.span,
            model,
            hidden,
            size: size.max_element() * unit,
            unit,
            carrier,
            clip,
            morphs,
        }))
    }

    /// A node hides those below it too.
    fn hidden_nodes(&mut self, line: &ModelLine, model: &Model) -> Vec<bool> {
        let is_called = |node: usize, name: &Name| {
            [&model.skeleton.joints[node].name, &model.nodes[node].written_name]
                .contains(&&name.value)
        };
        for name in line
            .hide
            .iter()
            .filter(|name| !(0..model.nodes.len()).any(|node| is_called(node, name)))
        {
            self.report(self.unknown("node", name, model.skeleton.names()));
        }
        let mut hidden: Vec<bool> = Vec::new();
        for (index, node) in model.skeleton.joints.iter().enumerate() {
            hidden.push(
                node.parent.is_some_and(|parent| hidden[parent])
                    || line.hide.iter().any(|name| is_called(index, name)),
            );
        }
        hidden
    }

    /// The weights that a name such as `Hero.morph.Smile` stands for.
    pub(super) fn morphs_named(&self, name: &str) -> Vec<(ModelId, usize)> {
        let Some((figure, morph)) = name.split_once(".morph.") else { return Vec::new() };
        let models = self
            .graph
            .models
            .iter_enumerated()
            .filter(|(_, costume)| self.graph.bones[costume.carrier].bone.name == figure);
        models
            .flat_map(|(id, costume)| {
                costume
                    .model
                    .morphs
                    .iter()
                    .zip(0..)
                    .filter(|(own, _)| *own == morph)
                    .map(move |(_, weight)| (id, weight))
            })
            .collect()
    }

    /// Has a track drive the morph that it is named after, if any.
    pub(super) fn link_morph(&mut self, track: TrackId) {
        for (model, weight) in self.morphs_named(&self.graph.tracks[track].name) {
            self.graph.models[model].morphs[weight] = Some(track);
            self.wanted_sizes.push((track, &[1]));
        }
    }

    /// The camera node that `name` is, or the first in the model that it names.
    pub(super) fn find_lens(&mut self, name: &Name) -> Option<BoneId> {
        let named = self.find_bone(name)?;
        let lenses = self.graph.models.iter().flat_map(|costume| {
            costume
                .bones()
                .zip(&costume.model.nodes)
                .filter(|(_, node)| node.lens.is_some())
                .map(|(bone, _)| bone)
        });
        let found = lenses
            .into_iter()
            .find(|&lens| self.graph.ancestors(lens).chain([lens]).any(|above| above == named));
        self.problems.note(found.ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no camera", name.value)).at(name.span)
        }))
    }
}
