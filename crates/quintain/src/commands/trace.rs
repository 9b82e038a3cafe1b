//! `quintain trace`: one fight of a run, blow by blow.

use std::path::PathBuf;

use quintain_front::trace::{Line, Request, trace};
use quintain_runner::Result;
use unicode_width::UnicodeWidthStr;

use super::overrides::Overrides;
use crate::output;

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
    /// Take the first fight of which this holds, as in "b wins by round 2" or "a wins and rogue.hp < 3"
    #[arg(long, value_name = "CONDITION")]
    find: Option<String>,
    /// Tell only what the rules `say`, who falls, and how it ends
    #[arg(long)]
    short: bool,
    /// Which cell of a sweep: its row in the summary, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cell: Option<u64>,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) fn run(args: Args) -> Result<()> {
    let study = args.overrides.load(&args.scenario)?;
    if let (None, cells @ 2..) = (args.cell, study.cells()) {
        output::tell(format!(
            "This is the first of {cells} cells. Pick another with --cell N or --set KEY=VALUE."
        ));
    }
    let request = Request {
        cell: args.cell.unwrap_or(1) - 1,
        fight: args.fight - 1,
        find: args.find,
        short: args.short,
    };
    let trace = trace(&study, &request, &|_| true)?;
    output::print(&format!("{}\n\n{}", trace.heading, layout(&trace.lines)))?;
    trace.fault.map_or(Ok(()), |fault| Err(fault.into()))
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
