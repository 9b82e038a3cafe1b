//! What became of a check, as rows of tables and as messages.

use quintain_lang::Diagnostic;
use quintain_results::Type::{Int, Real, Text};
use quintain_results::{ColumnSpec, Estimate, Prominence, Table, Value, format};

use super::Check;
use super::judge::{Case, Ruling};
use crate::analyses::Verdict;

/// Cases of one check whose figures are stored. Of more, the worst are.
const STORED: usize = 10_000;
/// Cases named in a message.
const NAMED: usize = 20;

/// `checks` and `check_figures`. `keys` are the columns that tell any check's cases apart.
pub(super) fn empty_tables(keys: &[ColumnSpec]) -> (Table, Table) {
    let which = || [ColumnSpec::key("kind", Text), ColumnSpec::key("number", Int)].into_iter();
    let text = |name| ColumnSpec::note(name, Text);
    let counts = ["cases", "held", "refuted", "too_close"].map(|name| ColumnSpec::note(name, Int));
    let mut figures: Vec<_> = which().collect();
    figures.extend([
        ColumnSpec::key("case", Text),
        text("verdict"),
        ColumnSpec::key("figure", Text),
        text("column"),
    ]);
    figures.extend([ColumnSpec::mean("value"), ColumnSpec::note("bound", Real)]);
    figures.extend(["form", "first", "second"].map(|name| text(name).shown(Prominence::Stored)));
    for key in keys {
        let spec = ColumnSpec::note(format!("case.{}", key.name), key.holds).about(&key.name);
        if figures.iter().all(|known| known.name != spec.name) {
            figures.push(spec.shown(Prominence::Stored));
        }
    }
    (Table::new(which().chain(["says", "that", "verdict"].map(text)).chain(counts)), Table::new(figures))
}

impl Check {
    pub(super) fn tabulate(&self, cases: &[Case], checks: &mut Table, figures: &mut Table) {
        let which: [Value; 2] = [self.kind.into(), self.number.into()];
        let worst = cases.iter().map(|case| case.ruling).min().unwrap_or(Ruling::Undefined);
        let words = [
            self.says.as_deref().into(),
            self.that.text().trim().into(),
            worst.word().into(),
            cases.len().into(),
        ];
        let counts = [Ruling::Holds, Ruling::Refuted, Ruling::TooClose]
            .map(|ruling| cases.iter().filter(|case| case.ruling == ruling).count().into());
        checks.push_row(which.iter().cloned().chain(words).chain(counts));

        let mut stored: Vec<&Case> = cases.iter().collect();
        if stored.len() > STORED {
            stored.sort_by_key(|case| case.ruling);
            stored.truncate(STORED);
        }
        let measures = self.measures();
        let of_case = figures.specs().filter(|spec| !spec.is_bound()).filter_map(|spec| spec.of.clone());
        let keys: Vec<String> = of_case.collect();
        for (case, measure) in
            stored.into_iter().flat_map(|case| measures.iter().map(move |measure| (case, measure)))
        {
            let mut row = which.to_vec();
            row.extend([&case.name(), case.ruling.word(), &measure.name].map(Value::from));
            row.push(measure.input.map(|input| self.inputs[input].names().1).into());
            row.extend(Estimate::entries(measure.of(case)));
            let (form, inputs) = measure.form();
            row.extend([measure.bound.into(), form.into()]);
            row.extend([0, 1].map(|place| inputs.map(|inputs| self.inputs[inputs[place]].names().0).into()));
            let setting = |key: &String| {
                case.settings.iter().find(|(name, _)| name == key).map(|(_, value)| value.clone())
            };
            figures.push_row(row.into_iter().chain(keys.iter().map(|key| setting(key).into())));
        }
    }

    /// A claim's verdict is the report's to give, so only one that could not be measured is spoken of here.
    pub(super) fn tell(&self, judged: Result<&[Case], &String>, is_narrowed: bool, verdict: &mut Verdict) {
        let is_expected = self.kind == "expect";
        let subject = match (&self.says, is_expected) {
            (Some(says), true) => format!("the expectation “{says}”"),
            (_, true) => format!("the expectation `{}`", self.that.text().trim()),
            (_, false) => format!("claim {}", self.number),
        };
        let cases = match judged {
            Ok(cases) => cases,
            Err(cause) => {
                let (message, help) =
                    (format!("{subject} cannot be checked: {cause}"), "check its `where` against the sweep");
                return match is_expected && !is_narrowed {
                    true => verdict.failures.push(Diagnostic::error(message).at(&self.that).help(help)),
                    false => verdict.warnings.push(Diagnostic::warning(message).at(&self.that).help(help)),
                };
            }
        };
        let about = |ruling: Ruling, start: fn(String) -> Diagnostic, outcome: &str| {
            let ruled: Vec<&Case> = cases.iter().filter(|case| case.ruling == ruling).collect();
            let share = format!(
                " in {} of {}",
                format::count(ruled.len() as u64),
                format::plural(cases.len() as u64, "case")
            );
            let message = start(format!("{subject} {outcome}{}", if cases.len() > 1 { &share } else { "" }));
            (!ruled.is_empty()).then(|| self.with_cases(message.at(&self.that), &ruled))
        };
        // An expectation that is nowhere defined guards nothing, and must not pass for one that holds.
        if is_expected && !is_narrowed && cases.iter().all(|case| case.ruling == Ruling::Undefined) {
            let fault = about(Ruling::Undefined, Diagnostic::error, "cannot be checked");
            let help = "check a figure that is defined here, and compare text only with `==` or `!=`";
            return verdict.failures.extend(fault.map(|fault| fault.help(help)));
        }
        let undefined = about(Ruling::Undefined, Diagnostic::warning, "cannot be checked");
        verdict.warnings.extend(undefined.map(|warning| warning.help("leave those out with `where`")));
        if is_expected {
            let close = about(Ruling::TooClose, Diagnostic::warning, "is too close to call");
            verdict
                .warnings
                .extend(close.map(|warning| warning.help("more `fights`, or `--exact`, may settle it")));
            verdict.failures.extend(about(Ruling::Refuted, Diagnostic::error, "fails"));
        }
    }

    fn with_cases(&self, mut message: Diagnostic, cases: &[&Case]) -> Diagnostic {
        let measures = self.measures();
        for case in cases.iter().take(NAMED) {
            let figures = measures.iter().filter_map(|measure| {
                let value = match measure.of(case) {
                    Some(exact) if exact.is_exact() => format::significant(exact.value, 6),
                    Some(Estimate { value, low, high }) => {
                        format!(
                            "{} ({} to {})",
                            format::number(value),
                            format::number(low),
                            format::number(high)
                        )
                    }
                    None if case.ruling == Ruling::Undefined => "undefined".into(),
                    None => return None,
                };
                Some(format!("{} is {value}", measure.name))
            });
            let parts = [case.name(), figures.collect::<Vec<_>>().join(", ")];
            message = message
                .note(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": "));
        }
        match cases.len().saturating_sub(NAMED) {
            0 => message,
            more => {
                message.note(format!("and {} more, in check_figures.parquet", format::count(more as u64)))
            }
        }
    }
}
