//! Draws in lanes: most from a site's table in a few vector passes, and the rest one by one.

mod form;
mod quick;
mod table;

use std::sync::Arc;

use self::quick::Scratch;
use self::table::{DrawTable, Key};
use super::codegen::Draw;
use super::kernels::{Int, Pass, Picked, Register, Row, Stretch};
use crate::dice::{Hands, Keys, Luck, Salt, Site};
use crate::ir::{Bits, Kind, bits, real};

/// Between cohorts, this many rolled hands are thrown away, so that memory does not grow with the fights.
const MAX_HANDS: usize = 200_000;

#[derive(Default)]
pub(crate) struct Draws<T: Int> {
    /// One for each of the plan's sites.
    tables: Vec<DrawTable>,
    hands: Hands,
    scratch: Box<Scratch<T>>,
}

impl<T: Int> Draws<T> {
    /// Keeps the last plan's tables where this one has the same sites, as cells of a sweep mostly do.
    pub(crate) fn set_up(&mut self, sites: &[Site], words: &[Arc<str>]) {
        let is_plain = |kind: &Kind| matches!(kind, Kind::Truth | Kind::Whole);
        let mut old = std::mem::take(&mut self.tables);
        old.retain(|table| {
            !table.full && is_plain(&table.site.output) && table.site.inputs.iter().all(is_plain)
        });
        let reused =
            |site| old.iter().position(|table| table.site.is_same(site)).map(|place| old.swap_remove(place));
        let reused: Vec<_> = sites.iter().map(reused).collect();
        self.tables = reused
            .into_iter()
            .zip(sites)
            .map(|(old, site)| old.unwrap_or_else(|| DrawTable::new(site, T::RANGE)))
            .collect();
        self.hands = Hands::new(words);
    }

    pub(crate) fn drop_hands_if_many(&mut self, sites: &[Site], words: &[Arc<str>]) {
        if self.hands.len() > MAX_HANDS {
            self.set_up(sites, words);
        }
    }

    /// Hashes the fights' numbers for a round.
    pub(crate) fn find_keys(&mut self, fights: &Register<u32>, keys: Keys, pass: Pass) {
        pass.keys(&mut self.scratch.keys, fights, keys);
    }

    /// Gives how many lanes had to be worked out one by one, or `None` if they are not fit for an outcome.
    #[inline(never)]
    pub(crate) fn draw(
        &mut self,
        draw: &Draw,
        salt: Salt,
        [into, mask]: [Row; 2],
        stretch: &mut Stretch<T>,
    ) -> Option<usize> {
        let (table, scratch, pass) = (&self.tables[draw.site], &mut *self.scratch, stretch.pass);
        scratch.find_rows(table, &draw.inputs, &stretch.wholes, pass);
        if table.site.output == Kind::Real {
            stretch.reals.write(into, |into, _| into.fill(0.0));
            scratch.unsettled = *stretch.wholes.get(mask);
        } else {
            if draw.luck.is_some() {
                scratch.find_words(salt, pass);
            }
            if !stretch.wholes.write(into, |into, file| scratch.draw(table, into, file.get(mask), pass)) {
                return Some(0);
            }
        }
        self.settle(draw, salt, into, stretch).ok()
    }

    #[inline(never)]
    fn settle(
        &mut self,
        draw: &Draw,
        salt: Salt,
        into: Row,
        Stretch { wholes, reals, fights, .. }: &mut Stretch<T>,
    ) -> Result<usize, ()> {
        let (table, Scratch { keys, rows, unsettled, .. }) = (&mut self.tables[draw.site], &*self.scratch);
        let (site, unsettled) = (table.site.clone(), Picked::new(unsettled, true, *fights));
        unsettled.try_each(|lane| {
            let luck = Luck::new([keys[0][lane], keys[1][lane]], salt);
            let outcome = if let Some((key, choices)) = table.at_row(rows[lane]) {
                site.draw(choices, key, luck, &mut self.hands)
            } else {
                let input = |(&kind, &row): (&Kind, &Row)| match kind {
                    Kind::Real => bits(reals.get(row)[lane]),
                    Kind::Truth => Bits::from(wholes.get(row)[lane] != T::ZERO),
                    _ => wholes.get(row)[lane].into(),
                };
                let key: Key = site.inputs.iter().zip(&draw.inputs).map(input).collect();
                let choices = table.choices(&key, &site, &mut self.hands).map_err(drop)?;
                site.draw(choices, &key, luck, &mut self.hands)
            };
            let whole = match (site.output, outcome.map_err(drop)?) {
                (Kind::Real, outcome) => {
                    return {
                        reals.write(into, |into, _| into[lane] = real(outcome));
                        Ok(())
                    };
                }
                (Kind::Truth, outcome) => T::mask(outcome != 0),
                (_, outcome) => T::try_from(outcome).map_err(drop)?,
            };
            wholes.write(into, |into, _| into[lane] = whole);
            Ok(())
        })?;
        table.tidy();
        Ok(unsettled.count())
    }
}
