//! Finds a person's limbs by the names that the usual tools give to their joints.

use super::limb::{LEFT, Limb, Limbs, RIGHT};
use crate::skeleton::tree::Skeleton;

const ELBOWS: [&str; 4] = ["forearm", "lowerarm", "lowarm", "elbow"];
const WRISTS: [&str; 2] = ["wrist", "hand"];
const THIGHS: [&str; 3] = ["upleg", "upperleg", "thigh"];
const KNEES: [&str; 5] = ["shin", "calf", "knee", "lowerleg", "lowleg"];
const ANKLES: [&str; 2] = ["ankle", "foot"];

/// The words that tools add to every joint's name, and that say nothing of which joint it is.
const TOOL_PREFIXES: [&str; 8] = ["def", "mixamorig", "j", "bip", "c", "b", "cc", "base"];

/// What a joint's name says, whichever tool spelled it.
#[derive(Debug, PartialEq)]
struct JointName {
    /// [`LEFT`] or [`RIGHT`], if the name has a side.
    side: Option<usize>,
    /// The other words, joined: both `LeftForeArm` and `DEF-forearm.L` give `forearm`.
    part: String,
}

impl JointName {
    fn parse(name: &str) -> Self {
        let mut side = None;
        let mut part = String::new();
        for word in spaced_words(name).split(' ') {
            match word {
                "l" | "left" => side = side.or(Some(LEFT)),
                "r" | "right" => side = side.or(Some(RIGHT)),
                _ if TOOL_PREFIXES.contains(&word) => {}
                _ => part.push_str(word),
            }
        }
        Self { side, part }
    }

    fn is_one_of(&self, parts: &[&str]) -> bool {
        parts.contains(&self.part.as_str())
    }
}

/// The letters of a name in lower case, with blanks between its words. A capital starts a word,
/// unless it stands among other capitals.
fn spaced_words(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let follows_lower_case = index > 0 && letters[index - 1].is_ascii_lowercase();
        let precedes_lower_case = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (follows_lower_case || precedes_lower_case) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced
}

/// Rigify counts the neck and the head as part of the spine.
pub fn is_head(name: &str) -> bool {
    JointName::parse(name).part == "head" || name == "DEF_spine_006"
}

pub fn is_eye(name: &str) -> bool {
    let name = JointName::parse(name);
    name.side.is_some() && name.part == "eye"
}

pub fn find_limbs(skeleton: &Skeleton) -> Option<Limbs> {
    let names = skeleton.names().map(JointName::parse).collect();
    let named = NamedSkeleton { skeleton, names };
    Some(Limbs {
        arms: [named.arm(LEFT)?, named.arm(RIGHT)?],
        legs: [named.leg(LEFT)?, named.leg(RIGHT)?],
    })
}

/// A bone that is named as one side's foot, and is not part of its leg. Rigs that were animated
/// with IK often have such feet.
pub fn find_detached_foot(skeleton: &Skeleton, side: usize, leg: Limb) -> Option<usize> {
    let is_foot = |joint: usize| {
        let name = JointName::parse(&skeleton.joints[joint].name);
        name.side == Some(side) && name.is_one_of(&ANKLES)
    };
    if is_foot(leg.end) {
        return None;
    }
    let mut feet = skeleton.bones().filter(|&joint| is_foot(joint));
    feet.find(|&joint| {
        !skeleton.is_in_subtree(joint, leg.root) && !skeleton.is_in_subtree(leg.root, joint)
    })
}

/// A skeleton, with the parsed name of each joint.
struct NamedSkeleton<'a> {
    skeleton: &'a Skeleton,
    names: Vec<JointName>,
}

impl NamedSkeleton<'_> {
    fn arm(&self, side: usize) -> Option<Limb> {
        let elbow = self.bones_on(side).find(|&joint| self.names[joint].is_one_of(&ELBOWS))?;
        self.limb_around(elbow, &WRISTS)
    }

    fn leg(&self, side: usize) -> Option<Limb> {
        let knee = self.bones_on(side).find(|&joint| self.is_knee(joint))?;
        self.limb_around(knee, &ANKLES)
    }

    fn bones_on(&self, side: usize) -> impl Iterator<Item = usize> {
        self.skeleton.bones().filter(move |&joint| self.names[joint].side == Some(side))
    }

    fn parent_name(&self, joint: usize) -> Option<&JointName> {
        Some(&self.names[self.skeleton.parent(joint)?])
    }

    fn is_knee(&self, joint: usize) -> bool {
        let name = &self.names[joint];
        // Mixamo's `Leg` is the shin, but elsewhere it may be the thigh.
        let is_below_thigh = self.parent_name(joint).is_some_and(|above| above.is_one_of(&THIGHS));
        name.is_one_of(&KNEES) || (name.part == "leg" && is_below_thigh)
    }

    /// Whether a joint only helps the skin along a limb: a twist bone, or the second half of a
    /// bendy one.
    fn is_helper(&self, joint: usize) -> bool {
        let name = &self.names[joint];
        name.part.contains("twist")
            || name.part.contains("roll")
            || self.parent_name(joint) == Some(name)
    }

    /// The limb that bends at `middle`. It ends at a bone with one of `end_names`, or else at the
    /// first bone below.
    fn limb_around(&self, middle: usize, end_names: &[&str]) -> Option<Limb> {
        let root =
            self.skeleton.path_to_root(middle).skip(1).find(|&joint| !self.is_helper(joint))?;

        let in_subtree = self.skeleton.subtree_mask(middle);
        let below: Vec<usize> =
            self.skeleton.bones().filter(|&joint| in_subtree[joint] && joint != middle).collect();
        let named_end = below.iter().find(|&&joint| self.names[joint].is_one_of(end_names));
        let end = *named_end.or(below.first())?;
        Some(Limb { root, middle, end })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_name_for_the_left_forearm_reads_alike() {
        for name in ["LeftForeArm", "DEF-forearm.L", "mixamorig_LeftForeArm", "CC_Base_L_Forearm"] {
            let expected = JointName { side: Some(LEFT), part: "forearm".to_owned() };
            assert_eq!(JointName::parse(name), expected, "{name}");
        }
    }
}
