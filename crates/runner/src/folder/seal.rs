//! A checksum inside each figure and document, by which it is known as ours and unedited.
//!
//! It covers the file's name too, so that a copy which someone keeps under another name is theirs.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const MARK: &str = "quintain.checksum";
/// A seal stands within so many bytes of the end.
const TAIL: u64 = 80;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Png,
    /// With the tag that closes it, if any.
    Markup(&'static str),
}

impl Kind {
    fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1 {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Markup("</svg>")),
            "html" => Some(Self::Markup("</html>")),
            "md" => Some(Self::Markup("")),
            _ => None,
        }
    }

    /// Where the seal goes: before a PNG's closing chunk, or before the closing tag.
    fn place(self, bytes: &[u8]) -> usize {
        match self {
            Self::Png => bytes.len().saturating_sub(12),
            Self::Markup("") => bytes.len(),
            Self::Markup(tag) => bytes.trim_ascii_end().strip_suffix(tag.as_bytes()).unwrap_or(bytes).len(),
        }
    }

    fn seal(self, name: &str, bytes: &[u8]) -> Vec<u8> {
        let mut sum = crc32fast::Hasher::new();
        sum.update(name.as_bytes());
        sum.update(bytes);
        let sum = sum.finalize();
        match self {
            Self::Png => {
                let chunk = format!("tEXt{MARK}\0{sum:08x}").into_bytes();
                [&(chunk.len() as u32 - 4).to_be_bytes(), &chunk[..], &crc32fast::hash(&chunk).to_be_bytes()]
                    .concat()
            }
            Self::Markup(_) => format!("\n<!-- {MARK} {sum:08x} -->\n").into(),
        }
    }

    /// Git may give text other line ends, which is no edit.
    fn tidy(self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self != Self::Png {
            bytes.retain(|&byte| byte != b'\r');
        }
        bytes
    }
}

pub(super) fn sealed(name: &str, bytes: &[u8]) -> Vec<u8> {
    let Some(kind) = Kind::of(name) else { return bytes.into() };
    let (body, close) = bytes.split_at(kind.place(bytes));
    [body, &kind.seal(name, &kind.tidy(bytes.into())), close].concat()
}

pub(super) fn is_intact(name: &str, path: &Path) -> io::Result<bool> {
    let Some(kind) = Kind::of(name) else { return Ok(false) };
    // The folder may hold any number of large pictures that are not ours.
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    file.read_to_end(&mut tail)?;
    if !tail.windows(MARK.len()).any(|window| window == MARK.as_bytes()) {
        return Ok(false);
    }
    let mut bytes = kind.tidy(std::fs::read(path)?);
    let end = kind.place(&bytes);
    let found: Vec<u8> = bytes.drain(end.saturating_sub(kind.seal("", &[]).len())..end).collect();
    Ok(found == kind.seal(name, &bytes))
}
