//! Builds structured code, forwarding stores to loads and turning small branches into selects.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, LazyLock};

use super::{
    Array, ArrayId, Block, Code, Graph, HoleId, Inst, Interval, Kind, Label, Loop, Own, Question, Role, Ty,
    Value,
};
use super::{FALSE, ONE, TRUE, ZERO};
use crate::dice::{Salt, Sites};

/// How many values are remembered. Older ones are loaded again, which is no slower than keeping them.
const REMEMBERED: usize = 48;

pub(crate) struct Builder {
    graph: Graph,
    pub arrays: Vec<Array>,
    pub sites: Sites,
    pub block: Block,
    /// Whether any fight can get to the end of the block.
    pub reachable: bool,
    pub holes: Vec<Block>,
    known: Vec<Known>,
    /// Every array stored so far, in order.
    stored: Vec<ArrayId>,
    /// The scopes that are open, each with what is known on every way out so far.
    scopes: Vec<(Label, Option<Vec<Known>>, u32)>,
    labels: usize,
}

/// What a row holds, or the answer to a question.
#[derive(Clone, Copy, PartialEq)]
struct Known {
    array: ArrayId,
    row: Value,
    question: Option<Question>,
    value: Value,
}

/// A block that has been built, and is yet to be placed.
pub(crate) struct Arm {
    pub block: Block,
    pub reachable: bool,
    /// How many values were made for it.
    pub size: usize,
    known: Vec<Known>,
}

/// What to go back to when a nested block is closed.
pub(crate) struct Outer {
    block: Block,
    known: Vec<Known>,
    facts: usize,
    stored: usize,
    start: Value,
}

pub(crate) struct OpenScope {
    pub label: Label,
    pub start: Value,
    from: usize,
    facts: usize,
}

impl Deref for Builder {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut Graph {
        &mut self.graph
    }
}

impl Builder {
    pub(crate) fn new(arrays: Vec<Array>, room: usize) -> Self {
        let (block, holes, known, stored, scopes, sites) = Default::default();
        Self {
            graph: Graph::new(room),
            arrays,
            sites,
            block,
            reachable: true,
            holes,
            known,
            stored,
            scopes,
            labels: 0,
        }
    }

    /// Takes the block as a whole function, and starts afresh.
    pub(crate) fn take_function(&mut self) -> Block {
        self.graph.retract(0);
        self.reachable = true;
        self.known.clear();
        std::mem::take(&mut self.block)
    }

    pub(crate) fn finish(self, functions: Vec<Block>) -> Code {
        Code { graph: self.graph, arrays: self.arrays, sites: self.sites, functions }
    }

    pub(crate) fn push(&mut self, inst: Inst) {
        if self.reachable {
            self.block.push(inst);
        }
    }

    pub(crate) fn hole(&mut self) -> HoleId {
        self.holes.push(Block::new());
        let hole = HoleId::new(self.holes.len() - 1);
        self.push(Inst::Hole(hole));
        hole
    }

    pub(crate) fn array(&mut self, array: Array) -> ArrayId {
        self.arrays.push(array);
        ArrayId::new(self.arrays.len() - 1)
    }

    /// A local array, yet to be declared.
    pub(crate) fn local(&mut self, rows: i64, ty: Ty, range: Interval) -> ArrayId {
        static NAME: LazyLock<Arc<str>> = LazyLock::new(Arc::default);
        self.array(Array { name: NAME.clone(), rows, kind: Kind::of(ty), role: Role::Local, range })
    }

    fn recall(&mut self, array: ArrayId, row: Value, question: Option<Question>) -> Option<Value> {
        let found =
            self.known.iter().rfind(|it| it.array == array && it.row == row && it.question == question)?;
        Some(self.graph.settled(found.value))
    }

    pub(crate) fn remember(&mut self, array: ArrayId, row: Value, question: Option<Question>, value: Value) {
        if self.known.len() == REMEMBERED {
            self.known.remove(0);
        }
        self.known.push(Known { array, row, question, value });
    }

    pub(crate) fn load(&mut self, array: ArrayId, row: Value) -> Value {
        self.load_within(array, row, self.arrays[array].range)
    }

