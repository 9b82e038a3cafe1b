//! `quintain rules`: lists the built-in modules, describes one, or copies one out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use quintain_front::has_extension;
use quintain_front::rules::{self, Description, Stat};
use quintain_results::format;
use quintain_runner::{Result, atomic};
use quintain_world::Disk;

use crate::output;
use crate::output::grid::{self, Align};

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
    let module = rules::describe(Arc::new(Disk), &name)?;
    let Some(file) = args.copy else { return output::print(&describe(&module)) };

    let own_name = Path::new(&module.name).with_added_extension("rules");
    let file = match file {
        None => own_name,
        Some(folder) if folder.is_dir() => folder.join(own_name),
        Some(file) if has_extension(&file, "rules") => file,
        Some(stem) => stem.with_added_extension("rules"),
    };
    atomic::create_all(&[(&file, &module.text)])?;
    let shown = file.file_name().unwrap_or_default().display();
    output::print(&format!(
        "Wrote {}. Under [rules], write \"{shown}\" in place of \"{name}\".\n",
        file.display()
    ))
}

fn list() -> Result<String> {
    let rows: Vec<_> = rules::list()?.into_iter().map(|entry| vec![entry.name, entry.summary]).collect();
    let headings = ["module", "what it does"].map(|heading| (heading.into(), Align::Left));
    Ok(grid::render(&headings, &rows)
        + "\n`quintain rules MODULE` shows its stats, and --copy writes it out.\n")
}

fn describe(module: &Description) -> String {
    let row = |stat: &Stat| {
        let origin =
            if stat.module == module.name { String::new() } else { format!(" (from {})", stat.module) };
        let default = stat.default.as_deref().unwrap_or("(required)");
        vec![stat.name.clone(), default.into(), format!("{}{origin}", stat.meaning)]
    };
    let mut text = format!("{}\n\n{}\n\n", module.name, module.summary);
    if !module.stats.is_empty() {
        let headings = ["stat", "default", "meaning"].map(|heading| (heading.into(), Align::Left));
        text += &grid::render(&headings, &module.stats.iter().map(row).collect::<Vec<_>>());
        text.push('\n');
    }
    let Description { uses, tracks, measures, rules, .. } = module;
    for (label, names) in [("Uses", uses), ("Tracks", tracks), ("Measures", measures), ("Rules", rules)] {
        if !names.is_empty() {
            text += &format!("{label}: {}\n", format::list(names, "and"));
        }
    }
    text
}
