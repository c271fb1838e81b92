//! The code that puts a stand-in in the place of each moving part.
//!
//! Each changing value becomes an array, with an element for each moment. A part is built once for
//! each moment, and only the box around all of those is kept.

use std::fmt::Write;

use super::reach::Reach;
use crate::frames::Moment;
use crate::scene::Filler;
use crate::scene::edits::{Edits, quoted_path};
use crate::scene::files::SceneFiles;
use crate::scene::fill::{Fill, FillId};
use crate::source::Span;
use crate::space::Bounds;
use crate::timeline::{ModelId, Query};

pub const SWEEP_FILE: &str = "sweep.inc";
const LIBRARY: &str = include_str!("stand_in.inc");

/// The code before and after an object, which turns it into its stand-in.
const SWEEP_START: &str = " object { #local Kf_Low = Kf_No_Low; #local Kf_High = -Kf_No_Low; \
    #local Kf_Moment = 0; #while (Kf_Moment < Kf_Moments) #local Kf_Swept = ";
const SWEEP_END: &str = " #local Kf_Moment = Kf_Moment + 1; Kf_Widen(Kf_Low, Kf_High, Kf_Swept) #end \
    #local Kf_Moment = 0; Kf_Stand_In(Kf_Low, Kf_High) } ";

/// A copy of `edits` in which the parts that the `confined` fills `reach` are stand-ins.
pub fn edit(edits: &Edits, files: &SceneFiles, confined: &[FillId], reach: &Reach) -> Edits {
    let mut copy = edits.clone();
    let mut include = vec![Fill::text("#include ")];
    include.extend(quoted_path(Fill::text(SWEEP_FILE)));
    include.push(Fill::text(" "));
    copy.prepend(include);

    for &index in &reach.moves {
        sweep_move(index, &mut copy);
    }
    for (&mention, &fill) in &reach.mentions {
        copy.add_slot(&files.source(mention.file), mention, Fill::Text(element_of(fill)));
    }
    for object in outermost(reach) {
        let source = files.source(object.file);
        copy.insert(&source, object.start, [Fill::text(SWEEP_START)]);
        copy.insert_ahead(&source, object.end, Fill::text(SWEEP_END));
    }

    for &id in confined {
        match edits.fills[id] {
            Fill::Pose(model) => {
                copy.substitute(id, String::new());
                replace_model(model, &mut copy);
            }
            Fill::Query { query, .. } => {
                copy.substitute(id, in_place_of(query, &element_of(id)));
            }
            _ => unreachable!("no other fill is ever confined"),
        }
    }
    copy
}

/// Renames a MOVE's macro, and gives its name to one that calls it for each moment. The object's own
/// code then runs only once.
fn sweep_move(index: usize, edits: &mut Edits) {
    let name = edits.moves[index].macro_name.clone();
    let heading = edits.moves[index].heading;
    let Fill::Text(text) = &edits.fills[heading] else { unreachable!("a heading is text") };
    let renamed = text.replacen(&name, &format!("{name}_Once"), 1);
    let sweep =
        format!("#macro {name}(Kf_Whole) {SWEEP_START}{name}_Once(Kf_Whole){SWEEP_END}#end ");
    edits.substitute(heading, sweep + &renamed);
}

fn replace_model(model: ModelId, edits: &mut Edits) {
    let [low, high] = corner_names(model);
    for id in edits.fills.indices() {
        if matches!(edits.fills[id], Fill::Query { query, .. } if query == Query::Model(model)) {
            edits.substitute(id, format!("Kf_Stand_In({low}, {high})"));
        }
    }
}

/// The rebuilt objects that are inside no other.
fn outermost(reach: &Reach) -> Vec<Span> {
    let mut objects: Vec<Span> = reach.rebuilt.iter().copied().collect();
    objects.dedup_by(|later, earlier| later.file == earlier.file && later.start < earlier.end);
    objects
}

fn array_of(fill: FillId) -> String {
    format!("Kf_Values_{}", fill.index())
}

fn element_of(fill: FillId) -> String {
    format!("{}[Kf_Moment]", array_of(fill))
}

fn corner_names(model: ModelId) -> [String; 2] {
    ["Low", "High"].map(|corner| format!("Kf_Model_{corner}_{}", model.index()))
}

/// Makes one thing of a query's text, or of a name that stands for that.
fn in_place_of(query: Query, code: &str) -> String {
    match query {
        Query::Value(_) | Query::Text(_) => code.to_owned(),
        Query::Figure(_) | Query::Model(_) | Query::Trajectory(_) | Query::SoftBody(_) => {
            format!("object {{ {code} }}")
        }
        Query::Transform(..) | Query::Matrix(..) | Query::Deform(_) | Query::Collider(_) => {
            format!("transform {{ {code} }}")
        }
    }
}

/// Declares the library, and what each of the `confined` fills is at each of the `moments`.
pub fn sweep_code(confined: &[FillId], filler: &mut Filler<'_>, moments: &[Moment]) -> String {
    let mut code = format!("#declare Kf_Moments = {};\n{LIBRARY}", moments.len());
    let mut models = Vec::new();
    let mut values = Vec::new();
    for &fill in confined {
        if let Some((Query::Model(model), _)) = filler.value(fill) {
            models.push(model);
        } else {
            values.push(fill);
            let _ =
                writeln!(code, "#declare {} = array[{}];", array_of(fill), moments.len().max(1));
        }
    }

    // Even with no moments, a declaration in the scene reads the first element.
    write_values(&values, 0, filler, &mut code);
    let mut boxes: Vec<Vec<Bounds>> = vec![Vec::new(); models.len()];
    for (index, &moment) in moments.iter().enumerate() {
        filler.go_to(moment);
        write_values(&values, index, filler, &mut code);
        for (&model, boxes) in models.iter().zip(&mut boxes) {
            boxes.extend(filler.model_bounds(model));
        }
    }

    for (model, boxes) in models.into_iter().zip(boxes) {
        write_corners(model, Bounds::of_boxes(boxes), &mut code);
    }
    code
}

fn write_values(fills: &[FillId], index: usize, filler: &Filler<'_>, code: &mut String) {
    for &fill in fills {
        let Some((query, text)) = filler.value(fill) else { continue };
        let value = in_place_of(query, &String::from_utf8_lossy(text));
        let _ = writeln!(code, "#declare {}[{index}] = {value};", array_of(fill));
    }
}

fn write_corners(model: ModelId, bounds: Option<Bounds>, code: &mut String) {
    let corners = match bounds {
        Some(Bounds { min, max }) => {
            [min, max].map(|at| format!("<{:e}, {:e}, {:e}>", at.x, at.y, at.z))
        }
        None => ["Kf_No_Low", "-Kf_No_Low"].map(String::from),
    };
    for (name, corner) in corner_names(model).into_iter().zip(corners) {
        let _ = writeln!(code, "#declare {name} = {corner};");
    }
}
