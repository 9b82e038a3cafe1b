//! Totals where separate dice are needed. Taking one for a single die would misread the rule in silence.

use quintain_dice::{Math, Op, PoolOp};

use super::{Resolved, Resolver};
use crate::Diagnostic;
use crate::program::{Expr, ExprKind, StatKind};
use crate::syntax::tree::Node;

impl<'a> Resolver<'a> {
    /// An operand that is read die by die.
    pub(super) fn pool(&mut self, node: &'a Node) -> Resolved<Expr> {
        let pool = self.number(node)?;
        if let ExprKind::Local(id) = pool.kind {
            self.read_as_pools.push((id, pool.at.clone()));
        } else if let ExprKind::Stat(_, id) = pool.kind {
            self.pool_stats.insert(id, pool.at.clone());
        }
        match self.remedy_for_total(&pool) {
            Some(remedy) => {
                Err(total(pool.at.text()).at(&pool.at).help(remedy).help(as_one_die(pool.at.text())))
            }
            None => Ok(pool),
        }
    }

    fn remedy_for_total(&self, pool: &Expr) -> Option<String> {
        let is_dice = |expr: &Expr| match &expr.kind {
            ExprKind::Call(Op::Pool(op), _) => matches!(op, PoolOp::Dice | PoolOp::Custom | PoolOp::Keep(_)),
            ExprKind::Stat(_, id) => self.program.stats[*id].kind == StatKind::Dice,
            _ => false,
        };
        Some(match &pool.kind {
            ExprKind::Track(..) => {
                format!("a track holds one number; to roll that many dice, write `({})d6`", pool.at.text())
            }
            ExprKind::Call(Op::Pool(PoolOp::Until(_)), _) => {
                "to keep the dice, name them: `let hand = 3d6 until hand >= 10`".to_owned()
            }
            ExprKind::Call(Op::Math(math @ (Math::Add | Math::Subtract)), operands) => {
                let (left, right) = (operands[0].at.text(), operands[1].at.text());
                match (is_dice(&operands[0]), math, is_dice(&operands[1])) {
                    (true, _, false) => format!("to change every die, write `{} each`", pool.at.text()),
                    (true, Math::Add, true) => format!("to throw them together, write `[{left}, {right}]`"),
                    (false, Math::Add, true) => format!("to change every die, write `{right} + {left} each`"),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// A local keeps its dice only if nothing changes it, which is known once its whole rule is read.
    pub(super) fn check_changed_pools(&self) -> Resolved<()> {
        let Some((read, change)) =
            self.read_as_pools.iter().find_map(|(id, read)| Some((read, self.changed.get(id)?)))
        else {
            return Ok(());
        };
        let name = read.text();
        Err(total(name)
            .at(read)
            .also(change, "changing it keeps only the total")
            .help(format!("name it afresh instead: `let {name} = if test then 4d6 else {name}`"))
            .help(as_one_die(name)))
    }
}

fn total(text: &str) -> Diagnostic {
    Diagnostic::error(format!("`{text}` is a total, but separate dice are needed here"))
}

fn as_one_die(text: &str) -> String {
    format!("to count the total as one die, write `[{text}]`")
}
