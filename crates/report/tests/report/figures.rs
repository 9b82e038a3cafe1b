//! The right figures are chosen, show the right numbers, and obey `[[plot]]`.

use std::collections::BTreeSet;

use quintain_report::{Curve, Format, Outcome, plot_rolls, render};
use quintain_results::{Look, PlotKind, Results};
use quintain_world::Disk;
use serde_json::json;

use crate::made_up::{fight, numbers, roll, timeline, with_plots, words};
use crate::reading::{between, bytes, image, labels, report, stems, text, words_in};

fn levels() -> Results {
    let sweep = [("armour", words(["chain", "plate", "robe"])), ("level", numbers(1..=5))];
    fight(&sweep, 0.02, |cell| 0.1 + 0.1 * cell[0] as f64 + 0.15 * cell[1] as f64)
}

/// The first series' curve, read off against the labels of two ticks up the side.
fn heights(svg: &str, ticks: [(&str, f64); 2]) -> Vec<f64> {
    let [(y0, v0), (y1, v1)] = ticks.map(|(name, value)| {
        let tick = labels(svg).into_iter().find(|label| label.text == name).unwrap();
        (tick.bounds[1].midpoint(tick.bounds[3]), value)
    });
    let curves = svg.lines().filter(|line| line.contains("stroke=\"#0072B2\" stroke-width=\"52\""));
    let points = between(curves.max_by_key(|line| line.len()).unwrap(), "points=\"", "\"").split(' ');
    points
        .map(|point| {
            v0 + (point.split_once(',').unwrap().1.parse::<f64>().unwrap() - y0) / (y1 - y0) * (v1 - v0)
        })
        .collect()
}

fn assert_near(drawn: &[f64], expected: &[f64]) {
    assert_eq!(drawn.len(), expected.len());
    assert!(drawn.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.003), "{drawn:?} is not {expected:?}");
}

#[test]
fn the_shape_of_the_sweep_picks_the_figures() {
    let rising = |cell: &[usize]| 0.2 + 0.05 * cell.iter().sum::<usize>() as f64;
    assert_eq!(stems(&report(&fight(&[], 0.01, rising))), ["outcomes", "still-going", "fight-length"]);
    assert_eq!(stems(&report(&roll(&[], |_| 3))), ["exactly", "at-least", "at-most"]);
    assert_eq!(stems(&report(&timeline(&[], 20, |_, step| step))), ["power-by-step"]);
    let named = report(&fight(&[("armour", words(["chain", "plate"]))], 0.01, rising));
    assert!(words_in(&named, "win_a-by-armour").contains("20.0% 25.0%"));
    let grid = report(&fight(&[("skill", numbers(1..=4)), ("level", numbers(1..=5))], 0.01, rising));
    assert_eq!(stems(&grid)[..2], ["win_a-by-level-and-skill", "win_a-by-level"]);
}

#[test]
fn a_line_passes_through_its_values() {
    let report = report(&with_plots(levels(), json!([{ "name": "wins", "x": "level" }])));
    assert_near(
        &heights(text(&report, "wins.svg"), [("20%", 0.2), ("80%", 0.8)]),
        &[0.1, 0.25, 0.4, 0.55, 0.7],
    );
}

#[test]
fn the_curves_of_two_dice_match_a_count_of_the_36_throws() {
    let report = report(&roll(&[], |_| 2));
    let throws = |passes: &dyn Fn(i32) -> bool| {
        (0..36).filter(|throw| passes(throw / 6 + throw % 6 + 2)).count() as f64 / 36.0
    };
    let drawn = |name| heights(text(&report, name), [("0%", 0.0), ("100%", 1.0)]);
    assert_near(&drawn("at-least.svg"), &Vec::from_iter((2..=12).map(|value| throws(&|sum| sum >= value))));
    assert_near(&drawn("at-most.svg"), &Vec::from_iter((2..=12).map(|value| throws(&|sum| sum <= value))));
}

