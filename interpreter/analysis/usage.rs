//! Where each variable is set and read, and where each routine is called.

use std::collections::BTreeMap;

use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::{
    Expr, ExprKind, Kind, Place, RoutineId, RoutineKind, Scope, SymbolId,
};
use language::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Dim,
    Set,
    Read,
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub access: Access,
    pub statement: usize,
    /// With its subscripts.
    pub span: Span,
    /// How many there are; 0 for a whole array.
    pub subscripts: usize,
}

pub type Usage = BTreeMap<SymbolId, Vec<Use>>;

/// The uses of each variable in running order, but for temporaries and those that are a DEF's own.
pub fn usage(program: &Program) -> Usage {
    let mut usage = Usage::new();
    let mut note =
        |symbol: SymbolId, access: Access, statement: usize, span: Span, subscripts: usize| {
            if is_listed(program, symbol) {
                usage.entry(symbol).or_default().push(Use {
                    access,
                    statement,
                    span,
                    subscripts,
                });
            }
        };

    let declared = program.declarations.iter().map(|d| (d.statement, &d.kind));
    let written = program.statements.iter().map(|s| &s.kind).enumerate();
    for (at, kind) in declared.chain(written) {
        let mut place = |access, place: &Place| {
            note(place.symbol, access, at, place.span, place.subscripts.len())
        };
        match kind {
            Kind::Dim(arrays) => arrays.iter().for_each(|dim| place(Access::Dim, &dim.place)),
            _ => kind.places().for_each(|set| place(Access::Set, set)),
        }
        if let Kind::Call(_, arguments) = kind {
            for (symbol, access, span) in by_reference(arguments) {
                note(symbol, access, at, span, 0);
            }
        }
    }

    // Setting a part of a string keeps the rest, but that is not a use of its value.
    let mut kept = None;
    program.walk(|at, expr| match &expr.kind {
        ExprKind::Builtin(Builtin::Splice, arguments) => kept = Some(arguments[0].span),
        ExprKind::Variable(_) if kept == Some(expr.span) => {}
        ExprKind::Variable(symbol) | ExprKind::Array(symbol) => {
            note(*symbol, Access::Read, at, expr.span, 0)
        }
        ExprKind::Element(symbol, subscripts) => {
            note(*symbol, Access::Read, at, expr.span, subscripts.len())
        }
        ExprKind::Reference(place) => note(
            place.symbol,
            Access::Set,
            at,
            place.span,
            place.subscripts.len(),
        ),
        ExprKind::Call(_, arguments) => {
            for (symbol, access, span) in by_reference(arguments) {
                note(symbol, access, at, span, 0);
            }
        }
        _ => {}
    });

    for uses in usage.values_mut() {
        uses.sort_by_key(|found| found.statement);
    }
    usage
}

fn is_listed(program: &Program, symbol: SymbolId) -> bool {
    match program.symbol(symbol).scope {
        Scope::Global | Scope::Constant => true,
        Scope::Parameter(id) | Scope::Local(id) => {
            program.routine(id).kind == RoutineKind::Procedure
        }
        Scope::Temporary => false,
    }
}

/// A routine may both read and set these. Each is given with the use that its expression lacks.
fn by_reference(arguments: &[Expr]) -> impl Iterator<Item = (SymbolId, Access, Span)> {
    arguments
        .iter()
        .filter_map(|argument| match &argument.kind {
            ExprKind::Array(array) => Some((*array, Access::Set, argument.span)),
            ExprKind::Reference(place) => Some((place.symbol, Access::Read, argument.span)),
            _ => None,
        })
}

/// Each call of a DEF, SUB or FUNCTION, as its statement and the routine, in running order.
pub fn calls(program: &Program) -> Vec<(usize, RoutineId)> {
    let mut calls = Vec::new();
    for (at, statement) in program.statements.iter().enumerate() {
        if let Kind::Call(sub, _) = statement.kind {
            calls.push((at, sub));
        }
    }
    program.walk(|at, expr| {
        if let ExprKind::Call(function, _) = expr.kind {
            calls.push((at, function));
        }
    });
    calls.sort_unstable();
    calls.dedup();
    calls
}
