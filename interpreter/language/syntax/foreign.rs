//! Words of the old machines that retrobasic does not have.

use super::keywords::strip_spelling;
use crate::dialects::spelling::{APPLE, B80, Dialects, QB, TRS};

#[derive(Clone, Copy, Debug)]
pub struct Foreign {
    pub text: &'static str,
    /// Finishes the sentence "HGR is ...".
    pub what: &'static str,
    /// The dialects that run the rest of a listing that uses it.
    pub dialects: Dialects,
}

/// Statements, split by commas. A space stands for any number of spaces, or none.
#[rustfmt::skip]
const WORDS: &[(&str, &str, Dialects)] = &[
    ("HGR,HGR2,HPLOT,HCOLOR =,XDRAW,SHLOAD", "Applesoft's high-resolution graphics", APPLE),
    ("STORE,RECALL", "Applesoft's cassette storage", APPLE),
    ("IN #", "Applesoft's choice of an input card", APPLE),
    ("VIEW PRINT", "GW-BASIC's window for text", B80),
    ("PSET,PRESET,CIRCLE,PAINT,DRAW,PALETTE,WINDOW,VIEW,LINE (,LINE -,GET (,PUT (", "GW-BASIC's pixel graphics", B80),
    ("PCOPY", "GW-BASIC's copying of screen pages", B80),
    ("BLOAD,BSAVE", "GW-BASIC's storage of memory", B80),
    ("ON TIMER (,ON STRIG (,ON PEN,ON COM (,STRIG,PEN ON", "GW-BASIC's trapping of events", B80),
    ("SHELL,CHDIR,MKDIR,RMDIR,ENVIRON", "GW-BASIC's access to DOS", B80),
    ("CMD", "a command to the TRS-80's disk system", TRS),
    ("CALL ABSOLUTE", "for machine code", QB),
    ("DEF USR,CALL", "for machine code", 0),
    ("CLOAD,CSAVE", "Microsoft's cassette storage", 0),
    ("PMODE,PCLS,PCLEAR", "the Color Computer's pixel graphics", 0),
    ("GRAPHICS,DRAWTO,SETCOLOR,POSITION,TRAP,OPEN #", "part of Atari BASIC", 0),
    ("VDU,GCOL,DEF PROC,ENDPROC,REPEAT,ENVELOPE", "part of BBC BASIC", 0),
    ("BORDER,INK,PAPER,UNPLOT,PAUSE", "part of Sinclair BASIC", 0),
    ("LOAD,MERGE,CHAIN MERGE,LIST,LLIST,NEW,DELETE,EDIT", "a command that Microsoft's BASIC also allowed in a program", 0),
];

/// The word that begins a statement, and its length.
pub fn word_at(statement: &str) -> Option<(usize, Foreign)> {
    for &(words, what, dialects) in WORDS {
        for text in words.split(',') {
            let Some(rest) = strip_spelling(statement, text, false) else {
                continue;
            };
            // A short word may be the start of a name, as GR is of `GRADE`.
            let runs_on =
                text.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphanumeric);
            let is_assigned =
                !text.contains(' ') && rest.trim_start_matches(['$', '%', ' ']).starts_with('=');
            let takes_letters = (dialects == APPLE && text.len() > 3 && text != "STORE")
                || ["CMD", "DEF USR"].contains(&text);
            if !is_assigned && (!runs_on || takes_letters) {
                let text = text.trim_end_matches([' ', '(', '-', '=']);
                let word = Foreign {
                    text,
                    what,
                    dialects,
                };
                return Some((statement.len() - rest.len(), word));
            }
        }
    }
    None
}
