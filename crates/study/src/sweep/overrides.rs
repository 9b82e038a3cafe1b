//! `--set` and its kin: changes to a scenario that leave its file alone.

use quintain_lang::{Diagnostic, Source, Span};
use serde::{Deserialize, Serialize};

use crate::cast::Cast;
use crate::input::text::{quoted, unknown};
use crate::input::toml::{Data, Field, Node, SETTINGS, parse_value};
use crate::sweep::keys::Key;
use crate::sweep::{Axis, Choices, Range, Setting, Sweep, rows};

/// Headings whose keys `--set` writes into the scenario itself.
const EDITED: [&str; 9] =
    ["roll", "fight", "timeline", "metrics", "report", "sheets", "tournament", "tune", "worth"];

/// What the command line changes about a scenario.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Each as `KEY=VALUE`. The last for a key wins.
    pub set: Vec<String>,
    pub fights: Option<u64>,
    pub seed: Option<u64>,
    /// Solve instead of sampling.
    pub exact: bool,
}

impl Options {
    /// Every change, as `KEY=VALUE`.
    pub(crate) fn written(&self) -> Vec<String> {
        self.flags().map(|(_, text)| text).collect()
    }

    pub(crate) fn overrides(&self) -> Result<Vec<Field>, Diagnostic> {
        self.flags().map(|(flag, text)| parse(flag, text)).collect()
    }

    /// Without the overrides at these places, which pick cells out of the sweep. `None` if there are none.
    pub(crate) fn without(&self, picks: &[usize]) -> Option<Self> {
        let kept = self.set.iter().enumerate().filter(|(place, _)| !picks.contains(place));
        let set: Vec<String> = kept.map(|(_, change)| change.clone()).collect();
        // Only the cells picked are solved, so the size of the others does not matter.
        (set.len() < self.set.len()).then(|| Self { set, exact: false, ..self.clone() })
    }

    fn flags(&self) -> impl Iterator<Item = (&str, String)> {
        let fights = self.fights.map(|fights| ("--fights", format!("fights={fights}")));
        let seed = self.seed.map(|seed| ("--seed", format!("seed={seed}")));
        self.set.iter().map(|text| ("--set", text.clone())).chain(fights).chain(seed)
    }
}

fn parse(flag: &str, text: String) -> Result<Field, Diagnostic> {
    let source = Source::new(flag, text.trim());
    let text = &source.text;
    let parts = text.split_once('=').filter(|(key, value)| !key.is_empty() && !value.is_empty());
    let Some((key, value)) = parts else {
        return Err(Diagnostic::error(format!("{} is not KEY=VALUE", quoted(text)))
            .at(&Span::whole(&source))
            .help("write it as in --set rogue.skill=2 or --set \"weapon=2d8 + 1\""));
    };
    let span = |range| Span { source: source.clone(), range };
    let node = parse_value(&span(text.len() - value.trim_start().len()..text.len()));
    Ok(Field { name: key.trim().replace('"', ""), at: span(0..key.len()), node })
}

/// Writes the overrides of the study's own keys into the document.
pub(crate) fn edit(mut document: Node, overrides: &[Field]) -> Node {
    for change in overrides.iter().filter(|change| is_edit(change)) {
        document = with(&document, &change.name.split('.').take(8).collect::<Vec<_>>(), change);
        // Each of the two says when to stop, and the one given last has its way.
        if let Some(rival) =
            [("fights", "precision"), ("precision", "fights")].iter().find(|r| r.0 == change.name)
        {
            let others = document.fields().iter().filter(|field| field.name != rival.1);
            document = Node::of_fields(others.cloned().collect(), &document.at);
        }
    }
    document
}

fn is_edit(change: &Field) -> bool {
    match change.name.split_once('.') {
        Some(("fight", "a.count" | "b.count")) => false,
        Some(("best", key)) => key.starts_with("a.") || key.starts_with("b."),
        Some((heading, _)) => EDITED.contains(&heading),
        None => SETTINGS.contains(&change.name.as_str()),
    }
}

