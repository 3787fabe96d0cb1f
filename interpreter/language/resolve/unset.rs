//! Tells a builtin whose name is not reserved, such as TIMER, from a variable of the same name.
//!
//! The word is the builtin unless the program sets it. So no new builtin breaks an old listing.

use std::collections::{HashMap, HashSet};

use super::dead_code::DeadCode;
use super::program::RoutineId;
use super::symbols::Symbols;
use crate::dialects::Rules;
use crate::dialects::builtin::{Builtin, DRAWS, READS};
use crate::dialects::spelling::Found;
use crate::syntax::Tree;
use crate::syntax::ast::{Kind, Place, RoutineWord, Sugar};
use crate::syntax::listing::Listing;
use crate::syntax::names::Name;
use crate::syntax::token::{Lexeme, Token};
use crate::syntax::vocabulary::{self, words};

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
    pub fn get(&self, word: Word, procedure: Option<RoutineId>) -> Option<Meaning> {
        let meaning = self.meanings.get(&word)?;
        (!self.taken.contains(&(procedure, word))).then_some(*meaning)
    }
}

pub fn unset_words(tree: &Tree, listing: &Listing, symbols: &Symbols, rules: &Rules) -> UnsetWords {
    let mut meanings: HashMap<Word, Meaning> = HashMap::new();
    // Where words are whole, another dialect's CINT( is read as a name too.
    let is_free = |word: &vocabulary::Word| match word.spelling.found {
        Found::Unset => true,
        Found::BeforeBracket => {
            rules.resolving.refuses_foreign_functions && !word.spelling.is_in(rules.dialect)
        }
        _ => false,
    };
    for word in words().filter(is_free) {
        let (Token::Function(builtin), Some(name)) =
            (word.token, tree.names.find(word.spelling.text))
        else {
            continue;
        };
        for form in builtin.row().arguments.split('|') {
            let key = (
                name,
                !form.is_empty() || word.spelling.found == Found::BeforeBracket,
            );
            // `PI`, `ERR` and `FALSE` are fair names for a variable that stays zero.
            let is_unmistakable =
                !form.is_empty() || (builtin.has(READS) && word.spelling.text.len() > 3);
            if word.spelling.is_in(rules.dialect) {
                meanings.insert(key, Meaning::Builtin(builtin));
            } else if is_unmistakable && rules.resolving.refuses_foreign_words {
                meanings.entry(key).or_insert(Meaning::Foreign);
            }
        }
    }
    if meanings.is_empty() {
        return UnsetWords::default();
    }

    // Where two letters count, setting TI sets TIMER. But a listing with these statements never
    // ran on 8K BASIC, and `IN$=INKEY$` does not make INKEY$ a variable.
    let is_later = |token: Token| match token {
        Token::Command(builtin) => builtin.has(DRAWS),
        _ => matches!(
            token,
            Token::OnError | Token::DefType(_) | Token::Using | Token::OpenFile
        ),
    };
    let dead = DeadCode::new(tree, listing, rules);
    let is_live_and_later = |lexeme: &Lexeme| is_later(lexeme.token) && !dead.contains(lexeme.span);
    let stems_count =
        rules.resolving.significant_letters == 2 && !tree.tokens.iter().any(is_live_and_later);
    let words: HashSet<Name> = meanings.keys().map(|&(name, _)| name).collect();
    let mut stems = HashSet::new();
    let (mut taken, mut procedure, mut routines) = (HashSet::new(), None, 0);
    for statement in &tree.statements {
        match &statement.kind {
            Kind::Routine(routine) => {
                if routine.word != RoutineWord::Def {
                    procedure = Some(RoutineId(routines));
                }
                routines += 1;
            }
            Kind::EndRoutine(_) => procedure = None,
            _ => {}
        }
        if dead.contains(statement.span) {
            continue;
        }
        let mut tokens = tree.tokens_in(statement.span).iter();
        let has_word =
            tokens.any(|lexeme| matches!(lexeme.token, Token::Name(name) if words.contains(&name)));
        for_each_place(&statement.kind, &mut |place| {
            let is_array = place.subscripts.is_some();
            let word = (place.name, is_array);
            match statement.kind {
                Kind::Const(_) if procedure.is_none() => _ = meanings.remove(&word),
                Kind::Dim { shared: true, .. } => _ = meanings.remove(&word),
                _ if !meanings.contains_key(&word) => {}
                Kind::Shared(_) => taken.extend([(procedure, word), (None, word)]),
                _ => _ = taken.insert((procedure, word)),
            }
            if stems_count && !(has_word && matches!(statement.kind, Kind::Let(..))) {
                stems.insert(symbols.key(place.name, is_array));
            }
        });
    }
    meanings.retain(|&(name, is_array), _| !stems.contains(&symbols.key(name, is_array)));
    UnsetWords { meanings, taken }
}

/// Visits what a statement sets or declares.
fn for_each_place(kind: &Kind, visit: &mut impl FnMut(&Place)) {
    match kind {
        Kind::Let(places, _)
        | Kind::Read(places)
        | Kind::Shared(places)
        | Kind::Dim { places, .. } => places.iter().for_each(visit),
        Kind::Const(constants) => constants.iter().for_each(|(place, _)| visit(place)),
        Kind::Input(input) => input
            .questions
            .iter()
            .flat_map(|question| &question.places)
            .for_each(visit),
        Kind::For(header) => visit(&header.counter),
        Kind::Routine(routine) => routine
            .parameters
            .iter()
            .for_each(|(_, place)| visit(place)),
        Kind::Modified(parts) => parts.iter().for_each(|part| for_each_place(part, visit)),
        Kind::Sugar(sugar) => match &**sugar {
            Sugar::Get(places) => places.iter().for_each(visit),
            Sugar::Field(_, fields) => fields.iter().for_each(|(_, place)| visit(place)),
            Sugar::InputKey(place) | Sugar::InputLine(_, place) => visit(place),
            _ => {}
        },
        _ => {}
    }
}
