//! What became of a check, as rows of tables and as messages.

use quintain_lang::Diagnostic;
use quintain_results::Type::{Int, Real, Text};
use quintain_results::{Estimate, Table, Value, format};

use super::Check;
use super::judge::{Case, Ruling};
use crate::analyses::Verdict;
use crate::analyses::columns::table_of;

/// Cases of one check whose figures are stored. Of more, the worst are.
const STORED: usize = 10_000;
/// Cases named in a message.
const NAMED: usize = 20;

/// `checks` and `check_figures`.
pub(super) fn empty_tables() -> (Table, Table) {
    let (text, whole) = (Some(Text), Some(Int));
    let which = [("kind", text), ("number", whole)];
    let counts = [("cases", whole), ("held", whole), ("refuted", whole), ("too_close", whole)];
    let figure = [("figure", text), ("column", text), ("value", None), ("bound", Some(Real))];
    (
        table_of(&[&which[..], &[("says", text), ("that", text), ("verdict", text)], &counts].concat()),
        table_of(&[&which[..], &[("case", text), ("verdict", text)], &figure].concat()),
    )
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
        for (case, measure) in
            stored.into_iter().flat_map(|case| measures.iter().map(move |measure| (case, measure)))
        {
            let mut row = which.to_vec();
            row.extend([&case.name, case.ruling.word(), &measure.name].map(Value::from));
            row.push(measure.column.as_deref().into());
            figures.push_row(
                row.into_iter().chain(Estimate::entries(measure.of(case))).chain([measure.bound.into()]),
            );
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
            let parts = [case.name.clone(), figures.collect::<Vec<_>>().join(", ")];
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
