//! Seeded fuzzing: whatever the text, the answer is a result or a message, never a panic.
//!
//! `QUINTAIN_FUZZ=100` makes it a hundred times as long.

use quintain_lang::{Diagnostic, Purpose, names_in};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::{program, span, term};

const SCRAPS: &str = "( ) [ ] { } , ; : . .. + - * / // ^ = == != < >= += ! !! % \" ' # d d6 2d dF kh kl3 \
    ro rr r 0 1 1.5 9223372036854775807 each if then else let for in and not me enemy round previous rule \
    stat track on emit end turn return as replace default count( deck{ draw( is give condition break everyone − ≥ “ é ж 漢 \u{301} \u{feff} \
    \u{1b} \n \r \t";

/// In these grammars `E` is an expression, `P` a pool, `F` a fighter, `G` a group and `S` a statement.
/// The first form of each has no parts.
const DICE: &[(char, &str)] = &[
    (
        'E',
        "2|-1|0.5|P|(E + E)|E * E|E // E|(E >= E)|-E|E ^ E|(E and E)|(not E)|(if E then E else E)|\
         min(E, E, E)|(let x = P; x + E)|count(P >= E)|pierce(P, P)|wins(P, P, by: E)|max(P)|all(P > 1)|\
         sum(x * E for x in P if x > E)|round(E, 1)|[E, E][d2]|constant(E)|chance(E)|(E in P)|count(2d{['a', 'b'], []: E} == 'a')|sum(E for i in 1..3)",
    ),
    (
        'P',
        "3d6|d%|4df|(E)d(E)|2d{1, 2..4}|[P, P]|(P)kh(E)|(P)dl1|(P)!|(P)!!>(E)|(P)ro1|(P - (E) each)|none|\
         rolls(2, E)|2d{1: E, 2}|draw(E, deck{1: E, 2..4})",
    ),
];

const RULES: &[(char, &str)] = &[
    (
        'S',
        "end turn|S; S|let y = E; S|F.hp -= E|F.blows += E|gap *= E|if E { S } else if E { S }|\
         repeat E while E { S }|for i in E..E { S }|for x in P if E { S }|for w in G if E { S }|as F { S }|\
         emit rang(F)|hurt(F, E)|end fight as \"fled\" won by F|return|give enemy dazed for E rounds|\
         take dazed from F|reshuffle(F.pile)|repeat E { S; if E { break }; S }",
    ),
    (
        'E',
        "1|F.hp|F.grit|gap|round|P|E + E|(F == F)|count(G)|all(w.hp > E for w in G)|vitality(F)|edge(F)|\
         (E or E)|(F is dazed)|(F in G)|count(F.pile)",
    ),
    ('P', "2d6|F.weapon|dice(F.weapon)|(P + gap each)"),
    ('F', "me|enemy|nobody|random(G)|with_lowest(E for w in G)|(if E then F else F)"),
    ('G', "everyone|side_a|enemies(F)|fallen(F)"),
];

const PRELUDE: &str = "stat grit = 1\nstat weapon: dice\ntrack hp = 9\nfight track gap = 3\nmeasure blows\n\
    condition dazed until d6 > 3\ntrack pile = deck{0, 1: grit}\ndown when hp <= 0\nmodifier edge(who) = who.grit\nrule hurt(who, x) { who.hp -= x }\n\
    on rang(who) {}\nevent rang(who)\n";

fn cases(usual: u64) -> impl Iterator<Item = Random> {
    let scale = std::env::var("QUINTAIN_FUZZ").map_or(1, |scale| scale.parse().expect("a whole number"));
    (0..usual * scale).map(Random::seed_from_u64)
}

fn pick<'a>(choices: impl Iterator<Item = &'a str>, random: &mut Random) -> &'a str {
    let choices: Vec<_> = choices.collect();
    choices[random.random_range(..choices.len())]
}

fn grow(grammar: &[(char, &str)], symbol: char, depth: usize, random: &mut Random) -> String {
    let Some((_, forms)) = grammar.iter().find(|(name, _)| *name == symbol) else { return symbol.into() };
    let form = pick(forms.split('|').take(if depth == 0 { 1 } else { usize::MAX }), random);
    form.chars().map(|part| grow(grammar, part, depth.saturating_sub(1), random)).collect()
}

fn mutate(mut text: String, random: &mut Random) -> String {
    for _ in 0..random.random_range(1..4) {
        let start = text.floor_char_boundary(random.random_range(..=text.len()));
        let end = text.floor_char_boundary(start + random.random_range(0..8));
        match random.random_range(0..4) {
            0 => text.replace_range(start..end, ""),
            1 => text.insert_str(end, &text.clone()[start..end]),
            2 => text.insert_str(start, pick(SCRAPS.split(' '), random)),
            _ => text.replace_range(start..end, pick(SCRAPS.split(' '), random)),
        }
    }
    text
}

fn points_at_its_text<T>(result: Result<T, Diagnostic>, text: &str) {
    let Err(error) = result else { return };
    let at = error.span().unwrap_or_else(|| panic!("{text:?} gives no place: {error}"));
    assert!(at.source.text.get(at.range.clone()).is_some(), "{text:?}");
    assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

#[test]
fn well_formed_dice_are_accepted_and_read_back_as_they_print() {
    for mut random in cases(1_000) {
        let text = grow(DICE, 'E', 3, &mut random);
        match term(&text).map(|term| term.to_string()) {
            Ok(printed) => match term(&printed).map(|term| term.to_string()) {
                Ok(again) => assert_eq!(term(&again).unwrap().to_string(), again, "{text}"),
                Err(error) => assert!(error.message().ends_with("more than one way"), "{text}\n{error}"),
            },
            Err(error) => assert!(!error.message().starts_with("expected"), "{text}\n{error}"),
        }
    }
}

#[test]
fn well_formed_rules_link() {
    for mut random in cases(300) {
        let text = format!("{PRELUDE}on turn {{ {} }}", grow(RULES, 'S', 4, &mut random));
        program(&text).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn damaged_formulas_get_a_message() {
    let game = program(PRELUDE).unwrap();
    for mut random in cases(2_000) {
        let grammar = if random.random() { DICE } else { RULES };
        let text = mutate(grow(grammar, 'E', 3, &mut random), &mut random);
        points_at_its_text(term(&text), &text);
        points_at_its_text(names_in(&span(&text)), &text);
        points_at_its_text(game.formula(&span(&text), Purpose::Stat), &text);
        points_at_its_text(game.reading(&span(&text), &[("me", 0), ("x", 1), ("hp", 2)]), &text);
    }
}

#[test]
fn damaged_rule_files_get_a_message() {
    for mut random in cases(600) {
        let text = match random.random() {
            true => format!("{PRELUDE}on turn {{ {} }}", grow(RULES, 'S', 3, &mut random)),
            false => {
                let file = pick(quintain_rulebooks::modules().map(|(_, text)| text), &mut random);
                let code: Vec<_> = file.lines().filter_map(|line| line.split('#').next()).collect();
                format!("use core\nuse hit-points\n{}", code.join("\n"))
            }
        };
        let text = mutate(text, &mut random);
        points_at_its_text(program(&text), &text);
    }
}
