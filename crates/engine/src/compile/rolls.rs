//! Gathers dice and what is done to them into terms, and turns each term into one draw.

use std::collections::BTreeMap;
use std::sync::Arc;

use quintain_dice::{Math, Op, PoolOp, Shape, Term, Value};
use quintain_lang::program::Expr;
use quintain_lang::{Diagnostic, Span};

use super::graph::{Bounds, TRUE, UNBOUNDED, ZERO};
use super::value::{Lane, Origin, Roll, Val, wrong_kind};
use super::{Compiler, Halt, Purpose, Result};
use crate::dice::{self, Site};
use crate::tape::{Draw, Id, Kind, Node, Told, WholeOp};

/// The lanes that terms under construction refer to, and the state of the deal.
#[derive(Default)]
pub(super) struct Inputs {
    lanes: Vec<Lane>,
    shapes: Vec<Shape>,
    /// The die behind each named pool that has one kind, by its input.
    dice: BTreeMap<u32, Option<Term>>,
    /// How deep inside expressions that are worked out for each die. There nothing can be drawn.
    per_die: u32,
    /// The second word of the latest deal is still unused.
    pub spare_word: bool,
    /// The lanes in the current pass of the innermost loop. Only they deal, so that a fight's luck does
    /// not depend on how long its neighbours go on.
    pub dealing: Option<Id>,
}

impl Inputs {
    pub(super) fn per_die(&self) -> bool {
        self.per_die > 0
    }

    /// The term with each named pool as dice that can be thrown again.
    pub(super) fn with_dice(&self, term: &Term) -> Term {
        term.map_inputs(&mut |input| match self.dice.get(&input) {
            Some(Some(die)) => Term::pool(PoolOp::Thrown, [Term::Input(input), die.clone()]),
            _ => Term::Input(input),
        })
    }

    fn add(&mut self, lane: Lane, shape: Shape) -> Term {
        let known = self.lanes.iter().rposition(|known| *known == lane).filter(|_| lane.id != ZERO);
        Term::Input(known.unwrap_or_else(|| {
            self.lanes.push(lane);
            self.shapes.push(shape);
            self.lanes.len() - 1
        }) as u32)
    }
}

pub(super) fn call<const N: usize>(math: Math, operands: [Term; N]) -> Term {
    Term::Call(Op::Math(math), Arc::new(operands))
}

fn kind_of(shape: Shape) -> Kind {
    match shape {
        Shape::Truth => Kind::Truth,
        Shape::Whole => Kind::Whole,
        Shape::Real => Kind::Real,
        Shape::Word => Kind::Word,
        Shape::Pool | Shape::List => Kind::Hand,
    }
}

