//! Writes scalar code as a WebAssembly module.

mod body;

use quintain_dice::{Math, TOLERANCE};
use rustc_hash::FxHashMap;
use wasm_encoder::BlockType::Empty;
use wasm_encoder::{
    CodeSection, ConstExpr, ElementSection, Elements, FunctionSection, GlobalType, ImportSection,
    InstructionSink, MemArg, MemArgTarget, MemoryType, Module, RefType, TableType, TypeSection, ValType,
};

use self::body::{Body, Virtual};
use crate::ir::{ArrayId, BitOp, Graph, Inst, Label, Loop, Pure, Ty, Value, WholeOp, real};
use crate::scalar::{Program, Status};

/// The types of a generated function and of the host's, and the locals that every function has.
const GENERATED: u32 = 0;
const ANSWER: u32 = 1;
const MEMORY: u32 = 0;
const STATUS: u32 = 1;

struct Emitter<'a> {
    program: &'a Program,
    graph: &'a Graph,
    body: Body,
    values: FxHashMap<Value, Virtual>,
    variables: FxHashMap<ArrayId, Virtual>,
    /// The blocks that are open, with the label of each that is a scope.
    open: Vec<Option<Label>>,
}

pub(super) fn module(program: &Program) -> Vec<u8> {
    let (mut types, mut imports, mut elements) =
        (TypeSection::new(), ImportSection::new(), ElementSection::new());
    types.ty().function([ValType::I32], [ValType::I32]);
    types.ty().function([ValType::I32; 2], [ValType::I32]);
    let memory =
        MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: 0,
        maximum: None,
        shared: false,
    };
    imports.import("quintain", "memory", memory);
    imports.import("quintain", "table", table);
    imports.import("quintain", "first", GlobalType { val_type: ValType::I32, mutable: false, shared: false });
    let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
    for block in &program.code.functions {
        let (body, values, variables, open) = Default::default();
        let mut emitter = Emitter { program, graph: &program.code.graph, body, values, variables, open };
        emitter.block(block);
        emitter.out().i32_const(Status::DONE.0 as i32).end();
        functions.function(GENERATED);
        code.function(&emitter.body.finish(&[ValType::I32]));
    }
    elements.active(None, &ConstExpr::global_get(0), Elements::Functions((0..functions.len()).collect()));
    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions).section(&elements).section(&code);
    module.finish()
}

fn at(byte: usize) -> MemArg {
    MemArg { offset: byte as u64, align: 2, target: MemArgTarget::Memory(0), ordering: None }
}

