//! Excel's workbooks. An `.xlsx` is read cell by cell, so that a stray far-off cell costs nothing.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Data, Dimensions, Reader, Sheet, SheetVisible, Xls, Xlsx, XlsxError};

use super::grid::{Content, GridBuilder, as_shown};
use super::tabs::{Failure, Workbook, damaged, part};

pub(super) struct Excel<'a> {
    workbook: Xlsx<Cursor<&'a [u8]>>,
    /// A program that cannot calculate stores 0 for each formula, and asks for this.
    awaits_calculation: bool,
}

/// The `.xls` format, of which calamine gives no number formats.
pub(super) struct Legacy<'a>(Xls<Cursor<&'a [u8]>>);

impl<'a> Excel<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Failure> {
        let settings = part(bytes, "xl/workbook.xml").unwrap_or_default();
        let awaits_calculation = roxmltree::Document::parse(&settings).is_ok_and(|settings| {
            settings.descendants().any(|node| matches!(node.attribute("fullCalcOnLoad"), Some("1" | "true")))
        });
        Ok(Self { workbook: Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, awaits_calculation })
    }
}

impl<'a> Legacy<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Failure> {
        Xls::new(Cursor::new(bytes)).map(Self).map_err(damaged)
    }
}

impl Workbook for Excel<'_> {
    fn tabs(&self) -> Vec<(String, bool)> {
        tabs(self.workbook.sheets_metadata())
    }

    fn read_tab(&mut self, tab: &str, cells: &mut GridBuilder) -> Result<(), Failure> {
        let mut reader = match self.workbook.worksheet_cells_reader(tab) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(()),
            opened => opened.map_err(damaged)?,
        };
        let mut styles = HashMap::new();
        while let Some((row, column, style)) = reader.next_style_id().map_err(damaged)? {
            styles.insert((row, column), style);
        }
        drop(reader);
        let mut reader = self.workbook.worksheet_cells_reader(tab).map_err(damaged)?;
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            let style = styles.get(&cell.pos).and_then(|&style| reader.styles().get(style));
            let format = style.and_then(|style| style.number_format.as_ref());
            let (text, content) = match (Data::from(cell.value), cell.formula) {
                (Data::Empty, Some(formula)) => (format!("={formula}"), Content::uncalculated()),
                (Data::Float(0.0) | Data::Int(0), Some(formula)) if self.awaits_calculation => {
                    (format!("={formula}"), Content::uncalculated())
                }
                (value, _) => read_cell(&value, |number| {
                    formatted(number, format.map_or("", |format| &format.format_code))
                }),
            };
            cells.add(cell.pos.0 as usize, cell.pos.1 as usize, &text, content)?;
        }
        drop(reader);
        merge(self.workbook.merge_cells_by_sheet_name(tab).map_err(damaged)?, cells)
    }
}

impl Workbook for Legacy<'_> {
    fn tabs(&self) -> Vec<(String, bool)> {
        tabs(self.0.sheets_metadata())
    }

    fn read_tab(&mut self, tab: &str, cells: &mut GridBuilder) -> Result<(), Failure> {
        let range = self.0.worksheet_range(tab).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let (text, content) =
                read_cell(value, |number| (number.to_string(), Content::Unformatted(number)));
            cells.add(top as usize + row, left as usize + column, &text, content)?;
        }
        // A formula that was never calculated has no result stored, or an empty text.
        let formulas = self.0.worksheet_formula(tab).map_err(damaged)?;
        let (top, left) = formulas.start().unwrap_or_default();
        for (row, column, formula) in formulas.used_cells() {
            let (row, column) = (top + row as u32, left + column as u32);
            let is_empty = range.get_value((row, column)).is_none_or(|value| value.to_string().is_empty());
            if is_empty && !formula.contains("\"\"") {
                cells.add(row as usize, column as usize, &format!("={formula}"), Content::uncalculated())?;
            }
        }
        merge(self.0.merge_cells_by_sheet_name(tab).map_err(damaged)?, cells)
    }
}

fn tabs(sheets: &[Sheet]) -> Vec<(String, bool)> {
    sheets.iter().map(|tab| (tab.name.clone(), tab.visible == SheetVisible::Visible)).collect()
}

fn merge(ranges: Vec<Dimensions>, cells: &mut GridBuilder) -> Result<(), Failure> {
    for Dimensions { start, end } in ranges {
        cells.merge(start.0 as usize..=end.0 as usize, start.1 as usize..=end.1 as usize)?;
    }
    Ok(())
}

fn read_cell(value: &Data, number: impl Fn(f64) -> (String, Content)) -> (String, Content) {
    match *value {
        Data::Int(whole) => number(whole as f64),
        Data::Float(real) if real.is_finite() => number(as_shown(real)),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            ("(a date)".into(), Content::date())
        }
        _ => (value.to_string(), Content::Text),
    }
}

/// A number under its format, which matters if it makes a percentage of it, or dice as `0"d6"` does.
fn formatted(number: f64, format: &str) -> (String, Content) {
    let sections: Vec<&str> = format.split(';').collect();
    let section =
        sections.get(if number < 0.0 { 1 } else { usize::from(number == 0.0) * 2 }).unwrap_or(&sections[0]);
    let section = section.replace("General", "0");
    // The literal text before the digits, and after each run of them.
    let (mut texts, mut is_percentage) = (Vec::new(), false);
    let (mut text, mut letters) = (String::new(), section.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '"' => text.extend(letters.by_ref().take_while(|&letter| letter != '"')),
            '\\' => text.extend(letters.next()),
            '_' | '*' => drop(letters.next()),
            '[' => drop(letters.find(|&letter| letter == ']')),
            '%' => is_percentage = true,
            '0' | '#' | '?' | '@' if texts.is_empty() || !text.is_empty() => {
                texts.push(std::mem::take(&mut text))
            }
            '0' | '#' | '?' | '@' | '.' | ',' => {}
            _ => text.push(letter),
        }
    }
    texts.push(text);
    let shown = texts.join(&number.abs().to_string());
    match texts.len() {
        _ if is_percentage => {
            let percentage = as_shown(number * 100.0);
            (format!("{percentage}%"), Content::Percentage(percentage))
        }
        _ if !super::forms::shows_dice(&shown) => (number.to_string(), Content::Number(number)),
        1 | 2 => (shown, Content::Text),
        _ => {
            let help = "format the cell as text, and type the dice";
            (
                number.to_string(),
                Content::Unreadable("this number only looks like dice, by its format", help.into()),
            )
        }
    }
}
