//! Finds the table in a sheet: its headings, under any title, and which way round it lies.

use quintain_lang::{Diagnostic, Span};

use super::Request;
use super::grid::{Grid, GridCell, Line};
use crate::input::text::fold;
use crate::limits;

const NAME_HEADINGS: [&str; 6] = ["name", "character", "item", "character_name", "item_name", "monster"];

pub(super) struct Layout {
    pub headings: Vec<Option<Span>>,
    pub name_column: usize,
    /// That of the line of headings.
    pub width: usize,
    pub lines: Vec<Line>,
}

pub(super) fn is_name_heading(text: &str) -> bool {
    NAME_HEADINGS.contains(&heading_key(text).as_str())
}

/// `Hit Points` and `Load (kg):` as `hit_points` and `load`.
pub(crate) fn heading_key(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().filter(|name| !name.is_empty()).unwrap_or(heading);
    fold(name.trim_matches(|c: char| c.is_whitespace() || ":*?\"".contains(c)))
}

/// `None` if there is no table.
pub(super) fn find(grid: Grid, request: &Request) -> Result<Option<Layout>, Diagnostic> {
    let mut lines = grid.lines;
    let (top, width): (Vec<(usize, Span)>, _) = match request.headings {
        Some(given) if !grid.is_headed => {
            limits::within(given.len(), limits::SHEET_COLUMNS, "headings", request.at)?;
            let named = given.iter().enumerate().filter(|(_, heading)| !heading.label().is_empty());
            let top = named.map(|(column, heading)| Ok((column, heading.formula()?)));
            // Columns past the last one named are left out, but a row longer than the first is ragged.
            let usual = lines.iter().find(|line| line.cells.len() > 1).map_or(0, |line| line.width);
            (top.collect::<Result<_, Diagnostic>>()?, usual.max(given.len()))
        }
        _ => {
            if !grid.is_headed {
                lines = from_headings_on(lines, request)?;
            }
            if lines.is_empty() {
                return Ok(None);
            }
            let top = lines.remove(0);
            (top.cells.into_iter().map(|cell| (cell.column, cell.at)).collect(), top.width)
        }
    };
    let keys: Vec<String> = top.iter().map(|(_, at)| heading_key(at.text())).collect();
    let repeats_headings = |line: &Line| {
        line.cells.len() == keys.len() && line.cells.iter().zip(&keys).all(|(cell, key)| key_of(cell) == *key)
    };
    let is_remark = |first: &str| first.starts_with("# ") || first == "#";
    lines.retain(|line| !is_remark(line.cells[0].at.text()) && !repeats_headings(line));
    let leftmost = lines.iter().filter(|line| line.cells.len() > 1).map(|line| line.cells[0].column).min();
    let (Some(leftmost), Some(&(first, _)), Some(&(last, _))) = (leftmost, top.first(), top.last()) else {
        return Ok(None);
    };
    let named = NAME_HEADINGS.iter().find_map(|name| keys.iter().position(|key| key == name));
    let unnamed = if request.headings.is_some() { first } else { leftmost.min(first) };
    let name_column = named.map_or(unnamed, |place| top[place].0);
    let mut headings = vec![None; last.max(name_column) + 1];
    top.into_iter().for_each(|(column, at)| headings[column] = Some(at));
    Ok(Some(Layout { headings, name_column, width, lines }))
}

/// Drops what stands above the headings, and turns a table round whose headings run down the side.
fn from_headings_on(mut lines: Vec<Line>, request: &Request) -> Result<Vec<Line>, Diagnostic> {
    let named: Vec<String> = request.named.iter().map(|heading| heading_key(heading)).collect();
    let is_named = |cell: &GridCell| named.contains(&key_of(cell));
    let is_stat = |cell: &GridCell| is_named(cell) || (request.is_stat)(&key_of(cell));
    let is_name = |cell: &GridCell| request.has_names && is_name_heading(cell.at.text());
    let has = |line: &Line, is: &dyn Fn(&GridCell) -> bool| line.cells.len() > 1 && line.cells.iter().any(is);
    // A line such as "Name: my campaign" may stand above the table, and is narrower than it.
    let widest = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let is_wide = |line: &Line| line.cells.len() * 2 > widest;
    let top = (lines.iter().position(|line| has(line, &is_name) && (is_wide(line) || has(line, &is_stat))))
        .or_else(|| lines.iter().position(|line| has(line, &is_named) && !is_named(&line.cells[0])))
        .or_else(|| lines.iter().position(|line| has(line, &is_name)))
        .or_else(|| lines.iter().position(|line| line.cells.len() > 1 && line.cells.len() + 1 >= widest));
    let Some(mut top) = top else { return Ok(Vec::new()) };
    // Of two rows of headings, the upper only groups the lower, and those merged over both are in each.
    let shares_name = |upper: &Line, lower: &Line| {
        let is_above = |cell: &GridCell| {
            upper.cells.iter().any(|above| above.column == cell.column && above.at.text() == cell.at.text())
        };
        has(lower, &|cell| is_name(cell) && is_above(cell))
    };
    while lines.get(top + 1).is_some_and(|lower| shares_name(&lines[top], lower)) {
        top += 1;
    }
    lines.drain(..top);
    let stats_down_the_side = lines[1..].iter().filter(|line| is_stat(&line.cells[0])).count();
    let named_down_the_side = lines[1..].iter().any(|line| is_named(&line.cells[0]));
    if lines[0].cells[1..].iter().any(is_stat)
        || stats_down_the_side * 2 < lines.len() && !named_down_the_side
    {
        return Ok(lines);
    }
    limits::within(lines.len(), limits::SHEET_COLUMNS, "stats in this sheet", &lines[0].cells[0].at)?;
    Ok(transpose(lines))
}

fn key_of(cell: &GridCell) -> String {
    heading_key(cell.at.text())
}

fn transpose(lines: Vec<Line>) -> Vec<Line> {
    let mut columns: Vec<Line> = std::iter::repeat_with(Line::default).take(limits::SHEET_COLUMNS).collect();
    for (place, line) in lines.into_iter().enumerate() {
        for cell in line.cells {
            columns[cell.column].cells.push(GridCell { column: place, ..cell });
        }
    }
    columns.retain(|column| !column.cells.is_empty());
    columns
}
