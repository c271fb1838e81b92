//! Reads the titles' fonts.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::Loader;
use crate::diagnostic::{Diagnostic, Problems, quoted};
use crate::files::{MIB, read_limited};
use crate::picture::Font;
use crate::source::Spanned;
use crate::timeline::Timeline;

const LARGEST_FONT: u64 = 256 * MIB;
const MOST_NAMED: usize = 8;

impl Loader {
    /// One for each title.
    pub(super) fn fonts(&self, timeline: &Timeline, problems: &mut Problems) -> Vec<Arc<Font>> {
        let (mut read, mut fonts) = (HashMap::new(), Vec::new());
        for title in &timeline.graph.titles {
            let font = read
                .entry(title.font.as_ref().map(|name| (name.span.file, &name.value)))
                .or_insert_with(|| {
                    Arc::new(
                        title
                            .font
                            .as_ref()
                            .and_then(|name| self.font(name, problems))
                            .unwrap_or_else(Font::built_in),
                    )
                });
            let missing: BTreeSet<char> = timeline
                .words_of(title)
                .chars()
                .filter(|&character| !font.has(character))
                .collect();
            if !missing.is_empty() {
                let named: String = missing.iter().take(MOST_NAMED).collect();
                let more = if missing.len() > MOST_NAMED { " and more" } else { "" };
                let warning = Diagnostic::warning(format!(
                    "this title's font has no glyph for {}{more}",
                    quoted(&named)
                ));
                problems.push(
                    warning
                        .at(title.span)
                        .help("a box is drawn for each; choose another font with `font=FILE`"),
                );
            }
            fonts.push(Arc::clone(font));
        }
        fonts
    }

    fn font(&self, name: &Spanned<String>, problems: &mut Problems) -> Option<Font> {
        let path = self.find(name, problems)?;
        self.sources.look_for(&path);
        let font = read_limited(&path, LARGEST_FONT)
            .map_err(|cause| cause.to_string())
            .and_then(|bytes| Font::new(bytes).ok_or("it is no TrueType or OpenType font".into()));
        problems.note(font.map_err(|cause| {
            Diagnostic::error(format!("cannot read {}: {cause}", path.display())).at(name.span)
        }))
    }
}
