//! What a scenario's `[[plot]]` and `[report]` tables ask for.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::Decimals;

/// One `[[plot]]`. Whatever is left out is chosen from the shape of the sweep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plot {
    pub kind: Option<PlotKind>,
    /// The stem of its files.
    pub name: Option<String>,
    pub title: Option<String>,
    pub subtitle: Option<String>,
    /// The table to draw, when it is not the first that has the columns.
    pub from: Option<String>,
    pub x: Option<String>,
    /// The columns or records drawn. For a heat map, the axis up its side.
    #[serde(deserialize_with = "one_or_many")]
    pub y: Vec<String>,
    /// The column that colours a heat map.
    pub value: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub series: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub facet: Vec<String>,
    /// The values to keep, by column.
    #[serde(rename = "where", deserialize_with = "filter")]
    pub filter: BTreeMap<String, Vec<Choice>>,
    /// The columns that order its rows: rising, or falling if written with a `-` in front.
    #[serde(deserialize_with = "one_or_many")]
    pub sort: Vec<String>,
    /// The columns that name a scatter plot's points. `""` leaves them unnamed.
    #[serde(deserialize_with = "one_or_many")]
    pub label: Vec<String>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub x_range: Option<[f64; 2]>,
    pub y_range: Option<[f64; 2]>,
    /// False hides intervals and percentile bands.
    pub bands: Option<bool>,
    /// Whether the values are shares, to be printed as percentages.
    pub percent: Option<bool>,

    // The keys of `Look` again: serde cannot both flatten a struct and refuse unknown keys.
    #[serde(deserialize_with = "labels")]
    pub labels: BTreeMap<String, String>,
    pub decimals: Decimals,
    pub width: Option<Length>,
    pub height: Option<Length>,
    pub dpi: Option<u32>,
    pub theme: Option<Theme>,
    pub transparent: Option<bool>,
    pub font: Option<String>,
    pub font_size: Option<f64>,
}

/// `[report]`: how every figure looks, unless its `[[plot]]` says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// What to print in place of a column's name or an axis's value.
    #[serde(deserialize_with = "labels")]
    pub labels: BTreeMap<String, String>,
    pub decimals: Decimals,
    pub width: Option<Length>,
    pub height: Option<Length>,
    pub dpi: Option<u32>,
    pub theme: Option<Theme>,
    pub transparent: Option<bool>,
    /// The path of a TrueType or OpenType file.
    pub font: Option<String>,
    /// In points.
    pub font_size: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlotKind {
    Line,
    Bar,
    Heatmap,
    Scatter,
    Exactly,
    AtLeast,
    AtMost,
    Outcomes,
    StillGoing,
    Timeline,
    Table,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    #[serde(alias = "color")]
    Colour,
    /// Black and white, with series told apart by dash, marker and hatching.
    Print,
}

/// A value that a filter keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Choice {
    Bool(bool),
    Number(f64),
    Text(String),
}

/// A printed length, written `"85mm"`, `"8.5cm"` or `"3.5in"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "String")]
pub struct Length {
    pub mm: f64,
}

/// A key that cannot be drawn as written.
#[derive(Clone, Debug, PartialEq)]
pub struct PlotFault {
    pub key: &'static str,
    pub message: String,
    pub help: String,
}

impl Plot {
    /// This plot's look, with `report` filling the gaps.
    pub fn look(&self, report: &Look) -> Look {
        Look {
            labels: report.labels.clone().into_iter().chain(self.labels.clone()).collect(),
            decimals: self.decimals.or(&report.decimals),
            width: self.width.or(report.width),
            height: self.height.or(report.height),
            dpi: self.dpi.or(report.dpi),
            theme: self.theme.or(report.theme),
            transparent: self.transparent.or(report.transparent),
            font: self.font.clone().or_else(|| report.font.clone()),
            font_size: self.font_size.or(report.font_size),
        }
    }

    /// Every axis, column or record that it names, each with the key that names it.
    pub fn names(&self) -> Vec<(&'static str, &str)> {
        let keys: [(&str, Vec<&String>); 7] = [
            ("x", self.x.iter().collect()),
            ("y", self.y.iter().collect()),
            ("value", self.value.iter().collect()),
            ("series", self.series.iter().collect()),
            ("facet", self.facet.iter().collect()),
            ("where", self.filter.keys().collect()),
            ("label", self.label.iter().filter(|name| !name.is_empty()).collect()),
        ];
        let named =
            keys.into_iter().flat_map(|(key, names)| names.into_iter().map(move |n| (key, n.as_str())));
        named.chain(self.order().map(|(name, _)| ("sort", name))).collect()
    }

    /// The columns of `sort`, each with whether it falls.
    pub fn order(&self) -> impl Iterator<Item = (&str, bool)> {
        self.sort
            .iter()
            .map(|name| name.strip_prefix('-').map_or((name.as_str(), false), |name| (name.trim(), true)))
    }

