//! Finds short tactics that give up little: rule by rule, each the one that saves the most regret.

use rustc_hash::FxHashMap;

use super::records::{Record, class_of, classes};
use super::signs::Sign;
use super::tactic::{Condition, Tactic, Test};
use crate::ir::Kind;

const MOST_RULES: usize = 3;
const MOST_CONDITIONS: usize = 3;

/// The most records, signs and options that are gone by, and values that a sign is tested against.
const RECORDS: usize = 24_000;
const SIGNS: usize = 24;
const OPTIONS: usize = 6;
const CLASSES: usize = 128;

/// A condition on one of the columns, by class.
#[derive(Clone, Copy, PartialEq)]
struct Cut {
    column: usize,
    test: Test,
    class: u8,
}

struct Column {
    sign: usize,
    is_word: bool,
    tops: Vec<f64>,
    /// For each case.
    classes: Vec<u8>,
}

/// The records, with those that no condition tells apart taken as one case.
struct Cases {
    columns: Vec<Column>,
    /// Each option, with its regret in each case for one fight.
    regrets: Vec<(i64, Vec<f32>)>,
    /// The regret that one more condition must save.
    price: f32,
}

/// Conditions, and the place of an option among the regrets.
type Rule = (Vec<Cut>, usize);

/// Tactics of several sizes, each with less regret than the shorter ones. `signs` may be gone by.
pub(super) fn fit(records: &[&Record], fights: usize, signs: &[(usize, &Sign)], price: f64) -> Vec<Tactic> {
    let cases = Cases::new(records, fights, signs, price as f32);
    let mut found = Vec::new();
    for otherwise in 0..cases.regrets.len().min(3) {
        let mut rules = Vec::<Rule>::new();
        loop {
            found.push((
                cases.tactic(&rules, otherwise),
                cases.regret_of(&rules, otherwise).iter().sum::<f32>(),
            ));
            let Some(rule) = cases.best_rule(&rules, otherwise).filter(|_| rules.len() < MOST_RULES) else {
                break;
            };
            rules.insert(0, rule);
            (1..rules.len()).chain([0]).for_each(|place| cases.adjust(&mut rules, place, otherwise));
        }
    }
    found.sort_by(|a, b| a.0.size().cmp(&b.0.size()).then(a.1.total_cmp(&b.1)));
    let mut least = f32::INFINITY;
    found.retain(|&(_, regret)| regret + cases.price / 2.0 < least && (least = regret, true).1);
    found.into_iter().map(|(tactic, _)| tactic).collect()
}

impl Cases {
    fn new(records: &[&Record], fights: usize, signs: &[(usize, &Sign)], price: f32) -> Self {
        // An odd stride keeps out of step with choices that come in pairs.
        let stride = (records.len() / RECORDS) | 1;
        let (records, weight) =
            (records.iter().copied().step_by(stride).collect::<Vec<_>>(), stride as f32 / fights as f32);
        let column = |&(sign, it): &(usize, &Sign)| Column {
            sign,
            is_word: it.kind == Kind::Word,
            tops: classes(&records, sign, CLASSES),
            classes: Vec::new(),
        };
        let mut columns: Vec<_> =
            signs.iter().map(column).filter(|column| column.tops.len() > 1).take(SIGNS).collect();
        let mut regrets: Vec<_> =
            most_right(&records).into_iter().map(|option| (option, Vec::new())).collect();
        let mut numbers = FxHashMap::default();
        for record in records {
            let key: Vec<_> = columns
                .iter()
                .map(|column| class_of(&column.tops, record.signs[column.sign]) as u8)
                .collect();
            let next = numbers.len();
            let case = *numbers.entry(key).or_insert_with_key(|key| {
                columns.iter_mut().zip(key).for_each(|(column, &class)| column.classes.push(class));
                regrets.iter_mut().for_each(|(_, regrets)| regrets.push(0.0));
                next
            });
            for (wanted, regrets) in &mut regrets {
                let nearest = record.regrets.iter().min_by_key(|(option, _)| option.abs_diff(*wanted));
                regrets[case] += weight * nearest.map_or(0.0, |&(_, regret)| regret);
            }
        }
        Self { columns, regrets, price }
    }

    fn passes(&self, cuts: &[Cut], case: usize) -> bool {
        cuts.iter().all(|cut| cut.test.holds(self.columns[cut.column].classes[case].into(), cut.class.into()))
    }

    fn regret_of(&self, rules: &[Rule], otherwise: usize) -> Vec<f32> {
        let option =
            |case| rules.iter().find(|rule| self.passes(&rule.0, case)).map_or(otherwise, |rule| rule.1);
        (0..self.regrets[0].1.len()).map(|case| self.regrets[option(case)].1[case]).collect()
    }

    /// What each case would save if it were given an option.
    fn savings(&self, now: &[f32], option: usize) -> Vec<(usize, f32)> {
        now.iter()
            .zip(&self.regrets[option].1)
            .map(|(now, then)| now - then)
            .enumerate()
            .filter(|it| it.1 != 0.0)
            .collect()
    }

