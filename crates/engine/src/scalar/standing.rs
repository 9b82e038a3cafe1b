//! Who is standing, as a bit for each member of a line-up. So no question about a side scans it.

use super::specialise::Specialiser;
use crate::ir::{BitOp, Interval, Pure, Question, Roster, TRUE, Ty, Value, WholeOp, ZERO};

/// How many words of bits each line-up has.
pub(super) fn words(roster: &Roster) -> i64 {
    (roster.widest() + 63).max(64) / 64
}

impl Specialiser<'_, '_> {
    fn first_word(&mut self, line_up: Value) -> Value {
        let words = self.ir.int(words(&self.plan.roster));
        let before = self.ir.whole(WholeOp::Multiply, line_up, words);
        self.ir.offset(before, 1)
    }

    pub(super) fn mark_standing(&mut self, who: Value, standing: Value) {
        let roster = &self.plan.roster;
        let members = (0..).zip(&roster.line_ups).flat_map(|(number, all)| {
            all.clone()
                .zip(0..)
                .map(move |(who, place)| (who, 1 + number * words(roster) + place / 64, 1 << (place % 64)))
        });
        let row = self.ir.lookup(Ty::Whole, members.clone().map(|(who, row, _)| (who, row)), who);
        let bit = self.ir.lookup(Ty::Whole, members.map(|(who, _, bit)| (who, bit)), who);
        let old = self.ir.load(self.extras.masks, row);
        let set = self.ir.bit(BitOp::Or, old, bit);
        let clear = self.ir.bit(BitOp::Xor, set, bit);
        let new = self.ir.select(standing, set, clear);
        self.ir.store(self.extras.masks, row, new);
    }

    pub(super) fn ask(&mut self, question: Question, line_up: Value) -> Value {
        let (line_up, wanted) =
            (self.get(line_up), if let Question::Nth(wanted) = question { self.get(wanted) } else { ZERO });
        if let (Question::Any, Some(Pure::Select(on_a, a, b))) = (question, self.ir.pure(line_up)) {
            let [a, b] = [a, b].map(|line_up| self.answer(question, line_up, wanted));
            return self.ir.select(on_a, a, b);
        }
        self.answer(question, line_up, wanted)
    }

    fn answer(&mut self, question: Question, line_up: Value, mut wanted: Value) -> Value {
        let (size, first) = (self.plan.roster.span(&mut self.ir, line_up)[2], self.first_word(line_up));
        let most = self.ir.range(size).high;
        let masks = (0..(most + 63).max(64) / 64).map(|word| {
            let row = self.ir.offset(first, word);
            self.ir.load(self.extras.masks, row)
        });
        let masks: Vec<_> = masks.collect();
        let Question::Nth(_) = question else {
            let count = masks.iter().fold(ZERO, |count, &mask| match question {
                Question::Any => self.ir.bit(BitOp::Or, count, mask),
                _ => {
                    let more = self.ir.bit(BitOp::CountOnes, mask, mask);
                    self.ir.add(count, more)
                }
            });
            return match question {
                Question::Any => self.ir.is_nonzero(count),
                Question::All => self.ir.equal(count, size),
                _ => self.within(count, Interval::new(0, most)),
            };
        };
        // Each step passes over the lower part if the one wanted is not in it: first words, then halves of one.
        let (mut mask, mut place, mut is_past) = (masks[0], ZERO, TRUE);
        for (&lower, &upper) in masks.iter().zip(&masks[1..]) {
            let passes = self.passes_over(lower, &mut wanted, is_past);
            let skipped = self.ir.when(passes, 64);
            (mask, place, is_past) =
                (self.ir.select(passes, upper, mask), self.ir.add(place, skipped), passes);
        }
        if wanted == ZERO {
            let lowest = self.ir.bit(BitOp::TrailingZeros, mask, mask);
            place = self.ir.add(place, lowest);
        } else {
            for half in [32, 16, 8, 4, 2, 1].into_iter().filter(|&half| half < most) {
                let lower = self.bit_by(BitOp::And, mask, (1 << half) - 1);
                let passes = self.passes_over(lower, &mut wanted, TRUE);
                let skipped = self.ir.when(passes, half);
                (mask, place) = (self.ir.bit(BitOp::ShiftRight, mask, skipped), self.ir.add(place, skipped));
            }
        }
        self.within(place, Interval::new(0, most.max(1) - 1))
    }

    /// Whether the one wanted is past some bits, which are then taken off the number wanted.
    fn passes_over(&mut self, bits: Value, wanted: &mut Value, if_reached: Value) -> Value {
        let count = self.ir.bit(BitOp::CountOnes, bits, bits);
        let is_inside = self.ir.less(*wanted, count);
        let passes = self.ir.and_not(if_reached, is_inside);
        if *wanted != ZERO {
            let taken = self.ir.select(passes, count, ZERO);
            *wanted = self.ir.subtract(*wanted, taken);
        }
        passes
    }
}
