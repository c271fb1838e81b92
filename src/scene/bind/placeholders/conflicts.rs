//! Reports the places where a template's own code and the script's names are at odds.

use super::roles::NameRoles;
use super::scan::TemplateScan;
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::scene::bind::declarations::DeclaredTracks;
use crate::scene::fill::Slot;
use crate::timeline::{Graph, PartialTimeline};

/// Reports the places where POV-Ray needs a name, and would be given a number.
pub fn check_roles(
    roles: &NameRoles,
    graph: &Graph,
    declared: &DeclaredTracks,
    problems: &mut Problems,
) {
    for clash in &roles.clashes {
        let name = &graph.tracks[clash.value].name;
        let error = Diagnostic::error(format!(
            "`{name}` is a macro, a loop's counter or a function's parameter here, but the script animates it"
        ));
        problems.push(error.at(clash.span).help("rename one of them"));
    }

    for assignment in &roles.assignments {
        let name = &graph.tracks[assignment.value].name;
        let message = format!("the scene gives `{name}` a value of its own here");
        let problem = if declared.contains_key(&assignment.value) {
            Diagnostic::warning(format!("{message}, in place of the track's"))
        } else {
            Diagnostic::error(format!("{message}, but the script animates it"))
        };
        problems.push(problem.at(assignment.span).help("rename one of them"));
    }

    for test in roles.tests.iter().filter(|test| !declared.contains_key(&test.value)) {
        let name = &graph.tracks[test.value].name;
        let message = format!("`{name}` becomes a number here, so this test fails");
        let hint = format!("add `#declare {name} = 0;` above, and kf sets that instead");
        problems.push(Diagnostic::warning(message).at(test.span).help(hint));
    }
}

/// Reports each `Word.world` and the like whose word is no bone. `slots` must be in order.
pub fn check_bones(
    scan: &TemplateScan,
    timeline: &PartialTimeline,
    slots: &[Slot],
    problems: &mut Problems,
) {
    let graph = &timeline.graph;
    if graph.bones.is_empty() {
        return;
    }

    let bytes = scan.source.bytes();
    for &span in &scan.roles.bone_tokens {
        if is_known(scan, slots, span.start) || bytes[..span.start].ends_with(b".") {
            continue;
        }
        let text = String::from_utf8_lossy(span.of(bytes));
        let name = text.split('.').next().unwrap_or_default().trim();
        // A misspelt joint has been reported already, with the name of its clip.
        if timeline.broken.covers(name) {
            continue;
        }

        let error = Diagnostic::error(format!("the script has no bone {}", quoted(name)));
        let hint =
            if problems.wants_hints() { did_you_mean(name, graph.bone_names()) } else { None };
        problems.push(error.at(span).prefer_help(hint));
    }
}

/// Whether the byte at `offset` is in a mention of one of the script's names, or in a slot.
fn is_known(scan: &TemplateScan, slots: &[Slot], offset: usize) -> bool {
    let mention = scan.mentions.partition_point(|mention| mention.span.end <= offset);
    let slot = slots.partition_point(|slot| slot.span.end <= offset);
    scan.mentions.get(mention).is_some_and(|mention| mention.span.start <= offset)
        || slots.get(slot).is_some_and(|slot| slot.span.start <= offset)
}
