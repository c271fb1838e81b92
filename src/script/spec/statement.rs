//! The declaration of a statement.

use super::line::Line;
use super::statement_info::StatementInfo;
use crate::diagnostic::Diagnostic;
use crate::script::syntax::Name;

/// A statement whose parser gives a `T`.
pub struct StatementSpec<T> {
    pub info: StatementInfo,
    pub parse: fn(&Line<'_>) -> Result<T, Diagnostic>,
    /// The name that each such line defines, if it defines one.
    pub defines: Option<Defines<T>>,
}

/// What kind of name a statement defines, and where its parsed line holds that name.
pub struct Defines<T> {
    pub kind: NameKind,
    pub name: fn(&T) -> &Name,
}

/// What a name stands for. It decides how an editor colours the name, and where it offers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Track,
    Constant,
    Mark,
    Ease,
    /// A bone, or a figure, which is the bone that carries its joints.
    Bone,
    Pose,
    PoseKeys,
    /// A rope or a cloth.
    SoftBody,
}

/// A name that a line of a script defines.
#[derive(Debug)]
pub struct DefinedName {
    pub name: Name,
    pub kind: NameKind,
    /// The keyword of the line.
    pub keyword: &'static str,
}

impl<T> StatementSpec<T> {
    /// The name that a parsed line defines.
    pub fn defined_name(&self, parsed: &T) -> Option<DefinedName> {
        let defines = self.defines.as_ref()?;
        let name = (defines.name)(parsed).clone();
        Some(DefinedName { name, kind: defines.kind, keyword: self.info.keyword })
    }
}
