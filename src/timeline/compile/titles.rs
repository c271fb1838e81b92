//! TITLE: a track for its text, and one for each of its expressions.

use super::Compiler;
use super::tracks::Pending;
use crate::diagnostic::{Diagnostic, quoted};
use crate::formula::{Expression, Term};
use crate::script::{Time, TitleLine, Wording};
use crate::timeline::{Entity, Motion, Origin, Title, TrackId};

impl Compiler<'_> {
    pub(super) fn add_titles(&mut self) {
        for line in self.script.titles() {
            let Some(text) = self.title_text(line) else { continue };
            let from = line.from.map_or(1.0, |from| self.frame_at(from));
            // `end` is the last frame, and a title that lasts until then is meant to be on it.
            let until = line.until.filter(|&until| until != Time::End);
            let until = until
                .map_or(f64::from(self.timing.script_frames) + 1.0, |until| self.frame_at(until));
            if from >= until {
                let warning = Diagnostic::warning(format!(
                    "this title never shows: it is from frame {from} until frame {until}"
                ));
                self.problems.push(warning.at(line.span));
            }
            self.check_title_size(line.size.as_ref());
            let mut track = |expression: &Option<Expression>, option: &str, sizes| {
                self.option_track(format!("TITLE:{option}"), expression.as_ref()?, sizes)
            };
            let title = Title {
                span: line.span,
                text,
                from,
                until,
                fade: line.fade,
                anchor: line.anchor,
                size: track(&line.size, "size", &[1]),
                colour: track(&line.colour, "color", &[1, 3]),
                opacity: track(&line.opacity, "opacity", &[1]),
                font: line.font.clone(),
            };
            self.graph.titles.push(title);
        }
    }

    fn check_title_size(&mut self, size: Option<&Expression>) {
        if let Some([term]) = size.map(|size| &size.terms[..])
            && matches!(term.value, Term::Constant(size) if size.part(0) > 1.0)
        {
            let error = Diagnostic::error("a title's size is a share of the picture's height")
                .at(term.span);
            self.problems.push(error.help("try 0.08"));
        }
    }

    fn title_text(&mut self, line: &TitleLine) -> Option<TrackId> {
        let name = match &line.wording {
            Wording::Track(name) => name,
            Wording::Written(text) => {
                let track =
                    self.push_track(text.name.value.clone(), text.name.span, Origin::Handle);
                let mut values = Pending::new();
                let built = self.texts(track, &[text], &mut values);
                self.set_curve(track, built, None, None);
                for (track, expression) in values {
                    self.graph.tracks[track].motion = Motion::Formula(self.formula(expression)?);
                    self.graph.tracks[track].is_fallible = true;
                }
                return Some(track);
            }
        };
        match self.graph.names.get(&name.value) {
            Some(&Entity::Track(track)) if self.graph.tracks[track].is_text() => {
                return Some(track);
            }
            _ if self.broken.covers(&name.value) => return None,
            _ => {}
        }
        let error = Diagnostic::error(format!("there is no TEXT called {}", quoted(&name.value)))
            .at(name.span)
            .help("put a title's own words in double quotes, and a value in braces within them");
        self.problems.push(if line.may_be_note {
            error.into_warning("this line is ignored")
        } else {
            error
        });
        None
    }
}
