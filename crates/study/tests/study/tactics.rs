//! Best play in the games that designers write: how it is told, and the slips that would mislead.

use quintain_lang::Diagnostic;
use quintain_results::Results;
use quintain_study::{Options, Study};

use crate::support::{bundle, refusal, run, sound, texts};

fn study(rules: &str, scenario: &str) -> Result<Study, Diagnostic> {
    let scenario = format!("fights = 4_000\nrules.game = 'game.rules'\n{scenario}");
    let files = bundle(scenario.as_bytes(), &[("game.rules", rules.as_bytes())]);
    Study::from_bundle(&files, &Options { exact: true, ..Options::default() })
}

/// The words and the formula of the first tactic.
fn told(results: &Results) -> [String; 2] {
    ["in_words", "as_formula"].map(|column| texts(&results.tables["tactics"], column).swap_remove(1))
}

const ALONE: &str = "characters.ann.rerolls = 'best'\nbest.a.highest = 'total'\n\
                     timeline = { who = 'ann', steps = 1, record = 'total' }";

#[test]
fn a_tactic_goes_by_a_roll_that_is_only_named() {
    // The d8's mean is 4.5, so its lower half is thrown again: 6.5 and 4.5, half the time each.
    for step in [
        "let roll = d8; if rerolls { roll = d8 }; total = roll",
        "let roll = d8; let left = 1; while left > 0 and rerolls { roll = d8; left -= 1 }; total = roll",
    ] {
        let results = run(&sound(study(
            &format!("stat rerolls = false\ntrack total = 0\non step {{ {step} }}"),
            ALONE,
        )));
        assert_eq!(results.tables["summary"].number("total_mean", 1), Some(5.5), "{step}");
        assert_eq!(told(&results), ["rerolls when roll is 4 or less", ""], "{step}");
        assert_eq!(texts(&results.tables["policy_map"], "across_name")[0], "roll");
    }
}

#[test]
fn a_tactic_compares_a_track_with_the_enemys() {
    let rules = "stat calls = false\ntrack card = d20\non round {\n let one = first(side_a)\n\
                 if not one.calls { end fight }\n\
                 end fight won by (if one.card > first(side_b).card then one else first(side_b))\n}";
    let duel = "characters = { ann.calls = 'best', bob = {} }\nfight = { a = 'ann', b = 'bob' }";
    let results = run(&sound(study(rules, duel)));
    assert_eq!(told(&results), ["calls when the lead in card is 1 or more", "card - enemy.card >= 1"]);
    let pasted = run(&sound(study(rules, &duel.replace("best", &told(&results)[1]))));
    for results in [results, pasted] {
        assert!((results.tables["summary"].number("win_a", 0).unwrap() - 190.0 / 400.0).abs() < 1e-9);
    }
}

#[test]
fn a_tactic_that_is_read_twice_for_one_blow_gets_a_warning() {
    let warnings = |step: &str| {
        let rules = format!("stat rerolls = false\ntrack total = 0\non step {{ {step} }}");
        sound(study(&rules, ALONE)).warnings().iter().map(ToString::to_string).collect::<String>()
    };
    assert!(warnings("if d6 - rerolls > 3 { total += 1 + me.rerolls }").contains("`rerolls` is read twice"));
    for quiet in [
        "let wild = rerolls; if d6 - wild > 3 { total += 1 + wild }",
        "if d6 > 3 { total += rerolls } else { total -= rerolls }",
        "if d6 > 3 { total += rerolls; end turn }; total -= rerolls",
        "repeat 2 { total += rerolls }",
        "let one = rerolls; let two = rerolls; total += one - two",
    ] {
        assert_eq!(warnings(quiet), "", "{quiet}");
    }
}