#[test]
fn a_png_has_the_size_and_resolution_asked_for() {
    let plots =
        json!([{ "name": "inches", "width": "4in", "height": "3in", "dpi": 150 }, { "name": "usual" }]);
    let mut results = with_plots(levels(), plots);
    results.about.report.dpi = None;
    let report = report(&results);
    let (inches, usual) = (image(bytes(&report, "inches.png")), image(bytes(&report, "usual.png")));
    assert_eq!((inches.width, inches.height, inches.dpi.round()), (600, 450, 150.0));
    assert_eq!((usual.width, usual.dpi.round()), (1890, 300.0));
    assert!(text(&report, "inches.svg").contains("width=\"101.60mm\" height=\"76.20mm\""));
    assert!(bytes(&report, "usual.png").len() < 80_000 && bytes(&report, "sheet.png").len() < 200_000);
}

#[test]
fn the_print_theme_has_no_colour_and_a_dash_for_each_series() {
    let plots = json!([{ "name": "print", "theme": "print" }, { "name": "heat", "kind": "heatmap", "theme": "print" }]);
    let report = report(&with_plots(levels(), plots));
    for name in ["print.png", "heat.png"] {
        assert!(
            image(bytes(&report, name))
                .pixels
                .iter()
                .all(|[red, green, blue, _]| red == green && green == blue)
        );
    }
    let lines = text(&report, "print.svg").lines();
    let dashed = lines.filter(|line| line.contains("dasharray") && line.contains("#000000"));
    let dashes: BTreeSet<_> = dashed.map(|line| between(line, "dasharray=\"", "\"")).collect();
    assert_eq!(dashes.len(), 2, "one of the three is solid");
}

#[test]
fn a_transparent_figure_has_no_background() {
    let report = report(&with_plots(levels(), json!([{ "name": "clear", "transparent": true }])));
    let pixels = image(bytes(&report, "clear.png")).pixels;
    assert!(pixels.iter().filter(|pixel| pixel[3] == 0).count() > pixels.len() / 2);
    assert!(pixels.iter().any(|pixel| pixel[3] == 255) && !text(&report, "clear.svg").contains("<rect"));
}

#[test]
fn a_font_is_used_and_is_still_found_in_the_result_folder_once_it_has_moved() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mono.ttf"), dejavu::sans_mono::regular()).unwrap();
    std::fs::write(folder.path().join("broken.ttf"), &dejavu::sans_mono::regular()[..200]).unwrap();
    let with_font = |font| {
        with_plots(levels(), json!([{ "name": "own", "title": "iiii", "subtitle": "WWWW", "font": font }]))
    };
    let report = render(&with_font("/gone/mono.ttf"), &Disk, folder.path()).unwrap();
    let ems: Vec<f64> = labels(text(&report, "own.svg"))
        .iter()
        .map(|one| (one.bounds[2] - one.bounds[0]) / one.size)
        .collect();
    assert!((ems[0] - ems[1]).abs() < 1e-9, "every letter of this font is as wide as any other");
    let gone = render(&with_font("/gone/serif.ttf"), &Disk, folder.path()).unwrap_err();
    assert!(gone.message.contains("serif.ttf` is not there") && gone.help.contains("copy it to"), "{gone:?}");
    assert!(
        render(&with_font("broken.ttf"), &Disk, folder.path())
            .unwrap_err()
            .message
            .contains("not a TrueType")
    );
}

#[test]
fn letters_that_the_font_lacks_get_a_warning() {
    let report = report(&with_plots(levels(), json!([{ "title": "武士" }])));
    assert!(report.warnings[0].contains('武') && report.warnings[0].contains("`font`"));
}

