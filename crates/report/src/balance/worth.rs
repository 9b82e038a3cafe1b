//! What each change is worth: a tornado chart, and the price of each in another stat.

use quintain_results::Estimate;
use quintain_results::format::{Unit, capitalised};

use super::{MOST_BARS, Sweep, bars, some_of, whiskers};
use crate::content::Content;
use crate::figure::{Figure, Scale};
use crate::frame::Frame;

/// Changes that get a sentence each.
const MOST_TOLD: usize = 5;

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let summary = sweep.table("summary")?;
    let cells = sweep.cells(&summary);
    let is_swept = cells.len() > 1;
    for (_, cell) in &cells {
        let place = sweep.names.cell(&summary, cell.rows[0]);
        let with = |verdicts: &[&str]| {
            by_size(&cell.keep("verdict", &Vec::from_iter(verdicts.iter().map(|&word| word.into()))))
        };
        let clear = with(&["helps", "hurts"]);
        if is_swept {
            content.findings.push(match clear.first() {
                Some(&(row, gain)) => {
                    let size = |gain: Estimate| {
                        if gain.value < 0.0 { Estimate::exact(0.0).less(gain) } else { gain }
                    };
                    let rival = clear
                        .get(1)
                        .filter(|(_, next)| !gain.is_exact() && size(gain).less(size(*next)).low <= 0.0);
                    let doubt = rival.map(|&(next, _)| {
                        format!(" Against {} it is too close to call.", change(sweep, cell, next))
                    });
                    format!(
                        "The change that counts most{place}: {}{}",
                        effect(sweep, cell, row, gain),
                        doubt.unwrap_or_default()
                    )
                }
                None => format!("No change clearly moves the win rate{place}."),
            });
            continue;
        }
        let base = cell.estimate("win_a", cell.rows[0])?;
        content
            .key_numbers
            .push((format!("{}, as written", sweep.names.column("win_a")), Unit::Percent.show(base.value)));
        for &(row, gain) in clear.iter().take(3) {
            content.key_numbers.push((
                format!("{}, in points", capitalised(&change(sweep, cell, row))),
                Unit::Points.show(gain.value),
            ));
        }
        content.findings.push(format!(
            "As written, {} {} of fights.",
            sweep.names.wins(0),
            Unit::Percent.with_margin(base)
        ));
        content.findings.extend(
            clear.iter().take(MOST_TOLD).map(|&(row, gain)| capitalised(&effect(sweep, cell, row, gain))),
        );
        for (verdict, opening) in
            [("too close to call", "Too close to call"), ("no effect", "No effect on the win rate")]
        {
            let changes: Vec<String> =
                with(&[verdict]).iter().map(|&(row, _)| change(sweep, cell, row)).collect();
            content
                .findings
                .extend((!changes.is_empty()).then(|| format!("{opening}: {}.", some_of(changes, 6))));
        }
    }

    let panel = |(title, cell): (String, Frame)| {
        let felt =
            cell.filter(|row| cell.rows.len() <= MOST_BARS / 2 || cell.text("verdict", row) != "no effect");
        let bar = |(row, gain): (usize, Estimate)| {
            let remark = match cell.text("verdict", row).as_str() {
                "helps" | "hurts" => cell
                    .number("worth", row)
                    .filter(|_| !is_swept)
                    .map(|worth| priced(sweep, &cell, row, Estimate::exact(worth))),
                other => Some(other.to_owned()).filter(|_| !is_swept),
            };
            (
                change(sweep, &cell, row),
                gain,
                remark.map(|remark| format!("{} ({remark})", Unit::Points.show(gain.value))),
            )
        };
        (title, by_size(&felt).into_iter().take(MOST_BARS).map(bar).collect())
    };
    let scale =
        Scale::new(format!("Change in the win rate of {}, in points", sweep.names.side(0)), Unit::Points);
    // A narrow panel has few ticks, and a whisker just past zero would cost it a whole one.
    let gains = cells.iter().flat_map(|(_, cell)| cell.estimates("gain"));
    let [least, most] =
        gains.fold([0.0_f64; 2], |[least, most], (_, gain)| [least.min(gain.low), most.max(gain.high)]);
    let scale = Scale { range: (is_swept && least < most).then_some([least, most]), ..scale };
    let chart = bars(scale, cells.into_iter().map(panel).collect());
    let whose = whose(sweep).unwrap_or_default();
    let subtitle = format!(
        "Each change is made alone.{whose}{}{}",
        whiskers(&summary, "gain"),
        sweep.cells_shown(&summary)
    );
    content.figures.push(Figure { subtitle, ..Figure::new("worth", "What each change is worth", chart) });

    let columns = ["win_a", "gain", "worth", "verdict", "rounds_mean"].into_iter();
    let columns: Vec<&str> = columns.chain(sweep.results.about.metrics.iter().map(String::as_str)).collect();
    let mut listing = sweep.listing(&summary, &["change"], &columns);
    if let Some(heading) = listing.header.iter_mut().find(|heading| **heading == sweep.names.column("worth"))
    {
        *heading += &format!(" in {}", sweep.names.in_sentence(&summary.text("priced_in", 0)));
    }
    content.tables.push(("Changes".into(), listing));
    Some(())
}

/// In a party, it is not plain who has the stats that are raised.
fn whose(sweep: &Sweep) -> Option<String> {
    let party = sweep.table("characters")?.keep("side", &["a".into()]);
    let first = sweep.entry(&party, "character", *party.rows.first()?);
    let is_fixed = !sweep.results.about.axes.iter().any(|axis| axis.name == "fight.a");
    (is_fixed && party.varies("character")).then(|| format!(" One that names nobody is made to {first}."))
}

/// The rows with a gain, the largest either way first.
fn by_size(changes: &Frame) -> Vec<(usize, Estimate)> {
    let mut gains = changes.estimates("gain");
    gains.sort_by(|one, other| other.1.value.abs().total_cmp(&one.1.value.abs()));
    gains
}

/// A raised stat is called what its column would be.
fn change(sweep: &Sweep, cell: &Frame, row: usize) -> String {
    let name = sweep.entry(cell, "change", row);
    name.strip_suffix(" +1").map_or(name.clone(), |stat| format!("{} +1", sweep.names.in_sentence(stat)))
}

/// `3.4 hit points`.
fn priced(sweep: &Sweep, cell: &Frame, row: usize, worth: Estimate) -> String {
    let amount =
        if worth.is_exact() { Unit::Number.rounded(worth.value, 1) } else { Unit::Number.with_margin(worth) };
    format!("{amount} {}", sweep.names.in_sentence(&cell.text("priced_in", row)))
}

fn effect(sweep: &Sweep, cell: &Frame, row: usize, gain: Estimate) -> String {
    let (name, points) = (change(sweep, cell, row), Unit::Points.with_margin(gain));
    let price = match (cell.estimate("worth", row), cell.text("priced_in", row)) {
        (_, stat) if stat.is_empty() || cell.text("change", row) == format!("{stat} +1") => String::new(),
        (Some(worth), _) => format!(", and is worth {}", priced(sweep, cell, row, worth)),
        (None, stat) => {
            format!(", which no amount of {} clearly matches", sweep.names.in_sentence(&stat))
        }
    };
    format!("{name} moves the win rate by {points} points{price}.")
}
