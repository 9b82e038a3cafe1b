//! The vector passes that settle nearly every draw from a site's table.

use super::form::{BIAS, Form, GUIDE_BITS};
use super::table::DrawTable;
use crate::dice::{Luck, Salt};
use crate::lanes::kernels::{File, Int, LANES, Pass, Picked, Register, Row, gather};

/// When fewer than one lane in so many draws, it is quicker to find them than to look up every lane.
const SPARSE: usize = 3;

#[repr(C, align(64))]
pub(crate) struct Scratch<T> {
    /// The key of each fight in this round, and its word for this draw.
    pub keys: [Register<u32>; 2],
    words: Register<u16>,
    /// Each lane's row of a table, its place in a guide, and the entry there.
    pub rows: Register<u16>,
    places: Register<u32>,
    entries: Register<u16>,
    pub unsettled: Register<T>,
}

impl<T: Int> Default for Scratch<T> {
    fn default() -> Self {
        let (blank, places, unsettled) = ([0; LANES], [0; LANES], [T::ZERO; LANES]);
        Self { keys: [places; 2], words: blank, rows: blank, places, entries: blank, unsettled }
    }
}

impl<T: Int> Scratch<T> {
    pub(crate) fn find_words(&mut self, salt: Salt, pass: Pass) {
        pass.map2(&mut self.words, (&self.keys[0], &self.keys[1]), move |a, b| {
            Luck::new([a, b], salt).word()
        });
    }

    /// Inputs outside the table's box give a row of their own, whose entries are all 0.
    pub(crate) fn find_rows(&mut self, table: &DrawTable, inputs: &[Row], wholes: &File<T>, pass: Pass) {
        let sides = table.sides.iter().zip(inputs).filter(|(side, _)| side.length > 0);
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

    /// Draws what the table settles, and marks the other lanes. Gives whether there are any.
    pub(crate) fn draw(
        &mut self,
        table: &DrawTable,
        into: &mut Register<T>,
        mask: &Register<T>,
        pass: Pass,
    ) -> bool {
        match table.form {
            Form::Even { .. } => {}
            Form::Guide { .. } => self.read_guide(&table.entries, mask, pass),
            _ if table.sides.is_empty() => pass.fill(&mut self.entries, table.entries[0]),
            _ => pass.isa.look_up(&table.entries, &self.rows[..pass.lanes()], &mut self.entries),
        }
        let lanes = (into, &mut self.unsettled, [&self.entries, &self.words], mask);
        match table.form {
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

    fn read_guide(&mut self, table: &[u16], mask: &Register<T>, pass: Pass) {
        let (rows, words) = (&self.rows, &self.words);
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
        if usize::from(drawing) * SPARSE < pass.lanes() {
            Picked::new(mask, true, pass.lanes())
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
                // Idle lanes are never settled, and a wild number there would outgrow the lanes for nothing.
                into[lane] = outcome & (mask[lane] ^ unsettled[lane]);
                any = any | unsettled[lane];
            }
            any != T::ZERO
        },
    )
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use quintain_dice::{Op, PoolOp, Term};
    use quintain_lang::{Source, Span, dice_term};

    use super::*;
    use crate::Isa;
    use crate::dice::{Choices, Hands, Site};
    use crate::ir::Kind;

    /// Gives how many of the 65,536 words are left to be worked out.
    fn check_every_word<T: Int>(dice: &str, output: Kind, isa: Isa) -> usize {
        let at = Span::whole(&Source::new("dice", dice));
        let total = Term::Call(Op::Pool(PoolOp::Sum), Arc::new([dice_term(&at, &[]).unwrap()]));
        let (site, mut hands) = (Site::new(total, Vec::new(), output, &at), Hands::default());
        let Ok(Choices::Table(outcomes, odds)) = site.choices(&[], &mut hands) else { panic!("{dice}") };
        let mut table = DrawTable::new(&site, T::RANGE);
        table.choices(&[], &site, &mut hands).unwrap();
        table.tidy();
        let (mut scratch, mut drawn, mut left) = (Scratch::<T>::default(), [T::ZERO; LANES], 0);
        for first in (0..1 << 16).step_by(LANES) {
            scratch.words = std::array::from_fn(|lane| (first + lane) as u16);
            scratch.draw(&table, &mut drawn, &[T::mask(true); LANES], Pass::new(isa, LANES));
            left += scratch.unsettled.iter().filter(|&&unsettled| unsettled != T::ZERO).count();
            assert!((0..LANES).all(|lane| scratch.unsettled[lane] & drawn[lane] == T::ZERO), "{dice}");
            for lane in (0..LANES).filter(|&lane| scratch.unsettled[lane] == T::ZERO) {
                let found = if output == Kind::Truth { -drawn[lane].into() } else { drawn[lane].into() };
                for rest in [0, u64::MAX >> 16] {
                    let number = ((first + lane) as u64) << 48 | rest;
                    assert_eq!(found, outcomes[odds.tops.partition_point(|&top| top < number)], "{dice}");
                }
            }
        }
        left
    }

    #[test]
    fn a_word_that_is_settled_gives_its_outcome_whatever_bits_follow() {
        let small = ["d2", "d4", "d20", "d100", "3d6", "4dF", "d6!", "d8 * 3 - 20", "pierce(2d10, 2d8)"];
        for isa in Isa::available() {
            let small = small.map(|dice| (dice, Kind::Whole));
            for (dice, output) in
                small.into_iter().chain([("2d10 >= 14", Kind::Truth), ("d2 > 1", Kind::Truth)])
            {
                for left in
                    [check_every_word::<i8>(dice, output, isa), check_every_word::<i16>(dice, output, isa)]
                {
                    assert!(left < 1500, "{dice} leaves {left} words unsettled");
                }
            }
            for dice in ["d256", "d1000", "2d200 - 200", "d20 * 12", "d4 * 20000"] {
                check_every_word::<i8>(dice, Kind::Whole, isa);
                check_every_word::<i16>(dice, Kind::Whole, isa);
            }
        }
    }
}
