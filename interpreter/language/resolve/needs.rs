//! Whether a program needs a screen and a clock.

use super::program::{Expr, ExprKind, Kind, Program};
use crate::dialects::builtin::{Builtin, POSITIONS, WAITS};
use crate::dialects::machines::Routine;
use crate::dialects::rules::Characters;

/// What a program asks of its terminal.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub screen: bool,
    /// It waits or polls, so without a terminal it needs a virtual clock.
    pub pacing: bool,
    /// It looks at the keys and goes on, and has no SLEEP or the like to time itself by.
    pub polls: bool,
}

impl Needs {
    pub fn of(program: &Program) -> Self {
        let mut builtins = program.uses.builtins.clone();
        if program.rules.display.characters == Characters::Pet {
            program.walk(|_, expr| match &expr.kind {
                ExprKind::Builtin(Builtin::Chr, code) => {
                    builtins.extend(code[0].constant().and_then(|code| pet_command(code as u32)));
                }
                ExprKind::Text(text) => {
                    builtins.extend(text.chars().filter_map(|code| pet_command(code.into())));
                }
                _ => {}
            });
        }
        let (drawn, read) = machine_commands(program);
        builtins.extend(drawn);
        let (mut looks, mut times_itself) = (read || program.uses(Builtin::Paddle), false);
        program.walk(|_, expr| {
            if let ExprKind::Builtin(Builtin::Inkey, wait) = &expr.kind {
                match wait.first().map_or(Some(0.0), Expr::constant) {
                    Some(0.0) => looks = true,
                    seconds => times_itself |= seconds != Some(-1.0),
                }
            }
        });
        times_itself |= program.uses(Builtin::Sleep) || program.uses(Builtin::Frame);
        let positions = builtins.iter().any(|builtin| builtin.has(POSITIONS));
        let waits = builtins.iter().any(|builtin| builtin.has(WAITS));
        let (clears, keys) = (
            builtins.contains(&Builtin::Cls) || program.uses(Builtin::PcCls),
            read || program.uses(Builtin::Inkey) || program.uses(Builtin::KeyDown),
        );
        Self {
            screen: positions || program.uses(Builtin::CursorRow) || (clears && keys),
            pacing: positions || waits || read,
            polls: looks && !times_itself,
        }
    }
}

/// The command that one of the PET's codes amounts to, if a transcript cannot show it.
fn pet_command(code: u32) -> Option<Builtin> {
    match code {
        147 => Some(Builtin::Cls),
        19 | 145 => Some(Builtin::Cursor),
        _ => None,
    }
}

/// The commands that a program's POKEs and calls amount to, and whether it reads the keys' addresses.
fn machine_commands(program: &Program) -> (Vec<Builtin>, bool) {
    let Some(machine) = program.rules.display.machine else {
        return (Vec::new(), false);
    };
    let kinds = |builtin| {
        addresses(program, builtin)
            .into_iter()
            .filter_map(|at| Some(machine.address(at)?.0))
    };
    let command = |address| match machine.routine(address)? {
        Routine::ClearScreen => Some(Builtin::Cls),
        Routine::Up
        | Routine::Scroll
        | Routine::PlaceCursor
        | Routine::ClearRow
        | Routine::Print(19) => Some(Builtin::Cursor),
        _ => None,
    };
    let mut commands = Vec::from_iter(
        addresses(program, Builtin::Monitor)
            .into_iter()
            .filter_map(command),
    );
    commands.extend(
        kinds(Builtin::Poke)
            .any(|kind| kind.draws())
            .then_some(Builtin::Cursor),
    );
    let reads_keys = kinds(Builtin::Peek)
        .chain(kinds(Builtin::Wait))
        .any(|kind| kind.reads_keys());
    (commands, reads_keys)
}

/// The addresses that a program may give to PEEK, POKE or the like. Where one is evaluated, as in
/// `POKE S+X,C`, any constant that looks like an address may be its base.
pub fn addresses(program: &Program, builtin: Builtin) -> Vec<u16> {
    /// The one small address that listings keep in a variable.
    const HELD_KEY: f64 = 197.0;
    if !program.uses(builtin) {
        return Vec::new();
    }
    let (mut given, mut constants) = (Vec::new(), Vec::new());
    for statement in &program.statements {
        if let Kind::Command(own, values) = &statement.kind
            && *own == builtin
        {
            given.push(values[0].constant());
        }
    }
    program.walk(|_, expr| match &expr.kind {
        ExprKind::Builtin(own, values) if *own == builtin => given.push(values[0].constant()),
        _ => constants.extend(
            expr.constant()
                .filter(|&value| value.abs() >= 1024.0 || value == HELD_KEY),
        ),
    });
    if !given.contains(&None) {
        constants.clear();
    }
    let all = given.into_iter().flatten().chain(constants);
    all.filter(|value| value.abs() < 65_536.0)
        .map(|value| value as i32 as u16)
        .collect()
}
