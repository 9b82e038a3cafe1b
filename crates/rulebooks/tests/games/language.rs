//! Constructs of the language, played in whole fights and compared with answers worked out by hand.

use std::path::Path;

use quintain_study::{Options, Study};

use crate::play::{Summary, fights, finish};

const ATTACKS: &str = "Name,To hit,Damage,Type,Notes\nBite,4,1d6 + 2,Fire,\nClaw,,2d4,,sharp\nTail,oops,,,\n";

/// `hero` against `foe` under these rules, with `more` after the start of `[fight]`.
fn study(rules: &str, characters: &str, more: &str, options: &Options) -> Study {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.rules"), rules).unwrap();
    std::fs::write(folder.path().join("attacks.csv"), ATTACKS).unwrap();
    let text = format!(
        "rules.game = 'game.rules'\n[characters]\n{characters}\n[fight]\na = 'hero'\nb = 'foe'\n{more}"
    );
    Study::from_text("test", &text, Path::new(folder.path()), options)
        .unwrap_or_else(|fault| panic!("{fault}"))
}

/// Each column has its value, both solved and sampled.
#[track_caller]
pub(crate) fn gives(rules: &str, characters: &str, more: &str, expected: &[(&str, f64)]) {
    for options in [Options { exact: true, ..Options::default() }, fights(20_000)] {
        let mut results = finish(Ok::<_, String>(study(rules, characters, more, &options)));
        let summary = Summary(results.tables.remove("summary").unwrap());
        expected.iter().for_each(|&(column, value)| summary.shows(column, &[value]));
    }
}

#[test]
fn a_total_can_take_in_the_fallen_and_warns_if_it_does_not() {
    let rules = "track hp = 1\nmeasure blows\ndown when hp <= 0\n\
                 on round { for x in side_a { x.blows += 1 }; first(side_a).hp = 0 }";
    let (two, metric) = ("hero = { count = 2 }\nfoe = {}", "[metrics]\nx = 'sum(x.blows for x in side_a)'");
    let warnings = study(rules, two, metric, &fights(64)).warnings().to_vec();
    assert!(warnings.iter().any(|warning| warning.to_string().contains("side_a even if down")));
    gives(rules, two, &metric.replace("side_a", "side_a even if down"), &[("x", 3.0)]);
}

#[test]
fn a_fighter_revived_early_in_its_turn_misses_the_rest_of_it() {
    let rules = "track hp = 1\ntrack acted = 0\ndown when hp <= 0\non round { first(side_a).hp = 0 }\n\
                 on early turn even if down { hp = 1 }\non turn { acted += 1 }\non late turn { acted += 10 }";
    let more = "max_rounds = 1\n[metrics]\nx = 'sum(x.acted for x in side_a)'";
    gives(rules, "hero = { count = 2 }\nfoe = {}", more, &[("x", 11.0)]);
}

const PLAIN: &str = "hero = {}\nfoe = {}";

/// The means of the hero's tracks `x` and `y` after so many rounds.
#[track_caller]
pub(crate) fn leaves(rules: &str, hero: &str, rounds: u32, [x, y]: [f64; 2]) {
    gives(
        &format!("track x = 0\ntrack y = 0\nstat leads = false\ninitiative = leads\n{rules}"),
        &format!("hero = {{ leads = true{hero} }}\nfoe = {{}}"),
        &format!("rounds = {rounds}\n[metrics]\nx = 'hero.x'\ny = 'hero.y'"),
        &[("x", x), ("y", y)],
    );
}

#[test]
fn a_duel_of_cards_has_the_odds_that_a_recursion_in_fractions_gives() {
    let rules = "stat hit_points = 14\nstat seat = 1\ntrack hp = hit_points\ntrack pile = deck{0, 1, 1, 2, 2, 3, 3, 5}\n\
                 down when hp <= 0\ninitiative = -seat\non turn { enemy.hp -= draw(me.pile) }";
    gives(
        rules,
        "hero = {}\nfoe = { hit_points = 16, seat = 2 }",
        "",
        &[("win_a", 0.327_487_244_897_959_16)],
    );
}

