//! What the resolver knows as it goes through the statements.

use foldhash::{HashMap, HashSet};

use super::blocks::Layout;
use super::default_types::DefaultTypes;
use super::program::*;
use super::symbols::{Key, Symbols};
use super::targets::Labels;
use super::unset::UnsetWords;
use super::{Resolved, fault};
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::Rules;
use crate::dialects::rules::Characters;
use crate::source::{Span, blocks, petscii};
use crate::syntax::Tree;
use crate::syntax::listing::Listing;
use crate::syntax::names::Name;
use crate::syntax::token::Token;

pub struct Resolver<'a> {
    pub tree: &'a Tree,
    pub listing: &'a Listing,
    pub rules: Rules,

    // The parts of the program so far.
    pub layout: Layout,
    pub symbols: Symbols,
    pub routines: Vec<Routine>,
    pub record_types: Vec<RecordType>,
    pub record_moves: HashMap<usize, RecordMove>,
    pub declarations: Vec<Declaration>,
    pub data: Vec<Datum>,
    pub data_folder: Option<String>,
    pub labels: Labels,

    pub default_types: DefaultTypes,
    pub unset_words: UnsetWords,
    pub ahead: Ahead<'a>,

    /// The index in the tree of the statement being resolved.
    pub index: usize,
    pub span: Span,
    pub is_command: bool,
    pub in_one_line_def: bool,
}

/// What a statement may need from the statements below it.
#[derive(Default)]
pub struct Ahead<'a> {
    /// The first routine of each name.
    pub routines: HashMap<Key, RoutineId>,
    /// The procedures whose names need no suffix.
    pub procedure_stems: HashMap<u16, RoutineId>,
    /// The routine whose head is each of these statements of the tree.
    pub heads: HashMap<usize, RoutineId>,
    /// What the first pass found wrong with each of these statements of the tree.
    pub faults: HashMap<usize, Box<Diagnostic>>,
    pub types: HashMap<Name, RecordTypeId>,
    /// The CONSTs whose values are plain to see.
    pub constants: HashMap<SymbolId, f64>,
    /// The parameters for which a copy will do, though the dialect passes by reference.
    pub by_value: HashSet<SymbolId>,
    /// The format in each IMAGE, by line number.
    pub images: HashMap<u32, &'a str>,
    /// The greatest lengths of strings, where DIM gives them.
    pub lengths: HashMap<SymbolId, usize>,
    /// How many leaves the whole records named so far have had, which has a limit.
    pub leaves: usize,
    /// Some routine has statements, so a call may change a variable.
    pub calls_can_write: bool,
    pub has_erase: bool,
    pub has_field: bool,
    /// Some variable is a double, in a dialect whose plain numbers are not.
    pub has_doubles: bool,
    /// A Commodore listing's capitals are shifted letters.
    shifts_capitals: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree, listing: &'a Listing, rules: Rules) -> Self {
        let symbols = Symbols::new(&tree.names, &rules);
        let default_types = DefaultTypes::new(tree, listing, &rules);
        let has_doubles = default_types.has(Type::Double)
            || tree.names.spellings.iter().any(|name| name.ends_with('#'));
        let ahead = Ahead {
            has_erase: tree.find(|it| matches!(it, Token::Erase(_))).is_some(),
            has_field: tree.has(Token::Field),
            has_doubles: has_doubles && rules.resolving.real != Type::Double,
            shifts_capitals: rules.display.characters == Characters::Pet
                && petscii::shifts_capitals(&listing.source.text),
            ..Ahead::default()
        };
        Self {
            tree,
            listing,
            rules,
            layout: Layout::new(&rules),
            unset_words: UnsetWords::new(tree, listing, &symbols, &rules),
            symbols,
            routines: Vec::new(),
            record_types: Vec::new(),
            record_moves: HashMap::default(),
            declarations: Vec::new(),
            data: Vec::new(),
            data_folder: None,
            labels: Labels::new(),
            default_types,
            ahead,
            index: 0,
            span: Span::default(),
            is_command: false,
            in_one_line_def: false,
        }
    }

    /// Makes the tree's statement at `index` the one being resolved.
    pub fn turn_to(&mut self, index: usize) {
        (self.index, self.span) = (index, self.tree.statements[index].span);
        self.layout.span = self.span;
        self.symbols.begin_statement(self.default_types.at(index));
    }

    pub fn begin_command(&mut self, scope: Option<RoutineId>) {
        self.abandon_routine();
        self.layout.close_all();
        (self.is_command, self.symbols.in_command) = (true, true);
        self.symbols.routine = scope.map(|id| (id, self.routine(id).kind));
    }

    pub fn push(&mut self, kind: Kind) -> usize {
        self.layout.push(kind)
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
            Characters::Pet => petscii::decoded(text, self.ahead.shifts_capitals),
            Characters::Trs80 => text.chars().map(blocks::code).collect(),
            _ => text.into(),
        }
    }

    /// The type of a number with no suffix.
    pub fn real(&self) -> Type {
        self.rules.resolving.real
    }

    pub fn ty(&self, symbol: SymbolId) -> Type {
        self.symbols.get(symbol).ty
    }

    pub fn routine(&self, id: RoutineId) -> &Routine {
        &self.routines[id.0 as usize]
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.listing.source.slice(span)
    }

    /// A fault whose message quotes the text at `span`, and goes on with `why`.
    pub fn wrong<T>(&self, code: Cause, span: Span, why: &str) -> Resolved<T> {
        fault(code, span, format!("`{}` {why}", excerpt(self.text(span))))
    }

    pub fn is_not<T>(&self, span: Span, expected: &str) -> Resolved<T> {
        self.wrong(Cause::TypeMismatch, span, &format!("is not {expected}"))
    }

    /// The fault of a statement that does not fit where it stands.
    pub fn misplaced<T>(&self, why: &str) -> Resolved<T> {
        fault(Cause::Structure, self.span, why)
    }
}
