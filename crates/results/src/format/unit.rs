//! Numbers as a reader wants them: few digits, and never a false 0% or 100%.

use serde::{Deserialize, Serialize};

use crate::{Estimate, format};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[default]
    Number,
    /// A share from 0 to 1, printed as a percentage.
    Percent,
    /// A difference between shares, printed in signed percentage points.
    Points,
}

impl Unit {
    /// What a value is multiplied by for print.
    pub fn factor(self) -> f64 {
        if self == Self::Number { 1.0 } else { 100.0 }
    }

    /// The unit of a difference between two figures in this one.
    pub fn of_difference(self) -> Self {
        if self == Self::Number { self } else { Self::Points }
    }

    /// `7.25`, `54.3%` or `+2.1`.
    pub fn show(self, value: f64) -> String {
        self.with_margin(Estimate::exact(value))
    }

    /// The value, then the wider side of its interval: `54.3% ± 0.1`.
    pub fn with_margin(self, estimate: Estimate) -> String {
        let decimals = self.shared_decimals([estimate]);
        self.then_margin(self.rounded(estimate.value, decimals), estimate, decimals)
    }

    /// As an entry of a column, in which all have the same decimals.
    pub fn with_margin_to(self, estimate: Estimate, decimals: usize) -> String {
        self.then_margin(self.in_column(estimate.value, decimals), estimate, decimals)
    }

    /// With just `decimals` places. A share too near none or all for them reads `<0.1%` or `>99.9%`.
    pub fn in_column(self, value: f64, decimals: usize) -> String {
        let (scaled, step) = (value * 100.0, 0.1f64.powi(decimals as i32));
        match self {
            Self::Percent if scaled > 0.0 && is_lost(scaled, decimals) => {
                format!("<{}%", fixed(step, decimals))
            }
            // Exact sums of probabilities can miss 1 by a rounding error.
            Self::Percent if value < 1.0 - 1e-14 && is_lost(100.0 - scaled, decimals) => {
                format!(">{}%", fixed(100.0 - step, decimals))
            }
            Self::Percent => fixed(scaled, decimals) + "%",
            _ => self.rounded(value, decimals),
        }
    }

    /// The margin is at least 1 in the last place, unless that is a whole 1.
    fn then_margin(self, value: String, estimate: Estimate, decimals: usize) -> String {
        match self.margin(estimate) {
            0.0 => value,
            ..0.5 if decimals == 0 => value,
            margin => {
                format!("{value}\u{a0}±\u{a0}{}", fixed(margin.max(0.1f64.powi(decimals as i32)), decimals))
            }
        }
    }

    /// The decimals that suit a column: enough for its margins, or three digits if it is exact.
    pub fn shared_decimals(self, estimates: impl IntoIterator<Item = Estimate>) -> usize {
        let (mut largest, mut margin, mut whole) = (0.0_f64, 0.0_f64, true);
        let mut has_tight = false;
        for estimate in estimates {
            largest = largest.max(estimate.value.abs());
            margin = margin.max(self.margin(estimate));
            // Without decimals, these would read as `24 ± 0` or `1 ± 1`.
            let tight = if estimate.value.abs() < 10.0 { 1.5 } else { 0.67 };
            has_tight |= self.margin(estimate) > 0.0 && self.margin(estimate) < tight;
            whole &= (estimate.value - estimate.value.round()).abs() < 1e-9 * estimate.value.abs().max(1e-9);
        }
        let largest = if largest == 0.0 { margin } else { largest };
        let usual = match self {
            Self::Number if whole && margin == 0.0 || largest == 0.0 => 0,
            Self::Number => (2.0 - largest.log10().floor()).clamp(0.0, 9.0) as usize,
            _ => 1,
        };
        if margin == 0.0 {
            return usual;
        }
        let needed = (-(margin * 1.5).log10().floor()).max(0.0) as usize;
        needed.clamp(usize::from(self != Self::Number || has_tight), usual + 1)
    }

