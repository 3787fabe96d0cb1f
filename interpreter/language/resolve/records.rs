//! TYPE, and the statements that take a whole record. [`Record`] says how one is kept.

use std::ops::Range;

use super::program::*;
use super::symbols::Owner;
use super::{Resolved, Resolver, fault};
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, Kind as Written};
use crate::syntax::names::Name;

impl Resolver<'_> {
    /// Finds the TYPEs among some statements of the tree.
    pub fn declare_types(&mut self, statements: Range<usize>) {
        let tree = self.tree;
        let mut written = statements
            .map(|at| (at, &tree.statements[at].kind))
            .peekable();
        while let Some((head, kind)) = written.next() {
            let name = match *kind {
                Written::Type(name) => name,
                Written::EndType => {
                    self.turn_to(head);
                    self.note_fault(self.misplaced("END TYPE has no TYPE to close"));
                    continue;
                }
                _ => continue,
            };
            let (shown, span) = (self.symbols.shown(name), tree.statements[head].span);
            let mut ty = RecordType {
                name: shown.into(),
                span,
                fields: Vec::new(),
                leaves: Vec::new(),
            };
            let is_inside = |kind: &Written| {
                matches!(
                    kind,
                    Written::Fields(_) | Written::Remark | Written::Fault(_)
                )
            };
            while let Some((at, kind)) = written.next_if(|(_, kind)| is_inside(kind)) {
                self.turn_to(at);
                let Written::Fields(places) = kind else {
                    continue;
                };
                for place in places {
                    let added = self.add_field(place, &mut ty);
                    self.note_fault(added);
                }
            }
            self.turn_to(head);
            let end = written.next_if(|(_, kind)| matches!(kind, Written::EndType));
            let is_taken = self.ahead.types.contains_key(&name) || Type::named(&ty.name).is_some();
            self.note_fault(match end {
                None => self.misplaced("this TYPE has no END TYPE"),
                _ if is_taken => self.misplaced("another type has this name"),
                _ if ty.fields.is_empty() => self.misplaced("a TYPE needs a field"),
                _ => Ok(()),
            });
            // A faulty type is declared all the same, or each use of it would be a fault too.
            if ty.leaves.is_empty() {
                ty.leaves.push((String::new(), Type::Text, None));
            }
            let id = RecordTypeId(self.record_types.len() as u32);
            self.ahead.types.entry(name).or_insert(id);
            self.record_types.push(ty);
        }
    }

    fn add_field(&mut self, place: &ast::Place, record: &mut RecordType) -> Resolved<()> {
        let (name, span) = (self.symbols.shown(place.name).to_string(), place.span);
        let plain = FieldType::Plain(self.spelt_key(place).ty, None);
        let declared = (place.ty.as_ref()).map_or(Ok(plain), |ty| self.field_type(place.name, ty));
        let ty = *declared.as_ref().unwrap_or(&plain);
        let leaves = match ty {
            FieldType::Plain(ty, length) => &[(String::new(), ty, length)][..],
            FieldType::Record(id) => &self.record_type(id).leaves,
        };
        if record.leaves.len() + leaves.len() > limits::RECORD_LEAVES {
            let what = "numbers and strings in a record";
            return Err(Diagnostic::over_limit(span, limits::RECORD_LEAVES, what).into());
        }
        if record.fields.iter().any(|field| field.name == name) {
            return self.wrong(Cause::Syntax, span, "is a field already");
        }
        for (path, ty, length) in leaves {
            record.leaves.push((format!(".{name}{path}"), *ty, *length));
        }
        record.fields.push(Field { name, ty });
        if place.is_array() {
            let error = Diagnostic::error(Cause::Syntax, span, "a field cannot be an array");
            let help = "keep the array beside the record, or make an array of records";
            return Err(error.with_help(help).into());
        }
        declared.map(drop)
    }

    pub fn record_type(&self, id: RecordTypeId) -> &RecordType {
        &self.record_types[id.0 as usize]
    }

    /// What an AS says of the name before it.
    pub fn field_type(&mut self, of: Name, written: &ast::TypeName) -> Resolved<FieldType> {
        let (span, plain) = (written.span, Type::named(self.symbols.shown(written.name)));
        if self.symbols.has_suffix(of) && plain != Some(self.symbols.undeclared_key(of, false).ty) {
            let message = "the suffix of the name gives it another type";
            return fault(Cause::TypeMismatch, span, message);
        }
        match (plain, &written.length, self.ahead.types.get(&written.name)) {
            (Some(Type::Text), Some(length), _) => {
                let (value, highest) = (self.number(length)?, limits::FIXED_LENGTH);
                let fits = |it: &f64| it.fract() == 0.0 && (1.0..=highest.into()).contains(it);
                let Some(value) = self.folded(&value).filter(fits) else {
                    let message = format!("a length is a number or a CONST, from 1 to {highest}");
                    return fault(Cause::Constant, length.span, message);
                };
                Ok(FieldType::Plain(Type::Text, Some(value as u16)))
            }
            (_, Some(length), _) => fault(Cause::Syntax, length.span, "only a STRING has a length"),
            (Some(ty), ..) => Ok(FieldType::Plain(ty, None)),
            (None, None, Some(&id)) => Ok(FieldType::Record(id)),
            (None, None, None) => {
                let message = format!("there is no type `{}`", excerpt(self.text(span)));
                let help = if self.listing.source.text.contains("$INCLUDE") {
                    "`$INCLUDE` is only a remark here, as in QBasic; copy the TYPE in from that file"
                } else {
                    "a type is INTEGER, LONG, SINGLE, DOUBLE, STRING or a TYPE, \
                     which must stand above any TYPE that holds it"
                };
                Err(Diagnostic::error(Cause::UndefinedType, span, message)
                    .with_help(help)
                    .into())
            }
        }
    }

    pub fn add_record(
        &mut self,
        owner: Owner,
        scope: Scope,
        place: &ast::Place,
        ty: RecordTypeId,
    ) -> Resolved<()> {
        if self.symbols.shown(place.name).contains('.') {
            let message = "the name of a record cannot hold a dot";
            return fault(Cause::Syntax, place.span, message);
        }
        self.count_leaves(ty, place.span)?;
        self.symbols
            .add_record(owner, scope, place, ty, &self.record_types);
        Ok(())
    }

    /// One token may stand for many leaves, so they count towards a limit as tokens do.
    fn count_leaves(&mut self, ty: RecordTypeId, span: Span) -> Resolved<()> {
        self.ahead.leaves += self.record_type(ty).leaves.len();
        if self.ahead.leaves > limits::TOKENS {
            let what = "fields in the whole records that a program names";
            return Err(Diagnostic::over_limit(span, limits::TOKENS, what).into());
        }
        Ok(())
    }

    /// The type and the leaves of the record or the field that a name is, if it is either.
    fn part(
        &self,
        name: Name,
        is_array: bool,
        span: Span,
    ) -> Resolved<Option<(FieldType, &[SymbolId])>> {
        let shown = self.symbols.shown(name);
        if self.symbols.records.is_empty() && !shown.contains('.') {
            return Ok(None);
        }
        let text = self.text(span).trim_start_matches(['(', ' ']);
        let Some(record) = self.symbols.record_of(name, is_array) else {
            let why = shown
                .contains('.')
                .then(|| self.why_no_record(name, is_array, text));
            return why
                .flatten()
                .map_or(Ok(None), |why| fault(Cause::TypeMismatch, span, why));
        };
        if is_array && text.split_once('(').is_some_and(|it| it.0.contains('.')) {
            let message = "the subscripts come before the field, as in `a(1).x`";
            return fault(Cause::Syntax, span, message);
        }
        let (mut ty, mut leaves) = (FieldType::Record(record.ty), &record.leaves[..]);
        for wanted in shown.split('.').skip(1) {
            let quoted = || excerpt(&wanted.to_lowercase());
            let FieldType::Record(id) = ty else {
                let message = format!("what comes before `.{}` is not a record", quoted());
                return fault(Cause::TypeMismatch, span, message);
            };
            let RecordType { name, fields, .. } = self.record_type(id);
            let Some(index) = fields.iter().position(|field| is_called(field, wanted)) else {
                let message = format!("{name} has no field `{}`", quoted());
                let names = Vec::from_iter(fields.iter().map(|field| field.name.to_lowercase()));
                let error = Diagnostic::error(Cause::UndefinedField, span, message);
                return Err(error
                    .with_help(format!("its fields are {}", names.join(", ")))
                    .into());
            };
            let count = |field: &Field| match field.ty {
                FieldType::Plain(..) => 1,
                FieldType::Record(id) => self.record_type(id).leaves.len(),
            };
            ty = fields[index].ty;
            leaves = &leaves[fields[..index].iter().map(count).sum()..][..count(&fields[index])];
        }
        Ok(Some((ty, leaves)))
    }

    /// What is wrong, if anything, with a name that has a dot, and whose first part is no record.
    fn why_no_record(&self, name: Name, is_array: bool, text: &str) -> Option<String> {
        let root = excerpt(text.split(['.', '(']).next()?.trim());
        let is_of_element = text.split_once('.').is_some_and(|it| it.0.contains('('));
        let why = match self.symbols.record_of(name, !is_array) {
            Some(_) if is_array => "is one record, and a field takes no subscripts",
            Some(_) => "is an array, so it needs a subscript before the field",
            None if self.rules.resolving.dots_in_names && !is_of_element => return None,
            None if self.procedure().is_some() => {
                "is not a record here; declare it with DIM and AS, or share it"
            }
            None => "is not a record; declare it with DIM and AS",
        };
        Some(format!("`{root}` {why}"))
    }

    /// The number, the string or the array of them that a name means.
    pub fn variable(&mut self, name: Name, is_array: bool, span: Span) -> Resolved<SymbolId> {
        match self.part(name, is_array, span)? {
            None => Ok(self.symbols.find(name, is_array, span)),
            Some((FieldType::Plain(..), leaves)) => Ok(leaves[0]),
            Some(_) => {
                let why = "is a record, but one of its fields is expected";
                self.wrong(Cause::TypeMismatch, span, why)
            }
        }
    }

    /// The type and the leaves of the record, or the array of records, that a name means.
    pub fn whole_record(
        &mut self,
        name: Name,
        is_array: bool,
        span: Span,
    ) -> Resolved<Option<(RecordTypeId, Vec<SymbolId>)>> {
        let Some((FieldType::Record(ty), leaves)) = self.part(name, is_array, span)? else {
            return Ok(None);
        };
        let leaves = leaves.to_vec();
        self.count_leaves(ty, span)?;
        Ok(Some((ty, leaves)))
    }

    /// The record at a place, if it is one: its type and its leaves, each with the subscripts.
    pub fn record_at(
        &mut self,
        written: &ast::Place,
    ) -> Resolved<Option<(RecordTypeId, Vec<Place>)>> {
        let (span, list) = (written.span, written.subscripts.as_deref());
        let Some((ty, leaves)) = self.whole_record(written.name, list.is_some(), span)? else {
            return Ok(None);
        };
        let subscripts = list.map_or(Ok(Vec::new()), |list| self.subscripts(list, span))?;
        let leaf = |symbol| Place::new(symbol, subscripts.clone(), span);
        Ok(Some((ty, leaves.into_iter().map(leaf).collect())))
    }

    /// Adds the steps that evaluate a record's subscripts, once for all its leaves.
    pub fn pin_leaves(&mut self, leaves: &mut [Place], steps: &mut Vec<Assignment>) {
        let mut subscripts = leaves[0].subscripts.clone();
        for subscript in &mut subscripts {
            self.pin(subscript, steps);
        }
        for leaf in leaves {
            leaf.subscripts.clone_from(&subscripts);
        }
    }

    /// The leaves of a value that must be a record of type `ty`.
    pub fn record_like(&mut self, ty: RecordTypeId, written: &ast::Expr) -> Resolved<Vec<Place>> {
        let record = written.to_place().map(|place| self.record_at(&place));
        match record.transpose()?.flatten() {
            Some((own, leaves)) if own == ty => Ok(leaves),
            _ => {
                let name = &self.record_type(ty).name;
                self.is_not(written.span, &format!("a record of type {name}"))
            }
        }
    }

    /// `a = b` or `SWAP a, b`, if `a` is a record.
    pub fn move_record(
        &mut self,
        a: &ast::Place,
        b: &ast::Expr,
        is_swap: bool,
    ) -> Resolved<Option<Vec<Assignment>>> {
        let Some((ty, mut a)) = self.record_at(a)? else {
            return Ok(None);
        };
        let (mut b, mut steps) = (self.record_like(ty, b)?, Vec::new());
        let (path, ..) = &self.record_type(ty).leaves[0];
        let whole = RecordMove {
            is_swap,
            first_leaves: [a[0].clone(), b[0].clone()],
            depth: path.matches('.').count(),
        };
        self.record_moves
            .insert(self.layout.statements.len(), whole);
        self.pin_leaves(&mut a, &mut steps);
        self.pin_leaves(&mut b, &mut steps);
        for (place, other) in a.into_iter().zip(b) {
            if is_swap {
                self.exchange([place, other], &mut steps);
            } else {
                steps.push(place.set_to(self.read_of(&other)));
            }
        }
        Ok(Some(steps))
    }

    /// How many bytes a variable takes in a file, unless it is or holds a string of any length.
    pub fn size_of(&self, leaves: &[SymbolId]) -> Option<u32> {
        let size = |&leaf: &SymbolId| {
            let symbol = self.symbols.get(leaf);
            symbol.length.or(symbol.ty.bytes()).map(u32::from)
        };
        leaves.iter().map(size).sum()
    }
}

/// A field that has AS may be named with the suffix of its type.
fn is_called(field: &Field, name: &str) -> bool {
    let is_suffix =
        |c: char| matches!(field.ty, FieldType::Plain(ty, _) if Type::of_suffix(c) == Some(ty));
    name == field.name || name.strip_suffix(is_suffix) == Some(&field.name)
}
