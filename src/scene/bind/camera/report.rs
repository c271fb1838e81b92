//! Makes a copy of a scene report its camera, and reads that report.
//!
//! In the copy, each item of each camera becomes a directive that writes a line, such as
//! `camera location 0 2 -6`. No `camera` statement is left, and a declared camera becomes a number.
//! The directives call no macro, so they run under every version of the language.

use glam::{DAffine3, DVec3};

use super::calls::wrap;
use super::reader::{Item, Part, Role, VECTOR_ITEMS, read_cameras};
use crate::scene::edits::Edits;
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::Fill;
use crate::source::Span;
use crate::space::{Camera, CameraItem, CameraRules, Projection};

/// The text that goes before and after a number or a vector in a `#write`. POV-Ray counts digits
/// from the decimal point, so the smallest scenes need many. `vstr` would pad a lone number with
/// zeros, where a camera repeats it.
const NUMBER: [&str; 2] = ["str(", ", 0, 30)"];
const VECTOR: [&str; 2] = ["vstr(3, (<1, 1, 1> * (", ")), \" \", 0, 30)"];

/// Changes every camera into directives that write its items to the open file `Kf_Report`.
pub fn report(masked: &MaskedSources<'_>, files: &SceneFiles, edits: &mut Edits) {
    edits.prepend([Fill::text("#declare Kf_Kept_Cameras = 0; ")]);
    for part in read_cameras(masked).parts {
        match part {
            Part::Opening { span, role } => replace(files, span, opening(role), edits),
            Part::Closing { span, role, needs_semicolon, .. } => {
                replace(files, span, closing(role, needs_semicolon), edits);
            }
            Part::Item(item) => report_item(files, &item, edits),
            Part::Transform(span) => report_transform(files, span, edits),
            Part::Original(span) => report_value(files, "copy", span, NUMBER, edits),
        }
    }
}

fn replace(files: &SceneFiles, span: Span, code: String, edits: &mut Edits) {
    edits.replace(&files.source(span.file), span, vec![Fill::Text(code)]);
}

/// The directive that writes a line with one word.
fn write_word(word: &str) -> String {
    format!(" #write (Kf_Report, \"camera {word}\\n\") ")
}

/// The start of a directive that writes a word and a value.
fn start_line(word: &str) -> String {
    format!(" #write (Kf_Report, \"camera {word} \", ")
}

const END_LINE: &str = ", \"\\n\") ";

fn opening(role: Role) -> String {
    let word = match role {
        Role::Used | Role::UsedCopy => "use",
        Role::Value => "keep",
        Role::Default => "default",
    };
    format!("{}str(version, 0, 2){END_LINE}", start_line(word))
}

fn closing(role: Role, needs_semicolon: bool) -> String {
    let mut code = write_word("end");
    if role == Role::Value {
        code += "#declare Kf_Kept_Cameras = (Kf_Kept_Cameras + 1); (Kf_Kept_Cameras - 1)";
    }
    if needs_semicolon {
        code += ";";
    }
    code
}

fn report_item(files: &SceneFiles, item: &Item, edits: &mut Edits) {
    let keyword = item.keyword.as_str();
    let is_vector = VECTOR_ITEMS.contains(&keyword);
    let mut code = String::from(" ");
    if Projection::named(keyword).is_some() {
        code = write_word(keyword);
    } else if keyword == "angle" && item.value.is_none() {
        code = write_word("angle 0");
    }
    replace(files, item.keyword_span, code, edits);

    let mut unreported = item.keyword_span.moved(item.keyword_span.end, item.end);
    if let Some(value) = item.value
        && (is_vector || keyword == "angle")
    {
        report_value(files, keyword, value, if is_vector { VECTOR } else { NUMBER }, edits);
        unreported.start = value.end;
    }
    if unreported.start < unreported.end {
        wrap(files, unreported, " #if (0) ", " #end ", edits);
    }
}

fn report_value(files: &SceneFiles, word: &str, value: Span, format: [&str; 2], edits: &mut Edits) {
    let [before, after] = format;
    wrap(files, value, &(start_line(word) + before), &format!("{after}{END_LINE}"), edits);
}

/// Reports a transform as the images of the origin and of the three unit points.
fn report_transform(files: &SceneFiles, span: Span, edits: &mut Edits) {
    let [before, after] = VECTOR;
    let images = ["0, 0, 0", "1, 0, 0", "0, 1, 0", "0, 0, 1"]
        .map(|point| format!("{before}Kf_Camera_Step({point}){after}"))
        .join(", \" \", ");
    let start = start_line("transform");
    let code = format!(" }} }} {start}{images}{END_LINE}#undef Kf_Camera_Step ");
    wrap(files, span, " #declare Kf_Camera_Step = function { transform { ", &code, edits);
}

