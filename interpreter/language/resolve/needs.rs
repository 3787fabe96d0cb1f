//! Whether a program needs a screen and a clock.

use super::program::{ExprKind, Program};
use crate::dialects::builtin::{Builtin, POSITIONS, WAITS};
use crate::dialects::rules::Characters;

/// What a program asks of its terminal.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub screen: bool,
    /// It waits or polls, so without a terminal it needs a virtual clock.
    pub pacing: bool,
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
        let positions = builtins.iter().any(|builtin| builtin.has(POSITIONS));
        let waits = builtins.iter().any(|builtin| builtin.has(WAITS));
        let (clears, keys) = (
            builtins.contains(&Builtin::Cls),
            program.uses(Builtin::Inkey) || program.uses(Builtin::KeyDown),
        );
        Self {
            screen: positions || (clears && keys),
            pacing: positions || waits,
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
