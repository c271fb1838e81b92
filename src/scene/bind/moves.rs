//! MOVE, which passes an object's text through a macro that transforms it.

use std::collections::{BTreeMap, BTreeSet};

use super::move_macro::{MoveMacro, uses_pivot};
use super::overrides::join_options;
use super::shown_copy::shown_copy;
use super::solid_copy::{NoMiddle, SolidCopy, solid_copy};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::pov::{Cursor, ParsedFile, is_object};
use crate::rig::BoneId;
use crate::scene::edits::{Edits, MoveEdit};
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::Fill;
use crate::script::{ObjectName, OverrideTarget};
use crate::source::{Span, Spanned};
use crate::timeline::SceneOverride;

const INSPECT_HINT: &str = "`kf inspect` on the scene lists its objects";

/// An object of the scene's, with the MOVE lines that name it.
pub struct MovedObject<'a> {
    lines: Vec<&'a SceneOverride>,
    /// The object's text. A name that is declared several times has several.
    texts: Vec<ObjectText>,
    /// Code that follows its translation, by which a measurement can tell where that takes it.
    pub after_translation: &'static str,
}

impl MovedObject<'_> {
    /// The object's name, if the script translates it.
    pub fn translated_name(&self) -> Option<&ObjectName> {
        let mut options = self.lines.iter().flat_map(|line| &line.values);
        match &self.lines[0].target.value {
            OverrideTarget::Object(name)
                if options.any(|(option, _)| option.value == "translate") =>
            {
                Some(name)
            }
            _ => None,
        }
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.texts.iter().map(|text| text.span)
    }
}

/// The code that makes an object.
struct ObjectText {
    span: Span,
    is_light: bool,
    /// The object without its lights, if that is needed to find its middle.
    solid: Option<SolidCopy>,
}

impl ObjectText {
    /// The object that starts at a cursor.
    fn at(mut cursor: Cursor<'_>) -> Option<Self> {
        let first = cursor.peek()?;
        cursor.skip_object()?;
        let span = Span { end: cursor.end, ..first.span };
        Some(Self { span, is_light: first.word() == "light_source", solid: None })
    }
}

/// Finds the object of every MOVE line.
pub fn find<'a>(
    masked: &MaskedSources<'_>,
    lines: &'a [SceneOverride],
    problems: &mut Problems,
) -> Vec<MovedObject<'a>> {
    let mut lines_by_object: BTreeMap<&ObjectName, Vec<&SceneOverride>> = BTreeMap::new();
    for line in lines {
        if let OverrideTarget::Object(object) = &line.target.value {
            lines_by_object.entry(object).or_default().push(line);
        }
    }

    let mut moved = Vec::new();
    for (object, lines) in lines_by_object {
        let span = lines[0].target.span;
        let texts = find_texts(masked, object, span, problems);
        if let Some(texts) = problems.note(texts) {
            moved.push(MovedObject { lines, texts, after_translation: "" });
        }
    }
    copy_without_lights(masked, &mut moved, problems);
    moved
}

/// The places where an object is made.
pub fn find_object(
    masked: &MaskedSources<'_>,
    object: &Spanned<ObjectName>,
    problems: &Problems,
) -> Result<Vec<Span>, Diagnostic> {
    let texts = find_texts(masked, &object.value, object.span, problems)?;
    Ok(texts.into_iter().map(|text| text.span).collect())
}

fn find_texts(
    masked: &MaskedSources<'_>,
    object: &ObjectName,
    span: Span,
    problems: &Problems,
) -> Result<Vec<ObjectText>, Diagnostic> {
    match object {
        ObjectName::Declared(name) => find_declared(masked, name, span, problems),
        ObjectName::Shown(name) => {
            let declared = find_declared(masked, name, span, problems)?;
            let shown = shown_copy(masked, name, span)?;
            Ok(shown
                .map_or(declared, |span| vec![ObjectText { span, is_light: false, solid: None }]))
        }
        ObjectName::OnLine(file, number) => {
            find_on_line(masked, file.as_deref(), *number, span).map(|text| vec![text])
        }
    }
}

