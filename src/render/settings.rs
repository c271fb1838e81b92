//! What the user asks of the images, and the povray options that come of it.

use std::str::FromStr;

use crate::picture::{Depth, ImageFormat};
use crate::pov::{Options, parse_argument};
use crate::project::Film;

const FULL_SIZE: Size = Size { width: 640, height: 480 };
const PREVIEW_SIZE: Size = Size { width: 480, height: 360 };
const LONGEST_SIDE: u32 = 32_768;

#[derive(Clone, Debug, Default)]
pub struct RenderSettings {
    /// The size, if the user gave one.
    pub size: Option<Size>,
    /// Whether the images are the preview's, which are smaller and are kept apart.
    pub is_preview: bool,
    pub draft: bool,
    /// Whether a draft has the quality that fog needs.
    pub keeps_fog: bool,
    pub reuses_light: bool,
    /// Whether frames that differ only in their camera may be rendered from one parse.
    pub shares_parses: bool,
    /// Whether they are even if the scene is short. Its loops may still make it slow to parse.
    pub insists_on_views: bool,
    /// Whether frames that differ only in some objects may trace only what those can reach.
    pub reuses_pixels: bool,
    pub format: ImageFormat,
    pub has_alpha: bool,
    /// Whether a PNG has 16 bits a sample.
    pub is_deep: bool,
    /// The user's own POV-Ray options. They win over the quality, but not over kf's files and loop.
    pub options: Vec<String>,
    /// The most povray processes to run at once.
    pub jobs: Option<usize>,
    /// The most memory that those may use together, in bytes.
    pub memory: Option<u64>,
    /// Whether to pass on what scenes print with `#debug`.
    pub shows_debug: bool,
}

/// An image's size in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

impl RenderSettings {
    /// The arguments that decide pixels: kf's own, and then the user's.
    pub(super) fn arguments(&self, options: &Options) -> Vec<String> {
        let mut arguments = self.quality(options);
        arguments.extend(self.options.iter().cloned());
        arguments
    }

    /// kf's own arguments for size, quality and format. They come after a source INI file.
    pub(super) fn quality(&self, options: &Options) -> Vec<String> {
        let mut arguments = Vec::new();
        if let Some(size) = self.size.or(self.usual_size(options)) {
            arguments.extend([format!("+W{}", size.width), format!("+H{}", size.height)]);
        }

        let quality = match (self.draft, &options.source) {
            (true, _) if self.keeps_fog => "+Q9 -A -J",
            (true, None) => "+Q8 -A",
            (true, Some(_)) => "+Q8 -A -J",
            (false, None) => "+A0.3 -J",
            (false, Some(_)) => "-J",
        };
        arguments.extend(quality.split(' ').map(String::from));

        if self.has_alpha {
            arguments.push("+UA".into());
        }
        if self.is_deep {
            arguments.push("+FN16".into());
        }
        if self.format == ImageFormat::Exr {
            arguments.push("+FE".into());
        }
        arguments
    }

    /// The size when the user gives none. `None` leaves it to a source INI file.
    fn usual_size(&self, options: &Options) -> Option<Size> {
        match (self.is_preview, &options.source) {
            (false, None) => Some(FULL_SIZE),
            (false, Some(_)) => None,
            (true, None) => Some(PREVIEW_SIZE),
            (true, Some(_)) => Some(Size::of_ini_in_preview(options).unwrap_or(PREVIEW_SIZE)),
        }
    }

    /// The number that povray ends up with for an option, if anything gives it one.
    pub(super) fn final_number(&self, key: &str, options: &Options) -> Option<f64> {
        let arguments = self.arguments(options);
        let mut settings = arguments.iter().flat_map(|argument| parse_argument(argument));
        let last = settings.rfind(|setting| setting.key == key);
        last.and_then(|setting| setting.value.parse().ok()).or(options.number(key))
    }

    /// The depth that povray would give a sharp frame's image.
    pub(super) fn final_depth(&self, options: &Options) -> Depth {
        if self.format == ImageFormat::Exr {
            return Depth::Float;
        }
        // A file type such as `N16` has the bits after its letter.
        let by_type =
            options.value("output_file_type").and_then(|kind| kind.get(1..)?.parse().ok());
        let bits = by_type.or(options.number("bits_per_color"));
        if self.is_deep || bits > Some(8.0) { Depth::Sixteen } else { Depth::Eight }
    }

