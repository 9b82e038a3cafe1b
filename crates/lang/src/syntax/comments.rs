//! The comments that describe a module and its stats.

use super::lexer::is_line_break;

fn comment(line: &str) -> Option<&str> {
    Some(line.trim_start_matches('\u{feff}').trim().strip_prefix('#')?.trim_start_matches('#').trim())
}

/// The first run of comment lines.
pub(super) fn opening_comment(gap: &str) -> String {
    gap.lines().skip_while(|line| comment(line).is_none()).map_while(comment).collect::<Vec<_>>().join("\n")
}

/// The comment lines that end `gap`, unless they are the file's opening comment.
pub(super) fn comment_above(gap: &str, is_first: bool) -> String {
    // The first line of a later gap is the rest of the line before.
    let lines: Vec<_> = gap.split('\n').skip(usize::from(!is_first)).collect();
    let mut found: Vec<_> = lines.iter().rev().skip(1).map_while(|line| comment(line)).collect();
    if is_first && lines.iter().filter_map(|line| comment(line)).count() == found.len() {
        return String::new();
    }
    found.reverse();
    found.join(" ")
}

/// The comment that opens `gap`, with the indented comment lines that carry it on.
pub(super) fn comment_beside(gap: &str) -> Option<String> {
    let first = comment(gap.split(is_line_break).next()?)?;
    let rest = gap.lines().skip(1).take_while(|line| line.starts_with("    ")).map_while(comment);
    Some([first].into_iter().chain(rest).collect::<Vec<_>>().join(" "))
}
