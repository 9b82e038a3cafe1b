//! A lookup table as a sheet gives it, and the meaning of the labels along its sides.

use crate::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    pub at: Span,
    pub columns: Vec<Label>,
    /// Each with a cell for each column, which may be empty.
    pub rows: Vec<(Label, Vec<Option<Cell>>)>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub text: String,
    pub at: Span,
}

/// A cell's content, in case it is to be words, and in case it is to be a formula.
#[derive(Clone, Debug)]
pub struct Cell {
    pub words: Result<(String, Span), Diagnostic>,
    pub formula: Result<Span, Diagnostic>,
}

/// The places along one side, in rising order, each with the least number that leads to it.
///
/// `None` if the labels are words.
pub(crate) fn steps(labels: &[&Label]) -> Result<Option<Vec<(usize, f64)>>, Diagnostic> {
    let Some(bands) = labels.iter().map(|label| band(&label.text)).collect::<Option<Vec<_>>>() else {
        return words(labels).map(|()| None);
    };
    let mut bands: Vec<(usize, Band)> = bands.into_iter().enumerate().collect();
    if let Some((place, _)) = bands.iter().find(|(_, band)| band.to.is_some_and(|to| to < band.from)) {
        let error = Diagnostic::error("this range runs backwards").at(&labels[*place].at);
        return Err(error.help("put the smaller number first, or write odds as `2:1`"));
    }
    bands.sort_by(|a, b| a.1.from.total_cmp(&b.1.from));
    for [(before, low), (place, high)] in bands.array_windows() {
        let message = match low.to {
            _ if high.from <= low.to.unwrap_or(low.from) => "these labels overlap",
            Some(to) if high.from > to + 1.0 => "there is a gap between these labels",
            _ => continue,
        };
        let error = Diagnostic::error(message).at(&labels[*place].at).also(&labels[*before].at, "the other");
        return Err(error.help("let each range start just after another ends, and write odds as `2:1`"));
    }
    Ok(Some(bands.into_iter().map(|(place, band)| (place, band.from)).collect()))
}

fn words(labels: &[&Label]) -> Result<(), Diagnostic> {
    let is_numeric = |label: &&&Label| band(&label.text).is_some();
    if let Some((number, word)) = labels.iter().find(is_numeric).zip(labels.iter().find(|it| !is_numeric(it)))
    {
        let error = Diagnostic::error("this label is no number or range, though others are").at(&word.at);
        return Err(error
            .also(&number.at, "as here")
            .help("write it like `4`, `1.5`, `2-3`, `7+`, `1 or less` or `3:1`"));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    match labels.iter().find(|label| !seen.insert(label.text.to_lowercase())) {
        Some(twin) => {
            Err(Diagnostic::error("this label is in the table twice").at(&twin.at).help("remove one"))
        }
        None => Ok(()),
    }
}

/// Without an end, it reaches as far as the next.
struct Band {
    from: f64,
    to: Option<f64>,
}

fn band(label: &str) -> Option<Band> {
    let label = label.to_lowercase().replace(['–', '—', '−', '‑'], "-").replace("≤", "<=").replace("≥", ">=");
    // Without its space, `1 1/2` would be eleven halves.
    let parts: Vec<_> = label.split_whitespace().collect();
    let is_digit = |letter: char| letter.is_ascii_digit();
    if parts
        .array_windows()
        .any(|[whole, rest]| whole.ends_with(is_digit) && rest.starts_with(is_digit) && rest.contains('/'))
    {
        return None;
    }
    let label = label.replace(" to ", "-").replace("..", "-").replace(' ', "");
    let open = |prefix: &str, suffixes: &[&str]| {
        number(label.strip_prefix(prefix).or_else(|| suffixes.iter().find_map(|it| label.strip_suffix(it)))?)
    };
    let range = || {
        let (dash, _) = label.match_indices('-').find(|&(place, _)| place > 0)?;
        Some((number(&label[..dash])?, number(&label[dash + 1..])?))
    };
    let (from, to) = if let Some(only) = number(&label) {
        (only, None)
    } else if let Some(least) = open(">=", &["+", "ormore", "orhigher", "orabove", "andup"]) {
        (least, Some(f64::INFINITY))
    } else if let Some(most) = open("<=", &["-", "orless", "orlower", "orbelow", "orfewer"]) {
        (f64::NEG_INFINITY, Some(most))
    } else {
        range().map(|(from, to)| (from, Some(to)))?
    };
    Some(Band { from, to })
}

fn number(text: &str) -> Option<f64> {
    let plain = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    match text.split_once([':', '/']) {
        // As percentile dice show it.
        _ if text == "00" => Some(100.0),
        Some((more, less)) => Some(plain(more)? / plain(less).filter(|&less| less > 0.0)?),
        None => plain(text),
    }
}
