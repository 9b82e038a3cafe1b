//! Lowers a draw to a multiplication or one look-up, with a call for the few words that neither settles.

use quintain_dice::{Op, PoolOp, Term, Value as Constant};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::specialise::Specialiser;
use super::tables::DrawTable;
use crate::dice::{Salt, Site, Specialised};
use crate::ir::{
    Array, BitOp, Draw, FALSE, Inst, Interval, Kind, NoteId, ONE, Request, Role, SiteId, Ty, Value, WholeOp,
    ZERO,
};

/// The most entries of a table that has a row for every set of inputs, of one that has not, and of them all.
const WHOLE_TABLE: u64 = 1 << 18;
const SHARED_TABLE: u64 = 1 << 16;
const ALL_TABLES: u32 = 1 << 24;

/// The most faces of a die that is rolled by a multiplication.
const EVEN_FACES: i64 = 2_000;

/// How many values an input of unknown range is taken to have.
const USUAL_SPREAD: u64 = 19;

#[derive(Default)]
pub(super) struct DrawTables {
    pub all: Vec<DrawTable>,
    pub entries: u32,
    by_inputs: FxHashMap<(SiteId, SmallVec<[Interval; 4]>), u32>,
}

/// A draw as the host is asked for it.
struct Asked {
    site: SiteId,
    inputs: SmallVec<[Value; 4]>,
    luck: [Value; 2],
    told: Option<(NoteId, Value)>,
}

/// The faces of a site that gives the number on one plain die, and not the die as a pool.
fn plain_die(site: &Site) -> Option<i64> {
    faces_of(&site.term).filter(|_| site.output == Kind::Whole)
}

fn faces_of(term: &Term) -> Option<i64> {
    match term {
        Term::Call(Op::Pool(PoolOp::Sum), parts) => faces_of(&parts[0]),
        Term::Call(Op::Pool(PoolOp::Dice), parts) => match parts[..] {
            [Term::Const(Constant::Int(1)), Term::Const(Constant::Int(faces @ 1..=EVEN_FACES))] => {
                Some(faces)
            }
            _ => None,
        },
        _ => None,
    }
}

impl Specialiser<'_, '_> {
    pub(super) fn draw(&mut self, draw: &Draw) -> Value {
        let inputs: SmallVec<[_; 4]> = draw.inputs.iter().map(|&input| self.get(input)).collect();
        let (site, told) =
            (&self.plan.code.sites[draw.site], draw.told.map(|(note, who)| (note, self.get(who))));
        let mut sites = std::mem::take(&mut self.ir.sites);
        let specialised = sites.specialise(site, &inputs, &mut self.ir, &mut self.hands);
        self.ir.sites = sites;
        let (site, inputs) = match specialised {
            Specialised::Constant(value) => return value,
            Specialised::Site(site, inputs) => (site, inputs),
        };
        let asked = Asked { site, inputs, luck: self.salted(draw.salt), told };
        if told.is_some() {
            self.ask_host(&asked, None)
        } else if let Some(faces) = plain_die(&self.ir.sites[site]) {
            let faces = self.ir.int(faces);
            self.even(&asked, faces, 1)
        } else if let Some(table) = self.table_for(&asked) {
            self.look_up(&asked, table)
        } else {
            self.ask_host(&asked, None)
        }
    }

    pub(super) fn lot(&mut self, count: Value, salt: Salt) -> Value {
        if self.ir.range(count).high <= 1 {
            return ZERO;
        }
        let asked = Asked {
            site: self.ir.sites.add(Site::lot().clone()),
            inputs: [count][..].into(),
            luck: self.salted(salt),
            told: None,
        };
        if self.ir.range(count).high <= EVEN_FACES {
            self.even(&asked, count, 0)
        } else {
            self.ask_host(&asked, None)
        }
    }

    fn reach(&self, asked: &Asked) -> (Ty, Interval) {
        let site = &self.ir.sites[asked.site];
        (site.output.ty(), site.reach(asked.inputs.iter().map(|&input| self.ir.range(input))))
    }

    fn ask_host(&mut self, asked: &Asked, table: Option<u32>) -> Value {
        let (who, (ty, range)) = (asked.told.map_or(ZERO, |(_, who)| who), self.reach(asked));
        let arguments = asked.luck.into_iter().chain([who]).chain(asked.inputs.iter().copied()).collect();
        self.call(
            Request::Draw { site: asked.site, table, told: asked.told.map(|(note, _)| note) },
            arguments,
            ty,
            range,
        )
    }

    /// The quick outcome, unless there is doubt.
    fn settle(&mut self, asked: &Asked, table: Option<u32>, quick: Value, doubts: &[Value]) -> Value {
        let (ty, range) = self.reach(asked);
        let outcome = self.ir.local(1, ty, range);
        let doubt = doubts.iter().fold(FALSE, |any, &doubt| self.ir.or(any, doubt));
        self.ir.push(Inst::Declare(outcome));
        self.ir.push(Inst::Store { array: outcome, row: ONE, value: quick });
        self.seldom(doubt, |this| {
            let value = this.ask_host(asked, table);
            this.ir.push(Inst::Store { array: outcome, row: ONE, value });
        });
        let into = self.ir.pinned(ty, range);
        self.ir.push(Inst::Load { into, array: outcome, row: ONE });
        self.ir.settled(into)
    }

