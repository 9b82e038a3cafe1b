//! The figure of a metric's distribution.

use quintain_report::{Draft, Drawing};
use quintain_results::Look;
use quintain_world::Memory;
use serde_json::json;

use crate::made_up::{fight, with_metric, with_plots};
use crate::marks::{pages, told};
use crate::reading::labels;

fn spread(values: &[f64], percent: bool) -> Drawing {
    let plot = json!([{ "kind": "exactly", "y": "lost", "percent": percent }]);
    pages(&with_plots(with_metric(fight(&[], 0.01, |_| 0.5), values), plot), &Look::default()).remove(0)
}

#[test]
fn a_run_draws_a_metric_with_few_values_and_prints_each_chance() {
    let draft = Draft::of(&with_metric(fight(&[], 0.01, |_| 0.5), &[0.0, 1.0, 2.0, 4.0])).unwrap();
    let place = draft.text().figures.iter().position(|title| title.starts_with("Lost")).unwrap();
    let drawing = draft.draw(place, &Look::default(), &Memory::default(), ".".as_ref()).unwrap().remove(0);
    let chances: Vec<_> = drawing.marks().iter().map(|mark| told(mark).join(" ")).collect();
    assert_eq!(chances, ["0 25.0%", "1 25.0%", "2 25.0%", "3 0%", "4 25.0%"]);
    assert_eq!(labels(&drawing.svg).iter().filter(|label| label.text == "25.0%").count(), 4);
}

#[test]
fn many_values_are_gathered_in_ranges_that_keep_all_their_chance() {
    let whole = spread(&Vec::from_iter((0..200).map(f64::from)), false);
    assert!(whole.svg.contains("ranges of 10."));
    let expected = (0..20).map(|range| [format!("{}.5", 10 * range + 4), "5.0%".into()]);
    assert!(whole.marks().iter().map(told).eq(expected));

    let shares = spread(&Vec::from_iter((1..=100).map(|percent| f64::from(percent) / 100.0)), true);
    let chances: Vec<_> = shares.marks().iter().map(|mark| told(mark).remove(1)).collect();
    assert!(shares.svg.contains("ranges of 5 points."));
    assert_eq!(chances, [vec!["4.0%"], vec!["5.0%"; 18], vec!["6.0%"]].concat());
}
