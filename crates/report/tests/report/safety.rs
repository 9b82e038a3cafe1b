//! A user's text stays text, and names no file outside the report's folder.

use quintain_report::{IndexEntry, index, render};
use quintain_results::Results;
use quintain_world::Disk;
use resvg::usvg::roxmltree::Document;
use serde_json::json;

use crate::made_up::{fight, numbers, with_plots, words};
use crate::reading::{report, stems, text};

pub(crate) const MARKUP: &str = "</text></td><script>document.title='run'</script>&\"|[a](b)\n# *c*\u{0}";

pub(crate) fn marked_up() -> Results {
    let sweep = [("../<b>", words([MARKUP, "plain"])), ("level", numbers([2, 10, 1]))];
    let mut results = fight(&sweep, 0.01, |cell| [0.09, 0.8, 0.25][cell[1]] + 0.1 * cell[0] as f64);
    let about = &mut results.about;
    for words in [&mut about.title, &mut about.question, &mut about.sides[0], &mut about.scenario] {
        *words = MARKUP.into();
    }
    about.overrides = vec![MARKUP.into()];
    results
}

#[test]
fn markup_in_a_name_is_text_in_svg() {
    let report = report(&marked_up());
    for stem in stems(&report) {
        let svg = Document::parse(text(&report, &format!("{stem}.svg"))).unwrap();
        assert!(svg.descendants().all(|node| !node.has_tag_name("script") && !node.has_tag_name("b")));
        assert!(svg.descendants().any(|node| node.is_text() && node.text().unwrap().contains("<script>")));
    }
}

#[test]
fn markup_in_a_name_is_text_in_html_and_markdown() {
    let mut report = report(&marked_up());
    report.files.extend(index(&[IndexEntry::new(&marked_up(), "<b>/a (b)\"")]));
    assert_eq!(text(&report, "report.html").matches("<script>").count(), 1);
    for name in ["report.html", "index.html"] {
        assert!(["<b>", "<script>document"].iter().all(|tag| !text(&report, name).contains(tag)));
    }
    for name in ["report.md", "index.md"] {
        let markdown = text(&report, name);
        assert!(["<", "[a](b)", "\n# *", "\0"].iter().all(|markup| !markdown.contains(markup)), "{markdown}");
    }
    let rows = text(&report, "report.md").lines().filter(|line| line.starts_with('|'));
    let bars: Vec<usize> = rows.map(|row| row.replace("\\|", "").matches('|').count()).collect();
    assert!(bars.len() > 2 && bars.iter().all(|&count| count == bars[0]), "{bars:?}");
    assert!(text(&report, "index.md").contains("(%3Cb%3E/a%20%28b%29%22/report.md)"));
}

#[test]
fn every_file_has_a_plain_name_of_its_own() {
    let titles = ["../../outside", "/etc/x", "C:\\x", "..", "sheet", "NUL", "Same", "same", &"é".repeat(300)];
    let plots = json!(titles.map(|title| json!({ "title": title })));
    let report = report(&with_plots(fight(&[], 0.01, |_| 0.5), plots));
    let expected = [
        "outside",
        "etc-x",
        "c-x",
        "figure",
        "sheet-figure",
        "nul-figure",
        "same",
        "same-2",
        &"é".repeat(40),
    ];
    assert_eq!(stems(&report), expected);
    assert_eq!(stems(&crate::reading::report(&marked_up()))[0], "win_a-by-level");
}

#[test]
fn a_plot_named_like_a_path_is_refused() {
    let error =
        render(&with_plots(marked_up(), json!([{ "name": "../outside" }])), &Disk, ".".as_ref()).unwrap_err();
    assert!(error.message.contains("cannot name a file"), "{error:?}");
}
