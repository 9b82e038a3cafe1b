//! Reads a term back as the steps that a player would take.

use crate::term::notation::{letter, retried};
use crate::term::value::commas;
use crate::{Cap, Lead, Math, Op, PoolOp, Rank, Score, Shape, Spare, Term, Value, Var};

/// The steps in order, each a sentence. Later ones refer to earlier ones by number, from 1.
pub fn explain(term: &Term) -> Vec<String> {
    let mut story = Story::default();
    let result = story.tell(term);
    if result.dice {
        story.step(format!("Add up {}.", story.dice(&result)), false);
    } else if result.step.is_none_or(|step| step != story.steps.len()) {
        story.step(format!("The result is {}.", result.words), false);
    }
    story.steps
}

/// Something that a later step can refer to.
#[derive(Clone)]
struct Mention {
    words: String,
    step: Option<usize>,
    dice: bool,
}

#[derive(Default)]
struct Story {
    steps: Vec<String>,
    names: Vec<(Var, Mention)>,
}

fn compared(comparison: Math, with: &str) -> String {
    match comparison {
        Math::Equal => format!("exactly {with}"),
        Math::NotEqual => format!("anything but {with}"),
        Math::Less => format!("less than {with}"),
        Math::AtMost => format!("at most {with}"),
        Math::Greater => format!("more than {with}"),
        _ => format!("at least {with}"),
    }
}

fn arithmetic(math: Math, a: &str, b: &str) -> String {
    match math {
        Math::Add => format!("Add {b} to {a}."),
        Math::Subtract => format!("Take {b} away from {a}."),
        Math::Multiply => format!("Multiply {a} by {b}."),
        Math::Divide => format!("Divide {a} by {b}, keeping the fraction."),
        Math::FloorDivide => format!("Divide {a} by {b}, and round down."),
        Math::Modulo => format!("Take what is left over when {a} is divided by {b}."),
        Math::Power => format!("Raise {a} to the power of {b}."),
        Math::Min => format!("Take the lower of {a} and {b}."),
        Math::Max => format!("Take the higher of {a} and {b}."),
        Math::Negate => format!("Change the sign of {a}."),
        Math::Abs => format!("Take {a} without its sign."),
        Math::Not => format!("Ask whether {a} is false (0)."),
        Math::Floor => format!("Round {a} down."),
        Math::Ceil => format!("Round {a} up."),
        Math::Round => format!("Round {a} to the nearest whole number."),
        Math::Sqrt => format!("Take the square root of {a}."),
        Math::Exp => format!("Raise e to the power of {a}."),
        Math::Ln => format!("Take the natural logarithm of {a}."),
        Math::Sin => format!("Take the sine of {a}, in degrees."),
        Math::Cos => format!("Take the cosine of {a}, in degrees."),
        _ => format!("Ask whether {a} is {}: true is 1 and false is 0.", compared(math, b)),
    }
}

/// Whether the name appears in a formula for each die, which is quoted and not told in words.
fn quotes(term: &Term, var: Var) -> bool {
    fn reads(term: &Term, var: Var) -> bool {
        *term == Term::Var(var) || term.parts().any(|part| reads(part, var))
    }
    let is_quoted = |at| at > 0 && matches!(term, Term::EachDie { .. });
    term.parts()
        .enumerate()
        .any(|(at, part)| if is_quoted(at) { reads(part, var) } else { quotes(part, var) })
}

impl Story {
    fn step(&mut self, sentence: String, dice: bool) -> Mention {
        self.steps.push(sentence);
        Mention { words: format!("step {}", self.steps.len()), step: Some(self.steps.len()), dice }
    }

    fn dice(&self, pool: &Mention) -> String {
        match pool.step {
            Some(step) if step == self.steps.len() && pool.dice => "these dice".to_owned(),
            Some(_) if pool.dice => format!("the dice of {}", pool.words),
            _ => self.number(pool),
        }
    }

