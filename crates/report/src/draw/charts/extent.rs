//! The values that an axis must show.

use quintain_results::format::Unit;

use crate::figure::Scale;

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub low: f64,
    pub high: f64,
    /// All are whole numbers, so ticks must be too.
    pub whole: bool,
}

impl Extent {
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut extent = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, whole: true };
        for value in values.into_iter().filter(|value| value.is_finite()) {
            let value = value.clamp(-1e300, 1e300);
            extent = Self { whole: extent.whole && value == value.round(), ..extent.with(value) };
        }
        if extent.low > extent.high { Self { low: 0.0, high: 1.0, whole: false } } else { extent }
    }

    pub(super) fn with(self, value: f64) -> Self {
        Self { low: self.low.min(value), high: self.high.max(value), ..self }
    }

    /// Takes in zero and the guide, unless that would flatten the data.
    pub(super) fn grounded(self, guide: Option<f64>) -> Self {
        let reach = 1.5 * (self.high - self.low);
        let near = |value: &f64| reach == 0.0 || (self.low - reach..=self.high + reach).contains(value);
        [Some(0.0), guide].into_iter().flatten().filter(near).fold(self, Self::with)
    }

    /// An interval may poke past 100%, which is no reason to draw an axis to 120%.
    pub(super) fn capped(self, scale: &Scale, mut values: impl Iterator<Item = f64>) -> Self {
        match scale.unit == Unit::Percent && values.all(|value| (0.0..=1.0 + 1e-9).contains(&value)) {
            true => Self { low: self.low.clamp(0.0, 1.0), high: self.high.clamp(0.0, 1.0), ..self },
            false => self,
        }
    }

    /// The user's range if there is one, and never a single point.
    pub(super) fn within(self, scale: &Scale) -> Self {
        let size = self.low.abs().max(self.high.abs());
        match scale.range {
            Some([low, high]) if high - low > 1e-12 * low.abs().max(1e-200) => Self { low, high, ..self },
            _ if self.high - self.low > 1e-9 * size.max(1e-200) => self,
            _ if scale.unit == Unit::Percent && (0.0..=1.0).contains(&self.low) => Self::of([0.0, 0.5, 1.0]),
            _ if size < 1e-200 => Self { low: 0.0, high: 1.0, ..self },
            _ => Self { low: self.low - size / 2.0, high: self.high + size / 2.0, ..self },
        }
    }
}
