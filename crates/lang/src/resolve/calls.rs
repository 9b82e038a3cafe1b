//! Calls of rules and of the functions on numbers and fighters.

use std::ops::RangeInclusive;

use quintain_dice::{Math, Op, PoolOp, Value, function};

use super::expression::named;
use super::groups::{FOLDS, PARTIES, misplaced_group};
use super::parties::is_pick;
use super::pools::pool_op;
use super::sorts::Sort;
use super::{Place, Resolved, Resolver};
use crate::diagnostic::arguments;
use crate::program::names::Callable;
use crate::program::{Expr, ExprKind};
use crate::syntax::tree::{Call, Node};
use crate::{Diagnostic, Module, Span};

/// The functions that work anywhere, besides those on pools.
pub(super) const FUNCTION_NAMES: [&str; 21] = [
    "min",
    "max",
    "clamp",
    "abs",
    "floor",
    "ceil",
    "round",
    "sqrt",
    "exp",
    "ln",
    "sin",
    "cos",
    "mod",
    "any",
    "all",
    "dice",
    "constant",
    "chance",
    "draw",
    "reshuffle",
    "symbols",
];

pub(super) const FIGHT_FUNCTIONS: [&str; 10] = [
    "standing",
    "vitality",
    "allies",
    "enemies",
    "fallen",
    "first",
    "random",
    "best",
    "with_lowest",
    "with_highest",
];

fn unary_math(name: &str) -> Option<Math> {
    Some(match name {
        "abs" => Math::Abs,
        "floor" => Math::Floor,
        "ceil" => Math::Ceil,
        "round" => Math::Round,
        "sqrt" => Math::Sqrt,
        "exp" => Math::Exp,
        "ln" => Math::Ln,
        "sin" => Math::Sin,
        "cos" => Math::Cos,
        _ => return None,
    })
}

impl<'a> Resolver<'a> {
    /// The rule that a call names, if it is not a built-in function.
    pub(super) fn callee(&self, name: &str) -> Option<&Callable> {
        if name == "previous" {
            return self.previous.as_ref();
        }
        let is_built_in =
            || FUNCTION_NAMES.contains(&name) || FIGHT_FUNCTIONS.contains(&name) || function(name).is_some();
        let rule = self.program.names.rules.get(name);
        rule.filter(|_| !(is_built_in() && self.keeps_built_in(name, Module::rules)))
    }

    pub(super) fn call(&mut self, call: &'a Call, at: &Span) -> Resolved<Expr> {
        let name = call.name.text();
        if let Some(rule) = self.callee(name) {
            let id = rule.id;
            check_arguments(call, rule.parameters.len()..=rule.parameters.len(), || {
                rule.parameters.join(", ")
            })?;
            return self.arguments(&call.arguments).map(|given| Expr::new(ExprKind::Rule(id, given), at));
        } else if self.place == Place::Closed && FIGHT_FUNCTIONS.contains(&name) {
            return Err(Diagnostic::error(format!("`{name}` is about fighters, and there is no fight here"))
                .at(&call.name)
                .help("use it in a rule file, or in a character's formula"));
        } else if PARTIES.contains(&name) {
            return Err(misplaced_group(at));
        } else if name == "best" {
            return self.best(call, at);
        }
        if is_pick(call) {
            return Err(Diagnostic::error("a group that is picked needs a name").at(at).help(format!(
                "write `let picked = {0}` first, or loop over it: `for x in {0} {{ … }}`",
                at.text()
            )));
        }
        if let Some(resolved) = self.card_function(call, at)? {
            return Ok(resolved);
        }
        if let ([only], []) = (&call.arguments[..], &call.options[..])
            && FOLDS.contains(&name)
            && let Some(folded) = self.fold(&call.name, only, at)?
        {
            return Ok(folded);
        }
        match function(name) {
            Some(_) if name == "sum" && call.arguments.len() > 1 => self.joined(Math::Add, call, at),
            Some(function) => self.pool_function(function, call, at),
            None => self.function(call, at),
        }
    }

    pub(super) fn arguments(&mut self, nodes: &'a [Node]) -> Resolved<Vec<Expr>> {
        let mut arguments = Vec::new();
        for node in nodes {
            let argument = self.expr(node)?;
            if self.sort(&argument) == Sort::Word {
                self.word_arguments.push(argument.at.clone());
            }
            arguments.push(argument);
        }
        Ok(arguments)
    }