    fn number(&self, number: &Mention) -> String {
        match number.step {
            Some(_) if number.dice => format!("the total of {}", number.words),
            Some(_) => format!("the result of {}", number.words),
            None => number.words.clone(),
        }
    }

    fn tell(&mut self, term: &Term) -> Mention {
        let plain = |words| Mention { words, step: None, dice: false };
        let first_step = self.steps.len() + 1;
        match term {
            Term::Const(Value::Pool(faces)) if faces.is_empty() => return plain("no dice".to_owned()),
            Term::Const(_) | Term::Input(_) => return plain(term.to_string()),
            Term::Call(Op::Math(Math::Negate), parts) if matches!(parts[..], [Term::Const(_)]) => {
                return plain(term.to_string());
            }
            Term::Var(var) => {
                return self
                    .names
                    .iter()
                    .rfind(|name| name.0 == *var)
                    .map_or(plain(letter(*var)), |name| name.1.clone());
            }
            Term::Let { var, value, body } => {
                let named = self.tell(value);
                if let Some(sentence) = self.steps.last_mut().filter(|_| value.is_random()) {
                    *sentence += " This is one roll, however often it is read.";
                    if quotes(body, *var) {
                        *sentence += &format!(" Call it {}.", letter(*var));
                    }
                }
                self.names.push((*var, named));
                let result = self.tell(body);
                self.names.pop();
                return result;
            }
            Term::EachDie { var, pool, filter, score } => {
                let (pool, x) = (self.tell(pool), letter(*var));
                let keep = filter.as_ref().map(|filter| format!("keep it only if `{filter}`"));
                let score = (**score != Term::Var(*var)).then(|| format!("score it as `{score}`"));
                let what =
                    [keep, score].into_iter().flatten().reduce(|keep, score| format!("{keep}, and {score}"));
                let what = what.unwrap_or("leave it as it is".to_owned());
                return self
                    .step(format!("For each of {}, with {x} for its face, {what}.", self.dice(&pool)), true);
            }
            Term::Call(Op::Pool(PoolOp::Retry { adds }), attempt) => {
                if let Some((var, roll, stops)) = attempt.first().and_then(retried) {
                    return self.retry(*adds, var, roll, stops);
                }
            }
            _ => {}
        }
        let mut parts = Vec::new();
        let mut repeated = String::new();
        for (at, part) in term.parts().enumerate() {
            let from = self.steps.len() + 1;
            parts.push(self.tell(part));
            if matches!(term, Term::Call(Op::Pool(op), _) if op.repeats() == Some(at)) {
                repeated = match self.steps.len() {
                    to if to < from => self.number(&parts[at]),
                    to if to == from => format!("step {from}"),
                    to => format!("steps {from} to {to}"),
                };
            }
        }
        let numbers: Vec<String> = parts.iter().map(|part| self.number(part)).collect();
        let any_dice = parts.iter().any(|part| part.dice);
        let (sentence, dice) = match (term, &numbers[..]) {
            (Term::Choose { .. }, [test, ..]) if parts.len() == 3 => {
                let dice = parts[1].dice || parts[2].dice;
                let [yes, no] = [2, 1].map(|at| {
                    self.dice(&parts[at]).replace("these dice", &format!("the dice of {}", parts[at].words))
                });
                (format!("If {test} is true, take {yes}; if not, take {no}."), dice)
            }
            (Term::Call(Op::Math(math), _), [a, .., b] | [a @ b]) => (arithmetic(*math, a, b), false),
            (Term::Call(Op::List, _), _) if first_step > self.steps.len() && !any_dice => {
                return plain(format!("[{}]", commas(&numbers)));
            }
            (Term::Call(Op::List, _), _) => {
                (format!("Put side by side: {}.", commas(parts.iter().map(|part| &part.words))), false)
            }
            (Term::Call(Op::Item, _), [list, place]) if !parts[0].dice => {
                (format!("From {list}, take the item whose place is {place}."), false)
            }
            (Term::Call(Op::Item, _), [_, _]) => {
                (self.pool_op(PoolOp::NthHighest, &parts, &numbers, ""), false)
            }
            (Term::Call(Op::Pool(op), _), _) if op.accepts(parts.len()) => {
                (self.pool_op(*op, &parts, &numbers, &repeated), op.shape() == Shape::Pool)
            }
            _ => (format!("Work out `{term}`."), false),
        };
        self.step(sentence, dice)
    }

