//! Text past a limit is refused, and text just inside one fits a small stack.

use quintain_lang::{Diagnostic, dice_term};

use crate::{program, span, term};

/// Rayon's workers and Rust's tests get 2 MB. Half is left for whoever calls the parser.
fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

fn nest(opening: &str, core: &str, closing: &str, times: usize) -> String {
    format!("{}{core}{}", opening.repeat(times), closing.repeat(times))
}

#[track_caller]
fn refused<T>(result: Result<T, Diagnostic>, cause: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(cause) && message.len() < 1_500, "{message}");
}

const NESTED: [(&str, &str); 12] = [
    ("(", ")"),
    ("[", "]"),
    ("abs(", ")"),
    ("pierce(2d6, ", ")"),
    ("d(", ")"),
    ("d{", "}"),
    ("2d6kh(", ")"),
    ("-", ""),
    ("not ", ""),
    ("1^", ""),
    ("if 1 then ", " else 1"),
    ("count(", " for x in d6)"),
];

const CHAINED: [(&str, &str); 6] = [
    ("1+", ""),
    ("d6 and ", ""),
    ("", "kh1"),
    ("", " + 1 each"),
    ("if 1 then 1 else ", ""),
    ("let x = 1; ", ""),
];

#[test]
fn deep_nesting_is_refused() {
    on_a_small_stack(|| {
        for (opening, closing) in NESTED {
            refused(term(&nest(opening, "d6", closing, 30_000)), "nested more than 50 deep");
            term(&nest(opening, "d6", closing, 50)).unwrap();
        }
        for opening in ["if 1 {", "repeat 2 {", "as me {", "for x in 2..3 if x {", "if 1 {} else {"] {
            let handler =
                |depth| program(&format!("on turn {{ {} }}", nest(opening, "end turn", "}", depth)));
            refused(handler(30_000), "nested more than 50 deep");
            handler(50).unwrap();
        }
    });
}

#[test]
fn long_chains_are_refused() {
    on_a_small_stack(|| {
        for (before, after) in CHAINED {
            refused(term(&nest(before, "d6", after, 30_000)), "more than 150 steps");
            term(&nest(before, "d6", after, 150)).unwrap();
            program(&format!("rule f() = {}", nest(before, "(2 * d6kh1)d6", after, 150))).unwrap();
        }
        refused(term(&nest("d6 + ", "d6", "", 151)), "more than 150 steps");
        let ladder = |rungs| program(&format!("on turn {{ {} {{}} }}", "if 1 {} else ".repeat(rungs)));
        refused(ladder(30_000), "more than 150 steps");
        ladder(150).unwrap();
    });
}

#[test]
fn calls_may_go_only_so_deep_and_come_to_only_so_much() {
    fn rules(count: usize, body: &str) -> Result<(), Diagnostic> {
        let rule = |n: usize| format!("rule r{n}() = {}\n", body.replace("next", &format!("r{}()", n + 1)));
        program(&format!("{}rule r{count}() = 1", (0..count).map(rule).collect::<String>())).map(drop)
    }
    on_a_small_stack(|| {
        rules(32, "next").unwrap();
        refused(rules(900, "next"), "more than 32 rules");
        refused(rules(30, "next + next"), "more than 200000 operations");
        refused(rules(5, &nest("", "next", "+1", 100)), "more than 320 steps deep");
    });
}

#[test]
fn values_and_ranges_cannot_multiply_without_bound() {
    fn values(count: usize, body: &str) -> Result<(), Diagnostic> {
        let value = |n: usize| (format!("v{n}"), span(&body.replace("next", &format!("v{}", n + 1))));
        let values: Vec<_> = (0..count).map(value).chain([(format!("v{count}"), span("1"))]).collect();
        dice_term(&span("v0"), &values).map(drop)
    }
    on_a_small_stack(|| {
        values(150, "next + 1").unwrap();
        refused(values(500, "next"), "more than 320 steps deep");
        refused(values(60, "next + next"), "more than 200000 operations");
        refused(term(&nest("[", "1", " for i in 1..1000]", 5)), "more than 200000 operations");
    });
}

#[test]
fn oversized_text_names_and_numbers_are_refused() {
    refused(program(&"# filler\n".repeat(120_000)), "more than 1000000 bytes");
    refused(program(&"measure m\n".repeat(1_001)), "more than 1000 declarations");
    refused(program(&format!("on turn {{ {} }}", "let x = 1;".repeat(501))), "more than 500 names");
    refused(term(&"x".repeat(100_000)), "longer than 100 characters");
    refused(term(&format!("[{}]", "1,".repeat(30_000))), "more than 1000 items");
    refused(term("[1..1000000000]"), "more than 1000 numbers");
    for number in ["9".repeat(100_000), "d9223372036854775808".to_owned(), "1e999".to_owned()] {
        refused(term(&number), "too large");
    }
}
