//! The names of a trajectory's atoms, such as `Md[12]` and `Md[12].present`.

use super::Graph;
use crate::diagnostic::{Diagnostic, quoted};
use crate::math::part_index;
use crate::rig::BoneId;
use crate::timeline::ids::TrajectoryId;
use crate::timeline::query::{Entity, Probe, Quantity, Query};

impl Graph {
    /// The trajectory that a bone carries.
    pub fn trajectory_of(&self, carrier: BoneId) -> Option<TrajectoryId> {
        self.trajectories.position(|instance| instance.carrier == carrier)
    }

    /// What `dotted` asks of an atom, or `None` if it is not a trajectory's name with an index.
    pub(super) fn atom_token(&self, dotted: &str) -> Option<Result<Query, Diagnostic>> {
        let (name, rest) = dotted.rsplit_once('[')?;
        let &Entity::Bone(carrier) = self.names.get(name)? else { return None };
        let (index, suffix) = rest.split_once(']')?;
        Some(self.atom_query(self.trajectory_of(carrier)?, index, suffix))
    }

    /// `index` is what stands between the brackets, and `suffix` what follows them.
    fn atom_query(&self, id: TrajectoryId, index: &str, suffix: &str) -> Result<Query, Diagnostic> {
        let instance = &self.trajectories[id];
        let atom = match index.trim().parse() {
            Ok(atom) if instance.trajectory.has_atom(atom) => atom,
            _ => {
                let name = &self.bones[instance.carrier].bone.name;
                let [lowest, highest] = instance.trajectory.id_range();
                return Err(Diagnostic::error(format!("`{name}` has no atom {}", quoted(index)))
                    .help(format!("its atoms are numbered from {lowest} to {highest}")));
            }
        };

        let quantity = Quantity::Atom(id, atom);
        match (suffix, suffix.strip_prefix('.').and_then(part_index)) {
            ("", _) => Ok(quantity.into()),
            (".present", _) => Ok(Quantity::Presence(id, atom).into()),
            (_, Some(part)) => Ok(Query::Value(Probe { quantity, part: Some(part) })),
            (_, None) => Err(Diagnostic::error(format!("an atom has no {}", quoted(suffix)))
                .help("it has `.x`, `.y`, `.z` and `.present`")),
        }
    }
}
