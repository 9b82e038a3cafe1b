//! A track that holds a list, as one track for each item.

use quintain_dice::Value;

use super::written_for;
use crate::syntax::parser::Parsed;
use crate::syntax::tree::{File, Form, Node, TrackLine};
use crate::{Diagnostic, limits};

impl File {
    /// Without a `length`, it is as long as the list that it starts as.
    pub(in crate::syntax) fn add_list(&mut self, track: TrackLine, length: Option<usize>) -> Parsed<()> {
        let TrackLine { name, owner, start } = track;
        let items = start.written_items();
        let Some(places) = length.or(items.map(<[Node]>::len)).filter(|it| (1..=limits::PLACES).contains(it))
        else {
            let message =
                format!("a list in a track has a fixed number of items, from 1 to {}", limits::PLACES);
            return Err(Diagnostic::error(message).at(&start.at).help(
                "write them out, as in `[4, 3, 2]`, or say how many: `track slots: list of 9 = spell_slots`",
            ));
        };
        let text: String = (1..=places).map(|place| format!("track @__{place} = 0\n")).collect();
        let mut written = written_for(&name, &text)?;
        let in_place = |form| Node { form: Box::new(form), at: start.at.clone(), height: start.height };
        for (place, track) in (1..).zip(&mut written.tracks) {
            track.owner = owner;
            track.start = match items {
                Some(items) if items.len() == places => items[place - 1].clone(),
                _ if matches!(*start.form, Form::Const(_)) => start.clone(),
                _ => in_place(Form::Portion { list: start.clone(), place, places }),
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
