//! The names of files, as fields of a statement.

use super::field::Field;
use crate::source::Spanned;

/// Whether two fields are one Windows path, which was split at the colon after its drive letter.
pub fn is_drive_and_path(drive: Field<'_>, path: Field<'_>) -> bool {
    drive.text.len() == 1 && path.text.starts_with(['\\', '/'])
}

/// Takes the name of a file from the front of `fields`, and gives the fields after it too.
pub fn split_file_name<'f, 'a>(
    fields: &'f [Field<'a>],
) -> Option<(Spanned<String>, &'f [Field<'a>])> {
    match fields {
        [drive, path, rest @ ..] if is_drive_and_path(*drive, *path) => {
            let whole = format!("{}:{}", drive.text, path.text);
            Some((drive.span().to(path.span()).holding(whole), rest))
        }
        [path, rest @ ..] => Some((path.to_unquoted(), rest)),
        [] => None,
    }
}

/// The field that a statement reads as exactly this path. There is none for a path with a line
/// break, or with quotes that would end the field early.
pub fn file_field(path: &str) -> Option<String> {
    if path.contains(char::is_control) {
        return None;
    }
    for written in [quoted_if_needed(path), format!("\"{path}\"")] {
        if let [field] = Field::in_no_file(&written).without_comment().fields()[..]
            && field.unquoted() == path
        {
            return Some(written);
        }
    }
    None
}

/// Writes a path so that a statement reads it as one field.
pub fn quoted_if_needed(path: &str) -> String {
    if path.contains([':', '#', '(', ' ', '@']) { format!("\"{path}\"") } else { path.to_owned() }
}
