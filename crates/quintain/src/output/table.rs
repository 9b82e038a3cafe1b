//! `--format table`: the columns that matter, the findings, and where the files are.

use std::path::{Path, PathBuf};

use quintain_report::{column_label, is_share};
use quintain_results::{Kind, Results, Table, Value, format};
use quintain_runner::Finished;
use quintain_runner::stored::{SUMMARY, shard_of};

use super::grid::{self, Align};

/// More rows than this are summed up instead of listed.
const MOST_ROWS: usize = 60;
/// How many stretches a lone timeline is shown in.
const STEPS_SHOWN: usize = 10;
/// A heading in words is wrapped to this width, or to that of its column.
const LABEL_WIDTH: usize = 11;
/// On a terminal, sentences are wrapped to this width at most.
const TEXT_WIDTH: usize = 100;

pub(crate) fn render(finished: &Finished) -> String {
    let Finished { results, .. } = finished;
    let about = &results.about;
    let title = if about.title.is_empty() { &about.name } else { &about.title };
    let mut text = format!("{title}\n{}\n", paragraph(&about.question, ""));
    if let Some(shard) = shard_of(about) {
        text += &format!("Shard {shard} is done. `quintain merge` joins it with the others.\n");
    } else {
        let view = View::of(results);
        text += &if view.rows.len() > MOST_ROWS { view.extremes() } else { view.listing() };
        let findings = quintain_report::findings(results);
        if !findings.is_empty() {
            text.push('\n');
            text.extend(findings.iter().map(|finding| paragraph(finding, "- ")));
        }
    }
    format!("{text}\n{}{}", work_done(finished), file_list(&finished.folder, &finished.files))
}

/// Wrapped, with the later lines indented to clear the bullet. Nothing, if there are no words.
fn paragraph(words: &str, bullet: &str) -> String {
    let terminal = console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    let width =
        terminal.map_or(usize::MAX, |columns| columns.min(TEXT_WIDTH)).saturating_sub(bullet.len() + 1);
    let indent = " ".repeat(bullet.len());
    let line =
        |(place, line): (usize, &String)| format!("{}{line}\n", if place == 0 { bullet } else { &indent });
    grid::wrapped(words, width).iter().enumerate().map(line).collect::<String>().replace('\u{a0}', " ")
}

fn work_done(finished: &Finished) -> String {
    let played = format::plural(
        finished.pace.fights,
        if finished.results.about.kind == Kind::Timeline { "run" } else { "fight" },
    );
    let seed = finished.results.about.seed;
    match (finished.pace.fights, finished.pace.kept) {
        (0, 0.0) => String::new(),
        (0, _) => format!("Seed {seed}. Everything had been played before.\n"),
        (_, 0.0) => format!("Seed {seed}. Played {played}.\n"),
        _ => format!("Seed {seed}. Played {played}, on top of those kept from before.\n"),
    }
}

/// Where to find what was written.
pub(crate) fn file_list(folder: &Path, files: &[PathBuf]) -> String {
    let mut text = format!("In {}:\n", folder.display());
    for (label, extensions) in
        [("report", &["html", "md"][..]), ("figures", &["png"]), ("tables", &["parquet", "shard"])]
    {
        let of_this_kind =
            |file: &&PathBuf| extensions.iter().any(|wanted| file.extension() == Some(wanted.as_ref()));
        let names: Vec<_> = files
            .iter()
            .filter(of_this_kind)
            .filter_map(|file| Some(file.file_name()?.to_string_lossy()))
            .collect();
        if !names.is_empty() {
            text += &format!("  {label:<8} {}\n", names.join(", "));
        }
    }
    text
}

/// The part of a table that is worth a reader's time.
struct View<'a> {
    results: &'a Results,
    table: &'a Table,
    rows: Vec<usize>,
    /// The columns that say which row it is.
    keys: Vec<String>,
    figures: Vec<String>,
}

