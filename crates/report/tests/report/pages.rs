//! A figure shows every row that was asked for, in the order asked for, on as many pages as that takes.

use std::collections::BTreeSet;

use quintain_report::{Draft, Drawing, Mark};
use quintain_results::{Look, Results};
use serde_json::{Value, json};

use crate::made_up::{fight, numbers, with_plots, words};
use crate::marks::{pages, told};
use crate::reading::{labels, report, stems, text};

fn name(monster: usize) -> String {
    format!("Beast{monster:04}")
}

/// No two of the first 1,009 monsters are alike.
fn wins(monster: usize) -> f64 {
    (1 + monster * 389 % 1009) as f64 / 1100.0
}

fn bestiary(monsters: usize, levels: i64, plot: Value) -> Results {
    let sweep = [("monster", words((0..monsters).map(name))), ("level", numbers(1..=levels))];
    with_plots(fight(&sweep, 0.0005, |cell| wins(cell[0]) / (1 + cell[1]) as f64), json!([plot]))
}

fn drawn(monsters: usize, levels: i64, plot: Value) -> Vec<Drawing> {
    pages(&bestiary(monsters, levels, plot), &Look::default())
}

/// The monsters named on the pages, in the order written.
fn named(pages: &[Drawing]) -> Vec<String> {
    let lines = pages.iter().flat_map(|page| labels(&page.svg)).map(|label| label.text);
    lines.filter_map(|line| Some(line[line.find("Beast")?..].to_owned())).collect()
}

fn monster(mark: &Mark) -> usize {
    mark.cell.iter().find(|(axis, _)| axis == "monster").unwrap().1["Beast".len()..].parse().unwrap()
}

#[test]
fn with_no_height_a_figure_grows_to_hold_every_row() {
    for kind in ["bar", "outcomes", "table"] {
        let pages = drawn(64, 1, json!({ "kind": kind, "width": "85mm" }));
        assert_eq!((pages.len(), named(&pages)), (1, (0..64).map(name).collect()), "{kind}");
    }
}

#[test]
fn every_kind_continues_on_pages_of_the_size_asked_for_with_readable_text() {
    let plots = [
        json!({ "kind": "bar", "x": "monster", "series": "level" }),
        json!({ "kind": "outcomes", "x": "monster" }),
        json!({ "kind": "table", "x": "monster", "series": "level" }),
        json!({ "kind": "table", "x": "level", "series": "monster" }),
        json!({ "kind": "heatmap", "x": "level", "y": "monster" }),
        json!({ "kind": "heatmap", "x": "monster", "y": "level" }),
        json!({ "kind": "line", "x": "monster" }),
        json!({ "kind": "line", "x": "level", "facet": "monster" }),
        json!({ "kind": "still_going" }),
    ];
    for mut plot in plots {
        (plot["width"], plot["height"]) = (json!("120mm"), json!("100mm"));
        let pages = drawn(70, 2, plot.clone());
        assert!(pages.len() > 1, "{plot}");
        assert_eq!(BTreeSet::from_iter(named(&pages)), (0..70).map(name).collect(), "{plot}");
        for (place, page) in pages.iter().enumerate() {
            assert!(page.svg.contains("width=\"120.00mm\" height=\"100.00mm\""));
            assert!(page.svg.contains(&format!("Page {} of {}.", place + 1, pages.len())));
            assert!(labels(&page.svg).iter().all(|label| label.size / 40.0 > 5.2), "{plot}");
        }
    }
}

#[test]
fn sorted_bars_fall_across_the_pages_on_one_scale() {
    let pages = drawn(100, 1, json!({ "kind": "bar", "sort": "-win_a", "height": "90mm" }));
    let mut expected: Vec<usize> = (0..100).collect();
    expected.sort_by(|&a, &b| wins(b).total_cmp(&wins(a)));
    assert_eq!(named(&pages), Vec::from_iter(expected.iter().copied().map(name)));
    let marks: Vec<Mark> = pages.iter().flat_map(Drawing::marks).collect();
    assert_eq!(Vec::from_iter(marks.iter().map(monster)), expected);
    let points_a_unit = marks[0].width / wins(expected[0]);
    assert!(marks.iter().all(|mark| (mark.width - wins(monster(mark)) * points_a_unit).abs() < 0.05));
}

