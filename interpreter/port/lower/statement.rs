//! The statements that do not jump.

use language::dialects::builtin::{Builtin, DRAWS};
use language::resolve::needs::Needs;
use language::resolve::program::{Assignment, Declaration, Dim, Expr, Kind, Print, PrintItem};
use language::source::Span;

use super::expression::whole;
use super::lowerer::{Lowered, Lowerer, command, steps};
use super::uses::{place_in, root};
use crate::code::{Op, Scope, Stmt};
use crate::graph::{Exit, Graph, Node, RETURN};
use crate::value::{Type, Value};

impl Lowerer<'_> {
    /// What holds from the start, apart from the arrays and the CONSTs that are literals.
    pub fn declarations(&mut self) -> Vec<Stmt> {
        let mut stmts = Vec::new();
        for Declaration { statement, kind } in &self.basic.declarations {
            let ops = match kind {
                Kind::Assign(all) if !self.uses.constants.contains_key(&all[0].place.symbol) => {
                    self.assignments(all)
                }
                Kind::Define(routine) => Ok(Vec::from_iter(self.define(*routine))),
                Kind::Dim(arrays) => self.dim(None, arrays),
                _ => continue,
            };
            stmts.extend(steps(*statement, self.note(ops).unwrap_or_default()));
        }
        stmts
    }

    /// Refuses a program that needs a screen or QBasic's arithmetic, if the language has none for it.
    pub fn check_needs(&mut self) {
        let draws = |kind: &Kind| matches!(kind, Kind::Command(builtin, _) if builtin.has(DRAWS));
        let (basic, mixes_numbers) = (self.basic, self.job.backend.mixes_numbers);
        if let Some(first) = basic.statements.iter().find(|one| draws(&one.kind))
            && Needs::of(basic).screen
        {
            self.note(self.require("Screen", first.span, "screen"));
        }
        let is_typed = self.rules.resolving.typed_arithmetic && !mixes_numbers;
        if let Some(first) = basic.statements.first().filter(|_| is_typed) {
            self.note::<()>(self.lacks(first.span, "typed arithmetic"));
        }
    }

    /// What CLEAR does.
    pub fn clearing(&mut self) -> Graph {
        let declarations = self.declarations();
        let mut ops = Vec::new();
        for (index, variable) in self.program.variables.iter().enumerate() {
            let place = Value::Variable(index);
            match &variable.array {
                _ if variable.scope != Scope::Global => {}
                None => ops.push(Op::store(place, Value::zero(variable.ty))),
                Some(array) if array.is_record => {
                    ops.push(command("copy_fields", [place, Value::zero(variable.ty)]))
                }
                Some(array) => {
                    ops.push(command("forget", [place.clone()]));
                    let bounds = array.at.and(array.bound_values());
                    ops.extend(bounds.map(|bounds| command("dim", [place, Value::List(bounds)])));
                }
            }
        }
        ops.extend(self.restore(0));
        if self.basic.uses(Builtin::Open) {
            ops.push(command("close_files", []));
        }
        let steps = ops.into_iter().map(|op| op.at(None)).chain(declarations);
        let last = Node::new(0, steps.collect(), RETURN);
        vec![Node::bare(0, Exit::Goto(1)), last]
    }

    pub fn assignments(&mut self, steps: &[Assignment]) -> Lowered<Vec<Op>> {
        steps.iter().map(|step| self.assignment(step)).collect()
    }

    pub fn assignment(&mut self, step: &Assignment) -> Lowered<Op> {
        let place = self.place(&step.place)?;
        Ok(Op::store(place, self.value(&step.value)?))
    }

    /// With no statement, it is a declaration, which is left to the array if that has its bounds.
    pub fn dim(&mut self, at: Option<usize>, arrays: &[Dim]) -> Lowered<Vec<Op>> {
        let mut ops = Vec::new();
        for dim @ Dim { place, .. } in arrays {
            if root(self.basic, place.symbol) != place.symbol {
                continue;
            }
            let variable = self.symbol(place.symbol, place.span)?;
            let array = self.program.array(variable).cloned().unwrap_or_default();
            let is_made = match at {
                None => array.bounds.is_some(),
                _ => array.at == at && self.uses.arrays[&place.symbol].declared.is_none(),
            };
            if is_made {
                continue;
            }
            let is_list = self.job.idiomatic && array.rank > 0;
            let lowest = self.subscripts(if is_list { &[] } else { &dim.lowest })?;
            let bounds = Value::List(self.subscripts(&place.subscripts)?);
            let array = Value::Variable(variable);
            ops.push(if dim.keeps || !lowest.is_empty() {
                let name = if dim.keeps { "preserve" } else { "dim_from" };
                self.require(name, place.span, "lower bounds or REDIM PRESERVE")?;
                command(name, [array, Value::List(lowest), bounds])
            } else {
                command("dim", [array, bounds])
            });
        }
        Ok(ops)
    }

    pub fn command(&mut self, builtin: Builtin, written: &[Expr], span: Span) -> Lowered<Vec<Op>> {
        use Builtin::*;
        let mut arguments = self.values(written)?;
        let arrays = arguments
            .iter()
            .filter_map(|one| self.program.whole_array(one));
        let is_unsized = arrays
            .filter_map(|one| self.program.array(one))
            .any(|one| one.bounds.is_none());
        let is_mat = builtin.row().helper.starts_with("mat_")
            || matches!(builtin, MatCopy | MatPrint | MatPrintPacked);
        let has_size = matches!(builtin, MatZeros | MatOnes | MatRead) && arguments.len() > 1;
        if is_mat && !has_size && self.rules.running.lists_grow && is_unsized {
            return self.unsupported(span, "the array needs a DIM with constant bounds");
        }
        let first = written.first().and_then(place_in);
        match (builtin, &arguments[..]) {
            (Empty | Erase, _) if first.is_some_and(|(id, _)| root(self.basic, id) != id) => {
                Ok(Vec::new())
            }
            _ if builtin.row().helper == "ignore" => {
                Ok(arguments.into_iter().map(Op::Do).collect())
            }
            (MatCopy, [to, from]) if to == from => Ok(Vec::new()),
            (MatZeros | MatOnes | MatRead, &[Value::Variable(array), ..]) => {
                let (bounds, all) = (arguments.split_off(1), Value::Variable(array));
                let ty = self.program.variables[array].ty;
                let (method, source) = match builtin {
                    MatRead if ty == Type::Text => ("fill_from", Value::Named("read_text")),
                    MatRead => ("fill_from", Value::Named("read_number")),
                    MatOnes => ("fill", Value::Number(1.0, ty)),
                    _ => ("fill", Value::zero(ty)),
                };
                let mut ops = vec![command(method, [all.clone(), source])];
                if has_size {
                    let bounds = Value::List(bounds.into_iter().map(whole).collect());
                    ops.insert(0, command("resize", [all, bounds]));
                }
                Ok(ops)
            }
            _ => {
                let call = self.builtin(builtin, arguments, Type::Nothing, span)?;
                Ok(vec![Op::Do(call)])
            }
        }
    }

    pub fn print(&mut self, print: &Print, span: Span) -> Lowered<Vec<Op>> {
        let channel = self.values(print.channel.as_slice())?.pop();
        let format = self.values(print.format.as_slice())?.pop();
        let mut items = Vec::new();
        for item in &print.items {
            items.push(match item {
                PrintItem::Value(expr) => match self.value(expr)? {
                    // A literal may be longer than any string.
                    Value::Helper(helper, mut text) if helper.name == "limited" => text.remove(0),
                    value => value,
                },
                PrintItem::NextZone => Value::action("next_zone", Type::Nothing, []),
            });
        }
        let has = |name| self.job.runtime.has(name);
        if let Some(format) = format {
            self.require("using", span, "PRINT USING of this kind")?;
            let arguments = [format, Value::List(items)];
            items = vec![Value::fallible("using", Type::Text, arguments)];
            if has("by_letter") && self.job.runtime.settings.is_on("MOVES_STRINGS_DOWN") {
                items = vec![Value::action("by_letter", Type::Nothing, items)];
            }
        }
        let ends_line = print.ends_line;
        let Some(channel) = channel else {
            let shows = !items.is_empty() || ends_line;
            return Ok(Vec::from_iter(
                shows.then_some(Op::Print { items, ends_line }),
            ));
        };
        self.require("show_in", span, "files")?;
        for item in items.iter_mut().filter(|_| has("every_digit")) {
            if let Value::Helper(helper, _) = item
                && helper.name == "written_number"
            {
                helper.name = "every_digit";
            }
        }
        items.insert(0, whole(channel));
        let name = if ends_line { "show_line_in" } else { "show_in" };
        Ok(vec![command(name, items)])
    }
}
