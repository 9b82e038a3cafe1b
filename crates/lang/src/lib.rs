//! Dice notation and rule files, from text to a checked program. Internal to Quintain.

mod diagnostic;
pub mod program;
mod source;

pub use diagnostic::{Diagnostic, Severity, closest};
pub use source::{Source, Span};
