//! The parts of a program, its statements and its expressions, for passes that treat them alike.

use super::program::*;
use crate::diagnostic::Cause;
use crate::dialects::builtin::{ACTS, Builtin, Gives};
use crate::source::Span;
use crate::syntax::listing::Line;

impl Program {
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[usize::from(id.0)]
    }

    /// The record of which a symbol is a leaf.
    pub fn record_of(&self, id: SymbolId) -> Option<&Record> {
        Some(&self.records[self.symbol(id).record?.0 as usize])
    }

    pub fn routine(&self, id: RoutineId) -> &Routine {
        &self.routines[id.0 as usize]
    }

    /// The routine that a statement is in. Its head stands outside it.
    pub fn routine_at(&self, statement: usize) -> Option<RoutineId> {
        let after = self
            .bodies
            .partition_point(|&id| self.routine(id).statements.start < statement);
        let id = *self.bodies[..after].last()?;
        (statement < self.routine(id).statements.end).then_some(id)
    }

    /// The SUB or FUNCTION that a statement is in.
    pub fn procedure_at(&self, statement: usize) -> Option<RoutineId> {
        self.routine_at(statement)
            .filter(|&id| self.routine(id).kind == RoutineKind::Procedure)
    }

    pub fn text(&self, span: Span) -> &str {
        self.listing.source.slice(span)
    }

    /// The number by which messages call the line of a statement.
    pub fn line_label(&self, statement: usize) -> u32 {
        self.listing.label(self.line_of(statement))
    }

    /// The same, and its file if that is an included one.
    pub fn line_place(&self, statement: usize) -> String {
        self.listing.place(self.line_of(statement))
    }

    pub fn line_of(&self, statement: usize) -> &Line {
        &self.listing.lines[self.statements[statement].line]
    }

    /// Visits every expression in the program, at every depth, with the statement that holds it.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(usize, &'a Expr)) {
        for Declaration { statement, kind } in &self.declarations {
            kind.walk(&mut |expr| visit(*statement, expr));
        }
        for (at, statement) in self.statements.iter().enumerate() {
            statement.kind.walk(&mut |expr| visit(at, expr));
            if let Kind::Define(id) = statement.kind
                && let Some(value) = &self.routine(id).value
            {
                value.walk(&mut |expr| visit(at, expr));
            }
        }
    }

    /// Each call of a DEF, SUB or FUNCTION: its statement, the routine and the arguments.
    pub fn calls(&self) -> Vec<(usize, RoutineId, &[Expr])> {
        let mut calls = Vec::new();
        for (at, statement) in self.statements.iter().enumerate() {
            if let Kind::Call(id, arguments) = &statement.kind {
                calls.push((at, *id, &arguments[..]));
            }
        }
        self.walk(|at, expr| {
            if let ExprKind::Call(id, arguments) = &expr.kind {
                calls.push((at, *id, arguments));
            }
        });
        calls
    }

    pub fn uses(&self, builtin: Builtin) -> bool {
        self.uses.builtins.contains(&builtin)
    }

    /// Whether replies become upper case, so that `y` answers a listing that knows only `Y`.
    pub fn folds_replies(&self) -> bool {
        self.rules.replies.folds_case && self.expects_capitals()
    }
}

impl Scope {
    /// The routine whose own variable it is.
    pub fn owner(self) -> Option<RoutineId> {
        match self {
            Self::Parameter(routine) | Self::Local(routine) => Some(routine),
            Self::Global | Self::Constant | Self::Temporary => None,
        }
    }
}

impl Kind {
    pub fn assignments(&self) -> &[Assignment] {
        match self {
            Self::Assign(list) | Self::Read(list) => list,
            Self::Input(input) => &input.assignments,
            Self::Select(select) => std::slice::from_ref(&select.selector),
            _ => &[],
        }
    }

    /// The places that the statement assigns. A builtin's are in [`ExprKind::Reference`].
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        let counter = match self {
            Self::For(header) => Some(&header.counter),
            _ => None,
        };
        let assigned = self.assignments().iter().map(|step| &step.place);
        assigned.chain(counter)
    }

    /// The lines and labels that the statement names.
    pub fn targets(&self) -> &[Target] {
        match self {
            Self::Goto(to) | Self::Gosub(to) | Self::Resume(Resume::At(to)) => {
                std::slice::from_ref(to)
            }
            Self::On { targets, .. } => targets,
            Self::Restore(_, to) | Self::Run(to) | Self::OnError(to) => to.as_slice(),
            _ => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [Target] {
        match self {
            Self::Goto(to) | Self::Gosub(to) | Self::Resume(Resume::At(to)) => {
                std::slice::from_mut(to)
            }
            Self::On { targets, .. } => targets,
            Self::Restore(_, to) | Self::Run(to) | Self::OnError(to) => to.as_mut_slice(),
            _ => &mut [],
        }
    }

    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Fault(_))
    }

    pub fn is_gosub(&self) -> bool {
        matches!(self, Self::Gosub(_) | Self::On { gosub: true, .. })
    }

    /// Whether it is a fault in its own text, and not in how it fits with other statements.
    pub fn is_unreadable(&self) -> bool {
        matches!(self, Self::Fault(fault) if matches!(fault.code, Cause::Syntax | Cause::TypeMismatch | Cause::Arguments))
    }

    /// Visits every expression that the statement holds, at every depth. The body of a DEF of one
    /// line belongs to its routine.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        for Assignment { place, value } in self.assignments() {
            place.subscripts.iter().for_each(|expr| expr.walk(visit));
            value.walk(visit);
        }
        self.for_each_operand(&mut |expr| expr.walk(visit));
    }

    /// Visits the statement's own expressions, apart from those of its assignments.
    pub fn for_each_operand<'a>(&'a self, each: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::If { condition, .. } => each(condition),
            Self::On { selector, .. } => each(selector),
            Self::End(status) => status.iter().for_each(|status| each(status)),
            Self::Dim(arrays) => arrays
                .iter()
                .flat_map(|dim| dim.lowest.iter().chain(&dim.place.subscripts))
                .for_each(each),
            Self::Command(_, arguments) | Self::Call(_, arguments) => {
                arguments.iter().for_each(each)
            }
            Self::Select(select) => select.cases.iter().for_each(|(test, _)| each(test)),
            Self::For(header) => [&header.from, &header.to]
                .into_iter()
                .chain(&header.step)
                .for_each(each),
            Self::Print(print) => {
                let values = print.items.iter().filter_map(PrintItem::value);
                let head = print.channel.iter().chain(&print.format);
                head.chain(values).for_each(each);
            }
            Self::Input(input) => input.channel.iter().for_each(each),
            Self::Assign(_) | Self::Read(_) => {}
            Self::Nothing
            | Self::Remark
            | Self::Data(_)
            | Self::Fault(_)
            | Self::Restore(..)
            | Self::Jump(_)
            | Self::Goto(_)
            | Self::Gosub(_)
            | Self::Return
            | Self::Next { .. }
            | Self::Define(_)
            | Self::Leave(_)
            | Self::OnError(_)
            | Self::Resume(_)
            | Self::Clear
            | Self::Run(_)
            | Self::Stop => {}
        }
    }
}

