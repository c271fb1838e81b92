//! ATTACH.

use std::collections::BTreeMap;

use super::Compiler;
use crate::diagnostic::Diagnostic;
use crate::math::Transform;
use crate::rig::BoneId;
use crate::script::AttachLine;
use crate::timeline::graph::Hold;
use crate::timeline::{Probe, Quantity};

impl Compiler<'_> {
    pub(super) fn add_attachments(&mut self) {
        let mut by_bone: BTreeMap<BoneId, Vec<(f64, BoneId, &AttachLine)>> = BTreeMap::new();
        for line in self.script.attachments() {
            let Some((bone, carrier)) =
                self.find_bone(&line.bone).zip(self.find_bone(&line.carrier))
            else {
                continue;
            };
            let from = line.from.map_or(1.0, |from| self.frame_at(from));
            by_bone.entry(bone).or_default().push((from, carrier, line));
        }
        for (bone, mut spells) in by_bone {
            spells.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (place, &(from, carrier, line)) in spells.iter().enumerate() {
                let next = spells.get(place + 1);
                let taken = next.map_or(f64::INFINITY, |(from, ..)| *from);
                let until = line.until.map_or(taken, |until| self.frame_at(until.value));
                let span = line.until.map_or(line.bone.span, |until| until.span);
                if let Some((.., other)) = next.filter(|_| until > taken || from == taken) {
                    let error = Diagnostic::error(format!(
                        "two bones carry `{}` at frame {taken}",
                        line.bone.value
                    ))
                    .at(span);
                    self.problems.push(
                        error
                            .label(other.carrier.span, "the other one")
                            .help("without `until`, it is carried until the next one takes it"),
                    );
                } else if until <= from {
                    self.problems.push(
                        Diagnostic::error(format!(
                            "this lets go at frame {until}, but takes hold at frame {from}"
                        ))
                        .at(span),
                    );
                }
                let (grip, left) = (Transform::IDENTITY, Transform::IDENTITY);
                self.graph.bones[bone].holds.push(Hold {
                    carrier,
                    from,
                    until,
                    snaps: line.snaps,
                    grip,
                    left,
                });
            }
        }
    }

    /// Whether a value is the place of a bone that is ever carried, by itself or with a parent.
    pub(super) fn is_carried(&self, probe: Probe) -> bool {
        let (Quantity::Head(bone) | Quantity::Tail(bone) | Quantity::Quat(bone, _)) =
            probe.quantity
        else {
            return false;
        };
        self.graph
            .ancestors(bone)
            .chain([bone])
            .any(|bone| !self.graph.bones[bone].holds.is_empty())
    }
}
