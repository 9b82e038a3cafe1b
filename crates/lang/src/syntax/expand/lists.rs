//! A track that holds a list, as one track for each item.

use quintain_dice::Value;

use super::written_for;
use crate::syntax::parser::Parsed;
use crate::syntax::tree::{File, Form, Node, TrackLine};
use crate::{Diagnostic, limits};

impl File {
    /// Without a `length`, it is as long as the list that it starts as.
    pub(in crate::syntax) fn add_list(
        &mut self,
        track: TrackLine,
        length: Option<usize>,
        of_words: bool,
    ) -> Parsed<()> {
        let TrackLine { name, owner, start } = track;
        let items = start.written_items();
        let Some(places) = length.or(items.map(<[Node]>::len)).filter(|it| (1..=limits::PLACES).contains(it))
        else {
            let message =
                format!("a list in a track has a fixed number of items, from 1 to {}", limits::PLACES);
            return Err(Diagnostic::error(message).at(&start.at).help(
                "write them out, as in `[4, 3, 2]`, or say how many: `track slots: list of 9 = spell_slots`",
            ).help("for rows or words, give their kind: `track prepared: list of spell = spells`"));
        };
        if let Some(spare) = items.and_then(|items| items.get(places)) {
            let error = Diagnostic::error(format!("this list has only {places} places")).at(&spare.at);
            return Err(error.help("leave out `of` and its number, or make that larger"));
        }
        let text: String = (1..=places).map(|place| format!("track @__{place} = 0\n")).collect();
        let mut written = written_for(&name, &text)?;
        let in_place = |form| Node { form: Box::new(form), at: start.at.clone(), height: start.height };
        for (place, track) in (1..).zip(&mut written.tracks) {
            track.owner = owner;
            track.start = match items {
                _ if of_words => in_place(Form::Portion { list: start.clone(), place, places, of_words }),
                Some(items) if items.len() == places => items[place - 1].clone(),
                _ if matches!(*start.form, Form::Const(_)) => start.clone(),
                _ => in_place(Form::Portion { list: start.clone(), place, places, of_words }),
            };
        }
        // Its own track only keeps its name.
        self.tracks.push(TrackLine {
            name: name.clone(),
            owner,
            start: in_place(Form::Const(Value::Int(0))),
        });
        self.absorb(written);
        self.lists.push((name, places));
        Ok(())
    }
}
