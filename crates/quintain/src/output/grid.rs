//! Text in aligned columns.

use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

/// Lays the rows out under their headings and a rule, with a line break after each.
pub(crate) fn render(headings: &[(String, Align)], rows: &[Vec<String>]) -> String {
    render_tall(&Vec::from_iter(headings.iter().map(|(text, align)| (vec![text.clone()], *align))), rows)
}

/// As `render`, for headings of several lines.
pub(super) fn render_tall(headings: &[(Vec<String>, Align)], rows: &[Vec<String>]) -> String {
    let one_line = |text: &String| super::harmless(text).replace(['\n', '\t'], " ");
    let depth = headings.iter().map(|(lines, _)| lines.len()).max().unwrap_or(0);
    let heading_line = |up: usize| {
        let line = |(lines, _): &(Vec<String>, Align)| lines.iter().rev().nth(up).map(one_line);
        headings.iter().map(|heading| line(heading).unwrap_or_default()).collect()
    };
    let mut lines: Vec<Vec<String>> = (0..depth).rev().map(heading_line).collect();
    lines.extend(rows.iter().map(|row| row.iter().map(one_line).collect()));
    let widths: Vec<usize> = (0..headings.len())
        .map(|at| lines.iter().filter_map(|line| line.get(at)).map(|cell| cell.width()).max().unwrap_or(0))
        .collect();
    lines.insert(depth, widths.iter().map(|&width| "─".repeat(width)).collect());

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

/// Lines of up to `width` columns, broken only at spaces.
pub(super) fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_ascii_whitespace() {
        match lines.last_mut().filter(|line| line.width() + word.width() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
