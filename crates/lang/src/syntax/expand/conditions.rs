//! A condition: a flag with a source, a duration, a way to end, and a tally of its uptime.

use super::written_for;
use crate::Span;
use crate::syntax::parser::Parsed;
use crate::syntax::tree::{Action, File, Form, Node, Statement, Timing};

/// Its clock ticks when a turn ends that began with it, unless it was given afresh in that turn.
const CONDITION: &str = r#"
default rule @__is_over() = false
default rule @__has_test() = false
track @ = false
track @_by = nobody
track @_left = 0
track @__is_due = false
measure @_uptime

default rule @__give(who) {
    if who != nobody and not who.@ { say "{who} is @" }
    who.@_left = 0
    @__start(who)
}
default rule @__give_for(who, rounds) {
    if rounds > 0 {
        if rounds > who.@_left and (who.@_left > 0 or not who.@) {
            who.@_left = rounds
            if who != nobody { say "{who} is @ for {rounds} {if rounds == 1 then 'round' else 'rounds'}" }
        }
        @__start(who)
    }
}
default rule @__start(who) {
    who.@_by = me
    who.@__is_due = false
    if not who.@ {
        who.@ = true
        as who { emit @__starts }
    }
}
default rule @__take(who) {
    if who.@ {
        say "{who} is no longer @"
        who.@ = false
        who.@_left = 0
        as who { emit @__ends }
        if not who.@ { who.@_by = nobody }
    }
}
on early turn even if down {
    me.@__is_due = me.@ and (@__has_test() or me.@_left > 0)
    me.@_uptime += me.@ and standing(me)
}
on early turn_end even if down {
    if me.@__is_due {
        me.@__is_due = false
        if me.@ {
            let runs_out = me.@_left > 0 and me.@_left <= 1
            if me.@_left > 1 { me.@_left -= 1 }
            if not runs_out { runs_out = @__is_over() }
            if runs_out { @__take(me) }
        }
    }
}
"#;

impl File {
    pub(in crate::syntax) fn add_condition(&mut self, name: Span, until: Option<Node>) -> Parsed<()> {
        let mut written = written_for(&name, &CONDITION.replace('@', name.text()))?;
        written.tracks[0].name = name.clone();
        if let Some(test) = until {
            let yes = Node {
                form: Form::Const(quintain_dice::Value::Int(1)).into(),
                at: test.at.clone(),
                height: 0,
            };
            written.rules[1].at = test.at.clone();
            written.rules[1].body =
                vec![Statement { at: test.at.clone(), action: Action::Return(Some(yes)) }];
            let is_over = &mut written.rules[0];
            is_over.at = test.at.clone();
            is_over.body = vec![Statement { at: test.at.clone(), action: Action::Return(Some(test)) }];
        }
        written.handlers.iter_mut().for_each(|handler| handler.timing = Timing::First);
        self.absorb(written);
        self.conditions.push(name);
        Ok(())
    }
}
