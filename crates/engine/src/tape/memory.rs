//! Reads and writes arrays, keeping values at hand so that few loads and stores reach the tape.
//!
//! There are two levels. A slot's value is held until the tape or a loop needs it in memory. A row that differs from
//! lane to lane (`me.hp`) is held as a view above the slots, until a row that might be the same one is touched. So a
//! duel's round reads each track once and writes it once.

use super::convert::{Converter, Use, id};
use super::{Node, Place, Slot, SlotInfo};
use crate::compile::CROWD;
use crate::ir::{ArrayId, FALSE, Interval, Kind, Plan, Role, TRUE, Ty, Value};

pub(super) type BankId = usize;

/// The slots of one array.
pub(super) struct Bank {
    /// The slot of row 1.
    first: Slot,
    rows: i64,
    ty: Ty,
    role: Role,
    range: Interval,
    /// The mask that a local was declared under, and whether it is still undefined.
    declared: Option<(Value, bool)>,
    /// Whether the next bank is this measure's high digit.
    pub has_high_digit: bool,
    /// Rows picked lane by lane whose values are at hand. A measure's hold what is yet to be added.
    pub views: Vec<(Value, Held)>,
}

#[derive(Clone, Copy)]
pub(super) struct Held {
    pub value: Value,
    /// Newer than what lies beneath it.
    pub changed: bool,
}

pub(super) struct Memory {
    pub slots: Vec<SlotInfo>,
    pub held: Vec<Option<Held>>,
    pub banks: Vec<Bank>,
    by_array: Vec<Option<BankId>>,
    /// How many banks belong to named arrays, and where those of the tape's temporaries begin.
    pub named: usize,
    temporaries: usize,
}

impl Memory {
    /// `None` if there would be more than `most` slots.
    pub(super) fn new(plan: &Plan, purpose: Use, most: usize) -> Option<Self> {
        let (slots, held, banks) = Default::default();
        let mut memory = Self { slots, held, banks, by_array: Vec::new(), named: 0, temporaries: 0 };
        for array in &plan.code.arrays {
            (memory.slots.len() + array.rows as usize <= most).then_some(())?;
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
        let (first, end) = (self.slots.len() as Slot, self.slots.len() + rows as usize);
        self.slots.resize(end, SlotInfo { ty, is_kept: role != Role::Local });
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

    pub(super) fn bank(&self, array: ArrayId) -> BankId {
        self.by_array[array].expect("a temporary is declared before it is used")
    }

    pub(super) fn first_slot(&self, array: ArrayId) -> Slot {
        self.banks[self.bank(array)].first
    }

    pub(super) fn place(&self, variable: BankId) -> Place {
        Place::Slot(self.banks[variable].first)
    }

    fn in_use(&self) -> impl Iterator<Item = BankId> + use<> {
        (0..self.named).chain(self.temporaries..self.banks.len())
    }
}

impl Bank {
    fn slot(&self, row: i64) -> Option<Slot> {
        (1..=self.rows).contains(&row).then(|| self.first + row as Slot - 1)
    }

    fn slots(&self) -> std::ops::Range<usize> {
        self.first as usize..self.first as usize + self.rows as usize
    }
}

impl Converter<'_> {
    /// A bank of one slot, for the converter's own use.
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
        self.memory.held[self.memory.banks[bank].slots()].fill(Some(Held { value, changed: true }));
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
        if self.memory.banks[bank].role == Role::Measure {
            return self.load_measure(bank, row);
        }
        let value = self.read(bank, row);
        self.graph.seen_under(self.mask, value)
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
        let Some(slot) = self.memory.banks[bank].slot(row) else {
            return self.graph.literal(self.memory.banks[bank].ty, 0);
        };
        if let Some(held) = self.memory.held[slot as usize] {
            return self.graph.settled(held.value);
        }
        let value = self.load_from(bank, Place::Slot(slot));
        self.memory.held[slot as usize] = Some(Held { value, changed: false });
        value
    }

    fn put_row(&mut self, bank: BankId, row: i64, value: Value) {
        if let Some(slot) = self.memory.banks[bank].slot(row) {
            let held = &mut self.memory.held[slot as usize];
            if held.is_none_or(|held| held.value != value) {
                *held = Some(Held { value, changed: true });
            }
        }
    }

    fn load_from(&mut self, bank: BankId, place: Place) -> Value {
        let Bank { ty, range, .. } = self.memory.banks[bank];
        self.push(Node::Load(place), ty, range.hull(Interval::point(0)))
    }

    /// The slots that a row may be, brought up to date in memory.
    pub(super) fn place(&mut self, bank: BankId, index: Value) -> Option<Place> {
        let bank = &self.memory.banks[bank];
        let Interval { low, high } = self.graph.range(index).meet(Interval::new(1, bank.rows));
        let first = bank.slot(low).filter(|_| low <= high)?;
        let place = match self.graph.constant(index) {
            Some(_) => Place::Slot(first),
            None => Place::Indexed { first, low: low as u16, high: high as u16, index: id(index) },
        };
        place.slots().for_each(|slot| self.flush_slot(slot));
        Some(place)
    }

    fn flush_slot(&mut self, slot: usize) {
        if let Some(Held { value, changed: changed @ true }) = &mut self.memory.held[slot] {
            let value = (*changed = false, id(*value)).1;
            self.effect(Node::Store(Place::Slot(slot as Slot), value));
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

    /// Passes down to the slots the views that may be `row`, or all of them, and perhaps forgets them.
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
            self.memory.held[place.slots()].fill(None);
        }
    }

    fn flush_bank(&mut self, bank: BankId) {
        match self.memory.banks[bank].role {
            _ if self.memory.banks[bank].views.is_empty() => {}
            Role::Measure => self.flush_measure(bank),
            _ => self.lower_views(bank, None, false),
        }
        self.memory.banks[bank].slots().for_each(|slot| self.flush_slot(slot));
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
            self.memory.held[bank.slots()]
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
