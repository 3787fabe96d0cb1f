//! The statements that do not jump.

use language::dialects::builtin::{Builtin, DRAWS};
use language::resolve::needs::Needs;
use language::resolve::program::{Assignment, Dim, Expr, Kind, Print, PrintItem};
use language::source::Span;

use super::expression::whole;
use super::lowerer::{Lowered, Lowerer, RETURN, command};
use super::records::{place_in, root};
use crate::code::{Op, Scope, Stmt};
use crate::graph::{Exit, Graph, Node};
use crate::value::{Effect, Type, Value};

impl Lowerer<'_> {
    /// What holds from the start, apart from the arrays and the CONSTs that are literals.
    pub fn declarations(&mut self) -> Vec<Stmt> {
        let mut stmts = Vec::new();
        for declaration in &self.basic.declarations {
            let at = declaration.statement;
            let ops = match &declaration.kind {
                Kind::Assign(steps) if !self.constants.contains_key(&steps[0].place.symbol) => {
                    self.assignments(steps)
                }
                Kind::Define(routine) => Ok(self.define(*routine)),
                Kind::Dim(arrays) => self.dim(None, arrays),
                _ => continue,
            };
            match ops {
                Ok(ops) => stmts.extend(ops.into_iter().map(|op| op.at(at))),
                Err(refusal) => self.refuse(*refusal),
            }
        }
        stmts
    }

    /// Refuses a program that needs a screen or QBasic's arithmetic, if the language has none for it.
    pub fn check_needs(&mut self) {
        let draws = |kind: &Kind| matches!(kind, Kind::Command(builtin, _) if builtin.has(DRAWS));
        let first = self
            .basic
            .statements
            .iter()
            .find(|statement| draws(&statement.kind));
        if let Some(first) =
            first.filter(|_| Needs::of(self.basic).screen && !self.job.runtime.has("Screen"))
        {
            self.refuse_for(first.span, "screen");
        }
        if self.rules.resolving.typed_arithmetic && !self.job.backend.mixes_numbers {
            let first = self.basic.statements.first();
            first
                .into_iter()
                .for_each(|first| self.refuse_for(first.span, "typed arithmetic"));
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
                    ops.push(command(".forget", [place.clone()]));
                    let bounds = array.at.and(array.bounds.as_ref());
                    let bounds = bounds
                        .map(|bounds| bounds.iter().map(|&bound| Value::int(bound)).collect());
                    ops.extend(bounds.map(|bounds| command(".dim", [place, Value::List(bounds)])));
                }
            }
        }
        ops.extend(self.restore(0));
        ops.extend(
            self.basic
                .uses(Builtin::Open)
                .then(|| command("close_files", [])),
        );
        let steps = ops
            .into_iter()
            .map(|op| op.at(None))
            .chain(declarations)
            .collect();
        vec![
            Node::new(0, Vec::new(), Exit::Goto(1)),
            Node::new(0, steps, RETURN),
        ]
    }

    pub fn assignments(&mut self, steps: &[Assignment]) -> Lowered<Vec<Op>> {
        match self.whole_records(steps)? {
            Some(ops) => Ok(ops),
            None => steps.iter().map(|step| self.assignment(step)).collect(),
        }
    }

    pub fn assignment(&mut self, step: &Assignment) -> Lowered<Op> {
        Ok(Op::store(
            self.place(&step.place)?,
            self.value(&step.value)?,
        ))
    }

    /// With no statement, it is a declaration, which is left to the array if that has its bounds.
    pub fn dim(&mut self, at: Option<usize>, arrays: &[Dim]) -> Lowered<Vec<Op>> {
        let mut ops = Vec::new();
        for Dim {
            place,
            lowest,
            keeps,
        } in arrays
        {
            if root(self.basic, place.symbol) != place.symbol {
                continue;
            }
            let variable = self.symbol(place.symbol, place.span)?;
            let array = self.program.variables[variable]
                .array
                .clone()
                .unwrap_or_default();
            let is_made = match at {
                None => array.bounds.is_some(),
                _ => array.at == at && self.uses.arrays[&place.symbol].declared.is_none(),
            };
            if is_made {
                continue;
            }
            let is_list = self.job.idiomatic && array.rank > 0;
            let lowest = self.subscripts(if is_list { &[] } else { lowest })?;
            let mut arguments = vec![
                Value::Variable(variable),
                Value::List(self.subscripts(&place.subscripts)?),
            ];
            let name = match (keeps, lowest.is_empty()) {
                (true, _) => ".preserve",
                (_, false) => ".dim_from",
                _ => ".dim",
            };
            if name != ".dim" {
                if !self.job.runtime.has(name) {
                    return self.lacks(place.span, "lower bounds or REDIM PRESERVE");
                }
                arguments.insert(1, Value::List(lowest));
            }
            ops.push(command(name, arguments));
        }
        Ok(ops)
    }

    pub fn command(&mut self, builtin: Builtin, written: &[Expr], span: Span) -> Lowered<Vec<Op>> {
        use Builtin::*;
        let mut arguments = self.values(written)?;
        let is_unsized = |value: &Value| match *value {
            Value::Variable(variable) => self.program.variables[variable]
                .array
                .as_ref()
                .is_some_and(|array| array.bounds.is_none()),
            _ => false,
        };
        let is_mat = builtin.row().helper.starts_with("mat_")
            || matches!(builtin, MatCopy | MatPrint | MatPrintPacked);
        let has_size = matches!(builtin, MatZeros | MatOnes | MatRead) && arguments.len() > 1;
        if is_mat && !has_size && self.rules.running.lists_grow && arguments.iter().any(is_unsized)
        {
            return self.unsupported(span, "the array needs a DIM with constant bounds");
        }
        match (builtin, &arguments[..]) {
            (Blank | Erase, _)
                if place_in(&written[0]).is_some_and(|(id, _)| root(self.basic, id) != id) =>
            {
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
                    MatRead if ty == Type::Text => (".fill_from", Value::Named("read_text")),
                    MatRead => (".fill_from", Value::Named("read_number")),
                    MatOnes => (".fill", Value::Number(1.0, ty)),
                    _ => (".fill", Value::zero(ty)),
                };
                let mut ops = vec![command(method, [all.clone(), source])];
                if has_size {
                    let bounds = Value::List(bounds.into_iter().map(whole).collect());
                    ops.insert(0, command(".resize", [all, bounds]));
                }
                Ok(ops)
            }
            _ => Ok(vec![Op::Do(self.builtin(
                builtin,
                arguments,
                Type::Nothing,
                span,
            )?)]),
        }
    }

    pub fn print(&mut self, print: &Print, span: Span) -> Lowered<Vec<Op>> {
        let channel = print
            .channel
            .as_ref()
            .map(|channel| self.value(channel))
            .transpose()?;
        let format = print
            .format
            .as_ref()
            .map(|format| self.value(format))
            .transpose()?;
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
            if !has("using") {
                return self.lacks(span, "PRINT USING of this kind");
            }
            items = vec![Value::helper(
                "using",
                Type::Text,
                Effect::Fails,
                [format, Value::List(items)],
            )];
            if has("by_letter") && self.job.runtime.is_on("MOVES_STRINGS_DOWN") {
                items = vec![Value::action("by_letter", Type::Nothing, items)];
            }
        }
        let ends_line = print.ends_line;
        Ok(match channel {
            Some(_) if !has("show_in") => return self.lacks(span, "files"),
            Some(channel) => {
                items.insert(0, whole(channel));
                for item in items.iter_mut().filter(|_| has("every_digit")) {
                    if let Value::Helper(helper, _) = item
                        && helper.name == "written_number"
                    {
                        helper.name = "every_digit";
                    }
                }
                vec![command(
                    if ends_line { "show_line_in" } else { "show_in" },
                    items,
                )]
            }
            None if items.is_empty() && !ends_line => Vec::new(),
            None => vec![Op::Print { items, ends_line }],
        })
    }
}
