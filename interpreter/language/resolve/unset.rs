//! Tells a builtin whose name is not reserved, such as TIMER, from a variable of the same name.
//!
//! The word is the builtin unless the program sets it. So no new builtin breaks an old listing.

use std::collections::{HashMap, HashSet};

use super::dead_code::DeadCode;
use super::program::RoutineId;
use super::symbols::Symbols;
use crate::dialects::Rules;
use crate::dialects::builtin::{Builtin, DRAWS, READS};
use crate::dialects::spelling::{Found, Spelling};
use crate::syntax::Tree;
use crate::syntax::ast::{Kind, RoutineWord};
use crate::syntax::listing::Listing;
use crate::syntax::names::Name;
use crate::syntax::token::{Lexeme, Token};
use crate::syntax::vocabulary::words;

#[derive(Clone, Copy)]
pub enum Meaning {
    Builtin(Builtin),
    /// A builtin of some other dialect, which would otherwise give 0 in silence.
    Foreign,
}

/// A name, and whether brackets follow it.
type Word = (Name, bool);

#[derive(Default)]
pub struct UnsetWords {
    meanings: HashMap<Word, Meaning>,
    /// The words that a procedure, or the main program, has taken for its own variables.
    taken: HashSet<(Option<RoutineId>, Word)>,
}

impl UnsetWords {
    pub fn get(&self, name: Name, has_list: bool, procedure: Option<RoutineId>) -> Option<Meaning> {
        let meaning = self.meanings.get(&(name, has_list))?;
        (!self.taken.contains(&(procedure, (name, has_list)))).then_some(*meaning)
    }

    pub fn new(tree: &Tree, listing: &Listing, symbols: &Symbols, rules: &Rules) -> Self {
        let (mut meanings, mut taken) = (candidates(tree, rules), HashSet::new());
        if meanings.is_empty() {
            return Self::default();
        }
        // Where two letters count, setting TI sets TIMER. But a listing with these statements never
        // ran on 8K BASIC, and `IN$=INKEY$` does not make INKEY$ a variable.
        let dead = DeadCode::new(tree, listing, rules);
        let is_later = |lexeme: &Lexeme| match lexeme.token {
            Token::Command(builtin) => builtin.has(DRAWS),
            Token::OnError | Token::DefType(_) | Token::Using | Token::OpenFile => true,
            _ => false,
        };
        let mut later = tree.tokens.iter().filter(|lexeme| is_later(lexeme));
        let stems_count =
            rules.resolving.significant_letters == 2 && later.all(|it| dead.contains(it.span));
        let words: HashSet<Name> = meanings.keys().map(|&(name, _)| name).collect();
        let is_word = |it: &Lexeme| matches!(it.token, Token::Name(name) if words.contains(&name));
        let (mut stems, mut procedure, mut routines) = (HashSet::new(), None, 0);
        for statement in &tree.statements {
            match &statement.kind {
                Kind::Routine(routine) if routine.word == RoutineWord::Def => routines += 1,
                Kind::Routine(_) => {
                    (procedure, routines) = (Some(RoutineId(routines)), routines + 1)
                }
                Kind::EndRoutine(_) => procedure = None,
                _ => {}
            }
            if dead.contains(statement.span) {
                continue;
            }
            let reads_word = || {
                matches!(statement.kind, Kind::Let(..))
                    && tree.tokens_in(statement.span).iter().any(is_word)
            };
            for place in statement.kind.places() {
                let word = (place.name, place.is_array());
                match statement.kind {
                    Kind::Const(_) if procedure.is_none() => _ = meanings.remove(&word),
                    Kind::Dim { shared: true, .. } => _ = meanings.remove(&word),
                    _ if !meanings.contains_key(&word) => {}
                    Kind::Shared(_) => taken.extend([(procedure, word), (None, word)]),
                    _ => _ = taken.insert((procedure, word)),
                }
                if stems_count && !reads_word() {
                    stems.insert(symbols.key(word.0, word.1));
                }
            }
        }
        meanings.retain(|&(name, is_array), _| !stems.contains(&symbols.key(name, is_array)));
        Self { meanings, taken }
    }
}

/// What each name in the program means if the program does not set it.
fn candidates(tree: &Tree, rules: &Rules) -> HashMap<Word, Meaning> {
    let mut meanings = HashMap::new();
    for word in words() {
        let (Spelling { text, found, .. }, is_own) =
            (word.spelling, word.spelling.is_in(rules.dialect));
        // Where words are whole, another dialect's CINT( is read as a name too.
        let is_foreign_call =
            found == Found::BeforeBracket && !is_own && rules.resolving.refuses_foreign_functions;
        let name = tree
            .names
            .find(text)
            .filter(|_| found == Found::Unset || is_foreign_call);
        let (Token::Function(builtin), Some(name)) = (word.token, name) else {
            continue;
        };
        for form in builtin.row().arguments.split('|') {
            let key = (name, !form.is_empty() || is_foreign_call);
            // `PI`, `ERR` and `FALSE` are fair names for a variable that stays zero.
            let is_unmistakable = !form.is_empty() || (builtin.has(READS) && text.len() > 3);
            if is_own {
                meanings.insert(key, Meaning::Builtin(builtin));
            } else if is_unmistakable && rules.resolving.refuses_foreign_words {
                meanings.entry(key).or_insert(Meaning::Foreign);
            }
        }
    }
    meanings
}
