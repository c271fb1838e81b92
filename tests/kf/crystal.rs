//! Makes the data of the `crystal` example: a lithium atom that hops through germanium.
//!
//! The motion comes from formulas, and not from a simulation. `KF_WRITE_CRYSTAL=1 cargo test crystal`
//! writes the file afresh.

use std::f64::consts::PI;

use glam::{DVec3, UVec3};

use crate::support::{in_repository, random_vector};

/// A quarter of the edge of germanium's cubic cell, in ångströms. Sites are given in these.
const QUARTER: f64 = 5.658 / 4.0;
const FAR_CORNER: UVec3 = UVec3::new(12, 4, 8);

/// The gaps in the lattice where the lithium rests, in order.
const RESTS: [[u32; 3]; 7] =
    [[3, 3, 3], [4, 2, 4], [5, 3, 5], [6, 2, 6], [7, 1, 5], [8, 2, 4], [9, 1, 3]];
const STEPS_IN_A_HOP: usize = 8;
const FEMTOSECONDS_IN_A_STEP: usize = 25;

/// The energy that a hop takes, in electronvolts.
const BARRIER: f64 = 0.5;

/// How far an atom vibrates along each axis, and how far the lithium pushes one that is a bond's
/// length away.
const VIBRATION: f64 = 0.06;
const PUSH: f64 = 0.2;
const BOND_LENGTH: f64 = 2.45;

/// The sites of a diamond lattice, but for those that would hang by one bond.
fn lattice() -> Vec<DVec3> {
    let mut sites = Vec::new();
    for x in 0..=FAR_CORNER.x {
        for y in 0..=FAR_CORNER.y {
            for z in 0..=FAR_CORNER.z {
                if x % 2 == y % 2 && x % 2 == z % 2 && (x + y + z) % 4 == 3 * (x % 2) {
                    sites.push(UVec3::new(x, y, z).as_dvec3() * QUARTER);
                }
            }
        }
    }
    let all = sites.clone();
    sites.retain(|site| {
        all.iter().filter(|other| (other.distance(*site) - BOND_LENGTH).abs() < 0.1).count() > 1
    });
    sites
}

fn atom_line(symbol: &str, position: DVec3) -> String {
    format!("{symbol} {:.3} {:.3} {:.3}\n", position.x, position.y, position.z)
}

fn step_text(step: usize, sites: &[DVec3]) -> String {
    let hop = (step / STEPS_IN_A_HOP).min(RESTS.len() - 2);
    let time_in_hop = (step - hop * STEPS_IN_A_HOP) as f64 / STEPS_IN_A_HOP as f64;
    let progress = (1.0 - libm::cos(PI * time_in_hop)) / 2.0;
    let [from, to] = [hop, hop + 1].map(|rest| UVec3::from(RESTS[rest]).as_dvec3() * QUARTER);
    let lithium = from.lerp(to, progress);
    let energy = BARRIER * libm::pow(libm::sin(PI * progress), 2.0);

    let time = step * FEMTOSECONDS_IN_A_STEP;
    let mut text = format!("{}\n", sites.len() + 1);
    text += &format!("Properties=species:S:1:pos:R:3 time={time} energy={energy:.3}\n");
    text += &atom_line("Li", lithium);
    // The same seed gives each atom the same phases in every step.
    let mut random = fastrand::Rng::with_seed(32);
    for &site in sites {
        let phases = random_vector(&mut random, PI) + step as f64;
        let away = site - lithium;
        let push = PUSH * libm::pow(BOND_LENGTH / away.length(), 3.0);
        let position = site + phases.map(libm::sin) * VIBRATION + away.normalize() * push;
        text += &atom_line("Ge", position);
    }
    text
}

#[test]
fn the_crystal_example_has_the_data_that_these_formulas_give() {
    let sites = lattice();
    let last_step = STEPS_IN_A_HOP * (RESTS.len() - 1);
    let text: String = (0..=last_step).map(|step| step_text(step, &sites)).collect();
    let path = in_repository("examples/crystal/hop.xyz");
    if std::env::var_os("KF_WRITE_CRYSTAL").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text);
}
