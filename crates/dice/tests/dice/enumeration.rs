//! The oracle: plays a term out once for every way that its dice can fall.
//!
//! It shares no pool code with the crate, and is written to be plainly right and not to be quick.

use std::collections::BTreeMap;

use quintain_dice::{Cap, Lead, Math, Op, PoolOp, Rank, Score, Spare, Term, Value, Var};

/// Ways that are less likely than this are cut, which only ever happens to endless rerolls and explosions.
const CUT: f64 = 1e-11;

#[derive(Clone)]
struct Die {
    face: i64,
    sides: Vec<i64>,
}

#[derive(Clone)]
enum Thing {
    Plain(Value),
    Dice(Vec<Die>),
    List(Vec<Thing>),
}

#[derive(Default)]
struct Table {
    /// For each throw so far, the side that comes up and the number of sides.
    script: Vec<(usize, usize)>,
    thrown: usize,
    chance: f64,
    names: Vec<(Var, Thing)>,
}

/// The chance of each outcome, or `None` if there are more ways than `most`.
pub(crate) fn enumerate(term: &Term, most: usize) -> Option<BTreeMap<Value, f64>> {
    let mut table = Table::default();
    let mut outcomes = BTreeMap::new();
    for _ in 0..most {
        (table.thrown, table.chance) = (0, 1.0);
        table.names.clear();
        if let Some(thing) = table.play(term) {
            *outcomes.entry(thing.value()).or_insert(0.0) += table.chance;
        }
        while table.script.pop_if(|(side, sides)| *side + 1 == *sides).is_some() {}
        match table.script.last_mut() {
            Some((side, _)) => *side += 1,
            None => return Some(outcomes),
        }
    }
    None
}

fn loose(face: i64) -> Die {
    Die { face, sides: Vec::new() }
}

fn whole(number: impl TryInto<i64, Error: std::fmt::Debug>) -> Thing {
    Thing::Plain(Value::Int(number.try_into().unwrap()))
}

fn passes(test: Math, face: i64, n: i64) -> bool {
    test.apply(&[Value::Int(face), Value::Int(n)]).unwrap().truth()
}

impl Thing {
    fn value(self) -> Value {
        match self {
            Self::Plain(value) => value,
            Self::List(items) => Value::List(items.into_iter().map(Self::value).collect()),
            dice => Value::Pool(dice.sorted().iter().map(|die| die.face).collect()),
        }
    }

    fn dice(self) -> Vec<Die> {
        match self {
            Self::Dice(dice) => dice,
            Self::List(items) => items.into_iter().flat_map(Self::dice).collect(),
            Self::Plain(Value::Pool(faces)) => faces.iter().copied().map(loose).collect(),
            Self::Plain(value) => vec![loose(value.number().unwrap() as i64)],
        }
    }

    fn sorted(self) -> Vec<Die> {
        let mut dice = if matches!(self, Self::Plain(Value::Int(0))) { Vec::new() } else { self.dice() };
        dice.sort_by_key(|die| -die.face);
        dice
    }
}

impl Table {
    fn throw(&mut self, sides: &[i64]) -> Option<Die> {
        if self.thrown == self.script.len() {
            (self.chance > CUT).then(|| self.script.push((0, sides.len())))?;
        }
        self.thrown += 1;
        self.chance /= sides.len() as f64;
        Some(Die { face: sides[self.script[self.thrown - 1].0], sides: sides.to_vec() })
    }

    fn number(&mut self, term: &Term) -> Option<i64> {
        Some(self.play(term)?.dice().iter().map(|die| die.face).sum())
    }

    fn with<T>(&mut self, var: Var, thing: Thing, then: impl FnOnce(&mut Self) -> T) -> T {
        self.names.push((var, thing));
        let result = then(self);
        self.names.pop();
        result
    }

