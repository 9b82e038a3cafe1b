//! A study, played in pieces by several workers and concluded by one.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use quintain_front::{csv, trace};
use quintain_results::format::count;
use quintain_results::{Kind, Results};
use quintain_study::{Options, Progress, Study};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::files::Files;
use crate::wire::{Fault, Result, messages, seal, seal_results, unseal, unseal_results};

/// The page holds every cell's tally and rows at once, where the command streams them to a disk.
const MOST_CELLS: u64 = 20_000;

#[derive(Clone, PartialEq, Deserialize)]
pub(crate) struct Job {
    pub scenario: String,
    pub files: Files,
    fights: Option<u64>,
}

thread_local! {
    /// A worker is asked about the same study many times in a row.
    static LAST: RefCell<Option<(Job, Rc<Study>)>> = const { RefCell::new(None) };
}

impl Job {
    fn study(self) -> Result<Rc<Study>> {
        LAST.with_borrow_mut(|last| {
            if let Some((_, study)) = last.as_ref().filter(|(job, _)| *job == self) {
                return Ok(study.clone());
            }
            let options = Options { fights: self.fights, ..Options::default() };
            let study = Study::open(self.files.world(), Path::new(&self.scenario), &options)?;
            if study.cells() > MOST_CELLS {
                let (cells, most) = (count(study.cells()), count(MOST_CELLS));
                return Err(Fault::new(
                    format!("this study has {cells} cells, and a browser takes up to {most}"),
                    "sweep fewer values, or download the project and give it to `quintain run`",
                ));
            }
            Ok(last.insert((self, Rc::new(study))).1.clone())
        })
    }

    pub(crate) fn plan(self) -> Result<Json> {
        let study = self.study()?;
        let has_fights = study.about().kind != Kind::Roll;
        let plan = json!({
            "cells": study.cells(),
            "fights": study.fights(),
            "splittable": study.is_splittable(),
            "sampled": has_fights && !study.is_exact(),
            "traceable": has_fights,
        });
        Ok(json!({ "plan": plan, "problems": messages(study.warnings()) }))
    }

    pub(crate) fn cells(self) -> Result<Json> {
        let study = self.study()?;
        Ok((0..study.cells()).map(|cell| study.describe(cell)).collect())
    }
}

/// Some fights of some cells. With no `until`, each cell is done whole.
#[derive(Deserialize)]
pub(crate) struct Play {
    job: Job,
    cells: (u64, u64),
    from: u64,
    until: Option<u64>,
}

type Piece = Vec<(u64, Progress)>;

impl Play {
    pub(crate) fn answer(self) -> Result<Json> {
        let study = self.job.study()?;
        let play = |cell: u64| {
            let mut progress = Progress::starting_at(self.from);
            study.advance(cell, &mut progress, self.until.unwrap_or(u64::MAX), &|_| true)?;
            Ok((cell, progress))
        };
        Ok(seal(&(self.cells.0..self.cells.1).map(play).collect::<Result<Piece>>()?).into())
    }
}

/// Each cell's pieces must come in the order of their fights.
#[derive(Deserialize)]
pub(crate) struct Conclude {
    job: Job,
    pieces: Vec<String>,
}

impl Conclude {
    pub(crate) fn answer(self) -> Result<Json> {
        let study = self.job.study()?;
        let mut played = vec![Progress::default(); study.cells() as usize];
        for piece in &self.pieces {
            for (cell, progress) in unseal::<Piece>(piece)? {
                played[cell as usize].join(progress)?;
            }
        }
        let (results, verdict) = study.conclude(&played)?;
        let problems = messages(verdict.failures.iter().chain(&verdict.warnings));
        Ok(json!({ "results": seal_results(&results), "problems": problems }))
    }
}

#[derive(Deserialize)]
pub(crate) struct Compare {
    old: String,
    new: String,
}

impl Compare {
    pub(crate) fn answer(self) -> Result<Json> {
        let compared = quintain_study::compare(&unseal_results(&self.old)?, &unseal_results(&self.new)?)?;
        Ok(json!({ "results": seal_results(&compared.results), "problems": messages(&compared.warnings) }))
    }
}

#[derive(Deserialize)]
pub(crate) struct Table {
    results: String,
    name: String,
}

impl Table {
    pub(crate) fn answer(self) -> Result<Json> {
        let Results { tables, .. } = unseal_results(&self.results)?;
        Ok(tables.get(&self.name).map(csv::whole).unwrap_or_default().into())
    }
}

#[derive(Deserialize)]
pub(crate) struct Trace {
    job: Job,
    request: trace::Request,
}

impl Trace {
    pub(crate) fn answer(self) -> Result<Json> {
        let told = trace::trace(&*self.job.study()?, &self.request, &|_| true)?;
        let problems = messages(&told.fault);
        Ok(json!({ "heading": told.heading, "fight": told.fight, "lines": told.lines, "problems": problems }))
    }
}
