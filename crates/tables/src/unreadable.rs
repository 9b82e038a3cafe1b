//! Why a file cannot be read, and what to do about it.

use quintain_results::FORMAT_VERSION;

/// Why a file is not a table that we can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// Cut short, altered, or not Parquet at all.
    Damaged,
    /// Parquet, but written by another program.
    Foreign,
    Newer {
        format: u32,
    },
}

impl Unreadable {
    /// Follows the file's name.
    pub fn cause(self) -> String {
        match self {
            Self::Damaged => "is damaged, altered, cut short or not a Parquet file".into(),
            Self::Foreign => "is a Parquet file, but not as Quintain writes them".into(),
            Self::Newer { format } => {
                format!("is in result format {format}, and this release reads up to {FORMAT_VERSION}")
            }
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::Damaged | Self::Foreign => "make the results afresh with `quintain run`",
            Self::Newer { .. } => "install a newer release of Quintain",
        }
    }
}
