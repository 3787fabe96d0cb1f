//! How long each statement took on its machine, for the listings whose timing rests on that.
//!
//! A game that polls the keyboard has no clock but its own slowness, and a pause is an empty loop.
//! Times are counted in turns of `FOR I=1 TO N: NEXT`, which each dialect gives in seconds.

use super::needs::Needs;
use super::program::*;
use crate::dialects::builtin::{Builtin, DRAWS};
use crate::dialects::machines::Make;
use crate::syntax::token::{Lexeme, Token};

#[derive(Clone, Copy)]
pub struct Delay {
    pub seconds: f64,
    /// The statement shows something, looks at the keys or only passes time. Any other is mere work.
    pub is_noticed: bool,
}

/// For each statement, the time that it should take, if that matters.
pub fn delays(program: &Program) -> Vec<Option<Delay>> {
    let Some(turn) = program.rules.running.seconds_per_turn else {
        return Vec::new();
    };
    let (statements, polls) = (&program.statements, Needs::of(program).polls);
    let mut is_pause = vec![false; statements.len()];
    for at in 0..statements.len() {
        if let Some(first) = start_of_pause(statements, at) {
            is_pause[first..=at].fill(true);
        }
    }
    let delay = |(at, statement): (usize, &Statement)| {
        if !polls && !is_pause[at] {
            return None;
        }
        let tokens = program.tree.tokens_in(statement.span);
        // What the resolver has split up, such as `NEXT I,J`, is counted once, or as two turns.
        let is_repeat = at > 0 && statements[at - 1].span == statement.span;
        let turns = match statement.kind {
            Kind::Next { .. } => 1.0,
            Kind::Nothing | Kind::Jump(_) => return None,
            _ if is_repeat => return None,
            _ => tokens.iter().map(|lexeme| turns(lexeme, program)).sum(),
        };
        Some(Delay {
            seconds: turns * turn,
            is_noticed: is_pause[at] || is_noticed(statement),
        })
    };
    statements.iter().enumerate().map(delay).collect()
}

/// If the statement at `end` closes a loop that does nothing but count, where its body starts:
/// `FOR I=1 TO 500: NEXT`, or `10 T=T+1: IF T<500 THEN 10`.
fn start_of_pause(statements: &[Statement], end: usize) -> Option<usize> {
    let is_idle = |at: &usize| matches!(statements[*at].kind, Kind::Nothing | Kind::Remark);
    let kind_at = |at: usize| Some((at, &statements[at].kind));
    let mut earlier = (0..end).rev().filter(|at| !is_idle(at)).filter_map(kind_at);
    match &statements[end].kind {
        Kind::Next { opener, .. } => match earlier.next()? {
            (head, Kind::For(_)) if opener.is_none_or(|opener| opener == head) => Some(head + 1),
            _ => None,
        },
        Kind::Goto(target) => {
            let ((_, Kind::If { condition, .. }), (count, Kind::Assign(set))) =
                (earlier.next()?, earlier.next()?)
            else {
                return None;
            };
            let [Assignment { place, value }] = &set[..] else {
                return None;
            };
            let is_work =
                |it: &Expr| matches!(it.kind, ExprKind::Builtin(..) | ExprKind::Element(..));
            let is_counter =
                |it: &Expr| matches!(it.kind, ExprKind::Variable(own) if own == place.symbol);
            let counts =
                value.contains(is_counter) && value.contains(|it| it.constant() == Some(1.0));
            let is_plain = !value.contains(is_work) && !condition.contains(is_work);
            (target.statement == Some(count) && is_plain && counts).then_some(count)
        }
        _ => None,
    }
}

fn is_noticed(statement: &Statement) -> bool {
    let mut looks = false;
    use Builtin::{Inkey, Paddle, Peek};
    statement.kind.walk(&mut |expr| {
        looks |= matches!(expr.kind, ExprKind::Builtin(Inkey | Peek | Paddle, _))
    });
    match statement.kind {
        Kind::Print(_) | Kind::Input(_) | Kind::Command(Builtin::Poke, _) => true,
        Kind::Command(builtin, _) => builtin.has(DRAWS),
        _ => looks,
    }
}

/// What a token costs, as measured on the ROMs of the Apple II, the C64 and the TRS-80. They read a
/// number's digits anew each time.
fn turns(lexeme: &Lexeme, program: &Program) -> f64 {
    use Builtin::{Atn, Cos, Exp, Log, Rnd, Sin, Sqr, Tan};
    let text = program.text(lexeme.span);
    // The 6502's BASICs have no integer arithmetic to read a number with.
    let make = program.rules.display.machine.map(|machine| machine.make);
    let digit = match make {
        Some(Make::Apple | Make::Commodore) => 0.8,
        _ => 0.15,
    };
    match lexeme.token {
        Token::Number => {
            0.5 + digit * text.len() as f64 + if text.contains('.') { 3.0 } else { 0.0 }
        }
        Token::Text | Token::Remark | Token::Comment | Token::Data => {
            0.5 + 0.03 * text.len() as f64
        }
        Token::Star => 1.4,
        Token::Slash | Token::Function(Rnd) => 3.0,
        Token::Function(Atn | Cos | Exp | Log | Sin | Tan) => 22.0,
        Token::Caret | Token::Function(Sqr) => 42.0,
        Token::Function(_) | Token::Command(_) | Token::Print | Token::And | Token::Or => 1.0,
        Token::Equals | Token::Open | Token::Close | Token::Comma | Token::Semicolon => 0.2,
        _ => 0.55,
    }
}
