//! What each kind of character does with a turn.

use std::cmp::Reverse;

use super::Game;
use super::cast::{Caster, Dice, Harm, Save};

impl Game<'_> {
    pub(super) fn cleric_turn(&mut self, me: usize) {
        let kind = self.all[me].kind;
        let slots: i32 = self.all[me].slots.iter().sum();
        let patient = self
            .side(me < self.party)
            .find(|&i| self.all[i].hp <= 0 && !self.all[i].dead)
            .or_else(|| {
                self.allies(me)
                    .map(|(i, x)| (i, x.vitality()))
                    .min_by(|x, y| x.1.total_cmp(&y.1))
                    .map(|(i, _)| i)
            })
            .expect("the cleric stands");
        let share = self.all[patient].vitality();
        let cure = share <= kind.cure_below;
        if slots > 0 && (cure || share <= kind.heal_below) {
            let slot = self.all[me].spend_lowest();
            let amount = self.roll(Dice(slot, if cure { 8 } else { 4 }, kind.spell_mod + 2 + slot));
            self.all[patient].mend(amount);
            if cure {
                return;
            }
        } else if self.all[me].concentrating == 0 && slots > 2 && self.round == 1 {
            self.all[me].spend_lowest();
            self.all[me].concentrating = 10;
            let side = self.side(me < self.party);
            for x in self.all[side].iter_mut().filter(|x| x.hp > 0).take(3) {
                x.blessed_by = Some(me as u8);
            }
            return;
        }
        let Some((foe, _)) = self.enemies(me).min_by_key(|(_, x)| x.hp) else { return };
        if !self.saves(foe, Save::Dex, kind.spell_dc) {
            let amount = self.roll(Dice(2, 8, 0));
            self.hurt(foe, amount, Harm::Radiant);
        }
    }

    pub(super) fn wizard_turn(&mut self, me: usize) {
        let (kind, slots) = (self.all[me].kind, self.all[me].slots);
        if slots[2] > 0 && self.enemies(me).count() >= kind.fireball_at {
            self.all[me].slots[2] -= 1;
            return self.blast(me, Dice(8, 6, 0), Harm::Fire, kind.spell_dc, 4);
        }
        let mark = if slots[1] > 0 && self.all[me].concentrating == 0 {
            self.enemies(me)
                .filter(|(_, x)| x.kind.humanoid && x.paralysed == 0 && x.hp >= 25)
                .min_by_key(|(_, x)| Reverse(x.hp))
                .map(|(i, _)| i)
        } else {
            None
        };
        let Some(mark) = mark else { return self.attack_action(me) };
        self.all[me].slots[1] -= 1;
        if !self.resists(mark, Save::Wis, kind.spell_dc) {
            self.paralyse(mark, Save::Wis, kind.spell_dc);
            self.all[mark].held_by = Some(me as u8);
            self.all[me].concentrating = 10;
        }
    }

    pub(super) fn act(&mut self, me: usize) {
        let kind = self.all[me].kind;
        match kind.caster {
            Some(Caster::Cleric) => return self.cleric_turn(me),
            Some(Caster::Wizard) => return self.wizard_turn(me),
            None => {}
        }
        if let Some((damage, harm, dc)) = kind.breath
            && self.all[me].breath_ready
        {
            self.all[me].breath_ready = false;
            return self.blast(me, damage, harm, dc, 3);
        }
        if self.all[me].winds > 0 && 2 * self.all[me].hp < kind.hit_points {
            self.all[me].winds -= 1;
            let amount = self.d(10) + kind.level;
            self.all[me].mend(amount);
        }
        self.attack_action(me);
        if self.all[me].surges > 0 && self.enemies(me).next().is_some() {
            self.all[me].surges -= 1;
            self.attack_action(me);
        }
    }

    pub(super) fn death_save(&mut self, me: usize) {
        let roll = self.d(20);
        if roll == 20 {
            return self.all[me].mend(1);
        }
        let passed = roll + self.bless(me) >= 10 && roll > 1;
        let x = &mut self.all[me];
        if passed {
            x.passes += 1;
        } else {
            x.failures += 1 + i32::from(roll == 1);
        }
        if x.passes >= 3 {
            (x.stable, x.passes, x.failures) = (true, 0, 0);
        }
        x.dead |= x.failures >= 3;
    }

    pub(super) fn turn(&mut self, me: usize) {
        let x = &mut self.all[me];
        // Who takes a turn is settled as it begins: a hero who gets up on a natural 20 does not act until the next.
        let (kind, up) = (x.kind, x.hp > 0);
        (x.reaction, x.shielded, x.sneaked, x.legendary_left) = (true, false, false, kind.legendary.times);
        if x.hp <= 0 && !x.dead && !x.stable {
            self.death_save(me);
        }

        let x = &mut self.all[me];
        if up {
            if kind.regeneration > 0 && !x.burnt {
                x.hp = kind.hit_points.min(x.hp + kind.regeneration);
            }
            x.burnt = false;
            if kind.breath.is_some() && !x.breath_ready && self.d(6) >= kind.recharge {
                self.all[me].breath_ready = true;
            }
            if self.all[me].paralysed == 0 {
                self.all[me].prone = false;
                self.act(me);
            }
        }

        if self.all[me].paralysed > 0 {
            self.all[me].paralysed -= 1;
            let (save, dc) = self.all[me].paralysis;
            if self.all[me].paralysed == 0 || self.saves(me, save, dc) {
                self.all[me].paralysed = 0;
                if let Some(holder) = self.all[me].held_by.take() {
                    self.all[usize::from(holder)].concentrating = 0;
                }
            }
        }
        if self.all[me].poisoned > 0 {
            self.all[me].poisoned = if self.saves(me, Save::Con, 11) { 0 } else { self.all[me].poisoned - 1 };
        }
        match self.all[me].concentrating {
            0 => {}
            1 => self.drop_concentration(me),
            _ => self.all[me].concentrating -= 1,
        }
        if kind.hero {
            let boss = self
                .enemies(me)
                .find(|(_, x)| x.legendary_left > 0 && x.paralysed == 0)
                .map(|(i, x)| (i, x.kind));
            if let Some((boss, its)) = boss {
                self.all[boss].legendary_left -= 1;
                self.swing(boss, &its.legendary);
            }
        }
    }
}
