//! Best play: how it was found, each tactic in words, what it gains over simpler ones, and a map of it.

mod figures;
mod sentences;

use quintain_results::Value;
use quintain_results::format::Unit;

use super::Sweep;
use crate::content::Content;
use crate::figure::Figure;
use crate::frame::{Frame, thinned};

/// Tactics that get sentences, and those that get figures. The tables have them all.
const MOST_TOLD: usize = 4;
const MOST_DRAWN: usize = 2;
/// Situations that are listed for each of them.
const MOST_LISTED: usize = 12;

/// A smaller gap in score is not worth a sentence.
const NOTICEABLE: f64 = 0.002;

const WHOSE: [&str; 3] = ["side", "character", "decision"];

pub(super) fn add_to(content: &mut Content, sweep: &Sweep) -> Option<()> {
    let summary = sweep.table("summary")?.cells(sweep.results);
    let count = |play: &str| summary.keep("best_play", &[play.into()]).rows.len();
    let has_goals = sweep.table("tactics").is_some_and(|it| !it.estimates("goal_mean").is_empty());
    let aim = if has_goals { " for its goal" } else { "" };
    let found = match (count("solved"), count("learned")) {
        (0, 0) => return None,
        (_, 0) => format!("Best play was solved, so no other way of choosing does better{aim}."),
        (solved, learned) => {
            let part = if solved == 0 {
                String::new()
            } else {
                format!(" in {learned} of {} cells", solved + learned)
            };
            format!(
                "Best play was learned by simulation{part}, and not solved. Against a fixed tactic its result is a floor, not the optimum."
            )
        }
    };
    let Some(tactics) = sweep.table("tactics") else {
        content.findings.push(found);
        return None;
    };
    let keys: Vec<String> = sweep.axes(&summary).into_iter().chain(WHOSE.map(String::from)).collect();
    let all: Vec<_> = tactics
        .groups(&keys)
        .into_iter()
        .map(|group| Tactic::new(sweep, &keys, &group.key, group.frame))
        .collect();
    let mut findings: Vec<_> = thinned(&all, MOST_TOLD).iter().flat_map(Tactic::findings).collect();
    let is_contested =
        tactics.groups(&keys[..keys.len() - WHOSE.len()]).iter().any(|cell| cell.frame.varies("side"));
    let secrets = if is_contested { " Whoever chooses second knows what the other chose." } else { "" };
    findings.insert(findings.len().min(1), found + secrets);
    // Of a lone fight, the tactic is the news. Of a sweep, it is the sweep.
    let place = if summary.rows.len() == 1 { content.findings.len().min(1) } else { content.findings.len() };
    content.findings.splice(place..place, findings);
    let drawn = thinned(&all, MOST_DRAWN);
    let maps = drawn.iter().filter_map(Tactic::map);
    let figures = maps.chain(drawn.iter().map(Tactic::ways));
    // They come after the figures that were asked for, or else after the one that sums up a sweep.
    let place = match sweep.results.about.plots.is_empty() {
        true => content.figures.len().min(usize::from(summary.rows.len() > 1)),
        false => content.figures.len(),
    };
    let look = (!sweep.results.about.plots.is_empty()).then(|| sweep.results.about.report.clone());
    content.figures.splice(place..place, figures.map(|figure| Figure { look: look.clone(), ..figure }));

    let whose = |frame: &Frame, last: &[&'static str]| {
        let named = WHOSE.into_iter().filter(|&key| {
            key != "side" || frame.groups(&["side", "character"]).len() > frame.groups(&["character"]).len()
        });
        named.chain(last.iter().copied()).collect::<Vec<_>>()
    };
    let mut list = |title: &str, frame: Frame, keys: &[&'static str], columns: &[&str]| {
        content.tables.push((title.into(), sweep.listing(&frame, &whose(&frame, keys), columns)));
    };
    list(
        "Tactics in words",
        tactics.keep("played_as", &["in words".into()]),
        &[],
        &["in_words", "as_formula", "wins", "score_gain", "goal_gain"],
    );
    list(
        "Ways of choosing",
        tactics.clone(),
        &["played_as"],
        &["wins", "score_mean", "score_gain", "goal_mean", "goal_gain"],
    );
    list("Options", sweep.table("options")?, &["pick"], &["times_open", "taken", "needed"]);
    let commonest = drawn
        .iter()
        .filter_map(|tactic| tactic.rows_of("policy"))
        .flat_map(|rows| rows.rows.into_iter().take(MOST_LISTED));
    let policy = Frame { rows: commonest.collect(), ..sweep.table("policy")? };
    list("The commonest choices", policy, &["situation", "pick"], &["share_of_choices", "next_best_by"]);
    Some(())
}

/// One character's tactic in one cell.
#[derive(Clone)]
struct Tactic<'a> {
    sweep: &'a Sweep<'a>,
    /// The columns that tell it from the others, with what it has in them.
    key: Vec<(String, Value)>,
    trials: Frame<'a>,
    /// As in `the knight's attack_when`, and its cell as in ` at level 3`.
    name: String,
    place: String,
    is_learned: bool,
}

impl<'a> Tactic<'a> {
    fn new(sweep: &'a Sweep<'a>, keys: &[String], key: &[Value], trials: Frame<'a>) -> Self {
        let (row, axes) = (trials.rows[0], keys.len() - WHOSE.len());
        let name =
            format!("{}'s {}", sweep.entry(&trials, "character", row), sweep.entry(&trials, "decision", row));
        let place = if axes == 0 {
            String::new()
        } else {
            format!(" ({})", sweep.names.settings(&keys[..axes], &key[..axes]))
        };
        let key: Vec<_> = keys.iter().cloned().zip(key.iter().cloned()).collect();
        let cell = sweep.table("summary").map(|summary| matching(summary, &key[..axes]));
        let is_learned =
            cell.is_some_and(|cell| !cell.keep("best_play", &["learned".into()]).rows.is_empty());
        Self { sweep, key, trials, name, place, is_learned }
    }

    /// Its rows of another table.
    fn rows_of(&self, table: &str) -> Option<Frame<'a>> {
        Some(matching(self.sweep.table(table)?, &self.key)).filter(|rows| !rows.rows.is_empty())
    }

    fn has_goal(&self) -> bool {
        self.trials.number("goal_mean", self.trials.rows[0]).is_some()
    }

    /// The column that its ways of choosing are compared by. Wins will do, unless draws matter.
    fn yardstick(&self) -> (&'static str, Unit) {
        let gap =
            |&row: &usize| Some(self.trials.number("score_mean", row)? - self.trials.number("wins", row)?);
        match self.trials.rows.iter().filter_map(gap).any(|gap| gap > NOTICEABLE) {
            _ if self.has_goal() => ("goal_mean", Unit::Number),
            true => ("score_mean", Unit::Percent),
            false => ("wins", Unit::Percent),
        }
    }
}

fn matching<'a>(table: Frame<'a>, key: &[(String, Value)]) -> Frame<'a> {
    key.iter().fold(table, |rows, (column, value)| rows.keep(column, std::slice::from_ref(value)))
}
