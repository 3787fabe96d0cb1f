//! Compares the files that a port has left with those that the listing has.

use std::collections::BTreeMap;

use crate::compare::{Ignore, mismatch};
use crate::verdict::Excerpt;

/// The listing's files: each one's key, its bytes and the last statement that named it.
pub type Written = BTreeMap<String, (Vec<u8>, usize)>;

pub struct FileDifference {
    pub summary: String,
    pub statement: Option<usize>,
    pub sides: [Excerpt; 2],
}

/// Files are known by this, since systems differ on case and ports on folders.
pub fn file_key(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next();
    last.unwrap_or(name).trim().to_lowercase()
}

/// The first file that differs. If the play `is_open`, the port may have gone on. If it `may_lag`,
/// a file is still open, and the port may not yet have written all that it has for it.
pub fn difference(
    files: &Written,
    ports: &BTreeMap<String, Vec<u8>>,
    ignore: Ignore,
    is_open: bool,
    may_lag: bool,
) -> Option<FileDifference> {
    let found = |summary, statement, sides: [(&str, usize); 2]| FileDifference {
        summary,
        statement,
        sides: sides.map(|(text, at)| Excerpt::new(text, at)),
    };
    let is_replacing = |name| is_open && files.contains_key(&format!("{name}.unfinished"));
    for (name, (bytes, statement)) in files.iter().filter(|(name, _)| !is_replacing(*name)) {
        let (expected, actual) = (text(bytes), ports.get(name).map(|bytes| text(bytes)));
        let Some(actual) = actual.or(may_lag.then(String::new)) else {
            let summary = format!("The listing writes the file \"{name}\", and the port does not.");
            return Some(found(summary, Some(*statement), [(&expected, 0), ("", 0)]));
        };
        if let Some(at) = mismatch(&*expected, &*actual, ignore)
            && (!is_open || at.expected < expected.len())
            && (!may_lag || at.actual < actual.len())
        {
            let summary = format!("The file \"{name}\" differs.");
            let sides = [(&*expected, at.expected), (&*actual, at.actual)];
            return Some(found(summary, Some(*statement), sides));
        }
    }
    let is_extra = |(name, _): &(&String, _)| !is_open && !files.contains_key(*name);
    let (name, bytes) = ports.iter().find(is_extra)?;
    let summary = format!("The port leaves a file \"{name}\", and the listing does not.");
    Some(found(summary, None, [("", 0), (&text(bytes), 0)]))
}

/// A file of records is spelt out in hexadecimal, so that none of its bytes is taken for spacing.
fn text(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => text.trim_end_matches('\x1a').replace("\r\n", "\n"),
        _ => bytes.iter().map(|byte| format!("x{byte:02X} ")).collect(),
    }
}
