//! A track that starts as a deck. It is kept as a count of each card, never as an order, so that equal states
//! merge and no rule can know what comes next.

use quintain_dice::Value;

use super::written_for;
use crate::program::Owner;
use crate::syntax::parser::Parsed;
use crate::syntax::tree::{File, Form, Node, TrackLine};
use crate::{Diagnostic, Span, limits};

/// One of the different cards.
struct Card {
    /// As it is written in a deck.
    face: String,
    /// What its track is called, after the deck's name.
    label: String,
    /// The parts of its number of copies: whole numbers, and the places of formulas.
    fixed: i64,
    formulas: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Faces {
    Numbers,
    Words,
    /// Some cards carry several symbols, or none.
    Symbols,
}

impl File {
    pub(in crate::syntax) fn add_track(&mut self, track: TrackLine) -> Parsed<()> {
        let TrackLine { name, owner, start: Node { form, at, height } } = track;
        let Form::Deck(items) = *form else {
            self.tracks.push(TrackLine { name, owner, start: Node { form, at, height } });
            return Ok(());
        };
        let (cards, faces, formulas) = sorted_out(items, &at)?;
        let mut written = written_for(&name, &text(name.text(), &cards, faces, formulas.len(), owner))?;
        // The deck's own track only keeps its name. Two modules agree on it if they write the same deck.
        (written.tracks[0].name, written.tracks[0].start.at) = (name.clone(), at);
        written.tracks[1..].iter_mut().zip(formulas).for_each(|(track, formula)| track.start = formula);
        self.absorb(written);
        self.decks.push(name);
        Ok(())
    }
}

/// The different cards, what is on them, and the formulas among the numbers of copies.
fn sorted_out(items: Vec<Node>, at: &Span) -> Parsed<(Vec<Card>, Faces, Vec<Node>)> {
    let (mut cards, mut kinds, mut formulas) = (Vec::<Card>::new(), Vec::new(), Vec::new());
    for Node { form, at: item, height } in items {
        let (face, copies) = match *form {
            Form::Copies(face, copies) => (face, Some(copies)),
            form => (Node { form: form.into(), at: item, height }, None),
        };
        let fixed = copies.as_ref().map_or(Some(1), Node::whole_number);
        formulas.extend(copies.filter(|_| fixed.is_none()));
        let (kind, faces) = written_faces(&face)?;
        kinds.push(kind);
        for face in faces {
            let place = cards.iter().position(|card| card.face == face).unwrap_or(cards.len());
            if place == limits::CARDS {
                let message = format!("a deck in a track has at most {} different cards", limits::CARDS);
                return Err(Diagnostic::error(message).at(at).help("let cards that play alike share a face"));
            } else if place == cards.len() {
                cards.push(Card { label: format!("card_{place}"), face, fixed: 0, formulas: Vec::new() });
            }
            cards[place].fixed = cards[place].fixed.saturating_add(fixed.unwrap_or(0));
            cards[place].formulas.extend(fixed.is_none().then(|| formulas.len() - 1));
        }
    }
    match (kinds.iter().min(), kinds.iter().max()) {
        (Some(&least), Some(&most)) if least == most || least > Faces::Numbers => Ok((cards, most, formulas)),
        (None, _) => {
            Err(Diagnostic::error("this deck has no cards").at(at).help("list them: `deck{0, 1, 1, 2}`"))
        }
        _ => Err(Diagnostic::error("this deck has both numbers and words on its cards")
            .at(at)
            .help("let a number such as 99 stand for a special card, or put every card in quotes")),
    }
}

fn written_faces(face: &Node) -> Parsed<(Faces, Vec<String>)> {
    let is_word = |node: &Node| matches!(*node.form, Form::Const(Value::Word(_)));
    let ends = match &*face.form {
        Form::Const(Value::Word(_)) => return Ok((Faces::Words, vec![face.text().to_owned()])),
        Form::List(words) if words.iter().all(is_word) => {
            return Ok((Faces::Symbols, vec![face.text().to_owned()]));
        }
        Form::Range(from, to) => from.whole_number().zip(to.whole_number()).filter(|(from, to)| from <= to),
        _ => face.whole_number().map(|number| (number, number)),
    };
    let Some((from, to)) = ends else {
        return Err(Diagnostic::error(
            "the cards of a deck in a track are written out, as whole numbers or words",
        )
        .at(&face.at)
        .help("their copies may be formulas, as in `deck{0: 6, 1: 5 + blessings}`"));
    };
    Ok((Faces::Numbers, (from..=to).take(limits::CARDS + 1).map(|number| number.to_string()).collect()))
}

fn text(deck: &str, cards: &[Card], faces: Faces, formulas: usize, owner: Owner) -> String {
    let (track, who) = match owner {
        Owner::Fighter => ("track", "who."),
        Owner::Side => ("side track", "who."),
        Owner::Fight => ("fight track", ""),
    };
    let full = |card: &Card, who: &str| match &card.formulas[..] {
        [] => card.fixed.max(0).to_string(),
        parts => {
            let parts: String = parts.iter().map(|part| format!(" + {who}@__copies_{part}")).collect();
            format!("max(0, {}{parts})", card.fixed)
        }
    };
    // In a line for each card, `?` is its face, `$` its track, `%` its copies in the hand and `~` all of them.
    // `^` tells a trace that it is drawn.
    let drawn = |card: &Card| {
        let plain = |c: char| c.is_alphanumeric() || " -+,".contains(c);
        let face: String = card.face.chars().filter(|&c| plain(c)).take(limits::NAME).collect();
        let face = if face.is_empty() { "a blank" } else { &face };
        match owner {
            Owner::Fight => format!("say '{face} is drawn from {deck}'"),
            _ => format!("say '{{who}} draws {face} from {deck}'"),
        }
    };
    let each = |line: &str, between: &str| {
        let lines = cards.iter().map(|card| {
            let line = line.replace('$', &format!("{who}@__{}", card.label)).replace('%', &card.label);
            line.replace('~', &full(card, who)).replace('^', &drawn(card)).replace('?', &card.face)
        });
        lines.collect::<Vec<_>>().join(between)
    };
    let starts = (0..formulas).map(|part| format!("{track} @__copies_{part} = 0\n"));
    let counts = cards.iter().map(|card| format!("{track} @__{} = {}\n", card.label, full(card, "")));
    let tracks: String = starts.chain(counts).collect();
    let hand = format!("deck{{{}}}", each("?: %", ", "));
    let hand = if faces == Faces::Numbers { format!("{hand} + 0 each") } else { format!("symbols({hand})") };
    let card = match faces {
        Faces::Symbols => "return @__hand(who, 1)".to_owned(),
        _ => format!(
            "if @__size(who) == 0 {{ @__reshuffle(who) }}\n\
             let place = d(max(1, @__size(who)))\n{}\nreturn {}",
            each("if place <= $ { $ -= 1; ^; return ? }\nplace -= $", "\n"),
            if faces == Faces::Words { "''" } else { "0" }
        ),
    };
    format!(
        "{track} @ = 0\n{tracks}\
         default rule @__size(who) = {size}\n\
         default rule @__cards(who) = deck{{{left}}}\n\
         default rule @__reshuffle(who) {{\nsay '{deck} is reshuffled'\n{refill}\n}}\n\
         default rule @__card(who) {{\n{card}\n}}\n\
         default rule @__hand(who, cards) {{\n{empty_hand}\nrepeat cards {{\n\
         if @__size(who) == 0 {{\nsay '{deck} is reshuffled'\n{refill_but_hand}\n}}\n\
         let place = d(max(1, @__size(who)))\n{take}\n}}\nreturn {hand}\n}}\n",
        size = if cards.len() == 1 { each("$", "") } else { format!("sum({})", each("$", ", ")) },
        left = each("?: $", ", "),
        refill = each("$ = ~", "\n"),
        empty_hand = each("let % = 0", "\n"),
        refill_but_hand = each("$ = ~ - %", "\n"),
        take = each("if place > 0 and place <= $ { $ -= 1; % += 1; place = 0; ^ } else { place -= $ }", "\n"),
    )
}
