//! The odds for programs and spreadsheets: every outcome, at full precision.

use quintain_dice::Value;
use quintain_results::{Table, Type, Value as Entry};
use serde::Serialize;

use super::Answer;
use super::rows::Chances;

/// What `--format json` prints.
#[derive(Serialize)]
pub struct Record<'a> {
    expression: &'a str,
    method: &'static str,
    mean: Option<f64>,
    sd: Option<f64>,
    #[serde(flatten)]
    sample: Option<Sample>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<String>>,
    outcomes: Vec<Outcome>,
}

#[derive(Serialize)]
struct Sample {
    rolls: u64,
    mean_low: Option<f64>,
    mean_high: Option<f64>,
}

#[derive(Serialize)]
struct Outcome {
    value: serde_json::Value,
    p: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    p_low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    p_high: Option<f64>,
}

fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Int(whole) => (*whole).into(),
        Value::Word(word) => (**word).into(),
        Value::List(items) => items.iter().map(json).collect(),
        _ => value.number().into(),
    }
}

impl Answer {
    pub fn record(&self, explained: bool) -> Record<'_> {
        let (odds, (mean_low, mean_high)) = (&self.odds, self.mean_interval().unzip());
        let outcome = |(value, p): &(Value, f64)| {
            let (p_low, p_high) = self.interval(*p).unzip();
            Outcome { value: json(value), p: *p, p_low, p_high }
        };
        Record {
            expression: &self.expression,
            method: odds.method(),
            mean: odds.mean(),
            sd: odds.sd(),
            sample: odds.rolls.map(|rolls| Sample { rolls, mean_low, mean_high }),
            explanation: explained.then(|| self.steps()),
            outcomes: odds.outcomes.iter().map(outcome).collect(),
        }
    }
}

/// What `--format csv` prints.
pub fn table(answers: &[Answer]) -> Table {
    let any_real = answers
        .iter()
        .flat_map(|answer| &answer.odds.outcomes)
        .any(|outcome| matches!(outcome.0, Value::Real(_)));
    let opening = [
        ("expression", Type::Text),
        ("value", if any_real { Type::Real } else { Type::Int }),
        ("label", Type::Text),
    ];
    let figures =
        ["p", "at_least", "at_most", "p_low", "p_high", "mean", "sd"].map(|name| (name, Type::Real));
    let mut table = Table::with_columns(opening.into_iter().chain(figures).chain([("method", Type::Text)]));
    for answer in answers {
        let [expression, method] = [answer.expression.as_str(), answer.odds.method()].map(Entry::from);
        let (mean, sd, chances) = (answer.odds.mean(), answer.odds.sd(), Chances::of(&answer.odds));
        for (at, (value, p)) in answer.odds.outcomes.iter().enumerate() {
            let (value, label) = match *value {
                Value::Int(whole) if !any_real => (Entry::Int(whole), Entry::Null),
                _ if value.number().is_some() => (value.number().into(), Entry::Null),
                _ => (Entry::Null, value.to_string().as_str().into()),
            };
            let (low, high) = answer.interval(*p).unwrap_or((*p, *p));
            let [at_least, at_most] =
                [chances.from(at), chances.before(at + 1)].map(|chance| mean.and(Some(chance)));
            let figures = [Some(*p), at_least, at_most, Some(low), Some(high), mean, sd].map(Entry::from);
            table.push_row(
                [expression.clone(), value, label].into_iter().chain(figures).chain([method.clone()]),
            );
        }
    }
    table
}
