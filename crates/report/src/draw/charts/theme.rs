//! Colours, dashes, markers and hatching: how series are told apart.

use plotters::style::colors::colormaps::{ColorMap, DerivedColorMap};
use plotters::style::{BLACK, RGBColor};
use quintain_results::Theme;

use crate::draw::canvas::{Brush, GRID, MUTED, Pen, rgb};

pub(super) const GRID_PEN: Pen = Pen::solid(GRID, 0.5);
pub(super) const AXIS_PEN: Pen = Pen::solid(MUTED, 0.6);
pub(super) const GUIDE_PEN: Pen = Pen { dash: &[4.0, 4.5], ..AXIS_PEN };
/// Few enough for a PNG's palette to hold them all.
pub(super) const HEAT_SHADES: u32 = 49;

/// Six of Okabe and Ito's colours for colour-blind readers, then an indigo and a grey.
const COLOURS: [u32; 8] = [0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x332288, 0x777777];
const GREYS: [u32; 4] = [0x444444, 0xd9d9d9, 0x949494, 0xffffff];
const DASHES: [&[f64]; 7] = [
    &[],
    &[4.0, 3.0],
    &[0.1, 2.4],
    &[5.0, 2.6, 0.1, 2.6],
    &[9.0, 3.2],
    &[1.8, 2.6],
    &[5.0, 2.4, 0.1, 2.4, 0.1, 2.4],
];
const RISING: [u32; 5] = [0xf7fbd4, 0xb4dfb9, 0x4fb3c0, 0x2369ab, 0x12245f];
const DIVERGING: [u32; 5] = [0xb84a00, 0xf2b27a, 0xe6e4dd, 0x8ec1e0, 0x005c94];
const RISING_GREY: [u32; 2] = [0xf5f5f5, 0x222222];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
    Wedge,
    Star,
}

/// How one series' line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stroke {
    pub pen: Pen,
    pub marker: Marker,
    pub hollow: bool,
}

/// How one series' bars are filled.
#[derive(Clone, Copy)]
pub(super) struct Fill {
    pub colour: RGBColor,
    pub brush: Brush,
}

impl Stroke {
    pub(super) fn of(theme: Theme, series: usize) -> Self {
        use Marker::*;
        let marker = [Circle, Square, Triangle, Diamond, Wedge, Star][series % 6];
        let lap = series / 6;
        match theme {
            Theme::Colour => {
                let dash = DASHES[series / COLOURS.len() % DASHES.len()];
                let pen = Pen { colour: rgb(COLOURS[series % COLOURS.len()]), width: 1.3, dash };
                Self { pen, marker, hollow: lap % 2 == 1 }
            }
            Theme::Print => {
                let pen = Pen { colour: BLACK, width: 0.9, dash: DASHES[series % DASHES.len()] };
                Self { pen, marker, hollow: (series + lap) % 2 == 1 }
            }
        }
    }
}

impl Fill {
    pub(super) fn of(theme: Theme, series: usize) -> Self {
        let colours: &[u32] = if theme == Theme::Print { &GREYS } else { &COLOURS };
        let hatch = [0.0, 1.0, -1.0][series / colours.len() % 3];
        let brush = Brush { hatch, outlined: theme == Theme::Print, ..Brush::default() };
        Self { colour: rgb(colours[series % colours.len()]), brush }
    }
}

/// The colour of a report's key numbers.
pub(crate) fn accent(theme: Theme) -> RGBColor {
    Stroke::of(theme, 0).pen.colour
}

/// A heat map's colour, for a share of the way from its lowest value to its highest.
pub(super) fn heat_colours(theme: Theme, diverging: bool) -> impl Fn(f64) -> RGBColor {
    let stops: &[u32] = match (theme, diverging) {
        (Theme::Print, _) => &RISING_GREY,
        (Theme::Colour, true) => &DIVERGING,
        (Theme::Colour, false) => &RISING,
    };
    let colours = DerivedColorMap::new(&Vec::from_iter(stops.iter().copied().map(rgb)));
    let steps = f64::from(HEAT_SHADES - 1);
    move |share| colours.get_color((share * steps).round() / steps)
}
