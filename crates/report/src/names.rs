//! Columns and values as a reader would say them.

use quintain_results::format::{Unit, capitalised, lowered, written};
use quintain_results::{About, ColumnSpec, Interval, Kind, Look, Plot, Results, Role, Table, Value};

use crate::frame::{Frame, axes};

pub(crate) struct Names<'a> {
    results: &'a Results,
    look: &'a Look,
}

impl<'a> Names<'a> {
    pub(crate) fn of(results: &'a Results) -> Self {
        Self { results, look: &results.about.report }
    }

    pub(crate) fn with_look(results: &'a Results, look: &'a Look) -> Self {
        Self { results, look }
    }

    /// Side 0 is a, and 1 is b.
    pub(crate) fn side(&self, side: usize) -> String {
        let (sides, letter) = (&self.results.about.sides, ["a", "b"][side]);
        match self.look.labels.get(&sides[side]).unwrap_or(&sides[side]) {
            name if name.is_empty() => format!("side {letter}"),
            name if sides[0] == sides[1] => format!("{name} (side {letter})"),
            name => name.clone(),
        }
    }

    /// `knight wins`, or `3 hounds win`.
    pub(crate) fn wins(&self, side: usize) -> String {
        let name = self.side(side);
        let is_plural =
            name.ends_with('s') && !["ss", "us", "is", "os", "ps"].iter().any(|end| name.ends_with(end));
        let several = name.contains(" and ")
            || name.starts_with(|first: char| first.is_ascii_digit())
            || is_plural && (name.starts_with(char::is_lowercase) || name.starts_with("The "));
        format!("{name} {}", if several { "win" } else { "wins" })
    }

    /// What a sentence calls a column.
    pub(crate) fn subject(&self, column: &str) -> String {
        let label = self.column(column);
        let is_noun = ["Chance ", "Share ", "Mean ", "Number "].iter().any(|noun| label.starts_with(noun));
        let spec = self.results.spec(column);
        match spec.and_then(|spec| spec.phrase.as_ref()) {
            _ if column == "win_a" => self.win_rate(),
            Some(phrase)
                if self.chosen(column).is_none()
                    || ["draw", "mean"].contains(&column) && self.is_chance(column) =>
            {
                phrase.clone()
            }
            _ if is_noun => format!("the {}", lowered(&label)),
            _ if self.is_chance(column) && self.is_averaged(column) => {
                format!("the chance of “{}”", lowered(&label))
            }
            _ if self.is_averaged(column) => format!("the average “{}”", lowered(&label)),
            _ => format!("“{label}”"),
        }
    }

    /// Whether a column is a metric, a rate, or the mean of a record that differs from run to run.
    fn is_averaged(&self, column: &str) -> bool {
        if self
            .results
            .spec(column)
            .is_some_and(|spec| spec.of.as_ref().is_some_and(|of| column == format!("{of}_per_round")))
        {
            return true;
        }
        let record = self.record_of(column).filter(|record| column == format!("{record}_mean"));
        let spread = record.zip(Frame::of(self.results, "summary"));
        let widest = spread.and_then(|(record, summary)| summary.extremes(&format!("{record}_sd")));
        self.results.about.metrics.iter().any(|metric| metric == column)
            || widest.is_some_and(|[_, most]| most.1.value > 0.0)
    }

    /// What a sentence calls `win_a`. A label such as "Party wins" names the side.
    fn win_rate(&self) -> String {
        let (side, About { title, question, .. }) = (self.side(0), &self.results.about);
        // One word may be a name, such as Zoë, unless the scenario writes it in lower case too.
        let spelt = |name: &str| match lowered(name) {
            common if name.contains(' ') || format!("{title} {question:?} {side}").contains(&common) => {
                common
            }
            _ => name.to_owned(),
        };
        let labelled = self.chosen("win_a").and_then(|label| Some(spelt(label.strip_suffix(" wins")?)));
        match labelled.filter(|name| lowered(name) != lowered(&side)) {
            Some(name) => win_rate_of(&name),
            None if self.is_axis("fight.a") && !self.is_axis("fight.b") => {
                format!("the win rate against {}", with_article(&self.side(1)))
            }
            None => win_rate_of(&side),
        }
    }

    /// What the scenario calls a column, if it says.
    pub(crate) fn chosen(&self, column: &str) -> Option<String> {
        self.look.labels.get(column).cloned()
    }

    /// How many decimals the scenario wants for a column, if it says.
    pub(crate) fn decimals(&self, column: &str) -> Option<usize> {
        self.look.decimals.of(column)
    }

    pub(crate) fn column(&self, column: &str) -> String {
        self.chosen(column).unwrap_or_else(|| capitalised(&self.plain(column, self.results.spec(column))))
    }

