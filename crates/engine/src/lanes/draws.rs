//! Draws in lanes: most from a site's window in a few vector passes, and the rest one by one.

use super::Cut;
use super::code::{Draw, Row};
use super::int::Int;
use super::kernels::Picked;
use super::machine::Stretch;
use super::quick::Scratch;
use super::rows::{File, Register};
use super::series::Batch;
use super::window::{Key, Window};
use crate::dice::{Hands, Luck, generator};
use crate::tape::{Bits, Kind, Plan, bits, real};

/// Between cohorts, this many rolled hands are thrown away, so that memory does not grow with the fights.
const MAX_HANDS: usize = 200_000;

#[derive(Default)]
pub(super) struct Draws<T: Int> {
    /// One for each of the plan's sites.
    windows: Vec<Window>,
    hands: Hands,
    scratch: Box<Scratch<T>>,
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

    /// Gives how many lanes had to be worked out one by one.
    #[inline(never)]
    pub(super) fn draw(
        &mut self,
        draw: &Draw,
        [into, mask]: [Row; 2],
        stretch: &mut Stretch<T>,
        state: &[Register<u32>; 4],
        batch: &Batch,
    ) -> Result<usize, Cut> {
        let (window, scratch, pass) = (&self.windows[draw.site], &mut *self.scratch, stretch.pass);
        scratch.find_rows(window, draw, &stretch.wholes, pass);
        if window.site.output == Kind::Real {
            stretch.reals.write(into, |into, _| into.fill(0.0));
            scratch.unsettled = *stretch.wholes.get(mask);
        } else {
            let half = draw.word.unwrap_or(0).into();
            let quickly =
                |into: &mut _, file: &File<T>| scratch.draw(window, half, into, file.get(mask), pass);
            if !stretch.wholes.write(into, quickly) {
                return Ok(0);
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
    ) -> Result<usize, Cut> {
        let (site, window, half) =
            (&plan.sites[draw.site], &mut self.windows[draw.site], draw.word.unwrap_or(0));
        let Scratch { words, rows, unsettled, .. } = &*self.scratch;
        let unsettled = Picked::new(unsettled, true, *fights);
        unsettled.try_each(|lane| -> Result<(), Cut> {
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
        Ok(unsettled.count())
    }
}
