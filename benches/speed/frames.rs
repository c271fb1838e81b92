//! Writing frames, which is kf's main job, beside `cp -r` of the same files.

use crate::measure::{Bench, race_against_copy, ratio};

/// The size of an animation.
#[derive(Clone, Copy)]
struct Workload {
    frames: usize,
    tracks: usize,
    ranges_per_track: usize,
    /// Scenery pads the template to at least this size.
    template_bytes: usize,
}

const USUAL: Workload =
    Workload { frames: 10_000, tracks: 20, ranges_per_track: 1, template_bytes: 4096 };

pub fn run() {
    usual_animation();
    many_frames();
    large_template();
    many_tracks();
}

fn usual_animation() {
    let [straight, eased] = race_against_copy(21, [&USUAL.straight(), &USUAL.eased()]);
    ratio("10,000 frames, 4 kB, 20 tracks / cp -r", straight.kf, straight.copy);
    ratio("the same, eased, keyed and computed / cp -r", eased.kf, eased.copy);
    ratio("eased / straight", eased.kf, straight.kf);
}

fn many_frames() {
    let long = Workload { frames: 100_000, ..USUAL }.straight();
    let [few, many] = race_against_copy(3, [&USUAL.straight(), &long]);
    ratio("100,000 frames / 10,000", many.kf, few.kf);

    let peak = long.peak_megabytes("Script.kfs out");
    println!("  peak memory at 100,000 frames: {peak:.1} MB");
}

fn large_template() {
    let small_bench = Workload { frames: 200, template_bytes: 2_000_000, ..USUAL }.straight();
    let large_bench = Workload { frames: 200, template_bytes: 20_000_000, ..USUAL }.straight();
    let [small, large] = race_against_copy(3, [&small_bench, &large_bench]);
    ratio("200 frames of 20 MB / cp -r", large.kf, large.copy);
    ratio("a 20 MB template / 2 MB", large.kf, small.kf);

    let peak = large_bench.peak_megabytes("Script.kfs out");
    println!("  peak memory with the 20 MB template: {peak:.1} MB");
}

fn many_tracks() {
    let hundred = Workload { frames: 1000, tracks: 100, ranges_per_track: 100, template_bytes: 0 };
    let thousand = Workload { tracks: 1000, ..hundred };
    let [few, many] = race_against_copy(5, [&hundred.straight(), &thousand.straight()]);
    ratio("1,000 frames, 1,000 tracks of 100 ranges / cp -r", many.kf, many.copy);
    ratio("1,000 tracks / 100", many.kf, few.kf);
}

impl Workload {
    /// An animation whose tracks are all ranges with no ease.
    fn straight(self) -> Bench {
        let range_length = self.frames / self.ranges_per_track;

        let mut script = format!("FRAMES:{}\n", self.frames);
        for track in 0..self.tracks {
            script += &format!("ANIMATIONPOINT:Track{track}");
            for range in 0..self.ranges_per_track {
                let first = range * range_length + 1;
                let last = (range + 1) * range_length;
                let from = track + range;
                let to = 7 * track + 11;
                script += &format!(":{first}:{last}:{from}:{to}");
            }
            script += "\n";
        }
        Bench::new(&script, &self.template())
    }

    /// An animation with equal numbers of eased ranges, keys, loops and expressions.
    fn eased(self) -> Bench {
        let mut script = format!("FRAMES:{}\n", self.frames);
        for track in 0..self.tracks {
            script += &eased_track(track);
        }
        Bench::new(&script, &self.template())
    }

    fn template(self) -> String {
        const SCENERY: &str =
            "box { <-1, 0.25, -1>, <1, 2, 1> pigment { rgb <0.8, 0.3, 0.1> } } // scenery\n";

        let mut template = String::new();
        for track in 0..self.tracks {
            template += &format!("sphere {{ <Track{track}, {track}, 0>, 1 }}\n");
        }
        while template.len() < self.template_bytes {
            template += SCENERY;
        }
        template
    }
}

fn eased_track(n: usize) -> String {
    match n % 4 {
        0 => format!(
            "ANIMATIONPOINT:Track{n}:1:5000:0:{n}.5:ease-in-out:5001:end:{n}.5:-3:elastic-out\n"
        ),
        1 => format!("KEYS:Track{n}:1=0:900=4:2500=-3:quad-out:7000={n}:end=1\n"),
        2 => format!("KEYS:Track{n}:1=0:13={n}:25=1\nLOOP:Track{n}:offset\n"),
        _ => format!("EXPR:Track{n}:Track{} * sin(time) + Track{}(frame + 12) / 3\n", n - 3, n - 1),
    }
}
