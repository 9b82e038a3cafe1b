//! The characters and items of a scenario, as written.

use std::collections::HashMap;
use std::ops::Index;

use quintain_lang::{Diagnostic, Span};

use crate::input::files::Files;
use crate::input::sheet;
use crate::input::text::{fold, quoted, unknown};
use crate::input::toml::{Field, Node};
use crate::limits;

/// The keys of a character that are not stats.
pub(crate) const CHARACTER_KEYS: [&str; 3] = ["like", "gear", "count"];
/// Tournaments read it, so it is in use even when no rule declares it.
pub(crate) const PRICE: &str = "price";

pub(crate) struct Cast {
    pub characters: Roster,
    pub items: Roster,
}

/// A character or an item.
pub(crate) struct Member {
    pub name: String,
    pub at: Span,
    /// A table of its stats and other keys.
    pub written: Node,
    /// The file of the sheet in which it has a row.
    pub sheet: Option<String>,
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
            sheets.only_keys(&sheet::KEYS)?;
        }
        let characters = Roster::read("character", "characters", document, files)?;
        let items = Roster::read("item", "items", document, files)?;
        for item in items.iter() {
            item.written.get("set").map(Node::entries).transpose()?;
        }
        Ok(Self { characters, items })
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

    /// Every stat written on a character or an item.
    pub(crate) fn stats(&self) -> impl Iterator<Item = &Field> {
        let of_items = self.items.iter().flat_map(|item| item.added().chain(item.set()));
        self.characters.iter().flat_map(Member::stats).chain(of_items)
    }
}

impl Member {
    /// A character's stats.
    pub(crate) fn stats(&self) -> impl Iterator<Item = &Field> {
        self.written.fields().iter().filter(|field| !CHARACTER_KEYS.contains(&field.name.as_str()))
    }

    /// An item's stats outside `set`.
    pub(crate) fn added(&self) -> impl Iterator<Item = &Field> {
        self.written.fields().iter().filter(|field| field.name != "set")
    }

    pub(crate) fn set(&self) -> impl Iterator<Item = &Field> {
        self.written.get("set").map_or(&[][..], Node::fields).iter()
    }
}

impl Roster {
    fn read(what: &'static str, heading: &str, document: &Node, files: &Files) -> Result<Self, Diagnostic> {
        let mut roster =
            Self { what, members: Vec::new(), by_name: HashMap::new(), by_folded_name: HashMap::new() };
        for place in document.get("sheets").and_then(|sheets| sheets.get(heading)).map_or(&[][..], Node::list)
        {
            for member in sheet::read(place, heading, files)? {
                // A row with only a name may be a heading within the sheet, and those can repeat.
                if member.sheet.is_some() || roster.find(&member.name).is_none() {
                    roster.add(member)?;
                }
            }
        }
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
            roster.add(Member { name: name.clone(), at: at.clone(), written: node.clone(), sheet: None })?;
        }
        Ok(roster)
    }

    fn add(&mut self, member: Member) -> Result<(), Diagnostic> {
        let (what, id) = (self.what, self.members.len());
        limits::within(id + 1, limits::CAST, &format!("{what}s"), &member.at)?;
        limits::within(member.written.fields().len(), limits::NAMES, "stats", &member.at)?;
        if let Some(first) = self.by_name.insert(member.name.clone(), id) {
            return Err(Diagnostic::error(format!("the {what} {} is defined twice", quoted(&member.name)))
                .at(&member.at)
                .also(&self.members[first].at, "first here")
                .help("rename one of them"));
        }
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

impl Index<usize> for Roster {
    type Output = Member;

    fn index(&self, id: usize) -> &Member {
        &self.members[id]
    }
}
