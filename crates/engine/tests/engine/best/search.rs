//! Small games written at random, against a search over every policy and a search over every course of play.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::score;
use crate::game::Game;

/// Each fighter has some hit points. On a turn an option hits with a chance in six, and costs its user on a miss.
#[derive(Clone, Copy)]
struct Duel {
    hit_points: [i64; 2],
    /// By side, then false and true: the highest face that hits, the damage, and what a miss costs.
    options: [[[i64; 3]; 2]; 2],
    rounds: u32,
}

impl Duel {
    fn random(seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let options =
            [(); 2].map(|()| [(); 2].map(|()| [0..=5, 1..=2, 0..=1].map(|range| rng.random_range(range))));
        Self {
            hit_points: [2, rng.random_range(1..=2)],
            options,
            rounds: [1, 2, 3, 7, 400][rng.random_range(0..5u32) as usize],
        }
    }

    fn game(&self, tactics: [&str; 2]) -> Game {
        let rules = "stat hit_points = 1
            stat seat = 1
            stat bold = false
            stat odds = [0, 0]
            stat damage = [0, 0]
            stat cost = [0, 0]
            track hp = hit_points
            down when hp <= 0
            initiative = -seat
            on turn {
                let option = 1 + bold
                if d6 <= odds[option] { enemy.hp -= damage[option] } else { hp -= cost[option] }
            }";
        let stats = |side: usize| {
            let [odds, damage, cost] = [0, 1, 2].map(|part| self.options[side].map(|option| option[part]));
            let (hit_points, tactic) = (self.hit_points[side], tactics[side]);
            format!(
                "hit_points = {hit_points} | seat = {side} | bold = {tactic} | odds = {odds:?} | damage = {damage:?} | cost = {cost:?}"
            )
        };
        Game::new(rules).a(1, &stats(0)).b(1, &stats(1)).rounds(self.rounds)
    }

    /// Side a's score, by going through the turns from the last. `pick` is given what each option is worth.
    fn score(&self, pick: impl Fn(usize, [i64; 2], [f64; 2]) -> f64) -> f64 {
        let mut later = [[0.5; 3]; 3];
        for side in (0..2 * self.rounds as usize).rev().map(|turn| turn % 2) {
            let worth = |[a, b]: [i64; 2]| {
                if a <= 0 {
                    0.0
                } else if b <= 0 {
                    1.0
                } else {
                    later[a as usize][b as usize]
                }
            };
            later = [0, 1, 2].map(|a| {
                [0, 1, 2].map(|b| {
                    let after =
                        |who: usize, lost: i64| worth(if who == 0 { [a - lost, b] } else { [a, b - lost] });
                    let worths = self.options[side].map(|[odds, damage, cost]| {
                        (odds as f64 * after(1 - side, damage) + (6 - odds) as f64 * after(side, cost)) / 6.0
                    });
                    pick(side, [a, b], worths)
                })
            });
        }
        later[self.hit_points[0] as usize][self.hit_points[1] as usize]
    }

    /// A policy is a bit for each pair of hit points.
    fn score_of(&self, policies: [u32; 2]) -> f64 {
        self.score(|side, [a, b], worths| worths[(policies[side] >> ((2 * a + b + 1) % 4) & 1) as usize])
    }
}

#[test]
fn random_games_agree_with_a_search_over_every_course_of_play() {
    for duel in (0..40).map(Duel::random) {
        let both = duel.score(|side, _, [no, yes]| if side == 0 { no.max(yes) } else { no.min(yes) });
        let only_a = duel.score(|side, _, [no, yes]| if side == 0 { no.max(yes) } else { yes });
        let only_b = duel.score(|side, _, [no, yes]| if side == 0 { no } else { no.min(yes) });
        assert!((duel.game(["best", "best"]).best_score() - both).abs() < 1e-9);
        assert!((score(&duel.game(["best", "true"]).exactly()) - only_a).abs() < 1e-9);
        assert!((score(&duel.game(["false", "best"]).exactly()) - only_b).abs() < 1e-9);
    }
}

#[test]
fn random_games_agree_with_a_search_over_every_policy() {
    // Where every option can end the fight, time does not run out, and some policy of the hit points alone is best.
    let ends = |duel: &Duel| duel.options.iter().flatten().all(|&[odds, _, cost]| odds + cost > 0);
    for duel in (100..160).map(Duel::random).filter(ends).map(|duel| Duel { rounds: 300, ..duel }) {
        let worst = |a| (0..16).map(|b| duel.score_of([a, b])).fold(1.0, f64::min);
        let best = (0..16).map(worst).fold(0.0, f64::max);
        assert!((score(&duel.game(["best", "best"]).exactly()) - best).abs() < 1e-9);
    }
}
