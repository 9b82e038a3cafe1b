//! One linked program, with the scenario's formulas checked against it once each.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use quintain_dice::{Math, Op, Value};
use quintain_lang::program::{Expr, ExprKind, Formula, Program, Stat, StatId, StatKind};
use quintain_lang::{Diagnostic, Purpose, Scale, Span};
use quintain_results::format;

use super::built_in_modules;
use crate::input::text::{did_you_mean, fold, quoted};
use crate::input::toml::{Data, Node, SheetCell};
use crate::limits;

const HIDDEN_FORMAT: &str = "an .xls file does not tell how a number is shown: save it as .xlsx or .ods";

pub(crate) struct Rulebook {
    pub program: Arc<Program>,
    /// By name, and by name in lower case, which is how a sheet's headings come.
    stats: HashMap<String, StatId>,
    scales: OnceLock<Vec<Scale>>,
    beside_d100: Vec<StatId>,
    formulas: RwLock<HashMap<Written, Result<Arc<Formula>, Diagnostic>>>,
}

/// A text, where it stands, and what it is for.
#[derive(PartialEq, Eq, Hash)]
struct Written {
    text: Arc<str>,
    place: (usize, usize),
    role: Role,
    /// Those of the characters that a reading names.
    squads: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Value,
    Stat(StatId),
    Reading,
}

impl Rulebook {
    pub(super) fn new(program: Program, beside_d100: &[String]) -> Self {
        let named = || program.stats.iter().enumerate().map(|(id, stat)| (stat.name.clone(), id));
        let stats = named().rev().map(|(name, id)| (name.to_lowercase(), id)).chain(named()).collect();
        let beside_d100 = beside_d100.iter().filter_map(|name| program.stat_named(name)).collect();
        Self {
            program: Arc::new(program),
            stats,
            beside_d100,
            scales: OnceLock::new(),
            formulas: RwLock::default(),
        }
    }

    pub(crate) fn stat(&self, name: &str) -> Option<StatId> {
        self.stats.get(name).or_else(|| self.stats.get(&name.to_lowercase())).copied()
    }

