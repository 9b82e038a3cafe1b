//! What a node remembers of the sheet's cell that it came from, as its meaning can depend on who reads it.

use std::borrow::Cow;
use std::sync::Arc;

use quintain_lang::{Diagnostic, Span};

use super::Node;

#[derive(Clone, Debug, Default)]
pub(crate) struct SheetCell {
    /// All that it shows, for a name or a word. `None` if it cannot be even that.
    pub text: Option<Arc<str>>,
    /// Why it is no amount. That matters only if something reads it as one.
    pub fault: Option<Diagnostic>,
    pub warning: Option<Diagnostic>,
    /// For a dice stat: the `2d4 + 2` of `7 (2d4 + 2)`.
    pub dice: Option<Node>,
    /// For a stat that is counted to 100: the 60 of `60%`.
    pub percentage: Option<f64>,
    /// Whether the file may show it as a percentage or as dice without telling.
    pub hides_its_format: bool,
    pub unit: Option<&'static str>,
    /// The words after the amount, such as `piercing`.
    pub remarks: Vec<String>,
}

impl Node {
    /// A text that is put together from cells.
    pub(crate) fn of_cell(text: &str, at: &Span) -> Self {
        let origin = SheetCell { text: Some(text.into()), ..SheetCell::default() };
        Self { origin: Some(Arc::new(origin)), ..Self::of_text(text, at) }
    }

    /// The same cell, as one that nothing can read.
    pub(crate) fn unreadable(self, fault: Diagnostic) -> Self {
        Self { origin: Some(Arc::new(SheetCell { fault: Some(fault), ..SheetCell::default() })), ..self }
    }

    pub(crate) fn fault(&self) -> Option<&Diagnostic> {
        self.origin.as_ref()?.fault.as_ref()
    }

    /// Its label, with whatever stands beside the amount in its cell.
    pub(crate) fn cell_text(&self) -> Cow<'_, str> {
        self.origin.as_ref().and_then(|origin| origin.text.as_deref()).map_or_else(|| self.label(), Cow::from)
    }

    /// The 60 of `60%`, if that is all there is.
    pub(crate) fn percentage(&self) -> Option<f64> {
        match &self.origin {
            Some(origin) => origin.percentage,
            None => Self::of_text(self.as_str()?.strip_suffix('%')?, &self.at).as_number(),
        }
    }

    /// A number, or a fraction such as a challenge rating of `1/4`.
    pub(crate) fn amount(&self) -> Option<f64> {
        let fraction = || {
            let (top, bottom) = self.as_str().filter(|_| self.fault().is_none())?.split_once('/')?;
            let [top, bottom] = [top, bottom].map(|part| Self::of_text(part, &self.at).as_number());
            Some(top? / bottom?).filter(|share| share.is_finite())
        };
        self.as_number().or_else(fraction)
    }
}
