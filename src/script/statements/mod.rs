//! Every statement of the language.
//!
//! Each is declared by a `StatementSpec` in a file of this folder, and named in the one table below.
//! `docs/architecture.md` says how to add one.

mod attach;
mod audio;
mod blur;
mod body;
mod bone;
mod camera;
mod cloth;
mod constant;
mod data;
mod data_format;
mod data_sound;
mod file;
mod formula;
mod grade;
mod graph;
mod joint;
mod keys;
mod look;
mod looping;
mod model;
mod motion;
mod movement;
mod path;
mod physics;
mod play;
mod pose;
mod ranges;
mod recording;
mod repeat;
mod replace;
mod retarget;
mod rope;
mod scene_override;
mod setting;
mod shot;
mod solver;
mod spring;
mod subtitles;
mod table;
mod title;
mod track;
mod trajectory;

use std::convert::Infallible;

pub use attach::AttachLine;
pub use body::BodyLine;
pub use cloth::ClothLine;
pub use grade::GradeLine;
pub use joint::JointLine;
pub use physics::PhysicsLine;
pub use rope::RopeLine;
pub use spring::{SpringLine, SwayLine};
pub use subtitles::SubtitlesLine;

pub use audio::{AudioLine, Volume};
pub use blur::Blur;
pub use bone::BoneLine;
pub use constant::ConstantLine;
pub use data::DataLine;
pub use file::FileLine;
pub(super) use file::file_line;
pub use formula::FormulaLine;
pub use graph::{GraphLine, GraphStyle, GraphValue};
pub use keys::{KeysLine, WrittenKey};
pub use look::LookLine;
pub use looping::LoopLine;
pub use model::ModelLine;
pub use motion::MotionLine;
pub use path::PathLine;
pub use play::PlayLine;
pub use pose::PoseLine;
pub use ranges::{RangesLine, WrittenRange};
pub use recording::{ClipPoint, RecordingOptions};
pub(super) use repeat::{DEEPEST_NESTING, Repeat, repeated_statement};
pub use retarget::RetargetLine;
pub use scene_override::{CameraSetting, Lights, ObjectName, OverrideLine, OverrideTarget};
pub use setting::{Length, parse_fps, parse_length};
pub(super) use setting::{ScriptSettings, SettingLine};
pub use shot::{ShotLine, ShotTime};
pub use solver::SolverLine;
pub use title::{TitleLine, TitleText};
pub use track::TrackLine;
pub use trajectory::TrajectoryLine;

table::statement_table! {
    Setting(SettingLine) {
        Source => setting::SOURCE,
        FileNumber => setting::FILE_NUMBER,
        Frames => setting::FRAMES,
        Fps => setting::FPS,
    }
    Track(TrackLine) as tracks {
        AnimationPoint => ranges::ANIMATION_POINT,
        Keys => keys::KEYS,
        Path => path::PATH,
        Expr => formula::EXPR,
        Text => keys::TEXT,
    }
    Loop(LoopLine) as loops { Loop => looping::LOOP }
    Ease(FormulaLine) as eases { Ease => formula::EASE }
    Bone(BoneLine) as bones { Bone => bone::BONE }
    Pose(PoseLine) as poses { Pose => pose::POSE }
    PoseKeys(KeysLine<String>) as pose_keys { PoseKeys => keys::POSE_KEYS }
    Solver(SolverLine) as solvers { Ik => solver::IK, Aim => solver::AIM }
    Motion(MotionLine) as motions { Motion => motion::MOTION }
    Retarget(RetargetLine) as retargets { Retarget => retarget::RETARGET }
    Override(OverrideLine) as overrides {
        Camera => camera::CAMERA,
        Move => movement::MOVE,
        Replace => replace::REPLACE,
    }
    Template(FileLine) as templates { Template => file::TEMPLATE }
    Constant(ConstantLine) as constant_lines { Const => constant::CONST, Mark => constant::MARK }
    Unrolled(Infallible) { Include => file::INCLUDE, For => repeat::FOR }
    Data(DataLine) as tables { Data => data::DATA }
    Attach(AttachLine) as attachments { Attach => attach::ATTACH }
    Model(ModelLine) as models { Model => model::MODEL }
    Trajectory(TrajectoryLine) as trajectories { Trajectory => trajectory::TRAJECTORY }
    Play(PlayLine) as plays { Play => play::PLAY }
    Look(LookLine) as looks { Look => look::LOOK }
    Spring(SpringLine) as springs { Spring => spring::SPRING }
    Sway(SwayLine) as sways { Sway => spring::SWAY }
    Body(BodyLine) as bodies { Body => body::BODY }
    Physics(PhysicsLine) as physics_lines { Physics => physics::PHYSICS }
    Joint(JointLine) as joints { Joint => joint::JOINT }
    Rope(RopeLine) as ropes { Rope => rope::ROPE }
    Cloth(ClothLine) as cloths { Cloth => cloth::CLOTH }
    Grade(GradeLine) as grades { Grade => grade::GRADE }
    Subtitles(SubtitlesLine) as subtitles { Subtitles => subtitles::SUBTITLES }
    Shot(ShotLine) as shots { Shot => shot::SHOT }
    Title(TitleLine) as titles { Title => title::TITLE }
    Graph(GraphLine) as graphs { Graph => graph::GRAPH }
    Audio(AudioLine) as sounds { Audio => audio::AUDIO }
    Blur(Blur) as blurs { Blur => blur::BLUR }
}

#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;
