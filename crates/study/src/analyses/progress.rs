//! How far one cell has got, in a form that can be stored, carried on and joined.

use quintain_engine::Tally;
use quintain_lang::Diagnostic;
use quintain_results::Tables;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    /// Nothing is done, and the first fight to play is `from`.
    Fresh { from: u64 },
    /// An unbroken run of fights.
    Played { from: u64, tally: Tally },
    /// Work that is done whole. `fights` is the count that was asked for, if its rows depend on that.
    Finished { fights: Option<u64>, tables: Tables },
}

impl Default for Progress {
    fn default() -> Self {
        Self::starting_at(0)
    }
}

impl Progress {
    /// For a shard that plays the later fights of a cell.
    pub fn starting_at(first_fight: u64) -> Self {
        Self::Fresh { from: first_fight }
    }

    /// How many fights it has played or stands for.
    pub fn fights(&self) -> u64 {
        match self {
            Self::Fresh { .. } => 0,
            Self::Played { tally, .. } => tally.fights(),
            Self::Finished { fights, .. } => fights.unwrap_or(0),
        }
    }

    /// Takes in the fights that follow straight on from its own, as if it had played them.
    pub fn join(&mut self, later: Self) -> Result<(), Diagnostic> {
        match (&mut *self, later) {
            (Self::Finished { .. }, _) | (_, Self::Fresh { .. }) => {}
            (Self::Played { from, tally }, Self::Played { from: next, tally: more })
                if *from + tally.fights() == next =>
            {
                tally.merge(&more);
            }
            (Self::Fresh { from }, Self::Played { from: next, tally }) if *from == next => {
                *self = Self::Played { from: next, tally };
            }
            (_, finished @ Self::Finished { .. }) => *self = finished,
            _ => {
                return Err(Diagnostic::error("these parts of a cell's fights overlap or leave a gap")
                    .help("run every shard with the same scenario, options and number of shards"));
            }
        }
        Ok(())
    }
}
