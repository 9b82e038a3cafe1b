//! Joins modules into one checked program.

mod events;
mod fields;
mod layers;
mod pools;
mod reactions;
mod rows;
mod rules;

use std::sync::Arc;

use crate::check::{graph, parts, roles};
use crate::library::Library;
use crate::program::names::Field;
use crate::program::summary::{Effects, Vertex};
use crate::program::{Initiative, Program, Track, TrackId};
use crate::resolve::{Place, Resolver};
use crate::syntax::tree::HIDDEN;
use crate::{Diagnostic, Module, Span, Table, suggestion};
use fields::Fields;
use layers::{Declared, Modules};
use rows::Rows;
pub use rows::{Row, RowCell};

/// The names that a scenario adds to those of its modules.
#[derive(Clone, Debug, Default)]
pub struct ScenarioNames {
    pub values: Vec<String>,
    /// Stats that only the scenario's formulas read. A name that a module declares is skipped.
    pub extra_stats: Vec<String>,
    pub rows: Arc<[Row]>,
    pub tables: Arc<[Table]>,
}

/// The caller loads what each `use` names. `library` gives every built-in module, loaded or not.
pub fn link(
    modules: &[Arc<Module>],
    names: &ScenarioNames,
    library: &dyn Fn() -> Vec<Arc<Module>>,
) -> Result<Program, Diagnostic> {
    let library = Library::new(library);
    let modules = Modules::new(modules)?;
    let mut faults = Vec::new();
    let program = checked(&modules, names, &library, &mut faults);
    let damage = || modules.iter().map(|module| &module.file.damage);
    faults.retain(|fault| !damage().any(|damage| damage.explains(fault)));
    faults.extend(damage().flat_map(|damage| damage.faults.clone()));
    Diagnostic::or_all(program, faults)
}

/// The mistakes that can be passed over go into `faults`.
fn checked(
    modules: &Modules,
    names: &ScenarioNames,
    library: &Library,
    faults: &mut Vec<Diagnostic>,
) -> Result<Program, Diagnostic> {
    let mut fields = Fields::gather(modules, faults);
    let mut program = resolve(modules, &fields, names, library, faults)?;
    let mut order = in_order(&mut program)?;
    let tracks: Vec<TrackId> =
        order.iter().filter_map(Vertex::track).filter(|&id| id < fields.tracks.len()).collect();
    if !tracks.is_sorted() {
        // A track's number is its place in the starting order, which is known only now.
        fields.tracks = tracks.iter().map(|&id| fields.tracks[id]).collect();
        program = resolve(modules, &fields, names, library, faults)?;
        order = in_order(&mut program)?;
    }
    pools::keep_those_read(&mut program, &order);
    program.names.effects = Effects::of(&program, &order, faults);
    roles::check(&program, &order, faults);
    parts::check(&mut program, &order, faults);
    Ok(program)
}

/// A table that no module declares is let be, as its module may only be switched off.
fn misspelt_table(modules: &Modules, table: &Table) -> Option<Diagnostic> {
    let declared = modules.all(|file| &file.rules).filter(|rule| rule.line.cells.is_some());
    let names: Vec<_> = declared.map(|rule| rule.line.name.text()).collect();
    let near = suggestion(&table.name, names.iter().copied()).filter(|_| !names.contains(&&*table.name))?;
    Some(Diagnostic::error(format!("no loaded module has a `table {}`", table.name)).at(&table.at).help(near))
}

fn in_order(program: &mut Program) -> Result<Vec<Vertex>, Diagnostic> {
    graph::callees_first(program).or_else(|_| {
        reactions::bound(program)?;
        graph::callees_first(program)
    })
}

fn resolve(
    modules: &Modules,
    fields: &Fields,
    names: &ScenarioNames,
    library: &Library,
    faults: &mut Vec<Diagnostic>,
) -> Result<Program, Diagnostic> {
    let mut program = Program::of_values(names.values.clone());
    program.modules =
        modules.iter().map(|module| (module.name().to_owned(), module.source().clone())).collect();
    program.simultaneous = modules.iter().any(|module| module.file.simultaneous);
    let named = |kind| modules.all(kind).map(|it: Declared<Span>| it.line.text().to_owned());
    (program.names.decks, program.names.conditions) =
        (named(|file| &file.decks).collect(), named(|file| &file.conditions).collect());
    fields.declare(&mut program, &names.extra_stats);
    for (name, places) in modules.all(|file| &file.lists).map(|list| list.line) {
        let item = |place| match program.names.fields.get(&format!("{}{HIDDEN}{place}", name.text())) {
            Some(&Field::Track(id, _)) => Some(id),
            _ => None,
        };
        let items = (1..=*places).filter_map(item).collect();
        program.names.lists.insert(name.text().to_owned(), items);
    }
    program.names.word_tracks =
        modules.all(|file| &file.word_lists).map(|it| it.line.0.text().into()).collect();
    (program.names.tables, program.names.spellings) =
        (names.tables.clone(), rows::spellings(modules, &names.rows));
    faults.extend(names.tables.iter().filter_map(|table| misspelt_table(modules, table)));
    let plan = rules::Plan::declare(modules, &mut program, faults);
    let handlers = events::declare(modules, &mut program, plan.len(), library, faults);
    let rows = Rows::declare(modules, fields, &names.rows, plan.len() + handlers.len(), &mut program, faults);
    let [vitality, initiative] = [modules.all(|file| &file.vitality), modules.all(|file| &file.initiative)]
        .map(|rivals| {
            modules.prevailing(rivals.collect()).map_err(|fault| faults.push(fault)).ok().flatten()
        });
    program.names.has_vitality = vitality.is_some();

    let mut resolver = Resolver::new(&program, Some(library));
    let mut rules = plan.resolve(&mut resolver)?;
    for (Declared { module, line }, place, parameters) in handlers {
        rules.push(resolver.within(module).handler(line, place, parameters)?);
    }
    rules.extend(rows.resolve(&mut resolver)?);
    let mut formula = |module, node| resolver.within(module).formula(node, Place::Fighter);
    let mut defaults = Vec::new();
    for Declared { module, line } in &fields.stats {
        defaults.push(line.default.as_ref().map(|node| formula(module, node)).transpose()?);
    }
    let mut tracks = Vec::new();
    for Declared { module, line } in &fields.tracks {
        let start = formula(module, &line.start)?;
        tracks.push(Track { name: line.name.text().to_owned(), owner: line.owner, start });
    }
    let mut number = |module, node| resolver.within(module).measurement(node);
    let down =
        modules.all(|file| &file.down).map(|it| number(it.module, it.line)).collect::<Result<_, _>>()?;
    let vitality = vitality.map(|it| number(it.module, &it.line.value)).transpose()?;
    let initiative = match initiative {
        Some(it) => Some(Initiative { score: number(it.module, &it.line.value)?, once: it.line.once }),
        None => None,
    };

    let Resolver { endings, values_read, pool_stats, faults: found, word_arguments, groups, .. } = resolver;
    program.names.word_arguments = word_arguments;
    tracks.extend(groups);
    faults.extend(found);
    (program.names.values_read, program.names.pool_stats) = (values_read, pool_stats);
    for (id, default) in defaults.into_iter().enumerate() {
        if let Some(default) = &default {
            faults.extend(program.check_stat(id, &default.expr).err());
        }
        program.stats[id].default = default.map(|default| Arc::new(program.as_kept(id, default)));
    }
    Ok(Program { rules, tracks, down, vitality, initiative, endings, ..program })
}
