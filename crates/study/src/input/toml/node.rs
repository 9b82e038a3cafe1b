//! One value of a scenario, and ways to read it that say what is wrong with it.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use quintain_lang::{Diagnostic, Source, Span};
use quintain_results::format;

use super::SheetCell;
use crate::input::text::{DASHES, did_you_mean, quoted, unknown};

/// The keys of a scenario that stand above its first heading.
pub(crate) const SETTINGS: [&str; 5] = ["title", "question", "fights", "seed", "precision"];

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// For text, the part between the quotes.
    pub at: Span,
    pub data: Data,
    /// If it comes from a sheet.
    pub origin: Option<Arc<SheetCell>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Bool(bool),
    Int(i64),
    /// Always finite.
    Real(f64),
    Text(Arc<str>),
    List(Arc<[Node]>),
    Table(Arc<[Field]>),
}

/// One `name = value` of a table.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    /// Where the name is written.
    pub at: Span,
    pub node: Node,
}

impl Node {
    pub(crate) fn new(data: Data, at: &Span) -> Self {
        Self { at: at.clone(), data, origin: None }
    }

    /// A whole number if it is one.
    pub(crate) fn of_number(number: f64, at: &Span) -> Self {
        let whole = number.fract() == 0.0 && number.abs() < 9e15;
        Self::new(if whole { Data::Int(number as i64) } else { Data::Real(number) }, at)
    }

    pub(crate) fn of_text(text: &str, at: &Span) -> Self {
        Self::new(Data::Text(text.into()), at)
    }

    pub(crate) fn of_fields(fields: Vec<Field>, at: &Span) -> Self {
        Self::new(Data::Table(fields.into()), at)
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.name == name)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Node> {
        self.field(name).map(|field| &field.node)
    }

    /// None, unless it is a table.
    pub(crate) fn fields(&self) -> &[Field] {
        match &self.data {
            Data::Table(fields) => fields,
            _ => &[],
        }
    }

