//! Which scenarios to run, and the folder for each one's results.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use quintain_runner::{Result, Shard};

use crate::commands::search::files_under;

pub(super) struct Jobs {
    pub(super) list: Vec<Job>,
    /// The folder that holds them all, unless just one scenario was named.
    pub(super) root: Option<PathBuf>,
}

pub(super) struct Job {
    pub(super) scenario: PathBuf,
    /// Its folder below the root, with slashes.
    pub(super) name: String,
    pub(super) out: PathBuf,
}

impl Jobs {
    pub(super) fn find(paths: &[PathBuf], out: Option<&Path>, shard: Option<Shard>) -> Result<Self> {
        // So that a job array can run one command everywhere.
        let apart = |folder: PathBuf| shard.map_or(folder.clone(), |shard| folder.join(shard.name()));
        if let [scenario] = paths
            && !scenario.is_dir()
        {
            let name = name_of(Path::new(scenario.file_name().unwrap_or_default()));
            let out = out.map_or_else(|| apart(default_folder().join(&name)), Path::to_owned);
            return Ok(Self { list: vec![Job { scenario: scenario.clone(), name, out }], root: None });
        }

        let root = out.map_or_else(default_folder, Path::to_owned);
        let (mut list, mut taken) = (Vec::new(), HashSet::new());
        for path in paths {
            let (base, scenarios) = if path.is_dir() {
                (path.as_path(), files_under(path, &["toml"])?)
            } else {
                (path.parent().unwrap_or(path), vec![path.clone()])
            };
            for scenario in scenarios {
                let name = unique(name_of(scenario.strip_prefix(base).unwrap_or(&scenario)), &mut taken);
                list.push(Job { out: apart(root.join(&name)), scenario, name });
            }
        }
        Ok(Self { list, root: Some(root) })
    }
}

/// `era/soak.toml` gives `era/soak`.
fn name_of(relative: &Path) -> String {
    let folders = relative.parent().into_iter().flatten();
    let steps = folders.chain([relative.file_stem().unwrap_or_default()]);
    steps.map(|step| folder_name(&step.to_string_lossy())).collect::<Vec<_>>().join("/")
}

/// Letter case does not tell folders apart on every system.
fn unique(name: String, taken: &mut HashSet<String>) -> String {
    let mut candidate = name.clone();
    for number in 2.. {
        if taken.insert(candidate.to_lowercase()) {
            break;
        }
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// Where results go when no folder is named, each scenario's in a folder of its own.
fn default_folder() -> PathBuf {
    "reports".into()
}

/// A name as one step of a path, which neither climbs out of its folder nor hides in it.
fn folder_name(name: &str) -> String {
    let name = name.replace(|c: char| c.is_control() || "/\\:".contains(c), "_");
    if name.is_empty() || name.starts_with('.') { format!("_{name}") } else { name }
}
