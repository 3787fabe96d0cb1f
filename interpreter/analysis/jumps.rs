//! Where one statement can send control, as far as its own text says.

use language::dialects::builtin::Builtin;
use language::dialects::rules::OutOfRange::Fails;
use language::resolve::Program;
use language::resolve::program::{Kind, RoutineKind, Target};

/// Where the routines start that can be called whether or not control gets to their heads.
pub fn declared_entries(program: &Program) -> impl Iterator<Item = usize> {
    let routines = program.bodies.iter().map(|&id| program.routine(id));
    routines
        .filter(|routine| {
            routine.kind == RoutineKind::Procedure || program.rules.resolving.def_declares
        })
        .map(|routine| routine.statements.start + 1)
}

/// Where a GOSUB or a call of a SUB goes. A DEF of several lines stands for the calls to its body.
pub fn callees(program: &Program, at: usize) -> Vec<usize> {
    match &program.statements[at].kind {
        kind @ (Kind::Gosub(_) | Kind::On { gosub: true, .. }) => found(kind.targets()).collect(),
        Kind::Call(sub, _) => vec![program.routine(*sub).statements.start + 1],
        Kind::Define(id) => {
            let routine = program.routine(*id);
            let has_body = routine.kind == RoutineKind::Def && routine.value.is_none();
            if has_body { vec![at + 1] } else { Vec::new() }
        }
        _ => Vec::new(),
    }
}

/// Where a RUN starts the program again.
pub fn restart(program: &Program, at: usize) -> Option<usize> {
    match &program.statements[at].kind {
        Kind::Run(target) => target.map_or(Some(0), |target| target.statement),
        _ => None,
    }
}

fn found(targets: &[Target]) -> impl Iterator<Item = usize> {
    targets.iter().filter_map(|target| target.statement)
}

/// Every successor but the way back from a NEXT.
pub fn written_successors(program: &Program, at: usize) -> Vec<usize> {
    let next = at + 1;
    let kind = &program.statements[at].kind;
    let mut successors = match kind {
        Kind::If { otherwise, .. } => vec![next, *otherwise],
        Kind::Jump(target) => vec![*target],
        Kind::Select(select) => {
            let cases = select.cases.iter().map(|&(_, body)| body);
            cases.chain([select.otherwise]).collect()
        }
        // A RESUME with no line goes back to the statement that failed, or to the one after it.
        Kind::Goto(_) | Kind::Resume(_) => found(kind.targets()).collect(),
        Kind::On { gosub: false, .. } if program.rules.running.on_out_of_range == Fails => {
            found(kind.targets()).collect()
        }
        Kind::On { gosub: false, .. } | Kind::OnError(_) => {
            found(kind.targets()).chain([next]).collect()
        }
        Kind::For(header) if program.rules.resolving.for_tests_first => {
            header.exit.into_iter().chain([next]).collect()
        }
        Kind::Define(id) => vec![program.routine(*id).statements.end],
        // It may be the head of a routine.
        Kind::Fault(_) => match program.routine_at(next).map(|id| program.routine(id)) {
            Some(it) if it.statements.start == at => vec![next, it.statements.end],
            _ => vec![next],
        },
        Kind::Return | Kind::Leave(_) | Kind::Run(_) | Kind::Stop | Kind::End(_) => Vec::new(),
        Kind::Command(Builtin::Chain, _) => Vec::new(),
        Kind::Nothing
        | Kind::Remark
        | Kind::Data(_)
        | Kind::Assign(_)
        | Kind::Dim(_)
        | Kind::Command(..)
        | Kind::Print(_)
        | Kind::Input(_)
        | Kind::Read(_)
        | Kind::Restore(..)
        | Kind::Gosub(_)
        | Kind::On { gosub: true, .. }
        | Kind::For(_)
        | Kind::Next { .. }
        | Kind::Call(..)
        | Kind::Clear => vec![next],
    };
    successors.sort_unstable();
    successors.dedup();
    successors
}
