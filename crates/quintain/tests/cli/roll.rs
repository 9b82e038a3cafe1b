//! `quintain roll`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn json_has_the_mean_and_every_outcome_of_each_expression() {
    let rolls = Sandbox::new().ok("roll 2d2 'd4 > 1' --format json").json();
    let outcomes = json!([{"value": 2, "p": 0.25}, {"value": 3, "p": 0.5}, {"value": 4, "p": 0.25}]);
    let sum = json!({"expression": "2d2", "method": "exact", "mean": 3.0, "sd": 0.5f64.sqrt(), "outcomes": outcomes});
    assert_eq!(rolls[0], sum);
    assert_eq!(rolls[1]["outcomes"], json!([{"value": 0, "p": 0.25}, {"value": 1, "p": 0.75}]));
}

#[test]
fn labels_and_lists_are_results_with_no_mean() {
    let rolls = Sandbox::new().ok("roll 'if d2 == 1 then \"miss\" else [2d1, 0.5]' --format json").json();
    assert_eq!(rolls[0]["outcomes"], json!([{"value": "miss", "p": 0.5}, {"value": [2, 0.5], "p": 0.5}]));
    assert!(rolls[0]["mean"].is_null());
}

#[test]
fn csv_has_a_row_for_each_outcome_and_keeps_text_as_text() {
    let printed = Sandbox::new().ok("roll -d2 '\"=1+1\"' --format csv");
    printed.prints("'-d2,-2,,0.5,1.0,0.5,0.5,0.5,-1.5,0.5,exact\n").prints(",,'=1+1,1.0,,,");
}

#[test]
fn a_sampled_roll_says_so_and_gives_intervals_that_hold_the_truth() {
    let (sandbox, command) = (Sandbox::new(), "roll '(d1000000 + d1000000) mod 2' --rolls 5000");
    sandbox.ok(command).prints("sampled from 5,000 rolls").prints("% ±");
    let roll = &sandbox.ok(&format!("{command} --format json")).json()[0];
    assert_eq!((&roll["method"], &roll["rolls"]), (&json!("sampled"), &json!(5000)));
    let holds_half = |low: &serde_json::Value, high: &serde_json::Value| {
        (low.as_f64().unwrap()..high.as_f64().unwrap()).contains(&0.5)
    };
    assert!(holds_half(&roll["mean_low"], &roll["mean_high"]));
    assert!(holds_half(&roll["outcomes"][0]["p_low"], &roll["outcomes"][0]["p_high"]));
}

#[test]
fn only_a_certainty_is_shown_as_100_percent() {
    let sandbox = Sandbox::new();
    sandbox.ok("roll 'd10000 > 3'").prints("true 99.97% of the time");
    assert!(!sandbox.ok("roll '100d6 > 100'").stdout.contains("100%"));
    let table = sandbox.ok("roll 30d6 --all --show at-least").stdout;
    assert_eq!(table.matches("100%").count(), 1);
}

#[test]
fn a_long_table_is_gathered_into_ranges_that_still_add_up() {
    let table = Sandbox::new().ok("roll 100d6 --show exactly").prints(" or less").prints("346 to 350").stdout;
    let shares: Vec<f64> =
        table.split_whitespace().filter_map(|word| word.strip_suffix('%')?.parse().ok()).collect();
    assert!(shares.len() < 70 && (shares.iter().sum::<f64>() - 100.0).abs() < 0.1, "{table}");
}

#[test]
fn several_expressions_share_one_figure() {
    let sandbox = Sandbox::new();
    sandbox.ok("roll 3d6 4d6kh3 --plot both.svg");
    assert!(["3d6", "4d6kh3"].iter().all(|name| sandbox.read("both.svg").contains(name)));
    sandbox.ok("roll 3d6 --show at-least --plot one.PNG");
    assert!(sandbox.files(".")["one.PNG"].starts_with(b"\x89PNG"));
}

#[test]
fn mistakes_are_refused_before_anything_is_printed() {
    let sandbox = Sandbox::new();
    let mistakes = [
        ("roll 2d6 d1!", "never end"),
        ("roll 2d6 + 1", "quintain roll \"2d6 + 1\""),
        ("roll 2d6 --plot odds.jpg", ".png or .svg"),
        ("roll 'faces(2d6)' --show at-least", "no order"),
    ];
    for (command, complaint) in mistakes {
        assert_eq!(sandbox.run(command).exits(2).complains(complaint).stdout, "");
    }
    sandbox.write("taken", "a file, not a folder");
    sandbox.run("roll 2d6 --plot taken/odds.svg").exits(3);
}
