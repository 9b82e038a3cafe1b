//! A user's text, made safe for each place that it goes.

use std::collections::HashSet;

pub(crate) use quintain_text::one_line as printable;

/// For the text and quoted attributes of SVG and HTML.
pub(crate) fn markup(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(printable(text), |text, (letter, entity)| text.replace(letter, entity))
}

/// On one line, with nothing left that Markdown would read as markup or turn into a link.
pub(crate) fn markdown(text: &str) -> String {
    let text = printable(text);
    let digits = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut safe = String::new();
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        let opens_list = at == digits && (after.is_empty() || after.starts_with([' ', '-', '=']));
        match letter {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' | '{' | '}' => {
                safe.extend(['\\', letter])
            }
            '-' | '+' | '=' if at == 0 && opens_list => safe.extend(['\\', letter]),
            '.' | ')' if at > 0 && opens_list => safe.extend(['\\', letter]),
            ':' if after.starts_with("//") => safe += "\\:",
            '.' if before.ends_with("www") => safe += "\\.",
            _ => safe.push(letter),
        }
    }
    safe
}

/// A relative path as the target of a link, in Markdown or HTML.
pub(crate) fn link(path: &str) -> String {
    let encoded = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.trim_start_matches('/').bytes().map(encoded).collect()
}

/// Hands out file stems that stay inside one folder, on any system, and never the same one twice.
#[derive(Default)]
pub(crate) struct Stems(HashSet<String>);

impl Stems {
    pub(crate) fn take(&mut self, name: &str) -> String {
        const MAX_BYTES: usize = 80;
        let name = name.to_lowercase().replace(['\'', '’'], "");
        let words = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let stem = words.collect::<Vec<_>>().join("-");
        let stem = stem[..stem.floor_char_boundary(MAX_BYTES)].trim_end_matches('-');
        // Windows keeps some names for devices, whatever their extension.
        let device = ["con", "prn", "aux", "nul"].contains(&stem)
            || stem.chars().count() == 4 && ["com", "lpt"].contains(&stem.trim_end_matches(char::is_numeric));
        let stem = match stem {
            "" => "figure".into(),
            _ if device || stem == "sheet" => format!("{stem}-figure"),
            _ => stem.to_owned(),
        };
        let mut numbered = (1..).map(|copy| if copy == 1 { stem.clone() } else { format!("{stem}-{copy}") });
        numbered.find(|stem| self.0.insert(stem.clone())).unwrap_or_default()
    }
}
