//! What was written. A name is the [`Span`] that holds it.

use quintain_dice::{Math, Value};

use crate::program::{Owner, StatKind};
use crate::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub form: Box<Form>,
    pub at: Span,
    /// The longest way down from here, which the parser keeps within a limit.
    pub height: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Const(Value),
    Name,
    Bracketed(Node),
    Field(Node, Span),
    Call(Call),
    List(Vec<Node>),
    Item(Node, Node),
    Range(Node, Node),
    Unary(Math, Node),
    Binary(Math, Node, Node),
    And(Node, Node),
    Or(Node, Node),
    If(Node, Node, Node),
    Let(Span, Node, Node),
    /// The value of `let name = roll until test`, or of `let name = roll adding while test`.
    Retry {
        name: Span,
        roll: Node,
        test: Node,
        adds: bool,
    },
    Dice(Option<Node>, Sides),
    /// `deck{…}`.
    Deck(Vec<Node>),
    /// `face: copies`, in the braces of a die or a deck.
    Copies(Node, Node),
    /// What one place of a list track, of so many, starts as.
    Portion {
        list: Node,
        place: usize,
        places: usize,
        of_words: bool,
    },
    /// `value in list`.
    In(Node, Node),
    /// `fighter is condition`.
    Is(Node, Node),
    Modified(Node, Modifier),
    /// `pool + amount each`.
    Each(Math, Node, Node),
    /// `value for name in source if filter`.
    Comprehension(Node, Loop),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub name: Span,
    pub arguments: Vec<Node>,
    /// `ties: attacker`.
    pub options: Vec<(Span, Node)>,
}

/// `for name in source if filter`.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub name: Span,
    pub source: Node,
    pub even_if_down: bool,
    pub filter: Option<Node>,
}

#[derive(Clone, Debug)]
pub(crate) enum Sides {
    Number(Node),
    Fudge,
    /// A [`Form::List`].
    Faces(Node),
}

#[derive(Clone, Debug)]
pub(crate) enum Modifier {
    Rank { keep: bool, highest: bool, count: Option<Node> },
    Explode { same_die: bool, faces: Option<Faces> },
    Reroll { once: bool, faces: Faces },
}

/// The `>=7` of `d8!>=7`.
#[derive(Clone, Debug)]
pub(crate) struct Faces {
    pub test: Math,
    pub value: Node,
    /// From the comparison to the value.
    pub at: Span,
}

impl Form {
    pub(crate) fn children(&self) -> Vec<&Node> {
        match self {
            Self::Const(_) | Self::Name => Vec::new(),
            Self::Bracketed(a) | Self::Field(a, _) | Self::Portion { list: a, .. } | Self::Unary(_, a) => {
                vec![a]
            }
            Self::Call(call) => call.arguments.iter().chain(call.options.iter().map(|(_, a)| a)).collect(),
            Self::List(items) | Self::Deck(items) => items.iter().collect(),
            // The name of a condition is no value.
            Self::Is(a, b) if matches!(*b.form, Self::Name) => vec![a],
            Self::Item(a, b)
            | Self::Is(a, b)
            | Self::Range(a, b)
            | Self::Copies(a, b)
            | Self::In(a, b)
            | Self::Binary(_, a, b)
            | Self::And(a, b)
            | Self::Or(a, b)
            | Self::Let(_, a, b)
            | Self::Retry { roll: a, test: b, .. }
            | Self::Each(_, a, b) => vec![a, b],
            Self::If(a, b, c) => vec![a, b, c],
            Self::Dice(count, Sides::Fudge) => count.iter().collect(),
            Self::Dice(count, Sides::Number(a) | Sides::Faces(a)) => count.iter().chain([a]).collect(),
            Self::Modified(a, Modifier::Rank { count, .. }) => [a].into_iter().chain(count).collect(),
            Self::Modified(a, Modifier::Explode { faces: None, .. }) => vec![a],
            Self::Modified(
                a,
                Modifier::Explode { faces: Some(b), .. } | Modifier::Reroll { faces: b, .. },
            ) => {
                vec![a, &b.value]
            }
            Self::Comprehension(a, each) => [a, &each.source].into_iter().chain(&each.filter).collect(),
        }
    }
}

