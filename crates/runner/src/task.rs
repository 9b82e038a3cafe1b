//! Work for a machine that shares no disk with ours: what is sent, and what the worker does with it.

use std::ops::Range;

use quintain_engine::{Stop, Watch};
use quintain_study::{Bundle, Options, Progress, Study};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The study, as a worker needs it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Brief {
    bundle: Bundle,
    options: Options,
    fingerprint: String,
}

/// Some of a cell's fights, or the whole of a cell that cannot be split.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) cell: u64,
    pub(crate) fights: Range<u64>,
}

/// What came of each piece, up to the first that met a fault in the rules and so has no progress.
pub(crate) type Answer = Vec<(Piece, Option<Progress>)>;

impl Brief {
    pub(crate) fn of(study: &Study, options: &Options) -> Self {
        Self { bundle: study.bundle(), options: options.clone(), fingerprint: study.fingerprint().into() }
    }

    pub(crate) fn task(&self, pieces: &[Piece]) -> Vec<u8> {
        pack(&(self, pieces))
    }
}

impl Piece {
    pub(crate) fn play(&self, study: &Study, watch: &Watch) -> Result<Progress, Stop> {
        let mut progress = Progress::starting_at(self.fights.start);
        let until = if study.is_splittable() { self.fights.end } else { u64::MAX };
        study.advance(self.cell, &mut progress, until, watch).map(|()| progress)
    }
}

/// The worker's side: turns a task into its answer, unless `goes_on` stops it.
pub fn play_task(task: &[u8], goes_on: &(dyn Fn() -> bool + Sync)) -> Result<Vec<u8>> {
    let (brief, pieces): (Brief, Vec<Piece>) = unpack(task)?;
    let study = Study::from_bundle(&brief.bundle, &brief.options)?;
    if study.fingerprint() != brief.fingerprint {
        return Err(other_build());
    }
    let mut answer = Answer::new();
    for piece in pieces {
        match piece.play(&study, &|_| goes_on()) {
            Ok(progress) => answer.push((piece, Some(progress))),
            Err(Stop::Interrupted) => return Err(Error::interrupted()),
            Err(Stop::Fault(_)) => {
                answer.push((piece, None));
                break;
            }
        }
    }
    Ok(pack(&answer))
}

fn pack(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("tasks and answers are plain data")
}

pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| other_build())
}

fn other_build() -> Error {
    Error::input("a worker has another build of Quintain", "install the same one everywhere")
}
