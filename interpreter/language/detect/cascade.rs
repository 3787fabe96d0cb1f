//! Drops the errors that merely follow from another.
//!
//! In `FRO i = 1 TO 3` … `NEXT`, the NEXT has no FOR, but only because the FOR is misspelt.

use std::collections::HashSet;

use crate::diagnostic::{Cause, Diagnostic};
use crate::resolve::Program;
use crate::resolve::program::Kind;
use crate::source::Span;
use crate::syntax::keywords::{is_name_part, leading_word};
use crate::syntax::typos::differ_by_a_typo;

/// The words of each kind of block. The first opens it.
const BLOCKS: [&str; 9] = [
    "FOR NEXT",
    "WHILE WEND",
    "DO LOOP",
    "IF ELSE ELSEIF ENDIF",
    "SELECT CASE",
    "SUB",
    "FUNCTION",
    "TYPE",
    "DEF FNEND",
];
const DECLARATIONS: &str = "SUB FUNCTION DEF DIM REDIM CONST SHARED STATIC COMMON TYPE";

/// `faults` are in the order of the file.
pub fn drop_consequences(faults: &mut Vec<Diagnostic>, program: &Program) {
    if faults.len() < 2 {
        return;
    }
    let damage = Damage::of(program);
    let mut follows = unpaired_by_inner_block(faults, program).into_iter();
    faults.retain(|fault| follows.next() == Some(false) && !damage.explains(fault, program));
}

/// What the statements that could not be read have left undone.
#[derive(Default)]
struct Damage {
    /// The kinds of block that have lost a statement.
    blocks: HashSet<usize>,
    /// The names that they would have declared.
    names: HashSet<String>,
    /// The errors that are causes, whatever else they may be.
    causes: HashSet<Span>,
    /// Errors in the wake of a lost quote, or of a SELECT CASE whose type is unknown.
    consequences: HashSet<Span>,
}

impl Damage {
    fn of(program: &Program) -> Self {
        let mut damage = Self::default();
        let (mut misquoted_line, mut in_faulty_select) = (None, false);
        for parts in program.statements.chunk_by(|a, b| a.span == b.span) {
            let (statement, text) = (&parts[0], program.text(parts[0].span));
            let head = words(text).next().unwrap_or_default();
            if head == "SELECT" {
                in_faulty_select = statement.kind.is_unreadable();
            }
            let fault = match &statement.kind {
                Kind::Fault(fault) if statement.kind.is_unreadable() => fault,
                _ => continue,
            };
            let is_mistyped_case =
                in_faulty_select && head == "CASE" && fault.code != Cause::Syntax;
            if is_mistyped_case || misquoted_line == Some(statement.line) {
                damage.consequences.insert(fault.span);
                continue;
            }
            let is_misquoted = |text: &str| text.matches('"').count() % 2 == 1;
            if is_misquoted(program.text(program.listing.lines[statement.line].body)) {
                misquoted_line = Some(statement.line);
                damage
                    .blocks
                    .extend(words(text).filter_map(|word| block_of(&word, false)));
            }
            // With a second part, an error node has kept its block whole.
            if parts.len() == 1 {
                damage.blocks.extend(block_of(&block_word(text), true));
            }
            if is_among(&head, DECLARATIONS, true) {
                damage.names.extend(words(text).skip(1));
                damage.causes.insert(fault.span);
            }
        }
        damage
    }

    fn explains(&self, fault: &Diagnostic, program: &Program) -> bool {
        let text = program.text(fault.span);
        use Cause::*;
        let is_about_name = match fault.code {
            Structure | NextWithoutFor => {
                let block = block_of(&block_word(text), false);
                return block.is_some_and(|block| self.blocks.contains(&block));
            }
            Syntax => fault.message.contains("is not a statement"),
            Arguments | UndefinedFunction | Undeclared | Constant | Subscripts => true,
            _ => false,
        };
        let name = leading_word(text.strip_prefix("CALL ").unwrap_or(text)).to_ascii_uppercase();
        !self.causes.contains(&fault.span)
            && (self.consequences.contains(&fault.span)
                || is_about_name && self.names.contains(&name))
    }
}

/// For each fault, whether it is an end of a block that only an unclosed block inside keeps apart
/// from its other end. In `DO` … `IF a THEN` … `LOOP`, the fault is the IF's alone.
fn unpaired_by_inner_block(faults: &[Diagnostic], program: &Program) -> Vec<bool> {
    let mut follows = vec![false; faults.len()];
    // The latest unclosed block of each kind.
    let mut unclosed = [None; BLOCKS.len()];
    for (at, fault) in faults.iter().enumerate() {
        let text = program.text(fault.span);
        let Some(block) =
            block_of(&block_word(text), false).filter(|_| fault.code == Cause::Structure)
        else {
            continue;
        };
        let innermost = unclosed.into_iter().max().flatten();
        if words(text).next().as_deref() == BLOCKS[block].split(' ').next() {
            unclosed[block] = Some(at);
        } else if let Some(opener) = unclosed[block].filter(|&opener| Some(opener) < innermost) {
            (follows[opener], follows[at]) = (true, true);
        } else {
            // A NEXT closes its loop all the same, and then reports what was open inside.
            follows[at] = innermost.is_some() && BLOCKS[block].starts_with("FOR");
        }
    }
    follows
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c| !is_name_part(c) && !"$%".contains(c));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_uppercase)
}

/// The word that says which block a statement is part of: the IF of `END IF`.
fn block_word(statement: &str) -> String {
    let mut words = words(statement);
    let first = words.next().unwrap_or_default();
    match words.next() {
        Some(second) if is_among(&first, "END EXIT", true) && block_of(&second, true).is_some() => {
            second
        }
        _ => first,
    }
}

fn block_of(word: &str, allows_typo: bool) -> Option<usize> {
    let find = |typo: bool| BLOCKS.iter().position(|words| is_among(word, words, typo));
    find(false).or_else(|| find(allows_typo))
}

fn is_among(word: &str, words: &str, allows_typo: bool) -> bool {
    let is_misspelt = |known| allows_typo && word.len() > 1 && differ_by_a_typo(word, known);
    words
        .split(' ')
        .any(|known| known == word || is_misspelt(known))
}
