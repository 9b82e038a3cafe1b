//! What each rule changes, rolls and comes to, so that a formula which must not do so is refused.

use quintain_dice::Op;

use crate::program::summary::{Cause, Effect, Effects, Vertex};
use crate::program::{Expr, ExprKind, Fold, Formula, Origin, Program, Stmt, StmtKind};
use crate::{Diagnostic, Span, limits};

/// What a piece of a program must not do, and what messages call that piece.
#[derive(Clone, Copy)]
pub(crate) enum Demand {
    NoChange(&'static str),
    NoChangeOrDice(&'static str),
}

fn here(at: &Span) -> Option<Cause> {
    Some(Cause { call: at.clone(), root: at.clone() })
}

fn is_same_limit(one: &Diagnostic, other: &Diagnostic) -> bool {
    one.message() == other.message() && one.message().contains("more than")
}

impl Effect {
    fn add(&mut self, part: Effect) {
        self.changes = self.changes.take().or(part.changes);
        self.rolls = self.rolls.take().or(part.rolls);
        self.size += part.size;
        self.depth = self.depth.max(part.depth);
        self.calls = self.calls.max(part.calls);
    }

    /// Counts the operation that holds the parts added so far.
    fn finish(mut self, at: &Span) -> Result<Self, Diagnostic> {
        (self.size, self.depth) = (self.size + 1, self.depth + 1);
        if self.calls > limits::CALLS {
            let message = format!("this leads through more than {} rules in a row", limits::CALLS);
            Err(Diagnostic::error(message)
                .at(at)
                .help("merge some of the rules or stats that call each other"))
        } else if self.depth > limits::DEPTH {
            Err(limits::too_deep(at))
        } else if self.size > limits::SIZE {
            Err(limits::too_large(at))
        } else {
            Ok(self)
        }
    }

    fn meet(&self, demand: Demand) -> Result<(), Diagnostic> {
        let (cause, message, label, help) = match (demand, &self.changes, &self.rolls) {
            (Demand::NoChange(what) | Demand::NoChangeOrDice(what), Some(cause), _) => (
                cause,
                format!("{what} may only read the fight, but this changes it"),
                "the change is made here",
                "call that rule from a handler, and keep its result in a track or with `let`",
            ),
            (Demand::NoChangeOrDice(what), _, Some(cause)) => (
                cause,
                format!("{what} may not roll dice"),
                "they are rolled here",
                match what {
                    "`say`" => "name the roll with `let` first, and say that name",
                    _ => "roll in a rule or a handler, keep the result in a track, and read that",
                },
            ),
            _ => return Ok(()),
        };
        let error = Diagnostic::error(message).at(&cause.call).help(help);
        Err(if cause.root.range == cause.call.range { error } else { error.also(&cause.root, label) })
    }
}

impl Effects {
    /// Checks the whole program. Each vertex of `order` comes after all that it refers to.
    pub(crate) fn of(program: &Program, order: &[Vertex], faults: &mut Vec<Diagnostic>) -> Self {
        let mut effects = Self::default();
        for &vertex in order {
            match effects.vertex(program, vertex) {
                Ok(effect) => drop(effects.0.insert(vertex, effect)),
                // A long chain of calls passes the same limit again and again.
                Err(fault) if faults.last().is_some_and(|last| is_same_limit(last, &fault)) => {}
                Err(fault) => faults.push(fault),
            }
        }
        if let Some(initiative) = &program.initiative {
            faults.extend(effects.check(program, &initiative.score, Demand::NoChange("`initiative`")).err());
        }
        effects
    }

    pub(super) fn rolls(&self, program: &Program, expr: &Expr) -> bool {
        self.expr(program, expr).is_ok_and(|effect| effect.rolls.is_some())
    }

    pub(crate) fn check(
        &self,
        program: &Program,
        formula: &Formula,
        demand: Demand,
    ) -> Result<(), Diagnostic> {
        self.expr(program, &formula.expr)?.meet(demand)
    }

    fn vertex(&self, program: &Program, vertex: Vertex) -> Result<Effect, Diagnostic> {
        let mut effect = Effect::default();
        let demand = match vertex {
            // It becomes a table, however many rows it has.
            Vertex::Rule(id) if program.rules[id].origin == Origin::Field => {
                for (_, answer) in program.rules[id].answers() {
                    let part = self.expr(program, answer)?;
                    part.meet(Demand::NoChange("a row's formula"))?;
                    effect.add(Effect { size: part.size.saturating_sub(effect.size), ..part });
                }
                return Ok(effect);
            }
            Vertex::Rule(id) => {
                for statement in &program.rules[id].body {
                    effect.add(self.statement(program, statement)?);
                    if effect.size > limits::SIZE {
                        return Err(limits::too_large(&statement.at));
                    }
                }
                return Ok(effect);
            }
            Vertex::Event(id) => {
                let handlers = program.events[id].iter().filter_map(|it| self.0.get(&Vertex::Rule(it.rule)));
                handlers.for_each(|handler| effect.add(handler.clone()));
                return Ok(effect);
            }
            Vertex::Stat(_) => Demand::NoChange("a stat's default"),
            Vertex::Track(_) => Demand::NoChange("a track's start"),
            Vertex::Down => Demand::NoChangeOrDice("`down when`"),
            Vertex::Vitality => Demand::NoChangeOrDice("`vitality`"),
        };
        for formula in vertex.formulas(program) {
            effect.add(self.expr(program, &formula.expr)?);
        }
        effect.meet(demand)?;
        Ok(match vertex {
            // Reading a track costs nothing, and a plain stat's dice were rolled before the fight.
            Vertex::Track(_) => Effect::default(),
            _ => Effect { rolls: None, ..effect },
        })
    }

    fn call(&self, vertex: Vertex, at: &Span) -> Effect {
        let Some(callee) = self.0.get(&vertex).filter(|callee| callee.size > 0) else {
            return Effect::default();
        };
        let through = |cause: &Cause| Cause { call: at.clone(), root: cause.root.clone() };
        let (changes, rolls) = (callee.changes.as_ref().map(through), callee.rolls.as_ref().map(through));
        Effect { changes, rolls, size: callee.size, depth: callee.depth, calls: callee.calls + 1 }
    }

    fn expr(&self, program: &Program, expr: &Expr) -> Result<Effect, Diagnostic> {
        let mut effect = Effect::default();
        for (index, child) in expr.children().into_iter().enumerate() {
            let part = self.expr(program, child)?;
            if matches!(
                (&expr.kind, index),
                (ExprKind::Over { .. } | ExprKind::Best(_), _) | (ExprKind::EachDie { .. }, 1..)
            ) {
                part.meet(Demand::NoChange("a formula with `for`"))?;
            }
            effect.add(part);
        }
        self.add_own(program, expr, &mut effect);
        effect.finish(&expr.at)
    }

    fn add_own(&self, program: &Program, expr: &Expr, effect: &mut Effect) {
        Vertex::behind(expr).into_iter().flatten().for_each(|vertex| effect.add(self.call(vertex, &expr.at)));
        match &expr.kind {
            ExprKind::Call(Op::Pool(op), _) if op.is_fresh_roll() => effect.rolls = here(&expr.at),
            ExprKind::Stat(_, id) if program.stats[*id].rolls_at_each_read() => effect.rolls = here(&expr.at),
            ExprKind::Over { fold: Fold::Random, .. } => effect.rolls = here(&expr.at),
            ExprKind::ConstantPart(_) => effect.rolls = None,
            _ => {}
        }
    }

    fn statement(&self, program: &Program, statement: &Stmt) -> Result<Effect, Diagnostic> {
        use StmtKind::{AddToMeasure, Emit, EndFight, EndTurn, For, SetTrack};
        let mut effect = Effect::default();
        if matches!(statement.kind, SetTrack(..) | AddToMeasure(..) | Emit(..) | EndTurn | EndFight { .. }) {
            effect.changes = here(&statement.at);
        }
        for expr in statement.expressions() {
            let part = self.expr(program, expr)?;
            if let StmtKind::Say(..) = statement.kind {
                part.meet(Demand::NoChangeOrDice("`say`"))?;
            }
            effect.add(part);
        }
        if let For(each, _) = &statement.kind
            && let Some(filter) = &each.filter
        {
            self.expr(program, filter)?.meet(Demand::NoChange("the `if` of a `for`"))?;
        }
        if let Some(vertex) = Vertex::behind_statement(statement) {
            effect.add(self.call(vertex, &statement.at));
        }
        for child in statement.children() {
            effect.add(self.statement(program, child)?);
        }
        effect.finish(&statement.at)
    }
}
