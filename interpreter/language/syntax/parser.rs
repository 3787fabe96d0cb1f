//! From a listing to its tokens and its statements.

use std::convert::Infallible;
use std::ops::Range;

use lalrpop_util::ParseError;

use super::actions::{head, routine, test};
use super::advice::advice;
use super::ast::{Choice, ExprKind, Kind, Relation, RoutineWord, Statement};
use super::clauses;
use super::declarations;
use super::labels;
use super::lexer::Lexer;
use super::listing::{Line, Listing};
use super::names::Names;
use super::parse_errors::parse_error;
use super::reserved;
use super::token::{Lexeme, Token, extent};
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

    pub fn has(&self, token: Token) -> bool {
        self.find(|own| own == token).is_some()
    }

    /// Where the first token is that passes `test`.
    pub fn find(&self, test: impl Fn(Token) -> bool) -> Option<Span> {
        let found = self.tokens.iter().find(|lexeme| test(lexeme.token));
        found.map(|lexeme| lexeme.span)
    }

    /// The first statement on or after a line.
    pub fn start_of(&self, line: usize) -> usize {
        self.statements.partition_point(|one| one.line < line)
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.statements.iter().map(|statement| &statement.kind)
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
            if listing.problems.last().map(|last| last.code) != Some(Cause::Limit) {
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
            let span = extent(clause);
            let mut add = |kind: Kind| statements.push(Statement { line, span, kind });
            let mut fault = match parse_clause(clause, source, rules) {
                Ok(kind) => return add(kind),
                Err(error) => parse_error(error, clause, source, rules),
            };
            unread += 1;
            if rules.syntax.advises_newcomers {
                fault.help = advice(clause, source);
            }
            let mut error_node = error_node(clause, span);
            if let Some(mut misused) = misused_word(clause, source, rules) {
                misused
                    .notes
                    .extend(fault.help.filter(|_| clause.len() == 1));
                // `do = 1` opens no block.
                error_node.take_if(|_| misused.span.start == span.start);
                fault = misused;
            }
            add(Kind::Fault(Box::new(fault)));
            error_node.into_iter().for_each(add);
        });
        let (limit, what) = if unread > limits::UNREAD_STATEMENTS {
            (limits::UNREAD_STATEMENTS, "faulty statements")
        } else if statements.len() > limits::STATEMENTS {
            (limits::STATEMENTS, "statements")
        } else {
            continue;
        };
        let error = Diagnostic::over_limit(*span, limit, &format!("{what} in a program"));
        listing.problems.push(error);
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

type Parsed = Result<Kind, ParseError<u32, Token, Infallible>>;

fn parse_clause(clause: &[Lexeme], source: &Source, rules: &Rules) -> Parsed {
    let tokens = clause.iter().map(located);
    let kind = grammar::ClauseParser::new().parse(&source.text, rules, tokens)?;
    // One grammar serves all dialects, and IF, FOR and WHILE are words in those without modifiers.
    let is_modifier = |it: &&Lexeme| matches!(it.token, Token::If | Token::For | Token::While);
    if matches!(kind, Kind::Modified(_) | Kind::For(_))
        && !rules.syntax.modifiers
        && let Some(token) = clause[1..].iter().find(is_modifier).map(located)
    {
        return Err(ParseError::ExtraToken { token });
    }
    Ok(kind)
}

fn misused_word(clause: &[Lexeme], source: &Source, rules: &Rules) -> Option<Diagnostic> {
    let stops_at = |tokens: &mut [Lexeme]| {
        let mut stop = None;
        clauses::split(tokens, &source.text, rules, |part| {
            stop = stop.or(match parse_clause(part, source, rules) {
                Ok(_) => None,
                Err(ParseError::UnrecognizedToken { token, .. }) => Some(token.0),
                Err(_) => Some(extent(part).end),
            });
        });
        stop
    };
    let misused = || reserved::used_as_name(clause, source, stops_at);
    rules.syntax.labels.then(misused)?
}

/// A faulty clause still opens or closes its block, or the block's other parts would be errors too.
fn error_node(clause: &[Lexeme], span: Span) -> Option<Kind> {
    let missing = ExprKind::Missing.at(span);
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