    fn retry(&mut self, adds: bool, var: Var, roll: &Term, stops: &Term) -> Mention {
        let (from, roll) = (self.steps.len() + 1, self.tell(roll));
        self.names.push((var, roll.clone()));
        let (test, unless) = match stops {
            Term::Call(Op::Math(Math::Not), test) if test.len() == 1 => (self.tell(&test[0]), "true"),
            _ => (self.tell(stops), "false"),
        };
        self.names.pop();
        let (test, roll_words) = (self.number(&test), &roll.words);
        let end = match adds {
            true => format!("add up what {roll_words} came to each time"),
            false => format!("keep {roll_words} as it last fell"),
        };
        self.step(
            format!("If {test} is {unless}, go back to step {from}. In the end, {end}."),
            roll.dice && !adds,
        )
    }

    fn pool_op(&self, op: PoolOp, parts: &[Mention], numbers: &[String], repeated: &str) -> String {
        let (dice, first, last) = (self.dice(&parts[0]), &numbers[0], &numbers[numbers.len() - 1]);
        let n = numbers.get(1).unwrap_or(first);
        let how_many = match parts[0].step {
            Some(_) => format!("as many dice as {first}, each"),
            None if first == "1" => "one die".to_owned(),
            None => format!("{first} dice"),
        };
        match op {
            PoolOp::Dice if parts[1].step.is_some() => format!("Roll {how_many} with as many sides as {n}."),
            PoolOp::Dice => format!("Roll {how_many} with {n} sides."),
            PoolOp::Custom => format!("Roll {how_many} with the faces {}.", commas(&numbers[1..])),
            PoolOp::Weighted => {
                format!("Roll {how_many} with the faces {}.", weighted(&numbers[1..], "weight "))
            }
            PoolOp::Symbols => {
                format!(
                    "Roll {how_many} with the faces {}, and gather the symbols.",
                    weighted(&numbers[1..], "weight ")
                )
            }
            PoolOp::Chance => format!("Come out true with a chance of {first}."),
            PoolOp::Deck => format!("Make a deck of the cards {}.", weighted(numbers, "×")),
            PoolOp::Draw => format!("From {dice}, draw {n} at random, putting none back."),
            PoolOp::NthWord => format!("From {first}, take the word whose place is {n}."),
            PoolOp::Pack | PoolOp::Unpack => format!("Take the words of {first}."),
            PoolOp::Card => format!("From {dice}, draw one at random."),
            PoolOp::Gather => format!("Gather the symbols of {}.", commas(numbers)),
            PoolOp::CancelSymbols => format!("In {first}, let {n} and {last} cancel, one for one."),
            PoolOp::Rolls => {
                format!("Go through {repeated}, {first} times in all, and take each total as one die.")
            }
            PoolOp::Until(on) => format!("Repeat {repeated} until the total is {}.", compared(on, n)),
            PoolOp::Retry { .. } => format!("Repeat {repeated} until it says to stop."),
            PoolOp::Thrown => format!("Take {dice} as they fell."),
            PoolOp::AddEach => format!("Add {n} to each of {dice}."),
            PoolOp::Keep(Rank::KeepHighest) => format!("Of {dice}, keep the highest {n}."),
            PoolOp::Keep(Rank::KeepLowest) => format!("Of {dice}, keep the lowest {n}."),
            PoolOp::Keep(Rank::DropHighest) => format!("Of {dice}, drop the highest {n}."),
            PoolOp::Keep(Rank::DropLowest) => format!("Of {dice}, drop the lowest {n}."),
            PoolOp::Filter(on) => format!("Of {dice}, keep those that show {}.", compared(on, n)),
            PoolOp::Explode { same_die, on, cap } => format!(
                "Whenever one of {dice} shows {}, roll again and {}. {}",
                on.map_or("its top face".to_owned(), |on| compared(on, n)),
                if same_die { "add that to the same die" } else { "put that in the pool as a new die" },
                match cap {
                    Cap::None => "The new roll can do the same, without end.".to_owned(),
                    Cap::Depth => format!("The extra rolls for any one die are at most {last}."),
                    Cap::Limit => format!("The extra rolls for the whole pool are at most {last}."),
                }
            ),
            PoolOp::Reroll { once, on } => format!(
                "Reroll any of {dice} that show {}, {}.",
                compared(on, n),
                if once { "once, and keep the new face" } else { "until none does" }
            ),
            PoolOp::Sum => format!("Add up {dice}."),
            PoolOp::Size => format!("Count {dice}."),
            PoolOp::Count(on) => format!("Count how many of {dice} show {}.", compared(on, n)),
            PoolOp::Highest => format!("Take the highest of {dice}, or 0 if there are none."),
            PoolOp::Lowest => format!("Take the lowest of {dice}, or 0 if there are none."),
            PoolOp::NthHighest => format!("Of {dice}, take the one in place {n} from the top, or else 0."),
            PoolOp::NthLowest => format!("Of {dice}, take the one in place {n} from the bottom, or else 0."),
            PoolOp::Faces => format!("List the faces of {dice}, highest first."),
            PoolOp::LargestSet => format!("Of {dice}, count the most that show one face."),
            PoolOp::BestSet => {
                format!("Of {dice}, keep the largest set that match; the higher face takes a tie.")
            }
            PoolOp::Sets => format!("Of {dice}, take the size of each set that match as one die."),
            PoolOp::Matched => format!("Of {dice}, keep those that match another."),
            PoolOp::Unique => format!("Of {dice}, keep one of each face."),
            PoolOp::LongestRun => format!("Among {dice}, count the most faces in a row."),
            PoolOp::Pair { .. } | PoolOp::Cancel | PoolOp::Block { .. } => two_pools(op, parts, last),
        }
    }
}

