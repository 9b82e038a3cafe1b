//! Dice expressions side by side. One with a mistake in it does not keep the others from being shown.

use std::cell::RefCell;
use std::path::Path;

use quintain_front::csv;
use quintain_front::roll::{self, Answer, Sampling, View};
use quintain_report::{Drawing, TextTable};
use quintain_world::Memory;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::drawing::{Format, Wishes, for_screen};
use crate::wire::{Fault, Result, messages};

type Solved = Vec<(String, Result<Answer>)>;

thread_local! {
    /// While one expression is being typed, the others need not be solved again.
    static LAST: RefCell<Solved> = const { RefCell::new(Vec::new()) };
}

fn solve(expressions: &[String]) -> Solved {
    LAST.with_borrow_mut(|last| {
        let answer = |text: &String| match last.iter().find(|(known, _)| known == text) {
            Some(known) => known.clone(),
            None => (text.clone(), Answer::to(text, Sampling { seed: 1, rolls: None }).map_err(Fault::from)),
        };
        *last = expressions.iter().map(answer).collect();
        last.clone()
    })
}

fn sound(solved: Solved) -> Vec<Answer> {
    solved.into_iter().filter_map(|(_, answer)| answer.ok()).collect()
}

#[derive(Deserialize)]
pub(crate) struct Rolls {
    expressions: Vec<String>,
    chances: View,
    look: Wishes,
}

impl Rolls {
    pub(crate) fn answer(self) -> Json {
        let solved = solve(&self.expressions);
        let readings = Vec::from_iter(solved.iter().map(|(_, answer)| reading(answer)));
        let answers = sound(solved);
        let drawn = (!answers.is_empty()).then(|| self.draw(&answers)).transpose();
        let problems = drawn.as_ref().err().cloned().unwrap_or(Fault(Vec::new()));
        let figure = drawn.ok().flatten().map(|drawing| for_screen(&drawing, (0, 0)));
        let listing = listing(&answers, self.chances);
        json!({ "readings": readings, "figure": figure, "listing": listing, "problems": problems })
    }

    fn draw(&self, answers: &[Answer]) -> Result<Drawing> {
        let draft = roll::draft(answers, self.chances)?;
        Ok(draft.draw(0, &self.look.look(), &Memory::default(), Path::new(""))?.swap_remove(0))
    }
}

fn reading(answer: &Result<Answer>) -> Json {
    match answer {
        Ok(answer) => {
            json!({ "summary": answer.headline(), "steps": answer.steps(), "problems": messages(&answer.warnings) })
        }
        Err(fault) => json!({ "summary": "", "steps": [], "problems": fault }),
    }
}

/// One expression gets every kind of chance, and several get the kind that is drawn.
fn listing(answers: &[Answer], view: View) -> Option<TextTable> {
    let asked = if answers.len() == 1 { &[][..] } else { &[view] };
    let listing = answers.first().and_then(|_| roll::listing(answers, asked, false).ok())?;
    let (title, columns): (_, Vec<String>) = match answers {
        [only] => (only.name(), listing.views.iter().map(|view| view.heading().into()).collect()),
        _ => (format!("Chances: {}", view.heading()), answers.iter().map(Answer::name).collect()),
    };
    let row = |row: roll::Row| {
        [row.label].into_iter().chain(row.chances.into_iter().flatten().map(|chance| chance.text)).collect()
    };
    Some(TextTable {
        title,
        numeric: [false].into_iter().chain(columns.iter().map(|_| true)).collect(),
        header: ["result".into()].into_iter().chain(columns).collect(),
        note: if listing.shortened {
            "Not every result has a row of its own. The CSV has them all."
        } else {
            ""
        }
        .into(),
        rows: listing.rows.into_iter().map(row).collect(),
    })
}

#[derive(Deserialize)]
pub(crate) struct Picture {
    #[serde(flatten)]
    rolls: Rolls,
    format: Format,
}

impl Picture {
    pub(crate) fn answer(self) -> Result<Json> {
        self.format.file("dice", &self.rolls.draw(&sound(solve(&self.rolls.expressions)))?)
    }
}

pub(crate) fn table(expressions: &[String]) -> Json {
    csv::whole(&roll::table(&sound(solve(expressions)))).into()
}