    /// As `column`, where another table may have one of the same name.
    pub(crate) fn column_of(&self, table: &Table, column: &str) -> String {
        self.chosen(column).unwrap_or_else(|| capitalised(&self.plain(column, table.spec(column))))
    }

    /// As `column`, without a capital unless it starts with somebody's name.
    pub(crate) fn in_sentence(&self, column: &str) -> String {
        let is_named = |label: &str| (0..2).any(|side| label.starts_with(&self.side(side)));
        let plain = || self.plain(column, self.results.spec(column));
        match self.chosen(column) {
            Some(label) if is_named(&label) => label,
            Some(label) => lowered(&label),
            None if self.record_of(column).is_some() => lowered(&plain()),
            None => plain(),
        }
    }

    /// The record that a column such as `power_p50` describes.
    fn record_of(&self, column: &str) -> Option<&String> {
        self.results.spec(column)?.of.as_ref().filter(|of| self.results.about.records.contains(of))
    }

    fn plain(&self, column: &str, spec: Option<&ColumnSpec>) -> String {
        let Some((spec, label)) = spec.and_then(|spec| Some((spec, spec.label.as_ref()?))) else {
            return self.key(column);
        };
        if label == "{a wins}" && self.is_axis("fight.a") && !self.is_axis("fight.b") {
            return format!("win rate against {}", self.side(1));
        }
        // Filled in once from the left, so that braces in a user's name stay as they are.
        let fill = |part: &str| match part.split_once('}') {
            Some((name, rest)) => match (name, &spec.of) {
                ("a" | "b", _) => self.side(usize::from(name == "b")) + rest,
                ("a wins" | "b wins", _) => self.wins(usize::from(name == "b wins")) + rest,
                ("of", Some(of)) => self.chosen(of).unwrap_or_else(|| self.key(of)) + rest,
                _ => format!("{{{part}"),
            },
            None => format!("{{{part}"),
        };
        let mut parts = label.split('{');
        parts.next().map(String::from).into_iter().chain(parts.map(fill)).collect()
    }

    /// A name as the scenario writes it, in words.
    fn key(&self, name: &str) -> String {
        match name {
            "fight.a" => self.swept_side(name, 0),
            "fight.b" => self.swept_side(name, 1),
            "roll.expression" => "roll".into(),
            _ if name.starts_with("rules.") => format!("{} rule", spaced(&name["rules.".len()..])),
            _ if self.results.about.kind == Kind::Timeline && self.is_axis(name) => {
                spaced(self.without_owner(name))
            }
            _ => spaced(name.strip_prefix("fight.").unwrap_or(name)),
        }
    }

    /// `monster`, if the scenario calls the side `the monster`. A side with one line-up is named after that instead.
    fn swept_side(&self, axis: &str, side: usize) -> String {
        let summary = self.results.tables.get("summary").filter(|summary| summary.rows() > 0);
        match summary.is_some_and(|summary| summary.value(axis, 0) != summary.value(axis, summary.rows() - 1))
        {
            true => self.side(side).trim_start_matches("the ").into(),
            false => format!("side {}", ["a", "b"][side]),
        }
    }

