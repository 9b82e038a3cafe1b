//! Finds what is needed, and drops the rest: unread values, and arrays that bear on no output.

use super::{ArrayId, Block, Code, Graph, Inst, Own, Request, Value};

pub(crate) struct Liveness {
    pub values: Vec<bool>,
    pub arrays: Vec<bool>,
    /// Whether what a trace tells is needed.
    notes: bool,
    grew: bool,
    pending: Vec<Value>,
}

impl Liveness {
    pub(crate) fn new(graph: &Graph, arrays: Vec<bool>, notes: bool) -> Self {
        Self { values: vec![false; graph.next().index()], arrays, notes, grew: false, pending: Vec::new() }
    }

    pub(crate) fn need(&mut self, graph: &Graph, value: Value) {
        self.pending.push(value);
        while let Some(value) = self.pending.pop() {
            if !std::mem::replace(&mut self.values[value], true) {
                graph
                    .pure(value)
                    .into_iter()
                    .for_each(|pure| pure.for_operands(|operand| self.pending.push(operand)));
            }
        }
    }

    fn need_array(&mut self, array: ArrayId, is_late: bool) {
        self.grew |= !std::mem::replace(&mut self.arrays[array], true) && is_late;
    }

    /// Sweeps backwards until nothing more is found.
    pub(crate) fn mark(&mut self, graph: &Graph, functions: &[Block]) {
        loop {
            // A sweep that finds an array after passing over a store to it has to be made again.
            let mut passed_over = vec![false; self.arrays.len()];
            let mut checks = Vec::new();
            for block in functions.iter().rev() {
                self.block(graph, block, &mut passed_over, &mut checks);
            }
            let missed_check = checks.into_iter().any(|value| self.values[value]);
            if !std::mem::take(&mut self.grew) && !missed_check {
                return;
            }
        }
    }

    fn block(
        &mut self,
        graph: &Graph,
        block: &Block,
        passed_over: &mut Vec<bool>,
        checks: &mut Vec<Value>,
    ) -> bool {
        let mut any = false;
        for inst in block.iter().rev() {
            let mut is_needed = self.is_needed(inst);
            for inner in inst.blocks().rev() {
                is_needed |= self.block(graph, inner, passed_over, checks);
                // The test comes between a loop's body and its head.
                if let (Inst::Loop(it), true) = (inst, is_needed) {
                    self.grew |= !self.values[it.test] && std::ptr::eq(inner, &it.head);
                    self.need(graph, it.test);
                }
            }
            match (inst, is_needed) {
                (&Inst::Store { array, .. } | &Inst::Add { array, .. }, false) => passed_over[array] = true,
                (Inst::Sort { .. }, false) => passed_over[Own::Order.array()] = true,
                (&Inst::Check { value, .. }, false) => checks.push(value),
                (&Inst::Load { array, .. }, true) => self.need_array(array, passed_over[array]),
                (Inst::Ask { .. }, true) => {
                    self.need_array(Own::Standing.array(), passed_over[Own::Standing.array()])
                }
                (Inst::Sort { .. } | Inst::Call { request: Request::Sort, .. }, true) => {
                    [Own::Order, Own::Score]
                        .map(Own::array)
                        .into_iter()
                        .for_each(|array| self.need_array(array, passed_over[array]));
                }
                _ => {}
            }
            match inst {
                Inst::Draw(draw) if is_needed && !self.notes => {
                    draw.inputs.iter().for_each(|&input| self.need(graph, input))
                }
                _ if is_needed => inst.for_operands(|operand| self.need(graph, operand)),
                _ => {}
            }
            any |= is_needed;
        }
        any
    }

    /// Leaving aside what is in its blocks.
    fn is_needed(&self, inst: &Inst) -> bool {
        match *inst {
            Inst::Store { array, .. } | Inst::Add { array, .. } | Inst::Declare(array) => self.arrays[array],
            Inst::Sort { .. } => self.arrays[Own::Order.array()],
            Inst::Check { value, .. } => self.values[value],
            Inst::Note { .. } => self.notes,
            Inst::Draw(ref draw) if self.notes && draw.told.is_some() => true,
            Inst::Call { request: Request::Sort | Request::Note(_) | Request::Poll, .. } => true,
            Inst::Call { request: Request::Draw { told: Some(_), .. }, .. } => true,
            Inst::Choose(_) | Inst::Call { request: Request::Choose(_), .. } => true,
            Inst::Fail { .. } | Inst::Leave(_) | Inst::Refill | Inst::Charge(_) | Inst::Assume(_) => true,
            _ => inst.result().is_some_and(|result| self.values[result]),
        }
    }

    pub(super) fn sweep(&self, block: &mut Block) {
        block.retain_mut(|inst| {
            inst.for_blocks_mut(|inner| self.sweep(inner));
            if let (Inst::Draw(draw), false) = (&mut *inst, self.notes) {
                draw.told = None;
            }
            self.is_needed(inst)
                || inst.blocks().any(|inner| inner.iter().any(|inst| !matches!(inst, Inst::Declare(_))))
        });
    }
}

impl Code {
    /// Drops all that no output, fault or note needs.
    pub(crate) fn eliminate_dead_code(&mut self, outputs: impl IntoIterator<Item = ArrayId>, notes: bool) {
        let mut arrays = vec![false; self.arrays.len()];
        outputs.into_iter().for_each(|array| arrays[array] = true);
        let mut live = Liveness::new(&self.graph, arrays, notes);
        live.mark(&self.graph, &self.functions);
        self.functions.iter_mut().for_each(|function| live.sweep(function));
    }
}
