//! Translates the common forms of AnyDice, Roll20 and their like, to be offered in place of a refusal.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::{Diagnostic, Span};

/// Nobody pastes a longer roll, and rewriting is slow.
const LONGEST: usize = 400;

/// What the capitals in a pattern stand for. Later ones may be used by earlier ones.
const PARTS: [(&str, &str); 5] = [
    ("POOL", r"(?:\b\d+|GROUP|\b)[dD](?:\d+|%|F|GROUP|\{[^{}]*\})(?:MODIFIER)*"),
    ("MODIFIER", r"(?:kh|kl|dh|dl|k)\d*|(?:!!?|ro|rr)(?:[<>]=?|==)?\d+|!!?"),
    ("PLAIN", r"(?:[^\[\]]|\[[^\[\]]* for [^\[\]]*\])+?"),
    ("GROUP", r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"),
    ("TEST", r"[<>]=?|==?"),
];

/// Where a form has its meaning. Some mean something else here, so only their roller's command marks them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Any,
    AnyDice,
    Roll20,
}

/// Gives what to write for a match, from its groups, or `None` to leave it.
type Rewrite = fn(&[&str]) -> Option<String>;

/// In the order applied.
const FORMS: &[(Dialect, &str, Rewrite)] = &[
    (Dialect::Any, r"\b(\d*)[wWкКдДtT](\d+)", |m| {
        Some(format!("{}d{}", m[1], m[2])).filter(|_| !m[1].is_empty())
    }),
    (Dialect::Any, r"(POOL|\b\d+)\s*\[[A-Za-z][A-Za-z ]*\]", |m| Some(m[1].into())),
    // AnyDice
    (Dialect::AnyDice, r"\s*([<>!=]=|//|[=&|/])\s*", |m| Some(format!(" {} ", any_dice_operator(m[1])))),
    (Dialect::AnyDice, r"\b(\d+)d\(([^()]*d[^()]*)\)", |m| Some(format!("rolls({}, {})", m[1], m[2]))),
    (Dialect::Any, r"\b(\d+)d(\[[^\[\]]*\])", |m| Some(format!("rolls({}, {})", m[1], m[2]))),
    (Dialect::Any, r"\[explode 1?(d\d+)\]", |m| Some(format!("{}!!", m[1]))),
    (Dialect::Any, r"\[explode (\d+)d(\d+)\]", exploding_total),
    (Dialect::Any, r"\[(high|low)est of (PLAIN) and (PLAIN)\]", |m| {
        Some(format!("{}({}, {})", if m[1] == "high" { "max" } else { "min" }, m[2], m[3]))
    }),
    (Dialect::Any, r"\[(h|l)(?:igh|ow)est (\d+) of (POOL)\]", |m| Some(format!("{}k{}{}", m[3], m[1], m[2]))),
    (Dialect::Any, r"\[(high|low)est (\w+) of (PLAIN)\]", |m| {
        Some(format!("keep_{}est({}, {})", m[1], m[3], m[2]))
    }),
    (Dialect::Any, r"\[middle (\d+) of (\d+)(d\d+)\]", |m| {
        let above = m[2].parse::<u32>().ok()?.checked_sub(m[1].parse().ok()?)? / 2;
        Some(places(&format!("{}{}", m[2], m[3]), above, m[1]))
    }),
    (Dialect::Any, r"\[count \{?([-\d., ]+?)\}? in (PLAIN)\]", |m| Some(counted(m[1], m[2]))),
    (Dialect::Any, r"\[(PLAIN) contains (\d+)\]", |m| Some(format!("any({} == {})", m[1], m[2]))),
    (Dialect::Any, r"\[absolute (PLAIN)\]", |m| Some(format!("abs({})", m[1]))),
    (Dialect::Any, r"\b(\d+)\s*@\s*(POOL)", |m| Some(format!("nth_highest({}, {})", m[2], m[1]))),
    (Dialect::Any, r"\{(\d+)\.\.(\d+)\}\s*@\s*(POOL)", |m| {
        let above = m[1].parse::<u32>().ok()?.checked_sub(1)?;
        Some(places(m[3], above, &m[2].parse::<u32>().ok()?.checked_sub(above)?.to_string()))
    }),
    (Dialect::Any, r"\{([\d, ]+)\}\s*@\s*(POOL)", |m| {
        let dice: Vec<_> = items(m[1], ',').iter().map(|place| format!("hand[{place}]")).collect();
        Some(format!("(let hand = {}; {})", m[2], dice.join(" + ")))
    }),
    // Roll20, where `>` and `<` take in the number itself
    (Dialect::Roll20, r"c[sf](?:TEST)?\d+", |_| Some(String::new())),
    (Dialect::Roll20, r"([<>])(\d)", |m| Some(format!("{}={}", m[1], m[2]))),
    (Dialect::Roll20, r"(POOL)d(\d+)", |m| Some(format!("{}dl{}", m[1], m[2]))),
    (Dialect::Roll20, r"(POOL)r((?:[<>]=)?\d+)", |m| Some(format!("{}rr{}", m[1], m[2]))),
    (Dialect::Any, r"(POOL)(TEST)(\d+)f(TEST)?(\d+)", |m| {
        let (pass, fail) = (inclusive(m[2]), inclusive(m[4]));
        Some(format!("(let hand = {}; count(hand {pass} {}) - count(hand {fail} {}))", m[1], m[3], m[5]))
    }),
    (Dialect::Any, r"(^|[^\w{])\{([^{}]+)\}(kh|kl|dh|dl|k|d)(\d*)", kept_totals),
    (Dialect::Any, r"(^|[^\w{])\{([^{}]+)\}(TEST)(\d+)", counted_totals),
    (Dialect::Roll20, r"(POOL)(?:(TEST)(\d+))?", |m| {
        (!m[2].is_empty()).then(|| format!("count({} {} {})", m[1], inclusive(m[2]), m[3]))
    }),
    (Dialect::Any, r"\b(\d*)(d\d+)!p\b", |m| {
        let count = if m[1].is_empty() { "1" } else { m[1] };
        Some(format!("(let hand = {}{}!; hand - count(hand) + {count})", m[1], m[2]))
    }),
    // Foundry, Avrae, and plain words
    (Dialect::Any, r"(POOL)[xe]((?:[<>]=?)\d+)?(\b|k[hl]?\d*\b)", |m| {
        Some(format!("{}!{}{}", m[1], m[2], m[3]))
    }),
    (Dialect::Any, r"(POOL)s[ad]?\b", |m| Some(m[1].into())),
    (Dialect::Any, r"(POOL)(min|max|mi|ma)(\d+)", |m| {
        Some(format!(
            "[{}(x, {}) for x in {}]",
            if m[2].starts_with("ma") { "min" } else { "max" },
            m[3],
            m[1]
        ))
    }),
    (Dialect::Any, r"(POOL)cs(TEST)(\d+)", |m| {
        // On one die it marks a critical in Roll20, and is a count in Foundry.
        let is_one = m[1].starts_with(['d', 'D']) || m[1].starts_with("1d");
        (!is_one).then(|| format!("count({} {} {})", m[1], if m[2] == "=" { "==" } else { m[2] }, m[3]))
    }),
    (Dialect::Any, r"(POOL),? (d|k)(?:rop|eep) (?:the )?(highest|best|lowest|worst)(?: (\d+))?", |m| {
        Some(format!("{}{}{}{}", m[1], m[2], end(m[3]), if m[4].is_empty() { "1" } else { m[4] }))
    }),
    (Dialect::Any, r"\b(highest|best|lowest|worst) (\d+) of (POOL)", |m| {
        Some(format!("{}k{}{}", m[3], end(m[1]), m[2]))
    }),
    (Dialect::Any, r"^(\d+)[x#](\d*[dD]\d+(?:MODIFIER)*(?:\s*[-+]\s*\d+)?)$", |m| {
        Some(format!("rolls({}, {})", m[1], m[2]))
    }),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| FORMS.iter().map(|form| pattern(form.1)).collect());

