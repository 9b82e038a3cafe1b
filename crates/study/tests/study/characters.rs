//! `like`, gear, formulas and line-ups, seen through the stats that a timeline reads back.

use quintain_results::Table;
use quintain_study::Study;

use crate::support::{at_start, bundle, load, run, set, sound, summary, texts, try_load};

/// `blow` is the weapon's one roll, and every weapon here has one-sided dice.
const RULES: &str = r#"
stat armor = 10
stat load = 0
stat ranged = false
stat weapon: dice = 1d1
stat pace: one of "walk", "run" = "walk"
stat prices = [1]
track blow = weapon
on step { }
"#;

fn stats(scenario: &str, changes: &[&str]) -> Table {
    let scenario = format!("fights = 2\n[rules]\nown = 'own.rules'\n{scenario}");
    summary(&sound(Study::from_bundle(
        &bundle(scenario.as_bytes(), &[("own.rules", RULES.as_bytes())]),
        &set(changes),
    )))
}

const FAMILY: &str = r#"
[items]
mail = { armor = 4, load = 7 }
plate = { set = { armor = 16 }, load = 9, price = 1500 }
shield = { armor = 2, load = "1 + 2" }
sword = { weapon = "5d1", ranged = false }
bow = { weapon = "3d1 + 1", ranged = true, pace = "run" }
[characters]
squire = { load = 1, weapon = "2d1", gear = ["mail", "shield"] }
page = { like = "squire" }
knight = { like = "page", load = 2, gear = ["shield", "plate", "sword"] }
archer = { ranged = true, gear = "bow" }
[timeline]
who = ["squire", "page", "knight", "archer"]
steps = 1
record = ["armor", "load", "blow", "ranged", { runs = 'pace == "run"' }]
"#;

fn of_family(table: &Table, stat: &str) -> Vec<String> {
    ["squire", "page", "knight", "archer"]
        .map(|who| at_start(table, &format!("{who}.{stat}")).join(" "))
        .to_vec()
}

#[test]
fn gear_adds_numbers_to_what_is_written_set_or_default() {
    let table = stats(FAMILY, &[]);
    assert_eq!(of_family(&table, "armor"), ["16", "16", "18", "10"]);
    assert_eq!(of_family(&table, "load"), ["11", "11", "14", "0"]);
}

#[test]
fn gear_replaces_dice_words_and_truths() {
    let table = stats(FAMILY, &[]);
    assert_eq!(of_family(&table, "blow"), ["2", "2", "5", "4"]);
    assert_eq!(of_family(&table, "ranged"), ["0", "0", "0", "1"]);
    assert_eq!(of_family(&table, "runs"), ["0", "0", "0", "1"]);
}

#[test]
fn a_sweep_or_an_override_changes_only_the_character_that_it_names() {
    let swept = stats(&format!("{FAMILY}[sweep]\nsquire.load = [0, 5]"), &[]);
    assert_eq!(of_family(&swept, "load"), ["10 15", "11 11", "14 14", "0 0"]);
    assert_eq!(of_family(&stats(FAMILY, &["squire.gear=plate"]), "load"), ["10", "11", "14", "0"]);
    assert_eq!(of_family(&stats(FAMILY, &["page.like=archer"]), "blow"), ["2", "4", "5", "4"]);
}

#[test]
fn a_change_to_an_item_reaches_all_who_carry_it() {
    let table = stats(FAMILY, &["shield.armor=0", "plate.set.armor=20"]);
    assert_eq!(of_family(&table, "armor"), ["14", "14", "20", "10"]);
}

#[test]
fn formulas_read_values_other_stats_and_stats_that_no_module_declares() {
    let scenario = r#"
        values = { level = 3, bonus = "level * 2", armor = 1, mood = "bold" }
        timeline = { who = "hero", steps = 1, record = ["me.armor", "load", { worth = "sum(prices)" }] }
        [characters.hero]
        STR = "bonus + 4"
        armor = "armor + STR"
        load = 'if mood == "bold" then me.armor else 0'
        prices = [1, "level", 5]
    "#;
    let scenario = format!("fights = 2\nrules.own = 'own.rules'\n{scenario}");
    let table = summary(&sound(Study::from_bundle(
        &bundle(scenario.as_bytes(), &[("own.rules", RULES.as_bytes())]),
        &set(&[]),
    )));
    assert_eq!(["me.armor", "load", "worth"].map(|name| at_start(&table, name).concat()), ["11", "11", "9"]);
}

const PACK: &str = r#"
fights = 10
values.pack = 2
rules.game = "coins.rules"
characters = { hero = {}, hound = { count = "pack + 1" }, wolf = {} }
fight = { a = "hero", b = ["hound", "wolf", "wolf", { who = "hound", count = 4 }] }
"#;

#[test]
fn a_side_is_counted_from_lists_formulas_and_repeats() {
    let table = &run(&load(PACK)).tables["characters"];
    assert_eq!(texts(table, "character"), ["hero", "hound", "wolf", "hound (2)"]);
    assert_eq!(texts(table, "count"), ["1", "3", "2", "4"]);
}

#[test]
fn a_count_of_zero_leaves_a_character_out() {
    let study = sound(try_load(PACK, &set(&["fight.b=hound,wolf", "wolf.count=0"])));
    assert_eq!(texts(&run(&study).tables["characters"], "character"), ["hero", "hound"]);
}

#[test]
fn a_stat_of_a_module_that_is_switched_off_is_only_a_warning_and_one_that_some_cell_reads_is_fine() {
    let scenario = r#"
        rules = { combat = "era", health = "hit-points" }
        characters.guard = { weapon = "2d8", stamina = 5 }
        fight = { a = "guard", b = "guard" }
    "#;
    let warnings: Vec<String> = load(scenario).warnings().iter().map(ToString::to_string).collect();
    assert!(
        matches!(&warnings[..], [only] if only.contains("`stamina`") && only.contains("`pain-threshold`"))
    );
    let swept = format!("{scenario}\nsweep.rules.health = ['hit-points', 'pain-threshold']");
    assert!(load(&swept).warnings().is_empty());
}