/// The camera that a scene ends up with, from the text that it wrote to `Kf_Report`. Lines about
/// other things are skipped. The result is `None` if a line about a camera is damaged.
pub fn read_camera_report(report: &str) -> Option<Camera> {
    let mut cameras = ReportedCameras {
        in_use: Camera::DEFAULT,
        default: Camera::DEFAULT,
        kept: Vec::new(),
        open_statements: Vec::new(),
    };
    for line in report.lines().filter_map(|line| line.strip_prefix("camera ")) {
        let mut words = line.split_whitespace();
        let word = words.next()?;
        let numbers: Option<Vec<f64>> = words.map(|number| number.parse().ok()).collect();
        cameras.read_line(word, &numbers?)?;
    }
    Some(cameras.in_use)
}

/// The cameras that POV-Ray holds at some point in a scene.
struct ReportedCameras {
    in_use: Camera,
    default: Camera,
    /// The declared cameras, by the numbers that stand for them.
    kept: Vec<Camera>,
    /// A macro among one camera's items may declare another, so statements can nest.
    open_statements: Vec<Statement>,
}

/// A `camera` statement that has not yet ended.
struct Statement {
    role: Role,
    rules: CameraRules,
    start: Camera,
    items: Vec<CameraItem>,
}

impl ReportedCameras {
    fn read_line(&mut self, word: &str, numbers: &[f64]) -> Option<()> {
        match (word, numbers) {
            ("use", &[version]) => self.open(Role::Used, version),
            ("keep", &[version]) => self.open(Role::Value, version),
            ("default", &[version]) => self.open(Role::Default, version),
            ("copy", &[index]) => {
                let statement = self.open_statements.last_mut()?;
                statement.start = *self.kept.get(index as usize)?;
                statement.rules = CameraRules::WrittenOrder;
            }
            ("end", []) => self.close()?,
            _ => self.open_statements.last_mut()?.items.push(read_item(word, numbers)?),
        }
        Some(())
    }

    fn open(&mut self, role: Role, version: f64) {
        let is_old = version < 3.5;
        let rules = if is_old { CameraRules::WrittenOrder } else { CameraRules::FixedOrder };
        // Before version 3.5, a camera carries on from the one before.
        let start = if is_old && role == Role::Used { self.in_use } else { self.default };
        self.open_statements.push(Statement { role, rules, start, items: Vec::new() });
    }

    fn close(&mut self) -> Option<()> {
        let statement = self.open_statements.pop()?;
        let camera = statement.rules.apply(statement.start, &statement.items);
        match statement.role {
            Role::Used | Role::UsedCopy => self.in_use = camera,
            Role::Value => self.kept.push(camera),
            Role::Default => self.default = camera,
        }
        Some(())
    }
}

