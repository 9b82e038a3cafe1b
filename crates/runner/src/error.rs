//! Everything that can go wrong, and the exit code of each.

use std::path::Path;
use std::{fmt, io};

use quintain_engine::Stop;
use quintain_lang::Diagnostic;

/// Why a study was not run or a result not read. `Display` gives the command line's message.
#[derive(Clone, Debug)]
pub struct Error(Cause);

#[derive(Clone, Debug)]
enum Cause {
    Unmet(Diagnostic),
    Input(Diagnostic),
    Write(Diagnostic),
    Interrupted,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What the command exits with: 1 for a failed expectation, 2 for bad input, 3 when something
    /// could not be written, 130 when interrupted.
    pub fn exit_code(&self) -> u8 {
        match self.0 {
            Cause::Unmet(_) => 1,
            Cause::Input(_) => 2,
            Cause::Write(_) => 3,
            Cause::Interrupted => 130,
        }
    }

    pub fn unmet(message: Diagnostic) -> Self {
        Self(Cause::Unmet(message))
    }

    pub fn input(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Diagnostic::error(cause).help(remedy).into()
    }

    pub fn refusal_to_write(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self(Cause::Write(Diagnostic::error(cause).help(remedy)))
    }

    pub fn read(path: &Path, error: &io::Error) -> Self {
        Self::input(
            format!("cannot read {}: {}", path.display(), reason(error)),
            "check the spelling, and that you may read it",
        )
    }

    pub fn write(path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let remedy = match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => "free some space, then give the same command again",
            _ => "choose a place that you may write to",
        };
        Self::refusal_to_write(format!("cannot write {}: {}", path.display(), reason(error)), remedy)
    }

    /// Windows lets no file be renamed or replaced while a program has it open.
    pub(crate) fn replace(path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, IsADirectory, QuotaExceeded, StorageFull};
        if let StorageFull | QuotaExceeded | FileTooLarge | IsADirectory = error.kind() {
            return Self::write(path, error);
        }
        Self::refusal_to_write(
            format!("cannot replace {}: {}", path.display(), reason(error)),
            "if another program has it open, close that program; then give the same command again",
        )
    }

    pub fn interrupted() -> Self {
        Self(Cause::Interrupted)
    }

    /// The same kind of failure in other words.
    pub fn retold(mut self, message: Diagnostic) -> Self {
        if let Cause::Unmet(shown) | Cause::Input(shown) | Cause::Write(shown) = &mut self.0 {
            *shown = message;
        }
        self
    }

    pub fn is_interruption(&self) -> bool {
        matches!(self.0, Cause::Interrupted)
    }

    pub(crate) fn is_bad_input(&self) -> bool {
        matches!(self.0, Cause::Input(_))
    }
}

/// The system's words without its error number.
pub(crate) fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}

impl From<Diagnostic> for Error {
    fn from(message: Diagnostic) -> Self {
        Self(Cause::Input(message))
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Fault(fault) => fault.into(),
            Stop::Interrupted => Self::interrupted(),
        }
    }
}

impl From<quintain_report::ReportError> for Error {
    fn from(error: quintain_report::ReportError) -> Self {
        Self::input(error.message, error.help)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Unmet(message) | Cause::Input(message) | Cause::Write(message) => message.fmt(f),
            Cause::Interrupted => f.write_str("interrupted: the same command carries on from here"),
        }
    }
}

impl std::error::Error for Error {}
