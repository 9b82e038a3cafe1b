//! What a cell stands for, when it is written as stat blocks are: `14 (thick fur)`, `1d10 piercing`, `4+`, `30 ft.`

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use quintain_lang::{Diagnostic, Severity, Span, names_in};

use super::grid::{Content, GridCell};
use super::numbers::Convention;
use super::{Row, slips};
use crate::input::text::{DASHES, quoted};
use crate::input::toml::{Node, SheetCell};

/// After a number they are a target, inches, feet or a footnote.
const MARKS: [char; 9] = ['+', '"', '″', '”', '\'', '′', '’', '*', '†'];

/// Units that cannot be added up as they stand.
const UNITS: [&str; 26] = [
    "cp", "sp", "ep", "gp", "pp", "mm", "cm", "m", "km", "in", "ft", "yd", "mi", "mile", "oz", "lb", "g",
    "kg", "ton", "round", "turn", "minute", "min", "hour", "day", "xp",
];

/// Words that change an amount, and so are never dropped as a remark.
const OPERATORS: [&str; 36] = [
    "plus",
    "minus",
    "times",
    "x",
    "k",
    "per",
    "each",
    "every",
    "twice",
    "double",
    "doubled",
    "half",
    "halved",
    "or",
    "and",
    "not",
    "if",
    "to",
    "keep",
    "drop",
    "highest",
    "lowest",
    "best",
    "worst",
    "advantage",
    "disadvantage",
    "adv",
    "dis",
    "explode",
    "explodes",
    "exploding",
    "reroll",
    "min",
    "max",
    "thousand",
    "million",
];

/// `None` for a cell that says that there is nothing.
pub(super) fn read(cell: &GridCell, convention: Convention) -> Option<Node> {
    let (at, text) = (&cell.at, cell.at.text());
    if text.chars().all(|c| c == '-' || DASHES.contains(&c))
        || text.eq_ignore_ascii_case("n/a")
        || text == "NA"
    {
        return None;
    }
    let mut origin = SheetCell { text: Some(text.into()), ..SheetCell::default() };
    let unreadable = |cause: &str, help: &str| Err(Diagnostic::error(cause).at(at).help(help));
    let read = match &cell.content {
        Content::Number(number) => Ok(Node::of_number(*number, at)),
        Content::Percentage(percentage) => {
            origin.percentage = Some(*percentage);
            Ok(Node::of_number(super::grid::as_shown(percentage / 100.0), at))
        }
        Content::Unformatted(number) => {
            origin.hides_its_format = true;
            Ok(Node::of_number(*number, at))
        }
        Content::Unreadable(cause, help) => {
            origin.text = None;
            unreadable(cause, help)
        }
        Content::Text if text.starts_with('#') => {
            origin.text = None;
            let cause = format!("this cell holds the spreadsheet's error {}", quoted(text));
            unreadable(&cause, "mend the cell, and save the sheet again")
        }
        Content::Text if text.starts_with('=') => {
            return read(&GridCell { content: Content::uncalculated(), ..cell.clone() }, convention);
        }
        Content::Text => read_text(at, convention, &mut origin),
    };
    let node = read.unwrap_or_else(|fault| {
        origin.fault = Some(fault);
        Node::of_text(text, at)
    });
    Some(Node { origin: Some(Arc::new(origin)), ..node })
}

fn read_text(at: &Span, convention: Convention, origin: &mut SheetCell) -> Result<Node, Diagnostic> {
    if let Some(amount) = amount(at, convention, origin)? {
        return Ok(amount);
    }
    let text = at.text();
    let unsigned =
        text.trim_start_matches(['+', '-']).trim_start_matches(DASHES).trim_start_matches(['d', 'D']);
    if !unsigned.starts_with(char::is_numeric) || text.len() > 200 {
        return Ok(Node::of_text(text, at));
    }
    let is_cut = |&(cut, next): &(usize, char)| {
        let after_digit = text[..cut].ends_with(|c: char| c.is_ascii_digit());
        let before = text[..cut].chars().next_back();
        before.is_some_and(|before| before != ' ')
            && (next == ' '
                || next == '('
                || MARKS.contains(&next)
                || after_digit && unit(&text[cut..]).is_some())
    };
    let cuts: Vec<usize> = text.char_indices().filter(is_cut).map(|(cut, _)| cut).take(24).collect();
    for &cut in cuts.iter().rev() {
        let (head, mut found) = (within(at, 0..cut), origin.clone());
        let Some(more) = remark(&within(at, cut..text.len()), shows_dice(head.text()), &mut found) else {
            continue;
        };
        let Some(first) = amount(&head, convention, &mut found)? else { continue };
        *origin = found;
        let Some(more) = more else { return Ok(first) };
        // Each part of `7 (2d6) fire plus 3 (1d6) cold` has dice of its own.
        let mut other = SheetCell::default();
        let second = read_text(&more, convention, &mut other)?;
        let sum = |one: &Node, two: &Node| Node::of_text(&format!("{} + {}", one.label(), two.label()), at);
        origin.dice =
            Some(sum(origin.dice.as_ref().unwrap_or(&first), other.dice.as_ref().unwrap_or(&second)));
        origin.remarks.append(&mut other.remarks);
        origin.percentage = None;
        return Ok(sum(&first, &second));
    }
    Ok(Node::of_text(text, at))
}

