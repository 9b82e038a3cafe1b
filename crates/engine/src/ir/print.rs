//! Writes code as text, for `--dump-plan` and for snapshots.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use super::{ArrayId, Code, Inst, Plan, Pure, Question, Stage, Ty, Value, real};

struct Printer<'a> {
    code: &'a Code,
    text: String,
    /// Values and locals are numbered as they appear, so that a change in one place leaves the rest alone.
    values: FxHashMap<Value, usize>,
    locals: FxHashMap<ArrayId, usize>,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for stage in Stage::ALL.into_iter().filter(|&stage| !self.function(stage).is_empty()) {
            f.write_str(&self.code.print(&format!("{stage:?}").to_lowercase(), self.function(stage)))?;
        }
        Ok(())
    }
}

impl Code {
    pub(crate) fn print(&self, name: &str, function: &[Inst]) -> String {
        let (text, values, locals) = Default::default();
        let mut printer = Printer { code: self, text, values, locals };
        printer.nested(0, name, function);
        printer.text
    }
}

impl Printer<'_> {
    fn line(&mut self, depth: usize, text: &str) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{:1$}{text}", "", 2 * depth);
    }

    fn nested(&mut self, depth: usize, heading: &str, block: &[Inst]) {
        self.line(depth, &format!("{heading}:"));
        block.iter().for_each(|inst| self.inst(depth + 1, inst));
    }

    fn value(&mut self, value: Value) -> String {
        match self.code.graph.pure(value) {
            Some(Pure::Const(ty, bits)) => constant(ty, bits),
            _ => {
                let next = self.values.len();
                format!("v{}", self.values.entry(value).or_insert(next))
            }
        }
    }

    fn list(&mut self, values: impl IntoIterator<Item = Value>) -> String {
        values.into_iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    fn array(&mut self, array: ArrayId) -> String {
        let next = self.locals.len();
        match &*self.code.arrays[array].name {
            "" => format!("local{}", self.locals.entry(array).or_insert(next)),
            name => name.to_owned(),
        }
    }

    fn place(&mut self, array: ArrayId, row: Value) -> String {
        match self.code.arrays[array].rows {
            1 if self.code.graph.constant(row).is_some() => self.array(array),
            _ => format!("{}[{}]", self.array(array), self.value(row)),
        }
    }

    fn pure(&mut self, pure: Pure) -> String {
        let name = match pure {
            Pure::Whole(op, ..) => format!("{op:?}"),
            Pure::Real(math, ..) => format!("Real{math:?}"),
            Pure::Bit(op, ..) => format!("Bit{op:?}"),
            Pure::Lookup(table, _) => {
                let table = &self.code.graph.tables[table];
                let runs = table
                    .runs
                    .iter()
                    .map(|&(first, value)| format!("{first}: {}", constant(table.ty, value)));
                format!("Lookup{{{}}}", runs.collect::<Vec<_>>().join(", "))
            }
            _ => format!("{:?}", pure.map(drop)).chars().take_while(|&letter| letter != '(').collect(),
        };
        let mut operands = Vec::new();
        pure.for_operands(|operand| operands.push(operand));
        format!("{name} {}", self.list(operands)).trim_end().to_owned()
    }

    fn inst(&mut self, depth: usize, inst: &Inst) {
        let mut operands = Vec::new();
        inst.for_operands(|operand| operands.push(operand));
        let operands = self.list(operands);
        let text = match inst {
            &Inst::Let(value) => self.code.graph.pure(value).map(|pure| self.pure(pure)).unwrap_or_default(),
            &Inst::Load { array, row, .. } => self.place(array, row),
            &Inst::Store { array, row, value } => {
                format!("{} <- {}", self.place(array, row), self.value(value))
            }
            &Inst::Add { array, row, value } => {
                format!("{} += {}", self.place(array, row), self.value(value))
            }
            &Inst::Declare(array) => format!("declare {}", self.array(array)),
            Inst::Ask { question: Question::Nth(_), .. } => format!("ask Nth {operands}"),
            Inst::Ask { question, .. } => format!("ask {question:?} {operands}"),
            Inst::Draw(draw) => {
                format!(
                    "draw `{}` {}",
                    self.code.sites[draw.site].term,
                    self.list(draw.inputs.iter().copied())
                )
            }
            Inst::Lot { .. } => format!("lot {operands}"),
            Inst::Choose(_) => format!("choose {operands}"),
            Inst::Sort { .. } => format!("sort {operands}"),
            Inst::Check { .. } => format!("check {operands}"),
            Inst::Fail { .. } => format!("fail if {operands}"),
            Inst::Leave(label) => format!("leave s{}", label.index()),
            Inst::Refill => "refill".into(),
            Inst::Charge(_) => "charge".into(),
            Inst::Assume(_) => format!("assume {operands}"),
            Inst::Note { .. } => format!("note {operands}"),
            Inst::Hole(hole) => format!("hole {}", hole.index()),
            Inst::Entry { first, .. } => format!("entry {first} + {operands}"),
            Inst::Call { request, .. } => format!("call {request:?} {operands}"),
            Inst::If { then, otherwise, .. } => {
                self.nested(depth, &format!("if {operands}"), then);
                return if otherwise.is_empty() {
                } else {
                    self.nested(depth, "else", otherwise)
                };
            }
            Inst::Scope { label, body } => {
                return self.nested(depth, &format!("scope s{}", label.index()), body);
            }
            Inst::Dispatch { body, .. } => return self.nested(depth, &format!("dispatch {operands}"), body),
            Inst::Switch { cases, .. } => {
                let numbered = cases.iter().enumerate();
                return numbered.for_each(|(case, block)| {
                    self.nested(depth, &format!("if {operands} is {case}"), block)
                });
            }
            Inst::Loop(it) => {
                let heading = format!("for {} in 0..{operands}", self.value(it.counter));
                self.nested(depth, &heading, &it.head);
                if self.code.graph.constant(it.test) != Some(1) {
                    let test = self.value(it.test);
                    self.line(depth + 1, &format!("while {test}"));
                }
                return it.body.iter().for_each(|inst| self.inst(depth + 1, inst));
            }
        };
        let result = inst.result().map(|result| format!("{} = ", self.value(result))).unwrap_or_default();
        self.line(depth, format!("{result}{text}").trim_end());
    }
}

fn constant(ty: Ty, bits: i64) -> String {
    match ty {
        Ty::Truth => (bits != 0).to_string(),
        Ty::Whole => bits.to_string(),
        Ty::Real => format!("{:?}", real(bits)),
    }
}
