//! Follows a changing value through a scene's code, to the objects that hold all of its effect.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::obstacle::Obstacle;
use crate::dependencies::SceneDependencies;
use crate::pov::{Bracket, NodeKind, ParsedFile, SyntaxNode, Token, is_object, is_reserved};
use crate::scene::bind::solid_copy::holds_light;
use crate::scene::bind::word_search::holds_word;
use crate::scene::edits::Edits;
use crate::scene::files::MaskedSources;
use crate::scene::fill::{Fill, FillId, Slot};
use crate::scene::side_effects::SideEffects;
use crate::source::Span;
use crate::timeline::{Graph, Query};

/// The objects that show each of their members whole, and just as it is.
const GROUPS: [&str; 4] = ["union", "object", "light_group", "composite"];
/// An object that is handed on through more names, macros and includes than this is not followed.
const LONGEST_CHAIN: usize = 64;

/// The code that some values change.
#[derive(Default)]
pub struct Reach {
    /// The objects that must be built at each moment, to find the space that they sweep.
    pub rebuilt: BTreeSet<Span>,
    /// The indices of the MOVEs that the values drive.
    pub moves: BTreeSet<usize>,
    /// The mentions of declared names, each with the fill that is the name's value.
    pub mentions: BTreeMap<Span, FillId>,
}

pub struct ReachFinder<'a> {
    graph: &'a Graph,
    masked: &'a MaskedSources<'a>,
    edits: &'a Edits,
    dependencies: &'a SceneDependencies,
    side_effects: &'a SideEffects<'a>,
    slots_by_fill: HashMap<FillId, Vec<Slot>>,
    camera_fills: HashSet<FillId>,
    /// Whether the block at each of these places is a plain group. A large one is slow to read.
    plain_groups: HashMap<Span, bool>,
    /// What has been found for the fill in hand, and the objects that have been followed for it.
    reach: Reach,
    followed: HashSet<Span>,
}

impl Reach {
    pub fn add(&mut self, other: Self) {
        self.rebuilt.extend(other.rebuilt);
        self.moves.extend(other.moves);
        self.mentions.extend(other.mentions);
    }
}

impl<'a> ReachFinder<'a> {
    pub fn new(
        graph: &'a Graph,
        masked: &'a MaskedSources<'a>,
        edits: &'a Edits,
        dependencies: &'a SceneDependencies,
        side_effects: &'a SideEffects<'a>,
    ) -> Self {
        let mut slots_by_fill: HashMap<FillId, Vec<Slot>> = HashMap::new();
        let mut camera_fills = HashSet::new();
        for file in edits.files.values() {
            for &slot in &file.slots {
                slots_by_fill.entry(slot.fill).or_default().push(slot);
            }
            camera_fills.extend(file.slots[file.camera_slots.clone()].iter().map(|slot| slot.fill));
        }
        Self {
            graph,
            masked,
            edits,
            dependencies,
            side_effects,
            slots_by_fill,
            camera_fills,
            plain_groups: HashMap::new(),
            reach: Reach::default(),
            followed: HashSet::new(),
        }
    }

    pub fn reach_of(&mut self, fill: FillId) -> Result<Reach, Obstacle> {
        self.reach = Reach::default();
        self.followed.clear();
        match self.edits.fills[fill] {
            _ if self.camera_fills.contains(&fill) => return Err(Obstacle::Camera),
            Fill::Pose(model) if !self.graph.models[model].lamps.is_empty() => {
                return Err(Obstacle::Lamp);
            }
            Fill::Pose(model) => self.follow_model(Query::Model(model))?,
            Fill::Query { query, .. } => self.follow_query(fill, query)?,
            _ => return Err(Obstacle::OutsideObjects),
        }
        Ok(std::mem::take(&mut self.reach))
    }

    fn slots_of(&self, fill: FillId) -> Vec<Slot> {
        self.slots_by_fill.get(&fill).cloned().unwrap_or_default()
    }

    fn follow_model(&mut self, model: Query) -> Result<(), Obstacle> {
        let edits = self.edits;
        for (id, fill) in edits.fills.iter_enumerated() {
            if !matches!(*fill, Fill::Query { query, .. } if query == model) {
                continue;
            }
            for slot in self.slots_of(id) {
                // kf shows a model at the scene's very end, unless the template does.
                if !slot.is_insertion() {
                    self.follow_object(slot.span, 0)?;
                } else if slot.span.start != edits.main.bytes().len() {
                    return Err(Obstacle::OutsideObjects);
                }
            }
        }
        Ok(())
    }

    fn follow_query(&mut self, fill: FillId, query: Query) -> Result<(), Obstacle> {
        let edits = self.edits;
        for (index, moved) in edits.moves.iter().enumerate() {
            if moved.queries.contains(&query) {
                self.reach.moves.insert(index);
                for &text in &moved.texts {
                    self.check_bounded(text)?;
                    self.follow_object(text, 0)?;
                }
            }
        }

        for slot in self.slots_of(fill) {
            if !slot.is_insertion() {
                self.follow_slot(slot)?;
            } else if self.reach.moves.is_empty() {
                // It is in the array of a family.
                return Err(Obstacle::OutsideObjects);
            }
        }
        Ok(())
    }

