//! Streams rows into the staged Parquet files, and keeps in memory as many as a report can use.

use std::collections::BTreeMap;
use std::fs::File;

use quintain_results::{About, Table, Tables};
use quintain_tables::Writer;

use crate::error::Result;
use crate::folder::Folder;
use crate::stored::{SUMMARY, file_name, rows_held};

pub(crate) struct Store<'a> {
    folder: &'a mut Folder,
    writers: BTreeMap<String, Writer<File>>,
    held: Tables,
    /// The tables to hold whole, however long they grow.
    needed: Vec<&'a str>,
    summary_rows: usize,
}

impl<'a> Store<'a> {
    pub(crate) fn new(folder: &'a mut Folder, empty: Tables, needed: Vec<&'a str>) -> Result<Self> {
        let mut store =
            Self { folder, writers: BTreeMap::new(), held: Tables::new(), needed, summary_rows: 0 };
        empty.iter().try_for_each(|(name, table)| store.open(name, table))?;
        store.held = empty;
        Ok(store)
    }

    fn open(&mut self, name: &str, first: &Table) -> Result<()> {
        let file = self.folder.create(&file_name(name))?;
        let writer = Writer::new(file, first.clone())
            .map_err(|error| self.folder.failure(&file_name(name), &error))?;
        self.writers.insert(name.into(), writer);
        Ok(())
    }

    pub(crate) fn append(&mut self, tables: &Tables) -> Result<()> {
        for ((name, rows), writer) in tables.iter().zip(self.writers.values_mut()) {
            writer.append(rows).map_err(|error| self.folder.failure(&file_name(name), &error))?;
            if name == SUMMARY {
                self.summary_rows += rows.rows();
            }
            let Some(held) = self.held.get_mut(name) else { continue };
            let most = if self.needed.contains(&name.as_str()) {
                usize::MAX
            } else {
                rows_held(name, rows.columns.len())
            };
            let room = most - held.rows();
            if rows.rows() <= room {
                held.append(rows);
            } else if name == SUMMARY {
                held.append(&rows.filter(|row| row < room));
            } else {
                self.held.remove(name);
            }
        }
        Ok(())
    }

    /// The tables that were short enough to hold, and the summary or its first rows.
    pub(crate) fn take_held(&mut self) -> Tables {
        std::mem::take(&mut self.held)
    }

    pub(crate) fn summary_rows(&self) -> usize {
        self.summary_rows
    }

    /// Closes the files, after adding one for each of `tables` that has none yet.
    pub(crate) fn finish(mut self, about: &About, tables: &Tables) -> Result<()> {
        for (name, table) in tables {
            if !self.writers.contains_key(name) {
                self.open(name, table)?;
            }
        }
        let about = About { tables: self.writers.keys().cloned().collect(), ..about.clone() };
        for (name, writer) in self.writers {
            writer.finish(&about).map_err(|error| self.folder.failure(&file_name(&name), &error))?;
        }
        Ok(())
    }
}
