//! The two commonest sweeps, on plain arrays: the kept part of like dice, and two sets of them paired off.
//!
//! The state is just how many dice have shown a face so far. Each state has a row of running totals.

use std::ops::Range;

use super::binomial::{Binomials, hazards};
use super::plan::Pairing;
use super::readers::Scores;
use crate::DiceError;
use crate::exact::spread::{Spread, add_scaled, distance, from_cells};
use crate::exact::work::Work;

struct Rows {
    width: usize,
    /// The total that each row starts at.
    lowest: i64,
    cells: Vec<f64>,
    /// The part of each row that is not 0.
    live: Vec<Range<usize>>,
}

/// The rows of one pool's states, from none of its dice seen to all that matter.
#[derive(Clone, Copy)]
struct Ladder {
    first: usize,
    stride: usize,
    dice: usize,
    top: usize,
}

impl Rows {
    /// Room for the totals of so many scored dice, or `None` if they lie too far apart for plain arrays.
    fn new(
        rows: usize,
        scored: usize,
        die: &Spread,
        scores: &Scores,
        work: &mut Work,
    ) -> Result<Option<Self>, DiceError> {
        let (least, most) = scores.bounds(die.iter().map(|face| face.0));
        let width = distance(least, most).saturating_mul(scored).saturating_add(1);
        if distance(least, most) > 64 * die.len() + 1000
            || work.hold_cells(width.saturating_mul(rows)).is_err()
        {
            return Ok(None);
        }
        work.spend(width, rows)?;
        let lowest = least * scored as i64;
        let mut rows = Self { width, lowest, cells: vec![0.0; width * rows], live: vec![0..0; rows] };
        let zero = -lowest as usize;
        (rows.cells[zero], rows.live[0]) = (1.0, zero..zero + 1);
        Ok(Some(rows))
    }

    /// Moves each state up the ladder by the number of dice that show this face. `gain` is what the dice at
    /// some places add to the total. Going from the top down lets it be done in place.
    #[inline]
    fn deal(
        &mut self,
        ladder: Ladder,
        table: &Binomials,
        gain: impl Fn(Range<usize>) -> i64,
        work: &mut Work,
    ) -> Result<(), DiceError> {
        for seen in (0..ladder.top).rev() {
            let from = ladder.first + seen * ladder.stride;
            let live = self.live[from].clone();
            if live.is_empty() {
                continue;
            }
            let (chances, room) = (table.row(ladder.dice - seen), ladder.top - seen);
            work.spend(room + 1, live.len() / 2 + 8)?;
            let (before, after) = self.cells.split_at_mut((from + 1) * self.width);
            let source = &mut before[from * self.width..][live.clone()];
            for shown in 1..=room {
                let chance = if shown == room { chances[room..].iter().sum() } else { chances[shown] };
                if chance > 0.0 {
                    let start = (live.start as i64 + gain(seen..seen + shown)) as usize;
                    add_scaled(
                        &mut after[(shown * ladder.stride - 1) * self.width + start..],
                        source,
                        chance,
                    );
                    let target = &mut self.live[from + shown * ladder.stride];
                    let earlier = if Range::is_empty(target) { start } else { target.start };
                    *target = earlier.min(start)..target.end.max(start + source.len());
                }
            }
            source.iter_mut().for_each(|cell| *cell *= chances[0]);
            if chances[0] == 0.0 {
                self.live[from] = 0..0;
            }
        }
        Ok(())
    }

    /// The totals once every die is seen.
    fn last(&self) -> Spread {
        from_cells(self.lowest, &self.cells[self.cells.len() - self.width..])
    }
}

fn overlap(a: Range<usize>, b: &Range<usize>) -> i64 {
    a.end.min(b.end).saturating_sub(a.start.max(b.start)) as i64
}

/// The total of the dice at these places, counting from 0 at the highest.
pub(crate) fn kept(
    (dice, die): (usize, &Spread),
    places: Range<usize>,
    scores: &Scores,
    work: &mut Work,
) -> Result<Option<Spread>, DiceError> {
    // Start from the nearer end: the dice past the last place need no states.
    let (places, faces) = if places.end <= dice - places.start {
        (places, hazards(die.iter().copied().rev()))
    } else {
        (dice - places.end..dice - places.start, hazards(die.iter().copied()))
    };
    let Some(mut rows) = Rows::new(places.end + 1, places.len(), die, scores, work)? else { return Ok(None) };
    let mut table = Binomials::default();
    for (face, hazard) in faces {
        table.fill(dice, places.end, hazard, work)?;
        let (ladder, score) = (Ladder { first: 0, stride: 1, dice, top: places.end }, scores.of(face));
        rows.deal(ladder, &table, |shown| score * overlap(shown, &places), work)?;
    }
    Ok(Some(rows.last()))
}

/// The total of the attacking dice that win their pair.
pub(crate) fn paired(
    (attackers, attack): (usize, &Spread),
    (defenders, defence): (usize, &Spread),
    pairing: Pairing,
    scores: &Scores,
    work: &mut Work,
) -> Result<Option<Spread>, DiceError> {
    // Defenders past the last attacker meet nobody.
    let met = defenders.min(attackers);
    let Some(mut rows) = Rows::new((attackers + 1).saturating_mul(met + 1), attackers, attack, scores, work)?
    else {
        return Ok(None);
    };
    let mut table = Binomials::default();
    let mut blocks = hazards(defence.iter().copied().rev()).into_iter().peekable();
    for (face, hazard) in hazards(attack.iter().copied().rev()) {
        // First come all the defenders that this face cannot beat.
        while let Some((_, hazard)) =
            blocks.next_if(|block| block.0 >= face + i64::from(pairing.attacker_takes_ties))
        {
            table.fill(defenders, met, hazard, work)?;
            for seen in 0..attackers {
                let ladder = Ladder { first: seen * (met + 1), stride: 1, dice: defenders, top: met };
                rows.deal(ladder, &table, |_| 0, work)?;
            }
        }
        table.fill(attackers, attackers, hazard, work)?;
        let (score, end) = (scores.of(face), if face >= pairing.spare_wins_from { attackers } else { met });
        for blocked in 0..=met {
            let ladder = Ladder { first: blocked, stride: met + 1, dice: attackers, top: attackers };
            rows.deal(ladder, &table, |shown| score * overlap(shown, &(blocked..end)), work)?;
        }
    }
    // With every attacker seen, the defenders still to come change nothing.
    let (others, last) = rows.cells.split_at_mut((attackers * (met + 1) + met) * rows.width);
    others.chunks(rows.width).skip(attackers * (met + 1)).for_each(|row| add_scaled(last, row, 1.0));
    Ok(Some(rows.last()))
}
