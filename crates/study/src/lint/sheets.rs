//! Tells all the columns of a sheet that nothing reads at once, with what to write instead.

use quintain_lang::{Diagnostic, closest};
use quintain_results::format;

use super::Linter;
use super::unread::owners;
use crate::cast::sheets::SheetUse;
use crate::cast::{CHARACTER_KEYS, PRICE};
use crate::input::text::quoted;
use crate::input::toml::{Field, Node};

impl Linter<'_> {
    pub(super) fn check_columns_read(&self, sheet: &SheetUse) -> Result<(), Diagnostic> {
        let is_unread =
            |stat: &str| !self.is_read(stat) && !CHARACTER_KEYS.contains(&stat) && owners(stat).is_empty();
        let unread: Vec<_> = sheet.headed.iter().filter(|column| is_unread(&column.name)).collect();
        let Some(first) = unread.first() else { return Ok(()) };
        let is_free = |stat: &&str| sheet.headed.iter().all(|given| !given.name.eq_ignore_ascii_case(stat));
        let own = self.scenario.stat_names().chain(self.scenario.mentions.stats());
        let mut free: Vec<&str> = own.chain(CHARACTER_KEYS).chain([PRICE]).filter(is_free).collect();
        let (mut guesses, mut slips) = (Vec::new(), Vec::new());
        // Prose is no stat, whatever its heading.
        let is_value =
            |cell: &Node| !cell.label().contains(' ') || !cell.label().starts_with(char::is_alphabetic);
        for Field { name: key, at: heading, .. } in unread.iter().filter(|column| is_value(&column.node)) {
            let is_short_for =
                |stat: &&str| initials(stat) == Some(key.clone()) || initials(key).as_deref() == Some(stat);
            let slip = closest(key, free.iter().copied()).filter(|_| key.len() > 3);
            let Some(stat) = free.iter().copied().find(is_short_for).or(slip) else { continue };
            free.retain(|other| *other != stat);
            guesses.push(format!("{stat} = {:?}", heading.text()));
            slips.push(format!("for {}, did you mean `{stat}`?", quoted(heading.text())));
        }
        let headings = format::list(unread.iter().map(|column| quoted(column.at.text())), "and");
        let noun = if unread.len() == 1 { "column" } else { "columns" };
        let fault =
            Diagnostic::error(format!("no rule or formula reads the {noun} {headings}")).at(&first.at);
        let columns = if guesses.is_empty() { "{}".into() } else { format!("{{ {} }}", guesses.join(", ")) };
        let line = match sheet.entry.get("file") {
            Some(file) => format!("beside `file = {:?}`, add\ncolumns = {columns}", file.label()),
            None => format!(
                "in place of {0:?}, write\n{{ file = {0:?}, columns = {columns} }}",
                sheet.entry.label()
            ),
        };
        Err((slips.into_iter().fold(fault, Diagnostic::help))
            .note("`columns` gives stats their headings, as in columns = { hit_points = \"Health\" }, and keeps the others as labels")
            .help(line))
    }
}

/// `hp` of `hit_points`.
fn initials(name: &str) -> Option<String> {
    name.contains('_').then(|| name.split('_').filter_map(|word| word.chars().next()).collect())
}
