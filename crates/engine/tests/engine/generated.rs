//! Programs written at random, on which every way of running must agree with the reference evaluator.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::game::{Game, HEALTH, program};
use crate::ways::Coverage;

const DECLARATIONS: &str = "stat id = 0\nstat might = 2\nstat weapon: dice = 1\nstat tactic = 0
track x = id\ntrack y = might - 3\ntrack r = 0.5\ntrack mark = nobody
side track morale = 3\nfight track range = 7\nmeasure effort\n";
const RULES: usize = 2;

pub(crate) struct Writer {
    rng: Xoshiro256PlusPlus,
    pub(crate) dice: bool,
    /// Whether it also writes what `constructs` has.
    whole_game: bool,
    /// The most fighters on a side, if it is to be a crowd.
    crowd: Option<usize>,
    /// The whole numbers and the fighters that have names here.
    numbers: Vec<String>,
    pub(crate) fighters: Vec<String>,
    /// How many of the rules `r0`, `r1`… may be called, and whether the event may be emitted.
    rules: usize,
    emits: bool,
    names: usize,
}

impl Writer {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.rng.random_range(0..limit as u32) as usize
    }

    pub(crate) fn pick<T: ToString>(&mut self, options: &[T]) -> String {
        options[self.below(options.len())].to_string()
    }

    pub(crate) fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub(crate) fn group(&mut self) -> String {
        let who = self.pick(&self.fighters.clone());
        match self.below(6) {
            0 => self.pick(&["everyone", "side_a", "side_b"]),
            1 => format!("allies({who})"),
            2 => format!("fallen({who})"),
            _ => format!("enemies({who})"),
        }
    }

    /// `… for v in group if …`, with `head` written while `v` is in scope.
    fn over(&mut self, depth: usize, head: impl FnOnce(&mut Self, &str) -> String) -> String {
        let (group, name) = (self.group(), self.name());
        self.fighters.push(name.clone());
        let head = head(self, &name);
        let filter = if self.below(2) == 0 { format!(" if {}", self.truth(depth)) } else { String::new() };
        self.fighters.pop();
        format!("{head} for {name} in {group}{filter}")
    }

    fn fighter(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 6 } else { 9 }) {
            0..4 => self.pick(&self.fighters.clone()),
            4 => "enemy".into(),
            5 => format!("{}.mark", self.pick(&self.fighters.clone())),
            6 if self.dice => format!("random({})", self.over(depth - 1, |_, name| name.into())),
            6 | 7 => format!("first({})", self.over(depth - 1, |_, name| name.into())),
            _ => {
                let fold = self.pick(&["with_lowest", "with_highest"]);
                format!("{fold}({})", self.over(depth - 1, |writer, _| writer.whole(depth - 1)))
            }
        }
    }

    fn roll(&mut self, depth: usize) -> String {
        let small = format!("({} mod 3)", self.whole(depth.saturating_sub(1)));
        match self.below(9) {
            0 => format!("({small}d4)"),
            1 => format!("pierce(2d4 + ({}.x mod 3) each, d6)", self.fighter(0)),
            2 => format!("({}.weapon + 0)", self.fighter(0)),
            3 => format!("count(3d6 > 2 + {small})"),
            4 => {
                let (hand, other) = (self.name(), self.name());
                let pool =
                    self.pick(&["d6", "d1", "0d6", "2d3", "dF", "d{1, 5}", "2d4kh1", &format!("{small}d3")]);
                let reads = [0; 2].map(|_| {
                    self.pick(&[
                        &*hand,
                        &format!("{hand}[1 + {small}]"),
                        &format!("count({hand} > {small})"),
                        &format!("highest({hand})"),
                        &format!("pierce({hand}, d3)"),
                        &format!("sum({other} * {small} for {other} in {hand})"),
                    ])
                });
                format!("(let {hand} = {pool}; {} - 2 * {})", reads[0], reads[1])
            }
            _ => self.pick(&["d2", "d3", "d6", "2d4", "(3d4kh2)", "(2dF)"]),
        }
    }

    pub(crate) fn whole(&mut self, depth: usize) -> String {
        if self.whole_game && self.below(5) == 0 {
            return self.construct_number();
        }
        let next = depth.saturating_sub(1);
        match self.below(if depth == 0 { 6 } else { 16 }) {
            0 => self.pick(&["0", "1", "2", "3", "(-2)", "7", "round", "range", "encounter", "300"]),
            1 if !self.numbers.is_empty() => self.pick(&self.numbers.clone()),
            2 | 6 if self.dice => self.roll(depth),
            1..7 => {
                let field = self.pick(&["x", "y", "hp", "id", "might", "morale", "tactic"]);
                format!("{}.{field}", self.fighter(next))
            }
            7..10 => format!("({} {} {})", self.whole(next), self.pick(&["+", "-", "*"]), self.whole(next)),
            10 => format!(
                "({} {} {})",
                self.whole(next),
                self.pick(&["//", "mod"]),
                self.pick(&["2", "3", "(-5)"])
            ),
            11 => format!("{}({}, {})", self.pick(&["min", "max"]), self.whole(next), self.whole(next)),
            12 => format!("(if {} then {} else {})", self.truth(next), self.whole(next), self.whole(next)),
            13 => format!("{}({})", self.pick(&["floor", "ceil", "round"]), self.real(next)),
            14 => format!("[4, -1, 9][{} mod 3 + 1]", self.whole(next)),
            _ => {
                let fold = self.pick(&["sum", "min", "max"]);
                format!("{fold}({})", self.over(next, |writer, _| format!("{} + 0", writer.whole(next))))
            }
        }
    }

    fn real(&mut self, depth: usize) -> String {
        match self.below(4) {
            0 => format!("{}.r", self.fighter(0)),
            1 => format!("vitality({}) * 4", self.fighter(0)),
            2 => format!("sqrt(abs({}))", self.whole(depth)),
            _ => format!("{} / (abs({}) + 2)", self.whole(depth), self.whole(0)),
        }
    }

    pub(crate) fn truth(&mut self, depth: usize) -> String {
        if self.whole_game && self.below(4) == 0 {
            return self.construct_truth();
        }
        let next = depth.saturating_sub(1);
        match self.below(if depth == 0 { 6 } else { 9 }) {
            0 => format!("standing({})", self.fighter(next)),
            1 => format!("{} {} {}", self.fighter(next), self.pick(&["==", "!="]), self.fighter(0)),
            2..6 => {
                format!(
                    "{} {} {}",
                    self.whole(next),
                    self.pick(&["<", "<=", ">", ">=", "==", "!="]),
                    self.whole(0)
                )
            }
            6 => format!("not ({})", self.truth(next)),
            7 => format!("{} > {}", self.real(next), self.whole(0)),
            _ => format!("({} {} {})", self.truth(next), self.pick(&["and", "or"]), self.truth(next)),
        }
    }

    pub(crate) fn block(&mut self, depth: usize) -> String {
        let scope = (self.numbers.len(), self.fighters.len());
        let lines: Vec<_> = (0..1 + self.below(3)).map(|_| self.statement(depth)).collect();
        self.numbers.truncate(scope.0);
        self.fighters.truncate(scope.1);
        format!("{{\n{}\n}}", lines.join("\n"))
    }

    fn statement(&mut self, depth: usize) -> String {
        if self.whole_game && self.below(5) < 2 {
            return self.construct_statement(depth);
        }
        let (next, name) = (depth.saturating_sub(1), self.name());
        let who = self.pick(&self.fighters.clone());
        match self.below(if depth == 0 { 13 } else { 21 }) {
            0..3 => format!("{who}.{} = {} mod 23 - 5", self.pick(&["x", "y", "morale"]), self.whole(2)),
            3 => format!("range += clamp({}, -9000, 9000)", self.whole(1)),
            4 => format!("{who}.r = clamp({}, -9, 9)", self.real(1)),
            5 => format!("{who}.mark = {}", self.fighter(2)),
            6 => format!("{who}.effort += {} mod 5", self.whole(1)),
            7 => {
                let line = format!("let {name} = {} mod 7", self.whole(2));
                self.numbers.push(name);
                line
            }
            8 if !self.numbers.is_empty() => {
                format!("{} = {} mod 9", self.pick(&self.numbers.clone()), self.whole(1))
            }
            9 if self.rules > 0 => {
                format!("{who}.x = r{}({}, {})", self.below(self.rules), self.fighter(1), self.whole(0))
            }
            10 if self.emits => format!("emit rung({}, {} mod 5)", self.fighter(1), self.whole(1)),
            8..13 => {
                let line =
                    format!("let {name} = {}\n{name}.hp -= {} mod 5 - 1", self.fighter(1), self.whole(1));
                self.fighters.push(name);
                line
            }
            13 | 14 => format!("if {} {} else {}", self.truth(2), self.block(next), self.block(next)),
            15 => format!("repeat {} mod 4 {}", self.whole(1), self.block(next)),
            16 => format!("repeat 3 while {} {}", self.truth(1), self.block(next)),
            17 => {
                let group = self.group();
                self.fighters.push(name.clone());
                let line = format!("for {name} in {group} if {} {}", self.truth(0), self.block(next));
                self.fighters.pop();
                line
            }
            18 => format!("as {} {}", self.fighter(1), self.block(next)),
            19 => format!("if {} {{ end turn }}", self.truth(1)),
            _ => format!("if {} and round > 1 {{ end fight as \"fled\" won by {who} }}", self.truth(1)),
        }
    }

    fn rules(&mut self) -> String {
        let mut text = String::new();
        (self.numbers, self.fighters) = (vec!["n".into()], vec!["me".into(), "who".into()]);
        for rule in 0..RULES {
            let (early, body) = (self.truth(1), self.block(1));
            text += &format!("rule r{rule}(who, m) {{\nlet n = m mod 7\nif {early} {{ return n }}\n");
            text += &format!("if true {body}\nreturn n + 1\n}}\n");
            self.rules += 1;
        }
        text += &format!("on rung(who, m) {{\nlet n = m\nif true {}\n}}\n", self.block(1));
        (self.numbers, self.fighters, self.emits) = (Vec::new(), vec!["me".into()], true);

        // Without dice, the id settles every tie.
        let score = if self.dice { self.pick(&["0", "d3", "x"]) } else { self.pick(&["id", "10 * x - id"]) };
        text += &format!("initiative{} = {score}\n", self.pick(&["", "", " once"]));
        text += &self.pick(&["", "", "", "turns are simultaneous\n"]);
        text += &self.pick(&["", "", "down when x > 15 or y < -4\n", "down when morale > 16\n"]);
        text += &format!("on turn {}\n", self.block(2));
        text += "on late turn { let foe = enemy; foe.hp -= me.weapon; emit rung(foe, 1) }\n";
        for moment in ["start", "round_start", "round", "early turn even if down", "round_end", "rest"] {
            if self.below(3) == 0 {
                self.fighters = vec![if moment == "round" { "nobody" } else { "me" }.into()];
                let body = self.block(1);
                text += &format!(
                    "on {moment} {}\n",
                    if moment == "round" { format!("{{ as first(everyone) {body} }}") } else { body }
                );
            }
        }
        if self.whole_game { text + &self.construct_handlers() } else { text }
    }

    fn stats(&mut self, id: usize) -> String {
        let (might, weapon) = match self.dice {
            true => (self.pick(&["1", "4", "d3"]), self.pick(&["d4", "2d3", "d2 + 1"])),
            false => (self.pick(&["1", "4", "id * 2"]), self.pick(&["1", "2", "3"])),
        };
        let tactic = self.pick(&["1", "x + round", "enemy.hp", "count(allies(me))"]);
        let hit_points = 3 + self.below(9);
        format!(
            "id = {id} | might = {might} | weapon = {weapon} | tactic = {tactic} | hit_points = {hit_points}"
        ) + &if self.whole_game { self.construct_stats() } else { String::new() }
    }

    fn new(seed: u64, [dice, whole_game]: [bool; 2], crowd: Option<usize>) -> Self {
        let (rng, numbers, fighters) = (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::new(), Vec::new());
        Self { rng, dice, whole_game, crowd, numbers, fighters, rules: 0, emits: false, names: 0 }
    }

    /// Fields fighters under the rules, and says who they are.
    fn game(mut self, rules: &str) -> (Game, String) {
        let (mut game, mut cast) = (Game::new(&format!("{rules}\n{HEALTH}{DECLARATIONS}")), String::new());
        let waves = 1 + self.below(4) / 3;
        for line in 0..=waves {
            let squads = 1 + self.below(2);
            for _ in 0..squads {
                let stats = self.stats(game.setup.squads.len() + 1);
                let count = if let Some(crowd) = self.crowd {
                    crowd / squads
                } else if self.dice {
                    1 + self.below(4) / 3
                } else {
                    1
                };
                cast += &format!("line-up {line}: {count} with {stats}\n");
                game = if line == 0 { game.a(count, &stats) } else { game.wave(line - 1, count, &stats) };
            }
        }
        let encounters = if waves > 1 || self.below(5) == 0 { 3 } else { 1 };
        let watched = ["x", "y", "r", "hp", "me.morale", "range", "mark.hp * (mark == me)"];
        (
            game.series(encounters, 4).watching(&watched).record(0, "x"),
            format!("{cast}{encounters} encounters"),
        )
    }
}

