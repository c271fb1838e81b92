//! Runs a script's simulation for one load, unless it has been kept.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::context::LoadContext;
use super::stored_bakes::StoredBakes;
use crate::bake::BakeKey;
use crate::diagnostic::Diagnostic;
use crate::interrupt;
use crate::measure::MeasureOptions;
use crate::physics::WorldMotion;
use crate::timeline::{BakeContext, StepWatcher, WorldHost};

const STORED: StoredBakes = StoredBakes { folder: "simulations", version: 1 };

/// How many simulations stay in memory. A film has one for each shot, and an edit may be undone.
const MOST_RECENT: usize = 4;

/// How often a simulation looks whether its files have been edited.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// The simulations that were used last, the latest first.
#[derive(Debug, Default)]
pub struct RecentWorlds(Mutex<Vec<(BakeKey, Arc<WorldMotion>)>>);

impl RecentWorlds {
    fn list(&self) -> MutexGuard<'_, Vec<(BakeKey, Arc<WorldMotion>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn find(&self, key: BakeKey) -> Option<Arc<WorldMotion>> {
        self.list().iter().find(|(known, _)| *known == key).map(|(_, motion)| Arc::clone(motion))
    }

    fn add(&self, key: BakeKey, motion: &Arc<WorldMotion>) {
        let mut list = self.list();
        list.retain(|(known, _)| *known != key);
        list.insert(0, (key, Arc::clone(motion)));
        list.truncate(MOST_RECENT);
    }
}

/// A simulation is treated as a measurement is: it is kept in the same output folder, and a load that
/// may not start povray may not start it either.
pub struct Simulator<'a> {
    pub context: &'a LoadContext<'a>,
    pub options: &'a MeasureOptions,
}

impl Simulator<'_> {
    pub fn bake_context(&self) -> BakeContext<'_> {
        BakeContext { cache: &self.context.cache.bakes, host: self }
    }
}

impl WorldHost for Simulator<'_> {
    fn kept(&self, key: BakeKey) -> Option<Arc<WorldMotion>> {
        let recent = &self.context.cache.worlds;
        let motion = match recent.find(key) {
            Some(motion) => motion,
            None => Arc::new(STORED.read(self.options, key)?),
        };
        recent.add(key, &motion);
        Some(motion)
    }

    fn keep(&self, key: BakeKey, motion: &Arc<WorldMotion>) {
        self.context.cache.worlds.add(key, motion);
        STORED.write(self.options, key, motion.as_ref());
    }

    fn start(&self, steps: usize) -> Option<StepWatcher<'_>> {
        if self.options.uses_only_cache {
            return None;
        }
        let progress =
            self.options.watcher.as_ref().map(|watcher| watcher.start("Simulating", steps));
        let files = self.context.files.sources().revisions();
        let mut last_look = Instant::now();
        Some(Box::new(move || {
            if let Some(progress) = &progress {
                progress(1);
            }
            if let Err(cause) = interrupt::check() {
                return ControlFlow::Break(Diagnostic::error(cause.to_string()));
            }
            if self.options.yields_to_edits && last_look.elapsed() > TIME_BETWEEN_LOOKS {
                last_look = Instant::now();
                if files.changed().next().is_some() {
                    return ControlFlow::Break(Diagnostic::error(
                        "a file has changed, so the simulation starts again",
                    ));
                }
            }
            ControlFlow::Continue(())
        }))
    }
}
