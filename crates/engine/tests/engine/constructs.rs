//! What a whole game adds to a program written at random: rows, lists, conditions, groups, cards and late handlers.

use quintain_lang::{Cell, Label, Row, RowCell, ScenarioNames, Table};

use crate::game::span;
use crate::generated::{Writer, check_programs};
use crate::ways::Coverage;

const ROWS: [(&str, [&str; 5]); 4] = [
    ("jab", ["1", "2", "Fire", "quick", "dazed"]),
    ("cut", ["might", "d3 + 1", "cold", "", "none"]),
    ("hex", ["x mod 3", "2d2 + might", "fire", "quick, loud", "marked"]),
    ("bow", ["-2", "id", "acid", "loud", "marked"]),
];

fn cell(text: &str) -> Cell {
    Cell { words: Ok((text.into(), span(text))), formula: Ok(span(text)) }
}

/// The rows and the tables of a scenario. Only rules that name `cut` and `hex` have dice in their rows.
pub(crate) fn sheets() -> ScenarioNames {
    let row = |(name, cells): (&str, [&str; 5])| {
        let cell = |(field, text): (&str, &str)| RowCell {
            field: field.into(),
            heading: span(field),
            must_be_read: true,
            content: cell(text),
        };
        let cells = ["edge", "harm", "element", "tags", "ailment"].into_iter().zip(cells).map(cell).collect();
        Row { kind: "deed".into(), name: name.into(), at: span(name), cells, is_named: false, fault: None }
    };
    let table = |name: &str, rows: &[(&str, [&str; 3])]| {
        let label = |text: &str| Label { text: text.into(), at: span(text) };
        let rows = rows.iter().map(|(side, cells)| (label(side), cells.map(|text| Some(cell(text))).into()));
        Table {
            name: name.into(),
            at: span(name),
            columns: ["0", "1-2", "3+"].map(label).into(),
            rows: rows.collect(),
        }
    };
    let tables = [
        table("chart", &[("1 or less", ["3", "-1", "0"]), ("2-4", ["7", "2", "2"]), ("5", ["1", "9", "4"])]),
        table(
            "verdicts",
            &[("0", ["fire", "cold", "acid"]), ("1", ["cold", "cold", "fire"]), ("2", ["acid"; 3])],
        ),
        table("fumbles", &[("0", ["d2", "1", "0"]), ("1", ["2d2", "d3", "2"]), ("2", ["d2 + 1", "0", "d2"])]),
    ];
    ScenarioNames { rows: ROWS.map(row).into(), tables: tables.into(), ..Default::default() }
}

const DECLARATIONS: &str = "kind deed {\n edge = 0\n harm: dice = 1\n element: word = 'air'\n tags: list of word = []\n ailment: condition = none\n}
stat deeds: list of deed = []\nstat wards: list of word = []\nstat extras: list of dice = []\ntrack chosen = 'none'\ntrack ready: list of 4 deed = deeds\ntrack slots: list = [2, 0, 1]
table chart(row, column)\ntable verdicts(row, column): word\ntable fumbles(row, column)
track pile = deck{0: 2, 1: id, 3}\nfight track bag = deck{'fire', 'cold': 2}
condition dazed\ncondition marked until x > 3\n";

impl Writer {
    fn somebody(&mut self) -> String {
        self.pick(&self.fighters.clone())
    }

