//! The page's own files, which are built into kf.

use std::sync::LazyLock;

use xxhash_rust::xxh3::xxh3_64;

pub struct Asset {
    pub route: &'static str,
    pub content_type: &'static str,
    pub text: &'static str,
}

macro_rules! script {
    ($file:literal) => {
        Asset {
            route: concat!("/", $file),
            content_type: "text/javascript; charset=utf-8",
            text: include_str!(concat!("page/", $file)),
        }
    };
}

pub const ASSETS: &[Asset] = &[
    Asset {
        route: "/",
        content_type: "text/html; charset=utf-8",
        text: include_str!("page/index.html"),
    },
    Asset {
        route: "/style.css",
        content_type: "text/css; charset=utf-8",
        text: include_str!("page/style.css"),
    },
    script!("canvas.js"),
    script!("connection.js"),
    script!("controls.js"),
    script!("curves.js"),
    script!("eases.js"),
    script!("edits.js"),
    script!("elements.js"),
    script!("handles.js"),
    script!("holding.js"),
    script!("keys.js"),
    script!("main.js"),
    script!("menu.js"),
    script!("messages.js"),
    script!("moments.js"),
    script!("picture.js"),
    script!("player.js"),
    script!("plot.js"),
    script!("row.js"),
    script!("ruler_handles.js"),
    script!("secret.js"),
    script!("server.js"),
    script!("skeleton.js"),
    script!("sound.js"),
    script!("space/free_view.js"),
    script!("space/overlay.js"),
    script!("space/picking.js"),
    script!("space/points.js"),
    script!("space/scene.js"),
    script!("space/screen.js"),
    script!("space/vectors.js"),
    script!("space/viewpoint.js"),
    script!("timeline.js"),
    script!("window.js"),
];

/// A hash of all the files, by which an open page notices that kf has been upgraded.
pub static PAGE_VERSION: LazyLock<String> = LazyLock::new(|| {
    let texts: String = ASSETS.iter().map(|asset| asset.text).collect();
    format!("{:016x}", xxh3_64(texts.as_bytes()))
});
