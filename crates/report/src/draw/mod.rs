//! Figures, laid out with measured text and turned into SVG and PNG.
//!
//! `canvas` is what they are drawn on, and `charts` draws one at a given size. `pages` chooses the size,
//! and `sheet` sets a whole study on one page.

mod canvas;
mod charts;
mod drawing;
mod pages;
mod sheet;

pub(crate) use canvas::Fonts;
pub use drawing::Drawing;
pub(crate) use pages::pages;
pub(crate) use sheet::sheet;
