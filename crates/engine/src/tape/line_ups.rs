//! Questions about who is standing, and sorting, written out member by member.

use quintain_dice::Math;

use super::convert::Converter;
use crate::ir::{FALSE, ONE, Own, Question, TRUE, Ty, Value, ZERO};

impl Converter<'_> {
    pub(super) fn ask(&mut self, question: Question, line_up: Value) -> Value {
        let line_up = self.get(line_up);
        let [first, _, size] = self.plan.roster.span(&mut self.graph, line_up);
        let places = (0..self.graph.range(size).high).map(|place| {
            let place = self.graph.int(place);
            let (exists, who) = (self.graph.less(place, size), self.graph.add(first, place));
            // Past the end of the smaller side lie fighters of the other, or none at all.
            let who = self.graph.select(exists, who, ZERO);
            let standing = self.load(Own::Standing.array(), who);
            (place, exists, self.graph.and(exists, standing))
        });
        let (places, wanted) = (
            places.collect::<Vec<_>>().into_iter(),
            if let Question::Nth(n) = question { self.get(n) } else { ZERO },
        );
        let graph = &mut self.graph;
        match question {
            Question::Any => places.fold(FALSE, |any, (.., stands)| graph.or(any, stands)),
            Question::All => places.fold(TRUE, |all, (_, exists, stands)| {
                let is_down = graph.and_not(exists, stands);
                graph.and_not(all, is_down)
            }),
            Question::Count => places.fold(ZERO, |count, (.., stands)| graph.count_in(count, stands)),
            Question::Nth(_) if wanted == ZERO => {
                let mut places = places.rev();
                let last = places.next().map_or(ZERO, |(place, ..)| place);
                places.fold(last, |later, (place, _, stands)| graph.select(stands, place, later))
            }
            Question::Nth(_) => {
                let (mut seen, mut passed) = (ZERO, ZERO);
                for (.., stands) in places.rev().skip(1).rev() {
                    seen = graph.count_in(seen, stands);
                    let is_past = graph.less(wanted, seen);
                    let is_before = graph.not(is_past);
                    passed = graph.count_in(passed, is_before);
                }
                passed
            }
        }
    }

    /// Counts for each fighter how many go before them.
    pub(super) fn sort(&mut self, count: Value) {
        let count = self.get(count);
        let rows: Vec<_> = (1..=self.graph.range(count).high).map(|row| self.graph.int(row)).collect();
        let fighters: Vec<_> = rows.iter().map(|&row| self.load(Own::Order.array(), row)).collect();
        let scores: Vec<_> = fighters.iter().map(|&who| self.load(Own::Score.array(), who)).collect();
        let mut places = vec![ONE; rows.len()];
        for later in 0..rows.len() {
            for earlier in 0..later {
                let passes = match self.graph.ty(scores[later]) {
                    Ty::Real => self.graph.real(Math::Less, scores[earlier], scores[later]),
                    _ => self.graph.less(scores[earlier], scores[later]),
                };
                let stays_behind = self.graph.not(passes);
                places[earlier] = self.graph.count_in(places[earlier], passes);
                places[later] = self.graph.count_in(places[later], stays_behind);
            }
        }
        for row in rows {
            let who = fighters.iter().zip(&places).skip(1).fold(fighters[0], |other, (&who, &place)| {
                let is_here = self.graph.equal(place, row);
                self.graph.select(is_here, who, other)
            });
            self.store(Own::Order.array(), row, who);
        }
    }
}
