//! `where`: the rows of a table that a check or one of its figures is about.

use quintain_dice::Term;
use quintain_lang::Diagnostic;
use quintain_results::{Table, Value};

use super::Context;
use super::formula::{self, Known, evaluate};
use crate::input::text::{fold, unknown};
use crate::input::toml::{Data, Field, Node};
use crate::sweep::Range;

pub(super) enum Filter {
    /// Columns, each with what it may hold.
    Values(Vec<Field>),
    /// A condition, and the columns that are its inputs.
    Formula(Term, Vec<String>),
}

impl Filter {
    /// A value that is not on one of the context's axes is a slip, if it is given for that axis.
    pub(super) fn read(node: Option<&Node>, table: &Table, context: &Context) -> Result<Self, Diagnostic> {
        let Some(node) = node else { return Ok(Self::Values(Vec::new())) };
        if node.as_str().is_some() {
            let (term, names) = formula::read(node, &table.names().collect::<Vec<_>>(), &context.values)?;
            return Ok(Self::Formula(term, names));
        }
        node.entries()?;
        let fields = node.dotted_fields();
        for Field { name, at, node } in &fields {
            if table.column(name).is_none() {
                return Err(unknown("column", name, at, table.names()));
            }
            node.list()
                .iter()
                .filter(|it| Range::is_written(it))
                .try_for_each(|it| it.as_str().map_or_else(|| it.only_keys(&Range::KEYS), |_| Ok(())))?;
            let Some(axis) = context.axes.iter().find(|axis| axis.name == *name) else { continue };
            let values: Vec<Value> = (0..axis.len()).map(|choice| axis.value(choice)).collect();
            let is_met = |wanted: &&Node| values.iter().any(|value| allows(wanted, value));
            // A list may be one value, such as a line-up, or several.
            let is_one = values.iter().any(|value| is_written_as(node, value));
            if let Some(stray) = node.list().iter().find(|wanted| !is_one && !is_met(wanted)) {
                let known: Vec<String> = values.iter().map(Value::to_string).collect();
                return Err(unknown(
                    &format!("`{name}`"),
                    &stray.label(),
                    &stray.at,
                    known.iter().map(String::as_str),
                ));
            }
        }
        Ok(Self::Values(fields))
    }

    pub(super) fn rows(&self, table: &Table) -> Vec<usize> {
        let all = 0..table.rows();
        match self {
            Self::Values(fields) => all
                .filter(|&row| fields.iter().all(|field| allows(&field.node, &table.value(&field.name, row))))
                .collect(),
            Self::Formula(term, names) => {
                let holds = |&row: &usize| {
                    let inputs: Vec<Known> = names.iter().map(|name| table.value(name, row).into()).collect();
                    evaluate(term, &inputs).number().is_some_and(|truth| truth.value != 0.0)
                };
                all.filter(holds).collect()
            }
        }
    }
}

/// Whether a value is the one written, is in the list written, or lies in the range written.
fn allows(wanted: &Node, value: &Value) -> bool {
    match &wanted.data {
        _ if is_written_as(wanted, value) => true,
        Data::List(items) => items.iter().any(|item| allows(item, value)),
        _ => {
            Range::is_written(wanted)
                && value.number().and_then(|number| wanted.spans(number)).unwrap_or(false)
        }
    }
}

fn is_written_as(wanted: &Node, value: &Value) -> bool {
    match value {
        Value::Text(text) => {
            wanted.label() == **text || fold(&wanted.label()) == fold(text) && wanted.as_number().is_none()
        }
        Value::Bool(truth) => wanted.truth().is_ok_and(|wanted| wanted == *truth),
        _ => value.number().is_some_and(|number| wanted.as_number() == Some(number)),
    }
}
