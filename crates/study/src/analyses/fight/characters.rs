//! The table `characters`: who survives, and each one's measures.

use quintain_engine::{Average, Findings, Gauge, Side};
use quintain_results::Prominence::{Headline, Stored};
use quintain_results::{ColumnSpec, Estimate, Table, Type};

use crate::setup::CellSetup;
use crate::statistics::{Limits, Sample};

pub(super) fn empty_table(measures: &[String]) -> Table {
    let who = [
        ColumnSpec::key("side", Type::Text),
        ColumnSpec::key("character", Type::Text),
        ColumnSpec::note("count", Type::Int).shown(Stored),
        ColumnSpec::share("survival").labelled("survives").shown(Headline),
    ];
    Table::new(who.into_iter().chain(measures.iter().map(ColumnSpec::mean)))
}

pub(super) fn push_rows(table: &mut Table, measures: &[String], built: &CellSetup, findings: &Findings) {
    for (place, squad) in built.setup.squads.iter().enumerate() {
        let side = if squad.side == Side::A { "a" } else { "b" };
        let each =
            measures.iter().map(|name| measured(name, place, 1.0 / squad.count as f64, built, findings));
        let figures = [survival(place, built, findings)].into_iter().chain(each).flat_map(Estimate::entries);
        table.push_row(
            [side.into(), squad.name.as_str().into(), squad.count.into()].into_iter().chain(figures),
        );
    }
}

fn gauged(built: &CellSetup, findings: &Findings, is_wanted: impl Fn(&Gauge) -> bool) -> Option<Average> {
    *findings.gauges.get(built.setup.gauges.iter().position(is_wanted)?)?
}

fn survival(wanted: usize, built: &CellSetup, findings: &Findings) -> Option<Estimate> {
    let standing =
        gauged(built, findings, |gauge| matches!(gauge, Gauge::Standing { squad } if *squad == wanted))?;
    let (count, sample) =
        (built.setup.squads[wanted].count as f64, Sample::of(findings.fights).part(standing.share));
    let share = standing.mean / count;
    // A squad that lives or dies as one, so far as the sample shows, is one trial a fight.
    Some(match count == 1.0 || share == 0.0 || share == 1.0 {
        true => sample.share(share),
        false => sample.mean(share, standing.sd / count, Limits::FRACTION),
    })
}

/// A squad's total of a measure, times `scale`. `None` if the cell's rules lack it.
pub(super) fn measured(
    name: &str,
    of: usize,
    scale: f64,
    built: &CellSetup,
    findings: &Findings,
) -> Option<Estimate> {
    let wanted = built.setup.program.measures.iter().position(|measure| measure.name == name)?;
    let is_wanted = |gauge: &Gauge| matches!(gauge, Gauge::Measure { squad, measure } if (*squad, *measure) == (of, wanted));
    let Average { share, mean, sd } = gauged(built, findings, is_wanted)?;
    // Looking through the rules is worth while only if the sample has nothing to say.
    let reach = if sd == 0.0 && findings.fights.is_some() { built.measure_reach(wanted) } else { 1.0 };
    Some(Sample::of(findings.fights).part(share).mean(mean * scale, sd * scale, Limits::open(reach * scale)))
}
