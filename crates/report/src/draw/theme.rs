//! Colours, dashes, markers and hatching: how series are told apart.

use quintain_results::Theme;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Colour(pub u32);

pub(super) const INK: Colour = Colour(0x1a1a1a);
pub(super) const MUTED: Colour = Colour(0x555555);
pub(super) const GRID: Colour = Colour(0xdddddd);
pub(super) const WHITE: Colour = Colour(0xffffff);

/// Six of Okabe and Ito's colours for colour-blind readers, then an indigo and a grey.
const COLOURS: [u32; 8] = [0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x332288, 0x777777];
const GREYS: [u32; 4] = [0x444444, 0xd9d9d9, 0x949494, 0xffffff];
/// Lengths of ink and gap in turn, in points, before the ends are rounded.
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
const DIVERGING: [u32; 5] = [0xb84a00, 0xf2b27a, 0xf5f5f2, 0x8ec1e0, 0x005c94];
const RISING_GREY: [u32; 2] = [0xf5f5f5, 0x222222];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dash: &'static [f64],
}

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
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fill {
    pub colour: Colour,
    /// The slope of its hatching: 1, -1, or 0 for none.
    pub hatch: f64,
    pub outlined: bool,
}

impl Pen {
    pub(super) const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dash: &[] }
    }
}

impl Stroke {
    pub(super) fn of(theme: Theme, series: usize) -> Self {
        use Marker::*;
        let marker = [Circle, Square, Triangle, Diamond, Wedge, Star][series % 6];
        let lap = series / 6;
        match theme {
            Theme::Colour => {
                let dash = DASHES[series / COLOURS.len() % DASHES.len()];
                let pen = Pen { colour: Colour(COLOURS[series % COLOURS.len()]), width: 1.3, dash };
                Self { pen, marker, hollow: lap % 2 == 1 }
            }
            Theme::Print => {
                let pen = Pen { colour: Colour(0), width: 0.9, dash: DASHES[series % DASHES.len()] };
                Self { pen, marker, hollow: (series + lap) % 2 == 1 }
            }
        }
    }
}

impl Fill {
    pub(super) fn of(theme: Theme, series: usize) -> Self {
        let colours: &[u32] = if theme == Theme::Print { &GREYS } else { &COLOURS };
        let hatch = [0.0, 1.0, -1.0][series / colours.len() % 3];
        Self { colour: Colour(colours[series % colours.len()]), hatch, outlined: theme == Theme::Print }
    }
}

impl Colour {
    pub(super) fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// A heat map's colour, for a `share` of the way from its lowest value to its highest.
    pub(super) fn heat(theme: Theme, diverging: bool, share: f64) -> Self {
        let stops: &[u32] = match (theme, diverging) {
            (Theme::Print, _) => &RISING_GREY,
            (Theme::Colour, true) => &DIVERGING,
            (Theme::Colour, false) => &RISING,
        };
        // Few enough shades for a PNG's palette to hold them all.
        let along = (share.clamp(0.0, 1.0) * 48.0).round() / 48.0 * (stops.len() - 1) as f64;
        let stop = (along as usize).min(stops.len() - 2);
        let (from, to) = (Self(stops[stop]).channels(), Self(stops[stop + 1]).channels());
        let mix =
            |i: usize| f64::from(from[i]) + (f64::from(to[i]) - f64::from(from[i])) * (along - stop as f64);
        Self((0..3).fold(0, |colour, i| colour << 8 | mix(i).round() as u32))
    }

    /// Ink or white, whichever reads better on this colour.
    pub(super) fn contrast(self) -> Self {
        let [red, green, blue] = self.channels().map(f64::from);
        if 0.299 * red + 0.587 * green + 0.114 * blue > 135.0 { INK } else { WHITE }
    }
}
