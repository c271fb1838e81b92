//! What can go wrong on a frame, and the message for each fault.

use crate::diagnostic::Diagnostic;
use crate::frames::{Frame, FrameSet};
use crate::math::Precision;
use crate::rig::BoneId;
use crate::source::Span;
use crate::timeline::dependencies::formulas_of;
use crate::timeline::graph::Graph;
use crate::timeline::ids::{SolverId, TrackId};
use crate::timeline::step::Step;

/// Something that goes wrong on some frames. Faults at one place are reported in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    TrackNotFinite(TrackId),
    BoneNotFinite(BoneId),
    SolverNotFinite(SolverId),
    /// A limit changes the rotation that a bone is keyed to.
    Clamped(BoneId),
    ZeroScale(BoneId),
    /// An IK chain does not reach its target.
    Missed(SolverId),
}

/// The frames on which a fault shows.
#[derive(Default)]
pub struct Occurrences {
    pub frames: FrameSet,
    /// For [`Fault::Missed`], the first of the greatest misses.
    worst_miss: Option<Miss>,
}

#[derive(Clone, Copy)]
struct Miss {
    distance: f64,
    frame: Frame,
}

impl Occurrences {
    pub fn add_miss(&mut self, frame: Frame, distance: f64) {
        self.frames.push(frame);
        self.keep_if_worst(Miss { distance, frame });
    }

    pub fn append(&mut self, later: Self) {
        self.frames.append(later.frames);
        if let Some(miss) = later.worst_miss {
            self.keep_if_worst(miss);
        }
    }

    fn keep_if_worst(&mut self, miss: Miss) {
        if self.worst_miss.is_none_or(|worst| miss.distance > worst.distance) {
            self.worst_miss = Some(miss);
        }
    }

    fn describe_worst_miss(&self) -> String {
        let Some(Miss { distance, frame }) = self.worst_miss else { return String::new() };
        format!("the worst miss is {}, at frame {frame}", Precision::DISPLAY.to_string(distance))
    }
}

impl Fault {
    pub fn describe(self, occurrences: &Occurrences, graph: &Graph) -> Diagnostic {
        let frames = &occurrences.frames;
        match self {
            Self::TrackNotFinite(track) => {
                let track = &graph.tracks[track];
                let error = not_finite(&format!("`{}`", track.name), frames, track.span);
                if track.reads_ground() {
                    return error.help("`ground` has no value where the object is neither above nor below the point");
                }
                error
            }
            Self::BoneNotFinite(bone) => {
                let rigged = &graph.bones[bone];
                // The weight of a RETARGET is the likely cause, if the bone has one.
                let weight = formulas_of(graph, Step::Pose(bone)).pop();
                let span = weight.map_or(rigged.span, |weight| weight.span);
                not_finite(&format!("the pose of `{}`", rigged.bone.name), frames, span)
            }
            Self::SolverNotFinite(solver) => {
                let subject = format!("the goal of `{}`", graph.tip_name(solver));
                not_finite(&subject, frames, graph.solvers[solver].span)
            }
            Self::Clamped(bone) => {
                let name = &graph.bones[bone].bone.name;
                Diagnostic::warning(format!("`{name}` is clamped to its limits at {frames}"))
                    .at(graph.bones[bone].span)
                    .help("key it within its limits, or widen them")
            }
            Self::ZeroScale(bone) => {
                let name = &graph.bones[bone].bone.name;
                Diagnostic::warning(format!("`{name}.scale` is zero at {frames}"))
                    .at(graph.bones[bone].span)
                    .help("POV-Ray reads `scale 0` as `scale 1`; use a small number such as 0.001")
            }
            Self::Missed(solver) => {
                let name = graph.tip_name(solver);
                Diagnostic::warning(format!("`{name}` cannot reach its target at {frames}"))
                    .label(graph.solvers[solver].span, occurrences.describe_worst_miss())
                    .help("it gets as near as its lengths, hinges and limits allow")
            }
        }
    }
}

fn not_finite(subject: &str, frames: &FrameSet, span: Span) -> Diagnostic {
    Diagnostic::error(format!("{subject} is not finite at {frames}")).at(span).help(
        "look for a division by zero, the root or logarithm of a negative number, or a result \
         beyond 1e100",
    )
}
