//! The one place where files are read, from a world or from a bundle.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quintain_lang::{Diagnostic, Source, Span};
use quintain_world::{Memory, World};
use serde::{Deserialize, Serialize};

use crate::input::text::{self, did_you_mean};
use crate::limits;

/// A scenario with every file that it reads, for a machine that does not share the disk.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bundle {
    /// Which of the files is the scenario.
    pub scenario: String,
    /// By their paths from the scenario's folder.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// Gives each file the same content however often it is asked for, and remembers what was asked.
pub(crate) struct Files {
    world: Arc<dyn World>,
    /// `None` when everything must come from the bundle.
    folder: Option<PathBuf>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    bundle: Bundle,
    /// Missing files too, since creating one changes the outcome.
    paths: Vec<PathBuf>,
}

/// Reads a text file in any encoding that editors save, within the limit on size.
pub fn read_text(world: Arc<dyn World>, path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let files = Files::beside(world, path);
    files.text(&files.scenario(), None)
}

impl Files {
    pub(crate) fn beside(world: Arc<dyn World>, scenario: &Path) -> Self {
        let (folder, name) = match (scenario.parent(), scenario.file_name()) {
            (Some(folder), Some(name)) => (folder, name),
            _ => (Path::new(""), scenario.as_os_str()),
        };
        let bundle = Bundle { scenario: name.to_string_lossy().into(), files: BTreeMap::new() };
        Self::new(bundle, world, folder)
    }

    /// Files that the bundle lacks are looked for in the folder.
    pub(crate) fn new(bundle: Bundle, world: Arc<dyn World>, folder: &Path) -> Self {
        Self { world, folder: Some(folder.into()), ..Self::only(bundle) }
    }

    pub(crate) fn only(bundle: Bundle) -> Self {
        let seen = Mutex::new(Seen { bundle, paths: Vec::new() });
        Self { world: Arc::new(Memory::default()), folder: None, seen }
    }

    pub(crate) fn scenario(&self) -> String {
        self.seen().bundle.scenario.clone()
    }

    pub(crate) fn bundle(&self) -> Bundle {
        self.seen().bundle.clone()
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.seen().paths.clone()
    }

    /// What messages call a file.
    pub(crate) fn shown(&self, name: &str) -> String {
        self.folder.as_ref().map_or(name.into(), |folder| folder.join(name).display().to_string())
    }

    pub(crate) fn exists(&self, name: &str) -> bool {
        self.folder.as_ref().is_some_and(|folder| self.world.exists(&folder.join(name)))
    }

    pub(crate) fn text(&self, name: &str, at: Option<&Span>) -> Result<Arc<Source>, Diagnostic> {
        let bytes = self.bytes(name, limits::TEXT_BYTES, at)?;
        Ok(Source::new(self.shown(name), self.decode(name, &bytes, at)?))
    }

    pub(crate) fn decode(&self, name: &str, bytes: &[u8], at: Option<&Span>) -> Result<String, Diagnostic> {
        if bytes.len() > limits::TEXT_BYTES {
            return Err(self.too_big(name, limits::TEXT_BYTES, at));
        }
        text::decode(bytes).ok_or_else(|| {
            let fault = Diagnostic::error(format!("`{}` is not a text file", self.shown(name)));
            placed(fault, at).help("save it as plain text, in UTF-8")
        })
    }

    pub(crate) fn bytes(&self, name: &str, most: usize, at: Option<&Span>) -> Result<Vec<u8>, Diagnostic> {
        let (known, held) = {
            let files = &self.seen().bundle.files;
            (files.get(name).cloned(), files.len())
        };
        if let Some(bytes) = known {
            return Ok(bytes);
        }
        if let Some(at) = at {
            limits::within(held, limits::FILES, "rule files and sheets", at)?;
        }
        let Some(path) = self.watch(name) else {
            return Err(self.unreadable(name, &io::ErrorKind::NotFound.into(), at));
        };
        // A pipe that a scenario names could keep us waiting for ever.
        let plain = if at.is_some() { self.world.find(&path).map(drop) } else { Ok(()) };
        let bytes =
            plain.and_then(|()| self.world.read(&path, most)).map_err(|error| match error.kind() {
                io::ErrorKind::FileTooLarge => self.too_big(name, most, at),
                _ => self.unreadable(name, &error, at),
            })?;
        self.seen().bundle.files.insert(name.into(), bytes.clone());
        Ok(bytes)
    }

    /// The full path of a file that only the report reads. A bundle has no use for it.
    pub(crate) fn locate(&self, name: &str, at: &Span) -> Result<String, Diagnostic> {
        let Some(path) = self.watch(name) else { return Ok(name.into()) };
        let path = self.world.find(&path);
        path.map(|path| path.display().to_string()).map_err(|error| self.unreadable(name, &error, Some(at)))
    }

    fn watch(&self, name: &str) -> Option<PathBuf> {
        let path = self.folder.as_ref()?.join(name);
        let paths = &mut self.seen().paths;
        if !paths.contains(&path) {
            paths.push(path.clone());
        }
        Some(path)
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn too_big(&self, name: &str, most: usize, at: Option<&Span>) -> Diagnostic {
        let message = format!("`{}` is too big: the limit is {} MB", self.shown(name), most / 1_000_000);
        placed(Diagnostic::error(message), at).help("check that it is the right file, or split it")
    }

    fn unreadable(&self, name: &str, error: &io::Error, at: Option<&Span>) -> Diagnostic {
        let shown = self.shown(name);
        if error.kind() != io::ErrorKind::NotFound {
            let fault = Diagnostic::error(format!("cannot read `{shown}`: {error}"));
            return placed(fault, at).help("name a file that you may read");
        }
        let path = Path::new(&shown);
        let beside = self.world.list(path.parent().unwrap_or(path));
        let typed = path.file_name().unwrap_or_default().to_string_lossy();
        let stem = |name: &str| Path::new(name).file_stem().map(|stem| stem.to_ascii_lowercase());
        let alike = beside.iter().map(String::as_str).filter(|other| *other != typed);
        let same_kind = alike.clone().filter(|other| Path::new(other).extension() == path.extension());
        // Windows editors add `.txt`, and then hide it.
        let help = (alike.clone().find(|other| other.strip_suffix(".txt") == Some(&typed)))
            .map(|other| format!("it was saved as `{other}`: rename it"))
            .or_else(|| did_you_mean(&typed, same_kind))
            .or_else(|| {
                alike
                    .clone()
                    .find(|other| stem(other) == stem(&typed))
                    .map(|o| format!("did you mean `{o}`?"))
            })
            .unwrap_or_else(|| match at {
                Some(_) => "a path starts from the folder of the file that names it".into(),
                None => "check the path, or write a starter scenario with `quintain new`".into(),
            });
        placed(Diagnostic::error(format!("there is no file `{shown}`")), at).help(help)
    }
}

/// The name of a file that `from` refers to as `written`, without `.` and needless `..`.
pub(crate) fn name_beside(from: &str, written: &str) -> String {
    let written = written.trim().replace('\\', "/");
    if Path::new(&written).is_absolute() {
        return written;
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !["..", ""].contains(last)) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn placed(fault: Diagnostic, at: Option<&Span>) -> Diagnostic {
    match at {
        Some(at) => fault.at(at),
        None => fault,
    }
}
