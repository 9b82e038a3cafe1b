//! Plays cells side by side, journals each as it goes, and hands their rows on in order.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use quintain_results::Tables;
use quintain_study::{Progress, Study};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::journal::{Journal, Record};
use crate::pace::{Meter, Observer, Pace};
use crate::shard::Share;

/// Fights before a cell's first checkpoint: the least until other cells have shown their speed, and
/// never more than the most, since this one may be slower. Each checkpoint compiles the cell again.
const FIRST_STRETCH: Range<u64> = 1 << 17..1 << 22;
const SHORTEST_STRETCH: u64 = 1 << 12;
/// Time between checkpoints. It grows with the age of the run, to keep the journal short.
const CHECKPOINTS: Range<Duration> = Duration::from_millis(400)..Duration::from_secs(20);
/// A batch of cells is sized to make about this many table entries. Two are held at a time.
const BATCH_VALUES: u64 = 1 << 18;
/// So many cells share one set of tables, which takes longer to make than a cell's rows do.
const CELLS_PER_TASK: usize = 4;

pub(crate) struct Player<'a> {
    study: &'a Study,
    share: &'a Share,
    journal: &'a Journal,
    meter: Meter<'a>,
    started: Instant,
    first_stretch: AtomicU64,
    /// Cells after this one give up, so the error reported is the same whatever the threads do.
    first_failure: AtomicU64,
}

impl<'a> Player<'a> {
    pub(crate) fn new(
        study: &'a Study,
        share: &'a Share,
        journal: &'a Journal,
        observer: &'a Observer,
    ) -> Self {
        let kept =
            journal.fights().into_iter().filter(|&(cell, _)| share.has(cell)).map(|(_, fights)| fights);
        let meter = Meter::new(observer, share.cells, share.fights_per_cell(), kept);
        Self {
            study,
            share,
            journal,
            meter,
            started: Instant::now(),
            first_stretch: AtomicU64::new(FIRST_STRETCH.start),
            first_failure: AtomicU64::new(u64::MAX),
        }
    }

    /// Plays the whole share. One batch is stored while the next is played.
    pub(crate) fn play(&self, mut store: impl FnMut(Vec<Tables>) -> Result<()> + Send) -> Result<Pace> {
        // Later cells may have far more rows than those so far, so a batch never grows huge.
        let [fewest, most] = [2, 256].map(|each| each * rayon::current_num_threads() as u64);
        let (mut next, mut size, mut rows) = (0, fewest, Vec::new());
        while next < self.share.cells {
            let batch = next..self.share.cells.min(next + size);
            next = batch.end;
            let earlier = std::mem::take(&mut rows);
            let (stored, played) = rayon::join(
                || store(earlier).inspect_err(|_| self.first_failure.store(0, Relaxed)),
                || self.batch(batch),
            );
            stored?;
            rows = played?;
            let values: usize =
                rows.iter().flat_map(Tables::values).map(|table| table.rows() * table.columns.len()).sum();
            size = (size * BATCH_VALUES / (values as u64 + 1)).clamp(fewest, most.min(8 * size));
        }
        store(rows)?;
        Ok(self.meter.pace())
    }

    fn batch(&self, places: Range<u64>) -> Result<Vec<Tables>> {
        let cells: Vec<u64> = places.map(|place| self.share.cell(place)).collect();
        let per_task = (cells.len() / (16 * rayon::current_num_threads())).clamp(1, CELLS_PER_TASK);
        let tasks = cells.par_chunks(per_task).with_max_len(1).map(|cells| {
            let mut tables = self.study.tables();
            for &cell in cells {
                self.cell(cell, &mut tables).inspect_err(|_| {
                    self.first_failure.fetch_min(cell, Relaxed);
                })?;
            }
            Ok(tables)
        });
        tasks.collect::<Vec<_>>().into_iter().collect()
    }

    fn cell(&self, cell: u64, tables: &mut Tables) -> Result<()> {
        let wanted = || cell <= self.first_failure.load(Relaxed);
        if !(wanted() && self.meter.goes_on()) {
            return Err(Error::interrupted());
        }
        let Range { start, end } = self.share.fights;
        let mut progress = self.journal.progress(cell).unwrap_or_else(|| Progress::starting_at(start));
        let played = AtomicU64::new(progress.fights());
        let watch = |more| self.meter.played(played.fetch_add(more, Relaxed), more) && wanted();

        let mut until = start + progress.fights();
        let mut stretch = self.first_stretch.load(Relaxed);
        while !self.study.is_done(cell, &progress) && (self.share.whole_cells || until < end) {
            until = until.saturating_add(stretch).min(if self.share.whole_cells { u64::MAX } else { end });
            let (began, before) = (Instant::now(), progress.fights());
            let outcome = self.study.advance(cell, &mut progress, until, &watch);
            if outcome.is_ok() || progress.fights() > before {
                self.journal.keep(&Record::new(cell, &progress))?;
            }
            outcome?;
            stretch = self.next_stretch(progress.fights().saturating_sub(before), began.elapsed());
            self.first_stretch.store(stretch.clamp(FIRST_STRETCH.start, FIRST_STRETCH.end), Relaxed);
        }
        self.meter.finished(played.load(Relaxed));
        if self.share.whole_cells {
            self.study.rows(cell, &progress, tables)?;
        }
        Ok(())
    }

    fn next_stretch(&self, last: u64, took: Duration) -> u64 {
        let interval = (self.started.elapsed() / 50).clamp(CHECKPOINTS.start, CHECKPOINTS.end);
        ((last as f64 * interval.div_duration_f64(took)) as u64).max(SHORTEST_STRETCH)
    }
}