    fn function(&mut self, call: &'a Call, at: &Span) -> Resolved<Expr> {
        let name = call.name.text();
        let (count, form) = match name {
            "min" | "max" => (1..=usize::MAX, "a, b"),
            "clamp" => (3..=3, "x, lowest, highest"),
            "mod" => (2..=2, "x, divisor"),
            "round" => (1..=2, "x"),
            "dice" | "constant" => (1..=1, "weapon"),
            "standing" | "vitality" => (1..=1, "who"),
            "any" | "all" => (1..=1, "x >= 5 for x in 3d6"),
            _ if FOLDS.contains(&name) => (1..=1, "enemies(me)"),
            _ if unary_math(name).is_some() => (1..=1, "x"),
            _ => return Err(self.unknown_rule(&call.name)),
        };
        check_arguments(call, count, || form.to_owned())?;
        match (name, &call.arguments[..], unary_math(name)) {
            (_, [x], Some(math)) => self.unary(math, x, at),
            ("round", [x, digits], _) => self.round_to(x, digits, at),
            ("mod", [x, divisor], _) => self.binary(Math::Modulo, x, divisor, at),
            ("clamp", [x, lowest, highest], _) => self.clamp(x, lowest, highest, at),
            ("min" | "max", [pool], _) => self.extreme_face(name, pool, at),
            ("min", ..) => self.joined(Math::Min, call, at),
            ("max", ..) => self.joined(Math::Max, call, at),
            ("any" | "all", [test], _) => self.any_or_all(&call.name, test, at),
            _ => self.about(&call.name, &call.arguments[0], at),
        }
    }

    fn joined(&mut self, math: Math, call: &'a Call, at: &Span) -> Resolved<Expr> {
        check_arguments(call, 1..=usize::MAX, || "a, b".to_owned())?;
        let operands = self.arguments(&call.arguments)?;
        operands.iter().try_for_each(|operand| self.require(operand, Sort::Number))?;
        Ok(Expr::joined(math, operands, at))
    }

    fn extreme_face(&mut self, name: &str, pool: &'a Node, at: &Span) -> Resolved<Expr> {
        Ok(extreme(name == "max", self.pool(pool)?, at))
    }

    fn clamp(&mut self, x: &'a Node, lowest: &'a Node, highest: &'a Node, at: &Span) -> Resolved<Expr> {
        if lowest.whole_number().zip(highest.whole_number()).is_some_and(|(lowest, highest)| lowest > highest)
        {
            return Err(Diagnostic::error("the lower bound is above the upper one")
                .at(at)
                .help("the form is `clamp(x, lowest, highest)`"));
        }
        let raised = self.binary(Math::Max, x, lowest, at)?;
        Ok(Expr::math(Math::Min, [raised, self.number(highest)?], at))
    }

    /// `round(x, 2)`, as in a spreadsheet.
    fn round_to(&mut self, x: &'a Node, digits: &'a Node, at: &Span) -> Resolved<Expr> {
        let (x, digits, local) = (self.number(x)?, self.number(digits)?, self.slot(Sort::Number));
        let scale = || Expr::new(ExprKind::Local(local), at);
        let rounded = Expr::math(Math::Round, [Expr::math(Math::Multiply, [x, scale()], at)], at);
        let power = Expr::math(Math::Power, [Expr::whole(10, at), digits], at);
        Ok(named(local, power, Expr::math(Math::Divide, [rounded, scale()], at), at))
    }

    /// The functions that ask something of a weapon or a fighter.
    fn about(&mut self, name: &Span, subject: &'a Node, at: &Span) -> Resolved<Expr> {
        let kind = match name.text() {
            part @ ("dice" | "constant") => {
                let whole = self.number(subject)?;
                self.part_of(whole, part == "dice")
            }
            "vitality" if self.program.names.has_vitality => {
                ExprKind::Vitality(Box::new(self.fighter(subject)?))
            }
            // Where nothing measures it, whoever stands has it all.
            "vitality" | "standing" => ExprKind::Standing(Box::new(self.fighter(subject)?)),
            name => {
                self.expr(subject)?;
                return Err(Diagnostic::error(format!("`{name}` picks from a group of fighters"))
                    .at(&subject.at)
                    .help(format!("write, say, `{name}(foe for foe in enemies(me) if foe.hp < 5)`")));
            }
        };
        Ok(Expr::new(kind, at))
    }
}

/// The highest or lowest face of a pool, or item of a list.
pub(super) fn extreme(is_highest: bool, pool: Expr, at: &Span) -> Expr {
    let is_number = |item: &Expr| {
        matches!(item.kind, ExprKind::Call(Op::Math(_), _) | ExprKind::Const(Value::Int(_) | Value::Real(_)))
    };
    match pool.kind {
        // These need not be whole, as faces must be.
        ExprKind::Call(Op::List, items) if items.iter().all(is_number) => {
            Expr::joined(if is_highest { Math::Max } else { Math::Min }, items, at)
        }
        _ => pool_op(if is_highest { PoolOp::Highest } else { PoolOp::Lowest }, vec![pool], at),
    }
}

/// For a call that takes no options.
pub(super) fn check_arguments(
    call: &Call,
    count: RangeInclusive<usize>,
    form: impl Fn() -> String,
) -> Resolved<()> {
    let name = call.name.text();
    let usage = || format!("the form is `{name}({})`", form());
    match call.options.first() {
        Some((option, _)) => Err(Diagnostic::error(format!("`{name}` has no option `{}`", option.text()))
            .at(option)
            .help(usage())),
        None if count.contains(&call.arguments.len()) => Ok(()),
        None => Err(wrong_count(call, *count.start()).help(usage())),
    }
}

pub(super) fn wrong_count(call: &Call, wanted: usize) -> Diagnostic {
    let (name, wanted, given) = (call.name.text(), arguments(wanted), call.arguments.len());
    Diagnostic::error(format!("`{name}` takes {wanted}, but is given {given}")).at(&call.name)
}
