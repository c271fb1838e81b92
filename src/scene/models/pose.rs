//! A model as it stands at one moment.

use super::{Vertices, deforms, identifier};
use crate::timeline::{Costume, ModelId, Sample};

/// Declares the model as one object. The text names no folder, so any copy of it will do.
pub fn write_pose(id: ModelId, costume: &Costume, sample: &Sample<'_>, out: &mut Vec<u8>) {
    let (model, (worlds, weights)) = (&costume.model, sample.model_pose(id));
    let (mut body, mut count) = (Vec::new(), 0);
    for (number, (index, part)) in model.parts(&costume.hidden).enumerate() {
        let (node, world, name) =
            (&model.nodes[index], &worlds[index], identifier(id, "Part", number));
        if deforms(node, part) {
            let mut vertices = Vertices::new(part, costume.size);
            part.deform(
                &weights[node.weights.clone()],
                &model.joint_transforms(node, &worlds),
                world,
                |point, normal| vertices.add(point, normal),
            );
            vertices.write(format!("#include {name}").as_bytes(), &mut body);
        } else if world.is_finite() && world.matrix3.determinant().abs() > 1e-30 {
            body.extend(
                format!(
                    "object {{ {name} matrix <{}> }}\n",
                    world.to_cols_array().map(|part| format!("{part:.9e}")).join(",")
                )
                .bytes(),
            );
        } else {
            // POV-Ray refuses a matrix that flattens, and such a part shows nothing.
            continue;
        }
        count += 1;
    }
    // A union of one draws a warning.
    let opening = match count {
        0 => "sphere { 0, 1e-9 no_image no_shadow no_reflection",
        1 => "object {",
        _ => "union {",
    };
    out.extend(format!("#declare {} = {opening}\n", identifier(id, "Posed", 0)).bytes());
    out.extend_from_slice(&body);
    out.extend_from_slice(b"}\n");
}
