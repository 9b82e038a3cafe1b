//! Tallies lose nothing when they are split, merged or stored.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::Outcome;

fn tally_of(values: &[f64]) -> Tally {
    let mut tally = Tally {
        endings: Vec::new(),
        gauges: vec![(Moments::default(), 1.0)],
        readings: vec![Some(Buckets::default())],
        records: vec![Vec::new()],
    };
    for &value in values {
        let ending = Ending { outcome: Outcome::Draw, first: None, rounds: value.to_bits() as u32 % 5 };
        tally.add_endings(ending, 1);
        tally.add_gauge(0, value, 1);
        tally.record(0, 0).add(value, 1);
    }
    tally
}

fn average(values: &[f64]) -> (f64, f64) {
    let Average { mean, sd, .. } = tally_of(values).findings().gauges[0].unwrap();
    (mean, sd)
}

fn wild_values() -> Vec<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..500).map(|_| rng.random_range(-1.0..1.0) * 10f64.powi(rng.random_range(-300..300))).collect()
}

#[test]
fn parts_merge_into_the_whole_in_any_order() {
    let values = wild_values();
    let mut merged = Tally::default();
    values.chunks(37).rev().for_each(|part| merged.merge(&tally_of(part)));
    assert_eq!(merged, tally_of(&values));
    assert_eq!(merged.findings(), tally_of(&values).findings());
}

#[test]
fn json_loses_nothing() {
    let tally = tally_of(&wild_values());
    assert_eq!(serde_json::from_str::<Tally>(&serde_json::to_string(&tally).unwrap()).unwrap(), tally);
}

#[test]
fn huge_and_tiny_values_neither_overflow_nor_swamp_each_other() {
    assert_eq!(average(&[1e300, 3.0, -1e300]).0, 1.0);
    assert_eq!(average(&[1e15 + 1.0, 1e15 + 3.0]), (1e15 + 2.0, 1.0));
    for size in [1e300, 1e-300] {
        let (mean, sd) = average(&[-size, -3.0 * size]);
        assert!((mean / size + 2.0).abs() < 1e-15 && (sd / size - 1.0).abs() < 1e-15);
    }
}

#[test]
fn equal_values_are_reported_as_they_are() {
    for value in wild_values().into_iter().chain([0.0, 0.1]) {
        let band = &tally_of(&[value; 7]).findings().records[0][0];
        assert_eq!(
            (band.mean, band.sd, band.percentile(5.0), band.percentile(95.0)),
            (value, 0.0, value, value)
        );
    }
}

#[test]
fn whole_sums_equal_the_values_added_singly() {
    let (mut bulk, mut singly) = (Moments::default(), Moments::default());
    bulk.add_whole_sums(3, -4, 54);
    [-7.0, 1.0, 2.0].into_iter().for_each(|value| singly.add_real(value));
    assert_eq!(bulk, singly);
}

#[test]
fn percentiles_are_exact_for_whole_numbers_and_close_for_others() {
    let whole: Vec<f64> = (1..=10_000).map(f64::from).collect();
    assert_eq!(tally_of(&whole).findings().records[0][0].percentile(95.0), 9500.0);
    let real: Vec<f64> = whole.iter().map(|value| 1.0 + value / 10_001.0).collect();
    let band = &tally_of(&real).findings().records[0][0];
    assert!((band.percentile(50.0) / 1.5 - 1.0).abs() < 1e-3);
    assert!(band.outcomes.len() <= 1024);
}

#[test]
fn a_reading_keeps_the_share_of_each_of_its_values() {
    assert_eq!(
        tally_of(&[2.0, -0.0, 2.0, 0.5]).findings().outcomes,
        [[(0.0, 0.25), (0.5, 0.25), (2.0, 0.5)]]
    );
}
