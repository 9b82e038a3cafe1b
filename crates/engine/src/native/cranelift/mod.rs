//! Writes scalar code as Cranelift's IR.

mod arithmetic;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, JumpTableData, MemFlagsData, Signature, Type};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use rustc_hash::FxHashMap;

use crate::ir::{ArrayId, Graph, Inst, Label, Loop, Pure, Request, Ty, Value, real};
use crate::scalar::{Program, Region, Status};

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

struct Emitter<'a, 'f> {
    program: &'a Program,
    graph: &'a Graph,
    builder: FunctionBuilder<'f>,
    memory: ir::Value,
    values: FxHashMap<Value, ir::Value>,
    variables: FxHashMap<ArrayId, Variable>,
    scopes: Vec<(Label, ir::Block)>,
    /// Returns the status that it is given.
    stop: ir::Block,
    trampoline: (ir::SigRef, usize),
}

fn signature(convention: CallConv, parameters: &[Type], results: &[Type]) -> Signature {
    let list = |types: &[Type]| types.iter().copied().map(AbiParam::new).collect();
    Signature { params: list(parameters), returns: list(results), call_conv: convention }
}

fn build(
    isa: &dyn TargetIsa,
    signature: Signature,
    body: impl for<'f> FnOnce(FunctionBuilder<'f>, Vec<ir::Value>) -> FunctionBuilder<'f>,
) -> ir::Function {
    let (mut function, mut context) =
        (ir::Function::with_name_signature(Default::default(), signature), FunctionBuilderContext::new());
    let mut builder = FunctionBuilder::new(&mut function, &mut context);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let parameters = builder.block_params(entry).to_vec();
    let mut builder = body(builder, parameters);
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    function
}

fn offset(slot: usize) -> i32 {
    8 * slot as i32
}

/// Passes a request to the host. It saves every register, so that code pays nothing for a call that it seldom makes.
pub(super) fn trampoline(program: &Program, isa: &dyn TargetIsa) -> ir::Function {
    build(isa, signature(CallConv::PreserveAll, &[I64, I32], &[]), |mut builder, given| {
        let answer = builder.import_signature(signature(isa.default_call_conv(), &[I64, I32], &[I32]));
        let address = builder.ins().iconst(I64, (super::answer as *const ()).expose_provenance() as i64);
        let host = builder.ins().load(I64, TRUSTED, given[0], offset(program.link));
        let call = builder.ins().call_indirect(answer, address, &[host, given[1]]);
        let status = builder.inst_results(call)[0];
        builder.ins().store(TRUSTED, status, given[0], offset(program.link + 1));
        builder.ins().return_(&[]);
        builder
    })
}

pub(super) fn function(
    program: &Program,
    number: usize,
    isa: &dyn TargetIsa,
    trampoline: usize,
) -> ir::Function {
    build(isa, signature(isa.default_call_conv(), &[I64], &[I32]), |mut builder, given| {
        let (stop, called) = (
            builder.create_block(),
            builder.import_signature(signature(CallConv::PreserveAll, &[I64, I32], &[])),
        );
        let (status, (values, variables, scopes)) =
            (builder.append_block_param(stop, I32), Default::default());
        let (graph, memory, trampoline) = (&program.code.graph, given[0], (called, trampoline));
        let mut emitter =
            Emitter { program, graph, builder, memory, values, variables, scopes, stop, trampoline };
        if emitter.block(&program.code.functions[number]) {
            let done = emitter.builder.ins().iconst(I32, i64::from(Status::DONE.0));
            emitter.builder.ins().return_(&[done]);
        }
        emitter.builder.set_cold_block(stop);
        emitter.builder.switch_to_block(stop);
        emitter.builder.ins().return_(&[status]);
        emitter.builder
    })
}

/// Whether an arm is one that leaves a draw to the host, which few words do.
fn is_seldom(arm: &[Inst]) -> bool {
    let is_draw = |inst: &Inst| matches!(inst, Inst::Call { request: Request::Draw { .. }, .. });
    arm.iter().any(is_draw)
        && arm.iter().all(|inst| is_draw(inst) || matches!(inst, Inst::Let(_) | Inst::Store { .. }))
}

fn type_of(ty: Ty) -> Type {
    match ty {
        Ty::Truth => I8,
        Ty::Whole => I64,
        Ty::Real => F64,
    }
}

impl Emitter<'_, '_> {
    fn get(&mut self, value: Value) -> ir::Value {
        match self.graph.pure(value) {
            Some(Pure::Const(Ty::Real, bits)) => self.builder.ins().f64const(real(bits)),
            Some(Pure::Const(ty, bits)) => self.builder.ins().iconst(type_of(ty), bits),
            _ => self.values[&value],
        }
    }

