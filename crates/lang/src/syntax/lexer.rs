//! Tokens, read one at a time from any position, since dice notation splits what would be one name.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    /// Text in quotes, the quotes included.
    Word,
    UnclosedWord,
    /// In its plain spelling, whatever a word processor made of it.
    Symbol(&'static str),
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    pub starts_line: bool,
}

/// Longer ones come first.
const SYMBOLS: [&str; 36] = [
    "//=", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "//", "..", "**", "&&", "||", "=>", "=<", "+",
    "-", "*", "/", "^", "<", ">", "=", "!", "(", ")", "[", "]", "{", "}", ",", ";", ":", ".", "%",
];

const RESPELLINGS: [(&str, &str); 19] = [
    ("<>", "!="),
    ("−=", "-="),
    ("–=", "-="),
    ("×=", "*="),
    ("−", "-"),
    ("–", "-"),
    ("—", "-"),
    ("‐", "-"),
    ("‑", "-"),
    ("‒", "-"),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
    ("∗", "*"),
    ("÷", "/"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("＋", "+"),
];

/// The first token at or after `from`.
pub(super) fn token_at(text: &str, from: usize) -> Token {
    let (start, starts_line) = skip_blanks(text, from);
    let rest = &text[start..];
    let (kind, length) = match rest.chars().next() {
        None => (Kind::End, 0),
        Some(first) if first.is_alphabetic() || first == '_' => (Kind::Name, run(rest, continues_name)),
        Some(_) if digits(rest.strip_prefix('.').unwrap_or(rest)) > 0 => (Kind::Number, number(rest)),
        Some(first) => match closing_quotes(first) {
            Some(closers) => word(rest, first.len_utf8(), closers),
            None => symbol(rest).unwrap_or((Kind::Stray, first.len_utf8())),
        },
    };
    Token { kind, start, end: start + length, starts_line }
}

/// Each token of `text` in its plain spelling.
pub(super) fn spellings(text: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(token_at(text, 0)), |token| Some(token_at(text, token.end)))
        .take_while(|token| token.kind != Kind::End)
        .map(|token| match token.kind {
            Kind::Symbol(symbol) => symbol,
            _ => &text[token.start..token.end],
        })
}

/// The length of the run of digits that `text` opens with.
pub(super) fn digits(text: &str) -> usize {
    run(text, |c| c.is_ascii_digit())
}

pub(super) fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

fn skip_blanks(text: &str, from: usize) -> (usize, bool) {
    let (mut in_comment, mut new_line) = (false, from == 0);
    for (offset, c) in text[from..].char_indices() {
        if is_line_break(c) {
            (in_comment, new_line) = (false, true);
        } else if c == '#' && (in_comment || !is_between_digits(text, from + offset)) {
            in_comment = true;
        } else if !(in_comment || c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')) {
            return (from + offset, new_line);
        }
    }
    (text.len(), new_line)
}

/// Some dice rollers read `6#4d6` as six rolls, so there the `#` must not pass for a comment.
fn is_between_digits(text: &str, at: usize) -> bool {
    let after = &text[at + 1..];
    text[..at].ends_with(|c: char| c.is_ascii_digit()) && digits(after.trim_start_matches(['d', 'D'])) > 0
}

fn continues_name(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || matches!(c, '_' | '\u{300}'..='\u{36f}')
}

fn number(text: &str) -> usize {
    let mut end = digits(text);
    let part = |end: usize, marks: &[&str]| {
        marks.iter().find_map(|mark| match digits(text[end..].strip_prefix(mark)?) {
            0 => None,
            length => Some(mark.len() + length),
        })
    };
    while let Some(length) = part(end, &["_"]) {
        end += length;
    }
    end += part(end, &["."]).unwrap_or(0);
    end + part(end, &["e", "e-", "e+", "E", "E-", "E+"]).unwrap_or(0)
}

fn closing_quotes(opening: char) -> Option<&'static str> {
    match opening {
        '"' | '“' | '”' | '„' => Some("\"“”"),
        '\'' | '‘' | '’' | '‚' => Some("'‘’"),
        '«' | '»' => Some("«»"),
        _ => None,
    }
}

fn word(text: &str, opening: usize, closers: &str) -> (Kind, usize) {
    let end = opening + run(&text[opening..], |c| !closers.contains(c) && !is_line_break(c));
    match text[end..].chars().next() {
        Some(closer) if closers.contains(closer) => (Kind::Word, end + closer.len_utf8()),
        _ => (Kind::UnclosedWord, end),
    }
}

fn symbol(text: &str) -> Option<(Kind, usize)> {
    let first = text.as_bytes()[0];
    let opens = |written: &str| written.as_bytes()[0] == first && text.starts_with(written);
    let respelt = RESPELLINGS.into_iter().find(|(written, _)| opens(written));
    let (written, plain) = respelt.or_else(|| SYMBOLS.into_iter().find(|s| opens(s)).map(|s| (s, s)))?;
    Some((Kind::Symbol(plain), written.len()))
}
