//! What each keyword is for, and the options that it takes.

use super::{Field, Keyword};
use crate::diagnostic::Diagnostic;
use crate::rig::Channel;

impl Keyword {
    pub fn summary(self) -> &'static str {
        match self {
            Self::Source => "The scene, or the INI file, that the script animates.",
            Self::FileNumber => "The number in the first frame's file name.",
            Self::Frames => "The length, in frames or in seconds.",
            Self::Fps => "Frames a second.",
            Self::AnimationPoint => {
                "A value that runs from one number to another between two times, as in KF.jar."
            }
            Self::Keys => {
                "A smooth curve through keys. An ease between two keys shapes that stretch."
            }
            Self::Path => "A point that travels through others at a steady speed.",
            Self::Loop => "Plays a track or a recording again: repeat, pingpong or offset.",
            Self::Expr => "A value worked out from others.",
            Self::Ease => "An ease of your own, as a formula in t.",
            Self::Bone => {
                "A bone. Its channels can be keyed, and the scene places shapes with its tokens."
            }
            Self::Pose => "Names a set of channel values.",
            Self::PoseKeys => "Moves between poses.",
            Self::Ik => "Turns a chain of bones so that its tip meets a target.",
            Self::Aim => "Points a bone at a target.",
            Self::Motion => "A BVH or Kinect recording, as a skeleton.",
            Self::Retarget => "Has your own bones follow a recording's joints.",
            Self::Camera => "Moves the scene's camera, with no edit to the scene.",
            Self::Move => "Moves an object or a light of the scene, by its name or its line.",
            Self::Replace => "Puts a value in place of some of the scene's text.",
            Self::Template => "Replaces names in an included file too.",
            Self::Const => "A named value, which `--set` can change.",
            Self::Mark => "A named time.",
            Self::Include => "Reads another script in this place.",
            Self::For => "Repeats a statement for each value of a counter.",
            Self::Data => "A track from the columns of a table.",
            Self::Text => "A text that changes at its keys, with values in braces.",
            Self::Attach => "Has one bone carry another for a time.",
            Self::Model => "A glTF model, with its skeleton.",
            Self::Play => "Plays a clip on a figure.",
            Self::Shot => "Plays another script, as the next shot of a film.",
            Self::Title => "Words that are drawn on the video.",
            Self::Audio => "A sound to mix into the video.",
            Self::Blur => "Motion blur, from several moments of each frame.",
        }
    }

    pub fn options(self) -> Vec<&'static str> {
        let own = match self {
            Self::Loop => "times",
            Self::Bone => "parent from to axis head pivot hinge order limit.x limit.y limit.z",
            Self::Ik => "target chain pole weight",
            Self::Aim => "target up weight",
            Self::Motion => {
                "scale height start from to speed fps up parent axes body time seated smooth smoothing correction prediction jitter deviation"
            }
            Self::Camera => {
                "location look_at angle roll focus aperture orbit tilt dolly around model"
            }
            Self::Move => "translate rotate scale pivot visible bone",
            Self::Replace => "in nth",
            Self::Data => "time frame value by smooth hold start speed",
            Self::Attach => "to from until snap",
            Self::Model => "height scale parent hide axes",
            Self::Play => {
                "at blend loop from to speed along only clip scale height fps up axes body time seated smooth smoothing correction prediction jitter deviation"
            }
            Self::Shot => "from to speed fade fade-in fade-out set",
            Self::Title => "from until fade at size color opacity font",
            Self::Audio => "at from to volume fade fade-out",
            Self::Blur => "shutter samples",
            _ => "",
        };
        let channels = Channel::ALL.map(Channel::name).into_iter().filter(|_| self == Self::Bone);
        own.split_whitespace().chain(channels).collect()
    }

    pub(super) fn unknown_option(self, key: Field<'_>) -> Diagnostic {
        key.unknown("option", &self.options())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::{Line, Statement};

    #[test]
    fn every_listed_option_is_one_that_the_parser_knows() {
        for keyword in Keyword::all() {
            let example = keyword.example().replace("hero.glb:height=1.8", "hero.glb");
            let stem: Vec<&str> =
                example.split(':').take_while(|field| !field.contains('=')).collect();
            for (option, is_known) in keyword
                .options()
                .into_iter()
                .map(|option| (option, true))
                .chain(keyword.options().pop().map(|_| ("nonsense", false)))
            {
                let text = format!(
                    "{}:{option}={}",
                    stem.join(":"),
                    if option == "set" { "A=1" } else { "1" }
                );
                let error =
                    Statement::parse(&Line::recognize(Field::in_no_file(&text)).unwrap()).err();
                assert_eq!(
                    error.is_some_and(|error| error.to_string().contains("unknown option")),
                    !is_known,
                    "{text}"
                );
            }
        }
    }
}