    /// The address of an element, as a base and an offset.
    fn address(&mut self, first: i32, mask: usize, width: i64, index: Value) -> (ir::Value, i32) {
        if let Some(index) = self.graph.constant(index) {
            return (self.memory, first + (index as usize & mask) as i32 * width as i32);
        }
        let index = self.get(index);
        let index = self.builder.ins().band_imm_s(index, mask as i64);
        let bytes = self.builder.ins().ishl_imm_s(index, i64::from(width.ilog2()));
        (self.builder.ins().iadd(self.memory, bytes), first)
    }

    fn load(&mut self, ty: Ty, region: Region, index: Value, flags: MemFlagsData) -> ir::Value {
        let (base, offset) = self.address(offset(region.first), region.mask, 8, index);
        self.builder.ins().load(type_of(ty), flags, base, offset)
    }

    fn store(&mut self, value: Value, (base, offset): (ir::Value, i32)) {
        let stored = self.get(value);
        let stored =
            if self.graph.ty(value) == Ty::Truth { self.builder.ins().uextend(I64, stored) } else { stored };
        self.builder.ins().store(TRUSTED, stored, base, offset);
    }

    fn variable(&mut self, array: ArrayId) -> Option<Variable> {
        let declared = Some(&self.program.code.arrays[array]).filter(|declared| declared.is_variable())?;
        Some(
            *self
                .variables
                .entry(array)
                .or_insert_with(|| self.builder.declare_var(type_of(declared.kind.ty()))),
        )
    }

    /// Goes on in a block that nothing more will jump to.
    fn go_on(&mut self, block: ir::Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
    }

    /// Jumps to `seldom` if a truth is `when`, and otherwise goes on. Each part of it gets a branch of its own.
    fn divert(&mut self, truth: Value, when: bool, seldom: ir::Block) {
        match (self.graph.pure(truth), when) {
            (Some(Pure::Not(a)), _) => self.divert(a, !when, seldom),
            (Some(Pure::Or(a, b)), true) | (Some(Pure::And(a, b)), false) => {
                [a, b].into_iter().for_each(|part| self.divert(part, when, seldom))
            }
            (Some(Pure::AndNot(a, b)), false) => {
                [(a, false), (b, true)].into_iter().for_each(|(part, when)| self.divert(part, when, seldom))
            }
            _ => {
                let (test, next) = (self.get(truth), self.builder.create_block());
                let (then, otherwise) = if when { (seldom, next) } else { (next, seldom) };
                self.builder.ins().brif(test, then, &[], otherwise, &[]);
                self.go_on(next);
            }
        }
    }

    /// Builds a block off the usual path. Gives the block in which that path goes on.
    fn seldom(&mut self, when: Value) -> ir::Block {
        let (seldom, after) = (self.builder.create_block(), self.builder.create_block());
        self.builder.set_cold_block(seldom);
        self.divert(when, true, seldom);
        self.builder.ins().jump(after, &[]);
        self.go_on(seldom);
        after
    }

    fn end_of(&self, label: Label) -> ir::Block {
        self.scopes.iter().rfind(|(open, _)| *open == label).map_or(self.stop, |&(_, end)| end)
    }

    /// Gives whether its end can be reached.
    fn block(&mut self, block: &[Inst]) -> bool {
        block.iter().all(|inst| self.inst(inst))
    }

    fn block_then(&mut self, block: &[Inst], after: ir::Block) {
        if self.block(block) {
            self.builder.ins().jump(after, &[]);
        }
    }

