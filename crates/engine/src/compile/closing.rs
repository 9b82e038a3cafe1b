//! The handlers for the end of an encounter and of the fight. They may roll dice, which `close` cannot, so they run in
//! the stage in which the fighting stops.

use super::groups::Members;
use super::{Compiler, Result};
use crate::ir::{FALSE, Own, Pure, Question, TRUE, Told, Value, ZERO};
use crate::{Outcome, Play};

impl Compiler<'_> {
    /// The outcome of an encounter that stops now.
    pub(super) fn verdict(&mut self) -> Value {
        let [a, b] =
            [TRUE, FALSE].map(|on_a| if self.is_fight() { self.ask(Question::Any, on_a) } else { TRUE });
        let (with_a, without) =
            (self.outcome(b, Outcome::Timeout, Outcome::WinA), self.outcome(b, Outcome::WinB, Outcome::Draw));
        let outcome = self.ir.select(a, with_a, without);
        if self.ends == 0 {
            return outcome;
        }
        let (ended, by_rule) = (self.own(Own::Ended), self.own(Own::Outcome));
        self.ir.select(ended, by_rule, outcome)
    }

    /// Runs them if the encounter has just been decided, or if this was its last round.
    pub(super) fn conclude(&mut self, is_round: bool) -> Result<()> {
        let moments = &self.program.moments;
        let first = moments.encounter_end.iter().chain(&moments.fight_end);
        let first = first.flat_map(|handler| &self.program.rules[handler.rule].body).next();
        let (Some(first), Play::Fight { max_rounds, encounters }) = (first, &self.setup.play) else {
            return Ok(());
        };
        let going = self.own(Own::Going);
        let mut is_over = self.ir.not(going);
        if is_round {
            let round = self.clock(Pure::Round);
            let is_last = self.ir.is(round, (*max_rounds).into());
            is_over = self.ir.or(is_over, is_last);
        }
        self.only_if(is_over, &first.at, |this| {
            // Whoever the handlers fell or raise, the outcome stands.
            let outcome = this.verdict();
            for (own, value) in [(Own::Ended, TRUE), (Own::Outcome, outcome), (Own::Going, FALSE)] {
                this.set_own(own, value);
            }
            this.ends += 1;
            let standing = Members { standing: Some(true), ..this.present() };
            this.note(ZERO, Told::Part("end of the encounter"), &[], None);
            this.scope(|this, label| {
                this.end_fight = label;
                this.moment(&moments.encounter_end, standing)
            })?;

            let (outcome, encounter) = (this.own(Own::Outcome), this.clock(Pure::Encounter));
            let (is_won, is_last) =
                (this.ir.is(outcome, Outcome::WinA as i64), this.ir.is(encounter, (*encounters).into()));
            let goes_on = this.ir.and_not(is_won, is_last);
            let stops = this.ir.not(goes_on);
            this.only_if(stops, &first.at, |this| {
                this.note(ZERO, Told::Part("end of the fight"), &[], None);
                this.is_settled = true;
                let done = this.scope(|this, label| {
                    this.end_fight = label;
                    this.moment(&moments.fight_end, standing)
                });
                this.is_settled = false;
                done
            })
        })
    }
}
