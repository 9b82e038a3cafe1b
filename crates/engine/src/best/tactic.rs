//! A tactic that a player could follow: a few rules in order, as words and as a formula.

use std::sync::Arc;

use smallvec::SmallVec;

use super::records::is_above;
use super::signs::{self, Sign};
use crate::ir::{Kind, Situation, each_option};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Test {
    AtMost,
    Above,
    Is,
    IsNot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Condition {
    pub sign: usize,
    pub test: Test,
    pub value: f64,
}

/// The first rule whose conditions all hold gives the option.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tactic {
    pub rules: Vec<(Vec<Condition>, i64)>,
    pub otherwise: i64,
}

/// What a tactic is told with.
pub(super) struct Vocabulary<'a> {
    pub signs: &'a [Sign],
    pub words: &'a [Arc<str>],
    /// The tactic's stat, if it has one, and each option as a formula.
    pub stat: Option<&'a str>,
    pub option: &'a dyn Fn(i64) -> String,
}

impl Test {
    pub(super) fn holds(self, value: f64, limit: f64) -> bool {
        match self {
            Self::AtMost | Self::Above => is_above(value, limit) == (self == Self::Above),
            Self::Is | Self::IsNot => (value == limit) == (self == Self::Is),
        }
    }
}

impl Tactic {
    pub(super) fn always(option: i64) -> Self {
        Self { rules: Vec::new(), otherwise: option }
    }

    pub(super) fn size(&self) -> usize {
        self.rules.iter().map(|(conditions, _)| conditions.len()).sum()
    }

    /// The signs that it goes by.
    pub(super) fn signs(&self) -> impl Iterator<Item = usize> {
        self.rules.iter().flat_map(|(conditions, _)| conditions).map(|condition| condition.sign)
    }

    /// Whether a formula can read them all.
    pub(super) fn is_written(&self, signs: &[Sign]) -> bool {
        self.signs().all(|sign| signs[sign].formula.is_some())
    }

    /// Where its option is not open, the nearest that is.
    pub(super) fn pick(&self, signs: &[Sign], situation: &Situation) -> Option<u32> {
        let shown: SmallVec<[f64; 32]> =
            signs::read(if self.rules.is_empty() { &[] } else { signs }, situation).collect();
        let applies =
            |conditions: &[Condition]| conditions.iter().all(|it| it.test.holds(shown[it.sign], it.value));
        let wanted = self.rules.iter().find(|rule| applies(&rule.0)).map_or(self.otherwise, |rule| rule.1);
        each_option(situation.options()).min_by_key(|&place| situation.option(place).abs_diff(wanted))
    }

    /// The same, with `not (x <= 2)` as `x >= 3`.
    pub(super) fn plainest(mut self, it: &Vocabulary) -> Self {
        if let (Some(false), [(conditions, option)]) = (self.says(it), &mut self.rules[..])
            && let [Condition { test, .. }] = &mut conditions[..]
        {
            *test = match test {
                Test::AtMost => Test::Above,
                Test::Above => Test::AtMost,
                Test::Is => Test::IsNot,
                Test::IsNot => Test::Is,
            };
            std::mem::swap(option, &mut self.otherwise);
        }
        self
    }

    /// If it is a matter of yes or no and all its rules say the same: what they say.
    fn says(&self, it: &Vocabulary) -> Option<bool> {
        let usual: bool = (it.option)(self.otherwise).parse().ok()?;
        self.rules.iter().all(|rule| (it.option)(rule.1).parse() == Ok(!usual)).then_some(!usual)
    }

    pub(super) fn formula(&self, it: &Vocabulary) -> String {
        let tests = self
            .rules
            .iter()
            .map(|(all, _)| all.iter().map(|one| one.formula(it)).collect::<Vec<_>>().join(" and "));
        let any = || match self.rules.len() {
            1 => tests.clone().collect(),
            _ => tests
                .clone()
                .map(|all| if all.contains(" and ") { format!("({all})") } else { all })
                .collect::<Vec<_>>()
                .join(" or "),
        };
        match self.says(it).filter(|_| !self.rules.is_empty()) {
            Some(true) => any(),
            Some(false) => format!("not ({})", any()),
            None => {
                let cases = tests
                    .zip(&self.rules)
                    .map(|(test, rule)| format!("if {test} then {} else ", (it.option)(rule.1)));
                cases.chain([(it.option)(self.otherwise)]).collect()
            }
        }
    }

