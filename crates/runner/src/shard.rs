//! Which part of a study is a shard's, and the file in which it hands its work on.
//!
//! The file is a sealed [`Header`] line and then a journal record for each of its cells, in order.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;
use std::str::FromStr;

use quintain_study::{Bundle, Options, Study};
use serde::{Deserialize, Serialize};

use crate::journal::{Journal, seal};

pub const EXTENSION: &str = "shard";
const MOST_SHARDS: u64 = 100_000;

/// Part `index` of `count`, numbered from 1. It is written and parsed as `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// What its file, and by default its folder, is called.
    pub fn name(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }

    /// Cells are dealt out in turn. When there are too few to go round, every cell's fights are.
    pub(crate) fn share(self, study: &Study) -> Share {
        let (first, fights) = (self.index - 1, study.fights());
        if study.cells() < self.count && study.is_splittable() && fights >= self.count {
            let cut = |part: u64| (u128::from(fights) * u128::from(part) / u128::from(self.count)) as u64;
            let fights = cut(first)..cut(self.index);
            Share { first: 0, stride: 1, cells: study.cells(), fights, whole_cells: false }
        } else {
            let cells = study.cells().saturating_sub(first).div_ceil(self.count);
            Share { first, stride: self.count, cells, fights: 0..fights, whole_cells: true }
        }
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = || {
            let (index, count) = text.split_once('/')?;
            Some((index.trim().parse().ok()?, count.trim().parse().ok()?))
        };
        match numbers() {
            None => Err("write the shard's number and how many there are, as in 2/8".into()),
            Some((_, count)) if !(1..=MOST_SHARDS).contains(&count) => {
                Err(format!("there can be from 1 to {MOST_SHARDS} shards"))
            }
            Some((index, count)) if !(1..=count).contains(&index) => {
                Err(format!("shards are numbered from 1 to {count}"))
            }
            Some((index, count)) => Ok(Self { index, count }),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// The cells and fights that fall to one shard.
pub(crate) struct Share {
    first: u64,
    stride: u64,
    pub(crate) cells: u64,
    pub(crate) fights: Range<u64>,
    /// Whether those are all the fights of its cells.
    pub(crate) whole_cells: bool,
}

impl Share {
    pub(crate) fn cell(&self, place: u64) -> u64 {
        self.first + place * self.stride
    }

    pub(crate) fn has(&self, cell: u64) -> bool {
        cell % self.stride == self.first
    }

    pub(crate) fn fights_per_cell(&self) -> u64 {
        self.fights.end - self.fights.start
    }
}

/// All that a merge needs to know the study again, on a machine without the scenario.
#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    /// Stays under this name in every release, so that any can say why it refuses another's shard.
    pub(crate) version: String,
    pub(crate) shard: Shard,
    pub(crate) fingerprint: String,
    pub(crate) fights: u64,
    pub(crate) options: Options,
    pub(crate) bundle: Bundle,
}

/// Writes a finished shard.
pub(crate) fn write(
    sink: &mut impl Write,
    study: &Study,
    options: &Options,
    shard: Shard,
    journal: &Journal,
) -> io::Result<()> {
    let header = Header {
        version: crate::VERSION.into(),
        shard,
        fingerprint: study.fingerprint().into(),
        fights: study.fights(),
        options: options.clone(),
        bundle: study.bundle(),
    };
    sink.write_all(seal(&serde_json::to_string(&header)?).as_bytes())?;
    let share = shard.share(study);
    for place in 0..share.cells {
        let record = journal.recall(share.cell(place));
        sink.write_all(
            record.ok_or_else(|| io::Error::other("the journal has been altered"))?.line.as_bytes(),
        )?;
    }
    sink.flush()
}
