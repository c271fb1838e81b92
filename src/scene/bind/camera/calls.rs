//! Passes each part of a camera through its macro in `camera.inc`.

use super::early_version::{self, BEGIN_VALUE, END_VALUE};
use super::library::Feature;
use super::reader::{CameraText, Item, Part, Role, VECTOR_ITEMS};
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::scene::fill::Fill;
use crate::source::Span;
use crate::space::Projection;

/// Inserts the calls. A camera in `#default` is left as it is.
pub fn insert(
    files: &SceneFiles,
    text: &CameraText,
    features: &[Feature],
    has_early_version: bool,
    edits: &mut Edits,
) {
    let mut is_in_default = false;
    for part in &text.parts {
        if let Part::Opening { span, role } = *part
            && role != Role::Default
            && has_early_version
        {
            edits.insert(&files.source(span.file), span.start, [Fill::text(early_version::RAISE)]);
        }
        match *part {
            Part::Opening { role: Role::Default, .. } => is_in_default = true,
            Part::Closing { role: Role::Default, .. } => is_in_default = false,
            _ if is_in_default => {}
            Part::Opening { span, role: Role::Used } => {
                wrap(files, span, "Kf_Use(", " Kf_Start() Kf_Carry_On() ", edits);
            }
            Part::Opening { span, role: Role::UsedCopy } => {
                wrap(files, span, "Kf_Use(", " Kf_Start() ", edits);
            }
            Part::Opening { span, role: Role::Value } => {
                wrap(files, span, "Kf_Keep(", " Kf_Start() ", edits);
            }
            Part::Closing { span, needs_semicolon, statement_end, .. } => {
                // A declared camera becomes a number, whose declaration needs a semicolon.
                let after = if needs_semicolon { ");" } else { ")" };
                wrap(files, span, " Kf_End() ", after, edits);
                if has_early_version && let Some(end) = statement_end {
                    edits.insert(
                        &files.source(span.file),
                        end,
                        [Fill::text(early_version::RESTORE)],
                    );
                }
            }
            Part::Item(ref item) => {
                if let Some(value) = followed_value(item) {
                    wrap_value(files, &item.keyword, value, has_early_version, edits);
                }
                if features.contains(&Feature::OrthographicDolly) {
                    note_projection(files, item, edits);
                }
            }
            Part::Transform(span) => wrap_transform(files, span, has_early_version, edits),
            Part::Original(span) => wrap(files, span, "Kf_Copy(", ")", edits),
        }
    }
}

/// An item's value, if the library has a macro that is named after the item.
fn followed_value(item: &Item) -> Option<Span> {
    let keyword = item.keyword.as_str();
    if VECTOR_ITEMS.contains(&keyword) || keyword == "blur_samples" { item.value } else { None }
}

/// Passes an item's value through the macro that is named after the item.
fn wrap_value(
    files: &SceneFiles,
    keyword: &str,
    value: Span,
    has_early_version: bool,
    edits: &mut Edits,
) {
    if has_early_version {
        let before = format!("{BEGIN_VALUE}#declare Kf_Value = ");
        wrap(files, value, &before, &format!(";{END_VALUE}Kf_{keyword}(Kf_Value)"), edits);
    } else {
        wrap(files, value, &format!(" Kf_{keyword}("), ")", edits);
    }
}

fn wrap_transform(files: &SceneFiles, span: Span, has_early_version: bool, edits: &mut Edits) {
    if has_early_version {
        let before = format!("{BEGIN_VALUE}#declare Kf_Placing = transform {{ ");
        wrap(files, span, &before, &format!(" }}{END_VALUE}Kf_Step(Kf_Placing)"), edits);
    } else {
        wrap(files, span, "Kf_Step(transform { ", " })", edits);
    }
}

/// If an item chooses a projection, tells the library whether that is orthographic.
fn note_projection(files: &SceneFiles, item: &Item, edits: &mut Edits) {
    let Some(projection) = Projection::named(&item.keyword) else { return };
    let call = format!(" Kf_Projection({}) ", projection == Projection::Orthographic);
    let span = item.keyword_span;
    edits.insert(&files.source(span.file), span.start, [Fill::Text(call)]);
}

/// Puts code before and after some text.
pub fn wrap(files: &SceneFiles, span: Span, before: &str, after: &str, edits: &mut Edits) {
    let source = files.source(span.file);
    edits.insert(&source, span.start, [Fill::text(before)]);
    edits.insert(&source, span.end, [Fill::text(after)]);
}
