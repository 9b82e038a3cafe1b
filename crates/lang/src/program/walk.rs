//! The parts of expressions and statements, for whatever goes through them all.

use quintain_dice::{Math, Op, PoolOp, Value};
use rustc_hash::FxHashMap;

use crate::Span;
use crate::program::{Each, Expr, ExprKind, Fold, Formula, Group, LocalId, Program, Rule, Stmt, StmtKind};
use crate::syntax::tree::HIDDEN;

impl Expr {
    pub(crate) fn new(kind: ExprKind, at: &Span) -> Self {
        Self { kind, at: at.clone() }
    }

    pub(crate) fn whole(number: i64, at: &Span) -> Self {
        Self::new(ExprKind::Const(Value::Int(number)), at)
    }

    pub(crate) fn math<const N: usize>(math: Math, operands: [Expr; N], at: &Span) -> Self {
        Self::new(ExprKind::Call(Op::Math(math), operands.into()), at)
    }

    /// Joins operands pair by pair, so that a long list makes a shallow tree. With none it is 0.
    pub(crate) fn joined(math: Math, mut operands: Vec<Expr>, at: &Span) -> Self {
        if operands.len() <= 1 {
            return operands.pop().unwrap_or_else(|| Self::whole(0, at));
        }
        let right = operands.split_off(operands.len().div_ceil(2));
        Self::math(math, [Self::joined(math, operands, at), Self::joined(math, right, at)], at)
    }

    /// A list of words as a stat or a row keeps it: as one word, with commas between.
    pub(crate) fn packed(self) -> Self {
        let word = |item: &Self| {
            if let ExprKind::Const(Value::Word(word)) = &item.kind { Some(word.clone()) } else { None }
        };
        let at = self.at.clone();
        let kind = match self.kind {
            ExprKind::Const(Value::Word(_)) => return self,
            ExprKind::Call(Op::Pool(PoolOp::Unpack), mut packed) => return packed.remove(0),
            ExprKind::If(test, yes, no) => ExprKind::If(test, yes.packed().into(), no.packed().into()),
            ExprKind::Call(Op::List, items) if items.iter().all(|item| word(item).is_some()) => {
                ExprKind::Const(Value::Word(
                    items.iter().filter_map(word).collect::<Vec<_>>().join(", ").into(),
                ))
            }
            _ => ExprKind::Call(Op::Pool(PoolOp::Pack), vec![self]),
        };
        Self::new(kind, &at)
    }

    pub(crate) fn unpacked(self) -> Self {
        let at = self.at.clone();
        Self::new(ExprKind::Call(Op::Pool(PoolOp::Unpack), vec![self]), &at)
    }

    /// Whether it can only come to 0 or 1.
    pub(crate) fn is_truth(&self) -> bool {
        use Math::{AtLeast, AtMost, Equal, Greater, Less, Not, NotEqual};
        match &self.kind {
            ExprKind::Const(Value::Int(0 | 1)) | ExprKind::Standing(_) => true,
            ExprKind::Over { fold, .. } => *fold == Fold::Any,
            ExprKind::Call(Op::Math(Equal | NotEqual | Less | AtMost | Greater | AtLeast | Not), _) => true,
            ExprKind::Call(Op::Pool(PoolOp::Chance), _) => true,
            ExprKind::Let { body, .. } => body.is_truth(),
            ExprKind::If(_, yes, no) => yes.is_truth() && no.is_truth(),
            _ => false,
        }
    }

    /// What is added or taken away to make it, in any branch.
    pub(crate) fn addends(&self) -> Vec<&Expr> {
        let (mut waiting, mut found) = (vec![self], Vec::new());
        while let Some(expr) = waiting.pop() {
            match &expr.kind {
                ExprKind::Call(Op::Math(Math::Add | Math::Subtract | Math::Negate), operands) => {
                    waiting.extend(operands.iter().rev());
                }
                ExprKind::If(_, yes, no) => waiting.extend([&**no, &**yes]),
                ExprKind::Let { body, .. } => waiting.push(body),
                _ => found.push(expr),
            }
        }
        found
    }

    /// Visits this expression and all inside it, but not the rules that it calls.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    pub(crate) fn children(&self) -> Vec<&Expr> {
        use ExprKind as Kind;
        match &self.kind {
            Kind::Const(_) | Kind::Local(_) | Kind::Value(_) | Kind::Track(None, _) => Vec::new(),
            Kind::Nobody | Kind::Me | Kind::Squad(_) | Kind::Round | Kind::Encounter => Vec::new(),
            Kind::Stat(a, _) | Kind::Track(Some(a), _) | Kind::Measure(a, _) => vec![a],
            Kind::Standing(a) | Kind::Vitality(a) | Kind::DicePart(a) | Kind::ConstantPart(a) => vec![a],
            Kind::Call(_, operands) | Kind::Rule(_, operands) => operands.iter().collect(),
            Kind::If(a, b, c) => vec![a, b, c],
            Kind::Let { value, body, .. } => vec![value, body],
            Kind::EachDie { pool, filter, score, .. } => {
                [&**pool].into_iter().chain(filter.as_deref()).chain([&**score]).collect()
            }
            Kind::Best(choice) => [&choice.low, &choice.high].into_iter().chain(&choice.filter).collect(),
            Kind::Over { each, value, .. } => each.parts().chain([&**value]).collect(),
        }
    }
}

