//! A long trajectory of many atoms: its memory, and kf's work for a frame against POV-Ray's parse.

use std::fs::File;
use std::io::{BufWriter, Write};

use crate::measure::{Bench, KF, median, ratio};

const STEPS: usize = 1000;

/// The atoms stand near the sites of a grid, which has this many along each axis.
const GRID: [usize; 3] = [25, 20, 20];
const ATOMS: usize = GRID[0] * GRID[1] * GRID[2];
const SPACING: f64 = 2.5;

/// How many times one run of POV-Ray parses the atoms, so that its start counts for little.
const PARSES: usize = 20;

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

/// The CPU seconds for POV-Ray to parse one frame's atoms. They are only declared, and a run with
/// none is taken off, so neither its start nor its rendering counts.
fn parse_seconds(bench: &Bench) -> f64 {
    let mut parts =
        bench.path("out/kf-parts").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let atoms = parts.find(|path| path.to_string_lossy().contains("Md_atoms")).unwrap();
    std::fs::copy(atoms, bench.path("atoms.inc")).unwrap();
    let [idle, busy] = [0, PARSES].map(|count| {
        let includes = "#include \"atoms.inc\"\n".repeat(count);
        bench.write("parse.pov", &format!("#version 3.7;\n{includes}sphere {{ 0, 1 }}\n"));
        median((0..3).map(|_| bench.times("povray", "+Iparse.pov -D -F +W1 +H1").cpu).collect())
    });
    (busy - idle) / PARSES as f64
}

pub fn run() {
    let bench = Bench::on_disk();
    write_dump(&bench);
    bench.write("Script.kfs", "TRAJECTORY:Md:run.dump:elements=Cu,Ni\n");

    // The run indexes the file and writes every frame, so a frame bears its share of the indexing.
    let [user, system, kibibytes] = bench.usage("%U %S %M", KF, "Script.kfs").try_into().unwrap();
    println!(
        "  peak memory for {STEPS} steps of {ATOMS} atoms: {:.0} MB",
        kibibytes * 1024.0 / 1e6
    );
    let frame_seconds = (user + system) / STEPS as f64;
    ratio("kf's work for a frame / POV-Ray's parse of it", frame_seconds, parse_seconds(&bench));

    bench.run("gzip", "-1 run.dump");
    let peak = bench.peak_megabytes("run.dump.gz out --frames 1-20,981-1000");
    println!("  peak memory for the same steps, gzipped: {peak:.0} MB");
}
