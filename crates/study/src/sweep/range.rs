//! Evenly spaced numbers, counted in whole steps so that 0.1 + 0.2 is 0.3.

use quintain_lang::{Diagnostic, Span};

use crate::input::toml::{Data, Node};

const MOST_DECIMALS: usize = 18;

/// `count` numbers, in units of `10^-decimals`.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    from: i128,
    step: i128,
    decimals: usize,
    pub count: u128,
    at: Span,
}

impl Range {
    pub(crate) const KEYS: [&str; 3] = ["from", "to", "step"];

    /// Whether it is written as `"1..5"` or as `{ from, to, step }`.
    pub(crate) fn is_written(node: &Node) -> bool {
        let is_key = |name: &str| node.get(name).is_some_and(|value| value.as_number().is_some());
        ends(node).is_some() || is_key("from") || is_key("to")
    }

    pub(crate) fn read(node: &Node) -> Result<Self, Diagnostic> {
        let at = &node.at;
        let fault = |cause: &str, help: &str| Diagnostic::error(cause).at(at).help(help);
        let example = "write it as { from = 0, to = 1, step = 0.25 }";
        let (from, to, step) = match ends(node) {
            Some((from, to)) if from.fract() != 0.0 || to.fract() != 0.0 => {
                return Err(fault("a range in quotes goes in whole steps", example));
            }
            Some((from, to)) => (from, to, 1.0),
            None => {
                node.only_keys(&Self::KEYS)?;
                let end =
                    |key| node.get(key).ok_or_else(|| fault(&format!("this range has no `{key}`"), example));
                (
                    end("from")?.number()?,
                    end("to")?.number()?,
                    node.get("step").map_or(Ok(1.0), Node::number)?,
                )
            }
        };
        if step == 0.0 {
            return Err(fault("a `step` of 0 never gets anywhere", example));
        }
        if from != to && (to > from) != (step > 0.0) {
            let help = format!("swap its ends, or write {{ from = {from}, to = {to}, step = {} }}", -step);
            return Err(fault("this range steps away from its end, so it holds no values", &help));
        }
        // The shortest text that gives a float back is the decimal that was typed.
        let texts = [from, to, step].map(|number| number.to_string());
        let parts = texts.each_ref().map(|text| text.split_once('.').unwrap_or((text, "")));
        let decimals = parts.iter().map(|(_, fraction)| fraction.len()).max().unwrap_or(0);
        let units = parts.map(|(whole, fraction)| {
            let fits = decimals <= MOST_DECIMALS && whole.len() <= 19;
            format!("{whole}{fraction:0<decimals$}").parse::<i128>().ok().filter(|_| fits)
        });
        let [Some(from), Some(to), Some(step)] = units else {
            let help = "use numbers of at most 18 digits on either side of the point";
            return Err(fault("this range is too long or too fine for any sweep", help));
        };
        Ok(Self { from, step, decimals, count: ((to - from) / step) as u128 + 1, at: at.clone() })
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.decimals == 0
    }

    pub(crate) fn node(&self, index: usize) -> Node {
        let units = self.from + self.step * index as i128;
        match i64::try_from(units) {
            Ok(whole) if self.is_whole() => Node::new(Data::Int(whole), &self.at),
            _ => Node::of_number(format!("{units}e-{}", self.decimals).parse().unwrap_or_default(), &self.at),
        }
    }
}

fn ends(node: &Node) -> Option<(f64, f64)> {
    let [from, to] = node.ends()?;
    from.as_number().zip(to.as_number())
}
