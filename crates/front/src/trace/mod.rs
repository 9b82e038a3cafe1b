//! One fight of a run, blow by blow.

mod find;

use quintain_engine::{Play, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_study::Study;
use serde::{Deserialize, Serialize};

use self::find::Wanted;

/// Which fight to tell. Cells and fights are counted from 0.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub cell: u64,
    /// With `find`, where to start looking.
    pub fight: u64,
    /// As `--find` takes it.
    pub find: Option<String>,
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
        Some(words) => Wanted::read(words, &setup)?.find(study, cell, &setup, request.fight, watch)?,
        None => request.fight,
    };
    let story = quintain_engine::trace(&setup, seed, fight)?;

    let noun = if matches!(setup.play, Play::Timeline { .. }) { "Run" } else { "Fight" };
    let place = if cells > 1 { format!(", {}", study.describe(cell)) } else { String::new() };
    let line = |line: quintain_engine::Line| Line { depth: line.depth, text: line.text, source: line.source };
    Ok(Trace {
        heading: format!("{noun} {}, seed {seed}{place}", fight.saturating_add(1)),
        fight,
        lines: story.lines.into_iter().map(line).collect(),
        fault: story.end.err(),
    })
}
