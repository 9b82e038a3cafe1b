//! Finds where states lead, by running the tape on from each outcome of their draw to the next draw.

use super::chain::{Branches, Chain, TapeLayout};
use super::columns::Columns;
use super::layout::Field;
use super::odds::CERTAIN;
use super::states::{Fingerprint, State};
use crate::Stop;
use crate::ir::{Bits, ChoiceId, Situation, Ty, bits, real};
use crate::tape::{Draw, Id, Node, Place};

/// How a plan keeps who struck first.
pub(super) const A_FIRST: Bits = 1;
const B_FIRST: Bits = 2;

/// The rows of the columns, each one outcome of one state.
#[derive(Default)]
struct Rows {
    /// The state's place in its batch, and the outcome's probability.
    sources: Vec<(usize, f64)>,
    reached: Vec<State>,
    prints: Vec<Fingerprint>,
    /// By place in the batch, then by gauge.
    gains: Vec<f64>,
}

impl Chain<'_> {
    pub(super) fn explore(
        &mut self,
        laid_out: &TapeLayout,
        first_stage: usize,
        stage: usize,
        batch: &[State],
    ) -> Result<(), Stop> {
        let fork = (stage - first_stage).checked_sub(1).map(|fork| &laid_out.layout.forks[fork]);
        let key = fork.map_or(&self.carried, |fork| &fork.key).clone();
        let from = fork.map_or(0, |fork| fork.at + 1);
        let mut rows = Rows { gains: vec![0.0; batch.len() * self.gauges], ..Rows::default() };
        let (mut values, mut view) = (Vec::new(), Vec::new());
        for (place, &state) in batch.iter().enumerate() {
            values.clear();
            values.extend(self.states.values(state).take(key.len()));
            let odds = match fork.map(|fork| &laid_out.layout.tape.nodes[fork.at]) {
                Some(Node::Draw(draw)) => {
                    // An input that is not in the key is fixed, and so is in the columns already.
                    let input = |&id: &Id| match key.binary_search(&Field::Value(id)) {
                        Ok(field) => values[field],
                        Err(_) => self.columns.value(id)[0],
                    };
                    let inputs = draw.inputs.iter().map(input);
                    match draw.choice {
                        None => self.odds.of(draw.site, inputs.collect(), &mut self.work)?,
                        Some(choice) => {
                            view.clear();
                            view.extend(inputs);
                            self.options(choice, &view, (stage, state))?
                        }
                    }
                }
                _ => CERTAIN,
            };
            let first = (self.steps.len() + rows.sources.len()) as u32;
            self.branches[state as usize] = Branches { first, odds, gain: 0 };

            let mut done = 0;
            while done < self.odds.outcomes(odds).len() {
                let (outcomes, top) = (&self.odds.outcomes(odds)[done..], rows.sources.len());
                let outcomes = &outcomes[..outcomes.len().min(self.columns.height - top)];
                for (&field, &value) in key.iter().zip(&values) {
                    field.of_mut(&mut self.columns)[top..top + outcomes.len()].fill(value);
                }
                if let Some(fork) = fork {
                    let drawn = self.columns.value_mut(fork.at as Id)[top..].iter_mut();
                    drawn.zip(outcomes).for_each(|(drawn, &(outcome, _))| *drawn = outcome);
                }
                rows.sources.extend(outcomes.iter().map(|&(_, p)| (place, p)));
                done += outcomes.len();
                if rows.sources.len() == self.columns.height {
                    self.run(laid_out, first_stage, from, &mut rows)?;
                }
            }
        }
        if !rows.sources.is_empty() {
            self.run(laid_out, first_stage, from, &mut rows)?;
        }
        for (place, &state) in batch.iter().enumerate() {
            values.clear();
            values.extend(rows.gains[place * self.gauges..][..self.gauges].iter().copied().map(bits));
            self.branches[state as usize].gain = self.gains.get(&values).copied().unwrap_or_else(|| {
                self.gains.insert(values.clone(), self.earned.len() as u32);
                self.earned.push(0.0);
                self.earned.len() as u32 - 1
            });
        }
        self.make_room();
        Ok(())
    }

    /// The list of the options that are followed from a state at a choice.
    fn options(
        &mut self,
        choice: ChoiceId,
        view: &[Bits],
        (stage, state): (usize, State),
    ) -> Result<u32, Stop> {
        let (plan, hands, Columns { round, encounter, .. }) = (self.plan, &self.odds.hands, &self.columns);
        let situation =
            Situation { plan, choice, view, hands, round: *round, encounter: *encounter, count: (0, 0) };
        let mut options = situation.options();
        match self.decider {
            _ if options.count_ones() == 1 => {}
            None => self.asked.push((state, self.situations.add(&situation))),
            Some(decider) => {
                let (option, times) = decider(&situation).ok_or_else(|| plan.unforeseen(choice))?;
                self.stages[stage].lasting.extend((times != (0..u32::MAX)).then_some((state, times)));
                options = 1 << option;
            }
        }
        self.work += 50 + view.len() as u64;
        Ok(self.odds.among(options))
    }

    /// Runs the rows until each has come to a fork or to the end.
    fn run(
        &mut self,
        laid_out: &TapeLayout,
        first_stage: usize,
        mut at: usize,
        rows: &mut Rows,
    ) -> Result<(), Stop> {
        let (layout, count) = (&laid_out.layout, rows.sources.len());
        (self.columns.rows, self.columns.passes) = (count, 0);
        self.columns.open.fill(true);
        rows.reached.resize(count, 0);
        let mut open = count;
        while open > 0 && at < layout.tape.nodes.len() {
            if !layout.needed[at] {
                at += 1;
                continue;
            }
            self.work += 8 + count as u64 / 2;
            match &layout.tape.nodes[at] {
                Node::Draw(draw) if draw.luck.is_none() => self.look_up(draw, at as Id)?,
                Node::Draw(draw) => {
                    if self.columns.any(draw.mask) {
                        let fork = layout.forks.partition_point(|fork| fork.at < at);
                        let stage = |columns: &Columns, row| {
                            (columns.value(draw.mask)[row] != 0).then_some(first_stage + 1 + fork)
                        };
                        // In a game, what is out of view makes no difference to anyone.
                        let (key, is_game) =
                            (&layout.forks[fork].key, draw.choice.is_some() && self.decider.is_none());
                        let view: Vec<_> =
                            draw.inputs.iter().filter(|_| is_game).map(|&id| Field::Value(id)).collect();
                        open -= self.settle([key, if is_game { &view } else { key }], stage, rows)?;
                    }
                    self.columns.value_mut(at as Id).fill(0);
                }
                &Node::AddAt(place, value) => {
                    self.gain(place, value, layout.tape.types[value as usize], rows)
                }
                Node::Again => self.check_limits(first_stage)?,
                _ => {}
            }
            at = self
                .columns
                .step(layout.tape, &layout.jumps, at)
                .map_err(|fault| self.plan.faults[fault].diagnostic())?;
        }
        if open > 0 {
            self.leave(laid_out, first_stage + 1 + layout.forks.len(), rows)?;
        }
        self.steps.append(&mut rows.reached);
        rows.sources.clear();
        Ok(())
    }

    /// Works out a site that has no dice.
    fn look_up(&mut self, draw: &Draw, into: Id) -> Result<(), Stop> {
        for row in 0..self.columns.rows {
            let mut value = 0;
            if self.columns.open[row] && self.columns.value(draw.mask)[row] != 0 {
                let inputs = draw.inputs.iter().map(|&id| self.columns.value(id)[row]).collect();
                let odds = self.odds.of(draw.site, inputs, &mut self.work)?;
                value = self.odds.outcomes(odds)[0].0;
            }
            self.columns.value_mut(into)[row] = value;
        }
        Ok(())
    }

    fn gain(&self, place: Place, value: Id, ty: Ty, rows: &mut Rows) {
        for (row, (&amount, &(source, p))) in self.columns.value(value).iter().zip(&rows.sources).enumerate()
        {
            if amount != 0
                && self.columns.open[row]
                && let Some(gauge) = self.columns.slot_at(place, row).and_then(|slot| self.tallied[slot])
            {
                rows.gains[source * self.gauges + gauge] +=
                    p * if ty == Ty::Real { real(amount) } else { amount as f64 };
            }
        }
    }

    /// Ends the open rows at the exits, forgetting what nothing will read.
    fn leave(&mut self, laid_out: &TapeLayout, first_exit: usize, rows: &mut Rows) -> Result<(), Stop> {
        let (outputs, key) = (&self.tapes.outputs, self.carried.clone());
        let mut exits: Vec<_> =
            self.columns.slot(outputs.going).iter().map(|&going| usize::from(going == 0)).collect();
        for &field in &key {
            let kept = laid_out
                .kept
                .each_ref()
                .map(|kept| matches!(field, Field::Slot(slot) if kept.contains(&slot)));
            if kept != [true; 2] {
                let values = field.of_mut(&mut self.columns).iter_mut().zip(&exits);
                values.for_each(|(value, &exit)| *value *= Bits::from(kept[exit]));
            }
        }
        if key.contains(&Field::Slot(outputs.firsts[0])) {
            for (first, exit) in self.columns.slot_mut(outputs.firsts[0]).iter_mut().zip(&mut exits) {
                if *first == B_FIRST {
                    (*first, *exit) = (A_FIRST, *exit + 2);
                }
            }
        }
        self.settle([&key; 2], |_, row| Some(first_exit + exits[row]), rows).map(drop)
    }

    /// Closes each open row that has a stage, noting the state it has reached. Tells how many there were.
    ///
    /// A state keeps the fields of `key`, and is told from others by those of `identity`.
    fn settle(
        &mut self,
        [key, identity]: [&[Field]; 2],
        stage: impl Fn(&Columns, usize) -> Option<usize>,
        rows: &mut Rows,
    ) -> Result<usize, Stop> {
        rows.prints.clear();
        rows.prints.resize(self.columns.rows, Fingerprint::EMPTY);
        for &field in identity {
            let values = rows.prints.iter_mut().zip(field.of(&self.columns));
            values.for_each(|(print, &value)| *print = print.with(value));
        }
        let (mut closed, mut last) = (0, None);
        for (row, &print) in rows.prints.iter().enumerate() {
            if let Some(stage) = stage(&self.columns, row).filter(|_| self.columns.open[row]) {
                let values = key.iter().map(|&field| field.of(&self.columns)[row]);
                rows.reached[row] = self.states.find(&mut self.stages[stage], print, values);
                self.columns.open[row] = false;
                (closed, last) = (closed + 1, Some(stage));
            }
        }
        self.work += (closed * 8 + key.len() * self.columns.rows) as u64;
        last.map_or(Ok(()), |stage| self.check_limits(stage))?;
        Ok(closed)
    }
}
