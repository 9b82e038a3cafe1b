//! What is reported of a fight: its outcome, gauges and records.

use quintain_dice::Math;
use quintain_lang::program::{ExprKind, MeasureId};

use super::value::{Scalar, Val, join};
use super::{Compiler, Purpose, Result};
use crate::ir::{
    Array, ArrayId, FALSE, GaugeArrays, Inst, Interval, Kind, ONE, Own, Pure, Question, Role, TRUE, Value,
    WholeOp, ZERO,
};
use crate::{Gauge, Outcome, Reading};

/// The fewest fighters that make a crowd. There a measure is read as a real, as it may outgrow narrow lanes.
pub(crate) const CROWD: i64 = 6;

/// Those of `report` are compiled after those of `close`, so some are missing for a while.
type Taken = Vec<Option<GaugeArrays>>;

impl Compiler<'_> {
    fn output(&mut self, name: String, kind: Kind, role: Role) -> ArrayId {
        self.ir.array(Array { name: name.into(), rows: 1, kind, role, range: Interval::ALL })
    }

    fn put(&mut self, array: ArrayId, value: Value) {
        if self.ir.arrays[array].role == Role::Local {
            self.ir.push(Inst::Declare(array));
        }
        self.ir.push(Inst::Store { array, row: ONE, value });
    }

    fn reading(&mut self, reading: &Reading) -> Result<Scalar> {
        let me = self.ir.int(self.roster.squads[reading.squad].start);
        let value = self.looking(|this| this.formula(&reading.formula, me))?;
        self.as_number(value, &reading.formula.expr.at)
    }

    pub(super) fn readings_see_measures(&self) -> bool {
        let mut found = false;
        for reading in self.setup.readings() {
            reading.formula.expr.walk(&mut |part| found |= matches!(part.kind, ExprKind::Measure(..)));
        }
        found
    }

    pub(super) fn record_arrays(&mut self) -> Vec<ArrayId> {
        (0..self.setup.records.len())
            .map(|record| self.output(format!("$record{record}"), Kind::Real, Role::Local))
            .collect()
    }

    pub(super) fn record(&mut self, arrays: &[ArrayId]) -> Result<()> {
        for (reading, &array) in self.setup.records.iter().zip(arrays) {
            let value = self.reading(reading)?;
            let value = self.widen(value, Kind::Real);
            self.put(array, value);
        }
        Ok(())
    }

    pub(super) fn measure(&mut self, measure: MeasureId, who: Value) -> Scalar {
        let kind = self.typed.measures[measure];
        let total = Scalar { value: self.ir.load(self.measure_array(measure), who), kind };
        if self.roster.fighters() < CROWD {
            total
        } else {
            Scalar { value: self.widen(total, Kind::Real), kind: Kind::Real }
        }
    }

    fn wants(&self, wanted: fn(&Gauge) -> bool) -> bool {
        self.setup.gauges.iter().any(|gauge| wanted(gauge.inner()))
    }

    pub(super) fn watch_first_round(&mut self) {
        if self.is_fight() && self.wants(|gauge| matches!(gauge, Gauge::FirstRoundFall)) {
            let [a, b] = [TRUE, FALSE].map(|on_a| self.ask(Question::All, on_a));
            let (all_standing, two, old) = (self.ir.and(a, b), self.ir.int(2), self.own(Own::FirstRound));
            let (is_first, code) = (self.ir.equal(old, ZERO), self.ir.select(all_standing, ONE, two));
            let code = self.ir.select(is_first, code, old);
            self.set_own(Own::FirstRound, code);
        }
    }

    /// Keeps what the gauges need to know of who leads after a round.
    pub(super) fn watch_lead(&mut self) -> Result<()> {
        if !self.wants(|gauge| matches!(gauge, Gauge::Comeback | Gauge::LeadChanges)) {
            return Ok(());
        }
        let (a, b) = (self.side_vitality(TRUE)?, self.side_vitality(FALSE)?);
        let (a_ahead, b_ahead) = (self.ir.real(Math::Greater, a, b), self.ir.real(Math::Less, a, b));
        let (led_a, led_b, leads_a) = (self.own(Own::LedA), self.own(Own::LedB), self.own(Own::LeadsA));
        let a_keeps = self.ir.and_not(leads_a, b_ahead);
        let updates = [
            (Own::LeadChanges, self.lead_changes([a_ahead, b_ahead])),
            (Own::LedA, self.ir.or(led_a, a_ahead)),
            (Own::LedB, self.ir.or(led_b, b_ahead)),
            (Own::LeadsA, self.ir.or(a_keeps, a_ahead)),
        ];
        for (own, value) in updates {
            self.set_own(own, value);
        }
        Ok(())
    }

    /// How often the lead has passed, if one of the sides is now ahead.
    fn lead_changes(&mut self, [a_ahead, b_ahead]: [Value; 2]) -> Value {
        let (led_b, leads_a, changes) =
            (self.own(Own::LedB), self.own(Own::LeadsA), self.own(Own::LeadChanges));
        let leads_b = self.ir.and_not(led_b, leads_a);
        let (a_takes, b_takes) = (self.ir.and(a_ahead, leads_b), self.ir.and(b_ahead, leads_a));
        let changed = self.ir.or(a_takes, b_takes);
        self.ir.count_in(changes, changed)
    }

    fn side_vitality(&mut self, on_a: Value) -> Result<Value> {
        let [first, _, size] = self.span(on_a);
        let total = self.total(first, size, Kind::Real, Self::vitality)?.value;
        let size = self.ir.whole(WholeOp::Max, size, ONE);
        let size = self.ir.real_of(size);
        Ok(self.ir.real(Math::Divide, total, size))
    }

    /// The sum over a run of fighters, as `kind`.
    fn total(
        &mut self,
        first: Value,
        size: Value,
        kind: Kind,
        of: impl Fn(&mut Self, Value) -> Result<Scalar>,
    ) -> Result<Scalar> {
        let of = |this: &mut Self, who| of(this, who).map(|scalar| this.widen(scalar, kind));
        if size == ONE {
            return Ok(Scalar { value: of(self, first)?, kind });
        }
        let (end, nothing) = (self.ir.add(first, size), self.ir.literal(kind.ty(), 0));
        let (last, most) = (self.ir.offset(end, -1), self.ir.range(size).high);
        let total = self.counted(size, |this, place, carried| {
            let (total, who) =
                (this.carry(carried, nothing, Interval::new(0, most)), this.ir.add(first, place));
            let who = this.ir.within(who, first, last);
            let (next, so_far) = (of(this, who)?, this.ir.get(total));
            let sum = if kind == Kind::Real {
                this.ir.real(Math::Add, so_far, next)
            } else {
                this.ir.add(so_far, next)
            };
            this.ir.set(total, sum);
            Ok(total)
        })?;
        Ok(Scalar { value: self.ir.get(total), kind })
    }

    fn members_of(&mut self, squad: usize) -> [Value; 2] {
        let members = self.roster.squads[squad].clone();
        [members.start, members.end - members.start].map(|number| self.ir.int(number))
    }

    pub(super) fn count_standing(&mut self, squad: usize) -> Result<Value> {
        let [first, size] = self.members_of(squad);
        let standing = |this: &mut Self, who| Ok(Scalar { value: this.standing(who), kind: Kind::Truth });
        Ok(self.total(first, size, Kind::Whole, standing)?.value)
    }

    /// Judges the encounter, and takes the gauges that are wanted after it.
    pub(super) fn close(&mut self, taken: &mut Taken) -> Result<()> {
        let outcome = self.verdict();
        if self.ends == 0 {
            self.ir.arrays[Own::Outcome.array()].role = Role::Local;
        }
        if self.encounters() == 1 {
            self.ir.arrays[Own::Won.array()].role = Role::Local;
        }
        let wins = self.ir.is(outcome, Outcome::WinA as i64);
        let won = if self.encounters() == 1 { ZERO } else { self.own(Own::Won) };
        let won = self.ir.count_in(won, wins);
        self.set_own(Own::Outcome, outcome);
        self.set_own(Own::Won, won);
        self.put(Own::Going.array(), wins);
        taken.resize(self.setup.gauges.len(), None);
        let after = |(number, gauge): (usize, &'_ Gauge)| {
            if let &Gauge::After(encounter, _) = gauge { Some((encounter, number)) } else { None }
        };
        let mut wanted: Vec<_> = self.setup.gauges.iter().enumerate().filter_map(after).collect();
        wanted.sort_unstable();
        for alike in wanted.chunk_by(|a, b| a.0 == b.0) {
            let (encounter, now) = (alike[0].0, self.clock(Pure::Encounter));
            // The solver takes them as soon as they are set, and must not have to keep them.
            let is_due = if let Purpose::Solve { .. } = self.purpose {
                TRUE
            } else {
                self.ir.is(now, encounter.into())
            };
            let outer = self.ir.open();
            let done = alike.iter().try_for_each(|&(_, number)| self.take_gauge(number, true, taken));
            let then = self.ir.close(outer).block;
            self.ir.push(Inst::If { test: is_due, then, otherwise: Vec::new() });
            done?;
        }
        Ok(())
    }

    /// Only so that choices can be given all that bears on the goals.
    pub(super) fn goals(&mut self) -> Result<Vec<ArrayId>> {
        let (setup, mut arrays) = (self.setup, Vec::new());
        for reading in setup.goals().filter(|_| self.may_choose).collect::<Vec<_>>() {
            let value = self.reading(reading)?;
            arrays.push(self.output(format!("$goal{}", arrays.len()), value.kind, Role::Local));
            self.put(arrays[arrays.len() - 1], value.value);
        }
        Ok(arrays)
    }

    pub(super) fn report(&mut self, taken: &mut Taken) -> Result<()> {
        (0..taken.len()).try_for_each(|number| {
            if taken[number].is_none() { self.take_gauge(number, false, taken) } else { Ok(()) }
        })
    }

    fn take_gauge(&mut self, number: usize, is_early: bool, taken: &mut Taken) -> Result<()> {
        let gauge = &self.setup.gauges[number];
        let (value, defined) = match gauge {
            Gauge::Reading(reading) if self.encounters() > 1 => (self.last_reading(reading)?, None),
            _ => self.gauge(gauge.inner())?,
        };
        let role = if is_early { Role::State } else { Role::Local };
        let array = self.output(format!("$gauge{number}"), value.kind, role);
        self.put(array, value.value);
        let defined = defined.or(is_early.then_some(TRUE)).map(|defined| {
            let array = self.output(format!("$defined{number}"), Kind::Truth, role);
            self.put(array, defined);
            array
        });
        let total_of = match *gauge {
            Gauge::Measure { squad, measure } => {
                Some((self.measure_array(measure), self.roster.squads[squad].clone()))
            }
            _ => None,
        };
        taken[number] = Some(GaugeArrays { value: array, defined, total_of });
        Ok(())
    }

    /// Tapes report after every encounter, but a reading need make sense only once the series is over.
    fn last_reading(&mut self, reading: &Reading) -> Result<Scalar> {
        let (outcome, won, at) = (self.own(Own::Outcome), self.own(Own::Won), &reading.formula.expr.at);
        let all = self.encounters().into();
        let (wins, has_won_all) = (self.ir.is(outcome, Outcome::WinA as i64), self.ir.is(won, all));
        let goes_on = self.ir.and_not(wins, has_won_all);
        let read = |this: &mut Self| this.reading(reading).map(|found| Val::of(found.value, found.kind));
        let value = self.branch(goes_on, at, |_| Ok(Val::truth(FALSE)), read)?;
        self.as_number(value, at)
    }

    /// A gauge's value, and where it is defined if not everywhere.
    fn gauge(&mut self, gauge: &Gauge) -> Result<(Scalar, Option<Value>)> {
        let mut is = |own, code| {
            let value = self.own(own);
            self.ir.is(value, code)
        };
        let wins = [Outcome::WinA, Outcome::WinB].map(|outcome| is(Own::Outcome, outcome as i64));
        let (value, defined) = match *gauge {
            Gauge::FirstRoundFall => (is(Own::FirstRound, 2), None),
            Gauge::Ending(ending) => (is(Own::Ending, ending as i64 + 1), None),
            Gauge::Rounds => (self.own(Own::LastRound), None),
            Gauge::EncountersWon => (self.own(Own::Won), None),
            Gauge::LeadChanges => (self.lead_changes(wins), None),
            Gauge::Left(side) => {
                (self.side_vitality([TRUE, FALSE][side as usize])?, Some(wins[side as usize]))
            }
            Gauge::Comeback => {
                let (led_a, led_b) = (self.own(Own::LedA), self.own(Own::LedB));
                (self.ir.select(wins[0], led_b, led_a), Some(self.ir.or(wins[0], wins[1])))
            }
            Gauge::Standing { squad } => (self.count_standing(squad)?, None),
            Gauge::Measure { squad, measure } => {
                // A squad's total would outgrow narrow lanes long before any one fighter's.
                let [first, size] = self.members_of(squad);
                let least =
                    if size == ONE && self.roster.fighters() < CROWD { Kind::Whole } else { Kind::Real };
                let kind = join(least, self.typed.measures[measure]).unwrap_or(Kind::Real);
                (self.total(first, size, kind, |this, who| Ok(this.measure(measure, who)))?.value, None)
            }
            Gauge::Reading(ref reading) => (self.reading(reading)?.value, None),
            Gauge::After(_, ref inner) => return self.gauge(inner),
        };
        Ok((Scalar { value, kind: Kind::of(self.ir.ty(value)) }, defined))
    }
}
