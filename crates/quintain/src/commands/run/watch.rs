//! `run --watch`: looks at the files a few times a second, and reruns the scenarios that changed.
//!
//! Looking works on every file system and with editors that save by renaming; notifications do not.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use quintain_runner::{Error, Result};
use quintain_study::{Options, watched_paths};

use super::Session;
use super::jobs::Job;
use crate::{interrupt, output};

const GLANCE: Duration = Duration::from_millis(150);

/// The files that one scenario reads, as they were just before it was run.
struct Inputs(Vec<(PathBuf, Stamp)>);

type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok()
}

impl Inputs {
    fn of(scenario: &Path, options: &Options) -> Self {
        // The scenario says which the others are, so a save between the two steps must not be missed.
        let mut files = vec![(scenario.to_owned(), stamp(scenario))];
        files.extend(watched_paths(scenario, options).into_iter().map(|path| (path.clone(), stamp(&path))));
        Self(files)
    }

    fn have_changed(&self) -> bool {
        self.0.iter().any(|(path, then)| stamp(path) != *then)
    }
}

pub(super) fn for_ever(session: &mut Session) -> Result<()> {
    let options = session.args.options();
    let mut inputs: HashMap<PathBuf, Inputs> = HashMap::new();
    let mut due: Vec<PathBuf> = Vec::new();
    while !interrupt::requested() {
        // A folder may be empty for a moment while a file is being saved.
        if let Ok(jobs) = session.args.jobs() {
            inputs.retain(|scenario, known| {
                jobs.list.iter().any(|job| job.scenario == *scenario) && !known.have_changed()
            });
            for Job { scenario, .. } in &jobs.list {
                if !inputs.contains_key(scenario) {
                    inputs.insert(scenario.clone(), Inputs::of(scenario, &options));
                    due.push(scenario.clone());
                }
            }
            if !due.is_empty() {
                let glanced = Mutex::new(Instant::now());
                let wanted = || {
                    let Ok(mut glanced) = glanced.try_lock() else { return true };
                    if glanced.elapsed() < GLANCE {
                        return true;
                    }
                    *glanced = Instant::now();
                    !inputs.values().any(Inputs::have_changed)
                };
                match session.run(&jobs, &|job| due.contains(&job.scenario), &wanted) {
                    Err(error) if error.is_interruption() => continue,
                    outcome => outcome.unwrap_or_else(output::tell),
                }
                due.clear();
                output::tell("Watching for changes. Ctrl-C stops.");
            }
        }
        thread::sleep(GLANCE);
    }
    Err(Error::interrupted())
}
