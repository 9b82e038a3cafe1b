//! A checked program: a set of modules with every name resolved to a position in a list.
//!
//! Replacing, wrapping and modifiers are settled by now: only plain rules are left, and no rule,
//! event or declaration leads back to itself.

pub(crate) mod names;
pub(crate) mod summary;
pub(crate) mod table;
pub(crate) mod walk;

use std::sync::Arc;

use quintain_dice::{Op, Value};

use crate::{Diagnostic, Source, Span};
use names::Names;

pub type StatId = usize;
pub type TrackId = usize;
pub type MeasureId = usize;
pub type RuleId = usize;
pub type EventId = usize;
/// A position among the scenario's `[values]`.
pub type ValueId = usize;
/// A slot among the locals of one [`Rule`] or [`Formula`]. Parameters come first.
pub type LocalId = usize;

#[derive(Debug, Default)]
pub struct Program {
    /// By name, with their text, including those brought in by `use`.
    pub modules: Vec<(String, Arc<Source>)>,
    /// The names of the scenario's `[values]`.
    pub values: Vec<String>,
    pub stats: Vec<Stat>,
    /// In an order in which each one's start reads only earlier ones.
    pub tracks: Vec<Track>,
    pub measures: Vec<Measure>,
    pub rules: Vec<Rule>,
    /// The handlers of each emitted event, in running order.
    pub events: Vec<Vec<Handler>>,
    pub moments: Moments,
    /// A fighter is down while any of these holds. They roll no dice and change nothing.
    pub down: Vec<Formula>,
    /// Without one, everyone ties.
    pub initiative: Option<Initiative>,
    /// From 0 to 1. It rolls no dice and changes nothing.
    pub vitality: Option<Formula>,
    /// Whoever is standing when a round's turns begin counts as standing until they are all over.
    pub simultaneous: bool,
    /// The names that `end fight as "…"` uses.
    pub endings: Vec<String>,
    /// What a scenario's formulas are resolved against.
    pub(crate) names: Names,
}

/// The handlers of the fight loop's own events, each list in running order.
#[derive(Debug, Default)]
pub struct Moments {
    pub start: Vec<Handler>,
    /// After `start`, for both sides. Not in a timeline, and nor are `encounter_end` and `fight_end`.
    pub encounter_start: Vec<Handler>,
    pub round_start: Vec<Handler>,
    /// Once a round, before the turns, with nobody as `me`.
    pub round: Vec<Handler>,
    pub turn: Vec<Handler>,
    /// After each turn, even one that `end turn` cut short.
    pub turn_end: Vec<Handler>,
    pub round_end: Vec<Handler>,
    /// Once an encounter is decided or out of rounds. `end fight` here overrules the outcome.
    pub encounter_end: Vec<Handler>,
    /// After that, if no encounter follows. `end fight` here only stops these handlers.
    pub fight_end: Vec<Handler>,
    /// Between the fights of a series, for side a.
    pub rest: Vec<Handler>,
    /// One step of a timeline, for everyone, standing or not.
    pub step: Vec<Handler>,
}

impl Moments {
    pub fn all(&self) -> impl Iterator<Item = &Handler> {
        let opening = [&self.start, &self.encounter_start, &self.rest, &self.step];
        let playing = [&self.round_start, &self.round, &self.turn, &self.turn_end, &self.round_end];
        opening.into_iter().chain(playing).chain([&self.encounter_end, &self.fight_end]).flatten()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub rule: RuleId,
    /// `on turn even if down`: it runs for the fallen too.
    pub even_if_down: bool,
}

#[derive(Debug)]
pub struct Stat {
    pub name: String,
    pub kind: StatKind,
    /// Whether it is a list of separate rolls. Then its kind is plain.
    pub lists_dice: bool,
    /// Without one, each character must give the stat if a rule reads it.
    pub default: Option<Arc<Formula>>,
    /// The comment beside its declaration.
    pub meaning: String,
    /// Where a module declares it; `None` for one that only the scenario's formulas read.
    pub at: Option<Span>,
}

impl Stat {
    pub fn starts_as_list(&self) -> bool {
        let is_list = |default: &Formula| matches!(default.expr.kind, ExprKind::Call(Op::List, _));
        self.lists_dice || (self.kind == StatKind::Plain && self.default.as_deref().is_some_and(is_list))
    }

