//! Renders with a fake runner, which is quick enough to try every combination of features.

mod combinations;
mod dry_run;
mod fake_runner;
mod fixture;
mod scenes;
