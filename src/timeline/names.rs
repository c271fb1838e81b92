//! What dotted names such as `Cam.x` and `Fore.world.quat` mean.

use super::{Graph, ModelId, Origin, Recorded, TrackId};
use crate::diagnostic::{Diagnostic, did_you_mean, nearest, quoted};
use crate::formula::{check_part, unknown_part};
use crate::math::part_index;
use crate::rig::{BoneId, Channel};

/// Something that a script names. They all share one namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entity {
    Track(TrackId),
    Bone(BoneId),
    PoseKeys,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    World,
    /// The parent's frame.
    Local,
}

/// A number or a vector that changes over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Track(TrackId),
    Channel(BoneId, Channel),
    Head(BoneId),
    Tail(BoneId),
    Quat(BoneId, Space),
}

/// A quantity, or one part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub quantity: Quantity,
    pub part: Option<usize>,
}

/// Anything that a template can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Value(Probe),
    Text(TrackId),
    Transform(BoneId, Space),
    Matrix(BoneId, Space),
    Figure(BoneId),
    Model(ModelId),
    /// From where a bone rests in the world to where it is.
    Deform(BoneId),
}

impl Query {
    /// The track that it reads, whole or in part.
    pub fn track(self) -> Option<TrackId> {
        match self {
            Self::Value(Probe { quantity: Quantity::Track(track), .. }) | Self::Text(track) => {
                Some(track)
            }
            _ => None,
        }
    }
}

impl From<Quantity> for Probe {
    fn from(quantity: Quantity) -> Self {
        Self { quantity, part: None }
    }
}

const OF_PATHS: [&str; 3] = ["direction", "length", "distance"];
pub const BONE_TOKENS: [&str; 10] = [
    "world",
    "local",
    "world.matrix",
    "local.matrix",
    "world.quat",
    "local.quat",
    "head",
    "tail",
    "figure",
    "deform",
];

fn bone_token(bone: BoneId, suffix: &str) -> Option<Query> {
    let value = |quantity: Quantity| Query::Value(quantity.into());
    let (first, rest) = suffix.split_once('.').unwrap_or((suffix, ""));
    let space = if first == "world" { Space::World } else { Space::Local };
    Some(match (first, rest) {
        ("world" | "local", "") => Query::Transform(bone, space),
        ("world" | "local", "matrix") => Query::Matrix(bone, space),
        ("world" | "local", "quat") => value(Quantity::Quat(bone, space)),
        ("head", "") => value(Quantity::Head(bone)),
        ("tail", "") => value(Quantity::Tail(bone)),
        ("deform", "") => Query::Deform(bone),
        ("figure", "") => Query::Figure(bone),
        _ => value(Quantity::Channel(bone, Channel::named(suffix)?)),
    })
}

