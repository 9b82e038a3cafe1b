//! Everything here reads from memory, as a browser does.

use std::path::Path;
use std::sync::Arc;

use quintain_front::trace::{Request, Trace, trace};
use quintain_front::{Severity, check, rules};
use quintain_study::{Options, Stop, Study};
use quintain_world::{Memory, World};

const RULES: &str = "
stat toughness = 10
track life = toughness
down when life <= 0
vitality = max(0, life) / toughness
on turn { target(me).life -= d6 }
";

const SCENARIO: &str = r#"
fights = 400
rules = { game = "rules/brawl.rules" }
values = { low = 3 }
characters = { knight = { toughness = 14 }, squire = { toughness = 5 }, ogre = { toughness = 32 } }
fight = { a = ["knight", "squire"], b = "ogre" }
metrics = { spare = "knight.life", close = "abs(ogre.life) < 2" }
"#;

fn world(rules: &str) -> Arc<dyn World> {
    Arc::new(Memory::from_iter([("game/brawl.toml", SCENARIO), ("game/rules/brawl.rules", rules)]))
}

fn study() -> Study {
    Study::open(world(RULES), Path::new("game/brawl.toml"), &Options::default()).unwrap()
}

fn tell(study: &Study, fight: u64, find: Option<&str>, short: bool) -> Result<Trace, String> {
    let request = Request { cell: 0, fight, find: find.map(String::from), short };
    trace(study, &request, &|_| true).map_err(|stop| match stop {
        Stop::Fault(fault) => fault.to_string(),
        Stop::Interrupted => unreachable!(),
    })
}

/// A fight as someone reading its trace would sum it up.
struct Read {
    knight: i64,
    squire: i64,
    ogre: i64,
    rounds: usize,
}

impl Read {
    fn of(trace: &Trace) -> Self {
        let texts = || trace.lines.iter().map(|line| &line.text);
        let life = |name: &str, start| {
            let last = texts().rfind(|text| text.starts_with(&format!("{name}: life")));
            last.map_or(start, |text| text.rsplit(' ').next().unwrap().parse().unwrap())
        };
        let rounds = texts().filter(|text| text.starts_with("Round ")).count();
        Self { knight: life("knight", 14), squire: life("squire", 5), ogre: life("ogre", 32), rounds }
    }
}

#[test]
fn the_fight_that_is_found_is_the_first_whose_trace_meets_the_condition() {
    let study = study();
    let fights: Vec<Read> =
        (0..400).map(|fight| Read::of(&tell(&study, fight, None, false).unwrap())).collect();
    type Holds = fn(&Read) -> bool;
    let conditions: [(&str, Holds); 11] = [
        ("knight.life == 1", |it| it.knight == 1),
        ("a wins and life <= low", |it| it.ogre <= 0 && it.knight <= 3),
        ("ogre.life > 9 or rounds >= 8", |it| it.ogre > 9 || it.rounds >= 8),
        ("knight.life < 5 and ogre.life < -3", |it| it.knight < 5 && it.ogre < -3),
        ("squire survives", |it| it.squire > 0),
        ("Knight is down and ogre loses by round 6", |it| it.knight <= 0 && it.ogre <= 0 && it.rounds <= 6),
        ("not (win_b OR rounds<6)", |it| it.ogre <= 0 && it.rounds >= 6),
        ("close and not knight falls", |it| it.ogre.abs() < 2 && it.knight > 0),
        ("spare = 2 or spare > 13 and rounds == 4", |it| it.knight == 2 || it.knight > 13 && it.rounds == 4),
        ("left_b <= 12.5%", |it| (1..=4).contains(&it.ogre)),
        ("if life > 0 and life < 3 then true else false", |it| (1..3).contains(&it.knight)),
    ];
    for (text, holds) in conditions {
        for from in [0, 100, 200] {
            let first = (from..400).find(|&fight| holds(&fights[fight as usize]));
            assert!(first.is_some() || from > 0, "{text} never holds");
            match tell(&study, from, Some(text), false) {
                Ok(trace) => assert_eq!(Some(trace.fight), first, "{text}"),
                Err(fault) => assert!(first.is_none() && fault.contains("none of the"), "{text}: {fault}"),
            }
        }
    }
}

#[test]
fn a_condition_that_cannot_be_read_is_refused_at_its_place() {
    let study = study();
    let refusals = [
        ("a wins and knight.lief < 3", "did you mean `life`?"),
        ("dragon wins", "cannot tell which fight `dragon wins` means"),
        ("squire falls in round 1", "cannot tell which fight"),
        ("a wins and", "cannot tell which fight"),
        ("d6 > 3", "dice"),
        ("(", "b wins by round 2"),
        (&"not ".repeat(200), "longer than 500"),
    ];
    for (text, expected) in refusals {
        let fault = tell(&study, 0, Some(text), false).unwrap_err();
        assert!(fault.contains(expected), "{text}: {fault}");
    }
}

#[test]
fn the_short_form_has_each_fall_under_its_round_and_then_the_end() {
    let study = study();
    for fight in 0..20 {
        let (mut expected, mut round) = (Vec::new(), None);
        let whole = tell(&study, fight, None, false).unwrap().lines;
        for line in &whole {
            if line.text.starts_with("Round ") {
                round = Some(&line.text);
            } else if line.text.ends_with(" is down") {
                expected.extend(round.take().into_iter().chain([&line.text]));
            }
        }
        expected.extend(whole[whole.len() - 2..].iter().map(|line| &line.text));
        let short = tell(&study, fight, None, true).unwrap().lines;
        assert_eq!(Vec::from_iter(short.iter().map(|line| &line.text)), expected);
    }
}

#[test]
fn a_mistake_comes_with_its_file_and_its_place_as_an_editor_counts() {
    let broken = RULES.replace("on turn { target(me).life", "# 🎲\non turn { target(me).lief");
    let checked = check::check(world(&broken), Path::new("game/brawl.toml"), &Options::default());
    let message = &checked.messages()[0];
    let place = message.place.as_ref().unwrap();
    assert_eq!((message.severity, place.line), (Severity::Error, 7));
    assert_eq!(Path::new(&place.file), Path::new("game/rules/brawl.rules"));
    let units: Vec<u16> = broken.encode_utf16().collect();
    assert_eq!(String::from_utf16(&units[place.start..place.end]).unwrap(), "lief");
}

#[test]
fn a_missing_file_gets_its_hint_from_the_same_world() {
    let checked = check::check(world(RULES), Path::new("game/brwal.toml"), &Options::default());
    assert!(checked.messages()[0].rendered.contains("did you mean `brawl.toml`?"));
}

#[test]
fn a_rule_file_is_described() {
    let module = rules::describe(world(RULES), "game/rules/brawl.rules").unwrap();
    assert_eq!(
        (module.stats[0].name.as_str(), module.stats[0].default.as_deref()),
        ("toughness", Some("10"))
    );
    assert_eq!(module.tracks, ["life"]);
}
