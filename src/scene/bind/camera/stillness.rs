//! Tells from a scene's text whether its own camera is the same at every moment.

use crate::dependencies::SceneDependencies;
use crate::pov::{NodeKind, ParsedFile, SyntaxNode, is_reserved};
use crate::scene::edits::Edits;
use crate::scene::files::MaskedSources;

/// The built-in values that change from one frame to the next.
const TIME_WORDS: [&str; 3] = ["clock", "frame_number", "now"];

/// `values` are the edits that put the script's values in the scene. In doubt, the answer is no.
pub fn is_still(
    masked: &MaskedSources<'_>,
    values: &Edits,
    dependencies: &SceneDependencies,
) -> bool {
    if dependencies.has_unseen_code {
        return false;
    }
    let may_scene_change = values.queries().next().is_some()
        || dependencies.mentions_any(&TIME_WORDS)
        || dependencies.passes_state()
        || dependencies.finder.options.runs_command_before();
    !may_scene_change || has_only_literal_cameras(masked, values, dependencies)
}

/// Whether every camera is written out in numbers, and is reached on every frame.
fn has_only_literal_cameras(
    masked: &MaskedSources<'_>,
    values: &Edits,
    dependencies: &SceneDependencies,
) -> bool {
    for id in masked.files.mentioning("camera") {
        let file = masked.parsed(id);
        for camera in file.outermost_blocks(|keyword| keyword == "camera") {
            let is_edited = values.slots(id).iter().any(|slot| holds(camera, slot.span.start));
            if is_edited || !is_literal(camera) || is_conditional(&file, camera.start()) {
                return false;
            }
        }
    }

    let leading_to_cameras = dependencies.with_includers(masked.files.mentioning("camera"));
    for reference in &dependencies.references {
        let place = reference.site.keyword;
        if reference.includes.iter().any(|(_, file)| leading_to_cameras.contains(file))
            && (!reference.is_fixed() || is_conditional(&masked.parsed(place.file), place.start))
        {
            return false;
        }
    }
    true
}

fn is_literal(camera: SyntaxNode<'_>) -> bool {
    camera.tokens().all(|token| {
        let word = token.word();
        let is_constant_word = is_reserved(word) && !TIME_WORDS.contains(&word);
        !token.is(b'#') && (!token.is_word() || is_constant_word)
    })
}

/// Whether an offset is in a macro, a conditional or a loop.
fn is_conditional(file: &ParsedFile, offset: usize) -> bool {
    file.nodes().any(|node| {
        matches!(node.kind(), NodeKind::Macro | NodeKind::Control) && holds(node, offset)
    })
}

fn holds(node: SyntaxNode<'_>, offset: usize) -> bool {
    (node.start()..node.end().unwrap_or(usize::MAX)).contains(&offset)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::dependencies::FileFinder;
    use crate::pov::{Installation, Options};
    use crate::scene::files::SceneFiles;
    use crate::source::Sources;

    fn has_still_camera(scene: &str) -> bool {
        let sources = Arc::new(Sources::default());
        let main = sources.add_bytes("scene.pov".as_ref(), scene.into());
        let options = Options::read(&Installation::default(), "nowhere".as_ref(), None, &[]);
        let files = SceneFiles::new(
            Arc::clone(&main),
            Arc::new(FileFinder::new(options, sources, Arc::default())),
        );
        let values = Edits::new(main);
        is_still(&MaskedSources::new(&files, &values), &values, files.dependencies())
    }

    #[test]
    fn a_camera_is_still_only_if_time_cannot_reach_it() {
        for (scene, expected) in [
            ("camera { right x * image_width / image_height } sphere { clock, 1 }", true),
            ("#declare Eye = -z; camera { location Eye }", true),
            ("camera { rotate y * clock }", false),
            ("#declare Eye = clock; camera { location Eye }", false),
            ("#if (frame_number = 7) camera { location -z } #end", false),
            ("#include \"missing.inc\"", false),
        ] {
            assert_eq!(has_still_camera(scene), expected, "{scene}");
        }
    }
}
