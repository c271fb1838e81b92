//! The main job.

use crate::measure::{Bench, race, ratio};

fn scene(tracks: usize, bytes: usize) -> String {
    let mut scene: String =
        (0..tracks).map(|n| format!("sphere {{ <Track{n}, {n}, 0>, 1 }}\n")).collect();
    while scene.len() < bytes {
        scene += "box { <-1, 0.25, -1>, <1, 2, 1> pigment { rgb <0.8, 0.3, 0.1> } } // scenery\n";
    }
    scene
}

fn straight(frames: usize, tracks: usize, ranges: usize, bytes: usize) -> Bench {
    let length = frames / ranges;
    let track = |n: usize| {
        let range =
            |r: usize| format!(":{}:{}:{}:{}", r * length + 1, (r + 1) * length, n + r, 7 * n + 11);
        format!("ANIMATIONPOINT:Track{n}{}\n", (0..ranges).map(range).collect::<String>())
    };
    Bench::new(
        &format!("FRAMES:{frames}\n{}", (0..tracks).map(track).collect::<String>()),
        &scene(tracks, bytes),
    )
}

fn shaped() -> Bench {
    let track = |n: usize| match n % 4 {
        0 => format!(
            "ANIMATIONPOINT:Track{n}:1:5000:0:{n}.5:ease-in-out:5001:end:{n}.5:-3:elastic-out\n"
        ),
        1 => format!("KEYS:Track{n}:1=0:900=4:2500=-3:quad-out:7000={n}:end=1\n"),
        2 => format!("KEYS:Track{n}:1=0:13={n}:25=1\nLOOP:Track{n}:offset\n"),
        _ => format!("EXPR:Track{n}:Track{} * sin(time) + Track{}(frame + 12) / 3\n", n - 3, n - 1),
    };
    Bench::new(
        &format!("FRAMES:10000\n{}", (0..20).map(track).collect::<String>()),
        &scene(20, 4096),
    )
}

pub fn run() {
    let main = straight(10_000, 20, 1, 4096);
    let [[kf, cp], [eased, eased_cp]] = race(21, [&main, &shaped()]);
    ratio("10,000 frames, 4 kB, 20 tracks / cp -r", kf, cp);
    ratio("the same, eased, keyed and computed / cp -r", eased, eased_cp);
    ratio("eased / straight", eased, kf);

    let long = straight(100_000, 20, 1, 4096);
    let [[few, _], [many, _]] = race(3, [&main, &long]);
    ratio("100,000 frames / 10,000", many, few);
    println!("  peak memory at 100,000 frames: {:.1} MB", long.peak_megabytes("Script.kfs out"));
    long.clear();

    let large = straight(200, 20, 1, 20_000_000);
    let [[small, _], [kf, cp]] = race(3, [&straight(200, 20, 1, 2_000_000), &large]);
    ratio("200 frames of 20 MB / cp -r", kf, cp);
    ratio("a 20 MB template / 2 MB", kf, small);
    println!(
        "  peak memory with the 20 MB template: {:.1} MB",
        large.peak_megabytes("Script.kfs out")
    );
    large.clear();

    let [[few, _], [kf, cp]] =
        race(5, [&straight(1000, 100, 100, 0), &straight(1000, 1000, 100, 0)]);
    ratio("1,000 frames, 1,000 tracks of 100 ranges / cp -r", kf, cp);
    ratio("1,000 tracks / 100", kf, few);
}
