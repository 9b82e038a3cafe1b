//! Which axes of a sweep matter: the share of the variation that each explains, alone and in pairs.

use quintain_results::format::Unit;

use super::{MOST_BARS, Sweep, bars, some_of, whiskers};
use crate::content::Content;
use crate::figure::{Figure, Scale};

/// Shares smaller than this go unmentioned.
const SLIGHT: f64 = 0.005;

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    // Two axes can be read off one plot, so a scenario that chooses its own is left to them.
    let (is_crowded, is_free) = (sweep.results.about.axes.len() > 2, sweep.results.about.plots.is_empty());
    let table = sweep.table("variation").filter(|_| is_crowded || is_free)?;
    let shares = table.estimates("share");
    let column = |name, row| sweep.names.in_sentence(&table.text(name, row));
    let source = |row: usize| match [column("axis", row), column("with", row)] {
        [axis, _] if axis.is_empty() => "three or more axes together".into(),
        [axis, with] if with.is_empty() => axis,
        [axis, with] => format!("{axis} × {with}"),
    };
    let (of, &[(_, first), (_, second), ..]) = (column("of", 0), &shares[..]) else { return None };
    if first.low < 1e-9 {
        content.findings.push(format!(
            "Which axis matters is too close to call: “{of}” varies little more than its noise."
        ));
        return Some(());
    }
    let told = shares.iter().filter(|(_, share)| share.value >= SLIGHT).take(4);
    let told = told.map(|&(row, share)| format!("{} from {}", Unit::Percent.with_margin(share), source(row)));
    let doubt = if first.exceeds(second) || first.is_exact() {
        ""
    } else {
        "; which matters most is too close to call"
    };
    content.findings.push(format!(
        "Of the variation in “{of}”, {}{doubt}.",
        some_of(told.collect(), 4).replacen(" from ", " comes from ", 1)
    ));

    let named = shares.iter().take(MOST_BARS / 2).map(|&(row, share)| (source(row), share, None));
    let chart =
        bars(Scale::new("Share of the variation", Unit::Percent), vec![(String::new(), named.collect())]);
    let subtitle = format!(
        "A pair's share is what the two do together beyond what each does alone.{}",
        whiskers(&table, "share")
    );
    let place = if is_crowded && is_free { 0 } else { content.figures.len() };
    content.figures.insert(
        place,
        Figure { subtitle, ..Figure::new("variation", format!("What explains “{of}”"), chart) },
    );
    Some(())
}