impl Emitter<'_> {
    fn out(&mut self) -> InstructionSink<'_> {
        self.body.out()
    }

    fn variable(&mut self, array: ArrayId) -> Virtual {
        let ty = self.program.code.arrays[array].kind.ty();
        *self.variables.entry(array).or_insert_with(|| self.body.zeroed(ty))
    }

    /// Takes a value from the stack.
    fn define(&mut self, value: Value) -> Virtual {
        let local = self.body.define(self.graph.ty(value));
        self.values.insert(value, local);
        local
    }

    fn constant(&mut self, ty: Ty, bits: i64) {
        let mut out = self.out();
        match ty {
            Ty::Truth => out.i32_const(bits as i32),
            Ty::Whole => out.i64_const(bits),
            Ty::Real => out.f64_const(real(bits).into()),
        };
    }

    /// Puts values on the stack.
    fn push<const N: usize>(&mut self, values: [Value; N]) -> InstructionSink<'_> {
        for value in values {
            if let Some(Pure::Const(ty, bits)) = self.graph.pure(value) {
                self.constant(ty, bits);
            } else {
                self.body.get(self.values[&value]);
            }
        }
        self.out()
    }

    /// Puts an element's address on the stack, but for the offset that it gives.
    fn address(&mut self, first: usize, mask: usize, width: usize, index: Value) -> MemArg {
        self.out().local_get(MEMORY);
        if let Some(index) = self.graph.constant(index) {
            return at(first + (index as usize & mask) * width);
        }
        self.push([index])
            .i32_wrap_i64()
            .i32_const(mask as i32)
            .i32_and()
            .i32_const(width.ilog2() as i32)
            .i32_shl()
            .i32_add();
        at(first)
    }

    fn load(&mut self, ty: Ty, place: MemArg) {
        let mut out = self.out();
        match ty {
            Ty::Truth => out.i32_load(place),
            Ty::Whole => out.i64_load(place),
            Ty::Real => out.f64_load(place),
        };
    }

    fn store(&mut self, value: Value, place: MemArg) {
        let (ty, mut out) = (self.graph.ty(value), self.push([value]));
        match ty {
            Ty::Truth => out.i64_extend_i32_u().i64_store(place),
            Ty::Whole => out.i64_store(place),
            Ty::Real => out.f64_store(place),
        };
    }

    fn nested(&mut self, label: Option<Label>, block: &[Inst]) {
        self.open.push(label);
        self.block(block);
        self.open.pop();
    }

    fn block(&mut self, block: &[Inst]) {
        for inst in block {
            self.inst(inst);
            if let Some(result) = inst.result() {
                self.define(result);
            }
        }
    }

    /// Leaves its result on the stack.
    fn inst(&mut self, inst: &Inst) {
        let program = self.program;
        match *inst {
            Inst::Let(value) => {
                self.graph.pure(value).into_iter().for_each(|pure| self.pure(pure, self.graph.ty(value)))
            }
            Inst::Load { array, .. } if program.code.arrays[array].is_variable() => {
                let local = self.variable(array);
                self.body.get(local);
            }
            Inst::Load { into, array, row } => {
                let place = self.address(8 * program.arrays[array].first, program.arrays[array].mask, 8, row);
                self.load(self.graph.ty(into), place);
            }
            Inst::Store { array, value, .. } if program.code.arrays[array].is_variable() => {
                let local = self.variable(array);
                self.push([value]);
                self.body.set(local);
            }
            Inst::Store { array, row, value } => {
                let place = self.address(8 * program.arrays[array].first, program.arrays[array].mask, 8, row);
                self.store(value, place);
            }
            Inst::Entry { first, mask, index, .. } => {
                let place = self.address(8 * program.entries + 4 * first as usize, mask as usize, 4, index);
                self.out().i64_load32_u(place);
            }
            Inst::Call { into, request, ref arguments } => {
                for (slot, &argument) in (program.arguments..).zip(arguments) {
                    self.out().local_get(MEMORY);
                    self.store(argument, at(8 * slot));
                }
                let (mut out, answer) = (self.out(), (super::answer as *const ()).addr());
                out.local_get(MEMORY)
                    .i32_load(at(8 * program.link))
                    .i32_const(program.request_number(request) as i32);
                out.i32_const(answer as i32).call_indirect(0, ANSWER).local_tee(STATUS);
                out.if_(Empty).local_get(STATUS).return_().end().local_get(MEMORY);
                self.load(self.graph.ty(into), at(8 * program.arguments));
            }
            // Without a value here, the last one would be kept alive around every loop that holds this.
            Inst::Declare(array) if program.code.arrays[array].is_variable() => {
                let ty = program.code.arrays[array].kind.ty();
                self.constant(ty, 0);
                match self.variables.get(&array) {
                    Some(&local) => self.body.set(local),
                    None => drop(self.variables.insert(array, self.body.define(ty))),
                }
            }
            Inst::Fail { when, fault } => {
                self.push([when]).if_(Empty).i32_const(Status::of(fault).0 as i32).return_().end();
            }
            Inst::If { test, ref then, ref otherwise } => {
                self.push([test]).if_(Empty);
                self.nested(None, then);
                self.out().else_();
                self.nested(None, otherwise);
                self.out().end();
            }
            Inst::Switch { index, ref cases } => self.switch(index, cases),
            Inst::Scope { label, ref body } => {
                self.out().block(Empty);
                self.nested(Some(label), body);
                self.out().end();
            }
            Inst::Leave(label) => {
                let depth = self.open.iter().rev().position(|&open| open == Some(label)).unwrap_or(0);
                self.out().br(depth as u32);
            }
            Inst::Loop(ref it) => self.repeat(it),
            _ => {}
        }
    }

    /// Each case follows the end of one of a nest of blocks.
    fn switch(&mut self, index: Value, cases: &[Vec<Inst>]) {
        let last = cases.len() as u32 - 1;
        for _ in 0..=cases.len() {
            self.out().block(Empty);
            self.open.push(None);
        }
        self.push([index]).i32_wrap_i64().br_table(0..last, last);
        for (later, case) in (0..=last).rev().zip(cases) {
            self.out().end();
            self.open.pop();
            self.block(case);
            self.out().br(later);
        }
        self.out().end();
        self.open.pop();
    }

    fn repeat(&mut self, it: &Loop) {
        self.out().i64_const(0);
        let (counter, start) = (self.define(it.counter), self.body.now());
        self.out().block(Empty).loop_(Empty);
        self.open.push(None);
        self.push([it.counter, it.times]).i64_ge_s().br_if(1);
        self.nested(None, &it.head);
        self.push([it.test]).i32_eqz().br_if(1);
        self.nested(None, &it.body);
        self.body.get(counter);
        self.out().i64_const(1).i64_add();
        self.body.set(counter);
        self.out().br(0).end().end();
        self.body.close_loop(start);
        self.open.pop();
    }

    fn pure(&mut self, pure: Pure, ty: Ty) {
        match pure {
            Pure::Lookup(table, index) => {
                let place = self.address(
                    8 * self.program.tables[table].first,
                    self.program.tables[table].mask,
                    8,
                    index,
                );
                return self.load(ty, place);
            }
            Pure::Real(math, a, b) => return self.real(math, a, b),
            Pure::Select(test, a, b) => drop(self.push([a, b, test])),
            Pure::Whole(WholeOp::Min | WholeOp::Max, a, b) => drop(self.push([a, b, a, b])),
            Pure::Bit(BitOp::Divide, a, b) => drop(self.push([a, b, b])),
            Pure::Bit(BitOp::CountOnes | BitOp::TrailingZeros, a, _) | Pure::Within(a, ..) => {
                self.push([a]);
            }
            _ => pure.for_operands(|operand| _ = self.push([operand])),
        }
        let mut out = self.out();
        match pure {
            Pure::Not(_) => out.i32_eqz(),
            Pure::And(..) => out.i32_and(),
            Pure::AndNot(..) => out.i32_gt_u(),
            Pure::Or(..) => out.i32_or(),
            Pure::Select(..) => out.select(),
            Pure::Whole(WholeOp::Add, ..) | Pure::Bit(BitOp::Plus, ..) => out.i64_add(),
            Pure::Whole(WholeOp::Subtract, ..) | Pure::Bit(BitOp::Minus, ..) => out.i64_sub(),
            Pure::Whole(WholeOp::Multiply, ..) | Pure::Bit(BitOp::Times, ..) => out.i64_mul(),
            Pure::Whole(WholeOp::Min, ..) => out.i64_lt_s().select(),
            Pure::Whole(WholeOp::Max, ..) => out.i64_gt_s().select(),
            Pure::Whole(WholeOp::Equal, ..) => out.i64_eq(),
            Pure::Whole(WholeOp::Less, ..) => out.i64_lt_s(),
            Pure::Bit(BitOp::Divide, ..) => out.i64_eqz().i64_extend_i32_u().i64_or().i64_div_u(),
            Pure::Bit(BitOp::And, ..) => out.i64_and(),
            Pure::Bit(BitOp::Or, ..) => out.i64_or(),
            Pure::Bit(BitOp::Xor, ..) => out.i64_xor(),
            Pure::Bit(BitOp::ShiftLeft, ..) => out.i64_shl(),
            Pure::Bit(BitOp::ShiftRight, ..) => out.i64_shr_u(),
            Pure::Bit(BitOp::CountOnes, ..) => out.i64_popcnt(),
            Pure::Bit(BitOp::TrailingZeros, ..) => out.i64_ctz(),
            Pure::ToReal(_) => out.f64_convert_i64_s(),
            Pure::ToWhole(_) => out.i64_trunc_sat_f64_s(),
            Pure::Within(..) => &mut out,
            _ => unreachable!("{pure:?} is lowered before it gets here"),
        };
    }

    /// As [`Math::real`] has it, to the last bit.
    fn real(&mut self, math: Math, a: Value, b: Value) {
        let [above, below] = [TOLERANCE, -TOLERANCE].map(Into::into);
        if let Math::Floor | Math::Ceil = math {
            self.push([a]).f64_nearest();
            let mut out = self.push([a]);
            if math == Math::Floor {
                out.f64_floor()
            } else {
                out.f64_ceil()
            };
            self.push([a, a]).f64_nearest().f64_sub().f64_abs().f64_const(above).f64_le().select();
            return;
        }
        let mut out = match math {
            Math::Negate | Math::Abs | Math::Sqrt => self.push([a]),
            Math::Min | Math::Max => self.push([a, b, a, b]),
            _ => self.push([a, b]),
        };
        match math {
            Math::Add => out.f64_add(),
            Math::Subtract => out.f64_sub(),
            Math::Multiply => out.f64_mul(),
            Math::Divide => out.f64_div(),
            Math::Negate => out.f64_neg(),
            Math::Abs => out.f64_abs(),
            Math::Sqrt => out.f64_sqrt(),
            Math::Min => out.f64_lt().select(),
            Math::Max => out.f64_gt().select(),
            Math::Equal => out.f64_sub().f64_abs().f64_const(above).f64_le(),
            Math::NotEqual => out.f64_sub().f64_abs().f64_const(above).f64_gt(),
            Math::Less => out.f64_sub().f64_const(below).f64_lt(),
            Math::AtMost => out.f64_sub().f64_const(above).f64_le(),
            Math::Greater => out.f64_sub().f64_const(above).f64_gt(),
            _ => out.f64_sub().f64_const(below).f64_ge(),
        };
    }
}
