//! Makes arithmetic, folding whatever constants, tables and ranges already settle.

use quintain_dice::Math;

use super::graph::{FALSE, ONE, TRUE, ZERO};
use super::{BitOp, Bits, Graph, Interval, Pure, Ty, Value, WholeOp, bits};

/// Whole numbers up to this size pass through a real unchanged.
const EXACT_AS_REAL: Interval = Interval::new(-(1 << 53), 1 << 53);

impl Graph {
    /// Makes an operation of another graph here, given its operands as they are here.
    pub(crate) fn remake(&mut self, pure: Pure, source: &Self) -> Value {
        let value = match pure {
            Pure::Const(ty, value) => self.literal(ty, value),
            Pure::Round | Pure::Encounter | Pure::Wave => self.make(pure, Ty::Whole),
            Pure::Not(a) => self.not(a),
            Pure::And(a, b) => self.and(a, b),
            Pure::AndNot(a, b) => self.and_not(a, b),
            Pure::Or(a, b) => self.or(a, b),
            Pure::Select(test, a, b) => self.select(test, a, b),
            Pure::Whole(op, a, b) => self.whole(op, a, b),
            Pure::Real(math, a, b) => self.real(math, a, b),
            Pure::ToReal(a) => self.real_of(a),
            Pure::ToWhole(a) => self.whole_of(a),
            Pure::Lookup(table, index) => {
                let table = &source.tables[table];
                self.lookup(table.ty, table.runs.iter().copied(), index)
            }
            Pure::Within(value, low, high) => self.within(value, low, high),
            Pure::Bit(op, a, b) => self.bit(op, a, b),
        };
        self.settled(value)
    }

    pub(crate) fn select(&mut self, test: Value, then: Value, otherwise: Value) -> Value {
        match self.settled(test) {
            TRUE => return then,
            FALSE => return otherwise,
            _ if then == otherwise => return then,
            _ => {}
        }
        if let Some(Pure::Not(opposite)) = self.pure(test) {
            return self.select(opposite, otherwise, then);
        }
        if let Some(Pure::Select(inner, taken, _)) = self.pure(then)
            && inner == test
        {
            return self.select(test, taken, otherwise);
        }
        if let Some(Pure::Select(inner, _, taken)) = self.pure(otherwise)
            && inner == test
        {
            return self.select(test, then, taken);
        }
        if self.ty(then) == Ty::Truth
            && let Some(simpler) = self.select_truth(test, then, otherwise)
        {
            return simpler;
        }
        // A table of truths picks between constants no better than a table of those constants.
        if let Some(arms) = self.constant(otherwise).zip(self.constant(then))
            && let Some(table) =
                self.map_lookup(test, self.ty(then), |holds| Some(if holds == 0 { arms.0 } else { arms.1 }))
        {
            return table;
        }
        self.make(Pure::Select(test, then, otherwise), self.ty(then))
    }

    /// Folds an operation whose operands are constants, forks on one test, or a constant and a table.
    fn fold(&mut self, ty: Ty, a: Value, b: Value, pure: Pure) -> Option<Value> {
        let is_known =
            |value| matches!(self.pure(value), Some(Pure::Const(..) | Pure::Select(..) | Pure::Lookup(..)));
        if !(is_known(a) && is_known(b)) {
            return None;
        }
        let on = |left: Bits, right: Bits| pure.compute(|operand| if operand == a { left } else { right });
        let arms = |value| match self.constant(value) {
            Some(constant) => Some((None, [constant; 2])),
            None => self.fork(value).map(|fork| (Some(fork.test), fork.arms)),
        };
        let ((left_test, left), (right_test, right)) = match (arms(a), arms(b)) {
            (Some(left), Some(right)) => (left, right),
            (None, Some((None, [right, _]))) => return self.map_lookup(a, ty, |left| on(left, right)),
            (Some((None, [left, _])), None) => return self.map_lookup(b, ty, |right| on(left, right)),
            _ if a == b => return self.map_lookup(a, ty, |both| on(both, both)),
            _ => return None,
        };
        if left_test.zip(right_test).is_some_and(|(left, right)| left != right) {
            return None;
        }
        let (then, otherwise) = (on(left[0], right[0])?, on(left[1], right[1])?);
        let (then, otherwise) = (self.literal(ty, then), self.literal(ty, otherwise));
        Some(self.select(left_test.or(right_test).unwrap_or(TRUE), then, otherwise))
    }

    fn folded(&mut self, ty: Ty, a: Value, b: Value, pure: Pure) -> Value {
        self.fold(ty, a, b, pure).unwrap_or_else(|| self.make(pure, ty))
    }

    pub(crate) fn real_of(&mut self, whole: Value) -> Value {
        let whole = self.settled(whole);
        match self.pure(whole) {
            Some(Pure::ToWhole(real)) => real,
            _ => self.folded(Ty::Real, whole, whole, Pure::ToReal(whole)),
        }
    }

    pub(crate) fn whole_of(&mut self, real: Value) -> Value {
        match self.pure(real) {
            Some(Pure::ToReal(whole)) if EXACT_AS_REAL.hull(self.range(whole)) == EXACT_AS_REAL => whole,
            _ => self.folded(Ty::Whole, real, real, Pure::ToWhole(real)),
        }
    }

    pub(crate) fn real(&mut self, math: Math, a: Value, b: Value) -> Value {
        match (math, self.pure(a)) {
            (Math::Multiply | Math::Divide, _) if self.constant(b) == Some(bits(1.0)) => a,
            (Math::Floor | Math::Ceil, Some(Pure::ToReal(_))) => a,
            _ => {
                let ty = if math.is_comparison() { Ty::Truth } else { Ty::Real };
                let value = self.folded(ty, a, b, Pure::Real(math, a, b));
                self.settled(value)
            }
        }
    }

