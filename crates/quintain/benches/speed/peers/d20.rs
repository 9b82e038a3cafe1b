//! The `d20` and `hit-points` modules, for a duel and for crowds.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Answer, Dice, MAX_ROUNDS, Rng, die, play};

struct Stats {
    hit_points: i32,
    weapon: Dice,
    bonus: i32,
    skill: i32,
    ac: i32,
    initiative: i32,
}

/// `d20.toml`.
pub(crate) fn levels(fights: u64) -> Vec<Answer> {
    let cell = |level: i32| {
        let fighter = Stats {
            hit_points: 6 + 6 * level,
            weapon: Dice(1, 8),
            bonus: 3,
            skill: 5,
            ac: 18,
            initiative: 0,
        };
        let barbarian = Stats {
            hit_points: 8 + 7 * level,
            weapon: Dice(2, 6),
            bonus: 3,
            skill: 5,
            ac: 14,
            initiative: 2,
        };
        play(fights, [fighter, barbarian], fight)
    };
    [1, 5, 9].map(cell).into()
}

fn fight(stats: &[Stats; 2], rng: &mut Rng) -> (bool, u32) {
    let mut hp = [stats[0].hit_points, stats[1].hit_points];
    let lead = die(rng, 20) + stats[0].initiative - die(rng, 20) - stats[1].initiative;
    let first = usize::from(lead < 0 || lead == 0 && rng.random());
    for round in 1..=MAX_ROUNDS {
        for me in [first, 1 - first] {
            hp[1 - me] -= attack(&stats[me], &stats[1 - me], rng);
            if hp[1 - me] <= 0 {
                return (me == 0, round);
            }
        }
    }
    (false, MAX_ROUNDS)
}

/// `crowd-20.toml` and `crowd-100.toml`, with twice as many in all as on a side.
pub(crate) fn crowd<const ALL: usize>(fights: u64) -> Vec<Answer> {
    let guard = Stats { hit_points: 16, weapon: Dice(1, 8), bonus: 2, skill: 4, ac: 16, initiative: 1 };
    let orc = Stats { hit_points: 15, weapon: Dice(1, 12), bonus: 3, skill: 5, ac: 13, initiative: 1 };
    vec![play(fights, [guard, orc], melee::<ALL>)]
}

/// Everyone strikes the first enemy standing, so a side falls in order and a round costs one step a fighter.
fn melee<const ALL: usize>(stats: &[Stats; 2], rng: &mut Rng) -> (bool, u32) {
    let side = |who: usize| usize::from(who >= ALL / 2);
    let mut order: [(i32, usize); ALL] =
        std::array::from_fn(|who| (-die(rng, 20) - stats[side(who)].initiative, who));
    order.shuffle(rng);
    order.sort_by_key(|turn| turn.0);
    let (mut front, mut hp) = ([0, ALL / 2], [stats[0].hit_points, stats[1].hit_points]);
    for round in 1..=MAX_ROUNDS {
        for &(_, who) in &order {
            let (own, other) = (side(who), 1 - side(who));
            if who < front[own] {
                continue;
            }
            hp[other] -= attack(&stats[own], &stats[other], rng);
            if hp[other] <= 0 {
                (front[other], hp[other]) = (front[other] + 1, stats[other].hit_points);
                if front[other] == (other + 1) * ALL / 2 {
                    return (own == 0, round);
                }
            }
        }
    }
    (false, MAX_ROUNDS)
}

fn attack(me: &Stats, foe: &Stats, rng: &mut Rng) -> i32 {
    let Dice(count, sides) = me.weapon;
    let count = match die(rng, 20) {
        20 => 2 * count,
        natural if natural > 1 && natural + me.skill >= foe.ac => count,
        _ => return 0,
    };
    ((0..count).map(|_| die(rng, sides)).sum::<i32>() + me.bonus).max(0)
}
