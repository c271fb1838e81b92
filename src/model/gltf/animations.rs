//! Reads a glTF animation.

use anyhow::{Result, ensure};

use super::accessor::Elements;
use super::container::Container;
use super::nodes::NodeTree;
use super::schema::{self, item};
use crate::model::animation::{AnimationChannel, KeyInterpolation, ModelAnimation, NodeProperty};
use crate::model::axes::ModelAxes;
use crate::model::node::Node;

/// Reads the channels that move nodes and morphs, and passes over any others.
pub fn read(
    container: &Container<'_>,
    written: &schema::Animation,
    tree: &NodeTree,
    axes: ModelAxes,
) -> Result<ModelAnimation> {
    let mut channels = Vec::new();
    for channel in &written.channels {
        let Some(node) = channel.target.node else { continue };
        let node = tree.index_of(node)?;
        let sampler = item(&written.samplers, channel.sampler, "sampler")?;
        let Some(property) = property_named(&channel.target.path, &tree.nodes[node]) else {
            continue;
        };

        let signs = signs_of(property, &tree.nodes[node], axes);
        channels.push(read_keys(container, sampler, node, property, &signs)?);
    }
    Ok(ModelAnimation::new(written.name.clone(), channels))
}

fn property_named(path: &str, node: &Node) -> Option<NodeProperty> {
    match path {
        "translation" => Some(NodeProperty::Translation),
        "rotation" => Some(NodeProperty::Rotation),
        "scale" => Some(NodeProperty::Scale),
        "weights" if !node.morph_weights.is_empty() => {
            Some(NodeProperty::MorphWeights { first: node.morph_weights.start })
        }
        _ => None,
    }
}

/// For each of a property's numbers, the factor that takes it to the scene's axes.
fn signs_of(property: NodeProperty, node: &Node, axes: ModelAxes) -> Vec<f64> {
    match property {
        NodeProperty::Translation => axes.vector_signs().to_array().to_vec(),
        NodeProperty::Rotation => axes.quaternion_signs().to_array().to_vec(),
        NodeProperty::Scale => vec![1.0; 3],
        NodeProperty::MorphWeights { .. } => vec![1.0; node.morph_weights.len()],
    }
}

fn read_keys(
    container: &Container<'_>,
    sampler: &schema::Sampler,
    node: usize,
    property: NodeProperty,
    signs: &[f64],
) -> Result<AnimationChannel> {
    let interpolation = match sampler.interpolation.as_str() {
        "STEP" => KeyInterpolation::Step,
        "CUBICSPLINE" => KeyInterpolation::Cubic,
        _ => KeyInterpolation::Linear,
    };
    let times = Elements::read(container, sampler.input)?.values;
    let mut values = Elements::read(container, sampler.output)?.values;

    let width = signs.len();
    let elements_per_key = if interpolation == KeyInterpolation::Cubic { 3 } else { 1 };
    ensure!(!times.is_empty() && times.is_sorted(), "its times do not rise");
    ensure!(
        values.len() == times.len() * elements_per_key * width,
        "its values do not match its times"
    );

    for (value, sign) in values.iter_mut().zip(signs.iter().cycle()) {
        *value *= sign;
    }
    Ok(AnimationChannel { node, property, interpolation, times, width, values })
}
