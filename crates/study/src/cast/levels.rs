//! A character or an item with a row for each level.

use quintain_lang::{Diagnostic, Span};
use quintain_results::format;

use crate::input::text::{DASHES, fold, quoted};
use crate::input::toml::{Data, Field, Node};

pub(crate) struct Levels {
    /// The column that tells the rows apart, and the stat or value that picks one.
    pub key: String,
    pub rows: Vec<LevelRow>,
}

pub(crate) struct LevelRow {
    pub level: Node,
    /// A table of its stats.
    pub written: Node,
    pub fault: Option<Diagnostic>,
}

impl Levels {
    pub(crate) fn has(&self, level: &Node) -> bool {
        self.rows.iter().any(|row| row.covers(level))
    }

    pub(crate) fn are_numbered(&self) -> bool {
        self.rows[0].level.cell_text().starts_with(|c: char| c.is_ascii_digit())
    }

    /// The stats of `who` at a level.
    pub(crate) fn row(&self, level: &Node, who: &str) -> Result<&Node, Diagnostic> {
        let mut rows = self.rows.iter().filter(|row| row.covers(level));
        let wanted = || format!("{} {}", self.key, level.label());
        match (rows.next(), rows.next()) {
            (Some(row), None) => row.fault.clone().map_or(Ok(&row.written), Err),
            (Some(first), Some(second)) => {
                Err(Diagnostic::error(format!("{} has two rows for {}", quoted(who), wanted()))
                    .at(&second.level.at)
                    .also(&first.level.at, "first here")
                    .help("remove one, or pick rows with `where` under [sheets]"))
            }
            (None, _) => {
                let levels: Vec<_> = self.rows.iter().take(24).map(|row| row.level.cell_text()).collect();
                Err(Diagnostic::error(format!("{} has no row for {}", quoted(who), wanted()))
                    .at(&level.at)
                    .help(format!("it has rows for {}", format::list(levels, "and"))))
            }
        }
    }

    pub(crate) fn not_given(&self, who: &str, at: &Span) -> Diagnostic {
        let (key, first) = (&self.key, self.rows[0].level.cell_text());
        let first = if first.parse::<f64>().is_ok() { first.into() } else { format!("{first:?}") };
        Diagnostic::error(format!("{} has a row for each {key}, and nothing says which to use", quoted(who)))
            .at(at)
            .help(format!("add `{key} = {first}` under [values] or to the character, or sweep `{key}`"))
    }
}

/// Class tables count 1st, 2nd, 3rd.
fn number(text: &str) -> Option<f64> {
    text.trim().trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse().ok()
}

/// The ends of a cell that is for several levels, as `5-10` is.
pub(super) fn ends(level: &str) -> Option<(f64, f64)> {
    let text = level.replace(DASHES, "-").replace("..", "-");
    text.split_once('-').and_then(|(low, high)| number(low).zip(number(high)))
}

impl LevelRow {
    pub(super) fn new(key: &str, level: Node, written: &Node, fault: Option<Diagnostic>) -> Self {
        // In a row for several, a stat of that name is the value that picked the row.
        let field = |field: &Field| match field.name == key && ends(&level.cell_text()).is_some() {
            true => Field { node: Node::of_text(key, &level.at), ..field.clone() },
            false => field.clone(),
        };
        let written =
            Node { data: Data::Table(written.fields().iter().map(field).collect()), ..written.clone() };
        Self { level, written, fault }
    }

    fn covers(&self, wanted: &Node) -> bool {
        let text = self.level.cell_text();
        let only = self.level.as_number().or(number(&text));
        match (wanted.as_number(), ends(&text).or(only.zip(only))) {
            (Some(level), Some((low, high))) => (low..=high).contains(&level),
            _ => fold(&text) == fold(&wanted.label()),
        }
    }
}