impl Graph {
    /// The longest start of `dotted` that the script names, and what follows its dot.
    pub(super) fn split<'a>(&self, dotted: &'a str) -> Option<(Entity, &'a str)> {
        // Only a classic track's name can hold more dots than this, and it is matched whole.
        let dots: Vec<usize> = dotted.match_indices('.').map(|(at, _)| at).take(4).collect();
        std::iter::once(dotted.len()).chain(dots.into_iter().rev()).find_map(|end| {
            Some((*self.names.get(&dotted[..end])?, dotted.get(end + 1..).unwrap_or("")))
        })
    }

    /// The meaning of an entity's name followed by a dot and `suffix`, or alone if that is empty.
    pub fn query(&self, entity: Entity, suffix: &str) -> Option<Query> {
        match entity {
            Entity::Track(track) if self.tracks[track].is_text() => {
                suffix.is_empty().then_some(Query::Text(track))
            }
            Entity::Track(track) => {
                let part = if suffix.is_empty() { None } else { Some(part_index(suffix)?) };
                Some(Query::Value(Probe { quantity: Quantity::Track(track), part }))
            }
            Entity::Bone(bone) if suffix == "model" => {
                self.models.position(|costume| costume.carrier == bone).map(Query::Model)
            }
            Entity::Bone(bone) => bone_token(bone, suffix).or_else(|| {
                let (whole, part) = suffix.rsplit_once('.')?;
                let Query::Value(probe) = bone_token(bone, whole)? else { return None };
                Some(Query::Value(Probe { part: Some(part_index(part)?), ..probe }))
            }),
            Entity::PoseKeys => None,
        }
    }

    /// Why [`Self::query`] gives nothing. Finding the hint may mean searching every name.
    pub fn bad_query(&self, entity: Entity, suffix: &str) -> Diagnostic {
        match entity {
            Entity::Track(track) => self.unknown_suffix(track, suffix),
            Entity::Bone(bone) => self.unknown_token(bone, suffix),
            Entity::PoseKeys => Diagnostic::error("a POSEKEYS has no value of its own")
                .help("use the channels that it drives, such as `Arm.angle`"),
        }
    }

    fn unknown_suffix(&self, track: TrackId, suffix: &str) -> Diagnostic {
        if self.tracks[track].is_text() {
            return Diagnostic::error("a TEXT has no parts");
        }
        let is_path = self.tracks.iter().any(|other| other.origin == Origin::Heading(track));
        unknown_part(suffix).prefer_help(match nearest(suffix, OF_PATHS) {
            Some(near) if !is_path => Some(format!("only a PATH has a `{near}`")),
            _ => did_you_mean(suffix, OF_PATHS),
        })
    }

    fn unknown_token(&self, bone: BoneId, suffix: &str) -> Diagnostic {
        let name = &self.bones[bone].bone.name;
        if suffix.is_empty() {
            return Diagnostic::error(format!("`{name}` is a bone, not a value"))
                .help(format!("say what of it, such as `{name}.tail` or `{name}.angle`"));
        }
        let is_clip = matches!(self.bones[bone].recorded, Some(Recorded::Carrier));
        let joints =
            self.names.keys().filter_map(|other| other.strip_prefix(name)?.strip_prefix('.'));
        let known = BONE_TOKENS.into_iter().chain(Channel::ALL.map(Channel::name)).chain(joints);
        let first = suffix.split('.').next().filter(|first| !BONE_TOKENS.contains(first));
        let guess = nearest(suffix, known.clone()).or_else(|| nearest(first?, known));
        let (kind, list) = if is_clip {
            ("joint or token", "`kf inspect` lists a recording's joints".to_owned())
        } else {
            ("token", format!("a bone has {} and its channels", BONE_TOKENS.join(", ")))
        };
        Diagnostic::error(format!("`{name}` has no {kind} {}", quoted(suffix)))
            .help(guess.map_or(list, |guess| format!("did you mean `{name}.{guess}`?")))
    }

    /// What `dotted` asks for, or `None` if it starts with nothing that the script names.
    pub fn token(&self, dotted: &str) -> Option<Result<Query, Diagnostic>> {
        let (entity, suffix) = self.split(dotted)?;
        Some(self.query(entity, suffix).ok_or_else(|| self.bad_query(entity, suffix)))
    }

    /// The value that `dotted` names, or `None` if it starts with nothing that the script names.
    pub(super) fn lookup(&self, dotted: &str) -> Option<Result<Probe, Diagnostic>> {
        Some(self.token(dotted)?.and_then(|query| {
            let hint = match query {
                Query::Value(probe) => return Ok(probe),
                Query::Text(_) => "a TEXT works only in a template",
                _ => "it works only in a template; try `.head`, `.tail` or `.world.quat`",
            };
            Err(Diagnostic::error(format!("{} is not a number or a vector", quoted(dotted)))
                .help(hint))
        }))
    }

    /// The value that a user names on the command line or through the library.
    pub fn probe(&self, dotted: &str) -> Result<Probe, Diagnostic> {
        let probe = self.lookup(dotted).unwrap_or_else(|| {
            let names = self.names.keys().chain(self.tracks.iter().map(|track| &track.name));
            Err(Diagnostic::error(format!("the script has no {}", quoted(dotted)))
                .prefer_help(did_you_mean(dotted, names.map(String::as_str))))
        })?;
        self.size_of(probe).map(|_| probe)
    }

    /// False if the definition behind a probe has failed.
    pub fn has_size(&self, probe: Probe) -> bool {
        self.track_of(probe).is_none_or(|track| self.tracks[track].size.is_some())
    }

    /// How many parts a probe's value has, or the error if it asks for one that is not there.
    pub fn size_of(&self, probe: Probe) -> Result<usize, Diagnostic> {
        let size = match probe.quantity {
            Quantity::Track(track) => self.tracks[track].size.unwrap_or(0),
            Quantity::Channel(bone, channel) => match self.bones[bone].track(channel) {
                Some(track) if channel == Channel::Orient => self.tracks[track].size.unwrap_or(0),
                _ => channel.neutral().size(),
            },
            Quantity::Head(_) | Quantity::Tail(_) => 3,
            Quantity::Quat(..) => 4,
        };
        probe.part.map_or(Ok(size), |part| check_part(part, size).map(|()| 1))
    }

    /// The values that `names` give, or if there are none, a sensible choice of them.
    pub fn probes(&self, names: &[String]) -> Result<Vec<(String, Probe)>, Diagnostic> {
        let names = if names.is_empty() { self.default_names() } else { names.to_vec() };
        names.into_iter().map(|name| self.probe(&name).map(|probe| (name, probe))).collect()
    }

    /// The tracks, or failing that the bones' tails.
    fn default_names(&self) -> Vec<String> {
        let shown = self.tracks.iter().filter(|track| {
            matches!(track.origin, Origin::Written | Origin::Posed) && !track.is_text()
        });
        let names: Vec<String> = shown.map(|track| track.name.clone()).collect();
        if !names.is_empty() {
            return names;
        }
        let tails =
            self.bones.iter().filter(|bone| !matches!(bone.recorded, Some(Recorded::Carrier)));
        tails.map(|rigged| format!("{}.tail", rigged.bone.name)).collect()
    }

    /// The name of the track or the bone that a query is about.
    pub fn subject_of(&self, query: Query) -> &str {
        let bone = match query {
            Query::Value(Probe { quantity, .. }) => match quantity {
                Quantity::Track(track) => return &self.tracks[track].name,
                Quantity::Channel(bone, _)
                | Quantity::Head(bone)
                | Quantity::Tail(bone)
                | Quantity::Quat(bone, _) => bone,
            },
            Query::Model(model) => self.models[model].carrier,
            Query::Text(track) => return &self.tracks[track].name,
            Query::Transform(bone, _)
            | Query::Matrix(bone, _)
            | Query::Figure(bone)
            | Query::Deform(bone) => bone,
        };
        &self.bones[bone].bone.name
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
