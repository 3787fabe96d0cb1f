//! The symbol table: which variable or array a name means where it stands.

use std::collections::{HashMap, HashSet};

use super::default_types::Letters;
use super::program::{
    Record, RecordId, RecordTypeId, RoutineId, RoutineKind, Scope, Symbol, SymbolId, Type,
};
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::dialects::Rules;
use crate::limits;
use crate::source::{Source, Span};
use crate::syntax::ast::Place;
use crate::syntax::keywords::leading_word;
use crate::syntax::names::{Name, Names};

/// What tells one variable from another: `SPEED`, `SP` and `SP!` may all have one key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub stem: u16,
    pub ty: Type,
    pub is_array: bool,
}

impl Key {
    const PER_STEM: usize = 2 * (Type::Text as usize + 1);

    fn index(self) -> usize {
        usize::from(self.stem) * Self::PER_STEM + 2 * self.ty as usize + usize::from(self.is_array)
    }
}

/// A name, taken apart.
struct Parts {
    /// Names that have the same significant letters have the same stem.
    stem: u16,
    suffix: Option<Type>,
    /// The stem of what comes before the first dot, if there is a dot and such a name.
    root: Option<u16>,
    /// The first letter, from 0 for A, whose default type the name takes.
    initial: usize,
    shown: String,
}

/// What a declaration has said that a name with no suffix is.
#[derive(Clone, Copy, PartialEq)]
pub enum Declared {
    Plain(Type),
    Record(RecordId),
}

/// A stem, and whether it is an array's.
type Bare = (u16, bool);

/// What the program does with a symbol, for OPTION EXPLICIT and the warning in its place.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub is_declared: bool,
    pub is_set: bool,
    first: Option<Span>,
}

pub struct Symbols {
    pub list: Vec<Symbol>,
    pub records: Vec<Record>,
    usage: Vec<Usage>,
    parts: Vec<Parts>,
    default_types: Letters,
    /// By [`Key::index`].
    globals: Vec<Option<SymbolId>>,
    locals: HashMap<(RoutineId, Key), SymbolId>,
    declared: HashMap<(Option<RoutineId>, Bare), Declared>,
    /// The name of each routine, and whether all its variables are STATIC.
    pub routines: Vec<(String, bool)>,
    /// The globals that a procedure can see. With no procedure, all of them can.
    shared: HashSet<(Option<RoutineId>, Key)>,
    pub routine: Option<(RoutineId, RoutineKind)>,
    /// The nth temporary of each type, which every statement uses again.
    temporaries: HashMap<(usize, Type), SymbolId>,
    temporaries_used: usize,
    pub is_explicit: bool,
    warns_of_unset: bool,
    in_command: bool,
    over_limit: Option<Span>,
}

impl Symbols {
    pub fn new(names: &Names, rules: &Rules) -> Self {
        let mut stems: HashMap<&str, u16> = HashMap::new();
        let mut parts = Vec::new();
        for spelling in &names.spellings {
            let suffix = spelling.chars().last().and_then(Type::of_suffix);
            let (letters, ending) =
                spelling.split_at(spelling.len() - usize::from(suffix.is_some()));
            let is_function = letters
                .strip_prefix("FN")
                .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
            let prefix = if is_function { "FN".len() } else { 0 };
            let letters = &letters[..letters
                .len()
                .min(rules.resolving.significant_letters.saturating_add(prefix))];
            let next_stem = stems.len() as u16;
            parts.push(Parts {
                stem: *stems.entry(letters).or_insert(next_stem),
                suffix,
                root: None,
                initial: usize::from(letters.as_bytes()[prefix] - b'A'),
                shown: format!("{letters}{ending}"),
            });
        }
        for parts in &mut parts {
            parts.root = parts
                .shown
                .split_once('.')
                .and_then(|(root, _)| stems.get(root).copied());
        }
        Self {
            list: Vec::new(),
            records: Vec::new(),
            declared: HashMap::new(),
            routines: Vec::new(),
            usage: Vec::new(),
            parts,
            default_types: [rules.resolving.real; 26],
            globals: vec![None; stems.len() * Key::PER_STEM],
            locals: HashMap::new(),
            shared: HashSet::new(),
            routine: None,
            temporaries: HashMap::new(),
            temporaries_used: 0,
            is_explicit: false,
            warns_of_unset: rules.resolving.warns_of_unset_names,
            in_command: false,
            over_limit: None,
        }
    }

