//! Draws in lanes: most from a site's window in a few vector passes, and the rest one by one.

use super::code::{Draw, Row};
use super::cohort::Cohort;
use super::int::Int;
use super::kernels::{BLOCK, Block, each, fill, get, is_any_set, list_lanes, map2, set};
use super::machine::Stretch;
use super::rows::{Register, Rows};
use super::series::Batch;
use super::window::{BIAS, Form, GUIDE_BITS, Key, Window};
use super::{Cut, LANES};
use crate::dice::{Hands, Luck, generator};
use crate::tape::{Bits, Kind, Plan, bits, real};

/// Between cohorts, this many rolled hands are thrown away, so that memory does not grow with the fights.
const MAX_HANDS: usize = 200_000;

/// The rows of the scratch: the two words of the latest deal, and each lane's row and entry of a window.
const ROW: usize = 2;
const ENTRY: usize = 3;

type Registers<'a, T> = (&'a [Register<T>], &'a [Register<f64>]);

#[derive(Default)]
pub(super) struct Draws<T: Int> {
    /// One for each of the plan's sites.
    windows: Vec<Window>,
    hands: Hands,
    scratch: Rows<u16>,
    unsettled: Rows<T>,
    list: Vec<u16>,
}

impl<T: Int> Draws<T> {
    /// Keeps the last plan's windows where this one has the same sites, as cells of a sweep mostly do.
    pub(super) fn set_up(&mut self, plan: &Plan) {
        let is_plain = |kind: &Kind| matches!(kind, Kind::Truth | Kind::Whole);
        let mut old = std::mem::take(&mut self.windows);
        old.retain(|window| {
            !window.full && is_plain(&window.site.output) && window.site.inputs.iter().all(is_plain)
        });
        let reused = |site| {
            old.iter().position(|window| window.site.is_same(site)).map(|place| old.swap_remove(place))
        };
        let reused: Vec<_> = plan.sites.iter().map(reused).collect();
        self.windows = reused
            .into_iter()
            .zip(&plan.sites)
            .map(|(old, site)| old.unwrap_or_else(|| Window::new(site)))
            .collect();
        self.hands = Hands::new(plan);
        self.scratch.reshape(4, LANES);
        self.unsettled.reshape(1, LANES);
        self.list.resize(LANES + 8, 0);
    }

    pub(super) fn drop_hands_if_many(&mut self, plan: &Plan) {
        if self.hands.len() > MAX_HANDS {
            self.set_up(plan);
        }
    }

    #[inline(always)]
    pub(super) fn words(&self) -> [&[Block<u16>]; 2] {
        [self.scratch.blocks(0), self.scratch.blocks(1)]
    }

