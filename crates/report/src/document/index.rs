//! The index of a folder of studies, with a heading for each subfolder.

use quintain_results::Results;

use super::escape::{link, markdown, markup};
use super::html::{page, paragraph};
use crate::content::Heading;
use crate::numbers::capitalised;
use crate::{File, findings};

const TITLE: &str = "Studies";

/// What the index says of one study.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexEntry {
    folder: String,
    title: String,
    question: String,
    finding: String,
}

impl IndexEntry {
    /// `folder` holds the study's report, and is relative to the index, with slashes.
    pub fn new(results: &Results, folder: &str) -> Self {
        let Heading { title, question, .. } = Heading::of(results);
        let finding = findings(results).into_iter().next().unwrap_or_default();
        Self { folder: folder.trim_matches('/').into(), title, question, finding }
    }

    fn topic(&self) -> &str {
        self.folder.rsplit_once('/').map_or("", |(topic, _)| topic)
    }
}

/// index.md and index.html.
pub fn index(entries: &[IndexEntry]) -> Vec<File> {
    let mut entries: Vec<&IndexEntry> = entries.iter().collect();
    entries.sort_by_key(|entry| (entry.topic(), &entry.folder));
    let (mut text, mut html) = (format!("# {TITLE}\n"), String::new());
    for studies in entries.chunk_by(|a, b| a.topic() == b.topic()) {
        let topic = capitalised(&studies[0].topic().replace(['-', '_'], " "));
        if !topic.is_empty() {
            text += &format!("\n## {}\n", markdown(&topic));
            html += &format!("<h2>{}</h2>\n", markup(&topic));
        }
        text += "\n| Study | Question | First finding |\n| :-- | :-- | :-- |\n";
        for IndexEntry { folder, title, question, finding } in studies {
            let (report, sheet) = (link(&format!("{folder}/report")), link(&format!("{folder}/sheet.png")));
            let [name, asked, found] = [title, question, finding].map(|words| markdown(words));
            text += &format!("| [{name}]({report}.md) ([sheet]({sheet})) | {asked} | {found} |\n");
            html += &format!("<h3><a href=\"{report}.html\">{}</a></h3>\n", markup(title));
            html += &(paragraph("note", question) + &paragraph("finding", finding));
        }
    }
    vec![File::new("index.md", text), File::new("index.html", page(TITLE, &html))]
}
