//! The table `characters`: who survives, and each one's measures.

use quintain_engine::{Average, Findings, Gauge, Side};
use quintain_results::Prominence::{Headline, Notable, Stored};
use quintain_results::{ColumnSpec, Estimate, Table, Type};

use crate::setup::CellSetup;
use crate::statistics::{Limits, Sample};

/// Of a squad that is met more rarely, survival would be lost in rounding error.
const RAREST: f64 = 1e-11;
const ROUNDING: f64 = 1e-12;

/// `has_met` is for a series, in which some may never be met.
pub(super) fn empty_table(measures: &[String], has_met: bool) -> Table {
    let who = [
        ColumnSpec::key("side", Type::Text),
        ColumnSpec::key("character", Type::Text),
        ColumnSpec::note("count", Type::Int).shown(Stored),
        ColumnSpec::share("survival").labelled("left standing").shown(Headline),
    ];
    let met = has_met.then(|| ColumnSpec::share("met").shown(Notable));
    Table::new(who.into_iter().chain(measures.iter().map(ColumnSpec::mean)).chain(met))
}

pub(super) fn push_rows(table: &mut Table, measures: &[String], built: &CellSetup, findings: &Findings) {
    let reached = built.reached(findings);
    let has_met = table.spec("met").is_some() && measures.iter().all(|measure| measure != "met");
    for (place, squad) in built.setup.squads.iter().enumerate() {
        let side = if squad.side == Side::A { "a" } else { "b" };
        let each =
            measures.iter().map(|name| measured(name, place, 1.0 / squad.count as f64, built, findings));
        let is_played = squad.wave < built.encounters() as usize;
        let met = reached.as_ref().map_or(1.0, |shares| if is_played { shares[squad.wave] } else { 0.0 });
        let figures = [survival(place, met, built, findings)].into_iter().chain(each);
        let met = has_met.then(|| Some(Sample::of(findings.fights).share(met)));
        let figures = figures.chain(met).flat_map(Estimate::entries);
        table.push_row(
            [side.into(), squad.name.as_str().into(), squad.count.into()].into_iter().chain(figures),
        );
    }
}

fn gauged(built: &CellSetup, findings: &Findings, is_wanted: impl Fn(&Gauge) -> bool) -> Option<Average> {
    *findings.gauges.get(built.setup.gauges.iter().position(is_wanted)?)?
}

/// In the share of fights in which the squad is `met`. In the others, the engine counts it all as standing.
fn survival(wanted: usize, met: f64, built: &CellSetup, findings: &Findings) -> Option<Estimate> {
    let all =
        gauged(built, findings, |gauge| matches!(gauge, Gauge::Standing { squad } if *squad == wanted))?;
    let count = built.setup.squads[wanted].count as f64;
    // Those who have fallen are all in the fights that met them, so their moments need only be scaled.
    let (fallen, sd) = (1.0 - all.mean / count, all.sd / count);
    let (mean, square) = (fallen / met, (sd * sd + fallen * fallen) / met);
    let standing = Average {
        share: met,
        mean: (1.0 - mean).clamp(0.0, 1.0),
        sd: (square - mean * mean).max(0.0).sqrt(),
    };
    (met > RAREST).then(|| share_of_squad(standing, count, Sample::of(findings.fights)))
}

/// The mean share of a squad's fighters of whom something is true.
pub(super) fn share_of_squad(found: Average, count: f64, sample: Sample) -> Estimate {
    // A squad that lives or dies as one, so far as the sample shows, is one trial a fight.
    match count == 1.0 || !(ROUNDING..1.0 - ROUNDING).contains(&found.mean) {
        true => sample.part(found.share).share(found.mean),
        false => sample.part(found.share).mean(found.mean, found.sd, Limits::FRACTION),
    }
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
