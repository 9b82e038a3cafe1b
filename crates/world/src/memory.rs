//! Files that are on no disk: a project in a browser, or a study sent to a worker.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::World;

/// Made from pairs of a path and its bytes.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<Vec<String>, Vec<u8>>);

impl<N: AsRef<Path>, B: Into<Vec<u8>>> FromIterator<(N, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (N, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(name, bytes)| (steps(name.as_ref()), bytes.into())).collect())
    }
}

impl Memory {
    fn get(&self, path: &Path) -> io::Result<&[u8]> {
        Ok(self.0.get(&steps(path)).ok_or(io::ErrorKind::NotFound)?)
    }
}

impl World for Memory {
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let bytes = self.get(path)?;
        if bytes.len() > most { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.into()) }
    }

    fn find(&self, path: &Path) -> io::Result<PathBuf> {
        self.get(path).map(|_| steps(path).join("/").into())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let folder = steps(folder);
        let names = self.0.keys().filter_map(|path| path.strip_prefix(&folder[..])?.first().cloned());
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// The same on every system, without `.` and needless `..`. A path from the root starts with an empty step.
fn steps(path: &Path) -> Vec<String> {
    let path = path.to_string_lossy();
    let mut steps = Vec::from_iter(path.starts_with(['/', '\\']).then(String::new));
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| !["..", ""].contains(&last.as_str())) => {
                drop(steps.pop())
            }
            _ => steps.push(step.into()),
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_a_file_finds_it() {
        let world =
            Memory::from_iter([("game/duel.toml", "a"), ("house.rules", "bb"), ("/house.rules", "c")]);
        for way in ["house.rules", "./house.rules", "game/../house.rules", r"game\..\house.rules"] {
            assert_eq!(world.read(way.as_ref(), 2).unwrap(), b"bb");
            assert_eq!(world.find(way.as_ref()).unwrap(), Path::new("house.rules"));
        }
        assert_eq!(world.read("/house.rules".as_ref(), 2).unwrap(), b"c");
        assert_eq!(world.read("house.rules".as_ref(), 1).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
        assert!(!world.exists("game".as_ref()) && !world.exists("../house.rules".as_ref()));
        assert_eq!(world.list("game".as_ref()), ["duel.toml"]);
    }
}
