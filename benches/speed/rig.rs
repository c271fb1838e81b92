//! Skeletons and IK.

use std::fmt::Write;

use crate::measure::{Bench, KF, median, race_against_copy, ratio};

/// A hub with limbs of three bones. The first four reach for moving targets, the rest are keyed,
/// and the hub turns and travels, so that every bone's numbers change on every frame.
fn rig(bones: usize, frames: usize) -> Bench {
    let mut script = format!(
        "FRAMES:{frames}\nBONE:B0:head=<0,1,0>\nKEYS:B0.rotate:1=<5,0,3>:25=<-5,40,-3>\nLOOP:B0.\
         rotate:pingpong\nANIMATIONPOINT:B0.translate:1:end:<0,0,0>:<90,0,40>\n"
    );
    for bone in 1..bones {
        let _ = match bone % 3 {
            1 => writeln!(script, "BONE:B{bone}:parent=B0:length=1:rotate=<0,{},10>", 17 * bone),
            2 if bone < 12 => writeln!(
                script,
                "BONE:B{bone}:parent=B{}:length=1:hinge=z:limit.z=-150..0\nIK:B{bone}:target=B0.\
                 head + <1, 0.5 * sin(time + {bone}), 0.7>:pole=<0,50,0>",
                bone - 1
            ),
            _ => writeln!(
                script,
                "BONE:B{bone}:parent=B{}:length=1\nKEYS:B{bone}.angle:1=0:13={bone}:25=0\nLOOP:\
                 B{bone}.angle:repeat",
                bone - 1
            ),
        };
    }
    let mut scene = "#declare Limb = cylinder { 0, x, 0.1 pigment { rgb 1 } }\n".to_owned();
    scene.extend((0..bones).map(|bone| format!("object {{ Limb B{bone}.world }}\n")));
    Bench::new(&script, &scene)
}

/// A limited arm whose target circles a point.
fn limited_arm(centre: &str) -> Bench {
    let script = format!(
        "FRAMES:40000\nBONE:A:length=1:limit.x=-30..30:limit.y=-60..60:limit.z=-45..80\nBONE:B:parent=A:length=1:hinge=z:limit.z=-130..0\n\
         BONE:C:parent=B:length=0.6:limit.x=0..0:limit.y=-30..30:limit.z=-60..60\nIK:C:chain=3:target={centre} + 0.2 * <sin(time), cos(time), sin(3 * time)>\n"
    );
    Bench::new(&script, "C.world")
}

/// The median time to solve every frame of a limited arm whose target circles `centre`.
fn seconds_to_solve(centre: &str) -> f64 {
    let bench = limited_arm(centre);
    median((0..5).map(|_| bench.seconds(KF, "values Script.kfs C.tail")).collect())
}

pub fn run() {
    let within = seconds_to_solve("<1.8, 0.3, 0>");
    for (place, centre) in
        [("behind it", "<-1.5, 0, 0.5>"), ("too close", "<0.1, 0.3, 0>"), ("too far", "<1, 3, 2>")]
    {
        ratio(
            &format!("limited IK, a target {place} / one in reach"),
            seconds_to_solve(centre),
            within,
        );
    }
    let [times] = race_against_copy(11, [&rig(60, 10_000)]);
    ratio("10,000 frames, 60 bones, 4 IK chains / cp -r", times.kf, times.copy);
    let [few, many] = race_against_copy(5, [&rig(600, 1000), &rig(6000, 1000)]);
    ratio("6,000 bones / 600", many.kf, few.kf);
}
