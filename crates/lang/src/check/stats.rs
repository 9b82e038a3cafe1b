//! What a stat may be given.

use quintain_dice::{Op, PoolOp, Value};

use crate::Diagnostic;
use crate::program::{Expr, ExprKind, Fold, Program, Stat, StatId, StatKind};

impl Program {
    /// Refuses what is plainly not of the stat's kind, in any branch of `given`.
    pub fn check_stat(&self, stat: StatId, given: &Expr) -> Result<(), Diagnostic> {
        use PoolOp::{AddEach, Custom, Dice, Explode, Keep, Reroll, Weighted};
        let Stat { name, kind, .. } = &self.stats[stat];
        let error = match (kind, &given.kind, self.names.pool_stats.get(&stat)) {
            (StatKind::Word(_), ExprKind::If(_, yes, no), _) => {
                return self.check_stat(stat, yes).and_then(|()| self.check_stat(stat, no));
            }
            (StatKind::Word(_), ExprKind::Let { body, .. }, _) => return self.check_stat(stat, body),
            (StatKind::Word(_), ExprKind::Const(Value::Word(word)), _) => {
                return self.check_word(stat, word, &given.at);
            }
            (_, ExprKind::Call(Op::List, items), _) if self.lists_words(stat) => {
                return items.iter().try_for_each(|item| match &item.kind {
                    ExprKind::Const(Value::Word(word)) => self.check_word(stat, word, &item.at),
                    _ => Ok(()),
                });
            }
            (StatKind::Word(_), ExprKind::Over { fold: Fold::Best, each, .. }, _) if !each.is_of_words() => {
                Diagnostic::error(format!("`{name}` must be a word, and this is a fighter")).help(
                    "to choose whom to attack, add \"best-target\" under [rules], and write `picks_target = true`",
                )
            }
            (StatKind::Word(_), ExprKind::Const(_), _) => {
                Diagnostic::error(format!("`{name}` must be a word")).help("give it a word, in quotes")
            }
            (StatKind::Dice, ExprKind::Const(Value::Word(_)), _) => {
                Diagnostic::error(format!("`{name}` must be dice")).help("remove the quotes around the dice")
            }
            (
                StatKind::Plain,
                ExprKind::Call(
                    Op::Pool(Dice | Custom | Weighted | AddEach | Keep(_) | Explode { .. } | Reroll { .. }),
                    _,
                ),
                Some(read),
            ) => Diagnostic::error(format!("`{name}` is rolled once a fight and keeps only its total"))
                .also(read, "but separate dice are needed here")
                .help(format!("to roll it afresh at each read, declare `stat {name}: dice`")),
            _ => return Ok(()),
        };
        Err(error.at(&given.at))
    }
}