    pub fn begin_statement(&mut self, default_types: Letters) {
        (self.default_types, self.temporaries_used) = (default_types, 0);
    }

    pub fn begin_command(&mut self, routine: Option<(RoutineId, RoutineKind)>) {
        (self.routine, self.in_command) = (routine, true);
    }

    pub fn get(&self, symbol: SymbolId) -> &Symbol {
        &self.list[usize::from(symbol.0)]
    }

    pub fn get_mut(&mut self, symbol: SymbolId) -> &mut Symbol {
        &mut self.list[usize::from(symbol.0)]
    }

    pub fn usage(&mut self, symbol: SymbolId) -> &mut Usage {
        &mut self.usage[usize::from(symbol.0)]
    }

    pub fn key(&self, name: Name, is_array: bool) -> Key {
        let key = self.undeclared_key(name, is_array);
        match self.declared((key.stem, is_array)) {
            Some(Declared::Plain(ty)) if !self.has_suffix(name) => Key { ty, ..key },
            _ => key,
        }
    }

    /// The key that a name's spelling alone gives it.
    pub fn undeclared_key(&self, name: Name, is_array: bool) -> Key {
        let parts = &self.parts[usize::from(name.0)];
        let ty = parts.suffix.unwrap_or(self.default_types[parts.initial]);
        Key {
            stem: parts.stem,
            ty,
            is_array,
        }
    }

    pub fn has_suffix(&self, name: Name) -> bool {
        self.parts[usize::from(name.0)].suffix.is_some()
    }

    /// The declaration that can be seen here: the routine's own, or else the main program's.
    fn declared(&self, bare: Bare) -> Option<Declared> {
        let global = self.declared.get(&(None, bare)).copied();
        let Some((id, kind)) = self.routine else {
            return global;
        };
        let is_visible = |&global: &Declared| {
            kind == RoutineKind::Def
                || self.in_command
                || self.is_shared(id, shared_key(bare, global))
        };
        self.declared
            .get(&(Some(id), bare))
            .copied()
            .or(global.filter(is_visible))
    }

    /// What `owner`, or the main program, has declared a name to be.
    pub fn declaration(&self, owner: Option<RoutineId>, key: Key) -> Option<Declared> {
        self.declared
            .get(&(owner, (key.stem, key.is_array)))
            .copied()
    }

    pub fn declare(&mut self, owner: Option<RoutineId>, key: Key, declared: Declared) {
        self.declared
            .insert((owner, (key.stem, key.is_array)), declared);
    }

    /// The record that a name is, or that the part before its first dot is.
    pub fn record_of(&self, name: Name, is_array: bool) -> Option<RecordId> {
        let parts = &self.parts[usize::from(name.0)];
        let stem = if parts.shown.contains('.') {
            parts.root?
        } else {
            Some(parts.stem).filter(|_| parts.suffix.is_none())?
        };
        match self.declared((stem, is_array))? {
            Declared::Record(id) => Some(id),
            Declared::Plain(_) => None,
        }
    }

    /// Makes a record with no leaves as yet.
    pub fn add_record(
        &mut self,
        owner: Option<RoutineId>,
        scope: Scope,
        place: &Place,
        ty: RecordTypeId,
    ) -> RecordId {
        let (id, is_array) = (
            RecordId(self.records.len() as u32),
            place.subscripts.is_some(),
        );
        let name = self.full_name(owner, scope, place.name);
        self.records.push(Record {
            name,
            span: place.span,
            ty,
            is_array,
            scope,
            leaves: Vec::new(),
        });
        self.declare(
            owner,
            self.undeclared_key(place.name, is_array),
            Declared::Record(id),
        );
        id
    }

    pub fn add_leaf(&mut self, id: RecordId, path: &str, ty: Type, length: Option<u16>) {
        let Record {
            ref name,
            span,
            is_array,
            scope,
            ..
        } = self.records[id.0 as usize];
        let leaf = self.add(format!("{name}{path}"), ty, is_array, scope, span);
        let symbol = self.get_mut(leaf);
        (symbol.record, symbol.length) = (Some(id), length);
        self.records[id.0 as usize].leaves.push(leaf);
    }

