//! Checks the calls of builtins and routines against what they take.

use super::expression::has_many_digits;
use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use crate::diagnostic::counted;
use crate::dialects::builtin::{Builtin, Gives, LEFT_OUT};
use crate::dialects::rules::Characters;
use crate::source::Span;
use crate::syntax::ast;
use crate::syntax::keywords::{leading_word, strip_spelling};
use crate::syntax::names::Name;

impl Resolver<'_> {
    pub fn builtin(
        &mut self,
        builtin: Builtin,
        written: &[ast::Expr],
        span: Span,
    ) -> Resolved<Expr> {
        let mut arguments = self.builtin_arguments(builtin, written, span)?;
        let builtin = match (builtin, self.rules.display.characters) {
            (Builtin::Asc, Characters::Pc) => Builtin::PcAsc,
            (Builtin::Chr, Characters::Pc) => Builtin::PcChr,
            _ => builtin,
        };
        let real = self.rules.resolving.real;
        let ty = match builtin.row().gives {
            // VAL keeps all the digits that it is given, where the program could hold them.
            _ if builtin == Builtin::Val
                && (self.has_doubles || self.has_long_string(&arguments)) =>
            {
                Type::Double
            }
            Gives::Number | Gives::Whole | Gives::Layout | Gives::Nothing => real,
            Gives::Same => {
                self.arithmetic_type(arguments.iter().map(|a| a.ty).max().unwrap_or(real))
            }
            Gives::Integer => Type::Integer,
            Gives::Single => Type::Single,
            Gives::Double => Type::Double,
            Gives::Text => Type::Text,
        };
        // Microsoft's functions work in single precision, whatever they are given.
        use Builtin::{Atn, Cos, Exp, Log, Sin, Sqr, Tan};
        if matches!(builtin, Atn | Cos | Exp | Log | Sin | Sqr | Tan) && arguments[0].ty > real {
            arguments = vec![self.converted(arguments.remove(0), real)];
        }
        Ok(match builtin {
            Builtin::True => Expr::number(self.rules.resolving.truth, ty, span),
            Builtin::False => Expr::number(0.0, ty, span),
            Builtin::ToInteger | Builtin::ToSingle | Builtin::ToDouble => {
                self.converted(arguments.remove(0), ty)
            }
            _ => Expr {
                span,
                ty,
                kind: ExprKind::Builtin(builtin, arguments),
            },
        })
    }

    fn has_long_string(&self, arguments: &[Expr]) -> bool {
        let is_long = matches!(&arguments[0].kind, ExprKind::Text(text) if has_many_digits(text));
        is_long && self.rules.syntax.long_numerals_are_double
    }

    pub fn builtin_arguments(
        &mut self,
        builtin: Builtin,
        written: &[ast::Expr],
        span: Span,
    ) -> Resolved<Vec<Expr>> {
        let forms = builtin.row().arguments.split('|');
        let mut fitting = forms.clone().filter(|form| form.len() == written.len());
        let Some(first) = fitting.next() else {
            return self.wrong_count(forms.map(str::len).collect(), written.len(), span);
        };
        let mut arguments = Vec::with_capacity(written.len());
        for (letter, argument) in first.chars().zip(written) {
            arguments.push(match (letter, &argument.kind) {
                ('o', ast::ExprKind::Missing) => {
                    Expr::number(LEFT_OUT, self.rules.resolving.real, argument.span)
                }
                ('a' | 'w', _) => self.whole_array(argument)?,
                ('A' | 'W' | 'S', _) => self.reference(argument, letter != 'S')?,
                _ => self.value(argument)?,
            });
        }
        let misfit = |form: &str| {
            let fits = |&(letter, argument): &(char, &Expr)| {
                matches!(letter, 'w' | 'W') || argument.is_text() == matches!(letter, 's' | 'S')
            };
            form.chars().zip(&arguments).find(|pair| !fits(pair))
        };
        let last = fitting.clone().next_back().unwrap_or(first);
        if misfit(first).is_some()
            && fitting.all(|form| misfit(form).is_some())
            && let Some((letter, argument)) = misfit(last)
        {
            let due = match letter {
                's' | 'S' => "a string",
                'a' | 'A' => "an array of numbers",
                _ => "a number",
            };
            return fault(
                "type-mismatch",
                argument.span,
                format!("`{}` is not {due}", self.written(argument.span)),
            );
        }
        // `RANDOMIZE TIMER` and `RND(-TIMER)` ask for new numbers, which every run already has. A
        // seed from a clock that starts at zero would give the opposite, and defeat `--seed`.
        let is_timer = |part: &Expr| {
            matches!(
                part.kind,
                ExprKind::Builtin(Builtin::Timer | Builtin::Jiffies | Builtin::TimeText, _)
            )
        };
        if matches!(builtin, Builtin::Rnd | Builtin::Randomize)
            && arguments.iter().any(|seed| seed.contains(is_timer))
        {
            arguments.clear();
        }
        self.protect(&mut arguments);
        Ok(arguments)
    }

    fn wrong_count<T>(&self, mut counts: Vec<usize>, given: usize, span: Span) -> Resolved<T> {
        counts.sort_unstable();
        counts.dedup();
        let most = counted(counts.pop().unwrap_or_default(), "argument");
        let fewer: String = counts.iter().map(|count| format!("{count} or ")).collect();
        let text = self.listing.source.slice(span);
        let name = leading_word(strip_spelling(text, "CALL ", false).unwrap_or(text));
        fault(
            "arguments",
            span,
            format!("`{name}` takes {fewer}{most}, not {given}"),
        )
    }

    /// `a` or `a()`, where only an array will do.
    fn whole_array(&mut self, written: &ast::Expr) -> Resolved<Expr> {
        let span = written.span;
        match &written.kind {
            ast::ExprKind::Name(name, list) if list.as_ref().is_none_or(Vec::is_empty) => {
                let symbol = self.symbols.find(*name, true, span);
                Ok(Expr {
                    span,
                    ty: self.symbols.get(symbol).ty,
                    kind: ExprKind::Array(symbol),
                })
            }
            _ => fault(
                "type-mismatch",
                span,
                format!("`{}` is not a whole array", self.written(span)),
            ),
        }
    }

    /// An argument that a builtin sets.
    fn reference(&mut self, written: &ast::Expr, is_whole_array: bool) -> Resolved<Expr> {
        let span = written.span;
        let place = match written.to_place() {
            Some(place) if !is_whole_array => self.place(&place)?,
            _ => match self.whole_array(written)?.kind {
                ExprKind::Array(symbol) => Place {
                    span,
                    symbol,
                    subscripts: Vec::new(),
                },
                _ => return fault("syntax", span, "expected a variable"),
            },
        };
        self.symbols.usage(place.symbol).is_set = true;
        Ok(Expr {
            span,
            ty: self.symbols.get(place.symbol).ty,
            kind: ExprKind::Reference(Box::new(place)),
        })
    }

    /// The DEF or FUNCTION that has this name.
    pub fn function_named(&self, name: Name) -> Option<RoutineId> {
        if self.routine_names.is_empty() {
            return None;
        }
        let id = *self.routine_names.get(&self.symbols.key(name, false))?;
        self.routines[id.0 as usize].result.map(|_| id)
    }

    /// Inside a function of several lines, its name alone is the variable that holds its result.
    pub fn own_result(&mut self, function: RoutineId) -> Option<SymbolId> {
        let (current, _) = self.symbols.routine?;
        let routine = &mut self.routines[current.0 as usize];
        if routine.first != function || self.in_one_line_def {
            return None;
        }
        routine.names_result = true;
        routine.result
    }

    pub fn call_def(&mut self, name: Name, arguments: &[ast::Expr], span: Span) -> Resolved<Expr> {
        let Some(routine) = self.function_named(name) else {
            let name = leading_word(self.listing.source.slice(span));
            let looks_like_variable =
                self.rules.syntax.whole_words && arguments.is_empty() && name.len() > "FNA".len();
            let why = if looks_like_variable {
                ", and FN begins a function's name"
            } else {
                ""
            };
            return fault(
                "undefined-function",
                span,
                format!("no DEF defines `{name}`{why}"),
            );
        };
        self.call(routine, (!arguments.is_empty()).then_some(arguments), span)
    }

    pub fn call(
        &mut self,
        function: RoutineId,
        list: Option<&[ast::Expr]>,
        span: Span,
    ) -> Resolved<Expr> {
        let kind = if list.is_none()
            && let Some(result) = self.own_result(function)
        {
            ExprKind::Variable(result)
        } else {
            ExprKind::Call(
                function,
                self.routine_arguments(function, list.unwrap_or_default(), span)?,
            )
        };
        let result = self.routines[function.0 as usize].result;
        Ok(Expr {
            span,
            ty: result.map_or(self.rules.resolving.real, |result| {
                self.symbols.get(result).ty
            }),
            kind,
        })
    }

    pub fn call_sub(&mut self, name: Name, arguments: &[ast::Expr]) -> Resolved<Kind> {
        let shown = self.symbols.shown(name).to_lowercase();
        match self.routine_names.get(&self.symbols.key(name, false)) {
            None => fault(
                "undefined-function",
                self.span,
                format!("there is no SUB `{shown}`"),
            ),
            Some(_) if self.function_named(name).is_some() => fault(
                "syntax",
                self.span,
                format!("`{shown}` is a FUNCTION, so its result must be used"),
            ),
            Some(&sub) => Ok(Kind::Call(
                sub,
                self.routine_arguments(sub, arguments, self.span)?,
            )),
        }
    }

    fn routine_arguments(
        &mut self,
        routine: RoutineId,
        written: &[ast::Expr],
        span: Span,
    ) -> Resolved<Vec<Expr>> {
        let parameters = self.routines[routine.0 as usize].parameters.clone();
        if parameters.len() != written.len() {
            return self.wrong_count(vec![parameters.len()], written.len(), span);
        }
        let mut arguments = Vec::new();
        for (parameter, written) in parameters.into_iter().zip(written) {
            let Symbol { ty, is_array, .. } = *self.symbols.get(parameter);
            let argument = if is_array {
                self.whole_array(written)?
            } else {
                self.value(written)?
            };
            if argument.is_text() != (ty == Type::Text) {
                let due = [
                    "a number",
                    "a string",
                    "an array of numbers",
                    "an array of strings",
                ];
                let due = due[2 * usize::from(is_array) + usize::from(ty == Type::Text)];
                return fault(
                    "type-mismatch",
                    written.span,
                    format!("`{}` is not {due}", self.written(written.span)),
                );
            }
            if let ExprKind::Array(array) = argument.kind {
                self.symbols.usage(array).is_set = true;
            }
            arguments.push(self.converted(argument, ty));
        }
        self.protect(&mut arguments);
        Ok(arguments)
    }
}
