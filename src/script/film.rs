//! SHOT and AUDIO.

use super::Time;
use super::line::Line;
use super::options::number_where;
use super::options::options;
use super::set_option::{SetOption, SetValue, set_value};
use super::syntax::Field;
use super::syntax::duration as length;
use super::syntax::positive;
use super::syntax::split_file_name as file;
use super::syntax::time;
use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::source::{Span, Spanned};

/// A time as it was written. Only the shot's own script can tell which frame that is.
pub type ShotTime = Spanned<String>;

#[derive(Debug)]
pub struct ShotLine {
    pub span: Span,
    pub file: Spanned<String>,
    pub from: Option<ShotTime>,
    pub to: Option<ShotTime>,
    /// Those of any FOR around it, which its times may use.
    pub counters: Vec<(String, f64)>,
    pub speed: f64,
    /// These are in the film's frames.
    pub fade: Option<Spanned<f64>>,
    pub fade_in: Option<Spanned<f64>>,
    pub fade_out: Option<Spanned<f64>>,
    pub set_options: Vec<SetOption>,
    #[deprecated(note = "use `set_options`")]
    pub sets: Vec<(String, Value)>,
    /// Whether no blank follows its keyword, as one would in a note.
    pub is_tight: bool,
}

#[derive(Debug)]
pub struct AudioLine {
    pub file: Spanned<String>,
    pub at: Option<Time>,
    /// These two are times within the file.
    pub from: Option<Time>,
    pub to: Option<Spanned<Time>>,
    pub volume: f64,
    /// These two are in frames.
    pub fade: f64,
    pub fade_out: f64,
}

fn names_script(name: &str) -> bool {
    [".kfs", ".ini"].iter().any(|ending| name.to_ascii_lowercase().contains(ending))
}

impl ShotLine {
    pub fn names_script(&self) -> bool {
        names_script(&self.file.value)
    }
}

fn set(field: Field<'_>) -> Result<SetOption, Diagnostic> {
    let (name, given) = field
        .split_once("=")
        .ok_or_else(|| field.expected("a name and a value, as in `set=Zoom=2`"))?;
    Ok(SetOption { name: super::syntax::indexed_name(name)?.value, value: set_value(given)? })
}

#[allow(deprecated)]
pub fn shot(line: &Line<'_>) -> Result<ShotLine, Diagnostic> {
    let fields = line.fields()?;
    let (file, rest) = file(&fields)
        .filter(|(file, _)| line.is_tight() || names_script(&file.value))
        .ok_or_else(|| line.misshapen("SHOT needs a script or an INI file"))?;
    let mut shot = ShotLine {
        span: line.span(),
        file,
        from: None,
        to: None,
        counters: fields[0].scope.counters.to_vec(),
        speed: 1.0,
        fade: None,
        fade_in: None,
        fade_out: None,
        set_options: Vec::new(),
        sets: Vec::new(),
        is_tight: line.is_tight(),
    };
    let mut others = Vec::new();
    for field in rest {
        match field.split_once("=") {
            Some((key, assignment)) if key.text == "set" => shot.set_options.push(set(assignment)?),
            _ => others.push(*field),
        }
    }
    for (key, field) in options(&others)? {
        match key.text {
            "fade" | "fade-in" if shot.fade.or(shot.fade_in).is_some() => {
                return Err(key
                    .error("`fade` and `fade-in` both say how the shot starts")
                    .help("keep one"));
            }
            "from" => shot.from = Some(field.to_spanned()),
            "to" => shot.to = Some(field.to_spanned()),
            "speed" => shot.speed = positive(field)?,
            "fade" => shot.fade = Some(field.spanned(length)?),
            "fade-in" => shot.fade_in = Some(field.spanned(length)?),
            "fade-out" => shot.fade_out = Some(field.spanned(length)?),
            _ => {
                return Err(line.keyword.unknown_option(key));
            }
        }
    }
    for option in &shot.set_options {
        if let SetValue::Value(value) = option.value {
            shot.sets.push((option.name.clone(), value));
        }
    }
    Ok(shot)
}

pub fn audio(line: &Line<'_>) -> Result<AudioLine, Diagnostic> {
    let fields = line.fields()?;
    let has_extension = |name: &str| {
        name.rsplit_once('.').is_some_and(|(_, end)| {
            (1..=5).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
    };
    let (file, rest) = file(&fields)
        .filter(|(file, rest)| has_extension(&file.value) || (line.is_tight() && !rest.is_empty()))
        .ok_or_else(|| line.misshapen("AUDIO needs a sound file"))?;
    let mut audio =
        AudioLine { file, at: None, from: None, to: None, volume: 1.0, fade: 0.0, fade_out: 0.0 };
    for (key, field) in options(rest)? {
        match key.text {
            "at" => audio.at = Some(time(field)?),
            "from" => audio.from = Some(time(field)?),
            "to" => audio.to = Some(field.spanned(time)?).filter(|to| to.value != Time::End),
            "volume" => {
                audio.volume = number_where(
                    field,
                    "a volume from 0 to 100, where 1 changes nothing",
                    |volume| (0.0..=100.0).contains(&volume),
                )?
            }
            "fade" | "fade-in" => audio.fade = length(field)?,
            "fade-out" => audio.fade_out = length(field)?,
            _ => {
                return Err(line.keyword.unknown_option(key));
            }
        }
    }
    Ok(audio)
}
