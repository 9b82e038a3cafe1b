//! Explosions and rerolls, as changes to a bag.

use std::rc::Rc;

use super::bags::{Bag, Counts};
use crate::exact::spread::{self, Spread, scaled};
use crate::exact::work::{ENTRY, Merge, Work, mass, normalise, tidy};
use crate::term::limits::FaceTest;
use crate::{Cap, DiceError};

/// Each bag's explosions are followed until less than this is left, a hundredth of what a roll may lose.
pub(crate) const REMAINDER: f64 = 1e-14;

/// A die that can be thrown again, and the faces on which that happens.
pub(crate) struct Again {
    plain: Rc<Spread>,
    test: FaceTest,
    stops: Spread,
    goes_on: Spread,
}

/// The faces that fail the test, and those that pass.
fn divide(die: &Spread, test: FaceTest) -> [Spread; 2] {
    let (passing, failing) = die.iter().partition(|outcome| test.passes(outcome.0));
    [failing, passing]
}

impl Again {
    /// With no test, it is the top face.
    pub(crate) fn new(plain: Rc<Spread>, test: Option<FaceTest>) -> Self {
        let test = test.unwrap_or(FaceTest::equal_to(plain[plain.len() - 1].0));
        let [stops, goes_on] = divide(&plain, test);
        Self { plain, test, stops, goes_on }
    }

    pub(crate) fn reroll(&self, mut bag: Bag, once: bool, work: &mut Work) -> Result<Bag, DiceError> {
        if self.stops.is_empty() && !once {
            return Err(DiceError::endless("is rerolled"));
        }
        let fresh = if once { &self.plain } else { &self.stops };
        for die in &mut bag.kinds {
            work.spend(die.len() + fresh.len(), ENTRY / 2)?;
            let [mut kept, rerolled] = divide(die, self.test);
            kept.extend(scaled(fresh, mass(&rerolled) / mass(fresh)));
            *die = tidy(kept);
        }
        Ok(bag)
    }

    fn check(&self, cap: Cap) -> Result<(), DiceError> {
        if cap == Cap::None && self.stops.is_empty() { Err(DiceError::endless("explodes")) } else { Ok(()) }
    }

    /// Explodes into the same die, at most `depth` times.
    pub(crate) fn compound(
        &self,
        mut bag: Bag,
        cap: Cap,
        depth: usize,
        work: &mut Work,
    ) -> Result<Bag, DiceError> {
        self.check(cap)?;
        if depth == 0 {
            return Ok(bag);
        }
        let remainder = REMAINDER / bag.most().max(1) as f64;
        let mut extra = Vec::new();
        let mut going = spread::certain(0);
        for rolls in 1..=depth {
            let last = if rolls == depth { &self.plain } else { &self.stops };
            extra.extend(spread::add(&going, last, work)?);
            work.hold_cells(extra.len() * 4)?;
            going = spread::add(&going, &self.goes_on, work)?;
            if mass(&going) < remainder {
                break;
            }
        }
        work.spend(extra.len(), ENTRY / 2)?;
        let extra = tidy(extra);
        for die in &mut bag.kinds {
            let [mut quiet, exploding] = divide(die, self.test);
            quiet.extend(spread::add(&exploding, &extra, work)?);
            *die = tidy(quiet);
        }
        Ok(bag)
    }

    /// Explodes into new dice. They join the bag as three more kinds: those known to have stopped a chain,
    /// those known to have carried it on, and those that a cap left free to show anything.
    pub(crate) fn explode(
        &self,
        bag: &Bag,
        cap: Cap,
        most: usize,
        work: &mut Work,
    ) -> Result<Bag, DiceError> {
        self.check(cap)?;
        let mut bag = bag.split(bag.kinds.iter().map(|die| divide(die, self.test)).collect(), work)?;
        let exploding = |counts: &Counts| counts.iter().skip(1).step_by(2).sum::<u32>();
        let mut known: Merge<u32, Vec<([u32; 3], f64)>> = Merge::default();
        let mut fills = Vec::new();
        for (counts, chance) in &bag.fills {
            let extras = known.at(&exploding(counts));
            if extras.is_empty() {
                *extras = self.extra_dice(exploding(counts), cap, most, work)?;
            }
            work.spend(extras.len(), ENTRY)?;
            // Without a cap, the far tail is cut anyway, and these would only lengthen it.
            let worth_keeping = |share: f64| cap != Cap::None || chance * share > REMAINDER * 1e-6;
            for (extra, share) in extras.iter().filter(|extra| worth_keeping(extra.1)) {
                fills.push((counts.iter().chain(extra).copied().collect(), chance * share));
            }
            work.hold_entries(fills.len())?;
        }
        for die in [&self.stops, &self.goes_on, &self.plain] {
            let mut die = die.clone();
            normalise(&mut die);
            bag.kinds.push(die);
        }
        Bag { fills, ..bag }.merged(work)
    }

    /// Throws the dice that so many explosions bring, one at a time, and counts them by kind.
    fn extra_dice(
        &self,
        chains: u32,
        cap: Cap,
        most: usize,
        work: &mut Work,
    ) -> Result<Vec<([u32; 3], f64)>, DiceError> {
        let (stop, go_on) = (mass(&self.stops), mass(&self.goes_on));
        let mut done = Merge::default();
        // The dice by kind, and how many the chain in hand has had.
        let mut going = vec![(([0u32; 3], 0u32), 1.0)];
        while mass(&going) > REMAINDER {
            let mut next = Merge::default();
            for (([stopped, carried, free], length), chance) in going {
                let owed = chains - stopped - free;
                let allowed = most.saturating_sub(match cap {
                    Cap::Limit => (stopped + carried) as usize,
                    _ => length as usize,
                });
                if owed == 0 || allowed == 0 {
                    done.add(&[stopped, carried, free], chance, work)?;
                } else if cap == Cap::Limit && allowed <= owed as usize {
                    done.add(&[stopped, carried, allowed as u32], chance, work)?;
                } else if allowed == 1 {
                    next.add(&([stopped, carried, free + 1], 0), chance, work)?;
                } else {
                    let length = if cap == Cap::Depth { length + 1 } else { 0 };
                    next.add(&([stopped + 1, carried, free], 0), chance * stop, work)?;
                    next.add(&([stopped, carried + 1, free], length), chance * go_on, work)?;
                }
            }
            going = next.entries;
        }
        Ok(done.entries)
    }
}
