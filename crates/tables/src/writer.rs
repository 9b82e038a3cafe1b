//! Writes a table as its rows arrive, holding no more than one row group.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use polars::prelude::PolarsError;
use polars_parquet::parquet::FallibleStreamingIterator;
use polars_parquet::write::{
    CompressionOptions, Compressor, DynIter, DynStreamingIterator, Encoding, FileWriter, StatisticsOptions,
    Version, WriteOptions, array_to_page_simple,
};
use quintain_results::{About, Table};

use crate::checksum::{self, Summing};
use crate::{arrays, metadata};

/// Values in a row group. Groups are cut by count alone, so equal tables make equal files.
const GROUP_VALUES: usize = 1 << 19;
/// Below this many rows, starting a compressor costs more than the rest of a short run.
const ROWS_WORTH_COMPRESSING: usize = 256;

pub struct Writer<W: Write> {
    file: FileWriter<Summing<W>>,
    failure: Arc<OnceLock<io::ErrorKind>>,
    pending: Table,
    compressed: bool,
}

impl<W: Write> Writer<W> {
    /// Starts a file with the columns and rows of `first`.
    pub fn new(sink: W, first: Table) -> io::Result<Self> {
        let sink = Summing::new(sink);
        let failure = sink.failure.clone();
        let file =
            FileWriter::try_new(sink, arrays::schema(&first), options(false)).map_err(io::Error::other)?;
        Ok(Self { file, failure, pending: first, compressed: false })
    }

    /// Adds rows, which must have the columns of the first.
    pub fn append(&mut self, rows: &Table) -> io::Result<()> {
        self.pending.append(rows);
        self.write_full_groups()
    }

    /// Writes the footer and gives the sink back.
    pub fn finish(mut self, about: &About) -> io::Result<W> {
        self.write_full_groups()?;
        if self.pending.rows() > 0 {
            self.write_group(self.pending.rows())?;
        }
        let mut footer = metadata::encode(about, &self.pending);
        footer.push(checksum::placeholder());
        // Polars' usual footer describes text as views, which pyarrow can neither filter nor sort.
        self.file.end(Some(footer)).map_err(|error| self.explain(error))?;
        self.file.into_inner().seal()
    }

    fn write_full_groups(&mut self) -> io::Result<()> {
        let group = (GROUP_VALUES / self.pending.columns.len().max(1)).max(ROWS_WORTH_COMPRESSING);
        while self.pending.rows() >= group {
            self.write_group(group)?;
        }
        Ok(())
    }

    fn write_group(&mut self, rows: usize) -> io::Result<()> {
        self.compressed |= rows >= ROWS_WORTH_COMPRESSING;
        let (kinds, options) = (self.file.parquet_schema().columns(), options(self.compressed));
        // A page to a column. Polars' own splitter clears 8 MB on meeting a column of nulls, which
        // is a quarter of a short run.
        let pages = self.pending.columns.iter_mut().zip(kinds).map(|((_, column), kind)| {
            let (array, kind) = (arrays::take(column, rows), kind.descriptor.primitive_type.clone());
            // Dictionaries take several times as long to build, and zstd finds the repeats anyway.
            array_to_page_simple(&*array, kind, options, Encoding::Plain)
        });
        let pages = pages.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
        let columns = pages.into_iter().map(move |page| {
            let compressed = Compressor::new(std::iter::once(Ok(page)), options.compression, Vec::new());
            Ok(DynStreamingIterator::new(compressed.map_err(PolarsError::from)))
        });
        self.file.write(rows as u64, DynIter::new(columns)).map_err(|error| self.explain(error))
    }

    fn explain(&self, error: PolarsError) -> io::Error {
        self.failure.get().map_or_else(|| io::Error::other(error), |&kind| kind.into())
    }
}

fn options(compressed: bool) -> WriteOptions {
    WriteOptions {
        statistics: StatisticsOptions::default(),
        version: Version::V1,
        compression: if compressed {
            CompressionOptions::Zstd(None)
        } else {
            CompressionOptions::Uncompressed
        },
        data_page_size: None,
    }
}
