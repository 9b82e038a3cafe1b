//! The index of a folder of studies, with a heading for each subfolder.

use quintain_results::format::capitalised;
use quintain_results::{Results, Table};

use super::html::{page, paragraph};
use crate::File;
use crate::content::Heading;
use crate::draft::compose;
use crate::draft::findings;
use crate::escape::{Stems, link, markdown, markup};

const TITLE: &str = "Studies";
const MOST_FINDINGS: usize = 4;

/// What the index says of one study.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexEntry {
    folder: String,
    title: String,
    question: String,
    /// The verdicts on its claims, or else its first finding.
    findings: Vec<String>,
    /// The title and the file's stem of its first figure.
    figure: Option<(String, String)>,
}

impl IndexEntry {
    /// `folder` holds the study's report, and is relative to the index, with slashes.
    pub fn new(results: &Results, folder: &str) -> Self {
        let Heading { title, question, .. } = Heading::of(results);
        let mut findings = findings(results);
        findings.truncate(results.tables.get("checks").map_or(1, Table::rows).clamp(1, MOST_FINDINGS));
        let first =
            compose(results, &mut Vec::new()).ok().and_then(|content| content.figures.into_iter().next());
        let figure = first.map(|figure| (figure.title, Stems::default().take(&figure.name)));
        Self { folder: folder.trim_matches('/').into(), title, question, findings, figure }
    }

    fn topic(&self) -> &str {
        self.folder.rsplit_once('/').map_or("", |(topic, _)| topic)
    }

    fn link(&self, file: &str) -> String {
        link(&format!("{}/{file}", self.folder))
    }

    fn markdown(&self) -> String {
        let findings: Vec<_> =
            self.findings.iter().map(|finding| format!("- {}", markdown(finding))).collect();
        let figure = self
            .figure
            .as_ref()
            .map(|(title, stem)| format!("![{}]({}.png)", markdown(title), self.link(stem)));
        let links =
            format!("[Report]({}) · [One-page sheet]({})", self.link("report.md"), self.link("sheet.png"));
        let title = format!("### [{}]({})", markdown(&self.title), self.link("report.md"));
        let parts = [title, markdown(&self.question), findings.join("\n"), figure.unwrap_or_default(), links];
        parts.iter().filter(|part| !part.is_empty()).map(|part| format!("\n{part}\n")).collect()
    }

    fn html(&self) -> String {
        let title =
            format!("<h3><a href=\"{}\">{}</a></h3>\n", self.link("report.html"), markup(&self.title));
        let findings: String = self.findings.iter().map(|finding| paragraph("finding", finding)).collect();
        title + &paragraph("note", &self.question) + &findings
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
        for study in studies {
            text += &study.markdown();
            html += &study.html();
        }
    }
    vec![File::new("index.md", text), File::new("index.html", page(TITLE, &html))]
}