#[test]
fn labels_filters_and_facets_show_in_the_figure() {
    let plot = json!([{
        "name": "own", "x": "level", "y": "rounds_mean", "facet": "armour", "where": { "armour": ["chain", "robe"] },
        "x_label": "Rank", "labels": { "robe": "silk robe", "rounds_mean": "Length" },
    }]);
    let shown = words_in(&report(&with_plots(levels(), plot)), "own");
    assert!(
        ["Armour: chain", "Armour: silk robe", "Rank", "Length"].iter().all(|part| shown.contains(part)),
        "{shown}"
    );
    assert!(!shown.contains("plate"));
}

#[test]
fn a_plot_that_cannot_be_drawn_names_itself_and_a_remedy() {
    let cases = [
        (json!({ "y": "win_aa" }), "did you mean `win_a`?"),
        (json!({ "where": { "armour": "plat" } }), "did you mean `plate`?"),
        (json!({ "y": "armour" }), "draw a column such as"),
        (json!({ "kind": "timeline" }), "add `record"),
        (json!({ "kind": "heatmap", "where": { "level": 1 } }), "sweep a second key"),
        (json!({ "sort": "-win_aa" }), "did you mean `win_a`?"),
        (json!({ "sort": "win_a DESC" }), "a `-` in front"),
        (json!({ "kind": "scatter" }), "a column for each direction"),
        (json!({ "kind": "scatter", "x": "armour" }), "draw a column such as"),
        (json!({ "label": "Wins" }), "kind = \"scatter\""),
        (json!({ "dpi": 1_000_000 }), "from 50 to 1200"),
        (json!({ "y_range": [1, 0] }), "lower end first"),
    ];
    for (plot, help) in cases {
        let error = render(&with_plots(levels(), json!([{}, plot])), &Disk, ".".as_ref()).unwrap_err();
        assert!(error.message.starts_with("[[plot]] number 2: ") && error.help.contains(help), "{error:?}");
    }
}

#[test]
fn a_huge_sweep_is_summarised() {
    let sweep = [("skill", numbers(1..=100)), ("level", numbers(1..=10)), ("armour", numbers(1..=20))];
    let report = report(&fight(&sweep, 0.001, |cell| cell.iter().sum::<usize>() as f64 / 130.0));
    let markdown = text(&report, "report.md");
    assert!(
        markdown.contains("Of 20,000 cells, the 10 highest and 10 lowest") && markdown.lines().count() < 70
    );
    assert!(words_in(&report, stems(&report)[0]).contains("of the 100 values of skill"));
    assert!(bytes(&report, "report.html").len() < 3_000_000);
}

#[test]
fn the_same_tables_give_the_same_files() {
    assert!(report(&levels()) == report(&levels()));
}

#[test]
fn rolls_share_one_plot_whether_numbers_or_words() {
    let die = |sides: u32| Curve {
        name: format!("d{sides}"),
        outcomes: (1..=sides).map(|face| (Outcome::Number(face.into()), 1.0 / f64::from(sides))).collect(),
        sampled: false,
    };
    let svg = |curves: &[Curve], kind| {
        String::from_utf8(plot_rolls(curves, kind, Format::Svg, &Look::default(), &Disk).unwrap()).unwrap()
    };
    let dice = svg(&[die(4), die(6)], PlotKind::AtLeast);
    assert_near(&heights(&dice, [("0%", 0.0), ("100%", 1.0)]), &[1.0, 0.75, 0.5, 0.25, 0.0, 0.0]);
    let outcomes = vec![(Outcome::Label("head".into()), 0.25), (Outcome::Label("body".into()), 0.75)];
    let bars = svg(&[Curve { name: "where".into(), outcomes, sampled: true }], PlotKind::Exactly);
    assert!(["head", "75.0%", "where (sampled)"].iter().all(|part| bars.contains(part)));
}

#[test]
fn an_interval_that_passes_certainty_does_not_stretch_the_axis() {
    let results = fight(&[("level", numbers(1..=3))], 0.01, |cell| [0.1, 0.6, 1.0][cell[0]]);
    let words = words_in(&report(&results), "win_a-by-level");
    assert!(words.contains("100%") && !words.contains("120%"), "{words}");
}
