//! Each hint is applied, and the result compared with what its writer meant, written another way.

use quintain_dice::{Budget, Math, PoolOp, Term, exact};
use quintain_lang::{Diagnostic, Purpose, dice_warnings};

use crate::{program, span, term};

/// The whole text, with each of the message's remedies in turn.
pub(crate) fn applied(message: &Diagnostic) -> Vec<String> {
    let at = message.span().unwrap();
    let (before, after) = (&at.source.text[..at.range.start], &at.source.text[at.range.end..]);
    let replacements = message.remedies().iter().filter_map(|help| help.replacement.as_ref());
    replacements.map(|replacement| format!("{before}{replacement}{after}")).collect()
}

#[track_caller]
fn offers(message: &Diagnostic, meant: &[&str]) {
    let odds = |text: &str| {
        let term = term(text).unwrap_or_else(|error| panic!("{message}\n{error}"));
        let total = Term::math(Math::Add, [Term::pool(PoolOp::Sum, [term]), Term::whole(0)]);
        let mut outcomes = exact(&total, Budget::ROLL).unwrap().outcomes;
        outcomes.retain(|outcome| outcome.1 > 1e-9);
        outcomes
    };
    let offered = applied(message);
    assert_eq!(offered.len(), meant.len(), "{message}");
    for (offered, meant) in offered.iter().zip(meant) {
        let (found, expected) = (odds(offered), odds(meant));
        let agree = found.iter().zip(&expected).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-9);
        assert!(agree && found.len() == expected.len(), "`{offered}` is not `{meant}`:\n{message}");
        assert!(dice_warnings(&span(offered), &[]).is_empty(), "`{offered}` gets a warning");
    }
}

#[track_caller]
fn refusals_offer(cases: &[(&str, &[&str])]) {
    for (text, meant) in cases {
        offers(&term(text).err().unwrap_or_else(|| panic!("`{text}` is accepted")), meant);
    }
}

#[test]
fn any_dice_is_translated() {
    refusals_offer(&[
        ("output 3d6 + 1 named \"stat\"", &["d6 + d6 + d6 + 1"]),
        ("output [lowest 2 of 5d8]", &["drop_highest(5d8, 3)"]),
        ("[highest 3 of 4d6] + [highest 1 of 2d4]", &["4d6dl1 + max(d4, d4)"]),
        ("[middle 1 of 3d20]", &["nth_lowest(3d20, 2)"]),
        ("[middle 2 of 4d6]", &["4d6dl1dh1"]),
        ("[highest of 3d6 and [lowest of 2d8 and 9]]", &["max(sum(3d6), min(sum(2d8), 9))"]),
        ("[highest of [explode d8] and [explode d6]]", &["max(sum(d8!), sum(d6!))"]),
        ("[highest 2 of 3d[explode d4]]", &["3d4!!kh2"]),
        ("[explode 2d4]", &["let x = 2d4 adding while x > 7; x"]),
        ("[count {5, 6} in 4d6]", &["count(4d6 > 4)"]),
        ("[count {7..10, 10} in 3d10]", &["3d{0, 0, 0, 0, 0, 0, 1, 1, 1, 2}"]),
        ("[count 6 in 4d6]", &["4d{0, 0, 0, 0, 0, 1}"]),
        ("[3d6 contains 6]", &["highest(3d6) == 6"]),
        ("[absolute d6 - d6]", &["let h = 2d6; h[1] - h[2]"]),
        ("2@3d6", &["nth_lowest(3d6, 2)"]),
        ("{2..3}@4d6", &["4d6dl1dh1"]),
        ("output {1, 3}@3d6", &["let h = 3d6; highest(h) + lowest(h)"]),
        ("output 3d(d4+1)", &["3d4 + 3"]),
        ("output d6/2 = 1 | d4 >= 4", &["d{0, 1, 1, 0, 0, 0} or d4 == 4"]),
    ]);
}

