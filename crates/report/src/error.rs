//! Why a report cannot be drawn.

use std::fmt;

use quintain_results::PlotFault;

/// Bad input: a plot that the tables cannot fill, or a font that cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub struct ReportError {
    pub message: String,
    pub help: String,
}

pub(crate) type Result<T> = std::result::Result<T, ReportError>;

impl ReportError {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }

    /// `name` is not among `known`, which are offered in its place.
    pub(crate) fn unknown(message: String, name: &str, known: &[String]) -> Self {
        const OFFERED: usize = 12;
        let help = match quintain_text::suggestion(name, known.iter().map(String::as_str)) {
            Some(nearest) => nearest,
            None => {
                let offered: Vec<_> = known.iter().take(OFFERED).map(|name| format!("`{name}`")).collect();
                format!("choose from {}{}", offered.join(", "), if known.len() > OFFERED { "…" } else { "" })
            }
        };
        Self { message, help }
    }
}

impl From<PlotFault> for ReportError {
    fn from(fault: PlotFault) -> Self {
        Self::new(fault.message, fault.help)
    }
}

impl fmt::Display for ReportError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for ReportError {}
