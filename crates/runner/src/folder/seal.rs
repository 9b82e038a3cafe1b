//! A checksum inside each figure and document, by which it is known as ours and unedited.
//!
//! It covers the file's name too, so that a copy which someone keeps under another name is theirs. Beside it
//! stands the result that the file shows, so that a copy from another folder is never cleared away as stale.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use quintain_results::About;

const MARK: &str = "quintain.checksum";
/// A seal stands within so many bytes of the end.
const TAIL: u64 = 80;

/// Tells one study's results from another's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Origin(u32);

impl Origin {
    pub(super) fn of(about: &About) -> Self {
        let About { name, seed, scenario, overrides, .. } = about;
        Self(crc32fast::hash(serde_json::json!([name, seed, scenario, overrides]).to_string().as_bytes()))
    }
}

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

    fn seal(self, Origin(origin): Origin, name: &str, bytes: &[u8]) -> Vec<u8> {
        let mut sum = crc32fast::Hasher::new();
        sum.update(&origin.to_le_bytes());
        sum.update(name.as_bytes());
        sum.update(bytes);
        let sum = sum.finalize();
        match self {
            Self::Png => {
                let chunk = format!("tEXt{MARK}\0{origin:08x}:{sum:08x}").into_bytes();
                [&(chunk.len() as u32 - 4).to_be_bytes(), &chunk[..], &crc32fast::hash(&chunk).to_be_bytes()]
                    .concat()
            }
            Self::Markup(_) => format!("\n<!-- {MARK} {origin:08x}:{sum:08x} -->\n").into(),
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

pub(super) fn sealed(origin: Origin, name: &str, bytes: &[u8]) -> Vec<u8> {
    let Some(kind) = Kind::of(name) else { return bytes.into() };
    let (body, close) = bytes.split_at(kind.place(bytes));
    [body, &kind.seal(origin, name, &kind.tidy(bytes.into())), close].concat()
}

/// `None` unless the file is as it was sealed.
pub(super) fn origin(name: &str, path: &Path) -> io::Result<Option<Origin>> {
    let Some(kind) = Kind::of(name) else { return Ok(None) };
    // The folder may hold any number of large pictures that are not ours.
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    file.read_to_end(&mut tail)?;
    if !tail.windows(MARK.len()).any(|window| window == MARK.as_bytes()) {
        return Ok(None);
    }
    let mut bytes = kind.tidy(std::fs::read(path)?);
    let end = kind.place(&bytes);
    let found: Vec<u8> = bytes.drain(end.saturating_sub(kind.seal(Origin(0), "", &[]).len())..end).collect();
    let text = String::from_utf8_lossy(&found);
    let stated = text.split_once(MARK).and_then(|(_, rest)| u32::from_str_radix(rest.get(1..9)?, 16).ok());
    Ok(stated.map(Origin).filter(|&origin| found == kind.seal(origin, name, &bytes)))
}
