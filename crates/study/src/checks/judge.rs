//! Judges one check in each of its cases: a row of its table, or one value of each column under `each`.

use quintain_dice::{Op, Term, Value};
use quintain_results::{Estimate, Results};

use super::formula::{Known, evaluate, is_comparison, parts};
use super::rows::{describe, keys};
use super::{Check, Input};
use crate::statistics::noise::stretch_for;

/// From worst to best. A check gets the worst of its cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ruling {
    Refuted,
    Undefined,
    TooClose,
    Holds,
}

impl Ruling {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Refuted => "refuted",
            Self::Undefined => "undefined",
            Self::TooClose => "too close to call",
            Self::Holds => "holds",
        }
    }
}

pub(super) struct Case {
    /// Empty if it is the only one.
    pub name: String,
    pub ruling: Ruling,
    pub inputs: Vec<Known>,
}

/// Something worth showing of each case: a figure, a column, or a side of a comparison.
pub(super) struct Measure {
    pub name: String,
    /// The column that it is read from, if it is not worked out.
    pub column: Option<String>,
    /// The plain number that it is compared with.
    pub bound: Option<f64>,
    term: Term,
}

impl Measure {
    pub(super) fn of(&self, case: &Case) -> Option<Estimate> {
        evaluate(&self.term, &case.inputs).number()
    }
}

impl Check {
    /// The error is what keeps it from being measured.
    pub(super) fn judge(&self, results: &Results) -> Result<Vec<Case>, String> {
        let whole = results
            .tables
            .get(&self.table)
            .ok_or(format!("this run has no table `{}` to read", self.table))?;
        let mut rows = self.filter.rows(whole);
        let mut named_by = keys(results, &self.table, whole);
        if self.inputs.iter().all(|input| input.figure().is_some()) {
            rows =
                whole.select(&rows).groups(&self.each).into_iter().map(|(_, alike)| rows[alike[0]]).collect();
            named_by = self.each.iter().map(String::as_str).collect();
        }
        if rows.is_empty() {
            return Err(format!("it picks no row of the table `{}`", self.table));
        }
        let mut readers: Vec<Box<dyn Fn(usize) -> Known>> = Vec::new();
        for input in &self.inputs {
            readers.push(match input {
                Input::Column(column) => Box::new(Known::reader(whole, column)),
                Input::Figure(figure) => {
                    let picked = figure.pick(&results.tables, &self.each)?;
                    Box::new(move |row| {
                        let key: Vec<_> = picked.by.iter().map(|column| whole.value(column, row)).collect();
                        picked.figures.get(&key).cloned().unwrap_or(Known::Undefined)
                    })
                }
            });
        }
        // To hold, it must hold in every case. To be refuted it need fail in only one, which luck has many
        // chances to arrange, so that takes wider intervals.
        let stretch = stretch_for(rows.len());
        let case = |row: usize| {
            let inputs: Vec<Known> = readers.iter().map(|read| read(row)).collect();
            let wider: Vec<Known> = inputs.iter().map(|input| input.stretched(stretch)).collect();
            let ruling = match [&inputs, &wider].map(|inputs| evaluate(&self.term, inputs).number()) {
                [Some(truth), _] if truth.low > 0.0 => Ruling::Holds,
                [_, Some(truth)] if truth.high == 0.0 => Ruling::Refuted,
                [Some(_), _] => Ruling::TooClose,
                [None, _] => Ruling::Undefined,
            };
            Case { name: describe(whole, &named_by, row), ruling, inputs }
        };
        Ok(rows.into_iter().map(case).collect())
    }

    /// The sides of its comparisons, then the figures and columns that they are made of.
    pub(super) fn measures(&self) -> Vec<Measure> {
        let mut sides: Vec<(Term, Option<f64>)> = Vec::new();
        let mut waiting = vec![&self.term];
        while let Some(term) = waiting.pop() {
            match term {
                Term::Call(Op::Math(math), operands) if is_comparison(*math) && operands.len() == 2 => {
                    let constants = [0, 1].map(|side| constant(&operands[side]));
                    let varying = [0, 1].into_iter().filter(|&side| constants[side].is_none());

                    sides.extend(varying.map(|side| (operands[side].clone(), constants[1 - side])));
                }
                Term::Let { .. } => {}
                _ => waiting.extend(parts(term).into_iter().flatten().rev()),
            }
        }
        let mut measures: Vec<Measure> = Vec::new();
        for (term, bound) in
            sides.into_iter().chain((0..).take(self.inputs.len()).map(|input| (Term::Input(input), None)))
        {
            if measures.iter().all(|known| known.term != term) {
                let spelt = term.map_inputs(&mut |input| {
                    Term::Const(Value::Word(self.inputs[input as usize].names().0.into()))
                });
                let column = if let Term::Input(input) = term {
                    Some(self.inputs[input as usize].names().1.into())
                } else {
                    None
                };
                measures.push(Measure { name: spelt.to_string().replace('"', ""), column, bound, term });
            }
        }
        measures
    }
}

fn constant(term: &Term) -> Option<f64> {
    let mut reads_inputs = false;
    term.map_inputs(&mut |input| {
        reads_inputs = true;
        Term::Input(input)
    });
    if reads_inputs { None } else { evaluate(term, &[]).number().map(|number| number.value) }
}
