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
