//! Places each pure value just before its first use, so that it is worked out only on the paths that need it.

use super::{Block, Code, Graph, Inst, Value};

struct Scheduler<'a> {
    graph: &'a Graph,
    is_placed: Vec<bool>,
    /// The values placed in the blocks that are open, innermost last.
    placed: Vec<Value>,
    pending: Vec<Value>,
}

impl Code {
    /// Constants are left unplaced: they are at hand everywhere.
    pub(crate) fn schedule(&mut self) {
        let graph = &self.graph;
        let is_at_hand = |value| graph.pure(value).is_none() || graph.constant(value).is_some();
        let is_placed = (0..graph.next().index()).map(Value::new).map(is_at_hand).collect();
        let mut scheduler = Scheduler { graph, is_placed, placed: Vec::new(), pending: Vec::new() };
        self.functions.iter_mut().for_each(|function| scheduler.nested(function));
    }
}

impl Scheduler<'_> {
    fn nested(&mut self, block: &mut Block) {
        let outer = self.placed.len();
        self.block(block);
        self.unplace(outer);
    }

    fn unplace(&mut self, outer: usize) {
        self.placed.drain(outer..).for_each(|value| self.is_placed[value] = false);
    }

    fn block(&mut self, block: &mut Block) {
        if block.is_empty() {
            return;
        }
        for mut inst in std::mem::replace(block, Block::with_capacity(2 * block.len())) {
            inst.for_operands(|operand| self.place(operand, block));
            if let Inst::Loop(it) = &mut inst {
                let outer = self.placed.len();
                self.block(&mut it.head);
                self.place(it.test, &mut it.head);
                self.block(&mut it.body);
                self.unplace(outer);
            } else {
                inst.for_blocks_mut(|inner| self.nested(inner));
            }
            block.push(inst);
        }
    }

    /// With a stack of its own, since a chain of values can be as long as the rules.
    fn place(&mut self, value: Value, block: &mut Block) {
        if self.is_placed[value] {
            return;
        }
        self.pending.push(value);
        while let Some(&value) = self.pending.last() {
            let waiting = self.pending.len();
            if let Some(pure) = self.graph.pure(value).filter(|_| !self.is_placed[value]) {
                pure.for_operands(|operand| {
                    self.pending.extend((!self.is_placed[operand]).then_some(operand))
                });
                if self.pending.len() > waiting {
                    continue;
                }
                self.is_placed[value] = true;
                self.placed.push(value);
                block.push(Inst::Let(value));
            }
            self.pending.pop();
        }
    }
}
