//! What there is to say about a roll.

use quintain_results::Results;
use quintain_results::format::Unit;

use super::{key_numbers, mention, plotted, tell};
use crate::content::Content;
use crate::frame::Frame;
use crate::names::Names;

pub(super) fn add_to(content: &mut Content, results: &Results, cells: &Frame) {
    let mut told = plotted(results, cells);
    let is_chosen = !told.is_empty();
    if !is_chosen {
        told.push("mean".into());
    }
    let is_chance = Names::of(results).is_chance("mean");
    let can_be_zero = cells.extremes("p_zero").is_some_and(|[_, most]| most.1.value > 0.0);
    let tells_of_zero = can_be_zero && !is_chance && !told.iter().any(|column| column == "p_zero");
    if cells.rows.len() > 1 {
        told.extend(tells_of_zero.then(|| "p_zero".into()));
        told.extend((!is_chance && !is_chosen).then(|| "sd".into()));
        return tell(content, results, cells, &told);
    }
    tell(content, results, cells, &["mean".into()]);
    if !is_chance {
        key_numbers(content, results, cells, &["sd", "median"]);
        content.findings.extend(likeliest(results));
        if can_be_zero {
            key_numbers(content, results, cells, &["p_zero"]);
            mention(content, results, cells, "p_zero");
        }
    }
}

/// The commonest result of a lone roll, and the span that holds most of them.
fn likeliest(results: &Results) -> Vec<String> {
    let Some(outcomes) = Frame::of(results, "distribution") else { return Vec::new() };
    let Some([_, (row, top)]) = outcomes.extremes("p") else { return Vec::new() };
    let names = Names::of(results);
    let result = |row| {
        outcomes.number("value", row).map_or_else(
            || names.value(&outcomes.table.value("label", row)),
            |value| Unit::Number.show(value),
        )
    };
    let ties = outcomes.estimates("p").iter().filter(|(_, p)| !top.exceeds(*p)).count();
    let is_exact = Frame::of(results, "summary").is_some_and(|summary| summary.text("method", 0) == "exact");
    let (chance, about) = (Unit::Percent.with_margin(top), if is_exact { "" } else { "about " });
    let mut sentences = vec![match ties {
        _ if is_exact && ties == outcomes.rows.len() && ties > 1 => {
            format!("Every result is as likely as any other, at {chance}.")
        }
        1 if is_exact => format!("The likeliest result is {}, at {chance}.", result(row)),
        _ => format!("No result comes up more often than {}, at {about}{chance}.", result(row)),
    }];
    let reaching = |share: f64| {
        outcomes.rows.iter().copied().find(|&row| outcomes.number("at_most", row) >= Some(share))
    };
    let span = reaching(0.05 + 1e-12).zip(reaching(0.95 - 1e-12));
    if let Some((low, high)) =
        span.filter(|&(low, high)| low < high && outcomes.number("value", low).is_some())
    {
        sentences.push(format!(
            "At least nine rolls in ten come to between {} and {}.",
            result(low),
            result(high)
        ));
    }
    sentences
}
