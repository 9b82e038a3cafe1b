//! Judges one check in each of its cases: a row of its table, or one value of each column under `each`.

use quintain_dice::{Math, Op, Term, Value};
use quintain_results::{ColumnSpec, Estimate, Results, Table, Value as Entry};

use super::formula::{Known, evaluate, parts};
use super::{Check, Input};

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
    /// The columns that tell it from the others, with their values. Empty if it is the only one.
    pub settings: Vec<(String, Entry)>,
    pub ruling: Ruling,
    pub inputs: Vec<Known>,
}

impl Case {
    /// As in `level = 5, weapon = 2d8`.
    pub(super) fn name(&self) -> String {
        self.settings.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
    }
}

/// Something worth showing of each case: a figure, a column, or a side of a comparison.
pub(super) struct Measure {
    pub name: String,
    /// The input that it is, if it is not worked out.
    pub input: Option<usize>,
    /// The plain number that it is compared with.
    pub bound: Option<f64>,
    term: Term,
}

impl Measure {
    pub(super) fn of(&self, case: &Case) -> Option<Estimate> {
        evaluate(&self.term, &case.inputs).number()
    }

    /// How it is worked out, for a report to put in words, with its two inputs if it has just two.
    pub(super) fn form(&self) -> (&'static str, Option<[usize; 2]>) {
        let pair = |term: &Term, wanted: Math| match term {
            Term::Call(Op::Math(math), operands) if *math == wanted => match operands[..] {
                [Term::Input(first), Term::Input(second)] => Some([first as usize, second as usize]),
                _ => None,
            },
            _ => None,
        };
        let gap = match &self.term {
            Term::Call(Op::Math(Math::Abs), operands) => pair(&operands[0], Math::Subtract),
            _ => None,
        };
        let pairs = [
            ("ratio", pair(&self.term, Math::Divide)),
            ("difference", pair(&self.term, Math::Subtract)),
            ("gap", gap),
        ];
        pairs.into_iter().find(|(_, inputs)| inputs.is_some()).unwrap_or(match self.input {
            Some(_) => ("read", None),
            None if self.bound.is_some() && inputs_read(&self.term) > 1 => ("formula", None),
            None => ("step", None),
        })
    }
}

type Reader<'a> = Box<dyn Fn(usize) -> Known + 'a>;

impl Check {
    /// Whether it is judged once for each value under `each`, and not row by row.
    fn is_of_figures(&self) -> bool {
        self.inputs.iter().all(|input| input.figure().is_some())
    }

    /// The columns of its table that tell its cases apart.
    pub(super) fn case_keys(&self, table: &Table) -> Vec<ColumnSpec> {
        match self.is_of_figures() {
            true => self.each.iter().filter_map(|name| table.spec(name)).cloned().collect(),
            false => table.specs().filter(|spec| spec.is_key()).cloned().collect(),
        }
    }

    /// The error is what keeps it from being measured.
    pub(super) fn judge(&self, results: &Results) -> Result<Vec<Case>, String> {
        let whole = results
            .tables
            .get(&self.table)
            .ok_or(format!("this run has no table `{}` to read", self.table))?;
        let mut rows = self.filter.rows(whole);
        if self.is_of_figures() {
            rows =
                whole.select(&rows).groups(&self.each).into_iter().map(|(_, alike)| rows[alike[0]]).collect();
        }
        if rows.is_empty() {
            return Err(format!("it picks no row of the table `{}`", self.table));
        }
        // To hold, it must hold in every case. To be refuted it need fail in only one, which luck has many
        // chances to arrange, so that takes wider intervals.
        let is_sampled =
            |input: &&Input| input.figure().is_some() || whole.bounds(input.names().1)[0].is_some();
        let chances = rows.len() * self.inputs.iter().filter(is_sampled).count();
        let (plain, wide) =
            (self.readers(results, whole, None)?, self.readers(results, whole, Some(chances))?);
        let keys = self.case_keys(whole);
        let case = |row: usize| {
            let read = |readers: &[Reader]| readers.iter().map(|read| read(row)).collect::<Vec<_>>();
            let inputs = read(&plain);
            let ruling = match evaluate(&self.term, &inputs).number() {
                Some(truth) if truth.low > 0.0 => Ruling::Holds,
                None => Ruling::Undefined,
                _ if evaluate(&self.term, &read(&wide)).number().is_some_and(|truth| truth.high == 0.0) => {
                    Ruling::Refuted
                }
                _ => Ruling::TooClose,
            };
            let settings = keys.iter().map(|key| (key.name.clone(), whole.value(&key.name, row))).collect();
            Case { settings, ruling, inputs }
        };
        Ok(rows.into_iter().map(case).collect())
    }

    /// For each input, what it is in a row of `whole`, with an interval that is one of so many `chances`.
    fn readers<'a>(
        &'a self,
        results: &Results,
        whole: &'a Table,
        chances: Option<usize>,
    ) -> Result<Vec<Reader<'a>>, String> {
        let reader = |input: &'a Input| -> Result<Reader<'a>, String> {
            Ok(match input {
                Input::Column(column) => Box::new(Known::reader(whole, column, chances)),
                Input::Figure(figure) => {
                    let picked = figure.pick(&results.tables, &self.each, chances)?;
                    Box::new(move |row| {
                        let key: Vec<_> = picked.by.iter().map(|column| whole.value(column, row)).collect();
                        picked.figures.get(&key).cloned().unwrap_or(Known::Undefined)
                    })
                }
            })
        };
        self.inputs.iter().map(reader).collect()
    }

    /// The sides of its comparisons, then the figures and columns that they are made of.
    pub(super) fn measures(&self) -> Vec<Measure> {
        let mut sides: Vec<(Term, Option<f64>)> = Vec::new();
        let mut waiting = vec![&self.term];
        while let Some(term) = waiting.pop() {
            match term {
                Term::Call(Op::Math(math), operands) if math.is_comparison() && operands.len() == 2 => {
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
                let input = if let Term::Input(input) = term { Some(input as usize) } else { None };
                measures.push(Measure { name: spelt.to_string().replace('"', ""), input, bound, term });
            }
        }
        measures
    }
}

fn inputs_read(term: &Term) -> usize {
    let mut count = 0;
    term.map_inputs(&mut |input| {
        count += 1;
        Term::Input(input)
    });
    count
}

fn constant(term: &Term) -> Option<f64> {
    if inputs_read(term) > 0 { None } else { evaluate(term, &[]).number().map(|number| number.value) }
}
