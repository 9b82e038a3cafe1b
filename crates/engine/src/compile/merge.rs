//! Makes one value of several, where paths join or a table picks. Dice that are still unthrown stay so.

use std::sync::Arc;

use quintain_dice::{Math, Shape, Term};
use quintain_lang::Span;

use super::value::{Roll, Scalar, Val, Words};
use super::{Compiler, Result};
use crate::ir::{Block, Inst, Interval, Kind, ONE, Pure, Ty, Value, ZERO};

/// Several options, and what picks among them.
pub(super) struct Join {
    picker: Picker,
    /// The code at the end of each option's path, and that before them all.
    pub tails: Vec<Block>,
    pub declarations: Block,
}

pub(super) enum Picker {
    /// The path taken, where the paths began at this value. With a test there are two, and the first is for true.
    Paths(Value, Option<Value>),
    /// The option of the run that an index falls in. Options are constants, or dice that need no inputs.
    Table(Value, Vec<(i64, usize)>),
}

impl Join {
    pub(super) fn new(picker: Picker, options: usize) -> Self {
        Self { picker, tails: vec![Block::new(); options], declarations: Block::new() }
    }
}

impl Compiler<'_> {
    fn is_visible(&self, join: &Join, value: Value) -> bool {
        !matches!(join.picker, Picker::Paths(start, _) if !self.ir.is_from_before(value, start))
    }

    /// The value of whichever option is picked: a select where that will do, and otherwise a variable.
    fn phi(&mut self, join: &mut Join, values: &[Value]) -> Value {
        let (ty, visible) = (self.ir.ty(values[0]), values.iter().all(|&value| self.is_visible(join, value)));
        match &join.picker {
            _ if visible && values.iter().all(|&value| value == values[0]) => values[0],
            &Picker::Paths(_, Some(test)) if visible => self.ir.select(test, values[0], values[1]),
            Picker::Table(index, runs) => {
                let runs = runs
                    .iter()
                    .map(|&(first, option)| (first, self.ir.constant(values[option]).unwrap_or(0)));
                let runs: smallvec::SmallVec<[_; 8]> = runs.collect();
                self.ir.lookup(ty, runs, *index)
            }
            Picker::Paths(..) => {
                let range =
                    values.iter().map(|&value| self.ir.range(value)).fold(Interval::EMPTY, Interval::hull);
                let array = self.ir.local(1, ty, range);
                join.declarations.push(Inst::Declare(array));
                for (tail, &value) in join.tails.iter_mut().zip(values) {
                    tail.push(Inst::Store { array, row: ONE, value });
                }
                self.ir.get(array)
            }
        }
    }

    /// One option's term, with inputs that can be read after the join.
    fn export(&mut self, join: &mut Join, option: usize, term: &Term) -> Term {
        term.map_inputs(&mut |input| {
            let (Scalar { value, kind }, shape) = self.inputs.get(input);
            if self.is_visible(join, value) {
                return Term::Input(input);
            }
            let mut values = vec![self.ir.literal(kind.ty(), 0); join.tails.len()];
            values[option] = value;
            let value = self.phi(join, &values);
            let die = self.inputs.die(input).map(|die| self.export(join, option, &die));
            self.inputs.add(Scalar { value, kind }, shape, die)
        })
    }

    /// Throws an option's dice at the end of its own path.
    pub(super) fn scalar_in(
        &mut self,
        join: &mut Join,
        option: usize,
        value: Val,
        at: &Span,
    ) -> Result<Scalar> {
        std::mem::swap(&mut self.ir.block, &mut join.tails[option]);
        let scalar = self.scalar(value, at);
        std::mem::swap(&mut self.ir.block, &mut join.tails[option]);
        scalar
    }

    pub(super) fn merge(&mut self, join: &mut Join, options: Vec<Val>, at: &Span) -> Result<Val> {
        if options.iter().any(|option| matches!(option, Val::Words(_))) {
            let lists = options.into_iter().map(|list| self.packed(list, at)).collect::<Result<Vec<_>>>()?;
            return Ok(Val::Words(Words::Packed(self.phi(join, &lists))));
        }
        let length = |option: &Val| if let Val::List(items) = option { Some(items.len()) } else { None };
        if let Some(count) =
            length(&options[0]).filter(|&count| options.iter().all(|it| length(it) == Some(count)))
        {
            let item = |place: usize| {
                let items = options
                    .iter()
                    .filter_map(|it| if let Val::List(items) = it { items.get(place) } else { None });
                self.merge(join, items.cloned().collect(), at)
            };
            return (0..count).map(item).collect::<Result<_>>().map(Val::List);
        }
        let cannot_throw =
            self.inputs.per_die() || self.splitting || matches!(join.picker, Picker::Table(..));
        let stays_dice = |option: &Val| match option {
            Val::Dice(roll) => matches!(roll.shape, Shape::Pool | Shape::List) || cannot_throw,
            other => matches!(other, Val::List(_)),
        };
        if options.iter().any(stays_dice) || options.iter().all(|option| matches!(option, Val::Dice(_))) {
            return self.choose(join, options, at);
        }
        let mut scalars = smallvec::SmallVec::<[Scalar; 2]>::new();
        for (number, option) in options.iter().enumerate() {
            scalars.push(self.scalar_in(join, number, option.clone(), at)?);
        }
        let kind = self.common_kind(&scalars, at)?;
        let values: smallvec::SmallVec<[Value; 2]> =
            scalars.iter().map(|&scalar| self.widen(scalar, kind)).collect();
        let value = self.phi(join, &values);
        if kind != Kind::Whole || !options.iter().any(|option| matches!(option, Val::Named(..))) {
            return Ok(Val::of(value, kind));
        }
        let faces = |(option, scalar): (Val, Scalar)| match option {
            Val::Named(_, faces) => Ok(faces),
            _ => self.term(Val::Scalar(scalar), at),
        };
        let terms = options.into_iter().zip(scalars).map(faces).collect::<Result<_>>()?;
        Ok(Val::Named(value, self.picked(join, terms, at)?))
    }

    /// One of several rolls, as one table with the pick among its keys.
    fn choose(&mut self, join: &mut Join, options: Vec<Val>, at: &Span) -> Result<Val> {
        let (mut terms, mut pluses, mut rollers) = (Vec::new(), Vec::new(), Vec::new());
        for option in self.side_by_side(options, at)? {
            let roll = match option {
                Val::Dice(roll) => (rollers.push(roll.roller), roll).1,
                other => Roll::new(self.term(other, at)?, Shape::Whole),
            };
            terms.push(roll.term);
            pluses.push(roll.plus);
        }
        let (term, plus) = (self.picked(join, terms, at)?, self.phi(join, &pluses));
        let chosen = self.adopt(term, at)?;
        let chosen =
            if plus == ZERO { chosen } else { self.math(Math::Add, vec![chosen, Val::whole(plus)], at)? };
        let shared =
            |&who: &Value| self.is_visible(join, who) && rollers.iter().all(|&other| other == Some(who));
        Ok(chosen.rolled_by(rollers.first().copied().flatten().filter(shared)))
    }

    /// The term of whichever option is picked.
    fn picked(&mut self, join: &mut Join, terms: Vec<Term>, at: &Span) -> Result<Term> {
        let (mut options, mut numbers) = (Vec::<Term>::new(), Vec::new());
        let mut places = rustc_hash::FxHashMap::default();
        for (option, term) in terms.iter().enumerate() {
            let place = *places.entry(self.export(join, option, term)).or_insert_with_key(|term| {
                options.push(term.clone());
                options.len() - 1
            });
            numbers.push(if terms.len() == 2 {
                self.ir.literal(Ty::Truth, place as i64)
            } else {
                self.ir.int(place as i64)
            });
        }
        let mut index = self.phi(join, &numbers);
        // A test and its opposite are one key.
        if let Some(Pure::Not(test)) = self.ir.pure(index) {
            index = test;
            options.reverse();
        }
        Ok(match self.ir.constant(index) {
            Some(place) => options.swap_remove(place as usize),
            None => {
                let kind = Kind::of(self.ir.ty(index));
                Term::Choose {
                    index: Arc::new(self.term(Val::of(index, kind), at)?),
                    options: options.into(),
                }
            }
        })
    }

    /// The option of the run that `index` falls in.
    pub(super) fn table(
        &mut self,
        index: Value,
        runs: Vec<(i64, usize)>,
        mut options: Vec<Val>,
        at: &Span,
    ) -> Result<Val> {
        if options.len() == 1 {
            return Ok(options.remove(0));
        }
        self.merge(&mut Join::new(Picker::Table(index, runs), options.len()), options, at)
    }

    /// Where a table of truths holds.
    pub(super) fn is_among(&mut self, index: Value, runs: impl IntoIterator<Item = (i64, bool)>) -> Value {
        self.ir.lookup(Ty::Truth, runs.into_iter().map(|(first, holds)| (first, holds.into())), index)
    }
}
