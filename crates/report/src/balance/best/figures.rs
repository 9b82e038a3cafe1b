//! A tactic's figures: a map of best play, and what it gains over simpler ways of choosing.

use quintain_results::format::{Unit, capitalised, written};

use super::Tactic;
use crate::balance::bars;
use crate::choose::interval_note;
use crate::figure::{Categories, Chart, Figure, Heat, Panel, Scale, Tile};
use crate::frame::Frame;

const MOST_PANELS: usize = 6;
const MOST_STEPS: f64 = 100.0;

/// An option that is taken more often than this leaves nothing to map.
const ALL_BUT_ALWAYS: f64 = 0.99;

/// A column's values, rising, with those between them that make the steps equal.
fn steps(tiles: &Frame, column: &str) -> Vec<f64> {
    let met: Vec<f64> = tiles.levels(column).iter().filter_map(|level| level.number()).collect();
    let Some(step) = met.array_windows().map(|[low, high]| high - low).reduce(f64::min) else { return met };
    let place = |value: &f64| (value - met[0]) / step;
    let last = met.last().map_or(0.0, place).round();
    match last <= MOST_STEPS && met.iter().map(place).all(|place| (place - place.round()).abs() < 1e-6) {
        true => {
            (0..=last as u32).map(|place| ((met[0] + f64::from(place) * step) * 1e6).round() / 1e6).collect()
        }
        false => met,
    }
}

impl Tactic<'_> {
    pub(super) fn ways(&self) -> Figure {
        let (column, unit) = self.yardstick();
        let label = match column {
            "goal_mean" => "The goal, on average",
            "wins" => "Share of fights won",
            _ => "Score, with a draw as half a win",
        };
        let found = self.trials.estimates(column);
        let named = found.iter().map(|&(row, found)| (self.trials.text("played_as", row), found, None));
        let chart = bars(Scale::new(label, unit), vec![(String::new(), named.collect())]);
        let subtitle = interval_note("Whiskers", unit, found.iter().map(|it| it.1)).unwrap_or_default();
        Figure {
            subtitle,
            ..Figure::new("tactics", format!("Ways of choosing {}{}", self.name, self.place), chart)
        }
    }

    pub(super) fn map(&self) -> Option<Figure> {
        let (tiles, uses) = (self.rows_of("policy_map")?, self.rows_of("options")?);
        let taken = |&row: &usize| Some(uses.number("taken", row)? * uses.number("times_open", row)?);
        let taken: Vec<f64> = uses.rows.iter().filter_map(taken).collect();
        if taken.iter().any(|&times| times > ALL_BUT_ALWAYS * taken.iter().sum::<f64>()) {
            return None;
        }
        let (across, mut up) = (steps(&tiles, "across_value"), steps(&tiles, "up_value"));
        up.reverse();
        let mut options = tiles.groups(&["pick"]);
        // Of two options, one tells of both.
        if options.len() == 2 {
            options.remove(usize::from(options[1].key[0].to_string() != "true"));
        }
        let place = |steps: &[f64], column: &str, row| {
            let value = tiles.number(column, row).unwrap_or_default();
            steps.iter().position(|step| (step - value).abs() < 1e-5).unwrap_or(0)
        };
        let tile = |&row: &usize| {
            let (column, value) = (place(&across, "across_value", row), tiles.number("taken", row)?);
            Some(Tile { column, row: place(&up, "up_value", row), value })
        };
        let decision = tiles.text("decision", tiles.rows[0]);
        let label = match (&options[..], decision.strip_suffix("_when")) {
            ([only], Some(verb)) if only.key[0].to_string() == "true" => {
                format!("How often to {}", verb.replace('_', " "))
            }
            ([only], _) => format!("How often “{}” is chosen", only.key[0]),
            _ => "How often each option is chosen".into(),
        };
        let panels: Vec<_> = (options.iter().take(MOST_PANELS))
            .map(|it| Panel {
                title: if options.len() == 1 { String::new() } else { it.key[0].to_string() },
                marks: it.frame.rows.iter().filter_map(tile).collect(),
            })
            .collect();
        let axis = |column: &str, steps: &[f64]| Categories {
            label: capitalised(&self.sign(&tiles.text(column, tiles.rows[0]))),
            names: if steps.is_empty() {
                vec![String::new()]
            } else {
                steps.iter().copied().map(written).collect()
            },
        };
        let value = Scale {
            range: Some([0.0, 1.0]),
            // Of several options, one that is not chosen should not catch the eye.
            guide: (options.len() == 1).then_some(0.5),
            decimals: Some(0),
            ..Scale::new(label, Unit::Percent)
        };
        let has_blanks = panels[0].marks.len() < across.len() * up.len();
        let notes = [
            (true, "Over what matters most to the choice."),
            (has_blanks, "Places that no fight came to are blank."),
            (self.is_learned, "It was learned, and may fall short of the best."),
        ];
        let subtitle = Vec::from_iter(notes.iter().filter(|note| note.0).map(|note| note.1)).join(" ");
        let heat = Heat { columns: axis("across_name", &across), rows: axis("up_name", &up), value, panels };
        let title = format!("Best play of {}{}", self.name, self.place);
        Some(Figure { subtitle, ..Figure::new("policy", title, Chart::Heat(heat)) })
    }

    /// As in `the enemy's potions left`, with the scenario's label for the track.
    fn sign(&self, name: &str) -> String {
        let word = |word: &str| self.sweep.names.chosen(word).unwrap_or_else(|| word.replace('_', " "));
        name.split(' ').map(word).collect::<Vec<_>>().join(" ")
    }
}
