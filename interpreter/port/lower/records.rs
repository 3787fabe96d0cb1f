//! TYPE. The resolver has spread each record into its leaves, and this puts them together again.
//!
//! The variable of a record's first leaf stands for the whole record. So the leaf `FLEET.AT.X` with
//! the subscript `i` is the field `x` of the field `at` of element `i` of that variable.

use std::collections::HashSet;

use language::resolve::Program as Basic;
use language::resolve::program::{Assignment, Expr, ExprKind, FieldType, SymbolId};
use language::source::Span;

use super::lowerer::{Lowered, Lowerer, command};
use crate::code::{Array, Class, Op, Scope};
use crate::names::english::snake_case;
use crate::value::{Type, Value, Var};

/// The symbol itself, or the first leaf of its record.
pub fn root(basic: &Basic, id: SymbolId) -> SymbolId {
    let record = basic.symbol(id).record;
    record.map_or(id, |record| basic.records[record.0 as usize].leaves[0])
}

/// The variable or the element that an expression reads or refers to.
pub fn place_in(expr: &Expr) -> Option<(SymbolId, &[Expr])> {
    match &expr.kind {
        ExprKind::Variable(symbol) | ExprKind::Array(symbol) => Some((*symbol, &[])),
        ExprKind::Element(symbol, subscripts) => Some((*symbol, subscripts)),
        ExprKind::Reference(place) => Some((place.symbol, &place.subscripts)),
        _ => None,
    }
}

impl Lowerer<'_> {
    pub fn declare_classes(&mut self) {
        let reserved = self.job.backend.reserved.split_whitespace();
        let reserved = HashSet::<_>::from_iter(reserved.chain(["field"]).map(str::to_owned));
        let mut class_names = reserved.clone();
        class_names.extend(self.job.runtime.names().map(str::to_owned));
        for record in &self.basic.record_types {
            if !self.job.runtime.has("dataclass") {
                self.refuse_for(record.span, "records");
            }
            let (mut names, mut fields) = (reserved.clone(), Vec::new());
            for field in &record.fields {
                let ty = match field.ty {
                    FieldType::Plain(ty, _) => self.type_of(ty),
                    FieldType::Record(id) => Type::Record(id.0),
                };
                let mut name = snake_case(&field.name);
                while !names.insert(name.clone()) {
                    name.push('_');
                }
                let variable = self.program.add_variable(name, ty, Scope::Field);
                self.program.variables[variable].array = Some(Array::default());
                fields.push(variable);
            }
            let words = snake_case(&self.as_written(&record.name, record.span));
            let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
            let mut name = String::from_iter(words.split('_').map(capitalised));
            // A name in capitals could be a constant's.
            while !name.contains(char::is_lowercase) || !class_names.insert(name.clone()) {
                name += "Record";
            }
            self.program.classes.push(Class { name, fields });
        }
    }

    /// The fields that lead from a leaf's record to the leaf.
    pub fn path(&self, id: SymbolId) -> Vec<Var> {
        let (symbol, mut path) = (self.basic.symbol(id), Vec::new());
        let Some(record) = symbol.record.map(|id| &self.basic.records[id.0 as usize]) else {
            return path;
        };
        let mut class = record.ty.0 as usize;
        for name in symbol.name[record.name.len()..].split('.').skip(1) {
            let fields = &self.basic.record_types[class].fields;
            let index = fields.iter().position(|field| field.name == name);
            path.push(self.program.classes[class].fields[index.unwrap_or_default()]);
            if let FieldType::Record(inner) = fields[index.unwrap_or_default()].ty {
                class = inner.0 as usize;
            }
        }
        path
    }

    /// A variable, an element or a field; or the record that holds it, `up` levels out.
    pub fn access(
        &mut self,
        id: SymbolId,
        subscripts: &[Expr],
        up: usize,
        span: Span,
    ) -> Lowered<Value> {
        let variable = self.symbol(root(self.basic, id), span)?;
        let whole = match self.subscripts(subscripts)? {
            none if none.is_empty() && self.basic.symbol(id).is_array => {
                return Ok(Value::Variable(variable));
            }
            none if none.is_empty() => Value::Variable(variable),
            subscripts => Value::Element(variable, subscripts),
        };
        let path = self.path(id);
        let fields = path[..path.len() - up].iter();
        Ok(fields.fold(whole, |record, &field| Value::Element(field, vec![record])))
    }

    /// One call in place of a step for each leaf, if the steps copy or swap whole records.
    pub fn whole_records(&mut self, steps: &[Assignment]) -> Lowered<Option<Vec<Op>>> {
        let basic = self.basic;
        let is_leaf = |symbol: SymbolId| basic.symbol(symbol).record.is_some();
        let leaves = Vec::from_iter(steps.iter().filter(|step| is_leaf(step.place.symbol)));
        let (Some(first), Some(second)) = (leaves.first(), leaves.get(1)) else {
            return Ok(None);
        };
        let is_swap = first.place.span != second.place.span;
        let own = leaves.iter().map(|step| &step.place);
        let last = own.rev().find(|place| place.span == first.place.span);
        let (start, end) = (
            self.path(first.place.symbol),
            self.path(last.map_or(first.place.symbol, |last| last.symbol)),
        );
        let up = start.len() - start.iter().zip(&end).take_while(|(a, b)| a == b).count();
        // The first step reads the other record, perhaps through a check of its length.
        let mut other = None;
        first
            .value
            .walk(&mut |part| other = other.or(place_in(part)));
        // GET also sets every leaf, but from a string of bytes.
        let (Some((symbol, subscripts)), 1..) = (other.filter(|place| is_leaf(place.0)), up) else {
            return Ok(None);
        };

        let (own, span) = (&first.place, first.place.span);
        let mut records = [
            self.access(own.symbol, &own.subscripts, up, span)?,
            self.access(symbol, subscripts, up, span)?,
        ];
        // The steps before those of the leaves put the subscripts in temporaries. One call needs none.
        let pins = steps
            .iter()
            .take_while(|step| !is_leaf(step.place.symbol))
            .count();
        for step in &steps[..pins - usize::from(is_swap)] {
            let (temporary, value) = (self.place(&step.place)?, self.value(&step.value)?);
            for record in &mut records {
                record.rewrite(&mut |part| {
                    if *part == temporary {
                        *part = value.clone()
                    }
                });
            }
        }
        let name = if is_swap {
            "swap_fields"
        } else {
            "copy_fields"
        };
        Ok(Some(vec![command(name, records)]))
    }
}
