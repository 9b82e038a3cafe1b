//! `quintain diff`: what moved by more than noise between two runs.

use std::path::{Path, PathBuf};

use quintain_results::{Kind, Results, Table, Value, format};
use quintain_runner::stored::{self, SUMMARY};
use quintain_runner::{self as runner, Error, Folder, Result};
use quintain_study::Comparison;

use crate::output::grid::{self, Align};
use crate::output::{self, Format};

/// More rows than this are counted instead of listed.
const MOST_ROWS: usize = 40;

/// Show what moved by more than noise between two runs
#[derive(clap::Args)]
pub(super) struct Args {
    /// The result folder from before the change
    old: PathBuf,
    /// The result folder from after it
    new: PathBuf,
    /// How to print the figures that moved
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write every figure compared, and a report, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let load = |folder| stored::load_some(folder, |name| quintain_study::COMPARED.contains(&name));
    let Comparison { results, warnings } = quintain_study::compare(&load(&args.old)?, &load(&args.new)?)?;
    warnings.iter().for_each(output::tell);
    let files = args.out.as_deref().map(|folder| store(&results, folder)).transpose()?;
    let all = &results.tables[SUMMARY];
    let mut moved = all.filter(|row| all.value("moved", row) == Value::Bool(true));
    moved.columns.retain(|(name, _)| name != "moved");
    match args.format {
        Format::Json => output::json::print_array(output::json::rows(&moved)),
        Format::Csv => output::csv::print(&moved),
        Format::Table => {
            let findings = quintain_report::findings(&results).join("\n");
            output::print(&format!("{}{findings}\n{}", listing(&moved), files.unwrap_or_default()))
        }
    }
}

/// Gives the list of files, to print.
fn store(results: &Results, path: &Path) -> Result<String> {
    if stored::StoredTable::open(path, SUMMARY).is_ok_and(|summary| summary.about().kind != Kind::Diff) {
        let cause = format!("{} holds the results of a run, which would be lost", path.display());
        return Err(Error::input(cause, "name another folder with --out"));
    }
    let mut folder = Folder::open(path)?;
    runner::stage_tables(results, &mut folder)?;
    runner::stage_report(results, &mut folder)?.iter().for_each(output::tell);
    let committed = folder.commit(|_| true)?;
    committed.warnings.iter().for_each(output::tell);
    Ok(format!("\n{}", output::table::file_list(path, &committed.files)))
}

fn listing(moved: &Table) -> String {
    if moved.rows() == 0 {
        return String::new();
    }
    let shown = moved.filter(|row| row < MOST_ROWS);
    let keys = shown.columns.iter().take_while(|(name, _)| name != "old");
    let keys: Vec<_> = keys.filter(|(_, column)| column.values().any(|value| value != Value::Null)).collect();
    let line = |row: usize| {
        let ends = ["old", "new"].map(|end| shown.number(end, row).map_or("-".into(), format::number));
        let difference = shown.estimates("difference")(row);
        let signed = difference.map_or("-".into(), |by| {
            format!("{}{}", if by.value > 0.0 { "+" } else { "" }, format::significant(by.value, 3))
        });
        let margin = difference
            .filter(|by| !by.is_exact())
            .map_or("-".into(), |by| format::significant(by.half_width(), 2));
        keys.iter()
            .map(|(_, column)| column.get(row).to_string())
            .chain(ends)
            .chain([signed, margin])
            .collect()
    };
    let numbers = ["old", "new", "difference", "±"].map(|heading| (heading.to_owned(), Align::Right));
    let headings: Vec<_> = keys.iter().map(|(name, _)| (name.clone(), Align::Left)).chain(numbers).collect();
    let more = match moved.rows() - shown.rows() {
        0 => String::new(),
        more => format!("and {} more; --format csv lists them all\n", format::count(more as u64)),
    };
    format!("{}{more}\n", grid::render(&headings, &(0..shown.rows()).map(line).collect::<Vec<_>>()))
}
