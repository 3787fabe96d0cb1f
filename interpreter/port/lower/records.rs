//! TYPE. The resolver has spread each record into its leaves, and this puts them together again.
//!
//! The variable of a record's first leaf stands for the whole record. So the leaf `FLEET.AT.X` with
//! the subscript `i` is the field `x` of the field `at` of element `i` of that variable.

use std::collections::HashSet;

use language::resolve::program::{Expr, FieldType, RecordMove, SymbolId};
use language::source::Span;

use super::lowerer::{Lowered, Lowerer, command};
use super::uses::root;
use crate::code::{Array, Class, Op, Scope};
use crate::names::english::snake_case;
use crate::value::{Type, Value, Var};

impl Lowerer<'_> {
    pub fn declare_classes(&mut self) {
        let reserved = self.job.backend.reserved.split_whitespace();
        let reserved = HashSet::<_>::from_iter(reserved.chain(["field"]).map(str::to_owned));
        let mut class_names = reserved.clone();
        class_names.extend(self.job.runtime.names().map(str::to_owned));
        for record in &self.basic.record_types {
            self.note(self.require("dataclass", record.span, "records"));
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
        let whole = match subscripts {
            [] if self.basic.symbol(id).is_array => return Ok(Value::Variable(variable)),
            [] => Value::Variable(variable),
            _ => Value::Element(variable, self.subscripts(subscripts)?),
        };
        let path = self.path(id);
        let fields = path[..path.len() - up].iter();
        Ok(fields.fold(whole, |record, &field| Value::Element(field, vec![record])))
    }

    /// One call in place of a step for each leaf.
    pub fn move_records(&mut self, moved: &RecordMove) -> Lowered<Op> {
        let mut records = Vec::new();
        for leaf in &moved.first_leaves {
            records.push(self.access(leaf.symbol, &leaf.subscripts, moved.depth, leaf.span)?);
        }
        Ok(match moved.is_swap {
            true => command("swap_fields", records),
            false => command("copy_fields", records),
        })
    }
}
