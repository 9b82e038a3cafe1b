//! Takes cohorts through their rounds and encounters, until every fight that started has finished.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;
use std::thread::LocalKey;

use super::codegen::Code;
use super::cohort::{Cohort, LiveRows, NUMBER, ROUNDS};
use super::kernels::compact::Compaction;
use super::kernels::{Int, Isa, LANES};
use super::machine::Machine;
use super::results::Finished;
use crate::backend::{Backend, Batch, Cut, Results};
use crate::ir::Plan;
use crate::tape::Tapes;

/// A cohort's slots should fit the second-level cache, but a small cohort spends long on its last fights.
const COHORT_BYTES: usize = 400_000;
const COHORT_FIGHTS: Range<usize> = LANES..16_384;

/// The back end for one width of lane.
pub(crate) struct Lanes<T> {
    tapes: Arc<Tapes>,
    code: Code<T>,
    isa: Isa,
}

/// A width of lane, with a place in each thread for its workspace.
pub(crate) trait Width: Int {
    fn workspace() -> &'static LocalKey<Cell<Option<Box<Workspace<Self>>>>>;
}

macro_rules! widths {
    ($($int:ty)*) => {$(
        impl Width for $int {
            fn workspace() -> &'static LocalKey<Cell<Option<Box<Workspace<Self>>>>> {
                thread_local!(static WORKSPACE: Cell<Option<Box<Workspace<$int>>>> = const { Cell::new(None) });
                &WORKSPACE
            }
        }
    )*};
}

widths!(i8 i16);

/// A thread's working memory, kept from one batch and one cell to the next.
#[derive(Default)]
pub(crate) struct Workspace<T: Int> {
    /// The code that it is set up for.
    code: u64,
    machine: Machine<T>,
    playing: Cohort<T>,
    over: Cohort<T>,
    compaction: Compaction,
}

impl<T: Int> Lanes<T> {
    /// `None` if a constant or a fighter's number does not fit the lanes.
    pub(crate) fn new(plan: &Plan, tapes: &Arc<Tapes>, isa: Isa) -> Option<Self> {
        Some(Self {
            code: Code::new(tapes, plan.roster.fighters(), plan.encounters)?,
            tapes: tapes.clone(),
            isa,
        })
    }
}

impl<T: Width> Backend for Lanes<T> {
    fn play(&self, batch: &Batch, results: &mut Results) -> Result<(), Cut> {
        let (Self { tapes, code, .. }, mut workspace) = (self, T::workspace().take().unwrap_or_default());
        let bytes = code.to_play.wholes.len() * size_of::<T>() + code.to_play.reals.len() * 8 + 8;
        let (fights, most) = (
            batch.fights.end - batch.fights.start,
            (COHORT_BYTES / bytes).clamp(COHORT_FIGHTS.start, COHORT_FIGHTS.end),
        );
        let size = fights.div_ceil(fights.div_ceil(most as u64)) as usize;
        if std::mem::replace(&mut workspace.code, code.id) != code.id {
            workspace.machine.set_up(code);
            workspace.machine.draws.set_up(&tapes.sites, &batch.plan.words);
        }
        workspace.playing.set_up(code, size);
        workspace.over.set_up(code, size);
        // After a cut the workspace is dropped, with whatever is half done in it.
        for first in batch.fights.clone().step_by(size) {
            workspace.machine.draws.drop_hands_if_many(&tapes.sites, &batch.plan.words);
            workspace.playing.start(first, (size as u64).min(batch.fights.end - first) as usize);
            workspace.play_series(self, batch, results)?;
        }
        T::workspace().set(Some(workspace));
        Ok(())
    }
}

impl<T: Int> Workspace<T> {
    fn play_series(
        &mut self,
        &Lanes { ref tapes, ref code, isa }: &Lanes<T>,
        batch: &Batch,
        results: &mut Results,
    ) -> Result<(), Cut> {
        let (plan, going) = (batch.plan, code.rows[tapes.outputs.going as usize]);
        let is_series = plan.encounters > 1;
        let kept = |number: bool| {
            [(NUMBER, number), (ROUNDS, is_series)].into_iter().filter_map(|(row, kept)| kept.then_some(row))
        };
        let (metadata, labels): (Vec<_>, Vec<_>) =
            (kept(true).collect(), kept(matches!(results, Results::Each(_))).collect());
        let to_play = LiveRows { slots: &code.to_play, metadata: &metadata };
        let to_close =
            if is_series { to_play } else { LiveRows { slots: &code.to_close, metadata: &labels } };
        for (encounter, wave) in (1..=plan.encounters).zip(code.waves.iter().cycle()) {
            (self.machine.clock.round, self.machine.clock.encounter, self.over.fights) = (0, encounter, 0);
            self.machine.run(
                if encounter == 1 { &code.start } else { &wave.enter },
                &mut self.playing,
                (batch, isa),
            )?;
            let mut has_firsts = false;
            while self.playing.fights > 0 {
                let (played, before) = (self.machine.clock.round, self.over.fights);
                if played > 0 || encounter == 1 {
                    Finished { cohort: &self.playing, code, tapes, batch, isa }.record(results, played);
                }
                if played == plan.max_rounds {
                    self.playing.wholes.write(going, 0..self.playing.fights, |lanes, _| lanes.fill(T::ZERO));
                }
                self.playing.compact(going, [to_play, to_close], &mut self.over, &mut self.compaction, isa);
                self.over.metadata.write(ROUNDS, before..self.over.fights, |rounds, _| {
                    rounds
                        .iter_mut()
                        .for_each(|sum| *sum = if is_series { sum.saturating_add(played) } else { played });
                });
                if self.playing.fights > 0 {
                    has_firsts = has_firsts || code.firsts.iter().all(|&row| self.playing.has_no_zero(row));
                    self.machine.clock.round += 1;
                    let round = if has_firsts { &wave.later_round } else { &wave.round };
                    self.machine.run(round, &mut self.playing, (batch, isa))?;
                }
            }
            std::mem::swap(&mut self.playing, &mut self.over);
            self.machine.run(&wave.close, &mut self.playing, (batch, isa))?;
            if encounter == plan.encounters || self.playing.fights == 0 {
                break;
            }
            self.over.fights = 0;
            let to_report = LiveRows { slots: &code.to_report, metadata: &labels };
            self.playing.compact(going, [to_play, to_report], &mut self.over, &mut self.compaction, isa);
            Finished { cohort: &self.over, code, tapes, batch, isa }.report(results);
        }
        Finished { cohort: &self.playing, code, tapes, batch, isa }.report(results);
        Ok(())
    }
}