    /// `pace` for `runner.pace`, when the sweep changes nobody but the runner.
    fn without_owner<'n>(&self, axis: &'n str) -> &'n str {
        let owners = self.results.about.axes.iter().filter_map(|axis| Some(axis.name.split_once('.')?.0));
        let mut owners = owners.filter(|&owner| owner != "rules");
        match axis.split_once('.') {
            Some((owner, stat)) if owners.all(|other| other == owner) && !self.is_axis(stat) => stat,
            _ => axis,
        }
    }

    pub(crate) fn is_axis(&self, column: &str) -> bool {
        self.results.about.axes.iter().any(|axis| axis.name == column)
    }

    pub(crate) fn unit(&self, column: &str) -> Unit {
        self.results.spec(column).map_or(Unit::Number, |spec| self.unit_of(spec))
    }

    /// A plot that draws a column with `percent` has said what it holds.
    pub(crate) fn unit_of(&self, spec: &ColumnSpec) -> Unit {
        let shows_percent = |plot: &Plot| {
            let mut drawn = plot.y.iter().chain(&plot.value);
            plot.percent == Some(true)
                && drawn.any(|name| *name == spec.name || spec.name.strip_suffix("_mean") == Some(name))
        };
        if spec.role != Role::Axis && self.results.about.plots.iter().any(shows_percent) {
            Unit::Percent
        } else {
            spec.unit
        }
    }

    /// Whether a column is the chance of something that is true or false.
    pub(crate) fn is_chance(&self, column: &str) -> bool {
        self.results.spec(column).is_some_and(|spec| spec.interval == Some(Interval::Share))
    }

    pub(crate) fn value(&self, value: &Value) -> String {
        match (self.look.labels.get(&value.to_string()), value) {
            (Some(label), _) => label.clone(),
            (None, Value::Null) => "–".into(),
            (None, Value::Bool(truth)) => if *truth { "yes" } else { "no" }.into(),
            (None, _) => value.number().map_or_else(|| value.to_string(), written),
        }
    }

    /// `2d8, 1`.
    pub(crate) fn values(&self, key: &[Value]) -> String {
        key.iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    /// `Weapon, bonus`.
    pub(crate) fn columns<S: AsRef<str>>(&self, columns: &[S]) -> String {
        self.listed(columns).collect::<Vec<_>>().join(", ")
    }

    /// `Weapon: 2d8, bonus: 1`, to head a panel.
    pub(crate) fn settings<S: AsRef<str>>(&self, columns: &[S], key: &[Value]) -> String {
        let setting = |(name, value)| unbroken(format!("{name}: {}", self.value(value)));
        self.listed(columns).zip(key).map(setting).collect::<Vec<_>>().join(", ")
    }

    fn listed<S: AsRef<str>>(&self, columns: &[S]) -> impl Iterator<Item = String> {
        let name = |(place, column)| if place == 0 { self.column(column) } else { self.in_sentence(column) };
        columns.iter().map(S::as_ref).enumerate().map(name)
    }

    /// ` (2d8, bonus 1)`, to follow a number in a sentence. Nothing if there is no sweep.
    pub(crate) fn cell(&self, frame: &Frame, row: usize) -> String {
        let swept: Vec<String> = axes(self.results).into_iter().filter(|axis| frame.varies(axis)).collect();
        self.cell_of(&swept, frame, row)
    }

    /// As `cell`, for some of the axes.
    pub(crate) fn cell_of<S: AsRef<str>>(&self, axes: &[S], frame: &Frame, row: usize) -> String {
        if axes.is_empty() { String::new() } else { format!(" ({})", self.case(axes, frame, row)) }
    }

    /// `plate, level 5`. A named choice stands alone, unless it could be taken for another axis's.
    pub(crate) fn case<S: AsRef<str>>(&self, axes: &[S], frame: &Frame, row: usize) -> String {
        let setting = |axis: &str| {
            let value = frame.table.value(axis, row);
            let (name, text) = (self.in_sentence(axis), self.value(&value));
            let others =
                self.results.about.axes.iter().map(|other| &other.name).filter(|other| *other != axis);
            let mut rivals = others
                .filter(|other| !other.starts_with("fight."))
                .map(|other| (other, frame.table.value(other, row)));
            let is_unclear = rivals.any(|(other, theirs)| {
                last_word(other) == last_word(axis) || theirs == value || is_dice(&theirs) && is_dice(&value)
            });
            unbroken(match value {
                Value::Bool(_) => format!("{name}: {text}"),
                Value::Text(_) if axis == "fight.b" => format!("against {text}"),
                Value::Text(_) if text == "none" => format!("no {}", name.trim_end_matches(" rule")),
                Value::Text(_) if !is_unclear => text,
                _ => format!("{name} {text}"),
            })
        };
        let settings: Vec<_> = axes.iter().map(|axis| setting(axis.as_ref())).collect();
        settings.join(
            if settings.iter().any(|setting| setting.contains(",\u{a0}") || setting.contains(", ")) {
                "; "
            } else {
                ", "
            },
        )
    }
}

/// `the rogue`, but `Zoë`, `3 hounds` and `side a` as they are.
pub(crate) fn with_article(name: &str) -> String {
    let is_bare =
        name.starts_with(char::is_lowercase) && !["side ", "the "].iter().any(|own| name.starts_with(own));
    if is_bare { format!("the {name}") } else { name.into() }
}

fn win_rate_of(side: &str) -> String {
    let side = with_article(side);
    match side.contains(" and ")
        || side.contains("'s ")
        || side.ends_with(['s', ')'])
        || side.starts_with(|first: char| first.is_ascii_digit())
    {
        true => format!("the win rate of {side}"),
        false => format!("{side}'s win rate"),
    }
}

/// `weapon` of `rogue.weapon`.
fn last_word(axis: &str) -> &str {
    axis.rsplit('.').next().unwrap_or(axis)
}

fn is_dice(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.trim_start_matches('d').starts_with(|first: char| first.is_ascii_digit()))
}

/// Keeps a short setting on one line.
fn unbroken(setting: String) -> String {
    if setting.chars().count() <= 24 { setting.replace(' ', "\u{a0}") } else { setting }
}

fn spaced(name: &str) -> String {
    name.replace(['_', '.'], " ")
}
