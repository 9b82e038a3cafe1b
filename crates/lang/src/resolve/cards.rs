//! Weighted faces, symbols, decks, and the functions on them.

use quintain_dice::{Op, PoolOp, Value};

use super::calls::check_arguments;
use super::pools::pool_op;
use super::{Resolved, Resolver};
use crate::program::{Expr, ExprKind};
use crate::syntax::tree::{Call, Form, Node};
use crate::{Diagnostic, Span};

fn is_word(node: &Node) -> bool {
    matches!(*node.form, Form::Const(Value::Word(_)))
}

/// Whether it is a face such as `["hit", "surge"]`, or the blank `[]`.
fn carries_symbols(face: &Node) -> bool {
    matches!(&*face.form, Form::List(items) if items.is_empty() || items.iter().any(is_word))
}

fn split(item: &Node) -> (&Node, Option<&Node>) {
    match &*item.form {
        Form::Copies(face, copies) => (face, Some(copies)),
        _ => (item, None),
    }
}

fn is_one(count: &Expr) -> bool {
    matches!(count.kind, ExprKind::Const(Value::Int(1)))
}

fn list(items: Vec<Expr>, at: &Span) -> Expr {
    Expr::new(ExprKind::Call(Op::List, items), at)
}

/// Whether dice have weights or symbols. A single list in the braces is all the faces, as it always was.
pub(super) fn is_special_die(count: &Expr, faces: &[Node]) -> bool {
    faces.iter().any(|face| match *face.form {
        Form::Copies(..) => true,
        Form::List(_) => faces.len() > 1,
        _ => is_word(face) && !is_one(count),
    })
}

pub(super) fn misplaced_deck(at: &Span) -> Diagnostic {
    let deck = at.text();
    Diagnostic::error(format!("`{deck}` is a deck, which stays in its track")).at(at).help(format!(
        "write `draw({deck})`, `reshuffle({deck})` or `count({deck})`; to a rule, pass its owner"
    ))
}

impl<'a> Resolver<'a> {
    /// Each face with its weight or its copies.
    fn weighted(&mut self, items: &'a [Node]) -> Resolved<Vec<[Expr; 2]>> {
        let mut pairs = Vec::new();
        for item in items {
            let (face, weight) = split(item);
            let weight = weight.map_or(Ok(Expr::whole(1, &item.at)), |weight| self.number(weight))?;
            pairs.push([self.expr(face)?, weight]);
        }
        Ok(pairs)
    }

    pub(super) fn special_dice(&mut self, count: Expr, items: &'a [Node], at: &Span) -> Resolved<Expr> {
        let faces = || items.iter().map(|item| split(item).0);
        if let Some(face) = faces().find(|face| matches!(*face.form, Form::List(_)) && !carries_symbols(face))
        {
            return Err(Diagnostic::error("a face holds one number, or some symbols").at(&face.at).help(
                "name the symbols, as in `3d{[\"hit\"], [\"hit\", \"surge\"], []}`, and count them by name",
            ));
        }
        let has_symbols = faces().any(|face| carries_symbols(face) || (is_word(face) && !is_one(&count)));
        let has_labels =
            faces().any(|face| matches!(*face.form, Form::Const(Value::Word(_) | Value::Real(_))));
        let mut pairs = self.weighted(items)?;
        if has_symbols || !has_labels || !is_one(&count) {
            let op = if has_symbols { PoolOp::Symbols } else { PoolOp::Weighted };
            return Ok(pool_op(op, [count].into_iter().chain(pairs.into_iter().flatten()).collect(), at));
        }
        // One die of labels or fractions picks from the list of them.
        let labels = (1..)
            .zip(&mut pairs)
            .map(|(place, pair)| std::mem::replace(&mut pair[0], Expr::whole(place, at)));
        let labels = list(labels.collect(), at);
        let place =
            pool_op(PoolOp::Weighted, [count].into_iter().chain(pairs.into_iter().flatten()).collect(), at);
        Ok(Expr::new(ExprKind::Call(Op::Item, vec![labels, place]), at))
    }

