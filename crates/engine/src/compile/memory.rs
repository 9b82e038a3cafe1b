//! Reads and writes banks, keeping values at hand so that few loads and stores reach the tape.
//!
//! There are two levels. A cell's value is held until the tape or a loop needs it in memory. A row that
//! differs from lane to lane (`me.hp`) is held as a view above the cells, until a row that might be the
//! same one is touched. So a duel's round reads each track once and writes it once.

use super::banks::{Bank, BankId, Held, Own, View};
use super::graph::{TRUE, UNBOUNDED, ZERO};
use super::{Compiler, Purpose};
use crate::tape::{Cell, Id, Kind, Node, Place, Role, Ty};

impl Compiler<'_> {
    pub(super) fn read(&mut self, bank: BankId, row: Id) -> Id {
        if let Some(view) = self.memory.banks[bank].views.iter().find(|view| view.row == row) {
            return view.held.value;
        }
        self.lower_views(bank, Some(row), false);
        if let Some(row) = self.graph.constant(row) {
            return self.read_row(bank, row);
        }
        let value = match self.two_rows(row) {
            Some((test, [then, otherwise])) => {
                let (then, otherwise) = (self.read_row(bank, then), self.read_row(bank, otherwise));
                self.graph.select(test, then, otherwise)
            }
            None => match self.place(bank, row) {
                Some(place) => self.load(bank, place),
                None => self.read_row(bank, 0),
            },
        };
        self.memory.banks[bank].views.push(View { row, held: Held { value, changed: false } });
        value
    }

    /// Writes under the mask.
    pub(super) fn write(&mut self, bank: BankId, row: Id, value: Id) {
        let somebody = self.graph.is_nonzero(row);
        let mask = self.graph.and(self.mask, somebody);
        let value = if mask == TRUE {
            value
        } else {
            let old = self.read(bank, row);
            self.graph.select(mask, value, old)
        };
        self.put(bank, row, value);
    }

    /// Writes in every lane.
    pub(super) fn put(&mut self, bank: BankId, row: Id, value: Id) {
        let views = &mut self.memory.banks[bank].views;
        if let Some(same) = views.iter().position(|view| view.row == row) {
            if views[same].held.value == value {
                return;
            }
            views.remove(same);
        }
        self.lower_views(bank, Some(row), true);
        match self.graph.constant(row) {
            Some(row) => self.put_row(bank, row, value),
            None => self.memory.banks[bank].views.push(View { row, held: Held { value, changed: true } }),
        }
    }

    pub(super) fn own(&mut self, own: Own) -> Id {
        self.read_row(self.memory.own(own), 1)
    }

    pub(super) fn set_own(&mut self, own: Own, value: Id) {
        let row = self.graph.int(1);
        self.write(self.memory.own(own), row, value);
    }

    /// Sets it to 0 in every lane.
    pub(super) fn clear_own(&mut self, own: Own) {
        let blank = self.blank(own.kind());
        self.put_row(self.memory.own(own), 1, blank);
    }

    fn read_row(&mut self, bank: BankId, row: i64) -> Id {
        let Some(cell) = self.memory.banks[bank].cell(row) else {
            return self.blank(self.memory.banks[bank].kind());
        };
        if let Some(held) = self.memory.held[cell as usize] {
            return held.value;
        }
        let value = self.load(bank, Place::Cell(cell));
        self.memory.held[cell as usize] = Some(Held { value, changed: false });
        value
    }

    fn put_row(&mut self, bank: BankId, row: i64, value: Id) {
        if let Some(cell) = self.memory.banks[bank].cell(row) {
            let held = &mut self.memory.held[cell as usize];
            if held.is_none_or(|held| held.value != value) {
                *held = Some(Held { value, changed: true });
            }
        }
    }

    fn load(&mut self, bank: BankId, place: Place) -> Id {
        let kind = *self.memory.banks[bank].kind.get_or_insert(Kind::Whole);
        let bounds = if kind == Kind::Fighter { (0, self.roster.fighters()) } else { UNBOUNDED };
        self.graph.push(Node::Load(place), kind.ty(), bounds)
    }

    fn two_rows(&self, row: Id) -> Option<(Id, [i64; 2])> {
        let fork = self.graph.fork(row)?;
        Some((fork.test, [self.graph.constant(fork.then)?, self.graph.constant(fork.otherwise)?]))
    }

    /// The cells that a row may be, brought up to date in memory.
    fn place(&mut self, bank: BankId, index: Id) -> Option<Place> {
        let (bank, (low, high)) = (&self.memory.banks[bank], self.graph.bounds(index));
        let (low, high) = (low.max(1), high.min(bank.rows));
        let first = bank.cell(low).filter(|_| low <= high)?;
        let place = match self.graph.constant(index) {
            Some(_) => Place::Cell(first),
            None => Place::Indexed { first, low: low as u16, high: high as u16, index },
        };
        place.cells().for_each(|cell| self.store(cell as Cell));
        Some(place)
    }

    fn store(&mut self, cell: Cell) {
        if let Some(held) = self.memory.held[cell as usize].as_mut().filter(|held| held.changed) {
            held.changed = false;
            self.graph.effect(Node::Store(Place::Cell(cell), held.value));
        }
    }

    /// Whether two rows are different in every lane.
    fn never_same(&self, a: Id, b: Id, by_fighter: bool) -> bool {
        let ((a_low, a_high), (b_low, b_high)) = (self.graph.bounds(a), self.graph.bounds(b));
        let forks = self.two_rows(a).zip(self.two_rows(b));
        let sides = self.sides.get(&a).zip(self.sides.get(&b)).filter(|_| by_fighter);
        (a_high < b_low || b_high < a_low)
            || forks
                .is_some_and(|((a_test, a), (b_test, b))| a_test == b_test && a[0] != b[0] && a[1] != b[1])
            || sides.is_some_and(|(&a, &b)| self.graph.are_opposite(a, b))
    }

    /// Passes down to the cells the views that may be `row`, or all of them, and perhaps forgets them.
    fn lower_views(&mut self, bank: BankId, row: Option<Id>, forget: bool) {
        if self.memory.banks[bank].views.is_empty() {
            return;
        }
        let by_fighter = self.memory.banks[bank].rows == self.roster.fighters();
        let mut views = std::mem::take(&mut self.memory.banks[bank].views);
        views.retain_mut(|view| {
            if row.is_some_and(|row| self.never_same(row, view.row, by_fighter)) {
                return true;
            }
            if std::mem::take(&mut view.held.changed) {
                self.lower(bank, *view);
            }
            !forget
        });
        self.memory.banks[bank].views = views;
    }

    fn lower(&mut self, bank: BankId, View { row, held: Held { value, .. } }: View) {
        if let Some((test, [then, otherwise])) = self.two_rows(row) {
            for (row, test) in [(then, test), (otherwise, self.graph.not(test))] {
                let old = self.read_row(bank, row);
                let new = self.graph.select(test, value, old);
                self.put_row(bank, row, new);
            }
        } else if let Some(place) = self.place(bank, row) {
            self.graph.effect(Node::Store(place, value));
            self.memory.held[place.cells()].fill(None);
        }
    }

    /// Adds to a measure, where the mask is set. Amounts for one row are summed before they reach memory.
    pub(super) fn add_to(&mut self, bank: BankId, row: Id, amount: Id) {
        let nothing = self.blank(self.memory.banks[bank].kind());
        let value = self.graph.select(self.mask, amount, nothing);
        self.owe(bank, row, value);
        if self.purpose == Purpose::Solve || self.graph.ty(value) == Ty::Real {
            self.pay(bank);
        }
    }

    fn owe(&mut self, bank: BankId, row: Id, value: Id) {
        let views = &mut self.memory.banks[bank].views;
        match views.iter_mut().find(|view| view.row == row) {
            Some(view) => view.held.value = self.graph.add(view.held.value, value),
            None => views.push(View { row, held: Held { value, changed: true } }),
        }
    }

    /// Brings a measure up to date in memory.
    pub(super) fn pay(&mut self, bank: BankId) {
        let mut owed = std::mem::take(&mut self.memory.banks[bank].views);
        // What two duellists owe, by who struck first, is sorted out by name.
        if let [View { row: a, held: first }, View { row: b, held: second }] = owed[..]
            && let (Some(a), Some(b)) = (self.graph.fork(a), self.graph.fork(b))
            && (a.test, a.then, a.otherwise) == (b.test, b.otherwise, b.then)
        {
            let values =
                [(first, second), (second, first)].map(|(x, y)| self.graph.select(a.test, x.value, y.value));
            let rows = [a.then, a.otherwise].into_iter().zip(values);
            owed = rows.map(|(row, value)| View { row, held: Held { value, changed: true } }).collect();
        }
        for view in owed.into_iter().filter(|view| view.held.value != ZERO) {
            if let Some(place) = self.place(bank, view.row) {
                self.graph.effect(Node::AddAt(place, view.held.value));
                self.memory.held[place.cells()].fill(None);
            }
        }
    }

    /// Brings memory up to date, leaving out the banks that `skip` picks.
    fn save_but(&mut self, skip: Option<Role>) {
        for bank in 0..self.memory.banks.len() {
            let Bank { first, rows, role, .. } = self.memory.banks[bank];
            if Some(role) != skip {
                if role == Role::Measure {
                    self.pay(bank)
                } else {
                    self.lower_views(bank, None, false)
                }
                (first..first + rows as Cell).for_each(|cell| self.store(cell));
            }
        }
    }

    pub(super) fn save(&mut self) {
        self.save_but(None);
    }

    fn forget(&mut self) {
        self.memory.banks.iter_mut().for_each(|bank| bank.views.clear());
        self.memory.held.fill(None);
    }

    /// Saves, and holds nothing more: past the edge of a loop, any cell may have changed.
    pub(super) fn settle(&mut self) {
        self.save();
        self.forget();
    }

    pub(super) fn settle_for_next_tape(&mut self) {
        self.save_but(Some(Role::Scratch));
        self.forget();
    }
}
