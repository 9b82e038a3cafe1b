//! Rolls that have no answer, which solving and throwing must both refuse.

use quintain_dice::{Budget, exact, sample};
use quintain_lang::{Source, Span, dice_term};

use crate::{mean, read, term, try_odds};

#[test]
fn solving_and_throwing_give_the_same_reason() {
    let rolls = [
        ("(1000000000 * d1)d1000000000", "too many"),
        ("d(1000000000 * d1)", "1,000,000 sides"),
        ("d(d2 - 1)", "cannot have 0 sides"),
        ("(d4 - 2)d6", "cannot be -1"),
        ("(d2 / 2)d6", "whole number"),
        ("4d6kh(d2 - 2)", "cannot be -1"),
        ("nth_highest(3d6, d2 - 1)", "place cannot be 0"),
        ("d1!", "never end"),
        ("2d6!!>=1", "never end"),
        ("d6rr<=6", "never end"),
        ("(2d6 + 1 each)!", "no die here"),
        ("d{1, 2000000000}", "cannot show"),
        ("6 // (d2 - 1)", "division by zero"),
        ("sqrt(d2 - 2)", "has no value"),
        ("9223372036854775807 + d2", "too large"),
        ("[1, 2][d3]", "has no item 3"),
    ];
    for (roll, reason) in rolls {
        let error = exact(&term(roll), Budget::TABLE).unwrap_err();
        assert!(format!("{error} {}", error.help()).contains(reason), "{roll}: {error}");
        assert_eq!(sample(&term(roll), 200, 1).unwrap_err(), error, "{roll}");
    }
}

#[test]
fn a_roll_that_would_go_on_for_ages_is_refused() {
    for roll in ["100d1000000!>1", "until(3d6 > 18)", "rolls(10000, rolls(10000, d6))"] {
        assert!(try_odds(roll).is_err_and(|error| !error.is_over_budget()), "{roll}");
    }
}

#[test]
fn a_branch_that_is_never_taken_cannot_fail() {
    assert_eq!(mean("let h = 3d6; if count(h > 6) > 0 then count(h == 1 // 0) else 2"), 2.0);
    assert_eq!(mean("let n = d2 - 1; if n > 0 then 4 // n else 0"), 2.0);
}

#[test]
fn a_total_is_not_taken_for_a_pool_however_it_arrives() {
    let span = |text| Span::whole(&Source::new("roll", text));
    let by_value = dice_term(&span("pierce(weapon, 2d8)"), &[("weapon".to_owned(), span("2d8 + 1"))]);
    for refused in [by_value, read("let w = 2d8 + 1; pierce(w, 2d8)"), read("count(2 * 3d6 >= 4)")] {
        assert!(refused.unwrap_err().to_string().contains("is a total"));
    }
    assert_eq!(mean("pierce([2d8 + 1], 0)"), 10.0);
}

#[test]
fn a_plain_0_and_none_are_no_dice() {
    assert_eq!([mean("pierce(2d8, 0)"), mean("pierce(2d8, none)"), mean("count(0)")], [9.0, 9.0, 0.0]);
}