    /// About the rule files, and the formulas that have been checked so far.
    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let formulas = self.formulas.read().unwrap_or_else(PoisonError::into_inner);
        let about_formulas =
            formulas.values().flatten().flat_map(|formula| self.program.warnings_about(formula));
        about_formulas.chain(self.program.warnings()).collect()
    }

    pub(crate) fn value_formula(&self, node: &Node) -> Result<Arc<Formula>, Diagnostic> {
        self.formula(node, Role::Value)
    }

    pub(crate) fn stat_formula(&self, node: &Node, stat: StatId) -> Result<Arc<Formula>, Diagnostic> {
        self.formula(&self.as_read_by(stat, node)?, Role::Stat(stat))
    }

    /// A sheet's cell may hold more than one stat takes, and a percentage depends on the stat's scale.
    fn as_read_by(&self, stat: StatId, node: &Node) -> Result<Node, Diagnostic> {
        let (Stat { name, kind, .. }, origin) = (&self.program.stats[stat], node.origin.as_deref());
        match (kind, origin) {
            (StatKind::Word(_), Some(SheetCell { text: Some(text), .. })) => {
                return Ok(Node::of_text(text, &node.at));
            }
            (_, Some(SheetCell { fault: Some(fault), .. })) => return Err(fault.clone()),
            (StatKind::Dice, Some(SheetCell { dice: Some(dice), .. })) => return Ok(dice.clone()),
            _ if node.as_number().is_some() && self.program.stats[stat].starts_as_list() => {
                return Ok(Node::new(Data::List([node.clone()].into()), &node.at));
            }
            _ => {}
        }
        let hidden = node.as_number().filter(|share| {
            *share != 0.0 && share.abs() < 1.0 && origin.is_some_and(|origin| origin.hides_its_format)
        });
        match (node.percentage().map(|percentage| (percentage, self.scale(stat))), hidden) {
            (Some((percentage, Scale::PerCent)), _) => Ok(Node::of_number(percentage, &node.at)),
            (Some((percentage, Scale::Unclear)), _) if percentage != 0.0 => {
                let share = percentage / 100.0;
                Err(Diagnostic::error(format!(
                    "as the `{name}`, {percentage}% could be {percentage} or {share}"
                ))
                .at(&node.at)
                .fix(format!("if `{name}` is counted to 100"), percentage.to_string())
                .fix("if it is a share", share.to_string()))
            }
            (_, Some(share)) if self.scale(stat) == Scale::PerCent => Err(Diagnostic::error(format!(
                "`{name}` is counted to 100, and this may be {share} or a percentage"
            ))
            .at(&node.at)
            .help(HIDDEN_FORMAT)),
            _ => Ok(node.clone()),
        }
    }

    fn scale(&self, stat: StatId) -> Scale {
        match self.scales.get_or_init(|| self.program.scales())[stat] {
            Scale::Share if self.beside_d100.contains(&stat) => Scale::Unclear,
            scale => scale,
        }
    }

    /// What to warn of, if a stat takes its amount from this text or cell.
    pub(crate) fn doubt_about(&self, node: &Node, stat: StatId) -> Option<Diagnostic> {
        let Stat { name, kind, .. } = &self.program.stats[stat];
        if node.as_str().is_some() && self.stat_formula(node, stat).is_ok_and(|formula| formula.has_choices())
        {
            return self.program.warning_if_read_twice(stat);
        }
        let term = node.as_str().and_then(added_percentage).filter(|_| node.percentage().is_none());
        if let Some(term) = term.filter(|_| self.scale(stat) == Scale::PerCent) {
            let cause = format!("`{name}` is counted to 100, but in a sum {term}% is only {}", term / 100.0);
            return Some(Diagnostic::warning(cause).at(&node.at).help("leave out the `%`"));
        }
        let origin = node.origin.as_ref().filter(|_| !matches!(kind, StatKind::Word(_)))?;
        if origin.hides_its_format && *kind == StatKind::Dice && node.as_number() != Some(0.0) {
            let cause =
                format!("the `{name}` is read as a flat {}, even if it is shown as dice", node.label());
            return Some(Diagnostic::warning(cause).at(&node.at).help(HIDDEN_FORMAT));
        }
        if origin.unit.is_some() && *kind == StatKind::Dice {
            let cause = format!("{} is read as a flat {}", quoted(&node.cell_text()), node.label());
            return Some(Diagnostic::warning(cause).at(&node.at).help(format!("give the `{name}` as dice")));
        }
        let is_name = |word: &&String| {
            self.stat(word).is_some_and(|other| other != stat) || self.program.values.contains(word)
        };
        origin.warning.clone().or_else(|| {
            let (word, amount) = (origin.remarks.iter().find(is_name)?, node.label());
            let warning = Diagnostic::warning(format!("{} is read as {amount}", quoted(&node.cell_text())));
            Some(warning.at(&node.at).help(format!("if `{word}` should count, write `+` or `*` before it")))
        })
    }

    /// A metric or a record, which may name `characters`, each given with its squad.
    pub(crate) fn reading(
        &self,
        node: &Node,
        characters: &[(&str, usize)],
    ) -> Result<Arc<Formula>, Diagnostic> {
        let text = node.text()?.into();
        let squads = characters.iter().map(|&(_, squad)| squad).collect();
        self.once(text, &node.at, Role::Reading, squads, || {
            Ok(self.program.reading(&node.formula()?, characters)?.1)
        })
    }

    fn formula(&self, node: &Node, role: Role) -> Result<Arc<Formula>, Diagnostic> {
        let at = &node.at;
        let takes_words =
            matches!(role, Role::Stat(stat) if matches!(self.program.stats[stat].kind, StatKind::Word(_)));
        let constant = |value| Ok(Arc::new(Formula::constant(value, at)));
        if let Role::Stat(stat) = role
            && self.program.lists_words(stat)
            && let text = node.words()?
            && !text.contains('[')
            && !self.program.values.contains(&text)
        {
            return constant(self.program.listed_words(stat, &text, at)?);
        }
        match node.plain() {
            Data::Table(_) => Err(node.not_a_formula()),
            Data::Text(text) => self.once(text, at, role, Vec::new(), || self.text(node, role)),
            _ if takes_words || matches!(role, Role::Stat(stat) if self.program.stats[stat].lists_dice) => {
                self.once(
                    if takes_words { node.text()? } else { node.label() }.into(),
                    at,
                    role,
                    Vec::new(),
                    || self.text(node, role),
                )
            }
            Data::Bool(truth) => self.answer(truth, node, role).map(Arc::new),
            Data::Int(whole) => constant(Value::Int(whole)),
            Data::Real(real) => constant(Value::Real(real)),
            Data::List(_) if matches!(role, Role::Stat(stat) if !self.takes_lists(stat)) => {
                Err(node.not_a_formula())
            }
            Data::List(items) => {
                limits::within(items.len(), limits::NAMES, "entries in a list", at)?;
                let items =
                    items.iter().map(|item| self.formula(item, role)).collect::<Result<Vec<_>, _>>()?;
                let kind = ExprKind::Call(Op::List, items.iter().map(|item| item.expr.clone()).collect());
                let locals = items.iter().map(|item| item.locals).max().unwrap_or(0);
                Ok(Arc::new(Formula { locals, expr: Expr { kind, at: at.clone() } }))
            }
        }
    }

    /// As an amount, "no" can only mean 0, but "yes" would count as 1 whatever was meant.
    fn answer(&self, is_yes: bool, node: &Node, role: Role) -> Result<Formula, Diagnostic> {
        let is_amount =
            |default: &Formula| is_number(default) && !["true", "false"].contains(&default.expr.at.text());
        if let (true, Role::Stat(stat)) = (is_yes, role)
            && let Stat { name, meaning, default: Some(default), .. } = &self.program.stats[stat]
            && is_amount(default)
        {
            let fault = Diagnostic::error(format!(
                "`{name}` is a number, and {} would count as 1",
                quoted(&node.label())
            ));
            return Err(fault.at(&node.at).help(match meaning.as_str() {
                "" => format!("write the number, or declare `stat {name} = false` if it is a switch"),
                meaning => format!("write the number ({meaning})"),
            }));
        }
        Ok(Formula::constant(Value::Int(is_yes.into()), &node.at))
    }

    /// Elsewhere a list would be summed or pooled, when a sweep was surely meant.
    fn takes_lists(&self, stat: StatId) -> bool {
        let declared = &self.program.stats[stat];
        declared.kind == StatKind::Plain && !declared.default.as_deref().is_some_and(is_number)
    }

    /// An unknown name that a built-in module has is likelier that module left out than a slip of the pen.
    pub(crate) fn with_module_needed(&self, fault: Diagnostic) -> Diagnostic {
        let is_unknown = |at: &&Span| fault.message().ends_with(&format!("called `{}`", at.text()));
        let Some(at) = fault.span().filter(is_unknown) else { return fault };
        let (name, text) = (at.text(), &at.source.text);
        let mut modules = built_in_modules();
        modules.retain(|module| {
            if text[at.range.end..].starts_with('(') {
                return module.rules().contains(&name);
            }
            // Without a dot, a name such as `level` is likelier a value than a module's stat.
            let is_stat =
                text[..at.range.start].ends_with('.') && module.stats().iter().any(|stat| stat.name == name);
            is_stat || module.tracks().contains(&name) || module.measures().contains(&name)
        });
        if modules.is_empty() || self.program.rules.iter().any(|rule| rule.name == name) {
            return fault;
        }
        let modules = format::list(modules.iter().map(|module| quoted(module.name())), "or");
        Diagnostic::error(fault.message())
            .at(at)
            .help(format!("`{name}` comes from {modules}: add it under [rules]"))
    }

    fn once(
        &self,
        text: Arc<str>,
        at: &Span,
        role: Role,
        squads: Vec<usize>,
        check: impl FnOnce() -> Result<Formula, Diagnostic>,
    ) -> Result<Arc<Formula>, Diagnostic> {
        let written = Written { text, place: (Arc::as_ptr(&at.source).addr(), at.range.start), role, squads };
        if let Some(known) = self.formulas.read().unwrap_or_else(PoisonError::into_inner).get(&written) {
            return known.clone();
        }
        let checked = check().map(Arc::new).map_err(|fault| self.with_module_needed(fault));
        self.formulas.write().unwrap_or_else(PoisonError::into_inner).insert(written, checked.clone());
        checked
    }

    /// What `"best"` means for a stat, unless the rules have a meaning of their own for that word.
    pub(crate) fn best(&self, stat: StatId, at: &Span) -> Option<Result<Formula, Diagnostic>> {
        let is_own = match &self.program.stats[stat] {
            Stat { kind: StatKind::Word(words), .. } => {
                words.is_empty() || words.iter().any(|word| fold(word) == "best")
            }
            Stat { at: None, .. } => true,
            _ => self.stat("best").is_some() || self.program.tracks.iter().any(|track| track.name == "best"),
        };
        (!is_own).then(|| self.program.best_of(stat, at))
    }

    /// Text is a formula, but for a word where one is expected or could be meant.
    fn text(&self, node: &Node, role: Role) -> Result<Formula, Diagnostic> {
        let (program, text) = (&self.program, node.label());
        let word = |word: &str| Formula::constant(program.spelt(word), &node.at);
        let as_formula = |purpose| match role {
            Role::Stat(stat) => program.stat_formula(stat, &node.formula()?),
            _ => program.formula(&node.formula()?, purpose),
        };
        let or_word = |checked: Result<Formula, _>| {
            let stats = program.stats.iter().map(|stat| stat.name.as_str());
            let names = stats.chain(program.tracks.iter().map(|track| track.name.as_str()));
            let names: Vec<&str> = names.chain(program.values.iter().map(String::as_str)).collect();
            checked.or_else(|fault| if is_word(&text, &names) { Ok(word(&text)) } else { Err(fault) })
        };
        let is_listed =
            |kind: &StatKind| matches!(kind, StatKind::Word(words) if words.iter().any(|w| *w == text));
        let Role::Stat(stat) = role else {
            let listed = program.stats.iter().any(|stat| is_listed(&stat.kind));
            let is_name = program.values.iter().any(|value| *value == text) || self.stat(&text).is_some();
            return if listed && !is_name { Ok(word(&text)) } else { or_word(as_formula(Purpose::Value)) };
        };
        let declared = &program.stats[stat];
        let is_value = program.values.iter().any(|value| *value == text);
        if let Some(chosen) = (is_best(node) && !is_value).then(|| self.best(stat, &node.at)).flatten() {
            return chosen;
        }
        match (&declared.kind, fold(&text).as_str()) {
            (StatKind::Word(words), folded) => match words.iter().find(|known| fold(known) == folded) {
                Some(known) => Ok(word(known)),
                None if is_value || text.contains(['"', '“', '(', '.']) => as_formula(Purpose::Stat),
                None if text.contains(" then ") => as_formula(Purpose::Stat),
                None => program.check_word(stat, &text, &node.at).map(|()| word(&text)),
            },
            (_, "none") => program.formula(&Node::of_text("none", &node.at).formula()?, Purpose::Stat),
            (_, answer @ ("yes" | "no")) if !is_value => self.answer(answer == "yes", node, role),
            _ if declared.at.is_none() => or_word(as_formula(Purpose::Stat)),
            (_, "optimal" | "optimum" | "auto" | "smart") => as_formula(Purpose::Stat)
                .map_err(|fault| fault.help("to leave the choice to the engine, write \"best\"")),
            _ => as_formula(Purpose::Stat),
        }
    }
}