impl Node {
    pub(super) fn inside(self, form: impl FnOnce(Self) -> Form) -> Self {
        Self { at: self.at.clone(), height: self.height + 1, form: form(self).into() }
    }

    /// Makes each roll in a list count as one item, where `[2d6, d8]` would be a pool of three dice.
    pub(super) fn total_each_item(&mut self) {
        match &mut *self.form {
            Form::List(items) => {
                let zero = Self { form: Form::Const(Value::Int(0)).into(), at: self.at.clone(), height: 0 };
                let total = |item: Self| item.inside(|item| Form::Binary(Math::Add, item, zero.clone()));
                *items = std::mem::take(items).into_iter().map(total).collect();
            }
            Form::If(_, yes, no) => [yes, no].into_iter().for_each(Self::total_each_item),
            _ => {}
        }
    }

    pub(crate) fn text(&self) -> &str {
        self.at.text()
    }

    /// What is inside any brackets.
    pub(crate) fn bare(&self) -> &Node {
        match &*self.form {
            Form::Bracketed(inner) => inner.bare(),
            _ => self,
        }
    }

    /// Whether it is written as dice, and not as a name or a sum that may hold some.
    pub(crate) fn is_notation(&self) -> bool {
        matches!(*self.bare().form, Form::Dice(..) | Form::Modified(..) | Form::List(_) | Form::Each(..))
    }

    pub(crate) fn contains(&self, wanted: &dyn Fn(&Node) -> bool) -> bool {
        wanted(self) || self.form.children().into_iter().any(|child| child.contains(wanted))
    }

    pub(crate) fn has_dice(&self) -> bool {
        self.contains(&|node| matches!(*node.form, Form::Dice(..)))
    }

    /// The items of a list that is written out one by one.
    pub(crate) fn written_items(&self) -> Option<&[Node]> {
        let Form::List(items) = &*self.form else { return None };
        (!items.iter().any(|item| matches!(*item.form, Form::Range(..)))).then_some(items)
    }

