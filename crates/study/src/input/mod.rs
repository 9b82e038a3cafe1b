//! Files as users save them, read into values that remember where they were written.

pub(crate) mod archive;
pub(crate) mod files;
pub(crate) mod sheet;
pub(crate) mod text;
pub(crate) mod toml;
