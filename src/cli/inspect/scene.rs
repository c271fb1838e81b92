//! `kf inspect` on a scene.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use crate::project::Loader;
use crate::scene::{CatalogueEntry, CatalogueGroup, catalogue};

/// One long place or label does not widen its column beyond this.
const MAX_COLUMN_WIDTH: usize = 32;

const GROUP_HEADINGS: [(CatalogueGroup, &str); 4] = [
    (CatalogueGroup::Camera, "Camera"),
    (CatalogueGroup::Value, "Values"),
    (CatalogueGroup::Object, "Objects"),
    (CatalogueGroup::Light, "Lights"),
];

/// A table of what a script can animate in a scene, with a line to paste for each.
pub fn describe_scene(path: &Path) -> Result<String> {
    let (scene, finder) = Loader::default().scene(path)?;
    let entries = catalogue(scene, finder);
    let place_width = column_width(entries.iter().map(|entry| place_of(entry).chars().count()));
    let label_width = column_width(entries.iter().map(|entry| entry.label.len()));

    let mut text = String::new();
    for (group, heading) in GROUP_HEADINGS {
        writeln!(text, "{heading}")?;
        let members: Vec<&CatalogueEntry> =
            entries.iter().filter(|entry| entry.group == group).collect();
        if members.is_empty() {
            writeln!(text, "  {}", line_for_none(group))?;
        }
        for entry in members {
            let place = place_of(entry);
            let CatalogueEntry { label, statement, .. } = entry;
            writeln!(text, "  {place:place_width$}  {label:label_width$}  {statement}")?;
        }
    }
    Ok(text)
}

fn place_of(entry: &CatalogueEntry) -> String {
    format!("{}:{}", entry.file, entry.line)
}

fn column_width(cell_widths: impl Iterator<Item = usize>) -> usize {
    cell_widths.max().unwrap_or(0).min(MAX_COLUMN_WIDTH)
}

fn line_for_none(group: CatalogueGroup) -> &'static str {
    match group {
        CatalogueGroup::Camera => {
            "none in its own files, but CAMERA:orbit=360 * time / 6 still works"
        }
        _ => "none",
    }
}
