//! A long trajectory of many atoms: its memory, and kf's work for a frame against POV-Ray's parse.

use std::fs::File;
use std::io::{BufWriter, Write};

use crate::measure::{Bench, KF, median, ratio};

const STEPS: usize = 1000;

/// The atoms stand near the sites of a grid, which has this many along each axis.
const GRID: [usize; 3] = [25, 20, 20];
const ATOMS: usize = GRID[0] * GRID[1] * GRID[2];
const SPACING: f64 = 2.5;

/// Writes a dump of about 300 MB, in which every step differs.
fn write_dump(bench: &Bench) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut file = BufWriter::new(File::create(bench.path("run.dump")).unwrap());
    for step in 0..STEPS {
        writeln!(file, "ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{ATOMS}").unwrap();
        writeln!(file, "ITEM: BOX BOUNDS pp pp pp").unwrap();
        for sites in GRID {
            writeln!(file, "0 {}", sites as f64 * SPACING).unwrap();
        }
        writeln!(file, "ITEM: ATOMS id type x y z").unwrap();
        for atom in 0..ATOMS {
            let site = [atom % GRID[0], atom / GRID[0] % GRID[1], atom / GRID[0] / GRID[1]];
            let [x, y, z] = site.map(|place| (place as f64 + 0.4 + 0.2 * random.f64()) * SPACING);
            writeln!(file, "{} {} {x:.4} {y:.4} {z:.4}", atom + 1, atom % 2 + 1).unwrap();
        }
    }
    file.flush().unwrap();
}

/// The CPU seconds that POV-Ray reports for parsing the first frame.
fn parse_seconds(bench: &Bench) -> f64 {
    bench.run("povray", "+Iout/run_0001.pov -D -F +W1 +H1 +GSstatistics.txt");
    let statistics = std::fs::read_to_string(bench.path("statistics.txt")).unwrap();
    let (_, after_heading) = statistics.split_once("Parse Time:").unwrap();
    let (before_unit, _) = after_heading.split_once(" CPU-seconds").unwrap();
    before_unit.rsplit(' ').next().unwrap().parse().unwrap()
}

pub fn run() {
    let bench = Bench::on_disk();
    write_dump(&bench);
    bench.write("Script.kfs", "TRAJECTORY:Md:run.dump:elements=Cu,Ni\n");

    let [user, system, kibibytes] = bench.usage("%U %S %M", KF, "Script.kfs").try_into().unwrap();
    let megabytes = kibibytes * 1024.0 / 1e6;
    println!("  peak memory for {STEPS} steps of {ATOMS} atoms: {megabytes:.0} MB");

    // `kf check` indexes the file, and writes no frame.
    let indexing = bench.times(KF, "check Script.kfs").cpu;
    let whole_run = user + system;
    let parsing = STEPS as f64 * median((0..5).map(|_| parse_seconds(&bench)).collect());
    ratio("kf's work for the frames / POV-Ray's parse of them", whole_run - indexing, parsing);
    ratio("the same, with the indexing of the file", whole_run, parsing);

    bench.run("gzip", "-1 run.dump");
    let peak = bench.peak_megabytes("run.dump.gz out --frames 1-20,981-1000");
    println!("  peak memory for the same steps, gzipped: {peak:.0} MB");
}
