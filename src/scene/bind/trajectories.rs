//! Gives each trajectory its side file, and a macro that reads it.

use xxhash_rust::xxh3::xxh3_64;

use crate::scene::atoms::{atoms_name, envelope_text};
use crate::scene::edits::{Edits, quoted_path};
use crate::scene::fill::Fill;
use crate::source::Sources;
use crate::timeline::{Graph, Query, Space};

/// What a scene gets for a trajectory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Showing {
    Atoms,
    /// A solid around all of its steps, so that what is measured holds for every one of them.
    Envelope,
}

/// The trajectories that the templates do not show, which are shown at the end of the scene.
pub fn unplaced(graph: &Graph, template_queries: &[Query]) -> Vec<Query> {
    let all = graph.trajectories.indices().map(Query::Trajectory);
    all.filter(|query| !template_queries.contains(query)).collect()
}

/// Defines the macro that shows each trajectory. It reads the side file when it is first called, so
/// that the scene's defaults apply to the atoms.
pub fn declare(sources: &Sources, graph: &Graph, showing: Showing, edits: &mut Edits) {
    for (id, instance) in graph.trajectories.iter_enumerated() {
        let text = match showing {
            // The file's name must change with the look, so the file ends with a hash of that.
            Showing::Atoms => {
                let signature = format!("{} {}", id.index(), instance.signature());
                format!("// {:016x}\n", xxh3_64(signature.as_bytes())).into_bytes()
            }
            Showing::Envelope => envelope_text(id, instance),
        };
        let name = format!("{}_atoms.inc", graph.bones[instance.carrier].bone.name);
        let source = sources.add_bytes(name.as_ref(), text);
        edits.file_mut(&source).is_generated = true;
        if showing == Showing::Atoms {
            edits.insert(&source, 0, [Fill::Atoms(id)]);
        }

        let show = atoms_name(id, "Show");
        let atoms = atoms_name(id, "Atoms");
        let is_read = atoms_name(id, "Is_Read");
        let mut fills = vec![Fill::Text(format!(
            "#declare {is_read} = 0; #macro {show}() #if (!{is_read}) #declare {is_read} = 1; #include "
        ))];
        fills.extend(quoted_path(Fill::SideName(source.id)));
        fills.push(Fill::Text(format!(" #end object {{ {atoms} ")));
        fills.push(Fill::unguarded(Query::Matrix(instance.carrier, Space::World)));
        fills.push(Fill::text(" } #end "));
        edits.prepend(fills);
    }
}