/// Makes the copies that give a middle to the objects with lights in them, and warns of each object
/// that must turn about the origin instead.
fn copy_without_lights(
    masked: &MaskedSources<'_>,
    objects: &mut [MovedObject<'_>],
    problems: &mut Problems,
) {
    let places: Vec<Span> =
        objects.iter().flat_map(|object| &object.texts).map(|text| text.span).collect();
    for object in objects {
        // `bind` reports an option that is given twice.
        let options = join_options(&object.lines, &mut Problems::default());
        if !uses_pivot(&options) || options.contains_key("pivot") {
            continue;
        }
        for text in &mut object.texts {
            match solid_copy(masked, text.span, &places) {
                Ok(solid) => text.solid = solid,
                Err(cause) => {
                    problems.push(no_middle_warning(object.lines[0].target.span, text.span, cause));
                }
            }
        }
    }
}

fn no_middle_warning(target: Span, object: Span, cause: NoMiddle) -> Diagnostic {
    let reason = match cause {
        NoMiddle::Plane => "it holds a plane, which has no bounds",
        NoMiddle::Uncopyable => "it holds a light, which has no bounds",
    };
    Diagnostic::warning("kf cannot find the middle of this object, so its pivot is the origin")
        .at(target)
        .label(Span { end: object.start + 1, ..object }, reason)
        .help("give the point that should stay put, as in `pivot=<1, 2, 0>`")
}

/// The objects that are declared as `name`. Those in macros count only if there are no others.
fn find_declared(
    masked: &MaskedSources<'_>,
    name: &str,
    span: Span,
    problems: &Problems,
) -> Result<Vec<ObjectText>, Diagnostic> {
    let files = masked.files;
    let mut outside_macros = Vec::new();
    let mut in_macros = Vec::new();
    let mut other_declaration = None;
    for file in files.declaring(name) {
        for declaration in masked.parsed(file).declarations_of(name) {
            let text = match ObjectText::at(declaration.value.clone()) {
                Some(text) if files.may_be_object(&declaration) => text,
                _ => {
                    other_declaration = Some(declaration.name.span);
                    continue;
                }
            };
            // An object that is made from its earlier self has been moved already.
            if declaration.value.tokens_before(text.span.end).any(|token| token.word() == name) {
                continue;
            }
            if declaration.in_macro {
                in_macros.push(text);
            } else {
                outside_macros.push(text);
            }
        }
    }

    if !outside_macros.is_empty() {
        return Ok(outside_macros);
    }
    if !in_macros.is_empty() {
        return Ok(in_macros);
    }
    if let Some(declaration) = other_declaration {
        let error = Diagnostic::error(format!("{} is not an object or a light", quoted(name)));
        return Err(error.at(span).label(declaration, "it is declared here"));
    }
    let hint =
        if problems.wants_hints() { did_you_mean(name, files.declared_names()) } else { None };
    let error = Diagnostic::error(format!("the scene does not declare {}", quoted(name)));
    Err(error.at(span).help(INSPECT_HINT).prefer_help(hint))
}

/// The object on a numbered line of the file with this name, or else of the main file.
fn find_on_line(
    masked: &MaskedSources<'_>,
    file_name: Option<&str>,
    number: u32,
    span: Span,
) -> Result<ObjectText, Diagnostic> {
    let files = masked.files;
    let file = match file_name {
        Some(name) => masked.parsed(files.named(&Spanned { value: name.to_owned(), span })?),
        None => masked.parsed(files.main.id),
    };

    let line = file.line_span(number as usize);
    if let Some(text) = line.and_then(|line| first_object_in(files, &file, line)) {
        return Ok(text);
    }

    let file_name = files.file_name(file.id());
    let message = format!("no object or light starts on line {number} of {file_name}");
    let error = Diagnostic::error(message).at(span).help(INSPECT_HINT);
    match line {
        Some(line) => Err(error.label(line, "this is that line")),
        None => Err(error),
    }
}

/// The first object that is written or declared on a line, or else the first call that makes one.
fn first_object_in(files: &SceneFiles, file: &ParsedFile, line: Span) -> Option<ObjectText> {
    let mut first_call = None;
    let mut cursor = file.cursor_from(line.start);
    loop {
        let at_token = cursor.clone();
        let Some(token) = cursor.next_if(|token| token.span.start < line.end) else { break };
        let Some(next) = cursor.peek() else { break };

        // A declaration's value may be on a later line.
        if token.is(b'=') && is_object(next.word()) {
            if let Some(text) = ObjectText::at(cursor.clone()) {
                return Some(text);
            }
        } else if is_object(token.word()) && next.is(b'{') {
            if let Some(text) = ObjectText::at(at_token) {
                return Some(text);
            }
        } else if first_call.is_none() && next.is(b'(') && files.makes_object(token.word()) {
            first_call = ObjectText::at(at_token);
        }
    }
    first_call
}

/// Gives each moved object a macro. `wrap` puts the opening of a call to that around its text.
pub fn bind(
    files: &SceneFiles,
    objects: Vec<MovedObject<'_>>,
    mut wrap: impl FnMut(&mut Edits, Span, String),
    edits: &mut Edits,
    problems: &mut Problems,
) {
    let mut copy_declarations = BTreeSet::new();
    for (index, object) in objects.into_iter().enumerate() {
        let move_macro = MoveMacro {
            name: format!("Kf_Move_{}", index + 1),
            options: join_options(&object.lines, problems),
            bone: only_bone(&object.lines, problems),
            is_light: object.texts.iter().all(|text| text.is_light),
            takes_solid: object.texts.iter().any(|text| text.solid.is_some()),
            after_translation: object.after_translation,
        };
        let definition = move_macro.definition();
        let record = MoveEdit {
            macro_name: move_macro.name.clone(),
            heading: edits.id_of(definition[0].clone()),
            queries: definition.iter().filter_map(Fill::query).collect(),
            texts: object.spans().collect(),
            uses_middle: uses_pivot(&move_macro.options)
                && !move_macro.options.contains_key("pivot"),
        };
        edits.moves.push(record);
        edits.prepend(definition);

        for ObjectText { span, solid, .. } in object.texts {
            let mut opening = format!("{}(", move_macro.name);
            if let Some(solid) = solid {
                opening += &format!("object {{ {} }}, ", solid.code);
                copy_declarations.extend(solid.declarations);
            } else if move_macro.takes_solid {
                // A plane has no bounds, so the macro ignores it.
                opening += "plane { y, 0 }, ";
            }
            wrap(edits, span, opening);
        }
    }

    for declaration in copy_declarations {
        let source = files.source(declaration.place.file);
        edits.insert(&source, declaration.place.start, [Fill::Text(declaration.code)]);
    }
}

/// The bone that carries an object. Only one of its lines may give one.
fn only_bone(lines: &[&SceneOverride], problems: &mut Problems) -> Option<BoneId> {
    let mut bones = lines.iter().filter_map(|line| line.bone);
    let first = bones.next()?;
    for other in bones {
        problems.push(Diagnostic::error("`bone` is given twice").at(other.span));
    }
    Some(first.value)
}
