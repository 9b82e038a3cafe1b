//! A `table`, as a rule that picks one of a sheet's cells.

use quintain_dice::{Math, Op, Value};

use super::sorts::Sort;
use super::{Place, Purpose, Resolved, Resolver};
use crate::program::names::word_of;
use crate::program::table::steps;
use crate::program::{Expr, ExprKind, LocalId, StatKind, Stmt, StmtKind};
use crate::syntax::tree::StatLine;
use crate::{Cell, Diagnostic, Label, Span, limits, syntax};

impl<'a> Resolver<'a> {
    /// The body of a table that is looked up by so many `keys`.
    pub(super) fn table(&mut self, cells: &'a StatLine, keys: usize) -> Resolved<Vec<Stmt>> {
        let (at, name) = (&cells.name, cells.name.text());
        let Some(table) = self.program.names.tables.iter().find(|table| table.name == name) else {
            let error =
                Diagnostic::error(format!("the scenario gives no sheet for the table `{name}`")).at(at);
            let error = error.help(format!("add `tables.{name} = \"{name}.csv\"` under [sheets]"));
            return Ok(vec![Stmt { kind: StmtKind::Fail(error), at: at.clone() }]);
        };
        if table.rows.len() * table.columns.len() > limits::CELLS {
            let error = Diagnostic::error(format!("this table has more than {} cells", limits::CELLS));
            return Err(error.at(&table.at).help("join rows that are alike, with labels such as `1-20`"));
        } else if let (1, Some(spare)) = (keys, table.columns.get(1)) {
            let error =
                Diagnostic::error(format!("`{name}` is looked up by its row alone, but has several columns"));
            return Err(error
                .at(&spare.at)
                .also(at, "declared here")
                .help(format!("write `table {name}(row, column)`")));
        }
        let mut body = Vec::new();
        let (row, rows) =
            self.side(0, &table.rows.iter().map(|row| &row.0).collect::<Vec<_>>(), at, &mut body)?;
        let (column, columns) = match keys {
            1 => (Expr::whole(1, at), vec![0]),
            _ => self.side(1, &table.columns.iter().collect::<Vec<_>>(), at, &mut body)?,
        };
        let mut items = Vec::new();
        for (label, given) in rows.iter().map(|&row| &table.rows[row]) {
            for &column in &columns {
                items.push(match (&given[column], &cells.default) {
                    (Some(cell), _) => self.cell(cell, cells)?,
                    (None, Some(default)) => self.expr(default)?,
                    (None, None) => {
                        let message = format!("this row has nothing under `{}`", table.columns[column].text);
                        let error = Diagnostic::error(message).at(&label.at).also(at, "declared here");
                        return Err(
                            error.help("fill the cell, or end the declaration with a default, as in `= 0`")
                        );
                    }
                });
            }
        }
        let earlier = Expr::math(Math::Subtract, [row, Expr::whole(1, at)], at);
        let skipped = Expr::math(Math::Multiply, [earlier, Expr::whole(columns.len() as i64, at)], at);
        let operands = vec![
            Expr::new(ExprKind::Call(Op::List, items), at),
            Expr::math(Math::Add, [skipped, column], at),
        ];
        let found = Expr::new(ExprKind::Call(Op::Item, operands), at);
        body.push(Stmt { kind: StmtKind::Return(Some(found)), at: at.clone() });
        Ok(body)
    }

    /// The place that a key leads to, from 1, and the label that has each place.
    fn side(
        &mut self,
        key: LocalId,
        labels: &[&Label],
        at: &Span,
        body: &mut Vec<Stmt>,
    ) -> Resolved<(Expr, Vec<usize>)> {
        let is = |math, value| {
            Expr::math(
                math,
                [ExprKind::Local(key), ExprKind::Const(value)].map(|kind| Expr::new(kind, at)),
                at,
            )
        };
        if let Some(steps) = steps(labels)? {
            let number =
                |least: f64| if least.fract() == 0.0 { Value::Int(least as i64) } else { Value::Real(least) };
            let reached = steps[1..].iter().map(|&(_, least)| is(Math::AtLeast, number(least)));
            let place = Expr::joined(Math::Add, reached.chain([Expr::whole(1, at)]).collect(), at);
            return Ok((place, steps.iter().map(|&(label, _)| label).collect()));
        }
        let mut places = Vec::new();
        for (place, Label { text, .. }) in (1..).zip(labels) {
            let spelt = self.program.spelt(text).to_string();
            let spellings = std::collections::BTreeSet::from([text.clone(), text.to_lowercase(), spelt]);
            let tests = spellings.into_iter().map(|word| is(Math::Equal, Value::Word(word.into())));
            places.extend(tests.map(|test| Expr::math(Math::Multiply, [test, Expr::whole(place, at)], at)));
        }
        let place = self.hold(Expr::joined(Math::Add, places, at), body);
        let error = Diagnostic::error(format!("`{}` is looked up by a word that it lacks", at.text())).at(at);
        let known = crate::diagnostic::alternatives(labels.iter().take(30).map(|label| label.text.as_str()));
        let fail = Stmt { kind: StmtKind::Fail(error.help(format!("ask for {known}"))), at: at.clone() };
        body.push(Stmt { kind: StmtKind::If(place.clone(), Vec::new(), vec![fail]), at: at.clone() });
        Ok((place, (0..labels.len()).collect()))
    }

    fn cell(&mut self, cell: &Cell, cells: &StatLine) -> Resolved<Expr> {
        if let StatKind::Word(allowed) = &cells.kind {
            let (text, at) = cell.words.clone()?;
            let word = word_of(cells.name.text(), allowed, &text, &at)?.to_string();
            return Ok(Expr::new(ExprKind::Const(self.program.spelt(&word)), &at));
        }
        // It stands alone, as a character's formula does, but has its locals among the rule's.
        let as_words =
            |fault: Diagnostic| fault.help("if the cells are words, end the table's declaration in `: word`");
        let node = cell.formula.clone().and_then(|text| syntax::formula(&text)).map_err(as_words)?;
        let mut alone = Resolver::new(self.program, None);
        (alone.place, alone.sorts) = (Place::Scenario(Purpose::Stat), vec![Sort::Unknown; self.sorts.len()]);
        let value = alone.number(&node);
        let value = Diagnostic::or_all(value, alone.faults).map_err(as_words)?;
        self.sorts.resize(alone.sorts.len(), Sort::Unknown);
        self.values_read.extend(alone.values_read);
        Ok(value)
    }
}
