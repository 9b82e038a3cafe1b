//! Writes pure values as Cranelift's IR.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use quintain_dice::{Math, TOLERANCE};

use super::{Emitter, TRUSTED};
use crate::ir::{BitOp, Pure, Ty, WholeOp};

impl Emitter<'_, '_> {
    /// By way of whole numbers, since a select between reals would be a branch.
    fn select_real(&mut self, test: ir::Value, then: ir::Value, otherwise: ir::Value) -> ir::Value {
        let [then, otherwise] =
            [then, otherwise].map(|real| self.builder.ins().bitcast(I64, MemFlagsData::new(), real));
        let picked = self.builder.ins().select(test, then, otherwise);
        self.builder.ins().bitcast(F64, MemFlagsData::new(), picked)
    }

    pub(super) fn pure(&mut self, pure: Pure, ty: Ty) -> ir::Value {
        match pure {
            Pure::Lookup(table, index) => {
                return self.load(ty, self.program.tables[table], index, TRUSTED.with_readonly());
            }
            Pure::Select(test, a, b)
                if ty == Ty::Whole && [a, b].map(|arm| self.graph.constant(arm)) == [Some(1), Some(0)] =>
            {
                let test = self.get(test);
                return self.builder.ins().uextend(I64, test);
            }
            _ => {}
        }
        let pure = pure.map(|operand| self.get(operand));
        let ins = self.builder.ins();
        match pure {
            Pure::Not(a) => ins.icmp_imm_s(IntCC::Equal, a, 0),
            Pure::And(a, b) | Pure::Bit(BitOp::And, a, b) => ins.band(a, b),
            Pure::AndNot(a, b) => ins.icmp(IntCC::UnsignedGreaterThan, a, b),
            Pure::Or(a, b) | Pure::Bit(BitOp::Or, a, b) => ins.bor(a, b),
            Pure::Select(test, a, b) if ty == Ty::Real => self.select_real(test, a, b),
            Pure::Select(test, a, b) => ins.select(test, a, b),
            Pure::Whole(WholeOp::Add, a, b) | Pure::Bit(BitOp::Plus, a, b) => ins.iadd(a, b),
            Pure::Whole(WholeOp::Subtract, a, b) | Pure::Bit(BitOp::Minus, a, b) => ins.isub(a, b),
            Pure::Whole(WholeOp::Multiply, a, b) | Pure::Bit(BitOp::Times, a, b) => ins.imul(a, b),
            Pure::Whole(WholeOp::Min, a, b) => ins.smin(a, b),
            Pure::Whole(WholeOp::Max, a, b) => ins.smax(a, b),
            Pure::Whole(WholeOp::Equal, a, b) => ins.icmp(IntCC::Equal, a, b),
            Pure::Whole(WholeOp::Less, a, b) => ins.icmp(IntCC::SignedLessThan, a, b),
            Pure::Bit(BitOp::Divide, a, b) => {
                let one = ins.iconst(I64, 1);
                let divisor = self.builder.ins().umax(b, one);
                self.builder.ins().udiv(a, divisor)
            }
            Pure::Bit(BitOp::Xor, a, b) => ins.bxor(a, b),
            Pure::Bit(BitOp::ShiftLeft, a, b) => ins.ishl(a, b),
            Pure::Bit(BitOp::ShiftRight, a, b) => ins.ushr(a, b),
            Pure::Bit(BitOp::CountOnes, a, _) => ins.popcnt(a),
            Pure::Bit(BitOp::TrailingZeros, a, _) => ins.ctz(a),
            Pure::Real(math, a, b) => self.real(math, a, b),
            Pure::ToReal(a) => ins.fcvt_from_sint(F64, a),
            Pure::ToWhole(a) => ins.fcvt_to_sint_sat(I64, a),
            Pure::Within(a, ..) => a,
            _ => unreachable!("{pure:?} is lowered before it gets here"),
        }
    }

    /// As [`Math::real`] has it, to the last bit.
    fn real(&mut self, math: Math, a: ir::Value, b: ir::Value) -> ir::Value {
        let ins = self.builder.ins();
        match math {
            Math::Add => ins.fadd(a, b),
            Math::Subtract => ins.fsub(a, b),
            Math::Multiply => ins.fmul(a, b),
            Math::Divide => ins.fdiv(a, b),
            Math::Negate => ins.fneg(a),
            Math::Abs => ins.fabs(a),
            Math::Sqrt => ins.sqrt(a),
            Math::Min | Math::Max => {
                let takes_a = if math == Math::Min {
                    ins.fcmp(FloatCC::LessThan, a, b)
                } else {
                    ins.fcmp(FloatCC::LessThan, b, a)
                };
                self.builder.ins().select(takes_a, a, b)
            }
            Math::Floor | Math::Ceil => {
                let nearest = ins.nearest(a);
                let is_near = self.real(Math::Equal, a, nearest);
                let rounded = if math == Math::Floor {
                    self.builder.ins().floor(a)
                } else {
                    self.builder.ins().ceil(a)
                };
                self.select_real(is_near, nearest, rounded)
            }
            _ => {
                let gap = ins.fsub(a, b);
                let gap = if matches!(math, Math::Equal | Math::NotEqual) {
                    self.builder.ins().fabs(gap)
                } else {
                    gap
                };
                let (test, limit) = match math {
                    Math::Equal | Math::AtMost => (FloatCC::LessThanOrEqual, TOLERANCE),
                    Math::NotEqual | Math::Greater => (FloatCC::GreaterThan, TOLERANCE),
                    Math::Less => (FloatCC::LessThan, -TOLERANCE),
                    _ => (FloatCC::GreaterThanOrEqual, -TOLERANCE),
                };
                let limit = self.builder.ins().f64const(limit);
                self.builder.ins().fcmp(test, gap, limit)
            }
        }
    }
}
