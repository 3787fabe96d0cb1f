//! From a listing to its tokens and its statements.

use std::convert::Infallible;
use std::ops::Range;

use lalrpop_util::ParseError;

use super::actions::{head, routine, test};
use super::ast::{Choice, Expr, ExprKind, Kind, Relation, RoutineWord, Statement};
use super::clauses;
use super::declarations;
use super::labels;
use super::lexer::Lexer;
use super::listing::{Line, Listing};
use super::names::Names;
use super::parse_errors::parse_error;
use super::reserved;
use super::token::{Lexeme, Token};
use crate::diagnostic::{Cause, Diagnostic};
use crate::dialects::Rules;
use crate::limits;
use crate::source::{Source, Span};

#[allow(clippy::all)]
mod grammar {
    include!("grammar.generated");
}

/// A program as it is written.
#[derive(Debug)]
pub struct Tree {
    pub names: Names,
    /// In the order of the file, with those of lines that later ones replace.
    pub tokens: Vec<Lexeme>,
    /// In running order.
    pub statements: Vec<Statement>,
}

impl Tree {
    /// The tokens that start inside `span`.
    pub fn tokens_in(&self, span: Span) -> &[Lexeme] {
        let index = |at: u32| self.tokens.partition_point(|lexeme| lexeme.span.start < at);
        &self.tokens[index(span.start)..index(span.end)]
    }
}

/// Parsing never fails: a statement that is wrong becomes a [`Kind::Fault`]. Published listings
/// have them, and still run. A line that is past a limit is a problem of the listing.
pub fn parse(listing: &mut Listing, rules: &Rules) -> Tree {
    let source = &*listing.source;
    let is_command = |line: &&Line| line.number.is_none() && listing.line_at(line.span).is_none();
    let commands = listing.lines.iter().filter(is_command);
    let lines: Vec<Line> = listing.written.iter().chain(commands).copied().collect();

    let mut lexer = Lexer::new(rules);
    let mut tokens = Vec::new();
    let mut ranges: Vec<Range<usize>> = Vec::with_capacity(lines.len());
    for line in &lines {
        let start = tokens.len();
        if let Err(over_limit) = lexer.read(&source.text, line.body, &mut tokens) {
            tokens.truncate(start);
            if listing
                .problems
                .last()
                .is_none_or(|last| last.code != Cause::Limit)
            {
                listing.problems.push(*over_limit);
            }
        }
        ranges.push(start..tokens.len());
    }
    let mut names = lexer.names;
    if rules.syntax.labels {
        labels::mark(&mut tokens, &ranges, &mut names, &source.text, rules);
        declarations::mark_fields(&mut tokens, &ranges, &mut names, &source.text);
    }

    let mut statements = Vec::with_capacity(listing.lines.len());
    let mut unread = 0;
    for (line, Line { span, .. }) in listing.lines.iter().enumerate() {
        let index = match lines.get(line) {
            Some(same) if same.span == *span => line,
            _ => lines.partition_point(|other| other.span.start < span.start),
        };
        let range = std::mem::take(&mut ranges[index]);
        clauses::split(&mut tokens[range], &source.text, rules, |clause| {
            let span = clause[0].span.to(clause[clause.len() - 1].span);
            let mut add = |kind: Kind| statements.push(Statement { line, span, kind });
            match parse_clause(clause, source, rules) {
                Ok(kind) => add(kind),
                Err(fault) => {
                    unread += 1;
                    let mut misused = misused_word(clause, source, rules);
                    if let (Some(word), Some(advice), [_]) = (&mut misused, &fault.help, clause) {
                        word.notes.push(advice.clone());
                    }
                    // `do = 1` opens no block.
                    let is_name = misused
                        .as_ref()
                        .is_some_and(|word| word.span.start == span.start);
                    add(Kind::Fault(misused.map_or(fault, Box::new)));
                    with_error_node(clause, span)
                        .filter(|_| !is_name)
                        .into_iter()
                        .for_each(add);
                }
            }
        });
        let (limit, what) = if unread > limits::UNREAD_STATEMENTS {
            (limits::UNREAD_STATEMENTS, "faulty statements")
        } else if statements.len() > limits::STATEMENTS {
            (limits::STATEMENTS, "statements")
        } else {
            continue;
        };
        let message = format!("this is over the limit of {limit} {what} in a program");
        listing
            .problems
            .push(Diagnostic::error(Cause::Limit, *span, message));
        statements.clear();
        break;
    }
    // The lines that are left never run, but renumbering needs their targets.
    for range in ranges {
        clauses::split(&mut tokens[range], &source.text, rules, |_| ());
    }
    Tree {
        names,
        tokens,
        statements,
    }
}

