//! The most that one cell may ask of the engine.

/// Passes of `repeat`, `while` and `for i in …` loops, summed over one round of one fight.
pub const MAX_LOOP_PASSES: u32 = 10_000;
/// Fighters on one side at a time.
pub const MAX_FIGHTERS: usize = 100;
/// Rounds of a fight, or steps of a timeline.
pub const MAX_ROUNDS: u32 = 1_000_000;
/// The same, where each one is recorded.
pub const MAX_RECORDED_ROUNDS: u32 = 100_000;
/// Stats and values that each read the next.
pub const MAX_CHAIN: usize = 64;
