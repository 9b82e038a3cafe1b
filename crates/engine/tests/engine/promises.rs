//! What may be relied on of any run.

use std::sync::atomic::{AtomicU64, Ordering};

use quintain_engine::{Compiled, Outcome, Stop, Tally};

use crate::game::{Game, HEALTH, era_duel};

fn compiled(game: &Game) -> Compiled {
    Compiled::new(&game.setup).unwrap()
}

fn run(game: &Game, fights: std::ops::Range<u64>) -> Tally {
    compiled(game).run(7, fights, &|_| true).unwrap()
}

fn busy_games() -> [Game; 3] {
    let party = Game::new("use era\nuse hit-points\nuse cardio")
        .a(2, "weapon = 2d8 | hit_points = 4d8 | load = 6")
        .b(3, "weapon = d6 | hit_points = 6")
        .series(3, 30);
    // A few fights outgrow 16 and 32 bits, and their dice fit no table.
    let growth = Game::new(&format!(
        "{HEALTH}track x = 1\non turn {{ x = 3 * x + d(x mod 7 + 2) + (x > 9999) * 30d9999kh9; if d8 == 1 {{ hp = 0 }} }}"
    ));
    [era_duel(), party, growth.a(1, "").b(1, "").rounds(18)]
        .map(|game| game.watching(&["hp / 3"]).record(0, "hp"))
}

#[test]
fn a_fight_is_the_same_whichever_others_are_played() {
    for game in busy_games() {
        let all = compiled(&game).each(7, 0..3000).unwrap();
        assert_eq!(all.len(), 3000);
        for fights in [0..1, 1..70, 1023..1290, 2999..3000] {
            let some = compiled(&game).each(7, fights.clone()).unwrap();
            assert_eq!(some, all[fights.start as usize..fights.end as usize]);
        }
        assert_ne!(compiled(&game).each(8, 0..3000).unwrap(), all);
    }
}

#[test]
fn a_run_in_pieces_merges_into_the_whole_run() {
    for game in busy_games() {
        let mut merged = Tally::default();
        [700..5001, 0..1, 1..700, 9..9].into_iter().for_each(|piece| merged.merge(&run(&game, piece)));
        assert_eq!(merged, run(&game, 0..5001));
        assert_eq!(merged.fights(), 5001);
    }
}

#[test]
fn threads_do_not_change_a_result() {
    let [game, ..] = busy_games();
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| run(&game, 0..100_000))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn what_is_reported_does_not_change_how_fights_go() {
    for watched in busy_games() {
        let mut bare = watched.clone();
        (bare.setup.gauges, bare.setup.records) = (Vec::new(), Vec::new());
        assert_eq!(run(&bare, 0..2000).findings().endings, run(&watched, 0..2000).findings().endings);
    }
}

#[test]
fn all_fights_are_finished_and_the_watch_hears_of_each() {
    let heard = AtomicU64::new(0);
    let watch = |fights| heard.fetch_add(fights, Ordering::Relaxed) < u64::MAX;
    assert_eq!(compiled(&era_duel()).run(1, 5..40_006, &watch).unwrap().fights(), 40_001);
    assert_eq!(heard.into_inner(), 40_001);
}

#[test]
fn the_watch_can_stop_a_run() {
    assert!(matches!(compiled(&era_duel()).run(1, 0..u64::MAX / 2, &|_| false), Err(Stop::Interrupted)));
}

#[test]
fn a_tally_does_not_grow_with_the_number_of_fights() {
    let game = Game::step("x = d1000 / 7").record(0, "x");
    let size = |fights| serde_json::to_string(&run(&game, 0..fights)).unwrap().len();
    assert!(size(400_000) < size(20_000) * 5 / 4);
}

#[test]
fn neighbouring_cells_share_their_luck() {
    let wins = |hit_points: u32| {
        let game =
            Game::new("use d20\nuse hit-points").a(1, &format!("weapon = d8 | hit_points = {hit_points}"));
        let fights = compiled(&game.b(1, "weapon = d8").rounds(100)).each(1, 0..2000).unwrap();
        fights.into_iter().map(|fight| fight.ending.outcome == Outcome::WinA)
    };
    assert!(wins(20).zip(wins(21)).filter(|(weaker, stronger)| weaker != stronger).count() < 150);
}

#[test]
fn nothing_leaks_from_one_fight_to_the_next() {
    let rules = "track x = 0\nside track y = 0\nfight track z = 0\nmeasure m
        on start { if x + me.y + z != 0 { end fight won by me } }
        on turn { x += d6; me.y += 1; z += 1; me.m += 1; if d4 == 1 { end fight } }";
    Game::duel(rules).rounds(9).share(|ending| ending.outcome == Outcome::WinA, 0.0);
}

#[test]
fn a_mirror_match_is_even() {
    for (rules, count) in
        [("use era\nuse hit-points", 1), ("use d20\nuse wounds", 1), ("use era\nuse wounds", 3)]
    {
        let game = Game::new(rules).a(count, "weapon = 2d8").b(count, "weapon = 2d8").rounds(200);
        let found = run(&game, 0..200_000).findings();
        let wins = found.endings.iter().filter(|(ending, _)| ending.outcome == Outcome::WinA);
        let win_a: f64 = wins.map(|(_, share)| share).sum();
        assert!((win_a - 0.5).abs() < 0.005, "{rules}: {win_a}");
    }
}

#[test]
fn a_cell_without_dice_is_known_not_to_be_random() {
    assert!(!compiled(&Game::step("x += 1")).is_random());
    assert!(compiled(&Game::step("x += d2").record(0, "x")).is_random());
    assert!(compiled(&Game::duel(&format!("{HEALTH}on turn {{ enemy.hp = 0 }}"))).is_random());
}

#[test]
fn every_way_agrees_on_whole_games() {
    busy_games().iter().for_each(|game| game.agrees(1500));
}
