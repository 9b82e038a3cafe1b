//! `quintain roll`: the odds of dice expressions.

mod data;
pub(crate) mod python;
mod rows;
mod table;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use quintain_dice::{Odds, Sampling, Shape, Value, explain, odds};
use quintain_lang::{Diagnostic, Source, Span, dice_term};
use quintain_report::{Curve, Outcome, plot_rolls};
use quintain_results::{Look, PlotKind};
use quintain_study::statistics::{mean_interval, wilson};

use crate::atomic;
use crate::error::{Error, Result};
use crate::output::{self, Format};

/// Show the odds of dice expressions, side by side
#[derive(clap::Args)]
#[command(after_help = "Examples:
  quintain roll 2d6
  quintain roll 3d6 4d6kh3 --show at-least --plot abilities.png
  quintain roll \"count(5d10 >= 8)\" --explain")]
pub(super) struct Args {
    /// Dice notation, in quotes if it has spaces or signs
    #[arg(required = true, value_name = "EXPRESSION")]
    expressions: Vec<String>,
    /// The chances to show; the first also gets the bars and the figure
    #[arg(long, value_enum, value_delimiter = ',', value_name = "VIEW")]
    show: Vec<View>,
    /// List every result, without gathering rare or numerous ones into ranges
    #[arg(long)]
    all: bool,
    /// Read each expression back in plain words
    #[arg(long)]
    explain: bool,
    /// How to print the odds
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also draw them, in a .png or .svg file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// How many rolls to sample if an expression is too large to solve [default: up to 1,000,000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=100_000_000))]
    rolls: Option<u64>,
    /// Where that sampling starts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum View {
    Exactly,
    AtLeast,
    AtMost,
}

/// One expression, answered.
struct Answer {
    expression: String,
    odds: Odds,
    is_test: bool,
    /// In plain words, if that was asked for.
    steps: Option<Vec<String>>,
}

impl Answer {
    fn to(expression: &str, sampling: Sampling, explained: bool) -> Result<Self> {
        let expression =
            expression.strip_prefix(' ').filter(|rest| rest.starts_with('-')).unwrap_or(expression);
        let at = Span::whole(&Source::new("expression", expression));
        let term = dice_term(&at, &[])?;
        let odds = odds(&term, sampling).map_err(|error| Diagnostic::of_dice(&error, &at))?;
        let is_test = term.shape(&[]) == Ok(Shape::Truth);
        Ok(Self {
            expression: expression.to_owned(),
            odds,
            is_test,
            steps: explained.then(|| explain(&term)),
        })
    }

    /// The 95% interval of a chance, if it was sampled.
    fn interval(&self, chance: f64) -> Option<(f64, f64)> {
        Some(wilson(chance, self.odds.rolls? as f64))
    }

    fn mean_interval(&self) -> Option<(f64, f64)> {
        let rolls = self.odds.rolls? as f64;
        Some(mean_interval(self.odds.mean()?, self.odds.sd()?, rolls))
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

/// Puts a space before each expression of a `roll` that opens with a minus, lest it be taken for a flag.
pub(super) fn shield_minus_signs(mut arguments: Vec<OsString>) -> Vec<OsString> {
    if arguments.get(1).is_some_and(|command| command == "roll") {
        for at in 2..arguments.len() {
            let follows_option =
                ["--plot", "--rolls", "--seed"].iter().any(|option| arguments[at - 1] == *option);
            let Some(text) = arguments[at].to_str().filter(|_| !follows_option) else { continue };
            if text.starts_with('-') && !text.starts_with("--") && text != "-h" {
                arguments[at] = format!(" {text}").into();
            }
        }
    }
    arguments
}

pub(super) fn run(args: Args) -> Result<()> {
    let is_sign = |text: &String| !text.trim().is_empty() && text.chars().all(|c| " +-*/<>=".contains(c));
    if args.expressions.len() > 1 && args.expressions.iter().any(is_sign) {
        let joined = args.expressions.iter().map(|text| text.trim()).collect::<Vec<_>>().join(" ");
        return Err(Error::input(
            "the spaces have split this into several expressions",
            format!("put it in quotes: quintain roll \"{joined}\""),
        ));
    }
    let picture = args.plot.as_deref().map(picture_format).transpose()?;
    let answer =
        |text: &String| Answer::to(text, Sampling { seed: args.seed, rolls: args.rolls }, args.explain);
    let answers = args.expressions.iter().map(answer).collect::<Result<Vec<_>>>()?;
    let view = args.show.first().copied().unwrap_or(View::Exactly);
    if args.show.iter().any(|view| *view != View::Exactly)
        && let Some(answer) = answers.iter().find(|answer| answer.odds.mean().is_none())
    {
        return Err(Error::input(
            format!("`{}` gives words or lists, which have no order", answer.expression),
            "leave out `--show`, or give each result a number",
        ));
    }
    match args.format {
        Format::Table => output::print(&table::render(&answers, &args.show, args.all))?,
        Format::Json => data::print_json(&answers)?,
        Format::Csv => {
            answers.iter().filter_map(table::explanation).for_each(output::tell);
            output::csv::print(&data::table(&answers))?;
        }
    }
    args.plot.as_deref().zip(picture).map_or(Ok(()), |(path, format)| plot(&answers, view, path, format))
}

fn picture_format(path: &Path) -> Result<quintain_report::Format> {
    match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "png" => Ok(quintain_report::Format::Png),
        Some(ending) if ending == "svg" => Ok(quintain_report::Format::Svg),
        _ => Err(Error::input(
            format!("cannot tell what kind of picture `{}` is to be", path.display()),
            "end its name in .png or .svg",
        )),
    }
}

fn plot(answers: &[Answer], view: View, path: &Path, format: quintain_report::Format) -> Result<()> {
    let kind = match view {
        View::Exactly => PlotKind::Exactly,
        View::AtLeast => PlotKind::AtLeast,
        View::AtMost => PlotKind::AtMost,
    };
    let curves: Vec<Curve> = answers.iter().map(Answer::curve).collect();
    let bytes = plot_rolls(&curves, kind, format, &Look::default())
        .map_err(|error| Error::input(error.message, error.help))?;
    atomic::write(path, &bytes)?;
    output::tell(format!("Figure: {}", path.display()));
    Ok(())
}
