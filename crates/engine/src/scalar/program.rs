//! Scalar code, with its memory laid out.
//!
//! All that code touches is in one block of 64-bit slots. Every index is masked, and the block is padded so that no
//! masked index can leave it: a stranger's rules are safe to run even if the compiler is wrong about a range.

use std::sync::atomic::{AtomicU64, Ordering};

use super::cost::most_steps;
use super::specialise::{Effort, Extras, Specialised, specialise};
use super::tables::DrawTable;
use crate::ir::{Array, ArrayId, Code, Inst, Plan, Pure, Request, Role, Stage, TableId, walk};

/// The slots `first + (index & mask)`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Region {
    pub first: usize,
    pub mask: usize,
}

impl Region {
    #[inline]
    pub(crate) fn at(self, index: i64) -> usize {
        self.first + (index as usize & self.mask)
    }
}

pub(crate) struct Program {
    /// Tells a thread whether its memory is already set up for this code.
    pub(super) id: u64,
    pub code: Code,
    pub(super) extras: Extras,
    pub(super) draw_tables: Vec<DrawTable>,
    copies: usize,
    pub arrays: Vec<Region>,
    /// Of no size for a table that is never read.
    pub tables: Vec<Region>,
    /// All that the code asks of its host, each with how many arguments it has.
    pub requests: Vec<(Request, usize)>,
    /// By array, whether it can hold anything but 0.
    pub(super) is_set: Vec<bool>,
    /// How many slots must be put back to 0 for each fight. They come first.
    pub(super) state: usize,
    /// Where the arguments of a request go. Its result comes back in the first.
    pub arguments: usize,
    /// Two slots for native code: where its host is, and the status of its last request.
    pub link: usize,
    /// Where the draw tables start, two entries to a slot.
    pub entries: usize,
    pub(super) slots: usize,
    /// The most instructions that a round can run, and all else that an encounter can.
    pub(super) longest_round: u64,
    pub(super) longest_encounter: u64,
}

/// The stages that are copied for each wave come last.
#[inline]
fn function(stage: Stage, copy: usize) -> usize {
    match stage {
        Stage::Start => 0,
        Stage::Close => 1,
        Stage::Report => 2,
        Stage::Enter => 3 + 2 * copy,
        Stage::Round => 4 + 2 * copy,
    }
}

impl Program {
    pub(crate) fn new(plan: &Plan, effort: Effort) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let Specialised { code, extras, tables: draw_tables, copies } = specialise(plan, effort);
        let (mut requests, mut is_read) =
            (rustc_hash::FxHashMap::default(), vec![false; code.graph.tables.len()]);
        let mut is_used: Vec<_> = code.arrays.iter().map(|array| !array.is_temporary()).collect();
        let mut is_set = vec![false; code.arrays.len()];
        for function in &code.functions {
            walk(function, &mut |inst| match *inst {
                Inst::Call { request, ref arguments, .. } => {
                    let next = requests.len();
                    requests.entry(request).or_insert((next, arguments.len()));
                }
                Inst::Load { array, .. } => is_used[array] = true,
                Inst::Store { array, value, .. } => {
                    is_used[array] = true;
                    is_set[array] |= code.graph.constant(value) != Some(0);
                }
                Inst::Let(value) if let Some(Pure::Lookup(table, _)) = code.graph.pure(value) => {
                    is_read[table] = true
                }
                _ => {}
            });
        }
        let (mut next, mut end) = (0, 0);
        let mut region = |last: i64| {
            let region = Region { first: next, mask: (last as usize + 1).next_power_of_two() - 1 };
            (next, end) = (next + last as usize + 1, end.max(region.first + region.mask + 1));
            region
        };
        let (mut arrays, mut state) = (vec![Region::default(); code.arrays.len()], 0);
        for is_cleared in [true, false] {
            let wanted = |&(number, array): &(usize, &Array)| {
                is_used[number] && (array.role != Role::Local && is_set[number]) == is_cleared
            };
            code.arrays
                .iter()
                .enumerate()
                .filter(wanted)
                .for_each(|(number, array)| arrays[number] = region(array.rows));
            state = if is_cleared { region(0).first } else { state };
        }
        let tables = code
            .graph
            .tables
            .iter()
            .zip(is_read)
            .map(|(table, is_read)| if is_read { region(table.last) } else { Region::default() });
        let tables = tables.collect();
        let mut requests: Vec<_> = requests.into_iter().collect();
        requests.sort_by_key(|&(_, (number, _))| number);
        let requests: Vec<_> =
            requests.into_iter().map(|(request, (_, arguments))| (request, arguments)).collect();
        let arguments =
            region(requests.iter().map(|&(_, arguments)| arguments as i64).max().unwrap_or(0)).first;
        let (link, entries) = (region(1).first, region(0).first);
        let slots = end.max(entries + draw_tables.entries.div_ceil(2) as usize);
        let steps = |function: usize| most_steps(&code.graph, &code.functions[function]);
        let longest = |stage| (0..copies).map(|copy| steps(function(stage, copy))).fold(1, u64::max);
        let longest_round = longest(Stage::Round);
        let others = [Stage::Start, Stage::Enter, Stage::Close, Stage::Report].map(longest);
        let longest_encounter = others.into_iter().fold(state as u64, u64::saturating_add);
        let (id, draw_tables) = (MADE.fetch_add(1, Ordering::Relaxed), draw_tables.all);
        Self {
            id,
            code,
            extras,
            draw_tables,
            copies,
            arrays,
            tables,
            requests,
            is_set,
            state,
            arguments,
            link,
            entries,
            slots,
            longest_round,
            longest_encounter,
        }
    }

    /// Which of the functions is a stage's for a wave.
    #[inline]
    pub(super) fn function(&self, stage: Stage, wave: usize) -> usize {
        function(stage, wave.min(self.copies - 1))
    }

    /// The slot of an array that has one row.
    #[inline]
    pub(super) fn slot(&self, array: ArrayId) -> usize {
        self.arrays[array].first + 1
    }

    pub(crate) fn request_number(&self, request: Request) -> u32 {
        self.requests.iter().position(|&(known, _)| known == request).unwrap_or(0) as u32
    }

    /// Memory before any fight: all 0 but the tables of constants.
    pub(super) fn blank_memory(&self) -> Vec<i64> {
        let mut memory = vec![0; self.slots];
        for (number, region) in self.tables.iter().enumerate().filter(|(_, region)| region.mask > 0) {
            let table = &self.code.graph.tables[TableId::new(number)];
            (0..=table.last).for_each(|index| memory[region.at(index)] = table.at(index));
        }
        memory
    }
}