#[test]
fn two_answers_in_one_round_are_secret_unless_the_first_is_shown() {
    let rules = |first: &str| {
        format!(
            "stat heads = false\nfight track shown = 0\non round {{\n {first} = first(side_a).heads\n\
             end fight won by (if first(side_b).heads == shown then first(side_b) else first(side_a))\n}}"
        )
    };
    let duel = "characters = { ann.heads = 'best', bob.heads = 'best' }\nfight = { a = 'ann', b = 'bob' }";
    assert!(refusal(study(&rules("let shown"), duel)).contains("should be secret"));
    for (rules, duel) in
        [(rules("shown"), duel.into()), (rules("let shown"), duel.replacen("'best'", "true", 1))]
    {
        assert_eq!(run(&sound(study(&rules, &duel))).tables["summary"].number("win_b", 0), Some(1.0));
    }
}

#[test]
fn a_target_is_picked_among_the_enemies_and_twins_are_not_both_useless() {
    // Only the mage hurts, and she is neither the first, the weakest nor the strongest.
    let rules = "use best-target\nstat blow = 0\nstat speed = 0\ntrack hp = 1\ndown when hp <= 0\n\
                 initiative = speed\non turn { target(me).hp -= blow }";
    let fight = "characters.knight = { blow = 1, speed = 1, picks_target = true }\ncharacters.guard.count = 2\n\
                 characters.mage.blow = 1\nfight = { a = 'knight', b = ['guard', 'mage'] }";
    let results = run(&sound(study(rules, fight)));
    assert_eq!(results.tables["summary"].number("win_a", 0), Some(1.0));
    let as_a_word = fight.replace("picks_target = true", "targeting = 'best(enemies(me))'");
    assert!(refusal(study(rules, &as_a_word)).contains("best-target"));
    let options = &results.tables["options"];
    assert_eq!(texts(options, "decision")[0], "target");
    assert_eq!(texts(options, "pick"), ["guard 1", "guard 2", "mage"]);
    // Each guard is in the end the only one left, which is no choice, so one of them is never picked.
    assert_eq!(texts(options, "never_right"), ["false", "true", "false"]);
}

const GIFTS: &str = "stat gift: one of \"keep\", \"give\" = \"keep\"\ntrack gold = 0\n\
                     on turn { if gift == \"keep\" { gold += 2 } else { target(me).gold += 3 } }";
const GIVERS: &str = "characters = { ann.gift = 'best', bob.gift = 'best' }\n\
                      fight = { a = 'ann', b = 'bob', rounds = 1 }\nmetrics = { purse = 'gold', his = 'bob.gold' }\n";

#[test]
fn a_goal_is_read_by_its_own_side_whomever_it_names() {
    let gold = |goals: &str| {
        let results = run(&sound(study(GIFTS, &format!("{GIVERS}best = {{ {goals} }}"))));
        let gold = ["purse", "his"].map(|metric| results.tables["summary"].number(metric, 0).unwrap());
        (gold, texts(&results.tables["tactics"], "playing_for").swap_remove(0))
    };
    let (found, goal) = gold("a.lowest = 'gold - bob.gold', b.highest = 'gold - a.gold'");
    assert_eq!((found, &*goal), ([0.0, 5.0], "the lowest gold - bob.gold"));
    assert_eq!(gold("a.highest = 'purse', b.lowest = 'his'").0, [5.0, 0.0]);
    assert!(refusal(study(GIFTS, &format!("{GIVERS}best.b.highest = 'purse'"))).contains("names nobody"));
}

#[test]
fn an_option_must_be_a_word_that_the_stat_takes() {
    let misspelt = GIVERS.replacen("'best'", "'best(\"keep\", \"gvie\")'", 1);
    assert!(refusal(study(GIFTS, &misspelt)).contains("never `gvie`"));
}

#[test]
fn two_bounds_are_told_as_a_range() {
    let rules = "stat rerolls = false\ntrack total = 0\ntrack face = d10\n\
                 on step { total = if rerolls then 1 else 2 * (face < 4 or face > 7) }";
    let [words, _] = told(&run(&sound(study(rules, ALONE))));
    assert_eq!(words, "rerolls when face is 4 to 7");
}
