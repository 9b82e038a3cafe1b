//! Calls that leave a rule without a fighter that it needs, as an argument or as `me`.

use quintain_dice::{Op, Value};

use crate::program::summary::Vertex;
use crate::program::{Expr, ExprKind, LocalId, Program, Rule, Stmt, StmtKind};
use crate::{Diagnostic, Span};

/// What one rule needs from its callers.
#[derive(Clone, Default)]
struct Needs<'a> {
    /// Each local that is used as a fighter, and where.
    fighters: Vec<(LocalId, &'a Span)>,
    /// A call or a read that relies on `me`, and the read behind it.
    me: Option<(&'a Span, &'a Span)>,
}

/// Each vertex of `order` comes after all that it refers to.
pub(crate) fn check(program: &Program, order: &[Vertex], faults: &mut Vec<Diagnostic>) {
    let mut all = vec![Needs::default(); program.rules.len()];
    for vertex in order {
        let &Vertex::Rule(id) = vertex else { continue };
        let rule = &program.rules[id];
        let mut survey = Survey { program, rule, all: &all, needs: Needs::default(), faults };
        rule.body.iter().for_each(|statement| survey.statement(statement, false));
        all[id] = survey.needs;
    }
    faults.extend(program.moments.round.iter().filter_map(|handler| all[handler.rule].me).map(
        |(call, read)| {
            Diagnostic::error("this rule reads `me`, but `on round` has no `me`")
                .at(call)
                .also(read, "read here")
                .help("say who is acting: `as first(side_a) { … }`")
        },
    ));
}

struct Survey<'a, 'b> {
    program: &'a Program,
    rule: &'a Rule,
    all: &'b [Needs<'a>],
    needs: Needs<'a>,
    faults: &'b mut Vec<Diagnostic>,
}

impl<'a> Survey<'a, '_> {
    fn statement(&mut self, statement: &'a Stmt, has_own_me: bool) {
        if let StmtKind::SetTrack(Some(who), ..) | StmtKind::AddToMeasure(who, ..) | StmtKind::As(who, _) =
            &statement.kind
        {
            self.used_as_fighter(who, &statement.at);
        }
        for expr in statement.expressions() {
            expr.walk(&mut |part| self.expr(part, has_own_me));
        }
        let has_own_me = has_own_me || matches!(statement.kind, StmtKind::As(..));
        statement.children().for_each(|child| self.statement(child, has_own_me));
    }

    fn expr(&mut self, expr: &'a Expr, has_own_me: bool) {
        let mut read_of_me = None;
        match &expr.kind {
            ExprKind::Stat(who, _) | ExprKind::Track(Some(who), _) => {
                self.used_as_fighter(who, &expr.at);
                read_of_me = matches!(who.kind, ExprKind::Me).then_some(&expr.at);
            }
            ExprKind::Rule(id, arguments) => {
                let callee = &self.all[*id];
                read_of_me = callee.me.map(|(_, read)| read);
                for &(parameter, used) in &callee.fighters {
                    let argument = &arguments[parameter];
                    self.used_as_fighter(argument, used);
                    let names = &self.program.names;
                    let is_word = names.word_arguments.iter().any(|at| at.contains(&argument.at));
                    if is_word || is_plainly_no_fighter(argument) {
                        let fault = not_a_fighter(&self.program.rules[*id], argument, used);
                        self.faults.push(match is_word && !names.kinds.is_empty() {
                            true => fault
                                .help("if it is a row, give the parameter its kind, as in `blow: attack`"),
                            false => fault,
                        });
                    }
                }
            }
            _ => {}
        }
        if !has_own_me {
            self.needs.me = self.needs.me.or(read_of_me.map(|read| (&expr.at, read)));
        }
    }

    fn used_as_fighter(&mut self, who: &Expr, at: &'a Span) {
        if let ExprKind::Local(local) = who.kind
            && local < self.rule.parameters
            && !self.needs.fighters.iter().any(|(known, _)| *known == local)
        {
            self.needs.fighters.push((local, at));
        }
    }
}

fn is_plainly_no_fighter(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Const(Value::Int(_) | Value::Real(_) | Value::Word(_))
            | ExprKind::Call(Op::Math(_) | Op::Pool(_), _)
    )
}

fn not_a_fighter(callee: &Rule, argument: &Expr, used: &Span) -> Diagnostic {
    Diagnostic::error(format!(
        "`{}` needs a fighter here, but is given `{}`",
        callee.name,
        argument.at.text()
    ))
    .at(&argument.at)
    .also(used, "used as a fighter here")
    .help("check the order of the arguments")
}
