//! Whether a program needs a screen and a clock.

use super::program::{Expr, ExprKind, Kind, Program};
use crate::dialects::builtin::{Builtin, POSITIONS, WAITS};
use crate::dialects::machines::{Address, Routine};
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
        let mut read = false;
        if let Some(machine) = program.rules.display.machine {
            let kinds = |builtin| {
                let given = addresses(program, builtin).into_iter();
                given.filter_map(|at| Some(machine.address(at)?.0))
            };
            let routines = addresses(program, Builtin::Monitor).into_iter();
            builtins.extend(routines.filter_map(|at| rom_command(machine.routine(at)?)));
            builtins.extend(
                kinds(Builtin::Poke)
                    .any(Address::draws)
                    .then_some(Builtin::Cursor),
            );
            read = kinds(Builtin::Peek)
                .chain(kinds(Builtin::Wait))
                .any(Address::reads_keys);
        }
        let (mut looks, mut times_itself) = (read || program.uses(Builtin::Paddle), false);
        for arguments in calls(program, Builtin::Inkey) {
            match arguments.first().map_or(Some(0.0), Expr::constant) {
                Some(0.0) => looks = true,
                seconds => times_itself |= seconds != Some(-1.0),
            }
        }
        times_itself |= program.uses(Builtin::Sleep) || program.uses(Builtin::Frame);
        let positions = builtins.iter().any(|builtin| builtin.has(POSITIONS));
        let waits = builtins.iter().any(|builtin| builtin.has(WAITS));
        let clears = builtins.contains(&Builtin::Cls) || program.uses(Builtin::PcCls);
        let keys = read || program.uses(Builtin::Inkey) || program.uses(Builtin::KeyDown);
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

/// The same for a routine in a machine's ROM.
fn rom_command(routine: Routine) -> Option<Builtin> {
    use Routine::*;
    match routine {
        ClearScreen => Some(Builtin::Cls),
        Up | Scroll | PlaceCursor | ClearRow | Print(19) => Some(Builtin::Cursor),
        _ => None,
    }
}

/// The addresses that a program may give to PEEK, POKE or the like. Where one is evaluated, as in
/// `POKE S+X,C`, any constant that looks like an address may be its base.
pub fn addresses(program: &Program, builtin: Builtin) -> Vec<u16> {
    /// The one small address that listings keep in a variable.
    const HELD_KEY: f64 = 197.0;
    let given = Vec::from_iter(calls(program, builtin).iter().map(|it| it[0].constant()));
    let mut all = Vec::from_iter(given.iter().copied().flatten());
    if given.contains(&None) {
        let could_be_base = |&value: &f64| value.abs() >= 1024.0 || value == HELD_KEY;
        program.walk(|_, expr| all.extend(expr.constant().filter(could_be_base)));
    }
    all.retain(|value| value.abs() < 65_536.0);
    all.into_iter().map(|value| value as i32 as u16).collect()
}

/// The arguments of each use of a builtin.
fn calls(program: &Program, builtin: Builtin) -> Vec<&[Expr]> {
    let mut calls = Vec::new();
    if !program.uses(builtin) {
        return calls;
    }
    for statement in &program.statements {
        match &statement.kind {
            Kind::Command(own, values) if *own == builtin => calls.push(&values[..]),
            _ => {}
        }
    }
    program.walk(|_, expr| match &expr.kind {
        ExprKind::Builtin(own, values) if *own == builtin => calls.push(values),
        _ => {}
    });
    calls
}
