//! An output folder: one run at a time, whose files are staged and then all put in place.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// Holds the lock, the journals and the list of our files.
const STATE: &str = ".quintain";
/// In the folder itself, so that making it proves the folder writable before any work is done.
const STAGE: &str = ".quintain-stage";
/// Waiting for the disk would slow a short run, and a power cut costs such a run next to nothing.
const WORTH_SYNCING: Duration = Duration::from_secs(5);

pub struct Folder {
    path: PathBuf,
    staged: Vec<String>,
    opened: Instant,
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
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
        let lock = File::options().append(true).create(true).open(state.join("lock")).map_err(failed)?;
        // Some clusters' file systems have no locks at all, which is no reason not to run there.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(Error::refusal_to_write(
                format!("another run is writing into {}", path.display()),
                "wait until it has finished, or choose another folder with --out",
            ));
        }
        if let Ok(mut ignore) = File::create_new(state.join(".gitignore")) {
            ignore.write_all(b"*\n").map_err(failed)?;
        }
        // A killed run leaves its stage behind.
        let _ = fs::remove_dir_all(path.join(STAGE));
        fs::create_dir(path.join(STAGE)).map_err(failed)?;
        Ok(Self { path: path.into(), staged: Vec::new(), opened: Instant::now(), _lock: lock })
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

    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.create(name)?.write_all(bytes).map_err(|error| self.failure(name, &error))
    }

    pub(crate) fn failure(&self, name: &str, error: &io::Error) -> Error {
        Error::write(&self.path.join(name), error)
    }

    /// Puts the staged files in place and lists them. Of the files that earlier runs left and this
    /// one did not make, those that `is_stale` picks are deleted.
    pub fn commit(&mut self, is_stale: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let staged = std::mem::take(&mut self.staged);
        for name in &staged {
            if self.path.join(name).is_dir() {
                return Err(self.failure(name, &io::ErrorKind::IsADirectory.into()));
            }
            if self.opened.elapsed() > WORTH_SYNCING {
                let synced =
                    File::options().append(true).open(self.on_stage(name)).and_then(|file| file.sync_data());
                synced.map_err(|error| self.failure(name, &error))?;
            }
        }

        // The list is written first, so that it knows every file of ours wherever a crash comes.
        let earlier = self.our_files();
        let mut ours = earlier.clone();
        for name in &staged {
            ours.insert(Stamp::of(name, &self.on_stage(name)).map_err(|error| self.failure(name, &error))?);
        }
        self.list(&ours)?;
        for name in &staged {
            fs::rename(self.on_stage(name), self.path.join(name))
                .map_err(|error| self.failure(name, &error))?;
        }

        let listed = ours.len();
        ours.retain(|stamp| {
            let path = self.path.join(&stamp.name);
            // A file that someone has edited or replaced is theirs now.
            let is_ours =
                !earlier.contains(stamp) || Stamp::of(&stamp.name, &path).is_ok_and(|now| now == *stamp);
            let goes = is_ours && !staged.contains(&stamp.name) && is_stale(&stamp.name);
            is_ours && !(goes && fs::remove_file(path).is_ok())
        });
        if ours.len() < listed {
            self.list(&ours)?;
        }
        Ok(staged.iter().map(|name| self.path.join(name)).collect())
    }

    /// Under a name that no search for `*.parquet` or `*.png` finds.
    fn on_stage(&self, name: &str) -> PathBuf {
        self.path.join(STAGE).join(format!("{name}.part"))
    }

    fn our_files(&self) -> BTreeSet<Stamp> {
        let list = fs::read(self.path.join(STATE).join("files")).unwrap_or_default();
        let stamps: Vec<Stamp> = serde_json::from_slice(&list).unwrap_or_default();
        stamps.into_iter().filter(|stamp| is_plain(&stamp.name)).collect()
    }

    fn list(&self, files: &BTreeSet<Stamp>) -> Result<()> {
        let (draft, list) = (self.path.join(STAGE).join("files"), self.path.join(STATE).join("files"));
        let text = serde_json::to_vec(files).expect("stamps are plain data");
        fs::write(&draft, text)
            .and_then(|()| fs::rename(&draft, &list))
            .map_err(|error| Error::write(&list, &error))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.path.join(STAGE));
    }
}

/// A file as we wrote it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
struct Stamp {
    name: String,
    checksum: u32,
}

impl Stamp {
    fn of(name: &str, path: &Path) -> io::Result<Self> {
        use io::BufRead;
        let mut file = io::BufReader::with_capacity(1 << 16, File::open(path)?);
        let mut checksum = crc32fast::Hasher::new();
        while let bytes @ [_, ..] = file.fill_buf()? {
            let length = bytes.len();
            checksum.update(bytes);
            file.consume(length);
        }
        Ok(Self { name: name.into(), checksum: checksum.finalize() })
    }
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