    #[inline(always)]
    pub(super) fn draw(
        &mut self,
        draw: &Draw,
        [into, mask]: [Row; 2],
        (wholes, reals): Registers<T>,
        cohort: &Cohort<T>,
        stretch: Stretch,
        batch: &Batch,
    ) -> Result<(), Cut> {
        let (window, blocks, scratch) =
            (&self.windows[draw.site], stretch.blocks(), self.scratch.registers());
        let (words, rows, entries) =
            (&scratch[usize::from(draw.word.unwrap_or(0))], &scratch[ROW], &scratch[ENTRY]);
        let (mask, unsettled) = (&wholes[mask as usize][..blocks], &self.unsettled.registers()[0]);
        let mut keys = window.sides.iter().zip(&draw.inputs).filter(|(side, _)| side.length > 0).map(
            |(side, &input)| {
                (&wholes[input as usize][..blocks], T::try_from(side.low).unwrap_or_default(), side.length)
            },
        );
        match keys.next() {
            Some((input, low, length)) => map2(rows, input, input, |input, _| input.above(low).min(length)),
            None => fill(&rows[..blocks], 0),
        }
        for (input, low, length) in keys {
            map2(rows, rows, input, |row, input| row * (length + 1) + input.above(low).min(length));
        }
        let any_unsettled = if window.site.output == Kind::Real {
            fill(&reals[into as usize], 0.0);
            map2(unsettled, mask, mask, |mask, _| mask);
            true
        } else {
            if window.form == Form::Guide {
                guide(&window.table, rows, words, list_lanes(mask, true, &mut self.list), entries);
            } else {
                batch.isa.look_up(&window.table, &rows[..blocks], entries);
            }
            let lanes = ([&wholes[into as usize], unsettled], [entries, words], mask);
            if window.form == Form::Threshold {
                // An edge of 0 is kept as 1, so the word below an edge is in doubt too.
                decode(lanes, |edge, word| {
                    (T::mask(word > edge), (edge.wrapping_sub(word) <= 1) | (edge == 0))
                })
            } else {
                decode(lanes, |entry, _| (T::from((entry ^ BIAS) as i16) & T::mask(entry != 0), entry == 0))
            }
        };
        if any_unsettled {
            self.settle(draw, into, (wholes, reals), cohort, stretch, batch.plan)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn settle(
        &mut self,
        draw: &Draw,
        into: Row,
        (wholes, reals): Registers<T>,
        cohort: &Cohort<T>,
        stretch: Stretch,
        plan: &Plan,
    ) -> Result<(), Cut> {
        let (site, window, half) =
            (&plan.sites[draw.site], &mut self.windows[draw.site], draw.word.unwrap_or(0));
        let (rows, words) = (self.scratch.row(ROW as Row), self.scratch.row(half.into()));
        for &lane in list_lanes(&self.unsettled.blocks(0)[..stretch.blocks()], true, &mut self.list) {
            let lane = usize::from(lane);
            if lane >= stretch.fights {
                break;
            }
            let whole = |row: Row| &wholes[row as usize].as_flattened()[lane];
            let fraction = |row: Row| &reals[row as usize].as_flattened()[lane];
            let luck = Luck {
                word: words[lane].get(),
                half,
                generator: || generator(cohort.state(stretch.first + lane)),
            };
            let outcome = if let Some((key, choices)) = window.at_row(rows[lane].get()) {
                site.draw(choices, key, luck, &mut self.hands)?
            } else {
                let input = |(&kind, &row): (&Kind, &Row)| match kind {
                    Kind::Real => bits(fraction(row).get()),
                    Kind::Truth => Bits::from(whole(row).get() != T::ZERO),
                    _ => whole(row).get().into(),
                };
                let key: Key = site.inputs.iter().zip(&draw.inputs).map(input).collect();
                let choices = window.choices(&key, site, &mut self.hands)?;
                site.draw(choices, &key, luck, &mut self.hands)?
            };
            match site.output {
                Kind::Real => fraction(into).set(real(outcome)),
                Kind::Truth => whole(into).set(T::mask(outcome != 0)),
                _ => whole(into).set(T::try_from(outcome).map_err(|_| Cut::Outgrown)?),
            }
        }
        window.tidy();
        Ok(())
    }
}

/// Fetches the entry for each of the lanes. Loads go one at a time, so idle lanes are skipped.
#[inline(always)]
fn guide(table: &[u16], rows: &Register<u16>, words: &Register<u16>, lanes: &[u16], entries: &Register<u16>) {
    let (rows, words, entries) = (rows.as_flattened(), words.as_flattened(), entries.as_flattened());
    for lane in lanes.iter().map(|&lane| usize::from(lane) % LANES) {
        let (row, word) = (usize::from(rows[lane].get()), usize::from(words[lane].get()));
        entries[lane].set(table[row << GUIDE_BITS | word >> (16 - GUIDE_BITS)]);
    }
}

/// Reads each lane's entry and word as an outcome, and whether it is in doubt. Gives whether any is.
#[inline(always)]
fn decode<T: Int>(
    ([into, unsettled], [entries, words], mask): ([&Register<T>; 2], [&Register<u16>; 2], &[Block<T>]),
    read: impl Fn(u16, u16) -> (T, bool),
) -> bool {
    let mut any = [T::ZERO; BLOCK];
    for (block, mask) in mask.iter().enumerate().take(LANES / BLOCK) {
        let (entries, words, mask) = (get(&entries[block]), get(&words[block]), get(mask));
        let in_doubt = each(|lane| T::mask(read(entries[lane], words[lane]).1) & mask[lane]);
        set(&into[block], each(|lane| read(entries[lane], words[lane]).0 & mask[lane]));
        set(&unsettled[block], in_doubt);
        any = each(|lane| any[lane] | in_doubt[lane]);
    }
    is_any_set(any)
}