    /// What outlasts a call is kept with the globals, so its name says whose it is.
    fn full_name(&self, owner: Option<RoutineId>, scope: Scope, name: Name) -> String {
        match owner.filter(|_| scope.owner().is_none()) {
            Some(id) => format!("{}.{}", self.routines[id.0 as usize].0, self.shown(name)),
            None => self.shown(name).into(),
        }
    }

    /// The scope of a variable that is a routine's own.
    pub fn local_scope(&self, id: RoutineId) -> Scope {
        if self.routines[id.0 as usize].1 {
            Scope::Global
        } else {
            Scope::Local(id)
        }
    }

    /// Whether a name here means one of the main program's variables, in a procedure.
    pub fn is_outer(&self, key: Key) -> bool {
        matches!(self.routine, Some((id, RoutineKind::Procedure)) if !self.locals.contains_key(&(id, key)) && self.is_shared(id, key))
    }

    /// The letters that count, and the suffix.
    pub fn shown(&self, name: Name) -> &str {
        &self.parts[usize::from(name.0)].shown
    }

    /// The symbols, the records, and [`Self::shown`] for every name.
    pub fn finish(self) -> (Vec<Symbol>, Vec<Record>, Vec<String>) {
        let names = self.parts.into_iter().map(|parts| parts.shown);
        (self.list, self.records, names.collect())
    }

    /// What a name means here. The first mention of a variable makes it.
    pub fn find(&mut self, name: Name, is_array: bool, span: Span) -> SymbolId {
        let key = self.key(name, is_array);
        let symbol = match self.routine {
            None => self.within(Scope::Global, name, key, span),
            Some((id, kind)) => match self.locals.get(&(id, key)) {
                Some(&own) => own,
                // A paused call has no room for a new local, so a command falls back on globals.
                None if kind == RoutineKind::Def || self.in_command || self.is_shared(id, key) => {
                    self.within(Scope::Global, name, key, span)
                }
                None => self.owned(Some(id), self.local_scope(id), name, key, span),
            },
        };
        if !self.in_command {
            self.usage(symbol).first.get_or_insert(span);
        }
        symbol
    }

    /// The symbol for a name in `scope`, which is made if it is new.
    pub fn within(&mut self, scope: Scope, name: Name, key: Key, span: Span) -> SymbolId {
        self.owned(scope.owner(), scope, name, key, span)
    }

    /// The same for a name that only `owner` can see, whatever its scope.
    pub fn owned(
        &mut self,
        owner: Option<RoutineId>,
        scope: Scope,
        name: Name,
        key: Key,
        span: Span,
    ) -> SymbolId {
        let known = owner.map_or(self.globals[key.index()], |routine| {
            self.locals.get(&(routine, key)).copied()
        });
        if let Some(symbol) = known {
            return symbol;
        }
        let symbol = self.add(
            self.full_name(owner, scope, name),
            key.ty,
            key.is_array,
            scope,
            span,
        );
        match owner {
            Some(routine) => _ = self.locals.insert((routine, key), symbol),
            None => self.globals[key.index()] = Some(symbol),
        }
        symbol
    }

    pub fn temporary(&mut self, ty: Type, span: Span) -> SymbolId {
        self.temporaries_used += 1;
        let slot = (self.temporaries_used, ty);
        if let Some(&symbol) = self.temporaries.get(&slot) {
            return symbol;
        }
        let symbol = self.add(
            format!("_{}", self.temporaries_used),
            ty,
            false,
            Scope::Temporary,
            span,
        );
        self.temporaries.insert(slot, symbol);
        symbol
    }

    fn add(
        &mut self,
        name: String,
        ty: Type,
        is_array: bool,
        scope: Scope,
        span: Span,
    ) -> SymbolId {
        if self.list.len() == limits::SYMBOLS {
            // The program is refused, so any symbol will do.
            self.over_limit.get_or_insert(span);
            return SymbolId(0);
        }
        self.list.push(Symbol {
            name,
            span,
            ty,
            is_array,
            scope,
            hides: None,
            is_common: false,
            record: None,
            by_reference: false,
            length: None,
        });
        self.usage.push(Usage::default());
        SymbolId(self.list.len() as u16 - 1)
    }

