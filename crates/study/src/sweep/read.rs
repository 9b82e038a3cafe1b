//! Reads `[sweep]`, where a table may be a range, named cases, or the start of a dotted key.

use std::collections::{HashMap, HashSet};

use quintain_lang::{Diagnostic, Span};
use quintain_results::Type;

use super::rows::{self, Rows};
use super::{Axis, Case, Choices, Range, Setting, Sweep};
use crate::cast::Cast;
use crate::input::text::quoted;
use crate::input::toml::{Data, Field, Node};
use crate::limits;
use crate::sweep::keys::Key;

impl Sweep {
    pub(crate) fn read(table: Option<&Node>, cast: &Cast) -> Result<Self, Diagnostic> {
        let mut sweep = Self::default();
        for field in table.map_or(Ok(&[][..]), Node::entries)? {
            if let Some(misplaced) = field.misplaced().filter(|_| !is_axis(&field.node)) {
                return Err(misplaced);
            }
            sweep.axes.extend(axes(field.name.clone(), field, cast)?);
            limits::within(sweep.axes.len(), limits::AXES, "axes", &field.at)?;
        }
        Ok(sweep)
    }

    /// Refuses two axes that set one key or share one column.
    pub(crate) fn check_overlap(&self) -> Result<(), Diagnostic> {
        let mut setters: HashMap<Key, usize> = HashMap::new();
        for (place, axis) in self.axes.iter().enumerate() {
            let mut others = axis.all_settings().map(|setting| *setters.entry(setting.key).or_insert(place));
            let namesake = self.axes[..place].iter().position(|other| other.name == axis.name);
            if let Some(other) = others.find(|&other| other != place).or(namesake) {
                let (first, second) = (quoted(&self.axes[other].name), quoted(&axis.name));
                return Err(Diagnostic::error(format!("the axes {first} and {second} set the same key"))
                    .at(&axis.at)
                    .also(&self.axes[other].at, "the other axis")
                    .help("leave the key to one of them"));
            }
        }
        Ok(())
    }
}

impl Axis {
    pub(crate) fn read(name: String, at: &Span, node: &Node, cast: &Cast) -> Result<Self, Diagnostic> {
        if rows::is_written(node) {
            let key = Key::parse(&name, at, cast)?;
            let is_gear = matches!(&key, Key::Character(_, key) if key == "gear");
            let Rows { members, columns } = Rows::read(node, is_gear, cast)?;
            let names = members.iter().map(|member| Node::of_text(&member.name, &node.at)).collect();
            return Ok(Self { columns, holds: Type::Text, ..Self::new(name, at, Choices::List(key, names)) });
        }
        let named = |item: &Node| item.get("name").is_some();
        let choices = if Range::is_written(node) {
            Choices::Range(Key::parse(&name, at, cast)?, Range::read(node)?)
        } else if node.is_table() {
            let cases = node.fields().iter().map(|field| case(&field.name, field.node.entries()?, cast));
            Choices::Cases(cases.collect::<Result<_, _>>()?)
        } else if node.list().iter().any(named) {
            Choices::Cases(node.list().iter().map(|item| listed_case(item, cast)).collect::<Result<_, _>>()?)
        } else if matches!(node.data, Data::List(_)) {
            Choices::List(Key::parse(&name, at, cast)?, node.list().to_vec())
        } else {
            return Err(node.expected(&format!("the values of the axis {}", quoted(&name))).help(
                "write a list such as [1, 2, 4], a range such as \"1..5\", or { from = 0, to = 1, step = 0.25 }",
            ));
        };
        let axis = Self::new(name, at, choices);
        axis.check_choices()?;
        Ok(axis)
    }

    fn check_choices(&self) -> Result<(), Diagnostic> {
        let fault = |cause: String| {
            Diagnostic::error(format!("the axis {} {cause}", quoted(&self.name))).at(&self.at)
        };
        if self.count() == 0 {
            return Err(fault("has no values".into()).help("give it at least one, or remove it"));
        }
        let mut seen = HashSet::new();
        let listed = if matches!(self.choices, Choices::Range(..)) { 0 } else { self.len() };
        match (0..listed).map(|choice| self.value(choice)).find(|value| !seen.insert(value.clone())) {
            Some(twice) => Err(fault(format!("has {} twice", quoted(&twice.to_string()))).help("remove one")),
            None => Ok(()),
        }
    }
}