    /// Checks all that can be checked without knowing the study's columns.
    pub fn check(&self, report: &Look) -> Result<(), PlotFault> {
        for (key, range) in [("x_range", self.x_range), ("y_range", self.y_range)] {
            if range.is_some_and(|[from, to]| !(from < to && (to - from).is_finite())) {
                let help = format!("write the lower end first, as in `{key} = [0, 20]`");
                return Err(PlotFault { key, message: format!("`{key}` holds no values"), help });
            }
        }
        let is_direction =
            |word: &str| ["asc", "ascending", "desc", "descending"].contains(&&*word.to_lowercase());
        let in_words = |name: &&String| name.rsplit_once(' ').is_some_and(|(_, word)| is_direction(word));
        if let Some(name) = self.sort.iter().find(in_words) {
            let help =
                "name the column alone, with a `-` in front to put the highest first: `sort = \"-win_a\"`"
                    .into();
            return Err(PlotFault { key: "sort", message: format!("cannot sort by {name:?}"), help });
        }
        let is_scatter = self.kind == Some(PlotKind::Scatter);
        if is_scatter && self.x.is_none() {
            let help =
                "name a column for each direction, as in `x = \"rounds_mean\"` and `y = \"win_a\"`".into();
            return Err(PlotFault { key: "kind", message: "a scatter plot needs `x`".into(), help });
        }
        if !is_scatter && !self.label.is_empty() {
            let help = "add `kind = \"scatter\"`, or use `title`, `x_label`, `y_label` or `labels`".into();
            return Err(PlotFault {
                key: "label",
                message: "`label` names the points of a scatter plot".into(),
                help,
            });
        }
        if let Some(name) = &self.name {
            let plain = name.chars().all(|c| c.is_alphanumeric() || " -_".contains(c));
            if !plain || name.trim().is_empty() || name.chars().count() > 60 {
                let help = "use up to 60 letters, digits and dashes, with no folder and no extension".into();
                return Err(PlotFault { key: "name", message: format!("{name:?} cannot name a file"), help });
            }
        }
        self.look(report).check()
    }
}

impl Look {
    pub const DPI: u32 = 300;
    pub const WIDTH: Length = Length { mm: 160.0 };
    /// An A3 page at 600 dpi fits.
    pub const MAX_PIXELS: f64 = 72e6;

    pub fn check(&self) -> Result<(), PlotFault> {
        let limits = [
            ("width", self.width.map(|width| width.mm), 40.0, 1000.0, " mm"),
            ("height", self.height.map(|height| height.mm), 30.0, 1000.0, " mm"),
            ("dpi", self.dpi.map(f64::from), 50.0, 1200.0, ""),
            ("font_size", self.font_size, 4.0, 36.0, " points"),
        ];
        for (key, value, least, most, unit) in limits {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                let message = format!("a `{key}` of {value}{unit} is out of range");
                return Err(PlotFault { key, message, help: format!("choose from {least} to {most}{unit}") });
            }
        }
        let width = self.width.unwrap_or(Self::WIDTH).mm;
        let height = self.height.map_or(width * 0.6, |height| height.mm);
        let pixels = width * height * (f64::from(self.dpi.unwrap_or(Self::DPI)) / 25.4).powi(2);
        if pixels > Self::MAX_PIXELS {
            return Err(PlotFault {
                key: if self.dpi.is_some() { "dpi" } else { "width" },
                message: format!("the figure would have {:.0} million pixels; the limit is 72", pixels / 1e6),
                help: "lower `dpi` or the size; the SVG file is sharp at any size".into(),
            });
        }
        Ok(())
    }
}

impl From<Length> for String {
    fn from(length: Length) -> Self {
        format!("{}mm", length.mm)
    }
}

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let written = Choice::deserialize(input).map(|choice| choice.to_string()).unwrap_or_default();
        let text = written.trim().to_lowercase();
        let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
        let number = text[..text.len() - unit.len()].replace(',', ".").parse::<f64>();
        match (number, unit.trim()) {
            (Ok(mm), "mm") => Ok(Self { mm }),
            (Ok(cm), "cm") => Ok(Self { mm: cm * 10.0 }),
            (Ok(inches), "in" | "inch" | "inches") => Ok(Self { mm: inches * 25.4 }),
            _ => Err(serde::de::Error::custom(format!(
                "`{written}` is not a length with a unit, such as \"85mm\" or \"3.5in\""
            ))),
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a name in quotes, or a list of names")]
    enum Names {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Names::deserialize(input)? {
        Names::One(name) => vec![name],
        Names::Many(names) => names,
    })
}

/// TOML reads the unquoted key `rogue.weapon` as a table within a table.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a value or a list of values")]
enum Dotted {
    One(Choice),
    Many(Vec<Choice>),
    Within(BTreeMap<String, Dotted>),
}

fn undot(prefix: &str, table: BTreeMap<String, Dotted>, flat: &mut BTreeMap<String, Vec<Choice>>) {
    for (key, entry) in table {
        let key = format!("{prefix}{key}");
        match entry {
            Dotted::One(choice) => flat.entry(key).or_default().push(choice),
            Dotted::Many(choices) => flat.entry(key).or_default().extend(choices),
            Dotted::Within(inner) => undot(&format!("{key}."), inner, flat),
        }
    }
}

fn filter<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, Vec<Choice>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a table, such as { level = 5, weapon = [\"2d8\", \"2d10\"] }")]
    enum Written {
        Table(BTreeMap<String, Dotted>),
    }
    let Written::Table(table) = Written::deserialize(input)?;
    let mut flat = BTreeMap::new();
    undot("", table, &mut flat);
    Ok(flat)
}

fn labels<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, String>, D::Error> {
    let label = |(key, choices): (String, Vec<Choice>)| match &choices[..] {
        [label] => Ok((key, label.to_string())),
        _ => Err(serde::de::Error::custom(format!("`{key}` takes one label, in quotes"))),
    };
    filter(input)?.into_iter().map(label).collect()
}
