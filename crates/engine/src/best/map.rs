//! Best play as a table of the commonest situations, and as a map over the two signs that matter most.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::records::{Record, class_of, classes};
use super::signs::Sign;
use super::tactic::{Tactic, Vocabulary};
use crate::ir::Kind;

/// The classes of each sign when they are judged, and on the map.
const COARSE: usize = 10;
const FINE: usize = 50;

/// The most records that signs are judged by, and situations that are listed.
const RECORDS: usize = 20_000;
const LISTED: usize = 200;

#[derive(Clone, Debug)]
pub struct Map {
    /// Across, and upwards unless only one sign varies.
    pub signs: (String, Option<String>),
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Debug)]
pub struct Tile {
    /// The highest value of each sign that it takes in.
    pub at: [f64; 2],
    pub choices: u64,
    /// How often each option was taken, for all that ever were.
    pub taken: Vec<(String, u64)>,
}

/// An option as it was taken in one situation.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub situation: String,
    pub option: String,
    pub choices: u64,
    /// By how much the next best option was worse, on average.
    pub margin: f64,
}

/// The signs that have names and more than one value, each with its classes.
///
/// The round stands in for so much else that it would crowd out the tracks. So it is left out, unless the `short`
/// tactic goes by it or there would be fewer signs than are `needed`.
fn varying(
    records: &[&Record],
    (signs, short): (&[Sign], &Tactic),
    most: usize,
    needed: usize,
) -> Vec<(usize, Vec<f64>)> {
    let named = (0..signs.len()).filter(|&sign| signs[sign].name.is_some() && !signs[sign].is_lead());
    let mut all: Vec<_> = named.map(|sign| (sign, classes(records, sign, most))).collect();
    all.retain(|(_, tops)| tops.len() > 1);
    if all.len() > needed {
        all.retain(|&(sign, _)| !signs[sign].is_round() || short.signs().any(|used| used == sign));
    }
    all
}

/// The pair by which alone one could choose with the least regret.
fn weightiest(records: &[&Record], signs: &[Sign], short: &Tactic) -> Option<[usize; 2]> {
    let records: Vec<_> = records.iter().copied().step_by((records.len() / RECORDS) | 1).collect();
    let mut columns = varying(&records, (signs, short), COARSE, 2);
    columns.retain(|&(sign, _)| signs[sign].kind != Kind::Word);
    let options = super::fit::most_right(&records);
    let regret = |record: &Record, wanted: i64| {
        record.regrets.iter().min_by_key(|(option, _)| option.abs_diff(wanted)).map_or(0.0, |it| it.1)
    };
    let regrets: Vec<_> =
        records.iter().flat_map(|record| options.iter().map(|&option| regret(record, option))).collect();
    let classed =
        |(sign, tops): &(usize, Vec<f64>)| records.iter().map(|it| class_of(tops, it.signs[*sign])).collect();
    let classed: Vec<Vec<_>> = columns.iter().map(classed).collect();
    let least_regret = |&[a, b]: &[usize; 2]| {
        let mut sums = vec![0.0f32; COARSE * COARSE * options.len()];
        for ((a, b), regrets) in classed[a].iter().zip(&classed[b]).zip(regrets.chunks(options.len())) {
            sums[(a * COARSE + b) * options.len()..]
                .iter_mut()
                .zip(regrets)
                .for_each(|(sum, regret)| *sum += regret);
        }
        sums.chunks(options.len()).map(|sums| sums.iter().copied().fold(f32::INFINITY, f32::min)).sum::<f32>()
    };
    let pairs = (0..columns.len()).flat_map(|a| (a + 1..columns.len()).map(move |b| [a, b]));
    let best =
        pairs.map(|pair| (pair, least_regret(&pair))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0);
    let mut pair = best.or((columns.len() == 1).then_some([0; 2]))?;
    pair.sort_by_key(|&column| std::cmp::Reverse(columns[column].1.len()));
    Some(pair.map(|column| columns[column].0))
}

/// The highest value of each of some equal steps.
fn steps(records: &[&Record], sign: usize) -> Vec<f64> {
    let values = classes(records, sign, usize::MAX);
    if values.len() <= FINE {
        return values;
    }
    let (least, most) = (values[0], values[values.len() - 1]);
    let sizes = (-3..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * libm::exp10(power.into())));
    let step = sizes.into_iter().find(|step| step * FINE as f64 >= most - least).unwrap_or(most - least);
    let multiples = (least / step).ceil() as i64..=(most / step).ceil() as i64;
    multiples.map(|multiple| (multiple as f64 * step * 1e3).round() / 1e3).collect()
}

pub(super) fn map(records: &[&Record], it: &Vocabulary, short: &Tactic) -> Option<Map> {
    let pair = weightiest(records, it.signs, short)?;
    let (tops, mut tiles) = (pair.map(|sign| steps(records, sign)), BTreeMap::<_, BTreeMap<i64, u64>>::new());
    let none: BTreeMap<_, _> = records.iter().map(|record| (record.taken, 0)).collect();
    for record in records {
        let place = [0, 1].map(|axis| class_of(&tops[axis], record.signs[pair[axis]]));
        *tiles.entry(place).or_insert_with(|| none.clone()).entry(record.taken).or_default() += 1;
    }
    let tile = |(place, taken): ([usize; 2], BTreeMap<i64, u64>)| Tile {
        at: [0, 1].map(|axis| tops[axis][place[axis]]),
        choices: taken.values().sum(),
        taken: taken.into_iter().map(|(option, count)| ((it.option)(option), count)).collect(),
    };
    let [across, up] = pair.map(|sign| it.signs[sign].name.clone());
    Some(Map {
        signs: (across?, up.filter(|_| pair[0] != pair[1])),
        tiles: tiles.into_iter().map(tile).collect(),
    })
}

/// The commonest first.
pub(super) fn sightings(records: &[&Record], it: &Vocabulary, short: &Tactic) -> Vec<Sighting> {
    let mut shown: Vec<usize> = Vec::new();
    for (sign, _) in varying(records, (it.signs, short), usize::MAX, 1) {
        // The chooser's own track comes again under their name.
        if !shown.iter().any(|&known| records.iter().all(|it| it.signs[known] == it.signs[sign])) {
            shown.push(sign);
        }
    }
    let mut all = FxHashMap::<_, (usize, u64, f64)>::default();
    for (place, record) in records.iter().enumerate() {
        let key: Vec<_> = shown.iter().map(|&sign| record.signs[sign].to_bits()).collect();
        let others = record.regrets.iter().filter(|it| it.0 != record.taken);
        let (_, count, margins) = all.entry((key, record.taken)).or_insert((place, 0, 0.0));
        (*count, *margins) =
            (*count + 1, *margins + f64::from(others.map(|it| it.1).fold(f32::INFINITY, f32::min)));
    }
    let mut all: Vec<_> = all.into_values().collect();
    all.sort_unstable_by_key(|&(place, count, _)| (std::cmp::Reverse(count), place));
    let sighting = |(place, choices, margins): (usize, u64, f64)| {
        let part = |&sign: &usize| {
            let (name, value) =
                (it.signs[sign].name.as_deref().unwrap_or_default(), records[place].signs[sign]);
            format!("{name} {}", it.signs[sign].show(value, it.words))
        };
        let (situation, option) =
            (shown.iter().map(part).collect::<Vec<_>>().join(", "), (it.option)(records[place].taken));
        Sighting { situation, option, choices, margin: margins / choices as f64 }
    };
    all.into_iter().take(LISTED).map(sighting).collect()
}
