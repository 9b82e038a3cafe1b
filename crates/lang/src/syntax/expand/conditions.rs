//! A condition: a flag with a source, a duration, a way to end, and a tally of its uptime.

use super::written_for;
use crate::Span;
use crate::syntax::parser::Parsed;
use crate::syntax::tree::{Action, File, Node, Statement, Timing};

/// Its clock ticks when a turn ends that began with it. `end turn` skips the handlers that would see to that,
/// so `@__turn` remembers whose turn it was, for whichever handler runs next.
const CONDITION: &str = "
default rule @__is_over() = false
track @ = false
track @_by = nobody
track @_left = 0
fight track @__turn = nobody
measure @_uptime

default rule @__give(who) {
    who.@_left = 0
    @__start(who)
}
default rule @__give_for(who, rounds) {
    if rounds > 0 {
        if rounds > who.@_left and (who.@_left > 0 or not who.@) { who.@_left = rounds }
        @__start(who)
    }
}
default rule @__start(who) {
    who.@_by = me
    if @__turn == who { @__turn = nobody }
    if not who.@ {
        who.@ = true
        as who { emit @__starts }
    }
}
default rule @__take(who) {
    if who.@ {
        who.@ = false
        who.@_left = 0
        as who { emit @__ends }
        if not who.@ { who.@_by = nobody }
    }
}
default rule @__tick() {
    as @__turn {
        @__turn = nobody
        if me.@ {
            let runs_out = me.@_left > 0 and me.@_left <= 1
            if me.@_left > 1 { me.@_left -= 1 }
            if not runs_out { runs_out = @__is_over() }
            if runs_out { @__take(me) }
        }
    }
}
on early turn even if down {
    @__tick()
    if me.@ {
        @__turn = me
        if standing(me) { me.@_uptime += 1 }
    }
}
on late turn even if down { @__tick() }
on early round_end even if down { @__tick() }
";

impl File {
    pub(in crate::syntax) fn add_condition(&mut self, name: Span, until: Option<Node>) -> Parsed<()> {
        let mut written = written_for(&name, CONDITION)?;
        written.tracks[0].name = name.clone();
        if let Some(test) = until {
            let is_over = &mut written.rules[0];
            is_over.at = test.at.clone();
            is_over.body = vec![Statement { at: test.at.clone(), action: Action::Return(Some(test)) }];
        }
        for handler in &mut written.handlers {
            handler.timing = if handler.timing == Timing::Early { Timing::First } else { Timing::Last };
        }
        self.absorb(written);
        self.conditions.push(name);
        Ok(())
    }
}
