//! Lets the library's macros run in a scene whose language version is too early to have macros.
//!
//! The version is raised to 3.1 for the library's own code and for each camera, and is then put back.

use crate::pov::{NodeKind, ParsedFile, SyntaxNode};
use crate::scene::files::MaskedSources;

const FIRST_WITH_MACROS: f64 = 3.1;

/// The code that goes before and after a call of the library's.
pub const RAISE: &str = " #declare Kf_Version = version; #if (version < 3.1) #version 3.1; #end ";
pub const RESTORE: &str = " #if (Kf_Version < 3.1) #version Kf_Version; #end ";

/// The code that goes before and after an item's value, which is read in the scene's own version.
/// Before 1.5, `<0 1 -2>` has three parts.
pub const BEGIN_VALUE: &str = " #if (Kf_Version < 1.5) #version Kf_Version; #end ";
pub const END_VALUE: &str = " #if (Kf_Version < 1.5) #version 3.1; #end ";

/// Whether the version may be too early at some place where kf calls a macro.
pub fn may_apply(masked: &MaskedSources<'_>) -> bool {
    let files = masked.files;
    if files.finder.options.number("version").is_some_and(|version| version < FIRST_WITH_MACROS) {
        return true;
    }
    let has_included_camera = files.mentioning("camera").any(|file| file != files.main.id);
    files
        .mentioning("version")
        .any(|file| applies_in(&masked.parsed(file), file == files.main.id, has_included_camera))
}

/// Many includes set an early version and put the scene's back at their end, which does no harm.
fn applies_in(file: &ParsedFile, is_main: bool, has_included_camera: bool) -> bool {
    let mut is_early = false;
    for (index, node) in file.nodes().enumerate() {
        let keyword = node.keyword().word();
        if node.kind() == NodeKind::Directive && keyword == "version" {
            is_early = is_early_version(node);
        }
        let is_opening = is_main && index == 0;
        let may_have_camera = keyword == "camera" || (keyword == "include" && has_included_camera);
        if is_early && (is_opening || may_have_camera) {
            return true;
        }
    }
    is_early
}

fn is_early_version(directive: SyntaxNode<'_>) -> bool {
    let Some(token) = directive.contents().next() else { return false };
    let version = String::from_utf8_lossy(token.bytes).parse();
    version.is_ok_and(|version: f64| version < FIRST_WITH_MACROS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    #[test]
    fn an_early_version_counts_only_where_kf_calls_a_macro() {
        for (code, is_main, expected) in [
            ("#version 3.0; box {} #version 3.7;", true, true),
            ("#version 3.0; box {} #version 3.7;", false, false),
            ("#version 2.0 camera {} #version Earlier;", false, true),
            ("camera {} #version 3.0;", true, true),
            ("#version 3.1; camera {}", true, false),
        ] {
            let file = ParsedFile::new(Sources::default().add_bytes("a.pov".as_ref(), code.into()));
            assert_eq!(applies_in(&file, is_main, false), expected, "{code}");
        }
    }
}
