//! Dice notation and rule files, from text to a checked program. Internal to Quintain.
//!
//! Each stage uses only those before it: `syntax` reads what was written, `resolve` looks up its names,
//! `check` goes through the result, and `link` joins modules by way of all three into a `program`.

mod check;
mod diagnostic;
mod formula;
mod library;
mod limits;
mod link;
mod module;
pub mod program;
mod resolve;
mod scale;
mod syntax;
mod term;

pub use diagnostic::{Diagnostic, Help, Severity, Source, Span};
pub use formula::names_in;
pub use link::{Row, RowCell, ScenarioNames, link};
pub use module::{Module, StatSummary};
pub use program::names::plain_word;
pub use program::table::{Cell, Label, Table};
pub use quintain_text::{closest, suggestion};
pub use resolve::Purpose;
pub use scale::Scale;
pub use syntax::tree::Use;
pub use term::{dice_term, dice_warnings, term_with_inputs};
