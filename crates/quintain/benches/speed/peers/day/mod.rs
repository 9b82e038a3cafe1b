//! `day/5e.rules`: a level-5 party through an adventuring day, or against six orcs.

mod attacks;
mod cast;
mod turns;

use std::hint::black_box;
use std::ops::Range;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::cast::{Caster, Dice, Kind, Save, cast};
use super::{Answer, Rng};

const MAX_ROUNDS: u64 = 30;

#[derive(Clone, Copy)]
struct Fighter<'a> {
    kind: &'a Kind,
    hp: i32,
    dead: bool,
    stable: bool,
    passes: i32,
    failures: i32,
    reaction: bool,
    shielded: bool,
    prone: bool,
    poisoned: i32,
    paralysed: i32,
    paralysis: (Save, i32),
    held_by: Option<u8>,
    blessed_by: Option<u8>,
    concentrating: i32,
    burnt: bool,
    breath_ready: bool,
    legendary_left: i32,
    resistances: i32,
    surges: i32,
    winds: i32,
    sneaked: bool,
    slots: [i32; 3],
    hit_dice: i32,
    recovered: bool,
}

impl<'a> Fighter<'a> {
    fn new(kind: &'a Kind) -> Self {
        Fighter {
            kind,
            hp: kind.hit_points,
            dead: false,
            stable: false,
            passes: 0,
            failures: 0,
            reaction: true,
            shielded: false,
            prone: false,
            poisoned: 0,
            paralysed: 0,
            paralysis: (Save::Con, 0),
            held_by: None,
            blessed_by: None,
            concentrating: 0,
            burnt: false,
            breath_ready: kind.breath.is_some(),
            legendary_left: kind.legendary.times,
            resistances: kind.resistances,
            surges: kind.surges,
            winds: kind.winds,
            sneaked: false,
            slots: kind.slots,
            hit_dice: kind.level,
            recovered: false,
        }
    }
    fn vitality(&self) -> f64 {
        f64::from(self.hp) / f64::from(self.kind.hit_points)
    }
    fn mend(&mut self, amount: i32) {
        self.hp = self.kind.hit_points.min(self.hp + amount);
        (self.passes, self.failures, self.stable) = (0, 0, false);
    }
    fn spend_lowest(&mut self) -> i32 {
        let slot = self.slots.iter().position(|&left| left > 0).expect("a slot");
        self.slots[slot] -= 1;
        slot as i32 + 1
    }
}

/// The party is `all[..party]` and the current wave is the rest. The vectors are sized once and reused.
struct Game<'a> {
    all: Vec<Fighter<'a>>,
    party: usize,
    order: Vec<(i32, usize)>,
    pool: Vec<usize>,
    round: u64,
    rng: Rng,
}

impl<'a> Game<'a> {
    fn d(&mut self, sides: i32) -> i32 {
        self.rng.random_range(1..=sides)
    }
    fn roll(&mut self, Dice(count, sides, plus): Dice) -> i32 {
        (0..count).map(|_| self.d(sides)).sum::<i32>() + plus
    }
    fn side(&self, a: bool) -> Range<usize> {
        if a { 0..self.party } else { self.party..self.all.len() }
    }
    fn standing(&self, a: bool) -> impl Iterator<Item = (usize, &Fighter<'a>)> {
        self.side(a).zip(&self.all[self.side(a)]).filter(|(_, x)| x.hp > 0)
    }
    fn allies(&self, who: usize) -> impl Iterator<Item = (usize, &Fighter<'a>)> {
        self.standing(who < self.party)
    }
    fn enemies(&self, who: usize) -> impl Iterator<Item = (usize, &Fighter<'a>)> {
        self.standing(who >= self.party)
    }
    fn bless(&mut self, who: usize) -> i32 {
        if self.all[who].blessed_by.is_some() { self.d(4) } else { 0 }
    }

    /// Whether the party wins, and in which round the fight ends.
    fn fight(&mut self, wave: &'a [Kind]) -> (bool, u64) {
        self.all.truncate(self.party);
        self.all.extend(wave.iter().map(Fighter::new));
        self.order.clear();
        for i in 0..self.all.len() {
            let initiative = self.d(20) + self.all[i].kind.dex;
            self.order.push((-initiative, i));
        }
        self.order.shuffle(&mut self.rng);
        self.order.sort_by_key(|turn| turn.0);
        for round in 1..=MAX_ROUNDS {
            self.round = round;
            for n in 0..self.order.len() {
                self.turn(self.order[n].1);
                let (a, b) = (self.standing(true).next().is_some(), self.standing(false).next().is_some());
                if !(a && b) {
                    return (a, round);
                }
            }
        }
        (false, MAX_ROUNDS)
    }

    fn rest(&mut self, fought: usize) {
        for x in self.all[..self.party].iter_mut().filter(|x| !x.dead) {
            let kind = x.kind;
            if x.hp == 0 {
                x.mend(1);
            }
            (x.concentrating, x.blessed_by, x.paralysed, x.poisoned) = (0, None, 0, 0);
            (x.prone, x.shielded, x.reaction) = (false, false, true);
            if !fought.is_multiple_of(kind.short_rest_every) {
                continue;
            }
            (x.surges, x.winds) = (kind.surges, kind.winds);
            while x.hit_dice > 0 && 4 * x.hp < 3 * kind.hit_points {
                x.hit_dice -= 1;
                x.hp = kind.hit_points.min(x.hp + self.rng.random_range(1..=kind.hit_die) + kind.con);
            }
            if kind.caster == Some(Caster::Wizard) && !x.recovered && x.slots[2] < kind.slots[2] {
                x.recovered = true;
                x.slots[2] += 1;
            }
        }
    }

    fn series(&mut self, party: &'a [Kind], waves: &'a [Vec<Kind>]) -> (bool, u64) {
        self.all.clear();
        self.all.extend(party.iter().map(Fighter::new));
        let mut rounds = 0;
        for (fought, wave) in waves.iter().enumerate() {
            if fought > 0 {
                self.rest(fought);
            }
            let (won, length) = self.fight(wave);
            rounds += length;
            if !won {
                return (false, rounds);
            }
        }
        (true, rounds)
    }
}

pub(crate) fn day(fights: u64) -> Vec<Answer> {
    play(true, fights as usize)
}

pub(crate) fn orcs(fights: u64) -> Vec<Answer> {
    play(false, fights as usize)
}

fn play(is_day: bool, fights: usize) -> Vec<Answer> {
    let (party, waves) = black_box(cast(is_day));
    let most = party.len() + waves.iter().map(Vec::len).max().unwrap_or(0);
    const CHUNK: usize = 250;
    let (wins, rounds) = (0..fights.div_ceil(CHUNK))
        .into_par_iter()
        .map(|chunk| {
            let mut game = Game {
                all: Vec::with_capacity(most),
                party: party.len(),
                order: Vec::with_capacity(most),
                pool: Vec::with_capacity(most),
                round: 0,
                rng: Rng::seed_from_u64(chunk as u64),
            };
            (0..CHUNK.min(fights - chunk * CHUNK))
                .map(|_| game.series(&party, &waves))
                .fold((0, 0), |(wins, rounds), (won, length)| (wins + u64::from(won), rounds + length))
        })
        .reduce(|| (0, 0), |x, y| (x.0 + y.0, x.1 + y.1));
    vec![Answer {
        fights: fights as u64,
        win_a: wins as f64 / fights as f64,
        rounds_mean: rounds as f64 / fights as f64,
    }]
}