    pub(super) fn words(&self, it: &Vocabulary) -> String {
        let tests = self.rules.iter().map(|(all, _)| in_words(all, it));
        let (verb, any) = (
            it.stat.unwrap_or_default().trim_end_matches("_when").replace('_', " "),
            tests.clone().collect::<Vec<_>>().join(", or when "),
        );
        let is_verb = it.stat.is_some_and(|stat| stat.ends_with("_when"));
        let option = |option| match (it.option)(option).as_str() {
            "true" if is_verb => verb.clone(),
            "false" if is_verb => format!("do not {verb}"),
            "true" => "yes".to_owned(),
            "false" => "no".to_owned(),
            other => other.trim_matches('"').to_owned(),
        };
        match (it.stat.and(self.says(it)), self.rules.is_empty()) {
            (Some(says), true) => format!("{} {verb}", if says { "never" } else { "always" }),
            (Some(true), _) => format!("{verb} when {any}"),
            (Some(false), _) => format!("{verb} except when {any}"),
            (None, true) => format!("always {}", option(self.otherwise)),
            (None, _) => {
                let cases = tests
                    .zip(&self.rules)
                    .map(|(test, rule)| format!("{} when {test}; otherwise ", option(rule.1)));
                cases.chain([option(self.otherwise)]).collect()
            }
        }
    }
}

/// Conditions that must all hold, with a floor and a ceiling on one number told as a range.
fn in_words(all: &[Condition], it: &Vocabulary) -> String {
    let told = |one: &Condition| {
        let sign = &it.signs[one.sign];
        let bound = |test| all.iter().find(|other| (other.sign, other.test) == (one.sign, test));
        let name = sign.name.as_deref().unwrap_or_default();
        match bound(Test::Above).zip(bound(Test::AtMost)).filter(|_| sign.kind == Kind::Whole) {
            Some((_, ceiling)) if ceiling == one => None,
            Some((floor, ceiling)) if floor == one => Some(match (floor.value + 1.0, ceiling.value) {
                (least, most) if least == most => format!("{name} is {least}"),
                (least, most) => format!("{name} is {least} to {most}"),
            }),
            _ => Some(one.words(it)),
        }
    };
    all.iter().filter_map(told).collect::<Vec<_>>().join(" and ")
}

impl Sign {
    /// One of its values, as a formula.
    pub(super) fn show(&self, value: f64, words: &[Arc<str>]) -> String {
        match self.kind {
            Kind::Truth => (value != 0.0).to_string(),
            Kind::Word => format!("\"{}\"", words[value as usize]),
            _ => ((value * 1e3).round() / 1e3 + 0.0).to_string(),
        }
    }
}

impl Condition {
    fn formula(&self, it: &Vocabulary) -> String {
        let sign = &it.signs[self.sign];
        let (name, value) = (sign.formula.as_deref().unwrap_or_default(), sign.show(self.value, it.words));
        match (sign.kind, self.test) {
            (Kind::Truth, Test::AtMost) => format!("not {name}"),
            (Kind::Truth, _) => name.to_owned(),
            (Kind::Whole, Test::Above) => format!("{name} >= {}", self.value + 1.0),
            (_, Test::Above) => format!("{name} > {value}"),
            (_, Test::AtMost) => format!("{name} <= {value}"),
            (_, Test::Is) => format!("{name} == {value}"),
            (_, Test::IsNot) => format!("{name} != {value}"),
        }
    }

    fn words(&self, it: &Vocabulary) -> String {
        let sign = &it.signs[self.sign];
        let (name, value) = (sign.name.as_deref().unwrap_or_default(), sign.show(self.value, it.words));
        match (sign.kind, self.test) {
            (Kind::Truth, test) => format!("{name} is {}", test == Test::Above),
            (Kind::Whole, Test::Above) => format!("{name} is {} or more", self.value + 1.0),
            (_, Test::Above) => format!("{name} is over {value}"),
            (_, Test::AtMost) => format!("{name} is {value} or less"),
            (_, Test::Is) => format!("{name} is {value}"),
            (_, Test::IsNot) => format!("{name} is not {value}"),
        }
    }
}
