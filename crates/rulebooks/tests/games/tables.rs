//! Lookup tables from a sheet.

use quintain_study::{Options, Study};

/// The solved mean of a look-up, or what is wrong.
fn looked_up(declaration: &str, sheet: &str, formula: &str) -> Result<f64, String> {
    let folder = tempfile::tempdir().unwrap();
    let rules = format!("table chart{declaration}\ntrack x = 0\non turn {{ x = {formula} }}");
    std::fs::write(folder.path().join("game.rules"), rules).unwrap();
    std::fs::write(folder.path().join("chart.csv"), sheet).unwrap();
    let text = "rules.game = 'game.rules'\nsheets.tables.chart = 'chart.csv'\ncharacters = { hero = {}, foe = {} }\n\
                fight = { a = 'hero', b = 'foe', rounds = 1 }\nmetrics.x = 'hero.x'";
    let options = Options { exact: true, ..Options::default() };
    let study = Study::from_text("test", text, folder.path(), &options).map_err(|fault| fault.to_string())?;
    let results = study.run(&|_| true).map_err(|stop| format!("{stop:?}"))?.0;
    Ok(results.tables["summary"].number("x", 0).unwrap())
}

#[track_caller]
fn gives(declaration: &str, sheet: &str, formula: &str, mean: f64) {
    let found = looked_up(declaration, sheet, formula).unwrap_or_else(|fault| panic!("{fault}"));
    assert!((found - mean).abs() < 1e-9, "{found} is not {mean}");
}

const RESULTS: &str =
    "Combat results\n\nDie,1:2,1:1,3:2,3:1\n1 or less,AE,AE,1/1,DR\n2–4,AE,-,DR,DE\n5+,EX,DR,DE,DE\n";

#[test]
fn odds_and_rolls_lead_to_the_last_label_that_they_reach() {
    let declaration = "(roll, odds): word = 'NE'";
    gives(declaration, RESULTS, "chart(d6, 2.9) == 'DR'", 0.5);
    gives(declaration, RESULTS, "chart(d6 - 2, 3 / 2) == '1/1'", 0.5);
    gives(declaration, RESULTS, "chart(d6, 0.1) == 'EX'", 2.0 / 6.0);
    gives(declaration, RESULTS, "chart(d6, 1) == 'NE'", 0.5);
    gives(declaration, RESULTS, "chart(d6 + 10, 99) == 'DE'", 1.0);
}

#[test]
fn cells_may_be_dice_or_fractions_and_labels_words() {
    let wounds = "d100;Damage\n01-50;0\n51-90;1d6\n91-00;2d6 + 1\n";
    gives("(roll)", wounds, "chart(d100)", 0.4 * 3.5 + 0.1 * 8.0);
    gives("(class)", "Class,Save\nThief,13\nMonster,12\n", "chart('monster')", 12.0);
    let types = ",Fire,Water,Grass\nFire,1/2,1/2,2\nWater,2,1/2,1/2\nGrass,1/2,2,1/2\n";
    gives("(blow, hide)", types, "chart(d{'fire', 'Water'}, 'grass')", 1.25);
}

#[test]
fn a_faulty_table_or_key_is_refused() {
    let refuses = |declaration, sheet, formula, cause: &str| {
        let fault = looked_up(declaration, sheet, formula).unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    };
    refuses("(roll)", "Roll,Hits\n1-3,0\n3-6,1\n", "chart(d6)", "overlap");
    refuses("(roll)", "Roll,Hits\n1-2,0\n5-6,1\n", "chart(d6)", "gap");
    refuses("(roll, odds): word", RESULTS, "chart(1, 1) == 'AE'", "nothing under `1:1`");
    refuses("(roll, odds) = 0", RESULTS, "chart(1, 1)", "`: word`");
    refuses("(hide)", "Hide,Soak\nfur,1\nscales,2\n", "chart('skin')", "a word that it lacks");
}
