//! `quintain trace`: one fight of a run, blow by blow.

use std::path::PathBuf;

use quintain_engine::{Compiled, FightResult, Gauge, Line, Outcome, Play, Setup, Side, Stop};
use quintain_results::format::count;
use quintain_study::Study;
use unicode_width::UnicodeWidthStr;

use super::overrides::Overrides;
use crate::error::{Error, Result};
use crate::output;

/// How many fights are played at a time when looking for one.
const SEARCH_STEP: u64 = 50_000;
/// The rule responsible stands in a column, unless the line is wider than this.
const WIDEST_ALIGNED: usize = 64;

/// Tell one fight of a run blow by blow: the faces rolled, the tracks changed, the rule responsible
#[derive(clap::Args)]
pub(super) struct Args {
    /// A scenario with a [fight] or a [timeline]
    scenario: PathBuf,
    /// Which fight of the run, from 1. With --find, where to start looking
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..1 << 63))]
    fight: u64,
    /// Take the first fight that ends so, as in "b wins by round 2", "draw" or "after round 20"
    #[arg(long, value_name = "ENDING")]
    find: Option<String>,
    /// Which cell of a sweep: its row in the summary, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cell: Option<u64>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(args: Args) -> Result<()> {
    let study = args.overrides.load(&args.scenario)?;
    let (cell, cells) = (args.cell.unwrap_or(1) - 1, study.cells());
    if cell >= cells {
        return Err(Error::input(format!("there is no cell {}", cell + 1), format!("give 1 to {cells}")));
    }
    if args.cell.is_none() && cells > 1 {
        output::tell(format!(
            "This is the first of {cells} cells. Pick another with --cell N or --set KEY=VALUE."
        ));
    }
    let (setup, seed) = (study.setup(cell)?, study.seed(cell));
    let fight = match &args.find {
        Some(words) => Wanted::read(words, &setup)?.find(&study, cell, &setup, args.fight - 1)?,
        None => args.fight - 1,
    };
    let story = quintain_engine::trace(&setup, seed, fight)?;

    let noun = if matches!(setup.play, Play::Timeline { .. }) { "Run" } else { "Fight" };
    let place = if cells > 1 { format!(", {}", study.describe(cell)) } else { String::new() };
    output::print(&format!("{noun} {}, seed {seed}{place}\n\n{}", fight + 1, layout(&story.lines)))?;
    story.end.map(drop).map_err(Error::from)
}

fn layout(lines: &[Line]) -> String {
    let width = |line: &Line| 2 * line.depth + line.text.width();
    let sourced = lines.iter().filter(|line| !line.source.is_empty());
    let column = sourced.map(width).filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0);
    let one = |line: &Line| {
        let (indent, gap) = ("  ".repeat(line.depth), " ".repeat(column.saturating_sub(width(line))));
        format!("{}\n", format!("{indent}{}{gap}   {}", line.text, line.source).trim_end())
    };
    lines.iter().map(one).collect()
}

/// How the fight that is looked for must end.
struct Wanted {
    outcome: Option<Outcome>,
    /// The gauge of a named ending.
    named: Option<usize>,
    rounds: std::ops::RangeInclusive<u32>,
}

impl Wanted {
    fn read(text: &str, setup: &Setup) -> Result<Self> {
        let unclear = || {
            let remedy = "write `a wins`, `b wins`, `NAME wins`, `draw`, `timeout` or an ending's name, or `by`, \
                          `in` or `after` a round, or both: \"b wins by round 2\"";
            Error::input(format!("cannot tell which fight `{text}` means"), remedy)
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

    fn find(&self, study: &Study, cell: u64, setup: &Setup, from: u64) -> Result<u64> {
        let (compiled, end) = (Compiled::new(setup)?, study.fights());
        for first in (from..end).step_by(SEARCH_STEP as usize) {
            let fights = compiled.each(study.seed(cell), first..end.min(first + SEARCH_STEP));
            let fights = fights.map_err(|stop| match stop {
                Stop::Fault(fault) => fault.into(),
                Stop::Interrupted => Error::interrupted(),
            })?;
            if let Some(found) = fights.iter().position(|fight| self.accepts(fight)) {
                return Ok(first + found as u64);
            }
        }
        let cause = format!("none of the {} fights looked at ends that way", count(end.saturating_sub(from)));
        Err(Error::input(cause, "look through more with --fights N, or ask for less"))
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
