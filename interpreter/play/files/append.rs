//! Adding text to a file, at a cost in step with the text.
//!
//! The new text goes ahead of any Ctrl-Z, in the form that the file already has. So the file is
//! read once, and after that only from where the last addition ended.

use std::io;

use vm::encoding::{CTRL_Z, Encoding, Form, VERBATIM, unicode};

use super::{Files, Store, is_missing, unicode_before_junk, within_limit};

/// What is known of a file, up to the end of the last addition.
#[derive(Default)]
pub struct Survey {
    form: Form,
    /// The last bytes up to there. If they have gone, the file has been replaced.
    landmark: Vec<u8>,
    /// Where the landmark starts.
    start: usize,
}

const LANDMARK_BYTES: usize = 64;

/// Where a reader stops: at a Ctrl-Z, unless WRITE # has put it between quotes.
pub fn end_of_text(bytes: &[u8]) -> usize {
    let (mut is_quoted, has_whole_lines) = (false, bytes.ends_with(b"\n"));
    let is_end = |&byte: &u8| {
        is_quoted ^= byte == b'"';
        char::from(byte) == CTRL_Z && !(is_quoted && has_whole_lines)
    };
    bytes.iter().position(is_end).unwrap_or(bytes.len())
}

impl<S: Store + ?Sized> Files<S> {
    pub(super) fn append(&mut self, name: &str, text: &str, encoding: Encoding) -> io::Result<()> {
        let known = self.surveys.remove(name).unwrap_or_default();
        let read = self.read_or_nothing(name, known.start)?;
        let Some(rest) = read.strip_prefix(&known.landmark[..]) else {
            return self.append(name, text, encoding);
        };
        let form = known.form.max(Form::of(rest));
        let Some(new) = encoding.addition(text, form) else {
            return self.rewrite(name, text, encoding);
        };
        let end = match rest.strip_suffix(VERBATIM) {
            Some(data) => data.len(),
            None => end_of_text(rest),
        };
        let offset = known.start + known.landmark.len() + end;
        let piece = [&new, &rest[end..]].concat();
        within_limit(offset + piece.len())?;
        self.store.write_at(name, &[(offset, piece)])?;
        // Text that ends the file again must be looked at next time.
        if form == Form::Verbatim || end_of_text(&new) == new.len() {
            let seen = [&read[..offset - known.start], &new].concat();
            let skipped = seen.len().saturating_sub(LANDMARK_BYTES);
            let survey = Survey {
                form: form.max(Form::of(&new)),
                landmark: seen[skipped..].to_vec(),
                start: known.start + skipped,
            };
            self.surveys.insert(name.into(), survey);
        }
        Ok(())
    }

    fn read_or_nothing(&mut self, name: &str, from: usize) -> io::Result<Vec<u8>> {
        match self.store.read(name, from) {
            Err(error) if is_missing(&error) => Ok(Vec::new()),
            read => read,
        }
    }

    /// Writes the old text and the new in a form that holds both.
    fn rewrite(&mut self, name: &str, text: &str, encoding: Encoding) -> io::Result<()> {
        let bytes = self.read_or_nothing(name, 0)?;
        let old: String = match bytes.strip_suffix(VERBATIM) {
            _ if encoding == Encoding::Unicode => unicode_before_junk(&bytes)?,
            Some(data) => encoding.characters(data),
            None => unicode(&bytes)
                .unwrap_or_else(|| encoding.characters(&bytes))
                .replace("\r\n", "\n")
                .replace('\n', "\r\n"),
        };
        let end = match Form::of(&bytes) {
            Form::Verbatim => old.len(),
            _ => end_of_text(old.as_bytes()),
        };
        let whole = encoding.encode(&[&old[..end], text].concat());
        let whole = whole.map_err(io::Error::other)?;
        within_limit(whole.len())?;
        self.store.replace(name, &whole)
    }
}
