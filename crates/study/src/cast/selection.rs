//! `where`: a condition on the columns of a sheet's rows.

use std::borrow::Borrow;

use quintain_dice::work_out;
use quintain_lang::{Diagnostic, Source, Span, dice_term, names_in};

use super::Member;
use crate::input::sheet::heading_key;
use crate::input::text::{fold, quoted, unknown};
use crate::input::toml::{Field, Node};

pub(crate) enum Condition {
    /// Columns, each with a value, a list of them or a range.
    Values(Vec<Field>),
    /// With the columns that it reads.
    Formula(Span, Vec<String>),
}

impl Condition {
    pub(crate) fn read(node: &Node, rows: &[&Member]) -> Result<Self, Diagnostic> {
        if node.as_str().is_some() {
            let formula = node.formula()?;
            let names = names_in(&formula)?;
            names.iter().try_for_each(|(name, at)| require_column(name, at, rows))?;
            return Ok(Self::Formula(formula, names.into_iter().map(|(name, _)| name).collect()));
        }
        let fields = node.entries()?;
        fields.iter().try_for_each(|field| require_column(&field.name, &field.at, rows))?;
        let mut ranges = fields.iter().flat_map(|field| field.node.list()).filter(|wanted| wanted.is_table());
        ranges.try_for_each(|range| range.only_keys(&["from", "to"]))?;
        Ok(Self::Values(fields.into()))
    }

    pub(crate) fn columns(&self) -> Vec<String> {
        match self {
            Self::Values(fields) => fields.iter().map(|field| heading_key(&field.name)).collect(),
            Self::Formula(_, names) => names.iter().map(|name| heading_key(name)).collect(),
        }
    }

    pub(crate) fn filter<M: Borrow<Member>>(&self, rows: Vec<M>) -> Result<Vec<M>, Diagnostic> {
        let kept = rows.into_iter().map(|row| Ok(self.holds(row.borrow())?.then_some(row)));
        kept.filter_map(Result::transpose).collect()
    }

    /// It does not, if a cell that it reads is empty.
    fn holds(&self, row: &Member) -> Result<bool, Diagnostic> {
        let (formula, names) = match self {
            Self::Values(fields) => {
                let is_met =
                    |field: &Field| row.column(&field.name).is_some_and(|cell| allows(&field.node, &cell));
                return Ok(fields.iter().all(is_met));
            }
            Self::Formula(formula, names) => (formula, names),
        };
        let mut values: Vec<(String, Span)> = Vec::new();
        for name in names {
            let Some(cell) = row.column(name) else { return Ok(false) };
            // A word is compared in any letter case, so it takes the spelling that the formula has for it.
            let word = cell.cell_text().replace(['"', '\\'], "");
            let spelt =
                formula.text().split(['"', '\'']).find(|part| fold(part) == fold(&word)).unwrap_or(&word);
            let truth = ["no", "yes"].iter().position(|answer| word.eq_ignore_ascii_case(answer));
            let number =
                cell.amount().or(truth.map(|truth| truth as f64)).or(cell.truth().ok().map(f64::from));
            let text = number
                .filter(|_| !is_compared_with_text(name, formula.text()))
                .map_or(format!("\"{spelt}\""), |number| number.to_string());
            if values.iter().all(|(known, _)| known != name) {
                values.push((name.clone(), Span::whole(&Source::new(&cell.at.source.name, text))));
            }
        }
        let in_row = |fault: Diagnostic| fault.also(&row.at, "for this row");
        let term = dice_term(formula, &values).map_err(in_row)?;
        if term.is_random() {
            return Err(Diagnostic::error("`where` cannot roll dice")
                .at(formula)
                .help("compare the sheet's columns"));
        }
        let truth = work_out(&term, &[]).map_err(|error| in_row(Diagnostic::of_dice(&error, formula)))?;
        Ok(truth.number().is_some_and(|truth| truth != 0.0))
    }
}

/// A column of dice may hold a plain number here and there, which is then compared as it is written.
fn is_compared_with_text(name: &str, formula: &str) -> bool {
    let formula = formula.replace(' ', "").replace('\'', "\"");
    ["==", "!="].iter().any(|operator| formula.contains(&format!("{name}{operator}\"")))
}

pub(crate) fn require_column(name: &str, at: &Span, rows: &[&Member]) -> Result<(), Diagnostic> {
    if let Some(row) = rows.iter().find(|row| row.differs_by_level(name)) {
        let fault = Diagnostic::error(format!(
            "the {} of {} differs from level to level",
            quoted(name),
            quoted(&row.name)
        ));
        return Err(fault
            .at(at)
            .help("pick the rows with `where` under [sheets], which sees each by itself"));
    } else if rows.iter().any(|row| row.column(name).is_some()) {
        return Ok(());
    }
    let mut known = vec!["name"];
    for column in rows.iter().flat_map(|row| row.columns()) {
        if !known.contains(&column.name.as_str()) {
            known.push(&column.name);
        }
    }
    Err(unknown("column", name, at, known))
}

fn allows(wanted: &Node, cell: &Node) -> bool {
    let is_same = |wanted: &Node| {
        let by_number = |number| wanted.spans(number).or(wanted.amount().map(|only| only == number));
        cell.amount().and_then(by_number).unwrap_or_else(|| fold(&wanted.label()) == fold(&cell.cell_text()))
    };
    wanted.list().iter().any(is_same)
}