#[test]
fn roll20_and_its_kin_are_translated() {
    refusals_offer(&[
        ("{3d6, 2d8}kh1", &["let a = 3d6; let b = 2d8; if a > b then a + 0 else b + 0"]),
        ("1 + {d20 + 2, 10}kl1", &["1 + clamp(d20 + 2, 0, 10)"]),
        ("{2d4, 2d4, 2d4}kh2", &["rolls(3, 2d4)dl1"]),
        ("{2d6+2d8}kh3", &["[d6, d6, d8, d8]dl1"]),
        ("{3d20+5}>21", &["count(3d20 > 15)"]),
        ("{2d6, 2d6}>8", &["count(rolls(2, 2d6) > 7)"]),
        ("/r 5d6>4", &["5d{0, 1}"]),
        ("/roll 4d6d1", &["4d6kh3"]),
        ("/r 2d6r<2 + 3", &["2d4 + 7"]),
        ("/r 3d6!>5", &["explode(3d6 > 4)"]),
        ("/r 1d20cs>19 + 4 [strength]", &["d20 + 4"]),
        ("4d6>5f1", &["4d{-1, 0, 0, 0, 1, 1}"]),
        ("2d4!p", &["rolls(2, (let x = d4 adding while x == 4; x - (x - 1) // 4))"]),
        ("5d8max4", &["5d{1, 2, 3, 4, 4, 4, 4, 4}"]),
        ("2d6min3 + 1", &["2d{3, 3, 3, 4, 5, 6} + 1"]),
        ("5d10cs>=8", &["count(5d10 > 7)"]),
        ("3d6x", &["explode(3d6)"]),
        ("4d6sd", &["4d6"]),
        ("2d6[fire] + 1", &["2d6 + 1"]),
        ("4d6-L", &["4d6kh3"]),
        ("4d6 drop lowest", &["4d6kh3"]),
        ("best 2 of 3d8", &["3d8dl1"]),
        ("3x2d4kh1", &["2d4kh1 + 2d4kh1 + 2d4kh1"]),
        ("3W8 + 2", &["3d8 + 2"]),
    ]);
}

#[test]
fn each_reading_of_unclear_text_is_offered() {
    refusals_offer(&[
        ("4d6r<=2", &["reroll_once(4d6 < 3)", "4d4 + 8"]),
        ("4d6d1", &["4d6kh3", "4d6kl3", "4d6"]),
        ("d6!=4", &["explode(d6 == 4)", "d6 < 6"]),
        ("2d6 d8", &["d6 + d6 + d8", "rolls(2d6, d8)"]),
        ("2 * d66", &["20 * d6 + 2 * d6", "2 * d(66)"]),
        ("2d66", &["10 * 2d6 + 2d6", "d(66) + d(66)"]),
        ("3-8", &["d6 + 2", "-5"]),
        ("2d6x10", &["10 * 2d6", "2d6"]),
        ("count(3d10!>=8)", &["count(explode(3d10) > 7)", "count(explode(3d10 > 7) > 7)"]),
        ("2d8 - 1 + 2 each", &["2d8 + 2", "2d8 + 3"]),
        ("2d8 + d6 + 2 each", &["2d8 + d6 + 6", "2d8 + d6 + 2"]),
        ("1 + (2d8 + d4 each)", &["1 + 2d8 + 2 * d4", "1 + 2d8 + 2d4"]),
        ("count(2d8 + (1 + 1) >= 9)", &["count(2d8 > 6)", "2d8 > 6"]),
        ("highest(1 + 1 + 2d8)", &["highest(2d8) + 2", "2d8 + 2"]),
        ("d6 => 3", &["d6 > 2"]),
        ("d6>3&&d4>2", &["d4 == 1"]),
        ("d6 = 6", &["d6 == 1"]),
    ]);
}

#[test]
fn text_that_surely_means_something_else_gets_a_warning() {
    let cases: [(&str, &[&str]); 9] = [
        ("d100 <= 35%", &["d20 <= 7"]),
        ("let r = d%; 0.57 >= r + 10", &["d100 <= 47"]),
        ("d20 <= 35%", &["d100 <= 35"]),
        ("count(3d100 <= 50%)", &["3d{0, 1}"]),
        ("4k2", &["keep_highest(compound(4d10), 2)", "4d10dl2"]),
        ("7d10>=7", &["7d{0, 0, 0, 1, 1}", "1"]),
        ("5d6 == 1", &["5d{0, 0, 0, 0, 0, 1}", "0"]),
        ("3d(d4+1)", &["3d4 + 3", "let n = d4 + 1; 3d(n)"]),
        ("2d6ro<2", &["reroll_once(2d6 < 3)", "reroll_once(2d6 == 1)"]),
    ];
    for (text, meant) in cases {
        let warnings = dice_warnings(&span(text), &[]);
        assert_eq!(warnings.len(), 1, "{text}");
        offers(&warnings[0], meant);
    }
}

