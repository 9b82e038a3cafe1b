//! Lays out a fight's memory: a bank of cells for each track, measure and stat that is rolled.

use quintain_lang::program::{MeasureId, Owner, Program, StatId};

use crate::tape::{Cell, CellInfo, Id, Kind, Role, Ty};

/// A bank's place. Those of the program's tracks come first, so a track's number is its bank's.
pub(super) type BankId = usize;

/// Something whose kind is guessed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Bank(BankId),
    /// The address of a loop, and a place among what it carries.
    Variable(usize, usize),
    Gauge(usize),
}

/// The fight loop's own memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Own {
    /// For each fighter.
    Standing,
    /// The fighter with each place in the order of turns.
    Order,
    /// The handler under way was left by `end turn` or `end fight`.
    Escaped,
    Passes,
    /// The outcome that `end fight` gave, and its name counting from 1.
    Ended,
    Ending,
    /// The verdict's code for who struck first.
    First,
    /// 0 until the first round is over, then 1, or 2 if anyone was down.
    FirstRound,
    /// Whether each side has had the lead, and whether side a has it.
    LedA,
    LedB,
    LeadsA,
    LeadChanges,
    Won,
    LastRound,
}

impl Own {
    pub(super) const ALL: [Self; 14] = {
        use Own::*;
        [
            Standing,
            Order,
            Escaped,
            Passes,
            Ended,
            Ending,
            First,
            FirstRound,
            LedA,
            LedB,
            LeadsA,
            LeadChanges,
            Won,
            LastRound,
        ]
    };

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Standing | Self::Escaped | Self::LedA | Self::LedB | Self::LeadsA => Kind::Truth,
            Self::Order => Kind::Fighter,
            _ => Kind::Whole,
        }
    }
}

pub(super) struct Bank {
    /// The cell of row 1.
    pub first: Cell,
    pub rows: i64,
    /// Unknown until something is put in it.
    pub kind: Option<Kind>,
    pub role: Role,
    /// Rows picked lane by lane whose values are at hand. A measure's hold what is yet to be added.
    pub views: Vec<View>,
}

#[derive(Clone, Copy)]
pub(super) struct View {
    pub row: Id,
    pub held: Held,
}

#[derive(Clone, Copy)]
pub(super) struct Held {
    pub value: Id,
    /// Newer than what lies beneath it.
    pub changed: bool,
}

pub(super) struct Memory {
    pub banks: Vec<Bank>,
    /// The value of each cell, where it is at hand.
    pub held: Vec<Option<Held>>,
    loose: Vec<(Cell, Ty)>,
    stat_banks: Vec<Option<BankId>>,
    tracks: usize,
    fighters: i64,
}

impl Memory {
    pub(super) fn new(program: &Program, fighters: i64) -> Self {
        let mut memory = Self {
            banks: Vec::new(),
            held: Vec::new(),
            loose: Vec::new(),
            stat_banks: vec![None; program.stats.len()],
            tracks: program.tracks.len(),
            fighters,
        };
        for track in &program.tracks {
            let rows = match track.owner {
                Owner::Fighter => fighters,
                Owner::Side => 2,
                Owner::Fight => 1,
            };
            memory.add(rows, None, Role::State);
        }
        for own in Own::ALL {
            let rows = if matches!(own, Own::Standing | Own::Order) { fighters } else { 1 };
            let once = program.initiative.as_ref().is_some_and(|initiative| initiative.once);
            let passing = matches!(own, Own::Escaped | Own::Passes) || (own == Own::Order && !once);
            memory.add(rows, Some(own.kind()), if passing { Role::Scratch } else { Role::State });
        }
        for _ in 0..2 * program.measures.len() {
            memory.add(fighters, None, Role::Measure);
        }
        memory
    }

    fn add(&mut self, rows: i64, kind: Option<Kind>, role: Role) -> BankId {
        self.banks.push(Bank { first: self.held.len() as Cell, rows, kind, role, views: Vec::new() });
        self.held.resize(self.held.len() + rows as usize, None);
        self.banks.len() - 1
    }

    pub(super) fn own(&self, own: Own) -> BankId {
        self.tracks + own as usize
    }

    /// The next bank is its high digit, if it needs one.
    pub(super) fn measure(&self, measure: MeasureId) -> BankId {
        self.tracks + Own::ALL.len() + 2 * measure
    }

    pub(super) fn stat(&mut self, stat: StatId) -> BankId {
        let bank = self.stat_banks[stat].unwrap_or_else(|| self.add(self.fighters, None, Role::State));
        *self.stat_banks[stat].insert(bank)
    }

    /// A cell of no bank, for a loop's variable or an output.
    pub(super) fn scratch(&mut self, ty: Ty) -> Cell {
        let cell = self.held.len() as Cell;
        self.held.push(None);
        self.loose.push((cell, ty));
        cell
    }

    /// Notes what a cell already holds.
    pub(super) fn know(&mut self, cell: Cell, value: Id) {
        self.held[cell as usize] = Some(Held { value, changed: false });
    }

    pub(super) fn holds(&self, scratch: Cell, ty: Ty) -> bool {
        self.loose.contains(&(scratch, ty))
    }

    pub(super) fn cells(&self) -> Vec<CellInfo> {
        let mut cells = vec![CellInfo { ty: Ty::Whole, role: Role::Scratch }; self.held.len()];
        for bank in &self.banks {
            cells[bank.first as usize..][..bank.rows as usize]
                .fill(CellInfo { ty: bank.kind().ty(), role: bank.role });
        }
        for &(cell, ty) in &self.loose {
            cells[cell as usize].ty = ty;
        }
        cells
    }
}

impl Bank {
    pub(super) fn kind(&self) -> Kind {
        self.kind.unwrap_or(Kind::Whole)
    }

    pub(super) fn cell(&self, row: i64) -> Option<Cell> {
        (1..=self.rows).contains(&row).then(|| self.first + row as Cell - 1)
    }
}