    fn row_names(&self) -> &'static [&'static str] {
        if self.dice { &["'jab'", "'bow'", "'cut'", "'hex'"] } else { &["'jab'", "'bow'"] }
    }

    fn row(&mut self) -> String {
        let (who, name) = (self.somebody(), self.name());
        match self.below(7) {
            6 => format!("first({name} for {name} in {who}.ready if {name}.element != 'cold')"),
            0 => format!("{who}.chosen"),
            1 => format!("first({name} for {name} in {who}.deeds if {name}.edge < {})", self.whole(0)),
            2 => format!("with_highest({name}.edge for {name} in {who}.deeds)"),
            3 if self.dice => format!("random({who}.deeds)"),
            4 => format!("(if count({who}.deeds) > 1 then {who}.deeds[2] else 'jab')"),
            _ => format!("first({who}.deeds)"),
        }
    }

    fn element(&mut self) -> String {
        match self.below(3) {
            0 => self.pick(&["'fire'", "'cold'"]),
            1 => format!("verdicts({}, {})", self.whole(0), self.whole(0)),
            _ => format!("{}.element", self.row()),
        }
    }

    pub(crate) fn construct_number(&mut self) -> String {
        let (who, name) = (self.somebody(), self.name());
        match self.below(if self.dice { 14 } else { 10 }) {
            0 => format!("{}.edge", self.row()),
            1 => format!("({}.harm + 0)", self.row()),
            2 => format!("constant({}.harm)", self.row()),
            3 => format!("{}({name}.edge for {name} in {who}.deeds)", self.pick(&["sum", "min", "max"])),
            4 => format!(
                "count({who}.{})",
                self.pick(&["deeds", "ready", "extras", "wards", "pile", "pile == 0", "wards == 'fire'"])
            ),
            5 => format!("{who}.slots[{} mod 3 + 1]", self.whole(0)),
            6 => format!("sum({who}.slots)"),
            7 => format!("chart({}, {})", self.whole(0), self.whole(0)),
            8 | 9 => format!("{who}.{}", self.pick(&["dazed_left", "marked_by.id"])),
            10 => format!("(fumbles({}, {}) + 0)", self.whole(0), self.whole(0)),
            11 => format!("(dice({}.harm) + 0)", self.row()),
            12 => "count(cancel(2d{[], ['s'], ['s', 'f'], ['f']}, 's', 'f') == 's')".into(),
            _ => self.pick(&["d{0: 3, 2: 1}", "highest(draw(2, deck{1..4}))", "(chance(30%) + 0)"]),
        }
    }

    pub(crate) fn construct_truth(&mut self) -> String {
        let who = self.somebody();
        match self.below(7) {
            5 => format!("{} == none", self.row()),
            6 => format!("{who} is {}.chosen.ailment", self.somebody()),
            0 => format!("{who} is {}", self.pick(&["dazed", "not dazed", "marked"])),
            1 => format!("{} {} {who}.wards", self.element(), self.pick(&["in", "not in"])),
            2 => format!("'loud' in {}.tags", self.row()),
            3 => format!("{who} in {}", self.group()),
            _ => format!("{} in [1, 2, 7]", self.whole(0)),
        }
    }

    fn picked(&mut self) -> String {
        let (name, group, count) = (self.name(), self.group(), self.pick(&["1", "2", "round"]));
        match self.below(4) {
            0 if self.dice => format!("random({count}, {group})"),
            1 => format!("with_lowest({count}, {name}.x for {name} in {group})"),
            _ => format!("first({count}, {group})"),
        }
    }

    pub(crate) fn construct_statement(&mut self, depth: usize) -> String {
        let (who, name, next) = (self.somebody(), self.name(), depth.saturating_sub(1));
        let condition = self.pick(&["dazed".into(), "marked".into(), format!("{who}.chosen.ailment")]);
        match self.below(if depth == 0 { 10 } else { 14 }) {
            0 => format!("give {who} {condition} for {} mod 3 rounds", self.whole(0)),
            1 => self.pick(&[format!("give {who} {condition}"), format!("take {condition} from {who}")]),
            2 => format!("{who}.slots[{} mod 3 + 1] = {} mod 5", self.whole(0), self.whole(1)),
            3 => format!(
                "{who}.chosen = {}\n{}",
                self.row(),
                self.pick(&[
                    format!("take {who}.chosen from {who}.ready"),
                    format!("{who}.ready = {who}.deeds"),
                    format!("for {name} in {who}.extras {{ {who}.effort += {name} }}"),
                ])
            ),
            4 => format!("say \"{{{who}}} has {{{who}.deeds}}, {{{who}.slots}} and {{{who}.r}}\""),
            5 if self.dice => format!("{who}.x = draw({}{who}.pile)", self.pick(&["", "2, "])),
            6 if self.dice => format!("if draw(bag) in {who}.wards {{ reshuffle({who}.pile) }}"),
            7 if self.dice => format!(
                "let {name} = 3d3\nrepeat 2 while {} {{ {name} = {} }}\nif {} {{ {name} = 2d3 }}\n{who}.y = count({name} == 3)",
                self.truth(0),
                self.pick(&[
                    format!("reroll_once({name} < 3)"),
                    format!("[keep({name} > 1), (count({name} == 1))d3]")
                ]),
                self.truth(0),
            ),
            5..9 => {
                format!("let {name} = [1, 2]\n{name}[{} mod 2 + 1] += 3\n{who}.y = {name}[1]", self.whole(0))
            }
            9 => {
                format!("let {name} = {}\n{who}.y = count({name}) + sum(z.id for z in {name})", self.picked())
            }
            10 => {
                let (leaves, way) = (self.truth(0), self.pick(&["break", "continue"]));
                let body = self.block(next);
                format!(
                    "for {name} in {who}.deeds {{\nif {leaves} {{ {way} }}\n{who}.effort += {name}.harm\nif true {body}\n}}"
                )
            }
            _ => {
                let group = self.picked();
                self.fighters.push(name.clone());
                let line = format!("for {name} in {group} {}", self.block(next));
                self.fighters.pop();
                line
            }
        }
    }

    pub(crate) fn construct_handlers(&mut self) -> String {
        let mut text = format!("{DECLARATIONS}# {}\n", self.row_names().join(" "));
        let moments = ["encounter_start", "turn_end", "encounter_end", "encounter_end even if down"];
        for moment in moments.into_iter().chain(["dazed ends", "marked starts"]) {
            if self.below(3) == 0 {
                self.fighters = vec!["me".into()];
                text += &format!("on {moment} {}\n", self.block(1));
            }
        }
        if self.below(2) == 0 {
            text +=
                &format!("on fight_end even if down {{ me.hp += 2; me.x = r0(me, {}) }}\n", self.whole(1));
        }
        // A reaction that sets off its own event.
        text + &self.pick(&[
            "",
            "on rung(who) { for z in first(2, everyone) { z.x += 1; as who { emit rung(z, 0) } } }\n",
        ])
    }

    pub(crate) fn construct_stats(&mut self) -> String {
        let deeds: Vec<_> = (0..self.below(4)).map(|_| self.pick(self.row_names())).collect();
        let wards =
            self.pick(&["[]", "['fire']", "['cold', 'fire']", "if x > 2 then ['acid'] else ['cold']"]);
        let extras = self.pick(if self.dice { &["[]", "2d2", "d2 + 1, 3"] } else { &["[]", "2", "1, id"] });
        format!(" | deeds = [{}] | wards = {wards} | extras = {extras}", deeds.join(", "))
    }
}

#[test]
fn whole_games_without_dice_agree_exactly() {
    let Coverage { ways: [_, wide, native, plain, interpreted], solved } =
        check_programs(40, [false, true], |_| None, 1);
    assert!(wide >= 25 && native.min(plain).min(interpreted) >= 40 && solved >= 30);
}

#[test]
fn whole_games_with_dice_agree_within_sampling_error() {
    let Coverage { ways: [_, wide, native, plain, interpreted], .. } =
        check_programs(8, [true, true], |_| None, 400);
    assert!(wide >= 4 && native.min(plain).min(interpreted) >= 8);
}
