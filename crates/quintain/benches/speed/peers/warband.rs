//! `warband.rules`, for two warbands of seven.

use std::ops::Range;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Answer, MAX_ROUNDS, Rng, die, play};

const SIDE: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Fighter,
    Archer,
    Priest,
    Witch,
    Beast,
}

#[derive(Clone, Copy)]
struct Stats {
    role: Role,
    wounds: i32,
    speed: i32,
    attacks: i32,
    hits_on: i32,
    strength: i32,
    toughness: i32,
    saves_on: i32,
    nerve: i32,
    venom: bool,
}

#[derive(Clone, Copy, Default)]
struct Model {
    left: i32,
    stunned: bool,
    poisoned: bool,
    warded: bool,
    fled: bool,
    unloaded: bool,
    prayed: i32,
    frenzy: i32,
}

struct Table<'a> {
    stats: &'a [Stats; 2 * SIDE],
    models: [Model; 2 * SIDE],
    rng: &'a mut Rng,
}

/// `warband.toml`.
pub(crate) fn skirmish(fights: u64) -> Vec<Answer> {
    #[rustfmt::skip]
    let base = Stats { role: Role::Fighter, wounds: 2, speed: 3, attacks: 1, hits_on: 4, strength: 3, toughness: 3, saves_on: 7, nerve: 7, venom: false };
    #[rustfmt::skip]
    let [captain, priest, soldier, archer, witch, troll, ghoul] = [
        Stats { wounds: 4, speed: 4, attacks: 3, hits_on: 3, strength: 4, toughness: 4, saves_on: 4, nerve: 9, ..base },
        Stats { role: Role::Priest, wounds: 3, saves_on: 5, nerve: 8, ..base },
        Stats { saves_on: 5, ..base },
        Stats { role: Role::Archer, attacks: 2, strength: 4, saves_on: 6, ..base },
        Stats { role: Role::Witch, wounds: 3, speed: 4, nerve: 8, ..base },
        Stats { role: Role::Beast, wounds: 6, speed: 1, attacks: 2, strength: 5, toughness: 5, saves_on: 6, nerve: 5, ..base },
        Stats { attacks: 2, venom: true, nerve: 6, ..base },
    ];
    let all = [
        captain, priest, soldier, soldier, soldier, archer, archer, witch, troll, ghoul, ghoul, ghoul, ghoul,
        ghoul,
    ];
    vec![play(fights, all, fight)]
}

fn fight(stats: &[Stats; 2 * SIDE], rng: &mut Rng) -> (bool, u32) {
    let mut table =
        Table { stats, models: stats.map(|stats| Model { left: stats.wounds, ..Model::default() }), rng };
    for round in 1..=MAX_ROUNDS {
        let mut order: [(i32, usize); 2 * SIDE] =
            std::array::from_fn(|who| (-stats[who].speed - table.d6(), who));
        order.shuffle(table.rng);
        order.sort_by_key(|turn| turn.0);
        for (_, who) in order {
            if table.stands(who) {
                table.turn(who);
                let [a, b] = [0, SIDE].map(|one| table.allies(one).next().is_some());
                if !(a && b) {
                    return (a, round);
                }
            }
        }
    }
    (false, MAX_ROUNDS)
}

fn side(is_a: bool) -> Range<usize> {
    if is_a { 0..SIDE } else { SIDE..2 * SIDE }
}

impl Table<'_> {
    fn d6(&mut self) -> i32 {
        die(self.rng, 6)
    }

    fn stands(&self, who: usize) -> bool {
        self.models[who].left > 0 && !self.models[who].fled
    }

    fn allies(&self, me: usize) -> impl Iterator<Item = usize> {
        side(me < SIDE).filter(|&who| self.stands(who))
    }

    fn enemies(&self, me: usize) -> impl Iterator<Item = usize> {
        side(me >= SIDE).filter(|&who| self.stands(who))
    }

    fn blow(&mut self, me: usize, foe: usize, need: i32) {
        let (mine, its, roll) = (&self.stats[me], &self.stats[foe], self.d6());
        if roll < need {
            return;
        }
        self.models[foe].poisoned |= roll == 6 && mine.venom;
        let force = self.d6();
        if force < (4 + its.toughness - mine.strength).clamp(2, 6)
            || std::mem::take(&mut self.models[foe].warded)
            || (force < 6 && self.d6() >= its.saves_on)
        {
            return;
        }
        self.models[foe].left -= 1;
        if force == 6 && self.d6() > its.toughness {
            self.models[foe].stunned = true;
        }
    }

    fn brawl(&mut self, me: usize, times: i32) {
        for _ in 0..times {
            let stunned = self.enemies(me).find(|&foe| self.models[foe].stunned);
            if let Some(foe) = stunned {
                self.blow(me, foe, 2);
                continue;
            }
            let count = self.enemies(me).count();
            let drawn = self.rng.random_range(0..count.max(1) as u32);
            let Some(foe) = self.enemies(me).nth(drawn as usize) else { return };
            self.blow(me, foe, self.stats[me].hits_on);
        }
    }

    fn pray(&mut self, me: usize) {
        let is_hurt =
            |&who: &usize| self.models[who].poisoned || self.models[who].left < self.stats[who].wounds;
        let patient = if self.models[me].prayed < 3 { self.allies(me).find(is_hurt) } else { None };
        let Some(patient) = patient else { return self.brawl(me, self.stats[me].attacks) };
        self.models[me].prayed += 1;
        if self.d6() + self.d6() >= 6 {
            let left = self.stats[patient].wounds.min(self.models[patient].left + die(self.rng, 3));
            self.models[patient] = Model { left, poisoned: false, warded: true, ..self.models[patient] };
        }
    }

    fn curse(&mut self, me: usize) {
        match self.d6() + self.d6() {
            2 => self.models[me].left -= 1,
            8.. => {
                for foe in side(me >= SIDE) {
                    if self.stands(foe) && self.d6() > self.stats[foe].toughness + 1 {
                        self.models[foe].left -= 1;
                    }
                }
            }
            _ => {}
        }
    }

    fn shoot(&mut self, me: usize) {
        if !std::mem::take(&mut self.models[me].unloaded) {
            for _ in 0..self.stats[me].attacks {
                let Some(foe) = self.enemies(me).min_by_key(|&foe| self.models[foe].left) else { break };
                self.blow(me, foe, self.stats[me].hits_on);
            }
            self.models[me].unloaded = self.d6() < 3;
        }
    }

    fn turn(&mut self, me: usize) {
        let stats = &self.stats[me];
        if self.models[me].poisoned {
            match self.d6() {
                1 => self.models[me].left -= 1,
                5.. => self.models[me].poisoned = false,
                _ => {}
            }
        }
        if self.models[me].left <= 0 {
            return;
        }
        self.models[me].fled = self.allies(me).count() <= 2 && self.d6() + self.d6() > stats.nerve;
        let model = &mut self.models[me];
        if model.fled || std::mem::take(&mut model.stunned) {
            return;
        }
        model.frenzy += i32::from(stats.role == Role::Beast && model.left < stats.wounds && model.frenzy < 2);
        let times = stats.attacks + model.frenzy;
        match stats.role {
            Role::Archer => self.shoot(me),
            Role::Priest => self.pray(me),
            Role::Witch => self.curse(me),
            Role::Fighter | Role::Beast => self.brawl(me, times),
        }
    }
}