    fn inst(&mut self, inst: &Inst) -> bool {
        let program = self.program;
        let result = match *inst {
            Inst::Let(value) => self.graph.pure(value).map(|pure| self.pure(pure, self.graph.ty(value))),
            Inst::Load { into, array, row } => Some(match self.variable(array) {
                Some(variable) => self.builder.use_var(variable),
                None => self.load(self.graph.ty(into), program.arrays[array], row, TRUSTED),
            }),
            Inst::Entry { first, mask, index, .. } => {
                let (base, offset) =
                    self.address(offset(program.entries) + 4 * first as i32, mask as usize, 4, index);
                Some(self.builder.ins().uload32(TRUSTED, base, offset))
            }
            Inst::Call { into, request, ref arguments } => {
                (program.arguments..)
                    .zip(arguments)
                    .for_each(|(slot, &argument)| self.store(argument, (self.memory, offset(slot))));
                let address = self.builder.ins().iconst(I64, self.trampoline.1 as i64);
                let number = self.builder.ins().iconst(I32, i64::from(program.request_number(request)));
                self.builder.ins().call_indirect(self.trampoline.0, address, &[self.memory, number]);
                let (status, next) = (
                    self.builder.ins().load(I32, TRUSTED, self.memory, offset(program.link + 1)),
                    self.builder.create_block(),
                );
                self.builder.ins().brif(status, self.stop, &[status.into()], next, &[]);
                if self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block)) {
                    self.builder.set_cold_block(next);
                }
                self.go_on(next);
                Some(self.builder.ins().load(
                    type_of(self.graph.ty(into)),
                    TRUSTED,
                    self.memory,
                    offset(program.arguments),
                ))
            }
            Inst::Leave(label) => {
                let end = self.end_of(label);
                self.builder.ins().jump(end, &[]);
                return false;
            }
            _ => (self.effect(inst), None).1,
        };
        self.values.extend(inst.result().zip(result));
        true
    }

    fn effect(&mut self, inst: &Inst) {
        match *inst {
            Inst::Store { array, row, value } => match (self.variable(array), self.program.arrays[array]) {
                (Some(variable), _) => {
                    let value = self.get(value);
                    self.builder.def_var(variable, value);
                }
                (None, region) => {
                    let address = self.address(offset(region.first), region.mask, 8, row);
                    self.store(value, address);
                }
            },
            // Without a value here, an undefined one would be looked for back to the function's start.
            Inst::Declare(array) if let Some(variable) = self.variable(array) => {
                let ty = self.program.code.arrays[array].kind.ty();
                let nothing = if ty == Ty::Real {
                    self.builder.ins().f64const(0.0)
                } else {
                    self.builder.ins().iconst(type_of(ty), 0)
                };
                self.builder.def_var(variable, nothing);
            }
            Inst::Fail { when, fault } => {
                let after = self.seldom(when);
                let status = self.builder.ins().iconst(I32, i64::from(Status::of(fault).0));
                self.builder.ins().jump(self.stop, &[status.into()]);
                self.go_on(after);
            }
            Inst::If { test, ref then, ref otherwise } if otherwise.is_empty() && is_seldom(then) => {
                let after = self.seldom(test);
                self.block_then(then, after);
                self.go_on(after);
            }
            Inst::If { test, ref then, ref otherwise }
                if let ([Inst::Leave(label)], []) = (&then[..], &otherwise[..])
                    && self.scopes.first().is_some_and(|(outermost, _)| outermost == label) =>
            {
                self.divert(test, true, self.end_of(*label))
            }
            Inst::If { test, ref then, ref otherwise } => {
                let ([yes, no, after], test) =
                    ([(); 3].map(|()| self.builder.create_block()), self.get(test));
                self.builder.ins().brif(test, yes, &[], no, &[]);
                self.join([(yes, &then[..]), (no, otherwise)], after);
            }
            Inst::Switch { index, ref cases } => {
                let (starts, after): (Vec<_>, _) = (
                    cases.iter().map(|_| self.builder.create_block()).collect(),
                    self.builder.create_block(),
                );
                let calls: Vec<_> =
                    starts.iter().map(|&start| self.builder.func.dfg.block_call(start, &[])).collect();
                let table = self
                    .builder
                    .create_jump_table(JumpTableData::new(calls[calls.len() - 1], &calls[..calls.len() - 1]));
                let index = self.get(index);
                let index = self.builder.ins().ireduce(I32, index);
                self.builder.ins().br_table(index, table);
                self.join(starts.into_iter().zip(cases.iter().map(Vec::as_slice)), after);
            }
            Inst::Scope { label, ref body } => {
                let end = self.builder.create_block();
                self.scopes.push((label, end));
                self.block_then(body, end);
                self.scopes.pop();
                self.go_on(end);
            }
            Inst::Loop(ref it) => self.repeat(it),
            _ => {}
        }
    }

    fn join<'b>(&mut self, arms: impl IntoIterator<Item = (ir::Block, &'b [Inst])>, after: ir::Block) {
        for (start, arm) in arms {
            self.go_on(start);
            self.block_then(arm, after);
        }
        self.go_on(after);
    }

    fn repeat(&mut self, it: &Loop) {
        let ([pass, body, after], times) =
            ([(); 3].map(|()| self.builder.create_block()), self.get(it.times));
        let (counter, zero) = (self.builder.append_block_param(pass, I64), self.builder.ins().iconst(I64, 0));
        let any = self.builder.ins().icmp(IntCC::SignedLessThan, zero, times);
        self.builder.ins().brif(any, pass, &[zero.into()], after, &[]);
        self.builder.switch_to_block(pass);
        self.values.insert(it.counter, counter);
        if self.block(&it.head) {
            let test = self.get(it.test);
            match self.graph.constant(it.test) {
                Some(1) => self.builder.ins().jump(body, &[]),
                _ => self.builder.ins().brif(test, body, &[], after, &[]),
            };
            self.go_on(body);
            if self.block(&it.body) {
                let next = self.builder.ins().iadd_imm_s(counter, 1);
                let more = self.builder.ins().icmp(IntCC::SignedLessThan, next, times);
                self.builder.ins().brif(more, pass, &[next.into()], after, &[]);
            }
        }
        self.builder.seal_block(pass);
        self.go_on(after);
    }
}
