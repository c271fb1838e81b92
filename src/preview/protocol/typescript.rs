//! Holds the page's declarations of the protocol to its Rust types.

use std::path::Path;
use std::{env, fs};

use ts_rs::{Config, TS};

use super::*;
use crate::preview::playheads::Playhead;

const HEADING: &str = "// Made from ../protocol/ by `KF_UPDATE=1 cargo test --lib protocol`.\n";

macro_rules! declarations {
    ($config:expr; $($name:ty),* $(,)?) => { [$(<$name as TS>::decl($config)),*] };
}

#[test]
fn the_pages_declarations_are_current() {
    let config = Config::new().with_large_int("number");
    let declarations = declarations!(&config;
        State, Overview, TrackRow, TrackName, Mark, Bar, BarKind, TrimLimits, Framing, TrackSelection,
        Curves, Curve, Key, TextStretch, Moment, Playhead,
        EditRequest, Action, KeyName, ShotEdge, EditAnswer, Challenge,
        PictureName, Viewpoint, Guides, Sketch, Placement, Point, PickRequest, Picked, ViewRequest,
    );
    let mut text = HEADING.to_owned();
    for declaration in declarations {
        text += &format!("\nexport {}\n", declaration.replace(" \n", "\n"));
    }

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/preview/page/protocol.d.ts");
    if env::var_os("KF_UPDATE").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "protocol.d.ts is outdated. {HEADING}");
}