    fn play(&mut self, term: &Term) -> Option<Thing> {
        Some(match term {
            Term::Const(value) => Thing::Plain(value.clone()),
            Term::Input(_) => unreachable!(),
            Term::Var(var) => self.names.iter().rfind(|name| name.0 == *var).unwrap().1.clone(),
            Term::Let { var, value, body } => {
                let value = self.play(value)?;
                self.with(*var, value, |table| table.play(body))?
            }
            Term::Choose { index, options } => {
                let index = self.number(index)?;
                self.play(&options[index as usize])?
            }
            Term::EachDie { var, pool, filter, score } => {
                let mut scored = Vec::new();
                for die in self.play(pool)?.sorted() {
                    self.with(*var, whole(die.face), |table| {
                        if filter.as_ref().map_or(Some(1), |filter| table.number(filter))? != 0 {
                            scored.push(Die { face: table.number(score)?, sides: die.sides });
                        }
                        Some(())
                    })?;
                }
                Thing::Dice(scored)
            }
            Term::Call(op, operands) => match op {
                Op::Pool(op) => return self.pool_op(*op, operands),
                Op::Item => return self.pool_op(PoolOp::NthHighest, operands),
                Op::List => Thing::List(operands.iter().map(|item| self.play(item)).collect::<Option<_>>()?),
                Op::Math(math) => {
                    let values: Option<Vec<_>> =
                        operands.iter().map(|term| Some(self.play(term)?.value())).collect();
                    Thing::Plain(math.apply(&values?).unwrap())
                }
            },
        })
    }

    fn pool_op(&mut self, op: PoolOp, operands: &[Term]) -> Option<Thing> {
        match op {
            PoolOp::Rolls => {
                let count = self.number(&operands[0])?;
                return (0..count)
                    .map(|_| self.number(&operands[1]).map(loose))
                    .collect::<Option<_>>()
                    .map(Thing::Dice);
            }
            PoolOp::Until(test) => {
                let goal = self.number(&operands[1])?;
                loop {
                    let total = self.number(&operands[0])?;
                    if passes(test, total, goal) {
                        return Some(whole(total));
                    }
                }
            }
            PoolOp::Retry { adds } => {
                let mut total = 0;
                loop {
                    let Thing::List(attempt) = self.play(&operands[0])? else { unreachable!() };
                    total += attempt[1].clone().dice().iter().map(|die| die.face).sum::<i64>();
                    if attempt[0].clone().value().truth() {
                        return Some(if adds { whole(total) } else { attempt[1].clone() });
                    }
                }
            }
            _ => {}
        }
        let (pools, numbers) = operands.split_at(op.pools());
        let mut pools: Vec<_> =
            pools.iter().map(|pool| Some(self.play(pool)?.sorted())).collect::<Option<_>>()?;
        let numbers: Vec<i64> = numbers.iter().map(|number| self.number(number)).collect::<Option<_>>()?;
        match op {
            PoolOp::Dice | PoolOp::Custom => {
                let sides: Vec<i64> =
                    if op == PoolOp::Dice { (1..=numbers[1]).collect() } else { numbers[1..].into() };
                (0..numbers[0]).map(|_| self.throw(&sides)).collect::<Option<_>>().map(Thing::Dice)
            }
            PoolOp::Explode { same_die, on, cap } => {
                self.explode(pools.remove(0), same_die, on, cap, &numbers)
            }
            PoolOp::Reroll { once, on } => {
                for die in &mut pools[0] {
                    let mut rerolls = 0;
                    while passes(on, die.face, numbers[0]) && !(once && rerolls == 1) {
                        *die = self.throw(&die.sides)?;
                        rerolls += 1;
                    }
                }
                Some(Thing::Dice(pools.remove(0)))
            }
            _ if pools.len() == 2 => Some(two_pools(op, pools.remove(0), pools.remove(0), &numbers)),
            _ => Some(one_pool(op, pools.remove(0), numbers.first().copied().unwrap_or(1))),
        }
    }

    /// Wave by wave, as at the table.
    fn explode(
        &mut self,
        mut dice: Vec<Die>,
        same_die: bool,
        on: Option<Math>,
        cap: Cap,
        numbers: &[i64],
    ) -> Option<Thing> {
        let explodes = |die: &Die| match on {
            Some(test) => passes(test, die.face, numbers[0]),
            None => Some(&die.face) == die.sides.iter().max(),
        };
        let mut wave: Vec<(usize, Die)> = dice.iter().cloned().enumerate().collect();
        let (mut waves, mut extra) = (0, 0);
        while !wave.is_empty() && (cap != Cap::Depth || waves < *numbers.last().unwrap()) {
            let mut next = Vec::new();
            for (owner, die) in wave.iter().filter(|(_, die)| explodes(die)) {
                if cap != Cap::Limit || extra < *numbers.last().unwrap() {
                    next.push((*owner, self.throw(&die.sides)?));
                    extra += 1;
                }
            }
            for (owner, die) in &next {
                if same_die { dice[*owner].face += die.face } else { dice.push(die.clone()) }
            }
            (wave, waves) = (next, waves + 1);
        }
        Some(Thing::Dice(dice))
    }
}

