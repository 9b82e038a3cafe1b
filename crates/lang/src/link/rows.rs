//! Rows of data, such as attacks and spells, of the kinds that modules declare.
//!
//! A row is its name, as a word. Each field becomes a rule that looks that name up, so a row's dice are
//! rolled, and its formulas worked out, each time that they are read.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::fields::Fields;
use super::layers::{Declared, Modules};
use crate::diagnostic::{alternatives, no_such_kind};
use crate::program::names::{Field, RowField, plain_word, word_of, words_of};
use crate::program::{Program, Rule, RuleId, StatKind};
use crate::resolve::{Answer, Resolver};
use crate::syntax::tree::{Form, KindText, Node, StatLine};
use crate::{Cell, Diagnostic, Span, suggestion, syntax};

/// A row as a scenario or a sheet gives it.
#[derive(Clone, Debug)]
pub struct Row {
    pub kind: String,
    pub name: String,
    pub at: Span,
    pub cells: Vec<RowCell>,
    /// Whether the scenario or a sheet names it anywhere. One that nothing names may have any fault.
    pub is_named: bool,
    pub fault: Option<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct RowCell {
    pub field: String,
    pub heading: Span,
    /// Whether it is a mistake for its kind to have no such field.
    pub must_be_read: bool,
    pub content: Cell,
}

/// What each field, by name, is for each row.
pub(super) struct Rows<'a>(BTreeMap<&'a str, Column<'a>>);

struct Column<'a> {
    first: Declared<'a, StatLine>,
    /// Each row's own formula, or else the declaration whose default it takes.
    cells: Vec<(&'a str, Result<Node, Declared<'a, StatLine>>)>,
}

impl<'a> Rows<'a> {
    /// Numbers the fields' rules from `first_rule`, and tells each stat of rows which there are.
    pub(super) fn declare(
        modules: &Modules<'a>,
        fields: &Fields,
        given: &'a [Row],
        mut first_rule: RuleId,
        program: &mut Program,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let kinds: Vec<_> = modules.all(|file| &file.kinds).collect();
        program.names.kinds = kinds.iter().map(|kind| kind.line.name.text().to_owned()).collect();
        program.names.rows = given.iter().map(|row| row.name.clone()).collect();
        let mut allowed = |line: &StatLine| {
            let Some(kind) = &line.rows_of else {
                return if let StatKind::Word(words) = &line.kind {
                    words.clone()
                } else {
                    line.words.clone()
                };
            };
            faults.extend((!program.names.is_kind(kind.text())).then(|| no_such_kind(kind)));
            let rows = given.iter().filter(|row| row.kind == kind.text()).map(|row| row.name.clone());
            let conditions = program.names.conditions.iter().filter(|_| kind.text() == "condition").cloned();
            rows.chain(conditions).chain(["none".to_owned()]).collect::<Vec<_>>()
        };
        let of_stats: Vec<_> = fields.stats.iter().map(|stat| (stat.line, allowed(stat.line))).collect();
        let declared = kinds.iter().flat_map(|&Declared { module, line: kind }| {
            kind.fields.iter().map(move |line| (kind, Declared { module, line }))
        });
        let declared: Vec<_> = declared.map(|(kind, field)| (kind, field, allowed(field.line))).collect();
        let listed = modules.all(|file| &file.word_lists).filter_map(|list| list.line.1.as_ref());
        faults.extend(listed.filter(|kind| !program.names.is_kind(kind.text())).map(no_such_kind));
        for (line, words) in of_stats {
            let is_unknown = line.rows_of.as_ref().is_some_and(|kind| !program.names.is_kind(kind.text()));
            match program.names.fields.get(line.name.text()) {
                Some(&Field::Stat(id)) if is_unknown => program.stats[id].kind = StatKind::Plain,
                _ if line.lists_words => {
                    drop(program.names.word_lists.insert(line.name.text().to_owned(), words))
                }
                Some(&Field::Stat(id)) if line.rows_of.is_some() => {
                    program.stats[id].kind = StatKind::Word(words);
                    program.names.row_stats.insert(id);
                }
                _ => {}
            }
        }

        let cells = program.names.tables.iter().flat_map(|table| &table.rows).flat_map(|(_, cells)| cells);
        let in_tables = cells.flatten().filter_map(|cell| Some(plain_word(&cell.words.as_ref().ok()?.0)));
        let texts =
            Vec::from_iter(modules.iter().map(|module| plain_word(&module.source().text)).chain(in_tables));
        let is_used = |row: &&Row| {
            let name = plain_word(&row.name);
            row.is_named || texts.iter().any(|text| text.contains(&name))
        };
        let used: Vec<&Row> = given.iter().filter(is_used).collect();
        let texts: Vec<&KindText> = kinds.iter().map(|kind| kind.line).collect();
        faults.extend(
            used.iter().enumerate().filter_map(|(place, row)| check(row, &used[..place], &texts).err()),
        );
        let mut columns = BTreeMap::new();
        for (kind, field, allowed) in declared {
            let column =
                columns.entry(field.line.name.text()).or_insert(Column { first: field, cells: Vec::new() });
            if shape(column.first.line) != shape(field.line) {
                faults.push(
                    Diagnostic::error(format!(
                        "the field `{}` is declared with two different kinds",
                        field.line.name.text()
                    ))
                    .at(&field.line.name)
                    .also(&column.first.line.name, "the other declaration")
                    .help("write the same after `:` in both, or rename one"),
                );
            }
            for row in used.iter().filter(|row| row.kind == kind.name.text()) {
                match cell(row, field.line, &allowed) {
                    Ok(formula) => column.cells.push((&row.name, formula.ok_or(field))),
                    Err(fault) => faults.push(fault),
                }
            }
        }
        for (name, column) in &columns {
            let (is_dice, is_word, lists_words) = shape(column.first.line);
            let field = RowField { rule: first_rule, is_dice, is_word, lists_words };
            program.names.row_fields.insert((*name).to_owned(), field);
            first_rule += if is_dice { 3 } else { 1 };
        }
        Self(columns)
    }

