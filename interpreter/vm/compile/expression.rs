//! Compiles expressions.

use language::dialects::builtin::Gives;
use language::resolve::program::{Expr, ExprKind, Operator, RoutineId, Scope, Type};
use language::source::Span;

use super::code::{CallSite, List, Op, Operand, Referent, Reg};
use super::compiler::Compiler;
use super::registers::Mark;

/// A function of one line with no more nodes than this is compiled where it is called.
const INLINE_NODES: usize = 40;

impl<'a> Compiler<'a> {
    /// Where the value of `expr` is: in a variable, a constant or a new temporary.
    pub fn value(&mut self, expr: &Expr) -> Operand {
        self.evaluate(expr, None)
    }

    pub fn number(&mut self, expr: &Expr) -> Reg {
        self.value(expr).reg()
    }

    /// As `value`, for something that may print it.
    pub fn printable(&mut self, expr: &Expr) -> Operand {
        match self.value(expr) {
            Operand::Number(register)
                if expr.ty > self.program.rules.resolving.real || expr.ty == Type::Long =>
            {
                Operand::Double(register)
            }
            operand => operand,
        }
    }

    /// Only the last instruction writes `to`, so it may be a variable that `expr` reads.
    pub fn value_into(&mut self, expr: &Expr, to: Operand) {
        let from = self.evaluate(expr, Some(to));
        if from != to {
            self.emit(Op::Move { to, from }, expr.span);
        }
    }

    pub fn values(&mut self, list: &[Expr]) -> List {
        let operands: Vec<Operand> = list.iter().map(|expr| self.value(expr)).collect();
        self.list(&operands)
    }

