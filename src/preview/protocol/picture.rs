//! What the page asks about the scene's space, in order to draw over the picture and to work in it.
//!
//! Points and vectors are in the world's space, unless they are said to be values.

use serde::{Deserialize, Serialize};

/// One frame's picture.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PictureName {
    pub frame: u32,
    /// The width and the height in pixels, which some scenes' cameras depend on.
    pub size: [usize; 2],
}

/// A camera, with the vectors of POV-Ray's `camera` statement.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Viewpoint {
    pub is_orthographic: bool,
    pub location: [f64; 3],
    pub direction: [f64; 3],
    pub up: [f64; 3],
    pub right: [f64; 3],
    /// The point straight ahead, about which the view orbits.
    pub pivot: [f64; 3],
}

/// The answer of `/guides`: all that the page draws over one picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Guides {
    /// The id of the shot that the picture shows most of.
    pub shot: Option<String>,
    pub viewpoint: Viewpoint,
    /// The axis of an orbit.
    pub up_axis: [f64; 3],
    /// The lowest and the highest corner of the box around each part of the scene.
    pub boxes: Vec<[[f64; 3]; 2]>,
    pub sketch: Sketch,
    /// Where each path is drawn whose values are not points of the world.
    pub path_placements: Vec<(String, Placement)>,
    pub points: Vec<Point>,
}

/// The guides that the script alone gives, and that can therefore follow a drag.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sketch {
    /// The head and the tail of each bone, and the point where it joins its parent.
    pub bones: Vec<[[f64; 3]; 3]>,
    /// The name of each path, with values along it.
    pub paths: Vec<(String, Vec<[f64; 3]>)>,
}

/// The transform from a value in the script to a point of the world.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Placement {
    pub axes: [[f64; 3]; 3],
    pub origin: [f64; 3],
}

/// A point of a path, a target, or a translation.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Point {
    /// The name of its path, or else the start of its line.
    pub name: String,
    /// Its id among its path's keys, if it is a point of a path.
    pub key: Option<String>,
    /// The track that a drag would give a key, if it is a target or a translation that has one.
    pub keyed_track: Option<String>,
    pub value: [f64; 3],
    pub placement: Placement,
    /// Why it cannot be dragged.
    pub lock: Option<String>,
}

/// What is sent to `/pick`: a ray through a picture.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PickRequest {
    pub picture: PictureName,
    pub origin: [f64; 3],
    pub direction: [f64; 3],
}

/// The thing that a ray meets first.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picked {
    pub name: String,
    /// Its file and its line, unless kf adds it to the scene.
    pub place: Option<String>,
    pub point: [f64; 3],
}

/// What is sent to `/view`, for a draft of a frame from another viewpoint.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ViewRequest {
    pub picture: PictureName,
    pub viewpoint: Viewpoint,
}
