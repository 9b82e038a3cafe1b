//! Many files in one command, some of which may fail.

use quintain_lang::Diagnostic;
use quintain_runner::{Error, Result};

/// Lets a command go on past the files that fail, and end with the worst of their exit codes.
pub(super) struct Failures {
    total: usize,
    noun: &'static str,
    errors: Vec<Error>,
}

impl Failures {
    pub(super) fn among(total: usize, noun: &'static str) -> Self {
        Self { total, noun, errors: Vec::new() }
    }

    /// Counts an error, and shows it unless it will be the verdict. An interruption is passed on.
    pub(super) fn note<T>(&mut self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if !error.is_interruption() => {
                if self.total > 1 {
                    crate::output::tell(&error);
                }
                self.errors.push(error);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    pub(super) fn verdict(self) -> Result<()> {
        let message = format!("{} of {} {}s failed", self.errors.len(), self.total, self.noun);
        let Some(worst) = self.errors.into_iter().max_by_key(Error::exit_code) else { return Ok(()) };
        Err(if self.total > 1 { worst.retold(Diagnostic::error(message)) } else { worst })
    }
}
