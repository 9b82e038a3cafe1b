//! An output folder: one run at a time, whose files are staged and then all put in place.

mod ownership;
mod seal;
#[cfg(test)]
mod tests;

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use quintain_lang::Diagnostic;
use quintain_results::About;

use self::ownership::{Refuge, is_ours, is_part_of};
use self::seal::Origin;
use crate::error::{Error, Result, reason};
use crate::stored::{SUMMARY, file_name};
use crate::system::{System, ThisSystem, is_unsupported};
use crate::{atomic, shard};

/// Holds the lock and the journals.
const STATE: &str = ".quintain";
/// In the folder itself, so that making it proves the folder writable before any work is done.
const STAGE: &str = ".quintain-stage";
/// Waiting for the disk would slow a short run, and a power cut costs such a run next to nothing.
const WORTH_SYNCING: Duration = Duration::from_secs(5);

pub struct Folder {
    path: PathBuf,
    staged: Vec<String>,
    opened: Instant,
    warnings: Vec<Diagnostic>,
    system: Box<dyn System>,
    _lock: File,
}

pub struct Committed {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_on(Box::new(ThisSystem), path)
    }

    fn open_on(system: Box<dyn System>, path: &Path) -> Result<Self> {
        let failed = |error| Error::write(path, &error);
        if path.exists() && !path.is_dir() {
            return Err(Error::refusal_to_write(
                format!("cannot write into {}: it is a file, not a folder", path.display()),
                "name a folder with --out",
            ));
        }
        let state = path.join(STATE);
        fs::create_dir_all(&state).map_err(failed)?;
        refuse_links(&state)?;
        // Windows cannot lock a file that is open only to append.
        let lock =
            File::options().read(true).write(true).create(true).truncate(false).open(state.join("lock"));
        let lock = lock.map_err(failed)?;
        let warnings = match system.try_lock(&lock) {
            Err(TryLockError::WouldBlock) => {
                return Err(Error::refusal_to_write(
                    format!("another run is writing into {}", path.display()),
                    "wait until it has finished, or choose another folder with --out",
                ));
            }
            // Some clusters' file systems have no locks at all, which is no reason not to run there.
            Err(TryLockError::Error(error)) if !is_unsupported(&error) => {
                let cause = format!("cannot lock {}: {}", path.display(), reason(&error));
                vec![Diagnostic::warning(cause).help("see to it that only one run at a time writes there")]
            }
            _ => Vec::new(),
        };
        if let Ok(mut ignore) = File::create_new(state.join(".gitignore")) {
            ignore.write_all(b"*\n").map_err(failed)?;
        }
        // A killed run leaves its stage behind.
        let _ = fs::remove_dir_all(path.join(STAGE));
        fs::create_dir(path.join(STAGE)).map_err(failed)?;
        Ok(Self {
            path: path.into(),
            staged: Vec::new(),
            opened: Instant::now(),
            warnings,
            system,
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the journal of this name belongs.
    pub(crate) fn journal(&self, name: &str) -> PathBuf {
        self.path.join(STATE).join(format!("{name}.journal"))
    }

    /// Deletes every journal whose name does not start so.
    pub(crate) fn forget_journals_but(&self, prefix: &str) {
        for entry in fs::read_dir(self.path.join(STATE)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".journal") && !name.starts_with(prefix) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Opens a file that [`Self::commit`] will put in place.
    pub(crate) fn create(&mut self, name: &str) -> Result<File> {
        if !is_plain(name) {
            let cause = format!("cannot write a file called `{name}` into {}", self.path.display());
            return Err(Error::refusal_to_write(cause, "use a name without slashes"));
        }
        self.staged.push(name.into());
        File::create_new(self.on_stage(name)).map_err(|error| self.failure(name, &error))
    }

    /// Stages a figure or a document.
    pub(crate) fn write(&mut self, about: &About, name: &str, bytes: &[u8]) -> Result<()> {
        self.create(name)?.write_all(&sealed(about, name, bytes)).map_err(|error| self.failure(name, &error))
    }

    pub(crate) fn failure(&self, name: &str, error: &io::Error) -> Error {
        Error::write(&self.path.join(name), error)
    }

    /// Takes back the staged files that are picked.
    pub(crate) fn discard(&mut self, is_picked: impl Fn(&str) -> bool) {
        self.staged.retain(|name| !is_picked(name));
    }

    /// Puts the staged files in place: all of them, or none. Of the earlier result's other files, those
    /// that `is_stale` picks are deleted. A file of the user's that is in the way gets another name.
    pub fn commit(&mut self, is_stale: impl Fn(&str) -> bool) -> Result<Committed> {
        let staged = std::mem::take(&mut self.staged);
        for name in &staged {
            if self.path.join(name).is_dir() {
                return Err(self.failure(name, &io::ErrorKind::IsADirectory.into()));
            }
            if self.opened.elapsed() > WORTH_SYNCING {
                let file = File::options().write(true).open(self.on_stage(name));
                file.and_then(|file| self.system.sync(&file)).map_err(|error| self.failure(name, &error))?;
            }
        }

        let (mut leaving, mut warnings) = (Vec::new(), std::mem::take(&mut self.warnings));
        let retired = |name: &str| (self.path.join(name), self.path.join(STAGE).join(format!("{name}.old")));
        for name in staged.iter().filter(|name| self.path.join(name).symlink_metadata().is_ok()) {
            if is_ours(&self.path, name) {
                leaving.push(retired(name));
            } else {
                let refuge = Refuge::of(self.path.join(name));
                warnings.push(refuge.warning());
                leaving.push((refuge.from, refuge.to));
            }
        }
        let earlier = ownership::origin(&self.path, &file_name(SUMMARY));
        let entries = fs::read_dir(self.path.join(".")).into_iter().flatten().flatten();
        let others = entries.filter_map(|entry| entry.file_name().into_string().ok());
        // Shards may share a folder with each other and with their merge.
        let others = others.filter(|name| !staged.contains(name) && !name.ends_with(shard::EXTENSION));
        let stale = others.filter(|name| is_stale(name) && is_part_of(earlier, &self.path, name));
        leaving.extend(stale.map(|name| retired(&name)));
        let mut coming: Vec<_> =
            staged.iter().map(|name| (self.on_stage(name), self.path.join(name))).collect();

        // The summary goes first and comes last, so wherever a crash falls, no part passes for a whole result.
        let summary = self.path.join(file_name(SUMMARY));
        leaving.sort_by_key(|(from, _)| *from != summary);
        coming.sort_by_key(|(_, to)| *to == summary);
        self.rename_all(&[leaving, coming].concat())?;
        Ok(Committed { files: staged.iter().map(|name| self.path.join(name)).collect(), warnings })
    }

    /// If one fails, as it does on Windows for a file that is open, those before it are undone.
    fn rename_all(&self, moves: &[(PathBuf, PathBuf)]) -> Result<()> {
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = self.system.rename(from, to) {
                let _ = moves[..done].iter().rev().try_for_each(|(from, to)| self.system.rename(to, from));
                let in_folder = if from.starts_with(self.path.join(STAGE)) { to } else { from };
                return Err(Error::replace(in_folder, &error));
            }
        }
        Ok(())
    }

    /// Under a name that no search for `*.parquet` or `*.png` finds.
    pub(crate) fn on_stage(&self, name: &str) -> PathBuf {
        self.path.join(STAGE).join(format!("{name}.part"))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.path.join(STAGE));
    }
}

/// A figure or a document, with the checksum that it has in a result folder.
pub fn sealed(about: &About, name: &str, bytes: &[u8]) -> Vec<u8> {
    seal::sealed(Origin::of(about), name, bytes)
}

/// Writes a page of the index to several results, and warns if a file of the user's had to make way.
pub fn write_index(folder: &Path, name: &str, bytes: &[u8]) -> Result<Option<Diagnostic>> {
    let path = folder.join(name);
    let is_theirs = path.symlink_metadata().is_ok() && !path.is_dir() && !is_ours(folder, name);
    let refuge = is_theirs.then(|| Refuge::of(path.clone()));
    if let Some(Refuge { from, to }) = &refuge {
        fs::rename(from, to).map_err(|error| Error::replace(from, &error))?;
    }
    atomic::write(&path, &seal::sealed(Origin::default(), name, bytes)).inspect_err(|_| {
        if let Some(Refuge { from, to }) = &refuge {
            let _ = fs::rename(to, from);
        }
    })?;
    Ok(refuge.as_ref().map(Refuge::warning))
}

/// Whether the name stays inside a folder, on any system.
fn is_plain(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\\', ':'])
}

/// A folder that came from someone else could use a link to have us write elsewhere.
fn refuse_links(state: &Path) -> Result<()> {
    let entries = fs::read_dir(state).into_iter().flatten().flatten().map(|entry| entry.path());
    match std::iter::once(state.to_owned()).chain(entries).find(|path| path.is_symlink()) {
        Some(link) => Err(Error::refusal_to_write(
            format!("{} is a link, which could lead out of the output folder", link.display()),
            "delete the link",
        )),
        None => Ok(()),
    }
}
