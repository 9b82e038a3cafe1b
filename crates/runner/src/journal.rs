//! The work done so far, in a file that only grows, so that no crash can take any of it back.
//!
//! Each line is a [`Record`]. A torn or spoilt line fails its checksum, and that work is redone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use quintain_study::Progress;
use snap::raw::{Decoder, Encoder};

use crate::error::{Error, Result};
use crate::system::{System, ThisSystem};

/// Superseded lines are dropped once they outweigh the others by this many bytes.
const SLACK: u64 = 1 << 22;

/// One cell's progress as a line: `CHECKSUM CELL FIGHTS PROGRESS`. The last is packed and
/// compressed, and then put in base64 so that a line break always ends a record.
pub(crate) struct Record {
    pub(crate) cell: u64,
    fights: u64,
    pub(crate) line: String,
}

impl Record {
    pub(crate) fn new(cell: u64, progress: &Progress) -> Self {
        let fights = progress.fights();
        let packed = postcard::to_stdvec(progress).expect("progress is plain data");
        let packed = BASE64.encode(Encoder::new().compress_vec(&packed).expect("one cell is under 4 GB"));
        Self { cell, fights, line: seal(&format!("{cell} {fights} {packed}")) }
    }

    pub(crate) fn parse(line: Vec<u8>) -> Option<Self> {
        let line = String::from_utf8(line).ok()?;
        let mut words = unseal(&line)?.split(' ');
        Some(Self { cell: words.next()?.parse().ok()?, fights: words.next()?.parse().ok()?, line })
    }

    pub(crate) fn progress(&self) -> Option<Progress> {
        let packed = BASE64.decode(self.line.trim_end().split(' ').nth(3)?).ok()?;
        postcard::from_bytes(&Decoder::new().decompress_vec(&packed).ok()?).ok()
    }
}

/// A text as a line that opens with its checksum.
pub(crate) fn seal(text: &str) -> String {
    format!("{:08x} {text}\n", crc32fast::hash(text.as_bytes()))
}

pub(crate) fn unseal(line: &str) -> Option<&str> {
    let (checksum, text) = line.strip_suffix('\n')?.split_once(' ')?;
    (u32::from_str_radix(checksum, 16).ok()? == crc32fast::hash(text.as_bytes())).then_some(text)
}

pub(crate) struct Journal {
    path: PathBuf,
    /// Records of more fights than this are of no use to the present run.
    most_fights: u64,
    pages: Mutex<Pages>,
}

struct Pages {
    file: File,
    /// Where the last sound line ends.
    end: u64,
    /// Each cell's most advanced usable record.
    best: BTreeMap<u64, Place>,
}

#[derive(Clone, Copy)]
struct Place {
    fights: u64,
    start: u64,
    length: usize,
}

impl Journal {
    pub(crate) fn open(path: &Path, most_fights: u64) -> Result<Self> {
        let open = || {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            Pages::scan(file, most_fights)
        };
        let compacted = || {
            let mut pages = open()?;
            let useful: u64 = pages.best.values().map(|place| place.length as u64).sum();
            if pages.end <= 2 * useful + SLACK {
                return Ok(pages);
            }
            let shorter = path.with_extension("part");
            pages.copy_best(&shorter)?;
            drop(pages);
            fs::rename(shorter, path)?;
            open()
        };
        let pages = compacted().map_err(|error| Error::write(path, &error))?;
        Ok(Self { path: path.into(), most_fights, pages: Mutex::new(pages) })
    }

    /// How many fights are on record, for each cell that has a record.
    pub(crate) fn fights(&self) -> Vec<(u64, u64)> {
        self.pages().best.iter().map(|(&cell, place)| (cell, place.fights)).collect()
    }

    pub(crate) fn recall(&self, cell: u64) -> Option<Record> {
        let line = {
            let mut pages = self.pages();
            let place = *pages.best.get(&cell)?;
            pages.read(place).ok()?
        };
        Record::parse(line)
    }

    pub(crate) fn progress(&self, cell: u64) -> Option<Progress> {
        self.recall(cell)?.progress()
    }

    pub(crate) fn keep(&self, record: &Record) -> Result<()> {
        let mut pages = self.pages();
        let end = pages.end;
        let written =
            pages.file.seek(SeekFrom::Start(end)).and_then(|_| pages.file.write_all(record.line.as_bytes()));
        written.map_err(|error| Error::write(&self.path, &error))?;
        pages.note(record, self.most_fights);
        Ok(())
    }

    fn pages(&self) -> MutexGuard<'_, Pages> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pages {
    fn scan(file: File, most_fights: u64) -> io::Result<Self> {
        let mut lines = BufReader::new(file.try_clone()?);
        let mut pages = Self { file, end: 0, best: BTreeMap::new() };
        loop {
            let mut line = Vec::new();
            let length = lines.read_until(b'\n', &mut line)?;
            if line.last() != Some(&b'\n') {
                return Ok(pages);
            }
            match Record::parse(line) {
                Some(record) => pages.note(&record, most_fights),
                None => pages.end += length as u64,
            }
        }
    }

    /// Takes note of a record that stands at the end of the file.
    fn note(&mut self, record: &Record, most_fights: u64) {
        let place = Place { fights: record.fights, start: self.end, length: record.line.len() };
        let so_far = self.best.get(&record.cell).map_or(0, |best| best.fights);
        if (so_far..=most_fights).contains(&record.fights) {
            self.best.insert(record.cell, place);
        }
        self.end += place.length as u64;
    }

    fn read(&mut self, place: Place) -> io::Result<Vec<u8>> {
        let mut line = vec![0; place.length];
        self.file.seek(SeekFrom::Start(place.start))?;
        self.file.read_exact(&mut line)?;
        Ok(line)
    }

    fn copy_best(&mut self, path: &Path) -> io::Result<()> {
        let mut copy = BufWriter::new(File::create(path)?);
        for place in std::mem::take(&mut self.best).into_values() {
            copy.write_all(&self.read(place)?)?;
        }
        ThisSystem.sync(&copy.into_inner()?)
    }
}
