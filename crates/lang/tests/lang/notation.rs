//! What dice notation means, checked by results that are known beforehand.

use quintain_dice::{Term, Value, roll};
use quintain_lang::{dice_term, term_with_inputs};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{span, term};

fn rolled(term: &Term, inputs: &[Value], seed: u64) -> Value {
    roll(term, inputs, &mut Xoshiro256PlusPlus::seed_from_u64(seed)).unwrap()
}

#[track_caller]
fn always(cases: &[(&str, f64)]) {
    for &(text, expected) in cases {
        let term = term(text).unwrap_or_else(|error| panic!("{error}"));
        for seed in 0..20 {
            assert_eq!(rolled(&term, &[], seed).number(), Some(expected), "{text}");
        }
    }
}

#[track_caller]
fn alike(pairs: &[(&str, &str)]) {
    for (one, other) in pairs {
        let [a, b] = [one, other].map(|text| term(text).unwrap_or_else(|error| panic!("{error}")));
        assert_eq!(a, b, "{one} and {other}");
    }
}

#[test]
fn operators_bind_as_in_arithmetic() {
    always(&[
        ("1 + 2 * 3", 7.0),
        ("10 - 3 - 2", 5.0),
        ("7 / 2", 3.5),
        ("-7 // 2", -4.0),
        ("-7 mod 3", 2.0),
        ("-2 ^ 2", -4.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("2 ^ -1", 0.5),
        ("not 1 > 2", 1.0),
        ("1 or 0 and 0", 1.0),
        ("5 and 7", 1.0),
        ("0 or 7", 1.0),
        ("1 + if 0 then 10 else 20 + 1", 22.0),
        ("if 0 then 1 else if 3 then 2 else 3", 2.0),
        ("1_000 + .5 + 2e2 + 50%", 1201.0),
    ]);
}

#[test]
fn the_untaken_side_of_a_choice_is_not_worked_out() {
    always(&[("0 and 1 / 0", 0.0), ("1 or 1 / 0", 1.0), ("if 1 then 2 else 1 // 0", 2.0)]);
}

#[test]
fn functions_on_numbers_give_what_a_spreadsheet_would() {
    always(&[
        ("min(4, 2, 9, 3, 5) + max(1, 7)", 9.0),
        ("max([1.5, 0.5])", 1.5),
        ("clamp(12, 0, 10) + clamp(-3, 1, 10)", 11.0),
        ("round(2.5) + floor(90 * 0.7) + ceil(0.2) + abs(-1)", 68.0),
        ("round(3.14159, 2)", 314.0 / 100.0),
        ("mod(7, 3) + sum(1, 2, 3) + sum(1..4)", 17.0),
    ]);
}

#[test]
fn each_changes_every_die() {
    always(&[
        ("3d1 + 1", 4.0),
        ("3d1 + 1 each", 6.0),
        ("3d1 + (1 + 2) each", 12.0),
        ("3d1 + 2 * 2 each", 15.0),
        ("3d{5} - 1 each + 1", 13.0),
        ("3d1 + 1 each + 1 each", 9.0),
        ("3d{5} // 2 each", 6.0),
        ("pierce([7, 5] - 1 each, [5, 2, 1])", 10.0),
    ]);
}

#[test]
fn modifiers_apply_from_left_to_right() {
    always(&[
        ("[1, 2, 4, 8]kh3", 14.0),
        ("[1, 2, 4, 8]kl2", 3.0),
        ("[1, 2, 4, 8]dh1", 7.0),
        ("[1, 2, 4, 8]dl2", 12.0),
        ("[1, 2, 4, 8]kh3kl1", 2.0),
        ("[1, 2, 4, 8]kl3kh1", 4.0),
        ("let hand = [1, 2, 4]; hand kh(1 + 1)", 6.0),
        ("5d2rr1", 10.0),
        ("5d3rr>1", 5.0),
    ]);
}

#[test]
fn a_comparison_picks_faces_only_when_it_touches_its_modifier() {
    alike(&[
        ("d8!!>=7", "compound(d8 >= 7)"),
        ("d8!! >= 4", "compound(d8) >= 4"),
        ("d6!5", "explode(d6 == 5)"),
        ("2d6ro<=2", "reroll_once(2d6 <= 2)"),
        ("2d6ro1>=7", "reroll_once(2d6 == 1) >= 7"),
        ("4d6kh3>=10", "keep_highest(4d6, 3) >= 10"),
        ("let n = 2; n!=3", "let n = 2; n != 3"),
    ]);
}

#[test]
fn tests_and_comprehensions_go_die_by_die() {
    always(&[
        ("count([1, 8, 9] >= 8)", 2.0),
        ("count(8 < [1, 8, 9])", 1.0),
        ("3d1 > 2", 1.0),
        ("count(x == 1 or x == 9 for x in [1, 8, 9])", 2.0),
        ("count(x for x in [0, 0, 9] if x < 5)", 2.0),
        ("sum(2 * x for x in [1, 8, 9] if x > 1)", 34.0),
        ("max(-x for x in [1, 8, 9])", -1.0),
        ("any([1, 8] == 8) + 2 * all([1, 8] == 8) + 4 * all([1, 8] > 0)", 5.0),
        ("any(x > 8 for x in [1, 8]) + 2 * all(x < 9 for x in [1, 8])", 2.0),
        ("[i / 2 for i in 1..4][3]", 1.5),
        ("wins([6, 3, 1], [6, 2], ties: attacker, spare: ignored)", 2.0),
        ("constant(2d6 + 3) + count(dice(2d6 + 3))", 5.0),
    ]);
}

#[test]
fn a_named_roll_is_rolled_once() {
    always(&[("let x = d1000; x - x", 0.0), ("let x = 1\nlet x = x + 1\nx * 10", 20.0)]);
}

#[test]
fn other_spellings_mean_the_same() {
    alike(&[
        ("2D8 − 1", "2d8 - 1"),
        ("2\u{a0}×\u{202f}d6 ≥ 4", "2 * d6 >= 4"),
        ("d6 <> 3", "d6 != 3"),
        ("“hit” == ‘hit’", "\"hit\" == \"hit\""),
        ("\u{feff}let ζωή = d6\r\nlet сила = 2\r\nζωή + сила #", "let a = d6; let b = 2; a + b"),
        ("wins(3d6, 2d6, ties = 'attacker')", "wins(3d6, 2d6, ties: attacker)"),
        ("4D6KH3", "4d6k3"),
        ("2d20kh", "2d20kh1"),
        ("2 d 6", "(2)d(6)"),
        ("d%", "1d100"),
        ("4dF", "4d{-1..1}"),
        ("d{\"arm\", \"leg\"}", "[\"arm\", \"leg\"][d2]"),
    ]);
}

#[test]
fn a_value_is_written_out_where_it_is_read() {
    let values =
        [("weapon", "(size)d8"), ("size", "2"), ("bonus", "1"), ("d20_roll", "d20"), ("unread", "(((")];
    let values = values.map(|(name, text)| (name.to_owned(), span(text)));
    let found = dice_term(&span("pierce(weapon + bonus each, weapon) + d20_roll"), &values).unwrap();
    assert_eq!(found, term("pierce(2d8 + 1 each, 2d8) + d20").unwrap());
}

#[test]
fn values_that_lead_in_a_circle_are_refused() {
    let values = [("a", "b + 1"), ("b", "a")].map(|(name, text)| (name.to_owned(), span(text)));
    assert_eq!(dice_term(&span("a"), &values).unwrap_err().message(), "`a` leads back to itself");
}

#[test]
fn a_condition_reads_columns_with_dots_in_their_names() {
    let condition = span("rogue.hit_points > 20 and rules.health == 'wounds'");
    let term = term_with_inputs(&condition, &["rules.health", "rogue.hit_points"]).unwrap();
    let holds = |points| rolled(&term, &[Value::Word("wounds".into()), Value::Int(points)], 0).truth();
    assert_eq!([holds(20), holds(21)], [false, true]);
}