    pub(crate) fn whole_number(&self) -> Option<i64> {
        match *self.bare().form {
            Form::Const(Value::Int(number)) => Some(number),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub action: Action,
    pub at: Span,
}

pub(crate) type Block = Vec<Statement>;

#[derive(Debug)]
pub(crate) enum Action {
    Let(Span, Node),
    /// `target = value`, or with an operator `target += value`.
    Assign(Node, Option<Math>, Node),
    /// Each condition with its block, then the `else`.
    If(Vec<(Node, Block)>, Block),
    Repeat {
        times: Option<Node>,
        condition: Option<Node>,
        body: Block,
    },
    For(Loop, Block),
    As(Node, Block),
    Emit(Span, Vec<Node>),
    Do(Node),
    Return(Option<Node>),
    /// `give who condition for 3 rounds`.
    Give {
        who: Node,
        condition: Node,
        rounds: Option<Node>,
    },
    /// `take condition from who`, or `take item from list`.
    Take(Node, Node),
    /// The texts, and the formulas in braces between them.
    Say(Vec<String>, Vec<Node>),
    Break,
    Continue,
    EndTurn,
    EndFight {
        ending: Option<String>,
        winner: Option<Node>,
    },
}

/// A rule file's declarations, by kind.
#[derive(Debug, Default)]
pub(crate) struct File {
    pub summary: String,
    pub uses: Vec<Use>,
    pub stats: Vec<StatLine>,
    pub tracks: Vec<TrackLine>,
    pub measures: Vec<Span>,
    pub down: Vec<Node>,
    pub vitality: Vec<Setting>,
    pub initiative: Vec<Setting>,
    pub simultaneous: bool,
    pub rules: Vec<RuleText>,
    pub handlers: Vec<HandlerText>,
    /// Each `emit` and each `event`, with its number of arguments.
    pub events: Vec<(Span, usize)>,
    /// The tracks that stand for decks, and those that stand for conditions.
    pub decks: Vec<Span>,
    pub conditions: Vec<Span>,
    /// The tracks that stand for lists, with their lengths.
    pub lists: Vec<(Span, usize)>,
    /// Those of them that hold words or rows, with any kind that is given.
    pub word_lists: Vec<(Span, Option<Span>)>,
    /// The names whose items are assigned to.
    pub indexed: Vec<String>,
    pub kinds: Vec<KindText>,
    pub damage: Damage,
}

/// What could not be read of a rule file.
#[derive(Debug, Default)]
pub(crate) struct Damage {
    pub faults: Vec<Diagnostic>,
    /// The stretches that were passed over.
    pub skipped: Vec<Span>,
    /// The names that those may have declared.
    pub lost_names: Vec<String>,
}

impl Damage {
    /// Whether a later mistake may only be a result of this.
    pub(crate) fn explains(&self, fault: &Diagnostic) -> bool {
        fault.span().is_some_and(|at| {
            self.skipped.iter().any(|skipped| skipped.contains(at))
                || self.lost_names.iter().any(|name| name == at.text())
        })
    }
}

/// A `use` line. Whoever links the module loads what it names.
#[derive(Clone, Debug)]
pub struct Use {
    pub name: String,
    /// A path beside the module, and not the name of a built-in one.
    pub is_file: bool,
    pub at: Span,
}

/// How a declaration stands to others of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Default,
    Plain,
    Replace,
    /// Adds to the others.
    Modifier,
}

#[derive(Debug)]
pub(crate) struct StatLine {
    pub name: Span,
    pub layer: Layer,
    pub kind: StatKind,
    /// Whether it is a list of words. Then `kind` is plain, and `words` are those allowed, if it says.
    pub lists_words: bool,
    pub words: Vec<String>,
    /// Whether it is a list of separate rolls. Then `kind` is plain too.
    pub lists_dice: bool,
    /// The kind of the rows that its words name.
    pub rows_of: Option<Span>,
    pub default: Option<Node>,
    pub meaning: String,
}

#[derive(Debug)]
pub(crate) struct TrackLine {
    pub name: Span,
    pub owner: Owner,
    pub start: Node,
}

/// `kind attack { … }`.
#[derive(Debug)]
pub(crate) struct KindText {
    pub name: Span,
    pub fields: Vec<StatLine>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub name: Span,
    /// The `attack` of `blow: attack`.
    pub kind: Option<Span>,
    /// For `blows: list of attack`.
    pub is_list: bool,
}

/// `vitality = …` or `initiative = …`.
#[derive(Debug)]
pub(crate) struct Setting {
    pub name: Span,
    pub layer: Layer,
    pub once: bool,
    pub value: Node,
}

#[derive(Debug)]
pub(crate) struct RuleText {
    pub name: Span,
    pub layer: Layer,
    pub parameters: Vec<Parameter>,
    pub body: Block,
    /// For a `table`, which has no body: what its cells hold.
    pub cells: Option<StatLine>,
    /// Whether it calls `previous`.
    pub wraps: bool,
    /// From the name to the end of the body.
    pub at: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timing {
    /// For the clocks of conditions.
    First,
    Early,
    Plain,
    Late,
}

#[derive(Debug)]
pub(crate) struct HandlerText {
    pub event: Span,
    pub timing: Timing,
    pub parameters: Vec<Parameter>,
    pub even_if_down: bool,
    pub body: Block,
}

impl HandlerText {
    /// The event of `on poisoned ends` is a hidden one of that condition.
    pub(crate) fn event_name(&self) -> String {
        self.event.text().split_whitespace().collect::<Vec<_>>().join(HIDDEN)
    }
}

/// Joins the name of a deck or a condition to that of a part which is written for it.
pub(crate) const HIDDEN: &str = "__";
