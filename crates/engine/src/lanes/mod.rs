//! Plays hundreds of fights at once, one instruction across all of them.
//!
//! Whole numbers are tried in 8 bits, 32 to an AVX2 vector, as a game table's mostly fit. If one outgrows them, its
//! batch is played again in 16 bits or one fight at a time, with the same luck and so the same results.

mod codegen;
mod cohort;
mod kernels;
mod machine;
mod results;
mod sampling;
mod series;

pub use self::kernels::Isa;
pub(crate) use self::series::Lanes;