    /// Loads a row that is known to hold something in `range`.
    pub(crate) fn load_within(&mut self, array: ArrayId, row: Value, range: Interval) -> Value {
        let (row, ty) = (self.settled(row), self.arrays[array].kind.ty());
        let place = self.underlying(row);
        if row == ZERO {
            return self.literal(ty, 0);
        } else if range.low == range.high && ty != Ty::Real {
            return self.literal(ty, range.low);
        } else if let Some(value) = self.recall(array, place, None) {
            return value;
        }
        let into = self.pinned(ty, range);
        self.push(Inst::Load { into, array, row });
        self.remember(array, place, None, into);
        into
    }

    /// Loads a row whatever is known of it, and remembers nothing.
    pub(crate) fn load_afresh(&mut self, array: ArrayId, row: Value) -> Value {
        let into = self.graph.pinned(self.arrays[array].kind.ty(), Interval::ALL);
        self.push(Inst::Load { into, array, row });
        into
    }

    pub(crate) fn ask(&mut self, question: Question, line_up: Value, range: Interval) -> Value {
        let (array, line_up) = (Own::Standing.array(), self.settled(line_up));
        self.recall(array, line_up, Some(question)).unwrap_or_else(|| {
            let ty = if matches!(question, Question::Any | Question::All) { Ty::Truth } else { Ty::Whole };
            let into = self.pinned(ty, range);
            self.push(Inst::Ask { into, question, line_up });
            self.remember(array, line_up, Some(question), into);
            into
        })
    }

    pub(crate) fn store(&mut self, array: ArrayId, row: Value, value: Value) {
        let row = self.settled(row);
        self.forget(array, Some(row));
        self.push(Inst::Store { array, row, value });
        self.remember(array, self.underlying(row), None, value);
    }

    /// Drops what is known of the rows that may be `row`, or of all.
    pub(crate) fn forget(&mut self, array: ArrayId, row: Option<Value>) {
        let (graph, rows) = (&self.graph, row.map_or(Interval::ALL, |row| self.graph.range(row)));
        self.known.retain(|it| {
            it.array != array || (it.question.is_none() && graph.range(it.row).meet(rows).is_empty())
        });
        self.stored.push(array);
    }

    pub(crate) fn forget_all(&mut self) {
        self.known.clear();
    }

    pub(crate) fn get(&mut self, variable: ArrayId) -> Value {
        self.load(variable, ONE)
    }

    pub(crate) fn set(&mut self, variable: ArrayId, value: Value) {
        self.store(variable, ONE, value);
    }

    /// Starts a nested block, which knows all that is known here.
    pub(crate) fn open(&mut self) -> Outer {
        let (facts, stored, start) = (self.facts(), self.stored.len(), self.next());
        Outer { block: std::mem::take(&mut self.block), known: self.known.clone(), facts, stored, start }
    }

    pub(crate) fn open_arm(&mut self, test: Value, holds: bool) -> Outer {
        let outer = self.open();
        self.assume(test, holds);
        outer
    }

    /// Starts a nested block that knows nothing of memory: a loop's pass, or code that is only looked at.
    pub(crate) fn open_afresh(&mut self) -> Outer {
        let outer = self.open();
        self.known.clear();
        outer
    }

    pub(crate) fn close(&mut self, outer: Outer) -> Arm {
        self.graph.retract(outer.facts);
        Arm {
            block: std::mem::replace(&mut self.block, outer.block),
            reachable: std::mem::replace(&mut self.reachable, true),
            size: self.next().index() - outer.start.index(),
            known: std::mem::replace(&mut self.known, outer.known),
        }
    }

    /// Places an arm that no fight comes out of. What follows is the other arm.
    pub(crate) fn guard(&mut self, test: Value, holds: bool, dead: Arm) {
        let test = if holds { test } else { self.not(test) };
        self.push(Inst::If { test, then: dead.block, otherwise: Block::new() });
        self.assume(test, false);
    }

    /// Goes on from the end of an arm, as if it had been built here.
    pub(crate) fn splice(&mut self, arm: Arm) {
        self.block.extend(arm.block);
        (self.known, self.reachable) = (arm.known, arm.reachable);
    }

