//! An axis's range and ticks: round numbers, or names, as many as there is room for.

use super::font::Fonts;
use super::scene::{RIGHT, Rect, Scene, TOP};
use super::text::{Block, LEADING, SMALL, most};
use crate::figure::Scale;
use crate::numbers::{Unit, fixed, written};

const TICK_GAP: f64 = 4.0;
const LINE: f64 = SMALL.size * LEADING;

pub(super) struct Axis {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, Block)>,
    reversed: bool,
    /// Its labels read upwards, for want of room.
    upright: bool,
}

/// The values that an axis must show.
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

impl Axis {
    /// An axis up the side of a panel `length` high, rounded out to its ticks.
    pub(super) fn up(fonts: &Fonts, scale: &Scale, extent: Extent, length: f64, max_width: f64) -> Self {
        if !scale.names.is_empty() {
            return Self::names_up(fonts, &scale.names, scale.reversed, length, max_width);
        }
        let roomy = |axis: &Self| axis.spacing(length) >= (length / 7.5).max(LINE * 1.7).min(length / 2.0);
        Self::numbers(fonts, scale, extent, true, roomy)
    }

    /// An axis along the foot of a panel `length` wide.
    pub(super) fn along(fonts: &Fonts, scale: &Scale, extent: Extent, rounded: bool, length: f64) -> Self {
        if !scale.names.is_empty() {
            return Self::names_along(fonts, &scale.names, length);
        }
        let least = if extent.whole && !rounded { length / 24.0 } else { length / 11.5 };
        let roomy = |axis: &Self| axis.spacing(length) >= (axis.widest() * 1.25 + 7.0).max(least);
        Self::numbers(fonts, scale, extent, rounded, roomy)
    }

    /// Moves the ticks to `values`, the few that a sweep took, if they are not crowded there.
    pub(super) fn prefer(&mut self, fonts: &Fonts, values: &[f64], length: f64) {
        let ticks: Vec<_> = values.iter().map(|&value| (value, fonts.line(&written(value), SMALL))).collect();
        let clear = |pair: &[(f64, Block)]| {
            let apart = (pair[1].0 - pair[0].0) / (self.high - self.low) * length;
            apart >= pair[0].1.width().midpoint(pair[1].1.width()) + 7.0
        };
        if ticks.windows(2).all(clear) {
            self.ticks = ticks;
        }
    }

    /// Tries steps of 1, 2 and 5 times a power of ten, from fine to coarse.
    fn numbers(
        fonts: &Fonts,
        scale: &Scale,
        extent: Extent,
        rounded: bool,
        roomy: impl Fn(&Self) -> bool,
    ) -> Self {
        let Extent { low, high, whole } = extent.within(scale);
        let factor = scale.unit.factor();
        let finest = ((high - low) * factor / 25.0).log10().floor() as i32;
        let mut steps =
            (finest..finest + 3).flat_map(|power| [1.0, 2.0, 2.5, 5.0].map(|digit| (digit, power)));
        let mut coarsest = None;
        let fitting = steps.find_map(|(digit, power)| {
            let step = digit * 10f64.powi(power) / factor;
            let quarters = digit == 2.5 && !(scale.unit == Unit::Percent && power == 1);
            if quarters
                || (high - low) / step > 25.0
                || whole && factor == 1.0 && step < 1.0 && high - low >= 1.0
            {
                return None;
            }
            let (first, last) = (low / step, high / step);
            let rounded = rounded && scale.range.is_none();
            let (first, last) = match rounded {
                true => ((first + 1e-9).floor(), (last - 1e-9).ceil()),
                false => ((first - 1e-9).ceil(), (last + 1e-9).floor()),
            };
            let label = |value: f64| {
                let number = fixed(value * factor, (-power).clamp(0, 15) as usize);
                match scale.unit {
                    Unit::Percent => number + "%",
                    Unit::Points if value > 0.0 => format!("+{number}"),
                    _ => number,
                }
            };
            let values = (0..=(last - first) as i64).map(|place| (first + place as f64) * step);
            let ticks: Vec<_> = values.map(|value| (value, fonts.line(&label(value), SMALL))).collect();
            let (low, high) = if rounded { (first * step, last * step) } else { (low, high) };
            let axis = Self { low, high, ticks, reversed: scale.reversed, upright: false };
            match axis.ticks.len() {
                0 | 1 => None,
                _ if roomy(&axis) => Some(axis),
                count => {
                    coarsest.take_if(|kept: &mut Self| kept.ticks.len() > count);
                    coarsest.get_or_insert(axis);
                    None
                }
            }
        });
        fitting.or(coarsest).unwrap_or(Self {
            low,
            high,
            ticks: vec![],
            reversed: scale.reversed,
            upright: false,
        })
    }

