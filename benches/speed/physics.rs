//! Ten seconds of cubes that fall in a heap, against the same steps of rapier alone.

use std::time::Instant;

use rapier3d_f64::math::Vector;
use rapier3d_f64::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

use crate::measure::{Bench, KF};

const SCENE: &str = "#version 3.7; #declare Floor = plane { y, 0 } object { Floor } #declare Cube = box { -0.5, 0.5 }";
const RATE: u32 = 240;
const SECONDS: u32 = 10;

pub fn run() {
    for (count, columns) in [(100, 4), (1000, 7)] {
        let places = heap(count, columns);
        let mut script = format!("FRAMES:{SECONDS}s\nBODY:Floor:fixed");
        for (index, Vector { x, y, z }) in places.iter().enumerate() {
            script += &format!("\nBODY:Box[{index}]:object=Cube:at=<{x},{y},{z}>");
        }
        let bench = Bench::new(&script, SCENE);
        let cold = bench.seconds(KF, "Script.kfs --frames 1");
        let kept = bench.seconds(KF, "Script.kfs --frames 1");
        let alone = rapier_alone(&places);
        println!(
            "  {count} bodies: {cold:.2} s with the measuring, {:.2} times rapier alone; {kept:.2} s once kept",
            cold / alone
        );
    }

    let flag =
        "FRAMES:10s\nPHYSICS:wind=x * 8\nCLOTH:Flag:corners=<0,0,0>,x * 1.5,<1.5,1,0>,y:pin=4..1";
    println!("  a flag: {:.2} s", Bench::new(flag, "").seconds(KF, "Script.kfs --frames 1"));
}

/// Layers of cubes, each a little aside from the one below, so that they tumble.
fn heap(count: u32, columns: u32) -> Vec<Vector> {
    let mut places = Vec::new();
    for index in 0..count {
        let layer = f64::from(index / (columns * columns));
        let x = 1.2 * f64::from(index % columns) + 0.37 * (layer % 3.0);
        let z = 1.2 * f64::from(index / columns % columns) + 0.29 * (layer % 4.0);
        places.push(Vector::new(x, 1.0 + 1.3 * layer, z));
    }
    places
}

/// The seconds that rapier takes with its own defaults, but for the rate and the bounce.
fn rapier_alone(places: &[Vector]) -> f64 {
    let started = Instant::now();
    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = 1.0 / f64::from(RATE);
    let floor = ColliderBuilder::new(rapier3d_f64::prelude::SharedShape::halfspace(Vector::Y));
    world.insert(RigidBodyBuilder::fixed(), floor.restitution(0.1));
    for &place in places {
        let cube = ColliderBuilder::cuboid(0.5, 0.5, 0.5).restitution(0.1);
        world.insert(RigidBodyBuilder::dynamic().translation(place), cube);
    }
    for _ in 0..RATE * SECONDS {
        world.step();
    }
    started.elapsed().as_secs_f64()
}
