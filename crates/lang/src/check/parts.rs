//! `dice(x)` and `constant(x)` of an argument or a `let`. Its dice are rolled by then, and all that is left
//! is a number, so a critical written that way would add nothing.

use rustc_hash::FxHashSet;

use crate::program::summary::{Parting, Vertex};
use crate::program::walk::Contents;
use crate::program::{Expr, ExprKind, Formula, LocalId, Program, RuleId, StatKind, StmtKind};
use crate::{Diagnostic, Span};

/// Each vertex of `order` comes after all that it refers to.
pub(crate) fn check(program: &mut Program, order: &[Vertex], faults: &mut Vec<Diagnostic>) {
    for vertex in order {
        let &Vertex::Rule(id) = vertex else { continue };
        let rule = &program.rules[id];
        let search = Search { program, contents: Contents::of_rule(rule), parameters: rule.parameters };
        let parting = search.parting(faults);
        program.names.partings.insert(id, parting);
    }
    faults.extend(program.formulas().filter_map(|formula| check_formula(program, formula).err()));
}

pub(crate) fn check_formula(program: &Program, formula: &Formula) -> Result<(), Diagnostic> {
    let mut faults = Vec::new();
    Search { program, contents: Contents::of_expr(&formula.expr), parameters: 0 }.parting(&mut faults);
    Diagnostic::or_all(Ok(()), faults)
}

struct Search<'a> {
    program: &'a Program,
    contents: Contents<'a>,
    parameters: usize,
}

/// What a sum is made of, followed back through names and calls.
#[derive(Default)]
struct Origins {
    parameters: Vec<LocalId>,
    rolled: Option<Span>,
}

impl<'a> Search<'a> {
    fn parting(&self, faults: &mut Vec<Diagnostic>) -> Parting {
        let mut parting = Parting::default();
        // Each value that is taken apart, whether it has been rolled on the way, and where that is asked.
        let mut asked: Vec<(&Expr, bool, &Span)> = Vec::new();
        let mut calls: Vec<(RuleId, &[Expr])> = Vec::new();
        for expr in &self.contents.expressions {
            match &expr.kind {
                ExprKind::DicePart(whole) | ExprKind::ConstantPart(whole) => {
                    asked.push((whole, false, &expr.at))
                }
                ExprKind::Rule(id, arguments) => calls.push((*id, arguments)),
                _ => {}
            }
        }
        for statement in &self.contents.statements {
            match &statement.kind {
                StmtKind::Emit(id, arguments) => {
                    calls.extend(
                        self.program.events[*id].iter().map(|handler| (handler.rule, &arguments[..])),
                    );
                }
                StmtKind::Return(Some(result)) => {
                    let Origins { parameters, rolled } = self.origins(result, false);
                    parting.passed_on.extend(parameters);
                    parting.rolled = parting.rolled.or(rolled);
                }
                _ => {}
            }
        }
        for (id, arguments) in calls {
            let taken_apart = self.program.names.partings.get(&id).into_iter().flat_map(|it| &it.taken_apart);
            asked.extend(taken_apart.filter_map(|(place, at)| Some((arguments.get(*place)?, true, at))));
        }
        for (whole, is_rolled, at) in asked {
            let Origins { parameters, rolled } = self.origins(whole, is_rolled);
            parting.taken_apart.extend(parameters.into_iter().map(|parameter| (parameter, at.clone())));
            faults.extend(rolled.map(|rolled| already_rolled(at, &rolled)));
        }
        parting.taken_apart.sort_by_key(|it| it.0);
        parting.taken_apart.dedup_by_key(|it| it.0);
        parting.passed_on.sort_unstable();
        parting.passed_on.dedup();
        parting
    }

    fn origins(&self, whole: &'a Expr, is_rolled: bool) -> Origins {
        let (mut origins, mut seen, mut waiting) =
            (Origins::default(), FxHashSet::default(), vec![(whole, is_rolled)]);
        while let Some((whole, is_rolled)) = waiting.pop() {
            for addend in whole.addends() {
                match &addend.kind {
                    ExprKind::Local(local) if seen.insert(*local) => {
                        origins.parameters.extend(Some(*local).filter(|&local| local < self.parameters));
                        waiting.extend(
                            self.contents.given.get(local).into_iter().flatten().map(|&it| (it, true)),
                        );
                    }
                    _ if is_rolled && self.may_be_dice(addend) => origins.rolled = Some(whole.at.clone()),
                    ExprKind::Rule(id, arguments) => {
                        let Some(callee) = self.program.names.partings.get(id) else { continue };
                        origins.rolled = origins.rolled.or(callee.rolled.clone());
                        waiting.extend(
                            callee.passed_on.iter().filter_map(|&at| Some((arguments.get(at)?, true))),
                        );
                    }
                    _ => {}
                }
            }
        }
        origins
    }

    fn may_be_dice(&self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Stat(_, id) => self.program.stats[id].kind == StatKind::Dice,
            ExprKind::Track(..) => false,
            ExprKind::Value(_) => true,
            _ => self.program.names.effects.rolls(self.program, expr),
        }
    }
}

fn already_rolled(asked: &Span, rolled: &Span) -> Diagnostic {
    let function = asked.text().split(['(', ' ']).next().unwrap_or("dice");
    Diagnostic::error(format!("`{}` comes too late: these dice are already rolled", asked.text()))
        .at(asked)
        .also(rolled, "an argument or a `let` is rolled here, and keeps only the result")
        .help(format!(
            "write `{function}({})` where the dice are, and pass that on or name it too",
            rolled.text()
        ))
}
