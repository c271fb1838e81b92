//! The words that start statements.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    Source,
    FileNumber,
    Frames,
    Fps,
    AnimationPoint,
    Keys,
    Path,
    Loop,
    Expr,
    Ease,
    Bone,
    Pose,
    PoseKeys,
    Ik,
    Aim,
    Motion,
    Retarget,
    Camera,
    Move,
    Replace,
    Template,
    Const,
    Mark,
    Include,
    For,
    Data,
    Text,
    Attach,
    Model,
    Play,
    Shot,
    Title,
    Audio,
    Blur,
}

/// Each keyword, in the order of the enum, with its spelling and a line that shows its shape.
const KEYWORDS: [(Keyword, &str, &str); 34] = [
    (Keyword::Source, "SOURCE", "scene.pov"),
    (Keyword::FileNumber, "FILENUMBER", "1"),
    (Keyword::Frames, "FRAMES", "65"),
    (Keyword::Fps, "FPS", "24"),
    (Keyword::AnimationPoint, "ANIMATIONPOINT", "Name:first:last:from:to"),
    (Keyword::Keys, "KEYS", "Name:1=0:12=5"),
    (Keyword::Path, "PATH", "Name:1:end:<0,0,0>:<1,2,3>"),
    (Keyword::Loop, "LOOP", "Name:repeat"),
    (Keyword::Expr, "EXPR", "Name:2 * sin(time)"),
    (Keyword::Ease, "EASE", "name:t * t"),
    (Keyword::Bone, "BONE", "Name:parent=Other:length=2"),
    (Keyword::Pose, "POSE", "name:Arm.angle=30"),
    (Keyword::PoseKeys, "POSEKEYS", "Name:1=stand:12=crouch"),
    (Keyword::Ik, "IK", "Bone:target=<1,2,0>"),
    (Keyword::Aim, "AIM", "Bone:target=<1,2,0>"),
    (Keyword::Motion, "MOTION", "Name:walk.bvh"),
    (Keyword::Retarget, "RETARGET", "Clip:MyBone=Joint"),
    (Keyword::Camera, "CAMERA", "orbit=360 * time / 6"),
    (Keyword::Move, "MOVE", "Name:translate=<0, time, 0>"),
    (Keyword::Replace, "REPLACE", "\"<1, 0.8, 0.6>\":Tint"),
    (Keyword::Template, "TEMPLATE", "parts.inc"),
    (Keyword::Const, "CONST", "Size:2.5"),
    (Keyword::Mark, "MARK", "grab:3.75s"),
    (Keyword::Include, "INCLUDE", "rig.kfs"),
    (Keyword::For, "FOR", "i=0..9:EXPR:Bead[i]:i * time"),
    (Keyword::Data, "DATA", "Name:table.csv:time=t:value=<x,y,z>"),
    (Keyword::Text, "TEXT", "Name:1=\"Launch\":2s=\"Height {Height:.2} m\""),
    (Keyword::Attach, "ATTACH", "Cup:to=Hand:from=2s:until=5s"),
    (Keyword::Model, "MODEL", "Name:hero.glb:height=1.8"),
    (Keyword::Play, "PLAY", "Hero:Walk:at=1s:blend=0.3s:loop"),
    (Keyword::Shot, "SHOT", "wide.kfs:from=1s:to=5s:fade=0.5s"),
    (Keyword::Title, "TITLE", "\"The End\":from=2s:until=4s:fade=0.5s"),
    (Keyword::Audio, "AUDIO", "music.wav:volume=0.8:fade-out=1s"),
    (Keyword::Blur, "BLUR", "shutter=0.5:samples=8"),
];

impl Keyword {
    pub fn all() -> impl Iterator<Item = Self> {
        KEYWORDS.iter().map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        KEYWORDS[self as usize].1
    }

    pub fn example(self) -> String {
        format!("{self}:{}", KEYWORDS[self as usize].2)
    }

    /// Settings hold one value, and take `=` or a blank as well as a colon.
    pub(super) fn is_setting(self) -> bool {
        matches!(self, Self::Source | Self::FileNumber | Self::Frames | Self::Fps)
    }

    /// Scripts that are older than such a keyword may have notes that start with it.
    pub(super) fn is_recent(self) -> bool {
        self as usize > Self::Retarget as usize
    }

    /// The keyword that `word` is, or is a slip away from.
    pub(super) fn resembling(word: &str) -> Option<Self> {
        if let Some(entry) = KEYWORDS.iter().find(|entry| entry.1.eq_ignore_ascii_case(word)) {
            return Some(entry.0);
        }
        let word = word.to_ascii_uppercase();
        match word.as_str() {
            "KEYFRAME" | "KEYFRAMES" => return Some(Self::Keys),
            "EXPRESSION" => return Some(Self::Expr),
            "EASING" => return Some(Self::Ease),
            "FRAMERATE" => return Some(Self::Fps),
            _ => {}
        }
        let slips_allowed = |name: &str| match name.len() {
            ..=2 => 0,
            3..=7 => 1,
            _ => 2,
        };
        KEYWORDS
            .iter()
            .filter(|(_, name, _)| name.len().abs_diff(word.len()) <= 2)
            .find(|(_, name, _)| strsim::osa_distance(name, &word) <= slips_allowed(name))
            .map(|entry| entry.0)
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
