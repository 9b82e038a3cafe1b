//! The characters and items of a scenario, as written.

mod columns;
mod levels;
pub(crate) mod lineup;
mod rows;
pub(crate) mod selection;
pub(crate) mod sheets;
pub(crate) mod tables;

use std::collections::HashMap;
use std::ops::Index;

use quintain_lang::{Diagnostic, Span};

use crate::input::files::Files;
use crate::input::sheet::heading_key;
use crate::input::text::{fold, quoted, unknown};
use crate::input::toml::{Field, Node};
use crate::limits;
use levels::Levels;
use sheets::SheetUse;

/// The keys of a character that are not stats.
pub(crate) const CHARACTER_KEYS: [&str; 3] = ["like", "gear", "count"];
/// Tournaments read it, so it is in use even when no rule declares it.
pub(crate) const PRICE: &str = "price";

pub(crate) struct Cast {
    pub characters: Roster,
    pub items: Roster,
    pub sheets: Vec<SheetUse>,
}

/// A character or an item.
pub(crate) struct Member {
    pub name: String,
    pub at: Span,
    /// A table of its stats and other keys.
    pub written: Node,
    /// The file of the sheet in which it has a row.
    pub sheet: Option<String>,
    /// The cells of that row that are never stats.
    remarks: Vec<Field>,
    /// If it has several rows. What is `written` overrules them.
    pub levels: Option<Levels>,
    /// What is wrong with its row, which matters only if it takes part.
    pub fault: Option<Diagnostic>,
}

/// All the characters or all the items, in the order written.
pub(crate) struct Roster {
    what: &'static str,
    members: Vec<Member>,
    by_name: HashMap<String, usize>,
    /// `None` where two names differ only in case or spacing.
    by_folded_name: HashMap<String, Option<usize>>,
}

impl Cast {
    pub(crate) fn read(document: &Node, files: &Files) -> Result<Self, Diagnostic> {
        if let Some(sheets) = document.get("sheets") {
            sheets.only_keys(&sheets::KEYS)?;
        }
        let mut sheets = Vec::new();
        let characters = Roster::read("character", document, files, &mut sheets)?;
        let items = Roster::read("item", document, files, &mut sheets)?;
        for item in items.iter() {
            item.written.get("set").map(Node::entries).transpose()?;
        }
        Ok(Self { characters, items, sheets })
    }

    pub(crate) fn character(&self, name: &Node) -> Result<usize, Diagnostic> {
        self.characters.named(name)
    }

    /// The items in a `gear` list.
    pub(crate) fn gear(&self, list: &Node) -> Result<Vec<usize>, Diagnostic> {
        let names = list.list().iter().flat_map(|entry| self.items.split(entry));
        let is_nothing = |name: &Node| {
            let name = name.label();
            (name.is_empty() || name.eq_ignore_ascii_case("none")) && self.items.find(&name).is_none()
        };
        let gear = names.filter(|name| !is_nothing(name)).map(|name| self.items.named(&name));
        let gear: Vec<usize> = gear.collect::<Result<_, _>>()?;
        limits::within(gear.len(), limits::GEAR, "items in one character's gear", &list.at)?;
        Ok(gear)
    }

    /// Every stat written on a character or an item, at any level.
    pub(crate) fn stats(&self) -> impl Iterator<Item = &Field> {
        let of_items =
            self.items.iter().flat_map(Member::tables).flat_map(|item| added(item).chain(replaced(item)));
        self.characters.iter().flat_map(Member::tables).flat_map(stats).chain(of_items)
    }

    /// Whether a stat of this name picks the row of some character or item.
    pub(crate) fn is_level(&self, stat: &str) -> bool {
        let mut members = self.characters.iter().chain(self.items.iter());
        self.consults(stat)
            && members.any(|member| member.levels.as_ref().is_some_and(|levels| levels.key == stat))
    }

    /// Whether a column of this name picks the rows of some sheet.
    pub(crate) fn consults(&self, column: &str) -> bool {
        self.sheets.iter().flat_map(|sheet| &sheet.consulted).any(|known| known == column)
    }
}

/// The stats among a character's keys.
pub(crate) fn stats(character: &Node) -> impl Iterator<Item = &Field> {
    character.fields().iter().filter(|field| !CHARACTER_KEYS.contains(&field.name.as_str()))
}

/// An item's stats outside `set`.
pub(crate) fn added(item: &Node) -> impl Iterator<Item = &Field> {
    item.fields().iter().filter(|field| field.name != "set")
}

/// An item's stats in `set`.
pub(crate) fn replaced(item: &Node) -> impl Iterator<Item = &Field> {
    item.get("set").map_or(&[][..], Node::fields).iter()
}

impl Member {
    fn tables(&self) -> impl Iterator<Item = &Node> {
        self.levels.iter().flat_map(|levels| &levels.rows).map(|row| &row.written).chain([&self.written])
    }

    fn columns(&self) -> impl Iterator<Item = &Field> {
        self.written.fields().iter().chain(replaced(&self.written)).chain(&self.remarks)
    }

    /// Its name, a stat or a remark, by any spelling of the heading.
    pub(crate) fn column(&self, heading: &str) -> Option<Node> {
        let key = heading_key(heading.trim_start_matches('#'));
        let found = self.columns().find(|field| field.name.eq_ignore_ascii_case(&key));
        let name = || (key == "name").then(|| Node::of_text(&self.name, &self.at));
        found.map(|field| &field.node).or_else(|| self.at_each_level(&key).next()?).cloned().or_else(name)
    }

    fn at_each_level(&self, key: &str) -> impl Iterator<Item = Option<&Node>> {
        self.levels.iter().flat_map(|levels| &levels.rows).map(move |row| row.written.get(key))
    }

