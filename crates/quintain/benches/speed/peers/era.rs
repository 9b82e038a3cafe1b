//! The `era`, `pain-threshold`, `cardio` and `trauma` modules, for a duel and for parties.

use std::cmp::Reverse;

use rand::RngExt;

use super::{Answer, Dice, MAX_ROUNDS, Rng, die, play};

const MOST_DICE: usize = 4;
const FATIGUE: [i32; 8] = [0, 1, 2, 4, 8, 16, 32, 64];
const PENALTY: [i32; 8] = [0, 0, 0, -1, -2, -3, -4, -5];

#[derive(Clone, Copy)]
struct Stats {
    hit_points: i32,
    stamina: i32,
    pain_threshold: i32,
    weapon: Dice,
    armor: Dice,
    bonus: i32,
    skill: i32,
    shield: i32,
    reach: i32,
    dodges: bool,
    attacks: u32,
    endurance: i32,
    load: i32,
    effort: usize,
}

const FIGHTER: Stats = Stats {
    hit_points: 21,
    stamina: 30,
    pain_threshold: 5,
    weapon: Dice(2, 10),
    armor: Dice(2, 8),
    bonus: 0,
    skill: 0,
    shield: 0,
    reach: 0,
    dodges: false,
    attacks: 2,
    endurance: 12,
    load: 14,
    effort: 3,
};
#[rustfmt::skip]
const ROGUE: Stats = Stats {
    hit_points: 22, stamina: 16, pain_threshold: 3, weapon: Dice(2, 8), armor: Dice(2, 6), load: 10, skill: 1,
    ..FIGHTER
};
#[rustfmt::skip]
const KNIGHT: Stats = Stats {
    hit_points: 26, stamina: 24, pain_threshold: 4, weapon: Dice(2, 8), armor: Dice(3, 6), bonus: 1, skill: 1,
    shield: 3, endurance: 15, load: 11, attacks: 3, effort: 4, ..FIGHTER
};
#[rustfmt::skip]
const GIANT: Stats = Stats {
    hit_points: 45, stamina: 20, pain_threshold: 3, weapon: Dice(3, 12), armor: Dice(1, 10), skill: 2,
    reach: 1, dodges: true, endurance: 13, load: 16, attacks: 1, ..FIGHTER
};
const RANGER: Stats =
    Stats { weapon: Dice(2, 8), shield: 3, skill: 1, endurance: 16, load: 10, effort: 4, ..FIGHTER };
#[rustfmt::skip]
const HOUND: Stats = Stats {
    hit_points: 16, stamina: 12, pain_threshold: 4, weapon: Dice(2, 8), armor: Dice(3, 6), reach: 1,
    dodges: true, load: 8, attacks: 1, ..FIGHTER
};

/// `duel.toml`.
pub(crate) fn duel(fights: u64) -> Vec<Answer> {
    vec![play(fights, [FIGHTER, ROGUE], one_on_one)]
}

/// `giant.toml`.
pub(crate) fn giant(fights: u64) -> Vec<Answer> {
    vec![play(fights, [KNIGHT, GIANT], one_on_one)]
}

/// `party.toml`.
pub(crate) fn party(fights: u64) -> Vec<Answer> {
    vec![hunt::<2>(fights, 1), hunt::<3>(fights, 1), hunt::<4>(fights, 1)]
}

/// `melee.toml`.
pub(crate) fn melee(fights: u64) -> Vec<Answer> {
    vec![hunt::<12>(fights, 4)]
}

fn hunt<const FIGHTERS: usize>(fights: u64, rangers: usize) -> Answer {
    let stats: [Stats; FIGHTERS] = std::array::from_fn(|who| if who < rangers { RANGER } else { HOUND });
    play(fights, stats, |stats, rng| side_on_side(stats, rangers, rng))
}

struct Fighter<'a> {
    stats: &'a Stats,
    hp: i32,
    stamina: i32,
    breath: i32,
    spent: i32,
    stunned: bool,
    down: bool,
}

impl<'a> Fighter<'a> {
    fn new(stats: &'a Stats) -> Self {
        let &Stats { hit_points: hp, stamina, endurance, .. } = stats;
        Self { stats, hp, stamina, breath: 5 * endurance, spent: endurance / 2, stunned: false, down: false }
    }

    fn cost(&self, points: i32) -> i32 {
        points * ((self.stats.load + 1) / 2)
    }

    fn level(&self, spent: i32) -> usize {
        let endurance = self.stats.endurance;
        if spent < endurance {
            usize::from(spent >= endurance / 2)
        } else {
            (spent / endurance + 1).min(7) as usize
        }
    }

    fn exert(&mut self, points: i32) -> i32 {
        self.spent += self.cost(points);
        PENALTY[self.level(self.spent)]
    }

