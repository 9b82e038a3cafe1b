//! What there is to say of each tactic that was left to the engine: how to play it, and whether it matters.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::Policy;
use super::fit::{fit, most_right};
use super::map::{Map, Sighting, map, sightings};
use super::player::{PRACTICE, at_random, rounds};
use super::records::{Override, Record, Subject, Watcher};
use super::tactic::{Tactic, Vocabulary};
use crate::ir::{OptionNames, Situation};
use crate::{FightResult, Setup, Side, Stop, Watch};

/// What one more condition must gain, as a share of the goal's spread: for a score, a fifth of a point.
const PRICE: f64 = 0.004;
/// What a tactic must gain, likewise, to be told though it has no formula.
const UNWRITTEN: f64 = 0.03;
/// A gap between options that is smaller than this share of it is a tie.
const TIE: f64 = 1e-6;

/// The fights of one task.
const BLOCK: u64 = 2_048;

/// The rounds and choices of one trial for every tactic, and the fights that it plays however long they are.
const WORK: u64 = 8_000_000;
const FEWEST: u64 = 8;

#[derive(Clone, Debug)]
pub struct Advice {
    /// How many fights were watched, for all but the trials.
    pub watched: u64,
    pub tactics: Vec<Counsel>,
}

/// About one tactic of one squad.
#[derive(Clone, Debug)]
pub struct Counsel {
    pub squad: usize,
    pub name: String,
    /// A short tactic that comes near the best. It has a formula if its stat can be given one.
    pub words: String,
    pub formula: Option<String>,
    pub trials: Vec<Trial>,
    pub options: Vec<OptionUse>,
    pub sightings: Vec<Sighting>,
    pub map: Option<Map>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Alternative {
    Best,
    /// The counsel's short tactic.
    Short,
    Always(String),
    Random,
}

/// One way of making a choice, while all others are made as they were found.
#[derive(Clone, Debug)]
pub struct Trial {
    pub play: Alternative,
    pub fights: u64,
    /// The share of the fights that the chooser's side won.
    pub wins: f64,
    /// Its goal or its score, and by how much best play did better in the same fight: each a mean and a deviation.
    pub goal: [f64; 2],
    pub loss: [f64; 2],
}

#[derive(Clone, Debug, Default)]
pub struct OptionUse {
    pub name: String,
    /// In how many choices it was open, was taken, and was better than every other.
    pub open: u64,
    pub taken: u64,
    pub needed: u64,
    /// Whether it could be struck out, together with the other spare ones, at no loss.
    pub is_spare: bool,
}

/// The trials play the run's own fights, up to `fights`. `None` if nobody has a choice.
pub fn advise(setup: &Setup, seed: u64, fights: u64, watch: &Watch) -> Result<Option<Advice>, Stop> {
    let Some(policy) = Policy::of(setup, watch)? else { return Ok(None) };
    let watcher = Watcher::new(setup, &policy, watch);
    let (records, watched) = watcher.records(None)?;
    let work = WORK / records.len().max(1) as u64;
    let best = watcher.play(seed, 0..fights, work, None)?;
    let counsel = |(&subject, records): (&Subject, &Vec<Record>)| {
        let side = setup.squads[subject.0].side;
        let (fights, spread) = (watched.len(), policy.player.spread(side, &watched).1);
        Counsellor {
            setup,
            watcher: &watcher,
            subject,
            side,
            records: records.iter().collect(),
            fights,
            spread,
            work,
        }
        .counsel(seed, &best)
    };
    let mut tactics = records.iter().map(counsel).collect::<Result<Vec<_>, _>>()?;
    // Choices that are written alike are told apart by number.
    let mut counts = BTreeMap::new();
    for Counsel { squad, name, .. } in &mut tactics {
        let count = counts.entry((*squad, name.clone())).or_insert(0);
        *count += 1;
        if *count > 1 {
            *name += &format!(" ({count})");
        }
    }
    Ok(Some(Advice { watched: watched.len() as u64, tactics }))
}

impl Watcher<'_> {
    /// The first of some fights, or fewer if their rounds and choices would come to much more than `work`.
    fn play(
        &self,
        seed: u64,
        fights: Range<u64>,
        work: u64,
        instead: Option<(Subject, &Override)>,
    ) -> Result<Vec<FightResult>, Stop> {
        let (mut played, mut spent) = (Vec::new(), 0);
        loop {
            let (done, start) = (played.len() as u64, fights.start + played.len() as u64);
            let room = if done < FEWEST {
                FEWEST
            } else {
                (work.saturating_sub(spent) / spent.div_ceil(done)).min(7 * done)
            };
            let end = fights.end.min(start + room);
            let block = |&first: &u64| {
                let choices = Cell::new(0);
                let chooser =
                    |situation: &Situation| (choices.set(choices.get() + 1), self.pick(situation, instead)).1;
                let fights =
                    self.policy.player.play(seed, first..end.min(first + BLOCK), &chooser, self.watch)?;
                Ok::<_, Stop>((choices.get() + rounds(&fights), fights))
            };
            if end == start {
                return Ok(played);
            }
            let firsts: Vec<_> = (start..end).step_by(BLOCK as usize).collect();
            for (work, fights) in firsts.par_iter().map(block).collect::<Result<Vec<_>, _>>()? {
                spent += work;
                played.extend(fights);
            }
        }
    }
}