    pub(super) fn resolve<'r>(&'r self, resolver: &mut Resolver<'r>) -> Result<Vec<Rule>, Diagnostic> {
        let mut rules = Vec::new();
        for Column { first, cells } in self.0.values() {
            let default = |field: &Declared<'r, StatLine>| {
                field.line.default.as_ref().map(|node| Answer { node, module: Some(field.module) })
            };
            let answers = cells.iter().filter_map(|(row, cell)| match cell {
                Ok(node) => Some((*row, Answer { node, module: None })),
                Err(field) if std::ptr::eq(field.line, first.line) => None,
                Err(field) => Some((*row, default(field)?)),
            });
            rules.extend(resolver.row_field(&first.line.name, answers.collect(), default(first))?);
        }
        Ok(rules)
    }
}

/// Other games keep the letter case of their words, as they always have.
pub(super) fn spellings(modules: &Modules, rows: &[Row]) -> Option<FxHashMap<String, Vec<String>>> {
    let has_lists = modules.all(|file| &file.stats).any(|stat| stat.line.lists_words);
    (has_lists || modules.all(|file| &file.kinds).next().is_some()).then(|| {
        let quoted = modules.iter().flat_map(|module| syntax::words_in(&module.source().text));
        let conditions = modules.all(|file| &file.conditions).map(|name| name.line.text());
        let mut spellings = FxHashMap::<_, Vec<_>>::default();
        for word in quoted.chain(conditions).chain(rows.iter().map(|row| row.name.as_str())) {
            spellings.entry(plain_word(word)).or_default().push(word.to_owned());
        }
        spellings
    })
}

/// Whether it is dice, a word, or a list of words.
fn shape(field: &StatLine) -> (bool, bool, bool) {
    (field.kind == StatKind::Dice, matches!(field.kind, StatKind::Word(_)), field.lists_words)
}

fn is_for(cell: &RowCell, field: &StatLine) -> bool {
    cell.field.to_lowercase() == field.name.text().to_lowercase()
}

/// A kind that no module declares is let be, as its module may only be switched off.
fn check(row: &Row, earlier: &[&Row], kinds: &[&KindText]) -> Result<(), Diagnostic> {
    let fields: Vec<_> =
        kinds.iter().filter(|kind| kind.name.text() == row.kind).flat_map(|it| &it.fields).collect();
    if fields.is_empty() {
        let near = suggestion(&row.kind, kinds.iter().map(|kind| kind.name.text()));
        let error = Diagnostic::error(format!("no loaded module has a `kind {}`", row.kind)).at(&row.at);
        return near.map_or(Ok(()), |near| Err(error.help(near)));
    } else if let Some(fault) = &row.fault {
        return Err(fault.clone());
    } else if let Some(other) = earlier.iter().find(|other| other.name == row.name) {
        return Err(Diagnostic::error(format!("two rows are called `{}`", row.name))
            .at(&row.at)
            .also(&other.at, "the other one")
            .help("rename one; rows of different kinds need different names too"));
    }
    let is_stray = |cell: &&RowCell| cell.must_be_read && !fields.iter().any(|field| is_for(cell, field));
    let Some(stray) = row.cells.iter().find(is_stray) else { return Ok(()) };
    let names = || fields.iter().map(|field| field.name.text());
    let help = suggestion(&stray.field, names())
        .unwrap_or_else(|| format!("write {}, or add it to the kind", alternatives(names())));
    Err(Diagnostic::error(format!("`kind {}` has no field `{}`", row.kind, stray.field))
        .at(&stray.heading)
        .help(help))
}

/// `None` if the row leaves it to the default.
fn cell(row: &Row, field: &StatLine, allowed: &[String]) -> Result<Option<Node>, Diagnostic> {
    let name = field.name.text();
    let Some(cell) = row.cells.iter().find(|cell| is_for(cell, field)) else {
        return field.default.as_ref().map(|_| None).ok_or_else(|| {
            Diagnostic::error(format!("the row `{}` has no `{name}`", row.name))
                .at(&row.at)
                .also(&field.name, "it has no default")
                .help("give it one, in the row or in the kind")
        });
    };
    let read = match shape(field) {
        (_, true, _) => word_of,
        (_, _, true) => words_of,
        _ if field.lists_dice
            || field.default.as_ref().is_some_and(|default| matches!(*default.form, Form::List(_))) =>
        {
            return syntax::list(&cell.content.formula.clone()?, field.lists_dice).map(Some);
        }
        _ => return syntax::formula(&cell.content.formula.clone()?).map(Some),
    };
    let (text, at) = cell.content.words.clone()?;
    Ok(Some(Node { form: Box::new(Form::Const(read(name, allowed, &text, &at)?)), at, height: 0 }))
}
