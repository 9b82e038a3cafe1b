//! A side swept over a sheet, and metrics that name several characters.

use quintain_lang::Diagnostic;
use quintain_study::{Options, Study};

use crate::support::{at_start, bundle, refusal, run, set, sound, summary, texts, try_load};

const BEASTS: &[u8] = b"Name,CR,# Type,Edge\nRat,1/8,Beast,10\n\"Bear, Cave\",2,Beast,50\nGhoul,1,Undead,30\nImp,,Fiend,5\nTotal,,,95";
const SCENARIO: &str = "
rules.game = 'coins.rules'
sheets = { characters = 'beasts.csv', items = 'gear.csv' }
characters.hero = { edge = 50 }
fight = { a = 'hero', b = 'rat', max_rounds = 1000 }
";

fn load(more: &str, changes: &[&str]) -> Result<Study, Diagnostic> {
    let files = [("beasts.csv", BEASTS), ("gear.csv", b"item,edge,price\ncharm,5,10\nrelic,20,90")];
    Study::from_bundle(
        &bundle(format!("{SCENARIO}{more}").as_bytes(), &files),
        &Options { exact: true, ..set(changes) },
    )
}

#[test]
fn a_side_goes_over_a_sheet_and_carries_its_columns() {
    let sweep = "sweep.fight.b = { sheet = 'beasts.csv', carry = ['CR', 'type'] }\nmetrics.edge = 'b.edge'";
    let table = summary(&sound(load(sweep, &[])));
    assert_eq!(table.names().take(3).collect::<Vec<_>>(), ["fight.b", "cr", "type"]);
    assert_eq!(texts(&table, "fight.b"), ["Rat", "Bear, Cave", "Ghoul", "Imp"]);
    assert_eq!(texts(&table, "cr"), ["0.125", "2", "1", ""]);
    assert_eq!(texts(&table, "edge"), ["10", "50", "30", "5"]);
    let picked = summary(&sound(load(sweep, &["fight.b=ghoul"])));
    assert_eq!([texts(&picked, "cr"), texts(&picked, "type")], [["1"], ["Undead"]]);
    let clash = "sweep.fight.b = { sheet = 'beasts.csv', carry = 'cr' }\nmetrics.cr = 'b.cr'";
    assert!(refusal(load(clash, &[])).contains("two columns called `cr`"));
}

#[test]
fn rows_are_picked_by_a_condition_or_by_values() {
    let swept = |condition: &str| {
        let sweep = format!("sweep.fight.b = {{ sheet = 'beasts.csv', where = {condition} }}");
        load(&sweep, &[]).map(|study| texts(&summary(&study), "fight.b").join("; "))
    };
    assert_eq!(sound(swept("'cr <= 1'")), "Rat; Ghoul");
    assert_eq!(sound(swept("'cr > 1/2 and type == \"beast\"'")), "Bear, Cave");
    assert_eq!(sound(swept("{ cr = '1/8..1', type = ['undead', 'fiend'] }")), "Ghoul");
    assert_eq!(sound(swept("'cr != \"\"'")), "Rat; Bear, Cave; Ghoul");
    assert!(swept("'rc <= 1'").unwrap_err().to_string().contains("no column called `rc`"));
    assert!(swept("{ cr = 9 }").unwrap_err().to_string().contains("no row"));
}

#[test]
fn the_odd_rows_of_a_swept_sheet_are_told_at_once_with_remedies_that_work() {
    let swept = |more: &str, rows: &str| {
        let scenario = format!("{SCENARIO}sweep.hero.gear = {{ sheet = 'gear.csv'{rows} }}\n{more}");
        let files = [("beasts.csv", BEASTS), ("gear.csv", b"item,edge\nOld net,Special\naxe,5\nbow,2-8")];
        Study::from_bundle(&bundle(scenario.as_bytes(), &files), &set(&["metrics.cr='b.cr'"]))
    };
    let message = refusal(swept("", ""));
    assert!(message.contains("[items.\"Old net\"]") && message.contains("[items.\"bow\"]"), "{message}");
    let mended = swept("[items.\"Old net\"]\nedge = 1", ", where = 'not (name in [\"bow\"])'");
    assert_eq!(texts(&summary(&sound(mended)), "hero.gear"), ["Old net", "axe"]);
}

#[test]
fn gear_goes_over_a_sheet_of_items() {
    let sweep = "sweep.hero.gear = 'gear.csv'\nmetrics = { edge = 'hero.edge', cr = 'b.cr' }";
    assert_eq!(texts(&summary(&sound(load(sweep, &[]))), "edge"), ["55", "70"]);
}

/// Just one of two who fight to the end is left standing, and the other is read though it has fallen.
#[test]
fn a_metric_may_name_several_characters() {
    let scenario = "
        fights = 500
        rules.game = 'coins.rules'
        characters = { ann.edge = 70, bo.edge = 20, cy.edge = 40 }
        fight = { a = 'ann', b = 'bo' }
        sweep.fight.b = ['bo', 'cy']
        [metrics]
        lead = 'ann.edge - bo.edge'
        left = 'a.up + b.up'
        alone = 'standing(ann) and not standing(b)'";
    let table = &run(&sound(try_load(scenario, &set(&[])))).tables["summary"];
    assert_eq!([texts(table, "lead"), texts(table, "left")], [["50", ""], ["1", "1"]]);
    assert_eq!(texts(table, "alone"), texts(table, "win_a"));
    let timeline = "
        rules.game = 'coins.rules'
        characters = { ann.edge = 70, bo.edge = 20 }
        timeline = { who = ['ann', 'bo'], steps = 1, record = { gap = 'bo.edge - ann.edge' } }";
    assert_eq!(at_start(&summary(&sound(try_load(timeline, &set(&[])))), "gap"), ["-50"]);
}

#[test]
fn a_level_is_worth_its_whole_row() {
    let scenario = "
        rules.game = 'coins.rules'
        sheets.characters = 'classes.csv'
        values.level = 1
        fight = { a = 'duellist', b = 'duellist', max_rounds = 1000 }
        worth.raise = 'level'
        metrics = { mine = 'a.edge', theirs = 'b.edge' }";
    let files = [("classes.csv", &b"class,level,edge\nduellist,1,20\nduellist,2,60"[..])];
    let options = Options { exact: true, ..Options::default() };
    let table = summary(&sound(Study::from_bundle(&bundle(scenario.as_bytes(), &files), &options)));
    assert_eq!([texts(&table, "mine"), texts(&table, "theirs")], [["20", "60"], ["20", "20"]]);
}