/// Faces and their weights come by turns.
fn weighted(numbers: &[String], label: &str) -> String {
    commas(numbers.as_chunks().0.iter().map(|[face, weight]| match weight.as_str() {
        "1" => face.clone(),
        _ => format!("{face} ({label}{weight})"),
    }))
}

fn two_pools(op: PoolOp, parts: &[Mention], last: &str) -> String {
    let (attack, defence) = (&parts[0].words, &parts[1].words);
    match op {
        PoolOp::Pair { score, lead, spare } => format!(
            "Sort {attack} and {defence}, and pair them off from the top. A die of {attack} wins if it is {}; \
             one without a partner {}. {}",
            match lead {
                Lead::One => "higher than its partner".to_owned(),
                Lead::Zero => "at least as high as its partner".to_owned(),
                Lead::Given => format!("at least {last} higher than its partner"),
            },
            if spare == Spare::Ignored { "is left out" } else { "faces a 0" },
            match score {
                Score::Winners => "Keep the dice that win.",
                Score::Faces => "Add up the dice that win.",
                Score::Wins => "Count the dice that win.",
                Score::Margins => "Add up what they win by.",
            }
        ),
        PoolOp::Block { attacker_takes_ties } => format!(
            "Each die of {defence} removes the best die of {attack} that is {} it. Keep what is left of {attack}.",
            if attacker_takes_ties { "lower than" } else { "no higher than" }
        ),
        _ => format!(
            "Equal faces in {attack} and {defence} cancel, one for one. Keep what is left of {attack}."
        ),
    }
}
