//! Joins shards into the results of the whole run, after making sure that they are all of it.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use quintain_results::format;
use quintain_study::{Progress, Study};

use crate::error::{Error, Result};
use crate::journal::{Journal, Record, unseal};
use crate::pace::Observer;
use crate::run::{Destination, Finished, Run};
use crate::shard::{Header, Shard};

/// A finished shard's file.
struct Part<'a>(&'a Path);

impl Part<'_> {
    fn name(&self) -> impl Display {
        self.0.display()
    }

    fn damaged(&self) -> Error {
        Error::input(format!("{} is damaged or cut short", self.name()), "run or copy that shard again")
    }

    /// The header, and the records that follow it.
    fn open(&self) -> Result<(Header, impl BufRead)> {
        let mut lines = BufReader::new(File::open(self.0).map_err(|error| Error::read(self.0, &error))?);
        let mut line = String::new();
        let text =
            lines.read_line(&mut line).ok().and_then(|_| unseal(&line)).ok_or_else(|| self.damaged())?;

        #[derive(serde::Deserialize)]
        struct Release {
            version: String,
        }
        let Release { version } = serde_json::from_str(text).map_err(|_| self.damaged())?;
        if version != crate::VERSION {
            return Err(Error::input(
                format!("{} was run by Quintain {version}, and this is {}", self.name(), crate::VERSION),
                "run every shard, and the merge, with one release",
            ));
        }
        Ok((serde_json::from_str(text).map_err(|_| self.damaged())?, lines))
    }
}

/// Gives the same tables as a run in one piece.
pub fn merge(files: &[PathBuf], destination: &Destination, observer: &Observer) -> Result<Finished> {
    let parts: Vec<_> = files.iter().map(|file| Part(file)).collect();
    let (header, in_order) = complete_set(&parts)?;
    let study = Study::from_bundle(&header.bundle, &header.options)?;
    if study.fingerprint() != header.fingerprint {
        return Err(Error::input(
            "these shards were run with other built-in rules than this build of Quintain has",
            "run every shard, and the merge, with one build",
        ));
    }
    let run = Run::begin(&study, Shard::WHOLE, destination)?;
    gather(&study, &in_order, &run.journal)?;
    run.finish(&header.options, observer)
}

/// The first part's header, and every part in order.
fn complete_set<'a>(parts: &'a [Part]) -> Result<(Header, Vec<&'a Part<'a>>)> {
    let model =
        parts.first().ok_or_else(|| Error::input("there are no shards to merge", "name their folders"))?;
    let (first, _) = model.open()?;
    let mut found = BTreeMap::new();
    for part in parts {
        let (header, _) = part.open()?;
        if let Some(difference) = difference(&first, &header) {
            return Err(Error::input(
                format!("{} and {} are not shards of one run: {difference}", model.name(), part.name()),
                "run every shard from the same files, with the same options",
            ));
        }
        if let Some(twin) = found.insert(header.shard.index, part) {
            return Err(Error::input(
                format!("shard {} is repeated: {} and {}", header.shard, twin.name(), part.name()),
                "name each shard once",
            ));
        }
    }
    let count = first.shard.count;
    let missing: Vec<u64> = (1..=count).filter(|index| !found.contains_key(index)).collect();
    if let Some(index) = missing.first() {
        let mut names: Vec<String> = missing.iter().take(8).map(|index| format!("{index}/{count}")).collect();
        if missing.len() > names.len() {
            names.push(format!("{} more", missing.len() - names.len()));
        }
        let (noun, verb) = if missing.len() == 1 { ("shard", "is") } else { ("shards", "are") };
        return Err(Error::input(
            format!("{noun} {} {verb} missing", format::list(names, "and")),
            format!(
                "name every shard's folder; `quintain run` with `--shard {index}/{count}` makes the first"
            ),
        ));
    }
    Ok((first, found.into_values().collect()))
}

fn difference(one: &Header, other: &Header) -> Option<String> {
    if one.shard.count != other.shard.count {
        Some(format!("one is shard {}, the other {}", one.shard, other.shard))
    } else if one.fingerprint != other.fingerprint {
        Some("their scenario, sheets, rules, seed or `--set` differ".into())
    } else if one.fights != other.fights {
        Some(format!(
            "one is of {}, the other of {}",
            format::plural(one.fights, "fight"),
            format::count(other.fights)
        ))
    } else {
        None
    }
}

/// Copies every cell's work into the journal, joining the cells that were split.
fn gather(study: &Study, in_order: &[&Part], journal: &Journal) -> Result<()> {
    let mut split: BTreeMap<u64, Progress> = BTreeMap::new();
    for part in in_order {
        let (header, mut lines) = part.open()?;
        let share = header.shard.share(study);
        for cell in (0..share.cells).map(|place| share.cell(place)) {
            let mut line = Vec::new();
            let record = lines.read_until(b'\n', &mut line).ok().and_then(|_| Record::parse(line));
            let record = record.filter(|record| record.cell == cell).ok_or_else(|| part.damaged())?;
            if share.whole_cells {
                journal.keep(&record)?;
                continue;
            }
            let progress = record.progress().ok_or_else(|| part.damaged())?;
            match split.entry(cell) {
                Entry::Vacant(first) => drop(first.insert(progress)),
                Entry::Occupied(mut so_far) => so_far.get_mut().join(progress)?,
            }
        }
    }
    split.iter().try_for_each(|(&cell, progress)| journal.keep(&Record::new(cell, progress)))
}
