//! Our columns as polars' arrays, and back.

use std::sync::Arc;

use polars::prelude::{CompatLevel, DataFrame};
use polars_arrow::array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int64Array, MutableBinaryViewArray, Utf8ViewArray,
};
use polars_arrow::datatypes::{ArrowDataType, ArrowSchema, Field};
use quintain_results::{Column, ColumnSpec, Table, Type};

pub(crate) fn schema(table: &Table) -> ArrowSchema {
    let fields = table.columns.iter().map(|(spec, column)| {
        let kind = match column {
            Column::Bool(_) => ArrowDataType::Boolean,
            Column::Int(_) => ArrowDataType::Int64,
            Column::Real(_) => ArrowDataType::Float64,
            Column::Text(_) => ArrowDataType::Utf8View,
        };
        Field::new(spec.name.as_str().into(), kind, true)
    });
    fields.collect()
}

/// Takes the column's first `count` rows out of it.
pub(crate) fn take(column: &mut Column, count: usize) -> ArrayRef {
    match column {
        Column::Bool(rows) => rows.drain(..count).collect::<BooleanArray>().boxed(),
        Column::Int(rows) => rows.drain(..count).collect::<Int64Array>().boxed(),
        Column::Real(rows) => rows.drain(..count).collect::<Float64Array>().boxed(),
        Column::Text(rows) => rows.drain(..count).collect::<MutableBinaryViewArray<str>>().freeze().boxed(),
    }
}

/// The columns' names and types, or `None` if one is of a type that we never write.
pub(crate) fn plain_specs(schema: &ArrowSchema) -> Option<Vec<ColumnSpec>> {
    let specs = schema.iter_values().map(|field| {
        let holds = match field.dtype {
            ArrowDataType::Boolean => Type::Bool,
            ArrowDataType::Int64 => Type::Int,
            ArrowDataType::Float64 => Type::Real,
            ArrowDataType::Utf8View => Type::Text,
            _ => return None,
        };
        Some(ColumnSpec::note(field.name.as_str(), holds))
    });
    specs.collect()
}

/// Adds the frame's rows to a table of the same columns.
pub(crate) fn extend(table: &mut Table, frame: &DataFrame) -> Option<()> {
    for batch in frame.iter_chunks(CompatLevel::newest(), false) {
        for ((_, column), array) in table.columns.iter_mut().zip(batch.arrays()) {
            extend_column(column, array.as_ref())?;
        }
    }
    Some(())
}

fn extend_column(column: &mut Column, array: &dyn Array) -> Option<()> {
    let array = array.as_any();
    match column {
        Column::Bool(rows) => rows.extend(array.downcast_ref::<BooleanArray>()?),
        Column::Int(rows) => rows.extend(array.downcast_ref::<Int64Array>()?.iter().map(|row| row.copied())),
        Column::Real(rows) => {
            rows.extend(array.downcast_ref::<Float64Array>()?.iter().map(|row| row.copied()))
        }
        Column::Text(rows) => {
            for text in array.downcast_ref::<Utf8ViewArray>()? {
                // An axis repeats its value for many rows, which can share one text.
                let above = rows.last().cloned().flatten().filter(|above| Some(&**above) == text);
                rows.push(above.or_else(|| text.map(Arc::from)));
            }
        }
    }
    Some(())
}