fn located(lexeme: &Lexeme) -> (u32, Token, u32) {
    (lexeme.span.start, lexeme.token, lexeme.span.end)
}

fn run_grammar(
    clause: &[Lexeme],
    source: &Source,
    rules: &Rules,
) -> Result<Kind, ParseError<u32, Token, Infallible>> {
    grammar::ClauseParser::new().parse(&source.text, rules, clause.iter().map(located))
}

fn parse_clause(
    clause: &[Lexeme],
    source: &Source,
    rules: &Rules,
) -> Result<Kind, Box<Diagnostic>> {
    let mut parsed = run_grammar(clause, source, rules);
    // One grammar serves all dialects, and IF, FOR and WHILE are words in those without modifiers.
    if let Ok(Kind::Modified(_) | Kind::For(_)) = parsed
        && !rules.syntax.modifiers
    {
        let is_modifier =
            |lexeme: &&Lexeme| matches!(lexeme.token, Token::If | Token::For | Token::While);
        if let Some(token) = clause[1..].iter().find(is_modifier).map(located) {
            parsed = Err(ParseError::ExtraToken { token });
        }
    }
    parsed.map_err(|error| Box::new(parse_error(error, clause, source, rules)))
}

fn misused_word(clause: &[Lexeme], source: &Source, rules: &Rules) -> Option<Diagnostic> {
    let stops_at = |tokens: &mut [Lexeme]| {
        let mut stop = None;
        clauses::split(tokens, &source.text, rules, |part| {
            let end = part[part.len() - 1].span.end;
            stop = stop.or(match run_grammar(part, source, rules) {
                Ok(_) => None,
                Err(ParseError::UnrecognizedToken {
                    token: (start, ..), ..
                }) => Some(start),
                Err(_) => Some(end),
            });
        });
        stop
    };
    rules
        .syntax
        .labels
        .then(|| reserved::used_as_name(clause, source, stops_at))?
}

/// A faulty clause still opens or closes its block, or the block's other parts would be errors too.
fn with_error_node(clause: &[Lexeme], span: Span) -> Option<Kind> {
    let missing = Expr {
        span,
        kind: ExprKind::Missing,
    };
    let tokens: Vec<Token> = clause.iter().map(|lexeme| lexeme.token).collect();
    Some(match tokens[..] {
        [Token::If, .., Token::Then] => Kind::If(test(missing, false)),
        [Token::While, ..] => Kind::While(test(missing, false)),
        [Token::Do, ..] => Kind::Do(Some(test(missing, false))),
        [Token::Loop, ..] => Kind::Loop(Some(test(missing, false))),
        [Token::Select, ..] => Kind::Select(Box::new(missing)),
        [Token::Case, ..] => Kind::Case(vec![Choice::Is(Relation::Equal, missing)]),
        [Token::Sub, Token::Name(name), ..] => routine(head(RoutineWord::Sub, name, None)),
        [Token::FunctionHead, Token::Name(name), ..] => {
            routine(head(RoutineWord::Function, name, None))
        }
        _ => return None,
    })
}
