//! From what was written to a program's expressions and statements, with every name looked up.

mod best;
mod calls;
mod cards;
mod conditions;
mod expression;
mod groups;
mod lists;
mod loops;
mod membership;
mod names;
mod parties;
mod pools;
mod rows;
mod sorts;
mod statement;
mod tables;
mod totals;
mod unknown;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::Library;
use crate::program::names::Callable;
use crate::program::{Expr, ExprKind, Formula, LocalId, Origin, Program, Rule, StatId, Track, ValueId};
use crate::syntax::tree::{Block, HIDDEN, HandlerText, Node, Parameter, RuleText, Timing};
use crate::{Diagnostic, Module, Span, limits};

use loops::Exits;
use parties::Party;
pub(crate) use rows::Answer;
use sorts::Sort;

type Resolved<T> = Result<T, Diagnostic>;

/// What a scenario's formula is for. None of them may change anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Stat,
    Value,
    /// A metric or a record: it may read measures, and rolls no dice.
    Reading,
}

/// Where a piece of text stands, which decides what its bare names may mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A declaration, or a moment of the fight loop: `hp` is `me.hp`.
    Fighter,
    /// A rule or an emitted event, where there are usually two fighters to tell apart.
    Rule,
    /// `on round`, which has no `me`.
    Round,
    Scenario(Purpose),
    /// A roll or a condition, outside any fight.
    Closed,
}

pub(crate) struct Resolver<'a> {
    /// Its names and the kinds of its stats are settled. The rest may not be.
    program: &'a Program,
    library: Option<&'a Library<'a>>,
    module: Option<&'a Module>,
    place: Place,
    /// The characters that a reading names, each with its squad. The first is `me`.
    pub characters: &'a [(&'a str, usize)],
    previous: Option<Callable>,
    is_handler: bool,
    /// In `on fight_end`.
    is_settled: bool,
    /// The locals in sight, innermost last.
    scope: Vec<Local<'a>>,
    /// One for each slot.
    sorts: Vec<Sort>,
    /// The locals that are read die by die, and those that are assigned to.
    read_as_pools: Vec<(LocalId, Span)>,
    changed: FxHashMap<LocalId, Span>,
    /// Those that are only ever given what may be a pool.
    given_pools: FxHashSet<LocalId>,
    /// The innermost loop, for `break` and `continue`.
    exits: Option<Exits>,
    /// Expressions made so far, since writing out a range multiplies them.
    made: usize,
    /// The mistakes that were passed over.
    pub faults: Vec<Diagnostic>,
    pub word_arguments: Vec<Span>,
    /// A track for each named group, which says who is in it.
    pub groups: Vec<Track>,
    pub endings: Vec<String>,
    pub values_read: FxHashSet<ValueId>,
    pub pool_stats: FxHashMap<StatId, Span>,
}

struct Local<'a> {
    name: &'a str,
    id: LocalId,
    is_loop_item: bool,
    holds: Holds,
}

#[derive(Clone)]
enum Holds {
    Value,
    /// A list that is changed by index, as these locals.
    Items(Vec<LocalId>),
    Fighters(Party),
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(program: &'a Program, library: Option<&'a Library<'a>>) -> Self {
        Self {
            program,
            library,
            module: None,
            place: Place::Closed,
            characters: &[],
            previous: None,
            is_handler: false,
            is_settled: false,
            scope: Vec::new(),
            sorts: Vec::new(),
            read_as_pools: Vec::new(),
            changed: FxHashMap::default(),
            given_pools: FxHashSet::default(),
            exits: None,
            made: 0,
            faults: Vec::new(),
            word_arguments: Vec::new(),
            groups: Vec::new(),
            endings: Vec::new(),
            values_read: FxHashSet::default(),
            pool_stats: FxHashMap::default(),
        }
    }

    pub(crate) fn within(&mut self, module: &'a Module) -> &mut Self {
        self.module = Some(module);
        self
    }

    fn begin(&mut self, place: Place) {
        (self.place, self.previous, self.is_handler) = (place, None, false);
        self.scope.clear();
        self.sorts.clear();
        self.read_as_pools.clear();
        self.changed.clear();
        self.given_pools.clear();
        self.is_settled = false;
    }

    pub(crate) fn formula(&mut self, node: &'a Node, place: Place) -> Resolved<Formula> {
        self.begin(place);
        let expr = self.expr(node)?;
        Ok(Formula { locals: self.sorts.len(), expr })
    }

    /// A formula that stands alone, or all its mistakes.
    pub(crate) fn sound_formula(&mut self, node: &'a Node, place: Place) -> Resolved<Formula> {
        let formula = self.formula(node, place);
        Diagnostic::or_all(formula, std::mem::take(&mut self.faults))
    }

    /// Keeps a mistake and goes on, unless a limit is reached. One that holds another is only its echo.
    fn note(&mut self, fault: Diagnostic) -> Resolved<()> {
        if self.made > limits::SIZE {
            return Err(fault);
        } else if self.faults.len() >= limits::FAULTS {
            return Diagnostic::or_all(Err(fault), self.faults.clone());
        }
        let holds = |inner: &Diagnostic| fault.span().zip(inner.span()).is_some_and(|(a, b)| a.contains(b));
        if !self.faults.last().is_some_and(holds) {
            self.faults.push(fault);
        }
        Ok(())
    }

