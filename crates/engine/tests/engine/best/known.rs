//! Games whose best play is published, or is worked out here in another way.

use quintain_engine::{Alternative, Gauge, Method, Outcome, Side, advise, method_of, trace};

use super::{assert_near, score};
use crate::game::Game;

const LUCK: &str = "stat skill = 0
stat stamina = 14
stat fortune = 0
stat presses = false
stat cushions = false
track life = stamina
track luck = fortune
measure tests
down when life <= 0
vitality = life / stamina
rule lucky(who) { let passed = 2d6 <= who.luck; who.luck -= 1; who.tests += 1; return passed }
on round {
    let hero = first(side_a)
    let foe = first(side_b)
    let margin = 2d6 + hero.skill - 2d6
    if margin > 0 { foe.life -= if hero.luck > 0 and hero.presses then (if lucky(hero) then 4 else 1) else 2 }
    if margin < 0 { hero.life -= if hero.luck > 0 and hero.cushions then (if lucky(hero) then 1 else 3) else 2 }
}";

/// Johnston, "Optimal strategies in the Fighting Fantasy gaming system" (2022), has this fight.
const LUCK_AT_BEST: f64 = 0.221243751;

fn luck(tactics: &str) -> Game {
    Game::new(LUCK)
        .a(1, &format!("skill = -2 | stamina = 22 | fortune = 12 | {tactics}"))
        .b(1, "stamina = 21")
        .rounds(1000)
}

const PIG: &str = "stat goal = 100
stat seat = 1
stat rolls_on = true
track score = 0
track pot = 0
initiative = -seat
on turn {
    while pot == 0 or rolls_on {
        let face = d6
        if face == 1 { pot = 0; end turn }
        pot += face
        if score + pot >= goal { end fight won by me }
    }
    score += pot
    pot = 0
}";

fn pig(goal: usize, [a, b]: [&str; 2]) -> Game {
    let game = Game::new(PIG).a(1, &format!("goal = {goal} | rolls_on = {a}"));
    game.b(1, &format!("goal = {goal} | seat = 2 | rolls_on = {b}")).rounds(1000)
}

/// The first player's chance, by value iteration on Neller and Presser's equations (2004).
fn pig_at_best(goal: usize) -> f64 {
    let mut wins = vec![vec![vec![0.0; goal]; goal]; goal];
    for _ in 0..150 {
        for (mine, theirs) in (0..goal * goal).rev().map(|both| (both / goal, both % goal)) {
            for pot in (0..goal - mine).rev() {
                let on = |face| if mine + pot + face >= goal { 1.0 } else { wins[mine][theirs][pot + face] };
                let roll: f64 = (1.0 - wins[theirs][mine][0] + (2..=6).map(on).sum::<f64>()) / 6.0;
                wins[mine][theirs][pot] =
                    if pot == 0 { roll } else { roll.max(1.0 - wins[theirs][mine + pot][0]) };
            }
        }
    }
    wins[0][0][0]
}

/// Four dice, each of which may be thrown again twice, must come to two pairs.
const PAIRS: &str = "stat again = false
fight track w = d6
fight track x = d6
fight track y = d6
fight track z = d6
on round {
    as first(side_a) {
        repeat 2 {
            let one = again; let two = again; let three = again; let four = again
            if one { w = d6 }; if two { x = d6 }; if three { y = d6 }; if four { z = d6 }
        }
        if (w == x and y == z) or (w == y and x == z) or (w == z and x == y) { end fight won by me }
    }
    end fight won by side_b
}";

#[test]
fn luck_is_spent_as_published() {
    assert!((luck("presses = best | cushions = best").best_score() - LUCK_AT_BEST).abs() < 1e-9);
}

#[test]
fn both_sides_play_pig_at_their_best() {
    assert_near(pig(30, ["best"; 2]).best_score(), pig_at_best(30));
}

#[test]
fn every_gauge_and_record_is_of_the_same_play() {
    let game = luck("presses = best | cushions = best");
    let watched = game.clone().watching(&["luck"]).record(0, "if \"this\" == \"that\" then 0 else life");
    let (exact, sampled) = (watched.exactly(), watched.played(40_000));
    assert!((score(&exact) - LUCK_AT_BEST).abs() < 1e-9);
    assert_eq!(sampled.endings, game.played(40_000).endings);
    for (exact, sampled) in exact.gauges.iter().zip(&sampled.gauges).filter_map(|(a, b)| a.zip(*b)) {
        assert!(
            (exact.mean - sampled.mean).abs() <= 4.5 * sampled.sd / (40_000.0 * sampled.share).sqrt() + 1e-9
        );
    }
}

#[test]
fn a_loser_plays_for_time_only_when_it_can_run_out() {
    // Hiding is safe five times in six and never wins. Fighting wins one time in four.
    let rules = "stat hides = false
        on round {
            let a = first(side_a)
            if a.hides { if d6 == 1 { end fight won by first(side_b) } }
            else if d4 == 1 { end fight won by a } else { end fight won by first(side_b) }
        }";
    for (rounds, wanted) in [(1, 5.0 / 12.0), (3, 0.5 * (5.0f64 / 6.0).powi(3)), (4, 0.25), (1_000_000, 0.25)]
    {
        assert_near(Game::new(rules).a(1, "hides = best").b(1, "").rounds(rounds).best_score(), wanted);
    }
}

#[test]
fn nobody_puts_off_a_sure_win() {
    let rules = "stat waits = true\non turn { if me == first(side_a) and not waits and d2 == 1 { end fight won by me } }";
    let found = Game::new(rules).a(1, "waits = best").b(1, "").rounds(100_000).exactly();
    assert!(found.endings.iter().all(|(ending, _)| ending.outcome == Outcome::WinA));
    assert_near(found.endings.iter().map(|(ending, share)| f64::from(ending.rounds) * share).sum(), 2.0);
}

