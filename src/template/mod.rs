//! The scene as literal bytes with slots in it, and the filling of those slots for a frame.

mod bind;
mod declaration;
mod matcher;
mod scale;
mod scan;
mod unused;

use std::io;
use std::sync::Arc;

use crate::frames::Frame;
use crate::math::Precision;
use crate::pov::Speller;
use crate::rig::mannequin;
use crate::source::{Source, Span};
use crate::timeline::{Probe, Query, Sample, StepList, Timeline};
pub use bind::{BindOptions, bind};

/// A frame is handed over in pieces of about this size, so that it is never in memory whole.
const CHUNK: usize = 256 * 1024;

#[derive(Debug)]
pub struct Template {
    pub source: Arc<Source>,
    /// In order, and apart from each other.
    slots: Vec<Slot>,
    /// Each is spelled once a frame, however many slots share it.
    fills: Vec<Fill>,
    scales: Vec<scale::ScaleCheck>,
    /// Whether frames can differ in their strings, and so in the files that they read.
    pub fills_strings: bool,
    precision: Precision,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    span: Span,
    fill: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Fill {
    /// A negative number that is `guarded` gets parentheses.
    Query { query: Query, guarded: bool },
    /// In a comment, where it changes no picture.
    Remark(Probe),
    /// A later line of a replaced declaration.
    Blank,
}

impl Template {
    fn queries(&self) -> impl Iterator<Item = Query> {
        self.fills.iter().filter_map(|fill| match fill {
            Fill::Query { query, .. } => Some(*query),
            Fill::Remark(probe) => Some(Query::Value(*probe)),
            Fill::Blank => None,
        })
    }
}

/// Makes frames, one after another, reusing its buffers.
pub struct Filler<'a> {
    template: &'a Template,
    sample: Sample<'a>,
    steps: StepList,
    /// The text of every fill, end to end, and where each starts.
    texts: Vec<u8>,
    starts: Vec<usize>,
    chunk: Vec<u8>,
}

impl<'a> Filler<'a> {
    pub fn new(template: &'a Template, timeline: &'a Timeline) -> Self {
        Self {
            template,
            sample: Sample::new(timeline),
            steps: timeline.steps_for(template.queries()),
            texts: Vec::new(),
            starts: Vec::new(),
            chunk: Vec::new(),
        }
    }

    pub fn go_to(&mut self, frame: Frame) {
        let sample = &mut self.sample;
        sample.go_to_frame(frame, &self.steps);
        self.texts.clear();
        self.starts.clear();
        let mut speller = Speller { out: &mut self.texts, precision: self.template.precision };
        for fill in &self.template.fills {
            self.starts.push(speller.out.len());
            match *fill {
                Fill::Blank => speller.text(" "),
                Fill::Remark(probe) => speller.value(sample.read(probe), false),
                Fill::Query { query: Query::Value(probe), guarded } => {
                    speller.value(sample.read(probe), guarded);
                }
                Fill::Query { query: Query::Transform(bone, space), .. } => {
                    speller.transform(&sample.transform(bone, space));
                }
                Fill::Query { query: Query::Matrix(bone, space), .. } => {
                    speller.matrix(&sample.transform(bone, space));
                }
                Fill::Query { query: Query::Figure(bone), .. } => {
                    speller.text("union { ");
                    mannequin(&sample.segments(bone), |part| speller.part(&part));
                    speller.text("}");
                }
            }
        }
        self.starts.push(self.texts.len());
    }

    /// Gives `take` the current frame's bytes, in as few pieces as is cheap.
    pub fn stream(&mut self, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let (bytes, chunk) = (self.template.source.bytes(), &mut self.chunk);
        chunk.clear();
        let mut add = |piece: &[u8]| {
            if chunk.len() + piece.len() > CHUNK {
                take(chunk)?;
                chunk.clear();
            }
            if piece.len() > CHUNK {
                return take(piece);
            }
            chunk.extend_from_slice(piece);
            Ok(())
        };
        let mut done = 0;
        for slot in &self.template.slots {
            add(&bytes[done..slot.span.start])?;
            add(&self.texts[self.starts[slot.fill]..self.starts[slot.fill + 1]])?;
            done = slot.span.end;
        }
        add(&bytes[done..])?;
        take(chunk)
    }

    /// The whole of one frame.
    pub fn bytes_of(&mut self, frame: Frame) -> Vec<u8> {
        self.go_to(frame);
        let mut bytes = Vec::with_capacity(self.template.source.bytes().len());
        self.copy_to_memory(&mut bytes);
        bytes
    }

    /// Writes the current frame to something that cannot fail.
    pub fn copy_to_memory(&mut self, memory: &mut impl io::Write) {
        self.stream(|piece| memory.write_all(piece)).expect("writing to memory cannot fail");
    }
}
