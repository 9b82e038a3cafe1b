//! A draft draws single figures with no disk, and says what lies where in them.

use quintain_report::{Draft, Drawing, Mark};
use quintain_results::{Length, Look, Results, Theme};
use quintain_world::Memory;
use serde_json::{Value, json};

use crate::made_up::{fight, numbers, with_plots, words};
use crate::reading::{image, labels};

fn study(plot: Value) -> Results {
    let sweep = [("armour", words(["chain", "plate", "robe"])), ("level", numbers(1..=5))];
    with_plots(fight(&sweep, 0.02, |cell| 0.1 + 0.1 * cell[0] as f64 + 0.15 * cell[1] as f64), json!([plot]))
}

pub(crate) fn pages(results: &Results, over: &Look) -> Vec<Drawing> {
    Draft::of(results).unwrap().draw(0, over, &Memory::default(), ".".as_ref()).unwrap()
}

pub(crate) fn told(mark: &Mark) -> Vec<String> {
    mark.values.iter().map(|(_, text)| text.replace('\u{a0}', " ")).collect()
}

/// The middle of the label that reads `text`, in points.
fn middle(drawing: &Drawing, text: &str) -> (f64, f64) {
    let [left, top, right, bottom] =
        labels(&drawing.svg).iter().rfind(|label| label.text == text).unwrap().bounds;
    (left.midpoint(right) / 40.0, top.midpoint(bottom) / 40.0)
}

#[test]
fn a_point_of_a_line_lies_by_its_ticks_at_any_size() {
    for mm in [85.0, 160.0, 400.0] {
        let over = Look { width: Some(Length { mm }), ..Look::default() };
        let drawing = pages(&study(json!({ "x": "level" })), &over).remove(0);
        let marks = drawing.marks();
        let mark = marks.iter().find(|mark| mark.series == "robe" && told(mark)[0] == "3").unwrap();
        assert_eq!((marks.len(), told(mark)[1].as_str()), (15, "60.0% ± 2.0"));
        assert_eq!(
            mark.cell,
            [("armour", "robe"), ("level", "3")].map(|(axis, value)| (axis.into(), value.into()))
        );
        assert!(
            (mark.x - middle(&drawing, "3").0).abs() < 0.2
                && (mark.y - middle(&drawing, "60%").1).abs() < 0.2
        );
    }
}

#[test]
fn a_bar_or_tile_covers_the_pixels_of_its_own_colour() {
    let over = Look { dpi: Some(72), ..Look::default() };
    let bars = pages(&study(json!({ "kind": "bar", "x": "level", "series": "armour" })), &over).remove(0);
    let picture = image(&bars.png().unwrap());
    let colours = [("chain", [0x00, 0x72, 0xb2, 255]), ("plate", [0xd5, 0x5e, 0x00, 255])];
    for (series, colour) in colours {
        let marks: Vec<_> = bars.marks().into_iter().filter(|mark| mark.series == series).collect();
        assert_eq!(marks.len(), 5);
        for mark in marks {
            let (x, y) = (mark.x + mark.width / 2.0, mark.y + mark.height / 2.0);
            assert_eq!(picture.pixels[y as usize * picture.width + x as usize], colour, "{mark:?}");
        }
    }
    let heat = pages(&study(json!({ "kind": "heatmap", "x": "level", "y": "armour" })), &over).remove(0);
    let (x, y) = (middle(&heat, "4").0, middle(&heat, "plate").1);
    let under = |mark: &Mark| {
        (mark.x..mark.x + mark.width).contains(&x) && (mark.y..mark.y + mark.height).contains(&y)
    };
    assert_eq!(
        Vec::from_iter(heat.marks().into_iter().filter(under).map(|mark| told(&mark))),
        [["4", "plate", "65.0%"]]
    );
}

#[test]
fn any_figure_can_be_had_at_print_size_in_black_and_white() {
    let over = Look {
        width: Some(Length { mm: 85.0 }),
        dpi: Some(300),
        theme: Some(Theme::Print),
        ..Look::default()
    };
    let drawing = pages(&study(json!({ "width": "200mm", "theme": "colour" })), &over).remove(0);
    let picture = image(&drawing.png().unwrap());
    assert!(drawing.svg.contains("width=\"85.00mm\"") && picture.width == 1004);
    assert!(picture.pixels.iter().all(|[red, green, blue, _]| red == green && green == blue));
}

#[test]
fn a_draft_gives_the_words_of_the_report() {
    let text = Draft::of(&study(json!({ "title": "Wins" }))).unwrap().text();
    assert_eq!((text.title.as_str(), &text.figures[..]), ("A made-up study", &["Wins".to_owned()][..]));
    assert_eq!((text.tables[0].rows.len(), text.tables[0].rows[0][0].as_str()), (15, "chain"));
    assert!(!text.findings.is_empty() && text.footnote.contains("Seed 7"));
}
