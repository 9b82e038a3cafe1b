//! Best play: how it was found, each tactic in words, what it gains over simpler ones, and a map of it.

use quintain_results::format::{self, Unit, capitalised};
use quintain_results::{Estimate, Value};

use super::{Sweep, bars, some_of};
use crate::content::Content;
use crate::figure::{Categories, Chart, Figure, Heat, Panel, Scale, Tile};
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
    let found = match (count("solved"), count("learned")) {
        (0, 0) => return None,
        (_, 0) => "Best play was solved, so no tactic does better.".into(),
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
    findings.insert(findings.len().min(1), found);
    // Of a lone fight, the tactic is the news. Of a sweep, it is the sweep.
    let place = if summary.rows.len() == 1 { content.findings.len().min(1) } else { content.findings.len() };
    content.findings.splice(place..place, findings);
    let drawn = thinned(&all, MOST_DRAWN);
    let figures = drawn.iter().flat_map(|tactic| tactic.map().into_iter().chain([tactic.gains()]));
    let place = if summary.rows.len() == 1 && sweep.results.about.plots.is_empty() {
        0
    } else {
        content.figures.len()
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
}

impl<'a> Tactic<'a> {
    fn new(sweep: &'a Sweep<'a>, keys: &[String], key: &[Value], trials: Frame<'a>) -> Self {
        let (row, axes) = (trials.rows[0], keys.len() - WHOSE.len());
        let name = format!("{}'s {}", sweep.entry(&trials, "character", row), trials.text("decision", row));
        let place = if axes == 0 {
            String::new()
        } else {
            format!(" ({})", sweep.names.settings(&keys[..axes], &key[..axes]))
        };
        Self { sweep, key: keys.iter().cloned().zip(key.iter().cloned()).collect(), trials, name, place }
    }

    /// Its rows of another table.
    fn rows_of(&self, table: &str) -> Option<Frame<'a>> {
        let rows = self
            .key
            .iter()
            .fold(self.sweep.table(table)?, |rows, (key, value)| rows.keep(key, std::slice::from_ref(value)));
        Some(rows).filter(|rows| !rows.rows.is_empty())
    }

    fn has_goal(&self) -> bool {
        self.trials.number("goal_mean", self.trials.rows[0]).is_some()
    }

    fn findings(&self) -> Vec<String> {
        let (trials, has_goal) = (&self.trials, self.has_goal());
        let (column, gain, units) = if has_goal {
            ("goal_mean", "goal_gain", [Unit::Number; 2])
        } else {
            ("wins", "score_gain", [Unit::Percent, Unit::Points])
        };
        let shown = |row: usize| {
            trials.estimate(column, row).map(|found| units[0].with_margin(found)).unwrap_or_default()
        };
        let [best, short, ref others @ ..] = trials.rows[..] else { return Vec::new() };
        let formula = match trials.text("as_formula", short) {
            formula if formula.is_empty() => formula,
            formula if formula.contains('"') => {
                format!(" As a formula: {} = '{formula}'", trials.text("decision", short))
            }
            formula => format!(" As a formula: {} = \"{formula}\"", trials.text("decision", short)),
        };
        let (name, place, words) = (capitalised(&self.name), &self.place, trials.text("in_words", short));
        let does = if has_goal { "brings the goal to" } else { "wins" };
        let mut findings = vec![format!(
            "{name}{place}, in words: {words}. That {does} {}, against {} at best.{formula}",
            shown(short),
            shown(best)
        )];
        let least = if has_goal { 0.0 } else { NOTICEABLE };
        // By twice the margin, so that luck does not make one of many seem to beat a solved game.
        let outdoes = |&row: &usize| {
            trials.estimate(gain, row).is_some_and(|gain| gain.value < (gain.low - gain.high).min(-least))
        };
        if trials.rows.iter().any(outdoes) {
            findings.push(format!("A simple way of choosing {}{place} beats what was learned, so the optimum is higher than is shown.", self.name));
        }
        let gains: Vec<(usize, Estimate)> =
            others.iter().filter_map(|&row| Some((row, trials.estimate(gain, row)?))).collect();
        let over = |&(row, gain): &(usize, Estimate)| {
            format!("{} over “{}”", units[1].with_margin(gain), trials.text("played_as", row))
        };
        let idle =
            gains.iter().find(|(row, gain)| gain.low <= 0.0 && trials.text("played_as", *row) != "random");
        let idle = idle.map(|&(row, _)| {
            format!(
                " So the choice is hardly worth having: “{}” does as well.",
                trials.text("played_as", row)
            )
        });
        let (gains, points) = (
            some_of(gains.iter().map(over).collect(), 4),
            if has_goal { "" } else { ", in points of score," },
        );
        findings
            .push(format!("{name}{place} at its best gains{points} {gains}.{}", idle.unwrap_or_default()));
        if let Some(options) = self.rows_of("options") {
            let never = options.keep("never_right", &[true.into()]).rows;
            let names = never.iter().map(|&row| format!("“{}”", options.text("pick", row))).collect();
            let fights =
                format::plural(options.number("fights", options.rows[0]).unwrap_or(0.0) as u64, "fight");
            let verb = if never.len() == 1 { "was" } else { "were" };
            // Where every option is never needed, they are all as good, which has been said.
            findings.extend((1..options.rows.len()).contains(&never.len()).then(|| {
                let (name, names) = (&self.name, some_of(names, 6));
                format!("For {name}{place}, {names} {verb} never right in {fights}: another option always did as well.")
            }));
        }
        findings
    }

    fn gains(&self) -> Figure {
        let (column, scale) = match self.has_goal() {
            true => ("goal_mean", Scale::new("The goal, on average", Unit::Number)),
            false => ("wins", Scale::new("Share of fights won", Unit::Percent)),
        };
        let bar = |(row, found)| (self.trials.text("played_as", row), found, None);
        let chart =
            bars(scale, vec![(String::new(), self.trials.estimates(column).into_iter().map(bar).collect())]);
        let title = format!("Ways of choosing {}{}", self.name, self.place);
        Figure { subtitle: "Whiskers are 95% intervals.".into(), ..Figure::new("tactics", title, chart) }
    }

    fn map(&self) -> Option<Figure> {
        let tiles = self.rows_of("policy_map")?;
        let (across, mut up) = (tiles.levels("across_value"), tiles.levels("up_value"));
        up.reverse();
        let mut options = tiles.groups(&["pick"]);
        // Of two options, one tells of both.
        if options.len() == 2 {
            options.remove(usize::from(options[1].key[0].to_string() != "true"));
        }
        let place = |levels: &[Value], column: &str, row| {
            levels.iter().position(|level| *level == tiles.table.value(column, row)).unwrap_or(0)
        };
        let tile = |&row: &usize| {
            Some(Tile {
                column: place(&across, "across_value", row),
                row: place(&up, "up_value", row),
                value: tiles.number("taken", row)?,
            })
        };
        let label = match &options[..] {
            [only] => format!("How often “{}” is chosen", only.key[0]),
            _ => "How often each option is chosen".into(),
        };
        let title = |key: &Value| if options.len() == 1 { String::new() } else { key.to_string() };
        let panels = options.iter().take(6).map(|it| Panel {
            title: title(&it.key[0]),
            marks: it.frame.rows.iter().filter_map(tile).collect(),
        });
        let axis = |column: &str, levels: &[Value]| Categories {
            label: capitalised(&tiles.text(column, tiles.rows[0])),
            names: if levels.is_empty() {
                vec![String::new()]
            } else {
                levels.iter().map(Value::to_string).collect()
            },
        };
        let value = Scale {
            range: Some([0.0, 1.0]),
            guide: Some(0.5),
            decimals: Some(0),
            ..Scale::new(label, Unit::Percent)
        };
        let heat = Heat {
            columns: axis("across_name", &across),
            rows: axis("up_name", &up),
            value,
            panels: panels.collect(),
        };
        let subtitle = "Over what matters most to the choice. No fight came to a blank place.".into();
        Some(Figure {
            subtitle,
            ..Figure::new("policy", format!("Best play of {}{}", self.name, self.place), Chart::Heat(heat))
        })
    }
}
