//! Is it fun? Sudden falls, comebacks, lead changes, the spread of lengths, and striking first.

use quintain_results::format::Unit;
use quintain_results::{Estimate, Plot};

use super::{Sweep, bars, whiskers};
use crate::choose;
use crate::content::Content;
use crate::figure::{Figure, Scale};
use crate::findings::Subject;

const FIGURES: [(&str, &str); 5] = [
    ("comeback", "the share of wins that come from behind"),
    ("lead_changes", "the mean number of lead changes"),
    ("first_round_fall", "the chance that someone falls in the first round"),
    ("rounds_sd", "the standard deviation of a fight's length in rounds"),
    ("first_strike", "the gain from striking first, in points of win rate,"),
];

/// Only a study that asked for `drama` has the column `comeback`.
pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let (results, cells) = (sweep.results, sweep.table("summary").filter(|cells| cells.has("comeback"))?);
    let is_swept = cells.rows.len() > 1;
    // A lone fight's own findings speak of striking first.
    let told = FIGURES.iter().filter(|(column, _)| is_swept || *column != "first_strike");
    content.findings.extend(
        told.filter_map(|&(column, phrase)| Subject::new(results, &cells, column, phrase.into()).range()),
    );

    if results.about.plots.is_empty() {
        let number = |column: &str| {
            Some((
                sweep.names.column(column),
                Subject::new(results, &cells, column, String::new()).key_number()?,
            ))
        };
        let numbers = ["win_a", "comeback", "lead_changes", "first_round_fall"];
        content.key_numbers = numbers.into_iter().filter_map(number).collect();
    }

    if is_swept {
        let defined = FIGURES.iter().filter(|(column, _)| cells.varies(column));
        let plots = defined.map(|&(column, _)| Plot { y: vec![column.into()], ..Plot::default() });
        let figures = plots.filter_map(|plot| choose::figure(results, &plot, &results.about.report).ok()?);
        content.figures.splice(0..0, figures);
        return Some(());
    }
    let share = |column: &str| Some((sweep.names.column(column), cells.estimate(column, 0)?, None::<String>));
    let shares: Vec<(String, Estimate, _)> =
        ["comeback", "first_round_fall", "first_wins"].into_iter().filter_map(share).collect();
    let chart = bars(
        Scale { range: Some([0.0, 1.0]), ..Scale::new("Share of fights", Unit::Percent) },
        vec![(String::new(), shares)],
    );
    let subtitle =
        format!("Comebacks are counted among the fights that someone wins.{}", whiskers(&cells, "win_a"));
    content
        .figures
        .insert(0, Figure { subtitle, ..Figure::new("drama", "How dramatic the fight is", chart) });
    Some(())
}
