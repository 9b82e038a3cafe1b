//! A place in the rules where dice are thrown, or a pool or a table is read.

use std::sync::Arc;

use quintain_dice::{Term, Value};
use quintain_lang::{Diagnostic, Span};

use super::odds::{Odds, odds};
use super::{Hands, Luck, reach, work_out};
use crate::ssa::{Bits, Interval, Kind};

#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub term: Term,
    pub inputs: Vec<Kind>,
    pub output: Kind,
    pub random: bool,
    /// Real inputs seldom repeat, so a run makes no tables where the rules have any.
    pub has_tables: bool,
    /// The first place that needed it.
    pub at: Span,
}

/// What a site can give for one set of inputs.
pub(crate) enum Choices {
    Certain(Bits),
    /// The outcomes are those of the odds, in the same order.
    Table(Box<[Bits]>, Arc<Odds>),
    /// No table fits, so every die is thrown.
    Dice,
}

impl Site {
    pub(crate) fn new(term: Term, inputs: Vec<Kind>, output: Kind, at: &Span) -> Self {
        Self {
            random: term.is_random(),
            has_tables: !inputs.contains(&Kind::Real),
            term,
            inputs,
            output,
            at: at.clone(),
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self.output, self.has_tables) == (other.output, other.has_tables)
            && self.inputs == other.inputs
            && self.term == other.term
    }

    pub(crate) fn values(&self, inputs: &[Bits], hands: &Hands) -> Vec<Value> {
        self.inputs.iter().zip(inputs).map(|(&kind, &bits)| hands.decode(kind, bits)).collect()
    }

    /// What it can give, from what its inputs can be.
    pub(crate) fn reach(&self, inputs: impl IntoIterator<Item = Interval>) -> Interval {
        let whole =
            |(&kind, range)| if matches!(kind, Kind::Truth | Kind::Whole) { range } else { Interval::ALL };
        match self.output {
            Kind::Whole if self.has_tables => {
                reach::reach(&self.term, &self.inputs.iter().zip(inputs).map(whole).collect::<Vec<_>>())
            }
            _ => Interval::ALL,
        }
    }

    /// The choices that a run draws from.
    pub(crate) fn choices(&self, inputs: &[Bits], hands: &mut Hands) -> Result<Choices, Diagnostic> {
        if self.random && !self.has_tables { Ok(Choices::Dice) } else { self.exact_choices(inputs, hands) }
    }

    /// A table wherever one fits the budget.
    pub(crate) fn exact_choices(&self, inputs: &[Bits], hands: &mut Hands) -> Result<Choices, Diagnostic> {
        let (values, fault) = (self.values(inputs, hands), |error| Diagnostic::of_dice(&error, &self.at));
        if !self.random {
            return Ok(Choices::Certain(
                hands.encode(self.output, &work_out(&self.term, &values).map_err(fault)?),
            ));
        }
        Ok(odds(self.term.with_inputs(&values)).map_err(fault)?.map_or(Choices::Dice, |odds| {
            Choices::Table(
                odds.outcomes.iter().map(|(value, _)| hands.encode(self.output, value)).collect(),
                odds,
            )
        }))
    }

    /// The one definition of a draw. The back ends' tables are short cuts to the same answer.
    #[inline]
    pub(crate) fn draw(
        &self,
        choices: &Choices,
        inputs: &[Bits],
        luck: Luck,
        hands: &mut Hands,
    ) -> Result<Bits, Diagnostic> {
        match choices {
            &Choices::Certain(outcome) => Ok(outcome),
            Choices::Table(outcomes, odds) => {
                let (least, rest) = (u64::from(luck.word()) << 48, u64::MAX >> 16);
                let mut picked = odds.tops.partition_point(|&top| top < least);
                if odds.tops[picked] < least | rest {
                    let number = least | (luck.more() & rest);
                    picked += odds.tops[picked..].partition_point(|&top| top < number);
                }
                Ok(outcomes[picked])
            }
            Choices::Dice => {
                let mut dice = luck.dice();
                let rolled = quintain_dice::roll(&self.term, &self.values(inputs, hands), &mut dice);
                Ok(hands.encode(self.output, &rolled.map_err(|error| Diagnostic::of_dice(&error, &self.at))?))
            }
        }
    }
}
