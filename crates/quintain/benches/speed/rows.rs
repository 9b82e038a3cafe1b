//! The comparisons, each of which first checks that both parties give the same answer.

use std::fmt;

use quintain_dice::{Budget, Op, PoolOp, Term};
use quintain_lang::{Source, Span};
use serde::Deserialize;

use crate::peers::Answer;
use crate::timed::{self, Timed, all_threads};
use crate::{MILLION, Result, peers};

type Peer = fn(u64) -> Vec<Answer>;

pub(crate) struct Row {
    work: String,
    seconds: f64,
    beside: Option<(String, f64)>,
}

impl Row {
    fn new(work: impl Into<String>, seconds: f64, beside: impl Into<String>, its_seconds: f64) -> Self {
        Self { work: work.into(), seconds, beside: Some((beside.into(), its_seconds)) }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |seconds: f64| match seconds {
            1.0.. => format!("{seconds:.2} s"),
            0.001.. => format!("{:.1} ms", seconds * 1e3),
            _ => format!("{:.0} µs", seconds * 1e6),
        };
        write!(f, "{} | {} | ", self.work, time(self.seconds))?;
        match &self.beside {
            Some((name, seconds)) => {
                write!(f, "{name} | {} | {:.2}x", time(*seconds), seconds / self.seconds)
            }
            None => write!(f, "| |"),
        }
    }
}

/// Allows five standard errors, taking the spread of a fight's length to be at most its mean.
fn check_agreement(ours: &[Answer], theirs: &[Answer]) -> Result<()> {
    let agree = |(ours, theirs): (&Answer, &Answer)| {
        let margin = 5.0 * (1.0 / ours.fights as f64 + 1.0 / theirs.fights as f64).sqrt();
        (ours.win_a - theirs.win_a).abs() <= margin * (ours.win_a * (1.0 - ours.win_a)).sqrt()
            && (ours.rounds_mean - theirs.rounds_mean).abs() <= margin * ours.rounds_mean
    };
    if ours.len() == theirs.len() && ours.iter().zip(theirs).all(agree) {
        return Ok(());
    }
    Err(format!("Quintain gives {ours:?}, but its peer gives {theirs:?}").into())
}

fn by_hand(peer: Peer, fights: u64, threads: usize) -> Result<Timed<Vec<Answer>>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    timed::once(|| Ok(pool.install(|| peer(fights))))
}

pub(crate) fn beside_rust(scenario: &str, fights: u64, peer: Peer) -> Result<Vec<Row>> {
    let ours = || timed::scenario(scenario, fights, all_threads(), None);
    let [ours, theirs] = timed::best([&ours, &|| by_hand(peer, fights, all_threads())])?;
    check_agreement(&ours.result, &theirs.result)?;
    let work =
        format!("`{scenario}.toml`, {}M fights", (fights * ours.result.len() as u64) as f64 / MILLION as f64);
    Ok(vec![Row::new(work, ours.seconds, "hand-written Rust", theirs.seconds)])
}

/// A slow peer plays fewer fights, and its time is scaled up to a million.
pub(crate) fn beside_python(name: &str, script: &str, fights: u64) -> Result<Vec<Row>> {
    #[derive(Deserialize)]
    struct Printed {
        #[serde(flatten)]
        answer: Answer,
        seconds: f64,
    }
    let theirs = || {
        let arguments = [fights.to_string(), all_threads().to_string()];
        let Printed { answer, seconds } = timed::process(timed::python(script).args(arguments))?.result;
        Ok(Timed { seconds: seconds * MILLION as f64 / answer.fights as f64, result: vec![answer] })
    };
    let [ours, theirs] = timed::best([&|| timed::scenario("duel", MILLION, all_threads(), None), &theirs])?;
    check_agreement(&ours.result, &theirs.result)?;
    let name = if fights < MILLION { format!("{name}, scaled up from {fights} fights") } else { name.into() };
    Ok(vec![Row::new("`duel.toml`, 1M fights", ours.seconds, name, theirs.seconds)])
}

