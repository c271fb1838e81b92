//! Times whole commands in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

/// The path of the kf that is measured.
pub const KF: &str = env!("CARGO_BIN_EXE_kf");

/// A scratch folder in which commands run. It is in memory where the machine allows.
///
/// A command's arguments are given as one text, which is split at its blanks.
pub struct Bench(TempDir);

/// The seconds that a command took.
#[derive(Clone, Copy)]
pub struct RunTimes {
    pub wall: f64,
    /// The user and system time on all cores, with that of the command's children.
    pub cpu: f64,
}

/// The seconds for kf to fill an empty folder with frames, and for `cp -r` to copy that folder.
#[derive(Clone, Copy)]
pub struct GenerateTimes {
    pub kf: f64,
    pub copy: f64,
}

impl Bench {
    pub fn empty() -> Self {
        Self(tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap())
    }

    /// A folder for files that are too large to keep in memory.
    pub fn on_disk() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `scene.pov`, and a `Script.kfs` with that as its SOURCE.
    pub fn new(script: &str, scene: &str) -> Self {
        let bench = Self::empty();
        bench.write("Script.kfs", &format!("SOURCE:scene.pov\n{script}"));
        bench.write("scene.pov", scene);
        bench
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Removes the output of earlier runs.
    pub fn clear(&self) {
        for folder in ["out", "copy"] {
            let _ = fs::remove_dir_all(self.path(folder));
        }
    }

    /// A silent command that will run in this folder.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// Runs a program, which must succeed.
    pub fn run(&self, program: &str, arguments: &str) {
        let status = self.command(program, arguments).status().unwrap();
        assert!(status.success(), "{program} {arguments}: {status}");
    }

    /// What a program prints, if it succeeds.
    pub fn output(&self, program: &str, arguments: &str) -> Option<String> {
        let output = self.command(program, arguments).stdout(Stdio::piped()).output().unwrap();
        if output.status.success() { String::from_utf8(output.stdout).ok() } else { None }
    }

    /// The wall time of one run.
    pub fn seconds(&self, program: &str, arguments: &str) -> f64 {
        let started = Instant::now();
        self.run(program, arguments);
        started.elapsed().as_secs_f64()
    }

    /// The median wall time of several runs.
    pub fn median_seconds(&self, runs: usize, program: &str, arguments: &str) -> f64 {
        median((0..runs).map(|_| self.seconds(program, arguments)).collect())
    }

    /// Runs a program under GNU time, and returns the figures that `format` asks for.
    pub fn usage(&self, format: &str, program: &str, arguments: &str) -> Vec<f64> {
        let mut command = self.command("time", "-o usage -f");
        command.args([format, program]).args(arguments.split_whitespace());
        let status = command.status().unwrap();
        assert!(status.success(), "{program} {arguments}: {status}");

        let text = fs::read_to_string(self.path("usage")).unwrap();
        text.split_whitespace().map(|figure| figure.parse().unwrap()).collect()
    }

    /// The wall and CPU time of one run.
    pub fn times(&self, program: &str, arguments: &str) -> RunTimes {
        let [wall, user, system] = self.usage("%e %U %S", program, arguments).try_into().unwrap();
        RunTimes { wall, cpu: user + system }
    }

    /// The times of a run of kf with no earlier output to reuse.
    pub fn first_render(&self, arguments: &str) -> RunTimes {
        self.clear();
        self.times(KF, arguments)
    }

    /// The most memory that a run of kf takes.
    pub fn peak_megabytes(&self, arguments: &str) -> f64 {
        let kibibytes = self.usage("%M", KF, arguments)[0];
        kibibytes * 1024.0 / 1e6
    }

    /// Saves the file that the script reads, and prints how fast it loads and in how much memory.
    pub fn report_loading(&self, what: &str, name: &str, text: &str) {
        self.write(name, text);
        let megabytes = text.len() as f64 / 1e6;

        let seconds = self.median_seconds(7, KF, "check Script.kfs");
        println!("  a {megabytes:.0} MB {what} loads at {:.0} MB/s", megabytes / seconds);

        let peak = self.peak_megabytes("check Script.kfs");
        println!("  peak memory / its size: {:.2}", peak / megabytes);
    }

    fn generate_and_copy(&self) -> GenerateTimes {
        let kf = self.seconds(KF, "Script.kfs out --deny-warnings");
        let copy = self.seconds("cp", "-r out copy");
        self.clear();
        GenerateTimes { kf, copy }
    }
}

/// The median times of each bench. They take turns, so that a noisy moment falls on all alike.
pub fn race_against_copy<const N: usize>(
    rounds: usize,
    benches: [&Bench; N],
) -> [GenerateTimes; N] {
    let rounds: Vec<[GenerateTimes; N]> =
        (0..rounds).map(|_| benches.map(Bench::generate_and_copy)).collect();
    std::array::from_fn(|bench| GenerateTimes {
        kf: median(rounds.iter().map(|round| round[bench].kf).collect()),
        copy: median(rounds.iter().map(|round| round[bench].copy).collect()),
    })
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// How many cores the machine has.
pub fn cores() -> f64 {
    std::thread::available_parallelism().unwrap().get() as f64
}

/// Prints the ratio of two times in seconds, and the times themselves.
pub fn ratio(what: &str, dividend: f64, divisor: f64) {
    println!("  {what:<58} {:>7.3}   ({dividend:.3} s / {divisor:.3} s)", dividend / divisor);
}

/// A file of the public data beside the project.
pub fn shared_file(path: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)).unwrap()
}