    /// All of a film's shots, and all numbered steps, get the size that the first would have alone.
    pub(super) fn for_film(&self, film: &Film) -> Self {
        let mut settings = self.clone();
        let first = &film.sources[0].project;
        let has_several_scenes = film.as_plain().is_none() || first.step_pattern().is_some();
        if settings.size.is_none() && has_several_scenes {
            let options = &first.finder().options;
            settings.size = self.usual_size(options).or(Size::of_ini(options)).or(Some(FULL_SIZE));
        }
        settings
    }
}

impl Size {
    fn of_ini(options: &Options) -> Option<Self> {
        let width = options.number("width")? as u32;
        let height = options.number("height")? as u32;
        Some(Self { width, height })
    }

    /// The INI file's shape, made no larger than the preview's usual size.
    fn of_ini_in_preview(options: &Options) -> Option<Self> {
        let width = options.number("width")?;
        let height = options.number("height")?;
        let to_fit_width = f64::from(PREVIEW_SIZE.width) / width;
        let to_fit_height = f64::from(PREVIEW_SIZE.height) / height;
        let factor = to_fit_width.min(to_fit_height).min(1.0);
        Some(Self {
            width: (width * factor).round().max(1.0) as u32,
            height: (height * factor).round().max(1.0) as u32,
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let (width, height) = text.split_once(['x', 'X'])?;
        let size = Self { width: width.parse().ok()?, height: height.parse().ok()? };
        let allowed = 1..=LONGEST_SIDE;
        if allowed.contains(&size.width) && allowed.contains(&size.height) {
            Some(size)
        } else {
            None
        }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| {
            format!("write WIDTHxHEIGHT, each from 1 to {LONGEST_SIDE}, as in 640x480")
        })
    }
}

/// Reads a size such as `4G` or `512MiB` as bytes.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let bare = upper.trim_end_matches('B').trim_end_matches('I');
    let mut unit_bytes = 1.0;
    for unit in ['K', 'M', 'G', 'T'] {
        unit_bytes *= 1024.0;
        if let Some(count) = bare.strip_suffix(unit)
            && let Ok(count) = count.trim().parse::<f64>()
            && count > 0.0
        {
            return Ok((count * unit_bytes) as u64);
        }
    }
    Err("give a size with a unit, as in 4G or 512M".into())
}

/// Refuses the POV-Ray options that would undo kf's own bookkeeping.
pub fn check_option(option: &str) -> Result<String, String> {
    const OTHER_FORMAT: &str = "kf renders PNG images, or with `--image exr` OpenEXR";

    // Any later option in the same argument is harmless, since kf's own come after it and win.
    let first = option.split(" +").next().and_then(|start| start.split(" -").next());
    for setting in parse_argument(first.unwrap_or(option)) {
        let refusal = match setting.key.as_str() {
            // Released scripts may pass a lone word, and kf's own input outranks it.
            "input_file_name" if setting.value == option => continue,
            "input_file_name" | "output_file_name" => {
                "kf names the files; its own options, such as -o and --name, go before `--`"
            }
            "clock" => "the clock runs with the frames; set its range with +KI and +KF",
            "initial_frame" | "final_frame" | "subset_start_frame" | "subset_end_frame"
            | "frame_step" | "field_render" => "kf runs the animation; use FRAMES and --frames",
            "output_file_type" if !setting.value.starts_with(['n', 'N']) => OTHER_FORMAT,
            "output_to_file" if !setting.is_on() => OTHER_FORMAT,
            _ => continue,
        };
        return Err(refusal.into());
    }
    Ok(option.to_owned())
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

    #[test]
    fn memory_is_counted_in_powers_of_two() {
        assert_eq!(parse_memory("4G"), Ok(4_294_967_296));
        assert_eq!(parse_memory("0.5 mib"), Ok(524_288));
        assert!(parse_memory("512").is_err() && parse_memory("0G").is_err());
    }
}
