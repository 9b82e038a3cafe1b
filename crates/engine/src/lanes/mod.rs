//! Plays hundreds of fights at once, one instruction across all of them.
//!
//! Whole numbers are tried in 16 bits, sixteen to an AVX2 vector. If one outgrows them, the block is played
//! again in 64 bits, with the same luck and so the same results.

mod allocate;
mod cells;
mod code;
mod cohort;
mod draws;
mod int;
mod isa;
mod kernels;
mod lower;
mod machine;
mod rows;
mod series;
mod sink;
mod window;

pub(crate) use self::code::Code;
pub use self::isa::Isa;
pub(crate) use self::series::{Batch, play};
pub(crate) use self::sink::Sink;
use crate::Stop;

/// Fights that one instruction works on. The registers in use must fit the first-level cache.
const LANES: usize = 256;

/// Why a block was not played to its end.
pub(crate) enum Cut {
    Outgrown,
    Stop(Stop),
}

impl From<quintain_lang::Diagnostic> for Cut {
    fn from(fault: quintain_lang::Diagnostic) -> Self {
        Self::Stop(Stop::Fault(fault))
    }
}
