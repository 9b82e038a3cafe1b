//! Rows of data, from `[rows.KIND]` and from `rows.KIND` under `[sheets]`.

use std::collections::{BTreeSet, HashSet};

use quintain_lang::{Diagnostic, Row, RowCell, plain_word};

use super::{Cast, Roster};
use crate::input::files::Files;
use crate::input::toml::{Field, Node};

impl Cast {
    /// `settings` are what the sweep and `--set` give, which may name rows too.
    pub(crate) fn rows<'a>(
        &'a self,
        document: &'a Node,
        settings: impl Iterator<Item = &'a Node>,
        files: &Files,
    ) -> Result<Vec<Row>, Diagnostic> {
        let tables = [Some(document), document.get("sheets")].map(|table| table?.get("rows"));
        let mut kinds = BTreeSet::new();
        for table in tables.into_iter().flatten() {
            let help =
                "name the kind of the rows, as in [rows.attack.bite], or rows.attack = \"attacks.csv\"";
            kinds.extend(table.entries().map_err(|fault| fault.help(help))?.iter().map(|kind| &kind.name));
        }
        let mut texts = HashSet::new();
        for node in self
            .stats()
            .map(|stat| &stat.node)
            .chain(settings)
            .chain([document])
            .filter(|_| !kinds.is_empty())
        {
            node.each_text(&mut |text| texts.extend([plain_word(&text.label())]));
        }
        let mut rows = Vec::new();
        for kind in kinds {
            // The rows of one kind are read just as the characters or the items are.
            let [written, sheets] =
                tables.map(|table| Some(Field { name: "rows".into(), ..table?.field(kind)?.clone() }));
            let sheets = sheets.map(|it| Field {
                name: "sheets".into(),
                at: it.at.clone(),
                node: Node::of_fields(vec![it], &document.at),
            });
            let alone = Node::of_fields(written.into_iter().chain(sheets).collect(), &document.at);
            let mut uses = Vec::new();
            let roster = Roster::read("row", &alone, files, &mut uses)?;
            let is_asked_for = |name: &String| {
                let mut named =
                    uses.iter().flat_map(|it| it.mapped.iter().chain(&it.headed).map(|it| &it.name));
                named.any(|it| it == name) && !uses.iter().any(|it| it.consulted.contains(name))
            };
            let cell = |Field { name, at, node }: &Field| RowCell {
                field: name.clone(),
                heading: at.clone(),
                must_be_read: node.origin.is_none() || is_asked_for(name),
                content: super::tables::content(node),
            };
            rows.extend(roster.iter().map(|member| Row {
                kind: kind.clone(),
                name: member.name.clone(),
                at: member.at.clone(),
                cells: member.written.fields().iter().map(cell).collect(),
                is_named: false,
                fault: member.fault.clone().or_else(|| {
                    let fault = Diagnostic::error(format!("two rows are called `{}`", member.name));
                    member
                        .levels
                        .as_ref()
                        .map(|_| fault.at(&member.at).help("give each level a name of its own"))
                }),
            }));
        }
        // One row may name another.
        let cells =
            rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.content.words.as_ref().ok());
        texts.extend(cells.map(|(words, _)| plain_word(words)));
        let all = Vec::from_iter(texts).join("\n");
        rows.iter_mut().for_each(|row| row.is_named = all.contains(&plain_word(&row.name)));
        Ok(rows)
    }
}
