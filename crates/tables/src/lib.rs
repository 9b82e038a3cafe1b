//! Results to and from Parquet. Internal to Quintain.

mod arrays;
mod checksum;
mod format_1;
mod metadata;
mod reader;
#[cfg(test)]
mod tests;
mod unreadable;
mod writer;

pub use reader::Reader;
pub use unreadable::Unreadable;
pub use writer::Writer;