    /// The condition that saves the most beside some others, and how much.
    fn best_cut(&self, savings: &[(usize, f32)], others: &[Cut]) -> Option<(Cut, f32)> {
        let savings: Vec<_> = savings.iter().filter(|&&(case, _)| self.passes(others, case)).collect();
        let (total, mut best) = (savings.iter().map(|it| it.1).sum::<f32>(), None::<(Cut, f32)>);
        for (column, it) in self.columns.iter().enumerate() {
            let (mut sums, mut up_to) = (vec![0.0; it.tops.len()], 0.0);
            savings.iter().for_each(|&&(case, saving)| sums[it.classes[case] as usize] += saving);
            for (class, sum) in (0..).zip(&sums[..sums.len() - usize::from(!it.is_word)]) {
                up_to += sum;
                let tests = match it.is_word {
                    true => [(Test::Is, *sum), (Test::IsNot, total - sum)],
                    false => [(Test::AtMost, up_to), (Test::Above, total - up_to)],
                };
                for (test, saved) in tests {
                    if best.is_none_or(|(_, most)| saved > most) {
                        best = Some((Cut { column, test, class }, saved));
                    }
                }
            }
        }
        best
    }

    /// Picks each condition anew beside the rest, and tells what they then save.
    fn polish(&self, savings: &[(usize, f32)], cuts: &mut Vec<Cut>) -> f32 {
        let mut saved = 0.0;
        for _ in 0..cuts.len() {
            let old = cuts.remove(0);
            let (cut, more) = self.best_cut(savings, cuts).unwrap_or((old, saved));
            cuts.push(cut);
            saved = more;
        }
        saved
    }

    /// A rule to go before the others, if any is worth its conditions.
    fn best_rule(&self, rules: &[Rule], otherwise: usize) -> Option<Rule> {
        let (now, mut best) = (self.regret_of(rules, otherwise), (None, 0.0));
        for option in (0..self.regrets.len()).filter(|&option| option != otherwise || !rules.is_empty()) {
            let savings = self.savings(&now, option);
            let mut offer = |cuts: &[Cut], saved: f32| {
                if saved - self.price * cuts.len() as f32 > best.1 {
                    best = (Some((cuts.to_vec(), option)), saved - self.price * cuts.len() as f32);
                }
            };
            let (single, saved) = self.best_cut(&savings, &[])?;
            offer(&[single], saved);
            // Two conditions may save much where neither saves anything alone, so each column's ends are tried.
            let ends = self.columns.iter().enumerate().flat_map(|(column, it)| {
                let last = it.tops.len() as u8 - 2;
                let tests = if it.is_word { [Test::Is, Test::IsNot] } else { [Test::AtMost, Test::Above] };
                [(tests[0], last / 4), (tests[1], last - last / 4)].map(|(test, class)| Cut {
                    column,
                    test,
                    class,
                })
            });
            let pair =
                |first| self.best_cut(&savings, &[first]).map(|(second, saved)| (vec![first, second], saved));
            let mut pairs: Vec<_> = [single].into_iter().chain(ends).filter_map(pair).collect();
            pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
            for (mut cuts, _) in pairs.into_iter().take(3) {
                for size in 2..=MOST_CONDITIONS {
                    cuts.extend(
                        self.best_cut(&savings, &cuts).filter(|_| cuts.len() < size).map(|(cut, _)| cut),
                    );
                    let saved = self.polish(&savings, &mut cuts);
                    offer(&cuts, saved);
                }
            }
        }
        best.0
    }

    /// Fits a rule again to the cases that those before it leave.
    fn adjust(&self, rules: &mut [Rule], place: usize, otherwise: usize) {
        let mut savings = self.savings(&self.regret_of(&rules[place + 1..], otherwise), rules[place].1);
        savings.retain(|&(case, _)| !rules[..place].iter().any(|rule| self.passes(&rule.0, case)));
        self.polish(&savings, &mut rules[place].0);
    }

    fn tactic(&self, rules: &[Rule], otherwise: usize) -> Tactic {
        let condition = |&Cut { column, test, class }: &Cut| Condition {
            sign: self.columns[column].sign,
            test,
            value: self.columns[column].tops[class as usize],
        };
        let rule = |(cuts, option): &Rule| {
            let mut conditions: Vec<_> = cuts.iter().map(condition).collect();
            conditions.sort_by_key(|it| (it.sign, it.test != Test::Above));
            conditions.dedup();
            (conditions, self.regrets[*option].0)
        };
        Tactic { rules: rules.iter().map(rule).collect(), otherwise: self.regrets[otherwise].0 }
    }
}

/// The few options that are most often as good as any.
pub(super) fn most_right(records: &[&Record]) -> Vec<i64> {
    let mut counts = std::collections::BTreeMap::<i64, usize>::new();
    for &(option, regret) in records.iter().flat_map(|record| &record.regrets) {
        *counts.entry(option).or_default() += usize::from(regret == 0.0);
    }
    let mut options: Vec<_> = counts.keys().copied().collect();
    options.sort_by_key(|option| std::cmp::Reverse(counts[option]));
    options.truncate(OPTIONS);
    options
}
