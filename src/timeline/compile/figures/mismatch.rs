//! The warning for a retargeted clip that does not do what its source does.

use super::play_source::PlaySource;
use crate::diagnostic::Diagnostic;
use crate::script::PlayLine;
use crate::skeleton::retarget::Mismatch;

/// There is no warning for a clip that lies down if the line or the format settles its vertical.
pub fn mismatch_warning(
    mismatch: Mismatch,
    line: &PlayLine,
    source: &PlaySource,
) -> Option<Diagnostic> {
    let name = &line.figure.value;
    let wrong_pairs = format!(
        "the wrong joints may be paired: see `kf inspect CLIP --onto MODEL`, and overrule it with \
         `RETARGET:{name}:MyJoint=Joint`"
    );
    let is_vertical_known =
        line.recording.z_up.is_some() || !matches!(source, PlaySource::Recording(_));
    let warning = match mismatch {
        Mismatch::NeverUpright if is_vertical_known => return None,
        Mismatch::NeverUpright => {
            Diagnostic::warning(format!("`{name}` never stands upright in this clip"))
                .help("kf may have misjudged the file's vertical; `up=y` or `up=z` settles it")
        }
        Mismatch::Lean => {
            Diagnostic::warning(format!("`{name}` does not lean as the figure of this clip does"))
                .help(wrong_pairs)
        }
        Mismatch::Facing => Diagnostic::warning(format!(
            "`{name}` faces the opposite way to the figure of this clip"
        ))
        .help(
            "one of the two may be a mirror image, or have its left and right swapped; \
                 `axes=raw` on this line mirrors the clip",
        ),
        Mismatch::HeadHeight => {
            Diagnostic::warning(format!("the head of `{name}` is not as high as this clip has it"))
                .help(wrong_pairs)
        }
    };
    Some(warning.at(line.source.span))
}