    fn willing(&self) -> bool {
        self.breath > 0 && self.level(self.spent + self.cost(2)) <= self.stats.effort
    }

    /// A stun costs the turn, and ends there.
    fn attacks(&mut self) -> u32 {
        if std::mem::take(&mut self.stunned) { 0 } else { self.stats.attacks }
    }

    fn attack(&mut self, foe: &mut Self, rng: &mut Rng) {
        let penalty = self.exert(2);
        let guard = if foe.stats.dodges { foe.exert(2) } else { foe.exert(1) + foe.stats.shield };
        let defence = foe.stats.skill + guard - if foe.stunned { 5 } else { 0 };
        if check(rng) + self.stats.skill + penalty >= check(rng) + defence {
            let (blow, soak) = (sorted(self.stats.weapon, rng), sorted(foe.stats.armor, rng));
            let faces = blow[..self.stats.weapon.0].iter().map(|face| face + self.stats.bonus + penalty);
            foe.hurt(faces.zip(soak).map(|(face, soak)| if face > soak { face } else { 0 }).sum(), rng);
        }
    }

    fn hurt(&mut self, damage: i32, rng: &mut Rng) {
        let soaked = damage.min(self.stats.pain_threshold).min(self.stamina);
        let lost = damage - soaked;
        self.stamina -= soaked;
        self.hp -= lost;
        if self.hp <= 0 {
            self.down = true;
        } else if 3 * lost >= self.stats.hit_points && check(rng) > self.stats.endurance {
            self.stunned = true;
            self.down = 3 * lost >= 2 * self.stats.hit_points;
        }
    }

    fn end_round(&mut self) {
        let (level, endurance) = (self.level(self.spent), self.stats.endurance);
        let recovery = [endurance / 2, endurance / 4, 1, 0][level.min(3)];
        self.breath = (self.breath + recovery - FATIGUE[level]).min(5 * endurance);
        self.spent = endurance / 2;
        self.down |= self.breath <= 0;
    }
}

fn check(rng: &mut Rng) -> i32 {
    die(rng, 10) + die(rng, 10)
}

/// Highest first, then zeros. Each face is passed down the row without a branch.
fn sorted(Dice(count, sides): Dice, rng: &mut Rng) -> [i32; MOST_DICE] {
    let mut faces = [0; MOST_DICE];
    for _ in 0..count {
        let mut face = die(rng, sides);
        for held in &mut faces {
            (*held, face) = (face.max(*held), face.min(*held));
        }
    }
    faces
}

fn one_on_one(stats: &[Stats; 2], rng: &mut Rng) -> (bool, u32) {
    let (mut a, mut b) = (Fighter::new(&stats[0]), Fighter::new(&stats[1]));
    for round in 1..=MAX_ROUNDS {
        let a_first = stats[0].reach > stats[1].reach || stats[0].reach == stats[1].reach && rng.random();
        for a_acts in [a_first, !a_first] {
            let (me, foe) = if a_acts { (&mut a, &mut b) } else { (&mut b, &mut a) };
            for _ in 0..me.attacks() {
                if !me.willing() {
                    break;
                }
                me.attack(foe, rng);
                if foe.down {
                    return (a_acts, round);
                }
            }
        }
        a.end_round();
        b.end_round();
        if a.down || b.down {
            return (!a.down, round);
        }
    }
    (false, MAX_ROUNDS)
}

fn side_on_side<const N: usize>(stats: &[Stats; N], on_side_a: usize, rng: &mut Rng) -> (bool, u32) {
    let mut fighters = stats.each_ref().map(Fighter::new);
    let (a, b) = fighters.split_at_mut(on_side_a);
    let beaten = |side: &[Fighter]| side.iter().all(|fighter| fighter.down);
    for round in 1..=MAX_ROUNDS {
        let mut order: [_; N] = std::array::from_fn(|who| (stats[who].reach, rng.random::<u32>(), who));
        order.sort_unstable_by_key(|&(reach, lot, _)| Reverse(i64::from(reach) << 32 | i64::from(lot)));
        for (_, _, who) in order {
            let (me, foes) =
                if who < on_side_a { (&mut a[who], &mut *b) } else { (&mut b[who - on_side_a], &mut *a) };
            if me.down {
                continue;
            }
            for _ in 0..me.attacks() {
                match foes.iter_mut().find(|foe| !foe.down) {
                    Some(foe) if me.willing() => me.attack(foe, rng),
                    _ => break,
                }
            }
            if beaten(foes) {
                return (who < on_side_a, round);
            }
        }
        a.iter_mut().chain(&mut *b).filter(|fighter| !fighter.down).for_each(Fighter::end_round);
        if beaten(a) || beaten(b) {
            return (!beaten(a), round);
        }
    }
    (false, MAX_ROUNDS)
}