    pub(crate) fn bit(&mut self, op: BitOp, a: Value, b: Value) -> Value {
        let (a, b) = (self.settled(a), self.settled(b));
        match (op, a, b) {
            (BitOp::Times, _, ONE)
            | (BitOp::Plus | BitOp::Xor | BitOp::ShiftLeft | BitOp::ShiftRight, _, ZERO) => a,
            (BitOp::Plus | BitOp::Or, ZERO, _) => b,
            _ => self.folded(Ty::Whole, a, b, Pure::Bit(op, a, b)),
        }
    }

    pub(crate) fn within(&mut self, value: Value, low: Value, high: Value) -> Value {
        let range = self.range(value);
        if self.range(low).high <= range.low && range.high <= self.range(high).low {
            return value;
        }
        let promised = if low == high { low } else { self.make(Pure::Within(value, low, high), Ty::Whole) };
        self.settled(promised)
    }

    pub(crate) fn whole(&mut self, op: WholeOp, a: Value, b: Value) -> Value {
        use WholeOp::{Add, Equal, FloorDivide, Less, Max, Min, Multiply, Subtract};
        let (mut a, mut b) = (self.settled(a), self.settled(b));
        let ty = if matches!(op, Equal | Less) { Ty::Truth } else { Ty::Whole };
        if let Some(folded) = self.fold(ty, a, b, Pure::Whole(op, a, b)) {
            return folded;
        }
        let rank = |value| (self.constant(value).is_some(), value);
        if matches!(op, Add | Multiply | Min | Max | Equal) && rank(a) > rank(b) {
            (a, b) = (b, a);
        }
        let (left, right) = (self.range(a), self.range(b));
        let value = match (op, self.constant(b)) {
            (Add | Subtract, Some(0)) | (Multiply | FloorDivide, Some(1)) => a,
            (Multiply, Some(0)) => ZERO,
            (Subtract, _) if a == b => ZERO,
            (Subtract, _) if let (ZERO, Some(Pure::Whole(Subtract, x, y))) = (a, self.pure(b)) => {
                self.whole(Subtract, y, x)
            }
            (Min, _) if left.high <= right.low || a == b => a,
            (Min, _) if right.high <= left.low => b,
            (Max, _) if left.low >= right.high || a == b => a,
            (Max, _) if right.low >= left.high => b,
            (Equal, _) if a == b => TRUE,
            (Equal, _) if left.meet(right).is_empty() => FALSE,
            (Less, _) if left.high < right.low => TRUE,
            (Less, _) if left.low >= right.high || a == b => FALSE,
            (Less, Some(limit)) if let Some(simpler) = self.simpler_less(a, b, limit) => simpler,
            // One spelling for `x > 0` and `x <= 0`, so that they are seen to be opposites.
            (Less, None) if self.constant(a).is_some() => {
                let next = self.int(left.low + 1);
                let below = self.whole(Less, b, next);
                self.not(below)
            }
            _ => self.make(Pure::Whole(op, a, b), ty),
        };
        self.settled(value)
    }

    fn simpler_less(&mut self, value: Value, limit: Value, constant: Bits) -> Option<Value> {
        match self.pure(value)? {
            Pure::Whole(WholeOp::Min, x, cap) => {
                (self.constant(cap)? >= constant).then(|| self.less(x, limit))
            }
            // This is how a member of a side is seen to be on that side.
            Pure::Within(_, low, high) => {
                let [low, high] = [low, high].map(|end| self.less(end, limit));
                (low == high).then_some(low)
            }
            _ => None,
        }
    }

    pub(crate) fn add(&mut self, a: Value, b: Value) -> Value {
        self.whole(WholeOp::Add, a, b)
    }

    pub(crate) fn offset(&mut self, a: Value, by: i64) -> Value {
        let by = self.int(by);
        self.add(a, by)
    }

    pub(crate) fn subtract(&mut self, a: Value, b: Value) -> Value {
        self.whole(WholeOp::Subtract, a, b)
    }

    pub(crate) fn less(&mut self, a: Value, b: Value) -> Value {
        self.whole(WholeOp::Less, a, b)
    }

    pub(crate) fn equal(&mut self, a: Value, b: Value) -> Value {
        self.whole(WholeOp::Equal, a, b)
    }

    pub(crate) fn is(&mut self, a: Value, constant: i64) -> Value {
        let constant = self.int(constant);
        self.equal(a, constant)
    }

    pub(crate) fn is_nonzero(&mut self, whole: Value) -> Value {
        let zero = self.equal(whole, ZERO);
        self.not(zero)
    }

    /// `amount` where `test` holds, and 0 elsewhere.
    pub(crate) fn when(&mut self, test: Value, amount: i64) -> Value {
        let amount = self.int(amount);
        self.select(test, amount, ZERO)
    }

    /// Adds 1 to `total` where `test` holds.
    pub(crate) fn count_in(&mut self, total: Value, test: Value) -> Value {
        let one = self.when(test, 1);
        self.add(total, one)
    }

    /// Whether an operation that was asked for, and came to `value`, can be undefined.
    pub(crate) fn can_fail(&self, asked: Pure, value: Value) -> bool {
        let is_made = match (asked, self.pure(value)) {
            (Pure::Whole(asked, ..), Some(Pure::Whole(made, ..))) => {
                asked == made && self.range(value).may_overflow()
            }
            (Pure::Real(asked, ..), Some(Pure::Real(made, ..))) => asked == made,
            (Pure::ToWhole(_), Some(Pure::ToWhole(_))) => true,
            _ => false,
        };
        let mut is_operand = false;
        asked.for_operands(|operand| is_operand |= operand == value);
        is_made && !is_operand
    }
}
