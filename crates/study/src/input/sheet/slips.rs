//! Cells that would pass for arithmetic, but are dates, ranges or several values side by side.

use quintain_lang::{Diagnostic, Span};

use crate::input::text::{DASHES, quoted};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// An error if it is surely no formula, or a warning if it may be one.
pub(super) fn find(at: &Span) -> Option<Diagnostic> {
    let (shown, text) = (quoted(at.text()), at.text().replace(DASHES, "-").to_lowercase());
    if is_date(&text) {
        let fault = Diagnostic::error(format!("{shown} looks like a date")).at(at);
        return Some(
            fault
                .help("a spreadsheet makes dates of 1/6 and 1-6: format the cell as text, and type it again"),
        );
    }
    let text = text.replace(" or ", "//").replace(" and ", "//").replace(' ', "");
    let is_slash = !at.text().contains("//");
    if !is_slash || !text.chars().all(|c| c.is_ascii_digit() || "d+-/.%".contains(c)) {
        return None;
    }
    let pieces: Vec<&str> = text.split('/').collect();
    let (is_sure, meant) = match pieces[..] {
        [_] if at.text().contains(' ') => return None,
        [only] => (range(only)?, "a range"),
        [first, _] if range(first) == Some(true) => (true, "several values"),
        [first, second] => match (first.parse::<f64>(), second.parse::<f64>()) {
            _ if second.starts_with(['+', '-']) || first.starts_with('+') || second.ends_with('%') => {
                (true, "several values")
            }
            (Ok(top), Ok(bottom)) if is_fraction(top.abs(), bottom) => return None,
            (Ok(_), Ok(_)) => (false, "several values"),
            _ if is_divisor(second) => return None,
            _ => (true, "several values"),
        },
        [first, second, third] if first.contains('d') && is_divisor(second) && is_divisor(third) => {
            return None;
        }
        _ => (true, "several values"),
    };
    let message = format!("{shown} looks like {meant}, but would be worked out as arithmetic");
    let fault = if is_sure { Diagnostic::error(message) } else { Diagnostic::warning(message) };
    Some(fault.at(at).help(format!(
        "keep one value here, or give the stat in the scenario; for arithmetic, write `({})`",
        at.text()
    )))
}

/// Whether it is surely a range, as `2-8` is, or only may be, as `1-5d6` and `6d6-4d6`. `None` if it is neither.
fn range(text: &str) -> Option<bool> {
    let (low, high) = text.split_once('-')?;
    let number = |text: &str| text.parse::<f64>().ok().filter(|_| !text.starts_with('+'));
    let Some((count, sides)) = high.split_once('d') else { return Some(number(low)? < number(high)?) };
    let is_likely = match low.split_once('d') {
        Some((fewer, alike)) => alike == sides && number(fewer)? != number(count)?,
        None => number(low)? < number(count)?,
    };
    is_likely.then_some(false)
}

/// `1/4`, `3/2` and `2/6` are, but `20/60` and `5/10` are a weapon's two ranges.
fn is_fraction(top: f64, bottom: f64) -> bool {
    let is_common = bottom <= 12.0 || [16.0, 36.0, 100.0, 1000.0].contains(&bottom);
    let is_doubled = bottom == 2.0 * top && ![2.0, 6.0, 100.0].contains(&bottom);
    top == 1.0 || !is_doubled && top < bottom && is_common || top >= bottom && top < 10.0 && bottom <= 4.0
}

/// The `2` of `2d6/2` or the `2+1` of `d6/2+1`, but not the critical range of `2d6/19-20` or `1d8/20`.
fn is_divisor(text: &str) -> bool {
    let divisor = text.split(['+', '-']).next().and_then(|divisor| divisor.parse::<f64>().ok());
    divisor.is_some_and(|divisor| !(15.0..=20.0).contains(&divisor))
}

fn is_date(text: &str) -> bool {
    let is_month = |word: &str| word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word));
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    let words: Vec<&str> = text.split(['/', '-', '.', ' ', ',']).filter(|word| !word.is_empty()).collect();
    let months = words.iter().filter(|word| is_month(word)).count();
    if months == 1
        && (2..=3).contains(&words.len())
        && words.iter().all(|word| is_month(word) || is_number(word))
    {
        return true;
    }
    let day = text.split([' ', 't']).next().unwrap_or(text);
    ['/', '-', '.'].into_iter().any(|mark| {
        let parts: Vec<&str> = day.split(mark).collect();
        let is_day = |part: &str| part.len() <= 2 && part.parse().is_ok_and(|day| (1..=31).contains(&day));
        parts.iter().all(|part| !part.starts_with('+') && is_number(part))
            && match parts[..] {
                [year, month, day] if year.len() == 4 => is_day(month) && is_day(day),
                [day, month, year] => is_day(day) && is_day(month) && [2, 4].contains(&year.len()),
                _ => false,
            }
    })
}