fn is_axis(node: &Node) -> bool {
    matches!(node.data, Data::List(_) | Data::Table(_)) || Range::is_written(node)
}

/// The axes under one key. TOML reads `rogue.weapon = […]` as a table called `rogue`.
fn axes(name: String, field: &Field, cast: &Cast) -> Result<Vec<Axis>, Diagnostic> {
    let Field { at, node, .. } = field;
    let whole = || Axis::read(name.clone(), at, node, cast).map(|axis| vec![axis]);
    let dotted = || {
        let inner = node.fields().iter().map(|inner| axes(format!("{name}.{}", inner.name), inner, cast));
        Ok(inner.collect::<Result<Vec<_>, Diagnostic>>()?.into_iter().flatten().collect())
    };
    let is_case = |inner: &Field| {
        inner.node.is_table()
            && !Range::is_written(&inner.node)
            && !rows::is_written(&inner.node)
            && inner.name != "set"
    };
    let is_number = |inner: &Field| inner.node.as_number().is_some();
    let holds_cases =
        |inner: &Field| inner.node.fields().iter().all(is_case) && !inner.node.fields().is_empty();
    let is_dotted = Key::is_prefix(&name, cast)
        || name.ends_with(".set")
        || name.starts_with("characters.")
        || name.starts_with("items.");
    if node.fields().is_empty()
        || Range::is_written(node)
        || rows::is_written(node)
        || !is_dotted && node.fields().iter().any(is_case)
    {
        whole()
    } else if !is_dotted && node.fields().iter().all(is_number) {
        Range::read(node).and_then(|_| whole())
    } else if !node.fields().iter().all(is_case)
        || ["characters", "items"].contains(&name.as_str())
        || is_dotted && matches!(node.fields(), [only] if only.node.fields().iter().all(is_number))
    {
        dotted()
    } else if Key::is_prefix(&name, cast) && node.fields().iter().all(holds_cases) {
        // Cases of dotted keys look just like a dotted key of cases.
        whole().or_else(|fault| dotted().map_err(|_| fault))
    } else {
        whole()
    }
}

fn listed_case(item: &Node, cast: &Cast) -> Result<Case, Diagnostic> {
    let help = "give every case one, as in { name = \"dagger\", \"rogue.weapon\" = \"1d8\" }";
    let name = item
        .get("name")
        .ok_or_else(|| Diagnostic::error("this case has no `name`").at(&item.at).help(help))?;
    let others: Vec<Field> = item.fields().iter().filter(|field| field.name != "name").cloned().collect();
    case(&name.text()?, &others, cast)
}

fn case(name: &str, fields: &[Field], cast: &Cast) -> Result<Case, Diagnostic> {
    let mut settings = Vec::new();
    flatten("", fields, cast, &mut settings)?;
    let mut seen = HashSet::new();
    if let Some(again) = settings.iter().find(|setting| !seen.insert(&setting.key)) {
        let fault = Diagnostic::error(format!("the case {} sets this key twice", quoted(name)));
        return Err(fault.at(&again.at).help("remove one"));
    }
    Ok(Case { name: name.into(), settings })
}

fn flatten(
    prefix: &str,
    fields: &[Field],
    cast: &Cast,
    settings: &mut Vec<Setting>,
) -> Result<(), Diagnostic> {
    for Field { name, at, node } in fields {
        let name = format!("{prefix}{name}");
        let is_one_fighter = node.get("who").is_some() && name != "timeline";
        if node.is_table() && !is_one_fighter {
            flatten(&format!("{name}."), node.fields(), cast, settings)?;
        } else {
            settings.push(Setting { key: Key::parse(&name, at, cast)?, at: at.clone(), node: node.clone() });
            limits::within(settings.len(), limits::NAMES, "keys in one case", at)?;
        }
    }
    Ok(())
}
