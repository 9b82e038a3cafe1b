//! An error or a warning in pieces, for a front that marks it in place.

use quintain_lang::{Diagnostic, Help, Span};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    pub place: Option<Place>,
    /// Further places, each with what it has to do with the matter.
    pub also: Vec<(Place, String)>,
    pub notes: Vec<String>,
    pub help: Vec<Remedy>,
    /// All of it, as the command prints it.
    pub rendered: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// A path, or a phrase such as `--set`.
    pub file: String,
    /// In UTF-16 units, as editors count, of the text with `\n` for every line end.
    pub start: usize,
    pub end: usize,
    /// Of the start, both from 1. A column is a character.
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Remedy {
    pub text: String,
    /// What to write over the message's place, if the remedy is as simple as that.
    pub replacement: Option<String>,
}

impl Remedy {
    fn of(help: &Help) -> Self {
        Self { text: help.text.clone(), replacement: help.replacement.clone() }
    }
}

impl Message {
    /// One for each mistake that the diagnostic tells of.
    pub fn all(diagnostic: &Diagnostic) -> Vec<Self> {
        diagnostic.all().iter().map(Self::of).collect()
    }

    fn of(diagnostic: &Diagnostic) -> Self {
        Self {
            severity: match diagnostic.severity() {
                quintain_lang::Severity::Error => Severity::Error,
                quintain_lang::Severity::Warning => Severity::Warning,
            },
            text: diagnostic.message().into(),
            place: diagnostic.span().map(Place::of),
            also: diagnostic.related().iter().map(|(at, label)| (Place::of(at), label.clone())).collect(),
            notes: diagnostic.notes().into(),
            help: diagnostic.remedies().iter().map(Remedy::of).collect(),
            rendered: diagnostic.to_string(),
        }
    }
}

impl Place {
    fn of(span: &Span) -> Self {
        let text = &span.source.text;
        let before = &text[..text.floor_char_boundary(span.range.start)];
        let start = before.encode_utf16().count();
        Self {
            file: span.source.name.clone(),
            start,
            end: start + span.text().encode_utf16().count(),
            line: span.line(),
            column: 1 + before.chars().rev().take_while(|&letter| letter != '\n').count(),
        }
    }
}
