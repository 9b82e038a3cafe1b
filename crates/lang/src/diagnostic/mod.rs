//! Errors and warnings: the place, the cause and a likely fix.

mod render;
mod source;

pub use source::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A message about the user's input, and any others found with it.
///
/// `Display` renders them all, each with the line that it points at. [`Self::all`] lists them as data.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    pub severity: Severity,
    pub message: String,
    pub at: Option<Span>,
    pub also: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Vec<Help>,
    pub others: Vec<Diagnostic>,
}

/// A remedy.
#[derive(Clone, Debug)]
pub struct Help {
    pub text: String,
    /// What to write in place of the diagnostic's span, if the remedy is as simple as that.
    pub replacement: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    fn new(severity: Severity, message: String) -> Self {
        let (also, notes, help, others) = Default::default();
        Self(Box::new(Parts { severity, message, at: None, also, notes, help, others }))
    }

    /// Notation with several readings, which the caller goes on to offer.
    pub(crate) fn ambiguous(at: &Span) -> Self {
        Self::error(format!("`{}` can be read in more than one way", at.text())).at(at)
    }

    pub fn at(mut self, span: &Span) -> Self {
        self.0.at = Some(span.clone());
        self
    }

    /// Marks a second place, such as the other half of a conflict.
    pub fn also(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.0.also.push((span.clone(), label.into()));
        self
    }

    /// Adds context, such as the cell of the sweep in which it happened.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Adds a remedy.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(Help { text: help.into(), replacement: None });
        self
    }

    /// Adds a remedy that replaces the marked text: "`purpose`, write `replacement`".
    pub fn fix(self, purpose: impl AsRef<str>, replacement: impl Into<String>) -> Self {
        let (purpose, replacement) = (purpose.as_ref(), replacement.into());
        let comma = if purpose.is_empty() { "" } else { ", " };
        self.help_with(format!("{purpose}{comma}write `{replacement}`"), replacement)
    }

    pub(crate) fn help_with(mut self, text: String, replacement: String) -> Self {
        self.0.help.push(Help { text, replacement: Some(replacement) });
        self
    }

    /// Several as one, if there are any.
    pub fn of_all(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut all = all.into_iter().flat_map(|each| each.all());
        let mut first = all.next()?;
        first.0.others = all.collect();
        Some(first)
    }

    /// Each once, in the order of their places.
    pub fn in_order(mut all: Vec<Self>) -> Vec<Self> {
        let key = |it: &Self| {
            (it.span().map(|at| (at.source.name.clone(), at.range.start)), it.message().to_owned())
        };
        all.sort_by_cached_key(key);
        all.dedup_by_key(|it| key(it));
        all
    }

    /// `result`, unless it or any of `faults` is a mistake; then all of them.
    pub(crate) fn or_all<T>(result: Result<T, Self>, mut faults: Vec<Self>) -> Result<T, Self> {
        faults.extend(result.as_ref().err().into_iter().flat_map(Self::all));
        Self::of_all(Self::in_order(faults)).map_or(result, Err)
    }

    /// This one and the others, each alone.
    pub fn all(&self) -> Vec<Self> {
        let mut first = self.clone();
        let others = std::mem::take(&mut first.0.others);
        [first].into_iter().chain(others).collect()
    }

    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The second places, each with its label.
    pub fn related(&self) -> &[(Span, String)] {
        &self.0.also
    }

    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    pub fn remedies(&self) -> &[Help] {
        &self.0.help
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<&Span> {
        self.0.at.as_ref()
    }
}

impl std::error::Error for Diagnostic {}

/// "`a`, `b` or `c`".
pub(crate) fn alternatives<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut quoted: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    let last = quoted.pop().unwrap_or_default();
    if quoted.is_empty() { last } else { format!("{} or {last}", quoted.join(", ")) }
}

/// "1 argument", "no arguments".
pub(crate) fn arguments(count: usize) -> String {
    match count {
        0 => "no arguments".to_owned(),
        1 => "1 argument".to_owned(),
        _ => format!("{count} arguments"),
    }
}

pub(crate) fn no_such_kind(at: &Span) -> Diagnostic {
    Diagnostic::error("after `:` comes `dice`, `word`, `one of`, `list of`, or a `kind` that is declared")
        .at(at)
        .help("numbers need no kind, and a default follows `=`: `stat skill = 0`")
}
