//! Gives a measured scene one image size, whatever the size of the image that measures it.

use super::wraps::Wraps;
use crate::scene::files::MaskedSources;
use crate::scene::fill::Fill;

/// The width and the height that a scene sees if its options give none.
pub const DEFAULT_IMAGE_SIZE: [f64; 2] = [640.0, 480.0];

pub fn fix_image_size(masked: &MaskedSources<'_>, wraps: &mut Wraps) {
    for (side, default) in ["width", "height"].into_iter().zip(DEFAULT_IMAGE_SIZE) {
        let word = format!("image_{side}");
        let pixels = masked.files.finder.options.number(side).unwrap_or(default).floor();
        for file in masked.files.mentioning(&word) {
            for token in masked.parsed(file).cursor().filter(|token| token.word() == word) {
                wraps.add(token.span, "(0 * ", vec![Fill::Text(format!(" + {pixels})"))]);
            }
        }
    }
}
