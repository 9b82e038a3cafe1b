//! Each mistake in a balance study is refused before any fight, with its place and a remedy.

use quintain_study::Options;

use super::{WEIGHING, try_load};
use crate::support::refusal;

#[track_caller]
fn assert_refused(start: &str, mistakes: &[(&str, &str)]) {
    for (mistake, expected) in mistakes {
        let message = refusal(try_load(&format!("{start}{mistake}"), &Options::default()));
        assert!(
            [expected, "--> test.toml:", "help:"].iter().all(|part| message.contains(part)),
            "{mistake}: {message}"
        );
    }
}

#[test]
fn a_faulty_tournament_is_refused() {
    let start = "rules.game = 'scales.rules'\ncharacters = { ann = {}, bo = {} }\n[tournament]\n";
    assert_refused(
        start,
        &[
            ("", "has no `entrants`"),
            ("entrants = ['ann']", "at least two"),
            ("entrants = ['ann', 'ann']", "entered twice"),
            ("entrants = ['anne', 'bo']", "did you mean `ann`"),
            ("entrants = 'field.csv'", "under [sheets]"),
            ("entrants = { gear = { hand = ['none'] } }", "`who`"),
            ("entrants = { who = 'ann', gear = { hand = [] } }", "has no items"),
            ("entrants = 'all'\nmax_rounds = 5", "under a [fight] heading"),
            ("entrants = 'all'\n[fight]\na = 'ann'", "take turns"),
            ("entrants = 'all'\n[worth]", "one file is one study"),
        ],
    );
}

#[test]
fn a_faulty_tuning_is_refused() {
    assert_refused(
        &format!("{WEIGHING}[tune]\n"),
        &[
            ("range = '1..9'", "has no `vary`"),
            ("vary = 'bo.grit'", "has no `range`"),
            ("vary = 'bo.gritt'\nrange = '1..9'", "did you mean `grit`"),
            ("vary = 'rules.game'\nrange = '1..9'", "cannot be tuned"),
            ("vary = 'bo.grit'\nrange = '1..9'\n[sweep]\nbo.grit = [1, 2]", "cannot be tuned"),
            ("vary = 'bo.grit'\nrange = '9..1'", "swap its ends"),
            ("vary = 'bo.grit'\nrange = '3..3'", "only one value"),
            ("vary = 'bo.grit'\nrange = '1..9'\nmetric = 'wins_a'", "did you mean `win_a`"),
            ("vary = 'bo.grit'\nrange = '1..9'\nmetric = 'rounds_mean'", "has no `target`"),
            ("vary = 'bo.grit'\nrange = '1..9'\nmetric = 'draw'\ntarget = 50", "write 0.5 for 50%"),
        ],
    );
}

#[test]
fn a_faulty_change_is_refused() {
    assert_refused(
        &format!("{WEIGHING}[worth]\n"),
        &[
            ("raise = 'mite'", "no stat called `mite`"),
            ("raise = ['grit', 'grit']", "two rows"),
            ("raise = { grit = 0.5 }", "a whole number"),
            ("changes.tough = 12", "the keys that this change sets"),
            ("changes.tough = { grit = '+2' }", "raise = { grit = 2 }"),
            ("changes.tough = { grit = +2 }", "raise = { grit = 2 }"),
            ("price = 'gold'", "no stat called `gold`"),
        ],
    );
}

#[test]
fn a_faulty_check_or_precision_is_refused() {
    assert_refused(
        &format!("{WEIGHING}sweep.bo.grit = [5, 10]\n[[expect]]\n"),
        &[
            ("says = 'It is fair.'", "has no `that`"),
            ("that = 'wina < 0.6'", "did you mean `win_a`"),
            ("that = 'win_a'", "not a condition"),
            ("that = 'win_a < 60'", "write 0.6 or 60%"),
            ("that = 'win_a < d6'", "cannot hold dice"),
            ("that = 'win_a < 0.6'\nwhere = { bo.grit = 7 }", "bo.grit"),
            ("that = 'win_a < 0.6'\ntable = 'ratings'", "no table called `ratings`"),
            ("that = 'x < 0.6'\nfigures.x = { column = 'win_a', take = 'median' }", "`mean`"),
        ],
    );
    assert_refused(WEIGHING, &[("precision = 0.01", "both say when to stop")]);
    assert_refused(&WEIGHING.replace("fights = 4000", ""), &[("precision = 5", "cannot be 5")]);
}
