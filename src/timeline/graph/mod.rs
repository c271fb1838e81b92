//! What a script defines, and what dotted names such as `Cam.x` and `Fore.world.quat` mean.

mod atoms;
mod bodies;
mod figures;
mod suffix_errors;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use index_vec::IndexVec;

use super::body::Body;
use super::bone::{Attachment, Facing, RiggedBone, Solver};
use super::bone_sources::Retarget;
use super::camera_plan::CameraPlan;
use super::chart::Chart;
use super::colour_bar::ColourBar;
use super::crowd::Crowd;
use super::grading::Grading;
use super::ids::{
    AttachmentId, BodyId, ClipId, FixedValueId, ModelId, RetargetId, ShiftId, SoftBodyId, SolverId,
    SpringId, SwayId, TrackId, TrajectoryId,
};
use super::model_instance::ModelInstance;
use super::pose_source::PoseSource;
use super::query::{BodyToken, Entity, Probe, Quantity, Query};
use super::reference::FixedTimeValue;
use super::soft_body::SoftBody;
use super::sound_control::SoundControl;
use super::sway::Sway;
use super::title::{SubtitleTrack, Title};
use super::track::{SpringTrack, Track, TrackOrigin};
use super::trajectory_instance::TrajectoryInstance;
use super::world_settings::WorldSettings;
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::formula::check_part;
use crate::math::part_index;
use crate::model::Lens;
use crate::rig::{BoneId, Channel};
use crate::source::{Span, Spanned};
use crate::space::{Measurements, ObjectName};

pub use figures::PlayedClip;

/// Only an ANIMATIONPOINT's name can hold more dots than this, and it is matched whole.
const MOST_DOTS: usize = 4;
/// What expressions call [`Graph::shown_step`], unless the script has a name like it.
pub(super) const STEP_NAME: &str = "step";

/// All that a script defines.
///
/// Names can be looked up in any graph, but only one that is part of a timeline can be sampled.
#[derive(Debug, Default)]
pub struct Graph {
    pub tracks: IndexVec<TrackId, Track>,
    pub bones: IndexVec<BoneId, RiggedBone>,
    pub names: HashMap<String, Entity>,
    pub families: BTreeMap<String, Family>,
    /// Each MARK's name and time.
    pub marks: Vec<(String, f64)>,
    /// The time of each beat that the first DATA line with `value=beat` counts.
    pub beats: Vec<f64>,
    pub titles: Vec<Title>,
    pub subtitle_tracks: Vec<SubtitleTrack>,
    pub grading: Option<Grading>,
    /// There is one for each AUDIO line, in order.
    pub sound_controls: Vec<SoundControl>,
    pub charts: Vec<Chart>,
    pub colour_bars: Vec<ColourBar>,
    pub camera: CameraPlan,
    /// If SOURCE names numbered steps, the track that gives the number of the one that is shown.
    pub shown_step: Option<TrackId>,
    pub models: IndexVec<ModelId, ModelInstance>,
    pub(super) crowds: Vec<Crowd>,
    pub trajectories: IndexVec<TrajectoryId, TrajectoryInstance>,
    pub bodies: IndexVec<BodyId, Body>,
    pub soft_bodies: IndexVec<SoftBodyId, SoftBody>,
    pub(super) world: WorldSettings,
    /// The scene's objects that figures stand on, face or look at.
    pub landmarks: Vec<Spanned<ObjectName>>,
    /// What is known of the scene's space.
    pub measurements: Arc<Measurements>,
    /// What poses each figure.
    pub(super) clips: IndexVec<ClipId, PoseSource>,
    /// The names of the paths that figures walk along.
    pub(super) walked_paths: HashSet<String>,
    /// The facings are in order of time.
    pub(super) facings: Vec<Facing>,
    pub(super) springs: IndexVec<SpringId, SpringTrack>,
    pub(super) sways: IndexVec<SwayId, Sway>,
    pub(super) solvers: IndexVec<SolverId, Solver>,
    pub(super) retargets: IndexVec<RetargetId, Retarget>,
    /// The attachments are in order of their bones, and then of time.
    pub(super) attachments: IndexVec<AttachmentId, Attachment>,
    pub(super) fixed_values: IndexVec<FixedValueId, FixedTimeValue>,
    /// What each reference to another time reads.
    pub(super) shifts: IndexVec<ShiftId, Probe>,
}

