//! Handlers that set off their own event, as thorns do by hurting the attacker from `on wounded`.
//!
//! While a handler runs, it is not run again. That is settled here, by giving it copies of all that leads
//! back to it, in which it is left out. So the program still has no circle.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::summary::Vertex;
use crate::program::{Each, Expr, ExprKind, Group, Handler, Program, RuleId, Stmt, StmtKind};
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
            let mut rule = program.rules[id].clone();
            // A copy runs while its original does, so it names groups of its own.
            let (tracks, mut groups) = (&mut program.tracks, FxHashMap::default());
            let mut change = |vertex| match vertex {
                Vertex::Track(id) if running.is_empty() || id < program.names.declared_tracks => id,
                Vertex::Track(id) => *groups.entry(id).or_insert_with(|| {
                    tracks.push(tracks[id].clone());
                    tracks.len() - 1
                }),
                callee => copies.number(callee, &running),
            };
            rule.body.iter_mut().for_each(|it| it.redirect(&mut change));
            if let Some(first) =
                rule.body.first().filter(|_| copies.rules.len() > program.rules.len() + limits::DECLARATIONS)
            {
                return Err(Diagnostic::error("too many handlers set each other off")
                    .at(&first.at)
                    .help("join the reactions to one event in a single handler"));
            }
            rules.push(rule);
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
    /// Lets `change` point each call and track in it at another.
    fn redirect(&mut self, change: &mut dyn FnMut(Vertex) -> usize) {
        use ExprKind as Kind;
        let children: Vec<&mut Expr> = match &mut self.kind {
            Kind::Rule(id, operands) => {
                *id = change(Vertex::Rule(*id));
                operands.iter_mut().collect()
            }
            Kind::Track(who, id) => {
                *id = change(Vertex::Track(*id));
                who.iter_mut().map(|who| &mut **who).collect()
            }
            Kind::Stat(a, _) | Kind::Measure(a, _) => vec![a],
            Kind::Standing(a) | Kind::Vitality(a) | Kind::DicePart(a) | Kind::ConstantPart(a) => vec![a],
            Kind::Call(_, operands) => operands.iter_mut().collect(),
            Kind::If(a, b, c) => vec![a, b, c],
            Kind::Let { value, body, .. } => vec![value, body],
            Kind::EachDie { pool, filter, score, .. } => {
                [pool, score].into_iter().chain(filter).map(|part| &mut **part).collect()
            }
            Kind::Best(choice) => {
                [&mut choice.low, &mut choice.high].into_iter().chain(&mut choice.filter).collect()
            }
            Kind::Over { each, value, .. } => each.parts_mut().chain([&mut **value]).collect(),
            _ => Vec::new(),
        };
        children.into_iter().for_each(|child| child.redirect(change));
    }
}

impl Each {
    fn parts_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let group = match &mut self.group {
            Group::EvenIfDown(group) => &mut **group,
            group => group,
        };
        let subject = match group {
            Group::Allies(of) | Group::Enemies(of) | Group::Fallen(of) | Group::Words(of) => Some(of),
            _ => None,
        };
        subject.into_iter().chain(&mut self.filter)
    }
}

impl Stmt {
    /// Lets `change` point each call, `emit` and track in it at another.
    fn redirect(&mut self, change: &mut dyn FnMut(Vertex) -> usize) {
        use StmtKind as Kind;
        let (expressions, blocks): (Vec<&mut Expr>, Vec<&mut Vec<Stmt>>) = match &mut self.kind {
            Kind::Let(_, a) | Kind::SetLocal(_, a) | Kind::Do(a) => (vec![a], Vec::new()),
            Kind::SetTrack(who, id, value) => {
                *id = change(Vertex::Track(*id));
                (who.iter_mut().chain([value]).collect(), Vec::new())
            }
            Kind::Say(_, values) => (values.iter_mut().collect(), Vec::new()),
            Kind::AddToMeasure(who, _, value) => (vec![who, value], Vec::new()),
            Kind::If(test, yes, no) => (vec![test], vec![yes, no]),
            Kind::Repeat { times, condition, body, .. } => {
                (times.iter_mut().chain(condition).collect(), vec![body])
            }
            Kind::For(each, body) => (each.parts_mut().collect(), vec![body]),
            Kind::As(who, body) => (vec![who], vec![body]),
            Kind::Emit(id, arguments) => {
                *id = change(Vertex::Event(*id));
                (arguments.iter_mut().collect(), Vec::new())
            }
            Kind::Return(value) | Kind::EndFight { winner: value, .. } => {
                (value.iter_mut().collect(), Vec::new())
            }
            Kind::EndTurn | Kind::Fail(_) => return,
        };
        expressions.into_iter().for_each(|expr| expr.redirect(change));
        blocks.into_iter().flatten().for_each(|statement| statement.redirect(change));
    }
}
