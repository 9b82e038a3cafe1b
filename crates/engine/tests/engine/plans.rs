//! The code that small rules come to. `INSTA_UPDATE=always` rewrites the snapshots.

use quintain_engine::Compiled;

use crate::game::{Game, HEALTH};

fn plan(game: &Game) -> String {
    Compiled::new(&game.setup).unwrap().dump()
}

fn check(name: &str, game: &Game) {
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(name, plan(game)) });
}

#[test]
fn a_duel() {
    let rules = format!("{HEALTH}stat ac = 10\non turn {{ if d20 >= enemy.ac {{ enemy.hp -= 2d6 }} }}");
    check("a_duel", &Game::new(&rules).a(1, "ac = 15 | hit_points = 9").b(1, "hit_points = 9").rounds(9));
}

#[test]
fn a_party_in_a_series() {
    let rules = format!(
        "{HEALTH}stat weapon: dice\ninitiative once = d20
        rule pick() {{
            if round == 1 {{ return random(enemies(me)) }}
            return with_lowest(foe.hp for foe in enemies(me))
        }}
        on turn {{ let foe = pick(); foe.hp -= weapon }}
        on rest {{ while hp < hit_points and d2 == 1 {{ hp += 1 }} }}"
    );
    let party =
        Game::new(&rules).a(2, "weapon = d8 | hit_points = 20").a(1, "weapon = 2d6 | hit_points = 12");
    check("a_party_in_a_series", &party.b(3, "weapon = d4").wave(1, 1, "weapon = d8").series(2, 9));
}

#[test]
fn a_pool_that_is_only_counted() {
    let game = Game::step("let roll = 20d6; x = count(roll == 6) - count(roll == 1)").record(0, "x");
    check("a_pool_that_is_only_counted", &game);
}

#[test]
fn a_plan_does_not_grow_with_the_fighters_or_the_waves() {
    let lines = |count, waves| {
        let party = Game::new("use d20\nuse hit-points").a(count, "weapon = d8");
        plan(
            &(0..waves)
                .fold(party, |game, wave| game.wave(wave, count, "weapon = d6"))
                .series(waves as u32, 9),
        )
        .lines()
        .count()
    };
    assert_eq!(lines(100, 300), lines(7, 5));
}
