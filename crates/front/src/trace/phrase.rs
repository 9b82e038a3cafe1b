//! Conditions in the table's words, such as `b wins by round 2` and `wizard survives`.

use std::ops::RangeInclusive;

use quintain_engine::{Gauge, Outcome, Setup, Side, Squad};

/// What a phrase asks of a fight.
pub(super) enum Demand {
    Outcome(Outcome),
    Rounds(RangeInclusive<u32>),
    /// That at least one of these gauges is above 0, or that none is.
    Any(Vec<Gauge>, bool),
}

/// `None` if the text is no such phrase.
pub(super) fn read(text: &str, setup: &Setup) -> Option<Vec<Demand>> {
    let lowered = text.to_lowercase();
    let phrase = lowered.strip_prefix("a fight that").unwrap_or(&lowered).trim_end_matches('.');
    let words: Vec<&str> = phrase.split_whitespace().collect();
    let (how, rounds) = match words[..] {
        [ref how @ .., when, "round" | "step", number] | [ref how @ .., when, number, "rounds" | "steps"] => {
            match (when, number.parse::<u32>().ok()?) {
                ("by" | "within", round) => (how, 0..=round),
                ("in", round) => (how, round..=round),
                ("after", round) => (how, round.saturating_add(1)..=u32::MAX),
                _ => return None,
            }
        }
        [] => return None,
        _ => (&words[..], 0..=u32::MAX),
    };
    let is_timed = how.len() < words.len();
    let ending = setup.program.endings.iter().position(|name| name.to_lowercase() == how.join(" "));
    let demand = match (ending, how) {
        (Some(ending), _) => Demand::Any(vec![Gauge::Ending(ending)], true),
        (_, [] | ["ends"]) => return Some(vec![Demand::Rounds(rounds)]),
        (_, ["draw"] | ["a", "draw"]) => Demand::Outcome(Outcome::Draw),
        (_, ["timeout"] | ["a", "timeout"]) => Demand::Outcome(Outcome::Timeout),
        (_, ["win_a"]) => Demand::Outcome(Outcome::WinA),
        (_, ["win_b"]) => Demand::Outcome(Outcome::WinB),
        (_, [name @ .., "wins"]) => Demand::Outcome(Outcome::won_by(side_named(name, setup)?)),
        (_, [name @ .., "loses"]) => Demand::Outcome(match side_named(name, setup)? {
            Side::A => Outcome::WinB,
            Side::B => Outcome::WinA,
        }),
        // A time would seem to say when they fell, and it is the fight's.
        (_, [name @ .., "survives"]) if !is_timed => Demand::Any(standing(name, setup)?, true),
        (_, [name @ .., "is", "down"] | [name @ .., "falls" | "dies"]) if !is_timed => {
            Demand::Any(standing(name, setup)?, false)
        }
        _ => return None,
    };
    Some(vec![demand, Demand::Rounds(rounds)])
}

fn squads_named(name: &[&str], setup: &Setup) -> Vec<usize> {
    let name = name.join(" ");
    let is_it = |squad: &Squad| [&squad.name, &squad.character].iter().any(|it| it.to_lowercase() == name);
    (0..setup.squads.len()).filter(|&squad| is_it(&setup.squads[squad])).collect()
}

fn standing(name: &[&str], setup: &Setup) -> Option<Vec<Gauge>> {
    let gauges: Vec<_> =
        squads_named(name, setup).into_iter().map(|squad| Gauge::Standing { squad }).collect();
    (!gauges.is_empty()).then_some(gauges)
}

/// A character's name stands for its side, unless it fights on both.
fn side_named(name: &[&str], setup: &Setup) -> Option<Side> {
    match name {
        ["a"] | ["side", "a"] => Some(Side::A),
        ["b"] | ["side", "b"] => Some(Side::B),
        _ => {
            let mut sides = squads_named(name, setup).into_iter().map(|squad| setup.squads[squad].side);
            sides.next().filter(|&side| sides.all(|other| other == side))
        }
    }
}
