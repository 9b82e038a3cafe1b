//! The numbers that a search varies, their ranges, and the budget that they share.

use quintain_dice::{Term, Value};
use quintain_lang::{Diagnostic, Span, term_with_inputs};
use quintain_results::{ColumnSpec, Type};

use super::range;
use crate::input::text::{fold, quoted};
use crate::input::toml::{Data, Node};
use crate::limits;
use crate::scenario::cell::Cell;
use crate::scenario::{Scenario, mentions};
use crate::sweep::keys::Key;
use crate::sweep::{Range, Setting};

pub(super) struct Varied {
    /// As written, which names its column.
    pub name: String,
    pub key: Key,
    pub at: Span,
    pub holds: Type,
    /// `None` takes `range`, which may differ from cell to cell.
    range: Option<Range>,
}

impl Varied {
    /// `vary` is one key, a list of them, or a table that gives each its range.
    pub(super) fn read_all(scenario: &Scenario) -> Result<Vec<Self>, Diagnostic> {
        let first = scenario.cell(0);
        let vary = first.require("tune", "vary", "\"rogue.hit_points\"")?;
        let shared =
            scenario.choices("tune", "range").iter().map(range::read).collect::<Result<Vec<_>, _>>()?;
        let mut written = Vec::new();
        for field in vary.dotted_fields() {
            written.push((field.name, field.at, Some(range::read(&field.node)?)));
        }
        for name in vary.list().iter().filter(|_| !vary.is_table()) {
            written.push((name.text()?.into(), name.at.clone(), None));
        }
        if written.is_empty() {
            return Err(Diagnostic::error("`vary` is empty")
                .at(&vary.at)
                .help("name a stat, a `count` or a value"));
        }
        if let Some(range) = first.get("tune", "range").filter(|_| vary.is_table()) {
            return Err(Diagnostic::error("`vary` gives every range already")
                .at(&range.at)
                .help("remove `range`"));
        }
        limits::within(written.len(), limits::TUNED, "numbers to vary", &vary.at)?;
        let mut all: Vec<Self> = Vec::new();
        for (name, at, range) in written {
            let key = scenario.key(&name, &at)?;
            let is_number = key.stat().is_some()
                || matches!(&key, Key::Character(_, name) if name == "count")
                || matches!(
                    key,
                    Key::Value(_)
                        | Key::Study("fight", "max_rounds" | "rounds" | "encounters" | "a.count" | "b.count")
                );
            let is_set = scenario.settings().any(|setting| setting.key == key);
            if !is_number || is_set || all.iter().any(|other| other.key == key) {
                return Err(Diagnostic::error(format!("{} cannot be tuned", quoted(&name))).at(&at).help(
                    "vary a stat, a `count` or one of [values], and leave it out of [sweep] and `--set`",
                ));
            }
            let holds = if range.iter().chain(&shared).all(Range::is_whole) { Type::Int } else { Type::Real };
            all.push(Self { name, key, at, holds, range });
        }
        Ok(all)
    }

    /// A formula writes Old Tom as `Old_Tom` or `old_tom`.
    fn in_formulas(&self) -> [String; 2] {
        match self.name.rsplit_once('.') {
            Some((who, stat)) => [who.replace([' ', '-'], "_"), fold(who)].map(|who| format!("{who}.{stat}")),
            None => [self.name.clone(), self.name.clone()],
        }
    }

    pub(super) fn range(&self, cell: &Cell) -> Result<Range, Diagnostic> {
        self.range.clone().map_or_else(|| range::read(cell.require("tune", "range", "\"5..90\"")?), Ok)
    }

    pub(super) fn labelled(&self, column: ColumnSpec) -> ColumnSpec {
        match self.key {
            Key::Study("fight", "a.count") => column.labelled("count on side a"),
            Key::Study("fight", "b.count") => column.labelled("count on side b"),
            _ => column,
        }
    }

    pub(super) fn setting(&self) -> Setting {
        Setting { key: self.key.clone(), at: self.at.clone(), node: Node::of_text(&self.name, &self.at) }
    }
}

/// What one cell's numbers may cost together.
pub(super) struct Budget {
    pub most: f64,
    pub at: Span,
    /// Of the numbers varied. Without one, the cost is their sum.
    cost: Option<(Term, Span)>,
}

impl Budget {
    pub(super) fn read(cell: &Cell, varied: &[Varied]) -> Result<Option<Self>, Diagnostic> {
        let Some(cost) = cell.get("tune", "cost") else {
            let budget = |node: &Node| {
                Ok(Self { most: cell.number(node, "budget")?, at: node.at.clone(), cost: None })
            };
            return cell.get("tune", "budget").map(budget).transpose();
        };
        let budget = cell.require("tune", "budget", "27")?;
        if !matches!(cost.data, Data::Text(_)) {
            return Err(cost
                .expected("a formula")
                .help("write it in quotes, as in \"2 * hero.skill + hero.ac\""));
        }
        let term = in_terms_of(varied, cost, cell)?;
        if term.is_random() {
            let fault = Diagnostic::error("`cost` cannot be rolled").at(&cost.at);
            return Err(fault.help("work it out from the numbers varied"));
        }
        let (most, at) = (cell.number(budget, "budget")?, budget.at.clone());
        Ok(Some(Self { most, at, cost: Some((term, cost.at.clone())) }))
    }

    pub(super) fn cost(&self, numbers: &[Node]) -> Result<f64, Diagnostic> {
        let Some((term, at)) = &self.cost else {
            return Ok(numbers.iter().filter_map(Node::as_number).sum());
        };
        let input = |number: &Node| match number.data {
            Data::Int(whole) => Value::Int(whole),
            _ => Value::Real(number.as_number().unwrap_or_default()),
        };
        let inputs: Vec<Value> = numbers.iter().map(input).collect();
        let cost = quintain_dice::work_out(term, &inputs);
        let cost = cost.map_err(|error| Diagnostic::of_dice(&error, at))?.number();
        cost.ok_or_else(|| {
            Diagnostic::error("`cost` must come to a number").at(at).help("add up what each number costs")
        })
    }
}

/// A formula whose inputs are the numbers varied, also where it reads them by way of other values.
fn in_terms_of(varied: &[Varied], formula: &Node, cell: &Cell) -> Result<Term, Diagnostic> {
    let values = cell.scenario.values.iter().filter(|name| varied.iter().all(|number| number.name != **name));
    let spellings: Vec<_> = varied.iter().map(Varied::in_formulas).collect();
    let mut names: Vec<&str> = spellings.iter().flatten().chain(values).map(String::as_str).collect();
    names.dedup();
    let value = |name: &str| {
        let is_it = |(number, spelt): (&Varied, &[String; 2])| {
            spelt.iter().any(|it| it == name) || number.key == Key::Value(name.into())
        };
        if let Some(place) = varied.iter().zip(&spellings).position(is_it) {
            return Ok(Term::Input(place as _));
        }
        // This also refuses values that go round in a circle.
        let as_written = cell.term(&Node::of_text(name, &formula.at))?;
        let reads_values =
            |node: &&Node| mentions::names(&node.label()).iter().any(|(it, _)| names.contains(&&**it));
        cell.value(name).filter(reads_values).map_or(Ok(as_written), |node| in_terms_of(varied, node, cell))
    };
    let mut fault = None;
    let term = term_with_inputs(&formula.formula()?, &names)?.map_inputs(&mut |input| {
        value(names[input as usize]).map_err(|error| fault = Some(error)).unwrap_or(Term::whole(0))
    });
    fault.map_or(Ok(term), Err)
}
