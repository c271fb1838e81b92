//! A mannequin of balls and cones for any skeleton.
//!
//! Its proportions are fractions of the skeleton's longest path, which no pose changes. On a
//! person, that path runs from a toe to a fingertip.

use glam::DVec3;

/// The names of the bones that get a thicker body.
const TRUNK_NAMES: [&str; 12] = [
    "abdomen",
    "body",
    "bust",
    "chest",
    "hips",
    "lowerback",
    "pelvis",
    "shouldercenter",
    "spine",
    "spinemid",
    "spineshoulder",
    "torso",
];

/// Which part of the mannequin a bone is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyPart {
    Head,
    Trunk,
    Limb,
    /// The bone is not drawn, and is not joined to its children.
    Hidden,
}

impl BodyPart {
    /// The part that a bone's name says it is, whatever its case and any number at its end.
    pub fn from_name(name: &str) -> Self {
        let stem = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic()).to_ascii_lowercase();
        match stem.as_str() {
            "head" | "skull" => Self::Head,
            stem if TRUNK_NAMES.contains(&stem) => Self::Trunk,
            _ => Self::Limb,
        }
    }
}

/// A bone to draw, in world space.
pub struct PosedBone {
    pub head: DVec3,
    pub tail: DVec3,
    /// Its length without the jitter of a recording, which would make the figure shimmer.
    pub length: f64,
    /// The index of its parent, which comes earlier in the same list.
    pub parent: Option<usize>,
    pub role: BodyPart,
}

/// One solid of a mannequin, in world space.
pub enum MannequinShape {
    Ball { centre: DVec3, radius: f64 },
    Cone { from: DVec3, from_radius: f64, to: DVec3, to_radius: f64 },
}

impl PosedBone {
    /// The point between its head and its tail that is nearest to `point`.
    pub fn nearest_point(&self, point: DVec3) -> DVec3 {
        let along = self.tail - self.head;
        let share = (point - self.head).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        self.head + along * share.clamp(0.0, 1.0)
    }

    /// Its thickness in a mannequin whose longest path is `size`.
    fn radius(&self, size: f64) -> f64 {
        match self.role {
            BodyPart::Trunk => 0.05 * size,
            BodyPart::Head => 0.017 * size,
            BodyPart::Limb | BodyPart::Hidden => {
                let thinnest = (0.35 * self.length).clamp(0.003 * size, 0.017 * size);
                (0.14 * self.length).clamp(thinnest, 0.06 * size)
            }
        }
    }

    /// Its parent among `bones`, if the two are to be joined.
    fn drawn_parent<'a>(&self, bones: &'a [Self]) -> Option<&'a Self> {
        let parent = &bones[self.parent?];
        if parent.role == BodyPart::Hidden { None } else { Some(parent) }
    }
}

/// Gives `add` the shapes of a mannequin. There are at least two, since POV-Ray warns of a union
/// with fewer.
pub fn mannequin(bones: &[PosedBone], add: impl FnMut(MannequinShape)) {
    let longest = longest_path(bones);
    let mut builder = MannequinBuilder { size: if longest > 0.0 { longest } else { 1.0 }, add };
    let all_hidden = bones.iter().all(|bone| bone.role == BodyPart::Hidden);
    for bone in bones {
        if bone.role == BodyPart::Hidden && !all_hidden {
            continue;
        }
        builder.add_bone(bone);
        if bone.role == BodyPart::Head {
            builder.add_skull(bone);
        }
        if let Some(parent) = bone.drawn_parent(bones) {
            builder.join(bone, parent);
        }
    }
}

/// The length of the longest path through the bones, from any end to any other.
fn longest_path(bones: &[PosedBone]) -> f64 {
    // Children are visited first, so each bone's longest branch is known when it is reached.
    let mut longest_branch = vec![0.0; bones.len()];
    let mut longest: f64 = 0.0;
    for (index, bone) in bones.iter().enumerate().rev() {
        let gap = bone.drawn_parent(bones).map_or(0.0, |parent| parent.tail.distance(bone.head));
        let branch = longest_branch[index] + bone.length + gap;
        let siblings_branch = bone.parent.map_or(0.0, |parent| longest_branch[parent]);
        longest = longest.max(branch + siblings_branch);
        if let Some(parent) = bone.parent {
            longest_branch[parent] = siblings_branch.max(branch);
        }
    }
    longest
}

struct MannequinBuilder<F> {
    /// The length that every proportion is a fraction of.
    size: f64,
    add: F,
}

impl<F: FnMut(MannequinShape)> MannequinBuilder<F> {
    fn add_bone(&mut self, bone: &PosedBone) {
        let radius = bone.radius(self.size);
        let taper = if bone.role == BodyPart::Limb { 0.75 } else { 1.0 };
        self.add_capsule(bone.head, radius, bone.tail, radius * taper);
    }

    fn add_skull(&mut self, bone: &PosedBone) {
        let radius = (0.4 * bone.length).clamp(0.043 * self.size, 0.2 * self.size);
        let up = (bone.tail - bone.head).normalize_or_zero();
        let centre = bone.head + up * (0.65 * bone.length).max(0.9 * radius);
        let jaw = centre - up * 0.35 * radius;
        let crown = centre + up * 0.1 * radius;
        self.add_capsule(jaw, 0.8 * radius, crown, radius);
    }

    /// Bridges any gap between a bone and its parent.
    fn join(&mut self, bone: &PosedBone, parent: &PosedBone) {
        let on_parent = parent.nearest_point(bone.head);
        if on_parent.distance(bone.head) > 1e-3 * self.size {
            let radius = bone.radius(self.size).min(parent.radius(self.size));
            self.add_capsule(on_parent, radius, bone.head, radius);
        }
    }

    fn add_capsule(&mut self, from: DVec3, from_radius: f64, to: DVec3, to_radius: f64) {
        (self.add)(MannequinShape::Ball { centre: from, radius: from_radius });
        // POV-Ray stops at a cone whose ends meet.
        if from.distance(to) > 1e-4 * self.size + 1e-9 {
            (self.add)(MannequinShape::Cone { from, from_radius, to, to_radius });
        }
        (self.add)(MannequinShape::Ball { centre: to, radius: to_radius });
    }
}
