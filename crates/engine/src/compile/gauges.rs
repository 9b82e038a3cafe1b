//! What is reported of a fight: its verdict, gauges and records.

use quintain_dice::Math;

use super::banks::{Holder, Own};
use super::graph::{FALSE, TRUE, ZERO};
use super::value::{Lane, join};
use super::{Compiler, Halt, Result};
use crate::tape::{Cell, GaugeCells, Id, Kind, Node, Place, Ty};
use crate::{Gauge, Play, Reading, Side};

impl Compiler<'_> {
    fn reading(&mut self, reading: &Reading) -> Result<Lane> {
        let me = self.graph.int(self.roster.squads[reading.squad].start);
        self.under(TRUE, |this| {
            let value = this.formula(&reading.formula, me)?;
            this.as_number(value, &reading.formula.expr.at)
        })
    }

    pub(super) fn record(&mut self, cells: &[Cell]) -> Result<()> {
        for (reading, &cell) in self.setup.records.iter().zip(cells) {
            let value = self.reading(reading)?;
            let value = self.widen(value, Kind::Real);
            self.graph.effect(Node::Store(Place::Cell(cell), value));
        }
        Ok(())
    }

    /// Sets one of the loop's own numbers, under the mask, if it is still 0.
    fn set_once(&mut self, own: Own, value: Id) {
        let old = self.own(own);
        let unset = self.graph.equal(old, ZERO);
        let first_time = self.graph.and(self.mask, unset);
        let (row, new) = (self.graph.int(1), self.graph.select(first_time, value, old));
        self.put(self.memory.own(own), row, new);
    }

    pub(super) fn note_first_strike(&mut self, on_a: Id) {
        let (a, b) = (self.graph.int(4), self.graph.int(8));
        let code = self.graph.select(on_a, a, b);
        self.set_once(Own::First, code);
    }

    /// Keeps what the gauges need to know of the round just played.
    pub(super) fn watch_round(&mut self) -> Result<()> {
        let wants = |wanted: fn(&Gauge) -> bool| self.setup.gauges.iter().any(wanted);
        let lead = wants(|gauge| matches!(gauge, Gauge::Comeback | Gauge::LeadChanges));
        if wants(|gauge| matches!(gauge, Gauge::FirstRoundFall)) {
            let all_standing = self.roster.present(self.wave).into_iter().fold(TRUE, |all, fighter| {
                let standing = self.is_standing(fighter);
                self.graph.and(all, standing)
            });
            let (quiet, bloody) = (self.graph.int(1), self.graph.int(2));
            let (code, going) = (self.graph.select(all_standing, quiet, bloody), self.mask);
            self.mask = TRUE;
            self.set_once(Own::FirstRound, code);
            self.mask = going;
        }
        if lead { self.watch_lead() } else { Ok(()) }
    }

    fn watch_lead(&mut self) -> Result<()> {
        let (a, b) = (self.side_vitality(Side::A)?, self.side_vitality(Side::B)?);
        let (a_ahead, b_ahead) = (self.graph.real(Math::Greater, a, b), self.graph.real(Math::Less, a, b));
        let (led_a, led_b, leads_a) = (self.own(Own::LedA), self.own(Own::LedB), self.own(Own::LeadsA));
        let leads_b = self.graph.and_not(led_b, leads_a);
        let (a_takes, b_takes) = (self.graph.and(a_ahead, leads_b), self.graph.and(b_ahead, leads_a));
        let (changes, changed) = (self.own(Own::LeadChanges), self.graph.or(a_takes, b_takes));
        let a_keeps = self.graph.and_not(leads_a, b_ahead);
        let updates = [
            (Own::LeadChanges, self.graph.count_in(changes, changed)),
            (Own::LedA, self.graph.or(led_a, a_ahead)),
            (Own::LedB, self.graph.or(led_b, b_ahead)),
            (Own::LeadsA, self.graph.or(a_keeps, a_ahead)),
        ];
        updates.into_iter().for_each(|(own, value)| self.set_own(own, value));
        Ok(())
    }

    fn side_vitality(&mut self, side: Side) -> Result<Id> {
        let (fighters, mut total) = (self.roster.side(side, self.wave), None);
        for fighter in fighters.clone() {
            let who = self.graph.int(fighter);
            let vitality = self.vitality(who)?;
            let vitality = self.widen(vitality, Kind::Real);
            total = Some(total.map_or(vitality, |total| self.graph.real(Math::Add, total, vitality)));
        }
        let count = fighters.end - fighters.start;
        let (total, divisor) =
            (total.unwrap_or_else(|| self.graph.float(0.0)), self.graph.float(count as f64));
        Ok(if count > 1 { self.graph.real(Math::Divide, total, divisor) } else { total })
    }

    /// Judges the encounter. Leaves in the mask the lanes in which side a won.
    pub(super) fn close(&mut self, verdict: Cell, cells: &mut Vec<GaugeCells>) -> Result<()> {
        let [a_loses, b_loses] = [TRUE, FALSE].map(|on_a| {
            let side = self.side(on_a);
            let anyone = self.anyone_in(&side);
            if matches!(self.setup.play, Play::Fight { .. }) { self.graph.not(anyone) } else { FALSE }
        });
        let mut outcome = self.outcome(a_loses, b_loses);
        if self.ends > 0 {
            let ended = self.own(Own::Ended);
            let by_rule = self.graph.is_nonzero(ended);
            outcome = self.graph.select(by_rule, ended, outcome);
        }
        let wins = [1, 2].map(|code| {
            let code = self.graph.int(code);
            self.graph.equal(outcome, code)
        });
        let (first, won) = (self.own(Own::First), self.own(Own::Won));
        let (code, won) = (self.graph.add(outcome, first), self.graph.count_in(won, wins[0]));
        self.graph.effect(Node::Store(Place::Cell(verdict), code));
        self.set_own(Own::Won, won);
        for (number, gauge) in self.setup.gauges.iter().enumerate() {
            let (value, defined) = self.gauge(gauge, wins)?;
            let holder = Holder::Gauge(number);
            let kind = self
                .guesses
                .kinds
                .get(&holder)
                .and_then(|&guess| join(guess, value.kind))
                .unwrap_or(value.kind);
            if cells.len() == number {
                let defined = defined.map(|_| self.memory.scratch(Ty::Truth));
                cells.push(GaugeCells { value: self.memory.scratch(kind.ty()), defined });
            }
            // One wave's reading may be whole and another's not.
            if !self.memory.holds(cells[number].value, kind.ty()) {
                self.guesses.kinds.insert(holder, Kind::Real);
                return Err(Halt::Retry);
            }
            let value = self.widen(value, kind);
            for (cell, value) in
                [(cells[number].value, value)].into_iter().chain(cells[number].defined.zip(defined))
            {
                self.graph.effect(Node::Store(Place::Cell(cell), value));
            }
        }
        self.mask = wins[0];
        Ok(())
    }

    /// A gauge's value, and where it is defined if not everywhere.
    fn gauge(&mut self, gauge: &Gauge, wins: [Id; 2]) -> Result<(Lane, Option<Id>)> {
        let mut is = |own, code| {
            let (value, code) = (self.own(own), self.graph.int(code));
            Lane { id: self.graph.equal(value, code), kind: Kind::Truth }
        };
        let value = match *gauge {
            Gauge::FirstRoundFall => is(Own::FirstRound, 2),
            Gauge::Ending(ending) => is(Own::Ending, ending as i64 + 1),
            Gauge::Left(side) => {
                return Ok((
                    Lane { id: self.side_vitality(side)?, kind: Kind::Real },
                    Some(wins[side as usize]),
                ));
            }
            Gauge::Comeback => {
                let (led_a, led_b) = (self.own(Own::LedA), self.own(Own::LedB));
                let loser_led = Lane { id: self.graph.select(wins[0], led_b, led_a), kind: Kind::Truth };
                return Ok((loser_led, Some(self.graph.or(wins[0], wins[1]))));
            }
            Gauge::EncountersWon => Lane { id: self.own(Own::Won), kind: Kind::Whole },
            Gauge::LeadChanges => {
                let (led_b, leads_a) = (self.own(Own::LedB), self.own(Own::LeadsA));
                let leads_b = self.graph.and_not(led_b, leads_a);
                let (a_takes, b_takes) = (self.graph.and(wins[0], leads_b), self.graph.and(wins[1], leads_a));
                let (changes, snatched) = (self.own(Own::LeadChanges), self.graph.or(a_takes, b_takes));
                Lane { id: self.graph.count_in(changes, snatched), kind: Kind::Whole }
            }
            Gauge::Standing { squad } => {
                self.total(squad, |this, who| Lane { id: this.standing(who), kind: Kind::Truth })
            }
            Gauge::Measure { squad, measure } => self.total(squad, |this, who| this.measure(measure, who)),
            Gauge::Reading(ref reading) => self.reading(reading)?,
        };
        Ok((value, None))
    }

    fn total(&mut self, squad: usize, mut of: impl FnMut(&mut Self, Id) -> Lane) -> Lane {
        let mut total: Option<Lane> = None;
        for fighter in self.roster.squads[squad].clone() {
            let who = self.graph.int(fighter);
            let next = of(self, who);
            total = Some(total.map_or(next, |total| {
                // A squad's total of a measure would outgrow narrow lanes long before any one fighter's.
                let kind = if next.kind == Kind::Truth { Kind::Whole } else { Kind::Real };
                let (a, b) = (self.widen(total, kind), self.widen(next, kind));
                let id =
                    if kind == Kind::Real { self.graph.real(Math::Add, a, b) } else { self.graph.add(a, b) };
                Lane { id, kind }
            }));
        }
        total.unwrap_or(Lane { id: ZERO, kind: Kind::Whole })
    }
}