/// Tracks or bones whose names differ only in their indices.
#[derive(Debug)]
pub struct Family {
    pub span: Span,
    /// For each index, one more than its greatest value.
    pub sizes: Vec<usize>,
    /// What follows the family's name in each member's name, such as `[2][0]`.
    pub members: Vec<String>,
}

/// The weight of one of a model's morph targets.
pub struct MorphWeight {
    pub model: ModelId,
    /// Its index among the weights of the model's pose.
    pub weight: usize,
}

impl Graph {
    pub fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|rigged| rigged.bone.name.as_str())
    }

    /// The script's names and those of its tracks, which include the channels that are driven.
    pub(super) fn names_and_channels(&self) -> impl Iterator<Item = &str> {
        let track_names = self.tracks.iter().map(|track| &track.name);
        self.names.keys().chain(track_names).map(String::as_str)
    }

    /// A bone and all the bones below it, each after its parent.
    pub fn subtree(&self, root: BoneId) -> Vec<BoneId> {
        let mut bones = vec![root];
        let mut next = 0;
        while let Some(&bone) = bones.get(next) {
            bones.extend(&self.bones[bone].children);
            next += 1;
        }
        bones
    }

    pub(super) fn parent(&self, bone: BoneId) -> Option<BoneId> {
        self.bones[bone].bone.parent
    }

    /// The bones above one, nearest first.
    pub(super) fn ancestors(&self, bone: BoneId) -> impl Iterator<Item = BoneId> {
        std::iter::successors(self.parent(bone), |&ancestor| self.parent(ancestor))
    }

    /// The name of the last bone that a solver turns, by which messages know the solver.
    pub(super) fn tip_name(&self, solver: SolverId) -> &str {
        self.solvers[solver].chain.last().map_or("", |&tip| &self.bones[tip].bone.name)
    }

    pub(super) fn model_named(&self, name: &str) -> Option<ModelId> {
        self.models.position(|instance| self.bones[instance.carrier].bone.name == name)
    }

    /// The lens on the model's node that a bone stands for, in the scene's units.
    pub fn lens_of(&self, bone: BoneId) -> Option<Lens> {
        for instance in &self.models {
            let Some(node) = instance.bones().position(|own| own == bone) else { continue };
            return Some(match instance.model.nodes.get(node)?.lens? {
                Lens::Orthographic(height) => Lens::Orthographic(height * instance.unit),
                perspective => perspective,
            });
        }
        None
    }

    /// The morph targets that a name such as `Hero.morph.Smile` means. Meshes may share a name.
    pub(super) fn morphs_named(&self, name: &str) -> Vec<MorphWeight> {
        let Some((figure, wanted)) = name.split_once(".morph.") else { return Vec::new() };
        let mut targets = Vec::new();
        for (model, instance) in self.models.iter_enumerated() {
            if self.bones[instance.carrier].bone.name != figure {
                continue;
            }
            for (weight, morph) in instance.model.morph_names.iter().enumerate() {
                let alias = instance.model.morph_aliases[weight].as_deref();
                if morph == wanted || alias == Some(wanted) {
                    targets.push(MorphWeight { model, weight });
                }
            }
        }
        targets
    }

    /// Splits `dotted` into the longest start that the script names, and what follows its dot.
    pub(super) fn split_name<'a>(&self, dotted: &'a str) -> Option<(Entity, &'a str)> {
        if let Some(&entity) = self.names.get(dotted) {
            return Some((entity, ""));
        }
        let mut longest = None;
        for (dot, _) in dotted.match_indices('.').take(MOST_DOTS) {
            if let Some(&entity) = self.names.get(&dotted[..dot]) {
                longest = Some((entity, &dotted[dot + 1..]));
            }
        }
        longest
    }

    /// The meaning of an entity's name followed by a dot and `suffix`, or alone if that is empty.
    pub fn query(&self, entity: Entity, suffix: &str) -> Option<Query> {
        match entity {
            Entity::Track(track) if self.tracks[track].is_text() => {
                if suffix.is_empty() {
                    Some(Query::Text(track))
                } else {
                    None
                }
            }
            Entity::Track(track) => {
                let part = if suffix.is_empty() { None } else { Some(part_index(suffix)?) };
                Some(Query::Value(Probe { quantity: Quantity::Track(track), part }))
            }
            Entity::Bone(bone) if suffix == "model" => self.shown_by(bone),
            Entity::Bone(bone) => Query::of_bone(bone, suffix)
                .or_else(|| self.body_query(bone, suffix))
                .or_else(|| self.figure_query(bone, suffix)),
            Entity::SoftBody(id) if suffix == "model" => Some(Query::SoftBody(id)),
            Entity::SoftBody(_) | Entity::PoseKeys => None,
        }
    }

    /// The query for the model or the trajectory that a bone carries.
    fn shown_by(&self, carrier: BoneId) -> Option<Query> {
        let model = self.models.position(|instance| instance.carrier == carrier);
        model.map(Query::Model).or(self.trajectory_of(carrier).map(Query::Trajectory))
    }

    /// Says why [`Self::query`] gives nothing.
    pub fn bad_query(&self, entity: Entity, suffix: &str) -> Diagnostic {
        match entity {
            Entity::Track(track) => suffix_errors::unknown_track_suffix(self, track, suffix),
            Entity::Bone(bone) => suffix_errors::unknown_bone_suffix(self, bone, suffix),
            Entity::SoftBody(id) => {
                let name = &self.soft_bodies[id].name.value;
                Diagnostic::error(format!(
                    "`{name}` is a rope or a cloth, which has only `{name}.model`"
                ))
            }
            Entity::PoseKeys => Diagnostic::error("a POSEKEYS has no value of its own")
                .help("use the channels that it drives, such as `Arm.angle`"),
        }
    }

    /// What `dotted` asks for, or `None` if it starts with nothing that the script names.
    pub fn token(&self, dotted: &str) -> Option<Result<Query, Diagnostic>> {
        if let Some(atom) = self.atom_token(dotted) {
            return Some(atom);
        }
        let (entity, suffix) = self.split_name(dotted)?;
        Some(self.query(entity, suffix).ok_or_else(|| self.bad_query(entity, suffix)))
    }

    /// The value that `dotted` names, or `None` if it starts with nothing that the script names.
    pub(super) fn find_value(&self, dotted: &str) -> Option<Result<Probe, Diagnostic>> {
        let hint = match self.token(dotted)? {
            Ok(Query::Value(probe)) => return Some(Ok(probe)),
            Err(error) => return Some(Err(error)),
            Ok(Query::Text(_)) => "a TEXT works only in a template",
            Ok(_) => "it works only in a template; try `.head`, `.tail` or `.world.quat`",
        };
        let message = format!("{} is not a number or a vector", quoted(dotted));
        Some(Err(Diagnostic::error(message).help(hint)))
    }

    /// As [`Self::find_value`], but `step` is known too.
    pub(super) fn find_value_or_step(&self, dotted: &str) -> Option<Result<Probe, Diagnostic>> {
        let found = self.find_value(dotted);
        if found.is_none() && dotted == STEP_NAME {
            return Some(Ok(Quantity::Track(self.shown_step?).into()));
        }
        found
    }

    /// The value that a user names on the command line or through the library.
    pub fn probe(&self, dotted: &str) -> Result<Probe, Diagnostic> {
        let Some(found) = self.find_value_or_step(dotted) else {
            let error = Diagnostic::error(format!("the script has no {}", quoted(dotted)));
            return Err(error.prefer_help(did_you_mean(dotted, self.names_and_channels())));
        };
        let probe = found?;
        self.size_of(probe)?;
        Ok(probe)
    }

    /// The values that `names` give, each with its name. With no names, these are the script's
    /// tracks, or failing that its bones' tails.
    pub fn probes(&self, names: &[String]) -> Result<Vec<(String, Probe)>, Diagnostic> {
        let names = if names.is_empty() { self.default_names() } else { names.to_vec() };
        let mut probes = Vec::new();
        for name in names {
            let probe = self.probe(&name)?;
            probes.push((name, probe));
        }
        Ok(probes)
    }

    fn default_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for track in &self.tracks {
            if matches!(
                track.origin,
                TrackOrigin::Written | TrackOrigin::Posed | TrackOrigin::Simulated
            ) && !track.is_text()
            {
                names.push(track.name.clone());
            }
        }
        if names.is_empty() {
            let bones = self.bones.iter().filter(|rigged| !rigged.is_top_of_figure());
            names.extend(bones.map(|rigged| format!("{}.tail", rigged.bone.name)));
        }
        names
    }

    /// The TEXT of this name, if there is one.
    pub fn text_named(&self, name: &str) -> Option<TrackId> {
        match self.names.get(name) {
            Some(&Entity::Track(track)) if self.tracks[track].is_text() => Some(track),
            _ => None,
        }
    }

    /// Whether a probe's size is known, which it is not if the definition behind it has failed.
    pub fn has_size(&self, probe: Probe) -> bool {
        self.track_of(probe).is_none_or(|track| self.tracks[track].size.is_some())
    }

    /// How many parts a probe's value has, or the error if it asks for a part that is not there.
    pub fn size_of(&self, probe: Probe) -> Result<usize, Diagnostic> {
        let whole_size = match probe.quantity {
            Quantity::Track(track) => self.tracks[track].size.unwrap_or(0),
            Quantity::Channel(bone, channel) => match self.bones[bone].track(channel) {
                // `orient` may be three angles or a quaternion.
                Some(track) if channel == Channel::Orient => self.tracks[track].size.unwrap_or(0),
                _ => channel.neutral().size(),
            },
            Quantity::Head(_) | Quantity::Tail(_) | Quantity::Figure(..) | Quantity::Atom(..) => 3,
            Quantity::Presence(..) | Quantity::Body(_, BodyToken::Impact) => 1,
            Quantity::Body(_, BodyToken::Position | BodyToken::Velocity) => 3,
            Quantity::Quat(..) => 4,
        };
        let Some(part) = probe.part else { return Ok(whole_size) };
        check_part(part, whole_size)?;
        Ok(1)
    }

    /// The name of the track or the bone that a query is about.
    pub fn subject_of(&self, query: Query) -> &str {
        let bone = match query {
            Query::Text(track) => return &self.tracks[track].name,
            Query::SoftBody(id) => return &self.soft_bodies[id].name.value,
            Query::Value(probe) => match probe.quantity {
                Quantity::Track(track) => return &self.tracks[track].name,
                Quantity::Channel(bone, _)
                | Quantity::Head(bone)
                | Quantity::Tail(bone)
                | Quantity::Figure(bone, _)
                | Quantity::Quat(bone, _) => bone,
                Quantity::Atom(id, _) | Quantity::Presence(id, _) => self.trajectories[id].carrier,
                Quantity::Body(body, _) => self.bodies[body].bone,
            },
            Query::Model(model) => self.models[model].carrier,
            Query::Trajectory(id) => self.trajectories[id].carrier,
            Query::Collider(body) => self.bodies[body].bone,
            Query::Transform(bone, _)
            | Query::Matrix(bone, _)
            | Query::Figure(bone)
            | Query::Deform(bone) => bone,
        };
        &self.bones[bone].bone.name
    }

    /// Whether a query may have different answers at different times.
    pub fn may_change(&self, query: Query) -> bool {
        query.track().is_none_or(|track| self.tracks[track].constant().is_none())
    }

    /// The track behind a probe, if there is just one.
    pub fn track_of(&self, probe: Probe) -> Option<TrackId> {
        match probe.quantity {
            Quantity::Track(track) => Some(track),
            Quantity::Channel(bone, channel) => self.bones[bone].track(channel),
            _ => None,
        }
    }
}