#[test]
fn a_deck_in_a_track_remembers_and_is_reshuffled_when_empty() {
    let each_once = "on turn { let card = draw(pile); x += card; y = count(pile) + 10 * sum(pile) }";
    leaves(
        &format!("track pile = deck{{-1, 2..3}}\n{each_once}"),
        "",
        4,
        [4.0 + 4.0 / 3.0, 2.0 + 80.0 / 3.0],
    );
    // The second hand takes the last card, and one of the two that are not in it.
    let pairs = "on turn { let hand = draw(2, pile); x += largest_set(hand); y = count(pile) }";
    leaves(&format!("track pile = deck{{1..3}}\n{pairs}"), "", 2, [2.0, 1.0]);
    // A card that reshuffles comes up with chances of 1/3, 4/9 and 16/27.
    let special =
        "on turn { if draw(pile) == 'miss' { x += 1; reshuffle(pile) }; y = count(pile == 'miss') }";
    leaves(&format!("track pile = deck{{'hit': 2, 'miss'}}\n{special}"), "", 3, [37.0 / 27.0, 1.0]);
}

#[test]
fn decks_may_be_shared_carry_symbols_and_have_their_copies_set_by_stats() {
    let shared = "fight track pile = deck{1, 2}\non round { let a = first(side_a); a.x = draw(pile); a.y = a.x * draw(pile) }";
    leaves(shared, "", 1, [1.5, 2.0]);
    let blessed = "stat extra = 0\nside track pile = deck{0: 2, 6: extra, 0: -extra}\non turn { x += draw(me.pile); y = count(pile) }";
    leaves(blessed, ", extra = 1", 1, [3.0, 1.0]);
    let symbols = "track pile = deck{['a', 'a'], ['a', 'b'], []}\n\
                   on turn { let card = draw(pile); x += count(card == 'a'); y += 'b' in card }";
    leaves(symbols, "", 4, [4.0, 4.0 / 3.0]);
}

