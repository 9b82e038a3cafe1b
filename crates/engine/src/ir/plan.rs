//! A compiled cell.
//!
//! Every driver takes a fight through the stages in the same way:
//!
//! 1. With all memory at 0, run `start` with round 0 and encounter 1.
//! 2. While `going` is set and rounds remain, run `round`.
//! 3. Run `close`, which sets `going` if side a won.
//! 4. If `going` is set and encounters remain, run `enter` with round 0 and the next wave, and go to 2.
//! 5. Run `report`.

use std::ops::Range;
use std::sync::Arc;

use quintain_lang::program::{RuleId, TrackId};
use quintain_lang::{Diagnostic, Span};

use super::{ArrayId, Block, Choice, Graph, Inst, Interval, Kind, Roster, Seen, walk};
use crate::dice::Sites;

#[derive(Debug)]
pub(crate) struct Plan {
    pub code: Code,
    pub faults: Vec<Fault>,
    pub notes: Vec<Note>,
    pub words: Vec<Arc<str>>,
    pub roster: Roster,
    /// Set by `start` and `round`.
    pub records: Vec<ArrayId>,
    pub gauges: Vec<GaugeArrays>,
    pub choices: Vec<Choice>,
    pub seen: Seen,
    /// What `report` makes of the goals that are not the score, if anyone may choose.
    pub goals: Vec<ArrayId>,
    /// Rounds of an encounter, or steps of a timeline.
    pub max_rounds: u32,
    pub encounters: u32,
}

/// Functions, with what they refer to.
#[derive(Debug)]
pub(crate) struct Code {
    pub graph: Graph,
    pub arrays: Vec<Array>,
    pub sites: Sites,
    /// A plan has one for each [`Stage`].
    pub functions: Vec<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Start,
    Enter,
    Round,
    Close,
    Report,
}

impl Stage {
    pub(crate) const ALL: [Self; 5] = [Self::Start, Self::Enter, Self::Round, Self::Close, Self::Report];
}

#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub name: Arc<str>,
    pub rows: i64,
    pub kind: Kind,
    pub role: Role,
    /// What it can hold.
    pub range: Interval,
}

impl Array {
    /// One that the compiler made for its own use, and that no driver reads.
    pub(crate) fn is_temporary(&self) -> bool {
        self.name.is_empty()
    }

    /// One that needs no place in memory.
    pub(crate) fn is_variable(&self) -> bool {
        self.is_temporary() && self.rows == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Carried from one stage to the next.
    State,
    /// Changed only by [`Inst::Add`].
    Measure,
    /// Declared and used within one stage, or set by one for the driver or `report` to read.
    Local,
}

/// The fight loop's own arrays, which come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Own {
    /// By fighter.
    Standing,
    /// The fighter with each place in the order of turns, and each fighter's initiative.
    Order,
    Score,
    Going,
    /// An [`crate::Outcome`], by its number.
    Outcome,
    /// The side that struck first, by its number plus 1.
    First,
    /// 0 until the first round is over, then 1, or 2 if anyone was down.
    FirstRound,
    /// Whether a rule ended the fight, and as which of the endings, counting from 1.
    Ended,
    Ending,
    /// Whether each side has had the lead, and whether side a has it.
    LedA,
    LedB,
    LeadsA,
    LeadChanges,
    Won,
    LastRound,
}

impl Own {
    pub(crate) const ALL: [Self; 15] = {
        use Own::*;
        [
            Standing,
            Order,
            Score,
            Going,
            Outcome,
            First,
            FirstRound,
            Ended,
            Ending,
            LedA,
            LedB,
            LeadsA,
            LeadChanges,
            Won,
            LastRound,
        ]
    };

    pub(crate) fn name(self) -> &'static str {
        #[rustfmt::skip]
        const NAMES: [&str; Own::ALL.len()] = [
            "$standing", "$order", "$score", "$going", "$outcome", "$first", "$first_round", "$ended", "$ending",
            "$led_a", "$led_b", "$leads_a", "$lead_changes", "$won", "$last_round",
        ];
        NAMES[self as usize]
    }

    pub(crate) const fn array(self) -> ArrayId {
        ArrayId::new(self as usize)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct GaugeArrays {
    pub value: ArrayId,
    /// Without one, it is defined in every fight.
    pub defined: Option<ArrayId>,
    /// The rows of a measure that it is the sum of, if it is that and no more.
    pub total_of: Option<(ArrayId, Range<i64>)>,
}

/// Why a run may stop. Most never do, so their words are made only when needed.
#[derive(Debug)]
pub(crate) enum Fault {
    At(fn(&Span) -> Diagnostic, Span),
    Made(Diagnostic),
}

impl Fault {
    pub(crate) fn diagnostic(&self) -> Diagnostic {
        match self {
            Self::At(make, at) => make(at),
            Self::Made(diagnostic) => diagnostic.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub what: Told,
    pub rule: Option<RuleId>,
    pub at: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum Told {
    /// Its one value is whether the fighter is standing.
    Turn,
    /// A heading for what follows, such as the end of the round.
    Part(&'static str),
    /// Texts, with one of its values between each two.
    Said(Vec<String>, Vec<Kind>),
    Roll,
    /// Its values are the old and the new.
    Track(TrackId, Kind),
    /// Its values are the old and the new.
    Standing,
    /// `end fight`, with its name's place among the program's endings; `who` is the winner.
    End(Option<usize>),
}

impl Plan {
    pub(crate) fn function(&self, stage: Stage) -> &Block {
        &self.code.functions[stage as usize]
    }

    /// The arrays that a driver or a host reads.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = ArrayId> {
        let gauges = self.gauges.iter().flat_map(|gauge| [gauge.value].into_iter().chain(gauge.defined));
        let own = [Own::Going, Own::Outcome, Own::First].map(Own::array);
        let read = self.records.iter().chain(&self.seen.by_fighter).chain(&self.seen.shared);
        own.into_iter().chain(read.copied()).chain(gauges)
    }

    /// Whether any two fights can differ.
    pub(crate) fn is_random(&self) -> bool {
        let mut found = false;
        for function in &self.code.functions {
            walk(function, &mut |inst| match inst {
                Inst::Draw(draw) => found |= self.code.sites[draw.site].random,
                Inst::Lot { .. } => found = true,
                _ => {}
            });
        }
        found
    }

    /// The waves that are met.
    pub(crate) fn waves(&self) -> usize {
        self.roster.waves().min(self.encounters as usize)
    }
}
