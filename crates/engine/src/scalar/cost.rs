//! What code costs to run one fight at a time. It is counted and never timed, and it never changes a result.

use crate::ir::{Graph, Inst, walk};
use crate::limits::MAX_LOOP_PASSES;

/// A branch that depends on dice is often guessed wrong, which costs as much as this many instructions.
const BRANCH: f64 = 8.0;
const DRAW: f64 = 12.0;
const CHOICE: f64 = 100.0;

/// How many passes a loop with no bound is taken to make.
const USUAL_PASSES: f64 = 4.0;

pub(crate) fn size(block: &[Inst]) -> usize {
    let mut size = 0;
    walk(block, &mut |_| size += 1);
    size
}

/// The instructions that a fight runs, if each branch is as likely to go one way as the other.
pub(crate) fn expected_steps(graph: &Graph, block: &[Inst]) -> f64 {
    let (mut steps, mut share) = (0.0, 1.0);
    for inst in block {
        let inner: f64 = inst.blocks().map(|inner| expected_steps(graph, inner)).sum();
        steps += share
            * match inst {
                Inst::If { .. } => BRANCH + inner / 2.0,
                Inst::Loop(it) => {
                    let times = graph.range(it.times);
                    let is_bounded =
                        times.high <= MAX_LOOP_PASSES.into() && graph.constant(it.test).is_some();
                    (inner + 2.0)
                        * if is_bounded { times.low.max(0).midpoint(times.high) as f64 } else { USUAL_PASSES }
                }
                Inst::Draw(_) | Inst::Lot { .. } => DRAW,
                Inst::Choose(_) => CHOICE,
                Inst::Sort { count } => 30.0 * graph.range(*count).high as f64,
                Inst::Declare(_) | Inst::Assume(_) => 0.0,
                _ => 1.0 + inner,
            };
        // A rule's early return is taken less often than not.
        if matches!(inst, Inst::If { then, .. } if matches!(then.last(), Some(Inst::Leave(_)))) {
            share *= 0.8;
        }
    }
    steps
}

/// The most instructions that a fight can run.
pub(super) fn most_steps(graph: &Graph, block: &[Inst]) -> u64 {
    let steps = |inst: &Inst| {
        let inner = inst.blocks().fold(1u64, |all, inner| all.saturating_add(most_steps(graph, inner)));
        let Inst::Loop(it) = inst else { return inner };
        inner.saturating_mul(graph.range(it.times).high.clamp(0, MAX_LOOP_PASSES.into()) as u64)
    };
    block.iter().map(steps).fold(0, u64::saturating_add)
}
