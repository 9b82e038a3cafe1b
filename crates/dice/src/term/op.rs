//! The operations on pools.

use crate::{Math, Op, Shape, Term};

/// Makes, changes or reads a pool. The engine passes these through without looking inside.
///
/// A [`Math`] in a variant is a comparison of each face with the operand `n`. Where a pool is wanted, a
/// list is its items thrown together, a whole number is one die that shows it, and 0 is no dice. `Count` and
/// `Filter` also compare a word with the words of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PoolOp {
    /// `(count, sides)`.
    Dice,
    /// `(count, face, face, …)`. A list among the faces gives all of its items.
    Custom,
    /// `(count, face, weight, face, weight, …)`.
    Weighted,
    /// The same with words, or lists of them, for faces. Gives every word that comes up, as a sorted list.
    Symbols,
    /// `(p)`: true with that chance.
    Chance,
    /// `(card, copies, card, copies, …)`: the list of all the cards. A list among them gives all of its items.
    Deck,
    /// `(deck, count)`: cards drawn without replacement. Numbers make a pool, and words a sorted list.
    Draw,
    /// `(deck)`: one card, as it is.
    Card,
    /// `(roll, roll, …)`: all their words, as a sorted list.
    Gather,
    /// `(roll, word, word)`: its words, less as many pairs of those two as it has.
    CancelSymbols,
    /// `(words)`: a list of words as one word, with commas between, which a fight can keep as a number.
    Pack,
    /// `(word)`: the reverse.
    Unpack,
    /// `(list, place)`: as [`Op::Item`], but known to give a word, whatever is known of the list.
    NthWord,
    /// `(count, roll)`: a pool of the totals of that many separate rolls.
    Rolls,
    /// `(pool, amount)`: adds the one amount to every die.
    AddEach,
    /// `(pool, how many)`.
    Keep(Rank),
    /// `(pool, n)`: the dice that pass.
    Filter(Math),
    /// `(pool)` on the top face or `(pool, n)`, and then the cap if there is one.
    Explode {
        same_die: bool,
        on: Option<Math>,
        cap: Cap,
    },
    /// `(pool, n)`.
    Reroll {
        once: bool,
        on: Math,
    },
    /// `(roll, n)`: the first total of the roll that passes.
    Until(Math),
    /// `(attempt)`, a list of whether to stop and a roll, which is made until it says stop. Gives the last
    /// roll, or the total of them all.
    Retry {
        adds: bool,
    },
    /// `(pool, die)`: faces thrown earlier, as dice that can be thrown again. See [`crate::Term::die`].
    Thrown,
    /// The sum of one pool, list or number.
    Sum,
    /// The dice in one pool. In a list, a pool counts for its dice and anything else for one.
    Size,
    /// `(pool, n)`: how many dice pass.
    Count(Math),
    /// `(pool)`: its top face, or 0 if it is empty.
    Highest,
    Lowest,
    /// `(pool, place)`, counting from 1; 0 if there are too few dice.
    NthHighest,
    NthLowest,
    /// `(pool)`: its faces as a list, highest first.
    Faces,
    /// `(pool)`: the most dice that show one face.
    LargestSet,
    /// `(pool)`: the dice of the largest set of two or more, the higher face taking a tie.
    BestSet,
    /// `(pool)`: a pool of the sizes of its sets of two or more.
    Sets,
    /// `(pool)`: the dice that match another.
    Matched,
    /// `(pool)`: one die of each face shown.
    Unique,
    /// `(pool)`: the most faces in a row.
    LongestRun,
    /// `(attack, defence)`, and then the lead if it is [`Lead::Given`]. Both are paired off from the top.
    Pair {
        score: Score,
        lead: Lead,
        spare: Spare,
    },
    /// `(pool, against)`: what is left of the first when equal faces cancel one for one.
    Cancel,
    /// `(attack, defence)`: what is left of the first when each defender removes the best die it can.
    Block {
        attacker_takes_ties: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rank {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// What bounds the extra rolls of an explosion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cap {
    None,
    /// So many for each die of the pool.
    Depth,
    /// So many for the whole pool.
    Limit,
}

/// What a pairing gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// The attacking dice that win, as a pool.
    Winners,
    /// Their sum.
    Faces,
    /// Their number.
    Wins,
    /// The sum of what they win by.
    Margins,
}

/// How much higher than its partner an attacking die must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lead {
    /// The defender takes ties.
    One,
    /// The attacker takes ties.
    Zero,
    Given,
}

