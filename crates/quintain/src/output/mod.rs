//! Everything that reaches the terminal goes through here, where control characters are disarmed.

pub(crate) mod csv;
pub(crate) mod grid;
pub(crate) mod json;
pub(crate) mod summary;
pub(crate) mod table;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use quintain_runner::{Error, Result};
use quintain_text::harmless;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For reading
    #[default]
    Table,
    /// For programs
    Json,
    /// For spreadsheets
    Csv,
}

/// Writes to standard output. A reader that has gone away (`| head`) is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(harmless(text).as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::write(Path::new("standard output"), &error))
        }
        _ => Ok(()),
    }
}

/// Writes a warning, an error or a remark to standard error, as whole lines.
pub(crate) fn tell(message: impl Display) {
    let text = format!("{}\n", harmless(message.to_string().trim_end()));
    // With standard error gone there is nowhere left to complain.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Prints and empties a text that has grown long, so that a huge table is never held as text.
fn print_if_long(text: &mut String) -> Result<()> {
    if text.len() > 1 << 16 {
        print(text)?;
        text.clear();
    }
    Ok(())
}
