//! Scenarios that would fill the memory are refused before they do.

use quintain_study::{Options, Stop, Study};

use crate::support::{bundle, load, refusal, sound};

fn fault(study: &Study) -> String {
    match study.run(&|_| true) {
        Err(Stop::Fault(fault)) => fault.to_string(),
        _ => panic!("it was not refused"),
    }
}

#[test]
fn a_sweep_of_huge_dice_is_refused() {
    let study = load("roll.expression = 'd250000 + k'\nsweep.k = '1..10'");
    assert!(fault(&study).contains("in a sweep, the limit is 200,000"));
}

#[test]
fn records_are_refused_by_the_steps_that_are_played_and_the_values_that_they_take() {
    let study = |records: usize, heading: &str| {
        let records: Vec<String> =
            (0..records).map(|record| format!("r{record} = 'a.x + {record}'")).collect();
        let scenario = format!(
            "rules.own = 'own.rules'\ncharacters.ann = {{}}\n{heading}\nrecord = {{ {} }}",
            records.join(", ")
        );
        let rules = b"track x = 0\ndown when x > 9999\non step { me.x = d9999 }\non turn { enemy.x += 5000 }";
        sound(Study::from_bundle(&bundle(scenario.as_bytes(), &[("own.rules", rules)]), &Options::default()))
    };
    for (records, steps) in [(200, 100_000), (10, 1_000)] {
        let timeline = study(records, &format!("[timeline]\nwho = 'ann'\nsteps = {steps}"));
        assert!(fault(&timeline).contains("the limit is 30 million"));
    }
    let mut progress = Default::default();
    let short = study(200, "[fight]\na = 'ann'\nb = 'ann'\nmax_rounds = 100_000");
    short.advance(0, &mut progress, 100, &|_| true).expect("its fights end in the second round");
    assert_eq!(progress.fights(), 100);
}

#[test]
fn a_long_rule_file_in_many_combinations_is_refused_before_it_is_linked() {
    let mut files =
        vec![("long.rules".to_string(), format!("{}rule broken(x) = missing", "# a remark\n".repeat(9_000)))];
    let mut scenario =
        "rules.game = 'long.rules'\ncharacters.ann = {}\nfight = { a = 'ann', b = 'ann' }\n[sweep]\n"
            .to_string();
    for slot in ["x", "y", "z"] {
        let names: Vec<String> = (0..10).map(|choice| format!("{slot}{choice}.rules")).collect();
        scenario += &format!("rules.{slot} = {names:?}\n");
        files.extend(names.into_iter().map(|name| (name, format!("stat {slot} = 1"))));
    }
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
    let study = Study::from_bundle(&bundle(scenario.as_bytes(), &files), &Options::default());
    assert!(refusal(study).contains("bytes of rules, over all combinations"));
}
