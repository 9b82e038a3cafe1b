//! A report as Markdown and as HTML, and the index of a folder of them.

pub(crate) mod escape;
mod html;
mod index;
mod markdown;

pub(crate) use html::html;
pub use index::{IndexEntry, index};
pub(crate) use markdown::markdown;

use crate::content::{Content, Heading};

/// A report whose figures have been drawn.
pub(crate) struct Document<'a> {
    pub heading: &'a Heading,
    pub content: &'a Content,
    /// One for each of the content's figures.
    pub drawings: &'a [Drawing],
    /// The scenario's text.
    pub scenario: &'a str,
}

pub(crate) struct Drawing {
    pub stem: String,
    pub svg: String,
    pub png: Vec<u8>,
    /// The letters in it that no font could draw.
    pub missing: Vec<char>,
}
