//! report.html: one file that holds its own figures, style and script.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Document;
use crate::escape::markup as text;
use crate::figure::Listing;

/// Wraps a page's body. Its policy forbids the browser to fetch anything.
pub(super) fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n{body}</main>\n\
         </body>\n</html>\n",
        include_str!("page.css"),
        title = text(title),
    )
}

/// Nothing, if there is no text.
pub(super) fn paragraph(class: &str, words: &str) -> String {
    if words.is_empty() { String::new() } else { format!("<p class=\"{class}\">{}</p>\n", text(words)) }
}

pub(crate) fn html(document: &Document) -> String {
    let Document { heading, content, drawings, scenario } = document;
    let mut body = paragraph("question", &heading.question);
    if !content.key_numbers.is_empty() {
        let item = |(caption, number): &(String, String)| {
            format!("<div><dt>{}</dt><dd>{}</dd></div>\n", text(caption), text(number))
        };
        body += &format!("<dl>\n{}</dl>\n", content.key_numbers.iter().map(item).collect::<String>());
    }
    if !content.findings.is_empty() {
        let items: String =
            content.findings.iter().map(|line| format!("<li>{}</li>\n", text(line))).collect();
        body += &format!("<h2>Findings</h2>\n<ul>\n{items}</ul>\n");
    }
    if !drawings.is_empty() {
        body += "<h2>Figures</h2>\n";
    }
    for drawing in *drawings {
        let (title, image) = (text(&drawing.title), BASE64_STANDARD.encode(&drawing.svg));
        body +=
            &format!("<figure><img alt=\"{title}\" src=\"data:image/svg+xml;base64,{image}\"></figure>\n");
    }
    for (title, listing) in &content.tables {
        body += &format!("<h2>{}</h2>\n{}{}", text(title), table(listing), paragraph("note", &listing.note));
    }
    if !scenario.is_empty() {
        let lines: Vec<String> = scenario
            .lines()
            .map(|line| format!("{}{}", &line[..line.len() - line.trim_start_matches(' ').len()], text(line)))
            .collect();
        body +=
            &format!("<details><summary>The scenario</summary><pre>{}</pre></details>\n", lines.join("\n"));
    }
    body += &format!(
        "<footer>{}</footer>\n<script>\n{}</script>\n",
        text(&heading.footnote),
        include_str!("sort.js")
    );
    page(&heading.title, &body)
}

fn table(listing: &Listing) -> String {
    let class = |column| if listing.is_numeric(column) { " class=\"number\"" } else { "" };
    let classes: Vec<&str> = (0..listing.header.len()).map(class).collect();
    let mut table = String::from("<div class=\"table\"><table>\n<thead><tr>");
    for (name, class) in listing.header.iter().zip(&classes) {
        table += &format!("<th scope=\"col\"{class}><button type=\"button\">{}</button></th>", text(name));
    }
    table += "</tr></thead>\n<tbody>\n";
    for row in &listing.rows {
        table += "<tr>";
        for (entry, class) in row.iter().zip(&classes) {
            let value = entry.number.map(|number| format!(" data-value=\"{number:e}\"")).unwrap_or_default();
            table += &format!("<td{class}{value}>{}</td>", text(&entry.text));
        }
        table += "</tr>\n";
    }
    table + "</tbody>\n</table></div>\n"
}
