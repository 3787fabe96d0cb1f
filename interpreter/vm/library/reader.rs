//! A text file as INPUT #, LINE INPUT # and INPUT$ read it.

use language::dialects::Rules;
use language::syntax::literal::{Item, item_at};

use super::encoding::{CTRL_Z, Encoding, VERBATIM};
use crate::event::FileError;
use crate::step::{Cause, Step, numbered_fault};

pub struct Reader {
    pub name: String,
    pub text: String,
    pub position: usize,
    /// LF, which may have a CR before it, or CR, which may have an LF after it. The other is data.
    terminator: char,
    /// Where the line ends that INPUT # has begun to read, if it has.
    line_end: Option<usize>,
    /// The last item was a number, or shared its line. So a blank line is not an item.
    skips_blank_lines: bool,
    /// INPUT$ has given the CR that a line end lacks, and the LF is next.
    has_given_cr: bool,
    /// Ctrl-Z is data, as the file is verbatim and has not been read by lines.
    passes_ctrl_z: bool,
    /// A position, and the line ends before it.
    counted: (usize, usize),
}

fn is_padding(c: char) -> bool {
    c.is_ascii_whitespace() || c == '\0'
}

impl Reader {
    pub fn of_text(name: String, text: String, encoding: Encoding) -> Self {
        let lines = &text[..text.find(CTRL_Z).unwrap_or(text.len())];
        let has_bare_line_feed = lines.matches('\n').count() > lines.matches("\r\n").count();
        let by_line_feeds =
            has_bare_line_feed || (encoding == Encoding::Unicode && text.contains('\n'));
        Self {
            name,
            text,
            position: 0,
            terminator: if by_line_feeds { '\n' } else { '\r' },
            line_end: None,
            skips_blank_lines: false,
            has_given_cr: false,
            passes_ctrl_z: false,
            counted: (0, 0),
        }
    }

    pub fn of_bytes(name: String, bytes: &[u8], encoding: Encoding) -> Self {
        match bytes.strip_suffix(VERBATIM) {
            Some(data) => Self {
                terminator: '\r',
                passes_ctrl_z: true,
                ..Self::of_text(name, encoding.characters(data), encoding)
            },
            None => Self::of_text(name, encoding.characters(bytes), encoding),
        }
    }

    fn rest(&self) -> &str {
        &self.text[self.position..]
    }

    fn ends_before(&self, rest: &str) -> bool {
        rest.is_empty() || (rest.starts_with(CTRL_Z) && !self.passes_ctrl_z)
    }

    pub fn is_at_end(&self) -> bool {
        let mut rest = self.rest();
        if self.skips_blank_lines {
            rest = rest.trim_start();
        }
        self.line_end.is_none() && self.ends_before(rest)
    }

    fn past_end<T>(&self) -> Step<T> {
        let message = format!("there is no more to read in {}", self.name);
        numbered_fault(Cause::File, FileError::PAST_END as u8, message)
    }

    /// Where the line ends that holds `position`.
    fn end_from(&self, position: usize) -> usize {
        let found = self.text[position..].find([self.terminator, CTRL_Z]);
        let end = found.map_or(self.text.len(), |length| position + length);
        let is_pair =
            self.text[end..].starts_with('\n') && self.text[position..end].ends_with('\r');
        end - usize::from(is_pair)
    }

    /// Where the line ends that is being read, or else the next one.
    fn end_of_line(&mut self) -> Step<usize> {
        self.passes_ctrl_z = false;
        match self.line_end {
            Some(end) => Ok(end),
            None if self.ends_before(self.rest()) => self.past_end(),
            None => Ok(self.end_from(self.position)),
        }
    }

    fn leave_line(&mut self, end: usize) {
        let mut ends = ["\r\n", "\r", "\n"].into_iter();
        let ending = ends.find(|&ending| self.text[end..].starts_with(ending));
        (self.position, self.line_end) = (end + ending.map_or(0, str::len), None);
    }

    /// Counts from 1. Each position must be past the last.
    pub fn row_of(&mut self, position: usize) -> usize {
        let (from, ends) = self.counted;
        let more = self.text[from..position].matches(self.terminator).count();
        self.counted = (position, ends + more);
        self.counted.1 + 1
    }

