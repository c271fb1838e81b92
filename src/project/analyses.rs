//! Analyses the sounds that DATA lines name, unless the results have been kept.

use std::path::Path;
use std::sync::Arc;

use super::LoadOptions;
use super::stored_bakes::StoredBakes;
use crate::audio::{self, Analysis, Feature, failure_message};
use crate::bake::{BakeCache, BakeKey, KeyHasher};
use crate::diagnostic::{Diagnostic, Problems, Severity};
use crate::files::{Revision, real_path};
use crate::programs::find_program;
use crate::script::DataLine;

const STORED: StoredBakes = StoredBakes { folder: "sounds", version: 1 };

/// An analysis is treated as a measurement is: it is kept in the same output folder, and a load that may
/// not start povray may not start ffmpeg either.
pub struct Analyser<'a> {
    pub cache: &'a BakeCache,
    pub options: &'a LoadOptions,
}

impl Analyser<'_> {
    /// The analysis for each of the `lines` that name the sound at `path`. If that fails, there are none.
    pub fn analyse_for(
        &self,
        path: &Path,
        lines: &[&DataLine],
        problems: &mut Problems,
    ) -> Vec<Arc<Analysis>> {
        let features: Result<Vec<Feature>, Diagnostic> =
            lines.iter().map(|line| feature_of(line)).collect();
        let analyses = features.and_then(|features| self.analyse(path, &features));
        let analyses = problems
            .note(analyses.map_err(|error| error.or_at(lines[0].file.span)))
            .unwrap_or_default();
        for (line, analysis) in lines.iter().zip(&analyses) {
            if analysis.lacks_pulse() {
                let warning = Diagnostic::warning(
                    "this sound has no clear pulse, so its beats are only evenly spaced",
                );
                problems.push(
                    warning
                        .at(line.file.span)
                        .help("`bpm=` sets their pace; `value=loudness` follows any sound"),
                );
            }
        }
        analyses
    }

    fn analyse(&self, path: &Path, features: &[Feature]) -> Result<Vec<Arc<Analysis>>, Diagnostic> {
        let keys: Vec<BakeKey> = features.iter().map(|feature| key_of(path, feature)).collect();
        if let Some(kept) = keys.iter().map(|&key| self.kept(key)).collect() {
            return Ok(kept);
        }
        if self.options.measuring.uses_only_cache {
            let message = "this sound has not been analysed, so what depends on it is not checked";
            return Err(Diagnostic::new(Severity::Note, message)
                .help("run kf on this script, with the usual output folder"));
        }

        let ffmpeg = find_program("ffmpeg", self.options.ffmpeg.as_deref());
        let ffmpeg = ffmpeg.map_err(|error| {
            error.downcast().unwrap_or_else(|error| Diagnostic::error(error.to_string()))
        })?;
        let fresh = audio::analyse(&ffmpeg, path, features)
            .map_err(|cause| Diagnostic::error(failure_message(path, &cause)))?;
        let fresh: Vec<Arc<Analysis>> = fresh.into_iter().map(Arc::new).collect();
        for (&key, analysis) in keys.iter().zip(&fresh) {
            self.keep(key, analysis);
        }
        Ok(fresh)
    }

    fn kept(&self, key: BakeKey) -> Option<Arc<Analysis>> {
        if let Some(analysis) = self.cache.find(key) {
            return Some(analysis);
        }
        let analysis: Arc<Analysis> = Arc::new(STORED.read(&self.options.measuring, key)?);
        self.cache.keep(key, &analysis, analysis.size());
        Some(analysis)
    }

    fn keep(&self, key: BakeKey, analysis: &Arc<Analysis>) {
        self.cache.keep(key, analysis, analysis.size());
        STORED.write(&self.options.measuring, key, analysis.as_ref());
    }
}

fn feature_of(line: &DataLine) -> Result<Feature, Diagnostic> {
    let clock = line.request.clock.as_ref().map(|(_, column)| column);
    if let Some(column) = clock.or(line.request.by.as_ref()) {
        return Err(Diagnostic::error("a sound has no columns")
            .at(column.span)
            .help("remove this option"));
    }
    let error = Diagnostic::error("a sound has only `value=loudness` and `value=beat`");
    line.feature.ok_or_else(|| error.at(line.request.values[0].span))
}

fn key_of(path: &Path, feature: &Feature) -> BakeKey {
    let mut hasher = KeyHasher::default();
    hasher.debug(&(real_path(path), feature));
    hasher.text(&Revision::of(path).to_string());
    hasher.key()
}