fn read_item(word: &str, numbers: &[f64]) -> Option<CameraItem> {
    let (triples, _) = numbers.as_chunks();
    let vectors: Vec<DVec3> = triples.iter().copied().map(DVec3::from_array).collect();
    Some(match (word, vectors.as_slice()) {
        ("location", &[point]) => CameraItem::Location(point),
        ("look_at", &[point]) => CameraItem::LookAt(point),
        ("focal_point", &[point]) => CameraItem::FocalPoint(point),
        ("direction", &[vector]) => CameraItem::Direction(vector),
        ("up", &[vector]) => CameraItem::Up(vector),
        ("right", &[vector]) => CameraItem::Right(vector),
        ("sky", &[vector]) => CameraItem::Sky(vector),
        ("angle", []) => CameraItem::Angle(*numbers.first()?),
        ("transform", &[origin, x, y, z]) => {
            CameraItem::Transform(DAffine3::from_cols(x - origin, y - origin, z - origin, origin))
        }
        _ => CameraItem::Projection(Projection::named(word)?),
    })
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;
    use std::sync::Arc;

    use glam::{DVec2, dvec3};
    use rayon::prelude::*;

    use super::*;
    use crate::dependencies::FileFinder;
    use crate::pov::{Installation, Options};
    use crate::source::Sources;

    const BALL: DVec3 = dvec3(0.8, 0.5, 0.3);
    const WIDTH: usize = 96;
    const HEIGHT: usize = 72;

    /// A scene's text with the edits that report its camera.
    fn reporting_copy(scene: &str) -> String {
        let sources = Arc::new(Sources::default());
        let main = sources.add_bytes("scene.pov".as_ref(), scene.into());
        let options = Options::read(&Installation::default(), "nowhere".as_ref(), None, &[]);
        let files = SceneFiles::new(
            Arc::clone(&main),
            Arc::new(FileFinder::new(options, sources, Arc::default())),
        );
        let unedited = Edits::new(Arc::clone(&main));
        let mut edits = unedited.clone();
        edits.prepend([Fill::text("#fopen Kf_Report \"report.txt\" write ")]);
        report(&MaskedSources::new(&files, &unedited), &files, &mut edits);

        let mut slots = edits.slots(main.id).to_vec();
        slots.sort_by_key(|slot| slot.span);
        let mut text = scene.to_owned();
        for slot in slots.iter().rev() {
            let Fill::Text(code) = &edits.fills[slot.fill] else { unreachable!() };
            text.replace_range(slot.span.start..slot.span.end, code);
        }
        text + "\n#fclose Kf_Report"
    }

    /// Where POV-Ray draws the ball through a camera, and where the reported camera puts it.
    fn drawn_and_projected(code: &str) -> [DVec2; 2] {
        let scene = format!(
            "{code}\nsphere {{ <0.8, 0.5, 0.3>, 0.2 texture {{ pigment {{ color rgb <1, 1, 1> }} \
             finish {{ ambient 1 }} }} }}"
        );
        let folder = tempfile::tempdir().unwrap();
        // The reporting copy has the scene's own camera after it, so that one run gives both.
        let both = format!("{}\n{}", reporting_copy(&scene), scene.split_once(';').unwrap().1);
        fs::write(folder.path().join("scene.pov"), both).unwrap();
        let arguments = format!("scene.pov -D +W{WIDTH} +H{HEIGHT} +WT1 +FP +O-");
        let mut povray = Command::new("povray");
        let output = povray.args(arguments.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{code}: {}", String::from_utf8_lossy(&output.stderr));

        let pixels = &output.stdout[output.stdout.len() - WIDTH * HEIGHT * 3..];
        let mut lit = Vec::new();
        for (index, pixel) in pixels.chunks(3).enumerate() {
            if pixel[0] > 0 {
                lit.push(DVec2::new((index % WIDTH) as f64, (index / WIDTH) as f64) + 0.5);
            }
        }
        let drawn = lit.iter().sum::<DVec2>() / lit.len() as f64;
        let report = fs::read_to_string(folder.path().join("report.txt")).unwrap();
        let position = read_camera_report(&report).unwrap().project(BALL).unwrap();
        [drawn, position * DVec2::new(WIDTH as f64, HEIGHT as f64)]
    }

    #[test]
    #[ignore = "needs povray"]
    fn the_reported_camera_puts_a_ball_where_povray_draws_it() {
        let cameras = [
            "#version 3.7; camera { look_at 0 angle 40 right -x * 2 location <1, 2, -6> sky <1, 3, 0> }",
            "#version 3.7; camera { rotate y * 20 location -z * 5 scale <1, 2, 1> normal { bumps 0 } }",
            "#version 3.7; camera { orthographic location <0, 2, -4> look_at 0 }",
            "#version 3.7; camera { orthographic location -z * 4 right x * 5 up y * 3 }",
            "#version 3.7; camera { orthographic location -z * 4 right x * 2 angle look_at y }",
            "#version 3.7; camera { location y * 5 look_at 0 blur_samples 2, 3 }",
            "#version 3.7; #macro Aim(A) look_at A #end #declare Views = array[2];
             #for (I, 0, 1) #declare Views[I] = camera { location <I, 1, -5> Aim(y * I) } #end
             camera { Views[1] rotate z * 30 } camera { Views[0] translate x }",
            "#version 3.7; #default { camera { right x * 2 } } camera { location -z * 4 }",
            "#version 3.1; camera { angle 50 right x * 2 look_at z location -z * 5 rotate x * 9 }
             camera { translate x }",
            "#version 3.0; #declare View = camera { location <0, 1, -4> look_at 0 }
             camera { View orthographic up y * 3 }",
            "#version 1.0; camera { location <1 0 -4> look_at <0 0 0> translate <0 1 -1> }",
        ];
        // povray mostly sleeps, so all run at once.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cameras.len()).build().unwrap();
        pool.install(|| {
            cameras.par_iter().with_max_len(1).for_each(|code| {
                let [drawn, projected] = drawn_and_projected(code);
                assert!(drawn.distance(projected) < 0.5, "{code}: {drawn} and {projected}");
            });
        });
    }

    #[test]
    fn only_sound_lines_about_cameras_are_read() {
        let report = "bounds 1 2\ncamera use 3.70\ncamera location 1 2 3\ncamera end\n";
        assert_eq!(read_camera_report(report).unwrap().location, dvec3(1.0, 2.0, 3.0));
        assert_eq!(read_camera_report(""), Some(Camera::DEFAULT));
        for damaged in
            ["camera end", "camera use 3.7\ncamera up 1", "camera use 3.7\ncamera copy 4"]
        {
            assert_eq!(read_camera_report(damaged), None, "{damaged}");
        }
    }
}
