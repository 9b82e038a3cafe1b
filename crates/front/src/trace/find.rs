//! Looks through a cell's fights for one that ends in a given way.

use quintain_engine::{Compiled, FightResult, Gauge, Outcome, Setup, Side, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::format::count;
use quintain_study::Study;

/// How many fights are played at a time.
const SEARCH_STEP: u64 = 50_000;

/// How the fight that is looked for must end.
pub(super) struct Wanted {
    outcome: Option<Outcome>,
    /// The gauge of a named ending.
    named: Option<usize>,
    rounds: std::ops::RangeInclusive<u32>,
}

impl Wanted {
    pub(super) fn read(text: &str, setup: &Setup) -> Result<Self, Diagnostic> {
        let unclear = || {
            let remedy = "write `a wins`, `b wins`, `NAME wins`, `draw`, `timeout` or an ending's name, or `by`, \
                          `in` or `after` a round, or both: \"b wins by round 2\"";
            Diagnostic::error(format!("cannot tell which fight `{text}` means")).help(remedy)
        };
        let lowered = text.to_lowercase();
        let phrase = lowered.strip_prefix("a fight that").unwrap_or(&lowered).trim_end_matches('.');
        let words: Vec<&str> = phrase.split_whitespace().collect();
        let (how, rounds) = match words[..] {
            [ref how @ .., when, "round" | "step", number]
            | [ref how @ .., when, number, "rounds" | "steps"] => match (when, number.parse::<u32>()) {
                ("by" | "within", Ok(round)) => (how, 0..=round),
                ("in", Ok(round)) => (how, round..=round),
                ("after", Ok(round)) => (how, round.saturating_add(1)..=u32::MAX),
                _ => return Err(unclear()),
            },
            [] => return Err(unclear()),
            _ => (&words[..], 0..=u32::MAX),
        };
        let named = ending_named(&how.join(" "), setup);
        let outcome = match how {
            _ if named.is_some() => None,
            [] | ["ends"] => None,
            ["draw"] | ["a", "draw"] => Some(Outcome::Draw),
            ["timeout"] | ["a", "timeout"] => Some(Outcome::Timeout),
            [name @ .., "wins"] => {
                Some(Outcome::won_by(side_named(&name.join(" "), setup).ok_or_else(unclear)?))
            }
            _ => return Err(unclear()),
        };
        Ok(Self { outcome, named, rounds })
    }

    fn accepts(&self, FightResult { ending, gauges }: &FightResult) -> bool {
        self.outcome.is_none_or(|outcome| outcome == ending.outcome)
            && self.named.is_none_or(|gauge| gauges[gauge] == Some(1.0))
            && self.rounds.contains(&ending.rounds)
    }

    pub(super) fn find(
        &self,
        study: &Study,
        cell: u64,
        setup: &Setup,
        from: u64,
        watch: &Watch,
    ) -> Result<u64, Stop> {
        let (compiled, end) = (Compiled::new(setup)?, study.fights());
        for first in (from..end).step_by(SEARCH_STEP as usize) {
            let fights = compiled.each(study.seed(cell), first..end.min(first + SEARCH_STEP))?;
            if let Some(found) = fights.iter().position(|fight| self.accepts(fight)) {
                return Ok(first + found as u64);
            }
            if !watch(fights.len() as u64) {
                return Err(Stop::Interrupted);
            }
        }
        let cause = format!("none of the {} fights looked at ends that way", count(end.saturating_sub(from)));
        Err(Diagnostic::error(cause).help("look through more with --fights N, or ask for less").into())
    }
}

fn ending_named(name: &str, setup: &Setup) -> Option<usize> {
    let is_it = |gauge: &Gauge| matches!(gauge, Gauge::Ending(id) if setup.program.endings[*id].to_lowercase() == name);
    setup.gauges.iter().position(is_it)
}

/// A character's name stands for its side, unless it fights on both.
fn side_named(name: &str, setup: &Setup) -> Option<Side> {
    match name.strip_prefix("side ").unwrap_or(name) {
        "a" => Some(Side::A),
        "b" => Some(Side::B),
        _ => {
            let mut sides =
                setup.squads.iter().filter(|squad| squad.name.to_lowercase() == name).map(|squad| squad.side);
            sides.next().filter(|&side| sides.all(|other| other == side))
        }
    }
}
