//! What is left to settle once the dialect is chosen: the rules in which its machines differed.

use std::collections::HashSet;
use std::rc::Rc;

use super::random::{self, Argument, Call};
use super::reading::{brackets, has_comma, lines};
use crate::diagnostic::{Diagnostic, Severity};
use crate::dialects::Dialect;
use crate::dialects::builtin::Builtin;
use crate::dialects::rules::Characters;
use crate::resolve::Program;
use crate::syntax::token::{Lexeme, Token};

/// One flag serves both of the TRS-80's BASICs, CP/M and the PC, and several of DEC's systems.
pub fn for_model(mut program: Program) -> Program {
    let mut rules = program.rules;
    match rules.dialect {
        Dialect::Trs80 => {
            let is_level_one = shows_level_one(&program);
            if is_level_one || has_level_one_names(&program) {
                (rules.replies.takes_variables, rules.display.pixels_wrap) = (true, true);
            }
            if is_level_one {
                rules.resolving.truth = 1.0;
            }
        }
        Dialect::Basic80 if draws_on_pc(&program) => rules.display.characters = Characters::Pc,
        Dialect::Dec => rules.resolving.dim_gives_lengths = dims_lengths(&program),
        _ => {}
    }
    let is_from_pc = rules.display.characters == Characters::Pc;
    if rules.resolving.truth == program.rules.resolving.truth
        && !rules.resolving.dim_gives_lengths
        && !is_from_pc
    {
        // The resolver reads none of the other rules.
        (program.rules.replies, program.rules.display) = (rules.replies, rules.display);
        return program;
    }
    let mut adjusted = Program::new(Rc::clone(&program.listing.source), rules);
    adjusted.listing.problems = program.listing.problems;
    adjusted
}

/// Only Level I had abbreviations, PRINT AT, and 1 for true.
fn shows_level_one(program: &Program) -> bool {
    let text = |lexeme: &Lexeme| program.text(lexeme.span);
    let tokens = &program.tree.tokens;
    let is_sign = |(at, lexeme): (usize, &Lexeme)| match lexeme.token {
        Token::Number | Token::Text | Token::Remark | Token::Comment | Token::Data => false,
        Token::Unknown | Token::Skipped => false,
        Token::At | Token::PrintAt => text(lexeme) != "@",
        Token::Function(Builtin::Point) => matches!(brackets(&tokens[at + 1..]),
            Some((_, [equals, one, ..])) if equals.token == Token::Equals && text(one) == "1"),
        _ => text(lexeme).ends_with('.'),
    };
    tokens.iter().enumerate().any(is_sign)
}

/// Level I had a variable for each letter, two strings, and no DIM.
fn has_level_one_names(program: &Program) -> bool {
    let fits = |name: &String| name.len() == 1 || name == "A$" || name == "B$";
    let has_dim = program
        .tree
        .tokens
        .iter()
        .any(|lexeme| lexeme.token == Token::Dim);
    program.tree.names.spellings.iter().all(fits) && !has_dim
}

/// Whether it is in the PC's code page, or has a word of GW-BASIC's screen and a code past ASCII.
fn draws_on_pc(program: &Program) -> bool {
    use Builtin::*;
    let tokens = &program.tree.tokens;
    let is_of_pc = |lexeme: &Lexeme| {
        matches!(
            lexeme.token,
            Token::Command(Cls | PcLocate | PcColor | PcScreen)
        )
    };
    let is_high = |lexeme: &Lexeme| {
        program
            .text(lexeme.span)
            .parse::<u8>()
            .is_ok_and(|code| code >= 128)
    };
    let has_code = tokens
        .windows(3)
        .any(|three| match (three[0].token, three[1].token) {
            (Token::Function(Chr), _) | (_, Token::Comma) => is_high(&three[2]),
            _ => false,
        });
    program.listing.source.is_from_pc || (has_code && tokens.iter().any(is_of_pc))
}

/// OS/8's `DIM A$(9,72)`, of an array that is used with one subscript.
fn dims_lengths(program: &Program) -> bool {
    let (mut tables, mut lists) = (HashSet::new(), HashSet::new());
    for clause in lines(program).flat_map(|line| line.split(|lexeme| lexeme.token.ends_clause())) {
        for (at, lexeme) in clause.iter().enumerate() {
            if let Token::Name(name) = lexeme.token
                && program.tree.names.spelling(name).ends_with('$')
                && let Some((subscripts, _)) = brackets(&clause[at + 1..])
            {
                match (clause[0].token == Token::Dim, has_comma(subscripts)) {
                    (true, true) => _ = tables.insert(name),
                    (false, true) if tables.contains(&name) => return false,
                    (false, true) => {}
                    (_, false) => _ = lists.insert(name),
                }
            }
        }
    }
    !tables.is_disjoint(&lists)
}

/// Makes RND give what the listing plainly expects of it.
pub fn random_numbers(program: &mut Program, calls: &[Call]) {
    let Some(first) = calls.first() else { return };
    let rules = &mut program.rules;
    let only_minus_one = calls
        .iter()
        .all(|call| call.argument == Argument::Constant(-1.0));
    let die = calls.iter().find(|call| call.is_die());
    let change = if rules.running.rnd_zero_repeats && random::only_zero(calls) {
        "a new number for each RND(0), as no other RND is used"
    } else if rules.running.rnd_negative_reseeds && only_minus_one {
        "a new number for each RND(-1), as no other RND is used"
    } else if rules.running.rnd_rolls_dice && die.is_none() && calls.iter().any(Call::is_fraction) {
        rules.running.rnd_rolls_dice = false;
        "a fraction for each RND, as the listing scales it"
    } else if !rules.running.rnd_rolls_dice && random::rolls_dice(calls).is_some() {
        rules.running.rnd_rolls_dice = true;
        "RND(n) as a die from 1 to n, as the listing never scales it"
    } else {
        return;
    };
    rules.running.rnd_zero_repeats = false;
    rules.running.rnd_negative_reseeds = false;
    let problems = &mut program.listing.problems;
    if !problems
        .iter()
        .any(|problem| problem.severity == Severity::Note)
    {
        let message = format!(
            "running as {}, with {change} (--dialect ms overrides this)",
            rules.name
        );
        problems.push(Diagnostic::note("dialect", first.span, message));
    }
}
