//! Brings a table of format 1 up to date.
//!
//! That format did not say what its columns mean, so this works it out from their names, as its release did.
//! It describes files that already exist: a new column never belongs here.

mod checks;
mod columns;

use quintain_results::format::Unit;
use quintain_results::{About, ColumnSpec, Kind, Prominence, Role, Table, Type};

/// Enough rows to tell whether a mean is a chance.
const LOOKED_AT: usize = 10_000;

/// A shard was marked by one more override.
pub(crate) fn find_shard(about: &mut About) {
    const MARK: &str = "--shard=";
    about.shard = about
        .overrides
        .extract_if(.., |set| set.starts_with(MARK))
        .last()
        .map(|set| set[MARK.len()..].into());
}

/// How many of a table's rows [`migrate`] must be given.
pub(crate) fn rows_needed(about: &About, table: &Table) -> usize {
    if checks::is_figures(table) || about.kind == Kind::Diff { usize::MAX } else { LOOKED_AT }
}

pub(crate) fn migrate(about: &mut About, conditions: &[String], table: &mut Table) {
    let old = Old { about, conditions, table };
    let mut specs: Vec<ColumnSpec> = Vec::new();
    for plain in table.specs() {
        if !specs.iter().any(|known| known.name == plain.name) {
            let mut spec = ColumnSpec { holds: plain.holds, ..old.spec(plain, specs.len()) };
            spec.interval = spec.interval.filter(|_| old.has(&format!("{}_low", plain.name)));
            specs.extend(spec.with_bounds());
        }
    }
    let figures = table.column("figure").filter(|_| about.kind == Kind::Diff).map(|names| names.distinct());
    let compared = figures.iter().flatten().map(|name| old.figure(&name.to_string())).collect();
    let more = checks::is_figures(table).then(|| checks::more_columns(table));
    for spec in table.specs_mut() {
        if let Some(found) = specs.iter().find(|found| found.name == spec.name && found.holds == spec.holds) {
            spec.clone_from(found);
        }
    }
    table.columns.extend(more.into_iter().flat_map(|more| more.columns));
    about.compared = compared;
}

struct Old<'a> {
    about: &'a About,
    conditions: &'a [String],
    table: &'a Table,
}

impl Old<'_> {
    fn has(&self, column: &str) -> bool {
        self.table.column(column).is_some()
    }

    fn spec(&self, plain: &ColumnSpec, place: usize) -> ColumnSpec {
        let (name, about) = (plain.name.as_str(), self.about);
        let (is_summary, is_tune) = (self.has("method"), about.kind == Kind::Tune);
        if about.axes.iter().any(|axis| axis.name == name) && place < about.axes.len() {
            return ColumnSpec::axis(name, plain.holds);
        }
        // The key that was tuned came straight after the axes.
        if is_tune && place == about.axes.len() && self.has("fights") {
            return match is_summary {
                true => ColumnSpec::steps(name, plain.holds).shown(Prominence::Headline),
                false => ColumnSpec::key(name, plain.holds),
            };
        }
        let has_interval = self.has(&format!("{name}_low"));
        let mut spec = match columns::other_than_figure(name, plain.holds) {
            Some(spec) if !has_interval => spec,
            _ if is_summary || self.has("fights") => self.figure(name),
            _ => self.built_in(name),
        };
        let is_own = about.metrics.contains(&spec.name) || ["gain", "worth", "win_a"].contains(&name);
        if is_summary && (is_tune || about.kind == Kind::Worth) && spec.role == Role::Figure && !is_own {
            let is_listed = ["rounds_mean", "first_round_fall"].contains(&name);
            spec.prominence = if is_listed { Prominence::Listed } else { Prominence::Stored };
        }
        spec
    }

    /// A figure of the summary, where a metric may have any name.
    fn figure(&self, name: &str) -> ColumnSpec {
        let among = |names: &[String]| names.iter().any(|known| known == name);
        match among(&self.about.metrics) {
            true if among(self.conditions) => ColumnSpec::share(name).shown(Prominence::Headline),
            true => ColumnSpec::mean(name).shown(Prominence::Headline),
            false => self.built_in(name),
        }
    }

    fn built_in(&self, name: &str) -> ColumnSpec {
        let record =
            name.rsplit_once('_').filter(|(stem, _)| self.about.records.iter().any(|known| known == stem));
        let spec = match record.filter(|_| self.has("going") || self.about.kind == Kind::Diff) {
            Some((record, figure)) => columns::of_record(name, record, figure),
            None => columns::figure(name),
        };
        match name.strip_suffix("mean") {
            Some("") if self.is_chance("") => {
                ColumnSpec::share(name).labelled("chance").phrased("the chance").shown(Prominence::Headline)
            }
            Some(stem) if record.is_some() && self.is_chance(stem) => {
                ColumnSpec { interval: ColumnSpec::share(name).interval, ..spec.in_unit(Unit::Percent) }
            }
            _ if ["sd", "p_zero", "min", "max", "median"].contains(&name) && self.is_chance("") => {
                spec.shown(Prominence::Stored)
            }
            _ => spec,
        }
    }

    /// Whether a mean is of something true or false, as its spread shows.
    fn is_chance(&self, stem: &str) -> bool {
        let table = self.table;
        let number = |end: &str, row| table.number(&format!("{stem}{end}"), row);
        let pairs =
            || (0..table.rows()).filter_map(|row| Some((row, number("mean", row)?, number("sd", row)?)));
        let is_binary = |(row, mean, sd): (usize, f64, f64)| {
            ["min", "max"].iter().all(|end| number(end, row).is_none_or(|end| end == 0.0 || end == 1.0))
                && (sd * sd - mean * (1.0 - mean)).abs() <= 0.02 * sd * sd + 1e-12
        };
        table.spec(&format!("{stem}sd")).is_some_and(|sd| sd.holds == Type::Real)
            && pairs().all(is_binary)
            && pairs().any(|(.., sd)| sd > 0.0)
    }
}
