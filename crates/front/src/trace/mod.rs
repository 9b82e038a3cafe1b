//! One fight of a run, blow by blow.

mod condition;
mod phrase;

use std::ops::Range;

use quintain_engine::{Compiled, LineKind, Play, Setup, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::format::count;
use quintain_study::Study;
use serde::{Deserialize, Serialize};

use self::condition::Condition;

/// How many fights a search plays at a time.
const SEARCH_STEP: u64 = 50_000;

/// Which fight to tell. Cells and fights are counted from 0.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub cell: u64,
    /// With `find`, where to start looking.
    pub fight: u64,
    /// As `--find` takes it.
    pub find: Option<String>,
    /// Only what the rules `say`, who falls or rises, and how it ends.
    pub short: bool,
}

#[derive(Debug, Serialize)]
pub struct Trace {
    /// Says which fight this is, counting from 1.
    pub heading: String,
    pub fight: u64,
    pub lines: Vec<Line>,
    /// If the rules failed where the lines stop.
    #[serde(skip)]
    pub fault: Option<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Line {
    /// 0 for a round, 1 for a turn, 2 for what happens in one.
    pub depth: usize,
    pub text: String,
    /// The rule responsible and its place, or nothing.
    pub source: String,
}

/// `watch` is told of the fights that a search passes over, and may stop it.
pub fn trace(study: &Study, request: &Request, watch: &Watch) -> Result<Trace, Stop> {
    let (cell, cells) = (request.cell, study.cells());
    if cell >= cells {
        let fault = Diagnostic::error(format!("there is no cell {}", cell.saturating_add(1)));
        return Err(fault.help(format!("give 1 to {cells}")).into());
    }
    let (setup, seed) = (study.setup(cell)?, study.seed(cell));
    let fight = match &request.find {
        Some(text) => {
            let (condition, gauged) = Condition::read(text, study, cell, &setup)?;
            find(&condition, &gauged, seed, request.fight..study.fights(), watch)?
        }
        None => request.fight,
    };
    let story = quintain_engine::trace(&setup, seed, fight)?;

    let lines = if request.short { shortened(story.lines) } else { story.lines };
    let noun = if matches!(setup.play, Play::Timeline { .. }) { "Run" } else { "Fight" };
    let place = if cells > 1 { format!(", {}", study.describe(cell)) } else { String::new() };
    let line = |line: quintain_engine::Line| Line { depth: line.depth, text: line.text, source: line.source };
    Ok(Trace {
        heading: format!("{noun} {}, seed {seed}{place}", fight.saturating_add(1)),
        fight,
        lines: lines.into_iter().map(line).collect(),
        fault: story.end.err(),
    })
}

fn find(
    condition: &Condition,
    setup: &Setup,
    seed: u64,
    among: Range<u64>,
    watch: &Watch,
) -> Result<u64, Stop> {
    let compiled = Compiled::new(setup)?;
    for first in among.clone().step_by(SEARCH_STEP as usize) {
        let fights = compiled.each(seed, first..among.end.min(first + SEARCH_STEP))?;
        if let Some(found) = fights.iter().position(|fight| condition.holds(fight)) {
            return Ok(first + found as u64);
        }
        if !watch(fights.len() as u64) {
            return Err(Stop::Interrupted);
        }
    }
    let cause = format!(
        "none of the {} fights looked at ends that way",
        count(among.end.saturating_sub(among.start))
    );
    Err(Diagnostic::error(cause).help("look through more with --fights N, or ask for less").into())
}

/// The lines that tell the story, each under its encounter and round.
fn shortened(lines: Vec<quintain_engine::Line>) -> Vec<quintain_engine::Line> {
    let (mut kept, mut round) = (Vec::new(), None);
    for line in lines {
        match line.kind {
            LineKind::Encounter | LineKind::Closing => {
                round = None;
                kept.push(line);
            }
            LineKind::Round => round = Some(line),
            LineKind::Said | LineKind::Standing => {
                kept.extend(round.take());
                kept.push(quintain_engine::Line { depth: 1, source: String::new(), ..line });
            }
            LineKind::Turn | LineKind::Detail => {}
        }
    }
    let blank = kept.iter().take_while(|line| line.text.is_empty()).count();
    kept.split_off(blank)
}
