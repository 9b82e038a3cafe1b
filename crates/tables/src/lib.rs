//! Results to and from Parquet. Internal to Quintain.

mod arrays;
mod checksum;
mod format_1;
mod metadata;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use reader::{Reader, Unreadable};
pub use writer::Writer;
