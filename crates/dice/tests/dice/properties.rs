//! Random terms over every operator, solved, rolled and enumerated.

use std::collections::{BTreeMap, BTreeSet};

use quintain_dice::{Budget, FUNCTIONS, Term, Value, exact, explain, roll};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::enumeration::enumerate;
use crate::term;

/// Writes random expressions. Dice are few and small, so that every way they fall can be listed.
struct Writer {
    rng: Xoshiro256PlusPlus,
    pools: Vec<String>,
    numbers: Vec<String>,
    names: usize,
}

/// In a form, `P` is a pool, `A` a pool of one kind of die that can be thrown again, `N` a number, `K` a
/// small amount, `?` a comparison, and `@` and `#` name a new pool and a new number; `$` reads the latter.
const POOLS: &[&str] = &[
    "[P, P]",
    "[P, N, P]",
    "(let # = N; P + $ each)",
    "(P - 2 each)",
    "keep_highest(P, K)",
    "keep_lowest(P, K)",
    "drop_highest(P, K)",
    "drop_lowest(P, K)",
    "keep(P ? (N))",
    "drop(P ? 2)",
    "A",
    "A",
    "rolls(K, N)",
    "best_set(P)",
    "sets(P)",
    "matched(P)",
    "unique(P)",
    "winners(P, P)",
    "winners(P, P, ties: attacker)",
    "winners(P, P, spare: ignored, by: K)",
    "cancel(P, P)",
    "block(P, P)",
    "block(P, P, ties: attacker)",
    "[N for # in P]",
    "[N for # in P if (N) ? 2]",
    "(if (N) ? 2 then keep_highest(P, 9) else keep_highest(P, 9))",
    "(let @ = P; [P, P])",
    "(let # = N; P)",
    "explode([d2, d3], depth: 1)",
    "reroll_once([d3, 2d2] == 1)",
];
const AGAIN: &[&str] = &[
    "explode(A, depth: K)",
    "explode(A, limit: K)",
    "explode(A ? 2, limit: 2)",
    "explode(A ? 2, depth: 2)",
    "compound(A, depth: K)",
    "compound(A ? 1, depth: 2)",
    "reroll_once(A ? 2)",
    "keep_highest(A, K)",
    "drop_lowest(A, 1)",
    "keep(A ? 2)",
    "matched(A)",
];
const NUMBERS: &[&str] = &[
    "sum(P)",
    "sum(P)",
    "count(P)",
    "count(P ? (N))",
    "count(P ? 2)",
    "highest(P)",
    "lowest(P)",
    "nth_highest(P, 2)",
    "nth_lowest(P, 1 + K)",
    "largest_set(P)",
    "longest_run(P)",
    "pierce(P, P)",
    "pierce(P, P, ties: attacker)",
    "pierce(P, P, by: K - 1)",
    "wins(P, P, spare: ignored)",
    "wins(P, P, by: 2)",
    "wins(P, P, ties: attacker, spare: ignored)",
    "margins(P, P)",
    "margins(P, P, spare: ignored)",
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "max(N, N)",
    "min(N, N)",
    "(N ? N)",
    "(if N ? N then N else N)",
    "(let @ = P; N - N)",
    "(let @ = P; N * 10 + N)",
    "(let # = N; N + N)",
    "sum(faces(P))",
    "unique(P)[2]",
];
const WHOLE: &[&str] = &[
    "N",
    "N",
    "P",
    "faces(P)",
    "let @ = P; [N, N]",
    "let @ = P; [N, P, N]",
    "let @ = P; let @ = P; [N, N]",
    "let @ = P; let # = N; N + N",
];
const DICE: &[&str] =
    &["d2", "2d2", "d3", "2d3", "3d2", "3d3", "0d6", "2dF", "2d{1,1,4}", "(d2)d3", "2d(d2 + 1)", "d4"];

