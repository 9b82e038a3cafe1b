//! TOML to nodes, with advice on the slips that TOML's own messages leave obscure.

use std::ops::Range;
use std::sync::Arc;

use quintain_lang::{Diagnostic, Source, Span};
use toml::de::{DeTable, DeValue};

use super::typography::straighten;
use super::{Data, Field, Node};

pub(crate) fn parse_document(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    let fault = match DeTable::parse(&source.text) {
        Ok(table) => return Reader { source, offset: 0 }.node(0..0, &DeValue::Table(table.into_inner())),
        Err(error) => explain(source, &error),
    };
    let straight = straighten(&source.text);
    if straight == source.text {
        return Err(fault);
    }
    let source = &Source::new(&source.name, straight);
    let table = DeTable::parse(&source.text).map_err(|error| explain(source, &error))?;
    Reader { source, offset: 0 }.node(0..0, &DeValue::Table(table.into_inner()))
}

/// One value from the command line. What is not TOML is text, so that dice need no quotes.
pub(crate) fn parse_value(at: &Span) -> Node {
    let reader = Reader { source: &at.source, offset: at.range.start };
    let parsed =
        DeValue::parse(at.text()).ok().and_then(|value| reader.node(value.span(), value.get_ref()).ok());
    parsed.unwrap_or_else(|| Node::of_text(at.text(), at))
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    offset: usize,
}

impl Reader<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        Span { source: self.source.clone(), range: range.start + self.offset..range.end + self.offset }
    }

    fn node(&self, range: Range<usize>, value: &DeValue) -> Result<Node, Diagnostic> {
        let mut at = self.span(range);
        let unusable = |at: &Span| {
            let fault = Diagnostic::error("this number is too big, or is no number at all").at(at);
            fault.help("write one of at most 18 digits")
        };
        let data = match value {
            DeValue::Boolean(truth) => Data::Bool(*truth),
            DeValue::Integer(whole) => {
                Data::Int(i64::from_str_radix(whole.as_str(), whole.radix()).map_err(|_| unusable(&at))?)
            }
            DeValue::Float(real) => {
                let real = real.as_str().parse().ok().filter(|real: &f64| real.is_finite());
                Data::Real(real.ok_or_else(|| unusable(&at))?)
            }
            DeValue::Datetime(_) => Data::Text(at.text().into()),
            DeValue::String(text) => {
                let written = at.text();
                let quotes = if written.starts_with("\"\"\"") || written.starts_with("'''") { 3 } else { 1 };
                let opening = quotes + usize::from(written[quotes..].starts_with('\n'));
                at.range = at.range.start + opening..at.range.end - quotes;
                Data::Text(text.as_ref().into())
            }
            DeValue::Array(items) => Data::List(
                items.iter().map(|item| self.node(item.span(), item.get_ref())).collect::<Result<_, _>>()?,
            ),
            DeValue::Table(table) => {
                let mut fields = Vec::with_capacity(table.len());
                for (name, value) in table {
                    let node = self.node(value.span(), value.get_ref())?;
                    fields.push(Field {
                        name: name.get_ref().trim().into(),
                        at: self.span(name.span()),
                        node,
                    });
                }
                Data::Table(fields.into())
            }
        };
        Ok(Node::new(data, &at))
    }
}

fn explain(source: &Arc<Source>, error: &toml::de::Error) -> Diagnostic {
    let (text, cause) = (&source.text, error.message());
    let range = error.span().unwrap_or(0..0);
    let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
    let line_start = text[..range.start].rfind('\n').map_or(0, |end| end + 1);
    let line = text[line_start..].lines().next().unwrap_or("");
    let fault = if cause.contains("recurs") {
        Diagnostic::error("this nests too deeply: the limit is 80 levels")
            .help("remove some brackets or dots")
    } else if let Some(place) = place_in_a_scenario(&source.name) {
        Diagnostic::error("this file is not a scenario").help(format!("run a .toml file that has it {place}"))
    } else {
        Diagnostic::error(format!("this is not valid TOML: {cause}")).help(advice(cause, line))
    };
    fault.at(&Span { source: source.clone(), range })
}

fn place_in_a_scenario(file: &str) -> Option<&'static str> {
    match file.rsplit_once('.')?.1 {
        "rules" => Some("under [rules]; `quintain new NAME --rules` writes such a pair"),
        "csv" => Some("under [sheets]"),
        _ => None,
    }
}

fn advice(cause: &str, line: &str) -> String {
    let line = line.split(" #").next().unwrap_or(line).trim();
    let (key, value) = line.split_once('=').map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let has_comma = value.contains(',') && value.trim_start_matches('-').split(',').all(is_digits);
    let bare_key = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-.\"'".contains(c));
    let advice = if cause.contains("duplicate") {
        "each key and [heading] may appear once; rename this one, or merge the two"
    } else if line.starts_with("```") {
        "remove the ``` lines, which were copied along with the scenario"
    } else if cause.contains("escape") {
        "write `/` in a path, or use single quotes around text with a `\\` in it"
    } else if line.matches('"').count() % 2 == 1 {
        "close the text with a `\"` on the same line"
    } else if line.starts_with('[') && !line.contains('=') {
        "a heading looks like [characters.knight], or [characters.\"Black Knight\"] with spaces or accents"
    } else if cause.contains("unclosed") || cause.contains("comma") {
        "put a comma between the entries of a list or table, and close each `[` and `{`"
    } else if !line.contains('=') {
        "write each setting as `key = value`, and start a comment with `#`"
    } else if !bare_key {
        "join the words of a key with `_`, or put the key in quotes"
    } else if value.is_empty() {
        "give it a value on the same line, or remove the line"
    } else if has_comma {
        "write decimals with a point (0.5), and thousands without commas (1_000_000)"
    } else if value.eq_ignore_ascii_case("true") || value.eq_ignore_ascii_case("false") {
        "write `true` and `false` in lower case"
    } else if line.len() < 80 && !value.starts_with(['"', '\'', '[', '{']) && !value.contains('"') {
        return format!("dice, names and formulas go in quotes: {key} = \"{value}\"");
    } else {
        "dice, names and formulas go in quotes, and a word inside a formula is written as in 'pace == \"run\"'"
    };
    advice.into()
}
