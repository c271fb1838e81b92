//! Makes `docs/reference.md` from the table of statements, and holds that page to it.

use std::path::Path;
use std::{env, fs};

use super::Keyword;
use crate::script::spec::{OptionInfo, ValueKind};

const INTRODUCTION: &str = "# Reference of statements

This page lists every statement that a script can have, with its fields and its options. It is for
looking things up. [Scripts](script.md) explains the language, and each entry links to the page that
teaches its statement.

A statement is one line. It starts with a keyword, and colons part its fields. The fields come in a fixed
order. Options come after them in any order, as `name=value` or as a bare word:

```kfs
FRAMES:2s
PATH:Route:1:end:<0,0,0>:<4,0,0>:<4,0,4>:closed
SPRING:Trailer:follow=Route:damping=0.5
```

<!-- This page is made by `KF_UPDATE=1 cargo test --lib reference`. Change src/script/statements instead. -->
";

fn page(scripts_page: &str) -> String {
    let mut keywords = Keyword::ALL.to_vec();
    keywords.sort_by_key(|keyword| keyword.name());
    let links: Vec<String> = keywords
        .iter()
        .map(|keyword| format!("[{}](#{})", keyword.name(), keyword.name().to_lowercase()))
        .collect();

    let mut text = format!("{INTRODUCTION}\n{}\n", links.join(" ·\n"));
    for keyword in keywords {
        text += &entry(keyword, scripts_page);
    }
    text
}

fn entry(keyword: Keyword, scripts_page: &str) -> String {
    let info = keyword.info();
    let topic = topic_link(info.keyword, scripts_page);
    let mut text = format!(
        "\n## {}\n\n{} See {topic}.\n\n```text\n{}\n```\n",
        info.keyword, info.summary, info.example
    );
    if !info.fields.is_empty() {
        text += "\n| Field | Meaning |\n|---|---|\n";
    }
    for field in info.fields {
        let repeats = if field.repeats { " (may repeat)" } else { "" };
        text += &format!("| {}{repeats} | {} |\n", field.name, field.help);
    }
    if !info.options.is_empty() {
        text += "\n| Option | Value | Meaning |\n|---|---|---|\n";
    }
    for option in info.options {
        text += &option_row(option.info());
    }
    text
}

fn option_row(option: &OptionInfo) -> String {
    let value = match option.value.kind {
        ValueKind::Choice(words) if words().contains(&option.value.example) => {
            format!("`{}`", words().join("`, `"))
        }
        _ => option.value.description.to_owned(),
    };
    let repeats = if option.is_repeatable { " It may be repeated." } else { "" };
    format!("| `{}` | {value} | {}{repeats} |\n", option.example(), option.help)
}

/// The link that the table of keywords in `docs/script.md` gives for one of them.
fn topic_link(keyword: &str, scripts_page: &str) -> String {
    for row in scripts_page.lines() {
        if let ["", keywords, page, ""] = row.split('|').map(str::trim).collect::<Vec<_>>()[..]
            && keywords.split(", ").any(|listed| listed == keyword)
        {
            return if page.starts_with('[') {
                page.to_owned()
            } else {
                "[Scripts](script.md)".to_owned()
            };
        }
    }
    panic!("the table of keywords in docs/script.md lacks {keyword}");
}

#[test]
fn the_reference_page_is_current() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let text = page(&fs::read_to_string(docs.join("script.md")).unwrap());
    if env::var_os("KF_UPDATE").is_some() {
        fs::write(docs.join("reference.md"), &text).unwrap();
    }
    let kept = fs::read_to_string(docs.join("reference.md")).unwrap();
    assert!(kept == text, "run `KF_UPDATE=1 cargo test --lib reference`");
}
