//! Compares the files that a port has left with those that the listing has.

use crate::case::{Case, PortRun};
use crate::compare::{Mismatch, mismatch, whole};
use crate::differences::Difference;
use crate::verdict::{Category, Excerpt};

/// Files are known by this, since systems differ on case and ports on folders.
pub fn file_key(name: &str) -> String {
    name.rsplit(['/', '\\'])
        .next()
        .unwrap_or(name)
        .trim()
        .to_lowercase()
}

/// The first file that differs. `end` is the end of the two outputs.
pub fn difference(case: &Case, run: &PortRun, end: Mismatch) -> Option<Difference> {
    let transcript = case.transcript();
    let files = transcript.files.as_ref()?;
    let is_open = case.expected.is_open(case.ignore);
    let found = |summary, statement, sides: [(&str, usize); 2]| Difference {
        category: Category::Flow,
        summary,
        at: end,
        statement,
        is_last: false,
        in_file: Some(sides.map(|(text, at)| Excerpt::new(text, at))),
    };
    let is_replacing = |name| is_open && files.contains_key(&format!("{name}.unfinished"));
    for (name, (bytes, statement)) in files.iter().filter(|(name, _)| !is_replacing(*name)) {
        let expected = text(bytes);
        // While a file is open, a port may not yet have written all that it has for it.
        let may_lag = is_open && transcript.has_open_file;
        let Some(actual) = run
            .files
            .get(name)
            .map(|bytes| text(bytes))
            .or(may_lag.then(String::new))
        else {
            let summary = format!("The listing writes the file \"{name}\", and the port does not.");
            return Some(found(summary, *statement, [(&expected, 0), ("", 0)]));
        };
        // A port whose replies have run out may add to it.
        let at = mismatch(whole(&expected), whole(&actual), case.ignore);
        let at = at.filter(|at| !is_open || at.expected < expected.len());
        if let Some(at) = at.filter(|at| !may_lag || at.actual < actual.len()) {
            let sides = [(&*expected, at.expected), (&*actual, at.actual)];
            return Some(found(
                format!("The file \"{name}\" differs."),
                *statement,
                sides,
            ));
        }
    }
    let (name, bytes) = run
        .files
        .iter()
        .find(|(name, _)| !is_open && !files.contains_key(*name))?;
    let summary = format!("The port leaves a file \"{name}\", and the listing does not.");
    Some(found(
        summary,
        transcript.last_statement,
        [("", 0), (&text(bytes), 0)],
    ))
}

/// A file of records is spelt out in hexadecimal, so that none of its bytes is taken for spacing.
fn text(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => text.trim_end_matches('\x1a').replace("\r\n", "\n"),
        _ => bytes.iter().map(|byte| format!("x{byte:02X} ")).collect(),
    }
}
