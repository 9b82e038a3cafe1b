//! Decks, weighted faces and symbols, against every hand listed one by one, and against plain dice.

use std::collections::BTreeMap;

use quintain_dice::{Value, roll};
use rand::SeedableRng;
use rand_xoshiro::SplitMix64;

use crate::{mean, odds, read, term, try_odds};

type Chances = BTreeMap<Value, f64>;

fn solved(text: &str) -> Chances {
    odds(text).outcomes.into_iter().collect()
}

/// Both solving it and throwing it give these chances.
#[track_caller]
fn has_odds(text: &str, expected: &Chances) {
    const ROLLS: u32 = 3_000;
    let found = solved(text);
    let agree = found.iter().zip(expected).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-10);
    assert!(agree && found.len() == expected.len(), "{text}: {found:?}, not {expected:?}");
    let (term, mut luck, mut seen) = (term(text), SplitMix64::seed_from_u64(1), Chances::new());
    for _ in 0..ROLLS {
        let value = roll(&term, &[], &mut luck).unwrap();
        let value = if let Value::Pool(faces) = &value { Value::Int(faces.iter().sum()) } else { value };
        assert!(expected.contains_key(&value), "{text} gave {value}");
        *seen.entry(value).or_default() += 1.0 / f64::from(ROLLS);
    }
    for (value, chance) in expected {
        let allowed = 4.5 * (chance * (1.0 - chance).max(0.0) / f64::from(ROLLS)).sqrt() + 1e-3;
        assert!((seen.get(value).unwrap_or(&0.0) - chance).abs() < allowed, "{text} at {value}");
    }
}

/// The odds of `question`, asked of each set of `count` cards in turn, which `written` makes into a `HAND`.
fn over_every_hand(cards: &[&str], count: u32, question: &str, written: fn(String) -> String) -> Chances {
    let hands: Vec<u32> = (0..1u32 << cards.len()).filter(|hand| hand.count_ones() == count).collect();
    let mut chances = Chances::new();
    for hand in &hands {
        let held: Vec<_> = (0..cards.len()).filter(|at| hand >> at & 1 == 1).map(|at| cards[at]).collect();
        for (value, chance) in solved(&question.replace("HAND", &written(held.join(", ")))) {
            *chances.entry(value).or_default() += chance / hands.len() as f64;
        }
    }
    chances
}

#[test]
fn a_hand_is_a_pool_like_any_other() {
    for question in [
        "HAND",
        "count(HAND >= 2)",
        "HANDkh2",
        "HANDdl1 + 1 each",
        "lowest(HAND)",
        "largest_set(HAND)",
        "longest_run(HAND)",
        "pierce(HAND, 2d4)",
        "wins(3d4, HAND, by: 2)",
        "cancel(HAND, 2d3)",
        "[HAND, d4]kl2",
        "sum(x * d2 for x in HAND if x > 1)",
        "let h = HAND; count(h == 2) * 10 + highest(h) - h",
        "let h = HAND; count(h == highest(h))",
        "5 in HAND",
    ] {
        for count in [0, 1, 3, 7] {
            let cards = ["-1", "1", "1", "2", "2", "2", "5"];
            let expected = over_every_hand(&cards, count, question, |held| format!("([{held}] + 0 each)"));
            has_odds(
                &question.replace("HAND", &format!("draw({count}, deck{{-1, 1: 2, 2: 3, 5, 9: 0}})")),
                &expected,
            );
        }
    }
}

#[test]
fn cards_may_carry_symbols() {
    let cards = ["['a']", "['a']", "['a', 'b']", "['b', 'b']", "[]", "['c']"];
    for question in ["symbols(HAND)", "count(HAND == 'b')", "let h = HAND; count(h != 'a') + ('c' in h)"] {
        let expected = over_every_hand(&cards, 3, question, |held| format!("[{held}]"));
        has_odds(
            &question.replace("HAND", "draw(3, deck{'a': 2, ['a', 'b'], ['b', 'b'], [], 'c'})"),
            &expected,
        );
    }
}

#[test]
fn published_hands_have_their_odds() {
    let close = |text: &str, expected: f64| assert!((mean(text) - expected).abs() < 1e-12, "{text}");
    // C(24, 3) C(36, 4) / C(60, 7)
    let three_lands = 2_024.0 * 58_905.0 / 386_206_920.0;
    close("count(draw(7, deck{1: 24, 0: 36}) == 1) == 3", three_lands);
    close("count(draw(7, deck{'land': 24, 'spell': 36}) == 'land') == 3", three_lands);
    close("largest_set(draw(5, deck{1..13: 4})) == 4", 624.0 / 2_598_960.0);
    close("sum(sets(draw(5, deck{1..13: 4}))) == 5", 3_744.0 / 2_598_960.0);
    close("draw(13, deck{1..4: 4, 0: 36})", 10.0);
}

