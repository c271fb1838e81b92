//! Gives each model that the scene shows a macro, which reads its side files and shows it.

use std::collections::HashMap;

use super::model_files::ModelFiles;
use super::trajectories;
use crate::diagnostic::{Diagnostic, Problems};
use crate::scene::edits::Edits;
use crate::scene::fill::{Fill, value_of};
use crate::scene::models::{TINT_NAME, identifier};
use crate::source::Sources;
use crate::timeline::{Graph, ModelId, ModelInstance, Probe, Quantity, Query};

/// The models and trajectories that the templates leave out, which are shown at the scene's end.
pub fn unplaced(graph: &Graph, template_queries: &[Query]) -> Vec<Query> {
    let mut models = trajectories::unplaced(graph, template_queries);
    for (id, instance) in graph.models.iter_enumerated() {
        let name = &graph.bones[instance.carrier].bone.name;
        if queries_about_figure(graph, template_queries, name).is_empty() {
            models.push(Query::Model(id));
        }
    }
    models
}

/// Declares each model that the templates show, and each that is [`unplaced`].
pub fn declare(
    sources: &Sources,
    graph: &Graph,
    template_queries: &[Query],
    edits: &mut Edits,
    problems: &mut Problems,
) {
    let mut crowd_readings = HashMap::new();
    for (id, instance) in graph.models.iter_enumerated() {
        let name = &graph.bones[instance.carrier].bone.name;
        let own_queries = queries_about_figure(graph, template_queries, name);

        if !own_queries.is_empty() && !template_queries.contains(&Query::Model(id)) {
            if !own_queries.iter().any(|query| matches!(query, Query::Figure(_))) {
                let message =
                    format!("the template uses the bones of `{name}`, but never shows it");
                let hint = format!("add `object {{ {name}.model }}`");
                problems.push(Diagnostic::warning(message).at(instance.span).help(hint));
            }
            continue;
        }

        let mut reading = declare_tint(instance);
        if let Some(crowd) = graph.crowd_of(id) {
            let first = crowd.first_member;
            let shared = crowd_readings.entry(first).or_insert_with(|| {
                ModelFiles::new(first, graph, sources, edits).add_for_crowd(crowd)
            });
            reading.extend(shared.iter().cloned());
        } else {
            reading.extend(ModelFiles::new(id, graph, sources, edits).add_fixed());
        }
        reading.extend(ModelFiles::new(id, graph, sources, edits).add_pose());
        define_macro(id, reading, edits);
    }
}

/// The queries that show the figure with this name, or that are about any of its bones.
fn queries_about_figure(graph: &Graph, queries: &[Query], name: &str) -> Vec<Query> {
    let mut found = Vec::new();
    for &query in queries {
        let is_of_whole = matches!(
            query,
            Query::Value(Probe { quantity: Quantity::Figure(..) | Quantity::Body(..), .. })
        );
        if !is_of_whole
            && query.track().is_none()
            && graph.subject_of(query).split('.').next() == Some(name)
        {
            found.push(query);
        }
    }
    found
}

/// Defines the macro that shows a model. It reads the files when it is first called, so that the
/// scene's gamma and defaults apply to them.
fn define_macro(id: ModelId, reading: Vec<Fill>, edits: &mut Edits) {
    let show = identifier(id, "Model", 0);
    let posed = identifier(id, "Posed", 0);
    let is_read = identifier(id, "Is_Read", 0);
    let mut fills = vec![Fill::Text(format!(
        "#declare {is_read} = 0; #macro {show}() #if (!{is_read}) #declare {is_read} = 1; "
    ))];
    fills.extend(reading);
    fills.push(Fill::Text(format!("#end object {{ {posed} }} #end ")));
    edits.prepend(fills);
}

/// The declaration that a tinted model's textures read. A number becomes a grey.
fn declare_tint(instance: &ModelInstance) -> Vec<Fill> {
    let Some(tint) = instance.tint else { return Vec::new() };
    vec![
        Fill::Text(format!("#declare {TINT_NAME} = <1, 1, 1> * ")),
        Fill::guarded(value_of(tint)),
        Fill::text("; "),
    ]
}
