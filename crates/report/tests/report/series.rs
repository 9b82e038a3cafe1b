//! A series' figures: where the party falls, what it has left, who contributes and who is down.

use quintain_report::Draft;
use quintain_results::format::Unit;
use quintain_results::{ColumnSpec, Look, Results, Table, Type, Value};
use quintain_world::Memory;

use crate::made_up::fight;
use crate::marks::told;
use crate::reading::report;

fn exact(name: &str, unit: Unit) -> ColumnSpec {
    ColumnSpec { interval: None, ..ColumnSpec::mean(name).in_unit(unit) }
}

fn day() -> Results {
    let keys = [ColumnSpec::key("encounter", Type::Int), ColumnSpec::note("against", Type::Text)];
    let down = ["fighter", "wizard"]
        .map(|who| exact(&format!("{who}.down"), Unit::Percent).about(who).labelled("{of} is down"));
    let figures =
        [exact("fell", Unit::Percent), exact("left_a", Unit::Percent), exact("down_a", Unit::Number)];
    let mut encounters = Table::new(keys.into_iter().chain(figures).chain(down));
    let rows = [
        ("4 orcs", [0.0, 0.9, 0.1, 0.0, 0.1]),
        ("2 veterans", [0.05, 0.6, 0.5, 0.2, 0.3]),
        ("drake", [0.4, 0.3, 1.3, 0.6, 0.7]),
    ];
    for (number, (foes, figures)) in (1..).zip(rows) {
        encounters.push_row([Value::Int(number), foes.into()].into_iter().chain(figures.map(Value::Real)));
    }
    let keys = ["side", "character"].map(|name| ColumnSpec::key(name, Type::Text));
    let mut characters =
        Table::new(keys.into_iter().chain([exact("survival", Unit::Percent), exact("dealt", Unit::Number)]));
    for (side, name, dealt) in [("a", "fighter", 170.0), ("a", "wizard", 120.0), ("b", "drake", 90.0)] {
        characters.push_row([side.into(), name.into(), Value::Real(0.5), Value::Real(dealt)]);
    }
    let mut results = fight(&[], 0.01, |_| 0.55);
    results.about.sides[0] = "party".into();
    results.tables.extend([("encounters".into(), encounters), ("characters".into(), characters)]);
    results
}

#[test]
fn a_series_opens_with_its_encounters_named_by_their_foes() {
    let draft = Draft::of(&day()).unwrap();
    let read = |figure: usize| -> Vec<String> {
        let drawing =
            draft.draw(figure, &Look::default(), &Memory::default(), ".".as_ref()).unwrap().remove(0);
        drawing.marks().iter().map(|mark| told(mark).join(" ")).collect()
    };
    assert_eq!(draft.text().figures[0], "Where the party falls");
    assert_eq!(read(0), ["1st: 4 orcs 0%", "2nd: 2 veterans 5.0%", "3rd: drake 40.0%"]);
    assert_eq!(read(1), ["1st: 4 orcs 90.0%", "2nd: 2 veterans 60.0%", "3rd: drake 30.0%"]);
    assert_eq!(read(2), ["fighter 170", "wizard 120"]);
    assert_eq!(read(3)[2..4], ["3rd: drake 60.0%", "1st: 4 orcs 10.0%"]);
    assert_eq!(report(&day()).warnings, [""; 0]);
}