#[test]
fn weights_chances_decks_and_symbols_work_in_fights() {
    leaves("on turn { x += d{0: 1, 4: round}; y += chance(round / 4) }", "", 2, [2.0 + 8.0 / 3.0, 0.75]);
    let pushed = "on turn { let hand = 2d{0: 3, 1: 1}; x = hand; y = reroll_once(hand == 0) }";
    leaves(pushed, "", 1, [0.5, 0.875]);
    let hand = "stat cards = deck{1, 2}\non turn { x = highest(draw(2, cards)); y = draw(cards) }";
    leaves(hand, ", cards = 'deck{1..4}'", 1, [10.0 / 3.0, 2.5]);
    let symbols = "stat skill = 1\nrule ability(n) = (n)d{[], ['s'], ['s', 'a']}\nrule seen(roll, what) = count(roll == what)\n\
                   on turn { let r = cancel(symbols(ability(skill), 2d{'f', ''}), 's', 'f'); x = seen(r, 's'); y = seen(r, 'a') }";
    leaves(symbols, ", skill = 2", 1, [5.0 / 9.0, 2.0 / 3.0]);
    let stat = "stat attack: dice = d{[], ['hit']}\non turn { let r = attack; x = count(r == 'hit'); y = count(attack == 'surge') }";
    leaves(stat, r#", attack = "3d{'hit', 'surge', ''}""#, 1, [1.0, 1.0]);
    let unarmed =
        "stat guard: dice = none\non turn { x = count(enemy.guard == 'a'); y = count(guard == 'a') }";
    leaves(unarmed, r#", guard = "2d{'a', ''}""#, 1, [0.0, 1.0]);
}

#[test]
fn in_asks_of_words_numbers_and_fighters() {
    let resists = "stat resists: list of word = []\nstat blow = 'fire'\n\
                   on turn { x = ('fire' in resists) + 2 * ('acid' in resists); y = blow not in enemy.resists }";
    for given in ["['cold', 'fire']", "'cold, fire'", "'fire'", r#""['fire', 'cold']""#] {
        leaves(resists, &format!(", resists = {given}"), 1, [1.0, 1.0]);
    }
    leaves(
        "on turn { x += round in [1, 3]; y += (me in side_a) + (enemy in allies(me)) + (me in [enemy]) }",
        "",
        3,
        [2.0, 3.0],
    );
}

#[test]
fn break_and_continue_leave_the_innermost_loop() {
    let nested = "on turn { for i in 1..5 { if i == 2 { continue }; repeat 9 { y += 1; break; y += 100 }; if i == 4 { break }; x += i } }";
    leaves(nested, "", 1, [4.0, 3.0]);
    leaves(
        "on turn { repeat 3 while true { x += 1; if d2 == 1 { break } }; for w in everyone { y += 1; break } }",
        "",
        1,
        [1.75, 1.0],
    );
}

#[test]
fn a_condition_lasts_for_so_many_of_its_bearers_turns() {
    // Given after its turn in round 1, it costs those of rounds 2 and 3, though they end early.
    let stunned = "condition stunned\non turn { if round == 1 and not leads { give enemy stunned for 2 rounds } }\n\
                   on early turn { if me is stunned { x += round; end turn } }\n\
                   on stunned ends { me.y = round + 10 * (me.stunned_by == enemy) }";
    leaves(stunned, "", 5, [5.0, 13.0]);
    let longer = "condition slow\non start { give me slow for 3 rounds; give me slow for 1 round }\n\
                  on slow starts { me.y += 1 }\non turn { x += me is slow }";
    leaves(longer, "", 5, [3.0, 1.0]);
    let lasting = "condition prone\non turn { x += me is prone; y += me is not prone\n\
                   if round == 1 { give me prone; give me prone for 1 round }; if round == 4 { take prone from me } }";
    leaves(lasting, "", 6, [3.0, 3.0]);
}

#[test]
fn a_condition_may_be_shaken_off_and_its_uptime_is_measured() {
    let rules = "condition poisoned until d2 == 1\non start { give me poisoned for 3 rounds }";
    gives(rules, PLAIN, "rounds = 5\n[metrics]\nx = 'hero.poisoned_uptime'", &[("x", 1.75)]);
}

#[test]
fn lists_in_tracks_and_lets_are_changed_by_index() {
    leaves(
        "track slots: list = [4, 3, 2]\non turn { slots[d3] -= 1; me.slots[1] *= 2; x = slots[1]; y = sum(me.slots) }",
        "",
        1,
        [22.0 / 3.0, 35.0 / 3.0],
    );
    let by_stat = "stat full = [1]\ntrack slots: list of 3 = full\n\
                   on turn { for i in 1..3 if slots[i] > 0 { slots[i] -= 1; x += i; break }; if round == 3 { slots = full }; y = sum(slots) }";
    leaves(by_stat, ", full = [1, 2]", 4, [6.0, 2.0]);
    let kept = "on turn { let hand = [d4, d4]; repeat 2 { for i in 1..2 if hand[i] < 4 { hand[i] = d4 } }; x = count(hand == 4); hand = 2d4; y = hand[1] }";
    leaves(kept, "", 1, [2.0 * (1.0 - 27.0 / 64.0), 3.125]);
    leaves(
        "fight track seen: list of 2 = 0\non turn { seen[2 - leads] += 1 + leads; x = seen[1]; y = seen[2] }",
        "",
        2,
        [4.0, 1.0],
    );
}

#[test]
fn groups_can_be_named_and_picked_from() {
    let play = |turn: &str, expected| {
        let rules = format!(
            "track hp = 1\nmeasure hit\nfight track x = 0\ndown when hp <= 0\n\
             on round {{ let n = 0; for w in side_b {{ n += 1; w.hp = n }}\n{turn} }}"
        );
        gives(&rules, "hero = {}\nfoe = { count = 4 }", "rounds = 2\n[metrics]\nx = 'x'", &[("x", expected)]);
    };
    play("for w in random(3, side_b) { x += w.hp }", 15.0);
    play("let few = random(2, side_b); x = max(w.hp for w in few) + 10 * count(few)", 20.0 + 10.0 / 3.0);
    play("let few = with_lowest(d2, w.hp for w in side_b if w.hp > 1); x = sum(w.hp for w in few)", 3.5);
    play("let all = first(9, side_b); x = count(all) + (first(side_a) in all)", 4.0);
    // Who is in it is settled when it is named, but like any group it holds only those who stand.
    let named = "let weak = [w for w in side_b if w.hp < 3]; for w in weak { w.hp = 9 }\n\
                 if round == 2 { first(weak).hp = 0 }; x = count(weak) + 10 * count(w for w in weak even if down)";
    play(named, 21.0);
    play(
        "first(side_b).hp = 0; let all = side_b even if down; x = count(all) + 10 * count(side_b even if down)",
        44.0,
    );
}

#[test]
fn a_reaction_does_not_set_itself_off() {
    let thorns = "rule hurt(who, amount) { who.x += amount; emit wounded(who) }\n\
                  on wounded(who) { let attacker = me; as who { hurt(attacker, 10) } }\non wounded(who) { who.y += 1 }\n\
                  on turn { if leads { hurt(enemy, 1) } }";
    leaves(thorns, "", 2, [20.0, 2.0]);
    let two = "on rang { me.x += 1; emit rang }\non rang { me.y += 1; emit rang }\non turn { emit rang }";
    leaves(two, "", 1, [2.0, 2.0]);
}

const ROWS: &str = "kind attack {\n to_hit = 1\n damage: dice = d2\n type: one of 'cut', 'fire' = 'cut'\n}\n\
                    stat actions: list of attack = []\nstat reaction: attack = 'none'\nstat to_hit = 100\n\
                    stat resists: list of 'cut', 'fire' = []\ntrack x = 0\ntrack y = 0\n\
                    rule critical(blow: attack) = blow.damage + dice(blow.damage) + 100 * constant(blow.damage)\n\
                    on turn { for blow in actions { x += blow.to_hit; if blow.type not in enemy.resists { y += critical(blow) } }\n\
                    x += 1000 * reaction.to_hit }";

#[test]
fn rows_come_from_the_scenario_or_a_sheet() {
    let more = "rounds = 1\n[metrics]\nx = 'hero.x'\ny = 'hero.y'\n[values]\nedge = 3\n";
    let written = "[rows.attack]\nbite = { to_hit = 'edge + 1', damage = '1d6 + 2', type = 'fire' }\nclaw = { damage = '2d4' }";
    let from_sheet = "[sheets]\nrows.attack = 'attacks.csv'\n[rows.attack.bite]\nto_hit = 'edge + 1'";
    for rows in [written, from_sheet] {
        let hero = "hero = { actions = 'bite, claw, claw', reaction = 'bite' }";
        let play = |foe: &str, y| {
            gives(
                ROWS,
                &format!("{hero}\nfoe = {{ {foe} }}"),
                &format!("{more}{rows}"),
                &[("x", 4006.0), ("y", y)],
            )
        };
        play("actions = ['claw']", 229.0);
        play("resists = 'Cut'", 209.0);
    }
}

#[test]
fn a_word_that_is_a_slip_away_from_one_that_is_given_gets_a_warning() {
    let warnings = |test: &str| {
        let rules = format!(
            "{ROWS}\nstat element: word = 'gold'\ntrack stance = 'guard'\n\
             on turn {{ for blow in actions {{ if element != 'x' and stance != 'x' and ({test}) {{ x += 1 }} }} }}"
        );
        let rows = "[rows.attack]\nbite = { type = 'fire' }\nclaw = {}";
        let study = study(&rules, "hero = { actions = 'bite' }\nfoe = {}", rows, &fights(64));
        study.warnings().iter().map(ToString::to_string).collect::<String>()
    };
    for (test, meant) in [
        ("blow == 'bitr'", "bite"),
        ("'clwa' != blow", "claw"),
        ("blow in ['bite', 'claws']", "claw"),
        ("blow.type == 'fier'", "fire"),
        ("'cutt' in resists", "cut"),
        ("stance == 'gaurd'", "guard"),
    ] {
        assert!(warnings(test).contains(&format!("did you mean `{meant}`?")), "{test}");
    }
    for quiet in ["blow == 'claw'", "blow == 'tail'", "blow.type == 'cut'", "element == 'cold'"] {
        assert_eq!(warnings(quiet), "", "{quiet}");
    }
}
