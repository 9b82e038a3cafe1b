//! The most that one cell may ask of the engine.

/// Passes of a `repeat`, a `while` or a `for` over a range, with those of all such loops inside it.
pub(crate) const MAX_LOOP_PASSES: u32 = 10_000;

/// Expressions and statements in one cell, with every rule inlined.
pub(crate) const MAX_STEPS: u32 = 1_000_000;

/// Expressions and statements inside one another, across calls. It keeps the compiler's stack small.
pub(crate) const MAX_DEPTH: u32 = 400;

/// Stats, tracks and measures, summed over the fighters of every wave.
pub(crate) const MAX_MEMORY: i64 = 4_000_000;
/// Fighters on one side at a time.
pub const MAX_FIGHTERS: usize = 100;
/// Rounds of a fight, or steps of a timeline.
pub const MAX_ROUNDS: u32 = 1_000_000;
/// The same, where each one is recorded.
pub const MAX_RECORDED_ROUNDS: u32 = 100_000;
/// Stats and values that each read the next.
pub(crate) const MAX_CHAIN: usize = 64;

/// The states of an exact solution at any one roll, and in all.
pub(crate) const MAX_EXACT_STATES_AT_ONCE: usize = 500_000;
pub(crate) const MAX_EXACT_STATES: usize = 4_000_000;
/// The steps from one such state to another.
pub(crate) const MAX_EXACT_STEPS: usize = 30_000_000;
/// The states of a game with choices, and the steps that solving it may go through.
pub(crate) const MAX_GAME_STATES: usize = 6_000_000;
pub(crate) const MAX_GAME_WORK: u64 = 6_000_000_000;
/// In units of a nanosecond or two, but counted, so that every machine refuses the same fights.
pub(crate) const MAX_EXACT_WORK: u64 = 6_000_000_000;

/// Lines of a trace. The fight is still played to its end.
pub(crate) const MAX_TRACE_LINES: usize = 100_000;
