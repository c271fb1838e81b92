//! `kf inspect` on a trajectory.

use std::path::Path;

use anyhow::Result;

use crate::cli::console::Reporting;
use crate::diagnostic::Report;
use crate::math::Precision;
use crate::project::Turntable;
use crate::script::{is_identifier, quoted_if_needed};
use crate::trajectory::{ReadOptions, Species, Trajectory};

/// What a trajectory holds, and the script line that shows it.
pub fn describe_trajectory(file: &Path) -> Result<String> {
    let trajectory = open_and_report(file)?;
    let field = quoted_if_needed(&file.display().to_string());
    let cell = if trajectory.overview.has_cell { ":cell" } else { "" };
    let name = Turntable::TRAJECTORY_NAME;
    Ok(format!("{}\nTRAJECTORY:{name}:{field}{cell}\n", contents(&trajectory)))
}

/// As [`describe_trajectory`], for a script that has the TRAJECTORY line already.
pub fn describe_trajectory_in_script(file: &Path) -> Result<String> {
    let name = Turntable::TRAJECTORY_NAME;
    let title = format!("TITLE:\"step {{{name}.step}}\":at=top-left");
    Ok(format!("{}\n{title}\n", contents(&open_and_report(file)?)))
}

fn open_and_report(file: &Path) -> Result<Trajectory> {
    let trajectory = Trajectory::open(file, &ReadOptions::default())?;
    let mut report = Report::default();
    if let Some(warning) = &trajectory.warning {
        report.push(warning.clone());
    }
    Reporting::default().accept(Some(trajectory), &report)
}

fn contents(trajectory: &Trajectory) -> String {
    let summary = &trajectory.overview;
    let count = trajectory.step_count();
    let timesteps =
        [0, count - 1].map(|step| Precision::default().to_string(summary.timesteps[step]));
    let mut kinds: Vec<String> = trajectory.species().map(species_name).collect();
    kinds.sort();
    kinds.dedup();
    let mut tracks = vec!["index", "step"];
    tracks.extend(summary.quantities.keys().map(String::as_str).filter(|key| is_identifier(key)));

    let mut text = format!("steps    {count}, numbered {}\n", range(timesteps));
    let ids = range(trajectory.id_range());
    text += &format!("atoms    {} in a step, numbered {ids}\n", range(summary.atom_counts));
    text += &format!("kinds    {}\n", kinds.join(", "));
    text += &format!("columns  {}\n", summary.columns.join(", "));
    text += &format!("tracks   {}\n", tracks.join(", "));
    text
}

fn range<T: PartialEq + std::fmt::Display>([first, last]: [T; 2]) -> String {
    if first == last { first.to_string() } else { format!("{first} to {last}") }
}

fn species_name(species: Species) -> String {
    match species {
        Species::Element(number) => number.element().symbol.to_owned(),
        Species::Type(number) => format!("type {number}"),
        Species::Label(_) => "labels that name no element".to_owned(),
    }
}
