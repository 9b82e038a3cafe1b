//! Everything that is true of one fight at one moment.

use quintain_dice::{Term, Value};
use quintain_engine::{Outcome, Setup, Side};
use quintain_lang::Diagnostic;
use quintain_lang::program::{Formula, Owner, StatId, TrackId};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A fighter's place in the listed order, from 1. As a value it is that number.
pub(super) type Who = usize;
pub(super) const NOBODY: Who = 0;

/// Why the rules under way were left.
pub(super) enum Exit {
    Return(Value),
    EndTurn,
    EndFight {
        ending: Option<usize>,
        outcome: Outcome,
    },
    Fault(Diagnostic),
    /// A stat that was being rolled as its fighter entered has turned out to read the fight.
    ReadsFight,
}

pub(super) type Flow<T> = Result<T, Exit>;

impl From<Diagnostic> for Exit {
    fn from(fault: Diagnostic) -> Self {
        Self::Fault(fault)
    }
}

/// One run of a rule or a formula.
pub(super) struct Frame {
    pub(super) me: Who,
    pub(super) locals: Vec<Value>,
    /// The die behind each `let` that holds one kind.
    pub(super) dice: Vec<Option<Term>>,
    /// The locals that keep their dice when they are changed.
    pub(super) kept: Vec<usize>,
}

impl Frame {
    pub(super) fn new(me: Who, mut arguments: Vec<Value>, locals: usize) -> Self {
        arguments.resize(locals.max(arguments.len()), Value::Int(0));
        Self { me, dice: vec![None; arguments.len()], locals: arguments, kept: Vec::new() }
    }
}

pub(super) struct Fighter {
    pub(super) squad: usize,
    /// Whether its wave is the one being fought.
    pub(super) present: bool,
    /// Whether it stood when its wave left, or when simultaneous turns began.
    pub(super) held_standing: Option<bool>,
    pub(super) rolled: Vec<Option<Result<Value, Diagnostic>>>,
    /// The first fighter of a side also holds the side's tracks, and the first of all the fight's.
    pub(super) tracks: Vec<Value>,
    pub(super) measures: Vec<f64>,
}

pub(super) struct Field<'a> {
    pub(super) setup: &'a Setup,
    /// The fighter whose stats are being rolled.
    pub(super) entering: Option<Who>,
    pub(super) rng: Xoshiro256PlusPlus,
    fighters: Vec<Fighter>,
    pub(super) round: u32,
    pub(super) encounter: u32,
    /// The passes of the outermost loop under way, with those inside it.
    pub(super) loop_passes: Option<u32>,
    pub(super) depth: u32,
    /// The stats being worked out, outermost first.
    pub(super) reading: Vec<(Who, StatId)>,
}

/// The manual's limit on loops.
pub(super) const MAX_LOOP_PASSES: u32 = 10_000;

/// The manual's tolerance: decimals this close are equal.
pub(super) const CLOSE: f64 = 1e-9;

impl<'a> Field<'a> {
    pub(super) fn new(setup: &'a Setup, rng: Xoshiro256PlusPlus) -> Self {
        let program = &setup.program;
        let fighter = |squad| Fighter {
            squad,
            present: false,
            held_standing: Some(true),
            rolled: vec![None; program.stats.len()],
            tracks: vec![Value::Int(0); program.tracks.len()],
            measures: vec![0.0; program.measures.len()],
        };
        let squads = setup.squads.iter().enumerate();
        let fighters = squads.flat_map(|(place, squad)| std::iter::repeat_n(place, squad.count)).map(fighter);
        let fighters = fighters.collect();
        Self {
            setup,
            entering: None,
            rng,
            fighters,
            round: 0,
            encounter: 1,
            loop_passes: None,
            depth: 0,
            reading: Vec::new(),
        }
    }

    pub(super) fn fighter(&mut self, who: Who) -> &mut Fighter {
        &mut self.fighters[who - 1]
    }

    pub(super) fn side(&self, who: Who) -> Option<Side> {
        (who != NOBODY).then(|| self.setup.squads[self.fighters[who - 1].squad].side)
    }

    pub(super) fn listed(&self, wanted: impl Fn(&Fighter) -> bool) -> Vec<Who> {
        (1..=self.fighters.len()).filter(|&who| wanted(&self.fighters[who - 1])).collect()
    }

    pub(super) fn present(&self) -> Vec<Who> {
        self.listed(|fighter| fighter.present)
    }

    pub(super) fn present_on(&self, side: Side) -> Vec<Who> {
        self.listed(|fighter| fighter.present && self.setup.squads[fighter.squad].side == side)
    }

    /// The fighter in whose list a track is kept.
    pub(super) fn holder(&self, who: Who, track: TrackId) -> Who {
        match self.setup.program.tracks[track].owner {
            Owner::Fighter => who,
            Owner::Side => self.side(who).map_or(NOBODY, |side| self.present_on(side)[0]),
            Owner::Fight => 1,
        }
    }

    pub(super) fn formula(&mut self, formula: &Formula, me: Who) -> Flow<Value> {
        self.value(&formula.expr, &mut Frame::new(me, Vec::new(), formula.locals))
    }

    pub(super) fn number(&mut self, formula: &Formula, me: Who) -> Flow<f64> {
        let value = self.formula(formula, me)?;
        Ok(super::expr::number(&value, &formula.expr.at)?)
    }

    pub(super) fn standing(&mut self, who: Who) -> Flow<bool> {
        if who == NOBODY {
            return Ok(false);
        }
        if let Some(standing) = self.fighter(who).held_standing {
            return Ok(standing);
        }
        let mut standing = true;
        for down in &self.setup.program.down {
            standing &= !self.formula(down, who)?.truth();
        }
        Ok(standing)
    }

    pub(super) fn those_standing(&mut self, fighters: Vec<Who>) -> Flow<Vec<Who>> {
        let mut standing = Vec::new();
        for who in fighters {
            standing.extend(self.standing(who)?.then_some(who));
        }
        Ok(standing)
    }

    /// Keeps these fighters standing or down as they are now, whatever happens to them.
    pub(super) fn hold(&mut self, fighters: &[Who]) -> Flow<()> {
        for &who in fighters {
            self.fighter(who).held_standing = Some(self.standing(who)?);
        }
        Ok(())
    }

    pub(super) fn release(&mut self, fighters: &[Who]) {
        fighters.iter().for_each(|&who| self.fighter(who).held_standing = None);
    }

    pub(super) fn vitality(&mut self, who: Who) -> Flow<f64> {
        Ok(match (self.standing(who)?, &self.setup.program.vitality) {
            (false, _) => 0.0,
            (true, Some(vitality)) => self.number(vitality, who)?.clamp(0.0, 1.0),
            (true, None) => 1.0,
        })
    }
}
