//! Reads small files of each form, whose positions were worked out by hand.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use glam::DVec3;
use tempfile::NamedTempFile;

use super::*;
use crate::diagnostic::Diagnostic;

const CUBE: &str = "pp pp ff\n0 10\n0 10\n0 10";

fn open_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Trajectory, Diagnostic> {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    Trajectory::open(file.path(), options)
}

fn open(bytes: impl AsRef<[u8]>, wrapping: Wrapping) -> Trajectory {
    open_with(bytes, &ReadOptions { wrapping, ..ReadOptions::default() }).unwrap()
}

fn error_of(text: &str) -> String {
    open_with(text, &ReadOptions::default()).unwrap_err().to_line()
}

/// A dump with one step for each text of atoms.
fn dump(bounds: &str, columns: &str, steps: &[&str]) -> String {
    let mut text = String::new();
    for (index, atoms) in steps.iter().enumerate() {
        let count = atoms.lines().count();
        text += &format!("ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n{count}\n", 50 * index);
        text += &format!("ITEM: BOX BOUNDS {bounds}\nITEM: ATOMS {columns}\n{atoms}\n");
    }
    text
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_at(trajectory: &Trajectory, id: u64, place: f64, expected: [f64; 3]) {
    let found = trajectory.atom_at(id, trajectory.playhead(place)).unwrap().atom.position;
    assert!(found.distance(DVec3::from(expected)) < 1e-9, "{found}");
}

fn first_atom(text: &str, options: &ReadOptions) -> step::Atom {
    open_with(text, options).unwrap().step(0).unwrap().atoms[0]
}

#[test]
fn an_xyz_comment_may_be_blank_or_free_text() {
    let text = "1\n\nC 1 2 3\n1\nlattice = fcc, E = -3.5 eV\nC 2 2 1.0D+01 extra\n";
    let trajectory = open(text, Wrapping::AsInFile);
    assert_at(&trajectory, 1, 1.0, [1.0, 2.0, 3.0]);
    assert_at(&trajectory, 1, 1.5, [1.5, 2.0, 6.5]);
    assert_eq!(trajectory.overview.timesteps, [1.0, 2.0]);
    assert_eq!(trajectory.overview.quantities["E"].values, [-3.5]);
}

#[test]
fn extended_xyz_names_its_columns_in_any_order() {
    let text = "1\nProperties=velo:R:3:Z:I:1:pos:R:3 Lattice=\"4 0 0 0 4 0 0 0 4\" pbc=\"T F T\"\n3 0 -4 8 5 5 -1\n";
    assert_at(&open(text, Wrapping::Wrap), 1, 1.0, [1.0, 5.0, 3.0]);
    for (column, value) in [("vz", -4.0), ("velo.x", 3.0), ("velo", 5.0), ("v", 5.0), ("4", 8.0)] {
        let options = ReadOptions { value_column: Some(column.into()), ..ReadOptions::default() };
        let atom = first_atom(text, &options);
        assert_eq!(atom.value, value, "{column}");
        assert_eq!(atom.species, Species::of_label("O"));
    }
}

#[test]
fn a_number_in_xyz_is_an_element_unless_lammps_wrote_it_or_elements_are_given() {
    let plain = ReadOptions::default();
    assert_eq!(first_atom("1\n\n2 0 0 0\n", &plain).species, Species::of_label("He"));
    assert_eq!(first_atom("1\nAtoms. Timestep: 7\n2 0 0 0\n", &plain).species, Species::Type(2));
    let elements = ["Cu", "Ni"].map(|symbol| AtomicNumber::of_symbol(symbol).unwrap()).into();
    let named = ReadOptions { elements, ..plain };
    assert_eq!(first_atom("1\n\n2 0 0 0\n", &named).species, Species::of_label("Ni"));
    let error = open_with("1\n\n3 0 0 0\n", &named).unwrap_err();
    assert!(error.to_line().contains("no element for type 3"));
}

#[test]
fn scaled_positions_follow_a_tilted_cell_in_both_of_its_forms() {
    // The cell starts at (1, 2, 3), and its edges are (4, 0, 0), (1, 5, 0) and (-2, 1, 6).
    let tilted = "xy xz yz pp pp pp\n-1 6 1\n2 8 -2\n3 9 1";
    let general = "abc origin pp pp pp\n4 0 0 1\n1 5 0 2\n-2 1 6 3";
    for bounds in [tilted, general] {
        let text = dump(bounds, "id type xs ys zs", &["7 1 0.5 0.2 0.5"]);
        assert_at(&open(text, Wrapping::AsInFile), 7, 1.0, [2.2, 3.5, 6.0]);
    }
}

#[test]
fn image_flags_and_unwrapped_columns_are_used_only_to_unwrap() {
    for (columns, atom) in [
        ("id x y z ix iy iz", "1 1 2 3 2 -1 0"),
        ("id xs ys zs ix iy iz", "1 0.1 0.2 0.3 2 -1 0"),
        ("id xu yu zu x y z", "1 21 -8 3 1 2 3"),
    ] {
        let text = dump(CUBE, columns, &[atom]);
        assert_at(&open(&text, Wrapping::AsInFile), 1, 1.0, [1.0, 2.0, 3.0]);
        assert_at(&open(&text, Wrapping::Unwrap), 1, 1.0, [21.0, -8.0, 3.0]);
    }
    let text = dump(CUBE, "id xsu ysu zsu", &["1 2.1 -0.8 1.3", "1 2.9 -0.8 1.3"]);
    assert_at(&open(&text, Wrapping::AsInFile), 1, 1.5, [25.0, -8.0, 13.0]);
    assert_at(&open(&text, Wrapping::Wrap), 1, 1.0, [1.0, 2.0, 13.0]);
}

#[test]
fn an_atom_goes_the_short_way_only_through_a_periodic_wall() {
    let trajectory = open(dump(CUBE, "id x y z", &["1 9 1 9", "1 3 7 1"]), Wrapping::AsInFile);
    assert_at(&trajectory, 1, 1.125, [9.5, 0.5, 8.0]);
    assert_at(&trajectory, 1, 1.5, [1.0, 9.0, 5.0]);
    assert_at(&trajectory, 1, 2.0, [3.0, 7.0, 1.0]);
}

#[test]
fn unwrapping_counts_every_crossing_whichever_step_is_read_first() {
    let steps = ["1 8 0 0", "1 2 0 0", "1 6 0 0", "1 0 0 0", "1 7 0 0"];
    let trajectory = open(dump(CUBE, "id x y z", &steps), Wrapping::Unwrap);
    for (place, x) in [(5.0, 17.0), (1.5, 10.0), (4.0, 20.0), (3.0, 16.0)] {
        assert_at(&trajectory, 1, place, [x, 0.0, 0.0]);
    }
}

#[test]
fn an_absent_atom_waits_where_it_will_come_or_where_it_went() {
    let steps = ["1 0 0 0", "1 0 0 0", "5 1 1 1\n1 0 0 0", "5 2 2 2", "1 0 0 0", "1 0 0 0"];
    let trajectory = open(dump(CUBE, "id x y z", &steps), Wrapping::AsInFile);
    for (place, at, presence) in
        [(1.0, 1.0, 0.0), (2.25, 1.0, 0.25), (4.25, 2.0, 0.75), (6.0, 2.0, 0.0)]
    {
        assert_at(&trajectory, 5, place, [at; 3]);
        assert_eq!(trajectory.atom_at(5, trajectory.playhead(place)).unwrap().presence, presence);
    }
}

#[test]
fn a_file_cut_anywhere_in_its_last_step_plays_with_a_warning() {
    let steps = ["1 1 1 1\n2 2 2 2", "1 3 3 3\n2 4 4 4"];
    let text = dump(CUBE, "id x y z", &steps);
    let xyz = "2\nfirst\nH 1 1 1\nH 2 2 2\n2\nother\nH 3 3 3\nH 4 4 4\n";
    for text in [text.as_str(), xyz] {
        for end in text.len() / 2 + 1..text.len() - 1 {
            let trajectory = open(&text[..end], Wrapping::AsInFile);
            assert_eq!(trajectory.step_count(), 1, "{end}");
            assert!(trajectory.warning.is_some(), "{end}");
        }
        assert!(open(text.trim_end(), Wrapping::AsInFile).warning.is_some());
        assert!(open(text, Wrapping::AsInFile).warning.is_none());
    }
}

#[test]
fn a_gzipped_file_may_have_several_members_and_be_cut_off() {
    let members = ["1\n\nH 1 0 0\n1\n\nH 2", " 0 0\n", "1\n\nH 3 0 0\n"].map(gzipped).concat();
    let whole = open(&members, Wrapping::AsInFile);
    assert_at(&whole, 1, 2.75, [2.75, 0.0, 0.0]);
    assert_at(&whole, 1, 1.0, [1.0, 0.0, 0.0]);
    let cut = open(&members[..members.len() - 15], Wrapping::AsInFile);
    assert_eq!(cut.step_count(), 2);
    assert!(cut.warning.is_some());
}

#[test]
fn an_error_names_its_line_and_its_cause() {
    for (text, message) in [
        ("2\n\nH 0 0 0\n2\n\nH 0 0 0\n".into(), "line 4: expected 4 columns for atom 2 of 2"),
        ("1\n\nH 0 0 0\nH 0 0 1\n".into(), "line 4: expected the number of atoms"),
        ("1\nc\nH 0 nan 0\n".into(), "line 3: expected a number, found `nan`"),
        ("99999999\n\n".into(), "up to 5000000 atoms"),
        ("1\nLattice=\"1 2 3\"\nH 0 0 0\n".into(), "line 2: `Lattice` needs 9 numbers"),
        (String::new(), "it has no atoms"),
        (dump(CUBE, "id vx vy vz", &["1 0 0 0"]), "line 9: the atoms have no positions"),
        (dump(CUBE, "id x y z", &["4 0 0 0\n4 1 1 1"]), "two atoms with id 4"),
    ] {
        assert!(error_of(&text).contains(message), "{}", error_of(&text));
    }
}

#[test]
fn a_file_that_is_overwritten_after_it_is_indexed_gives_an_error() {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "1\n\nH 1 0 0\n").unwrap();
    let trajectory = Trajectory::open(file.path(), &ReadOptions::default()).unwrap();
    std::fs::write(file.path(), "1\n\nH 2 0 0\n").unwrap();
    assert!(trajectory.step(0).unwrap_err().to_string().contains("overwritten"));
}

#[test]
fn water_has_two_bonds_each_in_two_colours() {
    let trajectory = open("3\n\nO 0 0 0\nH 0.76 0.59 0\nH -0.76 0.59 0\n", Wrapping::AsInFile);
    let mut look = Look::of(&trajectory).unwrap();
    for (bonding, rod_count) in [(Bonding::ByRadii, 4), (Bonding::Within(2.0), 5)] {
        look.bonding = Some(bonding);
        let mut rods = Vec::new();
        let keep_rods = |shape, colour| {
            if matches!(shape, Solid::Rod { .. }) {
                rods.push(colour);
            }
        };
        look.draw(&trajectory, trajectory.playhead(1.0), keep_rods).unwrap();
        assert_eq!(rods.len(), rod_count);
        assert_eq!(rods[..2], [SolidColour::Fixed(0xFF0D0D), SolidColour::Fixed(0xFFFFFF)]);
    }
}
