//! Builds a tape, folding what is known and never making the same pure node twice.

use quintain_dice::Math;
use rustc_hash::FxHashMap;

use crate::tape::{Bits, Cell, Id, Node, Place, Pure, Tape, Ty, WholeOp, bits};

pub(super) const FALSE: Id = 0;
pub(super) const TRUE: Id = 1;
/// Also nobody, and the empty word.
pub(super) const ZERO: Id = 2;

/// The least and the most that a whole number can be.
pub(super) type Bounds = (i64, i64);
pub(super) const UNBOUNDED: Bounds = (i64::MIN, i64::MAX);

pub(super) struct Graph {
    tape: Tape,
    bounds: Vec<Bounds>,
    made: FxHashMap<Pure, Id>,
    /// The constants that fit a byte, or `FALSE`. They are asked for too often to be hashed.
    small: [Id; 256],
}

/// A value that is one of two constants, such as a stat of whichever duellist is acting.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    pub test: Id,
    pub then: Id,
    pub otherwise: Id,
}

impl Graph {
    pub(super) fn new(room: usize) -> Self {
        let mut graph = Self {
            tape: Tape { nodes: Vec::with_capacity(room), types: Vec::with_capacity(room) },
            bounds: Vec::with_capacity(room),
            made: FxHashMap::with_capacity_and_hasher(room, Default::default()),
            small: [FALSE; 256],
        };
        for (ty, value) in [(Ty::Truth, 0), (Ty::Truth, 1), (Ty::Whole, 0)] {
            graph.make(Pure::Const(ty, value), ty, (value, value));
        }
        graph
    }

    pub(super) fn finish(self) -> Tape {
        self.tape
    }

    pub(super) fn len(&self) -> Id {
        self.tape.nodes.len() as Id
    }

    pub(super) fn push(&mut self, node: Node, ty: Ty, bounds: Bounds) -> Id {
        self.tape.nodes.push(node);
        self.tape.types.push(ty);
        self.bounds.push(bounds);
        self.len() - 1
    }

    pub(super) fn effect(&mut self, node: Node) {
        self.push(node, Ty::Truth, UNBOUNDED);
    }

    /// What a loop made is gone when it ends.
    pub(super) fn forget_since(&mut self, start: Id) {
        self.made.retain(|pure, id| *id < start || matches!(pure, Pure::Const(..)));
    }

    pub(super) fn ty(&self, id: Id) -> Ty {
        self.tape.types[id as usize]
    }

    pub(super) fn bounds(&self, id: Id) -> Bounds {
        self.bounds[id as usize]
    }

    pub(super) fn pure(&self, id: Id) -> Option<Pure> {
        match self.tape.nodes[id as usize] {
            Node::Pure(pure) => Some(pure),
            _ => None,
        }
    }

    pub(super) fn mask_of_draw(&self, id: Id) -> Option<Id> {
        match &self.tape.nodes[id as usize] {
            Node::Draw(draw) => Some(draw.mask),
            _ => None,
        }
    }

    /// A value that is the same where `mask` is set: a constant or a fork, if it comes to one.
    pub(super) fn within(&self, mask: Id, value: Id) -> Id {
        let mut seen = value;
        while self.constant(seen).is_none() && self.fork(seen).is_none() {
            let Some(Pure::Select(test, then, otherwise)) = self.pure(seen) else { return value };
            let Some(holds) = self.settles(mask, test) else { return value };
            seen = if holds { then } else { otherwise };
        }
        seen
    }

    /// Takes it as known that a truth is false in every lane. Gives the truths in memory that must be false too.
    pub(super) fn rule_out(&mut self, truth: Id, cells: &mut Vec<Cell>) {
        let mut narrow = |id: Id, bounds: Bounds| {
            let known = &mut self.bounds[id as usize];
            *known = (known.0.max(bounds.0), known.1.min(bounds.1));
        };
        let nodes = &self.tape.nodes;
        let load_and_limit = |id: Id| match nodes[id as usize] {
            Node::Pure(Pure::Whole(WholeOp::Less, a, b)) => match (&nodes[a as usize], &nodes[b as usize]) {
                (Node::Load(_), &Node::Pure(Pure::Const(_, limit))) => Some((a, limit)),
                _ => None,
            },
            _ => None,
        };
        match nodes[truth as usize] {
            Node::Load(Place::Cell(cell)) => cells.push(cell),
            Node::Pure(Pure::Or(a, b)) => [a, b].into_iter().for_each(|part| self.rule_out(part, cells)),
            Node::Pure(Pure::Not(holds)) => {
                load_and_limit(holds)
                    .into_iter()
                    .for_each(|(load, limit)| narrow(load, (i64::MIN, limit - 1)));
            }
            _ => load_and_limit(truth).into_iter().for_each(|(load, limit)| narrow(load, (limit, i64::MAX))),
        }
    }

