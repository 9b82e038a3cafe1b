//! Numbers as a sheet shows them: decimal commas, grouped thousands and percentages.

use quintain_lang::Diagnostic;

use super::{Content, Entry, Grid};
use crate::input::text::{DASHES, quoted};
use crate::input::toml::Node;

/// The decimal mark of a sheet, if its cells show which it is.
#[derive(Clone, Copy)]
pub(super) struct Convention {
    decimal_mark: Option<char>,
    may_group_with_points: bool,
}

impl Convention {
    pub(super) fn of(grid: &Grid) -> Self {
        let texts = || grid.rows.iter().flatten().filter(|entry| matches!(entry.content, Content::Text));
        let shown = |mark, other| {
            texts()
                .any(|entry| read(entry.at.text(), mark).is_some() && read(entry.at.text(), other).is_none())
        };
        let decimal_mark = match (shown('.', ','), shown(',', '.')) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            _ => None,
        };
        Self { decimal_mark, may_group_with_points: grid.may_group_with_points }
    }

    pub(super) fn node(self, entry: &Entry) -> Result<Node, Diagnostic> {
        let (text, at) = (entry.at.text(), &entry.at);
        let fault = |cause: &str, help: &str| Err(Diagnostic::error(cause).at(at).help(help));
        let number = match entry.content {
            Content::Number(number) => number,
            Content::Date => {
                let help = "format the cell as text or as a number, and type it again";
                return fault("the spreadsheet has turned this cell into a date", help);
            }
            Content::Text if text.starts_with('#') => {
                let cause = format!("this cell holds the spreadsheet's error {}", quoted(text));
                return fault(&cause, "mend the cell, and save the sheet again");
            }
            Content::Text if text.starts_with('=') => {
                let help = "open the sheet in a spreadsheet and save it, or type the value without `=`";
                return fault("this cell holds a spreadsheet's formula, and not its result", help);
            }
            Content::Text if bracketed(text).is_some() => {
                let number = bracketed(text).unwrap_or_default();
                let cause =
                    format!("{} could be {number}, or -{number} as an accountant writes it", quoted(text));
                return fault(&cause, "write it without brackets");
            }
            Content::Text => match (read(text, '.'), read(text, ','), self.decimal_mark) {
                (None, None, _) => return Ok(Node::of_text(text, at)),
                (Some(number), None, _) | (None, Some(number), _) => number,
                (Some(number), _, Some('.')) | (_, Some(number), Some(_)) => number,
                (Some(point), Some(comma), None) if point == comma => point,
                (Some(point), _, None) if !self.may_group_with_points && text.contains('.') => point,
                (Some(point), Some(comma), None) => {
                    let (small, large) =
                        if point.abs() < comma.abs() { (point, comma) } else { (comma, point) };
                    let cause = format!("{} could be {small} or {large}", quoted(text));
                    return fault(&cause, &format!("write {large} for the one, or {small:.4} for the other"));
                }
            },
        };
        Ok(Node::of_number(number, at))
    }
}

fn bracketed(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('(')?.strip_suffix(')')?.trim();
    read(inside, '.').or(read(inside, ',')).filter(|&number| number > 0.0).map(|_| inside)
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
