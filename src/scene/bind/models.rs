//! Gives each model that the scene shows its side files, and a macro that reads them.

use std::collections::HashMap;

use super::Binder;
use crate::diagnostic::Diagnostic;
use crate::model::Lens;
use crate::rig::BoneId;
use crate::scene::Fill;
use crate::scene::edits::quoted_path;
use crate::scene::models::{Looks, deforms, faces, identifier, rigid_mesh};
use crate::timeline::{Costume, ModelId, Query, Space};

impl Binder<'_> {
    /// `queries` are those that the templates make.
    pub(super) fn bind_models(&mut self, queries: &[Query]) {
        let graph = &self.draft.graph;
        for (id, costume) in graph.models.iter_enumerated() {
            let name = &graph.bones[costume.carrier].bone.name;
            let mut own = queries.iter().filter(|&&query| {
                query.track().is_none() && graph.subject_of(query).split('.').next() == Some(name)
            });
            if own.clone().next().is_none() {
                let main = self.files.main.clone();
                self.edits.insert(
                    &main,
                    main.bytes().len(),
                    [
                        Fill::text("\nobject { "),
                        Fill::Query { query: Query::Model(id), guarded: false },
                        Fill::text(" }\n"),
                    ],
                );
            } else if !queries.contains(&Query::Model(id)) {
                if !own.any(|query| matches!(query, Query::Figure(_))) {
                    let warning = Diagnostic::warning(format!(
                        "the template uses the bones of `{name}`, but never shows it"
                    ))
                    .at(costume.span);
                    self.problems.push(warning.help(format!("add `object {{ {name}.model }}`")));
                }
                continue;
            }
            self.declare_model(id, costume, name);
        }
    }

    /// Adds a side file of kf's own making, and returns the fills of its path.
    fn generated(&mut self, name: &str, start: Vec<Fill>, bytes: Vec<u8>) -> Vec<Fill> {
        let source = self.files.finder.sources().add_bytes(name.as_ref(), bytes);
        self.edits.add_generated(&source);
        self.edits.insert(&source, 0, start);
        quoted_path(Fill::SideName(source.id))
    }

    /// It is read where it is first shown, so that the scene's gamma and defaults apply to it.
    fn declare_model(&mut self, id: ModelId, costume: &Costume, name: &str) {
        let model = &costume.model;
        let (mut looks, mut paths, mut meshes, mut rigid) =
            (Looks::new(id, model), Vec::new(), Vec::new(), HashMap::new());
        let mut declare_path = |identifier: &str, path: Vec<Fill>| {
            paths.extend(
                [
                    vec![Fill::Text(format!("#declare {identifier} = "))],
                    path,
                    vec![Fill::text(";\n")],
                ]
                .concat(),
            )
        };
        for (number, (node, part)) in model.parts(&costume.hidden).enumerate() {
            let (look, own) = (looks.of(part), identifier(id, "Part", number));
            if deforms(&model.nodes[node], part) {
                declare_path(
                    &own,
                    self.generated(&format!("{name}_faces.inc"), Vec::new(), faces(part, &look)),
                );
                continue;
            }
            meshes.extend(format!("#declare {own} = ").bytes());
            // Several nodes may share a mesh.
            meshes.extend(rigid.insert(std::ptr::from_ref(part), own).map_or_else(
                || rigid_mesh(part, &look),
                |earlier| format!("object {{ {earlier} }}\n").into_bytes(),
            ));
        }
        for (identifier, image) in looks.images {
            declare_path(&identifier, self.generated(&format!("{name}.png"), Vec::new(), image));
        }
        let fixed = self.generated(
            &format!("{name}.inc"),
            paths,
            [looks.text.as_bytes(), &meshes].concat(),
        );
        // A pose's name must change with all else that its text is made from.
        let mut choices: Vec<u8> = costume.hidden.iter().copied().map(u8::from).collect();
        choices.extend(costume.size.to_le_bytes().into_iter().chain(id.raw().to_le_bytes()));
        let choices = xxhash_rust::xxh3::xxh3_64(&choices);
        let pose = self.generated(
            &format!("{name}_pose.inc"),
            vec![Fill::Pose(id)],
            format!("// {:032x}{choices:016x}\n", model.fingerprint).into_bytes(),
        );

        let [show, posed, is_read] =
            ["Model", "Posed", "Is_Read"].map(|kind| identifier(id, kind, 0));
        let opening = Fill::Text(format!(
            "#declare {is_read} = 0; #macro {show}() #if (!{is_read}) #declare {is_read} = 1; #include "
        ));
        self.edits.prepend(
            [
                vec![opening],
                fixed,
                vec![Fill::text(" #include ")],
                pose,
                vec![Fill::Text(format!(" #end object {{ {posed} }} #end "))],
            ]
            .concat(),
        );
    }

    /// Ends the scene with the camera of a model's node.
    pub(super) fn look_through(&mut self, bone: BoneId) {
        let mut nodes = self.draft.graph.models.iter().flat_map(|costume| {
            costume
                .bones()
                .zip(&costume.model.nodes)
                .map(move |(bone, node)| (bone, node.lens, costume.unit))
        });
        let view = match nodes.find(|(own, ..)| *own == bone) {
            Some((_, Some(Lens::Perspective(angle)), _)) => format!(
                "direction z * {} right x * image_width / image_height",
                0.5 / libm::tan(angle / 2.0)
            ),
            Some((_, Some(Lens::Orthographic(height)), unit)) => format!(
                "orthographic up y * {0} right x * {0} * image_width / image_height",
                height * unit
            ),
            _ => return,
        };
        let main = self.files.main.clone();
        let opening =
            Fill::Text(format!("\nKf_Use(camera {{ Kf_Start() {view} Kf_Step(transform {{ "));
        self.edits.insert(
            &main,
            main.bytes().len(),
            [
                opening,
                Fill::Query { query: Query::Transform(bone, Space::World), guarded: false },
                Fill::text(" }) Kf_End() })"),
            ],
        );
    }
}
