//! And, or and not. A `not` is absorbed by whatever uses it, so it seldom costs an instruction.

use super::graph::{FALSE, Graph, TRUE};
use crate::tape::{Id, Pure, Ty};

/// How many nodes of a mask are searched for a fact. Masks grow long, and the near facts matter.
const SEARCH: u32 = 24;

impl Graph {
    fn truth(&mut self, pure: Pure) -> Id {
        self.make(pure, Ty::Truth, (0, 1))
    }

    /// A truth without its `not`, and whether it had none.
    fn bare(&self, id: Id) -> (Id, bool) {
        match self.pure(id) {
            Some(Pure::Not(inner)) => (inner, false),
            _ if id == FALSE => (TRUE, false),
            _ => (id, true),
        }
    }

    pub(super) fn not(&mut self, id: Id) -> Id {
        match self.bare(id) {
            (TRUE, true) => FALSE,
            (inner, false) => inner,
            _ => self.truth(Pure::Not(id)),
        }
    }

    /// Whether each lane has exactly one of the two.
    pub(super) fn are_opposite(&self, a: Id, b: Id) -> bool {
        let ((a, a_holds), (b, b_holds)) = (self.bare(a), self.bare(b));
        a == b && a_holds != b_holds
    }

    /// What `fact` must be wherever `mask` is set.
    pub(super) fn settles(&self, mask: Id, fact: Id) -> Option<bool> {
        let (fact, holds) = self.bare(fact);
        if fact == TRUE {
            return Some(holds);
        }
        self.search(mask, true, fact, &mut { SEARCH }).map(|found| found == holds)
    }

    fn search(&self, id: Id, holds: bool, fact: Id, budget: &mut u32) -> Option<bool> {
        if id == fact {
            return Some(holds);
        }
        if id < fact || *budget == 0 {
            return None;
        }
        *budget -= 1;
        // A draw is false outside its mask.
        if let Some(mask) = self.mask_of_draw(id).filter(|_| holds) {
            return self.search(mask, true, fact, budget);
        }
        let (a, a_holds, b, b_holds) = match (self.pure(id)?, holds) {
            (Pure::Not(inner), _) => return self.search(inner, !holds, fact, budget),
            (Pure::And(a, b), true) => (a, true, b, true),
            (Pure::AndNot(a, b), true) => (a, true, b, false),
            (Pure::Or(a, b), false) => (a, false, b, false),
            _ => return None,
        };
        self.search(b, b_holds, fact, budget).or_else(|| self.search(a, a_holds, fact, budget))
    }

    pub(super) fn and(&mut self, a: Id, b: Id) -> Id {
        if b == TRUE {
            return a;
        }
        for (mask, fact) in [(a, b), (b, a)] {
            if let Some(holds) = self.settles(mask, fact) {
                return if holds { mask } else { FALSE };
            }
        }
        match (self.bare(a), self.bare(b)) {
            ((a, true), (b, true)) => self.truth(Pure::And(a.min(b), a.max(b))),
            ((yes, true), (no, false)) | ((no, false), (yes, true)) => self.truth(Pure::AndNot(yes, no)),
            ((a, false), (b, false)) => {
                let either = self.truth(Pure::Or(a.min(b), a.max(b)));
                self.not(either)
            }
        }
    }

    pub(super) fn and_not(&mut self, a: Id, b: Id) -> Id {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub(super) fn or(&mut self, a: Id, b: Id) -> Id {
        if a == FALSE || b == FALSE {
            return a.max(b);
        }
        match (self.bare(a), self.bare(b)) {
            ((TRUE, _), _) | (_, (TRUE, _)) => TRUE,
            _ if a == b => a,
            ((a, true), (b, true)) => self.truth(Pure::Or(a.min(b), a.max(b))),
            _ => {
                let not_a = self.not(a);
                let neither = self.and_not(not_a, b);
                self.not(neither)
            }
        }
    }

    /// A choice between truths, where one of them is constant or both are negated.
    pub(super) fn select_truth(&mut self, test: Id, then: Id, otherwise: Id) -> Option<Id> {
        Some(match (then, otherwise) {
            (TRUE, FALSE) => test,
            (TRUE, _) => self.or(test, otherwise),
            (FALSE, _) => self.and_not(otherwise, test),
            (_, FALSE) => self.and(test, then),
            (_, TRUE) => {
                let fails = self.and_not(test, then);
                self.not(fails)
            }
            _ => match (self.bare(then), self.bare(otherwise)) {
                ((then, false), (otherwise, false)) => {
                    let opposite = self.select(test, then, otherwise);
                    self.not(opposite)
                }
                _ => return None,
            },
        })
    }
}
