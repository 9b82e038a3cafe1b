//! How modules stack.

use quintain_lang::program::{ExprKind, Handler, Program, RuleId, StatKind, StmtKind};
use quintain_lang::{Row, RowCell, ScenarioNames, link};

use crate::{BUILT_IN, link_with, module, program, span};

fn linked(texts: &[(&str, &str)]) -> Program {
    link_with(texts, &ScenarioNames::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// The modules of the rules that `rule` calls, each followed by those that it calls in turn.
fn reached(program: &Program, rule: RuleId) -> Vec<&str> {
    let mut modules = Vec::new();
    for statement in &program.rules[rule].body {
        let (StmtKind::Do(expr) | StmtKind::Return(Some(expr))) = &statement.kind else { continue };
        expr.walk(&mut |part| {
            if let ExprKind::Rule(callee, _) = part.kind {
                modules.push(program.rules[callee].module.as_str());
                modules.extend(reached(program, callee));
            }
        });
    }
    modules
}

fn reached_by_calling_blow(texts: &[(&str, &str)]) -> String {
    let program = linked(&[texts, &[("caller", "on turn { blow() }")]].concat());
    reached(&program, program.moments.turn[0].rule).join(" ")
}

#[test]
fn every_built_in_module_links_with_what_it_needs() {
    for built_in in BUILT_IN.iter() {
        let needs = ["", "use hit-points", "use hit-points\nuse era"];
        let mut tries = needs.map(|needs| program(&format!("use core\nuse {}\n{needs}", built_in.name())));
        tries.sort_by_key(Result::is_err);
        assert!(tries[0].is_ok(), "{}", tries[0].as_ref().unwrap_err());
    }
}

#[test]
fn handlers_run_early_plain_and_late_and_then_by_module_name() {
    let texts = [
        ("c", "on early turn {}\non turn {}"),
        ("a", "on late turn {}\non turn even if down {}"),
        ("b", "on turn {}"),
    ];
    let program = linked(&texts);
    let describe = |it: &Handler| (program.rules[it.rule].module.as_str(), it.even_if_down);
    let order: Vec<_> = program.moments.turn.iter().map(describe).collect();
    assert_eq!(order, [("c", false), ("a", true), ("b", false), ("c", false), ("a", false)]);
}

#[test]
fn a_plain_rule_takes_the_place_of_a_default() {
    assert_eq!(reached_by_calling_blow(&[("a", "default rule blow() = 1")]), "a");
    assert_eq!(reached_by_calling_blow(&[("z", "default rule blow() = 1"), ("b", "rule blow() = 2")]), "b");
}

#[test]
fn wrappers_stack_by_name_and_outside_the_modules_that_they_use() {
    let (base, wrapper) = (("m", "rule blow() = 1"), "replace rule blow() = 2 * previous()");
    assert_eq!(reached_by_calling_blow(&[("z", wrapper), base, ("a", wrapper)]), "z a m");
    let user = format!("use \"z.rules\"\n{wrapper}");
    assert_eq!(reached_by_calling_blow(&[("z", wrapper), base, ("a", &user)]), "a z m");
}

#[test]
fn a_replacement_goes_inside_a_wrapper_unless_it_uses_it() {
    let (base, wrapper) = (("m", "rule blow() = 1"), ("b", "replace rule blow() = 2 * previous()"));
    assert_eq!(reached_by_calling_blow(&[base, wrapper, ("z", "replace rule blow() = 3")]), "b z");
    assert_eq!(reached_by_calling_blow(&[base, wrapper, ("z", "use b.rules\nreplace rule blow() = 3")]), "z");
}

#[test]
fn a_modifier_adds_up_every_module_s_part() {
    let parts = [("a", "modifier blow() = 1"), ("b", "modifier blow() = 2"), ("c", "modifier blow() = 3")];
    assert!(reached_by_calling_blow(&parts).ends_with(" a b c"));
}

#[test]
fn modules_share_what_they_declare_alike() {
    let one = "stat grit = 2+1 # pluck\ntrack heat = grit\nmeasure burns\ndefault rule rest(who) = 0";
    let other = "stat grit = 2 + 1\ntrack heat = grit\nmeasure burns\ndefault rule rest(who) = 0";
    let program = linked(&[("a", "stat grit"), ("b", other), ("c", one)]);
    assert_eq!((program.stats.len(), program.tracks.len(), program.measures.len()), (1, 1, 1));
    assert_eq!((program.stats[0].default.is_some(), program.stats[0].meaning.as_str()), (true, "pluck"));
}

#[test]
fn a_default_or_the_initiative_can_be_replaced() {
    let base = ("a", "stat grit = 1\ninitiative = grit");
    let program = linked(&[base, ("b", "replace stat grit = 7\nreplace initiative once = d6")]);
    assert_eq!(program.stats[0].default.as_ref().unwrap().expr.at.text(), "7");
    assert!(program.initiative.unwrap().once);
}

#[test]
fn tracks_start_after_those_that_they_read() {
    let program =
        program("track c = half(me)\ntrack b = a\ntrack a = 8\nrule half(who) = who.b // 2").unwrap();
    let names: Vec<_> = program.tracks.iter().map(|track| track.name.as_str()).collect();
    assert_eq!(names, ["a", "b", "c"]);
    assert!(matches!(program.tracks[1].start.expr.kind, ExprKind::Track(_, 0)));
}

#[test]
fn a_handler_may_wait_for_a_built_in_or_declared_event_that_never_comes() {
    let program =
        program("on wounded(who, lost) { who.hp += 1 }\nevent rallied(who)\non rallied {}").unwrap();
    assert_eq!((program.rules.len(), program.rules[0].parameters), (1, 1));
}

#[test]
fn a_user_s_name_hides_a_built_in_one_but_not_from_built_in_modules() {
    let program = program("use core\nrule first(x) = 1\non turn { first(2) }").unwrap();
    assert_eq!(reached(&program, program.moments.turn[0].rule), ["house"]);
    let target = program.rules.iter().position(|rule| rule.name == "target").unwrap();
    assert!(!reached(&program, target).contains(&"house"));
}

#[test]
fn keywords_serve_as_names_wherever_they_can() {
    let text = "stat initiative = 1\nstat mod = 2\ntrack end = 0\ntrack each = 0\ntrack rule = 0\n\
                initiative = initiative\non turn {\n end += mod mod 2\n each = 1\n rule = 2\n end turn\n}";
    assert_eq!(program(text).unwrap().rules[0].body.len(), 4);
}

#[test]
fn a_formula_goes_on_over_lines_that_start_or_end_with_an_operator() {
    let text = "rule f(a) {\r\n let b = a +\r\n 1\r\n - 2\r\n return if b\r\n then 1\r\n else 2\r\n}";
    assert_eq!(program(text).unwrap().rules[0].body.len(), 2);
}

#[test]
fn a_module_tells_its_summary_and_its_stats() {
    let text = "# Nerve.\n#\n# In full.\nstat bare = 1\n# What it\n# takes.\nstat nerve = 2 + 1\n\
                stat pace: one of \"a\", \"b\"   # how fast\nstat last: dice\n\
                use hit-points\nuse \"x.rules\"";
    let module = module("nerve", text).unwrap();
    assert_eq!(module.summary(), "Nerve.\n\nIn full.");
    let stats = module.stats();
    let meanings: Vec<_> = stats.iter().map(|stat| stat.meaning.as_str()).collect();
    assert_eq!(meanings, ["", "What it takes.", "how fast", ""]);
    assert_eq!((stats[1].default.as_deref(), &stats[3].kind), (Some("2 + 1"), &StatKind::Dice));
    let uses: Vec<_> = module.uses().iter().map(|line| (line.name.as_str(), line.is_file)).collect();
    assert_eq!(uses, [("hit-points", false), ("x.rules", true)]);
}

#[test]
fn a_module_given_twice_is_loaded_once() {
    let twice = [(); 2].map(|()| module("a", "on turn {}").unwrap());
    assert_eq!(link(&twice, &ScenarioNames::default(), &Vec::new).unwrap().moments.turn.len(), 1);
}

#[test]
fn the_words_of_decks_conditions_and_loops_can_still_be_names() {
    let own = "track deck = 1\ntrack give = 0\ntrack break = 0\nstat is = 1\nstat condition = 2\nstat chance = 3\n\
               rule draw(x) = x\nrule take(x) { }\n\
               on turn {\n if deck{ take(1) }\n while deck { deck -= 1 }\n give = draw(is)\n break += condition\n\
               if deck { take(chance) } else { }\n for card in deck{1, 2} { give += card }\n}";
    linked(&[("own", own)]);
}

#[test]
fn modules_that_declare_one_condition_or_deck_share_it() {
    let both = "condition prone until d6 > 3\ntrack pile = deck{1, 2}";
    assert_eq!(
        linked(&[("a", both), ("b", both)]).moments.turn.len(),
        linked(&[("a", both)]).moments.turn.len()
    );
    for other in ["condition prone until d6 > 4", "track pile = deck{1, 3}"] {
        assert!(link_with(&[("a", both), ("b", other)], &ScenarioNames::default()).is_err(), "{other}");
    }
}

#[test]
fn a_row_is_checked_only_if_something_names_it() {
    let row = |name: &str, field: &str, is_named| Row {
        kind: "attack".into(),
        name: name.into(),
        at: span(name),
        cells: vec![RowCell {
            field: field.into(),
            heading: span(field),
            must_be_read: true,
            content: quintain_lang::Cell { words: Ok(("2".into(), span("2"))), formula: Ok(span("2")) },
        }],
        is_named,
        fault: None,
    };
    let fault = |rows: Vec<Row>| {
        let names = ScenarioNames { rows: rows.into(), ..ScenarioNames::default() };
        let text = "kind attack { to_hit }\nstat actions: list of attack = ['bite']";
        link_with(&[("game", text)], &names).err().map(|fault| fault.to_string()).unwrap_or_default()
    };
    assert_eq!(fault(vec![row("bite", "to_hit", false), row("claw", "to_hot", false)]), "");
    assert!(fault(vec![row("bite", "to_hot", false)]).contains("did you mean `to_hit`"));
    assert!(fault(vec![row("bites", "to_hit", true)]).contains("is never `bite`"));
}
