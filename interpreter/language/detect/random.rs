//! How a listing uses RND, which says more about its machine than how it spells it.

use std::collections::{HashMap, HashSet};

use super::reading::{clause_before, lines};
use crate::diagnostic::excerpt;
use crate::dialects::Dialect;
use crate::dialects::builtin::Builtin;
use crate::resolve::Program;
use crate::resolve::dead_code::DeadCode;
use crate::source::Span;
use crate::syntax::ast::{ExprKind, Kind};
use crate::syntax::literal::whole_number;
use crate::syntax::names::Name;
use crate::syntax::token::{Lexeme, Token, brackets, extent};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    None,
    /// A variable that is never anything but 0 counts as one.
    Constant(f64),
    Other,
}

/// What is done with the number, at once or through a variable. The later say more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// As in `ON RND(3) GOTO`.
    AsItComes,
    /// `10*RND(6)`, which makes sense of a die and of a fraction.
    Scaled,
    /// `INT(10*RND(6))` or `RND(6)<.5`, which make no sense of a die.
    AsFraction,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub span: Span,
    pub argument: Argument,
    pub usage: Usage,
}

impl Call {
    pub fn is_zero(&self) -> bool {
        self.argument == Argument::Constant(0.0)
    }

    fn has_sides(&self) -> bool {
        matches!(self.argument, Argument::Constant(sides) if sides >= 2.0)
    }

    pub fn is_die(&self) -> bool {
        self.has_sides() && self.usage == Usage::AsItComes
    }

    /// `RND(1)` or `6*RND(X)`, which would be of little use as a die.
    pub fn is_fraction(&self) -> bool {
        match self.argument {
            Argument::Constant(x) => x == 1.0 || (x > 0.0 && self.usage > Usage::AsItComes),
            Argument::Other => self.usage > Usage::AsItComes,
            Argument::None => false,
        }
    }
}

/// The first die, if there are more dice than fractions.
pub fn rolls_dice(calls: &[Call]) -> Option<&Call> {
    let count = |test: fn(&Call) -> bool| calls.iter().filter(|call| test(call)).count();
    let first = calls.iter().find(|call| call.is_die());
    first.filter(|_| count(Call::is_die) > count(Call::is_fraction))
}

/// The first call, if each is RND(0).
pub fn only_zero(calls: &[Call]) -> Option<Span> {
    calls
        .iter()
        .all(Call::is_zero)
        .then_some(calls.first()?.span)
}

/// The first call, if Microsoft's RND would give the same number for all of them: each is RND(0),
/// or each is RND(-1).
pub fn never_draws(calls: &[Call]) -> Option<&Call> {
    let all_have = |x: f64| calls.iter().all(|it| it.argument == Argument::Constant(x));
    calls.first().filter(|_| all_have(0.0) || all_have(-1.0))
}

/// Where the text leaves the meaning of RND open: what was assumed, and how to say otherwise.
/// `is_settled` if something besides RND has shown the dialect.
pub fn assumption(program: &Program, calls: &[Call], is_settled: bool) -> Option<(Span, String)> {
    let (rules, dialect) = (&program.rules.running, program.rules.dialect);
    let find = |test: &dyn Fn(&Call) -> bool| calls.iter().find(|call| test(call));
    let say = |other: Dialect| {
        let name = other.name();
        format!(
            "use --dialect {name} or REM DIALECT {}",
            name.to_uppercase()
        )
    };
    let always_new = || dialect.with_new_rnd().map_or("write RND(1)".into(), say);
    let could_be_die = |call: &Call| match call.usage {
        Usage::AsItComes => call.has_sides() || (!is_settled && call.argument == Argument::Other),
        Usage::Scaled => call.has_sides() && !is_settled,
        Usage::AsFraction => false,
    };
    let (call, taken, other, how) = if rules.rnd_rolls_dice {
        let is_one = |call: &Call| call.argument == Argument::Constant(1.0);
        let fraction =
            find(&|call| is_one(call) || (call.has_sides() && call.usage == Usage::AsFraction));
        let call = fraction.or(find(&Call::is_die).filter(|_| !is_settled))?;
        let taken = "a whole number from 1 up";
        (call, taken, "a fraction", say(Dialect::Ms))
    } else if let Some(call) = find(&Call::is_zero).filter(|_| rules.rnd_zero_repeats) {
        (call, "the last number again", "a new one", always_new())
    } else if let Some(call) =
        never_draws(calls).filter(|call| !call.is_zero() && rules.rnd_negative_reseeds)
    {
        (call, "the same number each time", "a new one", always_new())
    } else {
        let call = find(&could_be_die)?;
        (call, "a fraction", "a die", say(Dialect::Trs80))
    };
    let line = program.listing.label(program.listing.line_at(call.span)?);
    let written = excerpt(program.text(call.span));
    let message = format!("{written} in line {line} gives {taken}; for {other}, {how}");
    Some((call.span, message))
}

