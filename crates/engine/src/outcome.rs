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
    pub fn won_by(side: Side) -> Self {
        match side {
            Side::A => Self::WinA,
            Side::B => Self::WinB,
        }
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