/// Both are timed from inside, since starting Python would swamp the smaller problems.
pub(crate) fn beside_icepool() -> Result<Vec<Row>> {
    #[derive(Deserialize)]
    struct Printed {
        mean: f64,
        seconds: f64,
    }
    let compare = |expression: &str| {
        let theirs = || {
            let Printed { mean, seconds } =
                timed::process(timed::python("icepool_peer.py").arg(expression))?.result;
            Ok(Timed { seconds, result: mean })
        };
        let [ours, theirs] = timed::best([&|| timed::once(|| exact_mean(expression)), &theirs])?;
        if (ours.result - theirs.result).abs() > 1e-9 * theirs.result {
            return Err(format!("the mean of {expression} is {} or {}", ours.result, theirs.result).into());
        }
        Ok(Row::new(format!("exact `{expression}`"), ours.seconds, "Icepool", theirs.seconds))
    };
    ["100d6", "50d10kh10", "pierce(10d10, 8d10)", "pierce(20d12, 20d12)"].into_iter().map(compare).collect()
}

fn exact_mean(expression: &str) -> Result<f64> {
    let term = quintain_lang::dice_term(&Span::whole(&Source::new("roll", expression)), &[])?;
    let total = Term::Call(Op::Pool(PoolOp::Sum), [term].into());
    let outcomes = quintain_dice::exact(&total, Budget::ROLL).map_err(|error| error.to_string())?.outcomes;
    Ok(outcomes.iter().filter_map(|(value, p)| Some(value.number()? * p)).sum())
}

pub(crate) fn threads(fights: u64) -> Result<Vec<Row>> {
    let ours = |threads| timed::scenario("duel", fights, threads, None);
    let theirs = |threads| by_hand(peers::era::duel, fights, threads);
    let (ours, theirs) =
        (timed::best([&|| ours(2), &|| ours(1)])?, timed::best([&|| theirs(2), &|| theirs(1)])?);
    check_agreement(&ours[0].result, &theirs[0].result)?;
    if ours[0].result != ours[1].result {
        return Err("the answer changes with the number of threads".into());
    }
    let row = |work: &str, [two, one]: [Timed<_>; 2]| Row::new(work, two.seconds, "one thread", one.seconds);
    Ok(vec![row("`duel.toml`, two threads", ours), row("the hand-written loop, two threads", theirs)])
}

pub(crate) fn cells() -> Result<Vec<Row>> {
    let run = |name, fights| timed::scenario(name, fights, all_threads(), None);
    let [one, many] = timed::best([&|| run("duel", 20 * MILLION), &|| run("cells", 10_000)])?;
    if many.result.iter().map(|cell| cell.fights).sum::<u64>() != one.result[0].fights {
        return Err("the two runs play different numbers of fights".into());
    }
    Ok(vec![Row::new("one cell of 20M fights", one.seconds, "2,000 cells of 10,000", many.seconds)])
}

pub(crate) fn instruction_sets(fights: u64) -> Result<Vec<Row>> {
    #[cfg(target_arch = "x86_64")]
    let vector =
        [("avx2", is_x86_feature_detected!("avx2")), ("avx512", is_x86_feature_detected!("avx512bw"))];
    #[cfg(not(target_arch = "x86_64"))]
    let vector: [(&str, bool); 0] = [];

    let theirs = || by_hand(peers::era::duel, fights, all_threads());
    let (mut rows, mut first) = (Vec::new(), None);
    for (isa, _) in [("portable", true)].into_iter().chain(vector).filter(|&(_, present)| present) {
        let [ours, theirs] =
            timed::best([&|| timed::scenario("duel", fights, all_threads(), Some(isa)), &theirs])?;
        check_agreement(&ours.result, &theirs.result)?;
        if *first.get_or_insert_with(|| ours.result.clone()) != ours.result {
            return Err(format!("the answer changes with the instruction set {isa}").into());
        }
        let work = format!("`duel.toml`, {}M fights, {isa}", fights / MILLION);
        rows.push(Row::new(work, ours.seconds, "hand-written Rust", theirs.seconds));
    }
    Ok(rows)
}

pub(crate) fn roll() -> Result<Vec<Row>> {
    let run =
        || timed::process::<serde_json::Value>(timed::quintain().args(["roll", "2d6", "--format", "json"]));
    let [Timed { seconds, result }] = timed::best([&run])?;
    if !result[0]["mean"].as_f64().is_some_and(|mean| (mean - 7.0).abs() < 1e-9) {
        return Err(format!("2d6 gives {result}").into());
    }
    Ok(vec![Row { work: "`quintain roll 2d6`".into(), seconds, beside: None }])
}