impl Writer {
    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.rng.random_range(0..from.len())].clone()
    }

    fn write(&mut self, sort: char, depth: u32) -> String {
        let leaf = depth == 0 || self.rng.random_ratio(1, 5);
        let named = self.rng.random_ratio(3, 4);
        let form = match sort {
            'P' if leaf && named && !self.pools.is_empty() => return self.pick(&self.pools.clone()),
            'N' if leaf && named && !self.numbers.is_empty() => return self.pick(&self.numbers.clone()),
            'N' if leaf && named && !self.pools.is_empty() => {
                self.pick(&["sum(P)", "count(P ? 2)", "highest(P)"])
            }
            'P' if leaf && self.rng.random_ratio(1, 12) => return self.pick(&["none", "[2, 2, 1]"]).into(),
            'P' | 'A' if leaf => return self.pick(DICE).into(),
            'N' if leaf => return self.pick(&["0", "1", "2", "3", "sum(d2)"]).into(),
            'K' => return self.pick(&["0", "1", "1", "2", "2", "3", "sum(d2)"]).into(),
            '?' => return self.pick(&["==", "!=", "<", "<=", ">", ">="]).into(),
            'P' => self.pick(POOLS),
            'A' => self.pick(AGAIN),
            'N' => self.pick(NUMBERS),
            _ => return sort.into(),
        };
        self.fill(form, depth.saturating_sub(1))
    }

    fn fill(&mut self, form: &str, depth: u32) -> String {
        let scope = (self.pools.len(), self.numbers.len());
        // A comprehension's name is in scope everywhere but in its pool; a `let`'s, after its semicolon.
        let mut text = String::new();
        let mut pending = None;
        let each = form.contains(" for ").then(|| (self.fresh_name(), self.write('P', depth)));
        self.numbers.extend(each.iter().map(|each| each.0.clone()));
        for letter in form.chars() {
            match (letter, &each) {
                ('#', Some((name, _))) | ('P', Some((_, name))) => text += name,
                ('@' | '#', _) => text += &pending.insert((letter, self.fresh_name())).1,
                (';', _) => {
                    let (sort, name) = pending.take().unwrap();
                    if sort == '@' { &mut self.pools } else { &mut self.numbers }.push(name);
                    text.push(';');
                }
                ('$', _) => text += self.numbers.last().unwrap(),
                _ => text += &self.write(letter, depth),
            }
        }
        self.pools.truncate(scope.0);
        self.numbers.truncate(scope.1);
        text
    }

    fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("n_{}", self.names)
    }
}

/// A seeded stream of expressions, each with its term and its enumerated outcomes.
fn cases(seed: u64) -> impl Iterator<Item = (String, Term, BTreeMap<Value, f64>)> {
    let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut writer = Writer { rng, pools: Vec::new(), numbers: Vec::new(), names: 0 };
    let text = move || {
        let (form, depth) = (writer.pick(WHOLE), writer.pick(&[1, 2, 2, 3]));
        writer.fill(form, depth)
    };
    std::iter::repeat_with(text).filter_map(|text| {
        let term = term(&text);
        let listed = enumerate(&term, 600)?;
        Some((text, term, listed))
    })
}

/// Set `QUINTAIN_CASES` for a longer search.
fn how_many() -> usize {
    std::env::var("QUINTAIN_CASES").map_or(1500, |cases| cases.parse().unwrap())
}

#[track_caller]
fn assert_solved_as_listed(text: &str, term: &Term, listed: &BTreeMap<Value, f64>, tolerance: f64) {
    let solved = exact(term, Budget::ROLL).unwrap_or_else(|error| panic!("{text}: {error}")).outcomes;
    assert!(solved.is_sorted_by(|a, b| a.0 < b.0), "{text}: out of order");
    let solved: BTreeMap<Value, f64> = solved.into_iter().collect();
    for value in solved.keys().chain(listed.keys()) {
        let [ours, theirs] = [&solved, listed].map(|outcomes| outcomes.get(value).copied().unwrap_or(0.0));
        assert!((ours - theirs).abs() < tolerance, "{text}: {value} has {ours}, and should have {theirs}");
    }
}

#[test]
fn every_operator_is_solved_as_enumeration_finds() {
    let mut used = BTreeSet::new();
    for (text, term, listed) in cases(1).take(how_many()) {
        assert_solved_as_listed(&text, &term, &listed, 1e-12);
        used.extend(text.split(|letter: char| !letter.is_alphabetic() && letter != '_').map(String::from));
    }
    let missed: Vec<_> =
        FUNCTIONS.iter().map(|function| function.name).filter(|name| !used.contains(*name)).collect();
    assert_eq!(missed, ["reroll", "until"], "only the endless operators are left to the test below");
}

