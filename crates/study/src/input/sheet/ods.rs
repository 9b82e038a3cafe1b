//! OpenDocument spreadsheets. calamine reads them too, but without merged ranges or what a cell shows.

use roxmltree::{Document, Node};

use super::forms::shows_dice;
use super::grid::{Content, GridBuilder, as_shown};
use super::tabs::{Failure, Workbook, damaged};

const TABLE: &str = "urn:oasis:names:tc:opendocument:xmlns:table:1.0";
const OFFICE: &str = "urn:oasis:names:tc:opendocument:xmlns:office:1.0";

pub(super) struct Ods<'a>(Document<'a>);

impl<'a> Ods<'a> {
    pub(super) fn open(content: &'a str) -> Result<Self, Failure> {
        Document::parse(content).map(Self).map_err(damaged)
    }

    fn tables(&self) -> impl Iterator<Item = (&str, Node<'_, 'a>)> {
        let tables = self.0.descendants().filter(|node| node.has_tag_name((TABLE, "table")));
        tables.map(|table| (table.attribute((TABLE, "name")).unwrap_or_default(), table))
    }
}

impl Workbook for Ods<'_> {
    fn tabs(&self) -> Vec<(String, bool)> {
        let hiding = self.0.descendants().filter(|node| node.attribute((TABLE, "display")) == Some("false"));
        let styles = hiding.filter_map(|node| node.parent()?.attributes().find(|key| key.name() == "name"));
        let hidden: Vec<Option<&str>> = styles.map(|name| Some(name.value())).collect();
        let is_shown = |table: Node| !hidden.contains(&table.attribute((TABLE, "style-name")));
        self.tables().map(|(name, table)| (name.into(), is_shown(table))).collect()
    }

    fn read_tab(&mut self, tab: &str, cells: &mut GridBuilder) -> Result<(), Failure> {
        let Some((_, table)) = self.tables().find(|(name, _)| *name == tab) else { return Ok(()) };
        let count = |node: Node, key| {
            node.attribute((TABLE, key)).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1).max(1)
                as usize
        };
        let (mut top, mut merged) = (0_usize, Vec::new());
        for line in table.descendants().filter(|node| node.has_tag_name((TABLE, "table-row"))) {
            let rows = top..top.saturating_add(count(line, "number-rows-repeated"));
            let mut left = 0_usize;
            for cell in line.children().filter(Node::is_element) {
                let columns = left..left.saturating_add(count(cell, "number-columns-repeated"));
                let (text, content) = read_cell(cell);
                if !text.trim().is_empty() && cell.has_tag_name((TABLE, "table-cell")) {
                    for row in rows.clone() {
                        columns
                            .clone()
                            .try_for_each(|column| cells.add(row, column, &text, content.clone()))?;
                    }
                    let [down, across] =
                        ["number-rows-spanned", "number-columns-spanned"].map(|key| count(cell, key) - 1);
                    if down > 0 || across > 0 {
                        merged.push((top..=top.saturating_add(down), left..=left.saturating_add(across)));
                    }
                }
                left = columns.end;
            }
            top = rows.end;
        }
        Ok(merged.into_iter().try_for_each(|(rows, columns)| cells.merge(rows, columns))?)
    }
}

fn read_cell(cell: Node) -> (String, Content) {
    let paragraphs = cell.children().filter(|node| node.tag_name().name() == "p");
    let pieces =
        paragraphs.flat_map(|paragraph| paragraph.descendants()).map(|node| match node.tag_name().name() {
            "p" | "s" | "tab" | "line-break" => " ",
            _ if node.is_text() => node.text().unwrap_or_default(),
            _ => "",
        });
    let shown: String = pieces.collect();
    let office = |key| cell.attribute((OFFICE, key));
    let number =
        office("value").and_then(|value| value.parse().ok()).filter(|number: &f64| number.is_finite());
    match (office("value-type"), number, cell.attribute((TABLE, "formula"))) {
        (Some("date" | "time"), ..) => ("(a date)".into(), Content::date()),
        (Some("boolean"), ..) => (office("boolean-value").unwrap_or(&shown).into(), Content::Text),
        (Some("percentage"), Some(share), _) => {
            let percentage = as_shown(share * 100.0);
            (format!("{percentage}%"), Content::Percentage(percentage))
        }
        (_, Some(number), _) if !shows_dice(&shown) => {
            (as_shown(number).to_string(), Content::Number(as_shown(number)))
        }
        (None, _, Some(formula)) if shown.is_empty() => (formula.into(), Content::uncalculated()),
        _ => (shown, Content::Text),
    }
}