impl<'a> View<'a> {
    fn of(results: &'a Results) -> Self {
        let about = &results.about;
        let table = results.tables.get("ratings").unwrap_or(&results.tables[SUMMARY]);
        let mut keys: Vec<String> = about.axes.iter().map(|axis| axis.name.clone()).collect();
        let mut rows: Vec<usize> = (0..table.rows()).collect();
        let named = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
        let fight_figures = || {
            let mut figures = named(&["win_a", "win_b", "draw", "timeout", "rounds_mean", "encounters_won"]);
            figures.extend(
                table.names().filter(|name| name.starts_with("ended_") && !is_bound(name)).map(Into::into),
            );
            let is_plotted = |name: &String| about.plots.iter().any(|plot| plot.y.contains(name));
            let mut further = named(&["winner_left", "first_strike"]);
            further.retain(|name| about.metrics.is_empty() && about.plots.is_empty() || is_plotted(name));
            figures.extend(further.into_iter().chain(about.metrics.clone()));
            figures
        };
        let mut figures = match about.kind {
            Kind::Roll => named(&["mean", "sd", "p_zero", "min", "median", "max"]),
            Kind::Fight => fight_figures(),
            Kind::Tune => {
                let searched = results.tables.get("search").into_iter().flat_map(Table::names);
                let mut figures: Vec<String> =
                    searched.filter(|&name| name != "fights" && !is_bound(name)).map(Into::into).collect();
                figures.extend(named(&["target", "reached", "monotonic"]));
                figures.extend(
                    about.metrics.iter().filter(|name| !figures.contains(name)).cloned().collect::<Vec<_>>(),
                );
                figures
            }
            Kind::Worth => {
                keys.push("change".into());
                named(&["gain", "worth", "verdict", "win_a"])
            }
            Kind::Timeline => {
                keys.extend(varies(table, "step").then(|| "step".into()));
                rows = steps_worth_showing(table);
                about.records.iter().map(|record| format!("{record}_mean")).collect()
            }
            _ => table.names().filter(|&name| !is_bound(name) && name != "method").map(Into::into).collect(),
        };
        keys.extend((about.kind == Kind::Tournament).then(|| "entrant".into()));
        keys.retain(|key| table.column(key).is_some());
        figures.retain(|name| !keys.contains(name) && says_something(table, name));
        Self { results, table, rows, keys, figures }
    }

    fn listing(&self) -> String {
        let names = || self.keys.iter().chain(&self.figures);
        let align = |name: &str| match self.table.column(name) {
            Some(column) if column.is_numeric() => Align::Right,
            _ => Align::Left,
        };
        let columns: Vec<_> = names().map(|name| self.entries(name, &self.rows)).collect();
        let heading = |(name, entries): (&String, &Vec<String>)| match self.label(name) {
            Some(label) => {
                let width = entries.iter().map(|entry| entry.chars().count()).fold(LABEL_WIDTH, usize::max);
                (grid::wrapped(&label, width), align(name))
            }
            None => (vec![self.heading(name)], align(name)),
        };
        let headings: Vec<_> = names().zip(&columns).map(heading).collect();
        let line = |place: usize| columns.iter().map(|column| column[place].clone()).collect();
        grid::render_tall(&headings, &(0..self.rows.len()).map(line).collect::<Vec<_>>()) + &self.margin()
    }

    fn extremes(&self) -> String {
        let mut lines = Vec::new();
        let mut places = String::new();
        for name in &self.figures {
            let mut ranked: Vec<_> =
                self.rows.iter().filter_map(|&row| Some((self.table.number(name, row)?, row))).collect();
            ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
            let Some(last) = ranked.len().checked_sub(1) else { continue };
            let rows = [0, last / 2, last].map(|place| ranked[place].1);
            if lines.is_empty() {
                let (lowest, highest) = (self.place(rows[0]), self.place(rows[2]));
                places = format!("{name} is lowest at {lowest}\n{name} is highest at {highest}\n");
            }
            lines.push([self.heading(name)].into_iter().chain(self.entries(name, &rows)).collect());
        }
        let mut headings =
            vec![(format!("over {}", format::plural(self.rows.len() as u64, "row")), Align::Left)];
        headings.extend(["lowest", "median", "highest"].map(|heading| (heading.into(), Align::Right)));
        grid::render(&headings, &lines) + &self.margin() + "\n" + &places
    }

