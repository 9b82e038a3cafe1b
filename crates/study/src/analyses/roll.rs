//! A `[roll]` study: the odds of one expression in each cell.

use std::sync::Arc;

use quintain_dice::{DiceError, Odds, Sampling, Shape, odds};
use quintain_engine::{Stop, Watch};
use quintain_lang::Diagnostic;
use quintain_results::Prominence::{Headline, Notable, Stored};
use quintain_results::{About, ColumnSpec, Estimate, Kind, Table, Tables, Type, Value};

use crate::analyses::Analysis;
use crate::analyses::columns::{distribution_table, method_column, push_distribution};
use crate::analyses::progress::Progress;
use crate::input::toml::Node;
use crate::limits;
use crate::scenario::Scenario;
use crate::scenario::cell::Cell;
use crate::setup::CellSetup;
use crate::statistics::{Sample, Spread};
use crate::sweep::keys;

pub(crate) struct Roll {
    /// Whether every cell's expression is true or false, so that its mean is a chance.
    is_test: bool,
    /// With no rows.
    tables: Tables,
}

impl Roll {
    pub(crate) fn read(scenario: &Scenario) -> Result<Self, Diagnostic> {
        scenario.document.get("roll").map(|roll| roll.only_keys(&keys::ROLL)).transpose()?;
        // Only an axis of words or cases can change what kind of expression it is.
        let sweep = &scenario.sweep;
        let named = sweep.axes.iter().filter(|axis| !matches!(axis.holds, Type::Int | Type::Real));
        let is_test = (0..named.map(|axis| axis.len()).max().unwrap_or(1)).all(|choice| {
            let cell = scenario.cell(sweep.cell(|axis| choice % axis.len()));
            expression(&cell)
                .and_then(|node| cell.term(node))
                .is_ok_and(|term| term.shape(&[]) == Ok(Shape::Truth))
        });
        let tables =
            [("summary".into(), summary_table(is_test)), ("distribution".into(), distribution_table())];
        Ok(Self { is_test, tables: tables.into() })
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
        let figures =
            odds.numbers().zip(odds.mean().zip(odds.sd())).map_or([None; 6], |(numbers, (mean, sd))| {
                let spread = Spread::new(&numbers, sample).summed(mean, sd);
                let mean = if self.is_test { sample.share(mean) } else { spread.mean() };
                let [least, most] = spread.ends().map_or([None; 2], |ends| ends.map(Some));
                let zero = odds.chance_of_zero().map(|zero| sample.share(zero));
                [Some(mean), Some(spread.sd()), zero, least, most, spread.percentile(0.5)]
            });
        let mut tables = self.tables.clone();
        for (name, table) in &mut tables {
            match name.as_str() {
                "summary" => table.push_row(
                    figures
                        .into_iter()
                        .flat_map(Estimate::entries)
                        .chain([odds.rolls.into(), sample.method()]),
                ),
                _ => push_distribution(table, "value", &outcomes, sample),
            }
        }
        tables
    }
}

impl Analysis for Roll {
    fn describe(&self, about: &mut About) {
        about.kind = Kind::Roll;
    }

    fn tables(&self) -> Tables {
        self.tables.clone()
    }

    fn setups(&self, cell: &Cell) -> Result<Vec<Arc<CellSetup>>, Diagnostic> {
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
        let (outcomes, cells) = (odds.outcomes.len() as u64, cell.scenario.sweep.cells());
        if outcomes > limits::SWEPT_OUTCOMES && outcomes * cells > limits::LARGE_OUTCOMES && cells > 1 {
            let [outcomes, most] = [outcomes, limits::SWEPT_OUTCOMES].map(quintain_results::format::count);
            return Err(Diagnostic::error(format!(
                "this roll has {outcomes} outcomes: in a sweep, the limit is {most}"
            ))
            .at(&expression.at)
            .help("group them, as `(…) // 100` does, or run one cell at a time with `--set`")
            .into());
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

fn summary_table(is_test: bool) -> Table {
    let mean = match is_test {
        true => ColumnSpec::share("mean").labelled("chance").phrased("the chance"),
        false => ColumnSpec::mean("mean").phrased("the mean result"),
    };
    // Of a test, the chance says it all.
    let (spread, zero) = if is_test { (Stored, Stored) } else { (Headline, Notable) };
    Table::new([
        mean.shown(Headline),
        ColumnSpec::mean("sd").labelled("standard deviation").phrased("the standard deviation").shown(spread),
        ColumnSpec::share("p_zero").labelled("chance of zero").phrased("the chance of a zero").shown(zero),
        ColumnSpec::steps("min", Type::Real).labelled("lowest").shown(spread),
        ColumnSpec::steps("max", Type::Real).labelled("highest").shown(spread),
        ColumnSpec::steps("median", Type::Real).phrased("the median").shown(spread),
        ColumnSpec::trials("rolls"),
        method_column(),
    ])
}