#[test]
fn everyday_text_and_the_built_in_modules_stay_quiet() {
    for text in [
        "2d6>=7",
        "2d6>=5",
        "2d10>=7",
        "d20>=11",
        "3d6<=4",
        "3d6>=10",
        "4d6kh3>=6",
        "2d20kh1>=15",
        "d100<=35",
        "d100 <= 100 * 57%",
        "count(7d10>=7)",
        "(d4)d6",
        "d(d6)",
        "3d(2 + 2)",
        "d6 > 3.5",
        "[6]k2",
    ] {
        term(text).unwrap();
        assert!(dice_warnings(&span(text), &[]).is_empty(), "{text}");
    }
    for (name, _) in quintain_rulebooks::modules() {
        let linked = program(&format!("use core\nuse {name}"))
            .or_else(|_| program(&format!("use core\nuse hit-points\nuse {name}")));
        assert!(linked.is_err() || linked.unwrap().warnings().is_empty(), "{name}");
    }
}

#[test]
fn rule_files_get_warnings_and_translations_too() {
    let warned = program("stat skill = 35%\nrule hits() = d100 <= me.skill").unwrap().warnings();
    assert_eq!(applied(&warned[0]), ["stat skill = 35\nrule hits() = d100 <= me.skill"]);
    let fault = program("on turn {\n    if {3d6, 2d8}kh1 > 9 { # best\n    end turn\n    }\n}").unwrap_err();
    assert_eq!(applied(&fault), ["on turn {\n    if max(3d6, 2d8) > 9 { # best\n    end turn\n    }\n}"]);
}

#[test]
fn a_total_of_a_measure_is_offered_the_fallen() {
    let game = program("measure dealt\ntrack hp = 1").unwrap();
    let warnings = |text: &str| game.warnings_about(&game.formula(&span(text), Purpose::Reading).unwrap());
    let mended = applied(&warnings("1 + sum(x.dealt for x in side_a if x.hp < 5)")[0]);
    assert_eq!(mended, ["1 + sum(x.dealt for x in side_a even if down if x.hp < 5)"]);
    for quiet in [
        &mended[0],
        "sum(x.hp for x in side_a)",
        "sum(x.dealt for x in side_a if standing(x))",
        "sum(x.dealt for x in allies(me)) + sum(x.dealt for x in fallen(me))",
    ] {
        assert!(warnings(quiet).is_empty(), "{quiet}");
    }
}

#[test]
fn the_parts_of_dice_that_are_already_rolled_are_refused() {
    let linked = |text: &str| program(&format!("stat w: dice = d8 + 4\nstat n = 2\ntrack t = 0\n{text}"));
    for text in [
        "rule crit(x) = x + dice(x)\non turn { t = crit(w) }",
        "rule a(x) = constant(x + 1)\nrule b(y) = a(y)\non turn { t = b(2d6 + 1) }",
        "on turn { let x = w; let y = if t then x else 0; t = dice(y) }",
        "on hit(x) { me.t = dice(x) }\non turn { emit hit(w) }",
        "rule same(x) = x\non turn { t = dice(same(w)) }",
        "rule named() { let x = me.w; return x }\non turn { t = dice(named()) }",
        "stat extra: dice = let x = w; dice(x)",
    ] {
        assert!(linked(text).unwrap_err().message().contains("already rolled"), "{text}");
    }
    assert!(term("let w = d8 + 4; w + dice(w)").unwrap_err().message().contains("already rolled"));
    for text in [
        "rule crit(who) = who.w + dice(who.w)\non turn { t = crit(me) }",
        "rule extra(bonus) = dice(me.w + bonus)\non turn { t = extra(n) }",
        "on turn { let count = d4; t = dice((count)d6 + 1) }",
    ] {
        linked(text).unwrap();
    }
}
