//! Choices that are left to the engine, against closed forms, published values and searches of their own.

mod forms;
mod knowledge;
mod known;
mod search;

use std::sync::atomic::{AtomicU32, Ordering};

use quintain_engine::{Compiled, Findings, Goal, Method, Stop, Way, solve, trace};

use crate::game::Game;

fn text(stop: Stop) -> String {
    match stop {
        Stop::Fault(fault) => fault.to_string(),
        Stop::Interrupted => "interrupted".into(),
    }
}

fn score(findings: &Findings) -> f64 {
    findings.endings.iter().map(|(ending, share)| ending.outcome.score() * share).sum()
}

impl Game {
    fn exactly(&self) -> Findings {
        solve(&self.setup, &|_| true).unwrap_or_else(|stop| panic!("{}\n{}", text(stop), self.rules))
    }

    fn played(&self, fights: u64) -> Findings {
        let played = Compiled::new(&self.setup).unwrap().run(1, 0..fights, &|_| true);
        played.unwrap_or_else(|stop| panic!("{}\n{}", text(stop), self.rules)).findings()
    }

    fn refused(&self) -> String {
        text(solve(&self.setup, &|_| true).unwrap_err())
    }

    /// Side a's score under best play. Native code, the interpreter and traces must all play that way.
    fn best_score(&self) -> f64 {
        let exact = score(&self.exactly());
        let each = |way| Compiled::new(&self.setup).unwrap().with_way(way).each(1, 0..3_000).map_err(text);
        let fights = each(Way::Native).unwrap_or_else(|fault| panic!("{fault}\n{}", self.rules));
        assert!(fights == each(Way::Interpreter).unwrap(), "{}", self.rules);
        assert_eq!(trace(&self.setup, 1, 7).unwrap().end.unwrap(), fights[7], "{}", self.rules);
        let sampled = fights.iter().map(|fight| fight.ending.outcome.score()).sum::<f64>() / 3_000.0;
        assert!((sampled - exact).abs() < 0.04, "{sampled} sampled and {exact} exactly\n{}", self.rules);
        exact
    }

    fn goal(mut self, squad: usize, text: &str, is_highest: bool) -> Self {
        let (side, reading) = (self.setup.squads[squad].side, self.reading(squad, text));
        self.setup.gauges.push(quintain_engine::Gauge::Reading(reading.clone()));
        self.setup.best.goals[side as usize] = Some(Goal { reading, is_highest });
        self
    }

    /// Lets the first squad choose a stat for a goal. Gives whether that could be solved soon enough to be compared.
    pub(crate) fn compare_with_fixed(
        mut self,
        stat: &str,
        options: [&str; 3],
        goal: &str,
    ) -> Result<bool, String> {
        (self.setup.gauges, self.setup.records) = Default::default();
        self.setup.best.method = Some(Method::Solved);
        let with = |text: &str| {
            let mut game = self.clone().goal(0, goal, true);
            let stat = game.setup.program.stat_named(stat).unwrap();
            game.setup.squads[0].stats[stat] = Some(game.formula(text, quintain_lang::Purpose::Stat));
            game
        };
        let mean = |game: &Game| {
            let looks = AtomicU32::new(0);
            solve(&game.setup, &|_| looks.fetch_add(1, Ordering::Relaxed) < 3_000)
                .map(|found| found.gauges[0].unwrap().mean)
        };
        let game = with(&format!("best({})", options.join(", ")));
        let best = match mean(&game).map_err(text) {
            Err(fault) if fault.contains("did not foresee") => return Err(fault),
            Ok(best) if Compiled::new(&game.setup).unwrap().dump().contains("choose") => best,
            _ => return Ok(false),
        };
        for way in [Way::Native, Way::Interpreter] {
            let played = Compiled::new(&game.setup)
                .unwrap()
                .with_way(way)
                .run(1, 0..1_000, &|_| true)
                .map_err(text)?;
            let sampled = played.findings().gauges[0].unwrap();
            if (sampled.mean - best).abs() > sampled.sd / 6.0 + 0.02 {
                return Err(format!("{way:?} comes to {} and not {best}", sampled.mean));
            }
        }
        match options.into_iter().find(|option| mean(&with(option)).is_ok_and(|fixed| fixed > best + 1e-7)) {
            Some(option) => Err(format!("always {option} beats {best}")),
            None => Ok(true),
        }
    }

    fn learning(mut self, practice: Option<u64>) -> Self {
        (self.setup.best.method, self.setup.best.practice) = (Some(Method::Learned), practice);
        self
    }
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-9, "{found} should be {wanted}");
}
