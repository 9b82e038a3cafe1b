//! Named rolls, and the name that stands for each die in turn.

use super::{Die, Got, Lists, Make, Roller};
use crate::term::limits;
use crate::{DiceError, Op, Term, Value, Var};

pub(super) struct Named {
    var: Var,
    got: Got,
    /// For a list, the same dice on the stack, where they still know their make.
    as_pool: Option<Got>,
}

impl Roller<'_> {
    pub(crate) fn bind(&mut self, var: Var, value: Value) {
        self.vars.push(Named { var, got: Got::Plain(value), as_pool: None });
    }

    /// Rolls a value to be named. Its dice stay on the stack.
    pub(super) fn name(&mut self, var: Var, value: &Term) -> Result<Named, DiceError> {
        let Term::Call(Op::List, items) = value else {
            return Ok(Named { var, got: self.eval(value, Lists::AsValues)?, as_pool: None });
        };
        let (start, mut is_pool, mut values) = (self.dice.len(), true, Vec::new());
        for item in items.iter() {
            values.push(match self.eval(item, Lists::AsValues)? {
                Got::Dice(from, _) => {
                    self.sort(from);
                    Value::Pool(self.dice[from..].iter().map(|die| die.face).collect())
                }
                Got::Plain(value) => {
                    self.weigh(&value)?;
                    is_pool &= self.push_faces(&value).is_ok();
                    value
                }
            });
        }
        Ok(Named {
            var,
            got: Got::Plain(Value::List(values.into())),
            as_pool: is_pool.then(|| self.pool_from(start)),
        })
    }

    pub(super) fn read(&mut self, var: Var, lists: Lists) -> Result<Got, DiceError> {
        let named = self.vars.iter().rfind(|named| named.var == var).ok_or_else(DiceError::unbound)?;
        match named.as_pool.as_ref().filter(|_| lists == Lists::AsPools).unwrap_or(&named.got).clone() {
            Got::Dice(from, to) => {
                let start = self.dice.len();
                self.spend(to - from)?;
                (from..to).for_each(|at| self.dice.push(self.dice[at]));
                Ok(self.pool_from(start))
            }
            plain => Ok(plain),
        }
    }

    /// Lists of named lists double at each step while costing nothing to make, so they pay by size.
    pub(super) fn weigh(&mut self, value: &Value) -> Result<(), DiceError> {
        match value {
            Value::List(items) => items.iter().try_for_each(|item| self.weigh(item)),
            _ => Ok(()),
        }?;
        self.spend(1)
    }

    pub(super) fn each_die(
        &mut self,
        var: Var,
        pool: &Term,
        filter: Option<&Term>,
        score: &Term,
    ) -> Result<Got, DiceError> {
        let start = self.pool(pool)?;
        let mut kept = start;
        for at in start..self.dice.len() {
            let die = self.dice[at];
            self.bind(var, Value::Int(die.face));
            if filter.map_or(Ok(true), |filter| self.total(filter).map(|passes| passes.truth()))? {
                let make = if *score == Term::Var(var) { die.make } else { Make::Unknown };
                self.dice[kept] = Die { face: limits::face(&self.total(score)?)?, make };
                kept += 1;
            }
            self.vars.pop();
        }
        self.dice.truncate(kept);
        Ok(self.pool_from(start))
    }
}
