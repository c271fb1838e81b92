//! Gives each figure the clips that its PLAY lines ask for.

use std::collections::HashSet;
use std::sync::Arc;

use super::Compiler;
use super::tracks::joined;
use crate::curve::{Cycle, Route, Shape};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, plural, quoted};
use crate::model::Model;
use crate::motion::Playback;
use crate::play::{Cue, Footage, Mapping, Player, Skeleton, Take};
use crate::rig::BoneId;
use crate::script::{ClipPoint, Name, PlayLine, RetargetLine, TrackLine};
use crate::skeleton::JointPose;
use crate::source::{Span, Spanned};
use crate::timeline::graph::ClipId;
use crate::timeline::performance::Performance;
use crate::timeline::{Entity, Recorded};

/// The file that a PLAY line names.
#[derive(Clone, Debug)]
pub enum ClipFile {
    Recording(Playback),
    Model(Arc<Model>),
}

/// The animations that `name` chooses. With no name, a file of one clip needs none.
fn animations(model: &Model, name: Option<&Name>, place: Span) -> Result<Vec<usize>, Diagnostic> {
    let (all, wanted) = (&model.animations, name.map_or("", |name| name.value.as_str()));
    let by_name = all.iter().position(|clip| name.is_some() && clip.name == wanted).or_else(|| {
        all.iter().position(|clip| name.is_some() && clip.name.eq_ignore_ascii_case(wanted))
    });
    let by_number = wanted
        .parse::<usize>()
        .ok()
        .filter(|number| (1..=all.len()).contains(number))
        .map(|number| number - 1);
    match by_name.or(by_number) {
        Some(index) => Ok(vec![index]),
        None if (wanted == "all" && !all.is_empty()) || (name.is_none() && all.len() == 1) => {
            Ok((0..all.len()).collect())
        }
        None => {
            let message = name.map_or("say which clip, with `clip=`".into(), |name| {
                format!("there is no clip {}", quoted(&name.value))
            });
            Err(Diagnostic::error(message)
                .at(name.map_or(place, |name| name.span))
                .help(format!(
                    "the model has {}, which `kf inspect` lists",
                    plural(all.len(), "clip")
                ))
                .prefer_help(did_you_mean(wanted, all.iter().map(|clip| clip.name.as_str()))))
        }
    }
}

/// A joint's name as a script may write it, with or without its figure's.
fn joint_named(skeleton: &Skeleton, figure: &str, name: &str) -> Option<usize> {
    let bare = name.strip_prefix(figure).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name);
    skeleton.names.iter().position(|own| own == bare)
}