    /// Whether a column has no one value for it.
    fn differs_by_level(&self, heading: &str) -> bool {
        let key = heading_key(heading);
        let texts: Vec<_> = self.at_each_level(&key).map(|cell| cell.map(Node::cell_text)).collect();
        self.written.get(&key).is_none() && texts.iter().any(|text| *text != texts[0])
    }

    /// Whether it is a sheet's row that only sums up the others.
    pub(crate) fn is_total(&self) -> bool {
        const TOTALS: [&str; 9] =
            ["total", "totals", "grand_total", "subtotal", "sum", "average", "avg", "mean", "median"];
        self.sheet.is_some() && TOTALS.contains(&heading_key(&self.name).as_str())
    }
}

/// A table with the keys of another in place of its own.
fn overruled(table: &Node, by: &Node) -> Node {
    let mut fields = table.fields().to_vec();
    for field in by.fields() {
        match fields.iter_mut().find(|own| own.name.eq_ignore_ascii_case(&field.name)) {
            Some(own) if own.node.is_table() && field.node.is_table() => {
                own.node = overruled(&own.node, &field.node)
            }
            Some(own) => *own = field.clone(),
            None => fields.push(field.clone()),
        }
    }
    Node::of_fields(fields, &by.at)
}

impl Roster {
    fn read(
        what: &'static str,
        document: &Node,
        files: &Files,
        sheets: &mut Vec<SheetUse>,
    ) -> Result<Self, Diagnostic> {
        let heading = &format!("{what}s");
        let mut roster =
            Self { what, members: Vec::new(), by_name: HashMap::new(), by_folded_name: HashMap::new() };
        for entry in document.get("sheets").and_then(|sheets| sheets.get(heading)).map_or(&[][..], Node::list)
        {
            let (members, sheet) = sheets::read(entry, heading, files)?;
            sheets.push(sheet);
            for member in members {
                // A row with only a name may be a heading within the sheet, and those can repeat.
                if member.sheet.is_some() || roster.find(&member.name).is_none() {
                    roster.add(member)?;
                }
            }
        }
        let from_sheets = roster.members.len();
        let Some(table) = document.get(heading) else { return Ok(roster) };
        if let Some(file) = table.as_str() {
            let help = format!("to read them from a sheet, write `{heading} = {file:?}` under [sheets]");
            return Err(table.expected(&format!("a table of {heading}")).help(help));
        }
        for Field { name, at, node } in table.entries()? {
            if !node.is_table() {
                let help = format!("give each {what} a heading of its own, as in [{heading}.NAME]");
                return Err(node.expected(&format!("the stats of {}", quoted(name))).help(help));
            }
            // `orc` is the sheet's `Orc`, unless the scenario tells the two apart.
            let is_meant = |&row: &usize| {
                let own = &roster[row].name;
                own == name
                    || node.get("like").is_none()
                        && table.get(own).is_none()
                        && !(spells(document, own) && spells(document, name))
            };
            match roster.find(name).filter(|&row| row < from_sheets).filter(is_meant) {
                Some(row) => roster.members[row].written = overruled(&roster[row].written, node),
                None => roster.add(Member {
                    name: name.clone(),
                    at: at.clone(),
                    written: node.clone(),
                    sheet: None,
                    remarks: Vec::new(),
                    levels: None,
                    fault: None,
                })?,
            }
        }
        Ok(roster)
    }

    fn add(&mut self, member: Member) -> Result<(), Diagnostic> {
        let (what, id) = (self.what, self.members.len());
        limits::within(id + 1, limits::CAST, &format!("{what}s"), &member.at)?;
        limits::within(member.written.fields().len(), limits::NAMES, "stats", &member.at)?;
        if let Some(first) = self.by_name.get(&member.name).map(|&first| &mut self.members[first]) {
            let is_copy = member.levels.is_none() && first.written.to_json() == member.written.to_json();
            if first.sheet.is_none() && member.sheet.is_some() {
                *first = member;
            } else if !is_copy {
                let fault =
                    Diagnostic::error(format!("the {what} {} is defined twice", quoted(&member.name)));
                let help = "rename one of them, or pick rows with `where` under [sheets]";
                first.fault.get_or_insert(fault.at(&member.at).also(&first.at, "first here").help(help));
            }
            return Ok(());
        }
        self.by_name.insert(member.name.clone(), id);
        self.by_folded_name.entry(fold(&member.name)).and_modify(|only| *only = None).or_insert(Some(id));
        self.members.push(member);
        Ok(())
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, Member> {
        self.members.iter()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|member| member.name.as_str())
    }

    /// Letter case and spacing matter only when they tell two names apart.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied().or_else(|| *self.by_folded_name.get(&fold(name))?)
    }

    pub(crate) fn named(&self, name: &Node) -> Result<usize, Diagnostic> {
        let text = name.text()?;
        self.find(&text).ok_or_else(|| unknown(self.what, &text, &name.at, self.names()))
    }

    /// The names in one text, as a sheet's cell or the command line lists them: `chain, sword`.
    pub(crate) fn split(&self, names: &Node) -> Vec<Node> {
        match names.as_str().filter(|text| self.find(text).is_none()) {
            Some(text) => {
                let pieces = text.trim_matches(['[', ']']).split([',', ';', '+', '|', '\n']);
                pieces.map(|piece| Node::of_text(piece.trim().trim_matches('"'), &names.at)).collect()
            }
            None => vec![names.clone()],
        }
    }
}

fn spells(document: &Node, name: &str) -> bool {
    let mut found = false;
    document.each_text(&mut |text| found |= text.as_str() == Some(name));
    found
}

impl Index<usize> for Roster {
    type Output = Member;

    fn index(&self, id: usize) -> &Member {
        &self.members[id]
    }
}
