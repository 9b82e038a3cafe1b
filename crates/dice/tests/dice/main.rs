//! The dice, tested through the language that users write them in.

mod cards;
mod enumeration;
mod known;
mod properties;
mod questions;
mod refusals;
mod terms;

use quintain_dice::{DiceError, Odds, Sampling, Term};
use quintain_lang::{Diagnostic, Source, Span, dice_term};

fn read(text: &str) -> Result<Term, Diagnostic> {
    dice_term(&Span::whole(&Source::new("roll", text)), &[])
}

#[track_caller]
fn term(text: &str) -> Term {
    read(text).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn try_odds(text: &str) -> Result<Odds, DiceError> {
    quintain_dice::odds(&term(text), Sampling { seed: 1, rolls: Some(20_000) })
}

/// The odds of an expression that must be solved exactly.
#[track_caller]
fn odds(text: &str) -> Odds {
    let odds = try_odds(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(odds.method(), "exact", "{text}");
    odds
}

#[track_caller]
fn mean(text: &str) -> f64 {
    odds(text).mean().unwrap()
}
