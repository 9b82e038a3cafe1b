//! The order of turns, and taking them.

use std::ops::Range;

use quintain_dice::Math;
use quintain_lang::Span;
use quintain_lang::program::{Handler, Stmt};

use super::banks::Own;
use super::graph::{FALSE, TRUE, ZERO};
use super::value::Lane;
use super::{Compiler, Result};
use crate::tape::{Id, Kind, Told, WholeOp, real};

/// The most turns that are written out. Past it they share one loop, so code does not grow with the sides.
const WRITTEN_OUT: usize = 4;

/// Places in the order that only some of the fighters can take, because initiative is fixed.
#[derive(PartialEq)]
pub(super) struct Tier {
    places: Range<i64>,
    /// In listed order.
    fighters: Vec<i64>,
}

impl Compiler<'_> {
    pub(super) fn initiative_is_rolled_once(&self) -> bool {
        self.program.initiative.as_ref().is_some_and(|initiative| initiative.once)
    }

    /// Works out initiative, draws the ties, and fills the order.
    pub(super) fn draw_order(&mut self) -> Result<Vec<Tier>> {
        let first_statement = |handler: &Handler| self.program.rules[handler.rule].body.first();
        let Some(Stmt { at, .. }) = self.program.moments.turn.iter().find_map(first_statement) else {
            return Ok(Vec::new());
        };
        let fighters = self.roster.present(self.wave);
        let scores = fighters.iter().map(|&fighter| self.initiative(fighter)).collect::<Result<Vec<_>>>()?;
        let fixed: Option<Vec<f64>> = scores
            .iter()
            .map(|score| {
                self.graph
                    .constant(score.id)
                    .map(|x| if score.kind == Kind::Real { real(x) } else { x as f64 })
            })
            .collect();
        let Some(fixed) = fixed else {
            self.sort_by_score(&fighters, &scores, at)?;
            return Ok(self.any_order());
        };
        let mut ranked: Vec<_> = fixed.into_iter().zip(fighters).collect();
        ranked.sort_by(|a, b| (b.0 + 0.0).total_cmp(&(a.0 + 0.0)));
        let mut tiers: Vec<Tier> = Vec::new();
        for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
            let start = tiers.last().map_or(1, |tier| tier.places.end);
            let tier = Tier {
                places: start..start + tied.len() as i64,
                fighters: tied.iter().map(|tie| tie.1).collect(),
            };
            for (place, rank) in tier.places.clone().zip(self.shuffle(tied.len(), at)?) {
                let (place, who) = (self.graph.int(place), self.nth(&tier.fighters, rank));
                self.put(self.memory.own(Own::Order), place, who);
            }
            tiers.push(tier);
        }
        Ok(tiers)
    }

    pub(super) fn any_order(&self) -> Vec<Tier> {
        let fighters = self.roster.present(self.wave);
        vec![Tier { places: 1..fighters.len() as i64 + 1, fighters }]
    }

    fn initiative(&mut self, fighter: i64) -> Result<Lane> {
        let Some(initiative) = &self.program.initiative else {
            return Ok(Lane { id: ZERO, kind: Kind::Whole });
        };
        let (who, at) = (self.graph.int(fighter), &initiative.score.expr.at);
        let score = self.formula(&initiative.score, who)?;
        self.acting(who, |this| this.as_number(score, at))
    }

    /// The numbers below `count`, in an order in which every one is exactly as likely.
    fn shuffle(&mut self, count: usize, at: &Span) -> Result<Vec<Id>> {
        let mut ranks: Vec<Id> = Vec::new();
        for size in 1..=count {
            let size = self.graph.int(size as i64);
            let newcomer = self.lot(size, at)?;
            for rank in &mut ranks {
                let before = self.graph.less(*rank, newcomer);
                let moves_up = self.graph.not(before);
                *rank = self.graph.count_in(*rank, moves_up);
            }
            ranks.push(newcomer);
        }
        Ok(ranks)
    }

    /// The fighter at a rank, in a list that mostly counts up by one.
    fn nth(&mut self, fighters: &[i64], rank: Id) -> Id {
        let first = self.graph.int(fighters[0]);
        let mut who = self.graph.add(rank, first);
        for (index, pair) in fighters.windows(2).enumerate().filter(|(_, pair)| pair[1] != pair[0] + 1) {
            let index = self.graph.int(index as i64);
            let beyond = self.graph.less(index, rank);
            let gap = self.graph.when(beyond, pair[1] - pair[0] - 1);
            who = self.graph.add(who, gap);
        }
        who
    }

    fn sort_by_score(&mut self, fighters: &[i64], scores: &[Lane], at: &Span) -> Result<()> {
        let ties = self.shuffle(fighters.len(), at)?;
        let mut ahead = vec![ZERO; fighters.len()];
        for later in 0..fighters.len() {
            for earlier in 0..later {
                let higher = self.arithmetic(Math::Greater, scores[earlier], scores[later], at)?.id;
                let level = self.arithmetic(Math::Equal, scores[earlier], scores[later], at)?.id;
                let luckier = self.graph.less(ties[earlier], ties[later]);
                let leads = self.graph.select(level, luckier, higher);
                let trails = self.graph.not(leads);
                ahead[later] = self.graph.count_in(ahead[later], leads);
                ahead[earlier] = self.graph.count_in(ahead[earlier], trails);
            }
        }
        for place in 0..fighters.len() as i64 {
            let (passed, mut who) = (self.graph.int(place), self.graph.int(fighters[0]));
            for (&fighter, &ahead) in fighters.iter().zip(&ahead).skip(1) {
                let (here, fighter) = (self.graph.equal(ahead, passed), self.graph.int(fighter));
                who = self.graph.select(here, fighter, who);
            }
            let place = self.graph.int(place + 1);
            self.put(self.memory.own(Own::Order), place, who);
        }
        Ok(())
    }

    pub(super) fn take_turns(&mut self, tiers: &[Tier]) -> Result<()> {
        let entry = self.mask;
        self.down.frozen = self.program.simultaneous;
        let turns = |tier: &Tier| if tier.fighters.len() == 2 { 2 } else { 1 };
        if tiers.iter().map(turns).sum::<usize>() > WRITTEN_OUT {
            self.loop_over(&self.any_order()[0])?;
        } else {
            tiers.iter().try_for_each(|tier| self.take_tier(tier))?;
        }
        if std::mem::take(&mut self.down.frozen) {
            self.under(entry, Self::update_everyone_standing)?;
            self.check_sides(TRUE);
        }
        Ok(())
    }

    fn take_tier(&mut self, tier: &Tier) -> Result<()> {
        match tier.fighters[..] {
            [only] => {
                let only = self.graph.int(only);
                self.take_turn(only)
            }
            [earlier, later] => {
                let place = self.graph.int(tier.places.start);
                let first = self.read(self.memory.own(Own::Order), place);
                let (earlier, later) = (self.graph.int(earlier), self.graph.int(later));
                let in_order = self.graph.equal(first, earlier);
                [(earlier, later), (later, earlier)].into_iter().try_for_each(|(then, otherwise)| {
                    let who = self.graph.select(in_order, then, otherwise);
                    self.take_turn(who)
                })
            }
            _ => self.loop_over(tier),
        }
    }

    fn loop_over(&mut self, tier: &Tier) -> Result<()> {
        let (ends, turns) = (self.ends, tier.places.end - tier.places.start);
        self.open_loop(turns, |this, done| {
            let (turns, first) = (this.graph.int(turns), this.graph.int(tier.places.start));
            let more = this.graph.less(done, turns);
            this.keep_only(more);
            this.leave_when_all_are_done();
            let place = this.graph.add(done, first);
            let who = this.read(this.memory.own(Own::Order), place);
            // Changes nothing, but tells the rest of the compiler who it can be.
            let [low, high] = [0, tier.fighters.len() - 1].map(|end| this.graph.int(tier.fighters[end]));
            let who = this.graph.whole(WholeOp::Max, who, low);
            let who = this.graph.whole(WholeOp::Min, who, high);
            this.take_turn(who)
        })?;
        self.check_ended(ends);
        self.check_sides(TRUE);
        Ok(())
    }

    fn take_turn(&mut self, who: Id) -> Result<()> {
        let (entry, escapes, ends) = (self.mask, self.escapes, self.ends);
        let (standing, on_a) = (self.standing(who), self.is_on_side_a(who));
        let acts = self.graph.and(entry, standing);
        self.mask = acts;
        if !self.program.simultaneous {
            self.note_first_strike(on_a);
        }
        self.note(who, Told::Turn, &[], None);
        self.mask = entry;
        self.clear_own(Own::Escaped);
        for handler in &self.program.moments.turn {
            let escaped = if self.escapes == escapes { FALSE } else { self.own(Own::Escaped) };
            let mask = self.graph.and_not(if handler.even_if_down { entry } else { acts }, escaped);
            self.handle(handler, who, mask)?;
        }
        self.check_ended(ends);
        self.check_sides(on_a);
        Ok(())
    }
}
