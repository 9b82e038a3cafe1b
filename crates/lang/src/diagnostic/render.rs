//! A diagnostic as plain text, with the lines that it points at.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Parts, Severity, Span};

/// The characters kept before a place, and from its start on, when its line is very long.
const BEFORE: usize = 60;
const AFTER: usize = 100;
/// The characters kept of one piece of quoted text, and of a whole message.
const QUOTE: usize = 200;
const MESSAGE: usize = 2_000;
/// The most messages that are rendered together.
const SHOWN: usize = 20;

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plain_text(&self.0))?;
        for other in self.0.others.iter().take(SHOWN - 1) {
            write!(f, "\n\n{other}")?;
        }
        match self.0.others.len().saturating_sub(SHOWN - 1) {
            0 => Ok(()),
            more => write!(f, "\n\nand {more} more"),
        }
    }
}

fn plain_text(parts: &Parts) -> String {
    let level = match parts.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut group = Group::with_title(level.primary_title(tidy(&parts.message)));
    let primary = parts.at.iter().map(|span| (span, None));
    for (span, label) in primary.chain(parts.also.iter().map(|(span, label)| (span, Some(label)))) {
        let line = Line::of(span);
        let path: String = span.source.name.chars().map(harmless).collect();
        // A snippet counts columns from what it is shown, so a line that lost its start has its own origin.
        let path = if line.is_cut {
            group = group.element(Origin::path(path).line(line.number).char_column(line.column));
            None
        } else {
            Some(path)
        };
        let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
        let mark = kind.span(line.marked).label(label.map(|label| tidy(label)));
        let snippet = Snippet::source(line.text).line_start(line.number).path(path).fold(false);
        group = group.element(snippet.annotation(mark));
    }
    let notes = parts.notes.iter().map(|note| Level::NOTE.message(tidy(note)));
    let help = parts.help.iter().map(|help| Level::HELP.message(tidy(&help.text)));
    // Lines are already trimmed, so the renderer need not trim them again.
    Renderer::plain().term_width(1_000).render(&[group.elements(notes).elements(help)])
}

/// The line on which a span starts, trimmed and safe to print.
struct Line {
    number: usize,
    column: usize,
    is_cut: bool,
    text: String,
    marked: Range<usize>,
}

impl Line {
    fn of(span: &Span) -> Self {
        let source = &span.source.text;
        let (head, tail) = source.split_at(source.floor_char_boundary(span.range.start));
        let before: Vec<char> = head.rsplit(['\n', '\r']).next().unwrap_or("").chars().collect();
        let after = tail.split(['\n', '\r']).next().unwrap_or("");
        let is_cut = before.len() > BEFORE + AFTER;
        let mut text = String::from(if is_cut { "…" } else { "" });
        text.extend(before[if is_cut { before.len() - BEFORE } else { 0 }..].iter().copied().map(harmless));
        let mut marked = text.len()..text.len();
        for (count, (offset, c)) in after.char_indices().enumerate() {
            if count == AFTER {
                text.push('…');
                break;
            }
            text.push(harmless(c));
            if offset < span.range.len() {
                marked.end = text.len();
            }
        }
        if text.is_empty() {
            text.push(' ');
        }
        Self { number: span.line(), column: before.len() + 1, is_cut, text, marked }
    }
}

/// Stands in for whatever could steer a terminal or reorder a line.
fn harmless(c: char) -> char {
    match c {
        '\t' => ' ',
        _ if quintain_text::is_unprintable(c) => '\u{fffd}',
        _ => c,
    }
}

/// Makes a message safe to print, and shortens the user's text that it quotes in backticks.
fn tidy(message: &str) -> String {
    let pieces = message.split('`').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.chars().map(|c| if c == '\n' { c } else { harmless(c) }).collect(),
        _ => shorten(piece.replace("\r\n", " ").replace('\n', " ").chars().map(harmless).collect(), QUOTE),
    });
    shorten(pieces.collect::<Vec<_>>().join("`"), MESSAGE)
}

fn shorten(mut text: String, most: usize) -> String {
    if let Some((offset, _)) = text.char_indices().nth(most) {
        text.truncate(offset);
        text.push('…');
    }
    text
}
