//! What every crate's messages do alike with a user's text. Internal to Quintain.

use std::borrow::Cow;

/// Comparing long texts with thousands of names would take minutes, and no name is so long.
const LONGEST: usize = 100;

/// The known name that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    if length > LONGEST {
        return None;
    }
    let allowed = (length / 3).max(1);
    known
        .into_iter()
        .filter(|name| name.chars().count().abs_diff(length) <= allowed)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// "did you mean `x`?", if any known name is close to `typed`.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, known).map(|name| format!("did you mean `{name}`?"))
}

/// Whether a terminal, a page or an XML reader would obey or refuse the character instead of showing it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text with its lines and tabs, and a mark in place of anything else that is unprintable.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_harmful = |c| is_unprintable(c) && c != '\n' && c != '\t';
    if text.contains(is_harmful) {
        text.replace("\r\n", "\n").replace(is_harmful, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// The text as one printable line, with single spaces.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c| c == ' ' || is_unprintable(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn nothing_is_left_that_could_steer_a_terminal() {
    let text = "a\u{1b}[2J\r\n\tb\u{202e}  c";
    assert_eq!(harmless(text), "a\u{fffd}[2J\n\tb\u{fffd}  c");
    assert_eq!(one_line(text), "a [2J b c");
}

#[test]
fn only_a_near_name_is_offered() {
    let known = ["stamina", "win_a", "win_b"];
    let offered = ["Stamnia", "win_aa", "skill", ""].map(|typed| closest(typed, known));
    assert_eq!(offered, [Some("stamina"), Some("win_a"), None, None]);
}
