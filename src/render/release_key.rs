//! The keys of version 1 stamps, so that images which carry those stay fresh.
//!
//! Such a key hashes every file that could have answered to a name. It is made here from today's
//! survey, so it cannot match if the older one missed a file. Its spelling must never change.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::{ImageKey, RenderPlan};
use crate::files::name_of;
use crate::frames::Frame;
use crate::pov::{Lexer, Outline, StringExpression};
use crate::survey::{Read, Survey, Use};

/// The hash of the files, where it is the same for every frame.
#[derive(Default)]
pub struct ReleaseKeys(OnceLock<Option<u128>>);

fn in_quotes(text: &str) -> String {
    let escaped =
        text.chars().map(|c| if c == '\'' { c.to_string() } else { c.escape_debug().to_string() });
    format!("\"{}\"", escaped.collect::<String>())
}

fn list(items: &[String]) -> String {
    format!("[{}]", items.iter().map(|item| in_quotes(item)).collect::<Vec<_>>().join(", "))
}

fn optional(number: Option<u32>) -> String {
    number.map_or("None".into(), |number| format!("Some({number})"))
}

/// `None` if the scene is one whose images may have been wrong.
fn hash_files(survey: &Survey) -> Option<u128> {
    let (finder, library) = (&survey.finder, &survey.finder.options.library);
    if survey.obstacle.is_some() || survey.has_unseen_code || survey.depends_on_being_main() {
        return None;
    }
    let mut reads = survey.fixed.clone();
    for used in &survey.uses {
        for name in &used.names {
            reads.insert(Read::new(used.site.kind, name.exact()?));
        }
    }
    let is_folder =
        |read: &Read| finder.locate(read.kind, &read.name).is_some_and(|path| path.is_dir());
    if reads.iter().any(is_folder) {
        return None;
    }
    // A variable was taken to hold any string in the scene.
    let by_variable: BTreeSet<_> = survey
        .uses
        .iter()
        .filter(|used| used.site.literal().is_none())
        .map(|used| used.site.kind)
        .collect();
    for text in survey.walk.blocks().flat_map(|block| &block.strings) {
        reads.extend(by_variable.iter().map(|kind| Read::new(kind, text)));
    }

    let places = reads.iter().flat_map(|read| library.places(read.kind, &read.name));
    let line = |path: PathBuf| {
        let relative =
            path.strip_prefix(&library.working_folder).ok().filter(|rest| rest.is_relative());
        let name = relative.map_or(name_of(&path).into(), Path::to_string_lossy);
        Some(format!("Some({}) {}\n", in_quotes(&name), finder.hash(&path)?))
    };
    let lines: BTreeSet<String> =
        places.chain(finder.options.ini_files.clone()).filter_map(line).collect();
    Some(xxh3_128(lines.into_iter().collect::<String>().as_bytes()))
}

impl RenderPlan {
    pub fn release_key(&self, frame: Frame) -> Option<ImageKey> {
        self.frames
            .get(&frame)
            .filter(|planned| planned.light.is_none() && planned.views.len() == 1)?;
        let (project, survey) = (&self.project, self.project.survey());
        // Frames were always numbered from 1.
        (project.numbering.number_of(Frame(1)) == 1 && !project.scene().has_side_files())
            .then_some(())?;
        let (mut filler, mut scene) = (project.filler(""), Vec::new());
        filler.go_to(project.moment(frame));
        filler.copy_to_memory(&mut scene);

        let has_placeholder = |used: &Use| {
            matches!(&used.site.name, StringExpression::Text(_) | StringExpression::Variable(_))
                && used.names.iter().any(|name| name.exact().is_none() && !name.is_vague())
        };
        let files = if survey.uses.iter().any(has_placeholder) {
            let source = project.sources().add_bytes(&project.scene().main().path, scene.clone());
            let outline = Arc::new(Outline::of(&Lexer::new(&source)));
            let files =
                hash_files(&Survey::new(Arc::clone(project.finder()), outline, HashMap::new()));
            project.sources().release(source.id);
            files?
        } else {
            (*self.release_keys.0.get_or_init(|| hash_files(survey)))?
        };

        let number = optional(survey.mentions_any(&["clock", "frame_number"]).then_some(frame.0));
        let total = project.timeline().timing.frames;
        let total = optional(
            survey.mentions_any(&["clock", "clock_delta", "final_frame"]).then_some(total),
        );
        let (quality, options) =
            (list(&self.settings.quality(&project.finder().options)), list(&self.settings.options));
        let mut hasher = Xxh3Default::new();
        hasher
            .update(format!("{quality} {options} {files} ({number}, {total}, None)\n").as_bytes());
        hasher.update(&scene);
        Some(ImageKey(xxh3_128(
            format!("{} {}", self.povray.version(), hasher.digest128()).as_bytes(),
        )))
    }
}
