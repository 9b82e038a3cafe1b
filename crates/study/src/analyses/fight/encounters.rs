//! The table `encounters`: how far a series gets, and the state of side a as each encounter ends.

use quintain_dice::{Math, Op};
use quintain_engine::{Average, Band, Findings, Gauge, Side, Squad};
use quintain_lang::program::ExprKind;
use quintain_results::Prominence::{Headline, Notable};
use quintain_results::format::{self, Unit};
use quintain_results::{ColumnSpec, Estimate, Table, Type, Value};

use super::Fight;
use crate::analyses::columns::{mean_column, record_columns, record_entries};
use crate::setup::{CellSetup, EncounterGauges};
use crate::statistics::{Limits, Sample};

/// Every gauge costs every fight a little, so only so many encounters tell more than who gets there and who wins.
const DETAILED: u32 = 50;

/// Adds the gauges of each encounter to a setup.
pub(super) fn add_gauges(built: &mut CellSetup) {
    let setup = &built.setup;
    let metric = |place: &Option<usize>| Some(setup.gauges[(*place)?].clone()).filter(cannot_fail);
    let metrics: Vec<_> = built.metrics.iter().map(metric).collect();
    let record = |place: &Option<usize>| Some(Gauge::Reading(setup.records[(*place)?].clone()));
    let records: Vec<_> = built.records.iter().map(record).collect();
    let party = setup.squads.iter().take_while(|squad| squad.side == Side::A).count();
    let left = setup.program.vitality.as_ref().map(|_| Gauge::Left(Side::A));
    for encounter in 1..=built.encounters().min(DETAILED) {
        let mut add = |gauge: Gauge| {
            built.setup.gauges.push(Gauge::After(encounter, Box::new(gauge)));
            built.setup.gauges.len() - 1
        };
        let places = EncounterGauges {
            rounds: add(Gauge::Rounds),
            left: left.clone().map(&mut add),
            standing: (0..party).map(|squad| add(Gauge::Standing { squad })).collect(),
            metrics: metrics.iter().map(|gauge| gauge.clone().map(&mut add)).collect(),
            records: records.iter().map(|gauge| gauge.clone().map(&mut add)).collect(),
        };
        built.by_encounter.push(places);
    }
}

/// A metric is written for the end of the fight. One such as damage per spell may divide by 0 before then.
fn cannot_fail(gauge: &Gauge) -> bool {
    let Gauge::Reading(reading) = gauge else { return true };
    let mut is_safe = true;
    reading.formula.expr.walk(&mut |part| {
        is_safe &= match &part.kind {
            ExprKind::Call(Op::Math(Math::Divide | Math::FloorDivide | Math::Modulo), operands) => {
                matches!(operands[1].kind, ExprKind::Const(_))
            }
            ExprKind::Call(Op::Math(Math::Power | Math::Sqrt | Math::Exp | Math::Ln) | Op::Item, _) => false,
            ExprKind::Rule(..) | ExprKind::Value(_) => false,
            _ => true,
        };
    });
    is_safe
}

impl Fight {
    /// A column of Quintain's gives way to an axis, a metric or a record that has its name.
    pub(super) fn encounters_table(&self, axes: &[&str]) -> Table {
        let mut own = vec![
            ColumnSpec::key("encounter", Type::Int),
            ColumnSpec::note("against", Type::Text).shown(Headline),
            ColumnSpec::share("reached").shown(Headline),
            ColumnSpec::share("won").labelled("won, if reached").shown(Headline),
            ColumnSpec::share("fell").labelled("falls here").shown(Headline),
            ColumnSpec::mean("rounds_mean").labelled("mean rounds").shown(Headline),
            ColumnSpec::mean("left_a").in_unit(Unit::Percent).labelled("health left, if won").shown(Notable),
            ColumnSpec::mean("down_a").labelled("down at its end").shown(Notable),
        ];
        let down =
            |name: &String| ColumnSpec::share(format!("{name}.down")).about(name).labelled("{of} is down");
        own.extend(self.party.iter().map(down));
        let metrics = self.metrics.iter().map(|metric| mean_column(metric.name.clone(), metric));
        let theirs: Vec<_> = metrics.chain(self.records.iter().flat_map(record_columns)).collect();
        // A metric and a record's column may share a name, since no other table has both.
        let mut taken: Vec<String> = axes.iter().map(|axis| axis.to_lowercase()).collect();
        let mut claim = |mut spec: ColumnSpec| {
            let names = |spec: &ColumnSpec| {
                spec.clone().with_bounds().into_iter().map(|spec| spec.name.to_lowercase())
            };
            while names(&spec).any(|name| taken.contains(&name)) {
                spec.name.insert_str(0, "encounter.");
            }
            taken.extend(names(&spec));
            spec
        };
        let theirs: Vec<_> = theirs.into_iter().map(&mut claim).collect();
        Table::new(own.into_iter().map(claim).chain(theirs))
    }

