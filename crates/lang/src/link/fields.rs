//! Stats, tracks and measures, which modules may share as long as they agree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layers::{Declared, Layered, Modules};
use crate::program::names::Field;
use crate::program::{Measure, Program, Stat, StatKind};
use crate::syntax::same_tokens;
use crate::syntax::tree::{Layer, StatLine, TrackLine};
use crate::{Diagnostic, Span};

/// One declaration for each name.
pub(super) struct Fields<'a> {
    pub stats: Vec<Declared<'a, StatLine>>,
    pub tracks: Vec<Declared<'a, TrackLine>>,
    measures: Vec<&'a Span>,
    /// For each stat, its own comment or else another declaration's.
    meanings: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    /// Where declarations disagree, the first stands, so that the rest of the mistakes can be found.
    pub(super) fn gather(modules: &Modules<'a>, faults: &mut Vec<Diagnostic>) -> Self {
        let (mut stats, mut meanings) = (Vec::new(), Vec::new());
        for group in modules.by_name(|file| &file.stats, |stat| &stat.name) {
            let stat = shared_stat(modules, &group).map_err(|fault| faults.push(fault));
            let stat = stat.ok().flatten().unwrap_or(group[0]);
            let mut comments = [&stat].into_iter().chain(&group).map(|it| it.line.meaning.as_str());
            meanings.push(comments.find(|comment| !comment.is_empty()).unwrap_or(""));
            stats.push(stat);
        }
        let tracks = modules.by_name(|file| &file.tracks, |track| &track.name);
        faults.extend(tracks.iter().filter_map(|group| disagreement(group)));
        let measures = modules.by_name(|file| &file.measures, |name| name);
        let mut fields = Self {
            stats,
            tracks: tracks.iter().map(|group| group[0]).collect(),
            measures: measures.iter().map(|group| group[0].line).collect(),
            meanings,
        };
        faults.extend(fields.clashes());
        fields.drop_hidden_stats();
        fields
    }

    /// A stat that clashes with a track or a measure would have no number of its own.
    fn drop_hidden_stats(&mut self) {
        let names = self.tracks.iter().map(|track| &track.line.name).chain(self.measures.iter().copied());
        let taken: FxHashSet<&str> = names.map(Span::text).collect();
        let stats = self.stats.iter().copied().zip(self.meanings.iter().copied());
        (self.stats, self.meanings) =
            stats.filter(|(stat, _)| !taken.contains(stat.line.name.text())).unzip();
    }

    fn clashes(&self) -> Vec<Diagnostic> {
        let stats = self.stats.iter().map(|stat| (&stat.line.name, "stat"));
        let tracks = self.tracks.iter().map(|track| (&track.line.name, "track"));
        let (mut seen, mut clashes) = (FxHashMap::default(), Vec::new());
        for (name, kind) in stats.chain(tracks).chain(self.measures.iter().map(|&name| (name, "measure"))) {
            if let Some((first, first_kind)) = seen.insert(name.text(), (name, kind)) {
                let text = name.text();
                clashes.push(
                    Diagnostic::error(format!("`{text}` is both a {first_kind} and a {kind}"))
                        .at(name)
                        .also(first, format!("the {first_kind}"))
                        .help(format!("rename one, as in `track {text}_left = {text}`")),
                );
            }
        }
        clashes
    }

    /// Numbers them, and adds the stats, without their defaults, and the measures to `program`.
    pub(super) fn declare(&self, program: &mut Program, extra_stats: &[String]) {
        let Program { names, stats, measures, .. } = program;
        names.declared_tracks = self.tracks.len();
        for (id, Declared { line, .. }) in self.tracks.iter().enumerate() {
            names.fields.insert(line.name.text().to_owned(), Field::Track(id, line.owner));
        }
        for (id, name) in self.measures.iter().enumerate() {
            names.fields.insert(name.text().to_owned(), Field::Measure(id));
            measures.push(Measure { name: name.text().to_owned() });
        }
        let declared = self.stats.iter().zip(&self.meanings).map(|(Declared { line, .. }, &meaning)| {
            (line.name.text(), line.kind.clone(), line.lists_dice, meaning, Some(line.name.clone()))
        });
        let extra = extra_stats.iter().map(|name| (name.as_str(), StatKind::Plain, false, "", None));
        for (name, kind, lists_dice, meaning, at) in declared.chain(extra) {
            if !names.fields.contains_key(name) {
                names.fields.insert(name.to_owned(), Field::Stat(stats.len()));
                stats.push(Stat {
                    name: name.to_owned(),
                    kind,
                    lists_dice,
                    default: None,
                    meaning: meaning.to_owned(),
                    at,
                });
            }
        }
    }
}

fn shared_stat<'a>(
    modules: &Modules<'a>,
    group: &[Declared<'a, StatLine>],
) -> Result<Option<Declared<'a, StatLine>>, Diagnostic> {
    let first = group[0].line;
    if let Some(other) = group.iter().find(|other| {
        !same_kind(&first.kind, &other.line.kind)
            || (first.lists_words, first.lists_dice) != (other.line.lists_words, other.line.lists_dice)
    }) {
        let name = first.name.text();
        return Err(Diagnostic::error(format!("the stat `{name}` is declared with two different kinds"))
            .at(&other.line.name)
            .also(&first.name, "the other declaration")
            .help("write the same after `:` in both, or rename one"));
    }
    // One without a default agrees with any, so those with one go first.
    let mut rivals = group.to_vec();
    rivals.sort_by_key(|rival| rival.line.default.is_none());
    let plain = || rivals.iter().filter(|rival| rival.line.layer == Layer::Plain).map(|rival| rival.line);
    if let Some((first, other)) =
        plain().next().and_then(|it| Some((it, plain().find(|b| !b.agrees_with(it))?)))
    {
        let name = first.name.text();
        return Err(Diagnostic::error(format!("the stat `{name}` is declared with two different defaults"))
            .at(other.default.as_ref().map_or(&other.name, |node| &node.at))
            .also(first.default.as_ref().map_or(&first.name, |node| &node.at), "the other default")
            .help(format!("make them agree, rename one, or write `replace stat {name}` in yours")));
    }
    modules.prevailing(rivals)
}

fn same_kind(one: &StatKind, other: &StatKind) -> bool {
    match (one, other) {
        (StatKind::Word(a), StatKind::Word(b)) => a.len() == b.len() && a.iter().all(|word| b.contains(word)),
        _ => one == other,
    }
}

fn disagreement(group: &[Declared<TrackLine>]) -> Option<Diagnostic> {
    let first = group[0].line;
    let differs = |it: &&TrackLine| it.owner != first.owner || !same_tokens(&it.start.at, &first.start.at);
    group[1..].iter().map(|other| other.line).find(differs).map(|other| {
        Diagnostic::error(format!("the track `{}` is declared in two different ways", first.name.text()))
            .at(&other.name)
            .also(&first.name, "the other declaration")
            .help("make them agree, rename one, or leave yours out and set the track in `on start`")
    })
}

impl Layered for StatLine {
    fn name(&self) -> &Span {
        &self.name
    }

    fn layer(&self) -> Layer {
        self.layer
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.default.as_ref().zip(other.default.as_ref()).is_none_or(|(a, b)| same_tokens(&a.at, &b.at))
    }

    fn heading(&self) -> String {
        format!("stat {}", self.name.text())
    }
}
