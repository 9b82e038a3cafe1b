//! report.md, which shows the PNG files beside it.

use super::Document;
use crate::content::AS_A_FORMULA;
use crate::escape::{link, markdown as text, printable};
use crate::figure::Listing;

pub(crate) fn markdown(document: &Document) -> String {
    let Document { heading, content, drawings, .. } = document;
    let mut parts = vec![format!("# {}", text(&heading.title)), text(&heading.question)];
    if !content.findings.is_empty() {
        parts.push("## Findings".into());
        parts.push(content.findings.iter().map(|line| finding(line)).collect::<Vec<_>>().join("\n"));
    }
    if !drawings.is_empty() {
        parts.push("## Figures".into());
    }
    for drawing in *drawings {
        parts.push(format!("![{}]({}.png)", text(&drawing.title), link(&drawing.name)));
    }
    for (title, listing) in &content.tables {
        parts.extend([format!("## {}", text(title)), table(listing), text(&listing.note)]);
    }
    parts.extend(["---".into(), text(&heading.footnote)]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

/// A formula is set as code, since escapes would spoil it for whoever copies it from the file.
fn finding(line: &str) -> String {
    match line.split_once(AS_A_FORMULA).filter(|(_, formula)| !formula.contains('`')) {
        Some((words, formula)) => {
            format!("- {} {AS_A_FORMULA}`{}`", text(words.trim_end()), printable(formula))
        }
        None => format!("- {}", text(line)),
    }
}

fn table(listing: &Listing) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |column| if listing.is_numeric(column) { "--:" } else { ":--" }.to_owned();
    let header = line(listing.header.iter().map(|name| text(name)).collect());
    let rules = line((0..listing.header.len()).map(rule).collect());
    let rows = listing.rows.iter().map(|row| line(row.iter().map(|entry| text(&entry.text)).collect()));
    [header, rules].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}
