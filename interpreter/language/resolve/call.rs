//! Checks the calls of builtins and routines against what they take.

use super::expression::has_many_digits;
use super::program::*;
use super::typed_arithmetic::widest;
use super::{Resolved, Resolver, fault};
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
        use Builtin::*;
        let (real, is_typed) = (self.real(), self.rules.resolving.typed_arithmetic);
        if let (Len, [only], true) = (builtin, written, self.rules.syntax.declarations)
            && let Some(size) = self.length_in_bytes(only)?
        {
            return Ok(Expr::number(size.into(), self.whole_type(Type::Long), span));
        }
        let mut arguments = self.builtin_arguments(builtin, written, span)?;
        let given = arguments.iter().map(|it| it.ty).max().unwrap_or(real);
        let is_float = matches!(builtin, Atn | Cos | Exp | Log | Sin | Sqr | Tan);
        let ty = match (builtin, builtin.row().gives) {
            (Val, _) if self.keeps_digits(&arguments[0]) => Type::Double,
            (ToLong | Cvl | NextPosition, _) => Type::Long,
            (Lof | Loc | Free | ErrorLine, _) => self.whole_type(Type::Long),
            _ if is_float && is_typed => widest(given, real),
            (_, Gives::Whole) => self.whole_type(Type::Integer),
            (_, Gives::Number | Gives::Layout | Gives::Nothing) => real,
            (_, Gives::Same) => self.arithmetic_type(given),
            (_, Gives::Integer) => Type::Integer,
            (_, Gives::Single) => Type::Single,
            (_, Gives::Double) => Type::Double,
            (_, Gives::Text) => Type::Text,
        };
        let is_pc = self.rules.display.characters == Characters::Pc;
        let of = |builtin, argument, ty| Expr::builtin(builtin, vec![argument], ty, span);
        let mut first = || arguments.remove(0);
        Ok(match builtin {
            True => Expr::number(self.rules.resolving.truth, ty, span),
            False => Expr::number(0.0, ty, span),
            ToInteger | ToLong | ToSingle | ToDouble => self.converted(first(), ty),
            Str | Written => of(builtin, self.shown(first()), ty),
            Asc if is_pc => of(PcAsc, first(), ty),
            Chr if is_pc => of(PcChr, first(), ty),
            // An integer has only 16 bits to show.
            Hex | Oct if given == Type::Integer && self.rules.syntax.declarations => {
                let mask = Expr::number(u16::MAX.into(), Type::Long, span);
                let mut bits = Expr::joined(Operator::And, first(), mask);
                bits.ty = Type::Long;
                of(builtin, bits, ty)
            }
            _ if is_typed && (is_float || matches!(builtin, Abs | Fix | Int)) => {
                let argument = self.converted(first(), Type::Double);
                self.converted(of(builtin, argument, Type::Double), ty)
            }
            // Microsoft's functions work in single precision, whatever they are given.
            _ if is_float && given > real => of(builtin, self.converted(first(), real), ty),
            _ => Expr::builtin(builtin, arguments, ty, span),
        })
    }

    /// VAL keeps all the digits that it is given, where the program could hold them.
    fn keeps_digits(&self, argument: &Expr) -> bool {
        let is_long = matches!(&argument.kind, ExprKind::Text(text) if has_many_digits(text));
        self.ahead.has_doubles
            || self.rules.resolving.typed_arithmetic
            || (is_long && self.rules.syntax.long_numerals_are_double)
    }

    /// LEN of a record or of a variable that holds a number.
    fn length_in_bytes(&mut self, written: &ast::Expr) -> Resolved<Option<u32>> {
        let (ast::ExprKind::Name(name, list), span) = (&written.kind, written.span) else {
            return Ok(None);
        };
        if let Some((_, leaves)) = self.whole_record(*name, list.is_some(), span)? {
            let message = "this record holds a string of any length, so it has no size";
            let size = self.size_of(&leaves).map(Some);
            return size.map_or_else(|| fault(Cause::TypeMismatch, span, message), Ok);
        }
        if !self.rules.resolving.typed_arithmetic || self.function_named(*name).is_some() {
            return Ok(None);
        }
        let symbol = self.variable(*name, list.is_some(), span)?;
        Ok(self.ty(symbol).bytes().map(u32::from))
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
                ('o', ast::ExprKind::Missing) => Expr::number(LEFT_OUT, self.real(), argument.span),
                // The leaves of a record all have the same bounds, so the first stands for them.
                ('a' | 'w', _) => {
                    let (_, leaves) = self.array_leaves(argument)?;
                    self.array(leaves[0], argument.span)
                }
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
            let expected = match letter {
                's' | 'S' => "a string",
                'a' | 'A' => "an array of numbers",
                _ => "a number",
            };
            return self.is_not(argument.span, expected);
        }
        // `RANDOMIZE TIMER` and `RND(-TIMER)` ask for new numbers, which every run already has. A
        // seed from a clock that starts at zero would give the opposite, and defeat `--seed`.
        use Builtin::{Jiffies, PcTimer, Randomize, Rnd, TimeText, Timer};
        let is_timer = |part: &Expr| {
            matches!(
                part.kind,
                ExprKind::Builtin(Timer | PcTimer | Jiffies | TimeText, _)
            )
        };
        if matches!(builtin, Rnd | Randomize)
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
        let text = self.text(span);
        let name = leading_word(strip_spelling(text, "CALL ", false).unwrap_or(text));
        let message = format!("`{name}` takes {fewer}{most}, not {given}");
        fault(Cause::Arguments, span, message)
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
            _ => self.is_not(span, "a whole array"),
        }
    }

    pub fn array(&self, symbol: SymbolId, span: Span) -> Expr {
        Expr::new(ExprKind::Array(symbol), self.ty(symbol), span)
    }

    pub fn reference_to(&self, place: Place) -> Expr {
        let (ty, span) = (self.ty(place.symbol), place.span);
        Expr::new(ExprKind::Reference(Box::new(place)), ty, span)
    }

    /// An argument that a builtin sets.
    fn reference(&mut self, written: &ast::Expr, is_whole_array: bool) -> Resolved<Expr> {
        let place = match written.to_place() {
            Some(place) if !is_whole_array => self.place(&place)?,
            _ => Place::whole(self.array_leaves(written)?.1[0], written.span),
        };
        self.symbols.usage(place.symbol).is_set = true;
        Ok(self.reference_to(place))
    }

    pub fn routine_named(&self, name: Name) -> Option<RoutineId> {
        let key = self.symbols.key(name, false);
        let by_stem = self.ahead.procedure_stems.get(&key.stem);
        let by_stem = by_stem.filter(|_| !self.symbols.has_suffix(name));
        self.ahead.routines.get(&key).or(by_stem).copied()
    }

    /// The DEF or FUNCTION that has this name.
    pub fn function_named(&self, name: Name) -> Option<RoutineId> {
        self.routine_named(name)
            .filter(|&id| self.routine(id).result.is_some())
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
        if let Some(routine) = self.function_named(name) {
            return self.call(routine, (!arguments.is_empty()).then_some(arguments), span);
        }
        let name = leading_word(self.text(span));
        let mut message = format!("no DEF defines `{name}`");
        if self.rules.syntax.whole_words && arguments.is_empty() && name.len() > "FNA".len() {
            message += ", and FN begins a function's name";
        }
        fault(Cause::UndefinedFunction, span, message)
    }

    pub fn call(
        &mut self,
        id: RoutineId,
        list: Option<&[ast::Expr]>,
        span: Span,
    ) -> Resolved<Expr> {
        if list.is_none()
            && let Some(result) = self.own_result(id)
        {
            return Ok(self.read_of(&Place::whole(result, span)));
        }
        let arguments = self.routine_arguments(id, list.unwrap_or_default(), span)?;
        let ty = self
            .routine(id)
            .result
            .map_or(self.real(), |it| self.ty(it));
        Ok(Expr::new(ExprKind::Call(id, arguments), ty, span))
    }

    pub fn call_sub(&mut self, name: Name, arguments: &[ast::Expr]) -> Resolved<Kind> {
        let (shown, span) = (self.symbols.shown(name).to_lowercase(), self.span);
        let Some(id) = self.routine_named(name) else {
            return fault(
                Cause::UndefinedFunction,
                span,
                format!("there is no SUB `{shown}`"),
            );
        };
        if self.routine(id).result.is_some() {
            let message = format!("`{shown}` is a FUNCTION, so its result must be used");
            return fault(Cause::Syntax, span, message);
        }
        Ok(Kind::Call(id, self.routine_arguments(id, arguments, span)?))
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
            let type_of = |id: RecordId| self.symbols.records[id.0 as usize].ty;
            arguments.extend(match parameter.record.map(type_of) {
                record if parameter.is_array => {
                    self.array_argument(parameter.ty, record, written)?
                }
                Some(ty) => self.record_argument(ty, written)?,
                None => vec![self.argument(&parameter, written)?],
            });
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
        let (value, span) = (self.value(written)?, written.span);
        if value.is_text() != (parameter.ty == Type::Text) {
            return self.is_not(
                span,
                if value.is_text() {
                    "a number"
                } else {
                    "a string"
                },
            );
        }
        // Brackets of its own make it a copy.
        let is_name =
            matches!(written.kind, ast::ExprKind::Name(..)) && !self.text(span).starts_with('(');
        let read = match &value.kind {
            ExprKind::Builtin(Builtin::Fit, parts) => &parts[0],
            _ => &value,
        };
        let is_constant = |symbol| self.symbols.get(symbol).scope == Scope::Constant;
        let place = match &read.kind {
            ExprKind::Variable(symbol) if !is_constant(*symbol) => Some((*symbol, &[][..])),
            ExprKind::Element(symbol, subscripts) => Some((*symbol, &subscripts[..])),
            _ => None,
        };
        let Some((symbol, subscripts)) = place.filter(|_| is_name && parameter.by_reference) else {
            return Ok(self.converted(value, parameter.ty));
        };
        if value.ty != parameter.ty {
            let why = "so it cannot be passed by reference; put it in brackets to pass a copy";
            return self.is_not(span, &format!("{}, {why}", parameter.ty.described()));
        }
        self.symbols.usage(symbol).is_set = true;
        Ok(self.reference_to(Place::new(symbol, subscripts.to_vec(), span)))
    }

    fn record_argument(&mut self, ty: RecordTypeId, written: &ast::Expr) -> Resolved<Vec<Expr>> {
        let mut leaves = self.record_like(ty, written)?;
        leaves[1..].iter_mut().for_each(|it| it.subscripts.clear());
        Ok(leaves.into_iter().map(|it| self.reference_to(it)).collect())
    }

    fn array_argument(
        &mut self,
        ty: Type,
        record: Option<RecordTypeId>,
        written: &ast::Expr,
    ) -> Resolved<Vec<Expr>> {
        let (span, (found, leaves)) = (written.span, self.array_leaves(written)?);
        let own = self.ty(leaves[0]);
        let is_of_other_kind = found.is_some() || (own == Type::Text) != (ty == Type::Text);
        let expected = match record {
            Some(ty) if found != record => {
                format!("an array of type {}", self.record_type(ty).name)
            }
            None if is_of_other_kind && ty == Type::Text => "an array of strings".into(),
            None if is_of_other_kind => "an array of numbers".into(),
            None if own != ty => format!("an array in which each is {}", ty.described()),
            _ => {
                for &leaf in &leaves {
                    self.symbols.usage(leaf).is_set = true;
                }
                return Ok(leaves.iter().map(|&leaf| self.array(leaf, span)).collect());
            }
        };
        self.is_not(span, &expected)
    }
}
