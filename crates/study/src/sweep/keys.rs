//! The keys of a scenario, and the dotted names by which a sweep or `--set` reaches them.

use quintain_lang::{Diagnostic, Span};

use crate::cast::Cast;
use crate::input::text::{did_you_mean, is_identifier, quoted, unknown};
use crate::input::toml::Node;

pub(crate) const HEADINGS: [&str; 19] = [
    "rules",
    "values",
    "characters",
    "items",
    "rows",
    "sheets",
    "roll",
    "fight",
    "timeline",
    "metrics",
    "best",
    "sweep",
    "plot",
    "report",
    "tournament",
    "tune",
    "worth",
    "expect",
    "claim",
];

pub(crate) const ROLL: [&str; 1] = ["expression"];
pub(crate) const FIGHT: [&str; 9] =
    ["a", "b", "waves", "encounters", "max_rounds", "rounds", "record", "drama", "names"];
pub(crate) const TUNE: [&str; 7] = ["vary", "range", "metric", "target", "goal", "budget", "cost"];
pub(crate) const BEST: [&str; 4] = ["a", "b", "method", "practice"];
pub(crate) const TIMELINE: [&str; 3] = ["who", "steps", "record"];

/// The keys of each study that may differ from cell to cell. The others decide the columns.
const SWEEPABLE: [(&str, &[&str]); 5] = [
    ("best", &["method", "practice"]),
    ("roll", &ROLL),
    ("fight", &["a", "b", "a.count", "b.count", "waves", "encounters", "max_rounds", "rounds"]),
    ("timeline", &["who", "steps"]),
    ("tune", &["target", "range", "goal", "budget"]),
];

/// The heading under which this kind of study has such a key.
pub(crate) fn heading_of(key: &str, document: &Node) -> Option<&'static str> {
    let (heading, keys): (_, &[&str]) = match (document.get("roll"), document.get("timeline")) {
        (Some(_), _) => ("roll", &ROLL),
        (_, Some(_)) => ("timeline", &TIMELINE),
        _ => ("fight", &FIGHT),
    };
    keys.contains(&key).then_some(heading)
}

/// Something that can differ from cell to cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Seed,
    Value(String),
    Slot(String),
    /// A stat, or `like`, `gear` or `count`.
    Character(usize, String),
    /// A stat that the item adds to or replaces, or `price`.
    Item(usize, String),
    /// A stat in the item's `set`.
    ItemSet(usize, String),
    /// A heading and a key under it.
    Study(&'static str, &'static str),
}

impl Key {
    pub(crate) fn parse(written: &str, at: &Span, cast: &Cast) -> Result<Self, Diagnostic> {
        let Some((heading, rest)) = written.split_once('.') else {
            return if written == "seed" { Ok(Self::Seed) } else { Self::value(written, at) };
        };
        // A character or an item may have been called `best` before there was such a heading.
        let is_name =
            heading == "best" && cast.characters.find(heading).or(cast.items.find(heading)).is_some();
        if let Some(&(heading, keys)) = SWEEPABLE.iter().find(|(known, _)| *known == heading && !is_name) {
            let key = keys.iter().find(|&&key| key == rest);
            let what = format!("key of [{heading}] that can vary");
            return key
                .map(|key| Self::Study(heading, key))
                .ok_or_else(|| unknown(&what, rest, at, keys.to_vec()));
        }
        match heading {
            "rules" => Ok(Self::Slot(rest.into())),
            "values" => Self::value(rest, at),
            "characters" => Self::of_character(rest, cast).ok_or_else(|| unknown_owner(rest, at, cast)),
            "items" => Self::of_item(rest, cast).ok_or_else(|| unknown_owner(rest, at, cast)),
            _ => match (Self::of_character(written, cast), Self::of_item(written, cast)) {
                (Some(key), None) | (None, Some(key)) => Ok(key),
                (None, None) if written == "a.count" => Ok(Self::Study("fight", "a.count")),
                (None, None) if written == "b.count" => Ok(Self::Study("fight", "b.count")),
                (None, None) => Err(unknown_owner(written, at, cast)),
                (Some(_), Some(_)) => {
                    Err(Diagnostic::error(format!("{} is both a character and an item", quoted(heading)))
                        .at(at)
                        .help(format!("write `characters.{written}` or `items.{written}`")))
                }
            },
        }
    }

    /// Whether dotted keys may start with this name.
    pub(crate) fn is_prefix(name: &str, cast: &Cast) -> bool {
        headings().any(|heading| heading == name)
            || cast.characters.find(name).or(cast.items.find(name)).is_some()
    }

    /// The name of the stat that it sets, if it sets one.
    pub(crate) fn stat(&self) -> Option<&str> {
        match self {
            Self::Character(_, name) if !crate::cast::CHARACTER_KEYS.contains(&name.as_str()) => Some(name),
            Self::Item(_, name) | Self::ItemSet(_, name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn value(name: &str, at: &Span) -> Result<Self, Diagnostic> {
        if is_identifier(name) {
            return Ok(Self::Value(name.into()));
        }
        Err(Diagnostic::error(format!("no formula could read a value called {}", quoted(name)))
            .at(at)
            .help("name it with letters, digits and `_`, starting with a letter"))
    }

    fn of_character(written: &str, cast: &Cast) -> Option<Self> {
        let (name, stat) = written.rsplit_once('.')?;
        Some(Self::Character(cast.characters.find(name)?, stat.trim().to_string()))
    }

    fn of_item(written: &str, cast: &Cast) -> Option<Self> {
        let (name, stat) = written.rsplit_once('.')?;
        Some(match name.strip_suffix(".set") {
            Some(name) => Self::ItemSet(cast.items.find(name)?, stat.trim().into()),
            None => Self::Item(cast.items.find(name)?, stat.trim().into()),
        })
    }
}

fn headings<'a>() -> impl Iterator<Item = &'a str> {
    SWEEPABLE.iter().map(|(heading, _)| *heading).chain(["rules", "values", "characters", "items"])
}

fn unknown_owner(written: &str, at: &Span, cast: &Cast) -> Diagnostic {
    let owner = written.split('.').next().unwrap_or(written);
    let names = || cast.characters.names().chain(cast.items.names());
    if names().any(|name| name == owner) {
        let fault = Diagnostic::error(format!("{} does not name a stat", quoted(written))).at(at);
        return fault.help(format!("write one stat after the name, as in `{owner}.skill`"));
    }
    match did_you_mean(owner, names().chain(headings())) {
        Some(help) => {
            Diagnostic::error(format!("there is no character, item or heading called {}", quoted(owner)))
                .at(at)
                .help(help)
        }
        None => unknown("character or item", owner, at, names()),
    }
}

/// Refuses a stray key under a study's heading, and says so if its place is under `[fight]`.
pub(crate) fn only_keys(table: &Node, known: &[&str]) -> Result<(), Diagnostic> {
    match table.fields().iter().find(|field| FIGHT.contains(&field.name.as_str())) {
        Some(stray) => Err(Diagnostic::error(format!("`{}` does not belong in this table", stray.name))
            .at(&stray.at)
            .help("move it under a [fight] heading")),
        None => table.only_keys(known),
    }
}
