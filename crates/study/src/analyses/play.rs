//! Plays one setup on from where it has got, and keeps the setups that will be played again.

use std::sync::{Arc, Mutex, PoisonError};

use quintain_engine::{Band, Compiled, Findings, Play, Setup, Stop, Tally, Watch, solve};
use quintain_lang::Diagnostic;
use quintain_results::{Tables, format};

use super::progress::Progress;
use super::unfinished;
use crate::limits;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;

/// Plays a setup on to fight `until`. One that is solved, or has no luck in it, is finished at once.
pub(crate) fn play(
    cell: &Cell,
    built: &CellSetup,
    progress: &mut Progress,
    until: u64,
    watch: &Watch,
    tabulate: impl FnOnce(&Findings) -> Tables,
) -> Result<(), Stop> {
    let finished = |findings: Findings| Progress::Finished {
        fights: None,
        tables: tabulate(&Findings { fights: None, ..findings }),
    };
    if matches!(progress, Progress::Fresh { .. }) {
        check_records(cell, built, watch)?;
    }
    if cell.scenario.exact {
        *progress = finished(solve(&built.setup, watch)?);
        return Ok(());
    }
    let (compiled, seed, wanted) = (built.compiled()?, cell.seed()?, cell.scenario.fights);
    if !compiled.is_random() {
        *progress = finished(compiled.run(seed, 0..1, watch)?.findings());
        return Ok(());
    }
    let (from, played) = match &*progress {
        Progress::Played { from, tally } if from + tally.fights() <= wanted => (*from, tally.fights()),
        Progress::Fresh { from } | Progress::Played { from, .. } => (*from, 0),
        _ => (0, 0),
    };
    let fights = from + played..until.min(wanted);
    let more = if fights.is_empty() { Tally::default() } else { compiled.run(seed, fights, watch)? };
    match progress {
        Progress::Played { tally, .. } if played > 0 => tally.merge(&more),
        _ if more.fights() == 0 => *progress = Progress::Fresh { from },
        _ => *progress = Progress::Played { from, tally: more },
    }
    Ok(())
}

/// The findings of a cell whose fights have been played.
pub(crate) fn findings(cell: &Cell, progress: &Progress) -> Result<Findings, Diagnostic> {
    match progress {
        Progress::Played { tally, .. } => Ok(tally.findings()),
        _ => Err(unfinished(cell)),
    }
}

/// Refuses records that would fill the memory, as judged from the first few fights.
fn check_records(cell: &Cell, built: &CellSetup, watch: &Watch) -> Result<(), Stop> {
    /// A step's sums and its columns take as much room as so many of its values.
    const PER_STEP: f64 = 40.0;
    const TRIED: u64 = 8;
    let (setup, fights, most) = (&built.setup, cell.scenario.fights as f64, limits::RECORDED_VALUES as f64);
    let records = setup.records.len() as f64;
    if records * f64::from(built.most_rounds()) * (PER_STEP + fights) <= most {
        return Ok(());
    }
    let (seed, watch) = (cell.seed()?, |_| watch(0));
    let bare = Compiled::new(&Setup { gauges: Vec::new(), records: Vec::new(), ..setup.clone() })?;
    let endings = bare.run(seed, 0..TRIED, &watch)?.findings().endings;
    let mut values =
        records * PER_STEP * f64::from(endings.iter().map(|(ending, _)| ending.rounds).max().unwrap_or(0));
    if values <= most {
        let bands = built.compiled()?.run(seed, 0..TRIED, &watch)?.findings().records;
        values += bands.iter().flatten().map(|band| values_taken(band).min(fights * band.share)).sum::<f64>();
    }
    if values <= most {
        return Ok(());
    }
    let (values, most) =
        (format::count((values / 1e6).ceil() as u64), format::count(limits::RECORDED_VALUES / 1_000_000));
    let steps = if matches!(setup.play, Play::Timeline { .. }) { "steps" } else { "rounds" };
    Err(Diagnostic::error(format!(
        "these records would keep some {values} million values: the limit is {most} million"
    ))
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

/// The last few setups that were asked for, so that one is compiled once however often it is played on.
pub(crate) struct Recent<K>(Mutex<Vec<(K, Arc<CellSetup>)>>);

impl<K> Default for Recent<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq> Recent<K> {
    pub(crate) fn get(
        &self,
        key: K,
        make: impl FnOnce() -> Result<CellSetup, Diagnostic>,
    ) -> Result<Arc<CellSetup>, Diagnostic> {
        let built = self.take(&key, make)?;
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.push((key, built.clone()));
        // A thread that waits for its cell's fights may take up another cell meanwhile.
        if kept.len() > 8 + 2 * rayon::current_num_threads() {
            kept.remove(0);
        }
        Ok(built)
    }

    /// For the last time.
    pub(crate) fn take(
        &self,
        key: &K,
        make: impl FnOnce() -> Result<CellSetup, Diagnostic>,
    ) -> Result<Arc<CellSetup>, Diagnostic> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept.iter().position(|(known, _)| known == key).map(|place| kept.remove(place).1);
        drop(kept);
        known.map_or_else(|| make().map(Arc::new), Ok)
    }
}
