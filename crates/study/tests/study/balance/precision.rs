//! `precision` in place of `fights`.

use quintain_study::Progress;

use super::{WEIGHING, estimates, sampled, try_load};
use crate::support::{set, sound};

#[test]
fn each_cell_stops_soon_after_its_win_rate_is_precise_enough() {
    let summary = &sampled(WEIGHING, &["precision=0.005", "sweep.bo.grit=[10, 90, 490]"]).tables["summary"];
    for (row, (win, chance)) in estimates(summary, "win_a").into_iter().zip([0.5, 0.1, 0.02]).enumerate() {
        let needed = chance * (1.0 - chance) * (1.96_f64 / 0.005).powi(2);
        let played = summary.number("fights", row).expect("it is sampled");
        assert!(win.half_width() <= 0.005 && (0.75..1.35).contains(&(played / needed)), "{win:?} {played}");
    }
}

#[test]
fn where_a_run_is_broken_off_does_not_change_where_it_stops() {
    let study = sound(try_load(WEIGHING, &set(&["precision=0.01", "bo.grit=40"])));
    let played_in_steps = |step: usize| {
        let mut progress = Progress::default();
        for until in (0..20_000).step_by(step).chain([u64::MAX]) {
            study.advance(0, &mut progress, until, &|_| true).expect("it runs");
        }
        progress
    };
    assert_eq!(played_in_steps(777), played_in_steps(20_000));
}
