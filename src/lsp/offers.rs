//! The completions for each kind of value.
//!
//! The statement table says what kind of value each field and option holds, so nothing here names a
//! statement.

use std::collections::BTreeMap;

use lsp_types::{CompletionItem, CompletionItemKind, CompletionTextEdit, Range, TextEdit};

use super::analysis::Analysis;
use super::names::completion_kind;
use crate::curve::builtin_eases;
use crate::formula::function_names;
use crate::rig::Channel;
use crate::script::{FieldRole, Keyword, NameKind, StatementParts, ValueKind, quoted_if_needed};
use crate::timeline::{BONE_TOKENS, BodyToken, FigureToken, Graph};

const BUILT_IN_VALUES: [&str; 7] = ["time", "frame", "frames", "clock", "fps", "end", "pi"];

/// What may follow a name and a dot, besides a bone's tokens and channels.
const OTHER_MEMBERS: [&str; 9] =
    ["model", "step", "index", "x", "y", "z", "direction", "length", "distance"];

/// The part of a statement that is being typed.
pub struct TypingPlace<'a> {
    pub line: &'a str,
    pub statement: &'a StatementParts,
    pub role: FieldRole,
    /// The text of the part, up to the cursor.
    pub typed: &'a str,
    /// The end of that text, which a completion replaces.
    pub word: &'a str,
}

impl TypingPlace<'_> {
    /// The statement's first field, which names the figure that its clips and joints belong to.
    fn figure(&self) -> &str {
        &self.line[self.statement.parts[0].range.clone()]
    }
}

/// The completions found so far.
pub struct Offers<'a> {
    analysis: &'a Analysis,
    graph: &'a Graph,
    /// Each label has one offer, which is the first that was made for it.
    items: BTreeMap<String, Offer>,
}

struct Offer {
    kind: CompletionItemKind,
    detail: &'static str,
}

impl<'a> Offers<'a> {
    /// Gives `None` if the script could not be read at all.
    pub fn new(analysis: &'a Analysis) -> Option<Self> {
        Some(Self { analysis, graph: &analysis.partial.as_ref()?.graph, items: BTreeMap::new() })
    }

    fn add(&mut self, label: &str, kind: CompletionItemKind, detail: &'static str) {
        self.items.entry(label.to_owned()).or_insert(Offer { kind, detail });
    }

    pub fn add_for_place(&mut self, place: &TypingPlace<'_>) {
        if let Some((owner, _)) = place.word.rsplit_once('.') {
            self.add_members(owner);
            return;
        }
        // A word that does not start its part is in an index, in braces or in some arithmetic.
        let starts_part = place.typed.len() == place.word.len();
        match place.role {
            FieldRole::Value(kind) if starts_part || holds_anywhere(kind) => {
                self.add_values(kind, place)
            }
            FieldRole::OptionName(_) if starts_part => self.add_options(place.statement.keyword),
            _ => self.add_expression_names(),
        }
    }

    fn add_values(&mut self, kind: ValueKind, place: &TypingPlace<'_>) {
        match kind {
            ValueKind::Flag | ValueKind::File | ValueKind::Verbatim | ValueKind::NewName => {}
            ValueKind::Expression => self.add_expression_names(),
            ValueKind::Time => self.add_times(),
            ValueKind::CurvePart => self.add_curve_parts(),
            ValueKind::Choice(list_choices) => {
                for choice in list_choices() {
                    self.add(choice, CompletionItemKind::VALUE, "");
                }
            }
            ValueKind::Track | ValueKind::Text => {
                self.add_defined(&[
                    NameKind::Track,
                    NameKind::Constant,
                    NameKind::Bone,
                    NameKind::PoseKeys,
                ]);
                self.add_scene_names();
            }
            ValueKind::SceneObject => self.add_scene_names(),
            ValueKind::Bone => {
                for bone in self.graph.bone_names() {
                    self.add(bone, CompletionItemKind::FIELD, "bone");
                }
            }
            ValueKind::Pose => self.add_defined(&[NameKind::Pose]),
            ValueKind::Figure => self.add_defined(&[NameKind::Bone]),
            ValueKind::Clip => self.add_clips(place.figure()),
            ValueKind::Joint => {
                for bone in self.graph.bone_names() {
                    if let Some(joint) = member_of(bone, place.figure()) {
                        self.add(joint, CompletionItemKind::FIELD, "joint");
                    }
                }
            }
            ValueKind::Statement => self.add_keywords(),
        }
    }

