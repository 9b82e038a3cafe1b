//! The figures in the summary of a fight, and how each follows from its findings.

use quintain_engine::{Average, Ending, Findings, Gauge, Outcome, Side};
use quintain_lang::program::Program;
use quintain_results::Estimate;

use super::Fight;
use crate::setup::CellSetup;
use crate::setup::readouts::Readout;

use crate::input::text::fold;
use crate::statistics::{Sample, Z, moments, quantile};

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
}

impl Figure {
    pub(super) fn all(
        drama: bool,
        series: bool,
        endings: &[String],
        metrics: &[Readout],
    ) -> Vec<(String, Self)> {
        let mut fixed = vec![
            ("win_a", Self::Outcome(Outcome::WinA)),
            ("win_b", Self::Outcome(Outcome::WinB)),
            ("draw", Self::Outcome(Outcome::Draw)),
            ("timeout", Self::Outcome(Outcome::Timeout)),
            ("rounds_mean", Self::RoundsMean),
            ("rounds_sd", Self::RoundsSd),
            ("rounds_p10", Self::RoundsPercentile(10)),
            ("rounds_p50", Self::RoundsPercentile(50)),
            ("rounds_p90", Self::RoundsPercentile(90)),
            ("winner_left", Self::WinnerLeft),
            ("left_a", Self::Left(Side::A)),
            ("left_b", Self::Left(Side::B)),
            ("first_wins", Self::FirstWins),
            ("first_strike", Self::FirstStrike),
            ("first_round_fall", Self::FirstRoundFall),
        ];
        fixed.extend(
            [("comeback", Self::Comeback), ("lead_changes", Self::LeadChanges)].into_iter().filter(|_| drama),
        );
        fixed.extend(series.then_some(("encounters_won", Self::EncountersWon)));
        let ended = endings.iter().map(|name| (format!("ended_{}", fold(name)), Self::Ended(name.clone())));
        let own =
            metrics.iter().enumerate().map(|(place, metric)| (metric.name.clone(), Self::Metric(place)));
        fixed.into_iter().map(|(name, figure)| (name.into(), figure)).chain(ended).chain(own).collect()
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
    pub(super) fn place(&self, wanted: &Figure, built: &CellSetup) -> Option<usize> {
        if let Figure::Metric(metric) = wanted {
            return built.metrics[*metric];
        }
        let figures = self.figures.iter().map(|(_, figure)| figure);
        figures
            .filter(|figure| figure.gauge(&built.setup.program).is_some())
            .position(|figure| figure == wanted)
    }

    /// `lengths` is the share of fights that last each number of rounds.
    pub(super) fn estimate(
        &self,
        figure: &Figure,
        built: &CellSetup,
        findings: &Findings,
        lengths: &[(f64, f64)],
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
        let mean = |average: Average| sample.part(average.share).mean(average.mean, average.sd);
        let count = |average: Average| {
            guarded_mean(sample, average, [(average.mean - 1.0).max(0.0), average.mean + 1.0])
        };
        let fraction = |average: Average| guarded_mean(sample, average, [0.0, 1.0]);
        let chance = |average: Average| sample.part(average.share).share(average.mean);
        let (rounds, variance, fourth) = moments(lengths.iter().copied());
        match figure {
            Figure::Outcome(outcome) => Some(sample.share(share(&|ending| ending.outcome == *outcome))),
            Figure::RoundsMean => Some(count(Average { share: 1.0, mean: rounds, sd: variance.sqrt() })),
            Figure::RoundsSd => Some(sample.sd(variance, fourth)),
            Figure::RoundsPercentile(p) => percentile(sample, lengths, f64::from(*p) / 100.0),
            Figure::WinnerLeft => {
                let sides = [Side::A, Side::B].into_iter().filter_map(|side| average(&Figure::Left(side)));
                sides.reduce(pool).map(fraction).map(within_one)
            }
            Figure::Left(_) => average(figure).map(fraction).map(within_one),
            Figure::FirstWins => {
                among(&|ending| ending.outcome.winner() == ending.first, &|ending| ending.first.is_some())
            }
            Figure::FirstStrike => {
                let wins = |first| {
                    among(&|ending| ending.outcome == Outcome::WinA, &|ending| ending.first == Some(first))
                };
                Some(wins(Side::A)?.less(wins(Side::B)?))
            }
            Figure::LeadChanges | Figure::EncountersWon => average(figure).map(count),
            Figure::FirstRoundFall | Figure::Comeback | Figure::Ended(_) => average(figure).map(chance),
            Figure::Metric(metric) if self.metrics[*metric].is_condition => average(figure).map(chance),
            Figure::Metric(_) => average(figure).map(mean),
        }
    }
}

/// A mean whose interval counts in the spread of two imaginary fights, with these results.
///
/// In a lopsided fight the sample may be tiny or all alike, and Student's interval alone would claim certainty.
pub(super) fn guarded_mean(sample: Sample, average: Average, imaginary: [f64; 2]) -> Estimate {
    let (Average { share, mean, sd }, Some(fights)) = (average, sample.0) else {
        return Estimate::exact(average.mean);
    };
    let fights = (fights * share).round();
    let squares: f64 = imaginary.iter().map(|result| (result - mean) * (result - mean)).sum();
    let sd = ((fights * sd * sd + squares) / (fights + 2.0)).sqrt();
    let found = Sample(Some(fights + 2.0)).mean(mean, sd);
    Estimate { low: found.low.max(0.0), ..found }
}

/// Its interval runs between the two results that, 95 times in 100, have the true percentile between them.
fn percentile(sample: Sample, lengths: &[(f64, f64)], share: f64) -> Option<Estimate> {
    let at = |share: f64| quantile(lengths.iter().copied(), share.min(1.0)).or(Some(lengths.last()?.0));
    let margin = sample.0.map_or(0.0, |fights| Z * (share * (1.0 - share) / fights).sqrt() + 0.5 / fights);
    Some(Estimate { value: at(share)?, low: at(share - margin)?, high: at(share + margin)? })
}

/// For the mean of something that lies between 0 and 1.
pub(super) fn within_one(Estimate { value, low, high }: Estimate) -> Estimate {
    Estimate { value, low: low.clamp(0.0, 1.0), high: high.clamp(0.0, 1.0) }
}

/// The average over the fights of either of two that share none.
fn pool(one: Average, other: Average) -> Average {
    let share = one.share + other.share;
    let mean = (one.share * one.mean + other.share * other.mean) / share;
    let spread = |part: Average| part.share * (part.sd * part.sd + (part.mean - mean) * (part.mean - mean));
    Average { share, mean, sd: ((spread(one) + spread(other)) / share).sqrt() }
}
