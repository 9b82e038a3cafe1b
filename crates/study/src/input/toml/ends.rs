//! The two ends of a range, as people type them.

use super::Node;
use crate::input::text::DASHES;

impl Node {
    /// What stands on either side of the dots in `"1..5"`.
    pub(crate) fn ends(&self) -> Option<[Self; 2]> {
        let text = self.as_str()?.replace(DASHES, "-").replace('…', "..");
        let text = text.replace("...", "..").replace("..=", "..");
        text.split_once("..").map(|(from, to)| [from, to].map(|end| Self::of_text(end, &self.at)))
    }

    /// Whether a number lies within `"1..5"` or `{ from = 1, to = 5 }`, either of which may lack an end.
    ///
    /// `None` if this is no range.
    pub(crate) fn spans(&self, number: f64) -> Option<bool> {
        let [from, to] = match self.ends() {
            Some(ends) => ends.map(|end| Some(end).filter(|end| !end.label().is_empty())),
            None => self.is_table().then(|| ["from", "to"].map(|key| self.get(key).cloned()))?,
        };
        let end = |end: Option<Self>, open: f64| end.map_or(Some(open), |end| end.amount());
        let (from, to) = (end(from, f64::NEG_INFINITY)?, end(to, f64::INFINITY)?);
        Some((from.min(to)..=from.max(to)).contains(&number))
    }
}
