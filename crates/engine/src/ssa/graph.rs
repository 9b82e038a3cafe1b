//! The values of some code. No pure one is made twice: this is global value numbering.

use rustc_hash::FxHashMap;

use super::{BitOp, Bits, Interval, Pure, Table, TableId, Ty, Value, WholeOp, bits};
use crate::limits::MAX_ROUNDS;

pub(crate) const FALSE: Value = Value::new(0);
pub(crate) const TRUE: Value = Value::new(1);
/// Also nobody, and the empty word.
pub(crate) const ZERO: Value = Value::new(2);
pub(crate) const ONE: Value = Value::new(3);

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    /// What each value can be on the path being built.
    pub(super) ranges: Vec<Interval>,
    /// The ranges to put back when that path is left.
    pub(super) trail: Vec<(Value, Interval)>,
    made: FxHashMap<Pure, Value>,
    /// The constants that fit a byte, or `FALSE`. They are asked for too often to be hashed.
    small: Box<[Value; 256]>,
    pub tables: Vec<Table>,
    table_ids: FxHashMap<Table, TableId>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Without one it is pinned: an instruction defines it.
    pure: Option<Pure>,
    ty: Ty,
    /// What it can be on any path.
    widest: Interval,
    /// The latest pinned value that it depends on.
    anchor: Value,
    /// A pinned truth is false wherever this is.
    guard: Value,
}

/// A value that is one of two constants, such as a stat of whichever duellist is acting.
#[derive(Clone, Copy)]
pub(crate) struct Fork {
    pub test: Value,
    /// Where the test holds, and where it does not.
    pub arms: [Bits; 2],
}

impl Graph {
    pub(crate) fn new(room: usize) -> Self {
        let mut graph = Self {
            nodes: Vec::with_capacity(room),
            ranges: Vec::with_capacity(room),
            trail: Vec::new(),
            made: FxHashMap::with_capacity_and_hasher(room, Default::default()),
            small: Box::new([FALSE; 256]),
            tables: Vec::new(),
            table_ids: FxHashMap::default(),
        };
        for (ty, value) in [(Ty::Truth, 0), (Ty::Truth, 1), (Ty::Whole, 0), (Ty::Whole, 1)] {
            graph.make(Pure::Const(ty, value), ty);
        }
        graph
    }

    /// The value that will be made next.
    pub(crate) fn next(&self) -> Value {
        Value::new(self.nodes.len())
    }

    pub(crate) fn ty(&self, value: Value) -> Ty {
        self.nodes[value].ty
    }

    pub(crate) fn pure(&self, value: Value) -> Option<Pure> {
        self.nodes[value].pure
    }

    pub(crate) fn range(&self, value: Value) -> Interval {
        self.ranges[value]
    }

    pub(super) fn guard(&self, value: Value) -> Value {
        self.nodes[value].guard
    }

    /// Whether it needs no instruction that came at or after `start`.
    pub(crate) fn is_from_before(&self, value: Value, start: Value) -> bool {
        self.nodes[value].anchor < start
    }

    /// The value without what is promised about it.
    pub(crate) fn underlying(&self, mut value: Value) -> Value {
        while let Some(Pure::Within(inner, ..)) = self.pure(value) {
            value = inner;
        }
        value
    }

    pub(crate) fn constant(&self, value: Value) -> Option<Bits> {
        match self.pure(value) {
            Some(Pure::Const(_, bits)) => Some(bits),
            _ => None,
        }
    }

    pub(crate) fn fork(&self, value: Value) -> Option<Fork> {
        let Pure::Select(test, then, otherwise) = self.pure(value)? else { return None };
        Some(Fork { test, arms: [self.constant(then)?, self.constant(otherwise)?] })
    }

    /// A value for an instruction to define.
    pub(crate) fn pinned(&mut self, ty: Ty, range: Interval) -> Value {
        self.pinned_under(TRUE, ty, range)
    }

    pub(crate) fn pinned_under(&mut self, guard: Value, ty: Ty, range: Interval) -> Value {
        let widest = match ty {
            Ty::Truth => range.meet(Interval::TRUTH),
            Ty::Whole => range,
            Ty::Real => Interval::ALL,
        };
        self.push(Node { pure: None, ty, widest, anchor: self.next(), guard })
    }