/// A roller's command around a roll.
static COMMANDS: LazyLock<[(Dialect, Regex); 4]> = LazyLock::new(|| {
    [
        (Dialect::AnyDice, r#"^output\s+(.*?)(?:\s+named\s+".*")?$"#),
        (Dialect::Roll20, r"^/(?:r|roll|gr|gmroll)\s+(.*)$"),
        (Dialect::Roll20, r"^\[\[\s*(.*?)\s*\]\]$"),
        (Dialect::Any, r"^!?(?:r|[rR]oll)\s+(.*)$"),
    ]
    .map(|(dialect, text)| (dialect, pattern(text)))
});

fn pattern(text: &str) -> Regex {
    let full = PARTS.iter().fold(text.to_owned(), |text, (name, part)| text.replace(name, part));
    Regex::new(&full).expect("the patterns are fixed")
}

/// An error that offers the text in our notation, if it is in another and the result `reads`.
pub(super) fn translation(at: &Span, reads: impl Fn(&str) -> bool) -> Option<Diagnostic> {
    let written = Some(at.text().trim()).filter(|text| text.len() <= LONGEST)?;
    let (dialect, mut text) = (COMMANDS.iter())
        .find_map(|(dialect, command)| Some((*dialect, command.captures(written)?[1].to_owned())))
        .unwrap_or((Dialect::Any, written.to_owned()));
    // A form inside another is rewritten first, and the outer one in a later pass.
    for pass in 0..4 {
        let before = text.clone();
        for ((within, _, rewrite), pattern) in FORMS.iter().zip(&*PATTERNS) {
            if *within == Dialect::Any || (*within == dialect && pass == 0) {
                let replace = |found: &Captures| {
                    let groups: Vec<_> =
                        found.iter().map(|group| group.map_or("", |it| it.as_str())).collect();
                    rewrite(&groups).unwrap_or_else(|| groups[0].to_owned())
                };
                text = pattern.replace_all(&text, replace).into_owned();
            }
        }
        if text == before {
            break;
        }
    }
    (text != written && reads(&text))
        .then(|| Diagnostic::error("this is written for another dice roller").at(at).fix("in Quintain", text))
}

fn any_dice_operator(written: &str) -> &str {
    match written {
        "=" => "==",
        "&" => "and",
        "|" => "or",
        "/" => "//",
        same => same,
    }
}

fn inclusive(test: &str) -> &'static str {
    match test.chars().next() {
        Some('>') => ">=",
        Some('<') => "<=",
        _ => "==",
    }
}

