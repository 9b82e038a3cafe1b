//! What refers to what in a program. Nothing may lead back to itself.

use rustc_hash::FxHashMap;

use crate::program::summary::Vertex;
use crate::program::{Expr, ExprKind, Formula, Program, Stmt, StmtKind, TrackId};
use crate::{Diagnostic, Span};

impl Vertex {
    /// What an expression itself refers to, leaving aside its operands.
    pub(super) fn behind(expr: &Expr) -> [Option<Self>; 2] {
        match expr.kind {
            ExprKind::Rule(id, _) => [Some(Self::Rule(id)), None],
            ExprKind::Stat(_, id) => [Some(Self::Stat(id)), None],
            ExprKind::Track(_, id) => [Some(Self::Track(id)), None],
            ExprKind::Over { ref each, .. } if each.is_of_words() => [None, None],
            ExprKind::Standing(_) | ExprKind::Over { .. } => [Some(Self::Down), None],
            ExprKind::Vitality(_) => [Some(Self::Vitality), Some(Self::Down)],
            _ => [None, None],
        }
    }

    pub(super) fn behind_statement(statement: &Stmt) -> Option<Self> {
        match statement.kind {
            StmtKind::Emit(id, _) => Some(Self::Event(id)),
            StmtKind::For(..) => Some(Self::Down),
            _ => None,
        }
    }

    pub(crate) fn track(&self) -> Option<TrackId> {
        if let Self::Track(id) = self { Some(*id) } else { None }
    }

    /// The formulas of a declaration.
    pub(super) fn formulas(self, program: &Program) -> &[Formula] {
        match self {
            Self::Stat(id) => program.stats[id].default.as_deref().map_or(&[], std::slice::from_ref),
            Self::Track(id) => std::slice::from_ref(&program.tracks[id].start),
            Self::Down => &program.down,
            Self::Vitality => program.vitality.as_slice(),
            Self::Rule(_) | Self::Event(_) => &[],
        }
    }

    pub(crate) fn callees(self, program: &Program) -> impl Iterator<Item = Self> {
        self.edges(program).into_iter().map(|edge| edge.0)
    }

    fn edges(self, program: &Program) -> Vec<Edge<'_>> {
        let mut edges = Vec::new();
        match self {
            Self::Rule(id) => program.rules[id].body.iter().for_each(|it| statement_edges(it, &mut edges)),
            Self::Event(id) => edges.extend(program.events[id].iter().map(|it| (Self::Rule(it.rule), None))),
            _ => self.formulas(program).iter().for_each(|formula| expr_edges(&formula.expr, &mut edges)),
        }
        // They are taken from the end.
        edges.reverse();
        edges
    }

    fn name(self, program: &Program) -> Option<String> {
        Some(match self {
            Self::Rule(id) => format!("`{}`", program.rules[id].name),
            Self::Event(_) => return None,
            Self::Stat(id) => format!("the default of `{}`", program.stats[id].name),
            Self::Track(id) => format!("the start of `{}`", program.tracks[id].name),
            Self::Down => "`down when`".to_owned(),
            Self::Vitality => "`vitality`".to_owned(),
        })
    }
}

type Edge<'a> = (Vertex, Option<&'a Span>);

fn expr_edges<'a>(expr: &'a Expr, edges: &mut Vec<Edge<'a>>) {
    expr.walk(&mut |part| {
        edges.extend(Vertex::behind(part).into_iter().flatten().map(|to| (to, Some(&part.at))))
    });
}

fn statement_edges<'a>(statement: &'a Stmt, edges: &mut Vec<Edge<'a>>) {
    statement.expressions().into_iter().for_each(|expr| expr_edges(expr, edges));
    edges.extend(Vertex::behind_statement(statement).map(|to| (to, Some(&statement.at))));
    statement.children().for_each(|child| statement_edges(child, edges));
}

/// Every vertex, each after all that it refers to. Tracks keep their order where they can.
pub(crate) fn callees_first(program: &Program) -> Result<Vec<Vertex>, Diagnostic> {
    let roots = ((0..program.tracks.len()).map(Vertex::Track))
        .chain((0..program.stats.len()).map(Vertex::Stat))
        .chain([Vertex::Down, Vertex::Vitality])
        .chain((0..program.rules.len()).map(Vertex::Rule));
    let mut is_finished = FxHashMap::default();
    let mut order = Vec::new();
    let mut edges: Vec<Edge> = roots.rev().map(|root| (root, None)).collect();
    // The way to the present vertex: each step, and the edges left to follow from the one before.
    let mut path: Vec<(Edge, Vec<Edge>)> = Vec::new();
    loop {
        if let Some(edge @ (to, _)) = edges.pop() {
            match is_finished.get(&to) {
                Some(true) => {}
                Some(false) => {
                    let steps = path.iter().map(|step| step.0).skip_while(|step| step.0 != to);
                    return Err(circle(program, &steps.chain([edge]).collect::<Vec<_>>()));
                }
                None => {
                    is_finished.insert(to, false);
                    path.push((edge, std::mem::replace(&mut edges, to.edges(program))));
                }
            }
        } else if let Some(((vertex, _), remaining)) = path.pop() {
            is_finished.insert(vertex, true);
            order.push(vertex);
            edges = remaining;
        } else {
            return Ok(order);
        }
    }
}

/// `steps` begins and ends with the same vertex.
fn circle(program: &Program, steps: &[Edge]) -> Diagnostic {
    let mut names: Vec<_> = steps[1..].iter().filter_map(|step| step.0.name(program)).collect();
    names.insert(0, names.last().cloned().unwrap_or_default());
    let has = |wanted: fn(&Vertex) -> bool| steps.iter().any(|step| wanted(&step.0));
    let help = if has(|it| it.track().is_some()) {
        "start the track at a plain number, and set it in `on start`"
    } else if has(|it| *it == Vertex::Down) {
        "`standing`, `vitality`, `enemy` and groups all ask who is down; keep the answer in a track instead"
    } else if has(|it| matches!(it, Vertex::Stat(_))) {
        "give one of these stats a plain default"
    } else {
        "use `repeat` or `while` to do something again, and `previous(…)` to call the rule being replaced"
    };
    let error = Diagnostic::error(format!("{} leads back to itself", names[0])).help(help);
    let error =
        if names.len() > 2 { error.note(format!("the circle is {}", names.join(" → "))) } else { error };
    match steps.iter().rev().find_map(|step| step.1) {
        Some(at) => error.at(at),
        None => error,
    }
}
