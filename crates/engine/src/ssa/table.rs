//! Constants that depend on a small index, kept as runs since a squad's fighters share theirs.

use smallvec::SmallVec;

use super::graph::ZERO;
use super::{Bits, Graph, Interval, Pure, Ty, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    pub ty: Ty,
    /// The first index of each run, ascending, with its value. The first and last runs reach out for ever.
    pub runs: SmallVec<[(i64, Bits); 4]>,
    /// The highest index that it is read at. None is negative.
    pub last: i64,
}

impl Table {
    pub(crate) fn at(&self, index: i64) -> Bits {
        self.runs[self.run_of(index)].1
    }

    fn run_of(&self, index: i64) -> usize {
        self.runs.partition_point(|&(first, _)| first <= index).saturating_sub(1)
    }

    /// The runs that these indices fall in, each with its part of them.
    pub(super) fn over(&self, indices: Interval) -> impl Iterator<Item = (Interval, Bits)> {
        let (from, to) = (self.run_of(indices.low), self.run_of(indices.high));
        (from..=to).map(move |run| {
            let low = if run == from { indices.low } else { self.runs[run].0 };
            let high = if run == to { indices.high } else { self.runs[run + 1].0 - 1 };
            (Interval::new(low, high), self.runs[run].1)
        })
    }
}

impl Graph {
    /// The value of the run that `index` falls in. Only the runs that it can reach are kept.
    pub(crate) fn lookup(
        &mut self,
        ty: Ty,
        runs: impl IntoIterator<Item = (i64, Bits)>,
        index: Value,
    ) -> Value {
        let reach = self.range(index);
        let mut kept = SmallVec::<[(i64, Bits); 4]>::new();
        for (first, value) in runs {
            if first <= reach.low {
                kept.clear();
            } else if first > reach.high && !kept.is_empty() {
                break;
            }
            if kept.last().is_none_or(|&(_, last)| last != value) {
                kept.push((first.max(reach.low), value));
            }
        }
        match (&kept[..], self.fork(index)) {
            ([], _) => {
                if ty == Ty::Whole {
                    ZERO
                } else {
                    self.literal(ty, 0)
                }
            }
            (&[(_, only)], _) => self.literal(ty, only),
            (_, Some(fork)) => {
                let table = Table { ty, runs: kept, last: reach.high };
                let [then, otherwise] = fork.arms.map(|index| self.literal(ty, table.at(index)));
                self.select(fork.test, then, otherwise)
            }
            // A row's field is looked up at once by whatever picked the row.
            _ if let Some(Pure::Lookup(..)) = self.pure(index) => {
                let table = Table { ty, runs: kept, last: reach.high };
                self.map_lookup(index, ty, |index| Some(table.at(index))).expect("the index is looked up")
            }
            (&[(_, before), (edge, after)], _) => {
                let (edge, before, after) =
                    (self.int(edge), self.literal(ty, before), self.literal(ty, after));
                let is_before = self.less(index, edge);
                self.select(is_before, before, after)
            }
            _ => {
                let table = self.intern(Table { ty, runs: kept, last: reach.high });
                self.make(Pure::Lookup(table, index), ty)
            }
        }
    }

    /// All that a value can be, ascending, if it is picked from among constants.
    pub(crate) fn constants_of(&self, value: Value) -> Option<Vec<Bits>> {
        let (mut waiting, mut seen) = (vec![value], rustc_hash::FxHashSet::default());
        let mut found = std::collections::BTreeSet::new();
        while let Some(value) = waiting.pop() {
            match self.pure(value)? {
                _ if !seen.insert(value) => {}
                Pure::Const(_, constant) => found.extend([constant]),
                Pure::Select(_, then, otherwise) => waiting.extend([then, otherwise]),
                Pure::Lookup(table, index) => {
                    found.extend(self.tables[table].over(self.range(index)).map(|it| it.1))
                }
                _ => return None,
            }
        }
        Some(found.into_iter().collect())
    }

    /// Does to every entry what would be done to the one looked up. `None` if any result is undefined.
    pub(super) fn map_lookup(
        &mut self,
        looked_up: Value,
        ty: Ty,
        change: impl Fn(Bits) -> Option<Bits>,
    ) -> Option<Value> {
        let Pure::Lookup(table, index) = self.pure(looked_up)? else { return None };
        let runs = self.tables[table].over(self.range(index));
        let runs = runs.map(|(indices, value)| Some((indices.low, change(value)?)));
        let runs = runs.collect::<Option<SmallVec<[_; 8]>>>()?;
        Some(self.lookup(ty, runs, index))
    }
}