    pub(super) fn push_encounters(&self, table: &mut Table, built: &CellSetup, findings: &Findings) {
        let (squads, sample) = (&built.setup.squads, Sample::of(findings.fights));
        let reaches = built.record_reaches();
        let mean = |found: Average, limits| sample.part(found.share).mean(found.mean, found.sd, limits);
        let (shares, foes) = (built.reached(findings).unwrap_or_default(), against(built));
        for (encounter, (&reached, &passed)) in shares.iter().zip(shares.iter().skip(1)).enumerate() {
            let (places, gauged) = (built.by_encounter.get(encounter), |place: usize| findings.gauges[place]);
            let down = |(squad, &place): (usize, &usize)| {
                let (standing, count) = (gauged(place)?, squads[squad].count as f64);
                let fallen =
                    Average { mean: 1.0 - standing.mean / count, sd: standing.sd / count, ..standing };
                Some((super::characters::share_of_squad(fallen, count, sample), count))
            };
            let standing = places.iter().flat_map(|places| &places.standing);
            let downs: Vec<_> = standing.enumerate().filter_map(down).collect();
            let of_party =
                |name: &String| Some(downs.get(squads.iter().position(|squad| squad.name == *name)?)?.0);
            let figures = [
                Some(sample.share(reached)),
                (reached > 0.0).then(|| sample.part(reached).share(passed / reached)),
                Some(sample.share(reached - passed)),
                places.and_then(|places| gauged(places.rounds)).map(|rounds| mean(rounds, Limits::COUNT)),
                places.and_then(|places| gauged(places.left?)).map(|left| mean(left, Limits::FRACTION)),
                downs.iter().map(|(share, count)| share.times(*count)).reduce(Estimate::plus),
            ];
            let metrics = self.metrics.iter().enumerate().map(|(number, metric)| {
                super::figure::metric(metric, places?.metrics[number]?, built, findings)
            });
            let figures = figures.into_iter().chain(self.party.iter().map(of_party)).chain(metrics);

            let mut row: Vec<Value> =
                vec![(encounter + 1).into(), foes[encounter % foes.len()].as_str().into()];
            row.extend(figures.flat_map(Estimate::entries));
            for (number, (record, &reach)) in self.records.iter().zip(&reaches).enumerate() {
                let band = places.and_then(|places| places.records[number]).and_then(|place| {
                    let Average { share, mean, sd } = gauged(place)?;
                    Some(Band { share, mean, sd, outcomes: findings.outcomes[place].clone() })
                });
                row.extend(record_entries(record, band.as_ref(), sample, reach));
            }
            table.push_row(row);
        }
    }
}

/// Each wave, as in `orc × 4 and ogre`. A name is the user's, so it is given no plural.
fn against(built: &CellSetup) -> Vec<String> {
    let foes: Vec<_> = built.setup.squads.iter().filter(|squad| squad.side == Side::B).collect();
    let counted = |squad: &&Squad| match squad.count {
        1 => squad.character.clone(),
        count => format!("{} × {count}", squad.character),
    };
    let waves = foes.chunk_by(|one, other| one.wave == other.wave);
    waves.map(|wave| format::list(wave.iter().map(counted), "and")).collect()
}
