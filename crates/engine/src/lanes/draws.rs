//! Draws in lanes: most from a site's window in a few vector passes, and the rest one by one.

use super::code::{Draw, Row};
use super::int::Int;
use super::isa::gather;
use super::kernels::{Pass, Picked};
use super::machine::Stretch;
use super::rows::{File, Register};
use super::series::Batch;
use super::window::{BIAS, Form, GUIDE_BITS, Key, Window};
use super::{Cut, LANES};
use crate::dice::{Hands, Luck, generator};
use crate::tape::{Bits, Kind, Plan, bits, real};

/// Between cohorts, this many rolled hands are thrown away, so that memory does not grow with the fights.
const MAX_HANDS: usize = 200_000;
/// When fewer than one lane in so many draws, it is quicker to find them than to look up every lane.
const SPARSE: usize = 3;

#[derive(Default)]
pub(super) struct Draws<T: Int> {
    /// One for each of the plan's sites.
    windows: Vec<Window>,
    hands: Hands,
    scratch: Box<Scratch<T>>,
}

#[repr(C, align(64))]
struct Scratch<T> {
    /// The two words of the latest deal.
    words: [Register<u16>; 2],
    /// Each lane's row of a window, its place in a guide, and the entry there.
    rows: Register<u16>,
    places: Register<u32>,
    entries: Register<u16>,
    unsettled: Register<T>,
}

impl<T: Int> Default for Scratch<T> {
    fn default() -> Self {
        let (blank, places, unsettled) = ([0; LANES], [0; LANES], [T::ZERO; LANES]);
        Self { words: [blank; 2], rows: blank, places, entries: blank, unsettled }
    }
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
            .map(|(old, site)| old.unwrap_or_else(|| Window::new(site, T::RANGE)))
            .collect();
        self.hands = Hands::new(plan);
    }

    pub(super) fn drop_hands_if_many(&mut self, plan: &Plan) {
        if self.hands.len() > MAX_HANDS {
            self.set_up(plan);
        }
    }

    pub(super) fn words(&mut self) -> &mut [Register<u16>; 2] {
        &mut self.scratch.words
    }

    #[inline(never)]
    pub(super) fn draw(
        &mut self,
        draw: &Draw,
        [into, mask]: [Row; 2],
        stretch: &mut Stretch<T>,
        state: &[Register<u32>; 4],
        batch: &Batch,
    ) -> Result<(), Cut> {
        let (window, scratch, pass) = (&self.windows[draw.site], &mut *self.scratch, stretch.pass);
        scratch.find_rows(window, draw, &stretch.wholes, pass);
        if window.site.output == Kind::Real {
            stretch.reals.write(into, |into, _| into.fill(0.0));
            scratch.unsettled = *stretch.wholes.get(mask);
        } else {
            let (half, fights) = (draw.word.unwrap_or(0).into(), stretch.fights);
            let quickly =
                |into: &mut _, file: &File<T>| scratch.draw(window, half, into, file.get(mask), fights, pass);
            if !stretch.wholes.write(into, quickly) {
                return Ok(());
            }
        }
        self.settle(draw, into, stretch, state, batch.plan)
    }

    #[inline(never)]
    fn settle(
        &mut self,
        draw: &Draw,
        into: Row,
        Stretch { wholes, reals, fights, .. }: &mut Stretch<T>,
        state: &[Register<u32>; 4],
        plan: &Plan,
    ) -> Result<(), Cut> {
        let (site, window, half) =
            (&plan.sites[draw.site], &mut self.windows[draw.site], draw.word.unwrap_or(0));
        let Scratch { words, rows, unsettled, .. } = &*self.scratch;
        Picked::new(unsettled, true, *fights).try_each(|lane| -> Result<(), Cut> {
            let generator = || generator(state.each_ref().map(|words| words[lane]));
            let luck = Luck { word: words[usize::from(half)][lane], half, generator };
            let outcome = if let Some((key, choices)) = window.at_row(rows[lane]) {
                site.draw(choices, key, luck, &mut self.hands)?
            } else {
                let input = |(&kind, &row): (&Kind, &Row)| match kind {
                    Kind::Real => bits(reals.get(row)[lane]),
                    Kind::Truth => Bits::from(wholes.get(row)[lane] != T::ZERO),
                    _ => wholes.get(row)[lane].into(),
                };
                let key: Key = site.inputs.iter().zip(&draw.inputs).map(input).collect();
                let choices = window.choices(&key, site, &mut self.hands)?;
                site.draw(choices, &key, luck, &mut self.hands)?
            };
            let whole = match site.output {
                Kind::Real => {
                    reals.write(into, |into, _| into[lane] = real(outcome));
                    return Ok(());
                }
                Kind::Truth => T::mask(outcome != 0),
                _ => T::try_from(outcome).map_err(|_| Cut::Outgrown)?,
            };
            wholes.write(into, |into, _| into[lane] = whole);
            Ok(())
        })?;
        window.tidy();
        Ok(())
    }
}

