//! What the user asks of a render.

use std::str::FromStr;

use crate::picture::Format;
use crate::pov::{Options, parse_argument};
use crate::project::Film;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

const FULL_SIZE: Size = Size { width: 640, height: 480 };
const PREVIEW_SIZE: Size = Size { width: 480, height: 360 };

impl Size {
    fn of_ini(options: &Options) -> Option<Self> {
        Some(Self {
            width: options.number("width")? as u32,
            height: options.number("height")? as u32,
        })
    }

    /// The INI file's shape, made no larger than the preview's usual size.
    fn of_ini_in_preview(options: &Options) -> Option<Self> {
        let (width, height) = (options.number("width")?, options.number("height")?);
        let factor = (f64::from(PREVIEW_SIZE.width) / width)
            .min(f64::from(PREVIEW_SIZE.height) / height)
            .min(1.0);
        let [width, height] = [width, height].map(|side| (side * factor).round().max(1.0) as u32);
        Some(Self { width, height })
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| (1..=32_768).contains(side));
        text.split_once(['x', 'X'])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or_else(|| "write WIDTHxHEIGHT, each from 1 to 32768, as in 640x480".into())
    }
}

/// Reads `4G` or `512M` as bytes.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let bare = upper.trim_end_matches('B').trim_end_matches('I');
    let parsed =
        [('K', 10), ('M', 20), ('G', 30), ('T', 40)].into_iter().find_map(|(unit, shift)| {
            let count: f64 = bare.strip_suffix(unit)?.trim().parse().ok()?;
            (count > 0.0).then_some((count * (1u64 << shift) as f64) as u64)
        });
    parsed.ok_or_else(|| "give a size with a unit, as in 4G or 512M".into())
}

/// Refuses the POV-Ray options that would undo kf's own bookkeeping.
pub fn check_option(option: &str) -> Result<String, String> {
    // Any later option in the same argument is harmless, since kf's own come after it and win.
    let first = option.split(" +").next().and_then(|start| start.split(" -").next());
    for setting in parse_argument(first.unwrap_or(option)) {
        let refusal = match setting.key.as_str() {
            // A lone word has always been let through, and kf's own input outranks it.
            "input_file_name" if setting.value == option => continue,
            "input_file_name" | "output_file_name" => {
                "kf names the files; its own options, such as -o and --name, go before `--`"
            }
            "clock" => "the clock runs with the frames; set its range with +KI and +KF",
            "initial_frame" | "final_frame" | "subset_start_frame" | "subset_end_frame"
            | "frame_step" | "field_render" => "kf runs the animation; use FRAMES and --frames",
            "output_file_type" if !setting.value.starts_with(['n', 'N']) => {
                "kf renders PNG images, or with `--image exr` OpenEXR"
            }
            "output_to_file" if !setting.is_on() => {
                "kf renders PNG images, or with `--image exr` OpenEXR"
            }
            _ => continue,
        };
        return Err(refusal.into());
    }
    Ok(option.to_owned())
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// If the user gave one.
    pub size: Option<Size>,
    /// Whether it is for the preview, whose pictures are smaller.
    pub is_preview: bool,
    pub draft: bool,
    /// Whether a draft has the quality that fog needs.
    pub keeps_fog: bool,
    pub reuses_light: bool,
    pub format: Format,
    pub has_alpha: bool,
    /// Whether a PNG has 16 bits a sample.
    pub is_deep: bool,
    /// The user's own POV-Ray options. They win over the quality, but not over kf's files and loop.
    pub options: Vec<String>,
    /// The most povray processes to run at once.
    pub jobs: Option<usize>,
    /// The most memory that they may use together.
    pub memory: Option<u64>,
    /// Whether to pass on what scenes print with `#debug`.
    pub shows_debug: bool,
}

impl Settings {
    /// The options that decide pixels, after a source INI file and before the user's own.
    pub(super) fn quality(&self, options: &Options) -> Vec<String> {
        let quality: &[&str] = match (self.draft, &options.source) {
            (true, _) if self.keeps_fog => &["+Q9", "-A", "-J"],
            (true, None) => &["+Q8", "-A"],
            (true, Some(_)) => &["+Q8", "-A", "-J"],
            (false, None) => &["+A0.3", "-J"],
            (false, Some(_)) => &["-J"],
        };
        let size = self.size.or(self.usual_size(options)).into_iter();
        let size =
            size.flat_map(|size| [format!("+W{}", size.width), format!("+H{}", size.height)]);
        let image =
            [(self.has_alpha, "+UA"), (self.is_deep, "+FN16"), (self.format == Format::Exr, "+FE")];
        let image = image.into_iter().filter_map(|(is_wanted, option)| is_wanted.then_some(option));
        size.chain(quality.iter().copied().chain(image).map(str::to_owned)).collect()
    }

    /// `None` leaves it to a source INI file.
    fn usual_size(&self, options: &Options) -> Option<Size> {
        match (self.is_preview, &options.source) {
            (false, None) => Some(FULL_SIZE),
            (false, Some(_)) => None,
            (true, None) => Some(PREVIEW_SIZE),
            (true, Some(_)) => Some(Size::of_ini_in_preview(options).unwrap_or(PREVIEW_SIZE)),
        }
    }

    /// The number that povray ends up with for an option, if any gives it.
    pub(super) fn final_number(&self, key: &str, options: &Options) -> Option<f64> {
        let mut given = self
            .quality(options)
            .into_iter()
            .chain(self.options.clone())
            .flat_map(|option| parse_argument(&option));
        given
            .rfind(|setting| setting.key == key)
            .and_then(|setting| setting.value.parse().ok())
            .or(options.number(key))
    }

    /// All of a film's shots get the size that its first would have alone.
    pub(super) fn for_film(&self, film: &Film) -> Self {
        let first = film.shots().next().map(|(_, source)| &source.project.finder().options);
        let of_first = first
            .map(|options| self.usual_size(options).or(Size::of_ini(options)).unwrap_or(FULL_SIZE));
        Self { size: self.size.or(of_first), ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_that_kf_must_set_itself_are_refused() {
        for refused in
            ["+Ia.pov", "-Oa", "+K0.5", "clock=1", "+KFF9", "+SF2", "+FJ", "-F", "Frame_Step=2"]
        {
            assert!(check_option(refused).is_err(), "{refused}");
        }
        for taken in
            ["+FN16", "+UA", "+KI2", "+KF3", "+KC", "Output_File_Type=N", "+A0.1 +Llib", "a.ini"]
        {
            assert_eq!(check_option(taken).as_deref(), Ok(taken));
        }
    }
}
