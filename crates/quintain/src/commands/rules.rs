//! `quintain rules`: lists the built-in modules, describes one, or copies one out.

use std::path::{Path, PathBuf};

use quintain_lang::{Diagnostic, Module, Source, suggestion};
use quintain_results::format;

use super::search::has_extension;
use crate::error::Result;
use crate::output::grid::{self, Align};
use crate::{atomic, output};

/// List the built-in rule modules, show one's stats, or copy one out to edit
#[derive(clap::Args)]
pub(super) struct Args {
    /// A built-in module, or a rule file of your own
    #[arg(value_name = "MODULE")]
    module: Option<String>,
    /// Write the module's text to a new file [default: MODULE.rules]
    #[arg(long, value_name = "FILE", requires = "module")]
    copy: Option<Option<PathBuf>>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let Some(name) = args.module else { return output::print(&list()?) };
    let module = find(&name)?;
    let Some(file) = args.copy else { return output::print(&describe(&module)?) };

    let own_name = Path::new(module.name()).with_added_extension("rules");
    let file = match file {
        None => own_name,
        Some(folder) if folder.is_dir() => folder.join(own_name),
        Some(file) if has_extension(&file, "rules") => file,
        Some(stem) => stem.with_added_extension("rules"),
    };
    atomic::create_all(&[(&file, &module.source().text)])?;
    let shown = file.file_name().unwrap_or_default().display();
    output::print(&format!(
        "Wrote {}. Under [rules], write \"{shown}\" in place of \"{name}\".\n",
        file.display()
    ))
}

fn find(name: &str) -> Result<Module> {
    let path = Path::new(name);
    if has_extension(path, "rules") {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        return Ok(Module::parse(&stem, &quintain_study::read_text(path)?)?);
    }
    let Some(text) = quintain_rulebooks::module(name) else {
        let remedy = suggestion(name, quintain_rulebooks::modules().map(|(known, _)| known));
        let error = Diagnostic::error(format!("there is no built-in module called `{name}`"));
        return Err(error.help(remedy.unwrap_or_else(|| "`quintain rules` lists them".into())).into());
    };
    Ok(Module::parse(name, &Source::new(name, text))?)
}

fn list() -> Result<String> {
    let row = |(name, _): (&str, &str)| {
        let summary = find(name)?.summary().split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(vec![name.to_owned(), summary.split_inclusive(". ").next().unwrap_or_default().to_owned()])
    };
    let rows: Vec<_> = quintain_rulebooks::modules().map(row).collect::<Result<_>>()?;
    let headings = ["module", "what it does"].map(|heading| (heading.into(), Align::Left));
    Ok(grid::render(&headings, &rows)
        + "\n`quintain rules MODULE` shows its stats, and --copy writes it out.\n")
}

fn describe(module: &Module) -> Result<String> {
    let used = built_ins_used_by(module)?;
    let all = || std::iter::once(module).chain(&used);
    let mut rows: Vec<Vec<String>> = Vec::new();
    for owner in all() {
        for stat in owner.stats() {
            if rows.iter().all(|row| row[0] != stat.name) {
                let origin = if owner.name() == module.name() {
                    String::new()
                } else {
                    format!(" (from {})", owner.name())
                };
                rows.push(vec![
                    stat.name,
                    stat.default.unwrap_or_else(|| "(required)".into()),
                    stat.meaning + &origin,
                ]);
            }
        }
    }

    let mut text = format!("{}\n\n{}\n\n", module.name(), module.summary().trim_end());
    if !rows.is_empty() {
        text += &grid::render(
            &["stat", "default", "meaning"].map(|heading| (heading.into(), Align::Left)),
            &rows,
        );
        text.push('\n');
    }
    let lists: [(&str, Vec<&str>); 4] = [
        ("Uses", module.uses().iter().map(|used| used.name.as_str()).collect()),
        ("Tracks", all().flat_map(Module::tracks).collect()),
        ("Measures", all().flat_map(Module::measures).collect()),
        ("Rules", module.rules()),
    ];
    for (label, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
        text += &format!("{label}: {}\n", format::list(names, "and"));
    }
    Ok(text)
}

/// Those it uses, those they use, and so on.
fn built_ins_used_by(module: &Module) -> Result<Vec<Module>> {
    let built_ins = |module: &Module| -> Vec<String> {
        module.uses().iter().rev().filter(|used| !used.is_file).map(|used| used.name.clone()).collect()
    };
    let (mut found, mut waiting) = (Vec::<Module>::new(), built_ins(module));
    while let Some(name) = waiting.pop() {
        if found.iter().all(|known| known.name() != name) {
            let used = find(&name)?;
            waiting.extend(built_ins(&used));
            found.push(used);
        }
    }
    Ok(found)
}
