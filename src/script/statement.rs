//! The kinds of statement, and which parser reads each.

use super::line::Line;
use super::{
    AttachLine, BoneLine, ConstantLine, DataLine, FileLine, FormulaLine, HandleLine, KeysLine,
    Keyword, LoopLine, ModelLine, MotionLine, PlayLine, PoseLine, RetargetLine, Script, SolverLine,
    TrackLine, constants, data, handle, model, motion, rig, text, track,
};
use super::{AudioLine, ShotLine, TitleLine, film, title};
use super::{Blur, blur};
use crate::diagnostic::Diagnostic;

/// Defines the enum, and for each kind a method that gives a script's statements of that kind.
macro_rules! statements {
    ($($kind:ident($line:ty) $method:ident,)+) => {
        #[derive(Debug)]
        pub enum Statement {
            $($kind($line),)+
        }

        impl Script {
            $(pub fn $method(&self) -> impl Iterator<Item = &$line> + Clone {
                self.statements.iter().filter_map(|statement| match statement {
                    Statement::$kind(line) => Some(line),
                    _ => None,
                })
            })+
        }
    };
}

statements! {
    Track(TrackLine) tracks,
    Loop(LoopLine) loops,
    Ease(FormulaLine) eases,
    Bone(BoneLine) bones,
    Pose(PoseLine) poses,
    PoseKeys(KeysLine<String>) pose_keys,
    Solver(SolverLine) solvers,
    Motion(MotionLine) motions,
    Retarget(RetargetLine) retargets,
    Handle(HandleLine) handles,
    Template(FileLine) templates,
    Constant(ConstantLine) constant_lines,
    Data(DataLine) tables,
    Attach(AttachLine) attachments,
    Model(ModelLine) models,
    Play(PlayLine) plays,
    Shot(ShotLine) shots,
    Title(TitleLine) titles,
    Audio(AudioLine) sounds,
    Blur(Blur) blurs,
}

impl Statement {
    pub(super) fn parse(line: &Line<'_>) -> Result<Self, Diagnostic> {
        Ok(match line.keyword {
            Keyword::AnimationPoint => Self::Track(TrackLine::Ranges(track::ranges(line)?)),
            Keyword::Keys => Self::Track(TrackLine::Keys(track::keys(line, super::syntax::value)?)),
            Keyword::Path => Self::Track(TrackLine::Path(track::path(line)?.into())),
            Keyword::Expr => Self::Track(TrackLine::Formula(track::formula(line)?)),
            Keyword::Loop => Self::Loop(track::looping(line)?),
            Keyword::Ease => Self::Ease(track::formula(line)?),
            Keyword::Bone => Self::Bone(rig::bone(line)?),
            Keyword::Pose => Self::Pose(rig::pose(line)?),
            Keyword::PoseKeys => Self::PoseKeys(track::keys(line, super::syntax::name)?),
            Keyword::Ik | Keyword::Aim => Self::Solver(rig::solver(line)?),
            Keyword::Motion => Self::Motion(motion::motion(line)?),
            Keyword::Retarget => Self::Retarget(motion::retarget(line)?),
            Keyword::Camera => Self::Handle(handle::camera(line)?),
            Keyword::Move => Self::Handle(handle::movement(line)?),
            Keyword::Replace => Self::Handle(handle::replacement(line)?),
            Keyword::Template => Self::Template(handle::file_line(line)?),
            Keyword::Const | Keyword::Mark => Self::Constant(constants::constant(line)?),
            Keyword::Data => Self::Data(data::data(line)?),
            Keyword::Text => Self::Track(TrackLine::Text(text::text(line)?)),
            Keyword::Model => Self::Model(model::model(line)?),
            Keyword::Play => Self::Play(model::play(line)?),
            Keyword::Shot => Self::Shot(film::shot(line)?),
            Keyword::Title => Self::Title(title::title(line)?),
            Keyword::Audio => Self::Audio(film::audio(line)?),
            Keyword::Blur => Self::Blur(blur::blur(line)?),
            Keyword::Attach => Self::Attach(rig::attach(line)?),
            // Any that is sound has been unrolled.
            Keyword::Include | Keyword::For => {
                return Err(line.misshapen(format!("this {} is malformed", line.keyword)));
            }
            Keyword::Source | Keyword::FileNumber | Keyword::Frames | Keyword::Fps => {
                unreachable!("settings are kept apart from statements")
            }
        })
    }
}