/// The 50 of `50% + dex`, but not of `skill * 50%`.
fn added_percentage(formula: &str) -> Option<f64> {
    let terms = formula.split(['+', '-']).filter(|_| !formula.contains('('));
    terms.filter_map(|term| term.trim().strip_suffix('%')?.trim().parse().ok()).next()
}

/// Whether it is the word that leaves a stat to the engine.
pub(crate) fn is_best(node: &Node) -> bool {
    node.as_str().is_some_and(|text| text.trim().eq_ignore_ascii_case("best"))
}

fn is_number(formula: &Formula) -> bool {
    matches!(formula.expr.kind, ExprKind::Const(Value::Int(_) | Value::Real(_)))
}

/// Whether text that fails as a formula is a plain word or two, and not a slip for one of the `names`.
pub(crate) fn is_word(text: &str, names: &[&str]) -> bool {
    let words: Vec<&str> = text.split([' ', '-']).collect();
    let is_plain = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphabetic);
    let is_slip = |word: &&str| word.len() > 3 && did_you_mean(word, names.iter().copied()).is_some();
    words.len() <= 3
        && words.iter().all(is_plain)
        && !words.iter().any(|word| names.contains(word) || is_slip(word))
}

/// Whether it can only be true or false.
pub(crate) fn is_truth(expr: &Expr) -> bool {
    use Math::{AtLeast, AtMost, Equal, Greater, Less, Not, NotEqual};
    let is_branch = |expr: &Expr| is_truth(expr) || matches!(expr.kind, ExprKind::Const(Value::Int(0 | 1)));
    match &expr.kind {
        ExprKind::Call(Op::Math(Equal | NotEqual | Less | AtMost | Greater | AtLeast | Not), _) => true,
        ExprKind::Standing(_) | ExprKind::Over { fold: quintain_lang::program::Fold::Any, .. } => true,
        ExprKind::If(_, then, otherwise) => {
            is_branch(then) && is_branch(otherwise) && (is_truth(then) || is_truth(otherwise))
        }
        ExprKind::Let { body, .. } => is_truth(body),
        _ => false,
    }
}
