//! The questions about single rolls in `questions.txt`. Those about whole fights need the binary.

use std::collections::BTreeMap;

use crate::odds;

/// A fraction, or a decimal that is good to six places.
fn figure(text: &str) -> (f64, f64) {
    match text.split_once('/') {
        Some((top, bottom)) => (top.parse::<f64>().unwrap() / bottom.parse::<f64>().unwrap(), 1e-12),
        None => (text.parse().unwrap(), 1e-6),
    }
}

#[test]
fn every_question_about_one_roll_gets_the_right_answer_exactly() {
    assert_answers(include_str!("questions.txt"), 18);
}

#[test]
fn further_questions_of_the_same_sort_need_no_special_cases() {
    assert_answers(include_str!("more-questions.txt"), 14);
}

fn assert_answers(file: &str, how_many: usize) {
    let questions: Vec<&str> = file.split("\n\n").skip(1).collect();
    assert_eq!(questions.len(), how_many);
    for roll in questions.iter().flat_map(|question| question.split("\nroll ").skip(1)) {
        let (expression, answer) = roll.split_once('\n').unwrap();
        let right: BTreeMap<&str, &str> =
            answer.trim().split([';', '\n']).map(|pair| pair.trim().split_once(": ").unwrap()).collect();
        let odds = odds(expression);
        let ours: BTreeMap<String, f64> = match right.contains_key("mean") {
            true => [("mean".to_owned(), odds.mean().unwrap())].into(),
            false => odds.outcomes.iter().map(|(value, chance)| (value.to_string(), *chance)).collect(),
        };
        assert!(ours.keys().eq(right.keys()), "{expression} gives {ours:?}");
        for (outcome, ours) in ours {
            let (right, tolerance) = figure(right[outcome.as_str()]);
            assert!((ours - right).abs() < tolerance, "{expression}: {outcome} is {ours}, not {right}");
        }
    }
}
