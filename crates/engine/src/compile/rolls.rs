//! Gathers dice and what is done to them into terms, and turns each term into one draw.

use quintain_dice::{Math, Op, PoolOp, Shape, Term, Value as Constant};
use quintain_lang::program::Expr;
use quintain_lang::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::value::{Roll, Scalar, Val, wrong_kind};
use super::{Compiler, Result};
use crate::dice::{self, Salt, Site};
use crate::ir::{Draw, Inst, Interval, Kind, NoteId, Told, Ty, Value, WholeOp, ZERO};

/// The values that terms under construction refer to.
#[derive(Default)]
pub(super) struct Inputs {
    scalars: Vec<Scalar>,
    shapes: Vec<Shape>,
    numbers: FxHashMap<Scalar, u32>,
    /// The die behind each named pool that has one kind, by its input.
    dice: FxHashMap<u32, Term>,
    /// How deep inside expressions that are worked out for each die. There nothing can be drawn.
    pub per_die: u32,
}

impl Inputs {
    pub(super) fn per_die(&self) -> bool {
        self.per_die > 0
    }

    pub(super) fn get(&self, input: u32) -> (Scalar, Shape) {
        (self.scalars[input as usize], self.shapes[input as usize])
    }

    pub(super) fn die(&self, input: u32) -> Option<Term> {
        self.dice.get(&input).cloned()
    }

    /// The term with each named pool as dice that can be thrown again.
    pub(super) fn with_dice(&self, term: &Term) -> Term {
        term.map_inputs(&mut |input| match self.die(input) {
            Some(die) => Term::pool(PoolOp::Thrown, [Term::Input(input), die]),
            None => Term::Input(input),
        })
    }

    pub(super) fn add(&mut self, scalar: Scalar, shape: Shape, die: Option<Term>) -> Term {
        let input = self.numbers.get(&scalar).copied().unwrap_or_else(|| self.push(scalar, shape));
        self.numbers.insert(scalar, input);
        self.dice.extend(die.map(|die| (input, die)));
        Term::Input(input)
    }

    fn push(&mut self, scalar: Scalar, shape: Shape) -> u32 {
        self.scalars.push(scalar);
        self.shapes.push(shape);
        self.scalars.len() as u32 - 1
    }
}

pub(super) fn kind_of(shape: Shape) -> Kind {
    match shape {
        Shape::Truth => Kind::Truth,
        Shape::Whole => Kind::Whole,
        Shape::Real => Kind::Real,
        Shape::Word => Kind::Word,
        Shape::Pool | Shape::List => Kind::Hand,
    }
}

/// All that a draw needs to know of where it is made.
#[derive(Clone)]
pub(super) struct Occasion {
    pub salt: Salt,
    pub told: (NoteId, Value),
    pub at: Span,
}

