//! Scenarios that could be taken the wrong way with nothing said.

use quintain_lang::Diagnostic;
use quintain_results::Results;
use quintain_study::{Options, Study};

use crate::support::{at_start, bundle, refusal, run, sound, texts};

fn study(scenario: &str, files: &[(&str, &str)]) -> Result<Study, Diagnostic> {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    Study::from_bundle(&bundle(scenario.as_bytes(), &files), &Options { exact: true, ..Options::default() })
}

fn results(scenario: &str, files: &[(&str, &str)]) -> Results {
    run(&sound(study(scenario, files)))
}

const COINS: &str = "rules.game = 'coins.rules'\ncharacters = { hero = {}, orc = {} }\n";

#[test]
fn a_row_keeps_its_fields_however_its_name_is_spelt() {
    let rules = "kind attack { power = 0 }\nstat move: attack = none\nstat moves: list of attack = []\n\
                 table found(roll): attack\n\
                 track got = me.move.power + 10 * sum(x.power for x in me.moves) + 100 * found(1).power";
    let scenario = "rules.game = 'game.rules'\nsheets.tables.found = 'found.csv'\n\
                    rows.attack = { 'Fire Bolt'.power = 1, ice_ray.power = 2, 'Great-axe'.power = 3 }\n\
                    characters.mage = { move = 'fire_bolt', moves = 'Ice Ray' }\n\
                    timeline = { who = 'mage', steps = 1, record = 'got' }";
    let files = [("game.rules", rules), ("found.csv", "Roll,Item\n1,great axe\n")];
    assert_eq!(at_start(&results(scenario, &files).tables["summary"], "got"), ["321"]);
    assert!(refusal(study(&scenario.replace("'fire_bolt'", "'best'"), &files)).contains("list the options"));
}

#[test]
fn a_die_that_cannot_be_thrown_is_refused_at_its_own_fighter() {
    let scenario = "rules = { combat = 'd20', health = 'hit-points' }\nfight = { a = 'hero', b = 'orc' }\n\
                    characters.hero = { weapon = '1d6' }\ncharacters.orc = { weapon = '1d0' }";
    let fault = refusal(study(scenario, &[]));
    assert!(fault.contains("0 sides") && fault.contains("test.toml:4"), "{fault}");
}

#[test]
fn a_change_reaches_a_character_in_every_wave() {
    let scenario = format!(
        "{COINS}fight = {{ a = 'hero', waves = ['orc', 'orc'] }}\nworth.changes.idle = {{ 'orc.edge' = 0 }}"
    );
    assert!(results(&scenario, &[]).tables["summary"].number("win_a", 1).unwrap() > 1.0 - 1e-9);
}

#[test]
fn a_range_under_where_runs_to_its_end() {
    let scenario = "roll.expression = 'd6 + x'\nsweep.x = [0.5, 1, 1.4, 2]\n\
                    [[claim]]\nthat = 'mean < 4.1'\nwhere = { x = { from = 0.5, to = 1.4 } }";
    let checks = &results(scenario, &[]).tables["checks"];
    assert_eq!(["cases", "refuted"].map(|column| texts(checks, column).concat()), ["3", "2"]);
    assert!(refusal(study(&scenario.replace("to =", "too ="), &[])).contains("too"));
}

#[test]
fn a_cost_follows_the_numbers_varied_through_other_values() {
    for (vary, cost) in [("x", "y"), ("values.x", "2 * x")] {
        let scenario = format!(
            "rules.game = 'coins.rules'\nvalues = {{ x = 0, y = '2 * x' }}\nfight = {{ a = 'hero', b = 'orc' }}\n\
             characters = {{ hero.edge = '50 + x + y', orc = {{}} }}\n\
             tune = {{ goal = 'highest', vary = '{vary}', range = '0..8', budget = 4, cost = '{cost}' }}"
        );
        let summary = &results(&scenario, &[]).tables["summary"];
        assert_eq!([vary, "cost"].map(|column| summary.number(column, 0)), [Some(2.0), Some(4.0)]);
    }
}

#[test]
fn an_item_with_levels_has_the_price_of_its_level() {
    let scenario = "rules.game = 'coins.rules'\nvalues.level = 2\nsheets.items = 'items.csv'\n\
                    characters = { armed.gear = ['sword'], bare = {} }\ntournament.entrants = ['armed', 'bare']";
    let found = results(scenario, &[("items.csv", "name,level,edge,price\nsword,1,1,10\nsword,2,2,50\n")]);
    assert_eq!(found.tables["ratings"].number("cost", 0), Some(50.0));
}

#[test]
fn one_study_has_one_way_to_stop() {
    let cases = "[sweep.length]\nshort = { 'fight.rounds' = 3 }\nlong = { 'fight.max_rounds' = 2 }";
    let fault = refusal(study(&format!("{COINS}fight = {{ a = 'hero', b = 'orc' }}\n{cases}"), &[]));
    assert!(fault.contains("both say when to stop"), "{fault}");
}

#[test]
fn a_sweep_over_a_sheet_takes_in_those_who_have_levels() {
    let sheet = [("foes.csv", "name,level,cr,edge\nrat,1,1,10\nrat,2,1,20\nwolf,1,1,30\nbear,1,2,40\n")];
    let scenario = "rules.game = 'coins.rules'\nvalues.level = 1\ncharacters.hero = {}\nfight.a = 'hero'\n\
                    sheets.characters = { file = 'foes.csv', columns = {} }\n\
                    sweep.'fight.b' = { sheet = 'foes.csv', where = { cr = 1 } }";
    assert_eq!(texts(&results(scenario, &sheet).tables["summary"], "fight.b"), ["rat", "wolf"]);
    assert!(refusal(study(&scenario.replace("cr = 1", "edge = 10"), &sheet)).contains("from level to level"));
    assert!(
        refusal(study(&scenario.replace("cr = 1", "cr = { from = 1, too = 5 }"), &sheet)).contains("too")
    );
}

#[test]
fn a_mixed_number_is_no_label_of_a_table() {
    let files = [("game.rules", "table t(x)\ntrack got = t(1.5)"), ("t.csv", "x,y\n1,10\n1 1/2,20\n2,30\n")];
    let scenario = "rules.game = 'game.rules'\nsheets.tables.t = 't.csv'\ncharacters.ann = {}\n\
                    timeline = { who = 'ann', steps = 1, record = 'got' }";
    assert!(refusal(study(scenario, &files)).contains("1.5"));
}

#[test]
fn a_cost_can_name_someone_of_two_words() {
    for who in ["Old_Tom", "old_tom"] {
        let scenario = format!(
            "rules.game = 'coins.rules'\ncharacters = {{ 'Old Tom' = {{}}, orc = {{}} }}\n\
             fight = {{ a = 'Old Tom', b = 'orc' }}\n[tune]\ngoal = 'highest'\nvary = 'Old Tom.edge'\n\
             range = '1..9'\nbudget = 9\ncost = '2 * {who}.edge'"
        );
        assert_eq!(results(&scenario, &[]).tables["summary"].number("cost", 0), Some(8.0));
    }
}
