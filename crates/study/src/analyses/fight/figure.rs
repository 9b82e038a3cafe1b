//! The figures in the summary of a fight: what each column means, and how it follows from the findings.

use quintain_engine::{Average, Ending, Findings, Gauge, Outcome, Side};
use quintain_lang::program::Program;
use quintain_results::Prominence::{Headline, Listed, Notable, Stored};
use quintain_results::format::Unit::{Percent, Points};
use quintain_results::{ColumnSpec, Estimate, Type};

use super::Fight;
use crate::analyses::columns::mean_column;
use crate::input::text::fold;
use crate::setup::readouts::Readout;
use crate::setup::{CellSetup, reach};
use crate::statistics::{Limits, Sample, Spread};

#[derive(Clone, PartialEq)]
pub(super) enum Figure {
    Outcome(Outcome),
    RoundsMean,
    RoundsSd,
    RoundsPercentile(u32),
    WinnerLeft,
    Left(Side),
    FirstWins,
    FirstStrike,
    FirstRoundFall,
    Comeback,
    LeadChanges,
    EncountersWon,
    Ended(String),
    Metric(usize),
    /// Side a's total of a measure, for each round of a study that has a fixed number.
    PerRound(String),
}

impl Figure {
    /// Those that every fight has.
    pub(super) const USUAL: [Self; 15] = [
        Self::Outcome(Outcome::WinA),
        Self::Outcome(Outcome::WinB),
        Self::Outcome(Outcome::Draw),
        Self::Outcome(Outcome::Timeout),
        Self::RoundsMean,
        Self::RoundsSd,
        Self::RoundsPercentile(10),
        Self::RoundsPercentile(50),
        Self::RoundsPercentile(90),
        Self::WinnerLeft,
        Self::Left(Side::A),
        Self::Left(Side::B),
        Self::FirstWins,
        Self::FirstStrike,
        Self::FirstRoundFall,
    ];

    /// `is_fixed` is for a study of a fixed number of rounds, which is not about who wins.
    pub(super) fn column(&self, metrics: &[Readout], is_fixed: bool) -> ColumnSpec {
        let (mean, share) = (ColumnSpec::mean, ColumnSpec::share);
        let spec = match self {
            Self::Outcome(Outcome::WinA) => share("win_a").labelled("{a wins}").shown(Headline),
            Self::Outcome(Outcome::WinB) => share("win_b").labelled("{b wins}").shown(Headline),
            Self::Outcome(Outcome::Draw) => share("draw").phrased("the share of draws").shown(Notable),
            Self::Outcome(Outcome::Timeout) if is_fixed => share("timeout")
                .labelled("goes the distance")
                .phrased("the share of fights that last every round"),
            Self::Outcome(Outcome::Timeout) => share("timeout")
                .labelled("out of time")
                .phrased("the share of fights that run out of time")
                .shown(Notable),
            Self::RoundsMean => mean("rounds_mean")
                .labelled("mean rounds")
                .phrased("the mean number of rounds")
                .shown(Headline),
            Self::RoundsSd => mean("rounds_sd").labelled("rounds, standard deviation").shown(Stored),
            Self::RoundsPercentile(50) => {
                ColumnSpec::steps("rounds_p50", Type::Int).labelled("median rounds")
            }
            Self::RoundsPercentile(p) => ColumnSpec::steps(format!("rounds_p{p}"), Type::Int)
                .labelled(format!("rounds, {p}th percentile"))
                .shown(Stored),
            Self::WinnerLeft => mean("winner_left")
                .in_unit(Percent)
                .labelled("winner's health left")
                .phrased("the share of health that the winner has left")
                .shown(Notable),
            Self::Left(Side::A) => {
                mean("left_a").in_unit(Percent).labelled("health left to {a}").shown(Stored)
            }
            Self::Left(Side::B) => {
                mean("left_b").in_unit(Percent).labelled("health left to {b}").shown(Stored)
            }
            Self::FirstWins => share("first_wins").labelled("first to strike wins").shown(Stored),
            Self::FirstStrike => mean("first_strike")
                .in_unit(Points)
                .labelled("first-strike gain (points)")
                .phrased("the gain from striking first")
                .shown(Notable),
            Self::FirstRoundFall => share("first_round_fall").labelled("a fall in round 1"),
            Self::Comeback => share("comeback"),
            Self::LeadChanges => mean("lead_changes"),
            Self::EncountersWon => {
                mean("encounters_won").phrased("the mean number of encounters won").shown(Headline)
            }
            Self::Ended(name) => {
                let column = ColumnSpec::share(format!("ended_{}", fold(name)));
                return column.about(fold(name)).labelled("ended as {of}").shown(Headline);
            }
            Self::Metric(metric) => return mean_column(metrics[*metric].name.clone(), &metrics[*metric]),
            Self::PerRound(measure) => {
                let column = ColumnSpec::mean(format!("{measure}_per_round")).about(measure);
                return column.labelled("{of} per round").shown(if metrics.is_empty() {
                    Notable
                } else {
                    Listed
                });
            }
        };
        match self {
            _ if !is_fixed => spec,
            Self::Outcome(outcome) if *outcome != Outcome::Timeout => spec.shown(Notable),
            _ => spec.shown(Stored),
        }
    }