impl Compiler<'_> {
    /// The value as part of a term. A named pool is asked for its faces.
    pub(super) fn term(&mut self, value: Val, at: &Span) -> Result<Term> {
        Ok(match value {
            Val::Scalar(Scalar { value, kind }) => {
                let scalar = Scalar { value: self.ir.settled(value), kind };
                let shape = match kind {
                    _ if let Some(constant) = self.known(scalar) => return Ok(Term::Const(constant)),
                    Kind::Truth => Shape::Truth,
                    Kind::Whole => Shape::Whole,
                    Kind::Real => Shape::Real,
                    Kind::Word => Shape::Word,
                    Kind::Hand => Shape::List,
                    Kind::Fighter => return Err(wrong_kind(Kind::Whole, kind, at)),
                };
                self.inputs.add(scalar, shape, None)
            }
            Val::Dice(Roll { term, plus: ZERO, .. }) | Val::Named(_, term) => term,
            Val::Dice(roll) => Term::math(Math::Add, [roll.term, self.term(Val::whole(roll.plus), at)?]),
            Val::List(items) => Term::Call(Op::List, self.terms(items, at)?),
            list @ Val::Words(_) => {
                let list = self.packed(list, at)?;
                // A site can give only words that have a number.
                self.lists(list);
                Term::pool(PoolOp::Unpack, [self.term(Val::of(list, Kind::Word), at)?])
            }
        })
    }

    pub(super) fn terms(&mut self, values: Vec<Val>, at: &Span) -> Result<std::sync::Arc<[Term]>> {
        values.into_iter().map(|value| self.term(value, at)).collect()
    }

    /// Checks a new term, and works it out now if no dice are involved.
    pub(super) fn adopt(&mut self, term: Term, at: &Span) -> Result<Val> {
        let shape = term.shape(&self.inputs.shapes).map_err(|error| Diagnostic::of_dice(&error, at))?;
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
        self.draw(&term, kind_of(shape), None, at).map(Val::Scalar)
    }

    /// A whole number as dice, if it has any, and a value to add to them.
    fn split(&mut self, value: &Val) -> Option<(Option<Term>, Value)> {
        match *value {
            Val::Dice(ref roll) if matches!(roll.shape, Shape::Truth | Shape::Whole | Shape::Pool) => {
                Some((Some(roll.term.clone()), roll.plus))
            }
            Val::Scalar(scalar @ Scalar { kind: Kind::Truth | Kind::Whole, .. }) => {
                Some(match self.known(scalar) {
                    Some(Constant::Int(0)) => (None, ZERO),
                    Some(constant) => (Some(Term::Const(constant)), ZERO),
                    None => (None, self.widen(scalar, Kind::Whole)),
                })
            }
            Val::Named(sum, _) => Some((None, sum)),
            _ => None,
        }
    }

    /// Arithmetic that can join the dice of its operands in one table. `None` leaves it to plain code.
    pub(super) fn on_dice(&mut self, math: Math, operands: &[Val], at: &Span) -> Result<Option<Val>> {
        if self.inputs.per_die() && operands.iter().any(|operand| matches!(operand, Val::Dice(_))) {
            let sums = operands.iter().cloned().map(Val::summed).collect();
            let term = Term::Call(Op::Math(math), self.terms(sums, at)?);
            return self.adopt(term, at).map(Some);
        }
        let roller = |operand: &Val| match operand {
            Val::Dice(roll) if roll.term.is_random() => Some(roll.roller),
            _ => None,
        };
        let Some(roller) = operands.iter().find_map(roller) else { return Ok(None) };
        let parts: Option<Vec<_>> = operands.iter().map(|operand| self.split(operand)).collect();
        let or_zero = |term: &Option<Term>| term.clone().unwrap_or(Term::whole(0));
        let joined = match (math, parts.as_deref()) {
            (Math::Add | Math::Subtract, Some([(a, a_plus), (b, b_plus)])) => {
                let op = if math == Math::Add { WholeOp::Add } else { WholeOp::Subtract };
                let plus = self.checked(op, *a_plus, *b_plus, at);
                let term = match (a, b) {
                    // Still written as a sum, so that `pierce(2d8 + bonus, …)` is refused whatever the bonus.
                    (Some(a), None) if plus == ZERO => Term::math(math, [a.clone(), or_zero(b)]),
                    (Some(a), None) => a.clone(),
                    (None, Some(b)) if math == Math::Add && plus != ZERO => {
                        Term::pool(PoolOp::Sum, [b.clone()])
                    }
                    _ => Term::math(math, [or_zero(a), or_zero(b)]),
                };
                Some(Val::Dice(Roll { plus, ..Roll::new(term, Shape::Whole) }))
            }
            (_, Some([(a, a_plus), (b, b_plus)])) if math.is_comparison() => {
                let gap = self.checked(WholeOp::Subtract, *b_plus, *a_plus, at);
                let right = match b {
                    Some(b) => Val::Dice(Roll { plus: gap, ..Roll::new(b.clone(), Shape::Whole) }),
                    None => Val::whole(gap),
                };
                Some(Val::dice(Term::math(math, [or_zero(a), self.term(right, at)?]), Shape::Truth))
            }
            (_, Some(parts)) if parts.iter().all(|&(_, plus)| plus == ZERO) => {
                let term = Term::Call(Op::Math(math), parts.iter().map(|(term, _)| or_zero(term)).collect());
                Some(self.adopt(term, at)?)
                    .filter(|value| !matches!(value, Val::Dice(roll) if roll.shape == Shape::Real))
            }
            _ => None,
        };
        Ok(joined.map(|joined| joined.rolled_by(roller)))
    }

    /// Compiles `body` with a stand-in for a value that differs from die to die, and gives the variable
    /// that it has become in the terms.
    pub(super) fn for_each_die(
        &mut self,
        local: usize,
        shape: Shape,
        body: &[&Expr],
    ) -> Result<(quintain_dice::Var, Vec<Term>)> {
        let var = self.inputs.push(Scalar { value: ZERO, kind: kind_of(shape) }, shape);
        self.name(local, Val::dice(Term::Input(var), shape));
        let terms = body.iter().map(|expr| {
            let value = self.afresh(|this| this.expr(expr))?.summed();
            let term = self.term(value, &expr.at)?;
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

    /// Draws a roll as a number or a word.
    pub(super) fn throw(&mut self, roll: Roll, at: &Span) -> Result<Scalar> {
        let (term, kind) = match roll.shape {
            Shape::Pool | Shape::List => (Term::pool(PoolOp::Sum, [roll.term]), Kind::Whole),
            // A pool that only has `plus` added to it must still be drawn as a total, and not face by face.
            Shape::Whole
                if roll.plus != ZERO
                    && roll.term.shape(&self.inputs.shapes).is_ok_and(|it| it == Shape::Pool) =>
            {
                (Term::pool(PoolOp::Sum, [roll.term]), Kind::Whole)
            }
            shape => (roll.term, kind_of(shape)),
        };
        let scalar = match dice::constant(&term).map(|value| self.literal(&value)) {
            Some(Val::Scalar(scalar)) => scalar,
            _ => self.draw(&term, kind, roll.roller, at)?,
        };
        if roll.plus == ZERO {
            return Ok(scalar);
        }
        self.arithmetic(Math::Add, scalar, Scalar { value: roll.plus, kind: Kind::Whole }, at)
    }

    /// One of `0..count`, each as likely, or 0 where there are none.
    pub(super) fn lot(&mut self, count: Value) -> Value {
        let (salt, most) = (self.next_path().salt(), self.ir.range(count).high);
        if most <= 1 {
            return ZERO;
        }
        let count = self.ir.whole(WholeOp::Max, count, crate::ir::ONE);
        let into = self.ir.pinned(Ty::Whole, Interval::new(0, most - 1));
        self.ir.push(Inst::Lot { into, count, salt });
        into
    }

    pub(super) fn occasion(&mut self, roller: Option<Value>, at: &Span) -> Result<Occasion> {
        if self.inputs.per_die() {
            let error =
                Diagnostic::error("this cannot be worked out anew for each die or each repeat").at(at);
            return Err(error.help(
                "write it in place with `if … then … else …`, name it with `let` beforehand, or use a loop",
            ));
        }
        let told = (self.new_note(Told::Roll, Some(at)), roller.or(self.frame.roller).unwrap_or(self.me));
        Ok(Occasion { salt: self.next_path().salt(), told, at: at.clone() })
    }

    fn draw(&mut self, term: &Term, kind: Kind, roller: Option<Value>, at: &Span) -> Result<Scalar> {
        let occasion = self.occasion(roller, at)?;
        let value = self.reader(term, kind).unwrap_or_else(|| {
            let draw = self.drawing(term, kind, None, &occasion);
            let into = draw.into;
            self.ir.push(Inst::Draw(Box::new(draw)));
            into
        });
        Ok(Scalar { value, kind })
    }

    /// What a term can come to.
    pub(super) fn reach(&self, term: &Term, kind: Kind, at: &Span) -> Interval {
        let (site, used) = Site::of(term, |input| self.inputs.get(input).0.kind, kind, at);
        site.reach(used.iter().map(|&input| self.ir.range(self.inputs.get(input).0.value)))
    }

    /// A draw of a term, into a new value unless one is given.
    pub(super) fn drawing(
        &mut self,
        term: &Term,
        kind: Kind,
        into: Option<Value>,
        occasion: &Occasion,
    ) -> Draw {
        let (site, used) = Site::of(term, |input| self.inputs.get(input).0.kind, kind, &occasion.at);
        let inputs: smallvec::SmallVec<_> =
            used.iter().map(|&input| self.inputs.get(input).0.value).collect();
        let into = into.unwrap_or_else(|| {
            let range = site.reach(inputs.iter().map(|&input| self.ir.range(input)));
            self.ir.pinned(kind.ty(), range)
        });
        let told = site.random.then_some(occasion.told);
        Draw { into, site: self.ir.sites.add(site), inputs, salt: occasion.salt, told }
    }
}
