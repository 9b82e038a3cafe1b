//! What the fight engine asks of terms and of arithmetic.

use quintain_dice::{Math, Shape, Term, Throw, Value, explain, roll, roll_showing};
use quintain_lang::{Source, Span, term_with_inputs};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{mean, term};

fn with_input(text: &str) -> Term {
    term_with_inputs(&Span::whole(&Source::new("roll", text)), &["n"]).unwrap()
}

#[test]
fn a_weapon_comes_apart_into_its_dice_and_its_constant() {
    let weapons = [
        ("1d8 + 1", "d8", 1.0),
        ("3 - d4 + 2d6 - 1", "-d4 + 2d6", 2.0),
        ("2d6", "2d6", 0.0),
        ("5", "none", 5.0),
    ];
    for (weapon, dice, constant) in weapons {
        assert_eq!(term(weapon).dice_part().to_string(), dice);
        assert_eq!(mean(&term(weapon).constant_part().to_string()), constant);
    }
}

#[test]
fn inputs_are_read_when_rolling_or_put_in_beforehand() {
    let roll_of = with_input("if n > 0 then (n)d1 else 0");
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    assert_eq!(roll(&roll_of, &[Value::Int(2)], &mut rng), Ok(Value::Pool([1, 1].into())));
    assert_eq!(roll_of.with_inputs(&[Value::Int(2)]).to_string(), "if 2 > 0 then 2d1 else 0");
    assert_eq!(roll_of.map_inputs(&mut |_| term("d4")).to_string(), "if d4 > 0 then (d4)d1 else 0");
}

#[test]
fn a_choice_has_the_wider_shape_of_its_branches() {
    let shape = |text| with_input(text).shape(&[Shape::Truth]);
    assert_eq!(shape("if n then 2d6 else 0"), Ok(Shape::Pool));
    assert_eq!(shape("if n then 1 else 0.5"), Ok(Shape::Real));
    assert_eq!([shape("2d6 // 2.5"), shape("2d6 / 2")], [Ok(Shape::Whole), Ok(Shape::Real)]);
    assert!(shape("if n then \"miss\" else 2d6").is_err());
}

#[test]
fn the_faces_shown_add_up_to_the_roll() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let (total, throws) = roll_showing(&term("20d2! + d{3, 5}"), &[], &mut rng).unwrap();
    let names: Vec<&str> = throws.iter().map(|throw| throw.dice.as_str()).collect();
    assert_eq!([names[0], names[1], names[names.len() - 1]], ["20d2", "exploded d2", "1d{3, 5}"]);
    assert_eq!(
        total,
        Value::Int(
            throws.iter().flat_map(|Throw { faces, .. }| faces).filter_map(Value::number).sum::<f64>() as i64
        )
    );
}

#[test]
fn division_rounds_down_and_the_remainder_follows_the_divisor() {
    for (a, b) in (-7..=7).flat_map(|a| [-3, -1, 2, 5].map(|b| (a, b))) {
        let quotient = (a as f64 / b as f64).floor() as i64;
        let apply = |math: Math| math.apply(&[Value::Int(a), Value::Int(b)]);
        assert_eq!(apply(Math::FloorDivide), Ok(Value::Int(quotient)));
        assert_eq!(apply(Math::Modulo), Ok(Value::Int(a - b * quotient)));
    }
    assert!(Math::FloorDivide.apply(&[Value::Int(i64::MIN), Value::Int(-1)]).is_err());
}

#[test]
fn rounding_ignores_the_specks_that_reals_leave() {
    let sums = [
        "floor(90 * 0.7)",
        "ceil(0.1 * 3 * 10)",
        "round(1.005 * 100)",
        "round(-2.5)",
        "sin(180)",
        "cos(270)",
    ];
    assert_eq!(sums.map(mean), [63.0, 3.0, 101.0, -3.0, 0.0, 0.0]);
}

#[test]
fn a_list_of_fractions_can_be_summed_counted_and_ranked() {
    let sums = ["sum([0.5, 2d2])", "count([0.5, 2d2])", "max([0.5, d2 / 2])", "min([0.5, 0.25, 3])"];
    assert_eq!(sums.map(mean), [3.5, 3.0, 0.75, 0.25]);
}

#[test]
fn a_roll_is_explained_in_the_order_that_it_is_made() {
    let steps = explain(&term("4d6ro1kh3"));
    let expected = [
        "Roll 4 dice with 6 sides.",
        "Reroll any of these dice that show exactly 1, once, and keep the new face.",
        "Of these dice, keep the highest 3.",
        "Add up these dice.",
    ];
    assert_eq!(steps, expected);
}