    /// As [`Self::shared_decimals`], but a table of exact numbers has room for a fourth digit, if any has one.
    pub fn column_decimals(self, estimates: impl Iterator<Item = Estimate> + Clone) -> usize {
        let decimals = self.shared_decimals(estimates.clone());
        if self != Self::Number || estimates.clone().any(|estimate| self.margin(estimate) > 0.0) {
            return decimals;
        }
        let largest = estimates.clone().map(|estimate| estimate.value.abs()).fold(0.0, f64::max);
        let most = (3.0 - largest.log10().floor()).clamp(0.0, 9.0) as usize;
        estimates.map(|estimate| decimals_in(estimate.value)).max().unwrap_or(0).min(most)
    }

    /// The wider side of an interval, as it is printed.
    pub fn margin(self, Estimate { value, low, high }: Estimate) -> f64 {
        let margin = (high - value).max(value - low);
        if margin.is_finite() && margin > 1e-12 * value.abs() { margin * self.factor() } else { 0.0 }
    }

    /// With `decimals` places, or more where fewer would round a share to none or all.
    pub fn rounded(self, value: f64, decimals: usize) -> String {
        let scaled = value * self.factor();
        match self {
            Self::Number => fixed(scaled, decimals),
            Self::Points if is_lost(scaled, decimals) || scaled < 0.0 => fixed(scaled, decimals),
            Self::Points => format!("+{}", fixed(scaled, decimals)),
            Self::Percent => format::percent_to(value, decimals).replace('-', "−"),
        }
    }
}

fn is_lost(value: f64, decimals: usize) -> bool {
    value.abs() * 10f64.powi(decimals as i32) <= 0.5
}

/// With commas between thousands, and a true minus sign.
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e15 || !value.is_finite() {
        return format!("{value:.2e}").replace('-', "−");
    }
    let digits = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let sign = if value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit)) { "−" } else { "" };
    format!("{sign}{}{fraction}", format::count(whole.parse().unwrap_or(0)))
}

/// A number that the user wrote, such as an axis's value, with all its digits.
pub fn written(value: f64) -> String {
    fixed(value, decimals_in(value))
}

/// How many decimals a number has, up to ten.
pub fn decimals_in(value: f64) -> usize {
    format!("{value:.10}").trim_end_matches('0').rsplit('.').next().map_or(0, str::len)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(unit: Unit, rows: &[(f64, f64)]) -> Vec<String> {
        let rows: Vec<_> =
            rows.iter().map(|&(value, by)| Estimate { value, low: value - by, high: value + by }).collect();
        let decimals = unit.shared_decimals(rows.iter().copied());
        rows.iter().map(|&row| unit.with_margin_to(row, decimals).replace('\u{a0}', " ")).collect()
    }

    #[test]
    fn a_tight_figure_keeps_its_digits_beside_a_loose_one() {
        assert_eq!(column(Unit::Number, &[(1.3, 0.02), (24.6, 0.9)]), ["1.3 ± 0.1", "24.6 ± 0.9"]);
        assert_eq!(column(Unit::Number, &[(1.2, 0.8), (240.0, 9.0)]), ["1.2 ± 0.8", "240.0 ± 9.0"]);
        assert_eq!(column(Unit::Number, &[(0.0, 0.002)]), ["0.000 ± 0.002"]);
    }

    #[test]
    fn a_column_of_shares_has_one_precision_and_no_false_certainty() {
        let shares = [0.0, 1e-5, 0.5, 0.9999, 1.0].map(|share| (share, 0.0));
        assert_eq!(column(Unit::Percent, &shares), ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]);
    }

    #[test]
    fn what_rounds_to_nothing_has_no_sign() {
        assert_eq!(
            [Unit::Points.show(-1e-5), Unit::Number.rounded(-0.04, 1), written(-0.0)],
            ["0.0", "0.0", "0"]
        );
    }
}
