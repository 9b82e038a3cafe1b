//! A formula that stands outside any fight, as a term for the dice solver.

use std::sync::Arc;

use quintain_dice::{Math, Term, Var};

use crate::check::parts;
use crate::program::{Expr, ExprKind, Formula, Program, ValueId};
use crate::resolve::{Place, Resolver};
use crate::{Diagnostic, Span, limits, syntax};

/// A roll. Each of `values` is a name with its text, which is parsed only if it is read.
pub fn dice_term(text: &Span, values: &[(String, Span)]) -> Result<Term, Diagnostic> {
    let roll = Roll::of(text, values)?;
    let term = Lowering::new(&roll.values).term(&roll.formula.expr)?;
    term.check().map_err(|error| Diagnostic::of_dice(&error, text))?;
    Ok(term)
}

/// The warnings about a roll and the values that it reads. One that has mistakes has none.
pub fn dice_warnings(text: &Span, values: &[(String, Span)]) -> Vec<Diagnostic> {
    let Ok(Roll { program, formula, values }) = Roll::of(text, values) else { return Vec::new() };
    values.iter().flatten().chain([&formula]).flat_map(|formula| program.warnings_about(formula)).collect()
}

struct Roll {
    program: Program,
    formula: Formula,
    /// Those that it reads.
    values: Vec<Option<Formula>>,
}

impl Roll {
    fn of(text: &Span, texts: &[(String, Span)]) -> Result<Self, Diagnostic> {
        let program = Program::of_values(texts.iter().map(|(name, _)| name.clone()).collect());
        let (formula, mut wanted) = closed(&program, text)?;
        let mut values = vec![None; texts.len()];
        while let Some(id) = wanted.pop() {
            if values[id].is_none() {
                let (value, read) = closed(&program, &texts[id].1)?;
                values[id] = Some(value);
                wanted.extend(read);
            }
        }
        Ok(Self { program, formula, values })
    }
}

/// A formula in which `names[i]`, which may hold dots, is [`Term::Input`] number `i`.
pub fn term_with_inputs(text: &Span, names: &[&str]) -> Result<Term, Diagnostic> {
    let program = Program::of_values(names.iter().map(|&name| name.to_owned()).collect());
    Lowering::new(&[]).term(&closed(&program, text)?.0.expr)
}

/// With the values that it reads.
fn closed(program: &Program, text: &Span) -> Result<(Formula, Vec<ValueId>), Diagnostic> {
    let node = syntax::formula(text)?;
    let mut resolver = Resolver::new(program, None);
    let formula = resolver.sound_formula(&node, Place::Closed)?;
    parts::check_formula(program, &formula)?;
    Ok((formula, resolver.values_read.into_iter().collect()))
}

struct Lowering<'a> {
    /// What each value is written out as. One that is missing is an input.
    values: &'a [Option<Formula>],
    /// The values being written out.
    open: Vec<ValueId>,
    depth: usize,
    size: usize,
}

impl<'a> Lowering<'a> {
    fn new(values: &'a [Option<Formula>]) -> Self {
        Self { values, open: Vec::new(), depth: 0, size: 0 }
    }

    fn term(&mut self, expr: &Expr) -> Result<Term, Diagnostic> {
        (self.depth, self.size) = (self.depth + 1, self.size + 1);
        if self.depth > limits::DEPTH {
            return Err(limits::too_deep(&expr.at));
        } else if self.size > limits::SIZE {
            return Err(limits::too_large(&expr.at));
        }
        let term = match expr.kind {
            ExprKind::Value(id) => self.value(id, &expr.at),
            _ => {
                let mut parts = Vec::new();
                for child in expr.children() {
                    parts.push(self.term(child)?);
                }
                assemble(expr, parts)
            }
        };
        self.depth -= 1;
        term
    }

    fn value(&mut self, id: ValueId, at: &Span) -> Result<Term, Diagnostic> {
        let Some(Some(Formula { expr, .. })) = self.values.get(id) else { return Ok(Term::Input(id as u32)) };
        if self.open.contains(&id) {
            return Err(Diagnostic::error(format!("`{}` leads back to itself", at.text()))
                .at(at)
                .help("give one of the values in the circle a plain number or dice"));
        }
        self.open.push(id);
        let term = self.term(expr);
        self.open.pop();
        term
    }
}

/// `expr` as a term, given the terms of its children.
fn assemble(expr: &Expr, parts: Vec<Term>) -> Result<Term, Diagnostic> {
    let shared = |term: &Term| Arc::new(term.clone());
    Ok(match (&expr.kind, &parts[..]) {
        (ExprKind::Const(value), _) => Term::Const(value.clone()),
        (ExprKind::Local(local), _) => Term::Var(*local as Var),
        (ExprKind::Call(op, _), _) => Term::Call(op.clone(), parts.into()),
        (ExprKind::If(condition, ..), [test, yes, no]) => {
            let index = match condition.is_truth() {
                true => test.clone(),
                false => Term::math(Math::NotEqual, [test.clone(), Term::whole(0)]),
            };
            Term::Choose { index: Arc::new(index), options: [no.clone(), yes.clone()].into() }
        }
        (ExprKind::Let { local, .. }, [value, body]) => {
            Term::Let { var: *local as Var, value: shared(value), body: shared(body) }
        }
        (ExprKind::EachDie { local, .. }, [pool, filter @ .., score]) => {
            let filter = filter.first().map(shared);
            Term::EachDie { var: *local as Var, pool: shared(pool), filter, score: shared(score) }
        }
        (ExprKind::DicePart(_), [weapon]) => weapon.dice_part(),
        (ExprKind::ConstantPart(_), [weapon]) => weapon.constant_part(),
        _ => return Err(Diagnostic::error("this needs a fight, and there is none here").at(&expr.at)),
    })
}
