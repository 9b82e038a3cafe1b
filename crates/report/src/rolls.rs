//! Several dice expressions on one figure.

use std::path::Path;

use quintain_results::{About, ColumnSpec, Look, Plot, PlotKind, Results, Table, Type, Value};
use quintain_world::World;

use crate::content::{Content, Heading};
use crate::draft::Draft;
use crate::error::{ReportError, Result};

/// One expression's distribution.
#[derive(Clone, Debug)]
pub struct Curve {
    pub name: String,
    /// Each outcome with its chance, numbers rising.
    pub outcomes: Vec<(Outcome, f64)>,
    pub sampled: bool,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Number(f64),
    Label(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Svg,
}

/// The file's bytes. `kind` is `Exactly`, `AtLeast` or `AtMost`.
pub fn plot_rolls(
    curves: &[Curve],
    kind: PlotKind,
    format: Format,
    look: &Look,
    world: &dyn World,
) -> Result<Vec<u8>> {
    let draft = Draft::of_rolls(curves, kind, look)?;
    let drawing = draft.draw(0, &Look::default(), world, Path::new("."))?.swap_remove(0);
    match format {
        Format::Png => drawing.png(),
        Format::Svg => Ok(drawing.svg.into_bytes()),
    }
}

impl Draft {
    /// One figure of all the curves, and nothing else. `kind` is `Exactly`, `AtLeast` or `AtMost`.
    pub fn of_rolls(curves: &[Curve], kind: PlotKind, look: &Look) -> Result<Self> {
        let keys = [
            ColumnSpec::axis("roll", Type::Text),
            ColumnSpec::key("quantity", Type::Text),
            ColumnSpec::key("value", Type::Real).labelled("result"),
            ColumnSpec::key("label", Type::Text).labelled("result"),
        ];
        let chances =
            ["p", "at_least", "at_most"].map(|name| ColumnSpec { interval: None, ..ColumnSpec::share(name) });
        let mut table = Table::new(keys.into_iter().chain(chances));
        let name = |curve: &Curve| format!("{}{}", curve.name, if curve.sampled { " (sampled)" } else { "" });
        let mut names: Vec<String> = Vec::new();
        for curve in curves {
            if names.contains(&name(curve)) {
                continue;
            }
            names.push(name(curve));
            let roll = Value::from(name(curve).as_str());
            let mut below = 0.0;
            for (outcome, chance) in &curve.outcomes {
                let (value, label) = match outcome {
                    Outcome::Number(number) => (Value::Real(*number), Value::Null),
                    Outcome::Label(label) => (Value::Null, label.as_str().into()),
                };
                let chances =
                    [*chance, 1.0 - below, below + chance].map(|chance| Value::Real(chance.clamp(0.0, 1.0)));
                table.push_row([roll.clone(), "value".into(), value, label].into_iter().chain(chances));
                below += chance;
            }
        }
        let results = Results { about: About::default(), tables: [("distribution".into(), table)].into() };
        let plot = Plot { kind: Some(kind), series: vec!["roll".into()], ..Plot::default() };
        let mut figure = crate::choose::figure(&results, &plot, look)?
            .ok_or_else(|| ReportError::new("there is nothing to plot", "give at least one expression"))?;
        if let [only] = &names[..] {
            figure.title = format!("{only}: {}", quintain_results::format::lowered(&figure.title));
        }
        Ok(Self::new(Heading::of(&results), Content { figures: vec![figure], ..Content::default() }, look))
    }
}