    fn push(&mut self, node: Node) -> Value {
        self.nodes.push(node);
        self.ranges.push(node.widest);
        Value::new(self.nodes.len() - 1)
    }

    /// The operation as it stands, with nothing folded.
    pub(crate) fn make(&mut self, pure: Pure, ty: Ty) -> Value {
        let next = self.next();
        let value = *self.made.entry(pure).or_insert(next);
        if value == next {
            let mut anchor = FALSE;
            pure.for_operands(|operand| anchor = anchor.max(self.nodes[operand].anchor));
            let widest = self.reach(pure, ty, |operand| self.nodes[operand].widest);
            self.push(Node { pure: Some(pure), ty, widest, anchor, guard: TRUE });
        }
        if ty == Ty::Whole && !self.trail.is_empty() {
            self.restrict(value, self.reach(pure, ty, |operand| self.range(operand)));
        }
        value
    }

    fn reach(&self, pure: Pure, ty: Ty, range: impl Fn(Value) -> Interval) -> Interval {
        match (pure, ty) {
            (_, Ty::Real) => Interval::ALL,
            (Pure::Const(_, value), _) => Interval::point(value),
            (_, Ty::Truth) => Interval::TRUTH,
            (Pure::Round, _) => Interval::new(0, MAX_ROUNDS.into()),
            (Pure::Encounter | Pure::Wave, _) => Interval::new(0, u32::MAX.into()),
            (Pure::Select(_, a, b), _) => range(a).hull(range(b)),
            // Taking no more than there is leaves no less than 0.
            (Pure::Whole(WholeOp::Subtract, a, b), _)
                if let Some(Pure::Whole(WholeOp::Min, x, y)) = self.pure(b)
                    && (x == a || y == a) =>
            {
                let left = Interval::of(WholeOp::Subtract, range(a), range(if x == a { y } else { x }));
                Interval::of(WholeOp::Max, left, Interval::point(0))
            }
            (Pure::Whole(op, a, b), _) => Interval::of(op, range(a), range(b)),
            (Pure::Lookup(table, index), _) => {
                let values = self.tables[table].over(range(index)).map(|(_, value)| Interval::point(value));
                values.fold(Interval::EMPTY, Interval::hull)
            }
            (Pure::Within(value, low, high), _) => {
                let promised = Interval::new(range(low).low, range(high).high);
                Some(promised.meet(range(value))).filter(|both| !both.is_empty()).unwrap_or(range(value))
            }
            (Pure::Bit(BitOp::And, _, mask), _) if range(mask).low >= 0 => Interval::new(0, range(mask).high),
            (Pure::Bit(BitOp::CountOnes | BitOp::TrailingZeros, ..), _) => Interval::new(0, 64),
            _ => Interval::ALL,
        }
    }

    pub(super) fn intern(&mut self, table: Table) -> TableId {
        *self.table_ids.entry(table).or_insert_with_key(|table| {
            self.tables.push(table.clone());
            TableId::new(self.tables.len() - 1)
        })
    }

    /// Lets what was made from `start` on be made again.
    pub(crate) fn forget_since(&mut self, start: Value) {
        for node in &self.nodes[start.index()..] {
            if let Some(pure) = node.pure.filter(|pure| !matches!(pure, Pure::Const(..))) {
                self.made.remove(&pure);
            }
        }
    }

    pub(crate) fn literal(&mut self, ty: Ty, value: Bits) -> Value {
        match ty {
            Ty::Truth => Value::new(usize::from(value != 0)),
            Ty::Whole => self.int(value),
            Ty::Real => self.make(Pure::Const(ty, value), ty),
        }
    }

    pub(crate) fn int(&mut self, value: i64) -> Value {
        let slot = i8::try_from(value).ok().map(|small| usize::from(small as u8));
        if let Some(known) = slot.map(|slot| self.small[slot]).filter(|&known| known != FALSE) {
            return known;
        }
        let made = self.make(Pure::Const(Ty::Whole, value), Ty::Whole);
        slot.into_iter().for_each(|slot| self.small[slot] = made);
        made
    }

    pub(crate) fn float(&mut self, value: f64) -> Value {
        self.literal(Ty::Real, bits(value))
    }
}
