//! Pools that keep their separate dice though they are changed, as when some are thrown again in a loop.

use quintain_dice::{Op, Shape, Term};
use quintain_lang::program::{ExprKind, LocalId, Program, RuleId, Stmt};
use quintain_lang::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::value::{Scalar, Val};
use super::{Compiler, Result};
use crate::dice;
use crate::ir::{Inst, Kind, Value};

/// All that is known of a kept pool but its faces.
#[derive(Clone, PartialEq)]
pub(super) struct Make {
    shape: Shape,
    die: Option<Term>,
}

/// Whether it, or a rule that it calls, throws any dice again.
fn rolls_again(program: &Program, rule: RuleId, seen: &mut FxHashSet<RuleId>) -> bool {
    let (mut waiting, mut found): (Vec<&Stmt>, _) = (program.rules[rule].body.iter().collect(), false);
    while let Some(stmt) = waiting.pop() {
        waiting.extend(stmt.children());
        for expr in stmt.expressions() {
            expr.walk(&mut |part| match part.kind {
                ExprKind::Call(Op::Pool(op), _) => found |= op.rolls_again(),
                ExprKind::Rule(called, _) => {
                    found |= seen.insert(called) && rolls_again(program, called, seen)
                }
                _ => {}
            });
        }
    }
    found
}

impl Compiler<'_> {
    pub(super) fn is_kept(&self, local: LocalId) -> bool {
        self.frame.rule.is_some_and(|rule| self.program.rules[rule].kept.contains(&local))
    }

    /// A pool or a list as one value, with its dice thrown.
    pub(super) fn hand(&mut self, term: &Term, roller: Option<Value>, at: &Span) -> Result<Value> {
        if let &Term::Input(input) = term {
            return Ok(self.inputs.get(input).0.value);
        }
        let occasion = self.occasion(roller, at)?;
        let draw = self.drawing(term, Kind::Hand, None, &occasion);
        let faces = draw.into;
        self.ir.push(Inst::Draw(Box::new(draw)));
        Ok(faces)
    }

    /// Throws what is given to a kept local.
    pub(super) fn faces_for(&mut self, local: LocalId, value: Val, at: &Span) -> Result<(Value, Make)> {
        // A total counts as one die.
        let value = match value {
            Val::Dice(roll) if roll.shape == Shape::Whole => Val::Scalar(self.throw(roll, at)?),
            other => other,
        };
        let roller = if let Val::Dice(roll) = &value { roll.roller } else { None };
        let is_pool = matches!(&value, Val::Dice(roll) if roll.shape == Shape::Pool);
        let (rule, mut term) = (self.frame.rule.unwrap_or_default(), self.term(value, at)?);
        let has_symbols = self.typed.assigned.get(&(rule, local)).is_some_and(|it| it.kind() == Kind::Word);
        if !(is_pool || has_symbols) {
            term = dice::as_pool(term);
            self.adopt(term.clone(), at)?;
        }
        let needs_die = rolls_again(self.program, rule, &mut FxHashSet::default());
        let die = self.inputs.with_dice(&term).die().filter(|_| needs_die);
        let shape = if has_symbols { Shape::List } else { Shape::Pool };
        Ok((self.hand(&term, roller, at)?, Make { shape, die }))
    }

    pub(super) fn kept(&mut self, faces: Value, make: &Make) -> Val {
        let input = self.inputs.add(Scalar { value: faces, kind: Kind::Hand }, make.shape, make.die.clone());
        Val::dice(input, make.shape)
    }

    /// The faces that a kept local carries into the next pass of a loop, which takes it to be made as it was before.
    pub(super) fn carried_faces(&mut self, local: LocalId, before: &Make, at: &Span) -> Result<Value> {
        let (faces, make) = self.faces_for(local, self.frame.locals[local].clone(), at)?;
        if before.die.is_some() && make != *before {
            let error =
                Diagnostic::error("a pool that is rerolled must keep one kind of die through this loop");
            return Err(error.at(at).help("keep each kind of die in a pool of its own"));
        }
        Ok(faces)
    }
}
