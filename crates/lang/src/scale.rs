//! Which stats the rules count from 0 to 100, so that `60%` can be given to them as 60 and not as 0.6.
//!
//! Quantities that are added, compared, assigned or passed to one another share a scale. So a stat is counted
//! to 100 if such links lead from it to `d100`, to `100 - x` or to `x / 100`.

use std::collections::{HashMap, HashSet};

use quintain_dice::{Math, Op, PoolOp, Value};

use crate::program::{Expr, ExprKind, LocalId, Program, RuleId, StatId, Stmt, StmtKind, TrackId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// 60% is 0.6.
    Share,
    /// 60% is 60.
    PerCent,
    /// It may be either.
    Unclear,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Quantity {
    Hundred,
    /// One factor of a product that is divided by 100 is counted to 100, but nothing tells which.
    Factor,
    Stat(StatId),
    Track(TrackId),
    /// Formulas that stand alone are numbered on from the rules.
    Local(RuleId, LocalId),
    Result(RuleId),
}

#[derive(Default)]
struct Links(HashMap<Quantity, Vec<Quantity>>);

impl Program {
    /// For each stat.
    pub fn scales(&self) -> Vec<Scale> {
        let mut links = Links::default();
        for (id, rule) in self.rules.iter().enumerate() {
            rule.body.iter().for_each(|statement| links.statement(statement, id, self));
        }
        let defaults = self
            .stats
            .iter()
            .enumerate()
            .filter_map(|(id, stat)| Some((Quantity::Stat(id), &**stat.default.as_ref()?)));
        let starts = self.tracks.iter().enumerate().map(|(id, track)| (Quantity::Track(id), &track.start));
        for (scope, (quantity, formula)) in (self.rules.len()..).zip(defaults.chain(starts)) {
            let value = links.expression(&formula.expr, scope);
            links.join([Some(quantity), value]);
        }
        let (per_cent, factors) = (links.reached(Quantity::Hundred), links.reached(Quantity::Factor));
        let scale =
            |id: StatId| match self.stats[id].default.as_ref().and_then(|default| constant(&default.expr)) {
                Some(default) if default.fract() != 0.0 && default.abs() < 1.0 => Scale::Share,
                _ if per_cent.contains(&Quantity::Stat(id)) => Scale::PerCent,
                default if default >= Some(5.0) || factors.contains(&Quantity::Stat(id)) => Scale::Unclear,
                _ => Scale::Share,
            };
        (0..self.stats.len()).map(scale).collect()
    }
}

impl Links {
    fn statement(&mut self, statement: &Stmt, rule: RuleId, program: &Program) {
        let values: Vec<_> =
            statement.expressions().into_iter().map(|expr| self.expression(expr, rule)).collect();
        let target = match statement.kind {
            StmtKind::Let(local, _) | StmtKind::SetLocal(local, _) => Some(Quantity::Local(rule, local)),
            StmtKind::SetTrack(_, track, _) => Some(Quantity::Track(track)),
            StmtKind::Return(_) => Some(Quantity::Result(rule)),
            StmtKind::Emit(event, _) => {
                program.events[event].iter().for_each(|handler| self.pass(&values, handler.rule));
                None
            }
            _ => None,
        };
        self.join([target, values.last().copied().flatten()]);
        statement.children().for_each(|inner| self.statement(inner, rule, program));
    }

    /// Gives a quantity whose scale it has.
    fn expression(&mut self, expr: &Expr, scope: RuleId) -> Option<Quantity> {
        use Math::{Add, AtLeast, AtMost, Divide, FloorDivide, Greater, Less, Max, Min, Subtract};
        let parts = expr.children();
        let values: Vec<_> = parts.iter().map(|part| self.expression(part, scope)).collect();
        let is_hundred = |place: usize| parts.get(place).and_then(|part| constant(part)) == Some(100.0);
        match expr.kind {
            ExprKind::Stat(_, stat) => Some(Quantity::Stat(stat)),
            ExprKind::Track(_, track) => Some(Quantity::Track(track)),
            ExprKind::Local(local) => Some(Quantity::Local(scope, local)),
            ExprKind::Rule(rule, _) => {
                self.pass(&values, rule);
                Some(Quantity::Result(rule))
            }
            ExprKind::Let { local, .. } => {
                self.join([Some(Quantity::Local(scope, local)), values[0]]);
                values[1]
            }
            ExprKind::If(..) => self.join(values.into_iter().skip(1)),
            ExprKind::Call(Op::Pool(PoolOp::Dice), _) => is_hundred(1).then_some(Quantity::Hundred),
            ExprKind::Call(Op::Math(Divide | FloorDivide), _) if is_hundred(1) => {
                if matches!(parts[0].kind, ExprKind::Call(Op::Math(Math::Multiply), _)) {
                    for factor in parts[0].children() {
                        if let ExprKind::Stat(_, stat) = factor.kind {
                            self.0.entry(Quantity::Factor).or_default().push(Quantity::Stat(stat));
                        }
                    }
                }
                self.join([Some(Quantity::Hundred), values[0]]);
                None
            }
            ExprKind::Call(Op::Math(Divide | FloorDivide), _) => {
                values[0].filter(|_| constant(parts[1]).is_some())
            }
            // Twice a chance is a chance, but a hundred times a share is not a share.
            ExprKind::Call(Op::Math(Math::Multiply), _) => {
                let is_small = parts
                    .iter()
                    .filter_map(|part| constant(part))
                    .any(|factor| (1.0..=10.0).contains(&factor));
                values.into_iter().flatten().next().filter(|_| is_small)
            }
            ExprKind::Call(Op::Math(Subtract), _) if is_hundred(0) => {
                self.join([Some(Quantity::Hundred), values[1]])
            }
            ExprKind::Call(
                Op::Math(Add | Subtract | Min | Max | Math::Floor | Math::Ceil | Math::Round),
                _,
            ) => self.join(values),
            ExprKind::Call(Op::Math(Less | AtMost | Greater | AtLeast), _) => self.join(values).and(None),
            ExprKind::Call(Op::Math(_), _) => None,
            // A pool is summed or has dice kept before it is compared.
            ExprKind::Call(..) => {
                values.first().copied().flatten().filter(|&value| value == Quantity::Hundred)
            }
            _ => None,
        }
    }

    fn pass(&mut self, arguments: &[Option<Quantity>], rule: RuleId) {
        for (parameter, &argument) in arguments.iter().enumerate() {
            self.join([Some(Quantity::Local(rule, parameter)), argument]);
        }
    }

    fn join(&mut self, quantities: impl IntoIterator<Item = Option<Quantity>>) -> Option<Quantity> {
        quantities.into_iter().flatten().reduce(|first, other| {
            self.0.entry(first).or_default().push(other);
            self.0.entry(other).or_default().push(first);
            first
        })
    }

    fn reached(&self, start: Quantity) -> HashSet<Quantity> {
        let (mut waiting, mut reached) = (vec![start], HashSet::new());
        while let Some(quantity) = waiting.pop() {
            if reached.insert(quantity) {
                waiting.extend(self.0.get(&quantity).into_iter().flatten());
            }
        }
        reached
    }
}

fn constant(expr: &Expr) -> Option<f64> {
    match expr.kind {
        ExprKind::Const(Value::Int(whole)) => Some(whole as f64),
        ExprKind::Const(Value::Real(real)) => Some(real),
        _ => None,
    }
}
