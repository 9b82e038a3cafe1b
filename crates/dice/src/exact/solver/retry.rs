//! Whole rolls that are made again until they pass a test.

use super::tree::Id;
use super::{Outcomes, Solver, Want};
use crate::exact::pools::again::REMAINDER;
use crate::exact::spread::{self, Spread};
use crate::exact::work::{ENTRY, mass, normalise, tidy};
use crate::term::limits;
use crate::{DiceError, Math};

/// The outcomes that stop the repeats, and those that do not.
type Parted = [Outcomes; 2];

impl Solver<'_> {
    pub(super) fn until(&mut self, id: Id, on: Math) -> Result<Outcomes, DiceError> {
        let totals = self.outcomes(self.part(id, 0), Want::Total)?;
        let goals = self.outcomes(self.part(id, 1), Want::Total)?;
        self.mix(goals, |solver, goal| {
            solver.work.spend(totals.len(), 30)?;
            let mut passing = Vec::new();
            for (total, chance) in &totals {
                if on.apply(&[total.clone(), goal.clone()])?.truth() {
                    passing.push((total.clone(), *chance));
                }
            }
            last_of_many(passing)
        })
    }

    pub(super) fn retry(&mut self, id: Id, adds: bool, want: Want) -> Result<Outcomes, DiceError> {
        let attempts = self.outcomes(self.part(id, 0), if adds { Want::Total } else { want })?;
        self.work.spend(attempts.len(), ENTRY)?;
        let mut parted = Parted::default();
        for (attempt, chance) in attempts {
            let (stops, roll) = limits::attempt(&attempt)?;
            parted[usize::from(!stops)].push((roll, chance));
        }
        let last = last_of_many(tidy(parted[0].clone()))?;
        if adds { self.added_up(parted) } else { Ok(last) }
    }

    fn added_up(&mut self, parted: Parted) -> Result<Outcomes, DiceError> {
        let [stops, goes_on] = parted.map(|outcomes| {
            let faces = outcomes.iter().map(|(total, chance)| Ok((limits::face(total)?, *chance)));
            faces.collect::<Result<Spread, DiceError>>().map(tidy)
        });
        let (goes_on, mut before, mut latest) = (goes_on?, Spread::new(), spread::certain(0));
        while mass(&latest) > REMAINDER {
            self.work.spend(latest.len(), ENTRY)?;
            self.work.hold_cells(2 * before.len())?;
            before.extend_from_slice(&latest);
            latest = spread::add(&latest, &goes_on, &mut self.work)?;
        }
        spread::add(&tidy(before), &stops?, &mut self.work).map(spread::to_values)
    }
}

/// What the last roll shows, from the chances that any one roll stops there.
fn last_of_many(mut stopping: Outcomes) -> Result<Outcomes, DiceError> {
    // Any rarer, and the cut tail of an explosion would show in the result.
    if normalise(&mut stopping) < 1e-6 {
        let cause = "this waits for a roll that comes up never, or less than once in a million";
        return Err(DiceError::new(cause, "stop on a result that the dice can reach"));
    }
    Ok(stopping)
}