    pub fn rolls_at_each_read(&self) -> bool {
        self.kind == StatKind::Dice || self.lists_dice
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatKind {
    /// Dice given to it roll once per fighter per fight.
    Plain,
    /// Rolls at each read.
    Dice,
    /// One of these words, or any word if there are none.
    Word(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Fighter,
    Side,
    Fight,
}

/// State: a number, a word or a fighter.
#[derive(Clone, Debug)]
pub struct Track {
    pub name: String,
    pub owner: Owner,
    /// `me` is the fighter, the first fighter of the side, or the first of side a.
    pub start: Formula,
}

/// A tally per fighter, from 0, that rules add to and never read.
#[derive(Debug)]
pub struct Measure {
    pub name: String,
}

#[derive(Debug)]
pub struct Initiative {
    pub score: Formula,
    /// Rolled, and ties drawn, once per fight and not once per round.
    pub once: bool,
}

/// A rule or a handler. One that ends without `return` gives 0.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// As a trace shows it: `hurt`, or `on turn`.
    pub name: String,
    pub module: String,
    pub parameters: usize,
    pub locals: usize,
    pub body: Vec<Stmt>,
    pub origin: Origin,
    /// The locals that keep their separate dice though they are changed.
    pub kept: Vec<LocalId>,
    /// The locals that it, or a rule that it calls, reads die by die.
    pub(crate) read_as_pools: Vec<LocalId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Written,
    /// It works a deck or a condition. A trace tells only what it says.
    Hidden,
    /// It looks up a field of the row that it is given: see [`Rule::answers`].
    Field,
}

/// An expression that stands alone. It changes nothing, nor does any rule that it calls.
#[derive(Clone, Debug)]
pub struct Formula {
    pub locals: usize,
    pub expr: Expr,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub at: Span,
}

/// Operands are worked out left to right. Any number but 0 is true.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Const(Value),
    /// No fighter. Its stats and tracks read as 0 (or no dice, or the empty word, or nobody), it is
    /// not standing, it has no allies or enemies, and changes to it are lost.
    Nobody,
    /// The acting fighter. A rule or an emitted event keeps its caller's.
    Me,
    /// The first fighter of one of a setup's squads, standing or not. Only in a scenario's metrics and records.
    Squad(usize),
    /// The round of this fight, or the step of a timeline, from 1; 0 during `on start`.
    Round,
    /// The fight's place in its series, from 1.
    Encounter,
    Local(LocalId),
    /// One of the scenario's `[values]`. Its formula is worked out afresh, with the same `me`.
    Value(ValueId),
    Stat(Box<Expr>, StatId),
    /// The fighter is absent for a track of the fight.
    Track(Option<Box<Expr>>, TrackId),
    /// Only in a scenario's metrics and records.
    Measure(Box<Expr>, MeasureId),
    Standing(Box<Expr>),
    /// The program's vitality, kept within 0 and 1, and 0 for the fallen.
    Vitality(Box<Expr>),
    /// `Math::Equal` and `Math::NotEqual` also compare fighters.
    Call(Op, Vec<Expr>),
    /// Only the branch taken is worked out. `and` and `or` become this.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// Rolls `value` once.
    Let {
        local: LocalId,
        value: Box<Expr>,
        body: Box<Expr>,
    },
    /// Arguments roll once, at the call, and so does what the rule returns.
    Rule(RuleId, Vec<Expr>),
    /// `[score for local in pool if filter]`. The filter and score call no rule that changes anything.
    EachDie {
        local: LocalId,
        pool: Box<Expr>,
        filter: Option<Box<Expr>>,
        score: Box<Expr>,
    },
    /// Works out `value` for each fighter picked. It changes nothing.
    Over {
        fold: Fold,
        each: Box<Each>,
        value: Box<Expr>,
    },
    /// `dice(weapon)`: the `1d8` of `1d8+1`.
    DicePart(Box<Expr>),
    /// `constant(weapon)`: the `1` of `1d8+1`.
    ConstantPart(Box<Expr>),
    /// The whole number that is best for the side of `me`.
    Best(Box<Choice>),
}

/// The numbers from `low` to `high` for which `filter` holds, with each in turn as `local`.
#[derive(Clone, Debug)]
pub struct Choice {
    pub local: LocalId,
    pub low: Expr,
    pub high: Expr,
    pub filter: Option<Expr>,
    pub names: OptionNames,
}

/// What a report calls the options of a choice.
#[derive(Clone, Debug)]
pub enum OptionNames {
    Numbers,
    /// Each as a formula, from 1.
    Written(Vec<String>),
    /// The item at the choice's `local`. It is looked at, and never run.
    Items(Expr),
}

/// `local in group if filter`: fighters, in listed order, side a first.
#[derive(Clone, Debug)]
pub struct Each {
    pub local: LocalId,
    pub group: Group,
    pub filter: Option<Expr>,
}

/// All but `Fallen` and `EvenIfDown` hold only those standing.
#[derive(Clone, Debug)]
pub enum Group {
    Everyone,
    SideA,
    SideB,
    /// The fighter's side, the fighter included.
    Allies(Expr),
    Enemies(Expr),
    /// Those of the fighter's side who are down.
    Fallen(Expr),
    /// One of the first five, with those who are down.
    EvenIfDown(Box<Group>),
    /// No fighters, but the items of a list of words or rows. Only in a fold, which picks `none` from no items.
    Words(Expr),
}

/// Over no fighters, a number is 0 and a fighter is nobody. Ties go to the first listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// Also `count`, with a value of 1.
    Sum,
    Min,
    Max,
    /// Whether there is anyone. `Any`, `First`, `Random` and `Best` ignore the value.
    Any,
    First,
    Random,
    /// Whoever is best for the side of `me`.
    Best,
    WithLowest,
    WithHighest,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub at: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Rolls the value once.
    Let(LocalId, Expr),
    /// Changes a local that holds a number, a word or a fighter. A pool is stored as its sum, unless it is kept.
    SetLocal(LocalId, Expr),
    /// The fighter is worked out first. `+=` and its kin have become a plain sum by now.
    SetTrack(Option<Expr>, TrackId, Expr),
    AddToMeasure(Expr, MeasureId, Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// `times` is worked out once, and `condition` before each pass. `counter` counts passes from 1.
    Repeat {
        times: Option<Expr>,
        condition: Option<Expr>,
        counter: Option<LocalId>,
        body: Vec<Stmt>,
    },
    /// Membership and the filter are checked as each fighter is reached.
    For(Each, Vec<Stmt>),
    /// Runs the body with another fighter as `me`, or not at all for nobody.
    As(Expr, Vec<Stmt>),
    Emit(EventId, Vec<Expr>),
    /// Calls a rule for what it does.
    Do(Expr),
    Return(Option<Expr>),
    /// A line for a trace, with a value between each two texts. The values roll no dice and change nothing.
    Say(Vec<String>, Vec<Expr>),
    /// Stops the run.
    Fail(Diagnostic),
    /// Leaves every rule under way. In a turn it also skips the turn's later handlers.
    EndTurn,
    /// Ends the fight at once; a series goes on if side a wins. With no winner, or nobody, it is a draw.
    EndFight {
        ending: Option<usize>,
        winner: Option<Expr>,
    },
}
