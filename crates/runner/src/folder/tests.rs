//! The folder on other systems, as their documentation describes them.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    entries
        .filter_map(|entry| Some((entry.file_name().into_string().ok()?, fs::read(entry.path()).ok()?)))
        .collect()
}

fn publish(system: impl System + 'static, path: &Path, names: &[&str], text: &str) -> Result<Committed> {
    let mut folder = Folder::open_on(Box::new(system), path)?;
    folder.opened -= 2 * WORTH_SYNCING;
    names.iter().try_for_each(|name| folder.write(&About::default(), name, text.as_bytes()))?;
    let summary = quintain_results::Table::default();
    let tables = [(SUMMARY.into(), summary)].into();
    crate::stage_tables(&quintain_results::Results { about: About::default(), tables }, &mut folder)?;
    folder.commit(|_| true)
}

/// Refuses one rename, after so many that succeed.
struct FileIsOpen(AtomicUsize);

impl System for FileIsOpen {
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        if self.0.fetch_sub(1, Relaxed) == 0 {
            Err(ErrorKind::PermissionDenied.into())
        } else {
            fs::rename(from, to)
        }
    }
}

#[test]
fn whichever_rename_fails_the_folder_is_as_it_was() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path();
    publish(ThisSystem, path, &["replaced.md", "stale.svg"], "old").unwrap();
    fs::write(path.join("mine.md"), "mine").unwrap();
    let before = files(path);
    let attempt =
        |sound: usize| publish(FileIsOpen(sound.into()), path, &["replaced.md", "mine.md", "new.md"], "new");
    // Four files leave and four come.
    for sound in 0..8 {
        let error = attempt(sound).err().unwrap();
        let message = error.to_string();
        assert!(message.contains("close that program") && !message.contains(STAGE), "{message}");
        assert_eq!((error.exit_code(), files(path)), (3, before.clone()));
    }
    assert_eq!(attempt(8).unwrap().warnings.len(), 1);
    assert_eq!(
        Vec::from_iter(files(path).into_keys()),
        ["mine.md", "mine.yours.md", "new.md", "replaced.md", "summary.parquet"]
    );
}

/// `LockFileEx` needs the right to read or to write, which a file opened to append has not.
struct WindowsLocks;

impl System for WindowsLocks {
    fn try_lock(&self, mut file: &File) -> Result<(), TryLockError> {
        file.read(&mut [0]).map_err(TryLockError::Error).and_then(|_| file.try_lock())
    }
}

#[test]
fn the_lock_holds_on_windows() {
    let scratch = tempfile::tempdir().unwrap();
    let open = || Folder::open_on(Box::new(WindowsLocks), scratch.path());
    let first = open().unwrap();
    assert!(first.warnings.is_empty());
    assert!(open().err().unwrap().to_string().contains("another run is writing"));
}

struct LocksFail(ErrorKind);

impl System for LocksFail {
    fn try_lock(&self, _: &File) -> Result<(), TryLockError> {
        Err(TryLockError::Error(self.0.into()))
    }
}

#[test]
fn a_lock_that_fails_is_told_of_unless_there_are_no_locks() {
    let scratch = tempfile::tempdir().unwrap();
    let warnings = |kind| publish(LocksFail(kind), scratch.path(), &["a.md"], "").unwrap().warnings;
    assert!(warnings(ErrorKind::Unsupported).is_empty());
    assert!(warnings(ErrorKind::PermissionDenied)[0].message().contains("cannot lock"));
}

struct SyncFails(ErrorKind);

impl System for SyncFails {
    fn sync_data(&self, _: &File) -> io::Result<()> {
        Err(self.0.into())
    }
}

#[test]
fn a_share_that_cannot_sync_is_no_failure_but_a_full_one_is() {
    let scratch = tempfile::tempdir().unwrap();
    let attempt = |kind, text| publish(SyncFails(kind), scratch.path(), &["a.md"], text);
    attempt(ErrorKind::Unsupported, "first").unwrap();
    assert!(attempt(ErrorKind::StorageFull, "second").err().unwrap().to_string().contains("free some space"));
    assert!(files(scratch.path())["a.md"].starts_with(b"first"));
}

#[test]
fn any_edit_or_another_name_breaks_a_seal_and_line_ends_do_not() {
    let scratch = tempfile::tempdir().unwrap();
    let is_ours_as = |name: &str, bytes: &[u8]| {
        fs::write(scratch.path().join(name), bytes).unwrap();
        is_ours(scratch.path(), name)
    };
    let kinds = [
        ("a.md", "# A\n"),
        ("a.svg", "<svg>\n</svg>\n"),
        ("a.html", "<p>a\n"),
        ("a.png", "head and closing chunk"),
    ];
    for (name, text) in kinds {
        let sealed = sealed(&About::default(), name, text.as_bytes());
        assert!(is_ours_as(name, &sealed) && !is_ours_as(&format!("copy of {name}"), &sealed), "{name}");
        for at in 0..sealed.len() {
            assert!(!is_ours_as(name, &[&sealed[..at], b"x", &sealed[at..]].concat()), "{name} {at}");
            assert!(!is_ours_as(name, &sealed[at + 1..]), "{name} {at}");
        }
        if name != "a.png" {
            assert!(is_ours_as(name, String::from_utf8(sealed).unwrap().replace('\n', "\r\n").as_bytes()));
        }
    }
}

#[test]
fn the_first_releases_list_still_tells_its_files() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path();
    fs::create_dir(path.join(STATE)).unwrap();
    let entry = |name| serde_json::json!({ "name": name, "checksum": crc32fast::hash(b"old") });
    fs::write(path.join(STATE).join("files"), serde_json::json!([entry("a.md"), entry("b.md")]).to_string())
        .unwrap();
    fs::write(path.join("a.md"), "old").unwrap();
    fs::write(path.join("b.md"), "edited").unwrap();
    assert!(is_ours(path, "a.md") && !is_ours(path, "b.md"));
}
