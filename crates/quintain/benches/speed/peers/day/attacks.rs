//! Saves, damage and attacks.

use rand::RngExt;

use super::cast::{Attack, Caster, Dice, Harm, Rider, Save};
use super::{Fighter, Game};

impl Game<'_> {
    pub(super) fn saves(&mut self, who: usize, save: Save, dc: i32) -> bool {
        let x = &self.all[who];
        if (x.paralysed > 0 || x.hp <= 0) && matches!(save, Save::Str | Save::Dex) {
            return false;
        }
        x.kind.saves[save as usize] + self.d(20) + self.bless(who) >= dc
    }

    pub(super) fn resists(&mut self, who: usize, save: Save, dc: i32) -> bool {
        if self.saves(who, save, dc) {
            return true;
        }
        let x = &mut self.all[who];
        if x.resistances > 0 {
            x.resistances -= 1;
            return true;
        }
        false
    }

    pub(super) fn drop_concentration(&mut self, who: usize) {
        self.all[who].concentrating = 0;
        for x in &mut self.all {
            if x.blessed_by == Some(who as u8) {
                x.blessed_by = None;
            }
            if x.hp > 0 && x.held_by == Some(who as u8) {
                (x.held_by, x.paralysed) = (None, 0);
            }
        }
    }

    pub(super) fn hurt(&mut self, who: usize, raw: i32, harm: Harm) {
        let x = &mut self.all[who];
        let amount = raw * x.kind.halves[harm as usize] / 2;
        if amount <= 0 {
            return;
        }
        if harm == Harm::Fire {
            x.burnt = true;
        }
        if x.hp <= 0 {
            x.stable = false;
            x.failures += 1;
            x.dead |= x.failures >= 3 || amount >= x.kind.hit_points;
            return;
        }
        let lost = amount.min(x.hp);
        x.hp -= lost;
        if x.hp == 0 {
            x.prone = true;
            x.dead |= !x.kind.hero || amount - lost >= x.kind.hit_points;
        }
        if x.concentrating > 0 && (x.hp == 0 || !self.saves(who, Save::Con, 10.max(amount / 2))) {
            self.drop_concentration(who);
        }
    }

    pub(super) fn paralyse(&mut self, who: usize, save: Save, dc: i32) {
        let x = &mut self.all[who];
        (x.paralysed, x.paralysis) = (10, (save, dc));
        if x.concentrating > 0 {
            self.drop_concentration(who);
        }
    }

    pub(super) fn pick(&mut self, me: usize) -> Option<usize> {
        let kind = self.all[me].kind;
        let open = kind.ranged || self.enemies(me).all(|(_, x)| x.kind.back);
        let in_reach = |(_, x): &(usize, &Fighter)| open || !x.kind.back;
        if kind.weakest {
            return self
                .enemies(me)
                .filter(in_reach)
                .min_by_key(|(_, x)| x.hp - 1000 * i32::from(x.paralysed > 0))
                .map(|(i, _)| i);
        }
        let count = self.enemies(me).filter(in_reach).count();
        if count == 0 {
            return None;
        }
        let n = self.rng.random_range(0..count);
        self.enemies(me).filter(in_reach).nth(n).map(|(i, _)| i)
    }

    pub(super) fn swing(&mut self, me: usize, attack: &Attack) {
        let Some(foe) = self.pick(me) else { return };
        let (mine, its) = (self.all[me].kind, self.all[foe].kind);
        let (helpless, prone) = (self.all[foe].paralysed > 0, self.all[foe].prone);
        let friend_near = (mine.pack_tactics || mine.sneak.is_some())
            && self.allies(me).any(|(i, x)| i != me && !x.kind.back && x.paralysed == 0);
        let adv = helpless || (prone && !mine.ranged) || (mine.pack_tactics && friend_near);
        let dis = self.all[me].poisoned > 0 || (prone && mine.ranged);
        let roll = match (adv, dis) {
            (true, false) => self.d(20).max(self.d(20)),
            (false, true) => self.d(20).min(self.d(20)),
            _ => self.d(20),
        };
        let total = roll + attack.to_hit + self.bless(me);
        let x = &mut self.all[foe];
        if roll == 1 || (roll < mine.crit_on && total < its.ac + 5 * i32::from(x.shielded)) {
            return;
        }
        if its.caster == Some(Caster::Wizard)
            && x.reaction
            && x.slots[0] > 0
            && !helpless
            && roll < 20
            && total < its.ac + 5
        {
            (x.reaction, x.shielded) = (false, true);
            x.slots[0] -= 1;
            return;
        }
        let times = if roll >= mine.crit_on || (helpless && !mine.ranged) { 2 } else { 1 };
        let Dice(count, sides, plus) = attack.damage;
        let mut dealt = self.roll(Dice(count * times, sides, plus));
        if let Some(Dice(count, sides, plus)) = mine.sneak
            && !self.all[me].sneaked
            && (adv || friend_near)
            && !dis
        {
            self.all[me].sneaked = true;
            dealt += self.roll(Dice(count * times, sides, plus * times));
        }
        if its.uncanny_dodge && self.all[foe].reaction && !helpless {
            self.all[foe].reaction = false;
            dealt /= 2;
        }
        self.hurt(foe, dealt, attack.harm);
        if let Some((rider, dc)) = attack.rider
            && self.all[foe].hp > 0
            && !self.saves(foe, if rider == Rider::Prone { Save::Str } else { Save::Con }, dc)
        {
            match rider {
                Rider::Prone => self.all[foe].prone = true,
                Rider::Poison => self.all[foe].poisoned = 10,
                Rider::Paralyse => self.paralyse(foe, Save::Con, dc),
            }
        }
    }

    pub(super) fn attack_action(&mut self, me: usize) {
        let kind = self.all[me].kind;
        for attack in &kind.attacks {
            for _ in 0..attack.times {
                self.swing(me, attack);
            }
        }
    }

    pub(super) fn blast(&mut self, me: usize, damage: Dice, harm: Harm, dc: i32, most: usize) {
        let amount = self.roll(damage);
        self.pool.clear();
        for i in self.side(me >= self.party) {
            if self.all[i].hp > 0 {
                self.pool.push(i);
            }
        }
        for _ in 0..most.min(self.pool.len()) {
            let foe = self.pool.swap_remove(self.rng.random_range(0..self.pool.len()));
            let taken = if self.saves(foe, Save::Dex, dc) { amount / 2 } else { amount };
            self.hurt(foe, taken, harm);
        }
    }
}
