//! Handlers that set off their own event, as thorns do by hurting the attacker from `on wounded`.
//!
//! While a handler runs, it is not run again. That is settled here, by giving it copies of all that leads
//! back to it, in which it is left out. So the program still has no circle.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::summary::Vertex;
use crate::program::{Expr, ExprKind, Handler, Program, Rule, RuleId, Stmt, StmtKind};
use crate::{Diagnostic, limits};

/// The handlers that are under way.
type Running = BTreeSet<RuleId>;

/// Circles that pass through no handler are left as they are.
pub(super) fn bound(program: &mut Program) -> Result<(), Diagnostic> {
    let mut copies = Copies::of(program);
    let (mut rules, mut events) = (Vec::new(), Vec::new());
    // Making one may ask for more.
    while rules.len() < copies.rules.len() || events.len() < copies.events.len() {
        if let Some((id, running)) = copies.rules.get(rules.len()).cloned() {
            let Rule { name, module, parameters, locals, body } = &program.rules[id];
            let mut body = body.clone();
            body.iter_mut().for_each(|it| it.redirect(&mut |callee| copies.number(callee, &running)));
            if let Some(first) =
                body.first().filter(|_| copies.rules.len() > program.rules.len() + limits::DECLARATIONS)
            {
                return Err(Diagnostic::error("too many handlers set each other off")
                    .at(&first.at)
                    .help("join the reactions to one event in a single handler"));
            }
            rules.push(Rule {
                name: name.clone(),
                module: module.clone(),
                parameters: *parameters,
                locals: *locals,
                body,
            });
        } else {
            let (id, running) = copies.events[events.len()].clone();
            let handlers = program.events[id].iter().filter(|handler| !running.contains(&handler.rule));
            let entered = |&handler: &Handler| {
                let running = running.iter().copied().chain([handler.rule]).collect();
                Handler { rule: copies.number(Vertex::Rule(handler.rule), &running), ..handler }
            };
            events.push(handlers.map(entered).collect());
        }
    }
    (program.rules, program.events) = (rules, events);
    Ok(())
}

struct Copies {
    /// For each handler, all that leads to it.
    leading_to: FxHashMap<RuleId, FxHashSet<Vertex>>,
    /// What each rule and event of the new program is a copy of. The originals keep their numbers.
    rules: Vec<(usize, Running)>,
    events: Vec<(usize, Running)>,
    numbers: FxHashMap<(Vertex, Running), usize>,
}

impl Copies {
    fn of(program: &Program) -> Self {
        let mut callers: FxHashMap<Vertex, Vec<Vertex>> = FxHashMap::default();
        for caller in
            (0..program.rules.len()).map(Vertex::Rule).chain((0..program.events.len()).map(Vertex::Event))
        {
            caller.callees(program).for_each(|callee| callers.entry(callee).or_default().push(caller));
        }
        let leading_to = |handler: &Handler| {
            let (mut found, mut waiting) = (FxHashSet::default(), vec![Vertex::Rule(handler.rule)]);
            while let Some(vertex) = waiting.pop() {
                waiting.extend(callers.get(&vertex).into_iter().flatten().filter(|&&it| found.insert(it)));
            }
            (handler.rule, found)
        };
        let originals = |count| (0..count).map(|id| (id, Running::new())).collect();
        Self {
            leading_to: program.events.iter().flatten().map(leading_to).collect(),
            rules: originals(program.rules.len()),
            events: originals(program.events.len()),
            numbers: FxHashMap::default(),
        }
    }

    /// The copy of a rule or an event for while these handlers run.
    fn number(&mut self, vertex: Vertex, running: &Running) -> usize {
        let reached: Running =
            running.iter().copied().filter(|it| self.leading_to[it].contains(&vertex)).collect();
        let (id, all) = match vertex {
            Vertex::Rule(id) => (id, &mut self.rules),
            Vertex::Event(id) => (id, &mut self.events),
            _ => unreachable!("only calls and events are redirected"),
        };
        if reached.is_empty() {
            return id;
        }
        *self.numbers.entry((vertex, reached.clone())).or_insert_with(|| {
            all.push((id, reached));
            all.len() - 1
        })
    }
}

impl Expr {
    /// Lets `change` point each call in it at another rule.
    fn redirect(&mut self, change: &mut dyn FnMut(Vertex) -> usize) {
        use ExprKind as Kind;
        let children: Vec<&mut Expr> = match &mut self.kind {
            Kind::Rule(id, operands) => {
                *id = change(Vertex::Rule(*id));
                operands.iter_mut().collect()
            }
            Kind::Stat(a, _) | Kind::Track(Some(a), _) | Kind::Measure(a, _) => vec![a],
            Kind::Standing(a) | Kind::Vitality(a) | Kind::DicePart(a) | Kind::ConstantPart(a) => vec![a],
            Kind::Call(_, operands) => operands.iter_mut().collect(),
            Kind::If(a, b, c) => vec![a, b, c],
            Kind::Let { value, body, .. } => vec![value, body],
            Kind::EachDie { pool, .. } => vec![pool],
            // What is left has no parts, or only parts that may not change the fight.
            _ => Vec::new(),
        };
        children.into_iter().for_each(|child| child.redirect(change));
    }
}

impl Stmt {
    /// Lets `change` point each call and `emit` in it, that could change the fight, at another rule or event.
    fn redirect(&mut self, change: &mut dyn FnMut(Vertex) -> usize) {
        use StmtKind as Kind;
        let (expressions, blocks): (Vec<&mut Expr>, Vec<&mut Vec<Stmt>>) = match &mut self.kind {
            Kind::Let(_, a) | Kind::SetLocal(_, a) | Kind::Do(a) => (vec![a], Vec::new()),
            Kind::SetTrack(who, _, value) => (who.iter_mut().chain([value]).collect(), Vec::new()),
            Kind::AddToMeasure(who, _, value) => (vec![who, value], Vec::new()),
            Kind::If(test, yes, no) => (vec![test], vec![yes, no]),
            Kind::Repeat { times, condition, body, .. } => {
                (times.iter_mut().chain(condition).collect(), vec![body])
            }
            Kind::For(_, body) => (Vec::new(), vec![body]),
            Kind::As(who, body) => (vec![who], vec![body]),
            Kind::Emit(id, arguments) => {
                *id = change(Vertex::Event(*id));
                (arguments.iter_mut().collect(), Vec::new())
            }
            Kind::Return(value) | Kind::EndFight { winner: value, .. } => {
                (value.iter_mut().collect(), Vec::new())
            }
            Kind::EndTurn => return,
        };
        expressions.into_iter().for_each(|expr| expr.redirect(change));
        blocks.into_iter().flatten().for_each(|statement| statement.redirect(change));
    }
}
