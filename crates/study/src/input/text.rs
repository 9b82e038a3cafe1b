//! Text as editors and spreadsheets save it, and names as people type them.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use quintain_lang::{Diagnostic, Span};
use quintain_results::format;
use unicode_normalization::UnicodeNormalization;

/// Minus signs, and the dashes that word processors put in their place.
pub(crate) const DASHES: [char; 6] = ['−', '–', '—', '‐', '‑', '‒'];

/// The text of a file, with composed accents and `\n` for every line end. `None` if it is not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let zeros_at = |parity: usize| bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| match (zeros_at(0), zeros_at(1)) {
        (_, odd) if odd > bytes.len() / 4 => (UTF_16LE, 0),
        (even, _) if even > bytes.len() / 4 => (UTF_16BE, 0),
        _ if str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    });
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if damaged || text.contains('\0') {
        return None;
    }
    // Old editors end a file with Ctrl-Z, and pasting from the web brings invisible marks along.
    let text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n");
    Some(if text.is_ascii() { text } else { text.replace(['\u{feff}', '\u{200b}'], "").nfc().collect() })
}

/// A name in lower case, with one `_` for each run of spaces, dashes and underscores.
pub(crate) fn fold(name: &str) -> String {
    let name: String = name.to_lowercase().replace(['’', '‘'], "'").nfc().collect();
    let words = name.split(|c: char| c.is_whitespace() || "-_".contains(c) || DASHES.contains(&c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// Whether a formula could refer to something by this name.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// A user's text in backticks, cut short if it would flood a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// The known name that `typed` is likely a slip for, as a question.
pub(crate) use quintain_lang::suggestion as did_you_mean;

/// The error for a name that is not among those known, with the likeliest one or else the first few.
pub(crate) fn unknown<'a>(
    what: &str,
    typed: &str,
    at: &Span,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    const LISTED: usize = 24;
    let known: Vec<&str> = known.into_iter().collect();
    let help = did_you_mean(typed, known.iter().copied()).unwrap_or_else(|| {
        let mut listed: Vec<String> = known.iter().take(LISTED).map(|name| quoted(name)).collect();
        if known.len() > LISTED {
            listed.push(format!("{} more", known.len() - LISTED));
        }
        match listed.len() {
            0 => format!("the scenario has no {what} yet: define one first"),
            1 => format!("the only one is {}", listed[0]),
            _ => format!("choose from {}", format::list(listed, "and")),
        }
    });
    Diagnostic::error(format!("there is no {what} called {}", quoted(typed))).at(at).help(help)
}