    pub(super) fn deck(&mut self, items: &'a [Node], at: &Span) -> Resolved<Expr> {
        if items.is_empty() {
            return Err(Diagnostic::error("this deck has no cards")
                .at(at)
                .help("list them: `deck{0, 1, 1, 2}`"));
        }
        let has_symbols = items.iter().any(|item| carries_symbols(split(item).0));
        let mut operands = Vec::new();
        for (item, [card, copies]) in items.iter().zip(self.weighted(items)?) {
            // A list gives the deck each of its items, so a card of symbols is the one item of another.
            let card = match split(item).0 {
                face if carries_symbols(face) => list(vec![card], at),
                face if has_symbols && is_word(face) => list(vec![list(vec![card], at)], at),
                _ => card,
            };
            operands.extend([card, copies]);
        }
        Ok(pool_op(PoolOp::Deck, operands, at))
    }

    pub(super) fn is_deck_track(&self, node: &Node) -> bool {
        match &*node.bare().form {
            Form::Name => {
                self.local(node.bare().text()).is_none()
                    && self.program.names.decks.contains(node.bare().text())
            }
            Form::Field(_, name) => self.program.names.decks.contains(name.text()),
            _ => false,
        }
    }

    /// The name and the owner of the deck in a track that `node` is, if it is one.
    pub(super) fn deck_track(&mut self, node: &'a Node) -> Resolved<Option<(&'a str, Expr)>> {
        let node = node.bare();
        Ok(match &*node.form {
            _ if !self.is_deck_track(node) => None,
            Form::Field(owner, name) => Some((name.text(), self.owned(owner, name)?.0)),
            _ => {
                let owner = self.implied_owner(self.program.names.fields[node.text()], &node.at)?;
                Some((node.text(), owner.unwrap_or_else(|| Expr::new(ExprKind::Nobody, &node.at))))
            }
        })
    }

    /// The call, if it is of one of the functions on cards and symbols.
    pub(super) fn card_function(&mut self, call: &'a Call, at: &Span) -> Resolved<Option<Expr>> {
        let (name, given) = (call.name.text(), &call.arguments[..]);
        let (count, form) = match (name, given) {
            ("draw", _) => (1..=2, "7, deck{1: 24, 0: 36}"),
            ("reshuffle", _) => (1..=1, "me.pile"),
            ("chance", _) => (1..=1, "35%"),
            ("symbols", _) => (1..=usize::MAX, "roll, another_roll"),
            ("cancel", [_, _, _]) => (3..=3, "roll, \"success\", \"failure\""),
            ("count", [deck]) if self.is_deck_track(deck) => (1..=1, "me.pile"),
            _ => return Ok(None),
        };
        check_arguments(call, count, || form.to_owned())?;
        Ok(Some(match (name, given) {
            ("chance", [p]) => pool_op(PoolOp::Chance, vec![self.number(p)?], at),
            ("symbols", _) => pool_op(PoolOp::Gather, self.arguments(given)?, at),
            ("cancel", _) => pool_op(PoolOp::CancelSymbols, self.arguments(given)?, at),
            (_, [cards, deck]) => self.dealt(name, Some(cards), deck, at)?,
            _ => self.dealt(name, None, &given[0], at)?,
        }))
    }

    fn dealt(
        &mut self,
        function: &str,
        cards: Option<&'a Node>,
        deck: &'a Node,
        at: &Span,
    ) -> Resolved<Expr> {
        if let Some(cards) =
            cards.filter(|cards| self.is_deck_track(cards) || matches!(*cards.form, Form::Deck(_)))
        {
            let swapped = format!("draw({}, {})", deck.text(), cards.text());
            return Err(Diagnostic::error("the number of cards comes before the deck")
                .at(at)
                .fix("", swapped));
        }
        let cards = cards.map(|cards| self.number(cards)).transpose()?;
        if let Some((name, who)) = self.deck_track(deck)? {
            let part = match (function, &cards) {
                ("draw", Some(_)) => "hand",
                ("draw", None) => "card",
                ("count", _) => "size",
                _ => "reshuffle",
            };
            return Ok(self.hidden_call(name, part, [who].into_iter().chain(cards).collect(), at));
        }
        let deck = self.expr(deck)?;
        if function == "reshuffle" || matches!(deck.kind, ExprKind::Track(..)) {
            return Err(Diagnostic::error(format!(
                "`{}` is not a track that starts as a deck",
                deck.at.text()
            ))
            .at(&deck.at)
            .help(
                "write its cards in the track; their copies may be stats: `track pile = deck{0: 6, 1: ones}`",
            ));
        }
        let op = if cards.is_some() { PoolOp::Draw } else { PoolOp::Card };
        Ok(pool_op(op, [deck].into_iter().chain(cards).collect(), at))
    }
}