    pub(super) fn constant(&self, id: Id) -> Option<Bits> {
        match self.pure(id) {
            Some(Pure::Const(_, value)) => Some(value),
            _ => None,
        }
    }

    pub(super) fn fork(&self, id: Id) -> Option<Fork> {
        let Pure::Select(test, then, otherwise) = self.pure(id)? else { return None };
        self.constant(then).and(self.constant(otherwise)).map(|_| Fork { test, then, otherwise })
    }

    pub(super) fn make(&mut self, pure: Pure, ty: Ty, bounds: Bounds) -> Id {
        if let Some(&known) = self.made.get(&pure) {
            return known;
        }
        let id = self.push(Node::Pure(pure), ty, bounds);
        self.made.insert(pure, id);
        id
    }

    pub(super) fn literal(&mut self, ty: Ty, value: Bits) -> Id {
        match ty {
            Ty::Truth => value as Id,
            Ty::Whole => self.int(value),
            Ty::Real => self.make(Pure::Const(ty, value), ty, UNBOUNDED),
        }
    }

    pub(super) fn int(&mut self, value: i64) -> Id {
        let slot = i8::try_from(value).ok().map(|small| usize::from(small as u8));
        if let Some(known) = slot.map(|slot| self.small[slot]).filter(|&id| id != FALSE) {
            return known;
        }
        let id = self.make(Pure::Const(Ty::Whole, value), Ty::Whole, (value, value));
        slot.into_iter().for_each(|slot| self.small[slot] = id);
        id
    }

    pub(super) fn float(&mut self, value: f64) -> Id {
        self.literal(Ty::Real, bits(value))
    }

    pub(super) fn select(&mut self, test: Id, then: Id, otherwise: Id) -> Id {
        if test == TRUE || then == otherwise {
            return then;
        }
        if test == FALSE {
            return otherwise;
        }
        if let Some(Pure::Not(opposite)) = self.pure(test) {
            return self.select(opposite, otherwise, then);
        }
        if let Some(Pure::Select(inner, taken, _)) = self.pure(then)
            && inner == test
        {
            return self.select(test, taken, otherwise);
        }
        if let Some(Pure::Select(inner, _, taken)) = self.pure(otherwise)
            && inner == test
        {
            return self.select(test, then, taken);
        }
        if self.ty(then) == Ty::Truth
            && let Some(simpler) = self.select_truth(test, then, otherwise)
        {
            return simpler;
        }
        let (a, b) = (self.bounds(then), self.bounds(otherwise));
        self.make(Pure::Select(test, then, otherwise), self.ty(then), (a.0.min(b.0), a.1.max(b.1)))
    }

    /// Folds an operation whose operands are constants, or forks on one test.
    fn fold(&mut self, ty: Ty, a: Id, b: Id, pure: Pure) -> Option<Id> {
        let is_known = |id| matches!(self.pure(id), Some(Pure::Const(..) | Pure::Select(..)));
        if !(is_known(a) && is_known(b)) {
            return None;
        }
        let arms = |id| match self.constant(id) {
            Some(value) => Some((None, [value; 2])),
            None => {
                let fork = self.fork(id)?;
                Some((Some(fork.test), [self.constant(fork.then)?, self.constant(fork.otherwise)?]))
            }
        };
        let ((left_test, left), (right_test, right)) = (arms(a)?, arms(b)?);
        if left_test.zip(right_test).is_some_and(|(left, right)| left != right) {
            return None;
        }
        let arm = |arm: usize| pure.compute(|id| if id == a { left[arm] } else { right[arm] });
        let Some(test) = left_test.or(right_test) else { return Some(self.literal(ty, arm(0)?)) };
        let (then, otherwise) = (arm(0)?, arm(1)?);
        let (then, otherwise) = (self.literal(ty, then), self.literal(ty, otherwise));
        Some(self.select(test, then, otherwise))
    }

    fn unary(&mut self, pure: Pure, operand: Id, ty: Ty) -> Id {
        self.fold(ty, operand, operand, pure).unwrap_or_else(|| self.make(pure, ty, UNBOUNDED))
    }

    pub(super) fn real_of(&mut self, whole: Id) -> Id {
        self.unary(Pure::ToReal(whole), whole, Ty::Real)
    }

    pub(super) fn whole_of(&mut self, real: Id) -> Id {
        self.unary(Pure::ToWhole(real), real, Ty::Whole)
    }

    pub(super) fn real(&mut self, math: Math, a: Id, b: Id) -> Id {
        let (pure, ty) = (Pure::Real(math, a, b), if math.is_comparison() { Ty::Truth } else { Ty::Real });
        self.fold(ty, a, b, pure).unwrap_or_else(|| self.make(pure, ty, UNBOUNDED))
    }

