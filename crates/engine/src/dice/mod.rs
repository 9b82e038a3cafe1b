//! Where the engine meets dice: the places that draw, their tables, and a fight's luck.

mod hands;
mod luck;
mod odds;
mod site;

use quintain_dice::{DiceError, Term, Value};
use quintain_lang::{Diagnostic, Span};
use rand::SeedableRng;
use rand_xoshiro::SplitMix64;

pub(crate) use self::hands::Hands;
pub(crate) use self::luck::{Generator, Luck, Seeder, generator};
pub(crate) use self::odds::Odds;
pub(crate) use self::site::{Choices, Site};

pub(crate) fn diagnostic(error: &DiceError, at: &Span) -> Diagnostic {
    Diagnostic::error(error.to_string()).at(at).help(error.help())
}

pub(crate) fn has_inputs(term: &Term) -> bool {
    match term {
        Term::Input(_) => true,
        Term::Const(_) | Term::Var(_) => false,
        Term::Let { value, body, .. } => has_inputs(value) || has_inputs(body),
        Term::Choose { index, options } => has_inputs(index) || options.iter().any(has_inputs),
        Term::EachDie { pool, filter, score, .. } => {
            has_inputs(pool) || has_inputs(score) || filter.as_deref().is_some_and(has_inputs)
        }
        Term::Call(_, operands) => operands.iter().any(has_inputs),
    }
}

/// Works out a term that has no dice.
fn work_out(term: &Term, inputs: &[Value]) -> Result<Value, DiceError> {
    quintain_dice::roll(term, inputs, &mut SplitMix64::seed_from_u64(0))
}

/// The value of a term that needs neither dice nor inputs.
pub(crate) fn constant(term: &Term) -> Option<Value> {
    (!term.is_random() && !has_inputs(term)).then(|| work_out(term, &[]).ok())?
}
