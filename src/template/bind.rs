//! Decides which mentions of the script's names become slots.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::scan::{Context, Mention, Scan, scan};
use super::{Fill, Slot, Template, declaration, scale};
use crate::diagnostic::{Diagnostic, Problems, Span, did_you_mean, quoted};
use crate::formula::describe_size;
use crate::math::part_index;
use crate::pov::{Precision, is_word_byte};
use crate::timeline::{Entity, Probe, Quantity, Timeline, Token};

#[derive(Clone, Copy, Debug, Default)]
pub struct BindOptions {
    /// Match names as plain text, as KF.jar does, and not as whole words.
    pub substring: bool,
    pub precision: Precision,
}

pub fn bind(
    path: PathBuf,
    bytes: Vec<u8>,
    timeline: &Timeline,
    options: BindOptions,
    problems: &mut Problems,
) -> Template {
    let scan = scan(&bytes, timeline, options.substring);
    let mut binder = Binder {
        bytes: &bytes,
        timeline,
        problems,
        slots: Vec::new(),
        fills: Vec::new(),
        fill_numbers: HashMap::new(),
        declared: HashSet::new(),
        variables: Vec::new(),
    };
    binder.bind_declarations(&scan);
    binder.warn_of_tests(&scan);
    binder.bind_mentions(&scan);
    binder.reject_unknown_bones(&scan);

    let Binder { slots, fills, mut variables, .. } = binder;
    variables.extend(slots.iter().filter_map(|slot| match fills[slot.fill] {
        Fill::Token { token: Token::Value(probe), .. } if !scan.scales.is_empty() => {
            Some((slot.span, probe))
        }
        _ => None,
    }));
    let scales = scale::watches(&bytes, &scan.scales, variables);
    let fills_strings =
        scan.mentions.iter().any(|it| matches!(it.context, Context::Text | Context::FileName));
    let mut template = Template {
        path,
        bytes,
        slots,
        fills,
        scales,
        fills_strings,
        plan: Default::default(),
        precision: options.precision,
    };
    template.plan = timeline.plan(template.tokens());
    template
}

struct Binder<'a> {
    bytes: &'a [u8],
    timeline: &'a Timeline,
    problems: &'a mut Problems,
    slots: Vec<Slot>,
    fills: Vec<Fill>,
    fill_numbers: HashMap<Fill, usize>,
    /// The tracks that the template declares.
    declared: HashSet<usize>,
    /// Mentions of those, which POV-Ray itself will give the track's value.
    variables: Vec<(Span, Probe)>,
}

impl<'a> Binder<'a> {
    fn add_slot(&mut self, span: Span, fill: Fill) {
        let number = *self.fill_numbers.entry(fill).or_insert(self.fills.len());
        if number == self.fills.len() {
            self.fills.push(fill);
        }
        self.slots.push(Slot { span, fill: number });
    }

    fn bind_declarations(&mut self, scan: &Scan) {
        for &(track, span) in &scan.clashes {
            let name = &self.timeline.tracks[track].name;
            let error = Diagnostic::error(format!(
                "`{name}` is a macro, a loop's counter or a function's parameter here, but the script animates it"
            ));
            self.problems.push(error.at(span).help("rename one of them"));
        }
        let mut by_track: BTreeMap<usize, Vec<Span>> = BTreeMap::new();
        scan.declarations
            .iter()
            .for_each(|&(track, name)| by_track.entry(track).or_default().push(name));
        for (track, names) in by_track {
            self.declared.insert(track);
            let token = Token::Value(Quantity::Track(track).into());
            let name = &self.timeline.tracks[track].name;
            let mut warning = Diagnostic::warning(format!(
                "the template declares `{name}` {} times",
                names.len()
            ));
            for (index, &span) in names.iter().enumerate() {
                let Some(declared) = self.problems.note(declaration::read(self.bytes, span)) else {
                    continue;
                };
                let replaced = names.len() == 1 || !declared.mentions_itself;
                if replaced {
                    self.check_size(track, span, declared.size);
                    self.replace_value(
                        declared.value,
                        Fill::Token { token, guarded: declared.guarded },
                    );
                }
                if index < 20 {
                    warning = warning.label(
                        span,
                        if replaced { "replaced" } else { "left alone: it uses its own value" },
                    );
                }
            }
            if names.len() > 1 {
                self.problems.push(
                    warning.help("to animate only one of them, give that one a name of its own"),
                );
            }
        }
        self.slots.sort_by_key(|slot| slot.span);
    }

    fn warn_of_tests(&mut self, scan: &Scan) {
        for &(track, span) in scan.tests.iter().filter(|(track, _)| !self.declared.contains(track))
        {
            let name = &self.timeline.tracks[track].name;
            let warning =
                Diagnostic::warning(format!("`{name}` becomes a number here, so this test fails"));
            self.problems.push(
                warning
                    .at(span)
                    .help(format!("add `#declare {name} = 0;` above, and kf sets that instead")),
            );
        }
    }

    fn check_size(&mut self, track: usize, name: Span, declared: usize) {
        let probe = Quantity::Track(track).into();
        if let Ok(size) = self.timeline.size_of(probe)
            && self.timeline.has_size(probe)
            && size < declared
        {
            let message = format!(
                "this is declared with {declared} parts, but its track is {}",
                describe_size(size)
            );
            let hint = format!("give the track {declared} parts, or the others are lost");
            self.problems.push(Diagnostic::warning(message).at(name).help(hint));
        }
    }

