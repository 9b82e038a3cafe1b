//! Has the page that Quintain runs in load generated WebAssembly beside it.

use std::sync::OnceLock;

use super::Function;
use super::wasm::module;
use crate::scalar::Program;

/// The page's part. A module imports `memory`, `table` and `first` from `quintain`: the engine's own memory and
/// function table, and the place in that table from which it puts its functions.
#[derive(Clone, Copy)]
pub struct Loader {
    /// Makes room in the table for so many functions, instantiates a module, and gives `first`.
    pub load: fn(module: &[u8], functions: u32) -> Option<u32>,
    /// Empties those places again.
    pub unload: fn(first: u32, functions: u32),
}

static LOADER: OnceLock<Loader> = OnceLock::new();

/// Without a loader, fights that do not suit lanes are interpreted.
pub fn set_loader(loader: Loader) {
    LOADER.get_or_init(|| loader);
}

pub(super) struct Functions {
    loader: Loader,
    first: u32,
    count: u32,
}

impl Functions {
    pub(super) fn new(program: &Program) -> Option<Self> {
        let (loader, count) = (*LOADER.get()?, program.code.functions.len() as u32);
        Some(Self { loader, first: (loader.load)(&module(program), count)?, count })
    }

    pub(super) fn get(&self, _: &Program) -> Option<Vec<Function>> {
        // SAFETY: in WebAssembly a function pointer is a place in the table, and each call through one is checked.
        let function = |place: u32| unsafe { std::mem::transmute::<u32, Function>(place) };
        Some((self.first..self.first + self.count).map(function).collect())
    }
}

impl Drop for Functions {
    fn drop(&mut self) {
        (self.loader.unload)(self.first, self.count);
    }
}
