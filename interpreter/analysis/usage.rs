//! Where each variable is set and read.

use std::collections::BTreeMap;

use language::dialects::builtin::Builtin;
use language::resolve::program::*;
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
    let mut note = |symbol: SymbolId, access, statement, span, subscripts| {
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
    }

    // A routine may both read and set what it takes by reference. This is the use that the walk misses.
    for (at, _, arguments) in program.calls() {
        for Expr { kind, span, .. } in arguments {
            match kind {
                ExprKind::Array(array) => note(*array, Access::Set, at, *span, 0),
                ExprKind::Reference(place) => note(place.symbol, Access::Read, at, *span, 0),
                _ => {}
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
        ExprKind::Reference(it) => note(it.symbol, Access::Set, at, it.span, it.subscripts.len()),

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

pub fn has(uses: &[Use], access: Access) -> bool {
    uses.iter().any(|found| found.access == access)
}