impl<T: Int> Scratch<T> {
    /// Inputs outside the window's box give a row of their own, whose entries are all 0.
    fn find_rows(&mut self, window: &Window, draw: &Draw, wholes: &File<T>, pass: Pass) {
        let sides = window.sides.iter().zip(&draw.inputs).filter(|(side, _)| side.length > 0);
        let mut keys = sides.map(|(side, &input)| {
            let (low, length) = (T::try_from(side.low).unwrap_or_default(), side.length);
            (wholes.get(input), length + 1, move |input: T| input.above(low).min(length))
        });
        match (keys.next(), keys.next()) {
            (None, _) => pass.fill(&mut self.rows, 0),
            (Some((input, _, place)), None) => pass.map1(&mut self.rows, input, place),
            (Some((a, _, first)), Some((b, width, second))) => {
                pass.map2(&mut self.rows, (a, b), move |a, b| {
                    first(a).wrapping_mul(width).wrapping_add(second(b))
                });
            }
        }
        for (input, width, place) in keys {
            pass.updating(&mut self.rows, (input, input), move |row, input, _| {
                (row.wrapping_mul(width).wrapping_add(place(input)), T::ZERO)
            });
        }
    }

    /// Draws what the window settles, and marks the other lanes. Gives whether there are any.
    fn draw(
        &mut self,
        window: &Window,
        half: usize,
        into: &mut Register<T>,
        mask: &Register<T>,
        fights: usize,
        pass: Pass,
    ) -> bool {
        match window.form {
            Form::Even { .. } => {}
            Form::Guide { .. } => self.read_guide(&window.table, half, mask, fights, pass),
            _ if window.sides.is_empty() => pass.fill(&mut self.entries, window.table[0]),
            _ => pass.isa.look_up(&window.table, &self.rows[..pass.lanes()], &mut self.entries),
        }
        let lanes = (into, &mut self.unsettled, [&self.entries, &self.words[half]], mask);
        match window.form {
            Form::Lookup => decode(lanes, pass, |entry, _| (T::wrap((entry ^ BIAS) as i16), entry == 0)),
            // An edge of 0 is kept as 1, so the word below an edge is in doubt too.
            Form::Threshold => decode(lanes, pass, |edge, word| {
                (T::mask(word > edge), (edge.wrapping_sub(word) <= 1) | (edge == 0))
            }),
            Form::Guide { edge_bits: 0 } => {
                decode(lanes, pass, |entry, _| (T::wrap((entry ^ BIAS) as i16), entry == 0))
            }
            Form::Guide { .. } => decode(lanes, pass, |entry, word| {
                const REST: u16 = u16::MAX >> GUIDE_BITS;
                let sum = (entry ^ BIAS).wrapping_add(word & REST);
                let on_edge = (sum & REST == REST) & (entry & REST != 0);
                (T::wrap(sum as i16 >> (16 - GUIDE_BITS)), (entry == 0) | on_edge)
            }),
            Form::Even { first, faces } => decode(lanes, pass, move |_, word| {
                // The top half of `word * faces`, without leaving 16 bits.
                let (high, low) = ((word >> 8).wrapping_mul(faces), (word & 0xff).wrapping_mul(faces));
                let face = (high.wrapping_add(low >> 8) >> 8) as i16;
                // The word may hold an edge, or lie beside one that rounding has moved.
                (T::wrap(first.wrapping_add(face)), word.wrapping_mul(faces).wrapping_add(faces) <= faces)
            }),
        }
    }

    fn read_guide(&mut self, table: &[u16], half: usize, mask: &Register<T>, fights: usize, pass: Pass) {
        let (rows, words) = (&self.rows, &self.words[half]);
        let drawing = pass.isa.run(
            &mut self.places,
            #[inline(always)]
            move |places| {
                let mut drawing = 0u16;
                for lane in 0..pass.lanes() {
                    places[lane] =
                        u32::from(rows[lane]) << GUIDE_BITS | u32::from(words[lane] >> (16 - GUIDE_BITS));
                    drawing = drawing.wrapping_sub(mask[lane].into() as u16);
                }
                drawing
            },
        );
        if usize::from(drawing).min(fights) * SPARSE < pass.lanes() {
            Picked::new(mask, true, fights)
                .each(|lane| self.entries[lane] = table[self.places[lane] as usize]);
        } else {
            gather(table, &self.places[..pass.lanes()], &mut self.entries);
        }
    }
}

type Lanes<'a, T> = (&'a mut Register<T>, &'a mut Register<T>, [&'a Register<u16>; 2], &'a Register<T>);

/// Reads each lane's entry and word as an outcome, and whether it is in doubt. Gives whether any is.
#[inline(always)]
fn decode<T: Int>(
    (into, unsettled, [entries, words], mask): Lanes<T>,
    pass: Pass,
    read: impl Fn(u16, u16) -> (T, bool),
) -> bool {
    pass.isa.run_on_two(
        (into, unsettled),
        #[inline(always)]
        move |into, unsettled| {
            let mut any = T::ZERO;
            for lane in 0..pass.lanes() {
                let (outcome, in_doubt) = read(entries[lane], words[lane]);
                unsettled[lane] = T::mask(in_doubt) & mask[lane];
                into[lane] = outcome & mask[lane];
                any = any | unsettled[lane];
            }
            any != T::ZERO
        },
    )
}
