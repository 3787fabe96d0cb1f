//! A stream of printed text, with its columns, zones and margin.

use std::iter::repeat_n;

use language::dialects::rules::{NumberStyle, Printing, Wrap};
use unicode_width::UnicodeWidthChar;

use super::encoding::Encoding;
use super::numerals;

#[derive(Debug, Default)]
pub struct Printer {
    pub text: String,
    /// Counts cells from 0.
    pub column: usize,
    /// A line ends in CR and LF, which tells it from an LF in a string.
    returns_carriage: bool,
}

/// How many cells a character takes. The old machines gave one to every code from 32 to 255.
fn cells(c: char) -> usize {
    if c <= '\u{ff}' {
        usize::from(c >= ' ')
    } else {
        c.width().unwrap_or(0)
    }
}

impl Printer {
    pub fn for_file(encoding: Encoding) -> Self {
        Self {
            returns_carriage: encoding != Encoding::Unicode,
            ..Self::default()
        }
    }

    pub fn end_line(&mut self) {
        self.text.extend(self.returns_carriage.then_some('\r'));
        self.text.push('\n');
        self.column = 0;
    }

    pub fn finish_line(&mut self) {
        if self.column > 0 {
            self.end_line();
        }
    }

    pub fn string(&mut self, text: &str, style: &Printing) {
        if style.margin.is_none() && text.bytes().all(|byte| (b' '..0x80).contains(&byte)) {
            self.text.push_str(text);
            self.column += text.len();
        } else {
            self.characters(text.chars(), style);
        }
    }

    pub fn characters(&mut self, text: impl Iterator<Item = char> + Clone, style: &Printing) {
        if style.strings_at_margin != Wrap::Breaks
            && self.would_overrun(text.clone().count(), style)
        {
            self.end_line();
        }
        for c in text {
            if c == '\t' && style.expands_tabs {
                self.spaces(8 - self.column % 8);
                continue;
            }
            if c >= ' ' && self.would_overrun(cells(c), style) {
                match style.strings_at_margin {
                    Wrap::MovesDownWhole => self.column = 0,
                    _ => self.end_line(),
                }
            }
            self.text.push(c);
            match c {
                '\r' => self.column = 0,
                '\n' if style.line_feed_returns => self.column = 0,
                _ => self.column += cells(c),
            }
        }
    }

    pub fn number(&mut self, value: f64, style: &Printing) {
        let start = self.text.len();
        numerals::write(&mut self.text, value, style);
        let (length, width) = (
            self.text.len() - start,
            numerals::field_width(&self.text[start..], style),
        );
        self.text.extend(repeat_n(' ', width - length));
        // The spaces that fill a field may pass the margin.
        if self.would_overrun(
            if style.numbers == NumberStyle::Fields {
                length
            } else {
                width
            },
            style,
        ) {
            self.text.insert(start, '\n');
            self.column = 0;
        }
        self.column += width;
    }

    pub fn next_zone(&mut self, style: &Printing) {
        let mut gap = style.zone_width - self.column % style.zone_width;
        if gap == style.zone_width && self.column > 0 && !style.comma_always_moves {
            gap = 0;
        }
        if style.narrowest_zone > 0 && self.would_overrun(gap + style.narrowest_zone, style) {
            self.end_line();
        } else {
            self.spaces(gap);
        }
    }

    pub fn spaces(&mut self, count: usize) {
        self.text.extend(repeat_n(' ', count));
        self.column += count;
    }

    fn would_overrun(&self, width: usize, style: &Printing) -> bool {
        self.column > 0
            && style
                .margin
                .is_some_and(|margin| self.column + width > margin)
    }
}
