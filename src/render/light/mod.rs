//! Photons and radiosity, worked out once for all the frames in which only the camera differs.
//!
//! The plan always looks at every frame of the script, so a frame gets the same light whichever
//! others are rendered with it.

mod gather;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::RenderPlan;
use super::key::hash_of_numbers;
use crate::diagnostic::quoted;
use crate::frames::{Frame, FrameSet, Moment};
use crate::order::spread_rank;
use crate::scene::{Filler, Lighting};
pub use gather::{LightFiles, gather};

/// With fewer different frames than this, gathering their light saves too little.
const FEWEST_FRAMES: usize = 3;
const FRAMES_PER_VIEW: usize = 24;
const MOST_VIEWS: usize = 15;

/// The light of one run of frames.
pub struct Light {
    /// The hash of all but the camera. It decides the photons.
    world: u128,
    has_photons: bool,
    /// Moments along the move, with their hashes. Radiosity is gathered from them in this order.
    views: Vec<(Moment, u128)>,
    has_radiosity: bool,
}

#[derive(Default)]
pub struct LightPlan {
    lighting: Option<Lighting>,
    /// By their worlds.
    lights: HashMap<u128, Arc<Light>>,
    /// Why no light can be reused.
    obstacle: Option<&'static str>,
}

impl Light {
    pub fn hash(&self) -> u128 {
        let views = self.views.iter().map(|&(_, hash)| hash).filter(|_| self.has_radiosity);
        hash_of_numbers(b"views", [self.world].into_iter().chain(views))
    }
}

fn obstacle(plan: &RenderPlan) -> Option<&'static str> {
    let (survey, options) = (plan.project.survey(), &plan.project.finder().options);
    let obstacles = [
        (!survey.uses_any(&["photons", "radiosity"]), "the scene has no photons and no radiosity"),
        (
            plan.settings.final_number("quality", options).is_some_and(|quality| quality < 9.0),
            "this quality leaves out photons and radiosity",
        ),
        (plan.effects.manages_own_light, "the scene saves or loads its light by itself"),
        (plan.conduct.passes_state || plan.effects.writes_files, "the scene writes files"),
    ];
    obstacles.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

fn world_at(
    plan: &RenderPlan,
    lighting: &Lighting,
    moment: Moment,
    filler: &mut Filler<'_>,
) -> u128 {
    filler.go_to(moment);
    let [number, total] = plan.numbering(moment.frame).map(u128::from);
    let time = [number, plan.between_frames(moment).map_or(0, f64::to_bits).into()]
        .into_iter()
        .filter(|_| lighting.reads_time);
    hash_of_numbers(
        b"world",
        [plan.shared_hash, lighting.hash(filler), total].into_iter().chain(time),
    )
}

/// Which of `count` frames to gather from. The middle one has most in common with the rest, so it
/// is first, and those that are then gathered together lie far apart.
fn views_among(count: usize) -> impl Iterator<Item = usize> {
    let gaps = count.div_ceil(FRAMES_PER_VIEW).clamp(2, MOST_VIEWS - 1);
    let mut from_middle: Vec<usize> = (0..=gaps).collect();
    from_middle.sort_by_key(|&steps| spread_rank(steps));
    from_middle.into_iter().map(move |steps| (gaps / 2 + steps) % (gaps + 1) * (count - 1) / gaps)
}

impl LightPlan {
    pub fn new(plan: &RenderPlan) -> Self {
        let (project, survey) = (&plan.project, plan.project.survey());
        let obstacle = obstacle(plan);
        let Some(lighting) = obstacle.is_none().then(|| project.scene().lighting(survey)).flatten()
        else {
            return Self {
                obstacle: obstacle.or(Some("the scene has code that kf cannot foresee")),
                ..Self::default()
            };
        };
        let look = |filler: &mut Filler<'_>, frame: u32| {
            let moment = project.moment(Frame(frame));
            (world_at(plan, &lighting, moment, filler), (moment, plan.hash_of(moment, filler)))
        };
        let mut runs: HashMap<u128, Vec<(Moment, u128)>> = HashMap::new();
        for (world, view) in (1..=project.frame_count())
            .into_par_iter()
            .map_init(|| project.filler(""), look)
            .collect::<Vec<_>>()
        {
            runs.entry(world).or_default().push(view);
        }

        let (has_photons, has_radiosity) =
            (survey.uses_any(&["photons"]), survey.uses_any(&["radiosity"]));
        let light = |(world, mut all): (u128, Vec<(Moment, u128)>)| {
            let mut seen = BTreeSet::new();
            all.retain(|&(_, hash)| seen.insert(hash));
            let views = views_among(all.len()).map(|index| all[index]).collect();
            (all.len() >= FEWEST_FRAMES)
                .then(|| (world, Arc::new(Light { world, has_photons, views, has_radiosity })))
        };
        Self {
            lights: runs.into_iter().filter_map(light).collect(),
            lighting: Some(lighting),
            obstacle: None,
        }
    }

    /// The light of a frame, if all of its moments have the same.
    pub fn light_for(
        &self,
        plan: &RenderPlan,
        moments: &[Moment],
        filler: &mut Filler<'_>,
    ) -> Option<Arc<Light>> {
        let lighting = self.lighting.as_ref()?;
        let worlds: BTreeSet<u128> =
            moments.iter().map(|&moment| world_at(plan, lighting, moment, filler)).collect();
        self.lights.get(worlds.first().filter(|_| worlds.len() == 1)?).cloned()
    }

    /// What keeps a frame from sharing its neighbours' light.
    fn reason(&self, plan: &RenderPlan, frame: Frame) -> String {
        let Some(lighting) = &self.lighting else {
            return self.obstacle.unwrap_or_default().into();
        };
        let project = &plan.project;
        let [before, after] =
            [frame.0.max(2) - 1, (frame.0 + 1).min(project.frame_count())].map(|frame| {
                let mut filler = project.filler("");
                filler.go_to(project.moment(Frame(frame)));
                filler
            });
        let changed =
            lighting.values(&before).zip(lighting.values(&after)).find(|(one, other)| one != other);
        match changed {
            Some(((query, _), _)) => format!(
                "{} changes, and may reach more than the camera",
                quoted(project.timeline().graph.subject_of(query))
            ),
            None if lighting.reads_time => {
                "`clock` or `frame_number` may reach more than the camera".into()
            }
            None => "too few frames differ only in their camera".into(),
        }
    }
}

/// What to say of the light of `frames`, which are about to be rendered.
pub fn advice(plan: &RenderPlan, frames: &[Frame]) -> Option<String> {
    if plan.settings.reuses_light {
        let unlit: FrameSet =
            frames.iter().copied().filter(|frame| plan.frames[frame].light.is_none()).collect();
        let reason = plan.lights.reason(plan, unlit.iter().next()?);
        return Some(format!("No light is reused for {unlit}, because {reason}"));
    }
    let (lights, mut filler) =
        ((frames.len() >= FEWEST_FRAMES).then(|| LightPlan::new(plan))?, plan.project.filler(""));
    let lit = frames.iter().filter(|frame| {
        let moments: Vec<Moment> =
            plan.frames[frame].views.iter().map(|view| view.moment).collect();
        lights.light_for(plan, &moments, &mut filler).is_some()
    });
    let lit: FrameSet = lit.copied().collect();
    lit.iter().nth(FEWEST_FRAMES - 1).map(|_| format!("Only the camera moves in {lit}, so `--reuse-light` would work out their light just once"))
}
