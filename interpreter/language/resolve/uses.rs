//! What a program uses anywhere in it, found in one pass for the compiler, the VM and the tools.

use std::collections::BTreeSet;

use super::program::{ExprKind, Kind, Program, Type, Uses};

pub fn uses(program: &Program) -> Uses {
    let has_lower = |text: &str| text.chars().any(char::is_lowercase);
    let mut builtins = BTreeSet::new();
    let mut doubles = program.rules.resolving.real == Type::Double
        || program.symbols.iter().any(|one| one.ty == Type::Double);
    let mut lower_case = program.data.iter().any(|one| has_lower(&one.item.text));
    for statement in &program.statements {
        match &statement.kind {
            Kind::Command(builtin, _) => _ = builtins.insert(*builtin),
            Kind::Input(input) => lower_case |= has_lower(&input.prompt),
            _ => {}
        }
    }
    program.walk(|_, expr| {
        doubles |= expr.ty == Type::Double;
        match &expr.kind {
            ExprKind::Builtin(builtin, _) => _ = builtins.insert(*builtin),
            ExprKind::Text(text) => lower_case |= has_lower(text),
            _ => {}
        }
    });
    Uses {
        builtins,
        doubles,
        lower_case,
    }
}
