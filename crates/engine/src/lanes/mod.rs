//! Plays hundreds of fights at once, one instruction across all of them.
//!
//! Whole numbers are tried in 8 bits, 32 to an AVX2 vector, as a game table's mostly fit. If one outgrows them,
//! its batch is played again in 16 bits or in 64, with the same luck and so the same results.

mod allocate;
mod cells;
mod code;
mod cohort;
mod draws;
mod form;
mod homes;
mod int;
mod isa;
mod kernels;
mod lower;
mod machine;
mod quick;
mod rows;
mod series;
mod sift;
mod sink;
mod wholes;
mod window;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use self::code::Code;
pub(crate) use self::int::Int;
pub use self::isa::Isa;
pub(crate) use self::series::{Batch, play};
pub(crate) use self::sink::Sink;
use crate::Stop;

/// Fights that one instruction works on: a stretch. Fewer cost more to dispatch, and more leave the cache.
const LANES: usize = 1024;
/// A short stretch is worked on in so many lanes at a time.
const BLOCK: usize = 128;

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
