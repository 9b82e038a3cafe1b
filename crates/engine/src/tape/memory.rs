//! Reads and writes arrays, keeping values at hand so that few loads and stores reach the tape.
//!
//! There are two levels. A cell's value is held until the tape or a loop needs it in memory. A row that differs from
//! lane to lane (`me.hp`) is held as a view above the cells, until a row that might be the same one is touched. So a
//! duel's round reads each track once and writes it once.

use quintain_dice::Math;

use super::convert::{Converter, Use, id};
use super::{Cell, CellInfo, Node, Place};
use crate::compile::CROWD;
use crate::ir::{ArrayId, FALSE, Interval, Kind, Plan, Role, TRUE, Ty, Value, WholeOp, ZERO};

pub(super) type BankId = usize;

/// In a crowd a measure can outgrow 8-bit lanes when no track does, so it is kept as two digits in this base.
const BASE: i64 = 32;

/// The cells of one array.
struct Bank {
    /// The cell of row 1.
    first: Cell,
    rows: i64,
    ty: Ty,
    role: Role,
    range: Interval,
    /// The mask that a local was declared under, and whether it is still undefined.
    declared: Option<(Value, bool)>,
    /// Whether the next bank is this measure's high digit.
    has_high_digit: bool,
    /// Rows picked lane by lane whose values are at hand. A measure's hold what is yet to be added.
    views: Vec<(Value, Held)>,
}

#[derive(Clone, Copy)]
struct Held {
    value: Value,
    /// Newer than what lies beneath it.
    changed: bool,
}

pub(super) struct Memory {
    pub cells: Vec<CellInfo>,
    held: Vec<Option<Held>>,
    banks: Vec<Bank>,
    by_array: Vec<Option<BankId>>,
    /// How many banks belong to named arrays, and where those of the tape's temporaries begin.
    named: usize,
    temporaries: usize,
}

impl Memory {
    /// `None` if there would be more than `most` cells.
    pub(super) fn new(plan: &Plan, purpose: Use, most: usize) -> Option<Self> {
        let (cells, held, banks) = Default::default();
        let mut memory = Self { cells, held, banks, by_array: Vec::new(), named: 0, temporaries: 0 };
        for array in &plan.code.arrays {
            (memory.cells.len() + array.rows as usize <= most).then_some(())?;
            let bank = (!array.is_temporary())
                .then(|| memory.add(array.rows, array.kind.ty(), array.role, array.range));
            memory.by_array.push(bank);
            let is_crowd = purpose == Use::Lanes && plan.roster.fighters() >= CROWD;
            if let (Some(bank), Role::Measure, Kind::Whole, true) = (bank, array.role, array.kind, is_crowd) {
                memory.banks[bank].has_high_digit = true;
                memory.add(array.rows, Ty::Whole, Role::Measure, Interval::ALL);
            }
        }
        (memory.named, memory.temporaries) = (memory.banks.len(), memory.banks.len());
        Some(memory)
    }

    fn add(&mut self, rows: i64, ty: Ty, role: Role, range: Interval) -> BankId {
        let (first, end) = (self.cells.len() as Cell, self.cells.len() + rows as usize);
        self.cells.resize(end, CellInfo { ty, is_kept: role != Role::Local });
        self.held.resize(end, None);
        self.banks.push(Bank {
            first,
            rows,
            ty,
            role,
            range,
            declared: None,
            has_high_digit: false,
            views: Vec::new(),
        });
        self.banks.len() - 1
    }

    /// The bank of a temporary is that of its latest declaration.
    pub(super) fn bank_of(&self, array: ArrayId) -> Option<BankId> {
        self.by_array[array]
    }

    fn bank(&self, array: ArrayId) -> BankId {
        self.by_array[array].expect("a temporary is declared before it is used")
    }

    pub(super) fn first_cell(&self, array: ArrayId) -> Cell {
        self.banks[self.bank(array)].first
    }

    pub(super) fn place(&self, variable: BankId) -> Place {
        Place::Cell(self.banks[variable].first)
    }

    fn in_use(&self) -> impl Iterator<Item = BankId> + use<> {
        (0..self.named).chain(self.temporaries..self.banks.len())
    }
}

impl Bank {
    fn cell(&self, row: i64) -> Option<Cell> {
        (1..=self.rows).contains(&row).then(|| self.first + row as Cell - 1)
    }

