//! `--format table`: the report's overview, its findings, and where the files are.

use std::path::{Path, PathBuf};

use quintain_report::Listing;
use quintain_results::{Kind, Table, format};
use quintain_runner::Finished;

use super::grid::{self, Align};

/// A heading in words is wrapped to this width, or to that of its column.
const LABEL_WIDTH: usize = 11;
/// On a terminal, sentences are wrapped to this width at most.
const TEXT_WIDTH: usize = 100;

/// A table that was `asked` for takes the place of the overview.
pub(crate) fn render(finished: &Finished, asked: Option<&Table>) -> String {
    let Finished { results, .. } = finished;
    let about = &results.about;
    let title = if about.title.is_empty() { &about.name } else { &about.title };
    let mut text = format!("{title}\n{}\n", paragraph(&about.question, ""));
    if let Some(shard) = &about.shard {
        text += &format!("Shard {shard} is done. `quintain merge` joins it with the others.\n");
    } else {
        let shown = match asked {
            Some(table) => vec![quintain_report::whole_table(results, table)],
            None => quintain_report::overview(results),
        };
        text += &shown.iter().map(listing).collect::<Vec<_>>().join("\n");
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

/// In aligned columns, with its note beneath.
pub(crate) fn listing(listing: &Listing) -> String {
    let text = |text: &str| text.replace('\u{a0}', " ");
    let rows: Vec<Vec<String>> =
        listing.rows.iter().map(|row| row.iter().map(|entry| text(&entry.text)).collect()).collect();
    let heading = |(column, words): (usize, &String)| {
        let width = rows.iter().map(|row| row[column].chars().count()).fold(LABEL_WIDTH, usize::max);
        (grid::wrapped(words, width), if listing.is_numeric(column) { Align::Right } else { Align::Left })
    };
    let headings: Vec<_> = listing.header.iter().enumerate().map(heading).collect();
    grid::render_tall(&headings, &rows) + &paragraph(&listing.note, "")
}
