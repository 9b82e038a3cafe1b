//! How a message is shown, whatever text it quotes.

use quintain_lang::{Diagnostic, Source, Span};

fn shown(text: &str, range: std::ops::Range<usize>) -> String {
    let at = Span { source: Source::new("a.rules", text), range };
    Diagnostic::error(format!("bad `{}`", at.text())).at(&at).help("mend it").to_string()
}

#[test]
fn a_message_shows_the_file_the_line_the_cause_and_the_remedy() {
    let expected =
        "error: bad `two`\n --> a.rules:2:3\n  |\n2 | é two three\n  |   ^^^\n  |\n  = help: mend it";
    assert_eq!(shown("one\r\né two three\r\nfour", 8..11), expected);
}

#[test]
fn a_very_long_line_is_trimmed_around_the_place() {
    let text = format!("{}oops{}", "a".repeat(50_000), "b".repeat(50_000));
    let message = shown(&text, 50_000..100_000);
    assert!(message.len() < 800 && message.contains("aoopsb") && message.contains(":1:50001"), "{message}");
}

#[test]
fn control_characters_cannot_steer_the_terminal() {
    let message = shown("x \u{1b}[2J \u{7} \u{9b} \u{202e} y", 0..16);
    assert!(!message.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{message:?}");
}

#[test]
fn any_span_can_be_shown() {
    for text in ["", "\n", "é", "a\r\n\r\né\u{301}\t漢\n"] {
        for (start, end) in (0..14).flat_map(|start| (0..14).map(move |end| (start, end))) {
            assert!(shown(text, start..end).contains("a.rules"), "{text:?} {start}..{end}");
        }
    }
}