    /// What the engine must gauge for it, if anything and if these rules allow. Metrics are apart.
    pub(super) fn gauge(&self, program: &Program) -> Option<Gauge> {
        let with_vitality = |gauge| program.vitality.as_ref().map(|_| gauge);
        match self {
            Self::Left(side) => with_vitality(Gauge::Left(*side)),
            Self::Comeback => with_vitality(Gauge::Comeback),
            Self::LeadChanges => with_vitality(Gauge::LeadChanges),
            Self::FirstRoundFall => Some(Gauge::FirstRoundFall),
            Self::EncountersWon => Some(Gauge::EncountersWon),
            Self::Ended(name) => program.endings.iter().position(|known| known == name).map(Gauge::Ending),
            _ => None,
        }
    }
}

impl Fight {
    /// The place among a setup's gauges of the one behind a figure.
    fn place(&self, wanted: &Figure, built: &CellSetup) -> Option<usize> {
        if let Figure::Metric(metric) = wanted {
            return built.metrics[*metric];
        }
        let mut gauged = self.figures.iter().filter(|figure| figure.gauge(&built.setup.program).is_some());
        gauged.position(|figure| figure == wanted)
    }

    /// `lengths` is the share of fights that last each number of rounds.
    pub(super) fn estimate(
        &self,
        figure: &Figure,
        built: &CellSetup,
        findings: &Findings,
        lengths: &Spread,
    ) -> Option<Estimate> {
        let sample = Sample::of(findings.fights);
        let share = |is: &dyn Fn(&Ending) -> bool| {
            findings.endings.iter().filter(|(ending, _)| is(ending)).fold(0.0, |sum, (_, share)| sum + share)
        };
        let among = |is: &dyn Fn(&Ending) -> bool, given: &dyn Fn(&Ending) -> bool| {
            let whole = share(given);
            (whole > 0.0)
                .then(|| sample.part(whole).share(share(&|ending| given(ending) && is(ending)) / whole))
        };
        let average = |figure: &Figure| *findings.gauges.get(self.place(figure, built)?)?;
        let mean =
            |average: Average, limits| sample.part(average.share).mean(average.mean, average.sd, limits);
        let chance = |average: Average| sample.part(average.share).share(average.mean);
        Some(match figure {
            Figure::Outcome(outcome) => sample.share(share(&|ending| ending.outcome == *outcome)),
            Figure::RoundsMean => lengths.mean(),
            Figure::RoundsSd => lengths.sd(),
            Figure::RoundsPercentile(p) => lengths.percentile(f64::from(*p) / 100.0)?,
            Figure::WinnerLeft => {
                let sides = [Side::A, Side::B].into_iter().filter_map(|side| average(&Figure::Left(side)));
                mean(sides.reduce(pool)?, Limits::FRACTION)
            }
            Figure::Left(_) => mean(average(figure)?, Limits::FRACTION),
            Figure::FirstWins => {
                among(&|ending| ending.outcome.winner() == ending.first, &|ending| ending.first.is_some())?
            }
            Figure::FirstStrike => {
                let wins = |first| {
                    among(&|ending| ending.outcome == Outcome::WinA, &|ending| ending.first == Some(first))
                };
                wins(Side::A)?.less(wins(Side::B)?)
            }
            Figure::LeadChanges => mean(average(figure)?, Limits::COUNT),
            Figure::EncountersWon => mean(average(figure)?, Limits::between(0.0, built.encounters().into())),
            Figure::FirstRoundFall | Figure::Comeback | Figure::Ended(_) => chance(average(figure)?),
            Figure::Metric(own) => metric(&self.metrics[*own], self.place(figure, built)?, built, findings)?,
            Figure::PerRound(measure) => per_round(measure, built, findings)?,
        })
    }
}

/// The mean of a metric, from the gauge at `place` that reads it.
pub(super) fn metric(
    metric: &Readout,
    place: usize,
    built: &CellSetup,
    findings: &Findings,
) -> Option<Estimate> {
    let (found, reading) = (findings.gauges[place]?, built.setup.gauges[place].reading()?);
    let sample = Sample::of(findings.fights).part(found.share);
    Some(match reach::of_formula(&built.setup, &reading.formula) {
        reach if reach > 0.0 && metric.is_condition => sample.share(found.mean),
        reach => Spread::within(&findings.outcomes[place], sample, Limits::open(reach))
            .summed(found.mean, found.sd)
            .mean(),
    })
}

fn per_round(name: &str, built: &CellSetup, findings: &Findings) -> Option<Estimate> {
    let (setup, rounds) = (&built.setup, f64::from(built.most_rounds()));
    let of_side_a = (0..setup.squads.len()).filter(|&squad| setup.squads[squad].side == Side::A);
    let totals =
        of_side_a.map(|squad| super::characters::measured(name, squad, 1.0 / rounds, built, findings));
    totals.reduce(|sum, more| Some(sum?.plus(more?)))?
}

/// The average over the fights of either of two that share none.
fn pool(one: Average, other: Average) -> Average {
    let share = one.share + other.share;
    let mean = (one.share * one.mean + other.share * other.mean) / share;
    let spread = |part: Average| part.share * (part.sd * part.sd + (part.mean - mean) * (part.mean - mean));
    Average { share, mean, sd: ((spread(one) + spread(other)) / share).sqrt() }
}
