//! The symbol table: which variable or array a name means where it stands.

use foldhash::{HashMap, HashSet};

use super::default_types::Letters;
use super::program::*;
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

/// A name, taken apart.
pub struct Parts {
    /// Names that have the same significant letters have the same stem.
    stem: u16,
    suffix: Option<Type>,
    /// The stem of what comes before the first dot, if there is a dot and such a name.
    root: Option<u16>,
    /// The first letter, from 0 for A, whose default type the name takes.
    initial: usize,
    /// The letters that count, and the suffix.
    pub shown: String,
}

/// What a declaration has said that a name with no suffix is.
#[derive(Clone, Copy, PartialEq)]
pub enum Declared {
    Plain(Type),
    Record(RecordId),
}

/// A routine, or else the main program.
pub type Owner = Option<RoutineId>;

/// What the program does with a symbol, for OPTION EXPLICIT and the warning in its place.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub is_declared: bool,
    pub is_set: bool,
    first: Option<Span>,
}

#[derive(Default)]
pub struct Symbols {
    pub list: Vec<Symbol>,
    pub records: Vec<Record>,
    usage: Vec<Usage>,
    /// For each name in the tree.
    pub parts: Vec<Parts>,
    default_types: Letters,
    known: HashMap<(Owner, Key), SymbolId>,
    /// By stem, and by whether it is an array's.
    declared: HashMap<(Owner, u16, bool), Declared>,
    /// The name of each routine, and whether all its variables are STATIC.
    pub routines: Vec<(String, bool)>,
    /// The globals that a procedure can see. With no procedure, all of them can.
    shared: HashSet<(Owner, Key)>,
    /// The routine that the statement is in.
    pub routine: Option<(RoutineId, RoutineKind)>,
    /// The nth temporary of each type, which every statement uses again.
    temporaries: HashMap<(usize, Type), SymbolId>,
    temporaries_used: usize,
    pub is_explicit: bool,
    warns_of_unset: bool,
    pub in_command: bool,
    over_limit: Option<Span>,
}

impl Symbols {
    pub fn new(names: &Names, rules: &Rules) -> Self {
        let mut stems: HashMap<&str, u16> = HashMap::default();
        let mut parts = Vec::new();
        for spelling in &names.spellings {
            let suffix = spelling.chars().last().and_then(Type::of_suffix);
            let (letters, ending) =
                spelling.split_at(spelling.len() - usize::from(suffix.is_some()));
            let is_function = letters
                .strip_prefix("FN")
                .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
            let prefix = if is_function { "FN".len() } else { 0 };
            let most = rules.resolving.significant_letters.saturating_add(prefix);
            let letters = &letters[..letters.len().min(most)];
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
            let root = parts.shown.split_once('.');
            parts.root = root.and_then(|(root, _)| stems.get(root).copied());
        }
        Self {
            parts,
            warns_of_unset: rules.resolving.warns_of_pitfalls,
            ..Self::default()
        }
    }

    pub fn begin_statement(&mut self, default_types: Letters) {
        (self.default_types, self.temporaries_used) = (default_types, 0);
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
        match self.visible(key.stem, is_array) {
            Some(Declared::Plain(ty)) if !self.has_suffix(name) => Key { ty, ..key },
            _ => key,
        }
    }

    /// The key that a name's spelling alone gives it.
    pub fn undeclared_key(&self, name: Name, is_array: bool) -> Key {
        let parts = &self.parts[usize::from(name.0)];
        let (stem, default) = (parts.stem, self.default_types[parts.initial]);
        let ty = parts.suffix.unwrap_or(default);
        Key { stem, ty, is_array }
    }

    pub fn has_suffix(&self, name: Name) -> bool {
        self.parts[usize::from(name.0)].suffix.is_some()
    }

    /// The declaration that can be seen here: the routine's own, or else the main program's.
    fn visible(&self, stem: u16, is_array: bool) -> Option<Declared> {
        let by = |owner: Owner| self.declared.get(&(owner, stem, is_array)).copied();
        let global = by(None).filter(|&it| self.sees_global(shared_key(stem, is_array, it)));
        self.routine.and_then(|(id, _)| by(Some(id))).or(global)
    }

