//! What a trace tells.

use quintain_engine::{Compiled, LineKind, trace};

use crate::game::{Game, HEALTH};

fn told(game: &Game) -> Vec<(LineKind, String)> {
    trace(&game.setup, 1, 0).unwrap().lines.into_iter().map(|line| (line.kind, line.text)).collect()
}

fn texts(game: &Game) -> Vec<String> {
    told(game).into_iter().map(|line| line.1).collect()
}

/// `squad0` takes one turn against `squad1`.
fn turn(declarations: &str, statements: &str) -> Game {
    let rules = format!(
        "{HEALTH}stat id = 0\ntrack x = 0\ninitiative = id\n{declarations}\non turn {{ if id {{ {statements} }} }}"
    );
    Game::new(&rules).a(1, "id = 1").b(1, "")
}

#[test]
fn say_fills_in_values_of_every_kind() {
    let game = turn(
        "stat wards: list of word = ['fire', 'cold']\ntrack left: list of word = wards\ntrack slots: list = [2, 1]",
        "let roll = 2d{['a'], ['a']}; say \"{me} to {enemy}: {x + 2}, {3 / 2}, {x < 1}; {wards}; {left}; {slots}; {roll}\"",
    );
    let line = "squad0 to squad1: 2, 1.5, true; fire, cold; fire, cold; 2, 1; [a, a]";
    assert!(told(&game).contains(&(LineKind::Said, line.into())), "{:?}", texts(&game));
}

#[test]
fn say_changes_no_fight() {
    let fights = |said| {
        let game = turn("", &format!("let a = d100; {said}; x = a + d100")).watching(&["x"]);
        Compiled::new(&game.setup).unwrap().each(1, 0..50).unwrap()
    };
    assert_eq!(fights("say \"{me} rolls {a}\""), fights(""));
}

#[test]
fn a_save_is_rolled_by_whoever_makes_it() {
    let rules = "rule saves(who, dc) { let bonus = who.x; return d20 + bonus >= dc }\nrule hits(foe) = d12 + me.x >= foe.x + 4\nrule check(bonus) = d4 + bonus > 2";
    let lines = texts(&turn(
        rules,
        "x = hits(enemy); x = saves(enemy, 11); x = saves(me, 5); let foe = enemy\n x = d10 + foe.x >= 3; x = d8 >= foe.x + 2; x = d100 <= foe.x + 9; x = check(foe.x + 1)",
    ));
    for start in [
        "squad0 rolls d12",
        "squad1 rolls d20 >= 11",
        "squad0 rolls d20 >= 5",
        "squad1 rolls d10 ",
        "squad0 rolls d8",
        "squad1 rolls d100",
        "squad1 rolls d4",
    ] {
        assert!(lines.iter().any(|line| line.replace("1d", "d").starts_with(start)), "{lines:?}");
    }
}

#[test]
fn every_roll_shows_its_faces() {
    let rolls = [
        "x = 40d6 >= 100",
        "x = d20 + round",
        "x = d{0: 3, 2: 1}",
        "x = draw(2, deck{1..9})",
        "x = draw(deck{'a', 'b'}) == 'a'",
        "x = count(3d{['a', 'b'], []} == 'a')",
        "x = [3, 5, 8][d3]",
        "let hand = 3d6; x = count(hand == 6) + highest(hand)",
        "let hand = 3d6; repeat 1 { hand = 2d6 }; x = count(hand == 6)",
        "x = 2d6 * sqrt(x + 2)",
    ];
    for roll in rolls {
        let lines = texts(&turn("", roll));
        let rolled: Vec<_> = lines
            .iter()
            .filter_map(|line| Some(line.split_once(" rolls ")?.1.rsplit_once(": ")?.1))
            .collect();
        assert!(!rolled.is_empty() && rolled.iter().all(|faces| faces.starts_with('[')), "{lines:?}");
    }
}

#[test]
fn conditions_and_cards_are_told_without_their_workings() {
    let lines =
        texts(&turn("condition slow\ntrack pile = deck{7}", "give enemy slow for 1 round; x = draw(pile)"));
    let expected = [
        "squad0's turn",
        "squad1 is slow for 1 round",
        "squad0 draws 7 from pile",
        "squad0: x 0 → 7",
        "squad1's turn",
        "squad1 is no longer slow",
    ];
    assert_eq!(lines[1..7], expected);
}

#[test]
fn what_the_fallen_do_and_what_follows_the_fight_have_headings() {
    let rules = "on turn even if down { if hp == 0 { x = 1 } }\non fight_end { x = 2 }";
    let lines = texts(&turn(rules, "enemy.hp = 0").b(1, "id = 0"));
    for [heading, change] in
        [["squad1's turn, while down", "squad1: x 0 → 1"], ["end of the fight", "squad0: x 0 → 2"]]
    {
        assert!(lines.windows(2).any(|pair| pair == [heading, change]), "{lines:?}");
    }
}