    pub(super) fn names_up(
        fonts: &Fonts,
        names: &[String],
        reversed: bool,
        length: f64,
        max_width: f64,
    ) -> Self {
        let slot = length / names.len().max(1) as f64;
        let lines = ((slot / LINE) as usize).clamp(1, 3);
        // A reader can fill in missing numbers, but not missing names.
        let apart = if are_numbers(names) { (LINE + 0.1) / slot } else { 1.0 };
        let ticks = spaced(names, apart, |name| fonts.wrap(name, SMALL, max_width, lines));
        Self { reversed, ..Self::named(names, ticks) }
    }

    pub(super) fn names_along(fonts: &Fonts, names: &[String], length: f64) -> Self {
        let slot = length / names.len().max(1) as f64;
        if are_numbers(names) {
            let widest = most(names.iter().map(|name| fonts.line(name, SMALL).width()));
            return Self::named(names, spaced(names, (widest + 5.0) / slot, |name| fonts.line(name, SMALL)));
        }
        let level = spaced(names, 1.0, |name| fonts.wrap(name, SMALL, slot - 3.0, 3));
        if level.iter().all(|(_, block)| !block.broken) {
            return Self::named(names, level);
        }
        Self { upright: true, ..Self::names_up(fonts, names, false, length, 130.0) }
    }

    fn named(names: &[String], ticks: Vec<(f64, Block)>) -> Self {
        Self { low: -0.5, high: names.len().max(1) as f64 - 0.5, ticks, reversed: false, upright: false }
    }

    fn spacing(&self, length: f64) -> f64 {
        (self.ticks[1].0 - self.ticks[0].0) / (self.high - self.low) * length
    }

    fn widest(&self) -> f64 {
        most(self.ticks.iter().map(|(_, label)| label.width()))
    }

    /// The room its labels take beside a panel.
    pub(super) fn width(&self) -> f64 {
        self.widest() + TICK_GAP
    }

    /// The room its labels take under a panel.
    pub(super) fn height(&self) -> f64 {
        TICK_GAP
            + if self.upright { self.widest() } else { most(self.ticks.iter().map(|tick| tick.1.height())) }
    }

    /// How far a label at either end would stick out.
    pub(super) fn overhang(&self) -> f64 {
        self.widest() / 2.0
    }

    pub(super) fn holds(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.share(value))
    }

    pub(super) fn share(&self, value: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        if self.reversed { 1.0 - share } else { share }
    }

    pub(super) fn x(&self, value: f64, panel: Rect) -> f64 {
        panel.left + self.share(value) * panel.width()
    }

    pub(super) fn y(&self, value: f64, panel: Rect) -> f64 {
        panel.bottom - self.share(value) * panel.height()
    }

    pub(super) fn label_side(&self, scene: &mut Scene, panel: Rect) {
        for (value, label) in &self.ticks {
            scene.write(label, (panel.left - TICK_GAP, self.y(*value, panel)), RIGHT);
        }
    }

    pub(super) fn label_foot(&self, scene: &mut Scene, panel: Rect) {
        let write = if self.upright { Scene::write_up } else { Scene::write };
        for (value, label) in &self.ticks {
            write(scene, label, (self.x(*value, panel), panel.bottom + TICK_GAP), TOP);
        }
    }
}

pub(super) fn are_numbers(names: &[String]) -> bool {
    names.iter().all(|name| as_number(name).is_some())
}

fn as_number(name: &str) -> Option<f64> {
    name.replace(',', "").replace('−', "-").parse().ok()
}

/// Labels at least `apart` names apart, falling on round numbers where the names are numbers.
fn spaced(names: &[String], apart: f64, label: impl Fn(&str) -> Block) -> Vec<(f64, Block)> {
    let strides = [1, 2, 5, 10, 20, 50, 100];
    let stride = strides.into_iter().find(|&stride| stride as f64 >= apart).unwrap_or(names.len().max(1));
    let number = |place: usize| names.get(place).and_then(|name| as_number(name));
    let is_round = |&place: &usize| {
        let multiple = number(place).zip(number(place + stride)).map(|(this, next)| this / (next - this));
        multiple.is_some_and(|multiple| (multiple - multiple.round()).abs() < 1e-6)
    };
    let first = (0..stride).find(is_round).unwrap_or(0);
    names.iter().enumerate().skip(first).step_by(stride).map(|(at, name)| (at as f64, label(name))).collect()
}
