//! What a branch tells of the values in its test, for as long as its arm is being built.

use super::{Graph, Interval, Pure, Ty, Value, WholeOp};

/// How far into a test its consequences are followed.
const DEPTH: u32 = 16;

impl Graph {
    /// A point that [`Self::retract`] can go back to.
    pub(crate) fn facts(&self) -> usize {
        self.trail.len()
    }

    pub(crate) fn retract(&mut self, facts: usize) {
        for (value, range) in self.trail.drain(facts..).rev() {
            self.ranges[value] = range;
        }
    }

    pub(crate) fn assume(&mut self, truth: Value, holds: bool) {
        self.narrow(truth, Interval::point(holds.into()), DEPTH);
    }

    pub(crate) fn assume_within(&mut self, value: Value, range: Interval) {
        self.narrow(value, range, DEPTH);
    }

    /// The value, as a constant if it can only be one here.
    #[inline]
    pub(crate) fn settled(&mut self, value: Value) -> Value {
        let range = self.range(value);
        if range.low == range.high && self.constant(value).is_none() {
            self.literal(self.ty(value), range.low)
        } else {
            value
        }
    }

    /// Gives whether that was news. A contradiction is passed over, as no fight gets there.
    pub(super) fn restrict(&mut self, value: Value, range: Interval) -> bool {
        let (old, new) = (self.range(value), self.range(value).meet(range));
        let is_news = new != old && !new.is_empty();
        if is_news {
            self.trail.push((value, old));
            self.ranges[value] = new;
        }
        is_news
    }

    fn narrow(&mut self, value: Value, range: Interval, depth: u32) {
        if self.ty(value) == Ty::Real || !self.restrict(value, range) || depth == 0 {
            return;
        }
        let (Some(pure), range, depth) = (self.pure(value), self.range(value), depth - 1) else { return };
        let (holds, [no, yes]) = (range.low == 1, [0, 1].map(Interval::point));
        let mut both = |a, of_a, b, of_b| {
            self.narrow(a, of_a, depth);
            self.narrow(b, of_b, depth);
        };
        match (pure, holds) {
            (Pure::And(a, b), true) => both(a, yes, b, yes),
            (Pure::AndNot(a, b), true) => both(a, yes, b, no),
            (Pure::Or(a, b), false) => both(a, no, b, no),
            (Pure::Not(a), _) => self.narrow(a, if holds { no } else { yes }, depth),
            (Pure::Whole(op @ (WholeOp::Less | WholeOp::Equal), a, b), _) => {
                self.narrow(a, compared(op, holds, self.range(a), self.range(b), true), depth);
                self.narrow(b, compared(op, holds, self.range(b), self.range(a), false), depth);
            }
            (Pure::Select(test, then, otherwise), _) => {
                for (ruled_out, taken, test_is) in [(otherwise, then, yes), (then, otherwise, no)] {
                    if self.range(ruled_out).meet(range).is_empty() {
                        self.narrow(test, test_is, depth);
                        self.narrow(taken, range, depth);
                    }
                }
            }
            (Pure::Lookup(table, index), _) => {
                let runs =
                    self.tables[table].over(self.range(index)).filter(|&(_, value)| range.contains(value));
                let indices = runs.map(|(indices, _)| indices).fold(Interval::EMPTY, Interval::hull);
                self.narrow(index, indices, depth);
            }
            (Pure::Within(inner, ..), _) => self.narrow(inner, range, depth),
            _ => {}
        }
    }
}

/// What one operand of a comparison can be, given how it came out.
fn compared(op: WholeOp, holds: bool, own: Interval, other: Interval, is_left: bool) -> Interval {
    let strict = i64::from(holds);
    match op {
        WholeOp::Less if holds == is_left => Interval::new(i64::MIN, other.high.saturating_sub(strict)),
        WholeOp::Less => Interval::new(other.low.saturating_add(strict), i64::MAX),
        _ if holds => other,
        _ if other == Interval::point(own.low) => Interval::new(own.low.saturating_add(1), own.high),
        _ if other == Interval::point(own.high) => Interval::new(own.low, own.high.saturating_sub(1)),
        _ => own,
    }
}
