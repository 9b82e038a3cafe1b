//! Arithmetic and comparisons, each with a check where it can go wrong.

use quintain_dice::Math;
use quintain_lang::{Diagnostic, Span};

use super::value::{Scalar, join, wrong_kind};
use super::{Compiler, Result};
use crate::ir::{Fault, Inst, Interval, Kind, ONE, Pure, TRUE, Value, WholeOp, ZERO, real};

fn too_big(at: &Span) -> Diagnostic {
    let error = Diagnostic::error("this number is too big for a whole number").at(at);
    error.help("keep it within bounds with `min` or `max`")
}

fn division_by_zero(at: &Span) -> Diagnostic {
    let error = Diagnostic::error("division by zero").at(at);
    error.help("guard it, as in `if n == 0 then 0 else x / n`, or divide by `max(1, n)`")
}

fn undefined(math: Math) -> fn(&Span) -> Diagnostic {
    fn out_of_bounds(cause: &str, at: &Span) -> Diagnostic {
        Diagnostic::error(cause).at(at).help("keep what goes into it within bounds with `min` or `max`")
    }
    match math {
        Math::Divide | Math::FloorDivide | Math::Modulo => division_by_zero,
        Math::Sqrt => |at| out_of_bounds("the square root of a negative number", at),
        Math::Ln => |at| out_of_bounds("the logarithm of zero or less", at),
        Math::Power => |at| out_of_bounds("this power is too big, or is not a number", at),
        _ => |at| out_of_bounds("this number is too big", at),
    }
}

