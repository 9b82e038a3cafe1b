//! Lowers the arithmetic that a processor does not have, and the checks on it.

use quintain_dice::Math;

use super::specialise::Specialiser;
use crate::ir::{ArrayId, BitOp, FALSE, FaultId, Interval, Pure, Request, TRUE, Ty, Value, WholeOp, ZERO};

/// Amounts within this cannot carry a measure past 64 bits in any fight that ends.
const MODEST: Interval = Interval::new(-(1 << 24), 1 << 24);

impl Specialiser<'_, '_> {
    pub(super) fn lower(&mut self, pure: Pure) -> Value {
        let value = self.ir.remake(pure, &self.plan.code.graph);
        match self.ir.pure(value).filter(|&made| made == pure) {
            Some(Pure::Whole(WholeOp::FloorDivide, a, b)) => {
                let quotient = self.floor_divide(a, b);
                self.within(quotient, self.ir.range(value))
            }
            Some(Pure::Real(math @ (Math::FloorDivide | Math::Modulo), a, b)) => {
                let quotient = self.ir.real(Math::Divide, a, b);
                let times = self.ir.real(Math::Floor, quotient, quotient);
                let taken = self.ir.real(Math::Multiply, b, times);
                if math == Math::Modulo { self.ir.real(Math::Subtract, a, taken) } else { times }
            }
            Some(Pure::Real(
                math @ (Math::Round | Math::Power | Math::Exp | Math::Ln | Math::Sin | Math::Cos),
                a,
                b,
            )) => self.call(Request::Math(math), vec![a, b], Ty::Real, Interval::ALL),
            _ => value,
        }
    }

    fn floor_divide(&mut self, a: Value, b: Value) -> Value {
        let is_negative = self.ir.less(b, ZERO);
        let [a, b] = [a, b].map(|operand| {
            let negated = self.ir.bit(BitOp::Minus, ZERO, operand);
            self.ir.select(is_negative, negated, operand)
        });
        // Complementing a negative number before and after makes the division round down.
        let is_negative = self.ir.less(a, ZERO);
        let sign = self.ir.when(is_negative, -1);
        let size = self.ir.bit(BitOp::Xor, a, sign);
        let quotient = match self.ir.constant(b).filter(|&divisor| (divisor as u64).is_power_of_two()) {
            Some(divisor) => self.bit_by(BitOp::ShiftRight, size, divisor.trailing_zeros().into()),
            None => self.ir.bit(BitOp::Divide, size, b),
        };
        self.ir.bit(BitOp::Xor, quotient, sign)
    }

    pub(super) fn bit_by(&mut self, op: BitOp, a: Value, constant: i64) -> Value {
        let constant = self.ir.int(constant);
        self.ir.bit(op, a, constant)
    }

    pub(super) fn check(&mut self, value: Value, when: Value, fault: FaultId) {
        let Some(asked) = self.plan.code.graph.pure(value).map(|pure| pure.map(|operand| self.get(operand)))
        else {
            return;
        };
        let (value, when, unlowered) =
            (self.get(value), self.get(when), self.ir.remake(asked, &self.plan.code.graph));
        let undefined = match asked {
            _ if !self.ir.can_fail(asked, unlowered) => FALSE,
            Pure::Whole(op, a, b) => self.overflows(op, a, b),
            Pure::ToWhole(real) => self.reaches(real, i64::MAX as f64),
            _ => self.reaches(value, f64::MAX),
        };
        let fails = self.ir.and(when, undefined);
        self.fail(fails, fault);
    }

    /// Written so that what is not a number does.
    fn reaches(&mut self, real: Value, limit: f64) -> Value {
        let (size, limit) = (self.ir.real(Math::Abs, real, real), self.ir.float(limit));
        let is_below = self.ir.real(Math::Less, size, limit);
        self.ir.not(is_below)
    }

    fn overflows(&mut self, op: WholeOp, a: Value, b: Value) -> Value {
        let (left, right) = (self.ir.range(a), self.ir.range(b));
        match op {
            WholeOp::Add | WholeOp::Subtract => {
                let result = self.ir.bit(if op == WholeOp::Add { BitOp::Plus } else { BitOp::Minus }, a, b);
                // The result must move the way that `b` says, or else it has wrapped.
                let (rose, fell) = (self.ir.less(a, result), self.ir.less(result, a));
                let (if_negative, otherwise) = if op == WholeOp::Add { (rose, fell) } else { (fell, rose) };
                let is_negative = if right.high <= 0 { TRUE } else { self.ir.less(b, ZERO) };
                self.ir.select(is_negative, if_negative, otherwise)
            }
            WholeOp::Multiply => {
                let (factor, other) = if left.count() < right.count() { (a, b) } else { (b, a) };
                if let Some(factor @ 1..) = self.ir.constant(factor) {
                    let [least, most] = [i64::MIN / factor, i64::MAX / factor].map(|end| self.ir.int(end));
                    let (is_under, is_over) = (self.ir.less(other, least), self.ir.less(most, other));
                    return self.ir.or(is_under, is_over);
                }
                // A wrapped product is at least 2^64 from the true one, which rounding cannot hide.
                let wrapped = self.ir.bit(BitOp::Times, a, b);
                let [a, b, wrapped] = [a, b, wrapped].map(|whole| self.ir.real_of(whole));
                let product = self.ir.real(Math::Multiply, a, b);
                let gap = self.ir.real(Math::Subtract, product, wrapped);
                self.reaches(gap, i64::MAX as f64)
            }
            _ => {
                let (is_least, by_minus_one) = (self.ir.is(a, i64::MIN), self.ir.is(b, -1));
                self.ir.and(is_least, by_minus_one)
            }
        }
    }

    pub(super) fn add_to_measure(&mut self, array: ArrayId, row: Value, amount: Value) {
        if self.ir.constant(amount) == Some(0) {
            return;
        }
        let old = self.ir.load(array, row);
        let new = match self.ir.ty(amount) {
            Ty::Real => self.ir.real(Math::Add, old, amount),
            _ if MODEST.hull(self.ir.range(amount)) == MODEST => self.ir.bit(BitOp::Plus, old, amount),
            _ => {
                let (sum, wraps) =
                    (self.ir.bit(BitOp::Plus, old, amount), self.overflows(WholeOp::Add, old, amount));
                let ([least, most], is_negative) =
                    ([i64::MIN, i64::MAX].map(|end| self.ir.int(end)), self.ir.less(amount, ZERO));
                let end = self.ir.select(is_negative, least, most);
                self.ir.select(wraps, end, sum)
            }
        };
        self.ir.store(array, row, new);
    }
}
