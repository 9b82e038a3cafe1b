//! A checksum of the whole file, kept in its own metadata.
//!
//! Polars believes the sizes that a file states, and one wrong bit can make it abort the process.
//! The sum is taken with its own digits as zeros.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, OnceLock};

use polars_parquet::write::KeyValue;

const MARK: &str = "crc32:";
const ZEROS: &str = "00000000";
/// The sum is the last of the metadata, which only a few bytes for each column follow.
const TAIL: usize = 1 << 16;

/// The entry that [`Summing::seal`] fills in.
pub(crate) fn placeholder() -> KeyValue {
    KeyValue { key: "quintain.checksum".into(), value: Some(format!("{MARK}{ZEROS}")) }
}

fn digits(tail: &mut [u8]) -> Option<&mut [u8]> {
    let start = tail.windows(MARK.len()).rposition(|window| window == MARK.as_bytes())? + MARK.len();
    tail.get_mut(start..start + ZEROS.len())
}

/// Sums what passes through it, and holds the tail back until the sum is known.
pub(crate) struct Summing<W> {
    sink: W,
    sum: crc32fast::Hasher,
    held: Vec<u8>,
    /// Why the sink failed, since polars reports a full disk as a malformed file.
    pub(crate) failure: Arc<OnceLock<io::ErrorKind>>,
}

impl<W: Write> Summing<W> {
    pub(crate) fn new(sink: W) -> Self {
        Self { sink, sum: crc32fast::Hasher::new(), held: Vec::new(), failure: Arc::default() }
    }

    pub(crate) fn seal(mut self) -> io::Result<W> {
        self.sum.update(&self.held);
        let digits =
            digits(&mut self.held).ok_or_else(|| io::Error::other("the table has too many columns"))?;
        digits.copy_from_slice(format!("{:08x}", self.sum.finalize()).as_bytes());
        self.sink.write_all(&self.held)?;
        Ok(self.sink)
    }
}

impl<W: Write> Write for Summing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.extend_from_slice(bytes);
        if self.held.len() > 4 * TAIL {
            let ready = &self.held[..self.held.len() - TAIL];
            self.sum.update(ready);
            self.sink.write_all(ready).inspect_err(|error| {
                self.failure.get_or_init(|| error.kind());
            })?;
            self.held.drain(..ready.len());
        }
        Ok(bytes.len())
    }

    /// Polars asks for this after every page.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether the file matches its checksum, or `None` if it has none.
pub(crate) fn matches(mut file: &File) -> io::Result<Option<bool>> {
    let body = file.metadata()?.len().saturating_sub(TAIL as u64);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(body))?;
    file.read_to_end(&mut tail)?;
    let Some(digits) = digits(&mut tail) else { return Ok(None) };
    let stated = digits.to_vec();
    digits.copy_from_slice(ZEROS.as_bytes());

    file.rewind()?;
    let mut summing = Summing::new(io::sink());
    io::copy(&mut file.take(body).chain(&tail[..]), &mut summing)?;
    summing.sum.update(&summing.held);
    Ok(Some(format!("{:08x}", summing.sum.finalize()).as_bytes() == stated))
}
