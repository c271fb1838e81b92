//! Checks that hold for every row of the table of statements.

use super::*;
use crate::script::recognize::recognize;
use crate::script::spec::{AnyOption, split_key};
use crate::script::syntax::{ConstantScope, Constants, Field};

/// The parsed statement or the error, as text.
fn parse(text: &str) -> Result<String, String> {
    let constants = Constants::default();
    let scope = ConstantScope { constants: Some(&constants), counters: &[] };
    let (keyword, line) = recognize(Field::in_no_file(text).with_scope(scope)).unwrap();
    match keyword.parse(&line) {
        Ok(parsed) => Ok(format!("{:?}", parsed.statement)),
        Err(error) => Err(error.to_string()),
    }
}

/// The statement's example, without `option` and without the options that conflict with it.
fn example_without(keyword: Keyword, option: &dyn AnyOption) -> String {
    let wanted = option.info();
    let mut kept = Vec::new();
    for field in Field::in_no_file(keyword.info().example).fields() {
        let (key, _) = split_key(field);
        let is_in_the_way = keyword.info().option(key.text).is_some_and(|other| {
            let other = other.info();
            other.name == wanted.name
                || (wanted.conflict.is_some() && other.conflict == wanted.conflict)
        });
        if !is_in_the_way {
            kept.push(field.text);
        }
    }
    kept.join(":")
}

#[test]
fn every_example_parses_as_its_own_statement() {
    for &keyword in Keyword::ALL {
        let example = keyword.info().example;
        assert!(example.starts_with(&format!("{}:", keyword.name())), "{example}");
        assert!(keyword.info().summary.ends_with('.'), "{example}");
        // ANIMATIONPOINT's example names its fields, and the other two are unrolled instead.
        if !matches!(keyword, Keyword::AnimationPoint | Keyword::For | Keyword::Include) {
            assert_eq!(parse(example).err(), None, "{example}");
        }
    }
}

#[test]
fn every_declared_option_takes_its_example_and_has_an_effect() {
    for &keyword in Keyword::ALL {
        for &option in keyword.info().options {
            let info = option.info();
            assert!(info.help.ends_with('.'), "{}", info.name);
            let value = option.parse_boxed(Field::in_no_file(info.value.example));
            assert!(value.is_ok(), "{}", info.example());

            // The comment makes the two lines equally long, so that their spans do not differ.
            let stem = example_without(keyword, option);
            let given = format!("{stem}:{}", info.example());
            let absent = format!("{stem} #{}", " ".repeat(info.example().len() - 1));
            assert_ne!(parse(&given), parse(&absent), "{given}");
        }
    }
}

#[test]
fn play_takes_every_option_of_motion_but_the_figures_parent() {
    let mut lacking = Keyword::Motion.info().option_names();
    lacking.retain(|name| Keyword::Play.info().option(name).is_none());
    assert_eq!(lacking, ["parent"]);
}

#[test]
fn play_reads_a_recordings_options() {
    let text = "PLAY:Hero:take.csv:start=3:up=z:fps=30:loop:body=2:jitter=0.5";
    let (_, line) = recognize(Field::in_no_file(text)).unwrap();
    let play = (play::PLAY.parse)(&line).unwrap();

    assert_eq!(play.at.unwrap().value, crate::script::Time::Frame(3.0));
    assert_eq!(play.recording.z_up, Some(true));
    assert_eq!(play.recording.fps, Some(30.0));
    assert_eq!(play.recording.reading.body, Some(2));
    assert_eq!(play.recording.reading.smoothing.unwrap().jitter, 0.5);
    let written: Vec<_> = play.recording.written.iter().map(|name| name.value.as_str()).collect();
    assert_eq!(written, ["up", "fps", "body", "jitter"]);
}
