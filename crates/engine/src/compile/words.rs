//! Lists of words, and the fields of rows. A list is kept as one word, so all that is asked of either is a table.

use std::sync::Arc;

use quintain_dice::{Math, Op, PoolOp, Value as Constant};
use quintain_lang::program::{Expr, Rule};
use quintain_lang::{Diagnostic, Span};

use super::stats::without_roller;
use super::value::{Scalar, Val, Words};
use super::{Compiler, Result};
use crate::ir::{Fault, Kind, ONE, Ty, Value, WholeOp, ZERO};

fn unwritten(at: &Span) -> Diagnostic {
    Diagnostic::error("this list of words is not known before the fight")
        .at(at)
        .help("write its words out, or choose between such lists with `if … then … else …`")
}

fn no_such_word(at: &Span) -> Diagnostic {
    Diagnostic::error("there is no such item in this list")
        .at(at)
        .help("items are counted from 1, and `count` tells how many there are")
}

impl Compiler<'_> {
    /// The numbers that a word may have, ascending. If that is not plain, the last stands for any word still to come.
    fn possible(&self, word: Value) -> Vec<i64> {
        self.ir.constants_of(word).unwrap_or_else(|| (0..=self.words.len() as i64).collect())
    }

    pub(super) fn clamped(&mut self, value: Value, low: i64, high: i64) -> Value {
        let [low, high] = [low, high].map(|end| self.ir.int(end));
        let raised = self.ir.whole(WholeOp::Max, value, low);
        self.ir.whole(WholeOp::Min, raised, high)
    }

    /// The entry of a word, given one for each that is possible.
    fn by_word(&mut self, word: Value, entries: impl IntoIterator<Item = (i64, i64)>) -> Value {
        let entries: Vec<_> = entries.into_iter().collect();
        let word = self.clamped(word, 0, entries[entries.len() - 1].0);
        self.ir.lookup(Ty::Whole, entries, word)
    }

    /// Each list that it may be, with its items.
    pub(super) fn lists(&mut self, list: Value) -> Vec<(i64, Vec<i64>)> {
        let text = |number: i64| (number, self.words.get(number as usize).cloned().unwrap_or_default());
        let texts: Vec<(i64, Arc<str>)> = self.possible(list).into_iter().map(text).collect();
        let mut items = |text: &str| {
            let items = text.split(',').map(str::trim).filter(|item| !item.is_empty());
            items.map(|item| self.word(&item.into())).collect()
        };
        texts.iter().map(|(number, text)| (*number, items(text))).collect()
    }

    pub(super) fn size_of(&mut self, list: &Words) -> Value {
        let &Words::Packed(list) = list else {
            let (spare, places) = (self.count_of(list, ZERO), self.places_of(list).len());
            let places = self.ir.int(places as i64);
            return self.ir.subtract(places, spare);
        };
        let lists = self.lists(list);
        self.by_word(list, lists.iter().map(|(number, items)| (*number, items.len() as i64)))
    }

    /// The item at a place, counting from 0. Past the end, it is any of them.
    pub(super) fn word_at(&mut self, list: &Words, place: Value) -> Value {
        let &Words::Packed(list) = list else {
            return (0..).zip(self.places_of(list)).fold(ZERO, |other, (number, word)| {
                let is_here = self.ir.is(place, number);
                self.ir.select(is_here, word, other)
            });
        };
        let lists = self.lists(list);
        let longest = lists.iter().map(|(_, items)| items.len() as i64).fold(1, i64::max);
        let starts = (0..).step_by(longest as usize);
        let start = self.by_word(list, lists.iter().map(|it| it.0).zip(starts.clone()));
        let place = self.clamped(place, 0, longest - 1);
        let index = self.ir.add(start, place);
        let runs =
            lists.iter().zip(starts).flat_map(|((_, items), start)| (start..).zip(items.iter().copied()));
        self.ir.lookup(Ty::Whole, runs, index)
    }

    /// The word in each place that the list may fill. It is -1 where a packed list is shorter.
    fn places_of(&mut self, list: &Words) -> Vec<Value> {
        match *list {
            Words::Placed(ref words) => words.clone(),
            Words::Packed(list) => {
                let lists = self.lists(list);
                let longest = lists.iter().map(|(_, items)| items.len()).max().unwrap_or(0);
                let at = |place| {
                    lists.iter().map(move |(number, items)| (*number, *items.get(place).unwrap_or(&-1)))
                };
                (0..longest).map(|place: usize| self.by_word(list, at(place))).collect()
            }
        }
    }

    fn count_of(&mut self, list: &Words, word: Value) -> Value {
        if let (&Words::Packed(list), Some(word)) = (list, self.ir.constant(word)) {
            let count = |items: &[i64]| items.iter().filter(|&&item| item == word).count() as i64;
            let lists = self.lists(list);
            return self.by_word(list, lists.iter().map(|(number, items)| (*number, count(items))));
        }
        self.places_of(list).into_iter().fold(ZERO, |count, item| {
            let is_it = self.ir.equal(item, word);
            self.ir.count_in(count, is_it)
        })
    }

    /// Whether a word is the row `none`, or no word at all.
    pub(super) fn is_none(&mut self, word: Value) -> Value {
        let none = self.word(&"none".into());
        let [is_empty, is_none] = [0, none].map(|number| self.ir.is(word, number));
        self.ir.or(is_empty, is_none)
    }

    pub(super) fn as_words(&mut self, list: Val, at: &Span) -> Result<Words> {
        match list {
            Val::Words(words) => Ok(words),
            Val::List(items) if !items.iter().all(|item| self.is_closed(item)) => {
                let word = |item| self.scalar(item, at).and_then(|word| self.fit(word, Kind::Word, at));
                items.into_iter().map(word).collect::<Result<_>>().map(Words::Placed)
            }
            other => self.packed(other, at).map(Words::Packed),
        }
    }

    /// A list of words, as one word.
    pub(super) fn packed(&mut self, list: Val, at: &Span) -> Result<Value> {
        match list {
            Val::Words(Words::Packed(list)) | Val::Scalar(Scalar { value: list @ ZERO, .. }) => Ok(list),
            Val::Scalar(Scalar { value, kind: Kind::Word }) if self.ir.constants_of(value).is_some() => {
                Ok(value)
            }
            Val::List(items) => {
                let text = |item: &Val| match item {
                    &Val::Scalar(item) if let Some(Constant::Word(word)) = self.known(item) => Ok(word),
                    _ => Err(unwritten(at)),
                };
                let text = items.iter().map(text).collect::<Result<Vec<_>>>()?.join(", ");
                let number = self.word(&text.into());
                Ok(self.ir.int(number))
            }
            _ => Err(unwritten(at)),
        }
    }

    /// An operation on a list of words. `None` leaves it to a site.
    pub(super) fn on_words(&mut self, op: &Op, operands: &[Val], at: &Span) -> Result<Option<Val>> {
        Ok(Some(match (op, operands) {
            (Op::Pool(PoolOp::Pack), [list]) => Val::of(self.packed(list.clone(), at)?, Kind::Word),
            (Op::Pool(PoolOp::Unpack), [word]) => {
                let word = self.scalar(word.clone(), at)?;
                Val::Words(Words::Packed(self.fit(word, Kind::Word, at)?))
            }
            (Op::Pool(PoolOp::Size), [Val::Words(list)]) => Val::whole(self.size_of(list)),
            (Op::Pool(PoolOp::Count(Math::Equal)), [Val::Words(list), Val::Scalar(word)])
                if word.kind == Kind::Word =>
            {
                Val::whole(self.count_of(list, word.value))
            }
            (Op::Pool(PoolOp::NthWord) | Op::Item, [Val::Words(list), position])
                if !self.inputs.per_die() =>
            {
                let (position, size) = (self.as_whole(position.clone(), at)?, self.size_of(list));
                let (before, after) = (self.ir.less(position, ONE), self.ir.less(size, position));
                let outside = self.ir.or(before, after);
                self.fail_if(outside, || Fault::At(no_such_word, at.clone()));
                let position = self.ir.whole(WholeOp::Max, position, ONE);
                let place = self.ir.offset(position, -1);
                Val::of(self.word_at(list, place), Kind::Word)
            }
            _ => return Ok(None),
        }))
    }

    /// The field that `rule` looks up, for the row that is its argument. All answers that read nothing make one table.
    pub(super) fn row_field(&mut self, rule: &Rule, at: &Span) -> Result<Val> {
        let row = self.scalar(self.frame.locals[0].clone(), at)?;
        let row = self.fit(row, Kind::Word, at)?;
        let (rows, answers): (Vec<_>, Vec<&Expr>) = rule.answers().unzip();
        let number = |(answer, row): (usize, Option<&Constant>)| match row? {
            Constant::Word(row) => Some((self.word(row), answer)),
            _ => None,
        };
        let by_row: rustc_hash::FxHashMap<i64, usize> =
            rows.into_iter().enumerate().filter_map(number).collect();
        let (mut options, mut runs, mut open, mut cases) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        // Where each answer is among the options, or else among the open ones.
        let mut places = vec![None; answers.len()];
        let possible = self.possible(row);
        for &word in &possible {
            let answer = by_row.get(&word).copied().unwrap_or(answers.len() - 1);
            let place =
                places[answer].get_or_insert_with(|| match self.aside(|this| this.expr(answers[answer])) {
                    (Ok(value), code) if code.is_empty() && self.is_closed(&value) => {
                        (options.push(without_roller(value)), Ok(options.len() - 1)).1
                    }
                    _ => (open.push(answers[answer]), Err(open.len() as i64)).1,
                });
            runs.extend(place.ok().map(|option| (word, option)));
            cases.push((word, place.err().unwrap_or(0)));
        }
        let (case, row) = (self.by_word(row, cases), self.clamped(row, 0, possible[possible.len() - 1]));
        self.switch(case, i64::from(options.is_empty())..open.len() as i64 + 1, at, &mut |this, case| {
            match case {
                0 => this.table(row, runs.clone(), options.clone(), at),
                _ => this.expr(open[case as usize - 1]),
            }
        })
    }
}
