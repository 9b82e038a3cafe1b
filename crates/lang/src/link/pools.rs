//! A changed local keeps its separate dice only if something reads them, which may be a rule that it is passed to.

use crate::program::summary::Vertex;
use crate::program::walk::Contents;
use crate::program::{Expr, ExprKind, LocalId, Program, RuleId, StmtKind};

/// `order` has each rule after those that it calls.
pub(super) fn keep_those_read(program: &mut Program, order: &[Vertex]) {
    for &vertex in order {
        let Vertex::Rule(id) = vertex else { continue };
        let passed = passed_as_pools(program, id);
        let rule = &mut program.rules[id];
        rule.read_as_pools.extend(passed);
        rule.kept.retain(|local| rule.read_as_pools.contains(local));
    }
}

fn passed_as_pools(program: &Program, rule: RuleId) -> Vec<LocalId> {
    let (contents, mut passed) = (Contents::of_rule(&program.rules[rule]), Vec::new());
    let mut pass = |callee: RuleId, arguments: &[Expr]| {
        let read =
            program.rules[callee].read_as_pools.iter().filter_map(|&parameter| arguments.get(parameter));
        passed.extend(
            read.filter_map(|it| if let ExprKind::Local(local) = it.kind { Some(local) } else { None }),
        );
    };
    for expr in contents.expressions {
        if let ExprKind::Rule(callee, arguments) = &expr.kind {
            pass(*callee, arguments);
        }
    }
    for statement in contents.statements {
        if let StmtKind::Emit(event, arguments) = &statement.kind {
            program.events[*event].iter().for_each(|handler| pass(handler.rule, arguments));
        }
    }
    passed
}