    /// The rest of the line.
    pub fn line(&mut self) -> Step<&str> {
        let (start, end) = (self.position, self.end_of_line()?);
        self.leave_line(end);
        self.skips_blank_lines = false;
        Ok(&self.text[start..end])
    }

    pub fn item(&mut self, is_text: bool, rules: &Rules) -> Step<Item> {
        if !is_text && self.line_end.is_none() {
            self.position = self.text.len() - self.rest().trim_start().len();
        }
        let mut end = self.end_of_line()?;
        let item = if is_text {
            self.string_item(end, rules)
        } else {
            // PRINT puts only spaces between numbers.
            item_at(&self.text[..end], self.position, &[' ', '\t'], rules)
        };
        if item.range.end > end {
            end = self.end_from(item.range.end);
        }
        self.skips_blank_lines = !is_text || self.line_end.is_some();
        let rest = self.text[item.range.end..end].trim_start_matches(is_padding);
        if rest.is_empty() {
            self.leave_line(end);
        } else {
            self.position = end - rest.strip_prefix(',').unwrap_or(rest).len();
            self.line_end = Some(end);
        }
        Ok(item)
    }

    /// Unlike a reply, it keeps every character as it is, and quotes may hold line ends.
    fn string_item(&self, end: usize, rules: &Rules) -> Item {
        let rest = self.text[self.position..end].trim_start_matches(is_padding);
        let start = end - rest.len();
        let item = |text: &str, end: usize, malformed: bool| Item {
            text: text.into(),
            quoted: false,
            unclosed: false,
            malformed,
            range: start..end,
        };
        if !rest.starts_with('"') {
            let bare = rest.split(',').next().unwrap_or_default();
            let kept = bare.trim_end_matches(|c| is_padding(c) && !rules.syntax.items_keep_spaces);
            return item(kept, start + bare.len(), false);
        }
        let Some(close) = self.closing_quote(start + 1, rules) else {
            return item(&rest[1..], end, false);
        };
        let after = self.text[close + 1..].trim_start_matches([' ', '\t', '\0']);
        let is_last = after.is_empty() || after.starts_with([',', '\r', '\n', CTRL_Z]);
        if close > end && !is_last {
            return item(&rest[1..], end, false);
        }
        // Microsoft's manual writes one quoted string straight after another.
        let is_malformed = !is_last && rules.syntax.doubled_quotes;
        let text = self.text[start + 1..close].replace("\"\"", "\"");
        item(&text, close + 1, is_malformed)
    }

    fn closing_quote(&self, mut from: usize, rules: &Rules) -> Option<usize> {
        loop {
            let quote = from + self.text[from..].find('"')?;
            if !(rules.syntax.doubled_quotes && self.text[quote + 1..].starts_with('"')) {
                return Some(quote);
            }
            from = quote + 2;
        }
    }

    /// How many bytes the original's file had before a position, where every line ended in CR and LF.
    pub fn bytes_up_to(&self, position: usize) -> usize {
        let text = &self.text[..position];
        let lack_cr = text.matches('\n').count() - text.matches("\r\n").count();
        text.chars().count() + if self.terminator == '\n' { lack_cr } else { 0 }
    }

    pub fn seek(&mut self, bytes: usize) {
        (
            self.position,
            self.line_end,
            self.has_given_cr,
            self.counted,
        ) = (0, None, false, (0, 0));
        _ = (0..bytes).try_for_each(|_| self.character().map(drop));
    }

    /// For GET, to which a line ends in CR alone.
    pub fn byte(&mut self) -> Step<char> {
        let character = self.character()?;
        if character == '\r' && self.rest().starts_with('\n') {
            self.character()?;
        }
        Ok(character)
    }

    /// For INPUT$, to which every line ends in CR and LF.
    pub fn character(&mut self) -> Step<char> {
        let (false, Some(next)) = (self.ends_before(self.rest()), self.rest().chars().next())
        else {
            return self.past_end();
        };
        let lacks_cr = !self.has_given_cr && !self.text[..self.position].ends_with('\r');
        self.has_given_cr = next == '\n' && self.terminator == '\n' && lacks_cr;
        if self.has_given_cr {
            return Ok('\r');
        }
        (self.position, self.line_end, self.skips_blank_lines) =
            (self.position + next.len_utf8(), None, false);
        Ok(next)
    }
}
