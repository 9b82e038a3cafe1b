//! Turns a situation into a network's inputs.

use quintain_dice::Value;
use smallvec::SmallVec;

use super::network::Input;
use super::player::Player;
use super::signs::{self, Sign, number};
use crate::ir::{Kind, Situation, each_option};
use crate::{Setup, Side};

/// A number is given as it is, and as which of so many equal classes it is in.
const CLASSES: u32 = 16;

/// A hand is given as its total, and so many of its highest faces.
const FACES: usize = 6;

const MOST_PEERS: usize = 12;

pub(super) struct Senses {
    signs: Vec<Sign>,
    /// For each choice, the first of the numbers that are its own, and the first of its outputs.
    choices: Vec<(usize, usize)>,
    /// The least and the most of each number, as far as has been seen.
    ranges: Vec<[f64; 2]>,
    /// The numbers that share a short range with another, as dice do. Each pair has an input for being equal, which
    /// a small network does not find out for itself.
    peers: Vec<usize>,
}

fn numbers_of(kind: Kind) -> usize {
    if kind == Kind::Hand { 1 + FACES } else { 1 }
}

fn pairs(things: usize) -> usize {
    things * things.saturating_sub(1) / 2
}

impl Senses {
    /// With how many outputs the network needs.
    pub(super) fn new(setup: &Setup, player: &Player, side: Side) -> (Self, usize) {
        let mut signs = signs::signs(setup, player.plan(), side);
        // It is given every value in view, with a name or without.
        signs.retain(|sign| !sign.is_lead() && !sign.is_let());
        let (mut numbers, mut outputs, mut choices) = (signs.len() + 1, 1, Vec::new());
        for choice in &player.plan().choices {
            choices.push((numbers, outputs));
            numbers += choice.kinds.iter().copied().map(numbers_of).sum::<usize>();
            outputs += choice.width;
        }
        let ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; numbers];
        (Self { signs, choices, ranges, peers: Vec::new() }, outputs)
    }

    fn numbers(&self, situation: &Situation, mut visit: impl FnMut(usize, f64)) {
        signs::read(&self.signs, situation).enumerate().for_each(|(place, value)| visit(place, value));
        visit(self.signs.len(), situation.who() as f64);
        let mut place = self.choices[situation.choice.index()].0;
        for (&kind, &bits) in situation.plan.choices[situation.choice].kinds.iter().zip(situation.values()) {
            if kind == Kind::Hand {
                let hand = situation.hands.decode(kind, bits);
                visit(place, hand.number().unwrap_or(0.0));
                if let Value::Pool(faces) = &hand {
                    (place + 1..)
                        .zip(faces.iter().take(FACES))
                        .for_each(|(at, &face)| visit(at, face as f64));
                }
            } else {
                visit(place, number(kind, bits));
            }
            place += numbers_of(kind);
        }
    }

    /// Lets the ranges take in this situation.
    pub(super) fn widen(&mut self, situation: &Situation) {
        let mut ranges = std::mem::take(&mut self.ranges);
        self.numbers(situation, |place, value| {
            ranges[place] = [ranges[place][0].min(value), ranges[place][1].max(value)]
        });
        self.ranges = ranges;
    }

    pub(super) fn find_peers(&mut self) {
        let has_peer = |&place: &usize| {
            let range @ [least, most] = self.ranges[place];
            (2.0..f64::from(CLASSES)).contains(&(most - least))
                && self.ranges.iter().filter(|&&other| other == range).count() > 1
        };
        self.peers = (0..self.ranges.len()).filter(has_peer).take(MOST_PEERS).collect();
    }

    pub(super) fn inputs(&self, situation: &Situation, mut add: impl FnMut(Input)) {
        let first_of = |place: usize| self.choices.len() as u32 + place as u32 * (1 + CLASSES);
        let mut seen = SmallVec::<[(usize, f64); MOST_PEERS]>::new();
        add((situation.choice.index() as u32, 1.0));
        self.numbers(situation, |place, value| {
            let ([least, most], first) = (self.ranges[place], first_of(place));
            let share =
                if most > least { (value - least) / (most - least) } else { value - least + 0.5 } as f32;
            if most > least || (most == least && value != least) {
                add((first, (2.0 * share - 1.0).clamp(-3.0, 3.0)));
                add((first + 1 + ((share * CLASSES as f32) as u32).min(CLASSES - 1), 1.0));
            }
            if let Ok(peer) = self.peers.binary_search(&place) {
                for &(earlier, _) in seen.iter().filter(|it| it.1 == value) {
                    add((first_of(self.ranges.len()) + (pairs(peer) + earlier) as u32, 1.0));
                }
                seen.push((peer, value));
            }
        });
    }

    /// The classes and the pairs start with no say, so that what is learned first is smooth.
    pub(super) fn first_weights(&self) -> Vec<f32> {
        let size =
            1.5 / (self.ranges.iter().filter(|[least, most]| most > least).count().max(1) as f32).sqrt();
        let of_number = [size].into_iter().chain([0.0; CLASSES as usize]);
        let of_numbers = self.ranges.iter().flat_map(|_| of_number.clone());
        let of_pairs = std::iter::repeat_n(0.0, pairs(self.peers.len()));
        self.choices.iter().map(|_| 0.5).chain(of_numbers).chain(of_pairs).collect()
    }

    pub(super) fn outputs(&self, situation: &Situation) -> impl Iterator<Item = usize> + use<> {
        let first = self.choices[situation.choice.index()].1;
        each_option(situation.options()).map(move |place| first + place as usize)
    }
}
