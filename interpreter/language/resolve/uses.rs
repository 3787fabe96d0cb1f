//! What a program uses anywhere in it, found in one pass for the compiler, the VM and the tools.

use std::collections::BTreeSet;

use super::capitals::expects_capitals;
use super::program::{ExprKind, Kind, Program, Type, Uses};

pub fn uses(program: &Program) -> Uses {
    let mut builtins = BTreeSet::new();
    let mut doubles = program.rules.resolving.real == Type::Double
        || program
            .symbols
            .iter()
            .any(|one| matches!(one.ty, Type::Double | Type::Long));
    for statement in &program.statements {
        if let Kind::Command(builtin, _) = &statement.kind {
            builtins.insert(*builtin);
        }
    }
    program.walk(|_, expr| {
        doubles |= matches!(expr.ty, Type::Double | Type::Long);
        if let ExprKind::Builtin(builtin, _) = &expr.kind {
            builtins.insert(*builtin);
        }
    });
    Uses {
        builtins,
        doubles,
        lower_case: !expects_capitals(&program.listing, &program.tree),
    }
}
