//! Works out expressions.

use quintain_dice::{DiceError, Math, Op, PoolOp, Term, Value};
use quintain_engine::Side;
use quintain_lang::program::{Each, Expr, ExprKind, Fold, Group, LocalId, StatId, StatKind};
use quintain_lang::{Diagnostic, Span};
use rand::RngExt;

use super::dice;
use super::field::{CLOSE, Exit, Field, Flow, Frame, MAX_LOOP_PASSES, NOBODY, Who};

fn fault(error: &DiceError, at: &Span) -> Diagnostic {
    Diagnostic::error(error.to_string()).at(at).help(error.help())
}

fn circle(name: &str, at: &Span) -> Exit {
    Diagnostic::error(format!("`{name}` goes round in a circle")).at(at).into()
}

pub(super) fn number(value: &Value, at: &Span) -> Result<f64, Diagnostic> {
    value.number().ok_or_else(|| Diagnostic::error(format!("`{value}` is not a number")).at(at))
}

/// What a track or a changing local keeps of a value.
pub(super) fn stored(value: Value) -> Value {
    if let Value::Pool(faces) = value { Value::Int(faces.iter().sum()) } else { value }
}

pub(super) fn whole(number: usize) -> Value {
    Value::Int(number as i64)
}

impl Field<'_> {
    pub(super) fn truth(&mut self, expr: &Expr, frame: &mut Frame) -> Flow<bool> {
        Ok(number(&self.value(expr, frame)?, &expr.at)?.abs() > CLOSE)
    }

    pub(super) fn who(&mut self, expr: &Expr, frame: &mut Frame) -> Flow<Who> {
        Ok(number(&self.value(expr, frame)?, &expr.at)? as Who)
    }

    pub(super) fn values(&mut self, exprs: &[Expr], frame: &mut Frame) -> Flow<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr, frame)).collect()
    }

    pub(super) fn value(&mut self, expr: &Expr, frame: &mut Frame) -> Flow<Value> {
        let at = &expr.at;
        let reads_fight = match expr.kind {
            ExprKind::Round | ExprKind::Encounter | ExprKind::Track(..) => true,
            ExprKind::Over { ref each, .. } => !each.is_of_words(),
            _ => matches!(expr.kind, ExprKind::Measure(..) | ExprKind::Standing(_) | ExprKind::Vitality(_)),
        };
        if reads_fight && self.entering.is_some() {
            return Err(Exit::ReadsFight);
        }
        Ok(match &expr.kind {
            ExprKind::Const(value) => value.clone(),
            ExprKind::Nobody => whole(NOBODY),
            ExprKind::Me => whole(frame.me),
            ExprKind::Squad(squad) => whole(self.listed(|one| one.squad == *squad)[0]),
            ExprKind::Round => Value::Int(self.round.into()),
            ExprKind::Encounter => Value::Int(self.encounter.into()),
            ExprKind::Best(_) => unreachable!("choices are checked against searches of their own"),
            ExprKind::Local(local) => frame.locals[*local].clone(),
            ExprKind::Value(value) => {
                self.depth += 1;
                let found = if self.depth > 20 {
                    Err(circle(&self.setup.program.values[*value], at))
                } else {
                    self.formula(&self.setup.values[*value], frame.me)
                };
                self.depth -= 1;
                found?
            }
            ExprKind::Stat(who, stat) => {
                let who = self.who(who, frame)?;
                self.stat(who, *stat)?
            }
            ExprKind::Track(who, track) => {
                let who = who.as_ref().map_or(Ok(NOBODY), |who| self.who(who, frame))?;
                match self.holder(who, *track) {
                    NOBODY if matches!(self.fighter(1).tracks[*track], Value::Word(_)) => {
                        Value::Word("".into())
                    }
                    NOBODY => Value::Int(0),
                    holder => self.fighter(holder).tracks[*track].clone(),
                }
            }
            ExprKind::Measure(who, measure) => match self.who(who, frame)? {
                NOBODY => Value::Int(0),
                who => Value::Real(self.fighter(who).measures[*measure]),
            },
            ExprKind::Standing(who) => {
                let who = self.who(who, frame)?;
                Value::Int(self.standing(who)?.into())
            }
            ExprKind::Vitality(who) => {
                let who = self.who(who, frame)?;
                Value::Real(self.vitality(who)?)
            }
            ExprKind::Call(Op::Math(math), operands) => {
                let mut values = self.values(operands, frame)?;
                // Beside a word, no dice are the row `none`.
                if let [Value::Word(word), none @ Value::Pool(_)] = &mut values[..] {
                    *none = Value::Word(if word.is_empty() { "" } else { "none" }.into());
                }
                math.apply(&values).map_err(|error| fault(&error, at))?
            }
            ExprKind::Call(..) | ExprKind::DicePart(_) | ExprKind::ConstantPart(_) => {
                let term = self.term(expr, frame)?;
                self.roll(&term, at)?
            }
            ExprKind::If(condition, then, otherwise) => {
                let branch = if self.truth(condition, frame)? { then } else { otherwise };
                self.value(branch, frame)?
            }
            ExprKind::Let { local, value, body } => {
                self.name(*local, value, frame)?;
                self.value(body, frame)?
            }
            ExprKind::Rule(rule, arguments) => {
                let arguments = self.values(arguments, frame)?;
                self.call(*rule, frame.me, arguments)?
            }
            ExprKind::EachDie { local, pool, filter, score } => {
                let pool = Term::Const(self.value(pool, frame)?);
                let mut scores = Vec::new();
                for face in self.faces(pool, at)?.iter() {
                    frame.locals[*local] = Value::Int(*face);
                    if filter.as_ref().map_or(Ok(true), |filter| self.truth(filter, frame))? {
                        scores.push(Term::Const(stored(self.value(score, frame)?)));
                    }
                }
                Value::Pool(self.faces(Term::Call(Op::List, scores.into()), at)?)
            }
            ExprKind::Over { fold, each, value } => self.fold(*fold, each, value, frame)?,
        })
    }

    pub(super) fn name(&mut self, local: LocalId, value: &Expr, frame: &mut Frame) -> Flow<()> {
        let term = self.term(value, frame)?;
        (frame.locals[local], frame.dice[local]) = (self.roll(&term, &value.at)?, term.die());
        if frame.kept.contains(&local)
            && let Ok(faces) = self.faces(Term::Const(frame.locals[local].clone()), &value.at)
        {
            frame.locals[local] = Value::Pool(faces);
        }
        Ok(())
    }

    /// What `rolls`, `until` or a retried `let` comes to, with its roll worked out anew each time.
    fn repeated(&mut self, op: PoolOp, operands: &[Expr], frame: &mut Frame, at: &Span) -> Flow<Term> {
        let sum = |term| Term::pool(PoolOp::Sum, [term]);
        let (roll, other) = if op == PoolOp::Rolls { (1, 0) } else { (0, operands.len() - 1) };
        let given = if roll == other { Value::Int(0) } else { self.value(&operands[other], frame)? };
        let mut totals = Vec::new();
        if op == PoolOp::Rolls {
            let blanks = self.faces(Term::pool(op, [Term::Const(given), Term::whole(0)]), at)?;
            for _ in blanks.iter() {
                totals.push(sum(self.term(&operands[roll], frame)?));
            }
            return Ok(Term::pool(PoolOp::AddEach, [Term::Call(Op::List, totals.into()), Term::whole(0)]));
        }
        for _ in 0..MAX_LOOP_PASSES {
            let (stops, rolled) = match (op, self.value(&operands[roll], frame)?) {
                (PoolOp::Until(on), total) => {
                    let passes =
                        on.apply(&[total.clone(), given.clone()]).map_err(|error| fault(&error, at))?;
                    (passes.truth(), stored(total))
                }
                (_, Value::List(attempt)) => (attempt[0].truth(), attempt[1].clone()),
                (_, other) => (true, other),
            };
            totals.push(Term::Const(rolled.clone()));
            if stops && op == (PoolOp::Retry { adds: true }) {
                return Ok(sum(Term::Call(Op::List, totals.into())));
            } else if stops {
                return Ok(Term::Const(rolled));
            }
        }
        Err(Diagnostic::error("this roll goes on too long").at(at).into())
    }

    fn roll(&mut self, term: &Term, at: &Span) -> Flow<Value> {
        Ok(quintain_dice::roll(term, &[], &mut self.rng).map_err(|error| fault(&error, at))?)
    }

    /// Whatever may stand for a pool, as one.
    fn faces(&mut self, pool: Term, at: &Span) -> Flow<std::sync::Arc<[i64]>> {
        match self.roll(&dice::pool_of(pool), at)? {
            Value::Pool(faces) => Ok(faces),
            other => Err(Diagnostic::error(format!("`{other}` is not a pool")).at(at).into()),
        }
    }

    /// The expression with all but its dice worked out, for what must see dice before they are thrown.
    fn term(&mut self, expr: &Expr, frame: &mut Frame) -> Flow<Term> {
        let setup = self.setup;
        Ok(match &expr.kind {
            ExprKind::Call(Op::Pool(op), operands) if op.repeats().is_some() => {
                self.repeated(*op, operands, frame, &expr.at)?
            }
            &ExprKind::Local(local) => {
                let faces = Term::Const(frame.locals[local].clone());
                match (&frame.locals[local], frame.dice[local].clone()) {
                    (Value::Pool(_), Some(die)) => Term::pool(PoolOp::Thrown, [faces, die]),
                    _ => faces,
                }
            }
            ExprKind::Call(Op::Pool(PoolOp::Sum), operands) => {
                let added = match self.term(&operands[0], frame)? {
                    Term::Call(Op::Pool(PoolOp::AddEach), parts) => dice::raised(&parts[0], &parts[1]),
                    other => other,
                };
                Term::pool(PoolOp::Sum, [added])
            }
            ExprKind::Call(op, operands) => {
                let operands = operands.iter().map(|operand| self.term(operand, frame));
                Term::Call(op.clone(), operands.collect::<Flow<_>>()?)
            }
            ExprKind::If(condition, then, otherwise) => {
                let branch = if self.truth(condition, frame)? { then } else { otherwise };
                self.term(branch, frame)?
            }
            ExprKind::Value(value) => {
                let formula = &setup.values[*value];
                self.term(&formula.expr, &mut Frame::new(frame.me, Vec::new(), formula.locals))?
            }
            ExprKind::Stat(who, stat) if setup.program.stats[*stat].kind == StatKind::Dice => {
                let who = self.who(who, frame)?;
                self.dice_stat(who, *stat)?
            }
            ExprKind::DicePart(whole) => self.term(whole, frame)?.dice_part(),
            ExprKind::ConstantPart(whole) => self.term(whole, frame)?.constant_part(),
            _ => Term::Const(self.value(expr, frame)?),
        })
    }

    fn dice_stat(&mut self, who: Who, stat: StatId) -> Flow<Term> {
        if who == NOBODY {
            return Ok(Term::none());
        }
        Ok(match self.work_out(who, stat, Self::term)? {
            list @ Term::Call(Op::List, _) if list.is_random() => dice::pool_of(list),
            other => other,
        })
    }

    fn stat(&mut self, who: Who, stat: StatId) -> Flow<Value> {
        if who == NOBODY {
            return Ok(match self.setup.program.stats[stat].kind {
                StatKind::Plain => Value::Int(0),
                StatKind::Dice => Value::Pool([].into()),
                StatKind::Word(_) => Value::Word("".into()),
            });
        }
        if let Some(rolled) = &self.fighter(who).rolled[stat] {
            return Ok(rolled.clone()?);
        }
        if self.setup.program.stats[stat].kind == StatKind::Dice {
            let (term, at) =
                (self.dice_stat(who, stat)?, &self.setup.formula(self.fighter(who).squad, stat)?.expr.at);
            return self.roll(&term, at);
        }
        let value = self.work_out(who, stat, Self::value)?;
        if self.entering.is_some() && !self.setup.program.stats[stat].lists_dice {
            self.fighter(who).rolled[stat] = Some(Ok(value.clone()));
        }
        Ok(value)
    }

    /// Rolls a fighter's stats as it enters, keeping any fault until a rule reads that stat.
    pub(super) fn roll_stats(&mut self, who: Who) {
        self.fighter(who).rolled.fill(None);
        self.entering = Some(who);
        for stat in (0..self.setup.program.stats.len())
            .filter(|&stat| self.setup.program.stats[stat].kind != StatKind::Dice)
        {
            if let Err(Exit::Fault(fault)) = self.stat(who, stat) {
                self.fighter(who).rolled[stat] = Some(Err(fault));
            }
        }
        self.entering = None;
    }

    fn work_out<T>(
        &mut self,
        who: Who,
        stat: StatId,
        how: fn(&mut Self, &Expr, &mut Frame) -> Flow<T>,
    ) -> Flow<T> {
        let squad = self.fighter(who).squad;
        let formula = self.setup.formula(squad, stat)?;
        if self.reading.contains(&(who, stat)) {
            return Err(circle(&self.setup.program.stats[stat].name, &formula.expr.at));
        }
        self.reading.push((who, stat));
        let result = how(self, &formula.expr, &mut Frame::new(who, Vec::new(), formula.locals));
        self.reading.pop();
        result
    }

    /// Calls `visit` for each fighter who is in the group, and passes its filter, on being reached.
    pub(super) fn each(
        &mut self,
        each: &Each,
        frame: &mut Frame,
        mut visit: impl FnMut(&mut Self, &mut Frame, Value) -> Flow<()>,
    ) -> Flow<()> {
        let group = if let Group::EvenIfDown(group) = &each.group { group } else { &each.group };
        let candidates = match group {
            Group::Words(list) => {
                let Value::List(words) = self.value(list, frame)? else { return Ok(()) };
                for word in words.iter() {
                    frame.locals[each.local] = word.clone();
                    if each.filter.as_ref().map_or(Ok(true), |filter| self.truth(filter, frame))? {
                        visit(self, frame, word.clone())?;
                    }
                }
                return Ok(());
            }
            Group::Everyone | Group::EvenIfDown(_) => self.present(),
            Group::SideA => self.present_on(Side::A),
            Group::SideB => self.present_on(Side::B),
            Group::Allies(of) | Group::Fallen(of) | Group::Enemies(of) => {
                let of = self.who(of, frame)?;
                let same = !matches!(group, Group::Enemies(_));
                let wanted = |who: &Who| of != NOBODY && (self.side(*who) == self.side(of)) == same;
                self.present().into_iter().filter(wanted).collect()
            }
        };
        for who in candidates {
            frame.locals[each.local] = whole(who);
            if (matches!(each.group, Group::EvenIfDown(_))
                || self.standing(who)? != matches!(group, Group::Fallen(_)))
                && each.filter.as_ref().map_or(Ok(true), |filter| self.truth(filter, frame))?
            {
                visit(self, frame, whole(who))?;
            }
        }
        Ok(())
    }

    fn fold(&mut self, fold: Fold, each: &Each, value: &Expr, frame: &mut Frame) -> Flow<Value> {
        let (mut fighters, mut values) = (Vec::new(), Vec::new());
        self.each(each, frame, |field, frame, who| {
            fighters.push(who);
            if !matches!(fold, Fold::Any | Fold::First | Fold::Random) {
                values.push(stored(field.value(value, frame)?));
            }
            Ok(())
        })?;
        if fighters.is_empty() {
            let picks_word =
                each.is_of_words() && !matches!(fold, Fold::Sum | Fold::Min | Fold::Max | Fold::Any);
            return Ok(if picks_word { Value::Word("none".into()) } else { Value::Int(0) });
        }
        let combine = |math: Math| {
            let mut rest = values[1..].iter();
            let all = rest.try_fold(values[0].clone(), |all, next| math.apply(&[all, next.clone()]));
            all.map_err(|error| fault(&error, &value.at))
        };
        // A later fighter takes over only by being clearly better.
        let holder = |sign: f64| {
            let score = |place: usize| sign * values[place].number().unwrap_or(0.0);
            let best = (1..values.len())
                .fold(0, |best, next| if score(next) > score(best) + CLOSE { next } else { best });
            fighters[best].clone()
        };
        Ok(match fold {
            Fold::Sum => combine(Math::Add)?,
            Fold::Min => combine(Math::Min)?,
            Fold::Max => combine(Math::Max)?,
            Fold::Any => Value::Int(1),
            Fold::First | Fold::Best => fighters[0].clone(),
            Fold::Random => fighters[self.rng.random_range(0..fighters.len() as u32) as usize].clone(),
            Fold::WithLowest => holder(-1.0),
            Fold::WithHighest => holder(1.0),
        })
    }
}
