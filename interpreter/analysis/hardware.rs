//! Names the words that reach for the original machine.

use std::collections::BTreeMap;

use language::diagnostic::{Cause, Diagnostic};
use language::dialects::builtin::Builtin;
use language::resolve::Program;
use language::syntax::token::Token;

/// A warning at the first use of each.
pub fn check(program: &Program) -> Vec<Diagnostic> {
    let mut first_uses = BTreeMap::new();
    for lexeme in &program.tree.tokens {
        let (Token::Function(builtin) | Token::Command(builtin)) = lexeme.token else {
            continue;
        };
        let outcome = match builtin {
            // The run itself names any address of these machines that is missing.
            Builtin::Peek | Builtin::Poke if program.rules.display.machine.is_some() => continue,
            Builtin::Peek | Builtin::Poke if program.rules.running.has_memory => {
                "reaches plain memory at most addresses, as the machine is not there"
            }
            Builtin::In | Builtin::Out => "reaches no device, as the machine is not there",
            Builtin::Peek
            | Builtin::Poke
            | Builtin::Address
            | Builtin::HardwareFunction
            | Builtin::HardwareCommand => "needs the original hardware, and stops the run",
            _ => continue,
        };
        let word = program.text(lexeme.span).to_uppercase();
        first_uses.entry(word).or_insert((lexeme.span, outcome));
    }
    let warning = |(word, (span, outcome))| {
        Diagnostic::warning(Cause::Hardware, span, format!("{word} {outcome}"))
    };
    first_uses.into_iter().map(warning).collect()
}
