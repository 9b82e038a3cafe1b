//! Text broken into lines that fit a width.

use std::rc::Rc;

use super::font::{EM, Fonts, Run};
use super::theme::{Colour, INK, MUTED};

/// The height of a line, as a multiple of the font's size.
pub(super) const LEADING: f64 = 1.25;
/// More than any figure has room for, so that absurd text costs little.
const MAX_LETTERS: usize = 1200;

#[derive(Clone, Copy, Debug)]
pub(super) struct Type {
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
}

pub(super) const TITLE: Type = Type { size: 10.5, bold: true, colour: INK };
pub(super) const BODY: Type = Type { size: 8.0, bold: false, colour: INK };
pub(super) const SMALL: Type = Type { size: 7.5, ..BODY };
pub(super) const HEADING: Type = Type { bold: true, ..SMALL };
pub(super) const NOTE: Type = Type { colour: MUTED, ..SMALL };
pub(super) const VALUE: Type = Type { size: 7.0, ..BODY };

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub lines: Vec<Rc<Run>>,
    pub style: Type,
    /// Whether a word had to be split, or the end left off.
    pub broken: bool,
}

impl Block {
    pub(super) fn width(&self) -> f64 {
        most(self.lines.iter().map(|line| line.width * self.style.size / EM))
    }

    pub(super) fn height(&self) -> f64 {
        self.lines.len() as f64 * self.style.size * LEADING
    }

    /// Its height and a gap, or nothing if it is empty.
    pub(super) fn height_with(&self, gap: f64) -> f64 {
        if self.lines.is_empty() { 0.0 } else { self.height() + gap }
    }
}

/// The greatest of some lengths, or 0.
pub(super) fn most(lengths: impl IntoIterator<Item = f64>) -> f64 {
    lengths.into_iter().fold(0.0, f64::max)
}

/// One line of printable text, with single spaces.
pub(crate) fn printable(text: &str) -> String {
    let unprintable =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}');
    let words = text.split(|c| c == ' ' || unprintable(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

impl Fonts {
    pub(super) fn line(&self, text: &str, style: Type) -> Block {
        self.wrap(text, style, f64::INFINITY, 1)
    }

    /// Breaks at spaces and hyphens. What does not fit in `max_lines` gives way to an ellipsis.
    pub(super) fn wrap(&self, text: &str, style: Type, width: f64, max_lines: usize) -> Block {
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
                let after =
                    |gaps: &[char]| rest.match_indices(gaps).map(|(at, gap)| at + gap.len()).collect();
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
