//! The points of PATH lines, as keys. Only a path's ends have times of their own.

use super::Editor;
use super::keys::{Form, Key};
use super::splices::Splices;
use crate::curve::{Curve, Shape};
use crate::script::PathLine;

const STEADY_SPEED: &str = "a path keeps a steady speed between its ends";

impl<'a> Editor<'a> {
    pub(super) fn points(&self, mut paths: Vec<&'a PathLine>, curve: &Curve) -> Vec<Key<'a>> {
        let Shape::Path(route) = &curve.shape else { return Vec::new() };
        let end = |path: &PathLine, end: usize| {
            self.timed(path.time_spans[end].holding(path.times.value[end]))
        };
        // The route's own order.
        paths.sort_by(|one, other| {
            let compare = |side: usize| end(one, side).value.total_cmp(&end(other, side).value);
            compare(0).then(compare(1))
        });
        let mut keys = Vec::new();
        for (path, times) in paths.into_iter().zip(route.point_times()) {
            let count = path.points.len();
            let comes_back = path.closed && path.points[0].value != path.points[count - 1].value;
            let last = if comes_back { count } else { count - 1 };
            keys.extend((0..=last).map(|index| {
                let key = |time| {
                    self.key(&path.name, time, path.points[index % count], Form::Point(path, index))
                };
                if index == 0 || index == last {
                    return key(end(path, usize::from(index > 0)));
                }
                let key = key(path.time_spans[0].holding(times[index]));
                Key { time_lock: key.line_lock.clone().or(Some(STEADY_SPEED.into())), ..key }
            }));
        }
        keys
    }

    /// A point beside the one at `index`. Beyond an end of the path, it makes the path last longer.
    pub(super) fn add_point(
        &self,
        path: &PathLine,
        index: usize,
        time: f64,
        value: &str,
    ) -> Splices {
        let [first, last] = path.times.value.map(|end| end.frame(&self.script.timeline.timing));
        let beside = path.points[index.min(path.points.len() - 1)].span;
        let mut splices = vec![if time < first {
            self.before(beside, &[value])
        } else {
            self.behind(beside, &[value])
        }];
        if !(first..=last).contains(&time) {
            let end = path.time_spans[usize::from(time > last)];
            self.time_lock(end).map_or(Ok(()), Err)?;
            splices.push((end, self.spell_time(time, end)));
        }
        Ok(splices)
    }

    pub(super) fn delete_point(&self, path: &PathLine, index: usize) -> Splices {
        if path.points.len() <= 2 {
            return Err("a path needs two points".into());
        }
        Ok(vec![self.removal(path.points[index % path.points.len()].span)])
    }
}
