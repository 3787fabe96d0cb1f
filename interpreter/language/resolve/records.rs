//! TYPE, and the statements that take a whole record. [`Record`] says how one is kept.

use std::collections::HashMap;
use std::ops::Range;

use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use crate::diagnostic::{Cause, Diagnostic, excerpt};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, Kind as Written};
use crate::syntax::names::Name;

#[derive(Default)]
pub struct RecordTypes {
    pub list: Vec<RecordType>,
    named: HashMap<Name, RecordTypeId>,
    /// For each type, the path, the type and the length of each leaf, as in `.AT.X`.
    leaves: Vec<Vec<(String, Type, Option<u16>)>>,
    /// How many leaves the statements so far have taken in whole records.
    spelt_out: usize,
}

impl RecordTypes {
    fn leaf_count(&self, ty: FieldType) -> usize {
        match ty {
            FieldType::Plain(..) => 1,
            FieldType::Record(id) => self.leaves[id.0 as usize].len(),
        }
    }
}

impl Resolver<'_> {
    /// Finds the TYPEs among some statements of the tree.
    pub fn declare_types(&mut self, statements: Range<usize>) {
        let tree = self.tree;
        let mut open: Option<(usize, Name, RecordType, Vec<_>)> = None;
        for at in statements.clone().chain([statements.end]) {
            let kind = tree.statements[..statements.end]
                .get(at)
                .map(|one| &one.kind);
            let is_inside = matches!(
                kind,
                Some(Written::Fields(_) | Written::Remark | Written::Fault(_))
            );
            if !is_inside && let Some((head, name, ty, leaves)) = open.take() {
                self.turn_to(head);
                let is_closed = matches!(kind, Some(Written::EndType));
                let added = self.add_type(name, ty, leaves, is_closed);
                self.note_fault(added);
                if is_closed {
                    continue;
                }
            }
            match (kind, &mut open) {
                (Some(&Written::Type(name)), _) => {
                    let (shown, span) = (self.symbols.shown(name).into(), tree.statements[at].span);
                    open = Some((
                        at,
                        name,
                        RecordType {
                            name: shown,
                            span,
                            fields: Vec::new(),
                        },
                        Vec::new(),
                    ));
                }
                (Some(Written::Fields(places)), Some((_, _, ty, leaves))) => {
                    self.turn_to(at);
                    for place in places {
                        let added = self.add_field(place, ty, leaves);
                        self.note_fault(added);
                    }
                }
                (Some(Written::EndType), _) => {
                    self.turn_to(at);
                    self.note_fault(self.fitted(Err("END TYPE has no TYPE to close")));
                }
                _ => {}
            }
        }
    }

    fn add_type(
        &mut self,
        name: Name,
        ty: RecordType,
        mut leaves: Vec<(String, Type, Option<u16>)>,
        is_closed: bool,
    ) -> Resolved<()> {
        let types = &mut self.record_types;
        let fitted = match () {
            _ if !is_closed => Err("this TYPE has no END TYPE"),
            _ if types.named.contains_key(&name) || Type::named(&ty.name).is_some() => {
                Err("another type has this name")
            }
            _ if ty.fields.is_empty() => Err("a TYPE needs a field"),
            _ => Ok(()),
        };
        // A faulty type is declared all the same, or each use of it would be a fault too.
        if leaves.is_empty() {
            leaves.push((String::new(), Type::Text, None));
        }
        types
            .named
            .entry(name)
            .or_insert(RecordTypeId(types.list.len() as u32));
        types.list.push(ty);
        types.leaves.push(leaves);
        self.fitted(fitted)
    }

    fn add_field(
        &mut self,
        place: &ast::Place,
        record: &mut RecordType,
        leaves: &mut Vec<(String, Type, Option<u16>)>,
    ) -> Resolved<()> {
        let name = self.symbols.shown(place.name).to_string();
        let plain = FieldType::Plain(self.symbols.undeclared_key(place.name, false).ty, None);
        let declared = place
            .ty
            .as_ref()
            .map_or(Ok(plain), |ty| self.field_type(place.name, ty));
        let ty = *declared.as_ref().unwrap_or(&plain);
        if leaves.len() + self.record_types.leaf_count(ty) > limits::RECORD_LEAVES {
            let message = format!(
                "this is over the limit of {} numbers and strings in a record",
                limits::RECORD_LEAVES
            );
            return fault(Cause::Limit, place.span, message);
        }
        if record.fields.iter().any(|field| field.name == name) {
            return fault(
                Cause::Syntax,
                place.span,
                format!("`{}` is a field already", self.written(place.span)),
            );
        }
        match ty {
            FieldType::Plain(ty, length) => leaves.push((format!(".{name}"), ty, length)),
            FieldType::Record(id) => {
                let inner = self.record_types.leaves[id.0 as usize].iter();
                leaves.extend(
                    inner.map(|(path, ty, length)| (format!(".{name}{path}"), *ty, *length)),
                );
            }
        }
        record.fields.push(Field { name, ty });
        if place.subscripts.is_some() {
            let error = Diagnostic::error(Cause::Syntax, place.span, "a field cannot be an array");
            return Err(Box::new(error.with_help(
                "keep the array beside the record, or make an array of records",
            )));
        }
        declared.map(drop)
    }

    /// What an AS says of the name before it.
    pub fn field_type(&mut self, of: Name, written: &ast::TypeName) -> Resolved<FieldType> {
        let (span, plain) = (written.span, Type::named(self.symbols.shown(written.name)));
        if self.symbols.has_suffix(of) && plain != Some(self.symbols.undeclared_key(of, false).ty) {
            return fault(
                Cause::TypeMismatch,
                span,
                "the suffix of the name gives it another type",
            );
        }
        match (
            plain,
            &written.length,
            self.record_types.named.get(&written.name).copied(),
        ) {
            (Some(Type::Text), Some(length), _) => {
                let (value, highest) = (self.number(length)?, limits::FIXED_LENGTH);
                match self.folded(&value) {
                    Some(value)
                        if value.fract() == 0.0 && (1.0..=highest.into()).contains(&value) =>
                    {
                        Ok(FieldType::Plain(Type::Text, Some(value as u16)))
                    }
                    _ => fault(
                        Cause::Constant,
                        length.span,
                        format!("a length is a number or a CONST, from 1 to {highest}"),
                    ),
                }
            }
            (_, Some(length), _) => fault(Cause::Syntax, length.span, "only a STRING has a length"),
            (Some(ty), ..) => Ok(FieldType::Plain(ty, None)),
            (None, None, Some(id)) => Ok(FieldType::Record(id)),
            (None, None, None) => {
                let error = Diagnostic::error(
                    Cause::UndefinedType,
                    span,
                    format!("there is no type `{}`", self.written(span)),
                );
                Err(Box::new(error.with_help("a type is INTEGER, LONG, SINGLE, DOUBLE, STRING or a TYPE, which must stand above any TYPE that holds it")))
            }
        }
    }

    pub fn add_record(
        &mut self,
        owner: Option<RoutineId>,
        scope: Scope,
        place: &ast::Place,
        ty: RecordTypeId,
    ) -> Resolved<()> {
        if self.symbols.shown(place.name).contains('.') {
            return fault(
                Cause::Syntax,
                place.span,
                "the name of a record cannot hold a dot",
            );
        }
        self.spell_out(self.record_types.leaves[ty.0 as usize].len(), place.span)?;
        let id = self.symbols.add_record(owner, scope, place, ty);
        for (path, ty, length) in &self.record_types.leaves[ty.0 as usize] {
            self.symbols.add_leaf(id, path, *ty, *length);
        }
        Ok(())
    }

    fn spell_out(&mut self, leaves: usize, span: Span) -> Resolved<()> {
        self.record_types.spelt_out += leaves;
        if self.record_types.spelt_out > limits::TOKENS {
            return fault(
                Cause::Limit,
                span,
                format!(
                    "this is over the limit of {} fields in the whole records that a program names",
                    limits::TOKENS
                ),
            );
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
        let Some(id) = self.symbols.record_of(name, is_array) else {
            return if shown.contains('.') {
                self.check_dotted(name, is_array, span).map(|()| None)
            } else {
                Ok(None)
            };
        };
        let text = self
            .listing
            .source
            .slice(span)
            .trim_start_matches(['(', ' ']);
        if text
            .split_once('(')
            .is_some_and(|(before, _)| is_array && before.contains('.'))
        {
            return fault(
                Cause::Syntax,
                span,
                "the subscripts come before the field, as in `a(1).x`",
            );
        }
        let record = &self.symbols.records[id.0 as usize];
        let (mut ty, mut leaves) = (FieldType::Record(record.ty), &record.leaves[..]);
        for wanted in shown.split('.').skip(1) {
            let FieldType::Record(id) = ty else {
                return fault(
                    Cause::TypeMismatch,
                    span,
                    format!(
                        "what comes before `.{}` is not a record",
                        excerpt(&wanted.to_lowercase())
                    ),
                );
            };
            let RecordType { name, fields, .. } = &self.record_types.list[id.0 as usize];
            let Some(index) = fields.iter().position(|field| is_called(field, wanted)) else {
                let message = format!("{name} has no field `{}`", excerpt(&wanted.to_lowercase()));
                let names: Vec<String> = fields
                    .iter()
                    .map(|field| field.name.to_lowercase())
                    .collect();
                return Err(Box::new(
                    Diagnostic::error(Cause::UndefinedField, span, message)
                        .with_help(format!("its fields are {}", names.join(", "))),
                ));
            };
            let count = |field: &Field| self.record_types.leaf_count(field.ty);
            ty = fields[index].ty;
            leaves = &leaves[fields[..index].iter().map(count).sum()..][..count(&fields[index])];
        }
        Ok(Some((ty, leaves)))
    }

    /// A name with a dot, whose first part is no record.
    fn check_dotted(&self, name: Name, is_array: bool, span: Span) -> Resolved<()> {
        let text = self
            .listing
            .source
            .slice(span)
            .trim_start_matches(['(', ' ']);
        let root = excerpt(text.split(['.', '(']).next().unwrap_or(text).trim());
        let is_of_element = text
            .split_once('.')
            .is_some_and(|(before, _)| before.contains('('));
        let message = match self.symbols.record_of(name, !is_array) {
            Some(_) if is_array => {
                format!("`{root}` is one record, and a field takes no subscripts")
            }
            Some(_) => format!("`{root}` is an array, so it needs a subscript before the field"),
            None if self.rules.resolving.dots_in_names && !is_of_element => return Ok(()),
            None if self.procedure().is_some() => {
                format!("`{root}` is not a record here; declare it with DIM and AS, or share it")
            }
            None => format!("`{root}` is not a record; declare it with DIM and AS"),
        };
        fault(Cause::TypeMismatch, span, message)
    }

    /// The number, the string or the array of them that a name means.
    pub fn variable(&mut self, name: Name, is_array: bool, span: Span) -> Resolved<SymbolId> {
        match self.part(name, is_array, span)? {
            None => Ok(self.symbols.find(name, is_array, span)),
            Some((FieldType::Plain(..), leaves)) => Ok(leaves[0]),
            Some(_) => fault(
                Cause::TypeMismatch,
                span,
                format!(
                    "`{}` is a record, but one of its fields is expected",
                    self.written(span)
                ),
            ),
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
        self.spell_out(leaves.len(), span)?;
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
        let leaf = |symbol| Place {
            span,
            symbol,
            subscripts: subscripts.clone(),
        };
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
        match written
            .to_place()
            .map_or(Ok(None), |place| self.record_at(&place))?
        {
            Some((own, leaves)) if own == ty => Ok(leaves),
            _ => self.not_of_type(ty, false, written.span),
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
        let (path, ..) = &self.record_types.leaves[ty.0 as usize][0];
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
                let value = self.read_of(&other);
                steps.push(Assignment { place, value });
            }
        }
        Ok(Some(steps))
    }

    pub fn not_of_type<T>(&self, ty: RecordTypeId, is_array: bool, span: Span) -> Resolved<T> {
        let (name, what) = (
            &self.record_types.list[ty.0 as usize].name,
            if is_array { "an array" } else { "a record" },
        );
        fault(
            Cause::TypeMismatch,
            span,
            format!("`{}` is not {what} of type {name}", self.written(span)),
        )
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
    let suffix = name
        .strip_prefix(&field.name)
        .map(|rest| Vec::from_iter(rest.chars()));
    match (suffix.as_deref(), field.ty) {
        (Some([]), _) => true,
        (Some(&[suffix]), FieldType::Plain(ty, _)) => Type::of_suffix(suffix) == Some(ty),
        _ => false,
    }
}