/// A number or a formula, and nothing else.
fn amount(at: &Span, convention: Convention, origin: &mut SheetCell) -> Result<Option<Node>, Diagnostic> {
    if let Some(number) = convention.number(at)? {
        origin.percentage = at.text().ends_with(['%', '％']).then(|| super::grid::as_shown(number * 100.0));
        return Ok(Some(Node::of_number(number, at)));
    }
    match slips::find(at) {
        Some(slip) if slip.severity() == Severity::Error => return Err(slip),
        slip => origin.warning = slip,
    }
    let is_formula =
        at.text().contains(|c: char| c.is_ascii_digit()) && at.text().len() <= 200 && names_in(at).is_ok();
    Ok(is_formula.then(|| Node::of_text(at.text(), at)))
}

/// Whether what follows an amount leaves it as it is, and if so any further amount that is added to it.
fn remark(at: &Span, after_dice: bool, origin: &mut SheetCell) -> Option<Option<Span>> {
    let text = at.text();
    let mut rest = text.trim_start_matches(|c| MARKS.contains(&c) && !(after_dice && c == '+'));
    origin.unit = unit(rest.trim_start()).filter(|_| !after_dice);
    let is_operator = |word: &str| OPERATORS.contains(&word.to_lowercase().as_str());
    loop {
        let is_attached = !rest.starts_with(' ');
        rest = rest.trim_start();
        let place = |rest: &str| text.len() - rest.len();
        if rest.is_empty()
            || rest.starts_with("to hit")
            || origin.unit.is_some() && rest.starts_with([',', ';'])
        {
            return Some(None);
        } else if let Some(more) = rest.strip_prefix("plus ").or(rest.strip_prefix("+ ")) {
            return Some(Some(within(at, place(more)..text.len())));
        } else if let Some(inside) = rest.strip_prefix('(') {
            let (inside, after) = inside.split_once(')')?;
            let inner = within(at, place(rest) + 1..place(after) - 1);
            if shows_dice(inside) && names_in(&inner).is_ok_and(|names| names.is_empty()) {
                origin.dice = (!after_dice).then(|| Node::of_text(inside, &inner));
            } else if after_dice && inside.split(' ').any(is_operator)
                || is_attached && inside.contains(['+', '-', '*', '/'])
            {
                return None;
            }
            rest = after;
        } else {
            let end = rest.find(|c: char| !c.is_alphabetic() && !"./-'".contains(c)).unwrap_or(rest.len());
            let word = rest[..end].trim_end_matches('.');
            let is_unit = origin.unit.is_some() && unit(word) == origin.unit;
            if !word.starts_with(char::is_alphabetic) || is_operator(word) && !is_unit {
                return None;
            }
            origin.remarks.extend((!is_unit).then(|| word.to_lowercase()));
            rest = &rest[end..];
        }
    }
}

/// The unit that a text starts with.
fn unit(text: &str) -> Option<&'static str> {
    let word = text.split(|c: char| !c.is_alphanumeric()).next()?.to_lowercase().replace("feet", "ft");
    UNITS.into_iter().find(|unit| word == *unit || word.strip_suffix('s') == Some(unit))
}

fn within(at: &Span, range: Range<usize>) -> Span {
    Span { source: at.source.clone(), range: at.range.start + range.start..at.range.start + range.end }
}

/// Whether it holds `2d6` or `d8`, and not just a word with a d in it.
pub(super) fn shows_dice(text: &str) -> bool {
    text.match_indices(['d', 'D']).any(|(place, _)| {
        !text[..place].ends_with(char::is_alphabetic)
            && text[place + 1..].starts_with(|c: char| c.is_ascii_digit() || c == '%')
    })
}

/// Under `2 gp` and `5 gp`, `5 sp` is not 5.
pub(super) fn refuse_mixed_units(rows: &mut [Row]) {
    let unit = |node: &Node| node.origin.as_ref()?.unit;
    let mut counts: HashMap<usize, HashMap<&str, usize>> = HashMap::new();
    for (column, node) in rows.iter().flat_map(|row| &row.cells) {
        if let Some(unit) = unit(node) {
            *counts.entry(*column).or_default().entry(unit).or_default() += 1;
        }
    }
    for (column, node) in rows.iter_mut().flat_map(|row| &mut row.cells) {
        let Some(own) = unit(node) else { continue };
        let usual =
            counts[column].iter().max_by_key(|&(unit, count)| (count, unit)).map_or(own, |(unit, _)| unit);
        if let Some(origin) = node.origin.as_mut().filter(|_| own != usual) {
            let fault = Diagnostic::error(format!("this is in {own}, and most of its column in {usual}"));
            Arc::make_mut(origin).fault =
                Some(fault.at(&node.at).help(format!("write it in {usual}, here or in the scenario")));
        }
    }
}
