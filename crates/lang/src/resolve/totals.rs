//! Totals where separate dice are needed. Taking one for a single die would misread the rule in silence.

use quintain_dice::{Math, Op, PoolOp, Shape, Value};

use super::{Resolved, Resolver};
use crate::Diagnostic;
use crate::program::{Expr, ExprKind, LocalId, StatKind};
use crate::syntax::tree::{Form, Node};

impl<'a> Resolver<'a> {
    /// An operand that is read die by die.
    pub(super) fn pool(&mut self, node: &'a Node) -> Resolved<Expr> {
        if let Some((deck, who)) = self.deck_track(node)? {
            return Ok(self.hidden_call(deck, "cards", vec![who], &node.at));
        }
        let pool = self.number(node)?;
        if let ExprKind::Local(id) = pool.kind {
            self.read_as_pools.push((id, pool.at.clone()));
        } else if let ExprKind::Stat(_, id) = pool.kind {
            self.pool_stats.insert(id, pool.at.clone());
        }
        let text = pool.at.text();
        match self.remedy_for_total(&pool, node.bare(), total(text).at(&pool.at)) {
            Some(error) => Err(as_one_die(error, text)),
            None => Ok(pool),
        }
    }

    fn remedy_for_total(&self, pool: &Expr, written: &Node, error: Diagnostic) -> Option<Diagnostic> {
        let is_dice = |expr: &Expr| match &expr.kind {
            ExprKind::Call(Op::Pool(op), _) => matches!(
                op,
                PoolOp::Dice | PoolOp::Custom | PoolOp::Weighted | PoolOp::Draw | PoolOp::Keep(_)
            ),
            ExprKind::Stat(_, id) => self.program.stats[*id].kind == StatKind::Dice,
            _ => false,
        };
        let text = pool.at.text();
        Some(match &pool.kind {
            ExprKind::Track(..) => {
                error.fix("a track holds one number; to roll that many dice", format!("({text})d6"))
            }
            ExprKind::Call(Op::Pool(PoolOp::Until(_)), _) => {
                error.help("to keep the dice, name them, as in `let hand = 3d6 until hand >= 10`")
            }
            ExprKind::Call(Op::Math(math @ (Math::Add | Math::Subtract)), operands) => {
                // As written, an operand still has its brackets.
                let [left, right] = match &*written.form {
                    Form::Binary(_, left, right) => [left.text(), right.text()],
                    _ => [operands[0].at.text(), operands[1].at.text()],
                };
                let amount = if left.contains(' ') && !left.ends_with(')') {
                    format!("({left})")
                } else {
                    left.to_owned()
                };
                match (is_dice(&operands[0]), math, is_dice(&operands[1])) {
                    (true, _, false) => {
                        error.fix("to change every die", format!("{left} {} {right} each", math.symbol()))
                    }
                    (true, Math::Add, true) => {
                        error.fix("to throw them together", format!("[{left}, {right}]"))
                    }
                    (false, Math::Add, true) => {
                        error.fix("to change every die", format!("{right} + {amount} each"))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    pub(super) fn may_be_pool(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Call(Op::Pool(op), _) => matches!(op.shape(), Shape::Pool | Shape::List),
            ExprKind::Call(Op::List, _) | ExprKind::Const(Value::Pool(_)) | ExprKind::EachDie { .. } => true,
            ExprKind::Stat(_, id) => self.program.stats[*id].kind == StatKind::Dice,
            ExprKind::Local(_) | ExprKind::Rule(..) | ExprKind::Value(_) => true,
            ExprKind::If(_, yes, no) => self.may_be_pool(yes) && self.may_be_pool(no),
            ExprKind::Let { body, .. } => self.may_be_pool(body),
            _ => false,
        }
    }

    /// The changed locals that can keep their dice, which is known once their whole rule is read.
    pub(super) fn kept_pools(&self) -> Resolved<Vec<LocalId>> {
        let mut totals = self.read_as_pools.iter().filter(|(id, _)| !self.given_pools.contains(id));
        let Some((read, change)) = totals.find_map(|(id, read)| Some((read, self.changed.get(id)?))) else {
            return Ok(self.changed.keys().copied().filter(|id| self.given_pools.contains(id)).collect());
        };
        let name = read.text();
        let error = total(name)
            .at(read)
            .also(change, "this keeps only the total")
            .help(format!("name it with `let` and give it only pools, as in `{name} = [{name}, d6]`"));
        Err(as_one_die(error, name))
    }
}

fn total(text: &str) -> Diagnostic {
    Diagnostic::error(format!("`{text}` is a total, but separate dice are needed here"))
}

fn as_one_die(error: Diagnostic, text: &str) -> Diagnostic {
    error.fix("to count the total as one die", format!("[{text}]"))
}
