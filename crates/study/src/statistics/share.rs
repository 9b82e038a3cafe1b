//! Intervals for a count of trials, as a share of them all.

use quintain_results::Estimate;

use super::Z;

/// The least expected count that would give one, two or three events or more, one time in twenty.
const FEW: [f64; 3] = [0.051_293, 0.355_361, 0.817_691];

/// Wilson's score interval for a share of `trials`.
///
/// It claims too much of one, two or three events, so there it ends at Poisson's bound, as Brown, Cai and
/// DasGupta advise.
pub fn wilson(share: f64, trials: f64) -> (f64, f64) {
    let weight = Z * Z / trials;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let half =
        Z * ((share * (1.0 - share)).max(0.0) / trials + weight / (4.0 * trials)).sqrt() / (1.0 + weight);
    let few = |share: f64| {
        let events = ((share * trials).round() as usize).checked_sub(1).filter(|_| share < 0.5);
        events.and_then(|events| FEW.get(events)).map_or(share, |count| count / trials)
    };
    // Rounding must not leave a share of 0 or 1 outside its own interval.
    let (low, high) = ((centre - half).max(0.0).min(share), (centre + half).min(1.0).max(share));
    (low.min(few(share)), high.max(1.0 - few(1.0 - share)))
}

/// The interval of the same count, worked out again for `errors` standard errors.
///
/// Far out, the normal curve is no guide to a small count. This is Zubkov and Serov's bound on the binomial
/// tail, which holds for every count and is within one trial of exact.
pub(super) fn reworked(found: Estimate, errors: f64) -> Estimate {
    let Estimate { value, low, high } = found;
    // The end that lies towards a half is always Wilson's, and so tells the number of trials.
    let end = if value <= 0.5 { high } else { low };
    let trials = Z * Z * end * (1.0 - end) / ((end - value) * (end - value));
    if !(trials.is_finite() && trials > 0.0) {
        return if found.is_exact() { found } else { Estimate { value, low: 0.0, high: 1.0 } };
    }
    let most = |share: f64| furthest((share + 1.0 / trials).min(1.0), errors * errors / (2.0 * trials));
    Estimate { value, low: low.min(1.0 - most(1.0 - value)), high: high.max(most(value)) }
}

/// The chance above `share` from which it diverges by so much, in Kullback and Leibler's sense.
fn furthest(share: f64, divergence: f64) -> f64 {
    let part = |seen: f64, chance: f64| if seen > 0.0 { seen * libm::log(seen / chance) } else { 0.0 };
    let (mut near, mut far) = (share, 1.0);
    for _ in 0..50 {
        let middle = f64::midpoint(near, far);
        if part(share, middle) + part(1.0 - share, 1.0 - middle) < divergence {
            near = middle
        } else {
            far = middle
        }
    }
    far
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chance that the interval of a binomial count misses the truth, by adding up every count.
    fn misses(trials: u32, truth: f64, interval: impl Fn(Estimate) -> Estimate) -> f64 {
        let all = f64::from(trials);
        let chance = |count: f64| {
            let ways = libm::lgamma(all + 1.0) - libm::lgamma(count + 1.0) - libm::lgamma(all - count + 1.0);
            (ways + count * truth.ln() + (all - count) * (1.0 - truth).ln()).exp()
        };
        let is_missed = |count: &f64| {
            let (low, high) = wilson(count / all, all);
            !interval(Estimate { value: count / all, low, high }).covers(truth)
        };
        (0..=trials).map(f64::from).filter(is_missed).map(chance).sum()
    }

    fn truths() -> impl Iterator<Item = f64> {
        (0..40).map(|step| 0.5 * 0.75_f64.powi(step)).flat_map(|truth| [truth, 1.0 - truth])
    }

    #[test]
    fn wilson_intervals_end_where_the_score_test_would_just_reject() {
        for (share, trials) in [(81.0 / 263.0, 263.0), (4.0 / 29.0, 29.0), (0.9997, 1e6)] {
            let (low, high) = wilson(share, trials);
            let score = |p: f64| (share - p) / (p * (1.0 - p) / trials).sqrt();
            assert!((score(low) - Z).abs() < 1e-6 && (score(high) + Z).abs() < 1e-6);
        }
    }

    #[test]
    fn a_rare_share_is_held_about_as_often_as_a_common_one() {
        assert!(truths().all(|truth| misses(300, truth, |found| found) < 0.07));
    }

    #[test]
    fn a_reworked_interval_never_misses_more_often_than_it_says() {
        // The two tails beyond 3.8906 standard errors hold one in ten thousand.
        assert!(truths().all(|truth| misses(300, truth, |found| reworked(found, 3.8906)) < 1e-4));
        assert!(misses(300, 0.3, |found| reworked(found, 3.8906)) > 3e-5);
    }
}
