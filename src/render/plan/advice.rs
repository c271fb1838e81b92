//! What the user should know of how a plan's scenes will be rendered.

use super::Plan;
use crate::diagnostic::{Diagnostic, Report, Severity};
use crate::files::name_of;
use crate::project::ShotSourceId;
use crate::render::setup::{CHEAP_AT_FULL_QUALITY, RenderSetup, SLOW_AT_FULL_QUALITY};

/// Warnings and notes about whatever kf will not do as it was asked.
pub fn notes(plan: &Plan) -> Report {
    let mut all = plan.options.deliverables.notes(plan.film());
    for (source, planned) in plan.sources.iter_enumerated() {
        let setup = &planned.setup;
        let mut notes = Report::default();
        note_ignored_options(setup, &mut notes);
        note_what_a_draft_lacks(setup, &mut notes);
        note_limits_of_state(setup, plan.film().holds_frames_of(source), &mut notes);
        note_feedback_at_another_pace(plan, source, &mut notes);
        all.append(notes);
    }
    all
}

fn note_ignored_options(setup: &RenderSetup, notes: &mut Report) {
    let options = setup.options();
    let runs_commands = options.runs_command_before() || options.runs_command_after();
    if let Some(ini) = &options.source
        && !options.skipped_commands.is_empty()
        && !runs_commands
    {
        let message = format!("the shell commands in {} are not run", ini.path.display());
        let help = format!("to run them, add `-- {}`", name_of(&ini.path));
        notes.push(Diagnostic::warning(message).help(help));
    }
    if options.is_on("field_render") {
        notes.push(Diagnostic::warning("kf renders whole frames, so `Field_Render` is turned off"));
    }
}

fn note_what_a_draft_lacks(setup: &RenderSetup, notes: &mut Report) {
    if !setup.settings.draft || setup.settings.final_number("quality", setup.options()) >= Some(9.0)
    {
        return;
    }
    let features = CHEAP_AT_FULL_QUALITY.into_iter().chain(SLOW_AT_FULL_QUALITY);
    let lost: Vec<&str> = features.filter(|word| setup.dependencies().uses_any(&[word])).collect();
    if !lost.is_empty() {
        let message = format!("a draft leaves out this scene's {}", lost.join(" and "));
        notes.push(Diagnostic::new(Severity::Note, message).help("`-- +Q9` keeps it all"));
    }
}

/// `is_held` says whether a film's pace falls between the scene's own frames.
fn note_limits_of_state(setup: &RenderSetup, is_held: bool, notes: &mut Report) {
    const CAUSE: &str = "this scene passes state from frame to frame";
    if setup.project.is_blurred() && setup.effects.passes_state() {
        notes.push(Diagnostic::warning(format!("{CAUSE}, so it cannot be blurred")));
    }
    if is_held {
        let script = name_of(&setup.project.script.source.path);
        notes.push(Diagnostic::warning(format!(
            "{script} passes state from frame to frame, so at this pace each frame of the film \
             shows the last of its own frames, and nothing between them"
        )));
    }
    let timing = &setup.project.timeline().timing;
    if setup.effects.reads_earlier_frames && timing.fps != timing.script_fps {
        let message = format!("{CAUSE}, so `--fps` changes how many steps it takes in a second");
        let help = "to keep its steps, make it the SHOT of a film, and give `--fps` to that";
        notes.push(Diagnostic::warning(message).help(help));
    }
}

/// A shot at another pace has another folder, so a scene that shows its last image misses that.
fn note_feedback_at_another_pace(plan: &Plan, id: ShotSourceId, notes: &mut Report) {
    let source = &plan.film().sources[id];
    if source.folder == source.own_pace_folder {
        return;
    }
    let folder = plan.production.folder.join(&source.own_pace_folder);
    let extension = plan.options.settings.format.extension();
    if plan.production.outputs[id].may_read_images_in(&folder, extension) {
        let message = format!(
            "{} shows its own earlier images from {}, but at this pace they are not rendered there",
            name_of(&source.project.script.source.path),
            folder.display()
        );
        notes.push(Diagnostic::warning(message).help("play it at its own speed and FPS"));
    }
}
