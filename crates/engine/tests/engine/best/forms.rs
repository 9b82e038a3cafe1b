//! `best(…)` among numbers, fighters, items and actions, and where it is refused.

use quintain_engine::{Compiled, Gauge};

use super::{assert_near, score};
use crate::game::{Game, HEALTH};

/// The highest mean that `x` can be given.
fn highest(statements: &str) -> f64 {
    let rules = format!(
        "stat picks = [3, 9, 4]\ntrack x = 0\nrule up(by) {{ me.x += by }}\non step {{ {statements} }}"
    );
    let game = Game::new(&rules).a(1, "").steps(1).goal(0, "x", true);
    let (exact, sampled) = (game.exactly().gauges[0].unwrap().mean, game.played(4_000).gauges[0].unwrap());
    assert!((exact - sampled.mean).abs() <= sampled.sd / 14.0 + 1e-9, "{statements}");
    exact
}

#[test]
fn it_chooses_among_numbers_items_and_actions() {
    for (statements, wanted) in [
        ("x = best(1, 5, 2)", 5.0),
        ("x = best(d12, 2d6, 6)", 7.0),
        ("x = -best(3..8)", -3.0),
        ("let n = best(0..10); x = n * (7 - n)", 12.0),
        ("x = d6; x = best(1..x)", 3.5),
        ("x = best(n for n in 1..9 if mod(n, 4) == 0)", 8.0),
        ("x = best(picks)", 9.0),
        ("x = best(n for n in picks if n < 5)", 4.0),
        ("let faces = 2d6; x = -best(faces)", -91.0 / 36.0),
        ("x = best(d6)", 3.5),
        ("best(up(1), up(3), up(2))", 3.0),
        ("x = if best(\"a\", \"b\") == \"b\" then 2 else 1", 2.0),
        // Numbers this large make native code start again.
        ("x = best(1, 2); x = x * 10000000 * d2; x = x // 10000000 + best(0, 1)", 4.0),
        // A die that may be thrown again for nothing ends on its best face.
        ("x = d6; while best(true, false) { x = d6 }", 6.0),
        ("x = 1; while best(true, false) { x = 1 }", 1.0),
    ] {
        assert!((highest(statements) - wanted).abs() < 1e-9, "{statements}");
    }
}

#[test]
fn it_chooses_among_fighters() {
    let rules = |target: &str| {
        format!(
            "{HEALTH}stat aim = 0\nstat speed = 0\ninitiative = speed
            on turn {{ let foe = {target}; if d6 <= aim {{ foe.hp -= 1 }} }}"
        )
    };
    let game = |target: &str| {
        let hero = Game::new(&rules(target)).a(1, "hit_points = 3 | aim = 5 | speed = 1");
        hero.b(2, "aim = 1").b(1, "aim = 4").b(1, "aim = 2").rounds(200).gauge(Gauge::Standing { squad: 0 })
    };
    // Where all fall to one blow, the most dangerous goes first.
    let wanted = score(&game("with_highest(x.aim for x in enemies(me))").exactly());
    assert_near(game("best(enemies(me))").best_score(), wanted);
    assert_near(game("best(x for x in everyone if x.speed != me.speed)").best_score(), wanted);
    assert!(score(&game("first(enemies(me))").exactly()) < wanted - 0.05);
}

#[test]
fn a_choice_that_cannot_be_made_is_refused_with_a_remedy() {
    let refusal = |rules: &str, metric: &str| {
        let game =
            Game::new(&format!("stat bold = false\ntrack x = 0\n{rules}")).a(1, "bold = best").b(1, "");
        let game = game.clone().gauge(Gauge::Reading(game.reading(0, metric)));
        Compiled::new(&game.setup).map_or_else(|fault| fault.to_string(), |_| game.refused())
    };
    for (rules, metric, wanted) in [
        ("on turn { x = best(1..100) }", "x", "more than 62 options"),
        ("on turn { x = best(1..x) }", "x", "nothing here to choose from"),
        ("on turn { x = sum([face + bold for face in 3d6]) }", "x", "for each die"),
        ("rule flip() = best(0, 1)\non round { first(side_a).x = flip() }", "x", "nobody is acting"),
        ("down when bold", "x", "where nothing is decided"),
        ("on turn { x = bold }", "bold", "where nothing is decided"),
    ] {
        let refusal = refusal(rules, metric);
        assert!(refusal.contains(wanted), "{rules}: {refusal}");
    }
}

#[test]
fn a_game_that_is_too_large_is_told_why() {
    let rules = "track gold = 0\ntrack mood = 0\non turn { gold = gold * 100 + d100; mood = d2; if gold + mood == 7777777 { end fight } }";
    let refusal = Game::duel(rules).rounds(4).refused();
    assert!(refusal.contains("most of its states come from `gold`"), "{refusal}");
    let crowd = format!("{HEALTH}initiative = d20\non turn {{ random(enemies(me)).hp -= d2 - 1 }}");
    let refusal = Game::new(&crowd).a(5, "").b(5, "").rounds(50).refused();
    assert!(refusal.contains("the order of turns"), "{refusal}");
}
