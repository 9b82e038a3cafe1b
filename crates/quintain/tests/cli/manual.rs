//! Runs the examples in `docs/`.
//!
//! Each page has a scratch folder. A fenced block marked `file=NAME` is written into it, and one
//! marked `append=NAME` is added to that file. In a `console` block, each `$ quintain …` line is run
//! there and must exit 0, or as `exit=N` says.
//! The lines shown below it must appear in its output; `...` stands for anything.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use crate::sandbox::Sandbox;

struct Block<'a> {
    info: &'a str,
    lines: Vec<&'a str>,
}

impl Block<'_> {
    fn setting(&self, key: &str) -> Option<&str> {
        self.info.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    let mut lines = page.lines();
    let mut blocks = Vec::new();
    while let Some(info) = lines.find_map(|line| line.trim_start().strip_prefix("```")) {
        blocks.push(Block { info, lines: lines.by_ref().take_while(|line| line.trim() != "```").collect() });
    }
    blocks
}

/// The first of the lines shown that the output lacks. Runs of spaces count as one.
fn first_missing<'a>(shown: &[&'a str], output: &str) -> Option<&'a str> {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let output: Vec<String> = output.lines().map(squeeze).collect();
    let appears = |shown: &str| {
        let shown = squeeze(shown);
        output.iter().any(|line| {
            let after = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
            shown
                .split("...")
                .try_fold(0, |from, piece| Some(from + after(&line[from..], piece.trim())?))
                .is_some()
        })
    };
    shown.iter().copied().find(|line| !line.trim().is_empty() && line.trim() != "..." && !appears(line))
}

/// Runs a page's examples, and gives the number of commands and what went wrong.
fn try_page(path: &Path) -> (usize, Vec<String>) {
    let (page, sandbox) = (fs::read_to_string(path).unwrap(), Sandbox::new());
    let (mut commands, mut faults) = (0, Vec::new());
    for block in blocks(&page) {
        if let Some(name) = block.setting("file") {
            sandbox.write(name, block.lines.join("\n") + "\n");
        }
        if let Some(name) = block.setting("append") {
            sandbox.write(name, format!("{}\n{}\n", sandbox.read(name), block.lines.join("\n")));
        }
        if !block.info.starts_with("console") {
            continue;
        }
        let code = block.setting("exit").map_or(0, |code| code.parse().unwrap());
        for example in block.lines.chunk_by(|_, next| !next.trim_start().starts_with("$ ")) {
            let Some(arguments) = example[0].trim_start().strip_prefix("$ quintain ") else { continue };
            commands += 1;
            let (arguments, saved_as) = match arguments.rsplit_once(" > ") {
                Some((arguments, file)) if !file.contains(['"', '\'']) => (arguments, Some(file.trim())),
                _ => (arguments, None),
            };
            let ran = sandbox.run(arguments);
            saved_as.inspect(|file| sandbox.write(file, &ran.stdout));
            let output = format!("{}{}", ran.stdout, ran.stderr);
            let fault = match first_missing(&example[1..], &output) {
                _ if ran.code != Some(code) => format!("exits with {:?}", ran.code),
                Some(line) => format!("does not print `{line}`"),
                None => continue,
            };
            faults.push(format!(
                "{}: `{}` {fault}:\n{output}",
                path.file_name().unwrap().display(),
                example[0]
            ));
        }
    }
    (commands, faults)
}

/// `QUINTAIN_PAGE=dice` tries only `docs/dice.md`.
#[test]
fn every_example_in_the_manual_does_what_it_shows() {
    let only = std::env::var_os("QUINTAIN_PAGE");
    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")).unwrap();
    let pages: Vec<_> = pages
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("md".as_ref()))
        .filter(|path| only.is_none() || path.file_stem() == only.as_deref())
        .collect();
    let (commands, faults): (Vec<_>, Vec<_>) = pages.par_iter().map(|page| try_page(page)).unzip();
    assert!(commands.iter().sum::<usize>() > 0);
    assert!(faults.concat().is_empty(), "\n{}", faults.concat().join("\n"));
}

#[test]
fn a_line_that_the_output_lacks_is_noticed() {
    let output = "mean    7.00\nsd 2.42\n";
    assert_eq!(first_missing(&["mean 7.00", "...", "sd ...42"], output), None);
    assert_eq!(first_missing(&["sd 2.42", "mean 7.01"], output), Some("mean 7.01"));
}
