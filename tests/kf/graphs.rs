//! GRAPH.

use crate::labels::video_frames;
use crate::support::{Folder, wall};

const WIDTH: usize = 240;
const HEIGHT: usize = 160;

/// The column and the row of each pixel that has the first curve's colour, which is sky blue.
fn curve_pixels(frame: &[u8]) -> Vec<[usize; 2]> {
    let mut found = Vec::new();
    for (index, pixel) in frame.chunks(3).enumerate() {
        if pixel[2] > 170 && pixel[0] < 100 {
            found.push([index % WIDTH, index / WIDTH]);
        }
    }
    found
}

/// The column with the most light pixels, to the right of the upright axis at `axis`.
fn cursor_column(frame: &[u8], axis: usize) -> usize {
    let columns = axis + 1..WIDTH;
    let rows = 0..HEIGHT;
    let light_in =
        |column: &usize| rows.clone().filter(|row| frame[(row * WIDTH + column) * 3] > 180).count();
    columns.max_by_key(light_in).unwrap()
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_graph_plots_its_track_under_a_moving_cursor_and_renders_nothing() {
    let folder = Folder::new("FRAMES:5", wall("", "rgb 0"));
    folder.kf(&format!("render Script.kfs --size {WIDTH}x{HEIGHT}")).clean();
    folder.script("FRAMES:5\nKEYS:Energy:1=0:2=9:5=0\nGRAPH:Energy:size=1:label=\"E\"");
    folder.kf(&format!("render Script.kfs --size {WIDTH}x{HEIGHT}")).clean().says(" 0 rendered");
    let frames = video_frames(&folder, "Script.kfs", [WIDTH, HEIGHT]);

    let curve = curve_pixels(&frames[2]);
    let left = curve.iter().map(|[column, _]| *column).min().unwrap();
    let right = curve.iter().map(|[column, _]| *column).max().unwrap();
    let quarter = (right - left) / 4;
    let [peak, _] = curve.into_iter().min_by_key(|[_, row]| *row).unwrap();
    assert!(peak.abs_diff(left + quarter) <= 3, "{peak} in {left}..{right}");
    for (index, frame) in frames.iter().enumerate().skip(1) {
        let cursor = cursor_column(frame, left);
        assert!(cursor.abs_diff(left + index * quarter) <= 4, "{cursor} in {left}..{right}");
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_graph_keeps_its_times_and_its_corner_in_a_shot_and_in_a_film() {
    let folder = Folder::new("FRAMES:3\nGRAPH:clock:until=2:at=top-left", wall("", "rgb 0"));
    folder.write("film.kfs", "SHOT:Script.kfs\nGRAPH:1 / (frame - 3):from=3");
    let frames = video_frames(&folder, "film.kfs", [WIDTH, HEIGHT]);

    let mut lit_halves = Vec::new();
    for frame in frames {
        let (top, bottom) = frame.split_at(frame.len() / 2);
        lit_halves.push([top, bottom].map(|half| half.iter().any(|&level| level > 0)));
    }
    assert_eq!(lit_halves, [[true, false], [false, false], [false, true]]);
}

#[test]
fn a_note_that_starts_with_graph_stays_a_note() {
    for note in ["GRAPH: see the sketch", "GRAPH: energy", "GRAPH: energy, then speed"] {
        Folder::new(&format!("FRAMES:2\n{note}"), "").kf("check Script.kfs").clean();
    }
    let folder = Folder::new("FRAMES:2\nGRAPH:later\nGRAPH: height: max=3", "");
    folder.kf("Script.kfs").ok().says("this line is ignored");
}

#[test]
fn a_faulty_graph_is_refused() {
    for (line, message) in [
        ("GRAPH:Enrgy:at=top", "did you mean `Energy`?"),
        ("GRAPH:Energy:min=3:max=3", "`max` must be above `min`"),
        ("GRAPH:Energy:size=200", "from 0.1 to 1"),
        ("GRAPH:Energy:x=<1,2>", "expected a number"),
        ("GRAPH:1,2,3,4,5,6,7,8,9:at=top", "at most 8 values"),
    ] {
        let folder = Folder::new(&format!("FRAMES:2\nKEYS:Energy:1=0\n{line}"), "Energy");
        folder.kf("check Script.kfs").fails(message);
    }
}
