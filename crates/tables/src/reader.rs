//! Reads a stored table, whole or in part, and trusts nothing about the file.

use std::cell::Cell;
use std::fs::File;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use polars::prelude::{ParallelStrategy, ParquetReader, SerReader};
use polars_parquet::read::{FileMetadata, infer_schema, read_metadata};
use quintain_results::{About, Column, ColumnSpec, Table};

use crate::metadata::Columns;
use crate::{Unreadable, arrays, checksum, format_1, metadata};

pub struct Reader {
    file: File,
    footer: Arc<FileMetadata>,
    about: About,
    empty: Table,
    /// The whole table, if bringing it up to date gave it more columns than its file has.
    migrated: Option<Table>,
}

impl Reader {
    /// Checks the whole file, but decodes only its footer.
    pub fn new(mut file: File) -> Result<Self, Unreadable> {
        let is_sound = checksum::matches(&file).map_err(|_| Unreadable::Damaged)?;
        if is_sound == Some(false) {
            return Err(Unreadable::Damaged);
        }
        without_panics(|| {
            let footer = read_metadata(&mut file).map_err(|_| Unreadable::Damaged)?;
            let (about, columns) =
                metadata::decode(footer.key_value_metadata().as_deref().unwrap_or_default())?;
            let schema = infer_schema(&footer).map_err(|_| Unreadable::Foreign)?;
            let plain = arrays::plain_specs(&schema).ok_or(Unreadable::Foreign)?;
            if is_sound.is_none() {
                return Err(Unreadable::Damaged);
            }
            let empty = without_rows(plain);
            Ok((Self { file, footer: Arc::new(footer), about, empty, migrated: None }, columns))
        })
        .and_then(|(reader, columns)| reader.described(columns))
    }

    fn described(mut self, columns: Columns) -> Result<Self, Unreadable> {
        match columns {
            Columns::Described(specs) => {
                let stated = specs.iter().map(|spec| (&spec.name, spec.holds));
                if !stated.eq(self.empty.specs().map(|spec| (&spec.name, spec.holds))) {
                    return Err(Unreadable::Foreign);
                }
                self.empty = without_rows(specs);
            }
            Columns::Format1 { conditions } => {
                format_1::find_shard(&mut self.about);
                let mut table = self.read(0..format_1::rows_needed(&self.about, &self.empty))?;
                format_1::migrate(&mut self.about, &conditions, &mut table);
                let has_grown = table.columns.len() > self.columns();
                self.empty = table.select(&[]);
                self.migrated = has_grown.then_some(table);
            }
        }
        Ok(self)
    }

    pub fn about(&self) -> &About {
        &self.about
    }

    pub fn rows(&self) -> usize {
        self.footer.num_rows
    }

    pub fn columns(&self) -> usize {
        self.empty.columns.len()
    }

    /// The rows of the range that exist.
    pub fn read(&self, rows: Range<usize>) -> Result<Table, Unreadable> {
        let count = rows.end.min(self.rows()).saturating_sub(rows.start);
        if let Some(table) = &self.migrated {
            return Ok(table.select(&Vec::from_iter(rows.start..rows.start + count)));
        }
        let mut table = self.empty.clone();
        if count == 0 {
            return Ok(table);
        }
        without_panics(|| {
            let file = self.file.try_clone().map_err(|_| Unreadable::Damaged)?;
            let mut reader = ParquetReader::new(file)
                .read_parallel(ParallelStrategy::None)
                .with_slice(Some((rows.start, count)));
            reader.set_metadata(self.footer.clone());
            let frame = reader.finish().map_err(|_| Unreadable::Damaged)?;
            arrays::extend(&mut table, &frame).ok_or(Unreadable::Foreign)?;
            let is_whole = table.columns.iter().all(|(_, column)| column.rows() == count);
            if is_whole { Ok(table) } else { Err(Unreadable::Damaged) }
        })
    }
}

fn without_rows(specs: Vec<ColumnSpec>) -> Table {
    let column = |spec: ColumnSpec| (Arc::new(spec.clone()), Column::empty(spec.holds));
    Table { columns: specs.into_iter().map(column).collect() }
}

/// Polars panics on some malformed files. This turns that into an error, without the message.
fn without_panics<T>(read: impl FnOnce() -> Result<T, Unreadable>) -> Result<T, Unreadable> {
    thread_local!(static READING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !READING.get() {
                usual(info);
            }
        }));
    });
    READING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    READING.set(false);
    outcome.unwrap_or(Err(Unreadable::Damaged))
}
