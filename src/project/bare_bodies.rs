//! Tells `BODY:Ball` from a note such as `BODY:Intro`, which only the scene can do.

use std::collections::HashSet;

use super::PovrayContext;
use super::files::ProjectFiles;
use super::source_line::follow_source;
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::scene::SceneFiles;
use crate::script::{BodyLine, Name, ObjectName, Script, Statement};

/// Takes each BODY with no options out of the script, with a warning, if nothing has its name.
pub fn ignore_unknown_bare_bodies(
    script: &mut Script,
    povray: &PovrayContext,
    files: &ProjectFiles,
    problems: &mut Problems,
) {
    let bare_bodies = script.bodies().filter(|line| needs_declaration(line, script));
    let mut unknown: Vec<Name> = bare_bodies.map(|line| line.name.clone()).collect();
    if unknown.is_empty() {
        return;
    }
    let Some(declared) = declared_names(script, povray, files) else { return };
    unknown.retain(|name| !declared.contains(&name.value));

    for name in &unknown {
        let hint = did_you_mean(&name.value, declared.iter().map(String::as_str));
        let error =
            Diagnostic::error(format!("the scene does not declare {}", quoted(&name.value)))
                .at(name.span)
                .help("start a note with `//`")
                .prefer_help(hint);
        problems.push(error.into_warning("this line is ignored"));
    }
    script.statements.retain(
        |statement| !matches!(statement, Statement::Body(line) if unknown.contains(&line.name)),
    );
    script.defined_names.retain(|defined| !unknown.contains(&defined.name));
}

fn needs_declaration(line: &BodyLine, script: &Script) -> bool {
    let name = &line.name.value;
    line.may_be_note
        && matches!(line.own_object, Some(ObjectName::Declared(_)))
        && !script.broken_names.contains(name)
        && script.models().all(|model| model.name.value != *name)
}

/// All that the script's scene declares, unless it cannot be read. That is reported elsewhere.
fn declared_names(
    script: &Script,
    povray: &PovrayContext,
    files: &ProjectFiles,
) -> Option<HashSet<String>> {
    if script.source.is_none() {
        return Some(HashSet::new());
    }
    let setup = follow_source(script, povray, files, &mut Problems::default())?;
    let (scene, finder) = setup.open(files).ok()?;
    let file = scene.id;
    let names = SceneFiles::new(scene, finder).declared_names().map(str::to_owned).collect();
    files.sources().release(file);
    Some(names)
}
