//! The files that a listing spells out, which may come with it.

use std::collections::BTreeSet;

use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::resolve::program::{Expr, ExprKind, Kind};
use vm::library::files::without_drive;

/// The names that its OPENs may read, apart from hidden ones and those in other folders.
pub fn to_read(program: &Program) -> BTreeSet<String> {
    let writes = |mode: &Expr| {
        literal(mode, program).is_some_and(|mode| mode.to_uppercase().starts_with(['O', 'A', 'E']))
    };
    let names = arguments_of(Builtin::Open, program).filter(|open| !writes(&open[0]));
    let names = names.filter_map(|open| literal(&open[2], program));
    let names = names.map(|name| without_drive(name, &program.rules));
    names
        .filter(|name| !name.starts_with('.') && !name.contains(['/', '\\']))
        .collect()
}

/// The names that its CHAINs give, with `None` for one that is computed.
pub fn to_chain(program: &Program) -> impl Iterator<Item = Option<String>> {
    let names = arguments_of(Builtin::Chain, program).map(|chain| literal(&chain[0], program));
    names.map(|name| Some(without_drive(name?, &program.rules)))
}

fn arguments_of(wanted: Builtin, program: &Program) -> impl Iterator<Item = &[Expr]> {
    program
        .statements
        .iter()
        .filter_map(move |statement| match &statement.kind {
            Kind::Command(builtin, arguments) if *builtin == wanted => Some(&arguments[..]),
            _ => None,
        })
}

/// The text in quotes that `expr` is, or that its CONST has.
fn literal<'a>(expr: &'a Expr, program: &'a Program) -> Option<&'a str> {
    let value = match expr.kind {
        ExprKind::Variable(symbol) => program
            .declarations
            .iter()
            .find_map(|it| match &it.kind {
                Kind::Assign(steps) => steps.iter().find(|step| step.place.symbol == symbol),
                _ => None,
            })
            .map(|step| &step.value)?,
        _ => expr,
    };
    match &value.kind {
        ExprKind::Text(text) => Some(text),
        _ => None,
    }
}