fn end(word: &str) -> char {
    if matches!(word, "highest" | "best") { 'h' } else { 'l' }
}

/// The pieces between the marks that stand outside all brackets.
fn items(text: &str, mark: char) -> Vec<&str> {
    let mut depth = 0;
    let pieces = text.split(|c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        c == mark && depth == 0
    });
    pieces.map(str::trim).collect()
}

/// So many dice of a pool, after passing over those `above` them.
fn places(pool: &str, above: u32, kept: &str) -> String {
    if above == 0 { format!("{pool}kh{kept}") } else { format!("{pool}dh{above}kh{kept}") }
}

/// AnyDice explodes the total, when it is the greatest.
fn exploding_total(m: &[&str]) -> Option<String> {
    let top = m[1].parse::<u32>().ok()?.checked_mul(m[2].parse().ok()?)?;
    Some(format!("(let x = {}d{} adding while x == {top}; x)", m[1], m[2]))
}

/// A face that AnyDice is given twice counts twice.
fn counted(faces: &str, pool: &str) -> String {
    let test = |face: &&str| match face.split_once("..") {
        Some((from, to)) => format!("(x >= {from} and x <= {to})"),
        None => format!("(x == {face})"),
    };
    match &items(faces, ',')[..] {
        [face] if !face.contains("..") => format!("count({pool} == {face})"),
        faces => format!("sum({} for x in {pool})", faces.iter().map(test).collect::<Vec<_>>().join(" + ")),
    }
}

fn totals(rolls: &[&str]) -> String {
    format!("[{}]", rolls.iter().map(|roll| format!("sum({roll})")).collect::<Vec<_>>().join(", "))
}

/// Several rolls in braces compete as totals, and a single one die by die.
fn kept_totals(m: &[&str]) -> Option<String> {
    let (before, count) = (m[1], if m[4].is_empty() { "1" } else { m[4] });
    let how = match m[3] {
        "k" => "kh",
        "d" => "dl",
        how => how,
    };
    Some(match (&items(m[2], ',')[..], how, count) {
        ([only], ..) => {
            let pools = items(only, '+');
            let are_dice = pools.iter().all(|pool| pool.contains('d') && !pool.contains(['-', '*', '/']));
            are_dice.then(|| format!("{before}[{}]{how}{count}", pools.join(", ")))?
        }
        (rolls, "kh", "1") => format!("{before}max({})", rolls.join(", ")),
        (rolls, "kl", "1") => format!("{before}min({})", rolls.join(", ")),
        (rolls, ..) => format!("{before}{}{how}{count}", totals(rolls)),
    })
}

fn counted_totals(m: &[&str]) -> Option<String> {
    let pool = match &items(m[2], ',')[..] {
        [only] if only.contains(['+', '-']) => format!("({only} each)"),
        [only] => (*only).to_owned(),
        rolls => totals(rolls),
    };
    Some(format!("{}count({pool} {} {})", m[1], inclusive(m[3]), m[4]))
}
