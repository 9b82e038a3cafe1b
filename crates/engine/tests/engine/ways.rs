//! Runs a game in every way there is, and holds each to the same answer.

use std::sync::atomic::{AtomicU32, Ordering};

use quintain_engine::{Average, Compiled, Ending, Findings, Gauge, Isa, Outcome, Stop, Way, solve, trace};

use crate::game::Game;
use crate::reference;

const SEED: u64 = 11;
const REFERENCE_FIGHTS: u64 = 5000;
const SAMPLED_FIGHTS: u64 = 40_000;
/// More than one instruction works on, so that fights move between stretches.
const COMPARED_FIGHTS: u64 = 1300;
/// With more fighters than this, a trace is long and a solution hopeless.
const CROWD: usize = 40;
/// How many standard errors a sampled figure may be out.
const TOLERANCE: f64 = 5.0;

/// How many games each way has played to the end, and how many were solved.
#[derive(Debug, Default)]
pub(crate) struct Coverage {
    pub ways: [u64; Way::ALL.len()],
    pub solved: u64,
}

fn fault(stop: Stop) -> String {
    match stop {
        Stop::Fault(fault) => fault.to_string(),
        Stop::Interrupted => "interrupted".into(),
    }
}

/// Whether a figure is what it should be, given the spread of one fight and how many fights define it.
fn is_near(found: f64, expected: f64, sd: f64, fights: Option<f64>) -> bool {
    let error = fights.map_or(0.0, |fights| TOLERANCE * sd / fights.sqrt());
    (found - expected).abs() <= error + 1e-9 * expected.abs().max(1.0)
}

fn fights(found: &Findings, share: f64) -> Option<f64> {
    found.fights.map(|fights| fights as f64 * share)
}

/// The mean of a number that follows from a fight's ending.
fn over_endings(found: &Findings, of: impl Fn(Ending) -> f64) -> Average {
    let mean = |of: &dyn Fn(Ending) -> f64| {
        found.endings.iter().map(|&(ending, share)| of(ending) * share).sum::<f64>()
    };
    let centre = mean(&of);
    Average { share: 1.0, mean: centre, sd: mean(&|ending| (of(ending) - centre).powi(2)).sqrt() }
}

/// Every figure of some findings, by name.
fn figures(found: &Findings) -> Vec<(String, Option<Average>)> {
    let outcomes = [Outcome::WinA, Outcome::WinB, Outcome::Draw, Outcome::Timeout].map(|outcome| {
        (format!("{outcome:?}"), over_endings(found, |ending| (ending.outcome == outcome).into()))
    });
    let first = over_endings(found, |ending| ending.first.map_or(0.0, |side| side as u8 as f64 * 2.0 - 1.0));
    let others =
        [("first".into(), first), ("rounds".into(), over_endings(found, |ending| ending.rounds.into()))];
    let gauges = found.gauges.iter().enumerate().map(|(gauge, average)| (format!("gauge {gauge}"), *average));
    let bands = found.records.iter().flat_map(|bands| (0..12).map(|round| (round, bands.get(round))));
    let bands = bands.map(|(round, band)| {
        (
            format!("record in round {round}"),
            band.map(|band| Average { share: band.share, mean: band.mean, sd: band.sd }),
        )
    });
    outcomes
        .into_iter()
        .chain(others)
        .map(|(name, figure)| (name, Some(figure)))
        .chain(gauges)
        .chain(bands)
        .collect()
}

impl Game {
    /// Plays it in every way and on each instruction set, and traces a few fights. All must be the same.
    pub(crate) fn sampled(&self, fights: u64, coverage: &mut Coverage) -> Result<Findings, String> {
        let compiled = || Compiled::new(&self.setup).map_err(|fault| fault.to_string());
        let (chosen, compared) = (compiled()?, 0..fights.min(COMPARED_FIGHTS));
        let tally = chosen.run(SEED, 0..fights, &|_| true).map_err(fault)?;
        let some = chosen.each(SEED, compared.clone()).map_err(fault)?;
        let tallied = chosen.run(SEED, compared.clone(), &|_| true).map_err(fault)?;
        for way in Way::ALL {
            let is_lanes = matches!(way, Way::Lanes8 | Way::Lanes16);
            for (number, isa) in
                Isa::available().into_iter().take(if is_lanes { usize::MAX } else { 1 }).enumerate()
            {
                let forced = compiled()?.with_way(way).with_isa(isa);
                if forced.each(SEED, compared.clone()).map_err(fault)? != some {
                    return Err(format!("{way:?} differs on {}", isa.name()));
                } else if forced.run(SEED, compared.clone(), &|_| true).map_err(fault)? != tallied {
                    return Err(format!("{way:?} tallies differently on {}", isa.name()));
                } else if !forced.has_played(way) {
                    break;
                }
                coverage.ways[way as usize] += u64::from(number == 0);
            }
        }
        for (fight, result) in (0..if self.is_crowd() { 1 } else { 6 }).zip(&some) {
            let traced = trace(&self.setup, SEED, fight).and_then(|story| story.end).unwrap();
            if traced != *result {
                return Err(format!("fight {fight} is traced as {traced:?}, not {result:?}"));
            }
        }
        Ok(tally.findings())
    }

    fn is_crowd(&self) -> bool {
        self.setup.squads.iter().map(|squad| squad.count).sum::<usize>() > CROWD
    }

    fn die_by_die(&self, fights: u64) -> Result<Findings, String> {
        reference::run(&self.setup, SEED, fights).map_err(|fault| fault.to_string())
    }

    pub(crate) fn solved(&self) -> Result<Findings, String> {
        solve(&self.setup, &|_| true).map_err(fault)
    }

