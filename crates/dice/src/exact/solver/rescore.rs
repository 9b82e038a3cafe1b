//! Lowers what is done to each die on its own: a bonus, a filter, or a new score.

use super::lower::{Lowering, Pool, faces_of};
use super::tree::Id;
use super::{Halt, Solver, Want};
use crate::exact::pools::plan::Stream;
use crate::exact::pools::readers::Scores;
use crate::exact::spread::{self, Spread};
use crate::exact::work::{ENTRY, mass, tidy};
use crate::term::limits::{self, FaceTest};
use crate::{DiceError, Math, Term, Value};

/// What becomes of a die that shows some face.
struct Fate {
    /// The faces that it may go on to show.
    shows: Spread,
    /// The chance that it leaves the pool instead.
    leaves: f64,
}

impl Fate {
    fn of(face: Option<i64>) -> Self {
        Self { shows: face.map_or(Vec::new(), spread::certain), leaves: f64::from(face.is_none()) }
    }
}

impl<'t> Lowering<'_, 't> {
    pub(super) fn add_each(&mut self, id: Id) -> Result<Pool, Halt> {
        let pool = self.pool(self.solver.part(id, 0), false)?;
        let amount = limits::face(&self.number(id, 1)?)?;
        let raised = |face: i64| limits::face(&Value::Int(face + amount));
        let faces = self.plan.faces(pool.stream, &mut self.solver.work)?;
        if matches!(pool.scores, Scores::Faces)
            && faces.iter().all(|&face| raised(face).is_ok())
            && self.plan.shift(pool.stream, amount)
        {
            return Ok(pool);
        }
        self.rescore(id, pool, false, &mut |_, face| Ok(Fate::of(Some(raised(face)?))))
    }

    pub(super) fn filter(&mut self, id: Id, on: Math) -> Result<Pool, Halt> {
        let pool = self.pool(self.solver.part(id, 0), false)?;
        let test = FaceTest::new(on, &self.number(id, 1)?)?;
        self.rescore(id, pool, true, &mut |_, face| Ok(Fate::of(test.passes(face).then_some(face))))
    }

    pub(super) fn each_die(&mut self, id: Id) -> Result<Pool, Halt> {
        let node = &self.solver.nodes[id];
        let (parts, die) = (node.parts.clone(), node.bound);
        let same_dice = matches!(node.term, Term::EachDie { var, score, .. } if **score == Term::Var(*var));
        let (filter, score) = ((parts.len() == 3).then_some(parts[1]), parts[parts.len() - 1]);
        let open = |solver: &mut Solver| parts[1..].iter().find_map(|&part| solver.open_name(part));
        if let Some(named) = self.solver.given(die, Value::Int(0), open) {
            return Err(self.solver.needs(named, Want::Value));
        }
        let pool = self.pool(parts[0], false)?;
        self.rescore(id, pool, same_dice, &mut |solver, face| {
            solver.given(die, Value::Int(face), |solver| {
                let verdicts =
                    filter.map_or(Ok(vec![(true.into(), 1.0)]), |test| solver.outcomes(test, Want::Total))?;
                let (passes, fails): (Vec<_>, Vec<_>) =
                    verdicts.into_iter().partition(|verdict| verdict.0.truth());
                let scores = if passes.is_empty() {
                    Vec::new()
                } else {
                    faces_of(solver.outcomes(score, Want::Total)?)?
                };
                Ok(Fate { shows: spread::scaled(&scores, mass(&passes)).collect(), leaves: mass(&fails) })
            })
        })
    }

    /// `same_dice` is whether those that stay are untouched, and so can still be thrown again.
    fn rescore(
        &mut self,
        id: Id,
        pool: Pool,
        same_dice: bool,
        fate: &mut dyn FnMut(&mut Solver<'t>, i64) -> Result<Fate, DiceError>,
    ) -> Result<Pool, Halt> {
        let faces = self.plan.faces(pool.stream, &mut self.solver.work)?;
        self.solver.work.spend(faces.len(), 2 * ENTRY)?;
        let fates: Result<Vec<Fate>, _> =
            faces.iter().map(|&face| fate(self.solver, pool.scores.of(face))).collect();
        if let Some(bags) = self.plan.take(pool.stream) {
            let (fates, mut changed) = (fates?, Vec::new());
            for bag in bags {
                let mut divided = Vec::new();
                for die in &bag.kinds {
                    let (mut shows, mut leaves) = (Vec::new(), 0.0);
                    for &(face, chance) in die {
                        let fate = &fates[faces.partition_point(|&other| other < face)];
                        self.solver.work.spend(fate.shows.len() + 1, ENTRY / 2)?;
                        shows.extend(spread::scaled(&fate.shows, chance));
                        self.solver.work.hold_cells(2 * shows.len())?;
                        leaves += chance * fate.leaves;
                    }
                    divided.push([tidy(shows), tidy(vec![(0, leaves)])]);
                }
                let mut bag = bag.split(divided, &mut self.solver.work)?;
                bag.kinds.iter_mut().skip(1).step_by(2).for_each(Vec::clear);
                bag.plain = bag.plain.filter(|_| same_dice);
                changed.push(bag.merged(&mut self.solver.work)?);
            }
            return Ok(self.push(Stream::Dice(changed)));
        }
        // A stream cannot throw more dice, and an error may come from a face that never gets this far.
        let certain = |fate: &Fate| fate.shows.len() + usize::from(fate.leaves > 0.0) == 1;
        let Some(fates) = fates.ok().filter(|fates| fates.iter().all(certain)) else {
            return Err(self.solver.needs(self.solver.part(id, 0), Want::Value));
        };
        let table: Vec<(i64, i64)> = faces
            .iter()
            .zip(&fates)
            .filter_map(|(&face, fate)| Some((face, fate.shows.first()?.0)))
            .collect();
        let stream = match table.len() < faces.len() {
            true => self.plan.push(Stream::Filter(pool.stream, table.iter().map(|entry| entry.0).collect())),
            false => pool.stream,
        };
        let untouched = table.iter().all(|(face, score)| face == score);
        Ok(Pool { stream, scores: if untouched { Scores::Faces } else { Scores::Table(table.into()) } })
    }
}