    pub fn add_keywords(&mut self) {
        for keyword in Keyword::ALL {
            self.add(keyword.name(), CompletionItemKind::KEYWORD, keyword.info().summary);
        }
    }

    fn add_options(&mut self, keyword: Keyword) {
        for option in keyword.info().options {
            self.add(option.info().name, CompletionItemKind::PROPERTY, option.info().help);
        }
    }

    /// Adds the script's own names of these kinds.
    fn add_defined(&mut self, kinds: &[NameKind]) {
        for defined in self.analysis.defined_names() {
            if kinds.contains(&defined.kind) {
                self.add(&defined.name.value, completion_kind(defined.kind), defined.keyword);
            }
        }
    }

    fn add_scene_names(&mut self) {
        for name in &self.analysis.check.scene_names {
            self.add(&name.value, CompletionItemKind::VARIABLE, "in the scene");
        }
    }

    fn add_expression_names(&mut self) {
        self.add_defined(&[NameKind::Track, NameKind::Constant, NameKind::Mark, NameKind::Bone]);
        for function in function_names() {
            self.add(function, CompletionItemKind::FUNCTION, "function");
        }
        for name in BUILT_IN_VALUES {
            self.add(name, CompletionItemKind::VALUE, "built in");
        }
    }

    fn add_times(&mut self) {
        self.add_defined(&[NameKind::Mark, NameKind::Constant]);
        self.add("end", CompletionItemKind::VALUE, "the last frame");
    }

    fn add_curve_parts(&mut self) {
        for ease in builtin_eases() {
            self.add(&ease.name, CompletionItemKind::FUNCTION, &ease.summary);
        }
        self.add_defined(&[NameKind::Ease]);
        self.add_times();
    }

    fn add_clips(&mut self, figure: &str) {
        for instance in &self.graph.models {
            if self.graph.bones[instance.carrier].bone.name == figure {
                for animation in &instance.model.animations {
                    self.add(&quoted_if_needed(&animation.name), CompletionItemKind::VALUE, "clip");
                }
            }
        }
    }

    /// Adds what may follow `owner` and a dot.
    fn add_members(&mut self, owner: &str) {
        for bone in self.graph.bone_names() {
            if member_of(bone, owner).is_some() {
                self.add(bone, CompletionItemKind::FIELD, "joint");
            }
        }

        let channels = Channel::ALL.map(Channel::name);
        let of_figures = FigureToken::ALL.map(FigureToken::name);
        let of_bodies = BodyToken::ALL.map(BodyToken::name);
        for member in BONE_TOKENS
            .into_iter()
            .chain(channels)
            .chain(of_figures)
            .chain(of_bodies)
            .chain(OTHER_MEMBERS)
        {
            let name = format!("{owner}.{member}");
            if matches!(self.graph.token(&name), Some(Ok(_))) {
                self.add(&name, CompletionItemKind::PROPERTY, "");
            }
        }
    }

    /// `replaced` is the text that each item replaces, if the editor cannot tell by itself.
    pub fn into_items(self, replaced: Option<Range>) -> Vec<CompletionItem> {
        let mut items = Vec::with_capacity(self.items.len());
        for (label, offer) in self.items {
            let edit = replaced.map(|range| TextEdit::new(range, label.clone()));
            items.push(CompletionItem {
                label,
                kind: Some(offer.kind),
                detail: Some(offer.detail.to_owned()),
                text_edit: edit.map(CompletionTextEdit::Edit),
                ..CompletionItem::default()
            });
        }
        items
    }
}

/// What follows `owner` and a dot in `name`.
fn member_of<'a>(name: &'a str, owner: &str) -> Option<&'a str> {
    name.strip_prefix(owner)?.strip_prefix('.')
}

/// Whether the offers for a kind of value are right anywhere in it, and not only at its start.
fn holds_anywhere(kind: ValueKind) -> bool {
    matches!(kind, ValueKind::CurvePart | ValueKind::Time | ValueKind::File | ValueKind::Verbatim)
}