#[test]
fn a_tactic_that_never_ends_a_fight_is_tried_in_few() {
    let rules = "stat waits = true\non turn { if me == first(side_a) and not waits and d2 == 1 { end fight won by me } }";
    let game = Game::new(rules).a(1, "waits = best").b(1, "").rounds(1_000_000);
    let advice = advise(&game.setup, 1, 10_000, &|_| true).unwrap().unwrap();
    let tried = |play| {
        advice.tactics[0].trials.iter().find(|trial| trial.play == play).map(|it| (it.fights, it.wins))
    };
    assert_eq!(tried(Alternative::Best), Some((10_000, 1.0)));
    assert!(matches!(tried(Alternative::Always("true".into())), Some((8..=12, 0.0))));
}

#[test]
fn a_potion_is_saved_for_the_encounter_that_needs_it() {
    let rules = "stat danger = 0
        stat drinks = true
        track potions = 1
        on round {
            let hero = first(side_a)
            let foe = first(side_b)
            if hero.potions > 0 and hero.drinks { hero.potions = 0; end fight won by hero }
            if d10 <= foe.danger { end fight won by foe } else { end fight won by hero }
        }";
    let game = Game::new(rules).a(1, "drinks = best").wave(0, 1, "danger = 2").wave(1, 2, "danger = 7").wave(
        2,
        1,
        "danger = 4",
    );
    assert_near(game.clone().series(3, 5).gauge(Gauge::EncountersWon).best_score(), 0.8 * 0.6);
    assert_near(game.series(5, 5).best_score(), 0.8 * 0.6 * 0.8 * 0.3);
}

#[test]
fn a_side_may_play_for_a_metric() {
    // Keeping the third throw of a die, or an earlier one, is worth 14/3 at most and 7/3 at least.
    let rules = "stat again = false\ntrack face = 0\non step { face = d6; if again { face = d6; if again { face = d6 } } }";
    for (is_highest, wanted) in [(true, 14.0 / 3.0), (false, 7.0 / 3.0)] {
        let game = Game::new(rules).a(1, "again = best").steps(1).goal(0, "face", is_highest);
        assert_near(game.exactly().gauges[0].unwrap().mean, wanted);
    }
    assert!(Game::new(rules).a(1, "again = best").steps(1).refused().contains("nobody wins a timeline"));
    // A measure as the goal: tests of Luck are then never made.
    let thrifty = luck("presses = best | cushions = best").rounds(6).goal(0, "tests", false);
    assert_near(thrifty.exactly().gauges[0].unwrap().mean, 0.0);
}

#[test]
fn sides_with_different_goals_each_play_for_their_own() {
    // a asks for a share of 10, and b takes the rest or spoils it all for a sure 2.5.
    let rules = "track gain = 0
        on round {
            let a = first(side_a)
            let b = first(side_b)
            as a { gain = best(0..10) }
            as b { gain = 10 - a.gain; if best(true, false) { gain = 2.5; a.gain = 0 } }
        }";
    let found = Game::duel(rules).goal(0, "gain", true).goal(1, "gain", true).exactly();
    assert_eq!([0, 1].map(|gauge| found.gauges[gauge].unwrap().mean), [7.0, 3.0]);
}

#[test]
fn learning_comes_within_a_point_of_the_optimum() {
    let pairs = Game::new(PAIRS).a(1, "again = best").b(1, "");
    for (game, practice) in
        [(luck("presses = best | cushions = best"), 1), (pig(30, ["best", "pot < 12"]), 1), (pairs, 3)]
    {
        let optimum = score(&game.exactly());
        let learned = game.learning(Some(practice * 1_000_000));
        assert_eq!(method_of(&learned.setup, &|_| true).unwrap(), Some(Method::Learned));
        let found = score(&learned.played(200_000));
        assert!((optimum - 0.01..optimum + 0.004).contains(&found), "{found} against {optimum}");
    }
}

#[test]
fn the_formula_that_is_given_plays_the_fights_that_were_measured() {
    let game = pig(30, ["best", "pot < 12"]);
    let advice = advise(&game.setup, 1, 30_000, &|_| true).unwrap().unwrap();
    let [counsel] = &advice.tactics[..] else { panic!("{advice:?}") };
    let wins = |game: Game| {
        let endings = game.played(30_000).endings.into_iter();
        endings
            .filter(|(ending, _)| ending.outcome.winner() == Some(Side::A))
            .map(|(_, share)| share)
            .sum::<f64>()
    };
    for trial in &counsel.trials {
        let text = match &trial.play {
            Alternative::Best => "best",
            Alternative::Short => counsel.formula.as_deref().unwrap(),
            Alternative::Always(option) => option,
            Alternative::Random => continue,
        };
        assert_near(trial.wins, wins(pig(30, [text, "pot < 12"])));
    }
    assert!(counsel.trials[1].loss[0] < 0.015, "{counsel:?}");
    assert!(counsel.options.iter().all(|option| option.needed > 0));
}

#[test]
fn a_trace_tells_what_each_option_was_worth() {
    let rules = "stat aims = false\non turn { if me == first(side_a) and (if aims then 3 else 1) >= d4 { end fight won by me } }";
    let lines = trace(&Game::new(rules).a(1, "aims = best").b(1, "").setup, 1, 0).unwrap().lines;
    assert!(
        lines
            .iter()
            .any(|line| line.text == "squad0 chooses true for aims (score: false 62.50%, true 87.50%)"),
        "{lines:?}"
    );
}
