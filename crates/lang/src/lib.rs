//! Dice notation and rule files, from text to a checked program. Internal to Quintain.
//!
//! `syntax` reads what was written, `resolve` looks up its names, and `link` joins and checks modules.

mod diagnostic;
mod formula;
mod library;
mod limits;
mod link;
mod module;
pub mod program;
mod render;
mod resolve;
mod source;
mod syntax;
mod term;
mod walk;

pub use diagnostic::{Diagnostic, Help, Severity, closest, suggestion};
pub use formula::{Purpose, names_in};
pub use link::{ScenarioNames, link};
pub use module::{Module, StatSummary, Use};
pub use source::{Source, Span};
pub use term::{dice_term, term_with_inputs};
