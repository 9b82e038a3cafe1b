//! report.md, which shows the PNG files beside it.

use super::Document;
use crate::escape::{link, markdown as text};
use crate::figure::Listing;

pub(crate) fn markdown(document: &Document) -> String {
    let Document { heading, content, drawings, .. } = document;
    let mut parts = vec![format!("# {}", text(&heading.title)), text(&heading.question)];
    if !content.findings.is_empty() {
        parts.push("## Findings".into());
        parts.push(
            content.findings.iter().map(|line| format!("- {}", text(line))).collect::<Vec<_>>().join("\n"),
        );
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

fn table(listing: &Listing) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |column| if listing.is_numeric(column) { "--:" } else { ":--" }.to_owned();
    let header = line(listing.header.iter().map(|name| text(name)).collect());
    let rules = line((0..listing.header.len()).map(rule).collect());
    let rows = listing.rows.iter().map(|row| line(row.iter().map(|entry| text(&entry.text)).collect()));
    [header, rules].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}
