//! Takes cohorts through their rounds and encounters, until every fight that started has finished.

use std::ops::Range;

use super::code::Code;
use super::cohort::{Cohort, Luggage, PLACE, ROUNDS, STATE};
use super::int::Int;
use super::machine::Machine;
use super::sift::Sieve;
use super::sink::{Finished, Sink};
use super::{Cut, Isa, LANES};
use crate::Watch;
use crate::tape::Plan;

/// A cohort's cells should fit the second-level cache, but a small cohort spends long on its last fights.
const COHORT_BYTES: usize = 400_000;
const COHORT_FIGHTS: Range<usize> = LANES..16_384;

/// Some fights to play on one thread.
pub(crate) struct Batch<'a> {
    pub plan: &'a Plan,
    /// Which gauges are tallied as whole numbers of a fixed fraction.
    pub scaled: &'a [bool],
    pub isa: Isa,
    pub seed: u64,
    pub fights: Range<u64>,
    pub watch: &'a Watch<'a>,
}

/// A thread's working memory, kept from one batch and one cell to the next.
#[derive(Default)]
pub(crate) struct Bench<T: Int> {
    /// The code that it is set up for.
    code: u64,
    machine: Machine<T>,
    playing: Cohort<T>,
    over: Cohort<T>,
    sieve: Sieve,
}

pub(crate) fn play<T: Int, S: Sink>(code: &Code<T>, batch: &Batch, mut sink: S) -> Result<S, Cut> {
    let mut bench = T::bench().take().unwrap_or_default();
    let bytes = code.to_play.wholes.len() * size_of::<T>() + code.to_play.reals.len() * 8 + 16;
    let (fights, most) = (
        batch.fights.end - batch.fights.start,
        (COHORT_BYTES / bytes).clamp(COHORT_FIGHTS.start, COHORT_FIGHTS.end),
    );
    let size = fights.div_ceil(fights.div_ceil(most as u64)) as usize;
    bench.set_up(code, batch.plan, size);
    // After a fault the bench is dropped, with whatever is half done in it.
    for first in batch.fights.clone().step_by(size) {
        bench.machine.draws.drop_hands_if_many(batch.plan);
        bench.playing.start(batch.seed, first, size.min((batch.fights.end - first) as usize), batch.isa);
        bench.play_series(code, batch, first, &mut sink)?;
    }
    T::bench().set(Some(bench));
    Ok(sink)
}

impl<T: Int> Bench<T> {
    fn set_up(&mut self, code: &Code<T>, plan: &Plan, capacity: usize) {
        if std::mem::replace(&mut self.code, code.id) != code.id {
            self.machine.set_up(code);
            self.machine.draws.set_up(plan);
        }
        self.playing.set_up(code, capacity);
        self.over.set_up(code, capacity);
    }

    fn play_series<S: Sink>(
        &mut self,
        code: &Code<T>,
        batch: &Batch,
        first: u64,
        sink: &mut S,
    ) -> Result<(), Cut> {
        let (plan, going) = (batch.plan, code.rows[batch.plan.outputs.going as usize]);
        let is_series = plan.encounters > 1;
        let labels: Vec<_> = [(ROUNDS, is_series), (PLACE, S::IN_ORDER)]
            .into_iter()
            .filter_map(|(row, kept)| kept.then_some(row))
            .collect();
        let books = [&STATE[..], &labels].concat();
        let to_play = Luggage { cells: &code.to_play, books: &books };
        let to_close = if is_series { to_play } else { Luggage { cells: &code.to_close, books: &labels } };
        for (encounter, wave) in (1..=plan.encounters).zip(code.waves.iter().cycle()) {
            (self.machine.clock.round, self.machine.clock.encounter, self.over.fights) = (0, encounter, 0);
            self.machine.run(
                if encounter == 1 { &code.start } else { &wave.enter },
                &mut self.playing,
                batch,
            )?;
            let mut has_firsts = false;
            while self.playing.fights > 0 {
                let (played, before) = (self.machine.clock.round, self.over.fights);
                if played > 0 || encounter == 1 {
                    sink.record(&Finished { cohort: &self.playing, code, batch, first }, played);
                }
                if played == plan.max_rounds {
                    self.playing.wholes.write(going, 0..self.playing.fights, |lanes, _| lanes.fill(T::ZERO));
                }
                self.playing.sift(going, [to_play, to_close], &mut self.over, &mut self.sieve, batch.isa);
                self.over.books.write(ROUNDS, before..self.over.fights, |rounds, _| {
                    rounds
                        .iter_mut()
                        .for_each(|sum| *sum = if is_series { sum.saturating_add(played) } else { played });
                });
                if self.playing.fights > 0 {
                    has_firsts = has_firsts || code.firsts.iter().all(|&row| self.playing.has_no_zero(row));
                    self.machine.clock.round += 1;
                    let round = if has_firsts { &wave.later_round } else { &wave.round };
                    self.machine.run(round, &mut self.playing, batch)?;
                }
            }
            std::mem::swap(&mut self.playing, &mut self.over);
            self.machine.run(&wave.close, &mut self.playing, batch)?;
            if encounter == plan.encounters || self.playing.fights == 0 {
                break;
            }
            self.over.fights = 0;
            let to_report = Luggage { cells: &code.to_report, books: &labels };
            self.playing.sift(going, [to_play, to_report], &mut self.over, &mut self.sieve, batch.isa);
            sink.take(&Finished { cohort: &self.over, code, batch, first });
        }
        sink.take(&Finished { cohort: &self.playing, code, batch, first });
        Ok(())
    }
}
