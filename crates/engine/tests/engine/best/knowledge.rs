//! A chooser knows all that has been rolled, and nothing that is still to be.

use super::assert_near;
use crate::game::Game;

/// Side a wins if a test holds, in which `high` is its guess.
fn guessing(before: &str, test: &str) -> f64 {
    let rules = format!(
        "stat high = false
        stat die: dice = d6
        track kept = 0
        rule guess(who) = who.high
        rule throw() = d6
        on turn {{
            if me == first(side_a) {{
                {before}
                if {test} {{ end fight won by me }} else {{ end fight won by enemy }}
            }}
        }}"
    );
    Game::new(&rules).a(1, "high = best").b(1, "").best_score()
}

#[test]
fn no_chooser_sees_a_die_before_it_is_rolled() {
    for (before, test) in [
        ("", "high == (d6 > 3)"),
        ("", "guess(me) == (throw() > 3)"),
        ("", "high == (die > 3)"),
        ("", "if high then d6 > 3 else d6 <= 3"),
        ("", "(if high then d6 else 7 - d6) > 3"),
        ("let call = high; let face = d6", "call == (face > 3)"),
        ("let call = high; let faces = 3d6", "call == (highest(faces) > 0 and sum(faces) > 10)"),
        ("kept = d6; let call = high; kept = d6", "call == (kept > 3)"),
        ("repeat 3 { kept = high == (d6 > 3) }", "kept"),
    ] {
        assert!((guessing(before, test) - 0.5).abs() < 1e-12, "{before}; {test}");
    }
}

#[test]
fn a_chooser_knows_every_die_that_has_been_rolled() {
    for (before, test) in [
        ("", "(d6 > 3) == high"),
        ("", "(throw() > 3) == guess(me)"),
        ("", "(die > 3) == high"),
        ("", "abs(d6 + 3 * high - 5) <= 1"),
        ("", "abs(2 * d2 - 3 + (if high then -1 else 1)) == 0"),
        ("", "max(d2, 0, 0) - 1 == high"),
        ("let face = d6", "high == (face > 3)"),
        ("let faces = 3d6", "high == (highest(faces) > 4)"),
        ("kept = d6", "high == (kept > 3)"),
    ] {
        assert!((guessing(before, test) - 1.0).abs() < 1e-12, "{before}; {test}");
    }
}

#[test]
fn a_chooser_knows_the_faces_of_a_pool_that_is_read_after_the_choice() {
    // Only a call of the lower face wins.
    assert_near(
        guessing(
            "let faces = 2d4; let call = best(1..4)",
            "count(faces == call) > 0 and count(faces < call) == 0",
        ),
        1.0,
    );
}

#[test]
fn the_order_of_turns_is_known_only_for_the_round_under_way() {
    let rules = "stat early = false
        track call = false
        on round_end { if round == 1 and me == first(side_a) { call = early } }
        on turn { if round == 2 { if (me == first(side_a)) == first(side_a).call { end fight won by first(side_a) } else { end fight won by first(side_b) } } }";
    assert_near(Game::new(rules).a(1, "early = best").b(1, "").rounds(2).best_score(), 0.5);
}

#[test]
fn choices_that_should_be_secret_are_refused() {
    let rules = "turns are simultaneous
        stat hand: one of \"rock\", \"paper\" = \"rock\"
        track shown = \"\"
        on turn { shown = hand }
        on round_end { if shown == \"paper\" and enemy.shown == \"rock\" { end fight won by me } }";
    let refusal = Game::new(rules).a(1, "hand = best").b(1, "hand = best").refused();
    assert!(refusal.contains("should be secret") && refusal.contains("[tournament]"), "{refusal}");
    assert_near(Game::new(rules).a(1, "hand = best").b(1, "").best_score(), 1.0);
}
