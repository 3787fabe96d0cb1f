//! Checks the calls of builtins and routines against what they take.

use super::expression::has_many_digits;
use super::program::*;
use super::resolver::{Resolved, Resolver, fault};
use crate::diagnostic::{Cause, counted};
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
        use Builtin::{Atn, Cos, Exp, Log, Sin, Sqr, Tan};
        if let Some(size) = self.length_in_bytes(builtin, written)? {
            return Ok(Expr::number(
                size.into(),
                self.count_type().max(Type::Long),
                span,
            ));
        }
        let mut arguments = self.builtin_arguments(builtin, written, span)?;
        let typed = self.rules.resolving.typed_arithmetic;
        match builtin {
            Builtin::Abs
            | Builtin::Fix
            | Builtin::Int
            | Atn
            | Cos
            | Exp
            | Log
            | Sin
            | Sqr
            | Tan
                if typed =>
            {
                return Ok(self.typed_function(builtin, arguments.remove(0), span));
            }
            Builtin::Str | Builtin::Written => arguments = vec![self.shown(arguments.remove(0))],
            // An integer has only 16 bits to show.
            Builtin::Hex | Builtin::Oct
                if arguments[0].ty == Type::Integer && self.rules.syntax.declarations =>
            {
                let mask = Expr::number(u16::MAX.into(), Type::Long, span);
                arguments = vec![Expr {
                    ty: Type::Long,
                    ..Expr::joined(Operator::And, arguments.remove(0), mask)
                }];
            }
            _ => {}
        }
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
            _ if matches!(
                builtin,
                Builtin::ToLong | Builtin::Cvl | Builtin::NextPosition
            ) =>
            {
                Type::Long
            }
            _ if typed && builtin == Builtin::Val => Type::Double,
            _ if typed
                && matches!(
                    builtin,
                    Builtin::Lof | Builtin::Loc | Builtin::Free | Builtin::ErrorLine
                ) =>
            {
                Type::Long
            }
            Gives::Whole => self.count_type(),
            Gives::Number | Gives::Layout | Gives::Nothing => real,
            Gives::Same => {
                self.arithmetic_type(arguments.iter().map(|a| a.ty).max().unwrap_or(real))
            }
            Gives::Integer => Type::Integer,
            Gives::Single => Type::Single,
            Gives::Double => Type::Double,
            Gives::Text => Type::Text,
        };
        // Microsoft's functions work in single precision, whatever they are given.

        if matches!(builtin, Atn | Cos | Exp | Log | Sin | Sqr | Tan) && arguments[0].ty > real {
            arguments = vec![self.converted(arguments.remove(0), real)];
        }
        Ok(match builtin {
            Builtin::True => Expr::number(self.rules.resolving.truth, ty, span),
            Builtin::False => Expr::number(0.0, ty, span),
            Builtin::ToInteger | Builtin::ToLong | Builtin::ToSingle | Builtin::ToDouble => {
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

    /// LEN of a record or of a variable that holds a number.
    fn length_in_bytes(
        &mut self,
        builtin: Builtin,
        written: &[ast::Expr],
    ) -> Resolved<Option<u32>> {
        let (Builtin::Len, [only], true) = (builtin, written, self.rules.syntax.declarations)
        else {
            return Ok(None);
        };
        let ast::ExprKind::Name(name, list) = &only.kind else {
            return Ok(None);
        };
        if let Some((_, leaves)) = self.whole_record(*name, list.is_some(), only.span)? {
            return self.size_of(&leaves).map_or_else(
                || {
                    fault(
                        Cause::TypeMismatch,
                        only.span,
                        "this record holds a string of any length, so it has no size",
                    )
                },
                |size| Ok(Some(size)),
            );
        }
        if !self.rules.resolving.typed_arithmetic || self.function_named(*name).is_some() {
            return Ok(None);
        }
        let symbol = self.variable(*name, list.is_some(), only.span)?;
        Ok(self.symbols.get(symbol).ty.bytes().map(u32::from))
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
                Cause::TypeMismatch,
                argument.span,
                format!("`{}` is not {due}", self.written(argument.span)),
            );
        }
        // `RANDOMIZE TIMER` and `RND(-TIMER)` ask for new numbers, which every run already has. A
        // seed from a clock that starts at zero would give the opposite, and defeat `--seed`.
        let is_timer = |part: &Expr| {
            matches!(
                part.kind,
                ExprKind::Builtin(
                    Builtin::Timer | Builtin::PcTimer | Builtin::Jiffies | Builtin::TimeText,
                    _
                )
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
            Cause::Arguments,
            span,
            format!("`{name}` takes {fewer}{most}, not {given}"),
        )
    }

    /// `a` or `a()`, where only an array will do: its leaves, and their TYPE if it holds records.
    pub fn array_leaves(
        &mut self,
        written: &ast::Expr,
    ) -> Resolved<(Option<RecordTypeId>, Vec<SymbolId>)> {
        let span = written.span;
        match &written.kind {
            ast::ExprKind::Name(name, list) if list.as_ref().is_none_or(Vec::is_empty) => {
                match self.whole_record(*name, true, span)? {
                    Some((ty, leaves)) => Ok((Some(ty), leaves)),
                    None => Ok((None, vec![self.variable(*name, true, span)?])),
                }
            }
            _ => fault(
                Cause::TypeMismatch,
                span,
                format!("`{}` is not a whole array", self.written(span)),
            ),
        }
    }

    /// An array as a builtin takes it. The leaves of a record all have the same bounds.
    fn whole_array(&mut self, written: &ast::Expr) -> Resolved<Expr> {
        let (_, leaves) = self.array_leaves(written)?;
        Ok(self.array(leaves[0], written.span))
    }

    pub fn array(&self, symbol: SymbolId, span: Span) -> Expr {
        Expr {
            span,
            ty: self.symbols.get(symbol).ty,
            kind: ExprKind::Array(symbol),
        }
    }

    /// A whole array that a builtin sets.
    pub fn set_array(&self, symbol: SymbolId, span: Span) -> Expr {
        self.reference_to(Place {
            span,
            symbol,
            subscripts: Vec::new(),
        })
    }

    fn reference_to(&self, place: Place) -> Expr {
        Expr {
            span: place.span,
            ty: self.symbols.get(place.symbol).ty,
            kind: ExprKind::Reference(Box::new(place)),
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
                _ => return fault(Cause::Syntax, span, "expected a variable"),
            },
        };
        self.symbols.usage(place.symbol).is_set = true;
        Ok(self.reference_to(place))
    }

    pub fn routine_named(&self, name: Name) -> Option<RoutineId> {
        if self.routine_names.is_empty() {
            return None;
        }
        let key = self.symbols.key(name, false);
        let by_stem = || {
            self.procedure_stems
                .get(&key.stem)
                .filter(|_| !self.symbols.has_suffix(name))
        };
        self.routine_names.get(&key).or_else(by_stem).copied()
    }

    /// The DEF or FUNCTION that has this name.
    pub fn function_named(&self, name: Name) -> Option<RoutineId> {
        self.routine_named(name)
            .filter(|id| self.routines[id.0 as usize].result.is_some())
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
                Cause::UndefinedFunction,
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
        match self.routine_named(name) {
            None => fault(
                Cause::UndefinedFunction,
                self.span,
                format!("there is no SUB `{shown}`"),
            ),
            Some(_) if self.function_named(name).is_some() => fault(
                Cause::Syntax,
                self.span,
                format!("`{shown}` is a FUNCTION, so its result must be used"),
            ),
            Some(sub) => Ok(Kind::Call(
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
        let parameters = self.written_parameters(routine);
        if parameters.len() != written.len() {
            return self.wrong_count(vec![parameters.len()], written.len(), span);
        }
        let mut arguments = Vec::new();
        for (leaves, written) in parameters.iter().zip(written) {
            let parameter = self.symbols.get(leaves[0]).clone();
            let record = parameter
                .record
                .map(|id| self.symbols.records[id.0 as usize].ty);
            match record {
                _ if parameter.is_array => {
                    arguments.extend(self.array_argument(parameter.ty, record, written)?)
                }
                Some(ty) => arguments.extend(self.record_argument(ty, written)?),
                None => arguments.push(self.argument(&parameter, written)?),
            }
        }
        // The subscripts of a reference are evaluated in their turn, like any argument.
        let mut operands = Vec::new();
        for argument in &mut arguments {
            match argument {
                Expr {
                    kind: ExprKind::Reference(place),
                    ..
                } => operands.extend(&mut place.subscripts),
                value => operands.push(value),
            }
        }
        self.protect(operands);
        Ok(arguments)
    }

    fn argument(&mut self, parameter: &Symbol, written: &ast::Expr) -> Resolved<Expr> {
        let value = self.value(written)?;
        if value.is_text() != (parameter.ty == Type::Text) {
            return self.misfit(
                written.span,
                if value.is_text() {
                    "a number"
                } else {
                    "a string"
                },
            );
        }
        // Brackets of its own make it a copy.
        let is_name = matches!(written.kind, ast::ExprKind::Name(..))
            && !self.listing.source.slice(written.span).starts_with('(');
        let read = match &value.kind {
            ExprKind::Builtin(Builtin::Fit, parts) => &parts[0],
            _ => &value,
        };
        let (symbol, subscripts) = match &read.kind {
            ExprKind::Variable(symbol)
                if is_name
                    && parameter.by_reference
                    && self.symbols.get(*symbol).scope != Scope::Constant =>
            {
                (*symbol, Vec::new())
            }
            ExprKind::Element(symbol, subscripts) if is_name && parameter.by_reference => {
                (*symbol, subscripts.clone())
            }
            _ => return Ok(self.converted(value, parameter.ty)),
        };
        if value.ty != parameter.ty {
            return self.misfit(
                written.span,
                &format!(
                    "{}, so it cannot be passed by reference; put it in brackets to pass a copy",
                    parameter.ty.described()
                ),
            );
        }
        self.symbols.usage(symbol).is_set = true;
        Ok(self.reference_to(Place {
            span: written.span,
            symbol,
            subscripts,
        }))
    }

    fn record_argument(&mut self, ty: RecordTypeId, written: &ast::Expr) -> Resolved<Vec<Expr>> {
        let mut leaves = self.record_like(ty, written)?;
        for leaf in &mut leaves[1..] {
            leaf.subscripts.clear();
        }
        Ok(leaves
            .into_iter()
            .map(|leaf| self.reference_to(leaf))
            .collect())
    }

    fn array_argument(
        &mut self,
        ty: Type,
        record: Option<RecordTypeId>,
        written: &ast::Expr,
    ) -> Resolved<Vec<Expr>> {
        let (span, (found, leaves)) = (written.span, self.array_leaves(written)?);
        let own = self.symbols.get(leaves[0]).ty;
        match record {
            Some(ty) if found != record => return self.not_of_type(ty, true, span),
            None if found.is_some() || (own == Type::Text) != (ty == Type::Text) => {
                return self.misfit(
                    span,
                    if ty == Type::Text {
                        "an array of strings"
                    } else {
                        "an array of numbers"
                    },
                );
            }
            None if own != ty => {
                return self.misfit(
                    span,
                    &format!("an array in which each is {}", ty.described()),
                );
            }
            _ => {}
        }
        leaves
            .iter()
            .for_each(|&leaf| self.symbols.usage(leaf).is_set = true);
        Ok(leaves
            .into_iter()
            .map(|leaf| self.array(leaf, span))
            .collect())
    }

    fn misfit<T>(&self, span: Span, expected: &str) -> Resolved<T> {
        fault(
            Cause::TypeMismatch,
            span,
            format!("`{}` is not {expected}", self.written(span)),
        )
    }
}