fn with(table: &Node, path: &[&str], change: &Field) -> Node {
    let Some((name, deeper)) = path.split_first() else { return change.node.clone() };
    let mut fields = table.fields().to_vec();
    match fields.iter_mut().find(|field| field.name == *name) {
        Some(field) => field.node = with(&field.node, deeper, change),
        None => {
            let node = with(&Node::of_fields(Vec::new(), &change.at), deeper, change);
            fields.push(Field { name: (*name).into(), at: change.at.clone(), node });
        }
    }
    Node::of_fields(fields, &table.at)
}

/// Narrows, replaces or adds the axes that overrides name.
///
/// Gives the settings that hold in every cell, and the places of the overrides that narrowed an axis.
pub(crate) fn apply(
    overrides: &[Field],
    sweep: &mut Sweep,
    cast: &Cast,
) -> Result<(Vec<Setting>, Vec<usize>), Diagnostic> {
    let mut fixed: Vec<Setting> = Vec::new();
    let mut picks = Vec::new();
    for (place, change) in overrides.iter().enumerate() {
        let Field { name, at, node } = change;
        let (name, adds_axis) =
            name.strip_prefix("sweep.").map_or((name.as_str(), false), |name| (name, true));
        let key = Key::parse(name, at, cast);
        let is_named =
            |axis: &Axis| axis.name == name || key.as_ref().is_ok_and(|key| axis.key() == Some(key));
        match sweep.axes.iter_mut().find(|axis| is_named(axis)) {
            Some(axis) if adds_axis => *axis = Axis::read(axis.name.clone(), at, node, cast)?,
            Some(axis) => {
                narrow(axis, node, cast)?;
                picks.push(place);
            }
            None if adds_axis => sweep.axes.push(Axis::read(name.into(), at, node, cast)?),
            None if Range::is_written(node) && !is_edit(change) => {
                let fault =
                    Diagnostic::error(format!("{} is not an axis, so it takes one value", quoted(name)));
                return Err(fault
                    .at(&node.at)
                    .help(format!("to sweep it, write --set sweep.{}", at.source.text)));
            }
            None if is_edit(change) && !matches!(key, Ok(Key::Study(..) | Key::Seed)) => {}
            None => {
                let key = key?;
                fixed.retain(|earlier| earlier.key != key);
                fixed.push(Setting { key, at: at.clone(), node: node.clone() });
            }
        }
    }
    Ok((fixed, picks))
}

/// Keeps the axis and its column, with the value or values given.
fn narrow(axis: &mut Axis, node: &Node, cast: &Cast) -> Result<(), Diagnostic> {
    let takes_lists = match &mut axis.choices {
        Choices::Cases(cases) => {
            let names: Vec<_> = node.list().iter().map(Node::label).collect();
            if let Some(stray) = names.iter().find(|name| cases.iter().all(|case| case.name != **name)) {
                return Err(unknown("case", stray, &node.at, cases.iter().map(|case| case.name.as_str())));
            }
            cases.retain(|case| names.iter().any(|name| *name == case.name));
            return if cases.is_empty() {
                Err(node.expected("the name of a case").help("name one"))
            } else {
                Ok(())
            };
        }
        Choices::List(Key::Study(_, "a" | "b" | "waves" | "who"), _) => true,
        Choices::List(_, nodes) => nodes.iter().any(|node| matches!(node.data, Data::List(_))),
        Choices::Range(..) => false,
    };
    let is_several = Range::is_written(node)
        || rows::is_written(node)
        || matches!(node.data, Data::List(_)) && !takes_lists;
    let one = Node::new(Data::List([node.clone()].into()), &node.at);
    let narrowed = Axis::read(axis.name.clone(), &axis.at, if is_several { node } else { &one }, cast)?;
    let columns =
        if node.get("sheet").is_some() { narrowed.columns } else { std::mem::take(&mut axis.columns) };
    *axis = Axis { columns, ..narrowed };
    Ok(())
}
