//! Dice and cards that carry symbols, solved one face at a time by how many of each symbol have come up.

use super::binomial::{Binomials, copies_and_rest, hazards};
use crate::exact::work::{Merge, Work, tidy};
use crate::term::cards::symbols;
use crate::{DiceError, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Deal {
    Thrown,
    /// Without replacement, so the weights are numbers of copies.
    Drawn,
}

pub(crate) fn solve(
    count: usize,
    faces: &[(&Value, f64)],
    deal: Deal,
    work: &mut Work,
) -> Result<Vec<(Value, f64)>, DiceError> {
    work.spend(faces.len(), 200)?;
    let faces = faces.iter().map(|&(face, weight)| Ok((symbols([face])?, weight)));
    let faces = tidy(faces.collect::<Result<Vec<_>, DiceError>>()?);
    let mut names: Vec<&Value> = faces.iter().flat_map(|face| &face.0).collect();
    names.sort_unstable();
    names.dedup();
    // A state is the number of each symbol so far, and then the dice still to come.
    let mut states = vec![([vec![0; names.len()], vec![count]].concat(), 1.0)];
    let mut table = Binomials::default();
    let weights = faces.iter().map(|face| (0, face.1));
    let odds = if deal == Deal::Drawn { copies_and_rest(weights) } else { hazards(weights) };
    for ((face, _), (_, odds)) in faces.iter().zip(odds) {
        match deal {
            Deal::Drawn => table.fill_drawn(count, odds, work)?,
            Deal::Thrown => table.fill(count, count, odds, work)?,
        }
        let places: Vec<usize> =
            face.iter().map(|symbol| names.partition_point(|name| *name < symbol)).collect();
        let mut next = Merge::default();
        for (mut state, chance) in states {
            let left = state[names.len()];
            work.spend(left + 1, 2 * (state.len() + places.len()))?;
            work.hold_cells(next.entries.len().saturating_mul(state.len()))?;
            for (showing, share) in table.row(left).iter().enumerate() {
                state[names.len()] = left - showing;
                next.add(&state, chance * share, work)?;
                places.iter().for_each(|&place| state[place] += 1);
            }
        }
        states = next.entries;
    }
    let size =
        states.iter().flat_map(|state| &state.0).fold(0usize, |size, count| size.saturating_add(*count));
    work.spend(size, 30)?;
    work.hold_cells(size.saturating_mul(3))?;
    let listed = |counts: &[usize]| {
        Value::List(
            names.iter().zip(counts).flat_map(|(&name, &n)| std::iter::repeat_n(name.clone(), n)).collect(),
        )
    };
    Ok(tidy(states.iter().map(|(counts, chance)| (listed(counts), *chance)).collect()))
}
