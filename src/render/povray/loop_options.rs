//! The arguments that make `clock` and its kin read as they would in POV-Ray's own loop.

use super::Job;

/// For `count` jobs, starting with `job`. The others get the numbers that follow its own.
pub fn loop_options(job: &Job, count: usize) -> Vec<String> {
    let project = &job.plan.project;
    if project.numbering.is_still {
        return Vec::new();
    }
    let [first, last] = project.numbering.range(project.timeline().timing.frames);
    let (start, options) = (job.frame_number(), &project.finder().options);
    let Some(position) = job.plan.between_frames(job.moment) else {
        let end = start + count as u32 - 1;
        return vec![
            format!("+KFI{first}"),
            format!("+KFF{}", last.max(end)),
            format!("+SF{start}"),
            format!("+EF{end}"),
        ];
    };

    // The loop has only whole frames, so it is turned off, and all that it would declare is given.
    let last = last + u32::from(options.is_on("cyclic_animation"));
    let (initial_clock, final_clock) = (
        options.number("initial_clock").unwrap_or(0.0),
        options.number("final_clock").unwrap_or(1.0),
    );
    let delta = (final_clock - initial_clock) / f64::from(last - first);
    let declared = [
        ("frame_number", start.into()),
        ("initial_frame", first.into()),
        ("final_frame", last.into()),
        ("initial_clock", initial_clock),
        ("final_clock", final_clock),
        ("clock_delta", delta),
    ];
    let declared = declared.into_iter().map(|(name, value)| format!("Declare={name}={value}"));
    declared
        .chain([
            "+KFI0".into(),
            "+KFF0".into(),
            format!("Clock={}", initial_clock + delta * (position - 1.0)),
        ])
        .collect()
}
