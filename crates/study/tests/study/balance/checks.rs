//! `[[expect]]` and `[[claim]]`, where Ann's win rates are known to be 1/4, 1/2 and 3/4.

use quintain_study::{Options, Verdict};

use super::{WEIGHING, assert_column, judged, messages, solved};
use crate::support::{set, texts};

fn scenario(checks: &str) -> String {
    format!("{WEIGHING}values.limit = 0.6\nsweep.ann.grit = [5, 15, 45]\n{checks}")
        .replace("bo = {}", "bo = { grit = 15 }")
}

/// Each check's verdict, and what the run says.
#[track_caller]
fn check(checks: &str, options: &Options) -> (String, Verdict) {
    let (results, verdict) = judged(&scenario(checks), options);
    (texts(&results.tables["checks"], "verdict").join(", "), verdict)
}

#[test]
fn a_failure_names_the_cells_that_fail_and_no_others() {
    let (ruling, verdict) = check("[[expect]]\nthat = 'win_a < 0.6'", &set(&[]));
    let message = messages(&verdict.failures);
    assert!(
        ruling == "refuted" && message.contains("1 of 3 cases") && message.contains("ann.grit = 45:"),
        "{message}"
    );
    assert!(!message.contains("ann.grit = 15"));
}

#[test]
fn a_filter_may_be_a_condition_a_value_a_list_or_a_range() {
    for filter in
        ["'ann.grit < 20'", "{ ann.grit = 15 }", "{ ann.grit = [5, 15] }", "{ 'ann.grit' = '1..20' }"]
    {
        let (ruling, verdict) =
            check(&format!("[[expect]]\nthat = 'win_a < limit'\nwhere = {filter}"), &set(&[]));
        assert!(ruling == "holds" && verdict.failures.is_empty() && verdict.warnings.is_empty(), "{filter}");
    }
}

#[test]
fn a_bound_within_the_noise_is_too_close_to_call_until_the_fight_is_solved() {
    let checks = "[[expect]]\nthat = 'win_a <= 0.5'\n[[expect]]\nthat = 'win_a < 0.499'";
    let only = ["ann.grit=15"];
    let (rulings, verdict) = check(checks, &set(&only));
    assert_eq!((rulings.as_str(), verdict.failures.len()), ("too close to call, too close to call", 0));
    assert!(messages(&verdict.warnings).contains("too close to call"));
    assert_eq!(check(checks, &Options { exact: true, ..set(&only) }).0, "holds, refuted");
}

#[test]
fn luck_does_not_fail_a_true_expectation_among_many_cells() {
    let scenario = format!("{WEIGHING}[[expect]]\nthat = 'win_a == 0.5'");
    let (results, verdict) = judged(&scenario, &set(&["sweep.seed=1..100", "fights=400"]));
    let missed = super::estimates(&results.tables["summary"], "win_a").iter().any(|win| !win.covers(0.5));
    assert!(missed && verdict.failures.is_empty());
}

#[test]
fn an_expectation_that_checks_nothing_fails() {
    for rest in ["that = 'win_a < 0.6'\nwhere = 'ann.grit > 99'", "that = 'method < 0.6'"] {
        let (_, verdict) = check(&format!("[[expect]]\n{rest}"), &set(&[]));
        assert!(messages(&verdict.failures).contains("cannot be checked"), "{rest}");
    }
}

#[test]
fn a_claim_compares_figures_from_several_cells_and_never_fails_the_run() {
    let figures = "figures.best = { column = 'win_a', take = 'max' }\n\
                   figures.weak = { column = 'survival', table = 'characters', where = { ann.grit = 5, side = 'a' } }";
    let claims = format!(
        "[[claim]]\nthat = 'best / weak > 2'\n{figures}\n[[claim]]\nthat = 'best - weak > 0.6'\n{figures}"
    );
    let (rulings, verdict) = check(&claims, &set(&[]));
    assert_eq!((rulings.as_str(), verdict.failures.len()), ("holds, refuted", 0));
    assert_column(
        &solved(&scenario(&claims), &[]).tables["check_figures"],
        "value",
        &[3.0, 0.75, 0.25, 0.5, 0.75, 0.25],
    );
}

#[test]
fn each_judges_a_claim_once_for_every_value_of_a_column() {
    let claim = "[[claim]]\nthat = 'ann > bo'\ntable = 'characters'\neach = 'ann.grit'\n\
                 figures.ann = { column = 'survival', where = { side = 'a' } }\n\
                 figures.bo = { column = 'survival', where = { side = 'b' } }";
    let checks = &judged(&scenario(claim), &set(&[])).0.tables["checks"];
    assert_eq!(["held", "refuted", "too_close"].map(|column| texts(checks, column)), [["1"]; 3]);
}

#[test]
fn a_ratio_to_a_figure_that_may_be_zero_is_not_judged() {
    let checks = "[[claim]]\nthat = 'win_a / (win_b - 0.5) < 1'\nwhere = { ann.grit = 15 }";
    assert_eq!(check(checks, &set(&[])).0, "too close to call");
}
