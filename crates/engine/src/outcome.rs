//! How a fight ends, and how a run of them is watched and stopped.

use quintain_lang::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Outcome {
    WinA,
    WinB,
    Draw,
    Timeout,
}

impl Outcome {
    /// Each at its own number.
    pub(crate) const ALL: [Self; 4] = [Self::WinA, Self::WinB, Self::Draw, Self::Timeout];

    pub fn won_by(side: Side) -> Self {
        match side {
            Side::A => Self::WinA,
            Side::B => Self::WinB,
        }
    }

    /// Side a's score: 1 for a win, and a half for a draw or a timeout.
    pub fn score(self) -> f64 {
        self.winner().map_or(0.5, |side| f64::from(side == Side::A))
    }

    pub fn winner(self) -> Option<Side> {
        match self {
            Self::WinA => Some(Side::A),
            Self::WinB => Some(Side::B),
            Self::Draw | Self::Timeout => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ending {
    pub outcome: Outcome,
    /// Who took the first turn. `None` if nobody did, or if turns are simultaneous.
    pub first: Option<Side>,
    /// Over the whole series.
    pub rounds: u32,
}

impl Ending {
    /// From what a plan keeps of it.
    pub(crate) fn stored(outcome: i64, first: i64, rounds: u32) -> Self {
        Self {
            outcome: Outcome::ALL[outcome as usize],
            first: [None, Some(Side::A), Some(Side::B)][first as usize],
            rounds,
        }
    }
}

/// One fight, with an entry for each of the setup's gauges.
#[derive(Clone, Debug, PartialEq)]
pub struct FightResult {
    pub ending: Ending,
    pub gauges: Vec<Option<f64>>,
}

/// Is told how many more fights have finished, possibly 0, and answers whether to go on.
pub type Watch<'a> = dyn Fn(u64) -> bool + Sync + 'a;

/// Why a run gave no result.
#[derive(Clone, Debug)]
pub enum Stop {
    Fault(Diagnostic),
    Interrupted,
}

impl From<Diagnostic> for Stop {
    fn from(fault: Diagnostic) -> Self {
        Self::Fault(fault)
    }
}