    /// Lets one procedure see a global, or lets them all.
    pub fn share(&mut self, name: Name, is_array: bool, with: Option<RoutineId>) {
        let key = self.undeclared_key(name, is_array);
        let declared = self
            .declaration(None, key)
            .filter(|_| !self.has_suffix(name));
        let key = declared.map_or(key, |declared| shared_key((key.stem, is_array), declared));
        self.shared.insert((with, key));
    }

    fn is_shared(&self, routine: RoutineId, key: Key) -> bool {
        self.shared.contains(&(None, key)) || self.shared.contains(&(Some(routine), key))
    }

    pub fn is_constant(&self, key: Key) -> bool {
        self.globals[key.index()].is_some_and(|symbol| self.get(symbol).scope == Scope::Constant)
    }

    /// The names that nothing declares or sets, in the order of the file.
    pub fn problems(&self, source: &Source) -> Vec<Diagnostic> {
        if let Some(span) = self.over_limit {
            let message = format!("this is over the limit of {} variables", limits::SYMBOLS);
            return vec![Diagnostic::error(Cause::Limit, span, message)];
        }
        let globals: HashSet<(&str, bool)> = (self.list.iter().zip(&self.usage))
            .filter(|(symbol, usage)| {
                symbol.scope == Scope::Global && (usage.is_set || usage.is_declared)
            })
            .map(|(symbol, _)| (symbol.name.as_str(), symbol.is_array))
            .collect();
        let constants = self
            .list
            .iter()
            .filter(|symbol| symbol.scope == Scope::Constant);
        let own_constants: HashMap<&str, &str> = constants
            .filter_map(|symbol| symbol.name.split_once('.'))
            .map(|(routine, name)| (name, routine))
            .collect();
        let mut problems = Vec::new();
        for (symbol, usage) in self.list.iter().zip(&self.usage) {
            let Some(span) = usage.first.filter(|_| symbol.record.is_none()) else {
                continue;
            };
            let is_wrong = if self.is_explicit {
                !usage.is_declared
            } else {
                self.warns_of_unset && !usage.is_set
            };
            if !is_wrong || (usage.is_declared && symbol.is_array) {
                continue;
            }
            let written = source.slice(span);
            let name = leading_word(written);
            let start = span.start as usize + written.find(name).unwrap_or_default();
            let (span, name) = (Span::new(start, start + name.len()), excerpt(name));
            let brackets = if symbol.is_array { "()" } else { "" };
            let mut problem = if self.is_explicit {
                let message = format!("`{name}{brackets}` is not declared");
                Diagnostic::error(Cause::Undeclared, span, message)
                    .with_help("declare it with DIM, or correct the name")
            } else {
                let value = if symbol.ty == Type::Text {
                    "empty"
                } else {
                    "0"
                };
                let message = format!("`{name}{brackets}` is never set, so it is always {value}");
                Diagnostic::warning(Cause::NeverSet, span, message)
            };
            if symbol.scope != Scope::Global && globals.contains(&(&symbol.name, symbol.is_array)) {
                // A warning before a run is one line, so this is part of the message.
                problem.message +=
                    &format!("; to use the main program's, add `SHARED {name}{brackets}`");
                problem.help = None;
            }
            if let Some(routine) = own_constants
                .get(symbol.name.as_str())
                .filter(|_| !usage.is_set && !symbol.is_array)
            {
                let message = format!("`{name}` is a CONST of {routine}, and only that can use it");
                problem = Diagnostic::error(Cause::Constant, span, message)
                    .with_help("move the CONST to the main program");
            }
            problems.push(problem);
        }
        problems.sort_by_key(|problem| problem.span);
        problems
    }
}

/// What sharing a declared name shares. A record has no type, so it borrows one.
fn shared_key((stem, is_array): Bare, declared: Declared) -> Key {
    let ty = if let Declared::Plain(ty) = declared {
        ty
    } else {
        Type::Long
    };
    Key { stem, ty, is_array }
}
