//! Numbers and lists as a reader wants them, the same in the terminal, in figures and in reports.

mod unit;

pub use unit::{Unit, decimals_in, fixed, written};

/// A share as a percentage with one decimal, or as many as keep it from reading as 0% or 100%.
pub fn percent(share: f64) -> String {
    percent_to(share, 1)
}

/// A share as a percentage with at least `decimals` decimals. Only 0 and 1 read as 0% and 100%.
pub fn percent_to(share: f64, decimals: usize) -> String {
    const MOST_DECIMALS: usize = 6;
    if share == 0.0 {
        return "0%".into();
    }
    // Exact sums of probabilities can miss 1 by a rounding error.
    if (share - 1.0).abs() < 1e-14 {
        return "100%".into();
    }
    for decimals in decimals..=MOST_DECIMALS.max(decimals) {
        let text = format!("{:.decimals$}", share * 100.0);
        if text.parse::<f64>().is_ok_and(|shown| shown != 0.0 && shown != 100.0) {
            return text + "%";
        }
    }
    match share {
        ..0.0 => ">-0.000001%",
        ..0.5 => "<0.000001%",
        ..1.0 => ">99.999999%",
        _ => "<100.000001%",
    }
    .into()
}

/// A number to four significant digits, without trailing zeros. Whole digits are never dropped.
pub fn number(value: f64) -> String {
    significant(value, 4)
}

/// A number to so many significant digits, with thousands set apart from 10,000 up.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return (value + 0.0).to_string();
    }
    let magnitude = value.abs().log10().floor() as i32;
    if !(-6..15).contains(&magnitude) {
        let text = format!("{value:.*e}", digits.saturating_sub(1));
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        return format!("{}e{exponent}", trim_zeros(mantissa));
    }
    let decimals = (digits as i32 - 1 - magnitude).max(0) as usize;
    let text = format!("{:.decimals$}", value.abs());
    let text = trim_zeros(&text);
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let whole = if whole.len() > 4 { thousands(whole) } else { whole.into() };
    format!("{}{whole}{fraction}", if value < 0.0 { "-" } else { "" })
}

/// A count with its thousands set apart: `1,000,000`.
pub fn count(count: u64) -> String {
    thousands(&count.to_string())
}

/// A count with its noun: `1 fight`, `2,000 fights`.
pub fn plural(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Items as in a sentence, with `and` or `or` before the last: `a, b and c`.
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let items: Vec<S> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// A label as it stands within a sentence. Acronyms keep their capitals.
pub fn lowered(text: &str) -> String {
    let mut letters = text.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if !second.is_uppercase() => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => text.into(),
    }
}

fn trim_zeros(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

fn thousands(digits: &str) -> String {
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_certainty_reads_as_certain() {
        let shares = [0.0, 1e-12, 0.00004, 0.5, 0.9997, 0.999996, 1.0 - 1e-12, 1.0];
        let shown = ["0%", "<0.000001%", "0.004%", "50.0%", "99.97%", "99.9996%", ">99.999999%", "100%"];
        assert_eq!(shares.map(percent), shown);
    }

    #[test]
    fn numbers_keep_four_digits_and_every_whole_one() {
        let values = [-0.0, 4.798828, 2000.0, -1234567.8, 0.00051234, 9.99996, 1.5e-9, 2e20];
        assert_eq!(
            values.map(number),
            ["0", "4.799", "2000", "-1,234,568", "0.0005123", "10", "1.5e-9", "2e20"]
        );
    }

    #[test]
    fn counts_and_lists_read_as_english() {
        assert_eq!([plural(1, "cell"), plural(100_000, "cell")], ["1 cell", "100,000 cells"]);
        assert_eq!([list(["a"], "or"), list(["a", "b", "c"], "or")], ["a", "a, b or c"]);
    }
}