pub fn calls(program: &Program, dead: &DeadCode) -> Vec<Call> {
    let is_rnd = |lexeme: &Lexeme| lexeme.token == Token::Function(Builtin::Rnd);
    if !program.tree.has(Token::Function(Builtin::Rnd)) {
        return Vec::new();
    }
    let names = Names::new(program);
    let value = |it: &Lexeme| whole_number(program.text(it.span));
    let mut calls = Vec::new();
    for line in lines(program) {
        for at in (0..line.len()).filter(|&at| is_rnd(&line[at]) && !dead.contains(line[at].span)) {
            let (before, after) = (&line[..at], &line[at + 1..]);
            let (inside, after) = brackets(after).unwrap_or((&[], after));
            let argument = match inside {
                [] => Argument::None,
                [only] if name_of(only).is_some_and(|name| !names.nonzero.contains(&name)) => {
                    Argument::Constant(0.0)
                }
                [number] => value(number).map_or(Argument::Other, Argument::Constant),
                [sign, number] if sign.token == Token::Minus => {
                    value(number).map_or(Argument::Other, |x| Argument::Constant(-x))
                }
                _ => Argument::Other,
            };
            let through_variable = match before {
                [.., variable, equals] if equals.token == Token::Equals => {
                    name_of(variable).and_then(|name| names.usage.get(&name))
                }
                _ => None,
            };
            let usage = names.usage_between(before, after, program);
            calls.push(Call {
                span: extent(&line[at..line.len() - after.len()]),
                argument,
                usage: through_variable.map_or(usage, |&later| later.max(usage)),
            });
        }
    }
    calls
}

fn name_of(lexeme: &Lexeme) -> Option<Name> {
    match lexeme.token {
        Token::Name(name) => Some(name),
        _ => None,
    }
}

/// What the whole listing does with each variable.
#[derive(Default)]
struct Names {
    nonzero: HashSet<Name>,
    /// Those that are set to a constant between 0 and 1.
    fractions: HashSet<Name>,
    usage: HashMap<Name, Usage>,
}

impl Names {
    fn new(program: &Program) -> Self {
        let mut names = Self::default();
        for kind in program.tree.kinds() {
            let set = kind.places().into_iter().map(|place| place.name);
            match kind {
                Kind::Let(_, value) if matches!(value.kind, ExprKind::Number(0.0, _)) => {}
                Kind::Let(_, value) if matches!(value.kind, ExprKind::Number(..1.0, _)) => {
                    names.fractions.extend(set)
                }
                Kind::Dim { .. } => {}
                _ => names.nonzero.extend(set),
            }
        }
        names.nonzero.extend(&names.fractions);
        for line in lines(program) {
            for (at, lexeme) in line.iter().enumerate() {
                let Some(name) = name_of(lexeme) else {
                    continue;
                };
                let usage = names.usage_between(&line[..at], &line[at + 1..], program);
                let known = names.usage.entry(name).or_insert(usage);
                *known = usage.max(*known);
            }
        }
        names
    }

    /// What is done with the value that stands between these tokens.
    fn usage_between(
        &self,
        mut before: &[Lexeme],
        mut after: &[Lexeme],
        program: &Program,
    ) -> Usage {
        while let ([.., outer, open], [close, rest @ ..]) = (before, after)
            && (open.token, close.token) == (Token::Open, Token::Close)
            && !outer.token.takes_brackets()
        {
            (before, after) = (&before[..before.len() - 1], rest);
        }
        let is_fraction = |operand: &Lexeme| match operand.token {
            Token::Name(name) => self.fractions.contains(&name),
            token => token == Token::Number && program.text(operand.span).contains('.'),
        };
        let usage =
            |operator: Option<&Lexeme>, operand: Option<&Lexeme>| match operator.map(|l| l.token) {
                Some(Token::Star) if is_inside_int(before) => Usage::AsFraction,
                Some(Token::Star | Token::Slash) => Usage::Scaled,
                Some(Token::Relation(_) | Token::Plus | Token::Minus)
                    if operand.is_some_and(is_fraction) =>
                {
                    Usage::AsFraction
                }
                _ => Usage::AsItComes,
            };
        let mut backwards = before.iter().rev();
        usage(backwards.next(), backwards.next()).max(usage(after.first(), after.get(1)))
    }
}

/// Whether one of the brackets that are open after these tokens is an INT's.
fn is_inside_int(before: &[Lexeme]) -> bool {
    let clause = clause_before(before, before.len());
    let is_int = |at: &usize| clause[*at].token == Token::Function(Builtin::Int);
    (0..clause.len())
        .filter(is_int)
        .any(|at| brackets(&clause[at + 1..]).is_none())
}
