//! Works out a condition on figures that are only known to lie in intervals.
//!
//! Each step keeps the least and the most that its result could be, so a truth comes out as certainly 0,
//! certainly 1, or either. That assumes nothing of how the figures' errors are related.

use std::sync::Arc;

use quintain_dice::{Math, Op, Term, Value, Var};
use quintain_lang::{Diagnostic, term_with_inputs};
use quintain_results::{Estimate, Table, Value as Entry};

use crate::input::toml::Node;
use crate::statistics::noise;

/// Exact results that differ by less than this share of their size are equal.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Known {
    Number(Estimate),
    Word(Arc<str>),
    Undefined,
}

impl Known {
    pub(super) fn number(&self) -> Option<Estimate> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Reads a column row by row, with its interval if it has one, widened for so many `chances`.
    pub(super) fn reader<'a>(
        table: &'a Table,
        column: &'a str,
        chances: Option<usize>,
    ) -> impl Fn(usize) -> Self {
        let estimates = noise::reader(table, column, chances);
        move |row| estimates(row).map_or_else(|| table.value(column, row).into(), Self::Number)
    }
}

impl From<Entry> for Known {
    fn from(entry: Entry) -> Self {
        match entry {
            Entry::Text(text) => Self::Word(text),
            Entry::Bool(truth) => Self::Number(Estimate::exact(truth.into())),
            other => other.number().map_or(Self::Undefined, |number| Self::Number(Estimate::exact(number))),
        }
    }
}

/// A condition, and those of `names` that it reads, which are its inputs in that order. It may also read `values`.
pub(super) fn read(
    node: &Node,
    names: &[&str],
    values: &[(&str, f64)],
) -> Result<(Term, Vec<String>), Diagnostic> {
    let text = node.formula()?;
    let mut read: Vec<String> = Vec::new();
    let values: Vec<_> = values.iter().filter(|(name, _)| !names.contains(name)).collect();
    let all: Vec<&str> = names.iter().copied().chain(values.iter().map(|&&(name, _)| name)).collect();
    let term = term_with_inputs(&text, &all)?.map_inputs(&mut |input| {
        let Some(&name) = names.get(input as usize) else {
            return Term::Const(Value::Real(values[input as usize - names.len()].1));
        };
        let place = read.iter().position(|known| known == name).unwrap_or_else(|| {
            read.push(name.into());
            read.len() - 1
        });
        Term::Input(place as u32)
    });
    if !is_arithmetic(&term) {
        let fault = Diagnostic::error("a condition cannot hold dice or lists").at(&text);
        return Err(fault.help("put dice in quotes to compare them as text, as in weapon == \"2d8\""));
    }
    if !is_truth(&term) {
        let fault = Diagnostic::error("this is a number, not a condition").at(&text);
        return Err(fault.help("compare it with something, as in `win_a < 0.6` or `reached == true`"));
    }
    Ok((term, read))
}

fn is_arithmetic(term: &Term) -> bool {
    parts(term).is_some_and(|parts| parts.into_iter().all(is_arithmetic))
}

fn is_truth(term: &Term) -> bool {
    match term {
        Term::Call(Op::Math(math), _) => math.is_comparison() || *math == Math::Not,
        Term::Choose { options, .. } => options.iter().all(is_truth),
        Term::Let { body, .. } => is_truth(body),
        _ => matches!(term, Term::Const(Value::Int(0 | 1))),
    }
}

/// The terms directly inside one, or `None` if it is more than arithmetic and choices.
pub(super) fn parts(term: &Term) -> Option<Vec<&Term>> {
    match term {
        Term::Const(Value::Int(_) | Value::Real(_) | Value::Word(_)) | Term::Input(_) | Term::Var(_) => {
            Some(Vec::new())
        }
        Term::Let { value, body, .. } => Some(vec![value, body]),
        Term::Choose { index, options } => Some(std::iter::once(&**index).chain(options.iter()).collect()),
        Term::Call(Op::Math(_), operands) => Some(operands.iter().collect()),
        _ => None,
    }
}

