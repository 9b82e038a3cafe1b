//! The texts a user wrote, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A file, or a piece of the command line.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// What messages call it: a path, or a phrase such as `--set`.
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }
}

/// A stretch of a [`Source`], in bytes.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn whole(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), range: 0..source.text.len() }
    }

    pub fn text(&self) -> &str {
        self.source.text.get(self.range.clone()).unwrap_or("")
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
            && self.range.start <= other.range.start
            && other.range.end <= self.range.end
    }

    /// A formula to stand in this place: in brackets, unless nothing beside it could take a part of it.
    pub(crate) fn fitted(&self, formula: String) -> String {
        let text = &self.source.text;
        let before = text[..self.range.start].trim_end_matches(' ').chars().next_back();
        let after = text[self.range.end..].trim_start_matches(' ').chars().next();
        let is_alone =
            before.is_none_or(|c| "(,\"'".contains(c)) && after.is_none_or(|c| "),\"'\n".contains(c));
        if is_alone { formula } else { format!("({formula})") }
    }

    /// The line it starts on, from 1.
    pub fn line(&self) -> usize {
        1 + self.source.text.bytes().take(self.range.start).filter(|&byte| byte == b'\n').count()
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}
