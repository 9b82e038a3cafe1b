//! A scratch folder in which to run the real binary.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

/// A quick duel in one cell. A `[sweep]` or other tables may be appended.
pub(crate) const DUEL: &str = r#"
title = "Knight against thug"
fights = 2000

[rules]
combat = "d20"
health = "hit-points"

[characters.knight]
hit_points = 12
weapon = "1d8"
skill = 5
ac = 14

[characters.thug]
hit_points = 10
weapon = "1d6"
skill = 4
ac = 12

[fight]
a = "knight"
b = "thug"
"#;

/// The duel in five cells.
pub(crate) fn sweep() -> String {
    format!("{DUEL}\n[sweep]\n\"thug.hit_points\" = \"8..12\"\n")
}

pub(crate) struct Sandbox(TempDir);

/// A command that has ended.
#[derive(Debug)]
pub(crate) struct Ran {
    /// `None` if a signal killed it.
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With one file in it.
    pub(crate) fn with(name: &str, text: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, text);
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files directly in a folder, by name.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| Some((entry.file_name().into_string().ok()?, fs::read(entry.path()).ok()?)))
            .collect()
    }

    /// `quintain` with these arguments, split at spaces outside quotes as a shell would.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quintain"));
        command.args(words(arguments)).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> Ran {
        self.run(arguments).exits(0)
    }

    pub(crate) fn start(&self, arguments: &str) -> Running {
        Running(Some(self.command(arguments).spawn().unwrap()))
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub(crate) fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    pub(crate) fn json(&self) -> Vec<serde_json::Value> {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A command under way, which does not outlive its test.
pub(crate) struct Running(Option<Child>);

impl Running {
    /// Sends a signal such as `INT`, and waits for the end.
    #[cfg(unix)]
    pub(crate) fn stop(self, signal: &str) -> Ran {
        let id = self.0.as_ref().unwrap().id();
        assert!(
            Command::new("sh").args(["-c", &format!("kill -s {signal} {id}")]).status().unwrap().success()
        );
        self.wait()
    }

    pub(crate) fn wait(mut self) -> Ran {
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// Waits for something that another process will bring about. The limit only ends a hung test.
#[track_caller]
pub(crate) fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(180), "it never happened");
        thread::sleep(Duration::from_millis(2));
    }
}

fn words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in line.chars() {
        match (quote, c) {
            (None, ' ') => words.extend(word.take()),
            (None, '#') if word.is_none() => break,
            (None, '"' | '\'') => (quote, word) = (Some(c), word.or(Some(String::new()))),
            (Some(opening), _) if c == opening => quote = None,
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}
