//! What there is to say of one tactic: how to play it, what it gains, and which options are of no use.

use quintain_results::Estimate;
use quintain_results::format::{self, Unit, capitalised};

use super::{NOTICEABLE, Tactic};
use crate::balance::some_of;
use crate::content::AS_A_FORMULA;

/// A short tactic that gives up more of the score than this, and most of what choosing gains, has missed the point.
const FAR: f64 = 0.02;

impl Tactic<'_> {
    pub(super) fn findings(&self) -> Vec<String> {
        [self.in_words(), self.outdone(), self.gains(), self.never_right()].into_iter().flatten().collect()
    }

    fn gain(&self, row: usize) -> Option<Estimate> {
        self.trials.estimate(if self.has_goal() { "goal_gain" } else { "score_gain" }, row)
    }

    /// In the units of the gains: a gap of so much of the score, or a like one in a goal.
    fn gap(&self, share: f64) -> f64 {
        share * self.trials.number("goal_mean", self.trials.rows[0]).map_or(1.0, |goal| 2.0 * goal.abs())
    }

    /// The rows of the ways of choosing that take no thought, each with what best play gains over it.
    fn simple_ways(&self) -> impl Iterator<Item = (usize, Estimate)> {
        self.trials.rows.iter().skip(2).filter_map(|&row| Some((row, self.gain(row)?)))
    }

    fn in_words(&self) -> Option<String> {
        let (trials, (column, unit)) = (&self.trials, self.yardstick());
        let [best, short, ..] = trials.rows[..] else { return None };
        let [of_short, of_best] =
            [short, best].map(|row| Some(unit.with_margin(trials.estimate(column, row)?)));
        let result = match column {
            "goal_mean" => {
                let goal = trials.text("playing_for", short);
                format!("brings the goal, {goal}, to {}, against {} at best", of_short?, of_best?)
            }
            "wins" => format!("wins {}, against {} at best", of_short?, of_best?),
            _ => format!("scores {}, against {} at best, with a draw as half a win", of_short?, of_best?),
        };
        let formula = match trials.text("as_formula", short) {
            formula if formula.is_empty() => formula,
            formula => {
                let quote = if formula.contains('"') { '\'' } else { '"' };
                format!(" {AS_A_FORMULA}{} = {quote}{formula}{quote}", trials.text("decision", short))
            }
        };
        let (loss, at_stake) =
            (self.gain(short)?, self.simple_ways().map(|(_, gain)| gain.value).reduce(f64::min)?);
        let opening = match loss.low > self.gap(FAR).max(at_stake / 2.0) {
            true => " cannot be put in a few words. The nearest is",
            false => ", in words",
        };
        let (name, words) = (capitalised(&self.name), trials.text("in_words", short));
        Some(format!("{name}{}{opening}: {words}. That {result}.{formula}", self.place))
    }

    fn outdone(&self) -> Option<String> {
        // By twice the margin, so that luck does not make one of many seem to.
        let outdoes = |gain: Estimate| gain.value < (gain.low - gain.high).min(-self.gap(NOTICEABLE));
        (self.is_learned && self.trials.rows.iter().filter_map(|&row| self.gain(row)).any(outdoes)).then(|| {
            let (name, place) = (&self.name, &self.place);
            format!("A simple way of choosing {name}{place} beats what was learned, so the optimum is higher than is shown.")
        })
    }

    fn gains(&self) -> Option<String> {
        let way = |row: usize| self.trials.text("played_as", row);
        let (unit, points) =
            if self.has_goal() { (Unit::Number, "") } else { (Unit::Points, ", in points of score,") };
        let gains =
            self.simple_ways().map(|(row, gain)| format!("{} over “{}”", unit.with_margin(gain), way(row)));
        let is_as_good =
            |&(row, gain): &(usize, Estimate)| gain.high <= self.gap(NOTICEABLE) && way(row) != "random";
        let verdict = self.simple_ways().find(is_as_good).map(|(row, _)| match self.is_learned {
            true => format!(" So learning found nothing better than “{}”.", way(row)),
            false => format!(" So the choice is hardly worth having: “{}” does as well.", way(row)),
        });
        let (name, gains) = (capitalised(&self.name), some_of(gains.collect(), 4));
        Some(format!(
            "{name}{} at its best gains{points} {gains}.{}",
            self.place,
            verdict.unwrap_or_default()
        ))
    }

    fn never_right(&self) -> Option<String> {
        let options = self.rows_of("options")?;
        let never = options.keep("never_right", &[true.into()]).rows;
        let verb = if never.len() == 1 { "was" } else { "were" };
        let names = some_of(never.iter().map(|&row| format!("“{}”", options.text("pick", row))).collect(), 6);
        let fights = format::plural(options.number("fights", *never.first()?)? as u64, "fight");
        let (name, place) = (&self.name, &self.place);
        Some(match self.is_learned {
            true => format!("For {name}{place}, learning found no use for {names} in {fights}."),
            false => format!(
                "For {name}{place}, {names} {verb} never right in {fights}: another option always did as well."
            ),
        })
    }
}