    fn results(&self) -> [(&'static str, Result<Findings, String>); 3] {
        [
            ("reference", self.die_by_die(REFERENCE_FIGHTS)),
            ("sampled", self.sampled(SAMPLED_FIGHTS, &mut Coverage::default())),
            ("exact", self.solved()),
        ]
    }

    pub(crate) fn each_way(&self, check: impl Fn(&str, &Findings)) {
        for (way, result) in self.results() {
            check(way, &result.unwrap_or_else(|fault| panic!("{way}: {fault}")));
        }
    }

    /// Checks the mean of a formula, read for the first fighter when the fight is over.
    pub(crate) fn gives(&self, formula: &str, mean: f64) -> &Self {
        self.gauges(Gauge::Reading(self.reading(0, formula)), mean)
    }

    /// The same, for a game too large to solve, in which every fight gives that value.
    pub(crate) fn sampled_gives(&self, formula: &str, value: f64) {
        let game = self.clone().gauge(Gauge::Reading(self.reading(0, formula)));
        for found in [game.die_by_die(3), game.sampled(3, &mut Coverage::default())] {
            assert_eq!(found.unwrap().gauges, [Some(Average { share: 1.0, mean: value, sd: 0.0 })]);
        }
    }

    pub(crate) fn gauges(&self, gauge: Gauge, mean: f64) -> &Self {
        self.clone().gauge(gauge.clone()).each_way(|way, found| {
            let average = found.gauges[0].unwrap();
            let near = is_near(average.mean, mean, average.sd, fights(found, average.share));
            assert!(near, "{way} gives {}, not {mean}:\n{}", average.mean, self.rules);
        });
        self
    }

    pub(crate) fn share(&self, counts: impl Fn(Ending) -> bool, share: f64) -> &Self {
        self.each_way(|way, found| self.check_endings(way, found, |ending| counts(ending).into(), share));
        self
    }

    /// Checks the shares of wins for a, wins for b, draws and timeouts, and the mean number of rounds.
    pub(crate) fn ends(&self, shares: [f64; 4], rounds: f64) -> &Self {
        self.each_way(|way, found| {
            for (outcome, share) in shares.into_iter().enumerate() {
                self.check_endings(way, found, |ending| (ending.outcome as usize == outcome).into(), share);
            }
            self.check_endings(way, found, |ending| ending.rounds.into(), rounds);
        });
        self
    }

    fn check_endings(&self, way: &str, found: &Findings, of: impl Fn(Ending) -> f64, expected: f64) {
        let Average { mean, sd, .. } = over_endings(found, of);
        let near = is_near(mean, expected, sd, fights(found, 1.0));
        assert!(near, "{way} gives {mean}, not {expected}: {:?}\n{}", found.endings.first(), self.rules);
    }

    /// Checks that every way stops with a message that names the cause and shows the place.
    pub(crate) fn fails(&self, cause: &str, place: &str) {
        for (way, result) in self.clone().gauge(Gauge::Reading(self.reading(0, "x"))).results() {
            let message = result.err().unwrap_or_else(|| panic!("{way} does not fail:\n{}", self.rules));
            assert!(message.contains(cause) && message.contains(place), "{way}: {message}");
        }
    }

    pub(crate) fn agrees(&self, reference_fights: u64) {
        self.agreement(reference_fights, &mut Coverage::default())
            .unwrap_or_else(|difference| panic!("{difference}\n{}", self.rules));
    }

    /// Holds the engine's fights against the reference's, and against the solution if it is quickly found.
    pub(crate) fn agreement(&self, reference_fights: u64, coverage: &mut Coverage) -> Result<(), String> {
        let sampled = self.sampled(reference_fights * 8, coverage)?;
        compare(
            self,
            &sampled,
            &self.die_by_die(reference_fights).map_err(|fault| format!("reference: {fault}"))?,
        )?;
        if self.is_crowd() {
            return Ok(());
        }
        let patience = AtomicU32::new(0);
        match solve(&self.setup, &|_| patience.fetch_add(1, Ordering::Relaxed) < 600) {
            Ok(exact) => compare(self, &sampled, &exact).map(|()| coverage.solved += 1),
            Err(Stop::Fault(fault)) if !fault.message().contains("solve exactly") => {
                Err(format!("exact: {fault}"))
            }
            Err(_) => Ok(()),
        }
    }
}

/// Whether every sampled figure is within sampling error of another way's.
pub(crate) fn compare(game: &Game, sampled: &Findings, other: &Findings) -> Result<(), String> {
    let played = other.fights.or(sampled.fights).unwrap() as f64;
    // A few fights either way are allowed for too, as rare events are far from normal.
    let slack = if Compiled::new(&game.setup).unwrap().is_random() { 12.0 / played } else { 0.0 };
    let agree = |ours: f64, theirs: f64, sd: f64, share: f64| {
        let error = TOLERANCE * sd / (played * share).sqrt() + slack / share * (1.0 + sd + ours.abs());
        // What the winner has left is tallied to a 30,000th, but the other ways keep it in full.
        (ours - theirs).abs() <= error + 2e-5
    };
    for ((name, ours), (_, theirs)) in figures(sampled).into_iter().zip(figures(other)) {
        let [share, their_share] = [ours, theirs].map(|figure| figure.map_or(0.0, |figure| figure.share));
        let means = ours.zip(theirs).is_none_or(|(ours, theirs)| {
            agree(ours.mean, theirs.mean, ours.sd.max(theirs.sd), share.min(their_share))
        });
        if !means || !agree(share, their_share, (share * (1.0 - share)).sqrt(), 1.0) {
            let way = if other.fights.is_none() { "exact" } else { "reference" };
            return Err(format!("{name}: sampled {ours:?}, {way} {theirs:?}"));
        }
    }
    Ok(())
}
