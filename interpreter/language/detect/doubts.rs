//! Warns where a listing runs, but perhaps not as it did on its machine.

use std::collections::HashMap;
use std::rc::Rc;

use super::reading::{lines, own_names, parts_statements, unread_lines};
use crate::diagnostic::Diagnostic;
use crate::dialects::Dialect;
use crate::dialects::builtin::Builtin;
use crate::resolve::Program;
use crate::syntax::keywords::strip_spelling;
use crate::syntax::token::{Lexeme, Token};

/// Warns if the program sets both LAT1 and LAT2, and nothing says whether they are one variable.
pub fn warn_of_shared_names(program: &mut Program) {
    let names = &program.tree.names;
    let is_long = |spelling: &String| spelling.trim_end_matches(['$', '%', '!', '#']).len() > 2;
    if program.rules.dialect != Dialect::Ms || !names.spellings.iter().any(is_long) {
        return;
    }
    let own = own_names(program);
    let mut first_spelling = HashMap::new();
    let tokens = &program.tree.tokens;
    let pair = tokens.iter().enumerate().find_map(|(at, lexeme)| {
        let Token::Name(name) = lexeme.token else {
            return None;
        };
        let spelling = names.spelling(name);
        let letters = spelling.trim_end_matches(['$', '%', '!', '#']);
        let is_array = tokens
            .get(at + 1)
            .is_some_and(|next| next.token == Token::Open);
        if !own.contains(&name) {
            return None;
        }
        let key = (
            &letters[..letters.len().min(2)],
            &spelling[letters.len()..],
            is_array,
        );
        let first = *first_spelling.entry(key).or_insert(spelling);
        (first != spelling).then_some((lexeme.span, first, spelling))
    });
    let Some((span, first, second)) = pair else {
        return;
    };
    let message = format!(
        "{first} and {second} are one variable in ms, where only two letters of a name count; if they are two, use --dialect basic80"
    );
    let long = Program::new(Rc::clone(&program.listing.source), Dialect::Basic80.rules());
    if unread_lines(&long).len() <= unread_lines(program).len() {
        program
            .listing
            .problems
            .push(Diagnostic::warning("dialect", span, message));
    }
}

/// Microsoft's BASIC reads `A=1\B=2` as one assignment.
pub fn warn_of_backslash(program: &mut Program) {
    if !program.listing.source.text.contains('\\') {
        return;
    }
    let found = lines(program).find_map(|line| {
        let is_doubtful =
            |&at: &usize| line[at].token == Token::Backslash && parts_statements(line, at);
        (0..line.len()).find(is_doubtful).map(|at| line[at].span)
    });
    let Some(span) = found else { return };
    let line = program.listing.line_at(span).map(|line| line.span.start);
    if line.is_some_and(|start| !unread_lines(program).contains(&start)) {
        let message = format!(
            "`\\` divides in {}; if it should part two statements, use `:` or --dialect dec",
            program.rules.name
        );
        program
            .listing
            .problems
            .push(Diagnostic::warning("dialect", span, message));
    }
}

/// An Applesoft program gave orders to DOS by printing them after CHR$(4).
pub fn warn_of_dos_commands(program: &mut Program) {
    if program.rules.dialect != Dialect::Apple {
        return;
    }
    let is_escape = |lexeme: &&Lexeme| {
        let rest = &program.listing.source.text[lexeme.span.end as usize..];
        lexeme.token == Token::Function(Builtin::Chr) && strip_spelling(rest, "(4)", true).is_some()
    };
    if let Some(lexeme) = program.tree.tokens.iter().find(is_escape) {
        let message = "CHR$(4) begins a command to Apple's DOS, which retrobasic only prints";
        program
            .listing
            .problems
            .push(Diagnostic::warning("hardware", lexeme.span, message));
    }
}