impl Compiler<'_> {
    /// The value as part of a term. A named pool is asked for its faces.
    pub(super) fn term(&mut self, value: Val, at: &Span) -> Result<Term> {
        Ok(match value {
            Val::Lane(lane) => match self.known(lane) {
                Some(value) => Term::Const(value),
                None => {
                    let shape = match lane.kind {
                        Kind::Truth => Shape::Truth,
                        Kind::Whole => Shape::Whole,
                        Kind::Real => Shape::Real,
                        Kind::Word => Shape::Word,
                        Kind::Hand => Shape::List,
                        Kind::Fighter => return Err(wrong_kind(Kind::Whole, lane.kind, at).into()),
                    };
                    self.inputs.add(lane, shape)
                }
            },
            Val::Dice(Roll { term, plus: ZERO, .. }) => term,
            Val::Dice(roll) => call(Math::Add, [roll.term, self.term(Val::whole(roll.plus), at)?]),
            Val::Sum(_, origins) => {
                self.guesses.hands.extend(origins.iter());
                return Err(Halt::Retry);
            }
            Val::List(items) => Term::Call(Op::List, self.terms(items, at)?),
        })
    }

    pub(super) fn terms(&mut self, values: Vec<Val>, at: &Span) -> Result<Arc<[Term]>> {
        values.into_iter().map(|value| self.term(value, at)).collect()
    }

    /// Checks a new term, and works it out now if no dice are involved.
    pub(super) fn adopt(&mut self, term: Term, at: &Span) -> Result<Val> {
        let shape = term.shape(&self.inputs.shapes).map_err(|error| dice::diagnostic(&error, at))?;
        if term.is_random() {
            return Ok(Val::dice(term, shape));
        }
        // One that fails is left to a draw, which is an error only if a fight gets there.
        if let Some(value) = dice::constant(&term) {
            return Ok(self.literal(&value));
        }
        if kind_of(shape) == Kind::Hand || self.inputs.per_die() {
            return Ok(Val::dice(term, shape));
        }
        Ok(Val::Lane(self.draw(&term, kind_of(shape), UNBOUNDED, at)?))
    }

    /// A whole number as dice, if it has any, and a lane to add to them.
    fn split(&mut self, value: &Val) -> Option<(Option<Term>, Id)> {
        match *value {
            Val::Dice(ref roll) if matches!(roll.shape, Shape::Truth | Shape::Whole | Shape::Pool) => {
                Some((Some(roll.term.clone()), roll.plus))
            }
            Val::Lane(lane @ Lane { kind: Kind::Truth | Kind::Whole, .. }) => Some(match self.known(lane) {
                Some(Value::Int(0)) => (None, ZERO),
                Some(value) => (Some(Term::Const(value)), ZERO),
                None => (None, self.widen(lane, Kind::Whole)),
            }),
            Val::Sum(id, _) => Some((None, id)),
            _ => None,
        }
    }

    /// Arithmetic that can join the dice of its operands in one table. `None` leaves it to the lanes.
    pub(super) fn on_dice(&mut self, math: Math, operands: &[Val], at: &Span) -> Result<Option<Val>> {
        if self.inputs.per_die() && operands.iter().any(|operand| matches!(operand, Val::Dice(_))) {
            let sums = operands.iter().map(|operand| match operand {
                &Val::Sum(id, _) => Val::whole(id),
                other => other.clone(),
            });
            let term = Term::Call(Op::Math(math), self.terms(sums.collect(), at)?);
            return self.adopt(term, at).map(Some);
        }
        if !operands.iter().any(|operand| matches!(operand, Val::Dice(roll) if roll.term.is_random())) {
            return Ok(None);
        }
        let parts: Option<Vec<_>> = operands.iter().map(|operand| self.split(operand)).collect();
        let or_zero = |term: &Option<Term>| term.clone().unwrap_or(Term::Const(Value::Int(0)));
        Ok(match (math, parts.as_deref()) {
            (Math::Add | Math::Subtract, Some([(a, a_plus), (b, b_plus)])) => {
                let op = if math == Math::Add { WholeOp::Add } else { WholeOp::Subtract };
                let plus = self.checked(op, *a_plus, *b_plus, at)?;
                let sum = |term: &Term| Term::Call(Op::Pool(PoolOp::Sum), Arc::new([term.clone()]));
                let term = match (a, b) {
                    // Still written as a sum, so that `pierce(2d8 + bonus, …)` is refused whatever the bonus.
                    (Some(a), None) if plus == ZERO => call(math, [a.clone(), or_zero(b)]),
                    (Some(a), None) => a.clone(),
                    (None, Some(b)) if math == Math::Add && plus != ZERO => sum(b),
                    _ => call(math, [or_zero(a), or_zero(b)]),
                };
                Some(Val::Dice(Roll { term, shape: Shape::Whole, plus }))
            }
            (_, Some([(a, a_plus), (b, b_plus)])) if math.is_comparison() => {
                let gap = self.checked(WholeOp::Subtract, *b_plus, *a_plus, at)?;
                let right = match b {
                    Some(b) => Val::Dice(Roll { term: b.clone(), shape: Shape::Whole, plus: gap }),
                    None => Val::whole(gap),
                };
                Some(Val::dice(call(math, [or_zero(a), self.term(right, at)?]), Shape::Truth))
            }
            (_, Some(parts)) if parts.iter().all(|&(_, plus)| plus == ZERO) => {
                let term = Term::Call(Op::Math(math), parts.iter().map(|(term, _)| or_zero(term)).collect());
                Some(self.adopt(term, at)?)
                    .filter(|value| !matches!(value, Val::Dice(roll) if roll.shape == Shape::Real))
            }
            _ => None,
        })
    }

    /// One of two rolls, as one table with the test among its keys.
    pub(super) fn choose(&mut self, test: Id, then: Val, otherwise: Val, at: &Span) -> Result<Val> {
        let then = self.beside(then, &otherwise, at)?;
        let otherwise = self.beside(otherwise, &then, at)?;
        let mut parts = |value: Val| match value {
            Val::Dice(roll) => Ok((roll.term, roll.plus)),
            other => self.term(other, at).map(|term| (term, ZERO)),
        };
        let ((then, then_plus), (otherwise, otherwise_plus)) = (parts(then)?, parts(otherwise)?);
        let term = if then == otherwise {
            then
        } else {
            // A test and its opposite are one key.
            let opposite = self.graph.not(test);
            let options = if opposite < test { [then, otherwise] } else { [otherwise, then] };
            let index = Arc::new(self.term(Val::truth(test.min(opposite)), at)?);
            Term::Choose { index, options: Arc::new(options) }
        };
        let (plus, chosen) = (self.graph.select(test, then_plus, otherwise_plus), self.adopt(term, at)?);
        if plus == ZERO { Ok(chosen) } else { self.math(Math::Add, vec![chosen, Val::whole(plus)], at) }
    }

    /// Compiles `body` with a stand-in for a value that differs from die to die, and gives the variable
    /// that it has become in the terms.
    pub(super) fn for_each_die(
        &mut self,
        local: usize,
        shape: Shape,
        body: &[&Expr],
    ) -> Result<(quintain_dice::Var, Vec<Term>)> {
        let stand_in = self.inputs.add(Lane { id: ZERO, kind: kind_of(shape) }, shape);
        let var = self.inputs.lanes.len() as u32 - 1;
        self.frame.locals[local].0 = Val::dice(stand_in, shape);
        let terms = body.iter().map(|expr| {
            let term = match self.afresh(|this| this.expr(expr))? {
                Val::Sum(id, _) => self.term(Val::whole(id), &expr.at)?,
                value => self.term(value, &expr.at)?,
            };
            Ok(term.map_inputs(&mut |input| if input == var { Term::Var(var) } else { Term::Input(input) }))
        });
        Ok((var, terms.collect::<Result<_>>()?))
    }

    /// Compiles what is worked out many times over, so that its dice stay in the term and fall anew each time.
    pub(super) fn afresh<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.inputs.per_die += 1;
        let compiled = compile(self);
        self.inputs.per_die -= 1;
        compiled
    }

    /// Throws the dice of a value that is being named, so that every read sees one roll.
    pub(super) fn roll_once(&mut self, value: Val, from: &Expr) -> Result<Val> {
        let (origin, at) = (std::ptr::from_ref(from) as Origin, &from.at);
        Ok(match value {
            Val::List(items) => {
                Val::List(items.into_iter().map(|item| self.roll_once(item, from)).collect::<Result<_>>()?)
            }
            Val::Dice(roll) if roll.term.is_random() => match roll.shape {
                Shape::Pool if !self.guesses.hands.contains(&origin) => {
                    Val::Sum(self.throw(roll, at)?.id, [origin].into())
                }
                Shape::Pool | Shape::List => {
                    let hand = self.draw(&roll.term, Kind::Hand, UNBOUNDED, at)?;
                    let named = self.inputs.add(hand, roll.shape);
                    if let Term::Input(input) = named {
                        self.inputs.dice.insert(input, self.inputs.with_dice(&roll.term).die());
                    }
                    Val::dice(named, roll.shape)
                }
                _ => Val::Lane(self.throw(roll, at)?),
            },
            settled => settled,
        })
    }

    /// Draws a roll as a number or a word.
    pub(super) fn throw(&mut self, roll: Roll, at: &Span) -> Result<Lane> {
        let (term, kind) = match roll.shape {
            Shape::Pool | Shape::List => {
                (Term::Call(Op::Pool(PoolOp::Sum), Arc::new([roll.term])), Kind::Whole)
            }
            shape => (roll.term, kind_of(shape)),
        };
        let lane = match dice::constant(&term).map(|value| self.literal(&value)) {
            Some(Val::Lane(lane)) => lane,
            _ => self.draw(&term, kind, UNBOUNDED, at)?,
        };
        if roll.plus == ZERO {
            return Ok(lane);
        }
        self.arithmetic(Math::Add, lane, Lane { id: roll.plus, kind: Kind::Whole }, at)
    }

    /// One of `0..count`, each as likely. `count` is at least 1 under the mask.
    pub(super) fn lot(&mut self, count: Id, at: &Span) -> Result<Id> {
        let most = self.graph.bounds(count).1;
        if most <= 1 {
            return Ok(ZERO);
        }
        let one = || Term::Const(Value::Int(1));
        let die = Term::Call(Op::Pool(PoolOp::Dice), Arc::new([one(), self.term(Val::whole(count), at)?]));
        if self.graph.constant(count) == Some(2) {
            let heads = self.unnoted_draw(&call(Math::Greater, [die, one()]), Kind::Truth, (0, 1), at)?;
            return Ok(self.graph.when(heads, 1));
        }
        self.unnoted_draw(&call(Math::Subtract, [die, one()]), Kind::Whole, (0, most - 1), at)
    }

    fn draw(&mut self, term: &Term, kind: Kind, bounds: Bounds, at: &Span) -> Result<Lane> {
        let id = self.unnoted_draw(term, kind, bounds, at)?;
        if term.is_random() {
            self.note(self.me, Told::Roll, &[id], Some(at));
        }
        Ok(Lane { id, kind })
    }

    fn unnoted_draw(&mut self, term: &Term, output: Kind, bounds: Bounds, at: &Span) -> Result<Id> {
        if self.inputs.per_die() {
            let error =
                Diagnostic::error("this cannot be worked out anew for each die or each repeat").at(at);
            let help =
                "write it in place with `if … then … else …`, name it with `let` beforehand, or use a loop";
            return Err(error.help(help).into());
        }
        let mut used = Vec::new();
        let term = term.map_inputs(&mut |input| {
            if !used.contains(&input) {
                used.push(input);
            }
            Term::Input(used.iter().take_while(|&&earlier| earlier != input).count() as u32)
        });
        let (inputs, kinds) = used
            .iter()
            .map(|&input| self.inputs.lanes[input as usize])
            .map(|lane| (lane.id, lane.kind))
            .unzip();
        let site = Site::new(term, kinds, output, at);
        if site.random && self.purpose == Purpose::Solve {
            // Old values kept at hand would tell apart fights that are now the same.
            self.settle();
        }
        let word = site.random.then(|| {
            if !self.inputs.spare_word {
                self.graph.effect(Node::Deal { mask: self.inputs.dealing.unwrap_or(TRUE) });
            }
            self.inputs.spare_word ^= true;
            u8::from(!self.inputs.spare_word)
        });
        let site = self.sites.iter().position(|known| known.is_same(&site)).unwrap_or_else(|| {
            self.sites.push(site);
            self.sites.len() - 1
        }) as u32;
        Ok(self.graph.push(
            Node::Draw(Box::new(Draw { site, mask: self.mask, inputs, word })),
            output.ty(),
            bounds,
        ))
    }
}