/// The dice come highest first.
fn one_pool(op: PoolOp, mut dice: Vec<Die>, n: i64) -> Thing {
    let faces: Vec<i64> = dice.iter().map(|die| die.face).collect();
    let width = |face: i64| faces.iter().filter(|&&other| other == face).count();
    let widest = faces.iter().map(|&face| width(face)).max().unwrap_or(0);
    if matches!(op, PoolOp::Lowest | PoolOp::NthLowest | PoolOp::Keep(Rank::KeepLowest | Rank::DropLowest)) {
        dice.reverse();
    }
    match op {
        PoolOp::Sum => return whole(faces.iter().sum::<i64>()),
        PoolOp::Size => return whole(faces.len()),
        PoolOp::Count(test) => return whole(faces.iter().filter(|&&face| passes(test, face, n)).count()),
        PoolOp::Highest | PoolOp::NthHighest | PoolOp::Lowest | PoolOp::NthLowest => {
            return whole(dice.get(n as usize - 1).map_or(0, |die| die.face));
        }
        PoolOp::Faces => return Thing::List(faces.iter().copied().map(whole).collect()),
        PoolOp::LargestSet => return whole(widest),
        PoolOp::LongestRun => {
            let run_from = |&face: &i64| (face..).take_while(|next| faces.contains(next)).count();
            return whole(faces.iter().map(run_from).max().unwrap_or(0));
        }
        PoolOp::AddEach => dice = faces.iter().map(|face| loose(face + n)).collect(),
        PoolOp::Keep(Rank::KeepHighest | Rank::KeepLowest) => dice.truncate(n as usize),
        PoolOp::Keep(_) => dice = dice.into_iter().skip(n as usize).collect(),
        PoolOp::Filter(test) => dice.retain(|die| passes(test, die.face, n)),
        PoolOp::Matched => dice.retain(|die| width(die.face) > 1),
        PoolOp::Unique => dice.dedup_by_key(|die| die.face),
        PoolOp::BestSet => {
            dice.retain(|die| widest > 1 && width(die.face) == widest);
            dice.truncate(widest);
        }
        PoolOp::Sets => {
            dice.dedup_by_key(|die| die.face);
            dice = dice.iter().map(|die| loose(width(die.face) as i64)).filter(|set| set.face > 1).collect();
        }
        _ => unreachable!("{op:?}"),
    }
    Thing::Dice(dice)
}

fn two_pools(op: PoolOp, mut attack: Vec<Die>, mut defence: Vec<Die>, numbers: &[i64]) -> Thing {
    let PoolOp::Pair { score, lead, spare } = op else {
        for against in defence {
            let removes = |die: &Die| match op {
                PoolOp::Block { attacker_takes_ties: true } => die.face < against.face,
                PoolOp::Block { attacker_takes_ties: false } => die.face <= against.face,
                _ => die.face == against.face,
            };
            if let Some(best) = attack.iter().position(removes) {
                attack.remove(best);
            }
        }
        return Thing::Dice(attack);
    };
    if spare == Spare::Unopposed {
        defence.resize(attack.len(), loose(0));
    }
    let wins = |(die, partner): &(Die, Die)| match lead {
        Lead::One => die.face > partner.face,
        Lead::Zero => die.face >= partner.face,
        Lead::Given => die.face >= partner.face + numbers[0],
    };
    let won = attack.into_iter().zip(defence).filter(wins);
    match score {
        Score::Winners => Thing::Dice(won.map(|pair| pair.0).collect()),
        Score::Faces => whole(won.map(|pair| pair.0.face).sum::<i64>()),
        Score::Wins => whole(won.count()),
        Score::Margins => whole(won.map(|pair| pair.0.face - pair.1.face).sum::<i64>()),
    }
}