/// Drops every line and block without which the program still links and still fails.
fn cut_down(rules: &str, fails: impl Fn(&str) -> bool) -> String {
    let mut lines: Vec<&str> = rules.lines().collect();
    for from in (0..lines.len()).rev().cycle().take(2 * lines.len()) {
        let mut open = 0;
        let balanced = lines.iter().skip(from).position(|line| {
            open += line.matches('{').count() as i32 - line.matches('}').count() as i32;
            open <= 0
        });
        let Some(length) = balanced else { continue };
        let shorter = [&lines[..from], &lines[from + length + 1..]].concat();
        let text = shorter.join("\n");
        let is_needed = ["stat deeds", "stat wards", "stat extras", "# '"]
            .iter()
            .any(|start| lines[from].starts_with(start));
        if !is_needed
            && program(&format!("{text}\n{HEALTH}{DECLARATIONS}"), Vec::new()).is_ok()
            && fails(&text)
        {
            lines = shorter;
        }
    }
    lines.join("\n")
}

/// `QUINTAIN_PROGRAMS=100..5000` tries other seeds.
pub(crate) fn check_programs(
    usually: u64,
    features: [bool; 2],
    crowd: impl Fn(u64) -> Option<usize>,
    reference_fights: u64,
) -> Coverage {
    let wanted = std::env::var("QUINTAIN_PROGRAMS").unwrap_or(format!("0..{usually}"));
    let ((first, end), mut coverage) = (wanted.split_once("..").unwrap(), Coverage::default());
    for seed in first.parse().unwrap()..end.parse::<u64>().unwrap() {
        let game = |rules: &str| Writer::new(!seed, features, crowd(seed)).game(rules);
        let difference =
            |rules: &str| game(rules).0.agreement(reference_fights, &mut Coverage::default()).err();
        let rules = Writer::new(seed, features, crowd(seed)).rules();
        if game(&rules).0.agreement(reference_fights, &mut coverage).is_err() {
            let rules = cut_down(&rules, |rules| difference(rules).is_some());
            panic!("seed {seed}: {}\n{rules}\n{}", difference(&rules).unwrap_or_default(), game(&rules).1);
        }
    }
    println!("{coverage:?}");
    coverage
}

