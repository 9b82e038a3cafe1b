//! Measures on a tape. They are only added to, so amounts are deferred and summed before they reach memory.

use quintain_dice::Math;

use super::Node;
use super::convert::{Converter, Use, id};
use super::memory::{BankId, Held};
use crate::ir::{ArrayId, Ty, Value, WholeOp, ZERO};

/// In a crowd a measure can outgrow 8-bit lanes when no track does, so it is kept as two digits in this base.
const BASE: i64 = 32;

impl Converter<'_> {
    pub(super) fn load_measure(&mut self, bank: BankId, row: Value) -> Value {
        let low = self.digit(bank, row);
        if !self.memory.banks[bank].has_high_digit {
            return low;
        }
        let ([low, high], base) = (
            [low, self.digit(bank + 1, row)].map(|it| self.graph.real_of(it)),
            self.graph.float(BASE as f64),
        );
        let carried = self.graph.real(Math::Multiply, high, base);
        let total = self.graph.real(Math::Add, carried, low);
        self.graph.whole_of(total)
    }

    /// Adds to a measure, where the mask is set.
    pub(super) fn add(&mut self, array: ArrayId, row: Value, amount: Value) {
        let (bank, nothing) = (self.memory.bank(array), self.graph.literal(self.graph.ty(amount), 0));
        let value = self.graph.select(self.mask, amount, nothing);
        self.defer(bank, row, value);
        if self.purpose == Use::Solver || self.graph.ty(value) == Ty::Real {
            self.flush_measure(bank);
        }
    }

    fn defer(&mut self, bank: BankId, row: Value, value: Value) {
        let views = &mut self.memory.banks[bank].views;
        match views.iter_mut().find(|view| view.0 == row) {
            Some((_, held)) => held.value = self.graph.add(held.value, value),
            None => views.push((row, Held { value, changed: true })),
        }
    }

    pub(super) fn flush_measure(&mut self, bank: BankId) {
        let mut deferred: Vec<_> =
            self.memory.banks[bank].views.drain(..).map(|(row, held)| (row, held.value)).collect();
        // What two duellists have earned, by who struck first, is sorted out by name.
        if let [(a, first), (b, second)] = deferred[..]
            && let (Some(a), Some(b)) = (self.graph.fork(a), self.graph.fork(b))
            && (a.test, a.arms) == (b.test, [b.arms[1], b.arms[0]])
        {
            let amounts = [(first, second), (second, first)].map(|(x, y)| self.graph.select(a.test, x, y));
            deferred = a.arms.map(|row| self.graph.int(row)).into_iter().zip(amounts).collect();
        }
        for (row, amount) in deferred.into_iter().filter(|&(_, amount)| amount != ZERO) {
            if let Some(place) = self.place(bank, row) {
                self.effect(Node::AddAt(place, id(amount)));
                self.memory.held[place.slots()].fill(None);
            }
        }
    }

    fn digit(&mut self, bank: BankId, row: Value) -> Value {
        self.flush_measure(bank);
        let value = self.read(bank, row);
        // A measure's views are what is yet to be added, so what was just read must not stay among them.
        self.memory.banks[bank].views.clear();
        value
    }

    pub(super) fn carry_measures(&mut self) {
        let line_ups = &self.plan.roster.line_ups;
        for low in
            (0..self.memory.named).filter(|&bank| self.memory.banks[bank].has_high_digit).collect::<Vec<_>>()
        {
            for fighter in line_ups[0].clone().chain(line_ups[self.wave + 1].clone()) {
                let [who, base, less] = [fighter, BASE, -BASE].map(|number| self.graph.int(number));
                let digit = self.digit(low, who);
                let carry = self.graph.whole(WholeOp::FloorDivide, digit, base);
                let taken = self.graph.whole(WholeOp::Multiply, carry, less);
                self.defer(low, who, taken);
                self.defer(low + 1, who, carry);
            }
        }
    }
}
