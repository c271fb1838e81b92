//! POV-Ray's switches, such as `+W640` and `-J`, and the INI options that they stand for.

use super::setting::Setting;

struct Switch {
    letters: &'static str,
    /// The option that any text after the letters sets.
    value_key: Option<&'static str>,
    /// The option that the sign turns on or off.
    flag_key: Option<&'static str>,
}

/// The switches that matter to kf. The first that fits wins, so `AG` must come before `A`.
const SWITCHES: &[Switch] = &[
    Switch::value("AG", "antialias_gamma"),
    Switch::value("AM", "sampling_method"),
    Switch::both("A", "antialias_threshold", "antialias"),
    Switch::value("BS", "render_block_size"),
    Switch::both("D", "video_mode", "display"),
    Switch::value("EC", "end_column"),
    Switch::value("EF", "subset_end_frame"),
    Switch::value("ER", "end_row"),
    Switch::both("F", "output_file_type", "output_to_file"),
    Switch::both("GA", "all_file", "all_console"),
    Switch::both("GD", "debug_file", "debug_console"),
    Switch::value("HI", "include_header"),
    Switch::flag("HR", "high_reproducibility"),
    Switch::value("H", "height"),
    Switch::value("I", "input_file_name"),
    Switch::both("J", "jitter_amount", "jitter"),
    Switch::flag("KC", "cyclic_animation"),
    Switch::value("KI", "initial_clock"),
    Switch::value("KFF", "final_frame"),
    Switch::value("KFI", "initial_frame"),
    Switch::value("KF", "final_clock"),
    Switch::flag("KLA", "clockless_animation"),
    Switch::value("K", "clock"),
    Switch::value("L", "library_path"),
    Switch::value("MV", "version"),
    Switch::value("O", "output_file_name"),
    Switch::value("Q", "quality"),
    Switch::flag("RFI", "radiosity_from_file"),
    Switch::flag("RFO", "radiosity_to_file"),
    Switch::value("RF", "radiosity_file_name"),
    Switch::value("RS", "render_block_step"),
    Switch::value("RP", "render_pattern"),
    Switch::flag("RTR", "real_time_raytracing"),
    Switch::flag("RVP", "radiosity_vain_pretrace"),
    Switch::value("R", "antialias_depth"),
    Switch::value("SC", "start_column"),
    Switch::value("SR", "start_row"),
    Switch::value("SF", "subset_start_frame"),
    Switch::value("STP", "frame_step"),
    Switch::both("TH", "dither_method", "dither"),
    Switch::flag("UA", "output_alpha"),
    Switch::flag("UF", "field_render"),
    Switch::value("WL", "warning_level"),
    Switch::value("WT", "work_threads"),
    Switch::value("W", "width"),
];

impl Switch {
    const fn value(letters: &'static str, key: &'static str) -> Self {
        Self { letters, value_key: Some(key), flag_key: None }
    }

    const fn flag(letters: &'static str, key: &'static str) -> Self {
        Self { letters, value_key: None, flag_key: Some(key) }
    }

    const fn both(letters: &'static str, value_key: &'static str, flag_key: &'static str) -> Self {
        Self { letters, value_key: Some(value_key), flag_key: Some(flag_key) }
    }

    /// The text after the letters, which may be empty, if `written` is this switch.
    fn value_in<'a>(&self, written: &'a str) -> Option<&'a str> {
        let (letters, value) = written.split_at_checked(self.letters.len())?;
        let needed_key = if value.is_empty() { self.flag_key } else { self.value_key };
        if needed_key.is_some() && letters.eq_ignore_ascii_case(self.letters) {
            Some(value)
        } else {
            None
        }
    }
}

/// The settings of a switch, given its `+` or `-` and the text after that. An unknown one has none.
pub fn settings_of_switch(sign: char, written: &str) -> Vec<Setting> {
    let mut settings = Vec::new();
    for switch in SWITCHES {
        let Some(value) = switch.value_in(written) else { continue };
        if let Some(key) = switch.value_key
            && !value.is_empty()
        {
            settings.push(Setting::new(key, value));
        }
        if let Some(key) = switch.flag_key {
            settings.push(Setting::new(key, if sign == '+' { "on" } else { "off" }));
        }
        break;
    }
    settings
}