    /// Its fields, with those of inner tables brought up as `outer.inner`. A range or a fighter stays whole.
    pub(crate) fn dotted_fields(&self) -> Vec<Field> {
        let lifted = |field: &Field| {
            if !field.node.is_table() || field.node.get("from").or(field.node.get("who")).is_some() {
                return vec![field.clone()];
            }
            let inner = field.node.dotted_fields().into_iter();
            inner.map(|inner| Field { name: format!("{}.{}", field.name, inner.name), ..inner }).collect()
        };
        self.fields().iter().flat_map(lifted).collect()
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self.data, Data::Table(_))
    }

    /// The fields of what must be a table.
    pub(crate) fn entries(&self) -> Result<&[Field], Diagnostic> {
        match &self.data {
            Data::Table(fields) => Ok(fields),
            Data::List(items) if items.first().is_some_and(Node::is_table) => {
                Err(self.expected("one table").help("write its heading once, in single brackets"))
            }
            _ => Err(self.expected("a table").help("write `key = value` lines under a [heading], or in { }")),
        }
    }

    /// The items of a list. Anything else is a list of one.
    pub(crate) fn list(&self) -> &[Node] {
        match &self.data {
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::Text(text) => Some(text.trim()),
            _ => None,
        }
    }

    /// A name or a sentence. A number will do for one.
    pub(crate) fn text(&self) -> Result<Cow<'_, str>, Diagnostic> {
        match self.data {
            Data::List(_) | Data::Table(_) => Err(self.expected("text").help("write one text, in quotes")),
            _ => Ok(self.label()),
        }
    }

    /// How it appears in a column or a message.
    pub(crate) fn label(&self) -> Cow<'_, str> {
        let join = |labels: Vec<Cow<str>>, with: &str| Cow::Owned(labels.join(with));
        match &self.data {
            Data::Text(text) => text.trim().into(),
            Data::Bool(truth) => truth.to_string().into(),
            Data::Int(whole) => whole.to_string().into(),
            Data::Real(real) => real.to_string().into(),
            Data::List(items) if items.is_empty() => "none".into(),
            Data::List(items) => {
                let numbers = items.iter().all(|item| item.as_number().is_some());
                join(items.iter().map(Node::label).collect(), if numbers { ", " } else { " + " })
            }
            Data::Table(fields) => match (self.get("count"), self.get("who")) {
                (Some(count), Some(who)) => join(vec![count.label(), who.label()], " "),
                _ => join(fields.iter().map(|field| field.node.label()).collect(), " "),
            },
        }
    }

    /// Its data, with a number or a truth in quotes taken out of them.
    pub(crate) fn plain(&self) -> Data {
        if self.fault().is_some() {
            return Data::Text(self.cell_text().into());
        }
        let Some(text) = self.as_str().filter(|text| text.len() < 40) else { return self.data.clone() };
        if let Ok(truth) = text.to_ascii_lowercase().parse() {
            return Data::Bool(truth);
        }
        if !text.trim_start_matches(DASHES).starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
            return self.data.clone();
        }
        let digits = text.replace(DASHES, "-").replace('_', "");
        match (digits.parse(), digits.parse::<f64>()) {
            (Ok(whole), _) => Data::Int(whole),
            (_, Ok(real)) if real.is_finite() => Data::Real(real),
            _ => self.data.clone(),
        }
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match self.plain() {
            Data::Int(whole) => Some(whole as f64),
            Data::Real(real) => Some(real),
            _ => None,
        }
    }

    pub(crate) fn number(&self) -> Result<f64, Diagnostic> {
        let fault = || self.expected("a number").help("write it in digits, as in 2500 or 0.25");
        self.as_number().ok_or_else(fault)
    }

    /// A whole number in a range. `what` names it in a message.
    pub(crate) fn whole(&self, what: &str, range: RangeInclusive<u64>) -> Result<u64, Diagnostic> {
        let whole = match self.plain() {
            Data::Int(whole) => u64::try_from(whole).ok(),
            Data::Real(real) if real.fract() == 0.0 && real >= 0.0 => Some(real as u64),
            Data::Text(text) if text.trim().split([',', ' ']).skip(1).all(|group| group.len() == 3) => {
                text.replace([',', ' '], "").parse().ok()
            }
            _ => None,
        };
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            let (least, most) = (format::count(*range.start()), format::count(*range.end()));
            let message = match whole {
                Some(whole) if whole > *range.end() => format!("`{what}` is too large: the limit is {most}"),
                _ => format!("`{what}` cannot be {}", quoted(&self.label())),
            };

            Diagnostic::error(message)
                .at(&self.at)
                .help(format!("write a whole number from {least} to {most}"))
        })
    }

    pub(crate) fn truth(&self) -> Result<bool, Diagnostic> {
        match self.plain() {
            Data::Bool(truth) => Ok(truth),
            _ => Err(self.expected("true or false").help("write `true` or `false`")),
        }
    }

    /// Its text, or the texts in its list with commas between.
    pub(crate) fn words(&self) -> Result<String, Diagnostic> {
        Ok(self.list().iter().map(Self::text).collect::<Result<Vec<_>, _>>()?.join(", "))
    }

    /// It as the text of a formula, placed in the user's file where it stands there letter for letter.
    pub(crate) fn formula(&self) -> Result<Span, Diagnostic> {
        self.fault().cloned().map_or(Ok(()), Err)?;
        let text = match (self.plain(), &self.data) {
            (Data::Text(text), _) if self.at.text() == &*text => return Ok(self.at.clone()),
            (Data::Text(text), _) => text.to_string(),
            (_, Data::List(items)) => {
                let items = items.iter().map(|item| Ok(item.formula()?.text().to_string()));
                format!("[{}]", items.collect::<Result<Vec<_>, Diagnostic>>()?.join(", "))
            }
            (_, Data::Table(_)) => return Err(self.not_a_formula()),
            (data, _) => {
                let text = Self::new(data, &self.at).label().into_owned();
                return Ok(Span::whole(&Source::new(&self.at.source.name, text)));
            }
        };
        // Blank lines before it keep the line numbers of messages true, at a cost that grows with the file.
        if self.at.range.start > 50_000 {
            return Ok(Span::whole(&Source::new(format!("a formula in {}", self.at.source.name), text)));
        }
        let start = self.at.line() - 1;
        let source = Source::new(&self.at.source.name, "\n".repeat(start) + &text);
        Ok(Span { source, range: start..start + text.len() })
    }

    pub(crate) fn not_a_formula(&self) -> Diagnostic {
        self.expected("a number, dice or a formula")
            .help("write one value, as in 12 or \"2d8\"; to try several, give its key an axis under [sweep]")
    }

    /// Refuses a table with any other key, suggesting the one that was meant.
    pub(crate) fn only_keys(&self, known: &[&str]) -> Result<(), Diagnostic> {
        match self.entries()?.iter().find(|field| !known.contains(&field.name.as_str())) {
            Some(stray) => Err(stray.stray(known)),
            None => Ok(()),
        }
    }

    /// Calls `visit` with every text in it, however deep.
    pub(crate) fn each_text<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        match &self.data {
            Data::Text(_) => visit(self),
            Data::List(items) => items.iter().for_each(|item| item.each_text(visit)),
            Data::Table(fields) => fields.iter().for_each(|field| field.node.each_text(visit)),
            _ => {}
        }
    }

    pub(crate) fn expected(&self, wanted: &str) -> Diagnostic {
        if let Some(fault) = self.fault() {
            return fault.clone();
        }
        let found = match &self.data {
            Data::List(_) => "a list".into(),
            Data::Table(_) => "a table".into(),
            _ if self.label().is_empty() => "empty text".into(),
            _ => quoted(&self.label()),
        };
        Diagnostic::error(format!("expected {wanted} here, but found {found}")).at(&self.at)
    }
}

impl Field {
    /// The error for a key that does not belong where it is.
    pub(crate) fn stray(&self, known: &[&str]) -> Diagnostic {
        let slip = did_you_mean(&self.name, known.iter().copied()).is_some();
        self.misplaced()
            .filter(|_| !slip)
            .unwrap_or_else(|| unknown("key", &self.name, &self.at, known.iter().copied()))
    }

    /// The error for a key of the whole scenario that TOML has put into the table above it.
    pub(crate) fn misplaced(&self) -> Option<Diagnostic> {
        SETTINGS.contains(&self.name.as_str()).then(|| {
            Diagnostic::error(format!("`{}` does not belong in this table", self.name))
                .at(&self.at)
                .help("move it to the top of the file, above the first [heading]")
        })
    }
}
