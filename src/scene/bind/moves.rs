//! MOVE: an object is passed through a macro that transforms it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Binder;
use crate::diagnostic::{Diagnostic, did_you_mean, line_span, quoted};
use crate::files::name_of;
use crate::pov::{Cursor, Lexer, declarations, is_object};
use crate::scene::Fill;
use crate::script::{ObjectName, Target};
use crate::source::{Source, Span, Spanned};
use crate::timeline::{Handle, Query};

/// An object's text, and whether it is a light.
type Found = (Arc<Source>, Span, bool);

/// POV-Ray gives an object with no bounds a box of 2e10.
const MIDDLE: &str = "#local Kf_Size = max_extent(Kf_Thing) - min_extent(Kf_Thing); #local Kf_Pivot = \
    (max(Kf_Size.x, Kf_Size.y, Kf_Size.z) < 1e9 ? (min_extent(Kf_Thing) + max_extent(Kf_Thing)) / 2 : <0, 0, 0>); ";

/// The span of the thing that `cursor` is at.
fn thing_at(mut cursor: Cursor<'_>) -> Option<(Span, bool)> {
    let first = cursor.peek()?;
    cursor.skip_object()?;
    Some((first.span.moved(first.span.start, cursor.end), first.word() == "light_source"))
}

impl Binder<'_> {
    pub(super) fn bind_moves(&mut self) {
        let mut by_object: BTreeMap<&ObjectName, Vec<&Handle>> = BTreeMap::new();
        for handle in &self.draft.handles {
            if let Target::Object(object) = &handle.target.value {
                by_object.entry(object).or_default().push(handle);
            }
        }
        // All are found before any is changed.
        let mut moved = Vec::new();
        for (object, handles) in by_object {
            let place = handles[0].target.span;
            let found = match object {
                ObjectName::Declared(name) => self.declared_objects(place.holding(name)),
                ObjectName::OnLine(file, line) => self.object_on_line(
                    file.clone().map(|file| place.holding(file)),
                    place.holding(*line),
                ),
            };
            moved.extend(self.problems.note(found).map(|found| (found, handles)));
        }
        for (number, (found, handles)) in moved.into_iter().enumerate() {
            let name = format!("Kf_Move_{}", number + 1);
            let definition =
                self.mover(&name, &handles, found.iter().all(|(.., is_light)| *is_light));
            self.edits.prepend(definition);
            for (source, span, _) in found {
                self.edits.insert(&source, span.start, [Fill::Text(format!("{name}("))]);
                self.edits.insert(&source, span.end, [Fill::text(")")]);
            }
        }
    }

    fn mover(&mut self, name: &str, handles: &[&Handle], is_light: bool) -> Vec<Fill> {
        let options = self.joined_options(handles.iter().copied());
        let mut bones = handles.iter().filter_map(|handle| handle.bone);
        let bone = bones.next();
        self.problems
            .extend(bones.map(|other| Diagnostic::error("`bone` is given twice").at(other.span)));

        let mut fills =
            vec![Fill::Text(format!("#macro {name}(Kf_Thing) {MIDDLE}#local Kf_Hidden = 0; "))];
        let mut add = |before: &str, option: &str, after: &str| {
            let value = options.get(option).map(|&track| Fill::value_of(track, true));
            fills.extend(
                value.into_iter().flat_map(|value| [Fill::text(before), value, Fill::text(after)]),
            );
        };
        add("#local Kf_Pivot = ", "pivot", "; ");
        add("#local Kf_Hidden = (", "visible", " <= 0); ");
        // POV-Ray would read a scale of 0 as 1.
        add(
            "#local Kf_Scale = <1, 1, 1> * ",
            "scale",
            "; #if (Kf_Scale.x = 0 | Kf_Scale.y = 0 | Kf_Scale.z = 0) #local Kf_Hidden = 1; #end ",
        );
        let transforms: Vec<Fill> = ["scale", "rotate"]
            .into_iter()
            .filter_map(|option| Some((option, *options.get(option)?)))
            .flat_map(|(option, track)| {
                [Fill::Text(format!("{option} ")), Fill::value_of(track, true), Fill::text(" ")]
            })
            .collect();

        let nothing = if is_light {
            "light_source { Kf_Pivot, rgb 0 }"
        } else {
            "sphere { Kf_Pivot, 1e-9 no_image no_shadow no_reflection }"
        };
        fills.push(Fill::Text(format!("#if (Kf_Hidden) #local Kf_Moved = {nothing} #else #local Kf_Moved = object {{ Kf_Thing ")));
        if !transforms.is_empty() {
            fills.extend(
                [Fill::text("translate -Kf_Pivot ")]
                    .into_iter()
                    .chain(transforms)
                    .chain([Fill::text("translate Kf_Pivot ")]),
            );
        }
        fills.extend(options.get("translate").into_iter().flat_map(|&track| {
            [Fill::text("translate "), Fill::value_of(track, true), Fill::text(" ")]
        }));
        fills.extend(
            bone.map(|bone| Fill::Query { query: Query::Deform(bone.value), guarded: false }),
        );
        fills.push(Fill::text(" } #end object { Kf_Moved } #end "));
        fills
    }

    fn declared_objects(&self, name: Spanned<&String>) -> Result<Vec<Found>, Diagnostic> {
        let (mut outside, mut in_macros, mut other_kind) = (Vec::new(), Vec::new(), None);
        for source in self.files.declaring(name.value) {
            let stencil = self.edits.stencil(&source);
            for found in declarations(Lexer::of_masked(source.id, &stencil))
                .into_iter()
                .filter(|found| found.name.word() == name.value)
            {
                let Some((span, is_light)) =
                    thing_at(found.value.clone()).filter(|_| self.files.may_be_object(&found))
                else {
                    other_kind = Some(found.name.span);
                    continue;
                };
                // One that is made from its earlier self has been moved already.
                if !found
                    .value
                    .clone()
                    .take_while(|token| token.span.start < span.end)
                    .any(|token| token.word() == name.value)
                {
                    if found.in_macro { &mut in_macros } else { &mut outside }.push((
                        Arc::clone(&source),
                        span,
                        is_light,
                    ));
                }
            }
        }
        let shown = quoted(name.value);
        match (if outside.is_empty() { in_macros } else { outside }, other_kind) {
            (found, _) if !found.is_empty() => Ok(found),
            (_, Some(other)) => {
                Err(Diagnostic::error(format!("{shown} is not an object or a light"))
                    .at(name.span)
                    .label(other, "it is declared here"))
            }
            _ => {
                let declared =
                    self.files.survey().walk.files.iter().flat_map(|file| &file.declared);
                let hint = self
                    .problems
                    .wants_hints()
                    .then(|| did_you_mean(name.value, declared.map(String::as_str)))
                    .flatten();
                Err(Diagnostic::error(format!("the scene does not declare {shown}"))
                    .at(name.span)
                    .help("`kf inspect` on the scene lists what can be moved")
                    .prefer_help(hint))
            }
        }
    }

    fn object_on_line(
        &self,
        file: Option<Spanned<String>>,
        line: Spanned<u32>,
    ) -> Result<Vec<Found>, Diagnostic> {
        let source =
            file.map_or(Ok(Arc::clone(&self.files.main)), |name| self.files.named(&name))?;
        let missing = Diagnostic::error(format!(
            "no object or light starts on line {} of {}",
            line.value,
            name_of(&source.path)
        ))
        .at(line.span);
        let missing = missing.help("`kf inspect` on the scene lists what can be moved");
        let Some(text) = line_span(&source, line.value as usize) else { return Err(missing) };

        let stencil = self.edits.stencil(&source);
        let mut cursor = Cursor::new(Lexer::of_masked(source.id, &stencil));
        let mut call = None;
        while let Some(token) = cursor.peek().filter(|token| token.span.start < text.end) {
            let at_token = cursor.clone();
            cursor.next();
            if token.span.start < text.start {
                continue;
            }
            // A declaration's value may be on a later line.
            let is_declared =
                token.is(b'=') && cursor.peek().is_some_and(|next| is_object(next.word()));
            let is_written =
                is_object(token.word()) && cursor.peek().is_some_and(|next| next.is(b'{'));
            if let Some((span, is_light)) =
                thing_at(if is_declared { cursor.clone() } else { at_token.clone() })
                    .filter(|_| is_declared || is_written)
            {
                return Ok(vec![(Arc::clone(&source), span, is_light)]);
            }
            if call.is_none()
                && self.files.makes_object(token.word())
                && cursor.peek().is_some_and(|next| next.is(b'('))
            {
                call = thing_at(at_token);
            }
        }
        call.map(|(span, _)| vec![(Arc::clone(&source), span, false)])
            .ok_or(missing.label(text, "this is that line"))
    }
}
