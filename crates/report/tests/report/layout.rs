//! Text neither overlaps nor runs off the page, however awkward it is.

use quintain_report::{Report, render};
use quintain_world::Disk;
use serde_json::json;

use crate::made_up::{fight, numbers, roll, timeline, with_plots, words};
use crate::reading::{between, image, labels, report, stems, text, words_in};

const AWKWARD: [&str; 12] = [
    "Chevalière de l’Ordre très ancien du Dragon écarlate",
    "Ἀχιλλεύς ο Πηλείδης",
    "Илья Муромец, богатырь земли Русской",
    "Þórður Ægisson",
    "WWWWWWWWWWWWWWWWWWWWWWWW",
    "i",
    "heavy two-handed flamberge with a parrying hook",
    "Żółć Łukasza",
    "Nguyễn Thị Định",
    "דוד המלך",
    "3d6 + 2 each",
    "dagger",
];

/// No text touches other text or the edge, or is smaller than `least` points.
fn assert_tidy(report: &Report, least: f64) {
    for stem in stems(report) {
        let svg = text(report, &format!("{stem}.svg"));
        let page: Vec<f64> =
            between(svg, "viewBox=\"0 0 ", "\"").split(' ').map(|n| n.parse().unwrap()).collect();
        let labels = labels(svg);
        assert!(labels.len() > 3, "{stem} has hardly any text");
        for (place, label) in labels.iter().enumerate() {
            let [left, top, right, bottom] = label.bounds;
            assert!(
                left >= 0.0 && top >= 0.0 && right <= page[0] && bottom <= page[1],
                "{stem} clips {label:?}"
            );
            assert!(label.size / 40.0 >= least, "{stem} shrinks {label:?}");
            for other in &labels[..place] {
                let [l, t, r, b] = other.bounds;
                assert!(
                    right <= l || r <= left || bottom <= t || b <= top,
                    "{stem}: {label:?} overlaps {other:?}"
                );
            }
        }
    }
    for file in report.files.iter().filter(|file| file.name.ends_with(".png")) {
        let image = image(&file.bytes);
        let (width, height) = (image.width, image.height);
        let edges = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
        let mut edges = edges.chain((0..height).flat_map(|y| [y * width, y * width + width - 1]));
        assert!(edges.all(|at| image.pixels[at] == [255; 4]), "{} has ink on its edge", file.name);
    }
}

fn awkward_study() -> quintain_results::Results {
    let sweep = [("hero", words(AWKWARD)), ("level", numbers(1..=6))];
    fight(&sweep, 0.01, |cell| 0.05 + 0.05 * cell[0] as f64 + 0.01 * (cell[1] * cell[1]) as f64)
}

#[test]
fn twelve_long_names_in_five_scripts_fit_every_kind_of_plot_unabridged() {
    let plots = json!([
        { "name": "line", "kind": "line", "x": "level" },
        { "name": "print", "kind": "line", "x": "level", "theme": "print" },
        { "name": "bar", "kind": "bar", "x": "hero", "where": { "level": [1, 6] } },
        { "name": "hatched", "kind": "bar", "x": "level", "where": { "level": [1, 6] }, "theme": "print" },
        { "name": "heat", "kind": "heatmap", "x": "level", "y": "hero" },
        { "name": "panels", "kind": "line", "x": "level", "facet": "hero" },
        { "name": "outcomes", "kind": "outcomes", "where": { "level": 6 } },
        { "name": "table", "kind": "table", "x": "hero", "series": "level" },
    ]);
    let report = report(&with_plots(awkward_study(), plots));
    assert_tidy(&report, 6.0);
    assert_eq!(report.warnings, [""; 0]);
    for stem in stems(&report) {
        let shown = words_in(&report, stem).replace(' ', "");
        AWKWARD.iter().for_each(|name| assert!(shown.contains(&name.replace(' ', "")), "{stem} cuts {name}"));
    }
}

#[test]
fn a_figure_the_width_of_one_column_stays_tidy() {
    let plots = json!([
        { "kind": "line", "x": "level", "width": "85mm", "height": "80mm", "title": AWKWARD[0] },
        { "kind": "line", "x": "hero", "width": "85mm" },
        { "kind": "bar", "x": "hero", "where": { "level": 1 }, "width": "85mm", "height": "70mm" },
        { "kind": "heatmap", "x": "hero", "y": "level", "width": "3.5in" },
        { "kind": "still_going", "where": { "hero": "i" }, "width": "60mm", "height": "45mm" },
        { "kind": "table", "where": { "level": 1 }, "width": "85mm" },
    ]);
    assert_tidy(&report(&with_plots(awkward_study(), plots)), 4.0);
}

#[test]
fn the_legend_lies_above_all_the_data() {
    let report = report(&with_plots(awkward_study(), json!([{ "name": "line", "x": "level" }])));
    let svg = text(&report, "line.svg");
    let legend_foot = labels(svg).iter().find(|label| label.text == "dagger").unwrap().bounds[3];
    let curves =
        svg.lines().filter(|line| line.starts_with("<polyline") && line.contains("stroke-width=\"52\""));
    let curves: Vec<Vec<&str>> =
        curves.map(|line| between(line, "points=\"", "\"").split(' ').collect()).collect();
    let data: Vec<_> = curves.iter().filter(|points| points.len() == 6).collect();
    assert_eq!(data.len(), 12);
    let heights =
        data.into_iter().flatten().map(|point| point.split_once(',').unwrap().1.parse::<f64>().unwrap());
    assert!(heights.fold(f64::INFINITY, f64::min) > legend_foot);
}

#[test]
fn automatic_figures_are_tidy_for_every_shape_of_sweep() {
    let share = |cell: &[usize]| 0.2 + 0.04 * cell.iter().sum::<usize>() as f64;
    let (level, skill) = (("level", numbers(1..=8)), ("skill", numbers([-10, 0, 1000])));
    let (armour, rules) =
        (("armour", words(["none", "chain", "plate"])), ("rules.fatigue", words(["none", "cardio"])));
    assert_tidy(&report(&fight(&[], 0.01, share)), 6.5);
    assert_tidy(&report(&fight(&[level.clone(), skill, armour.clone(), rules.clone()], 0.01, share)), 6.5);
    assert_tidy(&report(&roll(&[level, rules], |cell| 1 + cell[0] + 4 * cell[1])), 6.5);
    assert_tidy(
        &report(&timeline(&[armour], 600, |cell, step| 1e7 * (step * (1 + cell[0]) as f64).sqrt())),
        6.5,
    );
}

#[test]
fn flat_tiny_and_huge_values_all_get_an_axis() {
    for power in [0.0, -5.0, 1e-12, 1e200] {
        assert_tidy(&report(&timeline(&[], 1, |_, _| power)), 6.5);
    }
}

#[test]
fn a_plot_that_cannot_fit_its_size_says_so() {
    let plots = json!([{ "kind": "bar", "x": "hero", "width": "40mm", "height": "30mm" }]);
    let error = render(&with_plots(awkward_study(), plots), &Disk, ".".as_ref()).unwrap_err();
    assert!(
        error.message.contains("holds too much for its size") && error.help.contains("`width`"),
        "{error:?}"
    );
}
