//! Numbers as a sheet shows them: decimal commas, grouped thousands, percentages and mixed numbers.

use quintain_lang::{Diagnostic, Span};
use unicode_normalization::UnicodeNormalization;

use super::grid::{Content, Grid};
use crate::input::text::{DASHES, quoted};

/// The decimal mark of a sheet, if its cells show which it is.
#[derive(Clone, Copy)]
pub(super) struct Convention {
    decimal_mark: Option<char>,
    may_group_with_points: bool,
}

impl Convention {
    pub(super) fn of(grid: &Grid) -> Self {
        let cells = || grid.lines.iter().flat_map(|line| &line.cells);
        let texts = || cells().filter(|cell| matches!(cell.content, Content::Text));
        let shown = |mark, other| {
            texts().any(|cell| read(cell.at.text(), mark).is_some() && read(cell.at.text(), other).is_none())
        };
        let decimal_mark = match (shown('.', ','), shown(',', '.')) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            _ => None,
        };
        Self { decimal_mark, may_group_with_points: grid.may_group_with_points }
    }

    /// `None` if the text is no number.
    pub(super) fn number(self, at: &Span) -> Result<Option<f64>, Diagnostic> {
        let text = at.text();
        let fault = |cause: String, help: &str| Err(Diagnostic::error(cause).at(at).help(help));
        if let Some(number) = bracketed(text) {
            let cause =
                format!("{} could be {number}, or -{number} as an accountant writes it", quoted(text));
            return fault(cause, "write it without brackets");
        }
        Ok(Some(match (read(text, '.'), read(text, ','), self.decimal_mark) {
            (None, None, _) => return Ok(mixed(text)),
            (Some(number), None, _) | (None, Some(number), _) => number,
            (Some(number), _, Some('.')) | (_, Some(number), Some(_)) => number,
            (Some(point), Some(comma), None) if point == comma => point,
            (Some(point), _, None) if !self.may_group_with_points && text.contains('.') => point,
            (Some(point), Some(comma), None) => {
                let (small, large) = if point.abs() < comma.abs() { (point, comma) } else { (comma, point) };
                let help = format!("write {large} for the one, or {small:.4} for the other");
                return fault(format!("{} could be {small} or {large}", quoted(text)), &help);
            }
        }))
    }
}

/// `½`, `1½` and `1 1/2`.
fn mixed(text: &str) -> Option<f64> {
    let (whole, part) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let part: String = part.trim_start().nfkc().collect();
    let (top, bottom) = part.split_once(['/', '⁄'])?;
    let digits = |text: &str| text.parse::<u32>().ok().filter(|_| !text.starts_with('+')).map(f64::from);
    let share = digits(top)? / digits(bottom)?;
    (share < 1.0).then(|| digits(whole).unwrap_or(0.0) + share)
}

/// A modifier in brackets, as in `(+5)`, has its sign.
fn bracketed(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('(')?.strip_suffix(')')?.trim();
    let is_positive = read(inside, '.').or(read(inside, ',')).is_some_and(|number| number > 0.0);
    (is_positive && !inside.starts_with('+')).then_some(inside)
}

/// The number that a text is, given its decimal mark.
fn read(text: &str, decimal_mark: char) -> Option<f64> {
    // East Asian keyboards type digits and signs at double width.
    let narrow =
        |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    let text: String = text.replace(DASHES, "-").chars().map(narrow).collect();
    let (text, exponent) = match text.strip_suffix('%') {
        Some(share) => (share.trim_end(), "-2"),
        None => text.split_once(['e', 'E']).unwrap_or((&text, "0")),
    };
    let sign = if text.starts_with('-') { "-" } else { "" };
    let text = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start();
    let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’']).collect();
    let grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let digits = groups.concat();
    let valid =
        (groups.len() == 1 || grouped) && digits.bytes().chain(fraction.bytes()).all(|b| b.is_ascii_digit());
    let number = format!("{sign}{digits}.{fraction}e{exponent}").parse().ok();
    number.filter(|number: &f64| valid && number.is_finite())
}
