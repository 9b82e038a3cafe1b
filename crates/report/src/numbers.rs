//! Numbers as a reader wants them: few digits, and never a false 0% or 100%.

use quintain_results::{Estimate, format};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Unit {
    #[default]
    Number,
    /// A share from 0 to 1, printed as a percentage.
    Percent,
    /// A difference between shares, printed in signed percentage points.
    Points,
}

impl Unit {
    /// What a value is multiplied by for print.
    pub(crate) fn factor(self) -> f64 {
        if self == Self::Number { 1.0 } else { 100.0 }
    }

    /// `7.25`, `54.3%` or `+2.1`.
    pub(crate) fn show(self, value: f64) -> String {
        self.with_margin(Estimate::exact(value))
    }

    /// The value, then the wider side of its interval: `54.3% ± 0.1`.
    pub(crate) fn with_margin(self, estimate: Estimate) -> String {
        self.with_margin_to(estimate, self.shared_decimals([estimate]))
    }

    pub(crate) fn with_margin_to(self, estimate: Estimate, decimals: usize) -> String {
        let value = self.rounded(estimate.value, decimals);
        match self.margin(estimate) {
            0.0 => value,
            margin => {
                format!("{value}\u{a0}±\u{a0}{}", fixed(margin.max(0.1f64.powi(decimals as i32)), decimals))
            }
        }
    }

    /// The decimals that suit a column: enough for its widest margin, or three digits if it is exact.
    pub(crate) fn shared_decimals(self, estimates: impl IntoIterator<Item = Estimate>) -> usize {
        let (mut largest, mut margin, mut whole) = (0.0_f64, 0.0_f64, true);
        for estimate in estimates {
            largest = largest.max(estimate.value.abs());
            margin = margin.max(self.margin(estimate));
            whole &= (estimate.value - estimate.value.round()).abs() < 1e-9 * estimate.value.abs().max(1e-9);
        }
        let usual = match self {
            Self::Number if whole && margin == 0.0 || largest == 0.0 => 0,
            Self::Number => (2.0 - largest.log10().floor()).clamp(0.0, 9.0) as usize,
            _ => 1,
        };
        if margin == 0.0 {
            return usual;
        }
        let needed = (-(margin * 1.5).log10().floor()).max(0.0) as usize;
        needed.clamp(usize::from(self != Self::Number), usual + 1)
    }

    fn margin(self, Estimate { value, low, high }: Estimate) -> f64 {
        let margin = (high - value).max(value - low);
        if margin.is_finite() && margin > 1e-12 * value.abs() { margin * self.factor() } else { 0.0 }
    }

    /// With `decimals` places, or more where fewer would round a share to none or all.
    pub(crate) fn rounded(self, value: f64, decimals: usize) -> String {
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
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e15 || !value.is_finite() {
        return format!("{value:.2e}").replace('-', "−");
    }
    let digits = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let sign = if value < 0.0 && !is_lost(value, decimals) { "−" } else { "" };
    format!("{sign}{}{fraction}", format::count(whole.parse().unwrap_or(0)))
}

/// A number that the user wrote, such as an axis's value, with all its digits.
pub(crate) fn written(value: f64) -> String {
    let decimals = format!("{value:.10}").trim_end_matches('0').rsplit('.').next().map_or(0, str::len);
    fixed(value, decimals)
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

/// A label as it stands within a sentence. Acronyms keep their capitals.
pub(crate) fn lowered(text: &str) -> String {
    let mut letters = text.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if !second.is_uppercase() => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => text.into(),
    }
}
