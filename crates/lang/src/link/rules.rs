//! Settles defaults, replacements and modifiers, so that each name leads to one plain rule.

use quintain_dice::Math;

use super::layers::{Declared, Modules, nothing_to_replace};
use crate::Diagnostic;
use crate::diagnostic::arguments;
use crate::program::names::Callable;
use crate::program::{Expr, ExprKind, Program, Rule, RuleId, Stmt, StmtKind};
use crate::resolve::Resolver;
use crate::syntax::tree::{Layer, RuleText};

type Text<'a> = Declared<'a, RuleText>;

/// The program's rules, in order, before their bodies are resolved.
pub(super) struct Plan<'a>(Vec<Entry<'a>>);

enum Entry<'a> {
    Written {
        text: Text<'a>,
        previous: Option<Callable>,
    },
    /// Adds up the parts of a modifier. With none, it stands in for a rule that could not be settled.
    Total {
        first: Text<'a>,
        parts: Vec<RuleId>,
    },
}

impl<'a> Plan<'a> {
    pub(super) fn declare(
        modules: &Modules<'a>,
        program: &mut Program,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut plan = Self(Vec::new());
        for group in modules.by_name(|file| &file.rules, |rule| &rule.name) {
            let added = check_alike(&group).and_then(|()| {
                if group[0].line.layer != Layer::Modifier {
                    return plan.add_stack(modules, &group);
                }
                plan.add_modifier(&group);
                Ok(())
            });
            if let Err(fault) = added {
                faults.push(fault);
                plan.0.push(Entry::Total { first: group[0], parts: Vec::new() });
            }
            program.names.rules.insert(group[0].line.name.text().to_owned(), plan.last(group[0]));
        }
        plan
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    fn last(&self, like: Text) -> Callable {
        let parameters = like.line.parameters.iter().map(|it| it.name.text().to_owned()).collect();
        Callable { id: self.len() - 1, parameters }
    }

    fn add_modifier(&mut self, group: &[Text<'a>]) {
        let first = self.len();
        self.0.extend(group.iter().map(|&text| Entry::Written { text, previous: None }));
        if group.len() > 1 {
            self.0.push(Entry::Total { first: group[0], parts: (first..self.len()).collect() });
        }
    }

    /// The prevailing rule, then each wrapper around the last.
    fn add_stack(&mut self, modules: &Modules<'a>, group: &[Text<'a>]) -> Result<(), Diagnostic> {
        let is_wrapper = |text: &Text| text.line.layer == Layer::Replace && text.line.wraps;
        let (mut wrappers, bases): (Vec<_>, Vec<_>) = group.iter().copied().partition(is_wrapper);
        let base = modules.prevailing(bases)?.ok_or_else(|| nothing_to_replace(group[0].line))?;
        if base.line.layer == Layer::Replace {
            wrappers.retain(|wrapper| !modules.builds_on(base.module, wrapper.module));
        }
        // By name, except that a module goes outside those that it uses.
        let mut rivals: Vec<_> = wrappers.iter().map(|wrapper| wrapper.module).collect();
        rivals.dedup_by_key(|module| module.name());
        wrappers.sort_by_cached_key(|it| {
            rivals.iter().filter(|rival| modules.builds_on(it.module, rival)).count()
        });
        self.0.push(Entry::Written { text: base, previous: None });
        for text in wrappers {
            self.0.push(Entry::Written { text, previous: Some(self.last(base)) });
        }
        Ok(())
    }

    pub(super) fn resolve<'r>(self, resolver: &mut Resolver<'r>) -> Result<Vec<Rule>, Diagnostic>
    where
        'a: 'r,
    {
        let rules = self.0.into_iter().map(|entry| match entry {
            Entry::Written { text, previous } => resolver.within(text.module).rule(text.line, previous),
            Entry::Total { first, parts } => Ok(total(first, &parts)),
        });
        rules.collect()
    }
}

fn total(first: Text, parts: &[RuleId]) -> Rule {
    let (at, parameters) = (&first.line.name, first.line.parameters.len());
    let passed_on = || (0..parameters).map(|local| Expr::new(ExprKind::Local(local), at)).collect();
    let calls = parts.iter().map(|&part| Expr::new(ExprKind::Rule(part, passed_on()), at)).collect();
    let body =
        vec![Stmt { kind: StmtKind::Return(Some(Expr::joined(Math::Add, calls, at))), at: at.clone() }];
    Rule {
        name: at.text().to_owned(),
        module: first.module.name().to_owned(),
        parameters,
        locals: parameters,
        body,
        ..Rule::default()
    }
}

fn check_alike(group: &[Text]) -> Result<(), Diagnostic> {
    let first = group[0].line;
    let name = first.name.text();
    for Declared { line, .. } in &group[1..] {
        let (message, help) = if (line.layer == Layer::Modifier) != (first.layer == Layer::Modifier) {
            (
                format!("`{name}` is both a modifier and a rule"),
                "write `modifier` in both to add them, or rename one",
            )
        } else if line.parameters.len() != first.parameters.len() {
            let (here, there) = (arguments(line.parameters.len()), arguments(first.parameters.len()));
            (
                format!("`{name}` takes {here} here, and {there} elsewhere"),
                "give both the same parameters, or rename one",
            )
        } else {
            continue;
        };
        return Err(Diagnostic::error(message).at(&line.name).also(&first.name, "the other one").help(help));
    }
    Ok(())
}
