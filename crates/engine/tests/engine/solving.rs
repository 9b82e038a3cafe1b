//! Exact solutions of whole games, and the stories that traces tell.

use quintain_engine::{Findings, Outcome, Stop, check_solvable, solve, trace};

use crate::game::{Game, era_duel};
use crate::ways::compare;

fn win_a(found: &Findings) -> f64 {
    found.endings.iter().filter(|(ending, _)| ending.outcome == Outcome::WinA).map(|(_, share)| share).sum()
}

fn refusal(game: &Game) -> String {
    match solve(&game.setup, &|_| true) {
        Err(Stop::Fault(fault)) => fault.to_string(),
        other => panic!("{other:?}"),
    }
}

/// The chance that a d20 fighter who needs `roll` to hit has first dealt `total` after each number of attacks.
fn attacks_to_fell(roll: usize, dice: &[usize], bonus: usize, total: usize) -> Vec<f64> {
    let throw = |dice: &[usize]| {
        dice.iter().fold(vec![(bonus, 1.0)], |sums: Vec<(usize, f64)>, &sides| {
            sums.iter()
                .flat_map(|&(sum, p)| (1..=sides).map(move |face| (sum + face, p / sides as f64)))
                .collect()
        })
    };
    let weighed = |sums: Vec<(usize, f64)>, faces: usize| {
        sums.into_iter().map(move |(sum, p)| (sum, p * faces as f64 / 20.0))
    };
    let blows: Vec<_> = weighed(vec![(0, 1.0)], roll - 1)
        .chain(weighed(throw(dice), 20 - roll))
        .chain(weighed(throw(&dice.repeat(2)), 1))
        .collect();
    let mut dealt = vec![0.0; total + 1];
    dealt[0] = 1.0;
    let attack = |_| {
        let before = std::mem::replace(&mut dealt, vec![0.0; total + 1]);
        for (sum, chance) in before[..total].iter().enumerate() {
            blows.iter().for_each(|(blow, p)| dealt[total.min(sum + blow)] += chance * p);
        }
        dealt[total]
    };
    (0..100).map(attack).collect()
}

#[test]
fn a_d20_duel_is_solved_to_twelve_places() {
    let game = Game::new("use d20\nuse hit-points")
        .a(1, "hit_points = 36 | weapon = 1d8 | bonus = 3 | skill = 5 | ac = 18")
        .b(1, "hit_points = 43 | weapon = 2d6 | bonus = 3 | skill = 5 | ac = 14 | initiative = 2")
        .rounds(100);
    // The two race independently, and a dead heat goes to whoever has the initiative.
    let (a, b) = (attacks_to_fell(9, &[8], 3, 43), attacks_to_fell(13, &[6, 6], 3, 36));
    let a_first = (153.0 + 18.0 / 2.0) / 400.0;
    let wins = |round: usize| a[round] * (1.0 - b[..=round].iter().sum::<f64>() + a_first * b[round]);
    let found = solve(&game.setup, &|_| true).unwrap();
    assert!((win_a(&found) - (0..100).map(wins).sum::<f64>()).abs() < 1e-12);
    assert_eq!(found.fights, None);
}

#[test]
fn the_solution_agrees_with_the_sampler_under_every_health_module() {
    for health in ["hit-points", "pain-threshold", "wounds", "sudden-death"] {
        let stats =
            if health == "pain-threshold" { "hit_points = 9 | stamina = 6 | pain_threshold = 3" } else { "" };
        let game = Game::new(&format!("use era\nuse {health}"))
            .a(1, &format!("weapon = 2d8 | armor = 2d8 | {stats}"))
            .b(1, &format!("weapon = 2d10 | armor = 2d8 | {stats}"))
            .rounds(100)
            .watching(&["round"]);
        compare(&game, &game.sampled(100_000, &mut Default::default()).unwrap(), &game.solved().unwrap())
            .unwrap();
    }
}

#[test]
fn too_many_states_are_refused_with_a_remedy() {
    let message = refusal(&Game::step("x = x * 1000 + d1000").steps(5).record(0, "x"));
    assert!(message.contains("too large to solve exactly") && message.contains("--exact"), "{message}");
    assert!(refusal(&Game::step("x = 900d900kh450").record(0, "x")).contains("900d900kh450"));
}

#[test]
fn a_hopeless_fight_is_refused_without_building_its_chain() {
    let walk = |step: &str| check_solvable(&Game::step(step).steps(5).record(0, "x").setup);
    assert!(matches!(walk("x = x * 1000 + d1000"), Err(Stop::Fault(_))));
    assert!(walk("x = x * 20 + d20").is_ok(), "160,000 states at the last roll are within the limit");
}

#[test]
fn the_watch_can_stop_a_solution() {
    assert!(matches!(solve(&era_duel().setup, &|_| false), Err(Stop::Interrupted)));
}

#[test]
fn the_faces_in_a_trace_add_up_to_what_was_rolled() {
    for (dice, count) in [("3d6", 3), ("40d1000000", 40)] {
        let game = Game::step(&format!("x = {dice}")).steps(20).record(0, "x");
        let lines = trace(&game.setup, 1, 0).unwrap().lines;
        let rolls: Vec<_> =
            lines.iter().filter_map(|line| line.text.split_once(": [")?.1.split_once("] → ")).collect();
        assert_eq!(rolls.len(), 20);
        for (faces, total) in rolls {
            let faces: Vec<i64> = faces.split(' ').map(|face| face.parse().unwrap()).collect();
            assert_eq!((faces.len(), faces.iter().sum::<i64>()), (count, total.parse().unwrap()));
        }
    }
}

#[test]
fn a_trace_names_fighters_tracks_and_rules() {
    let rules = "stat speed = 0\ninitiative = speed\ntrack hp = 2\nside track morale = 1\ndown when hp <= 0
        rule strike(foe) { foe.hp -= 1 }
        on turn { if speed > 0 { strike(enemy) } }
        on round_end { if speed > 0 { me.morale += 0.5 } }";
    let game = Game::new(rules).a(1, "speed = 1").b(1, "").rounds(9);
    let lines = trace(&game.setup, 1, 0).unwrap().lines;
    let told: Vec<_> =
        lines.iter().map(|line| format!("{} {} {}", line.depth, line.text, line.source)).collect();
    let expected = [
        "0 Round 1 ",
        "1 squad0's turn ",
        "2 squad1: hp 2 → 1 strike, game:6",
        "1 squad1's turn ",
        "1 end of the round ",
        "2 side a: morale 1.0 → 1.5 on round_end, game:8",
        "0 Round 2 ",
        "1 squad0's turn ",
        "2 squad1: hp 1 → 0 strike, game:6",
        "2 squad1 is down ",
        "0  ",
        "0 Side a (squad0) wins in round 2. ",
    ];
    assert_eq!(told, expected);
}
