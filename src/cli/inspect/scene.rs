//! `kf inspect` on a scene.

use std::fmt::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::summary::GroupSummary;
use crate::project::Loader;
use crate::scene::{CatalogueEntry, CatalogueGroup, catalogue};

/// A scene with more entries than this, which is about two screens, gets a summary.
const MOST_ENTRIES_IN_FULL: usize = 80;

/// One long place or label does not widen its column beyond this.
const MAX_COLUMN_WIDTH: usize = 32;

const GROUP_HEADINGS: [(CatalogueGroup, &str); 4] = [
    (CatalogueGroup::Camera, "Camera"),
    (CatalogueGroup::Value, "Values"),
    (CatalogueGroup::Object, "Objects"),
    (CatalogueGroup::Light, "Lights"),
];

/// How much of a large scene to list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Summary,
    All,
}

/// What a script can animate in a scene.
pub struct SceneList {
    /// A table, with a line to paste for each thing.
    pub text: String,
    /// The names of the declared objects in the table.
    pub declared_objects: Vec<String>,
}

pub fn list_scene(path: &Path, listing: Listing) -> Result<SceneList> {
    let (scene, finder) = Loader::default().scene(path)?;
    let entries = catalogue(scene, finder);
    let is_whole = listing == Listing::All || entries.len() <= MOST_ENTRIES_IN_FULL;

    let mut groups = Vec::new();
    for (group, _) in GROUP_HEADINGS {
        let members: Vec<&CatalogueEntry> =
            entries.iter().filter(|entry| entry.group == group).collect();
        if is_whole {
            groups.push(GroupSummary::whole(members));
        } else {
            groups.push(GroupSummary::first_of_each_kind(&members));
        }
    }

    let mut text = String::new();
    write_groups(&groups, &mut text)?;
    if !is_whole {
        writeln!(text, "\nThis is a summary. `kf inspect --all` lists all {}.", entries.len())?;
    }

    let mut declared_objects = Vec::new();
    for entry in groups.iter().flat_map(|group| &group.shown) {
        if entry.is_declared && entry.group == CatalogueGroup::Object {
            declared_objects.push(entry.label.clone());
        }
    }
    Ok(SceneList { text, declared_objects })
}

/// `groups` are in the order of [`GROUP_HEADINGS`].
fn write_groups(groups: &[GroupSummary<'_>], text: &mut String) -> fmt::Result {
    let shown = groups.iter().flat_map(|group| &group.shown);
    let place_width = column_width(shown.clone().map(|entry| place_of(entry).chars().count()));
    let label_width = column_width(shown.map(|entry| entry.label.len()));

    for ((group, heading), summary) in GROUP_HEADINGS.into_iter().zip(groups) {
        writeln!(text, "{heading}")?;
        if summary.shown.is_empty() {
            writeln!(text, "  {}", line_for_none(group))?;
        }
        for entry in &summary.shown {
            let place = place_of(entry);
            let CatalogueEntry { label, statement, .. } = entry;
            writeln!(text, "  {place:place_width$}  {label:label_width$}  {statement}")?;
        }
        if let Some(remainder) = summary.remainder() {
            writeln!(text, "  {remainder}")?;
        }
    }
    Ok(())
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
