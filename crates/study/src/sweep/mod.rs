//! The axes of a study, and the cells that crossing them gives.

pub(crate) mod entrants;
pub(crate) mod keys;
pub(crate) mod overrides;
pub(crate) mod pairings;
mod range;
mod read;
pub(crate) mod rows;

use quintain_lang::{Diagnostic, Span};
use quintain_results::{Type, Value, format};

use crate::input::toml::{Data, Node};
use crate::limits;
use crate::sweep::keys::Key;
pub(crate) use range::Range;
use rows::{Carried, SheetColumns};

/// The last axis changes fastest.
#[derive(Default)]
pub(crate) struct Sweep {
    pub axes: Vec<Axis>,
}

pub(crate) struct Axis {
    pub name: String,
    pub at: Span,
    pub choices: Choices,
    pub holds: Type,
    /// If it goes over the rows of a sheet.
    pub columns: SheetColumns,
}

pub(crate) enum Choices {
    List(Key, Vec<Node>),
    Range(Key, Range),
    Cases(Vec<Case>),
}

/// A name for several settings at once.
pub(crate) struct Case {
    pub name: String,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub key: Key,
    /// Where the key is written.
    pub at: Span,
    pub node: Node,
}

impl Sweep {
    /// Refuses a sweep of too many cells, which the other methods take for granted.
    pub(crate) fn check_size(&self) -> Result<(), Diagnostic> {
        let cells: f64 = self.axes.iter().map(|axis| axis.count() as f64).product();
        let Some(longest) = self.axes.iter().max_by_key(|axis| axis.count()) else { return Ok(()) };
        if cells <= limits::CELLS as f64 {
            return Ok(());
        }
        let (cells, most) = (format::number(cells), format::count(limits::CELLS));
        Err(Diagnostic::error(format!("the sweep has {cells} cells: the limit is {most}"))
            .at(&longest.at)
            .help("take bigger steps, or sweep fewer axes at a time: their lengths multiply"))
    }

    pub(crate) fn cells(&self) -> u64 {
        self.axes.iter().map(|axis| axis.len() as u64).product()
    }

    /// Which choice of each axis a cell takes.
    pub(crate) fn choices(&self, mut cell: u64) -> Vec<usize> {
        let mut choices = vec![0; self.axes.len()];
        for (axis, choice) in self.axes.iter().zip(&mut choices).rev() {
            *choice = (cell % axis.len() as u64) as usize;
            cell /= axis.len() as u64;
        }
        choices
    }

    pub(crate) fn cell(&self, choice_of: impl Fn(&Axis) -> usize) -> u64 {
        self.axes.iter().fold(0, |cell, axis| cell * axis.len() as u64 + choice_of(axis) as u64)
    }

    /// The cells that cross some of the axes, with the others at their first choice.
    pub(crate) fn crossing(&self, varied: impl Fn(&Axis) -> bool) -> impl ExactSizeIterator<Item = u64> {
        let lengths: Vec<usize> =
            self.axes.iter().map(|axis| if varied(axis) { axis.len() } else { 1 }).collect();
        (0..lengths.iter().product()).map(move |mut index: usize| {
            let (mut cell, mut stride) = (0, 1);
            for (axis, length) in self.axes.iter().zip(&lengths).rev() {
                cell += (index % length) as u64 * stride;
                index /= length;
                stride *= axis.len() as u64;
            }
            cell
        })
    }

    pub(crate) fn carried(&self) -> impl Iterator<Item = &Carried> {
        self.axes.iter().flat_map(|axis| &axis.columns.carried)
    }

    /// Every setting that some cell takes, with a range's first standing for all.
    pub(crate) fn settings(&self) -> impl Iterator<Item = Setting> {
        self.axes.iter().flat_map(Axis::all_settings)
    }
}

impl Axis {
    pub(crate) fn new(name: String, at: &Span, choices: Choices) -> Self {
        let holds = match &choices {
            Choices::Range(_, range) if range.is_whole() => Type::Int,
            Choices::Range(..) => Type::Real,
            Choices::Cases(_) => Type::Text,
            Choices::List(_, nodes) => {
                let types = nodes.iter().map(|node| match node.plain() {
                    Data::Bool(_) => Type::Bool,
                    Data::Int(_) => Type::Int,
                    Data::Real(_) => Type::Real,
                    _ => Type::Text,
                });
                let wider = |one, other| match (one, other) {
                    (Type::Int, Type::Real) | (Type::Real, Type::Int) => Type::Real,
                    _ if one == other => one,
                    _ => Type::Text,
                };
                types.reduce(wider).unwrap_or(Type::Text)
            }
        };
        Self { name, at: at.clone(), choices, holds, columns: SheetColumns::default() }
    }

    fn count(&self) -> u128 {
        match &self.choices {
            Choices::List(_, nodes) => nodes.len() as u128,
            Choices::Range(_, range) => range.count,
            Choices::Cases(cases) => cases.len() as u128,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.count() as usize
    }

    /// The one key that it sets, unless it is made of named cases.
    pub(crate) fn key(&self) -> Option<&Key> {
        match &self.choices {
            Choices::List(key, _) | Choices::Range(key, _) => Some(key),
            Choices::Cases(_) => None,
        }
    }

    pub(crate) fn settings(&self, choice: usize) -> Vec<Setting> {
        let one = |key: &Key, node| vec![Setting { key: key.clone(), at: self.at.clone(), node }];
        match &self.choices {
            Choices::List(key, nodes) => one(key, nodes[choice].clone()),
            Choices::Range(key, range) => one(key, range.node(choice)),
            Choices::Cases(cases) => cases[choice].settings.clone(),
        }
    }

    pub(crate) fn all_settings(&self) -> impl Iterator<Item = Setting> {
        let distinct = if matches!(self.choices, Choices::Range(..)) { 1 } else { self.len() };
        (0..distinct).flat_map(|choice| self.settings(choice))
    }

    /// What its column holds for a choice.
    pub(crate) fn value(&self, choice: usize) -> Value {
        let of_node = |node: &Node| match (node.plain(), self.holds) {
            (Data::Bool(truth), Type::Bool) => Value::Bool(truth),
            (Data::Int(whole), Type::Int) => Value::Int(whole),
            (_, Type::Text) => node.label().as_ref().into(),
            _ => node.as_number().into(),
        };
        match &self.choices {
            Choices::List(_, nodes) => of_node(&nodes[choice]),
            Choices::Range(_, range) => of_node(&range.node(choice)),
            Choices::Cases(cases) => cases[choice].name.as_str().into(),
        }
    }
}
