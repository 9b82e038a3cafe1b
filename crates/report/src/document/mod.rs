//! A report as Markdown and as HTML, and the index of a folder of them.

mod html;
mod index;
mod markdown;

pub(crate) use html::html;
pub use index::{IndexEntry, index};
pub(crate) use markdown::markdown;

use crate::content::{Content, Heading};
use crate::draw::Drawing;

/// A report whose figures have been drawn.
pub(crate) struct Document<'a> {
    pub heading: &'a Heading,
    pub content: &'a Content,
    /// Every page of the content's figures.
    pub drawings: &'a [Drawing],
    /// The scenario's text.
    pub scenario: &'a str,
}