    /// The arguments of a builtin. An element that it sets is the array and then the subscripts.
    pub fn arguments<'e>(&mut self, list: impl IntoIterator<Item = &'e Expr>) -> List {
        let mut operands = Vec::new();
        for expr in list {
            operands.push(self.printable(expr));
            if let ExprKind::Reference(place) = &expr.kind {
                operands.extend(
                    place
                        .subscripts
                        .iter()
                        .map(|subscript| self.value(subscript)),
                );
            }
        }
        self.list(&operands)
    }

    pub fn constant(&mut self, value: f64, span: Span) -> Reg {
        self.registers.constant(value).unwrap_or_else(|| {
            let to = self.registers.temporary(false).reg();
            self.emit(
                Op::Load {
                    to,
                    constant: self.code.far_constants.len() as u32,
                },
                span,
            );
            self.code.far_constants.push(value);
            to
        })
    }

    fn evaluate(&mut self, expr: &Expr, wanted: Option<Operand>) -> Operand {
        use ExprKind::*;
        let (mark, span) = (self.registers.mark(), expr.span);
        match &expr.kind {
            Number(value) if expr.ty == Type::Single => {
                Operand::Number(self.constant((*value as f32).into(), span))
            }
            Number(value) => Operand::Number(self.constant(*value, span)),
            Text(text) => Operand::Text(self.registers.text_constant(text)),
            Error => Operand::Number(self.constant(0.0, span)),
            Variable(symbol) | Array(symbol) => match self.depth(*symbol) {
                Some(depth) => {
                    let to = self.result(expr.is_text(), mark, wanted);
                    self.emit(Op::Fetch { to, depth }, span);
                    to
                }
                None => self.variable(*symbol),
            },
            Reference(place) => self.variable(place.symbol),
            Convert(inner)
                if inner.ty < expr.ty && (inner.ty, expr.ty) != (Type::Long, Type::Single) =>
            {
                self.evaluate(inner, wanted)
            }
            Convert(inner) => {
                let a = self.number(inner);
                self.convert(a, expr, mark, wanted)
            }
            Copy(inner) => self.copy(inner),
            Binary(Operator::AndAlso | Operator::OrElse, ..) => self.truth_by_branching(expr),
            Call(routine, arguments) => self.call(*routine, arguments, wanted, span),
            Datum | Reply | Binary(..) | Builtin(..)
                if self.code.is_wide && expr.ty == Type::Single =>
            {
                let a = self.operation(expr, None).reg();
                self.convert(a, expr, mark, wanted)
            }
            Datum | Reply | Binary(..) | Builtin(..) | Element(..) | Negate(_) | Not(_)
            | Compare(..) => self.operation(expr, wanted),
        }
    }

    /// Where a result goes. It is chosen after the operands, whose temporaries it may reuse.
    fn result(&mut self, is_text: bool, mark: Mark, wanted: Option<Operand>) -> Operand {
        self.registers.release(mark);
        wanted.unwrap_or_else(|| self.registers.temporary(is_text))
    }

    fn convert(&mut self, a: Reg, expr: &Expr, mark: Mark, wanted: Option<Operand>) -> Operand {
        let to = self.result(false, mark, wanted);
        self.emit(
            Op::Convert {
                ty: expr.ty,
                to: to.reg(),
                a,
            },
            expr.span,
        );
        to
    }

    /// An expression that is its operands and then one instruction.
    fn operation(&mut self, expr: &Expr, wanted: Option<Operand>) -> Operand {
        let (mark, span) = (self.registers.mark(), expr.span);
        let result = |compiler: &mut Self| compiler.result(expr.is_text(), mark, wanted);
        let (op, to) = match &expr.kind {
            &ExprKind::Element(array, ref subscripts) => {
                let (subscripts, to) = (self.values(subscripts), result(self));
                (
                    Op::Get {
                        to,
                        array,
                        subscripts,
                    },
                    to,
                )
            }
            ExprKind::Negate(inner) => {
                let (a, to) = (self.number(inner), result(self));
                (Op::Negate { to: to.reg(), a }, to)
            }
            ExprKind::Not(inner) => {
                let (a, to) = (self.number(inner), result(self));
                (Op::Not { to: to.reg(), a }, to)
            }
            ExprKind::Binary(_, left, right) if expr.is_text() => {
                let (a, b, to) = (
                    self.value(left).slot(),
                    self.value(right).slot(),
                    result(self),
                );
                (
                    Op::Join {
                        to: to.slot(),
                        a,
                        b,
                    },
                    to,
                )
            }
            ExprKind::Binary(operator, left, right) => {
                let (a, (operator, b), to) = (
                    self.number(left),
                    self.right_side(*operator, right, expr),
                    result(self),
                );
                (
                    Op::Arithmetic {
                        operator,
                        to: to.reg(),
                        a,
                        b,
                    },
                    to,
                )
            }
            &ExprKind::Compare(relation, ref left, ref right) => {
                match (self.compared(left, right, span), result(self)) {
                    ((Operand::Text(a), b), to) => (
                        Op::CompareTexts {
                            relation,
                            to: to.reg(),
                            a,
                            b: b.slot(),
                        },
                        to,
                    ),
                    ((a, b), to) => (
                        Op::Compare {
                            relation,
                            to: to.reg(),
                            a: a.reg(),
                            b: b.reg(),
                        },
                        to,
                    ),
                }
            }
            &ExprKind::Builtin(builtin, ref arguments) => {
                // Only a builtin that gives a string can show a double's digits.
                let is_plain = builtin.row().gives != Gives::Text
                    && builtin != language::dialects::builtin::Builtin::Near;
                let arguments = if is_plain {
                    self.values(arguments)
                } else {
                    self.arguments(arguments)
                };
                let to = result(self);
                (
                    Op::Builtin {
                        builtin,
                        to,
                        arguments,
                    },
                    to,
                )
            }
            ExprKind::Datum => {
                let to = result(self);
                (Op::Read(to), to)
            }
            _ => {
                let (to, otherwise) = (result(self), self.onward(self.index + 1));
                (Op::Take { to, otherwise }, to)
            }
        };
        self.emit(op, span);
        to
    }

    /// The right operand of `whole`, and the cheapest operator that gives the same result.
    fn right_side(&mut self, operator: Operator, right: &Expr, whole: &Expr) -> (Operator, Reg) {
        match (operator, right.constant()) {
            // `I-1` is exactly `I+(-1)`, which needs no check for overflow.
            (Operator::Subtract, Some(value)) => (
                Operator::Add,
                self.number(&Expr::number(-value, right.ty, right.span)),
            ),
            // `I/2` is exactly `I*0.5`, which takes a third of the time.
            (Operator::Divide, Some(value))
                if value == f64::from(value as u32) && (value as u32).is_power_of_two() =>
            {
                (
                    Operator::Multiply,
                    self.number(&Expr::number(1.0 / value, right.ty, right.span)),
                )
            }
            // Of two truth values, AND is the one nearer to zero, and needs no integers.
            (Operator::And | Operator::Or, _) if whole.is_truth() => {
                let takes_greater =
                    (operator == Operator::And) == (self.program.rules.resolving.truth < 0.0);
                (
                    if takes_greater {
                        Operator::Max
                    } else {
                        Operator::Min
                    },
                    self.number(right),
                )
            }
            _ => (operator, self.number(right)),
        }
    }

    fn truth_by_branching(&mut self, expr: &Expr) -> Operand {
        let (to, past) = (self.registers.temporary(false), self.new_label());
        self.value_into(&Expr::number(0.0, expr.ty, expr.span), to);
        self.branch(expr, false, past);
        self.value_into(
            &Expr::number(self.program.rules.resolving.truth, expr.ty, expr.span),
            to,
        );
        self.place(past);
        to
    }

    pub fn call(
        &mut self,
        routine: RoutineId,
        arguments: &[Expr],
        wanted: Option<Operand>,
        span: Span,
    ) -> Operand {
        if let Some(body) = self.inlinable(routine, &mut { INLINE_NODES }) {
            return self.inline(routine, body, arguments, span);
        }
        let (mark, mut live) = (self.registers.mark(), self.registers.live());
        let (arguments, referents, copies) = self.pass(routine, arguments, &mut live);
        let (live, result) = (
            self.list(&live),
            self.code.routines[routine.0 as usize].result,
        );
        let mark = if copies.is_empty() {
            mark
        } else {
            self.registers.mark()
        };
        let to = self.result(matches!(result, Some(Operand::Text(_))), mark, wanted);
        self.emit(Op::Call(self.code.calls.len() as u32), span);
        self.code.calls.push(CallSite {
            routine,
            arguments,
            referents,
            live,
            to,
        });
        copies.into_iter().rev().for_each(|op| self.emit(op, span));
        to
    }

    /// Evaluates the arguments of a call. It gives those passed by value, those passed by
    /// reference, and the instructions that copy elements back, in a dialect that copies them.
    fn pass(
        &mut self,
        routine: RoutineId,
        arguments: &[Expr],
        live: &mut Vec<Operand>,
    ) -> (List, Vec<Referent>, Vec<Op>) {
        let (program, mut subscripts) = (self.program, List::default());
        let (mut values, mut referents, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        let mut lend = |operand: Operand| {
            let known = live.iter().position(|&lent| lent == operand);
            Referent::Lent(known.unwrap_or_else(|| {
                live.push(operand);
                live.len() - 1
            }))
        };
        for (&parameter, argument) in program.routine(routine).parameters.iter().zip(arguments) {
            if !program.symbol(parameter).by_reference {
                values.push(self.value(argument));
                continue;
            }
            let ExprKind::Reference(place) = &argument.kind else {
                referents.push(lend(self.copy(argument)));
                continue;
            };
            let (array, symbol) = (place.symbol, program.symbol(place.symbol));
            let is_copied = program.rules.running.copies_elements && self.registers.has_room();
            if is_copied && !place.subscripts.is_empty() {
                // The call must keep the subscripts for the copy back.
                let kept = Vec::from_iter(place.subscripts.iter().map(|it| self.copy(it)));
                kept.iter().for_each(|&subscript| _ = lend(subscript));
                subscripts = self.list(&kept);
            } else if !place.subscripts.is_empty() {
                subscripts = self.values(&place.subscripts);
            }
            referents.push(match self.depth(place.symbol) {
                Some(depth) => Referent::Passed(depth),
                None if symbol.is_array && is_copied => {
                    let to = self.registers.temporary(argument.is_text());
                    self.emit(
                        Op::Get {
                            to,
                            array,
                            subscripts,
                        },
                        place.span,
                    );
                    copies.push(Op::Set {
                        from: to,
                        array,
                        subscripts,
                    });
                    lend(to)
                }
                None if symbol.is_array => Referent::Element(array, subscripts),
                None if symbol.scope == Scope::Global => Referent::Global(place.symbol),
                None => lend(self.variable(place.symbol)),
            });
        }
        (self.list(&values), referents, copies)
    }

    /// The value in a temporary of its own, which may be read more than once.
    pub fn copy(&mut self, expr: &Expr) -> Operand {
        let to = self.registers.temporary(expr.is_text());
        self.value_into(expr, to);
        self.keep_result();
        to
    }

    /// The body of a function with one meaning, if it and all that it calls fit in `room` nodes.
    fn inlinable(&self, id: RoutineId, room: &mut usize) -> Option<&'a Expr> {
        let routine = self.program.routine(id);
        let (body, mut fits) = (routine.value.as_ref()?, !routine.has_namesakes);
        body.walk(&mut |expr| {
            *room = room.saturating_sub(1);
            fits &= *room > 0;
            if fits && let ExprKind::Call(inner, _) = expr.kind {
                fits = self.inlinable(inner, room).is_some();
            }
        });
        fits.then_some(body)
    }

    fn inline(&mut self, id: RoutineId, body: &Expr, arguments: &[Expr], span: Span) -> Operand {
        let (routine, to) = (
            self.program.routine(id),
            self.registers.temporary(body.is_text()),
        );
        let (mark, outer_bindings, outer_span) =
            (self.registers.mark(), self.bindings.len(), self.call_span);
        let mut values = Vec::new();
        for argument in arguments {
            values.push(self.value(argument));
            self.keep_result();
        }
        if routine.is_late_bound {
            self.emit(Op::Require(id), span);
        }
        let parameters = routine
            .parameters
            .iter()
            .map(|&own| self.program.symbol(own).hides.unwrap_or(own));
        self.bindings.extend(parameters.zip(values));
        self.call_span = outer_span.or(Some(span));
        self.value_into(body, to);
        self.call_span = outer_span;
        self.bindings.truncate(outer_bindings);
        self.registers.release(mark);
        to
    }
}
