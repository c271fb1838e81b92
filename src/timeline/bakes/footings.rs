//! Fits each model that has a `ground` to it.
//!
//! This is never cached, because the heights that it asks for tell the ground where to be finer.

use crate::diagnostic::Diagnostic;
use crate::play::{Footing, LevelBody, OffGround};
use crate::timeline::ids::ModelId;
use crate::timeline::model_instance::ModelGround;
use crate::timeline::query::{Query, Space};
use crate::timeline::sample::Sample;
use crate::timeline::{Graph, Timeline};

/// The figure is sampled on every frame, and between frames if that gives fewer than these.
const LEAST_SAMPLES_IN_A_SECOND: f64 = 30.0;
const MOST_SAMPLES: f64 = 1e6;

pub fn has_grounds(graph: &Graph) -> bool {
    graph.models.iter().any(|instance| instance.ground.is_some())
}

pub fn bake_footings(timeline: &mut Timeline) -> Result<(), Diagnostic> {
    for id in timeline.graph.models.indices() {
        if timeline.graph.models[id].ground.is_some() {
            set_footing(timeline, id, None);
            let footing = plan(timeline, id)?;
            set_footing(timeline, id, footing);
        }
    }
    Ok(())
}

fn set_footing(timeline: &mut Timeline, id: ModelId, footing: Option<Footing>) {
    let clip = timeline.graph.models[id].clip;
    if let Some(player) = timeline.graph.clips[clip].player_mut() {
        player.footing = footing;
    }
}

fn plan(timeline: &Timeline, id: ModelId) -> Result<Option<Footing>, Diagnostic> {
    let instance = &timeline.graph.models[id];
    let Some(ModelGround { object, surface, sole_height }) = &instance.ground else {
        return Ok(None);
    };
    let Some(player) = timeline.graph.clips[instance.clip].player() else { return Ok(None) };

    let fps = timeline.timing.script_fps;
    let samples_in_a_frame = (LEAST_SAMPLES_IN_A_SECOND / fps).ceil();
    let last_sample = f64::from(timeline.timing.script_frames - 1) * samples_in_a_frame;
    if last_sample > MOST_SAMPLES {
        return Err(Diagnostic::error("this is too long for a figure to follow the ground")
            .at(object.span)
            .help("the limit is about five hours; split it into shots"));
    }

    let steps = timeline.steps_for([Query::Transform(instance.carrier, Space::World)]);
    let mut sample = Sample::new(timeline);
    let mut bodies = Vec::new();
    for index in 0..=last_sample as u32 {
        let time = 1.0 + f64::from(index) / samples_in_a_frame;
        sample.go_to(time, &steps);
        let to_world = sample.transform(instance.carrier, Space::World);
        let position = player.position(time).with_y(*sole_height);
        let mut body = LevelBody::new(&player.figure, &player.pose(time), position, to_world);
        // A pose that a crowd shares cannot bend its legs to suit one figure.
        if instance.pose_count.is_some() {
            body.feet.clear();
        }
        bodies.push(body);
    }

    let terrain = |point| Some(surface.under(point).y).filter(|height| height.is_finite());
    match Footing::plan(&bodies, *sole_height, samples_in_a_frame, fps, &terrain) {
        Ok(footing) => Ok(Some(footing)),
        Err(OffGround(time)) => {
            let name = &timeline.graph.bones[instance.carrier].bone.name;
            let message = format!(
                "`{name}` is neither above nor below `{}` at frame {}",
                object.value,
                time.ceil()
            );
            let hint = "keep the figure on it, or name a union that has all the ground in it";
            Err(Diagnostic::error(message).at(object.span).help(hint))
        }
    }
}
