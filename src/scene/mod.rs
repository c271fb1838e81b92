//! A scene as files of literal bytes with slots in them. Filled for a moment, they are a main
//! file and the side files that it includes.

mod bind;
mod catalogue;
mod edits;
mod filler;
mod lighting;
mod link;
mod models;
mod reports;
mod saved_light;
mod scale;

use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;

use crate::math::Precision;
use crate::source::Source;
use crate::survey::{Finder, Survey};
use crate::timeline::Query;
pub use bind::{BindOptions, SceneFiles, bind};
pub use catalogue::{Entry, Group, catalogue};
use edits::{Edits, Fill, FillId, Slot};
pub use filler::{Filler, SideFile};
pub use lighting::Lighting;
pub use reports::read_report;
pub use saved_light::{LOAD_PHOTONS, LOAD_RADIOSITY, PHOTON_FILE, SAVE_PHOTONS};

index_vec::define_index_type! { pub struct TemplateId = u32; }

#[derive(Debug)]
pub struct Scene {
    /// The main file first.
    templates: IndexVec<TemplateId, Template>,
    /// Each is spelled once a moment, however many slots share it.
    fills: IndexVec<FillId, Fill>,
    /// What the script asked for, before the files were linked to each other.
    edits: Edits,
    precision: Precision,
}

#[derive(Debug)]
struct Template {
    source: Arc<Source>,
    /// In order, and apart from each other.
    slots: Vec<Slot>,
    /// The hash of all that is the same at every moment, in it and in the side files below it.
    identity: u128,
    /// The fills that may differ, likewise.
    varying: Vec<FillId>,
}

/// A scene, with what it reads and the checks that its frames need.
#[derive(Debug)]
pub struct Binding {
    pub scene: Scene,
    pub finder: Arc<Finder>,
    survey: OnceLock<Survey>,
    scales: Vec<scale::ScaleCheck>,
}

impl Binding {
    /// What the scene reads at any moment. Writing a plain template's frames never needs to know.
    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| self.scene.edits.survey(&self.finder))
    }
}

impl Edits {
    fn survey(&self, finder: &Arc<Finder>) -> Survey {
        let outlines = self.outlines();
        Survey::new(Arc::clone(finder), Arc::clone(&outlines[&self.main.id]), outlines)
    }
}

impl Scene {
    pub fn main(&self) -> &Arc<Source> {
        &self.templates[0].source
    }

    pub fn has_side_files(&self) -> bool {
        self.templates.len() > 1
    }

    /// Whether kf's own additions to the scene have this text in them.
    pub fn adds(&self, wanted: &str) -> bool {
        self.fills.iter().any(|fill| matches!(fill, Fill::Text(text) if text.contains(wanted)))
    }

    pub fn queries(&self) -> impl Iterator<Item = Query> {
        self.fills.iter().filter_map(Fill::query)
    }
}
