//! A scenario's formulas.

use quintain_dice::Value;
use quintain_lang::program::{ExprKind, Formula, Program};
use quintain_lang::{Purpose, ScenarioNames, Source, Span, names_in};

use crate::{link_with, program, span};

fn game() -> Program {
    let text = "stat level = 1\nstat weapon: dice\ntrack hp = 10 * scale\nmeasure blows\n\
                rule bleed(who) { who.hp -= 1 }";
    let names = ScenarioNames {
        values: vec!["level".into(), "scale".into()],
        extra_stats: vec!["hp".into(), "girth".into()],
        ..ScenarioNames::default()
    };
    link_with(&[("game", text)], &names).unwrap()
}

#[test]
fn a_bare_name_is_a_value_before_it_is_a_stat() {
    let kind = |text| game().formula(&span(text), Purpose::Stat).unwrap().expr.kind;
    assert!(matches!(kind("level"), ExprKind::Value(0)));
    assert!(matches!(kind("me.level"), ExprKind::Stat(_, 0)));
    assert!(matches!(kind("hp"), ExprKind::Track(..)));
    assert!(matches!(kind("girth"), ExprKind::Stat(_, 2)));
}

#[test]
fn a_program_knows_which_values_its_rules_read() {
    assert_eq!([0, 1].map(|value| game().reads_value(value)), [false, true]);
}

#[test]
fn each_purpose_allows_only_what_it_should() {
    let allowed = |text| [Purpose::Stat, Purpose::Reading].map(|it| game().formula(&span(text), it).is_ok());
    assert_eq!(allowed("enemy.hp < 5"), [true, true]);
    assert_eq!(allowed("constant(weapon)"), [true, true]);
    assert_eq!(allowed("2d6"), [true, false]);
    assert_eq!(allowed("weapon"), [true, false]);
    assert_eq!(allowed("random(everyone).hp"), [true, false]);
    assert_eq!(allowed("blows"), [false, true]);
    assert_eq!(allowed("bleed(me)"), [false, false]);
}

#[test]
fn what_a_character_is_given_must_suit_the_stat() {
    let game =
        program("stat hand\nstat pace: one of 'walk', 'run'\nrule hits() = count(me.hand > 4)").unwrap();
    let suits =
        |stat, text| game.check_stat(stat, &game.formula(&span(text), Purpose::Stat).unwrap().expr).is_ok();
    assert_eq!([suits(0, "[1, 5]"), suits(0, "3d6")], [true, false]);
    assert_eq!(
        [suits(1, "if round > 1 then 'run' else 'walk'"), suits(1, "if round then 'run' else 'jog'")],
        [true, false]
    );
}

#[test]
fn a_reading_is_about_the_characters_that_it_names() {
    let about = |text| {
        game().reading(&span(text), &[("knight", 0), ("rogue", 1), ("hp", 2)]).map(|(who, _)| who).ok()
    };
    assert_eq!(about("rogue.hp / rogue.level + standing(rogue)"), Some(vec![1]));
    assert_eq!(about("hp"), Some(vec![]));
    assert_eq!(about("hp.hp"), Some(vec![2]));
    assert_eq!(about("rogue.hp - knight.hp"), Some(vec![1, 0]));
}

#[test]
fn the_names_in_a_formula_leave_out_its_locals_and_functions() {
    let text = "let x = level; max(x, enemy.hp) + sum(y.size for y in everyone if round > limit) + (n)d6";
    let names: Vec<_> = names_in(&span(text)).unwrap().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["level", "enemy", "hp", "size", "everyone", "round", "limit", "n"]);
}

#[test]
fn a_formula_is_read_in_place_in_its_file() {
    let source = Source::new("duel.toml", "title = \"é\"\nskill = \"1 + levle\" # (");
    let start = source.text.find('1').unwrap();
    let error = game().formula(&Span { source, range: start..start + 9 }, Purpose::Stat).unwrap_err();
    assert!(error.to_string().contains("duel.toml:2:14"), "{error}");
}

#[test]
fn plain_numbers_add_up_to_a_plain_number() {
    let [two, three] = [2, 3].map(|number| Formula::constant(Value::Int(number), &span("")));
    assert!(matches!(two.plus(&three).expr.kind, ExprKind::Const(Value::Int(5))));
}