const ENDLESS: &[&str] = &[
    "d2!",
    "2d2!",
    "2d2!!",
    "sum(3d2!)",
    "3d2!kh2",
    "3d2!!kl2",
    "3d2kh2!",
    "3d2kl1!!",
    "2d3ro1!",
    "2d3!ro1",
    "d3!!<=1",
    "2d3!<=1 + 1",
    "count(3d2! >= 2)",
    "count([d2, d3]!)",
    "2d3rr1",
    "2d3rr>2kh1",
    "d3!rr1",
    "(d2)d2!",
    "(2d(d2 + 1))kh1!",
    "pierce(2d2!, 2d3)",
    "pierce(2d3, 2d2!)",
    "margins(d3!!, 2d2)",
    "0d6!",
    "d{1,2,5}!",
    "let h = 2d2!; [count(h), lowest(h)]",
    "let h = 2d3; h + explode(h)",
    "until(d2 + d2 > 2)",
    "until(sum(d3) != d2)",
    "let n = d2; until(d3 != n) * n",
    "sum([x for x in 2d3 if x > 1]!)",
    "let h = 2d2 until highest(h) == 2; h",
    "let h = 3d2 until any(h == 1); [highest(h), count(h == 1)]",
    "let h = [d2, d3] until h > 2; pierce(h, d2)",
    "let n = d2; let h = 2d2 until h != n + 1; [n, lowest(h)]",
    "let a = 2d2; let h = d3 until count(a == h) < 2; a + h",
    "let n = d3 + 1 until n != 3; rolls(n, d2)",
    "rolls(2, (let n = d4 until n > 1; n))",
    "let h = 2d2 adding while lowest(h) == 2; h",
    "let n = d2; let h = d3 - 2 adding while h == n - 2; h * n",
];

#[test]
fn endless_explosions_and_rerolls_are_solved_as_enumeration_finds() {
    for text in ENDLESS {
        let listed = enumerate(&term(text), 3_000_000).unwrap_or_else(|| panic!("{text} has too many ways"));
        let cut = 1.0 - listed.values().sum::<f64>();
        assert!(cut < 1e-5, "{text}: the enumeration lost {cut}");
        assert_solved_as_listed(text, &term(text), &listed, cut + 1e-12);
    }
}

#[test]
fn thrown_dice_fall_as_often_as_the_exact_chances_say() {
    const ROLLS: u32 = 400;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let endless = ENDLESS.iter().map(|text| (text.to_string(), term(text)));
    for (text, term) in cases(2).take(how_many() / 3).map(|case| (case.0, case.1)).chain(endless) {
        let chances: BTreeMap<Value, f64> =
            exact(&term, Budget::ROLL).unwrap().outcomes.into_iter().collect();
        let mut seen = BTreeMap::new();
        for _ in 0..ROLLS {
            let value = roll(&term, &[], &mut rng).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert!(chances.contains_key(&value), "{text} cannot come to {value}");
            *seen.entry(value).or_insert(0.0) += 1.0;
        }
        for (value, chance) in chances {
            let (expected, seen) = (chance * f64::from(ROLLS), seen.get(&value).unwrap_or(&0.0));
            let allowed = 5.0 * (expected * (1.0 - chance)).abs().sqrt() + 4.0;
            assert!(
                (seen - expected).abs() < allowed,
                "{text}: {value} came {seen} times, not about {expected}"
            );
        }
    }
}

#[test]
fn the_dice_of_a_named_mixed_pool_are_thrown_again_as_what_they_were() {
    let term = term("let h = [d2, d6]; sum(reroll_once(h < 3)) - sum(h)");
    // The d2 gains nothing on average. A third of the time, the d6 goes from 1.5 to 3.5.
    let gain = quintain_dice::sample(&term, 20_000, 1).unwrap().mean().unwrap();
    assert!((gain - 2.0 / 3.0).abs() < 0.05, "{gain}");
}

#[test]
fn any_term_can_be_explained_and_means_the_same_when_written_out() {
    for (_, original, listed) in cases(4).take(how_many() / 6) {
        let text = original.to_string();
        assert!(explain(&original).iter().all(|step| !step.starts_with("Work out")), "{text}");
        assert_solved_as_listed(&text, &term(&text), &listed, 1e-12);
    }
}
