//! Pools as a network of streams. At each face, a stream carries the number of its dice that show it.

use super::bags::Bag;
use super::readers::{Reader, Scores};
use super::{ranks, sweep};
use crate::exact::spread::{self, Spread};
use crate::exact::work::Work;
use crate::{DiceError, Rank, Spare, Value};

/// A place in [`Plan::streams`]. A stream reads only earlier ones.
pub(crate) type StreamId = usize;

pub(crate) enum Stream {
    Dice(Vec<Bag>),
    /// So many cards from a deck, which is its faces in ascending order, each with its copies.
    Cards(usize, Spread),
    Together(Vec<StreamId>),
    Keep(StreamId, Rank, usize),
    /// Only these faces, in ascending order.
    Filter(StreamId, Vec<i64>),
    Matched(StreamId),
    Unique(StreamId),
    Winners(StreamId, StreamId, Pairing),
    Cancel(StreamId, StreamId),
    Block {
        attack: StreamId,
        defence: StreamId,
        attacker_takes_ties: bool,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Pairing {
    pub(crate) attacker_takes_ties: bool,
    /// The lowest face that wins without a partner.
    pub(crate) spare_wins_from: i64,
}

impl Pairing {
    pub(crate) fn new(lead: i64, spare: Spare) -> Self {
        Self {
            attacker_takes_ties: lead == 0,
            spare_wins_from: if spare == Spare::Ignored { i64::MAX } else { lead },
        }
    }
}

impl Stream {
    /// The streams whose dice may pass into this one.
    fn feeds(&self) -> &[StreamId] {
        match self {
            Self::Dice(_) | Self::Cards(..) => &[],
            Self::Together(all) => all,
            Self::Keep(from, ..) | Self::Filter(from, _) | Self::Matched(from) | Self::Unique(from) => {
                std::slice::from_ref(from)
            }
            Self::Winners(from, ..) | Self::Cancel(from, _) | Self::Block { attack: from, .. } => {
                std::slice::from_ref(from)
            }
        }
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = StreamId> {
        let against = match *self {
            Self::Winners(_, defence, _) | Self::Cancel(_, defence) | Self::Block { defence, .. } => {
                Some(defence)
            }
            _ => None,
        };
        self.feeds().iter().copied().chain(against)
    }
}

/// What is known of a stream before any die is thrown.
#[derive(Clone, Copy)]
struct Facts {
    /// It is read in several places, so it must stay as it is.
    shared: bool,
    /// At each face, the number of its dice still to come is known.
    counts_ahead: bool,
    most_dice: usize,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) streams: Vec<Stream>,
    facts: Vec<Facts>,
}

impl Plan {
    pub(crate) fn push(&mut self, stream: Stream) -> StreamId {
        let fed = || stream.feeds().iter().map(|&from| self.facts[from]);
        let counts_ahead =
            matches!(stream, Stream::Dice(_) | Stream::Cards(..) | Stream::Together(_) | Stream::Keep(..))
                && fed().all(|facts| facts.counts_ahead);
        let most_dice = match &stream {
            Stream::Dice(bags) => bags.iter().map(Bag::most).sum(),
            Stream::Cards(count, _) => *count,
            _ => fed().fold(0usize, |sum, facts| sum.saturating_add(facts.most_dice)),
        };
        self.facts.push(Facts { shared: false, counts_ahead, most_dice });
        self.streams.push(stream);
        self.streams.len() - 1
    }

    pub(crate) fn share(&mut self, id: StreamId) {
        self.facts[id].shared = true;
    }

    pub(crate) fn counts_ahead(&self, id: StreamId) -> bool {
        self.facts[id].counts_ahead
    }

    pub(crate) fn most_dice(&self, id: StreamId) -> usize {
        self.facts[id].most_dice
    }

    /// Takes out the bags of a stream that is nothing but dice, and that nothing else reads.
    pub(crate) fn take(&mut self, id: StreamId) -> Option<Vec<Bag>> {
        match &mut self.streams[id] {
            Stream::Dice(bags) if !self.facts[id].shared => Some(std::mem::take(bags)),
            _ => None,
        }
    }

    /// Adds to every face at the source, if nothing else would be changed by that.
    pub(crate) fn shift(&mut self, mut id: StreamId, by: i64) -> bool {
        while !self.facts[id].shared {
            match &mut self.streams[id] {
                Stream::Keep(from, ..) => id = *from,
                Stream::Dice(bags) => {
                    for bag in bags {
                        bag.kinds.iter_mut().flatten().for_each(|outcome| outcome.0 += by);
                        bag.plain = None;
                    }
                    return true;
                }
                _ => break,
            }
        }
        false
    }

    /// The faces that may come down a stream, in ascending order.
    pub(crate) fn faces(&self, id: StreamId, work: &mut Work) -> Result<Vec<i64>, DiceError> {
        let mut faces = Vec::new();
        match &self.streams[id] {
            Stream::Dice(bags) => {
                faces.extend(bags.iter().flat_map(|bag| &bag.kinds).flatten().map(|face| face.0))
            }
            Stream::Cards(_, deck) => faces.extend(deck.iter().map(|card| card.0)),
            Stream::Filter(_, passing) => faces.extend(passing),
            stream => {
                for &from in stream.feeds() {
                    faces.extend(self.faces(from, work)?);
                }
            }
        }
        work.spend(faces.len() + 10, 5)?;
        faces.sort_unstable();
        faces.dedup();
        Ok(faces)
    }

    /// What the readers come to: a plain value for one reader, and a list for several.
    pub(crate) fn solve(&self, readers: &[Reader], work: &mut Work) -> Result<Vec<(Value, f64)>, DiceError> {
        if let [Reader::Sum(stream, scores)] = readers
            && let Some(total) = self.direct_total(*stream, scores, work)?
        {
            return Ok(spread::to_values(total));
        }
        sweep::run(self, readers, work)
    }

    fn simple(&self, id: StreamId) -> Option<(usize, &Spread)> {
        match &self.streams[id] {
            Stream::Dice(bags) if bags.len() == 1 => bags[0].simple(),
            _ => None,
        }
    }

    /// The like dice behind a chain of keeps and drops, and the places among them that stay.
    fn window(&self, id: StreamId) -> Option<((usize, &Spread), std::ops::Range<usize>)> {
        let Stream::Keep(from, rank, how_many) = self.streams[id] else {
            return self.simple(id).map(|dice| (dice, 0..dice.0));
        };
        let (dice, before) = self.window(from)?;
        let places = rank.places(how_many, before.len());
        Some((dice, before.start + places.start..before.start + places.end))
    }

    /// The total by a way that needs no general sweep, if there is one.
    fn direct_total(
        &self,
        id: StreamId,
        scores: &Scores,
        work: &mut Work,
    ) -> Result<Option<Spread>, DiceError> {
        let score = |face| scores.of(face);
        match &self.streams[id] {
            Stream::Dice(bags) => {
                let mut totals = bags.iter();
                let first = totals.next().map_or(Ok(spread::certain(0)), |bag| bag.total(&score, work))?;
                totals
                    .try_fold(first, |sum, bag| spread::add(&sum, &bag.total(&score, work)?, work))
                    .map(Some)
            }
            Stream::Keep(..) => {
                self.window(id).map_or(Ok(None), |(dice, places)| ranks::kept(dice, places, scores, work))
            }
            // A pool held against itself is not two separate throws.
            &Stream::Winners(attack, defence, pairing) if attack != defence => {
                match (self.simple(attack), self.simple(defence)) {
                    (Some(attack), Some(defence)) => ranks::paired(attack, defence, pairing, scores, work),
                    _ => Ok(None),
                }
            }
            _ => Ok(None),
        }
    }
}