impl Group {
    /// Whose side it is counted from, or its list.
    pub fn subject(&self) -> Option<&Expr> {
        match self {
            Self::Allies(who) | Self::Enemies(who) | Self::Fallen(who) | Self::Words(who) => Some(who),
            Self::Everyone | Self::SideA | Self::SideB => None,
            Self::EvenIfDown(group) => group.subject(),
        }
    }
}

impl Each {
    pub fn is_of_words(&self) -> bool {
        matches!(self.group, Group::Words(_))
    }

    fn parts(&self) -> impl Iterator<Item = &Expr> {
        self.group.subject().into_iter().chain(&self.filter)
    }
}

/// The statements and expressions of a rule or a formula, and what each of its locals is given.
#[derive(Default)]
pub(crate) struct Contents<'a> {
    pub statements: Vec<&'a Stmt>,
    pub expressions: Vec<&'a Expr>,
    pub given: FxHashMap<LocalId, Vec<&'a Expr>>,
}

impl<'a> Contents<'a> {
    pub(crate) fn of_rule(rule: &'a Rule) -> Self {
        let mut contents = Self::default();
        rule.body.iter().for_each(|statement| contents.add_statement(statement));
        contents
    }

    pub(crate) fn of_expr(expr: &'a Expr) -> Self {
        let mut contents = Self::default();
        contents.add_expr(expr);
        contents
    }

    /// The value of a name that is given only one, or else the expression itself.
    pub(crate) fn behind(&self, expr: &'a Expr) -> &'a Expr {
        let ExprKind::Local(local) = expr.kind else { return expr };
        if let Some([value]) = self.given.get(&local).map(Vec::as_slice) { value } else { expr }
    }

    fn add_statement(&mut self, statement: &'a Stmt) {
        self.statements.push(statement);
        if let StmtKind::Let(local, value) | StmtKind::SetLocal(local, value) = &statement.kind {
            self.given.entry(*local).or_default().push(value);
        }
        statement.expressions().into_iter().for_each(|expr| self.add_expr(expr));
        statement.children().for_each(|child| self.add_statement(child));
    }

    fn add_expr(&mut self, expr: &'a Expr) {
        expr.walk(&mut |part| {
            self.expressions.push(part);
            if let ExprKind::Let { local, value, .. } = &part.kind {
                self.given.entry(*local).or_default().push(value);
            }
        });
    }
}

impl Rule {
    /// For the rule of a field: what it is for each row, and last, with no name, for any other.
    pub fn answers(&self) -> impl Iterator<Item = (Option<&Value>, &Expr)> {
        self.body.iter().filter_map(|statement| {
            let (row, answer) = match &statement.kind {
                StmtKind::If(test, answer, _) => match &test.children().get(1)?.kind {
                    ExprKind::Const(row) => (Some(row), answer.first()?),
                    _ => return None,
                },
                _ => (None, statement),
            };
            Some((row, *answer.expressions().first()?))
        })
    }
}

impl Program {
    /// Those of each rule and each declaration.
    pub(crate) fn contents(&self) -> impl Iterator<Item = Contents<'_>> {
        let formulas = self.formulas().map(|formula| Contents::of_expr(&formula.expr));
        self.rules.iter().map(Contents::of_rule).chain(formulas)
    }

    /// The formulas of its declarations.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        (self.stats.iter().filter_map(|stat| stat.default.as_deref()))
            .chain(self.tracks.iter().map(|track| &track.start))
            .chain(&self.down)
            .chain(&self.vitality)
            .chain(self.initiative.iter().map(|initiative| &initiative.score))
    }
}

impl Stmt {
    /// The expressions in this statement itself, and not in its blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        use StmtKind as Kind;
        match &self.kind {
            Kind::Let(_, a) | Kind::SetLocal(_, a) | Kind::If(a, ..) | Kind::As(a, _) | Kind::Do(a) => {
                vec![a]
            }
            Kind::SetTrack(who, _, value) => who.iter().chain([value]).collect(),
            Kind::AddToMeasure(who, _, value) => vec![who, value],
            Kind::Repeat { times, condition, .. } => times.iter().chain(condition).collect(),
            Kind::For(each, _) => each.parts().collect(),
            Kind::Emit(_, arguments) | Kind::Say(_, arguments) => arguments.iter().collect(),
            Kind::Return(value) | Kind::EndFight { winner: value, .. } => value.iter().collect(),
            Kind::EndTurn | Kind::Fail(_) => Vec::new(),
        }
    }

    /// The name that a written `let` gives.
    pub fn name(&self) -> Option<&str> {
        self.at
            .text()
            .strip_prefix("let ")?
            .split('=')
            .next()
            .map(str::trim)
            .filter(|name| !name.contains(HIDDEN))
    }

    /// The statements directly inside it.
    pub fn children(&self) -> impl Iterator<Item = &Stmt> {
        let (first, second): (&[Stmt], &[Stmt]) = match &self.kind {
            StmtKind::If(_, yes, no) => (yes, no),
            StmtKind::Repeat { body, .. } | StmtKind::For(_, body) | StmtKind::As(_, body) => (body, &[]),
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }
}
