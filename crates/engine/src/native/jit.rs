//! Compiles functions with Cranelift, and gives them executable memory.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::Function;
use super::cranelift::{function, trampoline};
use crate::scalar::Program;

/// `None` on a processor that Cranelift does not know.
static ISA: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).ok()?;
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (cfg!(target_endian = "little") && isa.pointer_bits() == 64).then_some(isa)
});

pub(super) struct Functions {
    isa: OwnedTargetIsa,
    module: Mutex<Option<JITModule>>,
    trampoline: usize,
    made: Vec<OnceLock<Option<Function>>>,
    claimed: AtomicUsize,
}

impl Functions {
    pub(super) fn new(program: &Program) -> Option<Self> {
        let (isa, functions) = (ISA.clone()?, &program.code.functions);
        let module =
            Mutex::new(Some(JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names()))));
        let made = functions.iter().map(|_| OnceLock::new()).collect();
        let mut this = Self { isa, module, trampoline: 0, made, claimed: AtomicUsize::new(0) };
        this.trampoline = this.load(trampoline(program, &*this.isa))?.addr();
        Some(this)
    }

    /// Threads that ask at the same time share out the compiling.
    pub(super) fn get(&self, program: &Program) -> Option<Vec<Function>> {
        let make = |number: usize| {
            *self.made[number].get_or_init(|| {
                let start = self.load(function(program, number, &*self.isa, self.trampoline))?;
                // SAFETY: it was compiled with this signature and the platform's calling convention.
                Some(unsafe { std::mem::transmute::<*const u8, Function>(start) })
            })
        };
        let claim = |claimed| (claimed < self.made.len()).then_some(claimed + 1);
        while let Ok(number) = self.claimed.fetch_update(Ordering::Relaxed, Ordering::Relaxed, claim) {
            make(number);
        }
        (0..self.made.len()).map(make).collect()
    }

    fn load(&self, function: ir::Function) -> Option<*const u8> {
        let (signature, mut context) = (function.signature.clone(), Context::for_function(function));
        let compiled = context.compile(&*self.isa, &mut ControlPlane::default());
        debug_assert!(compiled.is_ok(), "{:?}", compiled.as_ref().err().map(|error| &error.inner));
        // Only a processor too old to round a real needs a call into a library.
        let compiled = compiled.ok().filter(|compiled| compiled.buffer.relocs().is_empty())?;
        let mut module = self.module.lock().unwrap_or_else(PoisonError::into_inner);
        let module = module.as_mut()?;
        let id = module.declare_anonymous_function(&signature).ok()?;
        module
            .define_function_bytes(id, compiled.buffer.alignment.into(), compiled.code_buffer(), &[])
            .ok()?;
        module.finalize_definitions().ok()?;
        Some(module.get_finalized_function(id))
    }
}

impl Drop for Functions {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: a function is only called while its `Functions` is borrowed.
            unsafe { module.free_memory() }
        }
    }
}