fn mean_and_deviation(values: impl ExactSizeIterator<Item = f64> + Clone) -> [f64; 2] {
    let count = values.len().max(1) as f64;
    let mean = values.clone().sum::<f64>() / count;
    [mean, (values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt()]
}

struct Counsellor<'a> {
    setup: &'a Setup,
    watcher: &'a Watcher<'a>,
    subject: Subject,
    side: Side,
    /// Of so many fights under best play, in which the goal had this spread.
    records: Vec<&'a Record>,
    fights: usize,
    spread: f64,
    /// What each trial may take.
    work: u64,
}

impl Counsellor<'_> {
    fn counsel(&self, seed: u64, best: &[FightResult]) -> Result<Counsel, Stop> {
        let (plan, (squad, choice), fighters) =
            (self.watcher.plan(), self.subject, self.setup.fighter_names());
        let (choice, signs) = (&plan.choices[choice], &self.watcher.signs[self.side as usize]);
        let option = |option: i64| choice.names.name(squad, option, &fighters);
        let vocabulary = Vocabulary {
            signs,
            words: &plan.words,
            stat: choice.stat.map(|_| &*choice.name),
            option: &option,
        };
        let (options, takes_formula) = (self.options(&option), self.takes_formula());
        let short = self.short_tactic(takes_formula)?.plainest(&vocabulary);
        let mut trials = vec![self.trial(Alternative::Best, best, best)];
        let mut fixed = most_right(&self.records);
        fixed.sort_unstable();
        let fixed = fixed.into_iter().map(|it| (Alternative::Always(option(it)), Some(Tactic::always(it))));
        for (play, tactic) in [(Alternative::Short, Some(short.clone()))]
            .into_iter()
            .chain(fixed)
            .chain([(Alternative::Random, None)])
        {
            let pick = |situation: &Situation| {
                tactic.as_ref().map_or_else(|| at_random(situation), |it| it.pick(signs, situation))
            };
            let played =
                self.watcher.play(seed, 0..best.len() as u64, self.work, Some((self.subject, &pick)))?;
            trials.push(self.trial(play, &played, best));
        }
        Ok(Counsel {
            squad,
            name: choice.name.clone(),
            words: short.words(&vocabulary),
            formula: (takes_formula && short.is_written(signs)).then(|| short.formula(&vocabulary)),
            trials,
            options,
            sightings: sightings(&self.records, &vocabulary, &short),
            map: map(&self.records, &vocabulary, &short),
        })
    }

    /// Whether the choice is the whole of a stat, and has the same options each time, which can be written down.
    fn takes_formula(&self) -> bool {
        let (squad, choice) = (self.subject.0, &self.watcher.plan().choices[self.subject.1]);
        let formula = choice.stat.and_then(|stat| self.setup.formula(squad, stat).ok());
        let options = |record: &'_ Record| record.regrets.iter().map(|it| it.0).collect::<Vec<_>>();
        let usual = options(self.records[0]);
        let is_named = |&option: &i64| {
            matches!(choice.names, OptionNames::Numbers) || choice.names.listed(squad, option).is_some()
        };
        formula.is_some_and(|formula| formula.expr.at.range == choice.at.range)
            && usual.iter().all(is_named)
            && self.records.iter().all(|record| options(record) == usual)
    }

    fn options(&self, name: &dyn Fn(i64) -> String) -> Vec<OptionUse> {
        let (mut uses, tie) = (BTreeMap::<i64, OptionUse>::new(), (TIE * self.spread) as f32);
        for record in &self.records {
            let is_clear =
                record.regrets.iter().all(|&(option, regret)| option == record.taken || regret > tie);
            for &(option, _) in &record.regrets {
                let it = uses
                    .entry(option)
                    .or_insert_with(|| OptionUse { name: name(option), ..OptionUse::default() });
                it.open += 1;
                it.taken += u64::from(option == record.taken);
                it.needed += u64::from(option == record.taken && is_clear);
            }
        }
        // Of options that are alike, such as two of the same enemy, the one that is taken most is kept.
        let mut unneeded: Vec<_> =
            uses.iter().filter(|it| it.1.needed == 0).map(|it| (it.1.taken, *it.0)).collect();
        unneeded.sort_unstable();
        for (_, spare) in unneeded {
            let will_do =
                |&(option, regret): &(i64, f32)| option != spare && regret <= tie && !uses[&option].is_spare;
            let is_spare = self.records.iter().all(|record| record.regrets.iter().any(will_do));
            uses.entry(spare).and_modify(|it| it.is_spare = is_spare);
        }
        uses.into_values().collect()
    }

    /// Fits tactics to best play's own choices and plays them. Then fits again with the choices that the best of
    /// them came to, since a short tactic gets into straits that best play never sees.
    fn short_tactic(&self, takes_formula: bool) -> Result<Tactic, Stop> {
        let (all, player) = (&self.watcher.signs[self.side as usize], &self.watcher.policy.player);
        let named: Vec<_> = all.iter().enumerate().filter(|(_, sign)| sign.name.is_some()).collect();
        let written: Vec<_> = named.iter().copied().filter(|(_, sign)| sign.formula.is_some()).collect();
        let sets =
            if takes_formula && written.len() < named.len() { vec![written, named] } else { vec![named] };
        let (price, mut tried) = (PRICE * self.spread, Vec::<(Tactic, f64)>::new());
        let fits = |records: &[&Record], fights| {
            sets.iter().flat_map(|signs| fit(records, fights, signs, price)).collect()
        };
        let mut best_of = |tactics: Vec<Tactic>| -> Result<Tactic, Stop> {
            for tactic in tactics {
                if tried.iter().all(|(known, _)| *known != tactic) {
                    let (fights, pick) =
                        (PRACTICE..PRACTICE + 2 * self.fights as u64, |it: &Situation| tactic.pick(all, it));
                    let played = self.watcher.play(3, fights, self.work, Some((self.subject, &pick)))?;
                    let [mean, _] =
                        mean_and_deviation(played.iter().map(|fight| player.goal(self.side, fight)));
                    let unwritten =
                        f64::from(takes_formula && !tactic.is_written(all)) * UNWRITTEN * self.spread;
                    let merit = mean * player.sign(self.side) - price * tactic.size() as f64 - unwritten;
                    tried.push((tactic, merit));
                }
            }
            Ok(tried
                .iter()
                .rev()
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map_or(Tactic::always(0), |it| it.0.clone()))
        };
        let first = best_of(fits(&self.records, self.fights))?;
        let (mut more, fights) =
            self.watcher.records(Some((self.subject, &|it: &Situation| first.pick(all, it))))?;
        let more = more.remove(&self.subject).unwrap_or_default();
        let both: Vec<_> = self.records.iter().copied().chain(&more).collect();
        best_of(fits(&both, self.fights + fights.len()))
    }

    fn trial(&self, play: Alternative, fights: &[FightResult], best: &[FightResult]) -> Trial {
        let (player, side) = (&self.watcher.policy.player, self.side);
        let wins = fights.iter().filter(|fight| fight.ending.outcome.winner() == Some(side)).count();
        let loss = |(fight, best)| player.sign(side) * (player.goal(side, best) - player.goal(side, fight));
        Trial {
            play,
            fights: fights.len() as u64,
            wins: wins as f64 / fights.len().max(1) as f64,
            goal: mean_and_deviation(fights.iter().map(|fight| player.goal(side, fight))),
            loss: mean_and_deviation(fights.iter().zip(best).map(loss)),
        }
    }
}
