//! A scratch folder to run kf in, and ways to look at what comes out.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use glam::{DQuat, DVec3};
use kf::Animation;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub const KF: &str = env!("CARGO_BIN_EXE_kf");

/// A small, quick scene with one placeholder, `Slide`.
#[cfg(unix)]
pub const BALL: &str = "#version 3.7;
global_settings { assumed_gamma 1 }
camera { location -z * 6 }
light_source { <5, 9, -9> rgb 1 }
sphere { x * Slide, 1 pigment { rgb <1, 0.2, 0> } }
";

pub const RED: [u8; 3] = [255, 0, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// A scene that is `code`, and then a glowing wall of `pigment` that fills the view.
pub fn wall(code: &str, pigment: &str) -> String {
    format!(
        "#version 3.7; global_settings {{ assumed_gamma 1 }}\n{code}
plane {{ z, 3 pigment {{ {pigment} }} finish {{ emission 1 diffuse 0 ambient 0 }} }}\n"
    )
}

/// A PNG of one colour.
#[cfg(unix)]
pub fn flat_png(colour: [u8; 3]) -> Vec<u8> {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&colour).unwrap();
    png
}

pub fn in_repository(path: &str) -> PathBuf {
    // Under Wine, this adds the drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Every file at any depth with this extension, in order.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let all = entries
        .into_iter()
        .flat_map(|path| if path.is_dir() { files_in(&path, extension) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

pub fn shared(path: &str) -> PathBuf {
    in_repository("../shared")
        .join(path)
        .canonicalize()
        .expect("the shared data should be beside the project")
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self::finish(
            command
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    pub fn finish(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.out, self.err);
        self
    }

    /// Succeeded without a warning.
    #[track_caller]
    pub fn clean(self) -> Self {
        assert_eq!(self.err, "");
        self.ok()
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn fails(self, text: &str) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.out, self.err);
        self.says(text)
    }
}

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds `Script.kfs`, with a SOURCE line added, and `scene.pov`.
    pub fn new(script: &str, scene: impl AsRef<[u8]>) -> Self {
        let folder = Self::empty();
        folder.script(script).write("scene.pov", scene);
        folder
    }

    /// With its subfolders, `depth` deep.
    pub fn copy_of(original: &Path, depth: usize) -> Self {
        fn copy(from: &Path, to: &Path, depth: usize) {
            if from.is_file() {
                return fs::write(to, fs::read(from).unwrap()).unwrap();
            }
            fs::create_dir_all(to).unwrap();
            for entry in from.read_dir().unwrap().map(Result::unwrap).filter(|_| depth > 0) {
                copy(&entry.path(), &to.join(entry.file_name()), depth - 1);
            }
        }
        let folder = Self::empty();
        copy(original, folder.0.path(), depth + 1);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn script(&self, script: &str) -> &Self {
        self.write("Script.kfs", format!("SOURCE:scene.pov\n{script}"))
    }

    #[cfg(unix)]
    pub fn program(&self, name: &str, shell: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{shell}\n"));
        fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
        self
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The sorted names in a subfolder that end in `suffix`.
    pub fn list(&self, name: &str, suffix: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| name.ends_with(suffix));
        names.sort();
        names
    }

    /// `arguments` are split as a shell would split them.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, program: &str, arguments: &str) -> Run {
        Run::of(&mut self.command(program, arguments))
    }

    pub fn kf(&self, arguments: &str) -> Run {
        self.run(KF, arguments)
    }

    /// Runs kf where it cannot find povray. The tests' Windows has none, and needs PATH for its DLLs.
    pub fn kf_without_povray(&self, arguments: &str) -> Run {
        let mut command = self.command(KF, arguments);
        if cfg!(unix) {
            command.env("PATH", self.path("nothing"));
        }
        Run::of(&mut command)
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(KF, arguments).spawn().unwrap()
    }

    #[track_caller]
    pub fn load(&self) -> Loaded {
        Loaded(Animation::load(self.path("Script.kfs")).unwrap_or_else(|error| panic!("{error}")))
    }

    /// The decoded pixels of a PNG.
    #[track_caller]
    pub fn pixels(&self, name: &str) -> Vec<u8> {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(self.bytes(name))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    }

    /// The colour in the corner of a frame's image.
    #[track_caller]
    pub fn colour(&self, frame: u32) -> [u8; 3] {
        *self.pixels(&format!("out/scene_{frame:04}.png")).first_chunk().unwrap()
    }

    /// The numbers that a scene prints through `#debug`, a row for each line that starts with `=`.
    pub fn povray_says(&self, scene: &str) -> Vec<Vec<f64>> {
        self.run("povray", &format!("+I{scene} -D -F +W1 +H1 +GDdebug.txt")).ok();
        let row = |line: &str| line.split(',').map(|number| number.parse().unwrap()).collect();
        self.read("debug.txt").lines().filter_map(|line| line.strip_prefix('=')).map(row).collect()
    }
}

pub struct Loaded(pub Animation);

/// Loads a script that needs no template.
#[track_caller]
pub fn load(script: &str) -> Loaded {
    Folder::new(script, "").load()
}

impl Loaded {
    #[track_caller]
    pub fn parts(&self, name: &str, frame: impl Into<f64>) -> Vec<f64> {
        self.0.sample(name, frame.into()).unwrap_or_else(|error| panic!("{error}")).parts().to_vec()
    }

    #[track_caller]
    pub fn number(&self, name: &str, frame: impl Into<f64>) -> f64 {
        self.parts(name, frame)[0]
    }

    #[track_caller]
    pub fn point(&self, name: &str, frame: impl Into<f64>) -> DVec3 {
        DVec3::from_slice(&self.parts(name, frame))
    }

    #[track_caller]
    pub fn quat(&self, name: &str, frame: impl Into<f64>) -> DQuat {
        DQuat::from_slice(&self.parts(&format!("{name}.quat"), frame))
    }

    /// From a bone's head to its tail.
    pub fn direction(&self, bone: &str, frame: u32) -> DVec3 {
        (self.point(&format!("{bone}.tail"), frame) - self.point(&format!("{bone}.head"), frame))
            .normalize()
    }

    pub fn series(&self, name: &str) -> Vec<f64> {
        (1..=self.0.frame_count()).map(|frame| self.number(name, frame)).collect()
    }

    pub fn frame(&self, frame: u32) -> String {
        let mut bytes = Vec::new();
        self.0.write_frame(frame, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    pub fn warns(&self, text: &str) -> bool {
        self.0.warnings().iter().any(|warning| warning.contains(text))
    }
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}

pub fn vector(v: DVec3) -> String {
    format!("<{},{},{}>", v.x, v.y, v.z)
}

pub fn random_vector(random: &mut fastrand::Rng, size: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| (2.0 * random.f64() - 1.0) * size))
}

/// The degrees between two rotations.
pub fn turn_between(a: DQuat, b: DQuat) -> f64 {
    2.0 * (a.inverse() * b).xyz().length().min(1.0).asin().to_degrees()
}

/// The deadline only stops a broken test from hanging.
#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_so() {
        assert!(Instant::now() < deadline, "gave up waiting");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn signal(process: u32, name: &str) {
    Run::of(Command::new("sh").args(["-c", &format!("kill -{name} {process}")])).ok();
}

/// Text as each kind of editor would save it.
pub fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{windows}").encode_utf16().flat_map(order).collect()
    };
    vec![
        ("a byte-order mark", format!("\u{feff}{text}").into_bytes()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("Windows-1252", encoding_rs::WINDOWS_1252.encode(&windows).0.into_owned()),
        ("CR", text.replace('\n', "\r").into_bytes()),
        ("no last newline", text.trim_end().into()),
        ("blank lines and trailing blanks", text.replace('\n', " \n\n").into_bytes()),
    ]
}
