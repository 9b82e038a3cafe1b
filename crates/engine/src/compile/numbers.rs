//! Arithmetic and comparisons in lanes, each with a check where it can go wrong.

use quintain_dice::Math;
use quintain_lang::{Diagnostic, Span};

use super::graph::{TRUE, ZERO};
use super::value::{Lane, join, wrong_kind};
use super::{Compiler, Result};
use crate::tape::{Id, Kind, Node, Pure, Ty, WholeOp, real};

fn too_big(at: &Span) -> Diagnostic {
    let error = Diagnostic::error("this number is too big for a whole number").at(at);
    error.help("keep it within bounds with `min` or `max`")
}

fn division_by_zero(at: &Span) -> Diagnostic {
    let error = Diagnostic::error("division by zero").at(at);
    error.help("guard it, as in `if n == 0 then 0 else x / n`, or divide by `max(1, n)`")
}

fn undefined(math: Math, at: &Span) -> Diagnostic {
    let cause = match math {
        Math::Sqrt => "the square root of a negative number",
        Math::Ln => "the logarithm of zero or less",
        Math::Power => "this power is too big, or is not a number",
        _ => "this number is too big",
    };
    Diagnostic::error(cause).at(at).help("keep what goes into it within bounds with `min` or `max`")
}

impl Compiler<'_> {
    /// A unary operation is given its operand twice.
    pub(super) fn arithmetic(&mut self, math: Math, a: Lane, b: Lane, at: &Span) -> Result<Lane> {
        let always_real = matches!(math, Math::Divide | Math::Power | Math::Sqrt | Math::Exp | Math::Ln)
            || matches!(math, Math::Sin | Math::Cos);
        if (a.kind, b.kind, always_real) == (Kind::Whole, Kind::Whole, false) {
            return self.on_wholes(math, a.id, b.id, at).map(|id| self.number(id));
        }
        let named =
            matches!(math, Math::Equal | Math::NotEqual) && matches!(a.kind, Kind::Word | Kind::Fighter);
        let wanted = if named { a.kind } else { Kind::Whole };
        let kind = [a.kind, b.kind]
            .into_iter()
            .try_fold(wanted, |kind, found| join(kind, found).ok_or_else(|| wrong_kind(wanted, found, at)))?;
        let kind = if always_real { Kind::Real } else { kind };
        let (a, b) = (self.widen(a, kind), self.widen(b, kind));
        let id =
            if kind == Kind::Real { self.on_reals(math, a, b, at)? } else { self.on_wholes(math, a, b, at)? };
        Ok(self.number(id))
    }

    fn number(&self, id: Id) -> Lane {
        let kind = match self.graph.ty(id) {
            Ty::Truth => Kind::Truth,
            Ty::Whole => Kind::Whole,
            Ty::Real => Kind::Real,
        };
        Lane { id, kind }
    }

    fn on_wholes(&mut self, math: Math, a: Id, b: Id, at: &Span) -> Result<Id> {
        let holds = match math {
            Math::Add => return self.checked(WholeOp::Add, a, b, at),
            Math::Subtract => return self.checked(WholeOp::Subtract, a, b, at),
            Math::Multiply => return self.checked(WholeOp::Multiply, a, b, at),
            Math::Negate => return self.checked(WholeOp::Subtract, ZERO, a, at),
            Math::Min => return Ok(self.graph.whole(WholeOp::Min, a, b)),
            Math::Max => return Ok(self.graph.whole(WholeOp::Max, a, b)),
            Math::FloorDivide => {
                let by_zero = self.graph.equal(b, ZERO);
                self.fail_if(by_zero, || division_by_zero(at))?;
                return self.checked(WholeOp::FloorDivide, a, b, at);
            }
            Math::Modulo => {
                let times = self.on_wholes(Math::FloorDivide, a, b, at)?;
                let taken = self.checked(WholeOp::Multiply, times, b, at)?;
                return self.checked(WholeOp::Subtract, a, taken, at);
            }
            Math::Abs => {
                let negated = self.on_wholes(Math::Negate, a, a, at)?;
                return Ok(self.graph.whole(WholeOp::Max, a, negated));
            }
            Math::Not => self.graph.equal(a, ZERO),
            Math::Equal | Math::NotEqual => self.graph.equal(a, b),
            Math::Less | Math::AtLeast => self.graph.less(a, b),
            Math::Greater | Math::AtMost => self.graph.less(b, a),
            // Only rounding is left, and a whole number needs none.
            _ => return Ok(a),
        };
        Ok(if matches!(math, Math::NotEqual | Math::AtLeast | Math::AtMost) {
            self.graph.not(holds)
        } else {
            holds
        })
    }

    fn on_reals(&mut self, math: Math, a: Id, b: Id, at: &Span) -> Result<Id> {
        if math == Math::Not {
            let zero = self.graph.float(0.0);
            return Ok(self.graph.real(Math::Equal, a, zero));
        }
        if let Some(rounded) = self.rounded_quotient(math, a, at)? {
            return Ok(rounded);
        }
        if matches!(math, Math::Divide | Math::FloorDivide | Math::Modulo) {
            let zero = self.graph.float(0.0);
            let by_zero = self.graph.real(Math::Equal, b, zero);
            self.fail_if(by_zero, || division_by_zero(at))?;
        }
        let result = self.graph.real(math, a, b);
        // A whole number cannot be carried past the largest real by one division by a sensible constant.
        let tame = math == Math::Divide && self.whole_within(a).is_some() && self.whole_within(b).is_some();
        let bounded =
            matches!(math, Math::Min | Math::Max | Math::Abs | Math::Negate | Math::Sin | Math::Cos);
        let rounds = matches!(math, Math::Floor | Math::Ceil | Math::Round);
        if !(tame || bounded || rounds || math.is_comparison()) {
            self.check(result, || undefined(math, at))?;
        }
        if rounds || math == Math::FloorDivide { self.make_whole(result, at) } else { Ok(result) }
    }

    /// `floor(damage / 2)` and its kin, without leaving the whole numbers.
    fn rounded_quotient(&mut self, math: Math, quotient: Id, at: &Span) -> Result<Option<Id>> {
        let (Math::Floor | Math::Ceil, Some(Pure::Real(Math::Divide, a, b))) =
            (math, self.graph.pure(quotient))
        else {
            return Ok(None);
        };
        let (Some(a), Some(b)) = (self.whole_within(a), self.whole_within(b)) else { return Ok(None) };
        // Past this a remainder could be small enough for rounding to snap it away.
        if !matches!(self.graph.bounds(b), (1.., ..=1_000_000)) {
            return Ok(None);
        }
        let one = self.graph.int(1);
        let spare = if math == Math::Ceil { self.graph.whole(WholeOp::Subtract, b, one) } else { ZERO };
        let a = self.checked(WholeOp::Add, a, spare, at)?;
        self.checked(WholeOp::FloorDivide, a, b, at).map(Some)
    }

    /// The whole number that a real was made from.
    fn whole_within(&mut self, id: Id) -> Option<Id> {
        if let Some(fork) = self.graph.fork(id) {
            let (then, otherwise) = (self.whole_within(fork.then)?, self.whole_within(fork.otherwise)?);
            return Some(self.graph.select(fork.test, then, otherwise));
        }
        match self.graph.pure(id)? {
            Pure::ToReal(whole) => Some(whole),
            Pure::Const(_, bits) if real(bits) == f64::from(real(bits) as i32) => {
                Some(self.graph.int(real(bits) as i64))
            }
            _ => None,
        }
    }

    pub(super) fn make_whole(&mut self, rounded: Id, at: &Span) -> Result<Id> {
        let whole = self.graph.whole_of(rounded);
        self.check(whole, || too_big(at))?;
        Ok(whole)
    }

    pub(super) fn checked(&mut self, op: WholeOp, a: Id, b: Id, at: &Span) -> Result<Id> {
        let result = self.graph.whole(op, a, b);
        let (low, high) = self.graph.bounds(result);
        if (low == i64::MIN || high == i64::MAX) && result != a && result != b {
            self.check(result, || too_big(at))?;
        }
        Ok(result)
    }

    fn check(&mut self, value: Id, diagnostic: impl FnOnce() -> Diagnostic) -> Result<()> {
        let Some(mut pure @ (Pure::Whole(..) | Pure::Real(..) | Pure::ToWhole(_))) = self.graph.pure(value)
        else {
            return Ok(());
        };
        // Constants that did not fold have no result.
        let mut constant = true;
        pure.for_operands(|&mut id| constant &= self.graph.constant(id).is_some());
        if constant {
            return self.fail_if(TRUE, diagnostic);
        }
        let fault = self.fault(diagnostic());
        self.graph.effect(Node::Check { value, mask: self.mask, fault });
        Ok(())
    }
}
