//! Everything that reaches the terminal goes through here, where control characters are disarmed.

pub(crate) mod csv;
pub(crate) mod grid;
pub(crate) mod json;
pub(crate) mod summary;
pub(crate) mod table;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use quintain_runner::{Error, Result};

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

/// Whether a terminal would obey the character, or reorder the line for it, instead of showing it.
fn commands_the_terminal(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn harmless(text: &str) -> Cow<'_, str> {
    if text.contains(commands_the_terminal) {
        text.replace("\r\n", "\n").replace(commands_the_terminal, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Prints and empties a text that has grown long, so that a huge table is never held as text.
fn print_if_long(text: &mut String) -> Result<()> {
    if text.len() > 1 << 16 {
        print(text)?;
        text.clear();
    }
    Ok(())
}
