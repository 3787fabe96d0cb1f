//! What the resolver knows as it goes through the statements.

use std::collections::{HashMap, HashSet};

use super::blocks::Layout;
use super::default_types::DefaultTypes;
use super::program::{Datum, Declaration, Kind, RecordMove, Routine, RoutineId, SymbolId, Type};
use super::records::RecordTypes;
use super::symbols::{Key, Symbols};
use super::targets::Labels;
use super::unset::{UnsetWords, unset_words};
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::Rules;
use crate::dialects::rules::Characters;
use crate::source::{Span, blocks, petscii};
use crate::syntax::Tree;
use crate::syntax::listing::Listing;
use crate::syntax::token::Token;

pub type Resolved<T> = Result<T, Box<Diagnostic>>;

pub fn fault<T>(code: Cause, span: Span, message: impl Into<String>) -> Resolved<T> {
    Err(Box::new(Diagnostic::error(code, span, message)))
}

pub struct Resolver<'a> {
    pub tree: &'a Tree,
    pub listing: &'a Listing,
    pub rules: Rules,

    // The parts of the program so far.
    pub layout: Layout,
    pub symbols: Symbols,
    pub routines: Vec<Routine>,
    pub record_types: RecordTypes,
    pub record_moves: HashMap<usize, RecordMove>,
    pub declarations: Vec<Declaration>,
    pub data: Vec<Datum>,
    pub data_folder: Option<String>,
    pub labels: Labels,

    // What a statement may need from statements below it.
    pub default_types: DefaultTypes,
    pub unset_words: UnsetWords,
    /// The first routine of each name.
    pub routine_names: HashMap<Key, RoutineId>,
    /// The procedures whose names need no suffix.
    pub procedure_stems: HashMap<u16, RoutineId>,
    /// What the first pass found wrong with each of these statements of the tree.
    pub early_faults: HashMap<usize, Box<Diagnostic>>,
    /// The CONSTs whose values are plain to see.
    pub constants: HashMap<SymbolId, f64>,
    /// The program has an ERASE.
    pub erases: bool,
    /// The parameters for which a copy will do, though the dialect passes by reference.
    pub by_value: HashSet<SymbolId>,
    /// The routine whose head is each of these statements of the tree.
    pub routine_heads: HashMap<usize, RoutineId>,
    /// The format in each IMAGE, by line number.
    pub images: HashMap<u32, &'a str>,
    /// The greatest lengths of strings, where DIM gives them.
    pub lengths: HashMap<SymbolId, usize>,
    /// Some routine has statements, so a call may change a variable.
    pub calls_can_write: bool,
    /// The program has a FIELD.
    pub has_fields: bool,
    /// Some variable is a double, in a dialect whose plain numbers are not.
    pub has_doubles: bool,
    /// A Commodore listing's capitals are shifted letters.
    shifts_capitals: bool,

    // The statement being resolved.
    /// Its index in the tree.
    pub index: usize,
    pub span: Span,
    pub is_command: bool,
    pub in_one_line_def: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree, listing: &'a Listing, rules: Rules) -> Self {
        let symbols = Symbols::new(&tree.names, &rules);
        let default_types = DefaultTypes::new(tree, listing, &rules);
        let has_doubles = rules.resolving.real != Type::Double
            && (default_types.has(Type::Double)
                || tree.names.spellings.iter().any(|name| name.ends_with('#')));
        Self {
            tree,
            listing,
            rules,
            layout: Layout::new(&rules),
            unset_words: unset_words(tree, listing, &symbols, &rules),
            symbols,
            routines: Vec::new(),
            record_types: RecordTypes::default(),
            record_moves: HashMap::new(),
            procedure_stems: HashMap::new(),
            early_faults: HashMap::new(),
            constants: HashMap::new(),
            by_value: HashSet::new(),
            erases: tree
                .tokens
                .iter()
                .any(|lexeme| matches!(lexeme.token, Token::Erase(_))),
            declarations: Vec::new(),
            data: Vec::new(),
            data_folder: None,
            labels: Labels::new(),
            default_types,
            routine_names: HashMap::new(),
            routine_heads: HashMap::new(),
            images: HashMap::new(),
            lengths: HashMap::new(),
            calls_can_write: false,
            has_fields: tree
                .tokens
                .iter()
                .any(|lexeme| lexeme.token == Token::Field),
            has_doubles,
            shifts_capitals: rules.display.characters == Characters::Pet
                && petscii::shifts_capitals(&listing.source.text),
            index: 0,
            span: Span::default(),
            is_command: false,
            in_one_line_def: false,
        }
    }

    /// Makes the tree's statement at `index` the one being resolved.
    pub fn turn_to(&mut self, index: usize) {
        (self.index, self.span) = (index, self.tree.statements[index].span);
        self.symbols.begin_statement(self.default_types.at(index));
    }

    pub fn begin_command(&mut self, scope: Option<RoutineId>) {
        self.abandon_routine();
        self.layout.close_all();
        self.is_command = true;
        self.symbols
            .begin_command(scope.map(|id| (id, self.routines[id.0 as usize].kind)));
    }

    pub fn push(&mut self, kind: Kind) -> usize {
        self.layout.push(kind, self.span)
    }

    /// Makes `kind` hold from the start of the program. A command is too late for that.
    pub fn declare(&mut self, kind: Kind) {
        if self.is_command {
            self.push(kind);
        } else {
            let statement = self.layout.statements.len();
            self.declarations.push(Declaration { statement, kind });
        }
    }

    /// The codes of a string. A listing writes those that ASCII lacks by their names or their shapes.
    pub fn codes(&self, text: &str) -> String {
        match self.rules.display.characters {
            Characters::Pet => petscii::decoded(text, self.shifts_capitals),
            Characters::Trs80 => text.chars().map(blocks::code).collect(),
            _ => text.into(),
        }
    }

    /// The text at `span`, cut short for a message.
    pub fn written(&self, span: Span) -> String {
        excerpt(self.listing.source.slice(span))
    }
}
