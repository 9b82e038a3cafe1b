//! Colours and pens.

use plotters::style::{RGBColor, WHITE};

pub(crate) const INK: RGBColor = rgb(0x1a1a1a);
pub(crate) const MUTED: RGBColor = rgb(0x555555);
pub(crate) const GRID: RGBColor = rgb(0xdddddd);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pen {
    pub colour: RGBColor,
    /// In points.
    pub width: f64,
    /// Lengths of ink and gap in turn, in the pen's widths, before the ends are rounded.
    pub dash: &'static [f64],
}

impl Pen {
    pub(crate) const fn solid(colour: RGBColor, width: f64) -> Self {
        Self { colour, width, dash: &[] }
    }
}

pub(crate) const fn rgb(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}

/// Ink or white, whichever reads better on this colour.
pub(crate) fn contrast(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let brightness = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if brightness > 135.0 { INK } else { WHITE }
}