    /// Some of the word's bits, counting from its lowest.
    fn bits_of_word(&mut self, asked: &Asked, from: u32, count: u32) -> Value {
        let sum = self.ir.bit(BitOp::Plus, asked.luck[0], asked.luck[1]);
        let lowered = self.bit_by(BitOp::ShiftRight, sum, (16 + from).into());
        self.bit_by(BitOp::And, lowered, (1 << count) - 1)
    }

    /// Outcomes that count up from `first`, and are equally likely.
    fn even(&mut self, asked: &Asked, faces: Value, first: i64) -> Value {
        let word = self.bits_of_word(asked, 0, 16);
        let scaled = self.ir.bit(BitOp::Times, word, faces);
        let (face, next) =
            (self.bit_by(BitOp::ShiftRight, scaled, 16), self.ir.bit(BitOp::Plus, scaled, faces));
        // The word may hold an edge, or lie beside one that rounding has moved.
        let past_edge = self.bit_by(BitOp::And, next, 0xffff);
        let (is_clear, quick) = (self.ir.less(faces, past_edge), self.bit_by(BitOp::Plus, face, first));
        let doubt = self.ir.not(is_clear);
        self.settle(asked, None, quick, &[doubt])
    }

    fn table_for(&mut self, asked: &Asked) -> Option<u32> {
        let site = &self.ir.sites[asked.site];
        (site.has_tables && site.output != Kind::Real && self.tables.entries < ALL_TABLES).then_some(())?;
        let key = (asked.site, asked.inputs.iter().map(|&input| self.ir.range(input)).collect());
        if let Some(&known) = self.tables.by_inputs.get(&key) {
            return Some(known);
        }
        let guide_bits = if site.random && site.output != Kind::Truth { 8 } else { 0 };
        let needed = key.1.iter().fold(1u64, |rows, range| rows.saturating_mul(range.count()));
        let is_whole = needed <= WHOLE_TABLE >> guide_bits;
        let rows = if is_whole { needed.next_power_of_two() } else { (SHARED_TABLE >> guide_bits).min(4096) };
        let spreads = key
            .1
            .iter()
            .map(|range| if is_whole { range.count() } else { range.count().min(USUAL_SPREAD) } as i64);
        let strides = spreads
            .scan(1i64, |stride, spread| Some(std::mem::replace(stride, stride.wrapping_mul(spread))))
            .collect();
        let tag = Array {
            name: "$tags".into(),
            rows: rows as i64,
            kind: Kind::Whole,
            role: Role::Local,
            range: Interval::ALL,
        };
        let tags = asked.inputs.iter().filter(|_| !is_whole).map(|_| self.ir.array(tag.clone())).collect();
        self.tables.all.push(DrawTable {
            first: self.tables.entries,
            rows: rows as u32,
            guide_bits,
            strides,
            tags,
        });
        self.tables.entries += (rows as u32) << guide_bits;
        Some(*self.tables.by_inputs.entry(key).or_insert(self.tables.all.len() as u32 - 1))
    }

    fn look_up(&mut self, asked: &Asked, number: u32) -> Value {
        let (table, is_random) = (self.tables.all[number as usize].clone(), self.ir.sites[asked.site].random);
        let as_whole = |this: &mut Self, input| {
            if this.ir.ty(input) == Ty::Truth { this.ir.when(input, 1) } else { input }
        };
        let inputs: SmallVec<[_; 4]> = asked.inputs.iter().map(|&input| as_whole(self, input)).collect();
        let row = inputs.iter().zip(&table.strides).fold(ZERO, |row, (&input, &stride)| {
            let part = self.bit_by(BitOp::Times, input, stride);
            self.ir.bit(BitOp::Plus, row, part)
        });
        let (rest, mut index) =
            (table.rest_bits(), self.bit_by(BitOp::ShiftLeft, row, table.guide_bits.into()));
        if table.guide_bits > 0 {
            let run = self.bits_of_word(asked, rest, table.guide_bits);
            index = self.ir.bit(BitOp::Plus, index, run);
        }
        let entry = self.ir.pinned(Ty::Whole, Interval::new(0, u32::MAX.into()));
        self.ir.push(Inst::Entry {
            into: entry,
            first: table.first,
            mask: (table.rows << table.guide_bits) - 1,
            index,
        });
        let (mut sum, mut doubts) = (entry, vec![self.ir.equal(entry, ZERO)]);
        if is_random {
            let (left, edge) = (self.bits_of_word(asked, 0, rest), (2 << rest) - 1);
            sum = self.ir.add(entry, left);
            let carrying = self.bit_by(BitOp::And, sum, edge);
            doubts.push(self.ir.is(carrying, edge));
        }
        for (&tags, &input) in table.tags.iter().zip(&inputs) {
            let row = self.bit_by(BitOp::And, row, (table.rows - 1).into());
            let tag = self.ir.load_afresh(tags, row);
            let is_same = self.ir.whole(WholeOp::Equal, tag, input);
            doubts.push(self.ir.not(is_same));
        }
        let quick = if self.ir.sites[asked.site].output == Kind::Truth {
            let least_true = self.ir.int((table.bias() + 1) << (rest + 1));
            let is_false = self.ir.less(sum, least_true);
            self.ir.not(is_false)
        } else {
            let biased = self.bit_by(BitOp::ShiftRight, sum, (rest + 1).into());
            self.bit_by(BitOp::Plus, biased, -table.bias())
        };
        self.settle(asked, Some(number), quick, &doubts)
    }
}
