//! Debian's own scenes, beside POV-Ray's loop: three animations, and two camera moves with saved light.

use std::fs;

use crate::measure::{Bench, KF, cores, ratio};

const EXAMPLES: &str = "/usr/share/doc/povray/examples";
const FRAMES: usize = 48;

fn copy_of(folder: &str) -> Bench {
    let bench = Bench::empty();
    bench.seconds("cp", &format!("-r {EXAMPLES}/{folder}/. ."));
    bench
}

pub fn animations() {
    for name in ["camera2", "vect2", "l_o"] {
        let bench = copy_of(&format!("animations/{name}"));
        let [wall, cpu] = bench.first_render(&format!("render {name}.ini --size 320x240"));
        let [loop_wall, loop_cpu] =
            bench.wall_and_cpu("povray", &format!("{name}.ini -D -P -J +W320 +H240"));
        ratio(&format!("{name}: POV-Ray's loop / kf"), loop_wall, wall);
        ratio(&format!("{name}: wall / (the loop's CPU / cores)"), wall, loop_cpu / cores());
        ratio(&format!("{name}: wall / (its own CPU / cores)"), wall, cpu / cores());
    }
}

fn images(bench: &Bench, folder: &str) -> Vec<Vec<f64>> {
    let mut paths: Vec<_> =
        fs::read_dir(bench.path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "png"));
    paths.sort();
    let pixels = |path| {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        bytes.into_iter().map(f64::from).collect()
    };
    paths.into_iter().map(pixels).collect()
}

fn decibels(one: &[f64], other: &[f64]) -> f64 {
    let squares: f64 = one.iter().zip(other).map(|(one, other)| (one - other).powi(2)).sum();
    10.0 * (255.0 * 255.0 * one.len() as f64 / squares).log10()
}

/// The mean change in a value's rate of change. It is capped, so that moving edges count for little.
fn flicker(images: &[Vec<f64>]) -> f64 {
    let jerks = images.windows(3).flat_map(|three| {
        (0..three[0].len())
            .map(|at| (three[0][at] - 2.0 * three[1][at] + three[2][at]).abs().min(8.0))
    });
    jerks.sum::<f64>() / ((images.len() - 2) * images[0].len()) as f64
}

pub fn light() {
    for (folder, name, camera) in [
        ("radiosity", "cornell", "location=<22 + 12 * clock, 27.3, -80 + 15 * clock>"),
        ("advanced/grenadine", "grenadine", "orbit=30 * clock - 15"),
    ] {
        let bench = copy_of(folder);
        fs::write(
            bench.path("Script.kfs"),
            format!("SOURCE:{name}.pov\nFRAMES:{FRAMES}\nCAMERA:{camera}\n"),
        )
        .unwrap();
        let [wall, _] = bench.first_render("render Script.kfs --size 320x240 --reuse-light");
        bench.seconds(KF, "Script.kfs . --ini");
        fs::create_dir(bench.path("fresh")).unwrap();
        let own_loop =
            bench.seconds("povray", &format!("{name}.ini -D +W320 +H240 +A0.3 -J +Ofresh/f.png"));
        ratio(&format!("{name}, {FRAMES} frames: POV-Ray's loop / kf"), own_loop, wall);

        let (reused, fresh) = (images(&bench, "out"), images(&bench, "fresh"));
        let worst = reused
            .iter()
            .zip(&fresh)
            .map(|(reused, fresh)| decibels(reused, fresh))
            .fold(f64::INFINITY, f64::min);
        println!(
            "  the worst frame is {worst:.1} dB from a fresh one; flicker {:.3}, and fresh {:.3}",
            flicker(&reused),
            flicker(&fresh)
        );
    }
}
