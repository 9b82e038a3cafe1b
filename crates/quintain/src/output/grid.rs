//! Text in aligned columns.

use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

/// Lays the rows out under their headings and a rule, with a line break after each.
pub(crate) fn render(headings: &[(String, Align)], rows: &[Vec<String>]) -> String {
    let one_line = |text: &String| super::harmless(text).replace(['\n', '\t'], " ");
    let mut lines: Vec<Vec<String>> = vec![headings.iter().map(|(text, _)| one_line(text)).collect()];
    lines.extend(rows.iter().map(|row| row.iter().map(one_line).collect()));
    let widths: Vec<usize> = (0..headings.len())
        .map(|at| lines.iter().filter_map(|line| line.get(at)).map(|cell| cell.width()).max().unwrap_or(0))
        .collect();
    lines.insert(1, widths.iter().map(|&width| "─".repeat(width)).collect());

    let mut text = String::new();
    for line in &lines {
        let cells = line.iter().zip(&widths).zip(headings).map(|((cell, width), (_, align))| {
            let gap = " ".repeat(width.saturating_sub(cell.width()));
            if *align == Align::Left { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        });
        text += cells.collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    text
}
