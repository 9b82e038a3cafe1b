//! The mix of entrants that nothing beats: the Nash equilibrium of the matchups, by the simplex method.

const ROUNDING: f64 = 1e-11;

/// How often to pick each entrant, given each one's share of the points against each other one.
pub(super) fn mix(scores: &[Vec<f64>]) -> Vec<f64> {
    let count = scores.len();
    // Pick as much as possible in all, while no entrant's payoff against the picks passes 1. Adding 1 to
    // every score keeps payoffs positive and changes no choice. The last row is the objective.
    let mut tableau: Vec<Vec<f64>> =
        scores.iter().map(|row| row.iter().map(|score| score + 1.0).chain([1.0]).collect()).collect();
    tableau.push(std::iter::repeat_n(-1.0, count).chain([0.0]).collect());
    // Variables below `count` are picks, and the others slack.
    let mut in_columns: Vec<usize> = (0..count).collect();
    let mut in_rows: Vec<usize> = (count..2 * count).collect();

    let mut is_stalled = false;
    loop {
        // The steepest column is quickest. Bland's rule, lowest variable first, cannot go round in circles
        // when entrants tie.
        let gains = &tableau[count];
        let improving = (0..count).filter(|&column| gains[column] < -ROUNDING);
        let column = match is_stalled {
            true => improving.min_by_key(|&column| in_columns[column]),
            false => improving.min_by(|&one, &other| gains[one].total_cmp(&gains[other])),
        };
        let Some(column) = column else { break };
        let room = |row: usize| tableau[row][count] / tableau[row][column];
        let limits = (0..count).filter(|&row| tableau[row][column] > ROUNDING);
        let least = limits.clone().map(room).fold(f64::INFINITY, f64::min);
        let Some(row) = limits.filter(|&row| room(row) <= least + ROUNDING).min_by_key(|&row| in_rows[row])
        else {
            break;
        };
        is_stalled = least <= ROUNDING;
        pivot(&mut tableau, row, column);
        std::mem::swap(&mut in_rows[row], &mut in_columns[column]);
    }

    let mut picks = vec![0.0; count];
    for (row, &variable) in tableau.iter().zip(&in_rows) {
        if variable < count && row[count] > ROUNDING {
            picks[variable] = row[count];
        }
    }
    let total: f64 = picks.iter().sum();
    picks.iter().map(|pick| pick / total).collect()
}

fn pivot(tableau: &mut [Vec<f64>], row: usize, column: usize) {
    let mut pivot_row = std::mem::take(&mut tableau[row]);
    let pivot = std::mem::replace(&mut pivot_row[column], 1.0);
    pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
    for other in tableau.iter_mut().filter(|other| !other.is_empty()) {
        let factor = std::mem::take(&mut other[column]);
        other.iter_mut().zip(&pivot_row).for_each(|(entry, by)| *entry -= factor * by);
    }
    tableau[row] = pivot_row;
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn in_a_cycle_each_is_picked_in_proportion_to_the_margin_between_the_other_two() {
        let scores = [vec![0.5, 0.6, 0.2], vec![0.4, 0.5, 0.7], vec![0.8, 0.3, 0.5]];
        let expected = [2.0 / 6.0, 3.0 / 6.0, 1.0 / 6.0];
        assert!(mix(&scores).iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-9));
    }

    #[test]
    fn no_entrant_beats_the_mix_even_among_ties_and_certain_wins() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for trial in 0..300 {
            let (count, grain) = (2 + trial % 30, [2, 4, 1000][trial / 100]);
            let mut scores = vec![vec![0.5; count]; count];
            for (i, j) in (0..count).flat_map(|i| (0..i).map(move |j| (i, j))) {
                scores[i][j] = f64::from(rng.random_range(0..=grain)) / f64::from(grain);
                scores[j][i] = 1.0 - scores[i][j];
            }
            let picks = mix(&scores);
            for row in &scores {
                assert!(row.iter().zip(&picks).map(|(score, pick)| score * pick).sum::<f64>() < 0.5 + 1e-8);
            }
            assert!((picks.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
}
