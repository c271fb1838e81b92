//! MODEL.

use super::recording::{AXES, HEIGHT, SCALE, UP};
use crate::diagnostic::Diagnostic;
use crate::file_type::FileType;
use crate::formula::Expression;
use crate::script::spec::{
    Defines, FieldInfo, Line, NameKind, OptionSpec, StatementInfo, StatementSpec, ValueKind,
    ValueSpec, values,
};
use crate::script::syntax::{Field, Name, count, object_name, split_file_name};
use crate::source::Spanned;
use crate::space::ObjectName;

pub const MODEL: StatementSpec<ModelLine> = StatementSpec {
    info: StatementInfo {
        keyword: "MODEL",
        summary: "A mesh, or a glTF model with its skeleton.",
        example: "MODEL:Name:hero.glb:height=1.8",
        fields: &[
            FieldInfo::new("name", ValueKind::NewName, "The figure's name."),
            FieldInfo::new(
                "file",
                ValueKind::File,
                "A .glb, .gltf, .vrm, .stl, .obj or .ply file.",
            ),
        ],
        options: &[
            &HEIGHT, &SCALE, &PARENT, &HIDE, &UP, &AXES, &TINT, &LIGHTS, &GROUND, &POSES, &SWAY,
        ],
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Bone, name: |line| &line.name }),
};

const PARENT: OptionSpec<Name> =
    OptionSpec::new("parent", values::BONE, "A bone that carries the model.");
const HIDE: OptionSpec<Vec<Name>> = OptionSpec::new("hide", NODES, "The nodes to leave out.");

const POSES: OptionSpec<u32> =
    OptionSpec::new("poses", POSE_COUNT, "How many poses each loop has, which a crowd shares.");
const GROUND: OptionSpec<ObjectName> =
    OptionSpec::new("ground", OBJECT, "The object of the scene that it stands and walks on.");
const LIGHTS: OptionSpec<()> =
    OptionSpec::new("lights", values::FLAG, "Brings the model's own lamps.");
const SWAY: OptionSpec<()> =
    OptionSpec::new("sway", values::FLAG, "Lets a VRM's own spring bones swing.");
const TINT: OptionSpec<Expression> = OptionSpec::new(
    "tint",
    values::VECTOR_EXPRESSION,
    "A colour by which all of its own are multiplied.",
);

const POSE_COUNT: ValueSpec<u32> =
    ValueSpec::new(ValueKind::Expression, "a whole number from 1 to 240", "12", pose_count);
const OBJECT: ValueSpec<ObjectName> =
    ValueSpec::new(ValueKind::SceneObject, "an object of the scene", "Hill", object_name);
const NODES: ValueSpec<Vec<Name>> =
    ValueSpec::new(ValueKind::Verbatim, "names between commas", "Hat,Cape", node_names);

/// Every pose of a crowd is in memory at once.
const MOST_POSES: u32 = 240;

#[derive(Debug)]
pub struct ModelLine {
    pub name: Name,
    pub file: Spanned<String>,
    /// The factor on every length. It is never given together with `height`.
    pub scale: Option<f64>,
    pub height: Option<Spanned<f64>>,
    pub parent: Option<Name>,
    /// The nodes to leave out.
    pub hide: Vec<Name>,
    /// Whether z is upward in the file, if the line says.
    pub z_up: Option<bool>,
    /// Whether the file's axes are kept, and not made left-handed.
    pub raw_axes: bool,
    pub tint: Option<Expression>,
    pub brings_lamps: bool,
    pub sways: bool,
    pub poses: Option<Spanned<u32>>,
    pub ground: Option<Spanned<ObjectName>>,
}

fn parse(line: &Line<'_>) -> Result<ModelLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let Some((file, rest)) = split_file_name(&fields).filter(|(file, _)| is_model(&file.value))
    else {
        return Err(line.shape_error("MODEL needs a .glb, .gltf, .vrm, .stl, .obj or .ply file"));
    };

    let mut options = line.options(rest)?;
    Ok(ModelLine {
        name,
        file,
        scale: options.take(&SCALE),
        height: options.take_spanned(&HEIGHT),
        parent: options.take(&PARENT),
        hide: options.take(&HIDE).unwrap_or_default(),
        z_up: options.take(&UP),
        raw_axes: options.take(&AXES).unwrap_or(false),
        tint: options.take(&TINT),
        brings_lamps: options.take_flag(&LIGHTS),
        sways: options.take_flag(&SWAY),
        poses: options.take_spanned(&POSES),
        ground: options.take_spanned(&GROUND),
    })
}

fn is_model(file_name: &str) -> bool {
    FileType::from_name(file_name).is_some_and(FileType::is_model)
}

fn node_names(field: Field<'_>) -> Result<Vec<Name>, Diagnostic> {
    Ok(field.comma_separated().map(Field::to_unquoted).collect())
}

fn pose_count(field: Field<'_>) -> Result<u32, Diagnostic> {
    match count(field)? {
        poses @ ..=MOST_POSES => Ok(poses),
        _ => Err(field.expected(&format!("at most {MOST_POSES} poses"))),
    }
}
