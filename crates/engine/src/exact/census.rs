//! Tells what makes a chain large: how many values each track took in the fights that were scouted.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::Columns;
use super::layout::Field;
use crate::ir::{ArrayId, Bits, Own, Plan};
use crate::tape::Tapes;

/// How many values are looked at, and how many causes are named.
const LOOKED_AT: usize = 200_000;
const NAMED: usize = 4;

#[derive(Default)]
pub(super) struct Census {
    values: FxHashMap<Field, FxHashSet<Bits>>,
    /// What the rules make of the round.
    clocks: FxHashSet<Vec<Bits>>,
    looked_at: usize,
}

impl Census {
    pub(super) fn add(&mut self, key: &[Field], columns: &Columns, row: usize) {
        if self.looked_at < LOOKED_AT {
            self.looked_at += key.len();
            for &field in key {
                self.values.entry(field).or_default().insert(field.of(columns)[row]);
            }
        }
    }

    pub(super) fn add_clock(&mut self, clock: Vec<Bits>) {
        self.clocks.insert(clock);
    }

    /// The few things that multiply the states most, as a sentence.
    pub(super) fn causes(&self, plan: &Plan, tapes: &Tapes) -> Option<String> {
        let (mut by_array, mut rolled) = (BTreeMap::<ArrayId, Vec<usize>>::new(), 1);
        for (&field, values) in self.values.iter().filter(|(_, values)| values.len() > 1) {
            let holds = |&&(array, first): &&(ArrayId, u32)| matches!(field, Field::Slot(slot) if (first..first + plan.code.arrays[array].rows as u32).contains(&slot));
            match tapes.named.iter().find(holds) {
                Some(&(array, _)) => by_array.entry(array).or_default().push(values.len()),
                None => rolled = rolled.max(values.len()),
            }
        }
        let mut causes: Vec<_> =
            by_array.iter().filter_map(|(&array, counts)| cause(plan, array, counts)).collect();
        causes.push((
            rolled as f64,
            format!("what has been rolled and not yet used ({rolled} values or more)"),
        ));
        causes.push((
            self.clocks.len() as f64,
            format!("`round`, which the rules read ({} or more)", self.clocks.len()),
        ));
        causes.retain(|&(factor, _)| factor > 2.0);
        causes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let named: Vec<_> = causes.into_iter().take(NAMED).map(|(_, text)| text).collect();
        (!named.is_empty()).then(|| format!("most of its states come from {}", named.join(", then ")))
    }
}

/// By how much an array multiplies the states at most, and its words.
fn cause(plan: &Plan, array: ArrayId, counts: &[usize]) -> Option<(f64, String)> {
    let (name, most, rows) = (&*plan.code.arrays[array].name, counts.iter().max()?, counts.len());
    let product = counts.iter().map(|&count| count as f64).product();
    Some(match Own::ALL.get(array.index()) {
        Some(Own::Order | Own::Score) => (
            (1..=rows).map(|place| place as f64).product(),
            format!("the order of turns among {rows} fighters"),
        ),
        Some(Own::Standing) => (rows as f64, format!("which of {rows} fighters are standing")),
        Some(Own::LeadChanges) => (product, format!("the count of `lead_changes` ({most} values or more)")),
        Some(Own::LastRound) => (product, format!("`round`, which a metric reads ({most} or more)")),
        _ if name.starts_with('$') => return None,
        _ if rows == 1 => (product, format!("`{name}` ({most} values or more)")),
        _ => (product, format!("`{name}` (some {most} values, for each of {rows})")),
    })
}
