//! The odds of dice expressions: for reading, as data, and as a figure.

mod data;
mod listing;
mod rows;

pub use quintain_dice::Sampling;
use quintain_dice::{Odds, Shape, Term, Value, explain, odds};
use quintain_lang::{Diagnostic, Source, Span, dice_term, dice_warnings};
pub use quintain_report::Format;
use quintain_report::{Curve, Draft, Outcome, ReportError, plot_rolls};
use quintain_results::{Look, PlotKind};
use quintain_study::statistics::{Sample, Spread, wilson};
use quintain_world::World;
use serde::{Deserialize, Serialize};

pub use self::data::{Record, table};
pub use self::listing::{Chance, Listing, Row, listing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    Exactly,
    AtLeast,
    AtMost,
}

impl View {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Exactly => "exactly",
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
        }
    }
}

/// One expression, answered.
#[derive(Clone)]
pub struct Answer {
    expression: String,
    term: Term,
    odds: Odds,
    is_test: bool,
    /// Where its writer may well have meant something else.
    pub warnings: Vec<Diagnostic>,
}

impl Answer {
    pub fn to(expression: &str, sampling: Sampling) -> Result<Self, Diagnostic> {
        let at = Span::whole(&Source::new("expression", expression));
        let term = dice_term(&at, &[])?;
        let odds = odds(&term, sampling).map_err(|error| Diagnostic::of_dice(&error, &at))?;
        let is_test = term.shape(&[]) == Ok(Shape::Truth);
        Ok(Self { expression: expression.to_owned(), term, odds, is_test, warnings: dice_warnings(&at, &[]) })
    }

    /// The expression on one line.
    pub fn name(&self) -> String {
        self.expression.trim().lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// The expression read back in plain words.
    pub fn steps(&self) -> Vec<String> {
        explain(&self.term)
    }

    pub fn is_sampled(&self) -> bool {
        self.odds.rolls.is_some()
    }

    /// The 95% interval of a chance, if it was sampled.
    fn interval(&self, chance: f64) -> Option<(f64, f64)> {
        Some(wilson(chance, self.odds.rolls? as f64))
    }

    fn mean_interval(&self) -> Option<(f64, f64)> {
        let (sample, numbers) = (Sample::of(Some(self.odds.rolls?)), self.odds.numbers()?);
        let mean = Spread::new(&numbers, sample).summed(self.odds.mean()?, self.odds.sd()?).mean();
        Some((mean.low, mean.high))
    }

    fn curve(&self) -> Curve {
        let outcome =
            |value: &Value| value.number().map_or_else(|| Outcome::Label(value.to_string()), Outcome::Number);
        Curve {
            name: self.expression.clone(),
            outcomes: self.odds.outcomes.iter().map(|(value, chance)| (outcome(value), *chance)).collect(),
            sampled: self.odds.rolls.is_some(),
        }
    }
}

/// Words and lists have no "at least" or "at most".
pub fn check_views(answers: &[Answer], views: &[View]) -> Result<(), Diagnostic> {
    match answers.iter().find(|answer| answer.odds.mean().is_none()) {
        Some(answer) if views.iter().any(|view| *view != View::Exactly) => {
            let cause = format!("`{}` gives words or lists, which have no order", answer.expression);
            Err(Diagnostic::error(cause).help("leave out `--show`, or give each result a number"))
        }
        _ => Ok(()),
    }
}

/// The bytes of one figure of them all. `world` supplies the font, if `look` names one.
pub fn figure(
    answers: &[Answer],
    view: View,
    format: Format,
    look: &Look,
    world: &dyn World,
) -> Result<Vec<u8>, Diagnostic> {
    let (curves, kind) = curves(answers, view)?;
    plot_rolls(&curves, kind, format, look, world).map_err(undrawable)
}

/// The same figure, yet to be drawn.
pub fn draft(answers: &[Answer], view: View) -> Result<Draft, Diagnostic> {
    let (curves, kind) = curves(answers, view)?;
    Draft::of_rolls(&curves, kind, &Look::default()).map_err(undrawable)
}

fn undrawable(error: ReportError) -> Diagnostic {
    Diagnostic::error(error.message).help(error.help)
}

fn curves(answers: &[Answer], view: View) -> Result<(Vec<Curve>, PlotKind), Diagnostic> {
    check_views(answers, &[view])?;
    let kind = match view {
        View::Exactly => PlotKind::Exactly,
        View::AtLeast => PlotKind::AtLeast,
        View::AtMost => PlotKind::AtMost,
    };
    Ok((answers.iter().map(Answer::curve).collect(), kind))
}
