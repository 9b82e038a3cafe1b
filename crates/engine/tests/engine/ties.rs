//! Exact solutions of fights with many tied turns, which are dealt as they come and never listed as whole orders.

use quintain_engine::{Gauge, Outcome};

use crate::game::{Game, HEALTH};
use crate::ways::compare;

const BITES: &str =
    "stat need = 12\non turn { let foe = enemy; if d12 >= need { foe.hp = max(0, foe.hp - 1) } }";

fn win_a(game: &Game) -> f64 {
    let endings = game.solved().unwrap().endings;
    endings.iter().filter(|(ending, _)| ending.outcome == Outcome::WinA).map(|(_, share)| share).sum()
}

/// The chance of each number of hits from so many bats.
fn hits(bats: usize) -> Vec<f64> {
    (0..bats).fold(vec![1.0], |before, _| {
        let of = |hits: Option<usize>| hits.and_then(|hits| before.get(hits)).unwrap_or(&0.0);
        (0..=before.len()).map(|hits| (11.0 * of(Some(hits)) + of(hits.checked_sub(1))) / 12.0).collect()
    })
}

/// The chance that a warden who hits three times in four beats eight bats, given for each round how many bats bite if
/// he misses and if he hits, each as likely as the next.
fn warden_wins(biters: impl Fn(usize, bool) -> Vec<usize>) -> f64 {
    let mut wins = [[0.0; 9]; 6];
    for (life, bats) in (1..=5).flat_map(|life| (0..=8).map(move |bats| (life, bats))) {
        let (mut onward, mut again) = (0.0, 0.0);
        for (kills, chance) in [(false, 0.25), (true, 0.75)].into_iter().filter(|_| bats > 0) {
            let cases = biters(bats, kills);
            for (bites, p) in cases.iter().flat_map(|&biting| hits(biting).into_iter().enumerate()) {
                let p = p * chance / cases.len() as f64;
                match (bites, kills) {
                    (0, false) => again += p,
                    _ => onward += p * wins[life - bites.min(life)][bats - usize::from(kills)],
                }
            }
        }
        wins[life][bats] = if bats == 0 { 1.0 } else { onward / (1.0 - again) };
    }
    wins[5][8]
}

fn one_against_eight(rules: &str) -> Game {
    Game::new(&format!("{HEALTH}{BITES}\n{rules}")).a(1, "hit_points = 5 | need = 4").b(8, "").rounds(1000)
}

#[test]
fn one_against_eight_at_once() {
    let expected = warden_wins(|bats, _| vec![bats]);
    assert!((win_a(&one_against_eight("turns are simultaneous")) - expected).abs() < 1e-10);
}

#[test]
fn one_against_eight_in_any_order() {
    // The bat that he kills is as likely to have had its turn as not.
    let expected = warden_wins(|bats, kills| if kills { vec![bats, bats - 1] } else { vec![bats] });
    assert!((win_a(&one_against_eight("")) - expected).abs() < 1e-10);
}

#[test]
fn those_who_stand_up_again_are_told_apart() {
    let raising = "on turn { if need == 12 and d3 == 1 { first(fallen(me)).hp = 1 } }";
    let game = Game::new(&format!("{HEALTH}{BITES}\n{raising}"))
        .a(1, "hit_points = 2 | need = 4")
        .b(3, "")
        .rounds(20)
        .gauge(Gauge::Standing { squad: 1 });
    compare(&game, &game.sampled(200_000, &mut Default::default()).unwrap(), &game.solved().unwrap())
        .unwrap();
}
