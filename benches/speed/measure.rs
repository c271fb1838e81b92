//! Timing whole commands in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;

pub const KF: &str = env!("CARGO_BIN_EXE_kf");

/// A folder on tmpfs, where there is one, holding `Script.kfs` and `scene.pov`.
pub struct Bench(TempDir);

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn cores() -> f64 {
    std::thread::available_parallelism().unwrap().get() as f64
}

impl Bench {
    pub fn empty() -> Self {
        Self(tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap())
    }

    pub fn new(script: &str, scene: &str) -> Self {
        let bench = Self::empty();
        fs::write(bench.path("Script.kfs"), format!("SOURCE:scene.pov\n{script}")).unwrap();
        fs::write(bench.path("scene.pov"), scene).unwrap();
        bench
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn seconds(&self, program: &str, arguments: &str) -> f64 {
        let started = Instant::now();
        let status = self.command(program, arguments).status().unwrap();
        assert!(status.success(), "{program} {arguments}: {status}");
        started.elapsed().as_secs_f64()
    }

    /// Runs a program under GNU time, and returns the figures that `format` asks for.
    pub fn usage(&self, format: &str, program: &str, arguments: &str) -> Vec<f64> {
        let mut command = self.command("time", "-o usage -f");
        assert!(
            command.args([format, program]).args(arguments.split(' ')).status().unwrap().success()
        );
        let text = fs::read_to_string(self.path("usage")).unwrap();
        text.split_whitespace().map(|figure| figure.parse().unwrap()).collect()
    }

    pub fn wall_and_cpu(&self, program: &str, arguments: &str) -> [f64; 2] {
        let usage = self.usage("%e %U %S", program, arguments);
        [usage[0], usage[1] + usage[2]]
    }

    /// The wall and CPU seconds of a render into an empty folder.
    pub fn first_render(&self, arguments: &str) -> [f64; 2] {
        self.clear();
        self.wall_and_cpu(KF, arguments)
    }

    pub fn peak_megabytes(&self, arguments: &str) -> f64 {
        self.usage("%M", KF, arguments)[0] * 1024.0 / 1e6
    }

    /// Saves the file that the script reads, and prints how fast it loads and in how much memory.
    pub fn report_loading(&self, what: &str, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
        let megabytes = text.len() as f64 / 1e6;
        let seconds = median((0..7).map(|_| self.seconds(KF, "check Script.kfs")).collect());
        println!("  a {megabytes:.0} MB {what} loads at {:.0} MB/s", megabytes / seconds);
        println!(
            "  peak memory / its size: {:.2}",
            self.peak_megabytes("check Script.kfs") / megabytes
        );
    }

    pub fn clear(&self) {
        for folder in ["out", "copy"] {
            let _ = fs::remove_dir_all(self.path(folder));
        }
    }

    /// The seconds for kf to fill an empty folder, and for `cp -r` to copy it.
    pub fn generate_and_copy(&self) -> [f64; 2] {
        let seconds =
            [self.seconds(KF, "Script.kfs out --deny-warnings"), self.seconds("cp", "-r out copy")];
        self.clear();
        seconds
    }
}

/// The median times of each bench. They take turns, so that a noisy moment falls on all alike.
pub fn race<const N: usize>(rounds: usize, benches: [&Bench; N]) -> [[f64; 2]; N] {
    let rounds: Vec<[[f64; 2]; N]> =
        (0..rounds).map(|_| benches.map(Bench::generate_and_copy)).collect();
    std::array::from_fn(|bench| {
        [0, 1].map(|side| median(rounds.iter().map(|round| round[bench][side]).collect()))
    })
}

pub fn ratio(what: &str, ours: f64, theirs: f64) {
    println!("  {what:<58} {:>7.3}   ({ours:.3} s / {theirs:.3} s)", ours / theirs);
}
