//! What every format of workbook offers: tabs of cells.

use std::io::{self, Cursor};

use quintain_lang::Diagnostic;

use super::grid::GridBuilder;

pub(super) trait Workbook {
    /// Each with whether it is shown.
    fn tabs(&self) -> Vec<(String, bool)>;

    fn read_tab(&mut self, tab: &str, cells: &mut GridBuilder) -> Result<(), Failure>;
}

pub(super) enum Failure {
    Damaged(String),
    Refused(Diagnostic),
}

pub(super) fn damaged(error: impl ToString) -> Failure {
    Failure::Damaged(error.to_string())
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Refused(fault)
    }
}

/// One file of a zipped workbook.
pub(super) fn part(bytes: &[u8], name: &str) -> Option<String> {
    io::read_to_string(zip::ZipArchive::new(Cursor::new(bytes)).ok()?.by_name(name).ok()?).ok()
}