impl Compiler<'_> {
    /// A unary operation is given its operand twice.
    pub(super) fn arithmetic(&mut self, math: Math, a: Scalar, b: Scalar, at: &Span) -> Result<Scalar> {
        use Math::{Cos, Divide, Exp, Ln, Power, Sin, Sqrt};
        let named =
            matches!(math, Math::Equal | Math::NotEqual) && matches!(a.kind, Kind::Word | Kind::Fighter);
        let wanted = if named { a.kind } else { Kind::Whole };
        let kind = [a.kind, b.kind]
            .into_iter()
            .try_fold(wanted, |kind, found| join(kind, found).ok_or_else(|| wrong_kind(wanted, found, at)))?;
        let kind =
            if matches!(math, Divide | Power | Sqrt | Exp | Ln | Sin | Cos) { Kind::Real } else { kind };
        let value = if (math, a.kind) == (Math::Not, Kind::Truth) {
            self.ir.not(a.value)
        } else {
            let (a, b) = (self.widen(a, kind), self.widen(b, kind));
            if kind == Kind::Real { self.on_reals(math, a, b, at) } else { self.on_wholes(math, a, b, at) }
        };
        Ok(Scalar { value, kind: Kind::of(self.ir.ty(value)) })
    }

    fn on_wholes(&mut self, math: Math, a: Value, b: Value, at: &Span) -> Value {
        let holds = match math {
            Math::Add => return self.checked(WholeOp::Add, a, b, at),
            Math::Subtract => return self.checked(WholeOp::Subtract, a, b, at),
            Math::Multiply => return self.checked(WholeOp::Multiply, a, b, at),
            Math::Negate => return self.checked(WholeOp::Subtract, ZERO, a, at),
            Math::Min => return self.ir.whole(WholeOp::Min, a, b),
            Math::Max => return self.ir.whole(WholeOp::Max, a, b),
            Math::FloorDivide => {
                self.check_divisor(b, at);
                return self.checked(WholeOp::FloorDivide, a, b, at);
            }
            Math::Modulo => {
                let times = self.on_wholes(Math::FloorDivide, a, b, at);
                let taken = self.checked(WholeOp::Multiply, times, b, at);
                let (rest, divisor) = (self.checked(WholeOp::Subtract, a, taken, at), self.ir.range(b));
                let most = self.ir.int(divisor.high.saturating_sub(1));
                return if divisor.low > 0 { self.ir.within(rest, ZERO, most) } else { rest };
            }
            Math::Abs => {
                let negated = self.on_wholes(Math::Negate, a, a, at);
                return self.ir.whole(WholeOp::Max, a, negated);
            }
            Math::Not => self.ir.equal(a, ZERO),
            Math::Equal | Math::NotEqual => self.ir.equal(a, b),
            Math::Less | Math::AtLeast => self.ir.less(a, b),
            Math::Greater | Math::AtMost => self.ir.less(b, a),
            // Only rounding is left, and a whole number needs none.
            _ => return a,
        };
        if matches!(math, Math::NotEqual | Math::AtLeast | Math::AtMost) { self.ir.not(holds) } else { holds }
    }

    fn check_divisor(&mut self, whole: Value, at: &Span) {
        let by_zero = self.ir.equal(whole, ZERO);
        self.fail_if(by_zero, || Fault::At(division_by_zero, at.clone()));
    }

    fn on_reals(&mut self, math: Math, a: Value, b: Value, at: &Span) -> Value {
        if math == Math::Not {
            let zero = self.ir.float(0.0);
            return self.ir.real(Math::Equal, a, zero);
        }
        if let Some(rounded) = self.rounded_quotient(math, a, at) {
            return rounded;
        }
        let result = self.ir.real(math, a, b);
        let bounded =
            matches!(math, Math::Min | Math::Max | Math::Abs | Math::Negate | Math::Sin | Math::Cos);
        let rounds = matches!(math, Math::Floor | Math::Ceil | Math::Round);
        match (math == Math::Divide).then(|| self.whole_within(a).and(self.whole_within(b))).flatten() {
            // Whole numbers cannot be carried past the largest real by one division.
            Some(divisor) => self.check_divisor(divisor, at),
            None if bounded || rounds || math.is_comparison() => {}
            None => self.check(Pure::Real(math, a, b), result, undefined(math), at),
        }
        if rounds || math == Math::FloorDivide { self.make_whole(result, at) } else { result }
    }

    /// `floor(damage / 2)` and its kin, without leaving the whole numbers.
    fn rounded_quotient(&mut self, math: Math, quotient: Value, at: &Span) -> Option<Value> {
        let (Math::Floor | Math::Ceil, Pure::Real(Math::Divide, a, b)) = (math, self.ir.pure(quotient)?)
        else {
            return None;
        };
        let (a, b) = (self.whole_within(a)?, self.whole_within(b)?);
        // Past this a remainder could be small enough for rounding to snap it away.
        let Interval { low: 1.., high: ..=1_000_000 } = self.ir.range(b) else { return None };
        let spare = if math == Math::Ceil { self.ir.subtract(b, ONE) } else { ZERO };
        let a = self.checked(WholeOp::Add, a, spare, at);
        Some(self.checked(WholeOp::FloorDivide, a, b, at))
    }

    /// The whole number that a real was made from.
    fn whole_within(&mut self, value: Value) -> Option<Value> {
        let is_whole = |bits| real(bits) == f64::from(real(bits) as i32);
        let is_made = match self.ir.pure(value)? {
            Pure::ToReal(whole) => return Some(whole),
            Pure::Const(_, bits) => is_whole(bits),
            Pure::Lookup(table, _) => self.ir.tables[table].runs.iter().all(|&(_, bits)| is_whole(bits)),
            _ => self.ir.fork(value)?.arms.into_iter().all(is_whole),
        };
        is_made.then(|| self.ir.whole_of(value))
    }

    pub(super) fn make_whole(&mut self, rounded: Value, at: &Span) -> Value {
        let whole = self.ir.whole_of(rounded);
        self.check(Pure::ToWhole(rounded), whole, too_big, at);
        whole
    }

    pub(super) fn checked(&mut self, op: WholeOp, a: Value, b: Value, at: &Span) -> Value {
        let result = self.ir.whole(op, a, b);
        self.check(Pure::Whole(op, a, b), result, too_big, at);
        result
    }

    fn check(&mut self, asked: Pure, value: Value, cause: fn(&Span) -> Diagnostic, at: &Span) {
        if self.ir.can_fail(asked, value) {
            let fault = self.fault(Fault::At(cause, at.clone()));
            self.ir.push(Inst::Check { value, when: TRUE, fault });
        }
    }
}