#[test]
fn weights_chances_and_symbols_agree_with_plain_dice() {
    for (text, plain) in [
        ("2d{0: 3, 1: 2, 4}", "2d{0, 0, 0, 1, 1, 4}"),
        ("3d{1..2: 25%, 3: 50%, 4: 0}kh2", "3d{1, 2, 3, 3}kh2"),
        ("explode(2d{1: 3, 2: 1, 9: 0}, depth: 2)", "explode(2d{1, 1, 1, 2}, depth: 2)"),
        ("2d{1: 2, 2, 3}ro1", "2d{1, 1, 2, 3}ro1"),
        ("d{0: d2, 1: 1}", "d12 <= 5"),
        ("d{'hit': 3, 'miss': 1}", "d{'hit', 'hit', 'hit', 'miss'}"),
        ("d{0.5: 1, 1.5: 2}", "d{0.5, 1.5, 1.5}"),
        ("chance(35%)", "d20 <= 7"),
        ("chance(1) + chance(0) + chance(d4 / 4)", "1 + (d8 <= 5)"),
        ("draw(deck{1..10})", "d10"),
        ("draw(deck{'a', 'b': 2})", "d{'a', 'b', 'b'}"),
        ("let pile = deck{1, 2}; draw(deck{pile: 2, 3})", "d{1, 1, 2, 2, 3}"),
        ("draw(d2, deck{1: 3})", "d2"),
        ("let h = 3d4; draw(3, h) - h + draw(2, 3d4)", "2d4"),
        ("count(3d{'hit', 'hit', ''} == 'hit')", "3d{0, 1, 1}"),
        ("any((d2)d{['a', 'b'], [], 'c'} == 'b')", "(d2)d{0, 0, 1} > 0"),
        (
            "let r = 3d{[]: 2, ['s'], ['s', 's', 'a']}; [count(r == 's'), count(r == 'a')]",
            "let h = 3d4; [0 + sum([0, 0, 1, 2][x] for x in h), count(h == 4)]",
        ),
        (
            "let r = cancel(symbols(2d{[], ['s', 's'], ['a']}, 2d{'f', ''}), 's', 'f'); count(r == 's') - 10 * count(r == 'f')",
            "let net = 2d{0, 2, 0} - 2d{0, 1}; if net > 0 then net else 10 * net",
        ),
        ("count([d{'x', 'y'}, 2d{'x', 'z'}] == 'x')", "3d{0, 1}"),
        ("2d6 in [7, 11]", "d9 <= 2"),
        ("d10 not in 3..8", "d5 <= 2"),
        ("d{'a', 'b', 'c'} in ['a', 'c']", "d3 > 1"),
    ] {
        has_odds(text, &solved(plain));
    }
}

#[test]
fn what_makes_no_sense_is_refused() {
    for (text, cause) in [
        ("draw(4, deck{1..3})", "too few cards"),
        ("draw(-1, deck{1})", "cannot be -1"),
        ("draw(deck{1: 0})", "too few cards"),
        ("draw(deck{1..3}, 2)", "comes before the deck"),
        ("draw(2, 5)", "drawn from a deck"),
        ("draw(deck{1: 1.5})", "whole number"),
        ("draw(deck{1: 1_000_000_000_000})", "more than 10,000 cards"),
        ("draw(2, deck{1, 2, 3})!", "no die here"),
        ("draw(2, deck{1, 'a'})", "number is used as a symbol"),
        ("deck{1, 2} + 1", "list is used as a number"),
        ("d{1: 0}", "weight of 0"),
        ("d{1: -1, 2: 2}", "weight of -1"),
        ("chance(35)", "from 0 to 1"),
        ("2d{'a', 'b'} + 1", "list is used as a number"),
        ("count(3d6 == 'a')", "number is used as a symbol"),
        ("count(3d6 in [1, 6])", "one comparison"),
    ] {
        let message = match read(text) {
            Ok(term) => {
                assert!(roll(&term, &[], &mut SplitMix64::seed_from_u64(1)).is_err(), "{text} is rolled");
                try_odds(text).err().unwrap_or_else(|| panic!("{text} is solved")).to_string()
            }
            Err(fault) => fault.to_string(),
        };
        assert!(message.contains(cause), "{text}: {message}");
    }
}