    pub(super) fn whole(&mut self, op: WholeOp, mut a: Id, mut b: Id) -> Id {
        use WholeOp::{Add, Equal, FloorDivide, Less, Max, Min, Multiply, Subtract};
        let ty = if matches!(op, Equal | Less) { Ty::Truth } else { Ty::Whole };
        if let Some(folded) = self.fold(ty, a, b, Pure::Whole(op, a, b)) {
            return folded;
        }
        let rank = |id| (self.constant(id).is_some(), id);
        if matches!(op, Add | Multiply | Min | Max | Equal) && rank(a) > rank(b) {
            (a, b) = (b, a);
        }
        let ((a_low, a_high), (b_low, b_high)) = (self.bounds(a), self.bounds(b));
        match (op, self.constant(b)) {
            (Add | Subtract, Some(0)) | (Multiply | FloorDivide, Some(1)) => a,
            (Multiply, Some(0)) => ZERO,
            (Subtract, _) if a == b => ZERO,
            (Subtract, _) if let (ZERO, Some(Pure::Whole(Subtract, x, y))) = (a, self.pure(b)) => {
                self.whole(Subtract, y, x)
            }
            (Less, Some(limit)) if let Some(simpler) = self.capped_less(a, b, limit) => simpler,
            (Min, _) if a_high <= b_low || a == b => a,
            (Min, _) if b_high <= a_low => b,
            (Max, _) if a_low >= b_high || a == b => a,
            (Max, _) if b_low >= a_high => b,
            (Equal, _) if a == b => TRUE,
            (Equal, _) if a_high < b_low || b_high < a_low => FALSE,
            (Less, _) if a_high < b_low => TRUE,
            (Less, _) if a_low >= b_high || a == b => FALSE,
            // One spelling for `x > 0` and `x <= 0`, so that they are seen to be opposites.
            (Less, None) if self.constant(a).is_some() => {
                let next = self.int(a_low + 1);
                let below = self.whole(Less, b, next);
                self.not(below)
            }
            _ => self.make(Pure::Whole(op, a, b), ty, reach(op, (a_low, a_high), (b_low, b_high))),
        }
    }

    /// `min(x, cap) < limit` is `x < limit`, for a cap that is not below the limit.
    fn capped_less(&mut self, capped: Id, limit: Id, value: Bits) -> Option<Id> {
        let Pure::Whole(WholeOp::Min, x, cap) = self.pure(capped)? else { return None };
        (self.constant(cap)? >= value).then(|| self.less(x, limit))
    }

    pub(super) fn add(&mut self, a: Id, b: Id) -> Id {
        self.whole(WholeOp::Add, a, b)
    }

    pub(super) fn less(&mut self, a: Id, b: Id) -> Id {
        self.whole(WholeOp::Less, a, b)
    }

    pub(super) fn equal(&mut self, a: Id, b: Id) -> Id {
        self.whole(WholeOp::Equal, a, b)
    }

    pub(super) fn is_nonzero(&mut self, whole: Id) -> Id {
        if self.bounds(whole).0 > 0 {
            return TRUE;
        }
        let zero = self.equal(whole, ZERO);
        self.not(zero)
    }

    /// `amount` where `test` holds, and 0 elsewhere.
    pub(super) fn when(&mut self, test: Id, amount: i64) -> Id {
        let amount = self.int(amount);
        self.select(test, amount, ZERO)
    }

    /// Adds 1 to `total` where `test` holds.
    pub(super) fn count_in(&mut self, total: Id, test: Id) -> Id {
        let one = self.when(test, 1);
        self.add(total, one)
    }
}

/// Bounds on a result. One that touches the end of the range may overflow.
fn reach(op: WholeOp, a: Bounds, b: Bounds) -> Bounds {
    let corners = |apply: fn(i64, i64) -> i64| {
        let all = [apply(a.0, b.0), apply(a.0, b.1), apply(a.1, b.0), apply(a.1, b.1)];
        all.into_iter().fold((i64::MAX, i64::MIN), |(low, high), x| (low.min(x), high.max(x)))
    };
    match op {
        WholeOp::Add => corners(i64::saturating_add),
        WholeOp::Subtract => corners(i64::saturating_sub),
        WholeOp::Multiply => corners(i64::saturating_mul),
        WholeOp::FloorDivide if b.0 > 0 => corners(i64::div_euclid),
        WholeOp::FloorDivide => UNBOUNDED,
        WholeOp::Min => corners(i64::min),
        WholeOp::Max => corners(i64::max),
        WholeOp::Equal | WholeOp::Less => (0, 1),
    }
}