    /// A formula that must come to a number.
    pub(crate) fn measurement(&mut self, node: &'a Node) -> Resolved<Formula> {
        self.begin(Place::Fighter);
        let expr = self.number(node)?;
        Ok(Formula { locals: self.sorts.len(), expr })
    }

    pub(crate) fn rule(&mut self, text: &'a RuleText, previous: Option<Callable>) -> Resolved<Rule> {
        let name = text.name.text();
        // A trace calls the hidden rules of a deck or a condition by its name.
        let is_hidden = self.module.is_some_and(|module| !module.shows(name));
        let (name, part) = name.rsplit_once(HIDDEN).filter(|_| is_hidden).unwrap_or((name, ""));
        // The test that ends a condition is the user's own, and part of a declaration.
        let is_test = is_hidden && part == "is_over";
        self.begin(if is_test { Place::Fighter } else { Place::Rule });
        self.previous = previous;
        let mut rule = self.body(name.to_owned(), &text.parameters, text.parameters.len(), &text.body)?;
        if is_hidden && !is_test {
            rule.origin = Origin::Hidden;
        } else if let Some(cells) = &text.cells {
            rule.body =
                self.table(cells, rule.parameters).or_else(|fault| self.note(fault).map(|()| Vec::new()))?;
            rule.locals = self.sorts.len();
        }
        Ok(rule)
    }

    /// A handler need not name all the arguments that it is `passed`.
    pub(crate) fn handler(&mut self, text: &'a HandlerText, place: Place, passed: usize) -> Resolved<Rule> {
        self.begin(place);
        self.is_handler = true;
        self.is_settled = place == Place::Fighter && text.event.text() == "fight_end";
        let rule = self.body(format!("on {}", text.event.text()), &text.parameters, passed, &text.body)?;
        Ok(Rule {
            origin: if text.timing == Timing::First { Origin::Hidden } else { Origin::Written },
            ..rule
        })
    }

    fn body(
        &mut self,
        name: String,
        named: &'a [Parameter],
        parameters: usize,
        block: &'a Block,
    ) -> Resolved<Rule> {
        for Parameter { name, kind, is_list } in named {
            if let Some(kind) = kind.as_ref().filter(|kind| !self.program.names.is_kind(kind.text())) {
                let error = Diagnostic::error(format!("no loaded module has a `kind {}`", kind.text()));
                self.note(
                    error.at(kind).help("only a row needs its kind; leave it out of any other parameter"),
                )?;
            }
            let sort = if kind.is_some() { Sort::Word } else { Sort::Unknown };
            self.bind(name, if *is_list { Sort::Words } else { sort }, false)?;
        }
        self.sorts.resize(parameters, Sort::Unknown);
        let body = self.block(block)?;
        let kept = self.kept_pools().or_else(|fault| self.note(fault).map(|()| Vec::new()))?;
        let module = self.module.map_or("", Module::name).to_owned();
        let (locals, read_as_pools) =
            (self.sorts.len(), self.read_as_pools.iter().map(|read| read.0).collect());
        Ok(Rule { name, module, parameters, locals, body, origin: Origin::Written, kept, read_as_pools })
    }

    /// A call of one of the rules that are written for a deck or a condition.
    fn hidden_call(&self, whole: &str, part: &str, arguments: Vec<Expr>, at: &Span) -> Expr {
        let rule = &self.program.names.rules[&format!("{whole}{HIDDEN}{part}")];
        Expr::new(ExprKind::Rule(rule.id, arguments), at)
    }

    /// A local with no name, for what is lowered to several steps.
    fn slot(&mut self, sort: Sort) -> LocalId {
        self.sorts.push(sort);
        self.sorts.len() - 1
    }

    fn bind(&mut self, name: &'a Span, sort: Sort, is_loop_item: bool) -> Resolved<LocalId> {
        if self.scope.len() == limits::LOCALS {
            let message = format!("more than {} names are in use here", limits::LOCALS);
            return Err(Diagnostic::error(message).at(name).help("split this into several rules"));
        }
        let id = self.slot(sort);
        self.scope.push(Local { name: name.text(), id, is_loop_item, holds: Holds::Value });
        Ok(id)
    }

    fn bind_as(&mut self, name: &'a Span, holds: Holds) -> Resolved<()> {
        self.bind(name, Sort::Unknown, false)?;
        self.scope.last_mut().expect("it was just bound").holds = holds;
        Ok(())
    }

    /// Runs `inner`, then forgets the names that it bound.
    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> Resolved<T>) -> Resolved<T> {
        let outer = self.scope.len();
        let result = inner(self);
        self.scope.truncate(outer);
        result
    }

    fn local(&self, name: &str) -> Option<&Local<'a>> {
        self.scope.iter().rfind(|local| local.name == name)
    }
}
