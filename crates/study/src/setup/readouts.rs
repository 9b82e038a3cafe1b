//! Metrics and records: named formulas that read a fighter without changing the fight.

use std::collections::HashSet;

use quintain_engine::{Reading, Side};
use quintain_lang::Diagnostic;
use quintain_lang::program::{ExprKind, Formula};

use crate::input::text::{is_identifier, quoted};
use crate::input::toml::Node;
use crate::limits;
use crate::rules::Rulebook;
use crate::scenario::Scenario;
use crate::setup::fielded::Fielded;
use crate::setup::reach::is_condition;

#[derive(Clone)]
pub(crate) struct Readout {
    /// What its columns start with.
    pub name: String,
    /// Whether it is true or false, so that its mean is a share.
    pub is_condition: bool,
    formula: Node,
    /// The characters and sides that it names.
    named: Vec<(String, Subject)>,
    subject: Subject,
}

/// Whom a readout reads as `me`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Character(usize),
    /// Its first fighter.
    Side(Side),
}

impl Readout {
    /// The metrics, each read from the character it names or else from side a.
    pub(crate) fn metrics(scenario: &Scenario, fielded: &[usize]) -> Result<Vec<Self>, Diagnostic> {
        let fields = scenario.section("metrics");
        let metrics = fields.iter().map(|field| {
            limits::within(fields.len(), limits::READINGS, "metrics", &field.at)?;
            if let Some(misplaced) = field.misplaced() {
                return Err(misplaced);
            }
            if !is_identifier(&field.name) {
                let fault =
                    Diagnostic::error(format!("{} cannot name a metric", quoted(&field.name))).at(&field.at);
                return Err(fault.help("use letters, digits and `_`, starting with a letter"));
            }
            Ok(Self::read(&field.name, &field.node, scenario, fielded)?.0)
        });
        metrics.collect()
    }

    /// What `record` lists. One that reads `me` is repeated for each of `subjects`, if there are several.
    pub(crate) fn records(
        record: &Node,
        subjects: &[(String, Subject)],
        scenario: &Scenario,
        fielded: &[usize],
    ) -> Result<Vec<Self>, Diagnostic> {
        let mut named = Vec::new();
        for item in record.list() {
            match item.is_table() {
                true => named.extend(item.fields().iter().map(|field| (field.name.clone(), &field.node))),
                false => named.push((item.text()?.into_owned(), item)),
            }
        }
        let (mut records, mut names) = (Vec::new(), HashSet::new());
        for (name, formula) in named {
            let (readout, is_anyones) = Self::read(&name, formula, scenario, fielded)?;
            let before = records.len();
            if is_anyones && subjects.len() > 1 {
                let of = |(who, subject): &(String, _)| Self {
                    name: format!("{who}.{name}"),
                    subject: *subject,
                    ..readout.clone()
                };
                records.extend(subjects.iter().map(of));
            } else {
                records.push(readout);
            }
            limits::within(records.len(), limits::READINGS, "records, over all characters", &record.at)?;
            if let Some(again) = records[before..].iter().find(|readout| !names.insert(readout.name.clone()))
            {
                let fault = Diagnostic::error(format!("{} is recorded twice", quoted(&again.name)));
                return Err(fault.at(&formula.at).help("remove one, or give it another name"));
            }
        }
        Ok(records)
    }

    /// Also says whether it reads `me` without naming who that is. It need fit only one cell's rules.
    pub(super) fn read(
        name: &str,
        formula: &Node,
        scenario: &Scenario,
        fielded: &[usize],
    ) -> Result<(Self, bool), Diagnostic> {
        let characters = &scenario.cast.characters;
        let subject_of = |prefix: &str| match (characters.find(prefix), prefix) {
            (Some(character), _) => Some(Subject::Character(character)),
            (None, "a") => Some(Subject::Side(Side::A)),
            (None, "b") => Some(Subject::Side(Side::B)),
            _ => None,
        };
        let text = formula.text()?;
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut prefixes: Vec<&str> = words.filter(|word| subject_of(word).is_some()).collect();
        prefixes.sort_unstable();
        prefixes.dedup();
        let span = formula.formula()?;
        let check = |scenario: &Scenario| {
            any_sound(scenario.rulebooks.iter().map(|(_, rulebook)| {
                let read = |names: Vec<&str>| {
                    let (named, checked) = rulebook
                        .program
                        .reading(&span, &Vec::from_iter(names.iter().map(|&name| (name, 0))))?;
                    let named = named
                        .iter()
                        .filter_map(|&place| Some((names[place].to_string(), subject_of(names[place])?)));
                    Ok((named.collect(), is_condition(&rulebook.program, &checked.expr), checked))
                };
                // With no dot after it, a word is a character only if the language has no meaning for it.
                let dotted = prefixes.iter().copied().filter(|prefix| text.contains(&format!("{prefix}.")));
                read(dotted.collect())
                    .or_else(|_| read(prefixes.clone()))
                    .map_err(|fault| rulebook.with_module_needed(fault))
            }))
        };
        let (named, is_condition, checked): (Vec<(String, Subject)>, _, _) = check(scenario)
            .or_else(|fault| scenario.whole.as_deref().map_or(Err(fault), check))?
            .unwrap_or_else(|| (Vec::new(), false, Formula::constant(quintain_dice::Value::Int(0), &span)));
        let subject = named.first().map(|&(_, subject)| subject);
        let is_absent =
            |subject: &Subject| matches!(subject, Subject::Character(who) if !fielded.contains(who));
        if let Some(Subject::Character(absent)) = named.iter().map(|&(_, subject)| subject).find(is_absent)
            && !fielded.is_empty()
            && scenario.whole.is_none()
        {
            let fault = Diagnostic::error(format!(
                "{} takes no part in this study",
                quoted(&characters[absent].name)
            ));
            return Err(fault.at(&formula.at).help("name one of the characters who do"));
        }
        let mut reads_me = false;
        checked.expr.walk(&mut |part| reads_me |= matches!(part.kind, ExprKind::Me));
        let readout = Self {
            name: name.into(),
            is_condition,
            formula: formula.clone(),
            named,
            subject: subject.unwrap_or(Subject::Side(Side::A)),
        };
        Ok((readout, reads_me && subject.is_none()))
    }

    /// With the side's first fighter as `me`, whomever else it names.
    pub(super) fn read_by(mut self, side: Side) -> Self {
        self.subject = Subject::Side(side);
        self.named.push((String::new(), self.subject));
        self
    }

    /// `None` in a cell that lacks a character that it names, or whose rules lack what it reads.
    pub(crate) fn reading(&self, rulebook: &Rulebook, fielded: &Fielded) -> Option<Reading> {
        let squad = |subject| match subject {
            Subject::Character(wanted) => {
                fielded.characters.iter().position(|&character| character == wanted)
            }
            Subject::Side(side) => fielded.squads.iter().position(|squad| squad.side == side),
        };
        let named = self.named.iter().map(|(name, subject)| Some((name.as_str(), squad(*subject)?)));
        let formula = rulebook.reading(&self.formula, &named.collect::<Option<Vec<_>>>()?).ok()?;
        Some(Reading { squad: squad(self.subject)?, formula })
    }
}

/// The first success, or else the first fault. `None` if nothing was tried.
pub(crate) fn any_sound<T>(
    tries: impl Iterator<Item = Result<T, Diagnostic>>,
) -> Result<Option<T>, Diagnostic> {
    let mut first_fault = None;
    for tried in tries {
        match tried {
            Ok(sound) => return Ok(Some(sound)),
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    first_fault.map_or(Ok(None), Err)
}