    fn cells(&self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + self.rows as usize
    }
}

impl Converter<'_> {
    /// A bank of one cell, for the converter's own use.
    pub(super) fn variable(&mut self, start: Value) -> BankId {
        let bank = self.memory.add(1, self.graph.ty(start), Role::Local, Interval::ALL);
        self.put_row(bank, 1, start);
        bank
    }

    pub(super) fn declare(&mut self, array: ArrayId) {
        let declared = &self.plan.code.arrays[array];
        if declared.is_temporary() {
            self.memory.by_array[array] =
                Some(self.memory.add(declared.rows, declared.kind.ty(), Role::Local, declared.range));
        }
        let bank = self.memory.bank(array);
        self.memory.banks[bank].declared = Some((self.mask, declared.rows == 1));
        self.clear(bank);
    }

    fn clear(&mut self, bank: BankId) {
        let value = self.graph.literal(self.memory.banks[bank].ty, 0);
        self.memory.banks[bank].views.clear();
        self.memory.held[self.memory.banks[bank].cells()].fill(Some(Held { value, changed: true }));
    }

    pub(super) fn clear_memory(&mut self) {
        let kept: Vec<_> =
            self.memory.in_use().filter(|&bank| self.memory.banks[bank].role != Role::Local).collect();
        kept.into_iter().for_each(|bank| self.clear(bank));
    }

    /// In a loop, the first store to a local is not the only one.
    pub(super) fn define_locals(&mut self) {
        for bank in self.memory.in_use() {
            self.memory.banks[bank].declared.iter_mut().for_each(|declared| declared.1 = false);
        }
    }

    pub(super) fn load(&mut self, array: ArrayId, row: Value) -> Value {
        let bank = self.memory.bank(array);
        if self.memory.banks[bank].role != Role::Measure {
            let value = self.read(bank, row);
            return self.graph.seen_under(self.mask, value);
        }
        let low = self.digit(bank, row);
        if !self.memory.banks[bank].has_high_digit {
            return low;
        }
        let ([low, high], base) = (
            [low, self.digit(bank + 1, row)].map(|it| self.graph.real_of(it)),
            self.graph.float(BASE as f64),
        );
        let carried = self.graph.real(Math::Multiply, high, base);
        let total = self.graph.real(Math::Add, carried, low);
        self.graph.whole_of(total)
    }

    /// Writes under the mask. A local matters only where it was declared, so it needs less of the mask, or none.
    pub(super) fn store(&mut self, array: ArrayId, row: Value, value: Value) {
        let bank = self.memory.bank(array);
        let test = match (&mut self.memory.banks[bank].declared, self.arm) {
            (Some((_, is_undefined @ true)), _) => (*is_undefined = false, TRUE).1,
            (&mut Some((mask, _)), _) if mask == self.mask => TRUE,
            (&mut Some((mask, _)), Some(arm)) if (arm.entry, arm.mask) == (mask, self.mask) => arm.test,
            _ => self.mask,
        };
        let old = if test == TRUE { value } else { self.read(bank, row) };
        let value = self.graph.select(test, value, old);
        self.put(bank, row, value);
    }

    pub(super) fn read(&mut self, bank: BankId, row: Value) -> Value {
        if let Some((_, held)) = self.memory.banks[bank].views.iter().find(|view| view.0 == row) {
            return self.graph.settled(held.value);
        }
        self.lower_views(bank, Some(row), false);
        if let Some(row) = self.graph.constant(row) {
            return self.read_row(bank, row);
        }
        let value = match self.graph.fork(row) {
            Some(fork) => {
                let [then, otherwise] = fork.arms.map(|row| self.read_row(bank, row));
                self.graph.select(fork.test, then, otherwise)
            }
            None => match self.place(bank, row) {
                Some(place) => self.load_from(bank, place),
                None => self.read_row(bank, 0),
            },
        };
        self.memory.banks[bank].views.push((row, Held { value, changed: false }));
        value
    }

    /// Writes in every lane.
    pub(super) fn put(&mut self, bank: BankId, row: Value, value: Value) {
        let views = &mut self.memory.banks[bank].views;
        if let Some(same) = views.iter().position(|view| view.0 == row) {
            if views[same].1.value == value {
                return;
            }
            views.remove(same);
        }
        self.lower_views(bank, Some(row), true);
        match self.graph.constant(row) {
            Some(row) => self.put_row(bank, row, value),
            None => self.memory.banks[bank].views.push((row, Held { value, changed: true })),
        }
    }

    fn read_row(&mut self, bank: BankId, row: i64) -> Value {
        let Some(cell) = self.memory.banks[bank].cell(row) else {
            return self.graph.literal(self.memory.banks[bank].ty, 0);
        };
        if let Some(held) = self.memory.held[cell as usize] {
            return self.graph.settled(held.value);
        }
        let value = self.load_from(bank, Place::Cell(cell));
        self.memory.held[cell as usize] = Some(Held { value, changed: false });
        value
    }

    fn put_row(&mut self, bank: BankId, row: i64, value: Value) {
        if let Some(cell) = self.memory.banks[bank].cell(row) {
            let held = &mut self.memory.held[cell as usize];
            if held.is_none_or(|held| held.value != value) {
                *held = Some(Held { value, changed: true });
            }
        }
    }

    fn load_from(&mut self, bank: BankId, place: Place) -> Value {
        let Bank { ty, range, .. } = self.memory.banks[bank];
        self.push(Node::Load(place), ty, range.hull(Interval::point(0)))
    }

    /// The cells that a row may be, brought up to date in memory.
    fn place(&mut self, bank: BankId, index: Value) -> Option<Place> {
        let bank = &self.memory.banks[bank];
        let Interval { low, high } = self.graph.range(index).meet(Interval::new(1, bank.rows));
        let first = bank.cell(low).filter(|_| low <= high)?;
        let place = match self.graph.constant(index) {
            Some(_) => Place::Cell(first),
            None => Place::Indexed { first, low: low as u16, high: high as u16, index: id(index) },
        };
        place.cells().for_each(|cell| self.flush_cell(cell));
        Some(place)
    }

    fn flush_cell(&mut self, cell: usize) {
        if let Some(Held { value, changed: changed @ true }) = &mut self.memory.held[cell] {
            let value = (*changed = false, id(*value)).1;
            self.effect(Node::Store(Place::Cell(cell as Cell), value));
        }
    }

    /// Whether two rows are different in every lane.
    fn never_same(&mut self, a: Value, b: Value) -> bool {
        let forks = self.graph.fork(a).zip(self.graph.fork(b));
        let differ =
            forks.is_some_and(|(a, b)| a.test == b.test && a.arms[0] != b.arms[0] && a.arms[1] != b.arms[1]);
        differ || self.graph.range(a).meet(self.graph.range(b)).is_empty() || {
            let first_of_b = self.graph.int(self.plan.roster.first_of_b());
            let [a, b] = [a, b].map(|row| self.graph.less(row, first_of_b));
            self.graph.are_opposite(a, b)
        }
    }

    /// Passes down to the cells the views that may be `row`, or all of them, and perhaps forgets them.
    fn lower_views(&mut self, bank: BankId, row: Option<Value>, forget: bool) {
        if self.memory.banks[bank].views.is_empty() {
            return;
        }
        let mut views = std::mem::take(&mut self.memory.banks[bank].views);
        views.retain_mut(|(viewed, held)| {
            if !(held.changed || forget) || row.is_some_and(|row| self.never_same(row, *viewed)) {
                return true;
            }
            if std::mem::take(&mut held.changed) {
                self.lower(bank, *viewed, held.value);
            }
            !forget
        });
        self.memory.banks[bank].views = views;
    }

    fn lower(&mut self, bank: BankId, row: Value, value: Value) {
        if let Some(fork) = self.graph.fork(row) {
            for (row, test) in fork.arms.into_iter().zip([fork.test, self.graph.not(fork.test)]) {
                let old = self.read_row(bank, row);
                let new = self.graph.select(test, value, old);
                self.put_row(bank, row, new);
            }
        } else if let Some(place) = self.place(bank, row) {
            self.effect(Node::Store(place, id(value)));
            self.memory.held[place.cells()].fill(None);
        }
    }

    /// Adds to a measure, where the mask is set. Amounts for one row are summed before they reach memory.
    pub(super) fn add(&mut self, array: ArrayId, row: Value, amount: Value) {
        let (bank, nothing) = (self.memory.bank(array), self.graph.literal(self.graph.ty(amount), 0));
        let value = self.graph.select(self.mask, amount, nothing);
        self.defer(bank, row, value);
        if self.purpose == Use::Solver || self.graph.ty(value) == Ty::Real {
            self.flush_measure(bank);
        }
    }

    fn defer(&mut self, bank: BankId, row: Value, value: Value) {
        let views = &mut self.memory.banks[bank].views;
        match views.iter_mut().find(|view| view.0 == row) {
            Some((_, held)) => held.value = self.graph.add(held.value, value),
            None => views.push((row, Held { value, changed: true })),
        }
    }

    fn flush_measure(&mut self, bank: BankId) {
        let mut deferred: Vec<_> =
            self.memory.banks[bank].views.drain(..).map(|(row, held)| (row, held.value)).collect();
        // What two duellists have earned, by who struck first, is sorted out by name.
        if let [(a, first), (b, second)] = deferred[..]
            && let (Some(a), Some(b)) = (self.graph.fork(a), self.graph.fork(b))
            && (a.test, a.arms) == (b.test, [b.arms[1], b.arms[0]])
        {
            let amounts = [(first, second), (second, first)].map(|(x, y)| self.graph.select(a.test, x, y));
            deferred = a.arms.map(|row| self.graph.int(row)).into_iter().zip(amounts).collect();
        }
        for (row, amount) in deferred.into_iter().filter(|&(_, amount)| amount != ZERO) {
            if let Some(place) = self.place(bank, row) {
                self.effect(Node::AddAt(place, id(amount)));
                self.memory.held[place.cells()].fill(None);
            }
        }
    }

    fn digit(&mut self, bank: BankId, row: Value) -> Value {
        self.flush_measure(bank);
        let value = self.read(bank, row);
        // A measure's views are what is yet to be added, so what was just read must not stay among them.
        self.memory.banks[bank].views.clear();
        value
    }

    pub(super) fn carry_measures(&mut self) {
        let line_ups = &self.plan.roster.line_ups;
        for low in
            (0..self.memory.named).filter(|&bank| self.memory.banks[bank].has_high_digit).collect::<Vec<_>>()
        {
            for fighter in line_ups[0].clone().chain(line_ups[self.wave + 1].clone()) {
                let [who, base, less] = [fighter, BASE, -BASE].map(|number| self.graph.int(number));
                let digit = self.digit(low, who);
                let carry = self.graph.whole(WholeOp::FloorDivide, digit, base);
                let taken = self.graph.whole(WholeOp::Multiply, carry, less);
                self.defer(low, who, taken);
                self.defer(low + 1, who, carry);
            }
        }
    }

    fn flush_bank(&mut self, bank: BankId) {
        match self.memory.banks[bank].role {
            _ if self.memory.banks[bank].views.is_empty() => {}
            Role::Measure => self.flush_measure(bank),
            _ => self.lower_views(bank, None, false),
        }
        self.memory.banks[bank].cells().for_each(|cell| self.flush_cell(cell));
    }

    /// Brings memory up to date.
    pub(super) fn flush(&mut self) {
        self.memory.in_use().for_each(|bank| self.flush_bank(bank));
    }

    /// After a flush, lets go of all that is held of some banks, and of what was made from `start` on.
    pub(super) fn forget(&mut self, is_wholly: impl Fn(BankId) -> bool, start: Value) {
        for number in self.memory.in_use() {
            let (bank, start) =
                (&mut self.memory.banks[number], if is_wholly(number) { FALSE } else { start });
            let is_old = |value| value < start || (start != FALSE && self.graph.constant(value).is_some());
            bank.views.retain(|&(row, held)| is_old(row) && is_old(held.value));
            self.memory.held[bank.cells()]
                .iter_mut()
                .for_each(|held| *held = held.filter(|held| is_old(held.value)));
        }
    }

    pub(super) fn flush_for_next_tape(&mut self) {
        (0..self.memory.named).for_each(|bank| self.flush_bank(bank));
        self.forget(|_| true, FALSE);
        self.memory.banks[..self.memory.named].iter_mut().for_each(|bank| bank.declared = None);
        self.memory.temporaries = self.memory.banks.len();
    }
}