/// What becomes of an attacking die with no partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spare {
    /// It faces a 0.
    Unopposed,
    Ignored,
}

impl PoolOp {
    /// Whether it throws single dice afresh, and so needs to know the die behind each face.
    pub fn rolls_again(self) -> bool {
        matches!(self, Self::Explode { .. } | Self::Reroll { .. })
    }

    /// Whether it makes a new roll, from operands that may all be known.
    pub fn is_fresh_roll(self) -> bool {
        use PoolOp::{Card, Chance, Custom, Dice, Draw, Symbols, Weighted};
        matches!(self, Dice | Custom | Weighted | Symbols | Chance | Draw | Card)
    }

    /// Whether it works on the whole values of its operands, and never die by die.
    pub(crate) fn takes_values(self) -> bool {
        use PoolOp::{CancelSymbols, Card, Chance, Deck, Gather, NthWord, Pack, Symbols, Unpack};
        matches!(self, Symbols | Chance | Deck | Card | Gather | CancelSymbols | Pack | Unpack | NthWord)
    }

    /// How many of the first operands are read die by die. The rest are numbers.
    pub fn pools(self) -> usize {
        match self {
            Self::Dice | Self::Custom | Self::Rolls | Self::Until(_) | Self::Retry { .. } => 0,
            Self::Weighted | Self::Symbols | Self::Chance | Self::Deck => 0,
            Self::Pair { .. } | Self::Cancel | Self::Block { .. } => 2,
            _ => 1,
        }
    }

    /// Whether the operand that describes its die is a number of sides, and not one of its faces.
    pub(crate) fn is_numbered(self, die: &Term) -> bool {
        self == Self::Dice || (self == Self::Thrown && !matches!(die, Term::Call(Op::List, _)))
    }

    pub(crate) fn accepts(self, operands: usize) -> bool {
        let numbers = match self {
            Self::Custom => return operands >= 2,
            Self::Weighted | Self::Symbols => return operands >= 3 && operands % 2 == 1,
            Self::Deck => return operands >= 2 && operands.is_multiple_of(2),
            Self::Gather => return operands >= 1,
            Self::Chance | Self::Draw | Self::NthWord => 1,
            Self::Dice | Self::Rolls | Self::Until(_) | Self::CancelSymbols => 2,
            Self::AddEach | Self::Keep(_) | Self::Filter(_) | Self::Reroll { .. } | Self::Count(_) => 1,
            Self::NthHighest | Self::NthLowest | Self::Pair { lead: Lead::Given, .. } => 1,
            Self::Retry { .. } | Self::Thrown => 1,
            Self::Explode { on, cap, .. } => usize::from(on.is_some()) + usize::from(cap != Cap::None),
            _ => 0,
        };
        operands == self.pools() + numbers
    }

    /// The operand that is worked out many times over.
    pub fn repeats(self) -> Option<usize> {
        match self {
            Self::Until(_) | Self::Retry { .. } => Some(0),
            Self::Rolls => Some(1),
            _ => None,
        }
    }

    /// What it gives from whole numbers. `Sum`, `Until`, `Highest` and `Lowest` also take reals, and `Retry`
    /// may give a pool.
    pub fn shape(self) -> Shape {
        match self {
            Self::Faces | Self::Symbols | Self::Deck | Self::Gather | Self::CancelSymbols => Shape::List,
            Self::Chance => Shape::Truth,
            Self::Card => Shape::Whole,
            Self::NthWord | Self::Pack => Shape::Word,
            Self::Unpack => Shape::List,
            Self::Pair { score: Score::Winners, .. } => Shape::Pool,
            Self::Sum | Self::Size | Self::Count(_) | Self::Until(_) | Self::Pair { .. } => Shape::Whole,
            Self::Highest | Self::Lowest | Self::NthHighest | Self::NthLowest => Shape::Whole,
            Self::LargestSet | Self::LongestRun | Self::Retry { .. } => Shape::Whole,
            _ => Shape::Pool,
        }
    }
}

impl Rank {
    /// The places that stay among `dice` dice, counting from 0 at the highest.
    pub(crate) fn places(self, how_many: usize, dice: usize) -> std::ops::Range<usize> {
        let how_many = how_many.min(dice);
        match self {
            Self::KeepHighest => 0..how_many,
            Self::KeepLowest => dice - how_many..dice,
            Self::DropHighest => how_many..dice,
            Self::DropLowest => 0..dice - how_many,
        }
    }
}
