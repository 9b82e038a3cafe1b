//! Runs scalar code as generated machine code: by way of Cranelift, or in a browser as WebAssembly.
#![allow(unsafe_code)]

#[cfg(not(target_family = "wasm"))]
mod cranelift;
#[cfg(not(target_family = "wasm"))]
mod jit;
#[cfg(target_family = "wasm")]
mod loader;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
use self::jit::Functions;
#[cfg(target_family = "wasm")]
use self::loader::Functions;
#[cfg(target_family = "wasm")]
pub use self::loader::{Loader, set_loader};
use crate::backend::{Backend, Batch, Cut, Results};
use crate::ir::Plan;
use crate::scalar::{Effort, Executor, Host, Program, Status, size};

/// A generated function, which is given the start of its memory.
type Function = unsafe extern "C" fn(*mut i64) -> u32;

pub(crate) struct Native {
    program: Program,
    functions: Functions,
}

/// The functions, once they have all been made.
struct Ready<'a>(&'a Program, Vec<Function>);

impl Native {
    /// `None` where code cannot be generated for this machine.
    pub(crate) fn new(plan: &Plan, effort: Effort) -> Option<Self> {
        let program = Program::new(plan, effort);
        program.code.functions.iter().all(|function| size(function) <= LARGEST).then_some(())?;
        Some(Self { functions: Functions::new(&program)?, program })
    }
}

impl Backend for Native {
    fn play(&self, batch: &Batch, results: &mut Results) -> Result<(), Cut> {
        // Where memory cannot be made executable, another back end plays the same fights.
        let functions = self.functions.get(&self.program).ok_or(Cut::Unfit)?;
        crate::scalar::play(&Ready(&self.program, functions), batch, results)
    }
}

impl Executor for Ready<'_> {
    fn program(&self) -> &Program {
        self.0
    }

    #[inline]
    fn run(&self, function: usize, host: &mut Host) -> Status {
        let host: *mut Host = host;
        // SAFETY: the function was generated from this program, and the host's memory is laid out for it. It masks
        // every index to stay inside that memory, and touches nothing else but by calling `answer`. Nothing uses
        // `host` until it returns, and `answer` never moves the memory.
        unsafe {
            let memory = (*host).memory();
            memory[self.0.link] = host.expose_provenance() as i64;
            Status(self.1[function](memory.as_mut_ptr()))
        }
    }
}

/// What generated code calls with a request.
unsafe extern "C" fn answer(host: *mut Host, request: u32) -> u32 {
    // SAFETY: generated code passes back the pointer that `run` left for it, which is not otherwise in use.
    unsafe { (*host).answer(request).0 }
}

/// The most instructions in one function. Past this, compiling would take seconds that nothing could cut short.
const LARGEST: usize = 45_000;
