//! Axes, their columns, and what `--set` does to them.

use quintain_results::{Table, Type};
use quintain_study::Study;

use crate::support::{bundle, load, refusal, set, sound, summary, texts, try_load};

fn rolled(sweep: &str, changes: &[&str]) -> Table {
    let scenario = format!("values = {{ x = 0, y = 0 }}\nroll.expression = 'x + y'\n[sweep]\n{sweep}");
    summary(&sound(try_load(&scenario, &set(changes))))
}

#[test]
fn axes_are_crossed_with_the_last_changing_fastest() {
    let table = rolled("x = '10..11'\ny = ['d2', 'd4']", &[]);
    assert_eq!(texts(&table, "x"), ["10", "10", "11", "11"]);
    assert_eq!(texts(&table, "mean"), ["11.5", "12.5", "12.5", "13.5"]);
}

#[test]
fn decimal_steps_land_on_the_decimals_that_were_meant() {
    let values = |range: &str| texts(&rolled(&format!("x = {range}"), &[]), "x").join(" ");
    assert_eq!(values("{ from = 0, to = 0.7, step = 0.1 }"), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7");
    assert_eq!(values("{ from = 0.15, to = -0.2, step = -0.15 }"), "0.15 0 -0.15");
    assert_eq!(values("{ from = 1, to = 10, step = 4 }"), "1 5 9");
    assert_eq!(values("' −2 .. 1 '"), "-2 -1 0 1");
}

#[test]
fn an_axis_has_the_narrowest_type_that_holds_all_its_values() {
    let holds = |list: &str| rolled(&format!("x = {list}"), &[]).column("x").map(|column| column.holds());
    let types = ["[1, '2']", "[1, 0.5]", "[true, false]", "[1, 'd6']"].map(holds);
    assert_eq!(types, [Type::Int, Type::Real, Type::Bool, Type::Text].map(Some));
}

#[test]
fn named_cases_set_several_keys_and_fill_the_column_with_their_names() {
    let as_table = "[sweep.kit]\nplain = {}\nheavy = { x = 'd4', y = 1 }\nodd = { roll.expression = '7' }";
    let as_list = "kit = [{ name = 'plain' }, { name = 'heavy', x = 'd4', y = 1 }, { name = 'odd', 'roll.expression' = 7 }]";
    for table in [rolled(as_table, &[]), rolled(as_list, &[])] {
        assert_eq!(texts(&table, "kit"), ["plain", "heavy", "odd"]);
        assert_eq!(texts(&table, "mean"), ["0", "3.5", "7"]);
    }
}

#[test]
fn a_dotted_key_means_the_same_however_it_is_written() {
    let start = "fights = 50\nrules.game = 'coins.rules'\ncharacters = { ann = {}, bo = {} }\nfight = { a = 'ann', b = 'bo' }\n";
    let spellings = [
        "[sweep]\n'ann.edge' = [0, 100]",
        "[sweep]\nann.edge = [0, 100]",
        "[sweep.ann]\nedge = { from = 0, to = 100, step = 100 }",
    ];
    let tables = spellings.map(|sweep| summary(&load(&format!("{start}{sweep}"))));
    assert_eq!(texts(&tables[0], "ann.edge"), ["0", "100"]);
    assert!(tables[0] == tables[1] && tables[1] == tables[2]);
    let cases = summary(&load(&format!(
        "{start}[sweep.ann]\nblunt = {{ ann.edge = 0 }}\nkeen = {{ ann.edge = 100 }}"
    )));
    assert_eq!(cases.column("win_a"), tables[0].column("win_a"));
}

#[test]
fn an_override_of_a_swept_key_narrows_its_axis_and_keeps_its_column() {
    assert_eq!(texts(&rolled("x = '1..5'", &["x=9", "y=2d1"]), "x"), ["9"]);
    assert_eq!(texts(&rolled("x = '1..5'", &["x=2..3", "y=2d1"]), "mean"), ["4", "5"]);
    assert_eq!(texts(&rolled("x = [1]", &["sweep.y=[1, 2]"]), "mean"), ["2", "3"]);
    assert_eq!(
        texts(&rolled("kit = { a = { x = 1 }, b = { x = 2, y = 5 } }", &["kit=b", "y=1"]), "mean"),
        ["3"]
    );
}

#[test]
fn an_override_that_names_nothing_is_refused_with_a_suggestion() {
    let refused = |change| refusal(try_load("values.level = 1\nroll.expression = 'level'", &set(&[change])));
    assert!(refused("levle=2").contains("did you mean `level`?"));
    assert!(refused("level").contains("KEY=VALUE"));
    assert!(refused("level=1..3").contains("--set sweep.level=1..3"));
    assert!(refused("fights=1,5").contains("whole number"));
    assert!(refused("fights=0").contains("from 1 to"));
}

#[test]
fn a_count_of_fights_may_have_its_thousands_set_apart() {
    assert_eq!(sound(try_load("roll.expression = 'd6'", &set(&["fights=2,000,000"]))).fights(), 2_000_000);
}

#[test]
fn a_value_may_be_a_word() {
    let scenario = "roll.expression = 'if mode == \"keen\" then 2d1 else 1'\nsweep.mode = ['keen', 'dull']";
    assert_eq!(texts(&summary(&load(scenario)), "mean"), ["2", "1"]);
}

#[test]
fn a_million_cells_are_made_only_when_asked_for() {
    let study = load("roll.expression = 'x * y'\nsweep = { x = '1..1000', y = '1..1000' }");
    assert_eq!((study.cells(), study.describe(999_998).as_str()), (1_000_000, "x = 1000, y = 999"));
}

#[test]
fn check_finds_a_fault_in_any_one_cell() {
    let scenario = "rules.game = 'coins.rules'\ncharacters.ann.count = 'abs(n - 502) // 1000 + min(1, abs(n - 502))'\n\
                    fight = { a = 'ann', b = 'ann' }\nsweep.n = '1..600'";
    assert!(load(scenario).check().is_err_and(|fault| fault.to_string().contains("n = 502")));
}

const DUEL: &str = "rules = { combat = 'era', health = 'hit-points', shock = 'trauma' }\nfights = 50\n\
                    characters.ann.weapon = '2d8'\nfight = { a = 'ann', b = 'ann' }\n";

#[test]
fn emptying_a_slot_that_is_not_there_is_refused() {
    let refused = refusal(try_load(DUEL, &set(&["rules.trauma=none"])));
    assert!(refused.contains("`combat`, `health` and `shock`") && refused.contains("set `rules.shock`"));
    assert!(
        refusal(try_load(&format!("{DUEL}sweep.rules.fatigue = ['none']"), &set(&[]))).contains("no slot")
    );
    sound(try_load(DUEL, &set(&["rules.shock=none"])));
}

#[test]
fn an_override_without_its_heading_is_told_which() {
    for (change, key) in [("max_rounds=10", "`fight.max_rounds`"), ("health=wounds", "`rules.health`")] {
        assert!(refusal(try_load(DUEL, &set(&[change]))).contains(key), "{change}");
    }
}

#[test]
fn cells_picked_from_a_sound_sweep_need_not_read_every_axis() {
    let scenario = format!("{DUEL}[sweep]\nrules.fatigue = ['none', 'cardio']\nann.endurance = [8, 12]\n");
    let pick = set(&["rules.fatigue=none"]);
    let (whole, picked) = (summary(&load(&scenario)), summary(&sound(try_load(&scenario, &pick))));
    assert_eq!(texts(&picked, "win_a"), texts(&whole, "win_a")[..2]);
    assert!(refusal(try_load(&format!("{scenario}idle = [1, 2]"), &pick)).contains("nothing reads the axis"));
}

#[test]
fn picking_cells_without_a_rule_file_leaves_its_stats_alone() {
    let scenario = format!("{DUEL}characters.ann.edge = 0\nsweep.rules.house = ['none', 'edge.rules']");
    let files = bundle(scenario.as_bytes(), &[("edge.rules", b"stat edge = 1")]);
    assert_eq!(sound(Study::from_bundle(&files, &set(&["rules.house=none"]))).cells(), 1);
}

#[test]
fn a_metric_that_only_other_cells_can_read_is_left_empty() {
    let scenario = format!("{DUEL}metrics.left = 'breath'\n");
    assert!(refusal(try_load(&scenario, &set(&[]))).contains("comes from `cardio`"));
    let swept = format!("{scenario}sweep.rules.fatigue = ['none', 'cardio']");
    assert_eq!(texts(&summary(&sound(try_load(&swept, &set(&["rules.fatigue=none"])))), "left"), [""]);
}