    /// Follows a placeholder, or else each mention of the name whose whole value it is.
    fn follow_slot(&mut self, slot: Slot) -> Result<(), Obstacle> {
        let file = self.masked.parsed(slot.span.file);
        let is_whole_value = file.cursor_from(slot.span.end).is_at(b';');
        let name = if is_whole_value { declared_name(&file, slot.span) } else { None };
        let Some(name) = name else { return self.follow_value(slot.span) };

        for mention in self.mentions_of(name) {
            if let Some(value) = self.value_declared_at(mention) {
                // A declaration of the name with another value would not be seen at its mentions.
                if !self.slots_of(slot.fill).iter().any(|other| other.span == value) {
                    return Err(Obstacle::OutsideObjects);
                }
                continue;
            }
            self.reach.mentions.insert(mention, slot.fill);
            self.follow_value(mention)?;
        }
        Ok(())
    }

    /// Finds the object that a changing value is part of.
    fn follow_value(&mut self, place: Span) -> Result<(), Obstacle> {
        let file = self.masked.parsed(place.file);
        let blocks = blocks_around(&file, place);
        for block in &blocks {
            match block.keyword().word() {
                "camera" => return Err(Obstacle::Camera),
                "light_source" => return Err(Obstacle::Lamp),
                _ => {}
            }
        }

        let objects = blocks.iter().take_while(|block| is_object(block.keyword().word()));
        let innermost = objects.last().ok_or(Obstacle::OutsideObjects)?;
        self.follow_rebuilt(span_of(&file, *innermost)?, 0)
    }

    fn follow_rebuilt(&mut self, object: Span, depth: usize) -> Result<(), Obstacle> {
        self.check_bounded(object)?;
        let file = self.masked.parsed(object.file);
        let tokens: Vec<Token<'_>> =
            file.cursor_from(object.start).tokens_before(object.end).collect();
        if tokens.iter().any(|token| token.word() == "rand") || self.side_effects.are_in(&tokens) {
            return Err(Obstacle::SideEffects);
        }
        if self.measured_objects_holding(object).next().is_some() {
            return Err(Obstacle::UsedAsValue);
        }
        self.reach.rebuilt.insert(object);
        self.follow_object(object, depth)
    }

    /// Checks that wherever the object at `place` ends up, a box in its place would be shown whole.
    fn follow_object(&mut self, place: Span, depth: usize) -> Result<(), Obstacle> {
        if !self.followed.insert(place) {
            return Ok(());
        }
        // A MOVE measures its own object before a stand-in takes that object's place.
        let is_measured = self.measured_objects_holding(place).any(|object| object != place);
        if depth > LONGEST_CHAIN || is_measured {
            return Err(Obstacle::UsedAsValue);
        }

        let file = self.masked.parsed(place.file);
        let mut outer_nodes = file.nodes_around(place.start);
        let mut current = place;
        loop {
            if file.token_before(current.start).is_some_and(|token| token.is(b'=')) {
                let name = declared_name(&file, current).ok_or(Obstacle::UsedAsValue)?;
                return self.follow_name(name, depth);
            }
            let outer = outer_nodes.pop();
            if is_handed_on(&file, current, outer) {
                return Err(Obstacle::UsedAsValue);
            }
            let Some(outer) = outer else { return self.follow_file(place, depth) };

            current = span_of(&file, outer)?;
            match outer.kind() {
                NodeKind::Macro => return self.follow_name(outer.macro_name(), depth),
                NodeKind::Block(_) if !is_object(outer.keyword().word()) => {
                    return Err(Obstacle::UsedAsValue);
                }
                NodeKind::Block(_) if !self.is_plain_group(outer, current) => {
                    return self.follow_rebuilt(current, depth + 1);
                }
                _ => {}
            }
        }
    }

