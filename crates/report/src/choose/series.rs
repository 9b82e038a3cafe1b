//! The plots of a series of encounters: where side a falls, what it has left, and who contributes.

use quintain_results::format::Unit;
use quintain_results::{Choice, Plot, PlotKind, Prominence, Results, Role};

use super::cast::MAX_SERIES;
use crate::frame::Frame;
use crate::names::{Names, with_article};

/// More cells than this are easier to compare as lines than as bars.
const MOST_BARS_EACH: usize = 4;
/// Of the things that side a may run out of.
const MOST_LEFT: usize = 4;
/// The columns that say how an encounter went, and not what is left after it.
const OUTCOME: [&str; 4] = ["reached", "won", "fell", "rounds_mean"];

/// None, unless the study is a series. It has this many `cells`.
pub(super) fn plots(results: &Results, cells: usize) -> Vec<Plot> {
    let Some(encounters) = Frame::series(results) else {
        return Vec::new();
    };
    let names = Names::of(results);
    let by_encounter = |kind: PlotKind, column: &str| Plot {
        kind: Some(kind),
        from: Some("encounters".into()),
        x: Some(encounters.own("encounter")),
        y: vec![column.into()],
        ..Plot::default()
    };
    let [fell, down_a] = ["fell", "down_a"].map(|column| encounters.own(column));
    let verb = if names.wins(0).ends_with('s') { "falls" } else { "fall" };
    let falls = Plot {
        name: Some("falls".into()),
        title: Some(format!("Where {} {verb}", with_article(&names.side(0)))),
        ..by_encounter(if cells <= MOST_BARS_EACH { PlotKind::Bar } else { PlotKind::Line }, &fell)
    };
    let ever_falls = encounters.extremes(&fell).is_some_and(|[_, most]| most.1.value > 0.0);
    let is_down =
        |column: &&str| column.ends_with(".down") && !results.about.metrics.iter().any(|own| own == column);
    let down: Vec<String> = figures(&encounters).filter(is_down).map(String::from).collect();
    // Each character gets a line, unless the cells need the colours.
    let each_down = (cells == 1 && (2..=MAX_SERIES).contains(&down.len()) && encounters.varies(&down_a))
        .then(|| Plot {
            name: Some("down-by-encounter".into()),
            title: Some("Who is down as each encounter ends".into()),
            y: down,
            ..by_encounter(PlotKind::Line, "")
        });
    let is_told = |column: &&str| {
        let record = encounters.table.spec(column).and_then(|spec| spec.of.as_ref());
        let is_spread = record.is_some_and(|record| *column != format!("{record}_mean"));
        OUTCOME.iter().any(|own| encounters.own(own) == *column)
            || is_down(column)
            || is_spread
            || *column == down_a && each_down.is_some()
    };
    let left: Vec<_> =
        figures(&encounters).filter(|column| !is_told(column) && encounters.varies(column)).collect();
    let mut left = left.into_iter().take(MOST_LEFT).map(|column| by_encounter(PlotKind::Line, column));
    let mut plots = Vec::from_iter(ever_falls.then_some(falls));
    plots.extend(left.next().into_iter().chain(contributions(results, cells)).chain(each_down).chain(left));
    plots
}

/// What each of side a's characters does, by the rules' first measures.
fn contributions(results: &Results, cells: usize) -> Option<Plot> {
    let party = Frame::of(results, "characters")?.keep("side", &["a".into()]);
    let (names, size) =
        (Names::of(results), |column| party.extremes(column).map_or(0.0, |[_, most]| most.1.value));
    let mut measures =
        figures(&party).filter(|column| names.unit(column) == Unit::Number && size(column) > 0.0).peekable();
    let first = size(measures.peek().filter(|_| party.varies("character") && cells <= MOST_BARS_EACH)?);
    // Measures of a like size share the figure, unless the cells need the colours.
    let alike = measures.filter(|column| (0.05..=20.0).contains(&(size(column) / first)));
    let y: Vec<String> = alike.take(if cells == 1 { 3 } else { 1 }).map(String::from).collect();
    let what = if let [only] = &y[..] { names.column(only) } else { "Mean".into() };
    Some(Plot {
        kind: Some(PlotKind::Bar),
        name: Some("contributions".into()),
        title: Some("Who contributes".into()),
        from: Some("characters".into()),
        x: Some("character".into()),
        y,
        y_label: Some(format!("{what} over the whole series")),
        filter: [("side".into(), vec![Choice::Text("a".into())])].into(),
        ..Plot::default()
    })
}

fn figures<'a>(frame: &Frame<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let listed =
        frame.table.specs().filter(|spec| spec.role == Role::Figure && spec.prominence >= Prominence::Listed);
    listed.map(|spec| spec.name.as_str())
}
