//! Undoes what a word processor does to TOML, and leaves the inside of texts and comments alone.

use crate::input::text::DASHES;

const DOUBLE: [char; 7] = ['"', '“', '”', '„', '‟', '«', '»'];
const SINGLE: [char; 4] = ['\'', '‘', '’', '‚'];

pub(super) fn straighten(text: &str) -> String {
    let mut straight = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        let after = &rest[next.len_utf8()..];
        let quotes = [&DOUBLE[..], &SINGLE].into_iter().find(|quotes| quotes.contains(&next));
        let kept = if next == '#' {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("\"\"\"") || rest.starts_with("'''") {
            rest[3..].find(&rest[..3]).map_or(rest.len(), |end| end + 6)
        } else if let Some(quotes) = quotes {
            let Some((end, closer)) = closing(after, next, quotes) else {
                straight.push_str(rest);
                break;
            };
            straight.extend([quotes[0]].into_iter().chain(after[..end].chars()).chain([quotes[0]]));
            rest = &after[end + closer.len_utf8()..];
            continue;
        } else {
            match next {
                '…' => straight.push_str(".."),
                _ if DASHES.contains(&next) => straight.push('-'),
                _ if next.is_whitespace() && !next.is_ascii() => straight.push(' '),
                _ => straight.push(next),
            }
            rest = after;
            continue;
        };
        straight.push_str(&rest[..kept]);
        rest = &rest[kept..];
    }
    straight
}

/// The quote that ends a text on this line. Unless both are straight, it is the first that ends a value.
fn closing(text: &str, opener: char, quotes: &[char]) -> Option<(usize, char)> {
    let mut escaped = false;
    let mut curly = None;
    for (place, next) in text.char_indices().take_while(|&(_, next)| next != '\n') {
        if quotes.contains(&next) && !escaped {
            let after = text[place + next.len_utf8()..].trim_start_matches([' ', '\t', '\u{a0}']);
            let ends_value = after.is_empty() || after.starts_with(['\n', ',', ']', '}', '#', '=', '.']);
            if opener == quotes[0] && next == opener {
                return curly.filter(|_| !ends_value).or(Some((place, next)));
            }
            if ends_value && opener != quotes[0] {
                return Some((place, next));
            }
            curly = curly.or(ends_value.then_some((place, next)));
        }
        escaped = next == '\\' && quotes[0] == '"' && !escaped;
    }
    curly
}

#[cfg(test)]
mod tests {
    use super::straighten;

    #[test]
    fn quotes_and_dashes_are_straightened_only_where_they_are_syntax() {
        let typed = "a = [“x”, ‘Era’s’] # “so”\nb\u{a0}= –1\nc = \"a “b” – c\"\nd = \"2d8”\n";
        let straight = "a = [\"x\", 'Era’s'] # “so”\nb = -1\nc = \"a “b” – c\"\nd = \"2d8\"\n";
        assert_eq!(straighten(typed), straight);
    }
}
