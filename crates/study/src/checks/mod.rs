//! `[[expect]]` and `[[claim]]`: conditions on a study's tables, judged with their sampling error.

pub(crate) mod diff;
mod figure;
mod filter;
mod formula;
mod judge;
mod tell;

use std::collections::HashSet;

use quintain_dice::Term;
use quintain_lang::{Diagnostic, Span};
use quintain_results::format::Unit;
use quintain_results::{About, ColumnSpec, Results, Table, Tables, format};

use crate::analyses::Verdict;
use crate::input::text::unknown;
use crate::input::toml::Node;
use crate::limits;
use crate::scenario::Scenario;
use crate::sweep::Axis;
use crate::sweep::keys::Key;
use figure::Figure;
use filter::Filter;

const KEYS: [&str; 6] = ["says", "that", "where", "table", "each", "figures"];

pub(crate) struct Checks {
    checks: Vec<Check>,
    /// Whether `--set` may have taken away the cells that a check is about.
    is_narrowed: bool,
}

struct Check {
    /// `expect` or `claim`.
    kind: &'static str,
    /// Among those of its kind, from 1.
    number: usize,
    says: Option<String>,
    that: Span,
    term: Term,
    inputs: Vec<Input>,
    table: String,
    filter: Filter,
    each: Vec<String>,
}

enum Input {
    Figure(Figure),
    /// Of the check's own table, which is then judged row by row.
    Column(String),
}

/// What a check may refer to.
struct Context<'a> {
    tables: &'a Tables,
    /// Those whose values are all known.
    axes: &'a [Axis],
    /// The numbers under `[values]` that are the same in every cell.
    values: Vec<(&'a str, f64)>,
}

impl Checks {
    /// `tables` are all those that the study can have, with their axes.
    pub(crate) fn read(scenario: &Scenario, tables: &Tables, about: &About) -> Result<Self, Diagnostic> {
        let is_narrowed =
            about.overrides.iter().any(|set| !set.starts_with("fights=") && !set.starts_with("seed="));
        let axes = if is_narrowed { &[][..] } else { &scenario.sweep.axes };
        let context = Context { tables, axes, values: constants(scenario) };
        let mut checks = Vec::new();
        for kind in ["claim", "expect"] {
            for (place, node) in scenario.document.get(kind).map_or(&[][..], Node::list).iter().enumerate() {
                limits::within(place + 1, limits::READINGS, &format!("[[{kind}]] tables"), &node.at)?;
                let check = Check::read(kind, place + 1, node, &context)?;
                check.refuse_percentages(tables)?;
                checks.push(check);
            }
        }
        Ok(Self { checks, is_narrowed })
    }

    /// The tables that judging them reads.
    pub(crate) fn tables(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().flat_map(|check| {
            let of_figures = check.inputs.iter().filter_map(|input| Some(input.figure()?.table.as_str()));
            of_figures.chain([check.table.as_str()])
        })
    }

    /// The tables that judging them makes.
    pub(crate) fn own_tables(&self) -> impl Iterator<Item = &str> {
        ["checks", "check_figures"].into_iter().filter(|_| !self.checks.is_empty())
    }

    /// Adds those tables, and whatever there is to warn of or to fail.
    pub(crate) fn judge(&self, results: &mut Results, verdict: &mut Verdict) {
        let judged = |check: &'_ Check| results.tables.get(&check.table).map(|table| check.case_keys(table));
        let keys: Vec<ColumnSpec> = self.checks.iter().filter_map(judged).flatten().collect();
        let (mut checks, mut figures) = tell::empty_tables(&keys);
        for check in &self.checks {
            let judged = check.judge(results);
            check.tabulate(judged.as_deref().unwrap_or_default(), &mut checks, &mut figures);
            check.tell(judged.as_deref(), self.is_narrowed, verdict);
        }
        results.tables.extend(self.own_tables().map(String::from).zip([checks, figures]));
    }
}

