//! What the text of the rules tells of a metric, a record or a measure, before any fight is played.
//!
//! A sample in which a quantity never changed cannot say how large a change would be. The numbers that the
//! rules write into it are the best guess that there is.

use quintain_dice::{Math, Op};
use quintain_engine::Setup;
use quintain_lang::program::{
    Expr, ExprKind, Fold, Formula, MeasureId, Program, StatId, StatKind, Stmt, StmtKind,
};

use crate::rules::is_truth;

/// How far luck might move a formula from the value that it always had: 0 if it cannot.
pub(crate) fn of_formula(setup: &Setup, formula: &Formula) -> f64 {
    let moves = any(&formula.expr, |kind| match kind {
        ExprKind::Stat(_, stat) => given(setup, *stat).any(|expr| !matches!(expr.kind, ExprKind::Const(_))),
        ExprKind::Value(value) => !matches!(setup.values[*value].expr.kind, ExprKind::Const(_)),
        ExprKind::Const(_) | ExprKind::Me | ExprKind::Local(_) | ExprKind::Call(..) | ExprKind::If(..) => {
            false
        }
        _ => true,
    });
    if moves { size(setup, &formula.expr) } else { 0.0 }
}

pub(crate) fn of_measure(setup: &Setup, wanted: MeasureId) -> f64 {
    largest_change(setup, |statement| match statement {
        StmtKind::AddToMeasure(_, measure, amount) if *measure == wanted => Some(amount),
        _ => None,
    })
}

/// Whether dice may have been thrown before the first round.
pub(crate) fn starts_by_luck(setup: &Setup) -> bool {
    let program = &setup.program;
    let plain = (0..program.stats.len()).filter(|&stat| program.stats[stat].kind == StatKind::Plain);
    let mut starts =
        plain.flat_map(|stat| given(setup, stat)).chain(program.tracks.iter().map(|track| &track.start.expr));
    !(program.moments.start.is_empty() && program.moments.encounter_start.is_empty())
        || starts.any(|start| any(start, |kind| matches!(kind, ExprKind::Call(Op::Pool(_), _))))
}

/// Whether a formula is true or false, also when it reads a track or a rule that only ever is.
pub(crate) fn is_condition(program: &Program, expr: &Expr) -> bool {
    let is_plain = |expr: &Expr| is_truth(expr) || ["true", "false"].contains(&expr.at.text().trim());
    match &expr.kind {
        ExprKind::Track(_, wanted) => {
            let mut changes = statements(program).into_iter().filter_map(|statement| match statement {
                StmtKind::SetTrack(_, track, value) if track == wanted => Some(value),
                _ => None,
            });
            is_plain(&program.tracks[*wanted].start.expr) && changes.all(is_plain)
        }
        ExprKind::Rule(rule, _) => match &program.rules[*rule].body[..] {
            [Stmt { kind: StmtKind::Return(Some(value)), .. }] => is_plain(value),
            _ => false,
        },
        _ => is_truth(expr),
    }
}

fn size(setup: &Setup, expr: &Expr) -> f64 {
    let of = |expr: &Expr| size(setup, expr);
    match &expr.kind {
        _ if is_truth(expr) => 1.0,
        ExprKind::Const(value) => value.number().map_or(1.0, f64::abs),
        ExprKind::Call(Op::Math(Math::Multiply), factors) => factors.iter().map(of).product(),
        ExprKind::Call(Op::Math(Math::Divide), parts)
            if matches!(parts[..], [_, Expr { kind: ExprKind::Const(_), .. }]) =>
        {
            of(&parts[0]) / of(&parts[1])
        }
        ExprKind::Call(_, parts) => parts.iter().map(of).fold(0.0, f64::max),
        ExprKind::If(_, then, otherwise) => of(then).max(of(otherwise)),
        ExprKind::Over { value, .. } => of(value),
        ExprKind::Measure(_, measure) => of_measure(setup, *measure),
        ExprKind::Track(_, wanted) => largest_change(setup, |statement| match statement {
            StmtKind::SetTrack(_, track, value) if track == wanted => Some(value),
            _ => None,
        })
        .max(largest_in(setup, &setup.program.tracks[*wanted].start.expr)),
        _ => largest_in(setup, expr),
    }
}

fn largest_change(setup: &Setup, written: impl Fn(&StmtKind) -> Option<&Expr>) -> f64 {
    statements(&setup.program)
        .into_iter()
        .filter_map(written)
        .map(|value| largest_in(setup, value))
        .fold(1.0, f64::max)
}

/// The largest number that an expression has or reads. A local or a rule could bring any number of the rules.
fn largest_in(setup: &Setup, expr: &Expr) -> f64 {
    let mut sources = vec![expr];
    if any(expr, |kind| matches!(kind, ExprKind::Local(_) | ExprKind::Rule(..))) {
        for statement in statements(&setup.program) {
            match statement {
                StmtKind::Let(_, value) | StmtKind::SetLocal(_, value) | StmtKind::Do(value) => {
                    sources.push(value)
                }
                StmtKind::Return(value) => sources.extend(value),
                StmtKind::Emit(_, values) => sources.extend(values),
                _ => {}
            }
        }
    }
    // The numbers by which a fighter is picked go no further.
    let picks =
        |kind: &ExprKind| matches!(kind, ExprKind::Over { fold: Fold::WithLowest | Fold::WithHighest, .. });
    sources.retain(|source| !picks(&source.kind));
    let mut largest = 1.0_f64;
    let mut note = |part: &Expr| {
        if let ExprKind::Const(value) = &part.kind {
            largest = largest.max(value.number().map_or(0.0, f64::abs));
        }
    };
    for source in sources {
        source.walk(&mut |part| match part.kind {
            ExprKind::Stat(_, stat) => given(setup, stat).for_each(|own| own.walk(&mut note)),
            ExprKind::Value(value) => setup.values[value].expr.walk(&mut note),
            _ => note(part),
        });
    }
    largest
}

/// A stat, as each squad has it.
fn given(setup: &Setup, stat: StatId) -> impl Iterator<Item = &Expr> {
    let usual = setup.program.stats[stat].default.as_ref();
    setup.squads.iter().filter_map(move |squad| Some(&squad.stats[stat].as_ref().or(usual)?.expr))
}

fn any(expr: &Expr, is_wanted: impl Fn(&ExprKind) -> bool) -> bool {
    let mut found = false;
    expr.walk(&mut |part| found |= is_wanted(&part.kind));
    found
}

/// Every statement of the rules, however deep.
fn statements(program: &Program) -> Vec<&StmtKind> {
    let mut waiting: Vec<&Stmt> = program.rules.iter().flat_map(|rule| &rule.body).collect();
    let mut all = Vec::new();
    while let Some(statement) = waiting.pop() {
        waiting.extend(statement.children());
        all.push(&statement.kind);
    }
    all
}
