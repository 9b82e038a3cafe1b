//! How much room a cell's records would take.

use quintain_engine::{Band, Compiled, Play, Reading, Setup, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::format;

use crate::limits;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;

/// Refuses records that would fill the memory, as judged from the first few fights.
pub(super) fn check_records(cell: &Cell, built: &CellSetup, watch: &Watch) -> Result<(), Stop> {
    /// A step's sums and its columns take as much room as so many of its values.
    const PER_STEP: f64 = 40.0;
    const TRIED: u64 = 8;
    let (setup, fights, most) = (&built.setup, cell.scenario.fights as f64, limits::RECORDED_VALUES as f64);
    let records = setup.records.len() as f64;
    if records * f64::from(built.most_rounds()) * (PER_STEP + fights) <= most {
        return Ok(());
    }
    let (seed, watch) = (cell.seed()?, |_| watch(0));
    let tried = |records: &[Reading]| {
        let compiled =
            Compiled::new(&Setup { gauges: Vec::new(), records: records.into(), ..setup.clone() })?;
        compiled.run(seed, 0..TRIED, &watch).map(|tally| tally.findings())
    };
    let longest = tried(&[])?.endings.iter().map(|(ending, _)| ending.rounds).max().unwrap_or(0);
    let mut values = records * PER_STEP * f64::from(longest);
    // A few at a time, so that too many are refused before they have filled anything.
    let mut waiting = setup.records.chunks(8);
    while values <= most {
        let Some(records) = waiting.next() else { return Ok(()) };
        let bands = tried(records)?.records;
        values += bands.iter().flatten().map(|band| values_taken(band).min(fights * band.share)).sum::<f64>();
    }
    let most = format::count(limits::RECORDED_VALUES / 1_000_000);
    let steps = if matches!(setup.play, Play::Timeline { .. }) { "steps" } else { "rounds" };
    Err(Diagnostic::error(format!("these records would keep too many values: the limit is {most} million"))
        .at(&setup.records[0].formula.expr.at)
        .help(format!("keep fewer records or fewer {steps}, or round a record that takes many values"))
        .into())
}

/// About how many values a tally will tell apart, given a few of them.
fn values_taken(band: &Band) -> f64 {
    let is_whole = band.outcomes.iter().all(|(value, _)| value.fract() == 0.0);
    let gaps = band.outcomes.windows(2).map(|pair| pair[1].0 - pair[0].0);
    let finest = if is_whole { gaps.reduce(common_divisor).unwrap_or(1.0) } else { 0.0 };
    let size = band.mean.abs().max(band.sd);
    let bucket = if is_whole && size <= 10_000.0 { finest } else { finest.max(size / 1_400.0) };
    if band.sd > 0.0 { 6.0 * band.sd / bucket } else { 1.0 }
}

fn common_divisor(one: f64, other: f64) -> f64 {
    if other == 0.0 { one } else { common_divisor(other, one % other) }
}
