//! A small neural network with sparse inputs and two hidden layers, trained by Adam (Kingma and Ba, 2015).
//!
//! Every sum is taken in one fixed order, so all machines learn the same weights to the last bit.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const WIDTH: usize = 32;

/// A unit that is off still passes on this share, or it could never be turned on again.
const LEAK: f32 = 0.05;

type Row = [f32; WIDTH];

/// An input by its number, and its value.
pub(super) type Input = (u32, f32);

pub(super) struct Network {
    /// The weights from each input, those from each unit of the first layer, and those to each output.
    rows: Vec<Row>,
    inputs: usize,
}

/// The two layers. The first unit of each is always 1, and stands for a bias.
pub(super) struct Hidden([Row; 2]);

pub(super) struct Trainer {
    slopes: Vec<Row>,
    /// The running means of the slopes and of their squares, and how much of each is still its start at 0.
    moments: Vec<[Row; 2]>,
    fading: [f32; 2],
}

#[inline]
fn add(to: &mut Row, row: &Row, times: f32) {
    to.iter_mut().zip(row).for_each(|(to, weight)| *to += times * weight);
}

/// In eight strands, which vector instructions add side by side.
#[inline]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut strands = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|strand| strands[strand] += a[strand] * b[strand]);
    }
    let [a, b, c, d] = [0, 1, 2, 3].map(|strand| strands[strand] + strands[strand + 4]);
    (a + c) + (b + d)
}

fn rectified(mut row: Row) -> Row {
    row.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { LEAK * *unit });
    row[0] = 1.0;
    row
}

fn through(mut slopes: Row, units: &Row) -> Row {
    slopes.iter_mut().zip(units).for_each(|(slope, &unit)| *slope *= if unit > 0.0 { 1.0 } else { LEAK });
    slopes[0] = 0.0;
    slopes
}

impl Network {
    /// `sizes` says how large the first weights from each input may be. Every output starts at 0.
    pub(super) fn new(sizes: Vec<f32>, outputs: usize) -> Self {
        let (inputs, mut rng) = (sizes.len(), Xoshiro256PlusPlus::seed_from_u64(0));
        let sizes = sizes.into_iter().chain([0.35; WIDTH]).chain(std::iter::repeat_n(0.0, outputs));
        let rows = sizes.map(|size| [(); WIDTH].map(|()| size * (2.0 * rng.random::<f32>() - 1.0))).collect();
        Self { rows, inputs }
    }

    pub(super) fn hidden(&self, inputs: &[Input]) -> Hidden {
        let (mut first, mut second) = ([0.0; WIDTH], [0.0; WIDTH]);
        inputs.iter().for_each(|&(input, value)| add(&mut first, &self.rows[input as usize], value));
        let first = rectified(first);
        self.rows[self.inputs..].iter().zip(first).for_each(|(row, unit)| add(&mut second, row, unit));
        Hidden([first, rectified(second)])
    }

    pub(super) fn output(&self, hidden: &Hidden, output: usize) -> f32 {
        dot(&self.rows[self.inputs + WIDTH + output], &hidden.0[1])
    }
}

impl Trainer {
    pub(super) fn new(network: &Network) -> Self {
        let rows = network.rows.len();
        Self { slopes: vec![[0.0; WIDTH]; rows], moments: vec![[[0.0; WIDTH]; 2]; rows], fading: [1.0; 2] }
    }

    /// Notes by how much each of some outputs should have been higher.
    pub(super) fn note(
        &mut self,
        network: &Network,
        (inputs, Hidden([first, second])): (&[Input], &Hidden),
        errors: impl Iterator<Item = (usize, f32)>,
    ) {
        let mut back = [0.0; WIDTH];
        for (output, error) in errors {
            add(&mut self.slopes[network.inputs + WIDTH + output], second, error);
            add(&mut back, &network.rows[network.inputs + WIDTH + output], error);
        }
        let (back, mut further) = (through(back, second), [0.0; WIDTH]);
        for unit in 0..WIDTH {
            add(&mut self.slopes[network.inputs + unit], &back, first[unit]);
            further[unit] = dot(&network.rows[network.inputs + unit], &back);
        }
        let further = through(further, first);
        inputs.iter().for_each(|&(input, value)| add(&mut self.slopes[input as usize], &further, value));
    }

    /// Moves the weights by what has been noted.
    pub(super) fn step(&mut self, network: &mut Network, rate: f32) {
        const KEPT: [f32; 2] = [0.9, 0.998];
        // Means that are left to fade would become subnormal numbers, which are slow.
        const FLOOR: f32 = 1e-12;
        self.fading = [0, 1].map(|moment| (self.fading[moment] * KEPT[moment]).max(FLOOR));
        let rate = rate * (1.0 - self.fading[1]).sqrt() / (1.0 - self.fading[0]);
        for ((row, slopes), [means, squares]) in
            network.rows.iter_mut().zip(&mut self.slopes).zip(&mut self.moments)
        {
            for unit in 0..WIDTH {
                let slope = std::mem::take(&mut slopes[unit]) + FLOOR;
                means[unit] = KEPT[0] * means[unit] + (1.0 - KEPT[0]) * slope;
                squares[unit] = KEPT[1] * squares[unit] + (1.0 - KEPT[1]) * slope * slope;
                row[unit] += rate * means[unit] / (squares[unit].sqrt() + 1e-3);
            }
        }
    }
}