impl Compiler<'_> {
    /// Whether a RETARGET line is about the clips that its figure plays, and not about following it.
    pub(super) fn maps_clips(&self, line: &RetargetLine) -> bool {
        let is_own_bone = |name: &Name| matches!(self.graph.names.get(&name.value), Some(&Entity::Bone(bone)) if self.graph.bones[bone].recorded.is_none());
        self.script.plays().any(|play| play.figure.value == line.clip.value)
            && (is_own_bone(&line.clip) || !line.pairs.iter().any(|(mine, _)| is_own_bone(mine)))
    }

    pub(super) fn add_plays(&mut self, files: Vec<Option<ClipFile>>) {
        let lines: Vec<(&PlayLine, Option<ClipFile>)> = self.script.plays().zip(files).collect();
        for (name, lines) in joined(lines.iter(), |(line, _)| &line.figure) {
            if lines.iter().all(|(line, _)| line.may_be_note)
                && !self.graph.names.contains_key(&name.value)
            {
                continue;
            }
            let Some((clip, mut player, mut cues)) =
                self.find_bone(name).and_then(|bone| self.player_of(bone, name.span))
            else {
                continue;
            };
            let mut paired = HashSet::new();
            cues.extend(lines.iter().filter_map(|(line, file)| {
                self.cue(line, file.clone(), clip, &player.skeleton, &mut paired)
            }));
            let pairs = self
                .script
                .retargets()
                .filter(|line| line.clip.value == name.value && self.maps_clips(line))
                .flat_map(|line| &line.pairs);
            let stray: Vec<Span> = pairs
                .filter(|(mine, _)| !paired.contains(&mine.span))
                .map(|(mine, theirs)| mine.span.to(theirs.span))
                .collect();
            for span in stray.into_iter().filter(|_| cues.len() >= lines.len()) {
                let error = Diagnostic::error(format!(
                    "this does not pair a joint of `{}` with one of a clip that it plays",
                    name.value
                ));
                self.problems.push(
                    error
                        .at(span)
                        .help("each pair is `MyJoint=Joint`; `kf inspect` lists a file's joints"),
                );
            }
            self.problems.note(player.add(cues));
            self.graph.clips[clip] = Performance::Played(player);
        }
    }

    /// A player with no clips yet. A MOTION's own recording becomes its first cue.
    fn player_of(&mut self, root: BoneId, span: Span) -> Option<(ClipId, Player, Vec<Cue>)> {
        let bones = &self.graph.bones;
        let first_joint = bones.get(root + 1).and_then(|joint| joint.recorded);
        let clip = match (bones[root].recorded, first_joint) {
            (Some(Recorded::Carrier), Some(Recorded::Joint { clip, .. })) => clip,
            (None, _)
                if self.graph.subtree(root).iter().all(|&bone| bones[bone].played.is_none()) =>
            {
                return Some(self.own_player(root));
            }
            _ => {
                self.problems.push(
                    Diagnostic::error("this is part of another figure")
                        .at(span)
                        .help("name the whole figure, and add `only=` and this bone"),
                );
                return None;
            }
        };
        Some(match &self.graph.clips[clip] {
            Performance::Played(player) => (clip, Player::new(player.skeleton.clone()), Vec::new()),
            Performance::Recorded(playback) => {
                if playback.looping.is_some_and(|looping| {
                    looping.cycle != Cycle::Offset || looping.times.is_some()
                }) {
                    let warning = Diagnostic::warning(
                        "with a PLAY, this figure's LOOP travels on until the next clip",
                    );
                    self.problems.push(
                        warning
                            .at(span)
                            .help("it acts as a plain `offset`; write other repeats as PLAY lines"),
                    );
                }
                let fps = self.timing.script_fps;
                let footage = Footage::Recording(Playback {
                    start: 0.0,
                    rate: playback.rate * fps,
                    looping: None,
                    ..playback.clone()
                });
                let (seconds, take) = (footage.extent(), Take { footage, foreign: None });
                let own = Cue {
                    span,
                    take,
                    at: Some(playback.start),
                    seconds,
                    seconds_per_frame: fps.recip(),
                    blend: 0.0,
                    loops: playback.looping.is_some(),
                    path: None,
                    only: None,
                };
                (clip, Player::new(Skeleton::of_recording(playback)), vec![own])
            }
        })
    }

    fn own_player(&mut self, root: BoneId) -> (ClipId, Player, Vec<Cue>) {
        let (rests, clip) = (self.rest_poses(), self.graph.clips.next_idx());
        let is_own = |&bone: &BoneId| {
            self.graph.ancestors(bone).chain([bone]).all(|above| {
                self.graph.bones[above].recorded.is_none()
                    || self.graph.ancestors(root).any(|other| other == above)
            })
        };
        let bones: Vec<BoneId> = self.graph.subtree(root).into_iter().filter(is_own).collect();
        let (mut names, mut parents, mut poses) = (Vec::new(), Vec::new(), Vec::new());
        for (joint, &bone) in bones.iter().enumerate() {
            let (rigged, own) = (&mut self.graph.bones[bone], &rests[bone]);
            let (above, origin) = rigged.bone.parent.map_or_else(Default::default, |parent| {
                (rests[parent].world.rotation.conjugate(), rests[parent].head)
            });
            let rest = JointPose {
                scale: glam::DVec3::ONE,
                translation: above * (own.head - origin),
                rotation: above * own.world.rotation,
                tail: own.world.rotation.conjugate() * (own.tail - own.head),
            };
            rigged.played = Some((clip, joint, rest));
            names.push(rigged.bone.name.clone());
            parents
                .push(bones[..joint].iter().rposition(|&other| Some(other) == rigged.bone.parent));
            poses.push(rest);
        }
        let skeleton = Skeleton::of_joints(names, parents, &poses);
        self.graph.clips.push(Performance::Played(Player::new(skeleton.clone())));
        (clip, Player::new(skeleton), Vec::new())
    }

    /// `paired` gains each RETARGET pair that applies to it.
    fn cue(
        &mut self,
        line: &PlayLine,
        file: Option<ClipFile>,
        clip: ClipId,
        figure: &Skeleton,
        paired: &mut HashSet<Span>,
    ) -> Option<Cue> {
        let span = line.file.as_ref().or(line.clip.as_ref())?.span;
        let own = self
            .graph
            .models
            .iter()
            .find(|costume| costume.clip == clip)
            .map(|costume| ClipFile::Model(Arc::clone(&costume.model)));
        let no_clips = || {
            Diagnostic::error(format!("`{}` has no clips of its own", line.figure.value))
                .at(span)
                .help("give a BVH, Kinect or glTF file")
        };
        let (footage, rate) = match if line.file.is_some() {
            file?
        } else {
            self.problems.note(own.ok_or_else(no_clips))?
        } {
            ClipFile::Recording(playback) => (Footage::Recording(playback.clone()), playback.rate),
            ClipFile::Model(model) => (
                Footage::Animations(
                    Arc::clone(&model),
                    self.problems.note(animations(&model, line.clip.as_ref(), span))?,
                ),
                self.timing.script_fps,
            ),
        };
        let [first, last] = footage.extent();
        let seconds = |point: Spanned<ClipPoint>| match point.value {
            ClipPoint::Row(row) => (row - 1.0) / rate,
            ClipPoint::Seconds(seconds) => seconds,
            ClipPoint::End => last,
        };
        let seconds = [
            line.from.map_or(if line.loops { first } else { first.min(0.0) }, seconds),
            line.to.map_or(last, seconds).min(last),
        ];
        if seconds[0] > seconds[1] {
            self.problems.push(
                Diagnostic::error("this leaves nothing to play")
                    .at(span)
                    .help(format!("the clip ends at {last:.3} seconds")),
            );
            return None;
        }
        let foreign = if line.file.is_some() {
            Some(self.mapping(line, &footage, figure, paired)?)
        } else {
            None
        };
        let only = line
            .only
            .as_ref()
            .map(|name| joint_named(figure, &line.figure.value, &name.value).ok_or(name));
        let only = only
            .transpose()
            .map_err(|name| {
                self.report(self.unknown("joint", name, figure.names.iter().map(String::as_str)))
            })
            .ok()?;
        Some(Cue {
            span,
            take: Take { footage, foreign },
            at: self.start_of(line.at)?,
            seconds,
            seconds_per_frame: line.speed / self.timing.script_fps,
            blend: line.blend,
            loops: line.loops,
            path: if let Some(name) = &line.along { Some(self.walked_path(name)?) } else { None },
            only: only.map(|top| figure.below(top)),
        })
    }

    fn mapping(
        &mut self,
        line: &PlayLine,
        footage: &Footage,
        figure: &Skeleton,
        paired: &mut HashSet<Span>,
    ) -> Option<(Skeleton, Mapping)> {
        let (source, name) = (footage.skeleton(), &line.figure.value);
        let written = self
            .script
            .retargets()
            .filter(|retarget| retarget.clip.value == *name && self.maps_clips(retarget));
        let pair = |(mine, theirs): &(Name, Name)| {
            let pair = [
                joint_named(figure, name, &mine.value)?,
                joint_named(&source, name, &theirs.value)?,
            ];
            paired.insert(mine.span);
            Some(pair)
        };
        let given: Vec<[usize; 2]> =
            written.flat_map(|retarget| &retarget.pairs).filter_map(pair).collect();
        let unclear = Diagnostic::error(format!(
            "cannot tell which of this clip's joints move which of `{name}`'s"
        ))
        .at(line.file.as_ref()?.span);
        let unclear = unclear.help(format!("kf recognises people, and skeletons with the same names; for others, add lines such as `RETARGET:{name}:MyJoint=Joint`"));
        let mapping = self
            .problems
            .note(Mapping::new(figure, &source, &given, &footage.survey(&source)).ok_or(unclear))?;
        Some((source, mapping))
    }

    /// Only its shape matters, and the length of the film may yet depend on that. Its errors are
    /// left for when it becomes a track.
    fn walked_path(&mut self, name: &Name) -> Option<Arc<Route>> {
        let paths = || {
            self.script.tracks().filter_map(|line| {
                if let TrackLine::Path(path) = line { Some(&**path) } else { None }
            })
        };
        let lines: Vec<_> = paths().filter(|path| path.name.value == name.value).collect();
        if lines.is_empty() {
            self.report(self.unknown("path", name, paths().map(|path| path.name.value.as_str())));
        }
        self.graph.walked.insert(name.value.clone());
        let kept: Problems = std::mem::take(self.problems);
        let built = self.route(&lines, None);
        *self.problems = kept;
        match built? {
            super::curves::Built { shape: Shape::Path(route), size: 3, .. } => Some(route),
            _ => {
                self.problems.note(Err(
                    Diagnostic::error("a figure walks along points of 3 parts").at(name.span)
                ))
            }
        }
    }
}