#[test]
fn a_table_sorts_by_several_columns_and_keeps_rows_past_a_report_s_own_limit() {
    let plot = json!({ "kind": "table", "y": "win_a", "sort": ["-level", "win_a"] });
    let text = Draft::of(&bestiary(150, 2, plot)).unwrap().text();
    let mut rising: Vec<usize> = (0..150).collect();
    rising.sort_by(|&a, &b| wins(a).total_cmp(&wins(b)));
    let expected =
        ["2", "1"].into_iter().flat_map(|level| rising.iter().map(move |&at| [name(at), level.into()]));
    assert!(text.tables[0].rows.iter().map(|row| &row[..2]).eq(expected));
}

#[test]
fn curves_are_sorted_by_a_column_of_the_summary() {
    let pages = drawn(5, 1, json!({ "kind": "still_going", "sort": "-win_a" }));
    assert_eq!(named(&pages), [2, 4, 1, 3, 0].map(name));
}

#[test]
fn bars_and_tiles_have_the_decimals_asked_for() {
    for kind in ["bar", "heatmap", "table"] {
        let pages = drawn(2, 2, json!({ "kind": kind, "bands": false, "decimals": { "win_a": 3 } }));
        assert!(labels(&pages[0].svg).iter().any(|label| label.text == "35.455%"), "{kind}");
    }
}

#[test]
fn later_pages_get_files_and_a_place_in_the_report() {
    let report = report(&bestiary(40, 1, json!({ "name": "bars", "kind": "bar", "height": "90mm" })));
    assert_eq!(stems(&report)[..3], ["bars", "bars--2", "bars--3"]);
    assert!(text(&report, "report.md").contains("(bars--3.png)") && report.warnings.is_empty());
}

#[test]
fn past_the_limit_a_figure_keeps_the_first_in_its_order_and_warns() {
    let plot = json!({ "kind": "line", "x": "level", "series": "monster", "sort": "-win_a", "subtitle": "" });
    let results = bestiary(130, 2, plot);
    let warnings = Draft::of(&results).unwrap().text().warnings;
    assert!(warnings[0].contains("first 100 of the 130") && warnings[0].contains("`where`"), "{warnings:?}");
    let mut expected: Vec<usize> = (0..130).collect();
    expected.sort_by(|&a, &b| wins(b).total_cmp(&wins(a)));
    assert_eq!(
        named(&pages(&results, &Look::default())),
        Vec::from_iter(expected[..100].iter().copied().map(name))
    );
}

#[test]
fn a_scatter_plot_names_each_point_beside_it() {
    let drawing = drawn(12, 1, json!({ "x": "rounds_mean", "y": "win_a", "bands": false })).remove(0);
    let (marks, labels) = (drawing.marks(), labels(&drawing.svg));
    assert_eq!(marks.len(), 12);
    for mark in marks {
        let at = monster(&mark);
        assert_eq!((&told(&mark)[0], &told(&mark)[2]), (&name(at), &format!("{:.1}%", 100.0 * wins(at))));
        let [left, top, right, bottom] =
            labels.iter().find(|label| label.text == name(at)).unwrap().bounds.map(|end| end / 40.0);
        assert!((mark.x - mark.x.clamp(left, right)).hypot(mark.y - mark.y.clamp(top, bottom)) < 25.0);
    }
    let crowded = drawn(300, 1, json!({ "kind": "scatter", "x": "rounds_mean", "height": "60mm" })).remove(0);
    assert!(crowded.marks().len() == 300 && crowded.svg.contains("no room for their names"));
    assert_eq!(named(&drawn(12, 1, json!({ "kind": "scatter", "x": "rounds_mean", "label": "" }))), [""; 0]);
}
