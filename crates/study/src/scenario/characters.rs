//! A character as one cell has it: whom it is like, its level, and the keys that the cell sets.

use quintain_lang::Diagnostic;

use crate::cast::Member;
use crate::cast::lineup::Entry;
use crate::input::text::quoted;
use crate::input::toml::Node;
use crate::limits;
use crate::scenario::cell::Cell;
use crate::sweep::keys::Key;

impl Cell<'_> {
    /// The tables that give a character its stats and other keys. A later one overrules an earlier.
    pub(crate) fn character_tables(&self, character: usize) -> Result<Vec<&Node>, Diagnostic> {
        let characters = &self.scenario.cast.characters;
        let tables =
            self.lineage(character)?.into_iter().rev().map(|like| self.tables(&characters[like], character));
        Ok(tables.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The same for one character or item by itself. If it goes by level, that is the level of `owner`.
    pub(crate) fn tables<'m>(&self, member: &'m Member, owner: usize) -> Result<Vec<&'m Node>, Diagnostic> {
        member.fault.clone().map_or(Ok(()), Err)?;
        let Some(levels) = &member.levels else { return Ok(vec![&member.written]) };
        let (characters, key) = (&self.scenario.cast.characters, &levels.key);
        let lineage = self.lineage(owner)?;
        let written = lineage.iter().find_map(|&like| characters[like].written.get(key));
        let level = self
            .own(owner, key)
            .or(written)
            .or_else(|| self.value(key).inspect(|_| self.mark_read(&Key::Value(key.clone()))));
        let mut level = level.ok_or_else(|| levels.not_given(&member.name, &member.at))?.clone();
        if let Some(named) = self.value(&level.label()).filter(|_| !levels.has(&level)) {
            self.mark_read(&Key::Value(level.label().into()));
            level = named.clone();
        }
        if !levels.has(&level) && levels.are_numbered() {
            level = Node::of_number(self.number(&level, key)?, &level.at);
        }
        Ok(vec![levels.row(&level, &member.name)?, &member.written])
    }

    /// A character, the one it is like, and so on. Only its own `like` can differ from cell to cell.
    fn lineage(&self, character: usize) -> Result<Vec<usize>, Diagnostic> {
        let characters = &self.scenario.cast.characters;
        let mut lineage = vec![character];
        let mut like = self.own(character, "like").or(characters[character].written.get("like"));
        while let Some(name) = like {
            let next = characters.named(name)?;
            if let Some(start) = lineage.iter().position(|&known| known == next) {
                let circle: Vec<_> =
                    lineage[start..].iter().chain([&next]).map(|&id| quoted(&characters[id].name)).collect();
                return Err(Diagnostic::error(format!(
                    "`like` goes round in a circle: {}",
                    circle.join(" is like ")
                ))
                .at(&name.at)
                .help("write out the stats of one of them, and remove its `like`"));
            }
            limits::within(
                lineage.len(),
                limits::LIKE_CHAIN,
                "characters that are each like the next",
                &name.at,
            )?;
            lineage.push(next);
            like = characters[next].written.get("like");
        }
        Ok(lineage)
    }

    fn own(&self, character: usize, name: &str) -> Option<&Node> {
        self.setting(|key| matches!(key, Key::Character(who, set) if *who == character && set == name))
    }

    /// One key of a character: as the cell sets it, as written, or as copied by `like`.
    pub(crate) fn character_key(&self, character: usize, name: &str) -> Result<Option<&Node>, Diagnostic> {
        let copied = self.character_tables(character)?.into_iter().rev().find_map(|table| table.get(name));
        Ok(self.own(character, name).or(copied))
    }

    pub(crate) fn gear(&self, entry: &Entry) -> Result<Vec<usize>, Diagnostic> {
        if let Some(gear) = &entry.gear {
            return Ok(gear.clone());
        }
        let list = self.character_key(entry.character, "gear")?;
        list.map_or(Ok(Vec::new()), |list| self.scenario.cast.gear(list))
    }
}
