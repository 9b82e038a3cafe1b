//! The sites of some code, each kept once, and the simpler sites that known inputs make of them.

use std::ops::Deref;
use std::sync::LazyLock;

use quintain_dice::{Math, PoolOp, Term};
use quintain_lang::{Source, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Hands, Site, constant};
use crate::ssa::{Graph, Kind, SiteId, Value};

#[derive(Debug, Default)]
pub(crate) struct Sites {
    all: Vec<Site>,
    by_term: FxHashMap<Term, SmallVec<[SiteId; 2]>>,
}

pub(crate) enum Specialised {
    Constant(Value),
    Site(SiteId, SmallVec<[Value; 4]>),
}

impl Deref for Sites {
    type Target = Vec<Site>;

    fn deref(&self) -> &Vec<Site> {
        &self.all
    }
}

impl Site {
    /// The site of a term, with its inputs numbered in the order met, and what those were numbered before.
    pub(crate) fn of(
        term: &Term,
        kind: impl Fn(u32) -> Kind,
        output: Kind,
        at: &Span,
    ) -> (Self, SmallVec<[u32; 4]>) {
        let mut used = SmallVec::<[u32; 4]>::new();
        let term = term.map_inputs(&mut |input| {
            if !used.contains(&input) {
                used.push(input);
            }
            Term::Input(used.iter().take_while(|&&earlier| earlier != input).count() as u32)
        });
        (Self::new(term, used.iter().map(|&input| kind(input)).collect(), output, at), used)
    }

    /// One of `0..count`, where the count is its input.
    pub(crate) fn lot() -> &'static Self {
        static LOT: LazyLock<Site> = LazyLock::new(|| {
            let die = Term::pool(PoolOp::Dice, [Term::whole(1), Term::Input(0)]);
            Site::unwritten(Term::math(Math::Subtract, [die, Term::whole(1)]), vec![Kind::Whole], Kind::Whole)
        });
        &LOT
    }

    /// Whether a lot of 2 comes to 1.
    pub(crate) fn coin() -> &'static Self {
        static COIN: LazyLock<Site> = LazyLock::new(|| {
            let die = Term::pool(PoolOp::Dice, [Term::whole(1), Term::whole(2)]);
            Site::unwritten(Term::math(Math::Greater, [die, Term::whole(1)]), Vec::new(), Kind::Truth)
        });
        &COIN
    }

    fn unwritten(term: Term, inputs: Vec<Kind>, output: Kind) -> Self {
        Self::new(term, inputs, output, &Span::whole(&Source::new("a drawing of lots", "")))
    }
}

impl Sites {
    pub(crate) fn add(&mut self, site: Site) -> SiteId {
        let alike = self.by_term.entry(site.term.clone()).or_default();
        alike.iter().copied().find(|&known| self.all[known].is_same(&site)).unwrap_or_else(|| {
            alike.push(SiteId::new(self.all.len()));
            self.all.push(site);
            SiteId::new(self.all.len() - 1)
        })
    }

    /// Adds a site with its constant inputs written in. Its draws stay the same: in the end the same term is solved.
    pub(crate) fn specialise(
        &mut self,
        site: &Site,
        inputs: &[Value],
        graph: &mut Graph,
        hands: &mut Hands,
    ) -> Specialised {
        let (mut constants, mut rest) = (Vec::new(), SmallVec::<[usize; 4]>::new());
        let mut places = SmallVec::<[Result<u32, u32>; 4]>::new();
        for (place, (&input, &kind)) in inputs.iter().zip(&site.inputs).enumerate() {
            let input = graph.settled(input);
            places.push(match graph.constant(input) {
                Some(bits) => (constants.push(hands.decode(kind, bits)), Ok(constants.len() as u32 - 1)).1,
                None => (rest.push(place), Err(rest.len() as u32 - 1)).1,
            });
        }
        if constants.is_empty() {
            return Specialised::Site(self.add(site.clone()), inputs.into());
        }
        // The constants are numbered first, since only the first inputs can be given.
        let given = constants.len() as u32;
        let term = site
            .term
            .map_inputs(&mut |input| Term::Input(places[input as usize].unwrap_or_else(|rest| given + rest)));
        let term = term.with_inputs(&constants);
        if let Some(value) = constant(&term).filter(|_| site.output != Kind::Hand) {
            return Specialised::Constant(graph.literal(site.output.ty(), hands.encode(site.output, &value)));
        }
        let place = |input: u32| rest[(input - given) as usize];
        let (simpler, used) = Site::of(&term, |input| site.inputs[place(input)], site.output, &site.at);
        let site = self.add(Site { has_tables: site.has_tables, ..simpler });
        Specialised::Site(site, used.into_iter().map(|input| inputs[place(input)]).collect())
    }
}
