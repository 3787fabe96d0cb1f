//! How a listing uses RND, which says more about its machine than how it spells it.

use std::collections::HashSet;

use super::reading::{brackets, lines, places_set};
use crate::dialects::builtin::Builtin;
use crate::resolve::Program;
use crate::source::Span;
use crate::syntax::ast::{ExprKind, Kind};
use crate::syntax::names::Name;
use crate::syntax::token::{Lexeme, Token};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    None,
    Constant(f64),
    /// A variable that is never anything but 0.
    AlwaysZero,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub span: Span,
    pub argument: Argument,
    /// It is multiplied or compared with a fraction, at once or through a variable.
    pub is_scaled: bool,
}

impl Call {
    pub fn is_zero(&self) -> bool {
        matches!(
            self.argument,
            Argument::Constant(0.0) | Argument::AlwaysZero
        )
    }

    /// `RND(6)`, used as it comes.
    pub fn is_die(&self) -> bool {
        !self.is_scaled && matches!(self.argument, Argument::Constant(sides) if sides >= 2.0)
    }

    /// `RND(1)` or `6*RND(X)`, which would be of no use as a die.
    pub fn is_fraction(&self) -> bool {
        match self.argument {
            Argument::Constant(x) => x == 1.0 || (x > 0.0 && self.is_scaled),
            Argument::Other => self.is_scaled,
            Argument::None | Argument::AlwaysZero => false,
        }
    }
}

/// The first die, if there are more dice than fractions.
pub fn rolls_dice(calls: &[Call]) -> Option<&Call> {
    let count = |test: fn(&Call) -> bool| calls.iter().filter(|call| test(call)).count();
    if count(Call::is_die) > count(Call::is_fraction) {
        calls.iter().find(|call| call.is_die())
    } else {
        None
    }
}

pub fn only_zero(calls: &[Call]) -> bool {
    !calls.is_empty() && calls.iter().all(Call::is_zero)
}

pub fn calls(program: &Program) -> Vec<Call> {
    let is_rnd = |lexeme: &Lexeme| lexeme.token == Token::Function(Builtin::Rnd);
    if !program.tree.tokens.iter().any(is_rnd) {
        return Vec::new();
    }
    let (scaled, nonzero) = (scaled_names(program), nonzero_names(program));
    let mut calls = Vec::new();
    for line in lines(program) {
        for at in (0..line.len()).filter(|&at| is_rnd(&line[at])) {
            let (before, after) = (&line[..at], &line[at + 1..]);
            let (inside, after) = brackets(after).unwrap_or((&[], after));
            let argument = match inside {
                [] => Argument::None,
                [
                    Lexeme {
                        token: Token::Name(name),
                        ..
                    },
                ] if !nonzero.contains(name) => Argument::AlwaysZero,
                _ => constant(inside, program).map_or(Argument::Other, Argument::Constant),
            };
            let is_stored_and_scaled = match before {
                [
                    ..,
                    Lexeme {
                        token: Token::Name(name),
                        ..
                    },
                    equals,
                ] => equals.token == Token::Equals && scaled.contains(name),
                _ => false,
            };
            let is_scaled = is_stored_and_scaled || is_scaled(before, after, program);
            calls.push(Call {
                span: line[at].span,
                argument,
                is_scaled,
            });
        }
    }
    calls
}

fn constant(tokens: &[Lexeme], program: &Program) -> Option<f64> {
    match tokens {
        [sign, rest @ ..] if sign.token == Token::Minus => {
            constant(&rest[..rest.len().min(2)], program).map(|x| -x)
        }
        [number] if number.token == Token::Number => program.text(number.span).parse().ok(),
        _ => None,
    }
}

/// Whether the value between these tokens is treated as a fraction.
fn is_scaled(before: &[Lexeme], after: &[Lexeme], program: &Program) -> bool {
    let scales =
        |operator: Option<&Lexeme>, operand: Option<&Lexeme>| match operator.map(|l| l.token) {
            Some(Token::Star | Token::Slash) => true,
            Some(Token::Relation(_) | Token::Plus | Token::Minus) => operand
                .is_some_and(|l| l.token == Token::Number && program.text(l.span).contains('.')),
            _ => false,
        };
    let mut before = before.iter().rev();
    scales(before.next(), before.next()) || scales(after.first(), after.get(1))
}

fn scaled_names(program: &Program) -> HashSet<Name> {
    let mut names = HashSet::new();
    for line in lines(program) {
        for (at, lexeme) in line.iter().enumerate() {
            if let Token::Name(name) = lexeme.token
                && is_scaled(&line[..at], &line[at + 1..], program)
            {
                names.insert(name);
            }
        }
    }
    names
}

fn nonzero_names(program: &Program) -> HashSet<Name> {
    let mut names = HashSet::new();
    for statement in &program.tree.statements {
        match &statement.kind {
            Kind::Let(_, value) if matches!(value.kind, ExprKind::Number(0.0, _)) => {}
            Kind::Routine(routine) => {
                names.extend(routine.parameters.iter().map(|place| place.name))
            }
            kind => names.extend(places_set(kind).iter().map(|place| place.name)),
        }
    }
    names
}
