//! Groups of fighters, and who is in them.

use quintain_lang::Span;
use quintain_lang::program::{Each, Group};

use super::value::Val;
use super::{Compiler, Result};
use crate::ir::{FALSE, Interval, Kind, ONE, Question, TRUE, Value, ZERO};

/// Those who may be in a group: one line-up, or both that are on the field.
#[derive(Clone, Copy)]
pub(super) struct Members {
    /// Whether they are side a or side b. Without it, they are both.
    pub on_a: Option<Value>,
    pub size: Value,
    /// False for the allies or the enemies of nobody.
    pub exists: Value,
    /// Whether they must be standing, or down, or neither.
    pub standing: Option<bool>,
    /// With one of the compiler's `lists`, they are its words and not fighters.
    pub list: Option<usize>,
}

impl Members {
    pub(super) fn kind(&self) -> Kind {
        if self.list.is_some() { Kind::Word } else { Kind::Fighter }
    }
}

impl Compiler<'_> {
    /// Nobody counts as on side a.
    pub(super) fn is_on_side_a(&mut self, who: Value) -> Value {
        let first_of_b = self.ir.int(self.roster.first_of_b());
        self.ir.less(who, first_of_b)
    }

    /// Side a's line-up where `on_a` holds, and side b's elsewhere.
    fn line_up(&mut self, on_a: Value) -> Value {
        let of_b = self.ir.offset(self.wave, 1);
        self.ir.select(on_a, ZERO, of_b)
    }

    /// A side's first fighter, its last, and its size.
    pub(super) fn span(&mut self, on_a: Value) -> [Value; 3] {
        let of_b = self.ir.offset(self.wave, 1);
        let [a, b] = [ZERO, of_b].map(|line_up| self.roster.span(&mut self.ir, line_up));
        [0, 1, 2].map(|part| self.ir.select(on_a, a[part], b[part]))
    }

    /// All of a side, standing or not.
    pub(super) fn side(&mut self, on_a: Value) -> Members {
        Members { on_a: Some(on_a), size: self.span(on_a)[2], exists: TRUE, standing: None, list: None }
    }

    /// All who are on the field.
    pub(super) fn present(&mut self) -> Members {
        let (a, b) = (self.span(TRUE)[2], self.span(FALSE)[2]);
        Members { on_a: None, size: self.ir.add(a, b), exists: TRUE, standing: None, list: None }
    }

    pub(super) fn group(&mut self, group: &Group) -> Result<Members> {
        let members = match group {
            Group::Everyone => self.present(),
            Group::EvenIfDown(group) => return Ok(Members { standing: None, ..self.group(group)? }),
            Group::Words(words) => {
                let list = self.expr(words)?;
                let list = self.as_words(list, &words.at)?;
                let (size, number) = (self.size_of(&list), self.lists.len());
                self.lists.push(list);
                return Ok(Members { on_a: None, size, exists: TRUE, standing: None, list: Some(number) });
            }
            Group::SideA => self.side(TRUE),
            Group::SideB => self.side(FALSE),
            Group::Allies(who) | Group::Fallen(who) | Group::Enemies(who) => {
                let who = self.fighter(who)?;
                let (on_a, exists) = (self.is_on_side_a(who), self.ir.is_nonzero(who));
                let on_a = if let Group::Enemies(_) = group { self.ir.not(on_a) } else { on_a };
                let side = self.side(on_a);
                Members { size: self.ir.select(exists, side.size, ZERO), exists, ..side }
            }
        };
        Ok(Members { standing: Some(!matches!(group, Group::Fallen(_))), ..members })
    }

    /// The fighter at a place among some members, counting from 0.
    pub(super) fn member(&mut self, members: &Members, place: Value) -> Value {
        if let Some(list) = members.list {
            return self.word_at(&self.lists[list].clone(), place);
        } else if let Some(on_a) = members.on_a {
            let [first, last, _] = self.span(on_a);
            let who = self.ir.add(first, place);
            return self.ir.within(who, first, last);
        }
        // Earlier waves lie between side a and this one.
        let (who, [first, last, _]) = (self.ir.offset(place, 1), self.span(FALSE));
        let (on_a, gap) = (self.is_on_side_a(who), self.ir.offset(first, -self.roster.first_of_b()));
        let gap = self.ir.select(on_a, ZERO, gap);
        let who = self.ir.add(who, gap);
        self.ir.within(who, ONE, last)
    }

    /// A member if `any` was found, and otherwise nobody, or the row `none`.
    pub(super) fn found(&mut self, members: &Members, any: Value, member: Value) -> Val {
        let nothing = if members.list.is_some() { self.word(&"none".into()) } else { 0 };
        let nothing = self.ir.int(nothing);
        Val::of(self.ir.select(any, member, nothing), members.kind())
    }

    /// Names the fighter at a place, and gives whether it belongs to the group.
    fn belongs(&mut self, members: &Members, place: Value, each: &Each) -> Value {
        let who = self.member(members, place);
        self.name(each.local, Val::of(who, members.kind()));
        match members.standing.map(|wanted| (wanted, self.standing(who))) {
            Some((true, standing)) => standing,
            Some((false, standing)) => self.ir.not(standing),
            None => TRUE,
        }
    }

    /// Compiles `then` for the fighter at a place, if it belongs to the group and passes the filter.
    pub(super) fn if_picked(
        &mut self,
        members: &Members,
        place: Value,
        each: &Each,
        at: &Span,
        then: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let picked = self.is_picked(members, place, each, at)?;
        self.only_if(picked, at, then)
    }

    pub(super) fn is_picked(
        &mut self,
        members: &Members,
        place: Value,
        each: &Each,
        at: &Span,
    ) -> Result<Value> {
        let belongs = self.belongs(members, place, each);
        let Some(filter) = &each.filter else { return Ok(belongs) };
        let passes =
            self.branch(belongs, at, |this| this.test(filter).map(Val::truth), |_| Ok(Val::truth(FALSE)))?;
        self.as_truth(passes, at)
    }

    /// Asks about those standing on a side.
    pub(super) fn ask(&mut self, question: Question, on_a: Value) -> Value {
        self.down.saw_more_than_own_tracks();
        let [first, _, size] = self.span(on_a);
        let range = match (question, self.ir.range(size)) {
            (Question::Nth(_), Interval { high: ..=1, .. }) | (Question::Count, Interval { high: 0, .. }) => {
                return ZERO;
            }
            (Question::Any, Interval { high: 0, .. }) => return FALSE,
            (Question::All, Interval { high: 0, .. }) => return TRUE,
            (_, Interval { low: 1, high: 1 }) => {
                let standing = self.standing(first);
                return if question == Question::Count { self.ir.when(standing, 1) } else { standing };
            }
            (Question::Nth(_), size) => Interval::new(0, size.high - 1),
            (_, size) => Interval::new(0, size.high),
        };
        let line_up = self.line_up(on_a);
        self.ir.ask(question, line_up, range)
    }
}
