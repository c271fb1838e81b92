//! A mannequin for any skeleton. Its proportions are fractions of the skeleton's longest path,
//! which no pose changes: on a person it runs from a toe to a fingertip.

use glam::DVec3;

/// What a bone's name says it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyPart {
    Head,
    Trunk,
    Limb,
    /// Not drawn, and not joined to its children.
    Hidden,
}

impl BodyPart {
    pub fn from_name(name: &str) -> Self {
        const TRUNK: [&str; 12] = [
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
        let stem = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic()).to_ascii_lowercase();
        match stem.as_str() {
            "head" | "skull" => Self::Head,
            stem if TRUNK.contains(&stem) => Self::Trunk,
            _ => Self::Limb,
        }
    }
}

/// A posed bone, in world space.
pub struct Segment {
    pub head: DVec3,
    pub tail: DVec3,
    /// Its length without the jitter of a recording, which would make the figure shimmer.
    pub length: f64,
    /// An earlier segment.
    pub parent: Option<usize>,
    pub role: BodyPart,
}

pub enum Part {
    Ball { centre: DVec3, radius: f64 },
    Cone { from: DVec3, from_radius: f64, to: DVec3, to_radius: f64 },
}

impl Segment {
    pub fn nearest_point(&self, point: DVec3) -> DVec3 {
        let along = self.tail - self.head;
        let share = (point - self.head).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        self.head + along * share.clamp(0.0, 1.0)
    }

    fn radius(&self, size: f64) -> f64 {
        let slender = (0.35 * self.length).clamp(0.003 * size, 0.017 * size);
        match self.role {
            BodyPart::Trunk => 0.05 * size,
            BodyPart::Head => 0.017 * size,
            BodyPart::Limb | BodyPart::Hidden => (0.14 * self.length).clamp(slender, 0.06 * size),
        }
    }
}

/// The parent of a segment, if the two are to be joined.
fn drawn_parent<'a>(segments: &'a [Segment], segment: &Segment) -> Option<&'a Segment> {
    segment.parent.map(|parent| &segments[parent]).filter(|parent| parent.role != BodyPart::Hidden)
}

fn longest_path(segments: &[Segment]) -> f64 {
    let mut longest_branch = vec![0.0; segments.len()];
    let mut longest: f64 = 0.0;
    for (index, segment) in segments.iter().enumerate().rev() {
        let link = drawn_parent(segments, segment)
            .map_or(0.0, |parent| parent.tail.distance(segment.head));
        let branch = longest_branch[index] + segment.length + link;
        let sibling = segment.parent.map_or(0.0, |parent| longest_branch[parent]);
        longest = longest.max(branch + sibling);
        if let Some(parent) = segment.parent {
            longest_branch[parent] = sibling.max(branch);
        }
    }
    longest
}

/// Gives `add` the parts of a figure, at least two of them: POV-Ray warns of a smaller union.
pub fn mannequin(segments: &[Segment], mut add: impl FnMut(Part)) {
    let size = Some(longest_path(segments)).filter(|&size| size > 0.0).unwrap_or(1.0);
    let mut rod = |from: DVec3, from_radius: f64, to: DVec3, to_radius: f64| {
        add(Part::Ball { centre: from, radius: from_radius });
        // POV-Ray stops at a cone whose ends meet.
        if from.distance(to) > 1e-4 * size + 1e-9 {
            add(Part::Cone { from, from_radius, to, to_radius });
        }
        add(Part::Ball { centre: to, radius: to_radius });
    };
    let all_hidden = segments.iter().all(|segment| segment.role == BodyPart::Hidden);
    for segment in segments.iter().filter(|segment| all_hidden || segment.role != BodyPart::Hidden)
    {
        let Segment { head, tail, .. } = *segment;
        let radius = segment.radius(size);
        let taper = if segment.role == BodyPart::Limb { 0.75 } else { 1.0 };
        rod(head, radius, tail, radius * taper);

        if segment.role == BodyPart::Head {
            let skull = (0.4 * segment.length).clamp(0.043 * size, 0.2 * size);
            let up = (tail - head).normalize_or_zero();
            let centre = head + up * (0.65 * segment.length).max(0.9 * skull);
            rod(centre - up * 0.35 * skull, 0.8 * skull, centre + up * 0.1 * skull, skull);
        }
        if let Some(parent) = drawn_parent(segments, segment) {
            let (root, thickness) = (parent.nearest_point(head), radius.min(parent.radius(size)));
            if root.distance(head) > 1e-3 * size {
                rod(root, thickness, head, thickness);
            }
        }
    }
}