    /// Puts `fill` on the value's first line and blanks the rest, so that no line break is lost.
    fn replace_value(&mut self, value: Span, fill: Fill) {
        let mut start = value.start;
        for line in value.of(self.bytes).split(|byte| matches!(byte, b'\n' | b'\r')) {
            if !line.is_empty() {
                self.add_slot(
                    Span::new(start, start + line.len()),
                    if start == value.start { fill } else { Fill::Blank },
                );
            }
            start += line.len() + 1;
        }
    }

    fn bind_mentions(&mut self, scan: &Scan) {
        let mut values = self.slots.clone().into_iter().peekable();
        let mut done = 0;
        for mention in &scan.mentions {
            while let Some(value) = values.next_if(|value| value.span.start < mention.span.end) {
                done = value.span.end;
            }
            let is_shadowed = matches!(mention.entity, Entity::Track(track) if scan.shadows.contains(&(mention.scope, track)));
            if mention.span.start < done || is_shadowed {
                continue;
            }
            let found = match mention.entity {
                Entity::Track(track) => self.track_token(mention, track),
                _ => self.bone_token(mention),
            };
            if let Some((span, token)) = self.problems.note(found).flatten() {
                self.add_slot(
                    span,
                    match (token, mention.context) {
                        (Token::Value(probe), Context::Comment) => Fill::Remark(probe),
                        (_, context) => Fill::Token {
                            token,
                            guarded: context == Context::Code { guarded: true },
                        },
                    },
                );
                done = span.end;
                if mention.context == Context::FileName {
                    let warning =
                        Diagnostic::warning("this placeholder is inside the name of a file")
                            .at(span);
                    self.problems.push(
                        warning.help(
                            "it is replaced here too; if that is not meant, rename the track",
                        ),
                    );
                }
            }
        }
        self.slots.sort_by_key(|slot| slot.span);
    }

    /// The dotted words after `name`, at most `most`, and the place of the whole.
    fn suffix(&self, name: Span, most: usize) -> (&'a str, Span) {
        let mut end = name.end;
        for _ in 0..most {
            let [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] = self.bytes[end..] else { break };
            end += 1 + self.bytes[end + 1..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        }
        let suffix = self.bytes.get(name.end + 1..end).and_then(|it| str::from_utf8(it).ok());
        (suffix.unwrap_or(""), Span::new(name.start, end))
    }

    fn checked_token(&self, entity: Entity, suffix: &str, span: Span) -> Result<Token, Diagnostic> {
        let token = self.timeline.token(entity, suffix).map_err(|error| error.at(span))?;
        match token {
            Token::Value(probe) if self.timeline.has_size(probe) => {
                self.timeline.size_of(probe).map(|_| token).map_err(|error| error.at(span))
            }
            _ => Ok(token),
        }
    }

    fn track_token(
        &mut self,
        mention: &Mention,
        track: usize,
    ) -> Result<Option<(Span, Token)>, Diagnostic> {
        let whole = Probe::from(Quantity::Track(track));
        let in_code = matches!(mention.context, Context::Code { .. });
        let (suffix, span) = self.suffix(mention.span, 1);
        let is_vector = self.timeline.size_of(whole).is_ok_and(|size| size > 1);
        let (span, token) = match self.checked_token(mention.entity, suffix, span) {
            Ok(token) => (span, token),
            // POV-Ray can work out a colour's `.gray` by itself.
            Err(error) if in_code && is_vector && suffix != "gray" => return Err(error),
            Err(_) => (mention.span, Token::Value(whole)),
        };
        // POV-Ray knows every name for a part but `w`.
        if !self.declared.contains(&track) || (suffix == "w" && in_code && is_vector) {
            return Ok(Some((span, token)));
        }
        if let Token::Value(probe) = token {
            self.variables.push((span, probe));
        }
        Ok(None)
    }

    fn bone_token(&self, mention: &Mention) -> Result<Option<(Span, Token)>, Diagnostic> {
        let (suffix, span) = self.suffix(mention.span, 3);
        // The template may have a vector or a colour of its own under the bone's name.
        if suffix.is_empty() || suffix == "gray" || part_index(suffix).is_some() {
            return Ok(None);
        }
        Ok(Some((span, self.checked_token(mention.entity, suffix, span)?)))
    }

    fn reject_unknown_bones(&mut self, scan: &Scan) {
        let is_mention = |span: &&Span| {
            let later = scan.mentions.partition_point(|mention| mention.span.end <= span.start);
            let in_slot = self.slots.partition_point(|slot| slot.span.end <= span.start);
            scan.mentions.get(later).is_some_and(|it| it.span.start <= span.start)
                || self.slots.get(in_slot).is_some_and(|it| it.span.start <= span.start)
        };
        let bones = || self.timeline.bones.iter().map(|it| it.bone.name.as_str());
        for span in scan
            .bone_like
            .iter()
            .filter(|span| !self.timeline.bones.is_empty() && !is_mention(span))
        {
            let text = String::from_utf8_lossy(span.of(self.bytes));
            let name = text.split('.').next().unwrap_or_default().trim();
            // A misspelt joint has been reported with its clip's name.
            if !self.bytes[..span.start].ends_with(b".") && !self.timeline.is_broken(name) {
                let error =
                    Diagnostic::error(format!("the script has no bone {}", quoted(name))).at(*span);
                let hint =
                    self.problems.wants_hints().then(|| did_you_mean(name, bones())).flatten();
                self.problems.push(error.prefer_help(hint));
            }
        }
    }
}