    /// Follows each use of a declared object, or each call of a macro that makes one.
    fn follow_name(&mut self, name: &str, depth: usize) -> Result<(), Obstacle> {
        for mention in self.mentions_of(name) {
            let file = self.masked.parsed(mention.file);
            let previous = file.token_before(mention.start).map_or("", |token| token.word());
            if previous != "macro" && self.value_declared_at(mention).is_none() {
                self.follow_object(mention, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Follows each `#include` of the file that `place` is in.
    fn follow_file(&mut self, place: Span, depth: usize) -> Result<(), Obstacle> {
        for reference in &self.dependencies.references {
            if reference.includes.iter().any(|&(_, included)| included == place.file) {
                let keyword = reference.site.keyword;
                let file = self.masked.parsed(keyword.file);
                let hash = file.token_before(keyword.start).filter(|token| token.is(b'#'));
                self.follow_object(hash.map_or(keyword, |hash| hash.span.to(keyword)), depth + 1)?;
            }
        }
        Ok(())
    }

    /// The mentions of a name in all the code that may run.
    fn mentions_of(&self, name: &str) -> Vec<Span> {
        let mut mentions = Vec::new();
        for id in self.masked.files.mentioning(name) {
            let file = self.masked.parsed(id);
            for mention in file.mentions_of(name) {
                if !self.is_in_unused_macro(&file, mention) {
                    mentions.push(mention);
                }
            }
        }
        mentions
    }

    fn is_in_unused_macro(&self, file: &ParsedFile, place: Span) -> bool {
        file.nodes_around(place.start).iter().any(|node| {
            node.kind() == NodeKind::Macro && !self.dependencies.mentions_any(&[node.macro_name()])
        })
    }

    /// The first token of the value, if a mention is the name in a declaration.
    fn value_declared_at(&self, mention: Span) -> Option<Span> {
        let file = self.masked.parsed(mention.file);
        let keyword = file.token_before(mention.start)?.word();
        let mut cursor = file.cursor_from(mention.end);
        if matches!(keyword, "declare" | "local") && cursor.eat(b"=") {
            Some(cursor.next()?.span)
        } else {
            None
        }
    }

    /// Fails for an object whose code shows that no box holds it. POV-Ray finds any other such object
    /// when it builds the stand-in.
    fn check_bounded(&self, object: Span) -> Result<(), Obstacle> {
        let file = self.masked.parsed(object.file);
        let cursor = file.cursor_from(object.start);
        if cursor.peek().is_some_and(|token| token.word() == "plane") {
            Err(Obstacle::Plane)
        } else if holds_light(self.masked, cursor.tokens_before(object.end)) {
            Err(Obstacle::Lamp)
        } else if holds_word("inverse", self.masked, cursor.tokens_before(object.end)) {
            Err(Obstacle::Inverse)
        } else {
            Ok(())
        }
    }

    /// The objects that hold `place`, or are it, and whose middle a MOVE pivots about. A stand-in at
    /// that place would shift the middle.
    fn measured_objects_holding(&self, place: Span) -> impl Iterator<Item = Span> {
        let pivoting = self.edits.moves.iter().filter(|moved| moved.uses_middle);
        let objects = pivoting.flat_map(|moved| &moved.texts).copied();
        objects.filter(move |object| {
            object.file == place.file && object.start <= place.start && place.end <= object.end
        })
    }

    fn is_plain_group(&mut self, block: SyntaxNode<'_>, span: Span) -> bool {
        *self.plain_groups.entry(span).or_insert_with(|| is_plain_group(block, self.dependencies))
    }
}

/// Whether a block is a group that would show a stand-in among its members just as it is.
fn is_plain_group(block: SyntaxNode<'_>, dependencies: &SceneDependencies) -> bool {
    if !GROUPS.contains(&block.keyword().word()) {
        return false;
    }
    let mut cursor = block.contents();
    while let Some(token) = cursor.next_if(|token| !token.is(b'}')) {
        let may_be_macro = token.is_word() && !is_reserved(token.word());
        if hides_stand_in(token.word())
            || (may_be_macro && dependencies.code.macro_has(token.word(), hides_stand_in))
        {
            return false;
        }
        cursor.skip_brackets(Bracket::Curly);
    }
    true
}

fn hides_stand_in(modifier: &str) -> bool {
    matches!(modifier, "clipped_by" | "inverse" | "no_image" | "no_reflection")
}

/// The blocks around a place, the outermost first, as far out as the macro that it is in.
fn blocks_around(file: &ParsedFile, place: Span) -> Vec<SyntaxNode<'_>> {
    let mut blocks = Vec::new();
    for node in file.nodes_around(place.start) {
        if node.kind() == NodeKind::Macro {
            blocks.clear();
        } else if node.is_block() {
            blocks.push(node);
        }
    }
    blocks
}

fn span_of(file: &ParsedFile, node: SyntaxNode<'_>) -> Result<Span, Obstacle> {
    let end = node.end().ok_or(Obstacle::OutsideObjects)?;
    Ok(file.source().span(node.start(), end))
}

/// The name in `Name = VALUE`, where `value` is the value's place.
fn declared_name(file: &ParsedFile, value: Span) -> Option<&str> {
    let equals = file.token_before(value.start).filter(|token| token.is(b'='))?;
    let name = file.token_before(equals.span.start).filter(Token::is_word)?;
    let keyword = file.token_before(name.span.start)?;
    if matches!(keyword.word(), "declare" | "local") { Some(name.word()) } else { None }
}

/// Whether some code is an argument, or an element of an array. `outer` is the node around it.
fn is_handed_on(file: &ParsedFile, code: Span, outer: Option<SyntaxNode<'_>>) -> bool {
    let Some(previous) = file.token_before(code.start) else { return false };
    let opens_outer =
        outer.is_some_and(|node| node.is_block() && node.contents().end == previous.span.end);
    previous.is_any(b"(,") || (previous.is(b'{') && !opens_outer)
}
