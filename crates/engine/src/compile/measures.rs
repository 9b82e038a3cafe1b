//! Measures, which rules add to and only readings read.
//!
//! In a crowd one fighter's total can outgrow 8-bit lanes when no track does. There a whole measure is kept as two
//! digits, and the low one is carried after every round.

use quintain_dice::Math;
use quintain_lang::program::MeasureId;

use super::banks::{BankId, Holder};
use super::graph::TRUE;
use super::value::{Lane, join};
use super::{Compiler, Halt, Purpose, Result};
use crate::tape::{Id, Kind, WholeOp};

/// The fewest fighters that make a crowd.
const CROWD: i64 = 6;
const BASE: i64 = 32;

impl Compiler<'_> {
    pub(super) fn clear_measures(&mut self) {
        for measure in 0..self.program.measures.len() {
            let bank = self.memory.measure(measure);
            let kind = self.guesses.kinds.get(&Holder::Bank(bank)).copied().unwrap_or(Kind::Whole);
            self.memory.banks[bank].kind = Some(kind);
            let nothing = self.blank(kind);
            for digit in [bank].into_iter().chain(self.high_digit(measure)) {
                for fighter in 1..=self.roster.fighters() {
                    let row = self.graph.int(fighter);
                    self.put(digit, row, nothing);
                }
            }
        }
    }

    pub(super) fn add_to_measure(&mut self, measure: MeasureId, who: Id, amount: Lane) -> Result<()> {
        let bank = self.memory.measure(measure);
        let kind = self.memory.banks[bank].kind();
        if join(kind, amount.kind) != Some(kind) {
            self.guesses.kinds.insert(Holder::Bank(bank), Kind::Real);
            return Err(Halt::Retry);
        }
        let amount = self.widen(amount, kind);
        self.add_to(bank, who, amount);
        Ok(())
    }

    pub(super) fn measure(&mut self, measure: MeasureId, who: Id) -> Lane {
        let low = self.digit(self.memory.measure(measure), who);
        let Some(high) = self.high_digit(measure).map(|bank| self.digit(bank, who)) else { return low };
        let ([low, high], base) =
            ([low, high].map(|digit| self.widen(digit, Kind::Real)), self.graph.float(BASE as f64));
        let carried = self.graph.real(Math::Multiply, high, base);
        Lane { id: self.graph.real(Math::Add, carried, low), kind: Kind::Real }
    }

    pub(super) fn carry_measures(&mut self) {
        let mask = std::mem::replace(&mut self.mask, TRUE);
        for measure in 0..self.program.measures.len() {
            let (low, Some(high)) = (self.memory.measure(measure), self.high_digit(measure)) else {
                continue;
            };
            for fighter in self.roster.present(self.wave) {
                let [who, base, less] = [fighter, BASE, -BASE].map(|number| self.graph.int(number));
                let digit = self.digit(low, who).id;
                let carry = self.graph.whole(WholeOp::FloorDivide, digit, base);
                let taken = self.graph.whole(WholeOp::Multiply, carry, less);
                self.add_to(low, who, taken);
                self.add_to(high, who, carry);
            }
        }
        self.mask = mask;
    }

    fn high_digit(&self, measure: MeasureId) -> Option<BankId> {
        let low = self.memory.measure(measure);
        let is_whole = self.memory.banks[low].kind() == Kind::Whole;
        (is_whole && self.purpose != Purpose::Solve && self.roster.fighters() >= CROWD).then_some(low + 1)
    }

    fn digit(&mut self, bank: BankId, who: Id) -> Lane {
        self.pay(bank);
        let id = self.read(bank, who);
        // A measure's views are what is owed to it, so what was just read must not stay among them.
        self.memory.banks[bank].views.clear();
        Lane { id, kind: self.memory.banks[bank].kind() }
    }
}