#[test]
fn programs_without_dice_agree_exactly() {
    let Coverage { ways: [narrow, wide, native, plain, interpreted], solved } =
        check_programs(120, [false; 2], |_| None, 1);
    assert!(narrow >= 10 && wide >= 100 && native.min(plain).min(interpreted) >= 120 && solved >= 110);
}

#[test]
fn programs_with_dice_agree_within_sampling_error() {
    let Coverage { ways: [narrow, wide, native, plain, interpreted], solved } =
        check_programs(20, [true, false], |_| None, 500);
    assert!(narrow >= 1 && wide >= 15 && native.min(plain).min(interpreted) >= 20 && solved >= 2);
}

#[test]
fn programs_for_crowds_agree_within_sampling_error() {
    let Coverage { ways: [.., native, plain, interpreted], .. } =
        check_programs(9, [true, false], |seed| Some([10, 66, 100][seed as usize % 3]), 2);
    assert!(native.min(plain).min(interpreted) >= 9);
}

/// A view that left anything out would show as a situation that was not foreseen, or as a fixed tactic that does better.
#[test]
fn best_play_beats_every_fixed_tactic_and_is_played_alike_everywhere() {
    let wanted = std::env::var("QUINTAIN_PROGRAMS").unwrap_or("35..60".into());
    let ((first, end), mut solved) = (wanted.split_once("..").unwrap(), 0);
    for seed in first.parse().unwrap()..end.parse::<u64>().unwrap() {
        let rules = Writer::new(seed, [seed % 2 == 0, false], None).rules().replace(".might", ".tactic");
        let (game, cast) = Writer::new(!seed, [seed % 2 == 0, false], None).game(&rules);
        let found = game.compare_with_fixed("tactic", ["0", "1", "3"], "x + y + hp");
        solved += u32::from(found.unwrap_or_else(|fault| panic!("seed {seed}: {fault}\n{rules}\n{cast}")));
    }
    assert!(solved >= 3, "{solved}");
}
