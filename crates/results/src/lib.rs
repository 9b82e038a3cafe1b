//! The tables of a finished study, as plain data. Internal to Quintain.

mod about;
mod estimate;
pub mod format;
mod plot;
mod table;

pub use about::{About, Axis, FORMAT_VERSION, Kind};
pub use estimate::Estimate;
pub use plot::{Choice, Length, Look, Plot, PlotFault, PlotKind, Theme};
pub use table::{Column, Table, Tables, Type, Value};

/// Everything that a result folder stores, and all that a report is drawn from.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub about: About,
    /// By file stem: `summary` and `distribution` always, others as the study needs.
    pub tables: Tables,
}