    /// Keeps what is known at the end of all of some arms, and so was known before them or is a constant.
    pub(crate) fn meet<'a>(&mut self, arms: impl IntoIterator<Item = &'a Arm>, start: Value) {
        let mut arms = arms.into_iter().filter(|arm| arm.reachable).peekable();
        self.reachable = arms.peek().is_some();
        self.known = arms.next().map_or_else(Vec::new, |first| first.known.clone());
        arms.for_each(|arm| self.known.retain(|it| arm.known.contains(it)));
        self.keep_known_before(start);
    }

    fn keep_known_before(&mut self, start: Value) {
        let graph = &self.graph;
        self.known.retain(|it| graph.is_from_before(it.row, start) && graph.is_from_before(it.value, start));
    }

    /// Takes the loads and checks of an arm out of it, so that they are made whether or not it is taken.
    pub(crate) fn hoist(&mut self, taken: Value, inst: Inst) {
        let inst = match inst {
            Inst::Check { value, when, fault } => Inst::Check { value, when: self.and(when, taken), fault },
            Inst::Fail { when, fault } => Inst::Fail { when: self.and(when, taken), fault },
            other => other,
        };
        self.push(inst);
    }

    pub(crate) fn open_scope(&mut self) -> OpenScope {
        self.labels += 1;
        let label = Label::new(self.labels);
        self.scopes.push((label, None, 0));
        OpenScope { label, start: self.next(), from: self.block.len(), facts: self.facts() }
    }

    pub(crate) fn leave(&mut self, label: Label) {
        if let Some((_, known, leaves)) =
            self.scopes.iter_mut().rfind(|scope| scope.0 == label).filter(|_| self.reachable)
        {
            known.get_or_insert_with(|| self.known.clone()).retain(|it| self.known.contains(it));
            *leaves += 1;
        }
        self.push(Inst::Leave(label));
        self.reachable = false;
    }

    /// Gives whether it was needed: whether it is left anywhere but at its end.
    pub(crate) fn close_scope(&mut self, OpenScope { label, start, from, facts }: OpenScope) -> bool {
        let Some((_, left_with, mut leaves)) = self.scopes.pop() else { return false };
        if matches!(self.block[from..].last(), Some(Inst::Leave(last)) if *last == label) {
            self.block.pop();
            (self.reachable, leaves) = (true, leaves - 1);
        }
        let Some(mut known) = left_with.filter(|_| leaves > 0) else { return false };
        if self.reachable {
            known.retain(|it| self.known.contains(it));
        }
        self.graph.retract(facts);
        (self.known, self.reachable) = (known, true);
        self.keep_known_before(start);
        let body = self.block.split_off(from);
        self.push(Inst::Scope { label, body });
        true
    }

    /// Starts a loop's first pass, and gives its counter.
    pub(crate) fn open_loop(&mut self, times: Value) -> (Outer, Value) {
        let outer = self.open_afresh();
        let counter = self.graph.pinned(Ty::Whole, Interval::new(0, self.graph.range(times).high.max(1) - 1));
        (outer, counter)
    }

    /// Ends a loop's head: the rest of the pass is run only if `test` holds.
    pub(crate) fn take_head(&mut self, test: Value) -> Block {
        let head = std::mem::take(&mut self.block);
        self.assume(test, true);
        head
    }

    /// Places a loop, after declaring and setting the variables that it carries.
    pub(crate) fn close_loop(
        &mut self,
        outer: Outer,
        [counter, times, test]: [Value; 3],
        (head, stride): (Block, Salt),
        carried: &[(ArrayId, Value)],
    ) {
        let from = outer.stored;
        let body = self.close(outer).block;
        for &(array, value) in carried {
            self.push(Inst::Declare(array));
            self.push(Inst::Store { array, row: ONE, value });
        }
        let stored = &self.stored[from..];
        self.known.retain(|it| !stored.contains(&it.array));
        if !(head.is_empty() && (test == FALSE || (body.is_empty() && test == TRUE))) {
            self.push(Inst::Loop(Box::new(Loop {
                counter,
                times,
                head,
                test,
                body,
                stride,
                is_over_rows: false,
            })));
        }
    }
}
