//! Takes the styling out of a cue, such as `<i>`, `<v Ann>` or `{\an8}`.

/// The words alone, with no empty lines.
pub fn plain_text(marked: &str) -> String {
    let mut words = String::new();
    let broken = marked.replace("<br>", "\n").replace("<br/>", "\n");
    let mut rest = broken.as_str();
    while let Some(first) = rest.chars().next() {
        if let Some(length) = tag_length(rest) {
            rest = &rest[length..];
        } else {
            words.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }

    let decoded = html_escape::decode_html_entities(&words);
    let lines: Vec<&str> = decoded.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join("\n")
}

/// The bytes in the tag that a text starts with, if it does. SRT has no escapes, so `<` may be just that.
fn tag_length(text: &str) -> Option<usize> {
    const NAMES: [&str; 11] = ["span", "b", "i", "u", "s", "c", "v", "font", "lang", "ruby", "rt"];
    const BRACED: [&str; 7] = ["{\\", "{i}", "{/i}", "{b}", "{/b}", "{u}", "{/u}"];
    if BRACED.iter().any(|start| text.starts_with(start)) {
        return Some(text.find('}')? + 1);
    }
    let (inside, _) = text.strip_prefix('<')?.split_once('>')?;
    let name = inside.trim_start_matches('/').split([' ', '.']).next()?;
    let is_time =
        name.contains(':') && name.bytes().all(|byte| byte.is_ascii_digit() || byte == b':');
    let is_tag = is_time || NAMES.iter().any(|known| name.eq_ignore_ascii_case(known));
    is_tag.then_some(inside.len() + 2)
}
