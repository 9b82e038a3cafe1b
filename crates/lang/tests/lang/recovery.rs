//! One reading tells all of a file's mistakes, and nothing that only follows from one of them.

use crate::{program, term};

/// The lines that end in `# wrong` are those that get a message, one each.
#[track_caller]
fn finds_just_the_marked(text: &str) {
    let marked =
        (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("# wrong")).map(|(number, _)| number);
    let fault = program(text).unwrap_err();
    let found: Vec<usize> = fault.all().iter().map(|fault| fault.span().unwrap().line()).collect();
    assert_eq!(found, marked.collect::<Vec<_>>(), "{fault}");
}

#[test]
fn mistakes_of_every_stage_are_told_together() {
    finds_just_the_marked(
        "stat skill = 0
stta guard = 7 # wrong
stat weapon: dice = 2d # wrong
track hp = 10 * skil # wrong
track hp = 3 # wrong
down when hp <= d6 # wrong
rule edge(who) = who.skill + who.guard + who.weapon
rule edge(who) = 1 # wrong
rule hit(foe) { foe.hp -= 1 }
on turn {
    let foe = enemy
    let roll = 2d6 +* 3 # wrong
    if roll >= foe.gaurd { # wrong
        foe.hpp -= 1 # wrong
    } else {
        skill = 2 # wrong
    }
    hit(3) # wrong
    strike(foe) # wrong
    hp = sum(x.hp for x in enemys(me)) # wrong
    hp = edge(foe)
}
on trun { } # wrong
",
    );
}

#[test]
fn a_broken_line_takes_only_itself_along() {
    finds_just_the_marked(
        "track hp = 1
on turn {
    if hp = 1 { # wrong
        hp += ) # wrong
    } else {
        hp = 2
    }
    hp = max(1 +* 2, # wrong
        hp,
        3)
    hp = (1 + 2 # wrong
    hp = d{1, *}; hp = 2 # wrong
    emit hit(1 1) # wrong
}
on hit(who) { }
} # wrong
rule last() = nothing # wrong
",
    );
}

#[test]
fn a_missing_brace_is_told_once() {
    finds_just_the_marked(
        "track hp = 1\non turn {\n  if hp { repeat 2 { # wrong\n    hp = 2\nrule f() = g # wrong",
    );
}

#[test]
fn a_formula_tells_each_unknown_name() {
    assert_eq!(term("max(a, 2d6 + b) + c").unwrap_err().all().len(), 3);
}

#[test]
fn a_file_of_nothing_but_mistakes_is_given_up_on() {
    for line in ["x +* 1\n", "x = y\n", "if * {\n"] {
        let fault = program(&format!("on turn {{\n{}}}", line.repeat(50_000))).unwrap_err();
        assert!(fault.all().len() <= 101, "{line}");
    }
}
