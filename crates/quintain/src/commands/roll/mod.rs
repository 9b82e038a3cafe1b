//! `quintain roll`: the odds of dice expressions.

mod table;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use quintain_front::roll::{self, Answer, Sampling, View};
use quintain_results::Look;
use quintain_runner::{Error, Result, atomic};
use quintain_world::Disk;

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
    #[arg(long, value_parser = views(), value_delimiter = ',', value_name = "VIEW")]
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

fn views() -> impl TypedValueParser<Value = View> {
    PossibleValuesParser::new(["exactly", "at-least", "at-most"]).map(|name| match name.as_str() {
        "at-least" => View::AtLeast,
        "at-most" => View::AtMost,
        _ => View::Exactly,
    })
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
    let answer = |text: &String| {
        let unshielded = text.strip_prefix(' ').filter(|rest| rest.starts_with('-')).unwrap_or(text);
        Answer::to(unshielded, Sampling { seed: args.seed, rolls: args.rolls })
    };
    let answers = args.expressions.iter().map(answer).collect::<Result<Vec<_>, _>>()?;
    answers.iter().flat_map(|answer| &answer.warnings).for_each(output::tell);
    roll::check_views(&answers, &args.show)?;
    let explanations = answers.iter().filter(|_| args.explain).map(table::explanation);
    match args.format {
        Format::Table => {
            let listing = roll::listing(&answers, &args.show, args.all)?;
            let table = table::render(&answers, &listing, !args.show.is_empty());
            output::print(&explanations.chain([table]).collect::<String>())?;
        }
        Format::Json => output::json::print_array(answers.iter().map(|answer| answer.record(args.explain)))?,
        Format::Csv => {
            explanations.for_each(output::tell);
            output::csv::print(&roll::table(&answers))?;
        }
    }
    if let Some((path, format)) = args.plot.as_deref().zip(picture) {
        let view = args.show.first().copied().unwrap_or(View::Exactly);
        atomic::write(path, &roll::figure(&answers, view, format, &Look::default(), &Disk)?)?;
        output::tell(format!("Figure: {}", path.display()));
    }
    Ok(())
}

fn picture_format(path: &Path) -> Result<roll::Format> {
    match path.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "png" => Ok(roll::Format::Png),
        Some(ending) if ending == "svg" => Ok(roll::Format::Svg),
        _ => Err(Error::input(
            format!("cannot tell what kind of picture `{}` is to be", path.display()),
            "end its name in .png or .svg",
        )),
    }
}
