//! Text broken into lines that fit a width.

use std::rc::Rc;

use plotters::style::RGBColor;

use super::font::{EM, Fonts, Run};
use super::ink::{INK, MUTED};
use crate::escape::printable;

/// The height of a line, as a multiple of the font's size.
pub(crate) const LEADING: f64 = 1.25;
/// More than any figure has room for, so that absurd text costs little.
const MAX_LETTERS: usize = 1200;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Type {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
}

pub(crate) const TITLE: Type = Type { size: 10.5, bold: true, colour: INK };
pub(crate) const BODY: Type = Type { size: 8.0, bold: false, colour: INK };
pub(crate) const SMALL: Type = Type { size: 7.5, ..BODY };
pub(crate) const HEADING: Type = Type { bold: true, ..SMALL };
pub(crate) const NOTE: Type = Type { colour: MUTED, ..SMALL };
pub(crate) const VALUE: Type = Type { size: 7.0, ..BODY };

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub lines: Vec<Rc<Run>>,
    pub style: Type,
    /// Whether a word had to be split, or the end left off.
    pub broken: bool,
}

impl Block {
    pub(crate) fn width(&self) -> f64 {
        most(self.lines.iter().map(|line| line.width * self.style.size / EM))
    }

    pub(crate) fn height(&self) -> f64 {
        self.lines.len() as f64 * self.style.size * LEADING
    }

    /// Its lines, each on a line of its own, as the back end takes them.
    pub(crate) fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// Its height and a gap, or nothing if it is empty.
    pub(crate) fn height_with(&self, gap: f64) -> f64 {
        if self.lines.is_empty() { 0.0 } else { self.height() + gap }
    }
}

/// The greatest of some lengths, or 0.
pub(crate) fn most(lengths: impl IntoIterator<Item = f64>) -> f64 {
    lengths.into_iter().fold(0.0, f64::max)
}

impl Fonts {
    pub(crate) fn line(&self, text: &str, style: Type) -> Block {
        self.wrap(text, style, f64::INFINITY, 1)
    }

    /// Breaks at spaces and hyphens. What does not fit in `max_lines` gives way to an ellipsis.
    pub(crate) fn wrap(&self, text: &str, style: Type, width: f64, max_lines: usize) -> Block {
        let text: String = printable(text).chars().take(MAX_LETTERS).collect();
        let fits =
            |line: &str| self.shape(line.trim_end(), style.bold).width * style.size / EM <= width + 1e-6;
        let mut block = Block { lines: Vec::new(), style, broken: false };
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let longest = |ends: Vec<usize>, tail: &str| {
                ends[..ends.partition_point(|&end| fits(&format!("{}{tail}", &rest[..end])))].last().copied()
            };
            let letters = || rest.char_indices().map(|(at, letter)| at + letter.len_utf8()).collect();
            let end = if fits(rest) {
                rest.len()
            } else if block.lines.len() + 1 >= max_lines {
                let kept = rest[..longest(letters(), "…").unwrap_or(0)].trim_end();
                block.lines.push(self.shape(&format!("{kept}…"), style.bold));
                block.broken = true;
                break;
            } else {
                let is_minus = |&(at, gap): &(usize, &str)| gap == "-" && rest[..at].ends_with(' ');
                let after = |gaps: &[char]| {
                    rest.match_indices(gaps)
                        .filter(|gap| !is_minus(gap))
                        .map(|(at, gap)| at + gap.len())
                        .collect()
                };
                let gap =
                    longest(after(&[' ', '-']), "").or_else(|| longest(after(&['\u{a0}', '_', '/']), ""));
                gap.unwrap_or_else(|| {
                    block.broken = true;
                    longest(letters(), "").unwrap_or(rest.ceil_char_boundary(1))
                })
            };
            block.lines.push(self.shape(rest[..end].trim_end(), style.bold));
            rest = rest[end..].trim_start();
        }
        block
    }
}
