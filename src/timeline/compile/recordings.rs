//! Makes a skeleton of each MOTION line.

use std::sync::Arc;

use super::Compiler;
use crate::diagnostic::{Diagnostic, plural};
use crate::math::snap_to_whole;
use crate::motion::{Clip, Conversion, Format, Joint, Playback};
use crate::rig::{Bone, BoneId};
use crate::script::{ClipPoint, MotionLine, Name};
use crate::skeleton::JointPose;
use crate::source::Spanned;
use crate::timeline::Recorded;
use crate::timeline::performance::Performance;

/// The first and last rows to play, counted from 0.
fn rows(line: &MotionLine, clip: &Clip, rate: f64) -> Result<[f64; 2], Diagnostic> {
    let last = (clip.rows - 1) as f64;
    let row = |point: Spanned<ClipPoint>| match point.value {
        ClipPoint::Row(row) => row - 1.0,
        ClipPoint::Seconds(seconds) => snap_to_whole(seconds * rate),
        ClipPoint::End => last,
    };
    let (from, to) = (line.from.map_or(0.0, row), line.to.map_or(last, row).min(last));
    match line.from.filter(|_| from > to) {
        None => Ok([from, to]),
        Some(point) => {
            Err(Diagnostic::error("this leaves nothing to play").at(point.span).help(format!(
                "the recording has {}, and `from` must not come after `to`",
                plural(clip.rows, "row")
            )))
        }
    }
}

fn conversion(line: &MotionLine, clip: &Clip) -> Result<Conversion, Diagnostic> {
    let up = if line.z_up { glam::DVec3::Z } else { glam::DVec3::Y };
    let mut conversion =
        if line.raw_axes { Conversion::raw(up) } else { Conversion::to_pov(clip.format, up) };
    conversion.scale = match (line.height, conversion.height_of(clip)) {
        (None, _) => line.scale.unwrap_or(1.0),
        (Some(wanted), height) if height > 1e-9 => wanted.value / height,
        (Some(wanted), _) => {
            let error = Diagnostic::error("this figure has no height to scale").at(wanted.span);
            return Err(error.help("use `scale`, or `up=z` if it is lying down"));
        }
    };
    Ok(conversion)
}

impl Compiler<'_> {
    pub(super) fn add_recordings(&mut self, clips: Vec<Option<Clip>>) {
        for (line, clip) in self.script.motions().zip(clips) {
            let playback = clip
                .zip(self.start_of(line.start))
                .map(|(clip, start)| self.playback(line, clip, start));
            match playback.and_then(|playback| self.problems.note(playback)) {
                Some(playback) => {
                    let length = |(joint, rest): (&Joint, JointPose)| {
                        joint.tail.map_or(rest.tail.length(), |tail| {
                            tail.length() * playback.conversion.scale
                        })
                    };
                    let joints = playback
                        .clip
                        .joints
                        .iter()
                        .zip(playback.skeleton().rest.joints)
                        .map(|pair| (pair.0.name.clone(), pair.0.parent, length(pair)))
                        .collect();
                    self.add_skeleton(&line.name, joints, Performance::Recorded(playback));
                }
                None => {
                    self.broken.0.insert(line.name.value.clone());
                }
            }
        }
    }

    fn playback(
        &mut self,
        line: &MotionLine,
        clip: Clip,
        start: Option<f64>,
    ) -> Result<Playback, Diagnostic> {
        if clip.format == Format::Bvh && line.reading.is_for_kinect() {
            let warning = Diagnostic::warning(
                "`body`, `time`, `seated` and smoothing apply only to Kinect recordings",
            );
            self.problems.push(
                warning.label(line.file.span, "this is a BVH file").help("remove those options"),
            );
        }
        let rate = line.fps.unwrap_or(clip.rate);
        let conversion = conversion(line, &clip)?;
        let [first_row, last_row] = rows(line, &clip, rate)?;
        Ok(Playback {
            conversion,
            start: start.unwrap_or(1.0),
            first_row,
            last_row,
            rate: rate * line.speed / self.timing.script_fps,
            looping: self.take_loop(&line.name.value),
            clip: Arc::new(clip),
        })
    }

    /// Returns the carrier. The joints follow it, in order, each given by its name, its parent and
    /// its length.
    pub(super) fn add_skeleton(
        &mut self,
        name: &Name,
        joints: Vec<(String, Option<usize>, f64)>,
        performance: Performance,
    ) -> Option<BoneId> {
        let carrier = Bone { head: None, ..Bone::plain(name.value.clone(), None) };
        let carrier = self.add_bone(carrier, name.span, Some(Recorded::Carrier))?;
        let rests = performance.rest_poses();
        let clip = self.graph.clips.push(performance);
        for (joint, ((own_name, parent, rest_length), rest)) in
            joints.into_iter().zip(rests).enumerate()
        {
            let parent = parent.map_or(carrier, |parent| carrier + 1 + parent);
            let mut bone = Bone::plain(format!("{}.{own_name}", name.value), Some(parent));
            bone.axis = rest.tail.normalize_or(bone.axis);
            self.add_bone(bone, name.span, Some(Recorded::Joint { clip, joint, rest_length }));
        }
        Some(carrier)
    }
}
