//! Dice notation and the functions on pools.

use quintain_dice::{Cap, DiceError, Function, Math, Op, PoolOp, Rank, Test, Value, function};

use super::calls::wrong_count;
use super::cards::is_special_die;
use super::expression::{named, negated, truth, written_range};
use super::groups::refuse_even_if_down;
use super::sorts::Sort;
use super::{Resolved, Resolver};
use crate::program::{Expr, ExprKind};
use crate::syntax::tree::{Call, Form, Loop, Modifier, Node, Sides};
use crate::{Diagnostic, Span};

pub(super) fn pool_op(op: PoolOp, operands: Vec<Expr>, at: &Span) -> Expr {
    Expr::new(ExprKind::Call(Op::Pool(op), operands), at)
}

impl Diagnostic {
    /// A fault in dice, at the place where they are written.
    pub fn of_dice(error: &DiceError, at: &Span) -> Self {
        Self::error(error.to_string()).at(at).help(error.help())
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn dice(&mut self, count: Option<&'a Node>, sides: &'a Sides, at: &Span) -> Resolved<Expr> {
        let mut operands = vec![self.amount(count, at)?];
        match sides {
            Sides::Number(sides) => {
                operands.push(self.number(sides)?);
                // Characters' dice are thrown in one place, so a fault there could not say whose it is.
                if let (None, [ExprKind::Const(count), ExprKind::Const(sides)]) =
                    (self.module, [&operands[0].kind, &operands[1].kind])
                {
                    quintain_dice::check_dice(count, sides)
                        .map_err(|error| Diagnostic::of_dice(&error, at))?;
                }
                return Ok(pool_op(PoolOp::Dice, operands, at));
            }
            Sides::Fudge => operands.extend([-1, 0, 1].map(|face| Expr::whole(face, at))),
            Sides::Faces(faces) => match &*faces.form {
                Form::List(faces) if is_special_die(&operands[0], faces) => {
                    return self.special_dice(operands.remove(0), faces, at);
                }
                Form::List(faces) => operands.extend(self.items(faces)?),
                _ => operands.push(self.expr(faces)?),
            },
        }
        custom_dice(operands, at)
    }

    /// A number of dice, which is 1 if it is left out.
    fn amount(&mut self, count: Option<&'a Node>, at: &Span) -> Resolved<Expr> {
        count.map_or_else(|| Ok(Expr::whole(1, at)), |count| self.number(count))
    }

    pub(super) fn modified(&mut self, pool: &'a Node, modifier: &'a Modifier, at: &Span) -> Resolved<Expr> {
        let mut operands = vec![self.pool(pool)?];
        let (op, faces) = match modifier {
            Modifier::Rank { keep, highest, count } => {
                operands.push(self.amount(count.as_ref(), at)?);
                let rank = match (keep, highest) {
                    (true, true) => Rank::KeepHighest,
                    (true, false) => Rank::KeepLowest,
                    (false, true) => Rank::DropHighest,
                    (false, false) => Rank::DropLowest,
                };
                (PoolOp::Keep(rank), None)
            }
            Modifier::Explode { same_die, faces } => {
                let on = faces.as_ref().map(|faces| faces.test);
                (PoolOp::Explode { same_die: *same_die, on, cap: Cap::None }, faces.as_ref())
            }
            Modifier::Reroll { once, faces } => (PoolOp::Reroll { once: *once, on: faces.test }, Some(faces)),
        };
        if let Some(faces) = faces {
            operands.push(self.number(&faces.value)?);
        }
        Ok(pool_op(op, operands, at))
    }

    pub(super) fn each(&mut self, math: Math, pool: &'a Node, amount: &'a Node, at: &Span) -> Resolved<Expr> {
        let (pool, amount) = (self.pool(pool)?, self.number(amount)?);
        Ok(match math {
            Math::Add => pool_op(PoolOp::AddEach, vec![pool, amount], at),
            Math::Subtract => pool_op(PoolOp::AddEach, vec![pool, negated(amount)], at),
            _ => {
                let (local, factor) = (self.slot(Sort::Number), self.slot(Sort::Number));
                let score =
                    Expr::math(math, [local, factor].map(|id| Expr::new(ExprKind::Local(id), at)), at);
                let dice =
                    ExprKind::EachDie { local, pool: Box::new(pool), filter: None, score: Box::new(score) };
                named(factor, amount, Expr::new(dice, at), at)
            }
        })
    }

    pub(super) fn retried(
        &mut self,
        name: &'a Span,
        roll: &'a Node,
        test: &'a Node,
        adds: bool,
        at: &Span,
    ) -> Resolved<Expr> {
        let mut roll = self.number(roll)?;
        if matches!(roll.kind, ExprKind::Call(Op::List, _)) {
            roll = pool_op(PoolOp::AddEach, vec![roll, Expr::whole(0, at)], at);
        }
        self.scoped(|this| {
            let local = this.bind(name, Sort::Number, false)?;
            let test = this.number(test)?;
            let stops = if adds { Expr::math(Math::Not, [test], at) } else { truth(test) };
            let attempt = ExprKind::Call(Op::List, vec![stops, Expr::new(ExprKind::Local(local), at)]);
            Ok(pool_op(PoolOp::Retry { adds }, vec![named(local, roll, Expr::new(attempt, at), at)], at))
        })
    }

    /// A comprehension over a pool, a list or a range, with `score` applied to each value.
    pub(super) fn rescored(
        &mut self,
        value: &'a Node,
        head: &'a Loop,
        score: fn(Expr) -> Expr,
        at: &Span,
    ) -> Resolved<Expr> {
        if self.group(&head.source)?.is_some() {
            return Err(Diagnostic::error("a list cannot be made from a group of fighters")
                .at(at)
                .help("name a group with `let`, or put this straight inside `sum`, `min`, `max`, `count`, `any`, `all` or `with_lowest`"));
        }
        refuse_even_if_down(head)?;
        if let (Form::Range(from, to), None) = (&*head.source.form, &head.filter) {
            return self.written_out(value, head, written_range(from, to, &head.source.at)?, score, at);
        }
        let faults = self.faults.len();
        let pool = Box::new(self.pool(&head.source)?);
        if self.sort(&pool) == Sort::Words {
            return Err(Diagnostic::error("a new list cannot be made from a list of words or rows").at(at).help(
                "put this straight inside `sum`, `count`, `any`, `first`, `random` or `with_highest`, or use a loop",
            ));
        }
        // What is misspelt may have been a group.
        let sort = if self.faults.len() == faults { Sort::Number } else { Sort::Unknown };
        self.scoped(|this| {
            let local = this.bind(&head.name, sort, true)?;
            let filter = this.filter(head)?.map(Box::new);
            let score = Box::new(score(this.number(value)?));
            Ok(Expr::new(ExprKind::EachDie { local, pool, filter, score }, at))
        })
    }

    /// A range makes a list, which unlike a pool keeps its order and may hold fractions.
    fn written_out(
        &mut self,
        value: &'a Node,
        head: &'a Loop,
        numbers: std::ops::RangeInclusive<i64>,
        score: fn(Expr) -> Expr,
        at: &Span,
    ) -> Resolved<Expr> {
        let mut items = Vec::new();
        for number in numbers {
            let local = self.bind(&head.name, Sort::Number, true)?;
            let item = self.expr(value);
            self.scope.pop();
            items.push(named(local, Expr::whole(number, &head.source.at), score(item?), at));
        }
        Ok(Expr::new(ExprKind::Call(Op::List, items), at))
    }

    pub(super) fn pool_function(&mut self, function: &Function, call: &'a Call, at: &Span) -> Resolved<Expr> {
        if call.arguments.len() != function.arguments {
            return Err(
                wrong_count(call, function.arguments).help(format!("write it like `{}`", function.example))
            );
        }
        let mut nodes: Vec<&Node> = call.arguments.iter().collect();
        let mut test = None;
        if function.test != Test::Never
            && let Some((math, pool, value)) = split_test(function.name, nodes[0])?
        {
            test = Some(math);
            nodes.splice(..1, [pool, value]);
        }
        let mut options = Vec::new();
        for (name, value) in &call.options {
            let word = match &*value.form {
                Form::Const(Value::Word(word)) => word,
                _ => value.text(),
            };
            options.push((name.text(), Some(word).filter(|_| !function.takes_number(name.text()))));
            nodes.extend(Some(value).filter(|_| function.takes_number(name.text())));
        }
        let op = function.op(test, &options).map_err(|error| Diagnostic::of_dice(&error, at))?;
        self.applied(op, &nodes, at)
    }

    fn applied(&mut self, op: PoolOp, nodes: &[&'a Node], at: &Span) -> Resolved<Expr> {
        let mut operands = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            operands.push(match op {
                PoolOp::Sum if !self.is_deck_track(node) => self.number(node)?,
                PoolOp::Count(Math::Equal | Math::NotEqual)
                | PoolOp::Filter(Math::Equal | Math::NotEqual)
                    if index == 1 =>
                {
                    self.number_or_word(node)?
                }
                _ if index < op.pools() => self.pool(node)?,
                _ => self.number(node)?,
            });
        }
        Ok(pool_op(op, operands, at))
    }

    /// `any(3d6 == 6)` asks whether a die passes, and `all(3d6 >= 4)` whether none fails.
    pub(super) fn any_or_all(&mut self, name: &Span, test: &'a Node, at: &Span) -> Resolved<Expr> {
        let (name, is_any) = (name.text(), name.text() == "any");
        let filter = function(if is_any { "keep" } else { "drop" });
        let Some(((math, pool, value), filter)) = split_test(name, test)?.zip(filter) else {
            self.expr(test)?;
            return Err(Diagnostic::error(format!("`{name}` needs a comparison"))
                .at(&test.at)
                .help(format!("write it like `{name}(3d6 >= 5)` or `{name}(x >= 5 for x in 3d6)`")));
        };
        let op = filter.op(Some(math), &[]).map_err(|error| Diagnostic::of_dice(&error, at))?;
        let count = pool_op(PoolOp::Size, vec![self.applied(op, &[pool, value], at)?], at);
        Ok(Expr::math(if is_any { Math::Greater } else { Math::Equal }, [count, Expr::whole(0, at)], at))
    }
}

/// The count, then the faces.
fn custom_dice(mut operands: Vec<Expr>, at: &Span) -> Resolved<Expr> {
    let is_label = |face: &Expr| matches!(face.kind, ExprKind::Const(Value::Word(_) | Value::Real(_)));
    if operands.len() == 1 {
        return Err(Diagnostic::error("this die has no faces")
            .at(at)
            .help("list them, as in `d{1, 2, 2, 4}`"));
    } else if !operands[1..].iter().any(is_label) {
        return Ok(pool_op(PoolOp::Custom, operands, at));
    } else if !matches!(operands[0].kind, ExprKind::Const(Value::Int(1))) {
        return Err(Diagnostic::error("the dice of a pool have whole numbers on their faces")
            .at(at)
            .help("roll such a die on its own, or scale its faces to whole numbers and divide the total"));
    }
    let faces = operands.split_off(1);
    operands.push(Expr::whole(faces.len() as i64, at));
    let picked = vec![Expr::new(ExprKind::Call(Op::List, faces), at), pool_op(PoolOp::Dice, operands, at)];
    Ok(Expr::new(ExprKind::Call(Op::Item, picked), at))
}

/// The comparison, the pool and the number of a test such as `5d10 >= 8`.
fn split_test<'n>(function: &str, test: &'n Node) -> Resolved<Option<(Math, &'n Node, &'n Node)>> {
    let test = test.bare();
    match &*test.form {
        Form::Binary(math, left, right) if math.is_comparison() => {
            let is_one = |count: &Node| count.whole_number() == Some(1);
            let is_one_die = matches!(&*right.form, Form::Dice(count, _) if count.iter().all(is_one));
            if right.is_notation() && !is_one_die && matches!(*left.form, Form::Name | Form::Field(..)) {
                let (sign, swapped) = (math.symbol(), mirrored(*math).symbol());
                let (left, right) = (left.text(), right.text());
                return Err(Diagnostic::ambiguous(&test.at)
                    .fix(format!("to test the dice of `{right}`"), format!("{right} {swapped} {left}"))
                    .fix(format!("to test the dice of `{left}`"), format!("{left} {sign} sum({right})")));
            }
            let is_number = matches!(*left.bare().form, Form::Binary(..)) && !left.has_dice();
            let is_reversed = matches!(*left.form, Form::Const(_)) || (is_number && right.is_notation());
            Ok(Some(if is_reversed { (mirrored(*math), right, left) } else { (*math, left, right) }))
        }
        Form::And(..) | Form::Or(..) | Form::In(..) | Form::Unary(Math::Not, _) => {
            Err(Diagnostic::error(format!("`{function}` tests each die by one comparison"))
                .at(&test.at)
                .help("for more, name the die: `count(x == 1 or x == 6 for x in 5d6)`"))
        }
        Form::Modified(_, Modifier::Explode { faces: Some(faces), .. } | Modifier::Reroll { faces, .. })
            if faces.at.range.start < faces.value.at.range.start =>
        {
            let (whole, picked) = (test.text(), format!("{} {}", faces.test.symbol(), faces.value.text()));
            let before = &whole[..faces.at.range.start - test.at.range.start];
            let error = Diagnostic::ambiguous(&test.at);
            let offer = |error: Diagnostic, purpose: &str, test: String| {
                error.help_with(format!("{purpose}, write `{function}({test})`"), test)
            };
            let error = match before.ends_with('!') {
                true => offer(error, "to explode on the top face only", format!("{before} {picked}")),
                false => error,
            };
            Err(offer(error, "to pick faces and test them too", format!("{whole} {picked}")))
        }
        _ => Ok(None),
    }
}

/// The same comparison with its sides swapped.
fn mirrored(math: Math) -> Math {
    match math {
        Math::Less => Math::Greater,
        Math::AtMost => Math::AtLeast,
        Math::Greater => Math::Less,
        Math::AtLeast => Math::AtMost,
        other => other,
    }
}
