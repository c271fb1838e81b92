//! Checks an OBJ file's statements, and writes them again in the form that `tobj` reads rightly.
//!
//! That crate names no line in its errors, and needs all of an object's faces to have the same kinds
//! of index.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};

use super::statements::{Statement, statements};
use crate::diagnostic::quoted;
use crate::model::mesh_file::contents::{UNNAMED_OBJECT, check_triangle_count};

/// What each of the three indices of a face's corner refers to.
const INDEX_NAMES: [&str; 3] = ["vertex", "texture coordinate", "normal"];

/// An OBJ file whose every number parses, and whose every index is in range.
#[derive(Default)]
pub struct CheckedObj {
    /// The text for `tobj`. It asks for one library of materials, which stands for them all.
    pub text: String,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
    /// The name of each material that is used.
    pub material_names: BTreeSet<String>,
    /// The colour of each vertex is in the text, as white where the file gives none.
    pub has_colours: bool,
    /// Whether there are points, lines or curved surfaces, which are left out.
    pub has_other_shapes: bool,
    /// How many vertices, texture coordinates and normals there are.
    pub counts: [usize; 3],
    triangle_count: usize,
    object: String,
    /// Which of the three indices the last face had.
    face_form: [bool; 3],
}

impl CheckedObj {
    pub fn of(original: &str) -> Result<Self> {
        let has_colours = statements(original)
            .any(|statement| statement.keyword() == "v" && statement.words().count() >= 6);
        let mut checked = Self { has_colours, object: UNNAMED_OBJECT.into(), ..Self::default() };
        checked.text += "mtllib all\n";
        for statement in statements(original) {
            checked.add(&statement).with_context(|| format!("line {}", statement.line))?;
        }
        Ok(checked)
    }

    fn add(&mut self, statement: &Statement<'_>) -> Result<()> {
        let rest = statement.rest();
        match statement.keyword() {
            "v" => self.add_vertex(&numbers(statement, 3)?)?,
            "vt" => {
                let parts = numbers(statement, 1)?;
                writeln!(self.text, "vt {} {}", parts[0], parts.get(1).unwrap_or(&"0"))?;
                self.counts[1] += 1;
            }
            "vn" => {
                writeln!(self.text, "vn {}", numbers(statement, 3)?[..3].join(" "))?;
                self.counts[2] += 1;
            }
            "f" => self.add_face(&Vec::from_iter(statement.words()))?,
            "o" | "g" if !rest.is_empty() => {
                rest.clone_into(&mut self.object);
                writeln!(self.text, "o {rest}")?;
            }
            "usemtl" if !rest.is_empty() => {
                self.material_names.insert(rest.to_owned());
                writeln!(self.text, "usemtl {rest}")?;
            }
            "mtllib" if !rest.is_empty() => self.libraries.push(rest.to_owned()),
            "p" | "l" | "curv" | "surf" => self.has_other_shapes = true,
            _ => {}
        }
        Ok(())
    }

    /// A fourth number is a weight that only curves use. Three more are a colour.
    fn add_vertex(&mut self, parts: &[&str]) -> Result<()> {
        write!(self.text, "v {} {} {}", parts[0], parts[1], parts[2])?;
        if self.has_colours {
            write!(self.text, " {}", parts.get(3..6).unwrap_or(&["1"; 3]).join(" "))?;
        }
        self.text.push('\n');
        self.counts[0] += 1;
        Ok(())
    }

    fn add_face(&mut self, corners: &[&str]) -> Result<()> {
        ensure!(corners.len() >= 3, "a face needs three corners, and this has {}", corners.len());
        self.triangle_count += corners.len() - 2;
        check_triangle_count(self.triangle_count)?;

        let form = self.check_corner(corners[0])?;
        for corner in &corners[1..] {
            let is_alike = self.check_corner(corner)? == form;
            ensure!(
                is_alike,
                "{} is not of the same form as {}",
                quoted(corner),
                quoted(corners[0])
            );
        }
        // Naming the object again starts a new mesh.
        if form != self.face_form {
            writeln!(self.text, "o {}", self.object)?;
            self.face_form = form;
        }
        writeln!(self.text, "f {}", corners.join(" "))?;
        Ok(())
    }

    /// Checks a corner such as `3/-1/2` or `3//2`, and tells which indices it has.
    fn check_corner(&self, corner: &str) -> Result<[bool; 3]> {
        let mut form = [false; 3];
        for (kind, written) in corner.split('/').enumerate() {
            if written.is_empty() && kind > 0 {
                continue;
            }
            let (Ok(index), Some(&count)) = (written.parse::<i64>(), self.counts.get(kind)) else {
                bail!("{} is not a face's corner, such as `3` or `3/1/2`", quoted(corner));
            };
            ensure!(
                (1..=count as u64).contains(&index.unsigned_abs()),
                "a face uses {} {index}, but the file has {count} so far",
                INDEX_NAMES[kind]
            );
            form[kind] = true;
        }
        Ok(form)
    }
}

/// A statement's words, which must be at least `needed` numbers.
pub fn numbers<'a>(statement: &'a Statement<'_>, needed: usize) -> Result<Vec<&'a str>> {
    let words: Vec<&str> = statement.words().collect();
    for word in &words {
        ensure!(word.parse::<f64>().is_ok(), "{} is not a number", quoted(word));
    }
    let keyword = statement.keyword();
    ensure!(words.len() >= needed, "`{keyword}` has {} of its {needed} numbers", words.len());
    Ok(words)
}
