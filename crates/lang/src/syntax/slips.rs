//! What to say when the next token makes no sense, with the habits of other notations in mind.

use super::lexer::{Kind, is_line_break};
use super::parser::Parser;
use crate::{Diagnostic, Span};

const SEPARATE_ROLLS: &str = "`rolls` makes separate rolls, as in `rolls(6, 4d6kh3)`, and `*` multiplies";

impl Parser<'_> {
    pub(super) fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = self.peek();
        let error = match self.token.kind {
            Kind::End => Diagnostic::error(format!("expected {wanted}, but the text ends here"))
                .at(&self.span(self.end, self.end)),
            Kind::UnclosedWord => Diagnostic::error("this quote is never closed").at(&self.here()),
            Kind::Stray => {
                let code = found.chars().next().map_or(0, u32::from);
                let code =
                    if (0x21..0x7f).contains(&code) { String::new() } else { format!(" (U+{code:04X})") };
                Diagnostic::error(format!("the character `{found}`{code} has no meaning here"))
                    .at(&self.here())
            }
            _ => Diagnostic::error(format!("expected {wanted}, but found `{found}`")).at(&self.here()),
        };
        if let Some((purpose, spelling)) = self.respelling() {
            return error.fix(purpose, spelling);
        }
        match self.remedy() {
            Some(remedy) => error.help(remedy),
            None => error,
        }
    }

    pub(super) fn unclosed(&self, opening: &Span, closing: &str) -> Diagnostic {
        if self.is_done() || (self.token.starts_line && closing != "}") {
            return Diagnostic::error(format!("this `{}` is never closed", opening.text()))
                .at(opening)
                .help(format!("add the `{closing}` that ends it"));
        }
        self.unexpected(&format!("`{closing}`")).also(opening, "opened here")
    }

    /// Our spelling of the next token, if it is another notation's, and what it does.
    fn respelling(&self) -> Option<(&'static str, String)> {
        let before = &self.text[..self.end];
        let after_value = before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ')' | ']'));
        let (purpose, spelling) = match self.peek() {
            "=" | "is" if after_value => ("to compare", "=="),
            "=>" => ("", ">="),
            "=<" => ("", "<="),
            "**" => ("for a power", "^"),
            "²" => ("for a power", "^2"),
            "³" => ("for a power", "^3"),
            "&&" | "&" | "AND" => ("", "and"),
            "||" | "|" | "OR" => ("", "or"),
            "!" | "NOT" => ("", "not"),
            "%" => ("for a remainder", "mod"),
            "x" | "X" if after_value => ("to multiply", "*"),
            "THEN" => ("", "then"),
            "ELSE" => ("", "else"),
            "elif" | "elseif" | "elsif" => ("", "else if"),
            _ => return None,
        };
        // A word needs room on both sides, which a sign does not.
        let room = |is_touching: bool| {
            if is_touching && spelling.starts_with(char::is_alphabetic) { " " } else { "" }
        };
        let (left, right) =
            (room(self.touches() && self.end > 0), room(self.second().start == self.token.end));
        Some((purpose, format!("{left}{spelling}{right}")))
    }

    fn remedy(&self) -> Option<&'static str> {
        let before = &self.text[..self.end];
        let line = before.rsplit(is_line_break).next().unwrap_or("");
        let after_digit = before.ends_with(|c: char| c.is_ascii_digit());
        let after_value = before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ')' | ']'));
        let is_foreign_die = self.peek().strip_prefix(['w', 'W', 'к', 'К', 'д', 'Д', 't', 'T']);
        Some(match (self.token.kind, self.peek()) {
            (Kind::UnclosedWord, _) => "end the word with a quote on the same line",
            (Kind::End, _) if line.strip_suffix('+').is_some_and(|it| it.ends_with(char::is_numeric)) => {
                "finish the sum; a target such as `5+` is the number alone, or a test, as in `d6 >= 5`"
            }
            (Kind::End, _) if !after_value => "finish the formula, or remove its last sign",
            (_, "=") if !after_value => "a formula needs no `=` before it, and `==` compares",
            (_, "?") => "for a choice, write `if test then a else b`",
            (_, "//" | "/") if self.token.starts_line => "a comment starts with `#`",
            (_, "{") if !after_value => {
                "a list or a mixed pool goes in square brackets, as in `[d8, d6]`; `max` picks the better total"
            }
            (_, ":") => "a block goes in braces: `{ … }`",
            (_, ")" | "]" | "}") if !after_value => "something is missing before it",
            (_, ")" | "]" | "}") => "check that the brackets pair up",
            (_, ",") if after_digit && self.second().start == self.token.end => {
                "write decimals with a point (`1.5`), and thousands with nothing between (`1000`)"
            }
            (_, ",") => "for several values at once, write `[a, b]`",
            (_, ";") if !line.contains("let") => "separate arguments with commas",
            (_, "..") => "a range goes in `[sweep]`, a list or a die: `[1..5]`, `d{3..8}`",
            (_, "each") => "`each` follows a bonus, as in `2d8 + 1 each`",
            (_, "#") => SEPARATE_ROLLS,
            (_, "@") => "`nth_highest` gives the die at a place, as in `nth_highest(3d6, 1)`",
            (Kind::Stray, _) => "remove it, or put `#` before a comment",
            _ if self.token.starts_line => return None,
            (_, "drop" | "keep") => {
                "`dl` drops the lowest and `kh` keeps the highest, as in `4d6dl1` and `4d6kh3`"
            }
            (_, "vs" | "VS" | "against") => "to compare, write `>=` or `>`",
            (_, "until" | "adding") if !line.contains("let") => {
                "name the roll that is repeated: `let x = 3d6 until x >= 10; x`"
            }
            (_, "[") if after_value => "leave out labels such as `[fire]`; `list[2]` has no space in it",
            (Kind::Name, name) if after_digit && name.starts_with(['x', 'X']) && name.contains('d') => {
                SEPARATE_ROLLS
            }
            (Kind::Name, _) if after_digit && is_foreign_die.is_some_and(|it| it.parse::<u32>().is_ok()) => {
                "dice are written with `d`, as in `2d6`"
            }
            _ if matches!(line.split_whitespace().next(), Some("output" | "roll")) => {
                "write the dice alone, as in `3d6`"
            }
            _ if line.ends_with("highest") || line.ends_with("lowest") => {
                "`kh` keeps the highest dice and `kl` the lowest, as in `4d6kh3`"
            }
            _ if line.contains("//") => "`//` divides and rounds down; a comment starts with `#`",
            (Kind::Name | Kind::Number, _) | (_, "(") if after_digit => {
                "put an operator between the two, such as `+` or `*`"
            }
            (Kind::Number, _) if after_value => "write the number alone, or put an operator before it",
            (Kind::Name, _) if after_value => "an operator may be missing; a name of several words needs `_`",
            _ => return None,
        })
    }
}
