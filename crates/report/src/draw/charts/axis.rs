//! An axis, as a coordinate of plotters': round numbers, or names, as many as there is room for.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::{RangedCoordf64, RangedCoordi64};
use quintain_results::format::{Unit, fixed, written};

use super::extent::Extent;
use crate::draw::canvas::text::{Block, LEADING, SMALL, most};
use crate::draw::canvas::{Fonts, units};
use crate::figure::Scale;

/// From a panel's edge to its labels.
pub(super) const TICK_GAP: f64 = 4.0;
const LINE: f64 = SMALL.size * LEADING;
const MOST_TICKS: usize = 25;

#[derive(Clone, Default)]
pub(super) struct Axis {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, Block)>,
    /// The value that gets a dashed line, in place of a grid line.
    pub guide: Option<f64>,
    /// The points kept clear at the panel's left and right, or bottom and top.
    pub inset: (f64, f64),
    pub reversed: bool,
    /// Its labels read upwards, for want of room.
    pub upright: bool,
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    /// A value out of range is held to the nearer end.
    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let onwards = (end - start).signum();
        let (start, end) = (start + onwards * units(self.inset.0), end - onwards * units(self.inset.1));
        let limits = if self.reversed { (end, start) } else { (start, end) };
        RangedCoordf64::from(self.range()).map(&value.clamp(self.low, self.high), limits)
    }

    /// The bold points are labelled, and the light ones get grid lines.
    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let guide = self.guide.filter(|_| hint.weight().allow_light_points());
        let is_guide =
            |value: f64| guide.is_some_and(|guide| (self.share(guide) - self.share(value)).abs() < 1e-9);
        self.ticks.iter().map(|tick| tick.0).filter(|&value| !is_guide(value)).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *value).map(|tick| tick.1.text()).unwrap_or_default()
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

    /// The finest of plotters' key points whose labels have room, or else the coarsest.
    fn numbers(
        fonts: &Fonts,
        scale: &Scale,
        extent: Extent,
        rounded: bool,
        roomy: impl Fn(&Self) -> bool,
    ) -> Self {
        let Extent { low, high, whole } = extent.within(scale);
        let (factor, rounded) = (scale.unit.factor(), rounded && scale.range.is_none());
        // Key points are sought among whole multiples of a power of ten, so they are exact at any size.
        let mut power = ((high - low) * factor / MOST_TICKS as f64).log10().floor() as i32;
        if whole && factor == 1.0 && high - low >= 1.0 {
            power = power.max(0);
        }
        let grain = 10f64.powi(power) / factor;
        let (first, last) = (low / grain, high / grain);
        // The search reaches past both ends, where a rounded axis has its outermost ticks.
        let around = (2.0 * first - last).floor() as i64..(2.0 * last - first).ceil() as i64;
        let coordinate = RangedCoordi64::from(around.clone());
        let mut choices: Vec<_> = (3..=3 * MOST_TICKS + 1).map(|most| coordinate.key_points(most)).collect();
        if scale.unit == Unit::Percent && power == 0 {
            choices.push(around.filter(|percent| percent % 25 == 0).collect());
        }
        choices.retain(|points| points.len() > 1);
        choices.sort_by_key(|points| points[1] - points[0]);
        choices.dedup();

        let bare = Self { low, high, guide: scale.guide, reversed: scale.reversed, ..Self::default() };
        let ticked = |points: Vec<i64>| {
            let step = points[1] - points[0];
            let reach = step as f64 * if rounded { 1.0 - 1e-9 } else { 1e-9 };
            let decimals = (-power - step.ilog10() as i32).clamp(0, 15) as usize;
            let shown = points.into_iter().map(|point| point as f64);
            let ticks: Vec<_> = shown
                .filter(|point| (first - reach..=last + reach).contains(point))
                .map(|point| {
                    (point * grain, fonts.line(&tick_text(scale.unit, point * grain, decimals), SMALL))
                })
                .collect();
            let [(lowest, _), .., (highest, _)] = ticks[..] else { return None };
            let (low, high) = if rounded { (lowest.min(low), highest.max(high)) } else { (low, high) };
            Some(Self { low, high, ticks, ..bare.clone() })
        };
        let axes: Vec<Self> = choices.into_iter().filter_map(ticked).collect();
        let coarsest = || axes.iter().min_by_key(|axis| axis.ticks.len());
        axes.iter().find(|axis| roomy(axis)).or_else(coarsest).cloned().unwrap_or(bare)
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

    /// Each name has a slot one unit long, with its tick in the middle.
    pub(super) fn named(names: &[String], ticks: Vec<(f64, Block)>) -> Self {
        Self { low: -0.5, high: names.len().max(1) as f64 - 0.5, ticks, ..Self::default() }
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
}

fn tick_text(unit: Unit, value: f64, decimals: usize) -> String {
    let number = fixed(value * unit.factor(), decimals);
    match unit {
        Unit::Percent => number + "%",
        Unit::Points if value > 0.0 => format!("+{number}"),
        _ => number,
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