    fn place(&self, row: usize) -> String {
        self.keys
            .iter()
            .map(|key| format!("{key} = {}", self.table.value(key, row)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// A column in the report's words, once the scenario has labelled anything.
    fn label(&self, name: &str) -> Option<String> {
        (!self.results.about.report.labels.is_empty())
            .then(|| column_label(self.results, name).replace(" (points)", ""))
    }

    fn heading(&self, name: &str) -> String {
        if let Some(label) = self.label(name) {
            return label;
        }
        match (name, &self.results.about.sides) {
            ("win_a", [side, _]) | ("win_b", [_, side])
                if (1..=20).contains(&side.len()) && !side.starts_with("side ") =>
            {
                format!("{name} ({side})")
            }
            _ => name.into(),
        }
    }

    /// One column's entries in some rows, with their decimal points in line.
    fn entries(&self, name: &str, rows: &[usize]) -> Vec<String> {
        let values: Vec<Value> = rows.iter().map(|&row| self.table.value(name, row)).collect();
        let decimals = decimals_for(&values);
        let (is_key, is_share) = (self.keys.iter().any(|key| key == name), self.is_share(name));
        let labels = &self.results.about.report.labels;
        let entry = |value| match value {
            Value::Null => "-".into(),
            Value::Text(text) => labels.get(&*text).cloned().unwrap_or_else(|| text.to_string()),
            Value::Real(real) if is_share => format::percent(real),
            Value::Real(real) if !is_key => show(name, real, decimals),
            Value::Int(whole) if name == "fights" => format::count(whole.unsigned_abs()),
            other => other.to_string(),
        };
        values.into_iter().map(entry).collect()
    }

    /// How far sampling may have put the leading figure out, or that it has not.
    fn margin(&self) -> String {
        let margin = |name: &String| {
            let estimates = self.table.estimates(name);
            let widest = self
                .rows
                .iter()
                .filter_map(|&row| estimates(row))
                .map(|found| found.half_width())
                .fold(0.0, f64::max);
            let margin = if self.is_share(name) || name == "gain" {
                format!("{} points", format::significant(widest * 100.0, 2))
            } else {
                format::significant(widest, 2)
            };
            let name = self.label(name).map_or_else(|| name.clone(), |label| format!("“{label}”"));
            (widest > 0.0).then(|| format!("Sampled: {name} is good to ±{margin} (95% interval).\n"))
        };
        let is_exact = |method: Value| method.to_string() == "exact";
        if self.table.column("method").is_some_and(|methods| methods.values().all(is_exact)) {
            return "Exact: no sampling error.\n".into();
        }
        // A figure that is the same in every row is seldom the one that the reader came for.
        let measured =
            || self.figures.iter().skip(usize::from(self.is_tune())).filter(|name| *name != "rank");
        let varying = measured().filter(|name| varies(self.table, name));
        varying.chain(measured()).find_map(margin).unwrap_or_default()
    }

    /// Its first figure is the key that was tuned, and its second the metric.
    fn is_tune(&self) -> bool {
        self.results.about.kind == Kind::Tune
    }

    fn is_share(&self, name: &str) -> bool {
        let metric = self.figures.get(1).filter(|_| self.is_tune() && name == "target");
        is_share(self.results, metric.map_or(name, String::as_str))
    }
}

/// Enough for four digits of the largest, and none if all are whole.
fn decimals_for(values: &[Value]) -> usize {
    let numbers = || values.iter().filter_map(Value::number);
    let largest = numbers().map(f64::abs).fold(0.0, f64::max);
    if numbers().all(|number| number.fract() == 0.0) { 0 } else { (3.0 - largest.log10().floor()) as usize }
}

fn show(name: &str, figure: f64, decimals: usize) -> String {
    let is_readable = figure == 0.0 || (0.1f64.powi(decimals.min(7) as i32)..1e15).contains(&figure.abs());
    match name {
        "first_strike" | "gain" => format!("{:+.1} pts", figure * 100.0),
        _ if is_readable => format!("{figure:.*}", decimals.min(7)),
        _ => format::number(figure),
    }
}

fn is_bound(name: &str) -> bool {
    name.ends_with("_low") || name.ends_with("_high")
}

/// Not if it is missing or all null, nor for draws that never happen or trimmings that never change.
fn says_something(table: &Table, name: &str) -> bool {
    if ["winner_left", "first_strike"].contains(&name) && table.rows() > 1 {
        return varies(table, name);
    }
    let is_blank = |value: Value| {
        value == Value::Null || ["draw", "timeout"].contains(&name) && value == Value::Real(0.0)
    };
    table.column(name).is_some_and(|column| !column.values().all(is_blank))
}

fn varies(table: &Table, name: &str) -> bool {
    table.column(name).is_some_and(|column| column.values().any(|value| value != column.get(0)))
}

/// Each cell's last step, or a few steps along the way if there is only one cell.
fn steps_worth_showing(summary: &Table) -> Vec<usize> {
    let rows = summary.rows();
    let is_last = |&row: &usize| row + 1 == rows || summary.number("step", row + 1) == Some(0.0);
    let last_steps: Vec<usize> = (0..rows).filter(is_last).collect();
    let [last] = last_steps[..] else { return last_steps };
    (0..last).step_by(last.div_ceil(STEPS_SHOWN).max(1)).chain([last]).collect()
}
