//! A `[roll]` study: the odds of one expression in each cell.

use quintain_dice::{DiceError, Odds, Sampling, odds};
use quintain_engine::{Setup, Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::{About, Estimate, Kind, Table, Tables, Type, Value};

use crate::analyses::Analysis;
use crate::analyses::columns::{column, distribution_table, push_distribution};
use crate::analyses::progress::Progress;
use crate::input::toml::Node;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::statistics::{Sample, moments};
use crate::sweep::keys;

pub(crate) struct Roll;

impl Roll {
    pub(crate) fn read(scenario: &Scenario) -> Result<Self, Diagnostic> {
        scenario.document.get("roll").map(|roll| roll.only_keys(&keys::ROLL)).transpose().map(|_| Self)
    }

    fn tabulate(&self, odds: &Odds) -> Tables {
        let sample = Sample::of(odds.rolls);
        let entry = |outcome: &quintain_dice::Value| match outcome {
            quintain_dice::Value::Word(word) => Value::Text(word.clone()),
            quintain_dice::Value::List(_) => outcome.to_string().into(),
            _ => outcome.number().into(),
        };
        let outcomes: Vec<(Value, f64)> =
            odds.outcomes.iter().map(|(outcome, p)| (entry(outcome), *p)).collect();
        let mut row = vec![Value::Null; 12];
        if let (Some(numbers), Some(mean), Some(zero)) = (odds.numbers(), odds.mean(), odds.chance_of_zero())
        {
            let (_, variance, fourth) = moments(numbers.iter().copied());
            let figures =
                [sample.mean(mean, variance.sqrt()), sample.sd(variance, fourth), sample.share(zero)];
            let [least, most] = [numbers.first(), numbers.last()].map(|end| end.map(|&(value, _)| value));
            let ranks = [least, most, odds.median()].map(Value::from);
            row = figures.into_iter().flat_map(Estimate::entries).chain(ranks).collect();
        }
        let (mut summary, mut distribution) = (summary_table(), distribution_table());
        summary.push_row(row.into_iter().chain([odds.rolls.into(), sample.method()]));
        push_distribution(&mut distribution, "value", &outcomes, sample);
        [("summary".into(), summary), ("distribution".into(), distribution)].into()
    }
}

impl Analysis for Roll {
    fn describe(&self, about: &mut About) {
        about.kind = Kind::Roll;
    }

    fn tables(&self) -> Tables {
        [("summary".into(), summary_table()), ("distribution".into(), distribution_table())].into()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Setup>, Diagnostic> {
        cell.term(expression(cell)?).map(|_| Vec::new())
    }

    fn advance(&self, cell: &Cell, progress: &mut Progress, _: u64, watch: &Watch) -> Result<(), Stop> {
        if !watch(0) {
            return Err(Stop::Interrupted);
        }
        let expression = expression(cell)?;
        let term = cell.term(expression)?;
        let fault = |error: DiceError| Diagnostic::of_dice(&error, &expression.at);
        let asked = cell.scenario.document.get("fights").map(|_| cell.scenario.fights);
        // One roll is enough to learn that there is no exact answer.
        let rolls = if cell.scenario.exact { Some(1) } else { asked };
        let odds = odds(&term, Sampling { seed: cell.seed()?, rolls }).map_err(fault)?;
        if cell.scenario.exact && odds.rolls.is_some() {
            let fault =
                Diagnostic::error("this roll has too many cases to be solved exactly").at(&expression.at);
            return Err(fault.help("leave out --exact to sample it, or roll fewer dice").into());
        }
        *progress = Progress::Finished {
            fights: odds.rolls.map(|_| cell.scenario.fights),
            tables: self.tabulate(&odds),
        };
        Ok(())
    }
}

fn expression<'a>(cell: &'a Cell) -> Result<&'a Node, Diagnostic> {
    let expression = cell.require("roll", "expression", "\"2d6 + 1\"")?;
    let help = "to compare several, list them under [sweep], as in \"roll.expression\" = [\"2d6\", \"d12\"]";
    expression.text().map(|_| expression).map_err(|_| expression.expected("one expression").help(help))
}

fn summary_table() -> Table {
    let figures = ["mean", "sd", "p_zero"].into_iter().flat_map(Estimate::columns);
    let ranks = ["min", "max", "median"].into_iter().flat_map(|name| column(name, Type::Real));
    Table::with_columns(
        figures.chain(ranks).chain(column("rolls", Type::Int)).chain(column("method", Type::Text)),
    )
}