    /// A paused call has no room for a new local, so a command sees every global, as a DEF does.
    fn sees_global(&self, key: Key) -> bool {
        match self.routine {
            Some((id, RoutineKind::Procedure)) => self.in_command || self.is_shared(id, key),
            _ => true,
        }
    }

    pub fn declaration(&self, owner: Owner, key: Key) -> Option<Declared> {
        self.declared.get(&(owner, key.stem, key.is_array)).copied()
    }

    pub fn declare(&mut self, owner: Owner, key: Key, what: Declared) {
        self.declared.insert((owner, key.stem, key.is_array), what);
    }

    /// The record that a name is, or that the part before its first dot is.
    pub fn record_of(&self, name: Name, is_array: bool) -> Option<&Record> {
        let parts = &self.parts[usize::from(name.0)];
        let is_bare = parts.suffix.is_none() && !parts.shown.contains('.');
        match self.visible(if is_bare { parts.stem } else { parts.root? }, is_array)? {
            Declared::Record(id) => Some(&self.records[id.0 as usize]),
            Declared::Plain(_) => None,
        }
    }

    /// Makes a record, and a symbol for each of its leaves.
    pub fn add_record(
        &mut self,
        owner: Owner,
        scope: Scope,
        place: &Place,
        ty: RecordTypeId,
        types: &[RecordType],
    ) {
        let (span, is_array) = (place.span, place.is_array());
        let id = RecordId(self.records.len() as u32);
        let (name, mut leaves) = (self.full_name(owner, scope, place.name), Vec::new());
        for (path, ty, length) in &types[ty.0 as usize].leaves {
            let leaf = self.add(format!("{name}{path}"), *ty, is_array, scope, span);
            (self.get_mut(leaf).record, self.get_mut(leaf).length) = (Some(id), *length);
            leaves.push(leaf);
        }
        self.records.push(Record {
            name,
            span,
            ty,
            is_array,
            scope,
            leaves,
        });
        let key = self.undeclared_key(place.name, is_array);
        self.declare(owner, key, Declared::Record(id));
    }

    /// What outlasts a call is kept with the globals, so its name says whose it is.
    fn full_name(&self, owner: Owner, scope: Scope, name: Name) -> String {
        match owner.filter(|_| scope.owner().is_none()) {
            Some(id) => format!("{}.{}", self.routines[id.0 as usize].0, self.shown(name)),
            None => self.shown(name).into(),
        }
    }

    /// The scope of a variable that is a routine's own.
    pub fn local_scope(&self, id: RoutineId) -> Scope {
        match self.routines[id.0 as usize] {
            (_, true) => Scope::Global,
            (_, false) => Scope::Local(id),
        }
    }

    /// Whether a name here means one of the main program's variables, in a procedure.
    pub fn is_outer(&self, key: Key) -> bool {
        matches!(self.routine, Some((id, RoutineKind::Procedure))
            if !self.known.contains_key(&(Some(id), key)) && self.is_shared(id, key))
    }

    pub fn shown(&self, name: Name) -> &str {
        &self.parts[usize::from(name.0)].shown
    }

    /// What a name means here. The first mention of a variable makes it.
    pub fn find(&mut self, name: Name, is_array: bool, span: Span) -> SymbolId {
        let key = self.key(name, is_array);
        let is_own =
            |id: &RoutineId| self.known.contains_key(&(Some(*id), key)) || !self.sees_global(key);
        let owner = self.routine.map(|(id, _)| id).filter(is_own);
        let scope = owner.map_or(Scope::Global, |id| self.local_scope(id));
        let symbol = self.of(owner, scope, name, key, span);
        if !self.in_command {
            self.usage(symbol).first.get_or_insert(span);
        }
        symbol
    }

    /// The symbol that `owner` has for a name. If it is new, it is made in `scope`.
    pub fn of(&mut self, owner: Owner, scope: Scope, name: Name, key: Key, span: Span) -> SymbolId {
        if let Some(&symbol) = self.known.get(&(owner, key)) {
            return symbol;
        }
        let name = self.full_name(owner, scope, name);
        let symbol = self.add(name, key.ty, key.is_array, scope, span);
        self.known.insert((owner, key), symbol);
        symbol
    }

