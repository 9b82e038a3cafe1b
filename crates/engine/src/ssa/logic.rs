//! And, or and not. A `not` is absorbed by whatever uses it, so it seldom costs an instruction.

use super::graph::{FALSE, TRUE};
use super::{Graph, Pure, Ty, Value};

/// How many nodes of a mask are searched for a fact. Masks grow long, and the near facts matter.
const SEARCH: u32 = 24;

impl Graph {
    fn truth(&mut self, pure: Pure) -> Value {
        let made = self.make(pure, Ty::Truth);
        self.settled(made)
    }

    /// A truth without its `not`, and whether it had none.
    fn bare(&self, truth: Value) -> (Value, bool) {
        match self.pure(truth) {
            Some(Pure::Not(inner)) => (inner, false),
            _ if truth == FALSE => (TRUE, false),
            _ => (truth, true),
        }
    }

    pub(crate) fn not(&mut self, truth: Value) -> Value {
        let truth = self.settled(truth);
        match self.bare(truth) {
            (TRUE, true) => FALSE,
            (inner, false) => inner,
            _ => self.truth(Pure::Not(truth)),
        }
    }

    /// Whether each lane has exactly one of the two.
    pub(crate) fn are_opposite(&self, a: Value, b: Value) -> bool {
        let ((a, a_holds), (b, b_holds)) = (self.bare(a), self.bare(b));
        a == b && a_holds != b_holds
    }

    /// What `fact` must be wherever `mask` is set.
    pub(crate) fn settles(&self, mask: Value, fact: Value) -> Option<bool> {
        let (fact, holds) = self.bare(fact);
        if fact == TRUE {
            return Some(holds);
        }
        self.search(mask, true, fact, &mut { SEARCH }).map(|found| found == holds)
    }

    /// A value that is the same where `mask` is set: a constant or a fork, if it comes to one.
    pub(crate) fn seen_under(&self, mask: Value, value: Value) -> Value {
        let mut seen = value;
        while self.constant(seen).is_none() && self.fork(seen).is_none() {
            let Some(Pure::Select(test, then, otherwise)) = self.pure(seen) else { return value };
            let Some(holds) = self.settles(mask, test) else { return value };
            seen = if holds { then } else { otherwise };
        }
        seen
    }

    fn search(&self, truth: Value, holds: bool, fact: Value, budget: &mut u32) -> Option<bool> {
        if truth == fact {
            return Some(holds);
        }
        if truth < fact || *budget == 0 {
            return None;
        }
        *budget -= 1;
        // A draw is false outside its mask.
        if holds && self.guard(truth) != TRUE {
            return self.search(self.guard(truth), true, fact, budget);
        }
        let (a, a_holds, b, b_holds) = match (self.pure(truth)?, holds) {
            (Pure::Not(inner), _) => return self.search(inner, !holds, fact, budget),
            (Pure::And(a, b), true) => (a, true, b, true),
            (Pure::AndNot(a, b), true) => (a, true, b, false),
            (Pure::Or(a, b), false) => (a, false, b, false),
            _ => return None,
        };
        self.search(b, b_holds, fact, budget).or_else(|| self.search(a, a_holds, fact, budget))
    }

    pub(crate) fn and(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = (self.settled(a), self.settled(b));
        if b == TRUE {
            return a;
        }
        for (mask, fact) in [(a, b), (b, a)] {
            if let Some(holds) = self.settles(mask, fact) {
                return if holds { mask } else { FALSE };
            }
        }
        // Whether one's own side and the other both pass a test does not depend on which side one is on.
        let ((left, left_holds), (right, right_holds)) = (self.bare(a), self.bare(b));
        if let (Some(Pure::Select(test, x, y)), Some(other)) = (self.pure(left), self.pure(right))
            && other == Pure::Select(test, y, x)
            && left_holds == right_holds
        {
            let [x, y] = [x, y].map(|arm| if left_holds { arm } else { self.not(arm) });
            return self.and(x, y);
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

    pub(crate) fn and_not(&mut self, a: Value, b: Value) -> Value {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub(crate) fn or(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = (self.settled(a), self.settled(b));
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
    pub(super) fn select_truth(&mut self, test: Value, then: Value, otherwise: Value) -> Option<Value> {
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
