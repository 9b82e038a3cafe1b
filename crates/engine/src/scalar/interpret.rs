//! Runs scalar code as it stands. It needs no compiling and runs anywhere, so it plays small jobs and traces.

use super::{Effort, Executor, Host, Program, Status};
use crate::backend::{Backend, Batch, Cut, Results};
use crate::ir::{Bits, Inst, Label, Plan, Pure, Value, bits, real};

pub(crate) struct Interpreter(Program);

/// Why a block was not run to its end.
enum Exit {
    Leave(Label),
    Stop(Status),
}

struct Machine<'a, 'h> {
    program: &'a Program,
    host: &'a mut Host<'h>,
    /// One for each value.
    registers: Vec<Bits>,
}

impl Interpreter {
    pub(crate) fn new(plan: &Plan) -> Self {
        Self(Program::new(plan, Effort::Quick))
    }
}

impl Backend for Interpreter {
    fn play(&self, batch: &Batch, results: &mut Results) -> Result<(), Cut> {
        super::play(self, batch, results)
    }
}

impl Executor for Interpreter {
    fn program(&self) -> &Program {
        &self.0
    }

    fn run(&self, function: usize, host: &mut Host) -> Status {
        let (graph, mut registers) = (&self.0.code.graph, std::mem::take(host.registers()));
        if registers.is_empty() {
            registers.extend(
                (0..graph.next().index()).map(|value| graph.constant(Value::new(value)).unwrap_or(0)),
            );
        }
        let mut machine = Machine { program: &self.0, host, registers };
        let end = machine.block(&self.0.code.functions[function]);
        *machine.host.registers() = machine.registers;
        if let Err(Exit::Stop(status)) = end { status } else { Status::DONE }
    }
}

impl Machine<'_, '_> {
    fn block(&mut self, block: &[Inst]) -> Result<(), Exit> {
        let program = self.program;
        for inst in block {
            let registers = &mut self.registers;
            match *inst {
                Inst::Let(value) => {
                    registers[value] = match program.code.graph.pure(value) {
                        Some(Pure::Lookup(table, index)) => {
                            self.host.memory()[program.tables[table].at(registers[index])]
                        }
                        // What is not finite is kept, for a check to find.
                        Some(Pure::Real(math, a, b)) if !math.is_comparison() => {
                            bits(math.real(real(registers[a]), real(registers[b])))
                        }
                        pure => pure.and_then(|pure| pure.compute(|operand| registers[operand])).unwrap_or(0),
                    };
                }
                Inst::Load { into, array, row } => {
                    registers[into] = self.host.memory()[program.arrays[array].at(registers[row])]
                }
                Inst::Store { array, row, value } => {
                    self.host.memory()[program.arrays[array].at(registers[row])] = registers[value]
                }
                Inst::Entry { into, first, mask, index } => {
                    let place = first + (registers[index] as u32 & mask);
                    registers[into] = ((self.host.memory()[program.entries + place as usize / 2]
                        >> (place % 2 * 32)) as u32)
                        .into();
                }
                Inst::Call { into, request, ref arguments } => {
                    let slots = &mut self.host.memory()[program.arguments..];
                    slots.iter_mut().zip(arguments).for_each(|(slot, &argument)| *slot = registers[argument]);
                    match self.host.answer(program.request_number(request)) {
                        Status::DONE => registers[into] = self.host.memory()[program.arguments],
                        status => return Err(Exit::Stop(status)),
                    }
                }
                Inst::Fail { when, fault } if registers[when] != 0 => {
                    return Err(Exit::Stop(Status::of(fault)));
                }
                Inst::If { test, ref then, ref otherwise } => {
                    let taken = if registers[test] != 0 { then } else { otherwise };
                    self.block(taken)?;
                }
                Inst::Switch { index, ref cases } => {
                    let taken = &cases[(registers[index] as usize).min(cases.len() - 1)];
                    self.block(taken)?;
                }
                Inst::Scope { label, ref body } => match self.block(body) {
                    Err(Exit::Leave(left)) if left == label => {}
                    end => end?,
                },
                Inst::Leave(label) => return Err(Exit::Leave(label)),
                Inst::Loop(ref it) => {
                    for done in 0..registers[it.times] {
                        self.registers[it.counter] = done;
                        self.block(&it.head)?;
                        if self.registers[it.test] == 0 {
                            break;
                        }
                        self.block(&it.body)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