    pub fn temporary(&mut self, ty: Type, span: Span) -> SymbolId {
        self.temporaries_used += 1;
        let slot = (self.temporaries_used, ty);
        if let Some(&symbol) = self.temporaries.get(&slot) {
            return symbol;
        }
        let name = format!("_{}", self.temporaries_used);
        let symbol = self.add(name, ty, false, Scope::Temporary, span);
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
    pub fn share(&mut self, place: &Place, with: Owner) {
        let mut key = self.undeclared_key(place.name, place.is_array());
        if let Some(declared) = self.declaration(None, key)
            && !self.has_suffix(place.name)
        {
            key = shared_key(key.stem, key.is_array, declared);
        }
        self.shared.insert((with, key));
    }

    fn is_shared(&self, routine: RoutineId, key: Key) -> bool {
        self.shared.contains(&(None, key)) || self.shared.contains(&(Some(routine), key))
    }

    pub fn is_constant(&self, key: Key) -> bool {
        let global = self.known.get(&(None, key));
        global.is_some_and(|&symbol| self.get(symbol).scope == Scope::Constant)
    }

    /// The names that nothing declares or sets, in the order of the file.
    pub fn problems(&self, source: &Source) -> Vec<Diagnostic> {
        if let Some(span) = self.over_limit {
            return vec![Diagnostic::over_limit(span, limits::SYMBOLS, "variables")];
        }
        // What the author may have meant: a variable of the main program, or a procedure's CONST.
        let (mut globals, mut constants) = (HashSet::default(), HashMap::default());
        for (symbol, usage) in self.list.iter().zip(&self.usage) {
            if symbol.scope == Scope::Global && (usage.is_set || usage.is_declared) {
                globals.insert((&symbol.name, symbol.is_array));
            } else if let (Scope::Constant, Some((routine, name))) =
                (symbol.scope, symbol.name.split_once('.'))
            {
                constants.insert((name, false), routine);
            }
        }
        let mut problems = Vec::new();
        for (symbol, usage) in self.list.iter().zip(&self.usage) {
            let is_sound = match self.is_explicit {
                true => usage.is_declared,
                false => {
                    !self.warns_of_unset || usage.is_set || usage.is_declared && symbol.is_array
                }
            };
            let Some(span) = usage.first.filter(|_| !is_sound && symbol.record.is_none()) else {
                continue;
            };
            let written = source.slice(span);
            let name = leading_word(written);
            let start = span.start + written.find(name).unwrap_or_default() as u32;
            let (span, name) = (Span::at(start).first(name.len()), excerpt(name));
            let name = name + if symbol.is_array { "()" } else { "" };
            let value = if symbol.ty == Type::Text {
                "empty"
            } else {
                "0"
            };
            // A warning before a run is one line, so this is part of the message.
            let cure = match symbol.scope != Scope::Global
                && globals.contains(&(&symbol.name, symbol.is_array))
            {
                true => format!("; to use the main program's, add `SHARED {name}`"),
                false => String::new(),
            };
            let owner = constants.get(&(&symbol.name[..], symbol.is_array));
            problems.push(if let Some(routine) = owner.filter(|_| !usage.is_set) {
                let message = format!("`{name}` is a CONST of {routine}, and only that can use it");
                Diagnostic::error(Cause::Constant, span, message)
                    .with_help("move the CONST to the main program")
            } else if self.is_explicit {
                let message = format!("`{name}` is not declared{cure}");
                let mut error = Diagnostic::error(Cause::Undeclared, span, message);
                error.help = cure
                    .is_empty()
                    .then(|| "declare it with DIM, or correct the name".into());
                error
            } else {
                let message = format!("`{name}` is never set, so it is always {value}{cure}");
                Diagnostic::warning(Cause::NeverSet, span, message)
            });
        }
        problems.sort_by_key(|problem| problem.span);
        problems
    }
}

/// What sharing a declared name shares. A record has no type, so it borrows one.
fn shared_key(stem: u16, is_array: bool, declared: Declared) -> Key {
    let ty = match declared {
        Declared::Plain(ty) => ty,
        Declared::Record(_) => Type::Long,
    };
    Key { stem, ty, is_array }
}
