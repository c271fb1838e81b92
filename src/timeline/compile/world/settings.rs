//! PHYSICS: joins the options of its lines.

use std::collections::HashMap;

use crate::diagnostic::Problems;
use crate::script::Script;
use crate::source::Spanned;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::option_given_twice;

pub fn add_settings(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) {
    let mut given: Vec<Spanned<&'static str>> = Vec::new();
    for line in script.physics_lines() {
        if let Some(gravity) = line.gravity {
            builder.graph.world.gravity = gravity.value;
            given.push(gravity.span.holding("gravity"));
        }
        if let Some(rate) = line.rate {
            builder.graph.world.rate = rate.value;
            given.push(rate.span.holding("rate"));
        }
        if let Some(wind) = &line.wind {
            builder.graph.world.wind =
                builder.add_option_track("PHYSICS:wind".into(), &wind.value, &[3], problems);
            given.push(wind.span.holding("wind"));
        }
    }

    let mut places = HashMap::new();
    for option in given {
        if let Some(first) = places.insert(option.value, option.span) {
            problems.push(option_given_twice(option, first));
        }
    }
}