impl Check {
    fn read(kind: &'static str, number: usize, node: &Node, context: &Context) -> Result<Self, Diagnostic> {
        node.only_keys(&KEYS)?;
        let that = node.get("that").ok_or_else(|| {
            let fault = Diagnostic::error(format!("this [[{kind}]] has no `that`")).at(&node.at);
            fault.help("add the condition, as in `that = \"win_a < 0.6\"`")
        })?;
        let (table, columns) = context.table(node.get("table"), "summary")?;
        let written = node.get("figures").map_or(Ok(&[][..]), Node::entries)?;
        limits::within(written.len(), limits::READINGS, "figures", &node.at)?;
        let mut figures = written
            .iter()
            .map(|field| Figure::read(field, &table, context))
            .collect::<Result<Vec<_>, _>>()?;
        let is_figure = |name: &str| written.iter().any(|field| field.name == name);
        let names = written
            .iter()
            .map(|field| field.name.as_str())
            .chain(columns.names().filter(|name| !is_figure(name)));
        let (term, read) = formula::read(that, &names.collect::<Vec<_>>(), &context.values)?;
        let mut input = |name: String| match figures.iter().position(|figure| figure.name == name) {
            Some(place) => Input::Figure(figures.remove(place)),
            None => Input::Column(name),
        };
        let mut inputs: Vec<Input> = read.into_iter().map(&mut input).collect();
        // Figures that the condition leaves out are still measured, for the report.
        inputs.extend(figures.into_iter().map(Input::Figure));
        let each = node.get("each").map_or(&[][..], Node::list).iter().map(|name| column_of(columns, name));
        Ok(Self {
            says: node.get("says").map(|says| says.text().map(String::from)).transpose()?,
            that: that.formula()?,
            filter: Filter::read(node.get("where"), columns, context)?,
            each: each.collect::<Result<_, _>>()?,
            kind,
            number,
            term,
            inputs,
            table,
        })
    }

    /// `win_a < 60` would hold for ever, and guard nothing.
    fn refuse_percentages(&self, tables: &Tables) -> Result<(), Diagnostic> {
        let is_summed = self.inputs.iter().filter_map(Input::figure).any(Figure::is_sum);
        for measure in self.measures().into_iter().filter(|_| !is_summed) {
            if let Some((input, bound)) = measure.input.map(|input| &self.inputs[input]).zip(measure.bound)
                && let (column, table) =
                    (input.names().1, input.figure().map_or(&self.table, |figure| &figure.table))
                && tables[table].spec(column).is_some_and(|spec| spec.unit == Unit::Percent)
                && bound > 1.0
            {
                let (bound, share) = (format::number(bound), format::number(bound / 100.0));
                return Err(Diagnostic::error(format!(
                    "`{column}` is a share from 0 to 1, so it is never near {bound}"
                ))
                .at(&self.that)
                .help(format!("write {share} or {bound}%")));
            }
        }
        Ok(())
    }
}

impl Input {
    fn figure(&self) -> Option<&Figure> {
        match self {
            Self::Figure(figure) => Some(figure),
            Self::Column(_) => None,
        }
    }

    /// What the condition calls it, and the column that it comes from.
    fn names(&self) -> (&str, &str) {
        match self {
            Self::Figure(figure) => (&figure.name, &figure.column),
            Self::Column(column) => (column, column),
        }
    }
}

impl Context<'_> {
    fn table(&self, name: Option<&Node>, usual: &str) -> Result<(String, &Table), Diagnostic> {
        let Some(name) = name else { return Ok((usual.into(), &self.tables[usual])) };
        let found = self.tables.get_key_value(&*name.text()?).map(|(name, table)| (name.clone(), table));
        found.ok_or_else(|| unknown("table", &name.label(), &name.at, self.tables.keys().map(String::as_str)))
    }
}

fn constants(scenario: &Scenario) -> Vec<(&str, f64)> {
    let swept: HashSet<Key> = scenario.sweep.settings().map(|setting| setting.key).collect();
    let first = scenario.cell(0);
    let names = scenario.values.iter().filter(|&name| !swept.contains(&Key::Value(name.clone())));
    names.filter_map(|name| Some((name.as_str(), first.value(name)?.as_number()?))).collect()
}

fn column_of(table: &Table, name: &Node) -> Result<String, Diagnostic> {
    let text = name.text()?;
    match table.column(&text) {
        Some(_) => Ok(text.into()),
        None => Err(unknown("column", &text, &name.at, table.names())),
    }
}
