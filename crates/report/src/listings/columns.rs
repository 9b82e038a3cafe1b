//! Which of a table's columns a reader meets without asking for them.

use quintain_results::format::Unit;
use quintain_results::{ColumnSpec, Interval, Prominence, Value};

use crate::frame::Frame;
use crate::names::Names;

/// The columns of at least this prominence that have something to say, each with its unit.
pub(crate) fn telling(names: &Names, frame: &Frame, least: Prominence) -> Vec<(String, Unit)> {
    let says_something = |spec: &ColumnSpec| {
        let values = || frame.rows.iter().map(|&row| frame.table.value(&spec.name, row));
        // A chance that is the same everywhere is still news, such as that every fight runs out of time.
        let is_trimming = spec.prominence == Prominence::Notable && spec.interval != Some(Interval::Share);
        match spec.prominence {
            Prominence::Headline => values().any(|value| value != Value::Null),
            _ if least == Prominence::Stored => values().any(|value| value != Value::Null),
            _ if is_trimming && frame.rows.len() > 1 => frame.varies(&spec.name),
            _ => values().any(|value| value != Value::Null && value.number() != Some(0.0)),
        }
    };
    let listed =
        frame.table.specs().filter(|spec| spec.prominence >= least && !spec.is_key() && !spec.is_bound());
    listed.filter(|spec| says_something(spec)).map(|spec| (spec.name.clone(), names.unit_of(spec))).collect()
}