impl PrintItem {
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Self::Value(value) => Some(value),
            Self::NextZone => None,
        }
    }
}

impl Place {
    pub fn new(symbol: SymbolId, subscripts: Vec<Expr>, span: Span) -> Self {
        Self {
            span,
            symbol,
            subscripts,
        }
    }

    /// A variable, or an array as a whole.
    pub fn whole(symbol: SymbolId, span: Span) -> Self {
        Self::new(symbol, Vec::new(), span)
    }

    pub fn set_to(self, value: Expr) -> Assignment {
        Assignment { place: self, value }
    }
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { span, ty, kind }
    }

    pub fn number(value: f64, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Number(value), ty, span)
    }

    pub fn text(text: &str, span: Span) -> Self {
        Self::new(ExprKind::Text(text.into()), Type::Text, span)
    }

    pub fn builtin(builtin: Builtin, arguments: Vec<Self>, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Builtin(builtin, arguments), ty, span)
    }

    pub fn text_builtin(builtin: Builtin, arguments: Vec<Self>, span: Span) -> Self {
        Self::builtin(builtin, arguments, Type::Text, span)
    }

    /// An operation whose result has the type of its left side.
    pub fn joined(operator: Operator, left: Self, right: Self) -> Self {
        let (span, ty) = (left.span.to(right.span), left.ty);
        let kind = ExprKind::Binary(operator, Box::new(left), Box::new(right));
        Self::new(kind, ty, span)
    }

    /// Visits this expression and then all inside it, from left to right.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.for_each_operand(&mut |inner| inner.walk(visit));
    }

    /// Visits the expressions directly inside this one.
    pub fn for_each_operand<'a>(&'a self, each: &mut impl FnMut(&'a Expr)) {
        use ExprKind::*;
        match &self.kind {
            Convert(inner) | Copy(inner) | Negate(inner) | Not(inner) => each(inner),
            Binary(_, left, right) | Compare(_, left, right) => {
                each(left);
                each(right);
            }
            Element(_, list) | Builtin(_, list) | Call(_, list) => list.iter().for_each(each),
            Reference(place) => place.subscripts.iter().for_each(each),
            Number(_) | Text(_) | Variable(_) | Array(_) | Datum | Reply | Error => {}
        }
    }

    /// Whether this expression or any inside it passes `test`.
    pub fn contains(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found |= test(expr));
        found
    }

    pub fn has_call(&self) -> bool {
        self.contains(|part| matches!(part.kind, ExprKind::Call(..)))
    }

    /// Whether evaluating it may change something.
    pub fn acts(&self) -> bool {
        self.contains(|part| match part.kind {
            ExprKind::Builtin(builtin, _) => builtin.has(ACTS),
            ExprKind::Call(..) | ExprKind::Datum | ExprKind::Reply => true,
            _ => false,
        })
    }

    /// What is inside any conversions.
    pub fn unconverted(&self) -> &Self {
        match &self.kind {
            ExprKind::Convert(inner) => inner.unconverted(),
            _ => self,
        }
    }

    pub fn is_text(&self) -> bool {
        self.ty == Type::Text
    }

    /// Whether it is TAB, SPC or LIN.
    pub fn is_layout(&self) -> bool {
        matches!(self.kind, ExprKind::Builtin(builtin, _) if builtin.row().gives == Gives::Layout)
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, ExprKind::Number(_) | ExprKind::Text(_))
    }

    pub fn constant(&self) -> Option<f64> {
        match self.kind {
            ExprKind::Number(value) => Some(value),
            _ => None,
        }
    }

    /// Whether, in every dialect, its value can only be true or false.
    pub fn is_truth(&self) -> bool {
        match &self.kind {
            ExprKind::Compare(..) | ExprKind::Binary(Operator::AndAlso | Operator::OrElse, ..) => {
                true
            }
            ExprKind::Not(inner) => inner.is_truth(),
            ExprKind::Binary(Operator::And | Operator::Or, left, right) => {
                right.is_truth() && left.is_truth()
            }
            _ => false,
        }
    }
}
