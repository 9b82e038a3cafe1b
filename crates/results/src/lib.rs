//! The tables of a finished study, as plain data. Internal to Quintain.

mod about;
mod decimals;
mod estimate;
pub mod format;
mod plot;
mod spec;
mod table;
mod value;

pub use about::{About, Axis, FORMAT_VERSION, Kind};
pub use decimals::Decimals;
pub use estimate::Estimate;
pub use plot::{Choice, Length, Look, Plot, PlotFault, PlotKind, Theme};
pub use spec::{ColumnSpec, Interval, Prominence, Role};
pub use table::{Table, Tables};
pub use value::{Column, Type, Value};

/// Everything that a result folder stores, and all that a report is drawn from.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub about: About,
    /// By file stem: `summary` and `distribution` always, others as the study needs.
    pub tables: Tables,
}

impl Results {
    /// What a column means, wherever it is. If several tables have one of that name, the summary's counts.
    pub fn spec(&self, column: &str) -> Option<&ColumnSpec> {
        let compared = self.about.compared.iter().find(|spec| spec.name == column);
        let mut tables = self.tables.get("summary").into_iter().chain(self.tables.values());
        compared.or_else(|| tables.find_map(|table| table.spec(column)))
    }
}
