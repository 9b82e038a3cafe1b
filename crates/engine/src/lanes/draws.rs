//! Draws in lanes: most from a site's window in a few vector passes, and the rest one by one.

use super::code::{Draw, Row};
use super::cohort::Cohort;
use super::int::Int;
use super::kernels::{any, list_lanes};
use super::machine::Stretch;
use super::rows::Rows;
use super::series::Batch;
use super::window::{BIAS, Form, GUIDE_BITS, Key, Window};
use super::{Cut, GRAIN, LANES};
use crate::dice::{Hands, Luck, generator};
use crate::tape::{Bits, Kind, Plan, bits, real};

/// Between cohorts, this many rolled hands are thrown away, so that memory does not grow with the fights.
const MAX_HANDS: usize = 200_000;

#[derive(Default)]
pub(super) struct Draws<T> {
    /// The two words of the latest deal.
    pub words: Rows<u16>,
    /// One for each of the plan's sites.
    windows: Vec<Window>,
    hands: Hands,
    /// Each lane's row of the window, and its entry.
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
        self.words.reshape(2, LANES);
        self.scratch.reshape(2, LANES);
        self.unsettled.reshape(1, LANES);
        self.list.resize(LANES + 8, 0);
    }

    pub(super) fn drop_hands_if_many(&mut self, plan: &Plan) {
        if self.hands.len() > MAX_HANDS {
            self.set_up(plan);
        }
    }

    #[inline(always)]
    pub(super) fn draw(
        &mut self,
        draw: &Draw,
        (into, mask): (Row, Row),
        (wholes, reals): (&mut Rows<T>, &mut Rows<f64>),
        cohort: &Cohort<T>,
        stretch: Stretch,
        batch: &Batch,
    ) -> Result<(), Cut> {
        let (window, width) = (&self.windows[draw.site], stretch.width());
        let [rows, entries] = self.scratch.first_mut().map(|row| &mut row[..width]);
        let (words, unsettled) = (
            &self.words.row(draw.word.unwrap_or(0).into())[..width],
            &mut self.unsettled.row_mut(0)[..width],
        );
        rows.fill(0);
        for (side, &input) in window.sides.iter().zip(&draw.inputs).filter(|(side, _)| side.length > 0) {
            let (low, length) = (T::try_from(side.low).unwrap_or_default(), side.length);
            let lanes = rows.iter_mut().zip(wholes.row(input));
            lanes.for_each(|(row, input)| *row = *row * (length + 1) + input.above(low).min(length));
        }
        if window.site.output == Kind::Real {
            reals.row_mut(into).fill(0.0);
            unsettled.copy_from_slice(&wholes.row(mask)[..width]);
        } else {
            let (into, [mask]) = wholes.split(into, [mask], width);
            if window.form == Form::Guide {
                guide(&window.table, rows, words, mask, entries, &mut self.list);
            } else {
                entries.copy_from_slice(rows);
                batch.isa.look_up(&window.table, entries);
            }
            if window.form == Form::Threshold {
                compare(into, unsettled, entries, words, mask);
            } else {
                decode(into, unsettled, entries, mask);
            }
        }
        if any(unsettled) {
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
        (wholes, reals): (&mut Rows<T>, &mut Rows<f64>),
        cohort: &Cohort<T>,
        stretch: Stretch,
        plan: &Plan,
    ) -> Result<(), Cut> {
        let (site, window, half) =
            (&plan.sites[draw.site], &mut self.windows[draw.site], draw.word.unwrap_or(0));
        let (rows, words) = (self.scratch.row(0), self.words.row(half.into()));
        for (grain, masks) in self.unsettled.row(0)[..stretch.width()].as_chunks().0.iter().enumerate() {
            let mut left =
                T::mask_bits(masks) & (u64::MAX >> ((grain + 1) * GRAIN).saturating_sub(stretch.fights));
            while left != 0 {
                let lane = grain * GRAIN + left.trailing_zeros() as usize;
                left &= left - 1;
                let luck = Luck {
                    word: words[lane],
                    half,
                    generator: || generator(cohort.state(stretch.first + lane)),
                };
                let outcome = if let Some((key, choices)) = window.at_row(rows[lane]) {
                    site.draw(choices, key, luck, &mut self.hands)?
                } else {
                    let input = |(&kind, &row): (&Kind, &Row)| match kind {
                        Kind::Real => bits(reals.row(row)[lane]),
                        Kind::Truth => Bits::from(wholes.row(row)[lane] != T::ZERO),
                        _ => wholes.row(row)[lane].into(),
                    };
                    let key: Key = site.inputs.iter().zip(&draw.inputs).map(input).collect();
                    let choices = window.choices(&key, site, &mut self.hands)?;
                    site.draw(choices, &key, luck, &mut self.hands)?
                };
                match site.output {
                    Kind::Real => reals.row_mut(into)[lane] = real(outcome),
                    Kind::Truth => wholes.row_mut(into)[lane] = T::mask(outcome != 0),
                    _ => wholes.row_mut(into)[lane] = T::try_from(outcome).map_err(|_| Cut::Outgrown)?,
                }
            }
        }
        window.tidy();
        Ok(())
    }
}

/// Fetches the entry for each lane of the mask. Loads go one at a time, so idle lanes are skipped.
#[inline(always)]
fn guide<T: Int>(
    table: &[u16],
    rows: &[u16],
    words: &[u16],
    mask: &[T],
    entries: &mut [u16],
    list: &mut [u16],
) {
    let (rows, words) = (&rows[..entries.len()], &words[..entries.len()]);
    let entry = |lane: usize| {
        table[usize::from(rows[lane]) << GUIDE_BITS | usize::from(words[lane] >> (16 - GUIDE_BITS))]
    };
    for &lane in list_lanes(mask, true, list) {
        entries[usize::from(lane)] = entry(lane.into());
    }
}

#[inline(always)]
fn decode<T: Int>(into: &mut [T], unsettled: &mut [T], entries: &[u16], mask: &[T]) {
    for (((into, unsettled), &entry), &mask) in into.iter_mut().zip(unsettled).zip(entries).zip(mask) {
        let missing = T::mask(entry == 0);
        (*into, *unsettled) = (T::from((entry ^ BIAS) as i16) & mask & !missing, mask & missing);
    }
}

#[inline(always)]
fn compare<T: Int>(into: &mut [T], unsettled: &mut [T], edges: &[u16], words: &[u16], mask: &[T]) {
    for ((((into, unsettled), &edge), &word), &mask) in
        into.iter_mut().zip(unsettled).zip(edges).zip(words).zip(mask)
    {
        // An edge of 0 is kept as 1, so the word below an edge is in doubt too.
        (*into, *unsettled) =
            (T::mask(word > edge) & mask, T::mask((edge.wrapping_sub(word) <= 1) | (edge == 0)) & mask);
    }
}