pub(super) fn evaluate(term: &Term, inputs: &[Known]) -> Known {
    Scope { inputs, bound: Vec::new() }.evaluate(term)
}

struct Scope<'a> {
    inputs: &'a [Known],
    bound: Vec<(Var, Known)>,
}

impl Scope<'_> {
    fn evaluate(&mut self, term: &Term) -> Known {
        let number = match term {
            Term::Const(Value::Word(word)) => return Known::Word(word.clone()),
            Term::Const(value) => value.number().map(Estimate::exact),
            Term::Input(input) => return self.inputs[*input as usize].clone(),
            Term::Var(var) => {
                return self
                    .bound
                    .iter()
                    .rfind(|(known, _)| known == var)
                    .map_or(Known::Undefined, |bound| bound.1.clone());
            }
            Term::Let { var, value, body } => {
                let value = self.evaluate(value);
                self.bound.push((*var, value));
                let result = self.evaluate(body);
                self.bound.pop();
                return result;
            }
            Term::Choose { index, options } => {
                return self.choose(index, options).unwrap_or(Known::Undefined);
            }
            Term::Call(Op::Math(math), operands) => {
                let operands: Vec<Known> = operands.iter().map(|operand| self.evaluate(operand)).collect();
                apply(*math, &operands)
            }
            _ => None,
        };
        number.filter(|number| number.value.is_finite()).map_or(Known::Undefined, Known::Number)
    }

    fn choose(&mut self, index: &Term, options: &[Term]) -> Option<Known> {
        let index = self.evaluate(index).number()?;
        let chosen = self.evaluate(options.get(index.value as usize)?);
        let Known::Number(mut result) = chosen else { return Some(chosen) };
        for (place, option) in options.iter().enumerate() {
            if place as f64 != index.value && index.covers(place as f64) {
                let other = self.evaluate(option).number()?;
                (result.low, result.high) = (result.low.min(other.low), result.high.max(other.high));
            }
        }
        Some(Known::Number(result))
    }
}

fn apply(math: Math, operands: &[Known]) -> Option<Estimate> {
    match operands {
        [Known::Word(one), Known::Word(other)] if matches!(math, Math::Equal | Math::NotEqual) => {
            Some(Estimate::exact(f64::from((one == other) == (math == Math::Equal))))
        }
        [only] => Some(bounds(math, only.number()?, Estimate::exact(0.0))),
        [first, others @ ..] => others
            .iter()
            .try_fold(first.number()?, |result, other| Some(bounds(math, result, other.number()?))),
        [] => None,
    }
}

fn bounds(math: Math, one: Estimate, other: Estimate) -> Estimate {
    let at = |one: f64, other: f64| {
        let gap = (one - other).abs();
        let level =
            math.is_comparison() && gap.is_finite() && gap <= ROUNDING * one.abs().max(other.abs()).max(1e-3);
        math.real(one, if level { one } else { other })
    };
    let value = at(one.value, other.value);
    let anything = Estimate { value, low: f64::NEG_INFINITY, high: f64::INFINITY };
    match math {
        _ if one.is_exact() && other.is_exact() => return Estimate::exact(value),
        Math::Divide | Math::FloorDivide if other.covers(0.0) => return anything,
        Math::Modulo if !bounds(Math::FloorDivide, one, other).is_exact() => return anything,
        Math::Sin | Math::Cos => {
            let reach = (one.high - one.value).max(one.value - one.low).to_radians();
            return Estimate { value, low: value - reach, high: value + reach };
        }
        _ => {}
    }
    // The rest take their extremes at the ends of the intervals, at zero, or where the two operands meet.
    let firsts = [one.low, one.high, 0.0, other.low, other.high].map(|point| point.clamp(one.low, one.high));
    let results = firsts.into_iter().flat_map(|first| {
        [other.low, other.high, first.clamp(other.low, other.high)].map(|second| at(first, second))
    });
    results.fold(Estimate::exact(value), |sum, result| Estimate {
        value,
        low: sum.low.min(result),
        high: sum.high.max(result),
    })
}
